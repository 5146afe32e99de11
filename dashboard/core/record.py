"""What the stages for export return, and helpers for their sentences and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from ...datasets import Table
from ...engine.errors import listed

_MOST_NAMED = 40
Results = dict[str, Any]
RowValues = dict[str, ArrayLike]
Columns = list[tuple[str, ArrayLike]]


@dataclass(frozen=True)
class ExportedTable:
    """A table in full precision. `name` is its file's, and never holds a user's text."""

    name: str
    title: str
    columns: Sequence[tuple[str, ArrayLike]]
    """Each heading, with numbers, dates or text. NaN and None are blanks."""
    note: str = ""
    """Sentences that are printed under it on paper: n, the method, and any correction."""


def paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def named(names: Sequence[str]) -> str:
    """List column names for a methods paragraph, without shortening any."""
    shown = [f"“{name}”" for name in names[:_MOST_NAMED]]
    if len(names) > _MOST_NAMED:
        shown.append(f"{len(names) - _MOST_NAMED:,} more")
    return listed(shown)


def describe_dates(table: Table, names: Sequence[str]) -> str:
    """Return a methods sentence on the columns that hold dates, or "" if there are none."""
    dates = [name for name in names if name in table.columns and table.columns[name].is_date]
    return f"The dates of {named(dates)} were converted to days since 1970-01-01." if dates else ""
