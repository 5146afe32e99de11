"""A sample's centre and spread, under its weights."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_floats
from ..sample import Sample

NORMAL_IQR = 1.34
"""The IQR of a normal density in standard deviations, as the rules of thumb round it."""


def mean_and_sd(sample: Sample) -> tuple[float, float]:
    """The sd has the divisor n - 1, with the effective n under weights."""
    centred, shares = sample.values - sample.median, sample.mass / sample.total
    shift, n = float(shares @ centred), sample.effective_n
    return sample.median + shift, sqrt(shares @ (centred - shift) ** 2 * n / max(n - 1, 1e-12))


def quantiles(sample: Sample, shares: ArrayLike, *, less: float = 0.0) -> Floats:
    """R's type 7: the mean value over one row's worth of weight, with the effective n."""
    if not sample.is_weighted:
        return np.quantile(sample.ordered - less, np.asarray(shares, dtype=np.float64))
    n, below, found = sample.effective_n, sample.mass_below / sample.total, []
    for share in as_floats(shares):
        parts = np.diff(np.clip(below * n - (n - 1) * share, 0, 1).round(12))
        first = sample.values[np.flatnonzero(parts)[0]]
        found.append(first - less + parts @ (sample.values - first))
    return np.array(found)


def iqr(sample: Sample) -> float:
    lower, upper = quantiles(sample, [0.25, 0.75], less=sample.median)
    return float(upper - lower)


def spread(sample: Sample, normal_iqr: float = NORMAL_IQR) -> float:
    """The sd, or less if the quartiles say so: outliers hardly move it."""
    _, sd = mean_and_sd(sample)
    return min(sd, iqr(sample) / normal_iqr) or sd
