"""A few words on each step of a preparation, for the list on the data page."""

from collections.abc import Sequence

from ...datasets import Condition, RowSet
from ...datasets.conditions import parts_of
from ...datasets.steps.step import KINDS, Step
from ...datasets.steps.syntax import Call, names_in
from ...engine import Refusal
from ...engine.errors import counted, listed, quoted
from ..core.lab_columns import LAB_CLASSES
from ..plots.arranging import shortened

_WORDING = {
    "as_number": "{} as numbers",
    "as_date": "{} as dates",
    "as_text": "{} as text",
    "blank": "Missing if {}",
    "ordinal": "Order of answers: {}",
    "where": "Only rows where {}",
    "log": "Logarithm of {}",
    "without": "{} left out",
    "only": "Only {}",
}
_LONGEST_FORMULA, _LONGEST_ROWS = 140, 40


def title_of_kind(kind: str, text: str) -> str:
    """Return the title of a step that is not a formula, a lab or a reshaping."""
    if kind in ("without", "only"):
        try:
            rows = RowSet.parse(text)
        except Refusal:  # the step stays in the list, where it can be undone
            return _WORDING[kind].format("some rows")
        is_listed = text[:1].isdigit()
        title = _WORDING[kind].format(counted(len(rows), "row"))
        return f"{title}: {shortened(text, _LONGEST_ROWS)}" if is_listed else title
    subject = Condition.of(text).said() if kind in ("blank", "where") else quoted(text)
    return _WORDING[kind].format(" < ".join(parts_of(text)) if kind == "ordinal" else subject)


def title_of(step: Step) -> str:
    if step.kind in KINDS:
        return title_of_kind(step.kind, step.subject)
    if step.kind == "lab":
        lab = LAB_CLASSES.get(step.lab)
        return f"{lab.title if lab else step.lab}: {first_few(step.names)}"
    if step.function == "rows":
        return f"{step.names[0]} = a group of selected rows"
    if step.reshapes:
        assert isinstance(call := step.statement.formula, Call)
        return f"{step.kind.capitalize()} form of {first_few(list(names_in(call.arguments)))}"
    return shortened(f"{step.names[0]} = {step.statement.source}", _LONGEST_FORMULA)


def first_few(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2:,} more"])
