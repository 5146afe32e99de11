"""A plot in whole sentences, for a screen reader."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from . import theme
from .marks import Axis, Band, Bars, Heatmap, Line, Mark, Plot, Points, Rules

Format = Callable[[float, Axis], str]
"""Writes a place on an axis as text."""
_MOST_MARKS, _MOST_NAMES, _FEW = 6, 8, 3
_SENTENCES: WeakKeyDictionary[Mark, tuple[object, str]] = WeakKeyDictionary()
"""A step leaves many marks as they were. Each keeps its sentence, with the axes that it is for."""


def described(plot: Plot, write: Format) -> str:
    """Return the title, the axes, and what each mark shows that has a name or holds the result."""
    marks = [mark for mark in plot.marks if mark.label or mark.role.colour != theme.RULE]
    main_marks = sorted(marks, key=lambda mark: not mark.label)[:_MOST_MARKS]
    sentences = [
        plot.title and f"{plot.title}.",
        _axis("horizontal", plot.x, write),
        _axis("vertical", plot.y, write),
        *(_remembered(mark, plot, write) for mark in main_marks),
    ]
    return " ".join(filter(None, sentences))


def _remembered(mark: Mark, plot: Plot, write: Format) -> str:
    # Only a date is written differently when the range of its axis changes.
    axes = [axis if axis.scale == "date" else (axis.scale, axis.ticks) for axis in (plot.x, plot.y)]
    known = _SENTENCES.get(mark)
    if not known or known[0] != (axes, write):
        known = _SENTENCES[mark] = (axes, write), _mark(mark, plot, write)
    return known[1]


def _axis(side: str, axis: Axis, write: Format) -> str:
    start = f"The {side} axis shows {axis.label}, and" if axis.label else f"The {side} axis"
    if axis.ticks is None:
        return f"{start} runs from {write(axis.low, axis)} to {write(axis.high, axis)}."
    names = [name for _, name in axis.ticks[:_MOST_NAMES]]
    if len(axis.ticks) > _MOST_NAMES:
        names.append("and more")
    return f"{start} is marked {', '.join(names)}." if names else f"{start} has no scale."


def _mark(mark: Mark, plot: Plot, write: Format) -> str:
    if words := _drawing(mark, plot, write):
        return f"“{mark.label}” is drawn as {words}." if mark.label else f"The plot has {words}."
    return f"The legend lists “{mark.label}”." if mark.label else ""


def _drawing(mark: Mark, plot: Plot, write: Format) -> str:
    """Return a noun phrase for a mark. It is empty if the mark only guides the eye."""
    match mark:
        case Line():
            return _curve(mark, plot, write)
        case Points() if (count := np.size(mark.x)) > 1:
            return f"{count:,} points"
        case Points() if np.size(mark.x):
            return f"a point at {_point(np.ravel(mark.x)[0], np.ravel(mark.y)[0], plot, write)}"
        case Rules() if mark.label and (count := np.size(mark.x)):
            places = ", ".join(map(_namer(plot.x, write), np.ravel(mark.x)[:_MOST_NAMES]))
            return f"{'vertical lines' if count > 1 else 'a vertical line'} at {places}"
        case Bars():
            return _bars(mark, plot, write)
        case Heatmap() if np.size(mark.value):
            return _cells(mark, plot, write)
        case Band() if mark.label:
            return "a band"
    return ""


def _point(x: float, y: float, plot: Plot, write: Format) -> str:
    return f"({_namer(plot.x, write)(float(x))}, {_namer(plot.y, write)(float(y))})"


def _curve(line: Line, plot: Plot, write: Format) -> str:
    """Return the ends and the extremes of a line, if it is one curve from left to right."""
    x, y = np.asarray(line.x, float), np.asarray(line.y, float)
    if x.shape != y.shape:
        x, y = np.broadcast_arrays(x, y)
    known = np.isfinite(x + y).ravel().nonzero()[0]
    is_unbroken = len(known) > _FEW and known[-1] - known[0] < len(known)
    if is_unbroken:
        x, y = x[known[0] : known[-1] + 1], y[known[0] : known[-1] + 1]
    if not is_unbroken or (x[1:] < x[:-1]).any():
        return "lines" if line.label and len(known) else ""
    ends = 0, len(x) - 1
    start, end = (_point(x[k], y[k], plot, write) for k in ends)
    extremes = {"maximum": y.argmax(), "minimum": y.argmin()}
    inside = " and ".join(
        f"its {name} at {_point(x[k], y[k], plot, write)}"
        for name, k in extremes.items()
        if k not in ends
    )
    return f"a curve from {start} to {end}" + (f", with {inside}" if inside else "")


def _namer(axis: Axis, write: Format) -> Callable[[float], str]:
    """Return a function that gives a place's name on the axis, or else its number."""
    if not axis.ticks:
        return lambda value: write(value, axis)
    names, plain = dict(axis.ticks), replace(axis, ticks=None)
    return lambda value: names.get(round(float(value), 6)) or write(value, plain)


def _bars(bars: Bars, plot: Plot, write: Format) -> str:
    """Count the bars. If they start from zero, give the lengths of a few, or of the longest."""
    sides = np.broadcast_arrays(*map(np.atleast_1d, (bars.left, bars.right, bars.bottom, bars.top)))
    is_horizontal = bool(plot.y.ticks)
    low, high, start, end = sides if is_horizontal else (*sides[2:], *sides[:2])
    along, across = (plot.x, plot.y) if is_horizontal else (plot.y, plot.x)
    if not len(shown := np.flatnonzero(np.abs(high - low) > 0)):
        return ""
    count = f"{len(shown):,} bars" if len(shown) > 1 else "a bar"
    if (low * high)[shown].any():
        return count
    lengths, middles = (low + high)[shown], (start + end)[shown] / 2
    told, opening = np.arange(len(shown)), f"{count}:"
    if len(shown) > 1 and (not across.ticks or len(shown) > _MOST_NAMES):
        told, opening = np.abs(lengths).argmax(keepdims=True), f"{count}, of which the longest is"
    length, place = _namer(along, write), _namer(across, write)
    places = middles.round() if across.ticks else middles
    pairs = zip(lengths[told].tolist(), places[told].tolist(), strict=True)
    return f"{opening} " + ", ".join(f"{length(size)} at {place(at)}" for size, at in pairs)


def _cells(cells: Heatmap, plot: Plot, write: Format) -> str:
    """Name the strongest cell of a heat map. Faded cells, such as a diagonal, do not count."""
    sizes = np.fmax(np.abs(np.ravel(cells.value)), 0) * (np.ravel(cells.opacity) == 1)
    row, column = (
        _namer(axis, write)(float(np.ravel(places)[sizes.argmax()]))
        for axis, places in ((plot.y, cells.y), (plot.x, cells.x))
    )
    return f"{len(sizes):,} coloured cells, with the strongest in row {row} and column {column}"
