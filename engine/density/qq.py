"""The normal QQ plot."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Floats, Indices, Result
from ..sample import Column, Sample
from .summary import quantiles

_QQ_POINTS = 400


@dataclass(frozen=True, eq=False)
class NormalQuantiles(Result):
    """Sorted values against a standard normal's quantiles, and the line through the quartiles."""

    normal: Floats
    observed: Floats
    line: Floats
    median: float
    ranks: Indices
    """The rank of each point among all the values, from 0."""


def normal_quantiles(x: Column) -> NormalQuantiles:
    """A normal QQ plot, as R's `qqnorm` and `qqline` draw it.

    Of many rows, it keeps a few hundred that lie evenly along the plot, the ends among them.
    """
    sample = Sample.of(x)
    shares, rows = _plotting_positions(sample), np.arange(min(sample.n, _QQ_POINTS))
    if sample.n > _QQ_POINTS:
        between = ndtr(np.linspace(ndtri(shares[0]), ndtri(shares[-1]), _QQ_POINTS)[1:-1])
        rows = np.union1d(np.searchsorted(shares, between), [0, sample.n - 1])
    normal = ndtri(shares[rows])
    lower, median, upper = quantiles(sample, [0.25, 0.5, 0.75])
    line = (lower + upper) / 2 + normal * (upper - lower) / (2 * ndtri(0.75))
    return NormalQuantiles(normal, sample.ordered[rows], line, float(median), rows)


def normal_scores(sample: Sample) -> Floats:
    """Return the standard normal quantile for every value, in rising order."""
    return np.asarray(ndtri(_plotting_positions(sample)))


def _plotting_positions(sample: Sample) -> Floats:
    in_order = sample.weights[sample.order] if sample.is_weighted else sample.weights
    weights = in_order * (sample.n / sample.total)
    offset = 3 / 8 if sample.n <= 10 else 1 / 2
    shares = (weights.cumsum() - weights / 2 + 1 / 2 - offset) / (sample.n + 1 - 2 * offset)
    return shares.clip(1e-15, 1 - 1e-15)
