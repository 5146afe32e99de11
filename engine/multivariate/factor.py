"""Common factors by the principal axes of a reduced matrix."""

from dataclasses import dataclass
from math import floor, sqrt

import numpy as np
from scipy.linalg import eigh

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, counted, quoted, require_choice
from ..rows import Rows
from .matrix import Moments
from .orientation import arrangement

METHODS = ("iterated-principal-factor", "principal-factor", "principal-component")
_MOST_PASSES = 2000
_SETTLED = 1e-9
_DEPENDENT = 1e-10


@dataclass(frozen=True, eq=False)
class Loadings(Result):
    """Loadings of columns on uncorrelated factors, and the figures read from them."""

    names: tuple[str, ...]
    matrix: Floats
    """Columns of the table by factors."""
    variances: Floats
    """Each column's variance on the analysed scale."""

    @property
    def factors(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def communalities(self) -> Floats:
        return np.asarray((self.matrix**2).sum(axis=1))

    @property
    def uniquenesses(self) -> Floats:
        return self.variances - self.communalities

    @property
    def complexities(self) -> Floats:
        """About how many factors each column loads on (Hofmann's index)."""
        fourth = (self.matrix**4).sum(axis=1)
        return np.divide(self.communalities**2, fourth, out=np.ones_like(fourth), where=fourth > 0)

    @property
    def sums_of_squares(self) -> Floats:
        return np.asarray((self.matrix**2).sum(axis=0))

    @property
    def shares_of_total(self) -> Floats:
        return np.asarray(self.sums_of_squares / self.variances.sum())

    @property
    def shares_of_common(self) -> Floats:
        return np.asarray(self.sums_of_squares / self.sums_of_squares.sum())

    @property
    def common_share(self) -> float:
        """The share of the total variance that all the factors hold. No rotation changes it."""
        return float(self.shares_of_total.sum())


@dataclass(frozen=True, eq=False)
class FactorModel(Result):
    """An unrotated solution."""

    loadings: Loadings
    passes: int
    rows: Rows
    notices: tuple[Notice, ...]


def most_factors(columns: int) -> int:
    """The most factors that leave no more parameters than correlations (Ledermann's bound)."""
    return floor((2 * columns + 1 - sqrt(8 * columns + 1)) / 2 + 1e-9)


def kaiser_count(moments: Moments) -> int:
    """How many eigenvalues of the correlation matrix exceed 1."""
    return int(np.count_nonzero(np.linalg.eigvalsh(moments.correlation) > 1))


def factor_analysis(
    moments: Moments,
    factors: int,
    method: str = "iterated-principal-factor",
    *,
    standardize: bool = True,
) -> FactorModel:
    """Extract factors from correlations, or from covariances, by one of `METHODS`.

    Principal factors start from the communalities s_ii - 1 / (S⁻¹)_ii. The iterated form repeats
    until each communality settles, and holds any that would pass its column's variance there.
    """
    require_choice("method", method, METHODS)
    names = moments.names
    _require_identified(len(names), factors)
    matrix = moments.correlation if standardize else moments.covariance
    variances, reduced = matrix.diagonal().copy(), matrix.copy()
    notices = list(moments.notices)

    common = variances
    if method != "principal-component":
        common = variances * _starting_shares(moments, notices)
    passes, moving = 0, np.ones(len(names), dtype=bool)
    while moving.any() and passes < (_MOST_PASSES if method == "iterated-principal-factor" else 1):
        np.fill_diagonal(reduced, common)
        spectrum, axes = eigh(reduced, subset_by_index=(len(names) - factors, len(names) - 1))
        loadings = axes * np.sqrt(np.maximum(spectrum, 0))
        common, before = np.minimum((loadings**2).sum(axis=1), variances), common
        passes, moving = passes + 1, np.abs(common - before) > _SETTLED * variances

    if (found := np.count_nonzero(spectrum > _DEPENDENT * variances.max())) < factors:
        raise Refusal(
            f"These columns share enough variance for {counted(int(found), 'factor')}, not "
            f"{factors}. Ask for fewer, or choose columns that are more closely related."
        )
    if passes == _MOST_PASSES and (unsettled := tuple(np.array(names, dtype=object)[moving])):
        message = (
            f"After {passes:,} passes the communalities of {quoted(*unsettled)} were still "
            "moving, so the loadings are approximate."
        )
        notices.append(Notice("not_converged", message, unsettled))
    if heywood := tuple(np.array(names, dtype=object)[common >= variances * (1 - 1e-6)]):
        message = (
            f"Heywood case: the factors claim all the variance of {quoted(*heywood)}, or more. "
            "Do not trust this solution: try other columns, or another number of factors."
        )
        notices.insert(0, Notice("heywood_case", message, heywood))
    result = Loadings(names, loadings @ arrangement(loadings), variances)
    return FactorModel(result, passes, moments.rows, tuple(notices))


def _require_identified(columns: int, factors: int) -> None:
    most = most_factors(columns)
    if most < 1:
        raise Refusal("Factor analysis needs at least three columns. Choose more, or other data.")
    if factors not in range(1, most + 1):
        raise Refusal(
            f"{columns} columns can determine at most {counted(most, 'factor')}, not {factors}. "
            "Ask for fewer, or choose more columns."
        )


def _starting_shares(moments: Moments, notices: list[Notice]) -> Floats:
    """Each column's squared multiple correlation with the others."""
    names, correlation = moments.names, moments.correlation
    if moments.rows.used <= len(names):
        raise Refusal(
            f"Factor analysis of {len(names)} columns needs more rows than that, and has "
            f"{moments.rows.used}. Add rows, or choose fewer columns."
        )
    spectrum, axes = np.linalg.eigh(correlation)
    if (null := np.abs(spectrum) < _DEPENDENT).any():
        involved = np.array(names, dtype=object)[np.abs(axes[:, null]).max(axis=1) > 1e-4]
        raise Refusal(
            f"{quoted(*involved)} are exact combinations of each other. Leave one of them out."
        )
    if spectrum[0] > 0:
        return np.asarray(1 - 1 / (axes**2 @ (1 / spectrum)))
    message = (
        "Taken pair by pair, these correlations contradict each other a little (their matrix is "
        "not positive definite). Leave out the columns with the most blanks."
    )
    notices.append(Notice("not_positive_definite", message))
    return np.asarray(np.abs(correlation - np.eye(len(names))).max(axis=1))
