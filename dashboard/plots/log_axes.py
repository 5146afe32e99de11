"""Plots redrawn on logarithmic axes. Their curves bend as the change of scale requires."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...engine.arrays import Floats
from .marks import (
    Axis,
    Band,
    Heatmap,
    Line,
    Mark,
    Observations,
    Picture,
    Plot,
    Region,
    aligned,
    limits,
)
from .observations import all_places

_SIDES = {
    "x": ("x", "x0", "x1", "left", "right"),
    "y": ("y", "y0", "y1", "low", "high", "bottom", "top"),
}
_PIECES = 80
"""A straight line across a whole axis is drawn in this many pieces."""
_ENDS: WeakKeyDictionary[Observations, dict[str, tuple[float, float]]] = WeakKeyDictionary()


def with_log_axes(plots: Sequence[Plot], wanted: Collection[str]) -> tuple[list[Plot], list[str]]:
    """Return the plots with the `wanted` axes on a log scale, and the titles of any that cannot be.

    An axis is named as in "fit.x". The axes that are linked to it change with it.
    """
    shown, refused = {plot.name: plot for plot in plots}, []
    for name, _, side in (each.rpartition(".") for each in wanted):
        if name not in shown or (axis := getattr(shown[name], side)).scale == "log":
            continue
        linked = [
            plot
            for plot in shown.values()
            if plot.name == name or (axis.link and getattr(plot, side).link == axis.link)
        ]
        if ends := _log_ends(linked, side):
            shown |= {plot.name: _on_log_axis(plot, side, ends) for plot in linked}
        else:
            refused.append(axis.label)
    return list(shown.values()), refused


def _log_ends(plots: Sequence[Plot], side: str) -> tuple[float, float] | None:
    """Return the ends of a log axis for these plots, or None if their data allow none."""
    axes: list[Axis] = [getattr(plot, side) for plot in plots]
    marks = [mark for plot in plots for mark in plot.marks]
    if any(axis.scale != "linear" or axis.ticks is not None for axis in axes):
        return None
    if any(isinstance(mark, Picture | Heatmap) for mark in marks):
        return None
    ends = np.reshape([_data_ends(mark)[side] for mark in marks if mark.observations], (-1, 2))
    least, most = ends[:, 0].min(initial=np.inf), ends[:, 1].max(initial=-np.inf)
    high = max(axis.high for axis in axes)
    if not 0 < least < high:
        return None
    low = max(least, min(axis.low for axis in axes))  # outliers that were left out stay out
    low, top = limits([low, min(most, high)], log=True)
    return low, max(top, high)


def _data_ends(mark: Mark) -> dict[str, tuple[float, float]]:
    """Return the least and the greatest x and y of all a mark's observations, drawn or not."""
    assert mark.observations
    if mark.observations not in _ENDS:
        _, x, y = all_places(mark)
        _ENDS[mark.observations] = {
            side: (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf))
            for side, values in (("x", x), ("y", y))
        }
    return _ENDS[mark.observations]


def _on_log_axis(plot: Plot, side: str, ends: tuple[float, float]) -> Plot:
    axis = replace(getattr(plot, side), low=ends[0], high=ends[1], scale="log")
    marks = [_on_log_scale(mark, side, axis) for mark in plot.marks]
    return replace(plot, marks=marks, **{side: axis})


def _on_log_scale(mark: Mark, side: str, axis: Axis) -> Mark:
    """Zero and negative values lie infinitely far down a log axis. They are put far beyond it."""
    floor = max(axis.low * min(axis.low / axis.high, 1e-2), 1e-37)
    own = [name for name in _SIDES[side] if hasattr(mark, name)]
    if isinstance(mark, Line | Region | Band):
        names = ("x", "low", "high") if isinstance(mark, Band) else ("x", "y")
        columns = dict(zip(names, aligned(*(getattr(mark, n) for n in names)), strict=True))
        at = np.unique(np.concatenate([_cuts(columns[name], axis) for name in own]))
        mark = replace(mark, **{name: _along(values, at) for name, values in columns.items()})
    raised: dict[str, Any] = {name: np.maximum(getattr(mark, name), floor) for name in own}
    return replace(mark, **raised)


def _cuts(values: Floats, axis: Axis) -> Floats:
    """Return the positions of a path's corners, and between them those at which it needs more.

    A straight piece on a linear axis is a curve on a log axis. So it is cut wherever it crosses one
    of many levels that are evenly spaced there.
    """
    step = (axis.high / axis.low) ** (1 / _PIECES)
    levels = axis.low * step ** np.arange(-2, _PIECES + 3)
    start, end = values[:-1], values[1:]
    first, last = np.searchsorted(levels, [np.fmin(start, end), np.fmax(start, end)])
    counts = np.where(last - first > 1, last - first, 0)
    piece = np.repeat(np.arange(len(counts)), counts)
    crossed = levels[first[piece] + np.arange(len(piece)) - (counts.cumsum() - counts)[piece]]
    shares = (crossed - start[piece]) / (end[piece] - start[piece])
    return np.append(np.arange(len(values)), (piece + shares)[np.isfinite(shares)])


def _along(values: Floats, positions: Floats) -> Any:
    return np.interp(positions, np.arange(len(values)), values) if len(values) else values
