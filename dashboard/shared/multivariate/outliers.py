"""The notice of observations that lie outside a plot of scores."""

from ....datasets import Question
from ....engine import Notice
from ....engine.errors import counted


def outside_the_plot(count: int) -> list[Notice]:
    if not count:
        return []
    message = (
        f"{counted(count, 'outlying observation')} {'lies' if count == 1 else 'lie'} outside the "
        "plot. That does not change the results."
    )
    return [Question("far_values", message, (), "far", {"true": "show outliers"})]
