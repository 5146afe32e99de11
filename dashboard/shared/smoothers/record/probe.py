"""The fit at the probe, and the weight that each row has in it."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from ....core.formatting import format_significant
from ....core.record import literal
from ..lab import TunedLab
from .parts import Part, Steps, x_words


def _methods(lab: TunedLab) -> str:
    """Only one view is about the probe. In the others it is an aid to the eye."""
    if lab.show != "weights":
        return ""
    if not (kernel := lab.at_probe[1]):
        return f"At x = {x_words(lab, lab.probe)} there were too few rows for a fit."
    return (
        f"The equivalent kernel, the weight ℓ of each row’s y in the fit, was taken at x = "
        f"{x_words(lab, lab.probe)}. It was worth 1 / Σ ℓ² = {format_significant(kernel.effective_rows)} equal "
        "rows."
    )


def _code(lab: TunedLab) -> Steps:
    lines, found = [f"probe = {literal(lab.probe)}"], {"x": "probe", "fit": "fit.mean(probe)[0]"}
    if lab.at_probe[1]:
        lines.append("kernel = fit.smoother.equivalent_kernel(probe)")
        found |= {"sum": "kernel.total", "negative_sum": "kernel.negative_total"}
        found |= {n: f"kernel.{n}" for n in ("first_moment", "sum_of_squares", "effective_rows")}
    return Steps(lines, {"probe": found})


def _by_row(lab: TunedLab) -> Mapping[str, ArrayLike]:
    kernel = lab.at_probe[1]
    return {f"Weight in the fit at {x_words(lab, lab.probe)}": kernel.weights} if kernel else {}


PART = Part(_methods, _code, by_row=_by_row)
