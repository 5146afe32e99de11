"""A plot in words, for those who cannot see it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from . import theme
from .marks import Axis, Band, Bars, Heatmap, Line, Mark, Plot, Points, Rules

Spell = Callable[[float, Axis], str]
_MOST_MARKS, _MOST_NAMES, _FEW = 6, 8, 3


def described(plot: Plot, spell: Spell) -> str:
    """Its axes, and the course of each mark that has a name or carries the result."""
    axes = (f"{side}: {_axis(axis, spell)}." for side, axis in (("Across", plot.x), ("Up", plot.y)))
    marks = [mark for mark in plot.marks if mark.label or mark.role.colour != theme.RULE]
    telling = sorted(marks, key=lambda mark: not mark.label)[:_MOST_MARKS]
    return " ".join(
        [f"{plot.title}.", *axes, *filter(None, (_mark(m, plot, spell) for m in telling))]
    )


def _axis(axis: Axis, spell: Spell) -> str:
    if axis.ticks is None:
        return f"{axis.label or 'values'}, from {spell(axis.low, axis)} to {spell(axis.high, axis)}"
    names = [name for _, name in axis.ticks[:_MOST_NAMES]]
    if len(axis.ticks) > _MOST_NAMES:
        names.append("and more")
    return ", ".join(filter(None, [axis.label, *names])) or "no scale"


def _mark(mark: Mark, plot: Plot, spell: Spell) -> str:
    def at(x: float, y: float) -> str:
        return f"{_speller(plot.y, spell)(y)} at {_speller(plot.x, spell)(x)}"

    words = ""
    match mark:
        case Line():
            x, y = np.broadcast_arrays(np.asarray(mark.x, float), np.asarray(mark.y, float))
            known = np.flatnonzero(np.isfinite(x + y))
            if (
                len(known) > _FEW
                and known[-1] - known[0] < len(known)
                and (np.diff(x[known]) >= 0).all()
            ):
                ends = known[[0, -1]]
                turns = {"highest": known[y[known].argmax()], "lowest": known[y[known].argmin()]}
                words = "a curve from {} to {}".format(*(at(x[k], y[k]) for k in ends))
                words += "".join(
                    f", {how} {at(x[k], y[k])}" for how, k in turns.items() if k not in ends
                )
            elif len(known):
                words = "lines"
        case Points() if count := np.size(mark.x):
            words = (
                f"{count:,} points"
                if count > 1
                else f"a point, {at(np.ravel(mark.x)[0], np.ravel(mark.y)[0])}"
            )
        case Rules() if count := np.size(mark.x):
            words = "at " + ", ".join(map(_speller(plot.x, spell), np.ravel(mark.x)[:_MOST_NAMES]))
        case Bars():
            words = _bars(mark, plot, spell)
        case Heatmap() if np.size(mark.value):
            words = _cells(mark, plot, spell)
        case Band():
            words = "a band"
    if mark.label:
        return f"{mark.label}: {words}." if words else f"{mark.label}."
    is_telling = words not in ("", "lines") and not isinstance(mark, Rules | Band)
    return f"{words[0].upper()}{words[1:]}." if is_telling else ""


def _speller(axis: Axis, spell: Spell) -> Callable[[float], str]:
    """A place by its name if the axis has one for it, and otherwise by its number."""
    if not axis.ticks:
        return lambda value: spell(value, axis)
    names, plain = dict(axis.ticks), replace(axis, ticks=None)
    return lambda value: names.get(round(float(value), 6)) or spell(value, plain)


def _bars(bars: Bars, plot: Plot, spell: Spell) -> str:
    """Of bars that start from zero: each one if they are few and have names, or the longest."""
    sides = np.broadcast_arrays(*map(np.atleast_1d, (bars.left, bars.right, bars.bottom, bars.top)))
    is_lying = bool(plot.y.ticks)
    low, high, start, end = sides if is_lying else (*sides[2:], *sides[:2])
    along, across = (plot.x, plot.y) if is_lying else (plot.y, plot.x)
    if not len(shown := np.flatnonzero(np.abs(high - low) > 0)):
        return ""
    count = f"{len(shown):,} bars" if len(shown) > 1 else "a bar"
    if (low * high)[shown].any():
        return count
    lengths, middles = (low + high)[shown], (start + end)[shown] / 2
    told = np.arange(len(shown))
    if not across.ticks or len(shown) > _MOST_NAMES:
        count, told = f"{count}, the longest", np.abs(lengths).argmax(keepdims=True)
    length, place = _speller(along, spell), _speller(across, spell)
    places = middles.round() if across.ticks else middles
    pairs = zip(lengths[told].tolist(), places[told].tolist(), strict=True)
    return f"{count} of " + ", ".join(f"{length(size)} at {place(at)}" for size, at in pairs)


def _cells(cells: Heatmap, plot: Plot, spell: Spell) -> str:
    """Faded cells, such as a diagonal, are not the point."""
    depths = np.fmax(np.abs(np.ravel(cells.value)), 0) * (np.ravel(cells.opacity) == 1)
    row, column = (
        _speller(axis, spell)(float(np.ravel(places)[depths.argmax()]))
        for axis, places in ((plot.y, cells.y), (plot.x, cells.x))
    )
    return f"{len(depths):,} coloured cells, the deepest in row {row} and column {column}"
