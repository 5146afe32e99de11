"""Diagnostics of a fit: the autocorrelation of its residuals, and long gaps in its x."""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from ..arrays import Floats, Result, as_floats
from ..errors import Refusal, quoted
from ..sample import Sample
from .linear import Fit

_MOST_LAGS, FEWEST_FOR_AUTOCORRELATION = 30, 10
_NEARBY_GAPS, _GAP_OVER_USUAL, _LEAST_GAP_SHARE, _MOST_GAPS = 25, 5, 0.002, 20


@dataclass(frozen=True, eq=False)
class Autocorrelation(Result):
    """The autocorrelation of the residuals in order of x, after averaging those at a tied x."""

    lags: Floats
    values: Floats
    bound: float
    """Independent noise keeps 95% of them within this."""


def autocorrelation(fit: Fit) -> Autocorrelation:
    """Return the autocorrelation of a fit's residuals.

    It refuses very few distinct x, for which the result would be negative whatever the noise.
    """
    sample = fit.smoother.sample
    if len(sample.values) < FEWEST_FOR_AUTOCORRELATION:
        raise Refusal(
            f"An autocorrelation needs at least {FEWEST_FOR_AUTOCORRELATION} distinct values of "
            f"{quoted(sample.name)}, and there are {len(sample.values)}."
        )
    return series_autocorrelation(
        sample.means(fit.residuals) * np.sqrt(sample.mass / sample.counts)
    )


def series_autocorrelation(series: Floats) -> Autocorrelation:
    """That of values which are already in order."""
    series = series - series.mean()
    lags = np.arange(1, min(_MOST_LAGS, max(len(series) // 3, 1)) + 1)
    products = np.array([series[lag:] @ series[:-lag] for lag in lags])
    size = series @ series
    return Autocorrelation(
        as_floats(lags), products / size if size else products, 1.96 / sqrt(len(series))
    )


def long_gaps(sample: Sample) -> Floats:
    """Return the start and end of each long gap in x, for the longest 20 at most.

    A long gap is five times as long as nine in ten of the 50 around it, and a 500th of the bulk.
    Where those vary, it is longer still, by as much as the longest of many random gaps would be.
    """
    gaps = np.diff(sample.values)
    longest = np.flatnonzero(gaps > _LEAST_GAP_SHARE * np.ptp(sample.extent.bulk))
    found = []
    for index in longest[np.argsort(-gaps[longest])] if len(gaps) > 5 else ():
        start = min(max(index - _NEARBY_GAPS, 0), max(len(gaps) - 2 * _NEARBY_GAPS - 1, 0))
        nearby = np.delete(gaps[start : start + 2 * _NEARBY_GAPS + 1], index - start)
        usual, long = np.quantile(nearby, [0.5, 0.9])
        by_chance = 0.7 * log(len(gaps)) * (long - usual)
        if gaps[index] >= (_GAP_OVER_USUAL * long + by_chance) * (1 - 1e-9):
            found.append(sample.values[index : index + 2])
        if len(found) == _MOST_GAPS:
            break
    return np.reshape(found, (-1, 2))
