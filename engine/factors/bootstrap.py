"""Bootstrap confidence intervals for loadings and for the correlations of factors."""

from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Result
from ..errors import Refusal, require_choice
from ..multivariate.loadings import Loadings
from ..multivariate.matrix import analysed_table, named_columns
from ..multivariate.moments import moments
from ..progress import tracked
from .extraction import FactorModel, extract_factors
from .oblique import ROTATIONS, aligned, oblimin, rotated
from .polychoric import polychoric

CONFIDENCE = 0.95
SIMILAR = 0.85
"""The least congruence (Tucker's) at which a resample's factor counts as the same factor."""
_FEWEST_RESAMPLES = 3
"""Half of them may be refused, and a standard error needs two."""


@dataclass(frozen=True, eq=False)
class ResampledFactors(Result):
    """The unrotated loadings of each resample that could be analysed."""

    loadings: tuple[Loadings, ...]
    drawn: int
    """The number of resamples, including those that were refused."""


@dataclass(frozen=True, eq=False)
class Intervals(Result):
    """Estimates with their bootstrap standard errors and 95% percentile intervals."""

    estimates: Floats
    errors: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class LoadingIntervals(Result):
    loadings: Intervals
    """Those of the standardised pattern matrix."""
    correlations: Intervals
    """Those of the factors."""
    recovered: Floats
    """For each factor, the share of the resamples in which a similar factor was found."""
    used: int
    drawn: int


def resample_factors(
    data: ArrayLike, model: FactorModel, resamples: int = 200, seed: int = 0
) -> ResampledFactors:
    """Draw observations with replacement, and repeat the model's correlations and extraction.

    `data` must be the table that was analysed. The same seed gives the same resamples.
    """
    if not (isinstance(resamples, Integral) and resamples >= _FEWEST_RESAMPLES):
        raise Refusal(
            f"resamples must be a whole number of {_FEWEST_RESAMPLES} or more, not {resamples}."
        )
    columns, names = named_columns(analysed_table(data, model.names, model.rows), model.names)
    rows, random = np.flatnonzero(model.rows.kept), np.random.RandomState(seed)
    correlate = polychoric if model.moments.is_polychoric else moments
    factors, standardize = model.loadings.factors, bool((model.loadings.variances == 1).all())
    table, found = np.transpose(columns), []
    for _ in tracked(range(resamples), "Resampling"):
        resample = table[random.choice(rows, len(rows))]
        with suppress(Refusal):  # for example, an item may not vary in this resample
            matrix = correlate(resample, names, pairwise=True)
            again = extract_factors(matrix, factors, model.method, standardize=standardize)
            found.append(again.loadings)
    return ResampledFactors(tuple(found), resamples)


def loading_intervals(
    resampled: ResampledFactors, loadings: Loadings, rotation: str, *, kaiser: bool | None = None
) -> LoadingIntervals:
    """Rotate each resample as `loadings` were rotated, and take percentiles of the results.

    The factors of a resample come in any order and with any signs, so they are first matched to
    those of `loadings`. A `rotation` of "manual" has no criterion to repeat, so each resample is
    then rotated to lie as close as possible to `loadings`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> tests = datasets.load("holzinger_swineford").frame()[["x1", "x2", "x3", "x4", "x5", "x6"]]
    >>> model = engine.factor_analysis(tests, 2)
    >>> resampled = engine.resample_factors(tests, model, resamples=50)
    >>> found = engine.loading_intervals(resampled, model.loadings, model.rotation).loadings
    >>> bool(0.7 < found.lower[3, 0] < found.estimates[3, 0] < found.upper[3, 0] < 0.95)
    True
    """
    require_choice("rotation", rotation, (*ROTATIONS, "manual"))
    target, found = loadings.standardised, []
    for each in tracked(resampled.loadings, "Rotating the resamples"):
        with suppress(Refusal):
            found.append(_matched(_rotated_like(each, loadings, rotation, kaiser), target))
    if 2 * len(found) < resampled.drawn:
        raise Refusal(
            f"Only {len(found):,} of the {resampled.drawn:,} resamples could be analysed, which is "
            "too few for confidence intervals. Add observations, or choose fewer factors."
        )
    congruences = np.array([_congruences(each, target).diagonal() for each in found])
    return LoadingIntervals(
        _intervals(target.matrix, np.array([each.matrix for each in found])),
        _intervals(target.phi, np.array([each.phi for each in found])),
        (congruences >= SIMILAR).mean(axis=0),
        len(found),
        resampled.drawn,
    )


def _rotated_like(
    loadings: Loadings, target: Loadings, rotation: str, kaiser: bool | None
) -> Loadings:
    if rotation == "manual":
        return aligned(loadings, target)
    if rotation == "oblimin" and loadings.factors > 1:
        return oblimin(loadings, kaiser=bool(kaiser), near=target)
    return rotated(loadings, rotation, kaiser=kaiser)


def _congruences(loadings: Loadings, target: Loadings) -> Floats:
    """Tucker's coefficient, for each of the target's factors (rows) with each of the others."""
    own, wanted = (each.matrix / np.linalg.norm(each.matrix, axis=0) for each in (loadings, target))
    return np.asarray(wanted.T @ own)


def _matched(loadings: Loadings, target: Loadings) -> Loadings:
    """Standardise the loadings, and give their factors the order and the signs of the target's."""
    loadings = loadings.standardised
    congruences = _congruences(loadings, target)
    positions, order = linear_sum_assignment(np.abs(congruences), maximize=True)
    swap = np.eye(len(order))[:, order] * np.where(congruences[positions, order] < 0, -1, 1)
    return replace(loadings, matrix=loadings.matrix @ swap, oblique=swap.T @ loadings.phi @ swap)


def _intervals(estimates: Floats, replicates: Floats) -> Intervals:
    # The usual interpolation between order statistics makes the intervals of few resamples short.
    shares = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    lower, upper = np.quantile(replicates, shares, axis=0, method="weibull")
    return Intervals(estimates, replicates.std(axis=0, ddof=1), lower, upper)
