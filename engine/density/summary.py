"""What the rules and the plots need to know of a sample: its spread, quantiles and heaps."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from ..arrays import Floats, Indices, Result
from ..sample import Column, Sample

_QQ_POINTS = 400
_MOST_HEAPS, _HEAP_OVER_TIES, _LEAST_HEAP_ROWS, _LEAST_HEAP_SHARE = 3, 5, 10, 0.03
_FEWEST_VALUES_BESIDE_HEAPS = 10


def mean_and_sd(sample: Sample) -> tuple[float, float]:
    """The sd has the divisor n - 1, with the effective n under weights."""
    centred, shares = sample.values - sample.median, sample.mass / sample.total
    shift, n = float(shares @ centred), sample.effective_n
    return sample.median + shift, sqrt(shares @ (centred - shift) ** 2 * n / max(n - 1, 1e-12))


def quantiles(sample: Sample, shares: ArrayLike, *, less: float = 0.0) -> Floats:
    """R's type 7, with each row taking up room in proportion to its weight."""
    weights = sample.weights[sample.order] if sample.is_weighted else sample.weights
    middles = weights.cumsum() - weights / 2
    wanted = middles[0] + np.asarray(shares) * (middles[-1] - middles[0])
    return np.interp(wanted, middles, sample.ordered - less)


def iqr(sample: Sample) -> float:
    lower, upper = quantiles(sample, [0.25, 0.75], less=sample.median)
    return float(upper - lower)


def spread(sample: Sample, normal_iqr: float = 1.34) -> float:
    """The sd, or less if the quartiles say so: far values hardly move it."""
    _, sd = mean_and_sd(sample)
    return min(sd, iqr(sample) / normal_iqr) or sd


def heaps(sample: Sample) -> Indices:
    """Where in `sample.values` rows pile up, as at a cap or a zero, beside otherwise few ties."""
    if len(sample.values) < _FEWEST_VALUES_BESIDE_HEAPS + _MOST_HEAPS:
        return np.empty(0, dtype=np.intp)
    usual = np.partition(sample.counts, -_MOST_HEAPS - 1)[-_MOST_HEAPS - 1]
    least = max(_HEAP_OVER_TIES * usual, _LEAST_HEAP_ROWS, _LEAST_HEAP_SHARE * sample.n)
    return np.flatnonzero(sample.counts >= least)


def resolves_ties(sample: Sample, bandwidth: float) -> bool:
    """Whether, on rounded values, this bandwidth makes each one a spike of its own."""
    if len(sample.values) > sample.n / 2:
        return False
    return bandwidth < float(np.median(nearest_other(sample)[sample.place])) / 2


def nearest_other(sample: Sample) -> Floats:
    """From each distinct value to the nearest other."""
    gaps = np.diff(sample.values)
    return np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))


@dataclass(frozen=True, eq=False)
class NormalQuantiles(Result):
    """Sorted values against a standard normal's quantiles, and the line through the quartiles."""

    normal: Floats
    observed: Floats
    line: Floats


def normal_quantiles(x: Column) -> NormalQuantiles:
    """A normal QQ plot, as R's `qqnorm` and `qqline` draw it.

    Of many rows, it keeps a few hundred that lie evenly along the plot, the ends among them.
    """
    sample = Sample.of(x)
    weights = sample.weights[sample.order] * (sample.n / sample.total)
    offset = 3 / 8 if sample.n <= 10 else 1 / 2
    shares = (weights.cumsum() - weights / 2 + 1 / 2 - offset) / (sample.n + 1 - 2 * offset)
    normal = ndtri(np.clip(shares, 1e-15, 1 - 1e-15))
    rows = np.arange(sample.n)
    if sample.n > _QQ_POINTS:
        rows = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], _QQ_POINTS)))
    lower, upper = quantiles(sample, [0.25, 0.75])
    line = (lower + upper) / 2 + normal[rows] * (upper - lower) / (2 * ndtri(0.75))
    return NormalQuantiles(normal[rows], sample.ordered[rows], line)
