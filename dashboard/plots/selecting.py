"""The rows that a gesture on a plot selects, and the layer that marks the selected rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...datasets import RowSet
from ...engine.arrays import Floats, Indices, Mask, evenly_picked
from . import theme
from .marks import Bubbles, Mark, Plot, Points, Segments, Selected
from .observations import Places, all_places, drawn_places, redrawn

_FEW_DRAWN, _MOST_ADDED = 25, 200
"""If a plot draws fewer selected observations than the first number, it marks others too."""
_RING_GAP, _PLAIN_SIZE = 3.5, 4.0
_BANDS = 256
_NO_RINGS = {role: Selected(role, [], []) for role in (theme.SELECTED, theme.SELECTED_ON_PURPLE)}
_NO_TICKS = Segments(theme.SELECTED, [], [], [], [])


def selects_along(plot: Plot) -> str:
    """Return "xy" if a drag selects an area, "x" if it selects a range, and otherwise ""."""
    if not (marks := _observing(plot)):
        return ""
    return "x" if all(map(_is_rug, marks)) else "xy"


def rows_within(plot: Plot, outline: Floats) -> RowSet:
    """Return the rows inside an outline, whether they are drawn or not.

    The outline has a row of x and y for each corner. Two corners stand for a box.
    """
    found, is_range = [np.empty(0, dtype=np.intp)], selects_along(plot) == "x"
    (left, bottom), (right, top) = outline.min(axis=0), outline.max(axis=0)
    for mark in _observing(plot):
        numbers, x, y = all_places(mark, near=((left + right) / 2, (bottom + top) / 2))
        is_inside = (left <= x) & (x <= right)
        if not is_range:
            is_inside &= (bottom <= y) & (y <= top)
        near = np.flatnonzero(is_inside)
        if len(outline) > 2 and not is_range:
            # The lasso's edges are straight on the screen, also where an axis is logarithmic.
            corners = plot.x.share(outline[:, 0]), plot.y.share(outline[:, 1])
            near = near[_is_enclosed(plot.x.share(x[near]), plot.y.share(y[near]), *corners)]
        found.append(numbers[near])
    return RowSet(np.concatenate(found))


def nearest_row(plot: Plot, box: Floats) -> RowSet:
    """Return the drawn row that is nearest to the middle of a box, if any lies within it."""
    numbers, x, y = _joined([drawn_places(mark) for mark in _observing(plot)])
    distance = np.zeros(len(numbers))
    axes = list(zip((plot.x, plot.y), (x, y), box.T, strict=True))
    for axis, values, ends in axes[: len(selects_along(plot))]:
        low, high = axis.share(ends)
        distance += ((2 * axis.share(values) - low - high) / ((high - low) or 1e-9)) ** 2
    within = np.flatnonzero(distance <= 1)
    return RowSet(numbers[within[np.argsort(distance[within])[:1]]])


def with_selection(plots: Sequence[Plot], selected: RowSet | None) -> list[Plot]:
    """Add a layer of rings to each plot of observations. The first such plot has the key.

    The layer is there even when it is empty, so that a selection needs no new figure.
    """
    marked, label = [], "Selected"
    for plot in plots:
        if marks := _observing(plot):
            layer = _layer(marks, selected, _ring_role(plot), label)
            label = "" if layer.label else label
            # It lies over the points and under the curves.
            after = 1 + plot.marks.index(marks[-1])
            plot = replace(plot, marks=[*plot.marks[:after], layer, *plot.marks[after:]])
        marked.append(plot)
    return marked


def _observing(plot: Plot) -> list[Mark]:
    return [mark for mark in plot.marks if mark.observations]


def _is_rug(mark: Mark) -> bool:
    """Whether it is made of ticks of one height, which therefore says nothing about them."""
    return isinstance(mark, Segments) and np.ndim(mark.y1) == 0


def _ring_role(plot: Plot) -> theme.Role:
    colours = [mark.role.colour for mark in plot.marks if isinstance(mark, Bubbles)]
    return theme.SELECTED_ON_PURPLE if theme.SELECTED.colour in colours else theme.SELECTED


def _layer(marks: Sequence[Mark], selected: RowSet | None, ring: theme.Role, label: str) -> Mark:
    """Return rings around the selected points. In a rug, their ticks are drawn twice as tall."""
    first = marks[0]
    foot = float(np.min(first.y0)) if isinstance(first, Segments) and _is_rug(first) else None
    if not selected:
        return _NO_RINGS[ring] if foot is None else _NO_TICKS
    numbers, x, y = _selected_places(marks, selected)
    label = label if len(numbers) else ""
    if foot is not None:
        return Segments(theme.SELECTED, x, foot, x, 2 * y - foot, label=label)
    size = max(mark.size if isinstance(mark, Points) else _PLAIN_SIZE for mark in marks)
    return Selected(ring, x, y, size + _RING_GAP, label=label)


def _selected_places(marks: Sequence[Mark], selected: RowSet) -> Places:
    """Return the selected points that are drawn. If they are few, add those that are not drawn."""
    drawn = _joined([drawn_places(mark) for mark in marks])
    is_selected = selected.holds(drawn.numbers)
    found = [Places(drawn.numbers[is_selected], drawn.x[is_selected], drawn.y[is_selected])]
    if len(np.unique(found[0].numbers)) < _FEW_DRAWN:
        for mark in marks:
            if len(others := _selected_but_not_drawn(mark, selected)):
                others = others[evenly_picked(len(others), max(_MOST_ADDED // len(marks), 2))]
                found.append(drawn_places(redrawn(mark, others)))
    return _joined(found)


def _selected_but_not_drawn(mark: Mark, selected: RowSet) -> Indices:
    assert mark.observations
    observations, members = mark.observations, mark.observations.members
    if len(observations.drawn) >= observations.count:
        return np.empty(0, dtype=np.intp)
    if members is None:
        positions = np.flatnonzero(selected.holds(observations.row_numbers))
    else:
        positions = members[selected.holds(observations.row_numbers[members])]
    return positions[~np.isin(positions, observations.drawn)]


def _joined(places: Sequence[Places]) -> Places:
    return Places(*map(np.concatenate, zip(*places, strict=True)))


def _is_enclosed(x: Floats, y: Floats, corners_x: Floats, corners_y: Floats) -> Mask:
    """Return which points a polygon winds around. They must lie within its range of y.

    The points are sorted into horizontal bands, so that an edge meets only those at its own height.
    """
    low, span = corners_y.min(), np.ptp(corners_y) or 1.0

    def band(heights: Floats) -> Indices:
        return np.asarray(((heights - low) * ((_BANDS - 1) / span)).astype(np.uint8))

    bands = band(y)
    order = np.argsort(bands, kind="stable")
    starts = np.append(0, np.bincount(bands, minlength=_BANDS).cumsum())
    x, y, turns = x[order], y[order], np.zeros(len(x), dtype=np.int16)
    corners = list(zip(corners_x, corners_y, band(corners_y).tolist(), strict=True))
    for (x0, y0, band0), (x1, y1, band1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if y0 != y1:
            near = slice(starts[min(band0, band1)], starts[max(band0, band1) + 1])
            is_beside = (y0 <= y[near]) != (y1 <= y[near])
            is_left = x[near] < x0 + (y[near] - y0) * ((x1 - x0) / (y1 - y0))
            turns[near] += (is_beside & is_left) * np.int16(1 if y1 > y0 else -1)
    is_enclosed = np.empty(len(x), dtype=bool)
    is_enclosed[order] = turns != 0
    return is_enclosed
