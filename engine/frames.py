"""Data frames, read through their interface so that the engine need not import pandas."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .categories import Categories, categories
from .errors import Refusal, quoted

UNEVEN_ROWS = "The rows differ in length. Give each row one value for each column."

Table = ArrayLike | Mapping[str, Any]
"""A data frame, a dictionary of columns, or an array with a row for each observation."""


def is_frame(data: object) -> bool:
    """Whether the data hold columns by name, as a data frame or a dictionary does."""
    return isinstance(data, Mapping) or hasattr(data, "columns")


def name_of(column: object, default: str) -> str:
    """Return the name of a data frame's column, or `default` for a plain array."""
    name = getattr(column, "name", None)
    return default if name is None else str(name)


def columns_of(data: Any, stem: str) -> dict[str, Any]:
    """Split a table, or a single column, into columns by name.

    >>> list(columns_of([[1, 2], [3, 4]], "x")), list(columns_of([1, 2], "x"))
    (['x1', 'x2'], ['x'])
    """
    if is_frame(data):
        keys = list(getattr(data, "columns", data))
        if repeated := [name for name, count in Counter(map(str, keys)).items() if count > 1]:
            raise Refusal(f"Several columns are named {quoted(*repeated)}. Rename them.")
        return {str(key): data[key] for key in keys}
    # Rows that mix numbers and words must not all become words.
    cells = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if cells.ndim == 0:
        raise Refusal("Give a column or a table here, not a single value or a name.")
    if cells.ndim == 1:
        if len(cells) and np.ndim(cells[0]):
            raise Refusal(UNEVEN_ROWS)
        return {name_of(data, stem): data}
    if cells.ndim != 2:
        raise Refusal(
            f"A table must have two dimensions, but this array has the shape {cells.shape}."
        )
    return {f"{stem}{j}": column for j, column in enumerate(cells.T, 1)}


def one_column(given: Any, default_name: str, data: Table | None = None) -> tuple[str, Any]:
    """Return the name and the values of a column that is given directly, or by name in `data`."""
    if isinstance(given, str):
        if data is None:
            raise Refusal(
                f"{quoted(given)} is a name, but no table was given. Pass the column itself, or "
                "pass its table as data."
            )
        columns = columns_of(data, "x")
        if given not in columns:
            raise Refusal(
                f"The data have no column {quoted(given)}. Their columns are {quoted(*columns)}."
            )
        return given, columns[given]
    if isinstance(given, Categories):
        return default_name, given
    columns = columns_of(given, default_name)
    if len(columns) != 1:
        raise Refusal(f"{default_name} must be one column, but it has {len(columns)}. Choose one.")
    ((name, values),) = columns.items()
    return name if is_frame(given) else name_of(given, default_name), values


def is_date(column: Any) -> bool:
    return _kind(column) == "M"


def as_categories(column: Any) -> Categories | None:
    """Read a column of words, or a categorical one in its own order. Numbers give None."""
    if isinstance(column, Categories):
        return column
    if own := getattr(column, "cat", None):
        labels = [str(label) for label in own.categories]
        return categories(own.codes, labels, ordered=bool(own.ordered))
    if _kind(column) in "iufbMm":
        return None
    return categories(column) if any(isinstance(cell, str) for cell in column) else None


def _kind(column: Any) -> str:
    """NumPy's letter for the type. A date with a time zone has it only before conversion."""
    return getattr(getattr(column, "dtype", None), "kind", None) or np.asarray(column).dtype.kind
