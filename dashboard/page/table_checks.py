"""What a change to the reading or the preparation must keep: a table, and its rows' numbers."""

from collections.abc import Mapping

from ...datasets import Ambiguity, RowSet
from ...datasets.preparation import parse_steps
from ...datasets.steps.step import Step
from ...engine import Refusal
from ...engine.errors import quoted
from ..core.lab import Lab
from ..core.source_stages import MissingFile
from .step_titles import title_of


def has_table(lab: Lab) -> bool:
    try:
        return bool(lab.table)
    except Refusal:
        return False


def table_error(lab: Lab) -> str:
    """Return why the lab has no table, or "" if it has one or only awaits an answer or a file."""
    try:
        lab.table  # noqa: B018
    except Refusal as refusal:
        return "" if isinstance(refusal, Ambiguity | MissingFile) else str(refusal)
    return ""


def numbered_rows(lab: Lab) -> dict[str, int]:
    """For the text of each step that names rows, return how many rows are numbered there."""
    if not has_table(lab):
        return {}
    source, steps = lab.source, parse_steps(lab.source.steps or ())
    if source.without:
        steps.append(Step.of(f"without: {RowSet(source.without)}"))
    counts, count = {}, source.given.rows
    # The stages hold the last table, so only an earlier reshaping has to be done again.
    reshapings = [place for place, step in enumerate(steps) if step.reshapes]
    for place, step in enumerate(steps):
        if step.names_rows:
            counts[step.text] = count
        elif step.reshapes and any(later.names_rows for later in steps[place:]):
            table = lab.table if place == reshapings[-1] else source.after_steps(place + 1)
            count = table.all_rows
    return counts


def renumbering_error(before: Mapping[str, int], lab: Lab) -> str:
    """Return why a change is rejected, if a step would name other rows than it did `before`."""
    for text, count in numbered_rows(lab).items() if before else ():
        if before.get(text, count) != count:
            title = quoted(title_of(Step.of(text)))
            return (
                f"Nothing was changed, because the later step {title} names rows by number, and "
                "the numbers would change. Undo that step first."
            )
    return ""
