"""Columns that a lab leaves out at first, and that its user might miss."""

from collections.abc import Iterable

from ....datasets import Table
from ....engine import Notice
from ....engine.errors import quoted


def left_out(table: Table, chosen: Iterable[str], first: Iterable[str]) -> list[Notice]:
    """Name them only while the `chosen` columns are the lab's `first`, and so not the user's."""
    if (ticked := set(chosen)) != set(first):
        return []
    return [*_not_variables(table, ticked), *_mostly_blank(table, ticked)]


def _not_variables(table: Table, ticked: set[str]) -> list[Notice]:
    wanted = {*ticked, *table.first_variables()}
    if not (names := tuple(name for name in table.first_columns() if name not in wanted)):
        return []
    what = "is left out, since it looks like a code or background information. You can tick it."
    if len(names) > 1:
        what = "are left out, since they look like codes or background. You can tick them."
    return [Notice("not_variables", f"{quoted(*names)} {what}", names)]


def _mostly_blank(table: Table, ticked: set[str]) -> list[Notice]:
    names = tuple(
        name
        for name, column in table.columns.items()
        if name not in ticked
        and column.is_mostly_blank
        and column.levels > 1
        and not column.is_date
    )
    if not names:
        return []
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    message = (
        f"{quoted(*names)} {verb} blank in most rows, and left out. Tick {them} to use {them}."
    )
    return [Notice("mostly_blank", message, names)]
