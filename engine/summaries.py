"""Plain text for the summaries that results print."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor, isfinite, log10
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike

from .arrays import MS_A_DAY, Floats, as_floats
from .errors import Notice

_WIDTH, _MOST_ROWS, _SMALLEST_P = 88, 50, 1e-4
MOST_COLUMNS = 6
"""A summary shows at most this many components, or pairs, side by side."""


def significant(value: float, digits: int = 4) -> str:
    """Write a number with about `digits` significant digits.

    >>> significant(1234567.8), significant(0.0123456), significant(3e-9)
    ('1234568', '0.01235', '3e-09')
    """
    return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value:z.{digits}g}"


def fixed(values: ArrayLike, places: int = 3) -> list[str]:
    """Write numbers with the same number of decimal places."""
    return [f"{value:z.{places}f}" for value in as_floats(values)]


def aligned(values: ArrayLike) -> list[str]:
    """Write numbers in one unit, with the decimal places that give the largest four digits.

    >>> aligned([12.3456, 0.5, -3])
    ['12.35', '0.50', '-3.00']
    """
    numbers = as_floats(values)
    largest = max((abs(value) for value in numbers if isfinite(value)), default=0) or 1
    if not 1e-5 < largest < 1e15:
        return [significant(value) for value in numbers]
    return fixed(numbers, max(3 - floor(log10(largest)), 0))


def places(values: Floats, *, is_date: bool) -> list[str]:
    """Write values of a column so that they can be told apart. Dates are days since 1970."""
    if is_date:
        moments = (values * MS_A_DAY).round().astype("datetime64[ms]")
        return np.datetime_as_string(moments, "D" if np.ptp(values) > 30 else "s").tolist()
    step = float(np.ptp(values))
    return fixed(values, max(2 - floor(log10(step)), 0)) if 1e-5 < step < 1e15 else aligned(values)


def p_values(values: ArrayLike) -> list[str]:
    return [f"<{_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.4f}" for p in as_floats(values)]


def numbered(stem: str, matrix: Floats, most: int | None = None) -> dict[str, list[str]]:
    """Write the columns of a matrix of correlations, under headings such as F1 and F2."""
    return {f"{stem}{j}": fixed(column) for j, column in enumerate(matrix.T[:most], 1)}


def table(heading: str, labels: Sequence[str], columns: Mapping[str, Sequence[str]]) -> str:
    """Lay out columns of text beside the labels of their rows. A long table is cut short.

    >>> print(table("Term", ["age", "dose"], {"df": ["1.00", "12.50"]}))
    Term     df
    age    1.00
    dose  12.50
    """
    rows = [[heading, *columns], *zip(labels, *columns.values(), strict=True)][: _MOST_ROWS + 1]
    first, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    lines = [
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for label, *cells in rows
    ]
    if len(labels) > _MOST_ROWS:
        lines.append(f"... and {len(labels) - _MOST_ROWS:,} more")
    return "\n".join(lines)


def facts(title: str, named: Mapping[str, object]) -> str:
    """Write a title, and under it one line for each fact that is not empty."""
    shown = {f"{name}:": str(value) for name, value in named.items() if value != ""}
    width = max(map(len, shown))
    return "\n".join([title, *(f"  {name:<{width}} {value}" for name, value in shown.items())])


def summary(*parts: str, notices: Iterable[Notice] = ()) -> str:
    """Join the parts that are not empty, and end with the notices."""
    notes = [fill(f"Note: {notice}", _WIDTH, subsequent_indent="  ") for notice in notices]
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))
