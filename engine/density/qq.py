"""The normal QQ plot."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ..arrays import Floats, Result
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
    lower, median, upper = quantiles(sample, [0.25, 0.5, 0.75])
    line = (lower + upper) / 2 + normal[rows] * (upper - lower) / (2 * ndtri(0.75))
    return NormalQuantiles(normal[rows], sample.ordered[rows], line, float(median))
