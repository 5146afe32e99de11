"""Covariances and correlations: with listwise or pairwise deletion, or from a given matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, quoted
from ..lazy import cached_property
from ..rows import RowsUsed, complete_rows, require_variation
from .deviations import Deviations
from .matrix import (
    DEPENDENT,
    FEWEST_ROWS,
    as_correlation,
    centred,
    is_singular,
    named_columns,
    require_independent,
    spectrum_of,
    with_extreme_values,
)
from .parallel import ParallelAnalysis, parallel_analysis


@dataclass(frozen=True, eq=False)
class Ordinal(Result):
    """How ordered answers relate to the normal variables that polychoric correlations assume."""

    pearson: Floats
    """The correlations of the answers as numbers."""
    validities: Floats
    """The correlation of each column's answers with its normal variable."""
    efficiencies: Floats
    """The share of that variable's variance that lies between the answers."""


@dataclass(frozen=True, eq=False)
class Moments(Result):
    """Covariances and correlations, with the divisor n - 1."""

    names: tuple[str, ...]
    covariance: Floats
    correlation: Floats
    rows: RowsUsed
    pairs: Floats
    """The number of rows behind each entry."""
    notices: tuple[Notice, ...] = ()
    ordinal: Ordinal | None = None
    """Only polychoric correlations have it."""
    of_complete_rows: Floats | None = None
    """Pairwise and polychoric correlations hide a total. Pearson's of the complete rows show it."""
    with_extreme_values: tuple[str, ...] = ()
    """If the correlations are singular, the columns in which a huge value hides all the others."""

    @property
    def is_polychoric(self) -> bool:
        return self.ordinal is not None

    @property
    def n(self) -> float:
        """The sample size for tests: the harmonic mean of the rows behind the correlations."""
        behind = self.pairs[np.triu_indices(len(self.names), 1)]
        return float(behind[0] if np.ptp(behind) == 0 else 1 / np.mean(1 / behind))

    @cached_property
    def eigenvalues(self) -> Floats:
        """Those of the correlation matrix, largest first."""
        return spectrum_of(self.correlation)

    @property
    def is_definite(self) -> bool:
        """Whether any table could have these correlations, with no column a sum of others."""
        return bool(self.eigenvalues[-1] > DEPENDENT)

    def as_numbers(self) -> "Moments":
        """The same columns with their Pearson correlations."""
        if self.ordinal is None:
            return self
        return replace(self, correlation=self.ordinal.pearson, ordinal=None)

    def parallel_analysis(self) -> ParallelAnalysis:
        """The eigenvalues, beside those that unrelated columns give with the same correlation."""
        efficiencies = self.ordinal.efficiencies if self.ordinal else None
        return parallel_analysis(
            self.eigenvalues, self.n, len(self.names), efficiencies=efficiencies
        )

    def require_full_rank(self) -> None:
        """Refuse too few rows, and columns that are exact combinations of others."""
        if (most := self.pairs.max()) <= len(self.names):
            raise Refusal(
                "Factor analysis needs more observations than variables, but there are "
                f"{most:,.0f} observations of {len(self.names)} variables. Add observations, or "
                "choose fewer variables."
            )
        if not self.is_definite:
            require_independent(self.correlation, self.names, huge=lambda: self.with_extreme_values)
        if self.of_complete_rows is not None:
            require_independent(
                self.of_complete_rows, self.names, huge=lambda: self.with_extreme_values
            )


def moments(
    data: ArrayLike, names: Sequence[str] | None = None, *, pairwise: bool = False
) -> Moments:
    """Covariances and correlations of a table's columns, centred before they are multiplied.

    Rows with a blank are dropped, or with `pairwise` count for each pair of columns they fill.
    """
    found = _moments(data, names, pairwise)
    matrices = [each for each in (found.correlation, found.of_complete_rows) if each is not None]
    if found.rows.used > len(found.names) and any(map(is_singular, matrices)):
        return replace(
            found,
            with_extreme_values=with_extreme_values(named_columns(data, names)[0], found.names),
        )
    return found


def _moments(data: ArrayLike, names: Sequence[str] | None, pairwise: bool) -> Moments:
    if pairwise:
        columns, labels = named_columns(data, names)
        if any(np.isnan(column).any() for column in columns):
            return _pairwise(columns, labels)
    table = Deviations(data, names)
    covariance = table.scatter / (table.rows.used - 1)
    pairs = np.full_like(covariance, table.rows.used)
    return Moments(
        table.names, covariance, as_correlation(covariance), table.rows, pairs, table.notices
    )


def given_moments(matrix: ArrayLike, n: int, names: Sequence[str] | None = None) -> Moments:
    """From a correlation or covariance matrix of `n` rows. One triangle may be blank.

    >>> given_moments([[4, np.nan], [3, 9]], n=50).correlation
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    columns, labels = named_columns(matrix, names)
    covariance = symmetric(square := np.array(columns))
    if covariance is None:
        if square.shape[0] == square.shape[1] and (gaps := np.fmax(square - square.T, 0)).any():
            i, j = np.unravel_index(gaps.argmax(), gaps.shape)
            raise Refusal(
                f"The matrix must be symmetric, but for {quoted(labels[i], labels[j])} it has both "
                f"{square[i, j]:g} and {square[j, i]:g}. Correct one of those cells."
            )
        raise Refusal(
            "A correlation or covariance matrix must be square and symmetric, with a positive "
            "diagonal. One triangle may be left blank."
        )
    if n not in range(FEWEST_ROWS, 10**9):
        raise Refusal(f"The sample size must be a whole number of {FEWEST_ROWS} or more, not {n}.")
    correlation = as_correlation(covariance)
    if np.abs(correlation).max() > 1 + 1e-9:
        pair = np.unravel_index(np.abs(correlation).argmax(), correlation.shape)
        raise Refusal(
            f"The correlation of {quoted(*(labels[j] for j in pair))} is {correlation[pair]:.3g}, "
            "but it must lie between −1 and 1. Correct that cell."
        )
    rows = RowsUsed(np.broadcast_to(True, n))
    return Moments(labels, covariance, correlation, rows, np.full_like(covariance, n))


def symmetric(square: Floats) -> Floats | None:
    """The symmetric matrix with a positive diagonal that a table represents, or else None."""
    if square.shape[0] != square.shape[1]:
        return None
    filled = np.where(np.isnan(square), square.T, square)
    if np.isnan(filled.diagonal()).all():  # as correlations are often printed
        np.fill_diagonal(filled, 1)
    if not (filled.diagonal() > 0).all():
        return None
    return (filled + filled.T) / 2 if np.allclose(filled, filled.T, rtol=1e-6, atol=0) else None


def _pairwise(columns: Sequence[Floats], names: tuple[str, ...]) -> Moments:
    for column, name in zip(columns, names, strict=True):
        complete_rows([column], [name], FEWEST_ROWS)
    require_variation(columns, names)
    present = (~np.isnan(columns)).astype(np.float64)
    values = np.where(present, centred(np.array(columns)), 0)
    pairs = present @ present.T

    def refuse(where: Floats, reason: str) -> Refusal:
        first, second = np.unravel_index(np.argmin(where), where.shape)
        return Refusal(
            f"{quoted(names[first], names[second])} {reason}, so they have no correlation. Leave "
            "one of them out."
        )

    if pairs.min() < FEWEST_ROWS:
        raise refuse(pairs, f"are both present in fewer than {FEWEST_ROWS} rows")
    sums, raw_squares = values @ present.T, values**2 @ present.T
    squares = raw_squares - sums**2 / pairs
    if (margin := squares - 1e-12 * raw_squares).min() <= 0:
        raise refuse(margin, "do not both vary in the rows that they share")
    products = values @ values.T - sums * sums.T / pairs

    complete = values[:, present.all(axis=0)]
    is_enough = complete.shape[1] > 2 * len(names) + 10 and np.ptp(complete, axis=1).all()
    found = Moments(
        names,
        products / (pairs - 1),
        products / np.sqrt(squares) / np.sqrt(squares.T),
        RowsUsed(np.asarray(present.sum(axis=0) > 0)),
        pairs,
        of_complete_rows=np.corrcoef(complete) if is_enough else None,
    )
    message = (
        f"Missing values are deleted pairwise. Each correlation uses at least {pairs.min():,.0f} "
        f"observations, and tests use n = {found.n:,.0f}."
    )
    return replace(found, notices=(Notice("pairwise", message),))
