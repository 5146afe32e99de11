"""The part of a mesh above a level, as an outline and as an area."""

import numpy as np
from contourpy import contour_generator

from ...engine.arrays import Floats

_MOST_CORNERS, _FEWEST_OF_A_RING = 850, 6


def level_curves(x: Floats, y: Floats, heights: Floats, level: float) -> list[Floats]:
    """Curves as rows of x and y. They end at the mesh's edge, and where the heights are NaN."""
    curves = contour_generator(x, y, heights, line_type="Separate").lines(level)
    return [np.asarray(curve) for curve in curves]


def rings(x: Floats, y: Floats, heights: Floats, *levels: float) -> list[list[Floats]]:
    """For each level, closed curves. Holes run the other way round from what they are in."""
    # A rim below the levels closes the curves that would run off the mesh.
    sunk = np.pad(heights, 1, constant_values=min(levels) - np.ptp(heights))
    rimmed = np.pad(x, 1, mode="edge"), np.pad(y, 1, mode="edge"), sunk
    found = contour_generator(*rimmed, line_type="Separate").multi_lines(levels)
    return [[np.asarray(curve) for curve in curves] for curves in found]


def outline(curves: list[Floats]) -> tuple[Floats, Floats]:
    """The x and y of one line with gaps."""
    return _chained(curves, np.full((1, 2), np.nan))


def area(curves: list[Floats]) -> tuple[Floats, Floats]:
    """The x and y of one polygon, whose rings are joined by bridges without width."""
    return _chained(curves, curves[0][:1] if curves else np.empty((0, 2)))


def _chained(curves: list[Floats], joint: Floats) -> tuple[Floats, Floats]:
    every = sum(map(len, curves)) // _MOST_CORNERS + 1
    x, y = np.vstack(
        [joint[:0], *(part for curve in _thinned(curves, every) for part in (curve, joint))]
    ).T
    return x, y


def _thinned(curves: list[Floats], every: int) -> list[Floats]:
    """Hundreds of small rings need only a few corners each."""
    if every == 1:
        return curves
    steps = (max(min(every, len(curve) // _FEWEST_OF_A_RING), 1) for curve in curves)
    return [np.vstack([c[:-1:step], c[-1:]]) for c, step in zip(curves, steps, strict=True)]
