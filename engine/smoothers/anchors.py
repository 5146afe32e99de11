"""Interpolation of a smooth function at many points, from its values at a few (the anchors)."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Indices

_SPLITS = np.arange(1, 4) / 4
# A ragged curve passes the test at some anchors by luck, so a miss casts doubt this far each way.
_SUSPECT = 3


def spaced_anchors(points: Floats, spacing: Floats) -> Indices:
    """Return indices of sorted points about `spacing` apart, and of both sides of wider gaps."""
    steps = np.minimum(np.diff(points) / np.minimum(spacing[1:], spacing[:-1]), 1)
    anchored = np.ones(len(points), dtype=bool)
    anchored[1:-1] = (np.diff(np.floor(steps.cumsum()), prepend=0) > 0)[:-1] | (steps[1:] == 1)
    # A tight cluster on its own can bend by itself, which its two ends would not reveal.
    gaps = np.flatnonzero(steps == 1)
    firsts, lasts = points[np.append(0, gaps + 1)], points[np.append(gaps, -1)]
    anchored[np.searchsorted(points, firsts + (lasts - firsts) / 2)] = True
    return np.flatnonzero(anchored)


def fill_between(
    points: Floats,
    anchors: Indices,
    known: Floats,
    evaluate: Callable[[Floats], Floats],
    tolerance: Callable[[Floats], Floats | float],
) -> Floats:
    """Interpolate between anchors, and add anchors where linear interpolation is too inexact.

    An anchor that misses the line through its neighbours by more than the tolerance has the
    intervals around it split, until it passes or no point is left between them.
    """
    while len(anchors) < len(points):
        x = points[anchors]
        chord = known[:-2] + (known[2:] - known[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
        miss = np.concatenate([[0], np.abs(known[1:-1] - chord), [0]])
        bent = ~(miss <= tolerance(known))
        nearby = np.convolve(bent, np.ones(2 * _SUSPECT))[_SUSPECT:-_SUSPECT] > 0
        rough = np.flatnonzero(nearby & (np.diff(anchors) > 1))
        if not len(rough):
            return np.interp(points, x, known)
        left, right = anchors[rough, None], anchors[rough + 1, None]
        wanted = np.searchsorted(points, points[left] + (points[right] - points[left]) * _SPLITS)
        added = np.unique(np.clip(wanted, left + 1, right - 1))
        slots = np.searchsorted(anchors, added)
        anchors = np.insert(anchors, slots, added)
        known = np.insert(known, slots, evaluate(points[added]))
    return known
