"""Columns that come from a lab: the step that holds the lab's settings, and how it is run.

The lab of such a step gets the table that reached the step, and prepares nothing itself. So no lab
can read its own results, and a chain of steps runs each of its labs once.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlencode

from ...datasets import Table
from ...datasets.preparation import parse_steps
from ...datasets.steps.step import Step
from ...engine import Refusal
from ...engine.arrays import Mask
from ...engine.errors import listed, quoted
from .migrations import VERSION, migrated, stated_version
from .record import RowValues

if TYPE_CHECKING:
    from .lab import Lab

LAB_CLASSES: dict[str, "type[Lab]"] = {}
"""Each lab's class registers itself here, so the core can find a lab without importing one."""
_NOT_IN_A_STEP = ("brush", "log_axes")
"""These settings of a lab change no values."""


def register(kind: "type[Lab]") -> None:
    """A user's lab may be defined again, as in a notebook, but it displaces no built-in lab."""
    earlier = LAB_CLASSES.get(kind.key)
    if not (earlier and earlier.__module__.startswith(f"{__name__.partition('.')[0]}.")):
        LAB_CLASSES[kind.key] = kind


def run_lab(
    table: Table, link: str, data: Mapping[str, Any] | None = None
) -> tuple[Mask, RowValues]:
    """Run the lab of a link on a table. Return the rows that it used, and its values for them.

    `data` holds the settings that chose the table, for a lab that reads one of them.
    """
    lab = _opened(table, link, data or {"data": "upload"})
    try:
        return lab.rows().kept, lab.get("row_values")
    finally:
        lab.release()


def has_row_values(lab: "Lab") -> bool:
    """Return whether the present view has values for the table's rows, without computing them."""
    return (
        lab.reads_table
        and not lab.table.is_matrix
        and "table" in lab.evaluator.settings_behind(["row_values"])
    )


def link_of(lab: "Lab") -> str:
    """Return the lab's key and its own settings, as a step holds them."""
    left_out = {*lab.source.parameters(), *_NOT_IN_A_STEP}
    own = {name: texts for name, texts in lab.fields().items() if name not in left_out}
    return urlencode({"v": VERSION, "lab": lab.key, **own}, doseq=True)


def earlier_labs(lab: "Lab") -> Iterator[tuple[int, Step, "Lab"]]:
    """Yield each step of a lab's table that runs a lab, with its position and with that lab."""
    steps, source = parse_steps(lab.source.steps or ()), lab.source
    for place, step in enumerate(steps):
        if step.kind == "lab":
            table = source.after_steps(place)
            earlier = _opened(table, step.subject, source.stages.get("choice_of_data"))
            yield place, step, earlier
            earlier.release()


def _opened(table: Table, link: str, data: Mapping[str, Any]) -> "Lab":
    fields = parse_qs(link.removeprefix("?"), keep_blank_values=True)
    key = fields.pop("lab", [""])[-1].lower()
    version = stated_version(fields.pop("v", [str(VERSION)])[-1])
    if key not in LAB_CLASSES:
        raise Refusal(f"There is no lab {quoted(key)}. The labs are {listed(list(LAB_CLASSES))}.")
    kind = LAB_CLASSES[key]
    lab = kind({name: kind.settings()[name].to_texts(value) for name, value in data.items()})
    if of_the_data := [name for name in fields if name in lab.source.parameters()]:
        raise Refusal(
            f"The lab of a step analyses the table that reaches that step, so its link cannot set "
            f"{quoted(of_the_data[0])}."
        )
    lab.source.fixed_table = table
    if problems := lab.apply(migrated(version, key, fields)):
        raise Refusal(problems[0])
    if not has_row_values(lab):
        raise Refusal(f"This view of the {key} lab has no values for the rows of the table.")
    return lab
