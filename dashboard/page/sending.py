"""The button that sends a lab's results to the table, and the next labs that it then offers."""

from collections.abc import Iterator

from ...datasets.steps.step import Step
from ...engine.errors import quoted
from ..core.lab import Lab
from ..core.lab_columns import has_row_values
from ..core.settings import Fields
from .lab_session import LabSession
from .notes import Note, Offer
from .page_state import DATA_PAGE
from .suggested_links import link_to_lab

_LABS_WITH_SCORES = ("pca", "factor", "cca")


def sending_offers(lab: Lab) -> list[Offer]:
    return [("Send to table", {"kind": "send"})] if has_row_values(lab) else []


def sent_note(session: LabSession, step: Step) -> Note:
    lab = session.lab
    offers: list[Offer] = [
        (label, {"kind": "link", "query": link_to_lab(lab, session.fingerprint, key, columns)})
        for label, key, columns in _next_labs(lab, step)
    ]
    offers.append(("See the table", {"kind": "page", "page": DATA_PAGE}))
    offers.append(("Undo", {"kind": "remove", "name": "steps", "text": step.text}))
    noun = "column" if len(step.names) == 1 else "columns"
    return "done", f"The table now has the {noun} {quoted(*step.names)}.", offers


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
    groups = [name for name in table.first_design()[1] if name not in analysed - {*colours}]
    if groups and len(numbers) > 1:
        yield "Compare groups in MANOVA", "manova", {"columns": numbers, "groups": groups}
    elif len(numbers) > 1:
        yield "Their joint density", "density-2d", {"x": numbers[:1], "y": numbers[1:2]}
    else:
        yield "Its density", "density", {"x": numbers, "group": groups or [""]}
