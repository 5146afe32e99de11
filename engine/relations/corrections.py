"""P-values and critical values that allow for several comparisons."""

from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import chdtri, ndtr, stdtr, stdtrit

from ..arrays import Floats, as_floats

CORRECTIONS = ("tukey", "holm", "bonferroni")
_WIDEST_RANGE, _NODES, _NEGLIGIBLE = 50.0, 400, 1e-15


def holm(p_values: Floats) -> Floats:
    """Adjust p-values by Holm's method, along the first axis.

    >>> holm(np.array([0.01, 0.04, 0.03]))
    array([0.03, 0.06, 0.06])
    """
    order, adjusted = np.argsort(p_values, axis=0), np.empty_like(p_values)
    scaled = (np.take_along_axis(p_values, order, axis=0).T * np.arange(len(order), 0, -1)).T
    np.put_along_axis(adjusted, order, np.maximum.accumulate(scaled), axis=0)
    return np.minimum(adjusted, 1)


def bonferroni(p_values: Floats) -> Floats:
    """Adjust p-values by Bonferroni's method, along the first axis."""
    return np.minimum(p_values * len(p_values), 1)


def tukey_p_values(t: Floats, means: int, dfs: Floats) -> Floats:
    """Return the chance that the largest t among all pairs of some means exceeds each |t|.

    SciPy's studentised range integrates each value separately, which is too slow for a table.

    >>> tukey_p_values(np.array([2.5]), 3, np.array([20.0])).round(4)
    array([0.0531])
    """
    if means == 2:
        return np.asarray(2 * stdtr(dfs, -np.abs(t)))
    return _exceeded(np.abs(t), means, *_sd_ratios(dfs))


def tukey_critical_t(level: float, means: int, dfs: Floats) -> Floats:
    """Return the |t| at which `tukey_p_values` equals the `level`."""
    distinct, where = np.unique(dfs, return_inverse=True)
    # The answer lies between the uncorrected value and Bonferroni's, and log p is nearly linear.
    low, high = (as_floats(-stdtrit(distinct, level / count)) for count in (2, means * (means - 1)))
    if means > 2:
        nodes = _sd_ratios(distinct)
        miss = np.log(_exceeded(low, means, *nodes) / level)
        for _ in range(8):
            previous, miss = miss, np.log(_exceeded(high, means, *nodes) / level)
            change = np.where(miss == previous, np.inf, miss - previous)
            low, high = high, high * (low / high) ** (miss / change)
    return np.asarray(high[where].reshape(dfs.shape))


def _sd_ratios(dfs: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights for averaging over the ratio of an estimated sd to the true one."""
    low, high = (np.log(chdtri(dfs, p) / dfs) / 2 for p in (1 - _NEGLIGIBLE, _NEGLIGIBLE))
    logs = np.linspace(low, high, _NODES, axis=-1)
    weights = np.exp(dfs[..., None] * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum(axis=-1, keepdims=True)


def _exceeded(t: Floats, means: int, ratios: Floats, weights: Floats) -> Floats:
    ranges = np.minimum(np.sqrt(2) * t[..., None] * ratios, _WIDEST_RANGE)
    return np.minimum((np.exp(_log_tail(means)(ranges)) * weights).sum(axis=-1), 1)


@cache
def _log_tail(means: int) -> CubicSpline:
    """The logarithm of the chance that the range of some standard normal values exceeds w."""
    ranges = _WIDEST_RANGE * np.linspace(0, 1, 600) ** 2
    # The largest value is near half the range, and some other one is over the range below it.
    largest = ranges[:, None] / 2 + np.linspace(-9, 9, 181)
    below, far_below = ndtr(largest), ndtr(largest - ranges[:, None])
    some_far = -np.expm1((means - 1) * np.log1p(-np.minimum(far_below / below, 1 - 1e-16)))
    density = means * np.exp(-(largest**2) / 2) / np.sqrt(2 * np.pi) * below ** (means - 1)
    return CubicSpline(ranges, np.log(np.trapezoid(density * some_far, largest)))
