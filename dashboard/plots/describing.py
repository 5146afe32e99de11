"""A plot in words, for those who cannot see it."""

from collections.abc import Callable

import numpy as np

from . import theme
from .marks import Axis, Band, Bars, Line, Mark, Plot, Points, Rules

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
    names = [name for _, name in axis.ticks[:_MOST_NAMES]] + ["and more"] * (
        len(axis.ticks) > _MOST_NAMES
    )
    return ", ".join(filter(None, [axis.label, *names])) or "no scale"


def _mark(mark: Mark, plot: Plot, spell: Spell) -> str:
    def at(x: float, y: float) -> str:
        return f"{spell(y, plot.y)} at {spell(x, plot.x)}"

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
            words = "at " + ", ".join(spell(x, plot.x) for x in np.ravel(mark.x)[:_MOST_NAMES])
        case Bars() if count := np.size(mark.left):
            words = f"{count:,} bars" if count > 1 else "a bar"
        case Band():
            words = "a band"
    if mark.label:
        return f"{mark.label}: {words}." if words else f"{mark.label}."
    return f"{words[0].upper()}{words[1:]}." if words and not isinstance(mark, Rules | Band) else ""
