"""The covariance of an additive model's coefficients, from which every band follows."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Mask, Result, blocks
from .dependence import SubjectLevels, weighted_products
from .scoring import Scoring
from .system import Solution

LEVEL = 0.95
_SUBJECTS_AT_ONCE = 10_000
_LAM_FACTORS = np.exp(np.arange(-20, 10, 0.2))[:, None]


@dataclass(frozen=True, eq=False)
class Uncertainty(Result):
    """A covariance that includes the smoothing bias, and the df of Student's t for it."""

    covariance: Floats
    df: float
    given_lams: Floats
    """The covariance without the allowance for estimating the λ, as mgcv's `Vp` is."""
    dispersion: float
    """The variance of a row of weight 1, over what the family implies."""

    @property
    def multiplier(self) -> float:
        """Half the width of a confidence interval, in standard errors."""
        return float(stdtrit(self.df, (1 + LEVEL) / 2))


def uncertainty(
    scoring: Scoring,
    solution: Solution,
    residuals: Floats,
    weights: Floats,
    automatic: Iterable[Mask],
) -> Uncertainty:
    """The posterior of the coefficients, from the working residuals and their weights.

    `automatic` has the coefficients of each term whose λ was estimated, and so is uncertain too.
    """
    noise, root = scoring.noise, np.sqrt(weights)
    pearson, left = root * residuals, len(residuals) - solution.df
    pulls = noise.decorrelated(pearson)
    dispersion = float(pearson @ pulls) / left if scoring.has_dispersion else 1.0
    if isinstance(noise.dependence, SubjectLevels):
        covariance, df = _sandwich(scoring, solution, noise.dependence, root, pulls, dispersion)
    else:
        covariance = dispersion * solution.inverse
        df = min(left if scoring.has_dispersion else inf, noise.df)
    given_lams = covariance.copy()
    for term in automatic:
        covariance += _from_unknown_lam(solution, term, dispersion)
    return Uncertainty(covariance, df, given_lams, dispersion)


def _from_unknown_lam(solution: Solution, term: Mask, dispersion: float) -> Floats:
    """What the covariance gains when it is averaged over one term's λ.

    REML often makes a faint curve a straight line, whose band would then be too narrow. Each λ
    counts by its restricted likelihood, under a prior that is flat in the degrees of freedom.
    The other coefficients move with the term: a group's level makes up for much of its curve.
    """
    rough = term & (solution.penalties > 0)
    root = np.sqrt(solution.penalties[rough])
    lost, axes = solution.penalty_shares(rough)
    along = axes.T @ (root * solution.coefficients[rough])
    # With λ times a factor, the inverse changes along each axis by Woodbury's formula.
    scales = 1 + (_LAM_FACTORS - 1) * lost
    changes = (_LAM_FACTORS - 1) / scales
    deviances = changes @ along**2 / dispersion + np.log(scales / _LAM_FACTORS).sum(axis=1)
    df_slopes = (_LAM_FACTORS * lost * (1 - lost) / scales**2).sum(axis=1)
    chances = np.exp((deviances.min() - deviances) / 2) * df_slopes
    chances /= chances.sum()
    moves, directions = changes * along, (solution.inverse[:, rough] * root) @ axes
    widening = (-chances @ changes).clip(0)  # no band gets narrower than at the chosen λ
    middle = (moves.T * chances) @ moves + np.diag(dispersion * widening)
    return np.asarray(directions @ middle @ directions.T)


def _sandwich(
    scoring: Scoring,
    solution: Solution,
    levels: SubjectLevels,
    root: Floats,
    pulls: Floats,
    dispersion: float,
) -> tuple[Floats, float]:
    """The covariance and its df, from how the subjects differ, whatever goes on within each.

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
    return solution.inverse @ middle @ solution.inverse, df
