"""Separates a column's outliers from its other values, so that they cannot flatten a plot."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Result

CORE_TAILS = (0.1, 0.01, 0.0)
FENCE = 4
"""An outlier lies more than this many widths of the central part beyond that part."""
_BODY_TAIL, _BODY_MARGIN, _BODY_GAIN = 0.01, 0.2, 1.7
_GLANCED_AT, _WORTH_A_GLANCE = 1024, 16_384


@dataclass(frozen=True, eq=False)
class Extent(Result):
    """The range of all values, the range of their bulk, and the values beyond the bulk."""

    whole: tuple[float, float]
    bulk: tuple[float, float]
    outliers: Floats


def extent_of(values: Floats, ends: tuple[float, float] | None = None) -> Extent:
    """Split outliers from the bulk. `ends` are the least and the greatest, if they are known.

    An outlier lies more than four widths of the central 80% beyond that part, and
    leaving such values out at least halves the range. With many ties the central part widens.

    >>> extent_of(np.array([1.0, 2, 3, 4, 5, 6, 7, 8, 9, 9999])).bulk
    (1.0, 9.0)
    """
    whole = ends or (float(values.min()), float(values.max()))
    if len(values) > _WORTH_A_GLANCE and _is_within_fences(values, *whole):
        return Extent(whole, whole, np.empty(0))
    ordered = np.sort(values)
    for tail in CORE_TAILS:
        trimmed = int(np.ceil(tail * (len(ordered) - 1))) if len(ordered) > 5 else 0
        low, high = ordered[trimmed], ordered[-1 - trimmed]
        if high > low:
            break
    near = (ordered >= low - FENCE * (high - low)) & (ordered <= high + FENCE * (high - low))
    bulk = (float(ordered[near][0]), float(ordered[near][-1]))
    if 2 * (bulk[1] - bulk[0]) > whole[1] - whole[0]:
        return Extent(whole, whole, np.empty(0))
    return Extent(whole, bulk, ordered[~near])


def body_of(values: Floats) -> Extent:
    """Split off a long, thin tail too. A scatterplot loses room to one in both directions.

    The bulk then reaches a fifth of its width beyond the central 98% of the values, if that
    shortens the range by about 40% or more. A normal sample of millions does not reach that.

    >>> body_of(np.append(np.linspace(0, 1, 998), [2, 3])).outliers
    array([2., 3.])
    """
    extent, tail = extent_of(values), int(_BODY_TAIL * len(values))
    low, high = np.partition(values, (tail, -1 - tail))[[tail, -1 - tail]]
    margin = _BODY_MARGIN * (high - low)
    low, high = max(low - margin, extent.bulk[0]), min(high + margin, extent.bulk[1])
    if not 0 < _BODY_GAIN * (high - low) < extent.bulk[1] - extent.bulk[0]:
        return extent
    beyond = np.sort(values[(values < low) | (values > high)])
    return Extent(extent.whole, (float(low), float(high)), beyond)


def _is_within_fences(values: Floats, least: float, most: float) -> bool:
    """Whether counting alone shows that there are no outliers. That avoids a sort."""
    glance = np.sort(values[:: len(values) // _GLANCED_AT])
    low, high = glance[len(glance) // 7], glance[-len(glance) // 7]
    beyond = min(np.count_nonzero(values <= low), np.count_nonzero(values >= high))
    is_inside_core = high > low and beyond > CORE_TAILS[0] * len(values) + 2
    is_fenced = max(low - least, most - high) < FENCE * (high - low)
    return bool(is_inside_core and is_fenced)
