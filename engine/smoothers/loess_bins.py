"""LOESS windows whose kernel is taken as straight between knots, eleven or more to its sd.

Only the kernel is approximated. Distances stay exact, so each fit is still one of weighted least
squares, and keeps every polynomial of its degree.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from itertools import pairwise
from math import comb, sqrt

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, evenly_picked
from ..kernels import KERNELS
from ..sample import Sample
from .moments import Bins, Windows

_TRICUBE = KERNELS["tricube"]
_KNOTS_AN_SD, _FIRST_KNOTS, _MOST_PIECES = 11, 64, 16
_SLACK = 1.25  # knots must fall on values, so gaps come out a little uneven
_KEPT_WINDOWS = 3
_VALUES_AT_ONCE = 32_768  # few enough to stay in the processor's cache


class LoessBins(Bins):
    """`widths` gives the window's half-width, which must change no faster than x does."""

    def __init__(self, sample: Sample, span: float, widths: Callable[[Floats], Floats]) -> None:
        self._sample, self._widths, values = sample, widths, sample.values
        # There are fewer windows of a wide span, so each can have more knots for the same work.
        spacing = _TRICUBE.sd / (_KNOTS_AN_SD * sqrt(max(10 * span, 1)))
        self.knots = _knots(values, lambda at: spacing * widths(at))
        """Their positions among the distinct values."""
        self._places = values[self.knots]
        self._gaps = np.diff(self._places, append=self._places[-1])
        self._beyond = values - self._places.repeat(np.diff(self.knots, append=len(values)))
        self._firsts = np.flatnonzero(np.diff(self.knots // _VALUES_AT_ONCE, prepend=-1)).tolist()
        self._latest: dict[bytes, Windows] = {}

    def binned(self, by_row: Floats | None, count: int) -> Floats:
        """Each value is shared between the knots beside it, as moments about those."""
        loads = self._sample.mass if by_row is None else self._sample.sums(by_row)
        sums = self._sums_between_knots(loads, count + 1)
        handed_on = sums[1:] / np.where(self._gaps > 0, self._gaps, 1)
        moments = sums[:-1] - handed_on
        for power, lower in ((p, q) for p in range(count) for q in range(p + 1)):
            shifted = comb(power, lower) * handed_on[lower] * (-self._gaps) ** (power - lower)
            moments[power, 1:] += shifted[:-1]
        return np.asarray(moments)

    def windows(self, at: Floats) -> Windows:
        # Each robustness pass asks at the knots, and mostly at the same few points besides.
        if (found := self._latest.pop(key := at.tobytes(), None)) is None:
            found = _Runs(self._places, self._sags, at, self._widths(at))
        self._latest[key] = found
        if len(self._latest) > _KEPT_WINDOWS:
            del self._latest[next(iter(self._latest))]
        return found

    @cached_property
    def _sags(self) -> Floats:
        """At each knot, how far a chord lies above a curve of unit bend, on average over rows."""
        mass, first, second = self._sums_between_knots(self._sample.mass, 3)
        handed_on = first / np.where(self._gaps > 0, self._gaps, 1)
        half = (first * self._gaps - second) / 4
        return np.asarray((half + np.roll(half, 1)) / (mass - handed_on + np.roll(handed_on, 1)))

    def _sums_between_knots(self, loads: Floats, count: int) -> Floats:
        knots, sums = self.knots, np.empty((count, len(self.knots)))
        for first, stop in pairwise([*self._firsts, len(knots)]):
            run = slice(knots[first], knots[stop] if stop < len(knots) else None)
            terms, starts = loads[run], knots[first:stop] - knots[first]
            for power in range(count):
                terms = terms * self._beyond[run] if power else terms
                sums[power, first:stop] = np.add.reduceat(terms, starts)
        return sums


class _Runs(Windows):
    """The knots in each window, as sparse matrices of the kernel times a power of the distance."""

    least_pivot = 0.05

    def __init__(self, knots: Floats, sags: Floats, at: Floats, widths: Floats) -> None:
        first = np.searchsorted(knots, at - widths, side="right")
        counts = np.searchsorted(knots, at + widths) - first
        counts = np.where(np.isfinite(at), counts, 0).clip(0)
        ends = np.append(0, counts.cumsum())
        knot = np.arange(ends[-1]) + (first - ends[:-1]).repeat(counts)
        self._distance = knots.take(knot) - at.repeat(counts)
        inverse = (1 / widths).repeat(counts)
        heights = _tricube(self._distance * inverse, sags.take(knot) * inverse * inverse)
        self._matrices = [csr_array((heights, knot, ends), shape=(len(at), len(knots)))]
        self._sds = widths * _TRICUBE.sd

    def moments(self, binned: Floats, count: int) -> Floats:
        while len(self._matrices) < count:
            raised = copy(self._matrices[-1])
            raised.data = raised.data * self._distance
            self._matrices.append(raised)
        moments = np.zeros((count, len(self._sds)))
        for power in range(count):
            for lower in range(power + 1):
                moments[power] += comb(power, lower) * (
                    self._matrices[power - lower] @ binned[lower]
                )
            moments[power] /= self._sds**power
        return moments


def _tricube(u: Floats, sags: Floats) -> Floats:
    """The kernel, less what straight lines between the knots would add to it."""
    # Rounded weights are still weights, and single precision is twice as quick.
    distance = np.abs(u, dtype=np.float32)
    cube = distance * distance * distance
    rest = 1 - cube
    excess = sags.astype(np.float32) * distance * (72 * cube - 18)
    return np.asarray(rest * (rest * rest - excess), dtype=np.float64)


def _knots(values: Floats, spacing: Callable[[Floats], Floats]) -> Indices:
    """Positions among the values, with none left between two that are over `spacing` apart."""
    knots = evenly_picked(len(values), _FIRST_KNOTS)
    while True:
        places = values[knots]
        allowed, gaps = spacing(places), np.diff(places)
        needed = gaps / np.minimum(allowed[1:], allowed[:-1])
        wide = np.flatnonzero((needed > _SLACK) & (np.diff(knots) > 1))
        if not len(wide):
            return knots
        pieces = np.minimum(np.ceil(needed[wide]), _MOST_PIECES).astype(np.intp)
        gap, cuts = wide.repeat(pieces - 1), pieces - 1
        number = np.arange(1, len(gap) + 1) - (cuts.cumsum() - cuts).repeat(cuts)
        wanted = np.searchsorted(values, places[gap] + gaps[gap] * number / pieces.repeat(cuts))
        knots = np.sort(np.append(knots, wanted.clip(knots[gap] + 1, knots[gap + 1] - 1)))
        knots = knots[np.diff(knots, prepend=-1) > 0]
