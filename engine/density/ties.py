"""Equal values: heaps on a few of them, and rounding of all."""

import numpy as np
from scipy.ndimage import maximum_filter

from ..arrays import Floats, Indices
from ..sample import Sample

MERGING_STEPS = 0.6
"""Gaussian bumps on rounded values merge without a ripple once their sd is this many steps."""
_MOST_HEAPS, _HEAP_OVER_NEIGHBOURS, _LEAST_HEAP_ROWS, _FEWEST_OTHER_VALUES = 8, 5, 10, 10
_THREE_TO_A_SIDE = np.array([1, 1, 1, 0, 1, 1, 1], dtype=bool)


def heaps(sample: Sample) -> Indices:
    """Where in `sample.values` rows pile up, as at a cap or a zero, beside otherwise few ties."""
    # From about this share on, a heap's own pairs of rows sway an estimate of curvature.
    heavy = sample.mass >= 0.3 * sample.effective_n ** (-1 / 3) * sample.total
    if not (heavy := heavy & (sample.counts >= _LEAST_HEAP_ROWS)).any():
        return np.flatnonzero(heavy)
    beside = maximum_filter(sample.counts, footprint=_THREE_TO_A_SIDE, mode="constant")
    found = np.flatnonzero(heavy & (sample.counts >= _HEAP_OVER_NEIGHBOURS * beside))
    found = np.sort(found[np.argsort(-sample.mass[found], kind="stable")[:_MOST_HEAPS]])
    return found if len(sample.values) - len(found) >= _FEWEST_OTHER_VALUES else found[:0]


def rounding_step(sample: Sample) -> float:
    """If most values are tied, the distance from the median row to the nearest other; else 0.

    A Gaussian under half as wide makes each value a spike of its own. Heaps do not count.
    """
    if len(sample.values) > sample.n / 2:
        return 0.0
    counts = sample.counts.copy()
    counts[heaps(sample)] = 0
    if np.count_nonzero(counts) > (middle := counts.sum() / 2):
        return 0.0
    gaps = nearest_other(sample)
    order = np.argsort(gaps)
    return float(gaps[order[np.searchsorted(counts[order].cumsum(), middle)]])


def nearest_other(sample: Sample) -> Floats:
    """From each distinct value to the nearest other."""
    gaps = np.diff(sample.values)
    return np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
