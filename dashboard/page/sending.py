"""The button that sends a lab's results to the table, and the next labs that it then offers."""

from collections.abc import Iterator, Mapping, Sequence

from ...datasets.preparation import parse_steps
from ...datasets.steps.step import Step
from ...engine.errors import quoted
from ..core.lab import Lab
from ..core.lab_columns import has_row_values
from ..core.settings import Fields
from ..core.table_settings import AFTER_THE_STEPS
from .lab_session import LabSession
from .notes import Note, Offer
from .page_state import DATA_PAGE
from .step_titles import first_few
from .suggested_links import link_to_lab

_LABS_WITH_SCORES = ("pca", "factor", "cca")


def sending_offers(lab: Lab) -> list[Offer]:
    return [("Send results to table", {"kind": "send"})] if has_row_values(lab) else []


def sent_note(session: LabSession, step: Step) -> Note:
    lab = session.lab
    offers: list[Offer] = [
        (label, {"kind": "link", "query": link_to_lab(lab, session.fingerprint, key, columns)})
        for label, key, columns in _next_labs(lab, step)
    ]
    offers.append(("See the table", {"kind": "page", "page": DATA_PAGE}))
    offers.append(("Undo", {"kind": "remove", "name": "steps", "text": step.text}))
    names = first_few([quoted(name) for name in step.names])
    return "done", f"The table now has {names}.", offers


def inputs_of_results(lab: Lab) -> dict[Sequence[str], object]:
    """For the columns of each step that runs a lab, return all the preparation before that step."""
    first = {
        k: v for k, v in lab.source.preparation.items() if k not in ("steps", *AFTER_THE_STEPS)
    }
    steps = parse_steps(lab.source.steps or ())
    return {step.names: (first, steps[:k]) for k, step in enumerate(steps) if step.kind == "lab"}


def recomputed_notes(lab: Lab, before: Mapping[Sequence[str], object]) -> list[Note]:
    """Say so if a change to the preparation came ahead of a lab's results, which follow it."""
    now = inputs_of_results(lab) if before else {}
    names = [
        quoted(n) for names, each in now.items() if before.get(names, each) != each for n in names
    ]
    words = f"An earlier step changed, so Smoothlab computed {first_few(names)} again."
    return [("done", words, [])] if names else []


def _next_labs(lab: Lab, step: Step) -> Iterator[tuple[str, str, Fields]]:
    """Yield a button's label, a lab's key and its columns."""
    table = lab.table
    numbers = [name for name in step.names if name in table.columns]
    if residuals := [name for name in numbers if name.startswith("Residual")]:
        yield "Density of the residuals", "density", {"x": residuals[:1]}
    if lab.key not in _LABS_WITH_SCORES or not numbers:
        return
    analysed = {name for names in lab.column_settings().values() for name in names}
    colours = lab.column_settings().get("colour", ())
    # The visitor probably coloured the points by their groups, or made the groups themselves.
    made = [name for name, key in table.derived.items() if not key and name in table.text_groups]
    likely = [*colours, *reversed(made), *(n for n in table.first_design()[1] if n not in analysed)]
    groups = [name for name in likely if name in table.groupings][:1]
    if groups and len(numbers) > 1:
        yield "Compare groups in MANOVA", "manova", {"columns": numbers, "groups": groups}
    elif len(numbers) > 1:
        yield "Their joint density", "density-2d", {"x": numbers[:1], "y": numbers[1:2]}
    else:
        yield "Its density", "density", {"x": numbers, "group": groups or [""]}
