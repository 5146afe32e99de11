"""Taps and drags on a plot, as the options that they choose.

The browser gets a list of spots on the plot, and takes the one that is nearest to the pointer.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..plots.marks import Plot
from .dimensions import Dimension, number_in

Spot = tuple[float | None, float | None, int]
"""An x, a y and an option. A coordinate that does not matter is None."""
Spots = dict[str, list[Spot]]
"""The spots of each setting that a gesture changes."""
_Edit = Callable[[float, float], Mapping[str, Sequence[str]]]

_SPOTS_ALONG_A_SIDE = 24
_MOST_HANDLES = 12


def gestures_of(plot: Plot, offered: Mapping[str, Dimension]) -> dict[str, Any]:
    """Return the spots of a tap and of each handle's drag. It is empty if they can do nothing."""
    found = {"tap": _tapped(plot, offered), "drags": _dragged(plot, offered)}
    return {kind: spots for kind, spots in found.items() if spots}


def _tapped(plot: Plot, offered: Mapping[str, Dimension]) -> Spots:
    if plot.edits and plot.edits.tapped:
        return _over_the_plot(plot, plot.edits.tapped, offered)
    spots: Spots = {}
    if plot.targets is not None:
        if dimension := offered.get(plot.tap):
            targets = np.broadcast_arrays(plot.targets.x, plot.targets.y, plot.targets.values)
            spots[plot.tap] = [
                (*_in_browser(plot, x, y), option)
                for x, y, value in zip(*targets, strict=True)
                if np.isfinite(x + y) and (option := _nearest(dimension, value)) is not None
            ]
    else:
        if dimension := offered.get(plot.tap):
            spots[plot.tap] = [(at * plot.x.per_unit, None, k) for k, at in _numbers(dimension)]
        if dimension := offered.get(plot.tap_y):
            spots[plot.tap_y] = [(None, at * plot.y.per_unit, k) for k, at in _numbers(dimension)]
    return {name: each for name, each in spots.items() if each}


def _dragged(plot: Plot, offered: Mapping[str, Dimension]) -> list[Spots]:
    mark: Any = next((mark for mark in plot.marks if mark.draggable), None)
    if not (mark and plot.edits and plot.edits.dragged) or np.size(mark.x) > _MOST_HANDLES:
        return []
    edits = [partial(plot.edits.dragged, plot.handle(k)) for k in range(np.size(mark.x))]
    lists = [each for each in offered.values() if each.kind == "handles"]
    found = [
        _along_x(plot, edit, lists[0]) if lists else _over_the_plot(plot, edit, offered)
        for edit in edits
    ]
    return found if any(found) else []


def _over_the_plot(plot: Plot, edit: _Edit, offered: Mapping[str, Dimension]) -> Spots:
    """Try a lattice of places. This suits an edit that gives one slider a number."""
    across, up = (np.linspace(a.low, a.high, _SPOTS_ALONG_A_SIDE) for a in (plot.x, plot.y))
    names = list(edit(across[0], up[0]))
    if len(names) != 1 or not (dimension := offered.get(names[0])) or not dimension.places:
        return {}
    options, numbers = zip(*_numbers(dimension), strict=True)
    spots: list[Spot] = []
    for x, y in product(across, up):
        if (value := number_in((edit(x, y).get(dimension.name) or [""])[-1])) is not None:
            option = options[np.abs(np.subtract(numbers, value)).argmin()]
            spots.append((*_in_browser(plot, x, y), option))
    return {dimension.name: spots}


def _along_x(plot: Plot, edit: _Edit, dimension: Dimension) -> Spots:
    """Try each place of a handle. One that would pass its neighbour has no option."""
    places = sorted({float(text) for option in dimension.options for text in option})
    indices = {tuple(map(float, option)): k for k, option in enumerate(dimension.options)}
    spots: list[Spot] = []
    for x in places:
        edited = map(float, edit(x, 0).get(dimension.name, ()))
        snapped = tuple(places[np.abs(np.subtract(places, at)).argmin()] for at in edited)
        if snapped in indices:
            spots.append((x * plot.x.per_unit, None, indices[snapped]))
    return {dimension.name: spots} if spots else {}


def _numbers(dimension: Dimension) -> list[tuple[int, float]]:
    """Return the options that are numbers, each with its index."""
    numbers = enumerate(number_in(texts[-1]) for texts in dimension.options)
    return [(k, number) for k, number in numbers if number is not None]


def _nearest(dimension: Dimension, value: float) -> int | None:
    return min(_numbers(dimension), key=lambda each: abs(each[1] - value), default=(None,))[0]


def _in_browser(plot: Plot, x: float, y: float) -> tuple[float, float]:
    return float(f"{x * plot.x.per_unit:.7g}"), float(f"{y * plot.y.per_unit:.7g}")
