"""A table of numbers with named columns."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular

from ..arrays import Floats, Mask
from ..errors import MOST_NAMES, Notice, Refusal, counted, quoted
from ..frames import UNEVEN_ROWS, Table, columns_of, is_frame, name_of
from ..rows import RowsUsed, complete_rows, numbers, require_same_length, require_variation

FEWEST_ROWS = 3
DEPENDENT = 1e-10
"""An eigenvalue of a correlation matrix that counts as zero."""
_EXTREME_GAP = 1000


def named_table(
    data: Table, names: Sequence[str] | None, least: int = 2, stem: str = "column "
) -> tuple[NDArray[Any], tuple[str, ...]]:
    """A table of rows, its cells unread, with the names given, a data frame's own, or numbers."""
    try:
        table = np.asarray(data)
    except ValueError:
        raise Refusal(UNEVEN_ROWS) from None
    if is_frame(data) and table.dtype == object and (columns := columns_of(data, stem)):
        # Columns of different types, such as dates beside numbers, are converted one by one.
        converted = [numbers(column, name) for name, column in columns.items()]
        require_same_length(converted, list(columns))
        table, names = np.column_stack(converted), list(columns) if names is None else names
    if table.ndim == least == 1:
        names = [name_of(data, f"{stem}1")] if names is None else names
        table = numbers(cast(ArrayLike, data), ", ".join(names))[:, None]
    if table.ndim != 2 or table.shape[1] < least:
        raise Refusal(
            "This method needs at least two columns of numbers. Choose more variables, or other "
            "data."
        )
    if names is None:
        names = getattr(data, "columns", [f"{stem}{j + 1}" for j in range(table.shape[1])])
    if len(names) != table.shape[1]:
        raise Refusal(f"There are {counted(len(names), 'name')} for {table.shape[1]} columns.")
    return table, tuple(str(name) for name in names)


def analysed_table(data: Any, names: Sequence[str], rows: RowsUsed) -> NDArray[Any]:
    """Return the table of an earlier analysis. A data frame's columns are found by their names."""
    if is_frame(data):
        own = [str(name) for name in getattr(data, "columns", data)]
        if own != list(names) and set(names) <= set(own):
            columns = columns_of(data, "column ")
            data = np.column_stack([numbers(columns[name], name) for name in names])
    table, _ = named_table(data, names)
    if len(table) != len(rows.kept):
        raise Refusal(
            f"The analysed table has {counted(len(rows.kept), 'row')}, but this one has "
            f"{len(table):,}. Give the table that was analysed."
        )
    return table


def named_columns(
    data: Table, names: Sequence[str] | None, least: int = 2, stem: str = "column "
) -> tuple[list[Floats], tuple[str, ...]]:
    """The same, as a copy of each column in floats."""
    table, labels = named_table(data, names, least, stem)
    return [numbers(column, name) for column, name in zip(table.T, labels, strict=True)], labels


def picked(names: Sequence[str], where: Mask) -> tuple[str, ...]:
    return tuple(name for name, is_picked in zip(names, where, strict=True) if is_picked)


def centred(columns: Floats) -> Floats:
    """Each row of the array less its mean. Blanks stay."""
    mean = np.nanmean if np.isnan(columns).any() else np.mean
    shifted = columns - mean(columns, axis=1, keepdims=True)
    # The second pass removes what rounding left of a large offset.
    shifted -= mean(shifted, axis=1, keepdims=True)
    return np.asarray(shifted)


def centred_complete(columns: Sequence[Floats], names: Sequence[str]) -> tuple[Floats, RowsUsed]:
    """The complete rows less their means, one column of the table to a row of the result."""
    rows = complete_rows(columns, names, FEWEST_ROWS)
    kept = np.array([column[rows.kept] for column in columns] if rows.dropped else columns)
    require_variation(list(kept), names)
    return centred(kept), rows


def missing_value_notices(
    columns: Sequence[Floats], names: Sequence[str], rows: RowsUsed
) -> list[Notice]:
    """Name the column with the most missing values, if over a quarter of the rows are left out."""
    if rows.dropped <= rows.used / 3:
        return []
    blanks = [int(np.isnan(column).sum()) for column in columns]
    name = names[blanks.index(max(blanks))]
    message = (
        f"Only {rows.used:,} of the {len(rows.kept):,} observations have no missing values. "
        f"{quoted(name)} has the most missing values ({max(blanks):,}). Leave it out to use more "
        "observations."
    )
    return [Notice("many_blanks", message, (name,))]


def as_correlation(covariance: Floats) -> Floats:
    sd = np.sqrt(covariance.diagonal())
    return np.asarray(covariance / np.outer(sd, sd))


def spectrum_of(matrix: Floats) -> Floats:
    """A symmetric matrix's eigenvalues, largest first."""
    return np.asarray(np.linalg.eigvalsh(matrix)[::-1], dtype=float)


def inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), dtype=float)


def is_singular(correlation: Floats) -> bool:
    return bool(np.abs(spectrum_of(correlation)).min() < DEPENDENT)


def with_extreme_values(columns: Iterable[Floats], names: Sequence[str]) -> tuple[str, ...]:
    """The columns with a value so far from the rest that it alone decides their correlations."""

    def has_extreme_value(column: Floats) -> bool:
        gaps = np.sort(np.diff(np.unique(column[~np.isnan(column)])))
        return len(gaps) > 1 and bool(gaps[-1] > _EXTREME_GAP * gaps[:-1].sum())

    return tuple(
        name for name, column in zip(names, columns, strict=True) if has_extreme_value(column)
    )


def require_independent(
    correlation: Floats,
    names: Sequence[str],
    where: str = "",
    *,
    huge: Callable[[], Sequence[str]] = tuple,
) -> None:
    """Refuse columns that are exact linear combinations of each other.

    Huge values in one row make columns look so too. `huge` names the columns that have one.
    """
    spectrum, axes = np.linalg.eigh(correlation)
    if (null := np.abs(spectrum) < DEPENDENT).any():
        parts = np.abs(axes[:, null]).max(axis=1)
        order = np.flatnonzero(parts > 1e-4)
        if len(order) > MOST_NAMES:  # a total has the largest part, and must not be cut off
            order = order[np.argsort(-parts[order], kind="stable")]
        involved = dict.fromkeys(names[j] for j in order.tolist())
        if len(hidden := [name for name in huge() if name in involved]) > 1:
            raise Refusal(
                f"One row has such extreme values of {quoted(*hidden)} that the other rows are "
                "lost in rounding. Correct that row, or mark its values as missing."
            )
        raise Refusal(
            f"{quoted(*involved)} are exact linear combinations of each other{where}. Leave one of "
            "them out."
        )


def canonical_axes(covariance: Floats, left: int) -> tuple[Floats, Floats, Floats]:
    """The correlations between the first `left` columns and the rest, and each set's weights."""
    x_inverse, y_inverse = (
        solve_triangular(np.linalg.cholesky(block), np.eye(len(block)), lower=True)
        for block in (covariance[:left, :left], covariance[left:, left:])
    )
    x_axes, r, y_axes = np.linalg.svd(x_inverse @ covariance[:left, left:] @ y_inverse.T)
    return r, x_inverse.T @ x_axes, y_inverse.T @ y_axes.T
