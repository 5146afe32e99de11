"""Columns that a lab leaves out at first, and that its user might miss."""

from collections.abc import Iterable

from ....datasets import Table
from ....engine import Notice
from ....engine.errors import quoted


def mostly_blank(table: Table, chosen: Iterable[str], first: Iterable[str]) -> list[Notice]:
    """Only while the `chosen` columns are the lab's `first` choice, and so not the user's."""
    if (ticked := set(chosen)) != set(first):
        return []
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
