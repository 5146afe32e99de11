"""The observations that a zoomed plot draws beyond its usual sample."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple
from weakref import ref

import numpy as np

from ...engine.arrays import Indices
from .arranging import MOST_POINTS, scrambled
from .marks import Mark, Plot, Segments
from .observations import all_places, redrawn

_MOST_IN_ALL_PLOTS = 2 * MOST_POINTS
_COUNT_IN_A_LABEL = re.compile(r" \([^()]* shown\)$")


class Window(NamedTuple):
    """The part of a plot that is in view, in the browser's units."""

    left: float = -inf
    right: float = inf
    bottom: float = -inf
    top: float = inf


class _Choice(NamedTuple):
    """The positions that one mark draws, and how many of its observations in view those are."""

    positions: Indices
    drawn_in_view: int
    in_view: int


class Zooms:
    """The windows of one page's zoomed plots. It keeps the points it chose until they move."""

    def __init__(self) -> None:
        self.windows: Mapping[str, Window] = {}
        self._chosen: dict[str, tuple[object, list[_Choice]]] = {}

    def filled(self, plots: Sequence[Plot]) -> Sequence[Plot]:
        """Return the plots with more of the observations that lie in their windows."""
        zoomed = [plot for plot in plots if plot.name in self.windows and _thinned(plot)]
        self._chosen = {plot.name: self._chosen.get(plot.name, (None, [])) for plot in zoomed}
        most = min(_MOST_IN_ALL_PLOTS // max(len(zoomed), 1), MOST_POINTS)
        return [self._filled(plot, most) if plot in zoomed else plot for plot in plots]

    def _filled(self, plot: Plot, most: int) -> Plot:
        marks, window = _thinned(plot), self.windows[plot.name]
        key = window, most, [ref(mark.observations) for mark in marks]
        if self._chosen[plot.name][0] != key:
            self._chosen[plot.name] = key, _choose(plot, marks, window, most)
        choices = dict(zip(marks, self._chosen[plot.name][1], strict=True))
        return replace(
            plot, marks=[_with(m, choices[m]) if m in choices else m for m in plot.marks]
        )


def is_thinned(mark: Mark) -> bool:
    """Return whether a zoom would bring in more of a mark's observations."""
    each = mark.observations
    return each is not None and each.copies == 1 and len(each.drawn) < each.count


def _thinned(plot: Plot) -> list[Mark]:
    return list(filter(is_thinned, plot.marks))


def _choose(plot: Plot, marks: Sequence[Mark], window: Window, most: int) -> list[_Choice]:
    """Keep the usual points, and add others until `most` are in view.

    Each observation has a fixed turn, so the same ones stay while the plot is panned or refitted.
    """
    left, right = np.divide(window[:2], plot.x.per_unit)
    bottom, top = np.divide(window[2:], plot.y.per_unit)
    usual, others, usual_in_view = [], [], []
    for mark in marks:
        assert mark.observations
        _, x, y = all_places(mark)
        is_inside = (left <= x) & (x <= right)
        if not isinstance(mark, Segments):  # the height of a rug says nothing
            is_inside &= (bottom <= y) & (y <= top)
        inside = mark.observations.positions[is_inside]
        usual.append(mark.observations.drawn)
        others.append(inside[~np.isin(inside, usual[-1])])
        usual_in_view.append(len(inside) - len(others[-1]))
    turns = [scrambled(positions, seed=2) for positions in others]
    every, room = np.concatenate(turns), max(most - sum(usual_in_view), 0)
    last = np.partition(every, room)[room] if room < len(every) else inf
    added = [positions[turn < last] for positions, turn in zip(others, turns, strict=True)]
    return [
        _Choice(np.append(own, more), shown + len(more), shown + len(rest))
        for own, more, rest, shown in zip(usual, added, others, usual_in_view, strict=True)
    ]


def _with(mark: Mark, choice: _Choice) -> Mark:
    positions, drawn, in_view = choice
    count = f"{drawn:,} of {in_view:,}" if drawn < in_view else f"all {in_view:,}"
    label = _COUNT_IN_A_LABEL.sub(f" ({count} points in view)", mark.label)
    return replace(redrawn(mark, positions), label=label)
