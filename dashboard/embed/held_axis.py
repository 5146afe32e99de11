"""Keeps an axis still while a slider moves. On the page, `held_axes.js` follows the same rule."""

from math import exp, log

from ..plots.marks import Axis

_HEADROOM = 0.25
_LEAST_FILLED = 0.35


class HeldAxis:
    """A range that holds still until the marks leave it, or shrink to a small part of it.

    It returns to the range with which it started as soon as that suits the marks again.
    """

    def __init__(self, axis: Axis) -> None:
        self.limits = self._first = axis.low, axis.high

    def show(self, axis: Axis, *, refit: bool) -> None:
        if refit or axis.fixed:
            self._first = axis.low, axis.high
        suits = _held(self._first, axis) == self._first
        self.limits = self._first if suits else _held(self.limits, axis)


def _held(limits: tuple[float, float], axis: Axis) -> tuple[float, float]:
    """These limits, changed only as far as the marks on the axis need."""
    into, back = (log, exp) if axis.scale == "log" else (float, float)
    low, high, start, end = map(into, (axis.low, axis.high, *limits))
    if high - low < _LEAST_FILLED * (end - start):
        return axis.low, axis.high
    room = _HEADROOM * (high - low)
    # A range's own padding may be used up before it has to move.
    slack = 0.03 * (high - low)
    return (
        limits[0] if low + slack >= start else back(low - room),
        limits[1] if high - slack <= end else back(high + room),
    )
