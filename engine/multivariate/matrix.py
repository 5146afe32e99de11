"""A table of numbers with named columns, and its second moments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, counted, quoted
from ..rows import Rows, complete_rows, numbers, require_variation

_FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Moments(Result):
    """Covariances and correlations, with the divisor n - 1."""

    names: tuple[str, ...]
    covariance: Floats
    correlation: Floats
    rows: Rows
    notices: tuple[Notice, ...] = ()


def named_columns(
    data: ArrayLike, names: Sequence[str] | None, least: int = 2
) -> tuple[list[Floats], tuple[str, ...]]:
    """The columns of a table of rows, with the names given, a data frame's own, or numbers."""
    table = np.asarray(data)
    if table.ndim == least == 1:
        table = table[:, None]
    if table.ndim != 2 or table.shape[1] < least:
        raise Refusal(
            "This method needs at least two columns of numbers. Choose more, or other data."
        )
    if names is None:
        names = getattr(data, "columns", [f"column {j + 1}" for j in range(table.shape[1])])
    if len(names) != table.shape[1]:
        raise Refusal(f"There are {counted(len(names), 'name')} for {table.shape[1]} columns.")
    labels = tuple(str(name) for name in names)
    return [numbers(column, name) for column, name in zip(table.T, labels, strict=True)], labels


def centred_complete(columns: Sequence[Floats], names: Sequence[str]) -> tuple[Floats, Rows]:
    """The complete rows less their means, one column of the table to a row of the result."""
    rows = complete_rows(columns, names, _FEWEST_ROWS)
    kept = np.array([column[rows.kept] for column in columns])
    require_variation(list(kept), names)
    return _centred(kept), rows


def moments(
    data: ArrayLike, names: Sequence[str] | None = None, *, pairwise: bool = False
) -> Moments:
    """Covariances and correlations of a table's columns, centred before they are multiplied.

    Rows with a blank are dropped, or with `pairwise` count for each pair of columns they fill.
    """
    columns, labels = named_columns(data, names)
    if pairwise and any(np.isnan(column).any() for column in columns):
        return _pairwise(columns, labels)
    centred, rows = centred_complete(columns, labels)
    covariance = centred @ centred.T / (rows.used - 1)
    sd = np.sqrt(covariance.diagonal())
    return Moments(labels, covariance, covariance / np.outer(sd, sd), rows)


def _centred(columns: Floats) -> Floats:
    # The second pass removes what rounding left of a large offset.
    shifted = columns - np.nanmean(columns, axis=1, keepdims=True)
    return np.asarray(shifted - np.nanmean(shifted, axis=1, keepdims=True))


def _pairwise(columns: Sequence[Floats], names: tuple[str, ...]) -> Moments:
    for column, name in zip(columns, names, strict=True):
        complete_rows([column], [name], _FEWEST_ROWS)
    require_variation(columns, names)
    present = (~np.isnan(columns)).astype(np.float64)
    values = np.where(present, _centred(np.array(columns)), 0)
    pairs = present @ present.T

    def refuse(where: Floats, reason: str) -> Refusal:
        first, second = np.unravel_index(np.argmin(where), where.shape)
        return Refusal(
            f"{quoted(names[first], names[second])} {reason}, so they have no correlation. "
            "Leave one of them out."
        )

    if pairs.min() < _FEWEST_ROWS:
        raise refuse(pairs, f"are filled together in fewer than {_FEWEST_ROWS} rows")
    sums, raw_squares = values @ present.T, values**2 @ present.T
    squares = raw_squares - sums**2 / pairs
    if (margin := squares - 1e-12 * raw_squares).min() <= 0:
        raise refuse(margin, "do not both vary in the rows that they share")
    products = values @ values.T - sums * sums.T / pairs

    rows = Rows(np.asarray(present.sum(axis=0) > 0))
    message = (
        f"Blanks are handled pair by pair: each correlation uses at least {pairs.min():,.0f} rows."
    )
    return Moments(
        names,
        products / (pairs - 1),
        products / np.sqrt(squares) / np.sqrt(squares.T),
        rows,
        (Notice("pairwise", message),),
    )
