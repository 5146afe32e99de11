"""Leave-one-out criteria for a Gaussian kernel's bandwidth."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import log, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, as_floats
from ..errors import require_choice
from ..gaussian.reflection import Reflected
from ..sample import Column, Sample
from ..tuning import GridSearch, minimise, minimise_among
from .summary import spread
from .support import UNBOUNDED, Support
from .ties import nearest_other

CRITERIA = ("likelihood", "least-squares", "ucv")
_NARROWEST, _WIDEST = 1 / 50, 3.0
_MOST_UNPOOLED, _FEWEST_IN_A_POOL = 20_000, 8


def cv_scores(
    x: Column, criterion: str, bandwidths: ArrayLike, *, support: Support = UNBOUNDED
) -> Floats:
    """A criterion at each bandwidth. With f₋ᵢ the estimate at xᵢ from the other rows:

    - `likelihood`: Σ log f₋ᵢ, which is best where it is largest; see `is_scored` for its rows
    - `least-squares`: ∫ f² - 2 Σ f₋ᵢ / n, which estimates the MISE less a constant
    - `ucv`: the same with f₋ᵢ divided by n, not n - 1, as in R's `bw.ucv`

    f is reflected at the bounds of `support`, and is a density on its scale.
    """
    (sample, bounds), widths = support.scaled(Sample.of(x)), as_floats(bandwidths)
    for width in widths:
        sample.require_bandwidth(width)
    score = _criterion(sample, bounds, criterion, pooled_within=0)
    return np.array([score(width) for width in widths])


def cross_validate(
    x: Column, criterion: str, *, among: ArrayLike | None = None, support: Support = UNBOUNDED
) -> GridSearch:
    """Search for a criterion's best bandwidth, or for the best `among` some that are given.

    On tied values every criterion improves without end as h falls to 0, so of several local
    optima the free search takes the one at the largest h.
    """
    sample, bounds = support.scaled(Sample.of(x))
    usual = oversmoothed(sample)
    if criterion == "likelihood":
        usual = max(usual, isolation(sample))
    score = _criterion(sample, bounds, criterion, pooled_within=usual * _NARROWEST / 2)
    sign = -1 if criterion == "likelihood" else 1

    def loss(h: float) -> float:
        return sign * score(h)

    if among is None:
        search = minimise(loss, usual * _NARROWEST, usual * _WIDEST, name="bandwidth", largest=True)
    else:
        widths = np.unique(as_floats(among))
        for width in widths:
            sample.require_bandwidth(width)
        search = minimise_among(loss, widths, name="bandwidth")
    return replace(search, scores=sign * search.scores, best_score=sign * search.best_score)


def oversmoothed(sample: Sample) -> float:
    """Terrell's bound: no density of this spread asks for a larger bandwidth."""
    return float(1.144 * spread(sample) * sample.effective_n**-0.2)


def is_scored(sample: Sample, values: Floats) -> Mask:
    """Which values a likelihood scores. One outlier would decide it, so those are only fitted."""
    low, high = sample.extent.bulk
    return (values >= low) & (values <= high)


def isolation(sample: Sample) -> float:
    """The bandwidth up to which rows that are far from all others pull the likelihood's optimum."""
    is_alone = (sample.counts == 1) & is_scored(sample, sample.values)
    return sqrt(np.where(is_alone, nearest_other(sample), 0) ** 2 @ sample.mass / sample.total)


def _criterion(
    sample: Sample, bounds: Support, criterion: str, pooled_within: float
) -> Callable[[float], float]:
    require_choice("criterion", criterion, CRITERIA)
    bumps, total, n = bounds.bumps(sample), sample.total, sample.effective_n
    if criterion == "likelihood":
        rows = _left_out_rows(sample, pooled_within)
        at, mass, own = (part[is_scored(sample, rows[0])] for part in rows)
        counted = mass * (sample.n / total)
        others = np.log(np.maximum(total - own, total * 1e-16))
        return lambda h: float(
            counted @ (bumps.log_heights(at[:, None], h, own) - others - log(h * sqrt(2 * pi)))
        )

    paired = bounds.pairs(sample)
    own_pairs = _own_pairs(sample, bumps, pooled_within)

    def least_squares(h: float) -> float:
        square = paired.pair_total(sqrt(2) * h) / total**2 / sqrt(2)
        between = (paired.pair_total(h) - own_pairs(h)) / total**2
        pairs = 1.0 if criterion == "ucv" else max(1 - 1 / n, 1e-12)
        return (square - 2 * between / pairs) / (h * sqrt(2 * pi))

    return least_squares


def _own_pairs(sample: Sample, bumps: Reflected, pooled_within: float) -> Callable[[float], float]:
    """The part of a total over pairs in which a row meets itself, or its own mirror image."""
    rows = cache(lambda: _left_out_rows(sample, pooled_within))

    def total(h: float) -> float:
        if not bumps.reaches_a_bound(h):
            return sample.total**2 / sample.effective_n
        at, mass, own = rows()
        return float((mass * own) @ bumps.own_heights(at[:, None], h))

    return total


def _left_out_rows(sample: Sample, within: float) -> tuple[Floats, Floats, Floats]:
    """Places, the weight that is scored at each, and the weight that each leaves out.

    Of very many rows of equal weight, those that crowd `within` a stretch are scored at their mean.
    """
    x, weights = sample.ordered, sample.weights[sample.order]
    if sample.n <= _MOST_UNPOOLED or sample.is_weighted or not within:
        return x, weights, weights
    opens = np.diff(np.floor((x - sample.median) / within), prepend=-np.inf) > 0
    sizes = np.diff(np.append(np.flatnonzero(opens), sample.n))
    starts = np.flatnonzero(opens | np.repeat(sizes < _FEWEST_IN_A_POOL, sizes))
    mass = np.add.reduceat(weights, starts)
    beyond_first = x - np.repeat(x[starts], np.diff(np.append(starts, sample.n)))
    at = x[starts] + np.add.reduceat(weights * beyond_first, starts) / mass
    return at, mass, weights[starts]
