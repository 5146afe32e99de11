"""The covariance of an additive model's coefficients, from which every band follows."""

from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Result, blocks
from .dependence import SubjectLevels, weighted_products
from .scoring import Scoring
from .system import Solution

_SUBJECTS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Uncertainty(Result):
    """A covariance that includes the smoothing bias, and the df of Student's t for it."""

    covariance: Floats
    df: float

    @property
    def multiplier(self) -> float:
        """Half the width of a 95% interval, in standard errors."""
        return float(stdtrit(self.df, 0.975))


def uncertainty(
    scoring: Scoring, solution: Solution, residuals: Floats, weights: Floats
) -> Uncertainty:
    """The posterior of the coefficients, from the working residuals and their weights."""
    noise, root = scoring.noise, np.sqrt(weights)
    pearson, left = root * residuals, len(residuals) - solution.df
    pulls = noise.decorrelated(pearson)
    dispersion = float(pearson @ pulls) / left if scoring.has_dispersion else 1.0
    if isinstance(noise.dependence, SubjectLevels):
        return _sandwich(scoring, solution, noise.dependence, root, pulls, dispersion)
    df = min(left if scoring.has_dispersion else inf, noise.df)
    return Uncertainty(dispersion * solution.inverse, df)


def _sandwich(
    scoring: Scoring,
    solution: Solution,
    levels: SubjectLevels,
    root: Floats,
    pulls: Floats,
    dispersion: float,
) -> Uncertainty:
    """With the variance measured by how the subjects differ, whatever goes on within each.

    The fit takes up part of each subject's residuals. G / (G − 1) restores the usual part, 1 / G.
    Where a subject has more leverage, as in a small group, the random levels supply the rest.
    """
    raw, mix, count = scoring.design.raw, scoring.design.layout.mix, len(levels.sizes)
    scores = raw.group_sums(levels.groups, root * pulls)
    spread = weighted_products(scores, np.full(count, count / (count - 1)))

    sums = raw.group_sums(levels.groups, root)
    precisions, inverse = levels.mean_precisions / levels.sizes**2, mix @ solution.inverse @ mix.T
    leverages = precisions * np.concatenate(
        [
            np.einsum("ij,ij->i", dense @ inverse, dense)
            for block in blocks(count, _SUBJECTS_AT_ONCE)
            for dense in [sums[block].toarray()]
        ]
    )
    spread += dispersion * weighted_products(sums, precisions * (leverages - 1 / count).clip(0))

    # The penalties stand for the smoothing bias, as they do in the posterior.
    middle = mix.T @ spread @ mix + np.diag(dispersion * solution.penalties)
    equal_subjects = levels.mean_precisions.sum() ** 2 / (levels.mean_precisions**2).sum()
    df = max(float(equal_subjects * (1 - leverages.mean())), 1.0)
    return Uncertainty(solution.inverse @ middle @ solution.inverse, df)
