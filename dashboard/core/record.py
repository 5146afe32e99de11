"""What a lab says of itself for export: its method in words, its code, and its numbers in full."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...datasets import Column, Table
from ...engine.arrays import MS_A_DAY
from ...engine.errors import listed

_Lab = TypeVar("_Lab")
_WIDTH, _MOST_NAMED = 76, 40
Columns = list[tuple[str, ArrayLike]]


@dataclass(frozen=True)
class ExportedTable:
    """A table in full precision. `name` is its file's, and never holds a user's text."""

    name: str
    title: str
    columns: Sequence[tuple[str, ArrayLike]]
    """Each heading, with numbers, dates or text. NaN and None are blanks."""


@dataclass(frozen=True)
class Record(Generic[_Lab]):
    """The frame adds the rest: the data and their preparation, n, and all that a view shows."""

    methods: Callable[[_Lab], str]
    """Sentences for a paper, in the past tense, on the method, its settings and conventions."""
    code: Callable[[_Lab], Sequence[str]]
    """Statements that start from `table`, `engine` and `np`, and end by setting `results`.

    Its keys are among those of the lab's `numbers`, and have the same values.
    """
    tables: Callable[[_Lab], Sequence[ExportedTable]] = lambda _: ()
    by_row: Callable[[_Lab], Mapping[str, ArrayLike]] = lambda _: {}
    """Fitted values, scores and the like: one value for each row used."""


class Code(str):
    """An expression, which `literal` leaves as it is. It must hold no user's text but literals."""

    __slots__ = ()


def literal(value: object) -> str:
    """A value as Python source. This is the only way for a user's text to get into a script.

    >>> print(literal({"x": np.array([1.5, np.inf]), "it's": ("a", Code("b"))}))
    {'x': [1.5, float('inf')], "it's": ['a', b]}
    """
    match value:
        case Code():
            return value
        case str():
            return repr(str(value))
        case np.ndarray() | np.generic():
            return literal(value.tolist())
        case float() if not isfinite(value):
            return f"float('{value}')"
        case Mapping():
            return _bracketed("{", [f"{literal(k)}: {literal(v)}" for k, v in value.items()], "}")
        case list() | tuple():
            return _bracketed("[", [literal(item) for item in value], "]")
    return repr(value)


def call(function: str, /, *arguments: object, **options: object) -> Code:
    """A call with literal arguments. Options that are None are left out.

    >>> call("engine.kde", Code("x"), bandwidth=0.5, kernel="gaussian", weights=None)
    "engine.kde(x, bandwidth=0.5, kernel='gaussian')"
    """
    named = [f"{name}={literal(value)}" for name, value in options.items() if value is not None]
    return Code(_bracketed(f"{function}(", [*map(literal, arguments), *named], ")"))


def results(**expressions: str | Mapping[str, Any]) -> str:
    """The last statement of a script, from an expression for each key, or a mapping of them."""

    def coded(part: str | Mapping[str, Any]) -> object:
        return Code(part) if isinstance(part, str) else {k: coded(v) for k, v in part.items()}

    return f"results = {literal(coded(expressions))}"


def paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def named(names: Sequence[str]) -> str:
    """Columns in a methods paragraph, where each is given in full."""
    shown = [f"“{name}”" for name in names[:_MOST_NAMED]]
    return listed(shown + [f"{len(names) - _MOST_NAMED:,} more"] * (len(names) > _MOST_NAMED))


def dates_said(table: Table, names: Sequence[str]) -> str:
    """For a methods paragraph; nothing if none of the columns holds dates."""
    dates = [name for name in names if name in table.columns and table.columns[name].is_date]
    return f"The dates of {named(dates)} entered as days since 1970-01-01." if dates else ""


def in_units(column: Column, values: ArrayLike) -> ArrayLike:
    """Places along a column; for dates, as dates."""
    if not column.is_date:
        return values
    days = np.asarray(values, dtype=float)
    return np.where(np.abs(days) < 3e6, np.round(days * MS_A_DAY), np.nan).astype("datetime64[ms]")


def _bracketed(start: str, items: Sequence[str], end: str) -> str:
    if len(line := start + ", ".join(items) + end) <= _WIDTH and "\n" not in line:
        return line
    lines: list[str] = []
    # Short items, such as names and numbers, share lines.
    is_short = all(len(item) <= _WIDTH // 3 and not {*item} & {*"=:"} for item in items)
    for item in items:
        if lines and is_short and len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n    ".join([start, *(line.replace("\n", "\n    ") for line in lines)]) + f"\n{end}"
