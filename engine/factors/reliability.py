"""Each factor's items as a scale, and how reliable their sum is."""

from dataclasses import dataclass
from math import nan

import numpy as np
from scipy.special import fdtri

from ..arrays import Floats, Indices, Mask, Result
from ..multivariate.loadings import Loadings
from ..multivariate.moments import Moments
from .keys import ScoringKeys, scoring_keys
from .solvers import least_squares


@dataclass(frozen=True, eq=False)
class ScaleReliability(Result):
    """Alpha needs two items, and omega and `alpha_without` three. With fewer they are NaN."""

    items: Indices
    """Positions among the columns, largest loading first."""
    reversed: Mask
    """The items that are reversed before they are added."""
    alpha: float
    """Cronbach's, from the covariances."""
    alpha_interval: tuple[float, float]
    """Feldt's 95% confidence interval."""
    standardised_alpha: float
    """From the correlations; for polychoric ones, the ordinal alpha."""
    omega: float
    """McDonald's omega total, from one minres factor of these items' correlations.

    For polychoric ones it is the ordinal omega.
    """
    rest_correlations: Floats
    """The corrected item-total correlations: of each item with the sum of the others."""
    alpha_without: Floats
    """Cronbach's alpha if each item is dropped."""


def scales(
    moments: Moments, loadings: Loadings, keys: ScoringKeys | None = None
) -> tuple[ScaleReliability, ...]:
    """Return a scale for each factor, of the items whose main loading is on it and is salient.

    Items with a negative loading are reversed, so that the sum rises with the factor. Give `keys`
    from `scoring_keys` to choose the items differently.
    """
    sizes, found = np.abs(loadings.standardised.matrix).round(8), []
    for factor, key in enumerate((keys or scoring_keys(loadings)).matrix.T):
        order = np.argsort(-sizes[:, factor], kind="stable")
        items = order[key[order] != 0]
        found.append(_scale(moments, items, key[items]))
    return tuple(found)


def _scale(moments: Moments, items: Indices, keys: Floats) -> ScaleReliability:
    count, unknown = len(items), np.full(len(items), nan)
    if count < 2:
        return ScaleReliability(items, keys < 0, nan, (nan, nan), nan, nan, unknown, unknown)
    covariance, correlation = (
        matrix[np.ix_(items, items)] * np.outer(keys, keys)
        for matrix in (moments.covariance, moments.correlation)
    )
    # Summed over the others: a total less one item can lose all its digits to a large one.
    own, others = covariance.diagonal(), 1 - np.eye(count)
    rest = (others @ covariance * others).sum(axis=1)
    rest = np.where(rest > 0, rest, nan)
    omega, without = nan, unknown
    if count > 2:
        start = np.abs(correlation - np.eye(count)).max(axis=1)
        single = least_squares(correlation, 1, start).loadings
        omega = single.sum() ** 2 / (single.sum() ** 2 + np.maximum(1 - single**2, 0).sum())
        without = (count - 1) / (count - 2) * (1 - others @ own / rest)
    alpha, standardised = (
        float(count / (count - 1) * (1 - matrix.trace() / matrix.sum()))
        for matrix in (covariance, correlation)
    )
    with_rest = (covariance * others).sum(axis=1) / np.sqrt(own * rest)
    df = 1 / np.mean(1 / moments.pairs[np.ix_(items, items)][others > 0]) - 1
    low, high = 1 - (1 - alpha) * fdtri(df, df * (count - 1), [0.975, 0.025])
    interval = float(low), float(high)
    return ScaleReliability(
        items, keys < 0, alpha, interval, standardised, float(omega), with_rest, without
    )
