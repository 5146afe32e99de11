"""Columns that a lab leaves out at first, and that its user might miss."""

from collections.abc import Iterable

from ....datasets import Table
from ....engine import Notice
from ....engine.errors import quoted


def left_out(table: Table, chosen: Iterable[str], first: Iterable[str]) -> list[Notice]:
    """Return notices of the columns left out, until the user changes the lab's `first` choice."""
    if (ticked := set(chosen)) != set(first):
        return []
    return [*_not_variables(table, ticked), *_mostly_blank(table, ticked)]


def _not_variables(table: Table, ticked: set[str]) -> list[Notice]:
    wanted = {*ticked, *table.first_variables()}
    if not (names := tuple(name for name in table.first_columns() if name not in wanted)):
        return []
    what = (
        "is left out, because it looks like a code or a background variable. Tick it to include it."
    )
    if len(names) > 1:
        what = (
            "are left out, because they look like codes or background variables. Tick them to "
            "include them."
        )
    return [Notice("not_variables", f"{quoted(*names)} {what}", names)]


def _mostly_blank(table: Table, ticked: set[str]) -> list[Notice]:
    names = tuple(
        name
        for name, column in table.columns.items()
        if name not in ticked
        and name not in table.derived
        and column.is_mostly_blank
        and column.levels > 1
        and not column.is_date
    )
    if not names:
        return []
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    message = (
        f"{quoted(*names)} {verb} left out, because most values are missing. Tick {them} to "
        f"include {them}."
    )
    return [Notice("mostly_blank", message, names)]
