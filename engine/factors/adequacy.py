"""Sampling adequacy: the KMO measure and Bartlett's test of sphericity."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result
from ..errors import Refusal
from ..multivariate.matrix import as_correlation, inverse
from ..multivariate.moments import Moments
from ..multivariate.significance import ChiSquare

CONTRADICTORY = (
    "The correlation matrix is not positive definite (its correlations contradict each other)"
)


@dataclass(frozen=True, eq=False)
class Adequacy(Result):
    kmo: float
    """Kaiser, Meyer and Olkin's measure: near 1 where partial correlations are small."""
    item_kmos: Floats
    multiple_correlations: Floats
    """Each column's R² on the others."""
    sphericity: ChiSquare | None
    """Bartlett's test that no columns correlate. Polychoric correlations have none."""


def adequacy(moments: Moments) -> Adequacy:
    """Compute the KMO measure, overall and by variable, and Bartlett's test of sphericity."""
    require_definite(moments, "KMO and Bartlett’s test are")
    precision, count = inverse(moments.correlation), len(moments.names)
    plain, partial = (
        ((matrix - np.eye(count)) ** 2).sum(axis=0) + 1e-300
        for matrix in (moments.correlation, as_correlation(precision))
    )
    statistic = -(moments.n - 1 - (2 * count + 5) / 6) * float(np.log(moments.eigenvalues).sum())
    return Adequacy(
        float(plain.sum() / (plain + partial).sum()),
        plain / (plain + partial),
        1 - 1 / precision.diagonal(),
        None if moments.is_polychoric else ChiSquare(statistic, count * (count - 1) // 2),
    )


def require_definite(moments: Moments, subject: str) -> None:
    """Refuse a matrix that has no likelihood. `subject` is what needs one, with its verb."""
    moments.require_full_rank()
    if not moments.is_definite:
        raise Refusal(f"{CONTRADICTORY}, so {subject} undefined. {remedy(moments)}")


def remedy(moments: Moments) -> str:
    """Return advice on how to get a positive definite matrix."""
    if moments.is_polychoric:
        return "Use Pearson correlations, or leave out items with rarely chosen categories."
    if np.ptp(moments.pairs):
        return "Try listwise deletion, or leave out the variables with the most missing values."
    return "Check the matrix for a typing error, or enter it with more digits."
