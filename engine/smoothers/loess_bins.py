"""LOESS sums with a piecewise linear kernel, which has at least 11 knots per standard deviation.

Only the kernel is approximated. Distances stay exact, so each fit is still one of weighted least
squares, and keeps every polynomial of its degree.
"""

from collections.abc import Callable
from copy import copy
from itertools import pairwise
from math import comb, sqrt

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, evenly_picked
from ..kernels import KERNELS
from ..lazy import cached_property
from ..sample import Sample
from .moments import Bins, Windows, shifted

_TRICUBE = KERNELS["tricube"]
_KNOTS_AN_SD, _FIRST_KNOTS, _MOST_PIECES = 11, 64, 16
_SLACK = 1.25  # knots must fall on values, so gaps come out a little uneven
_MOST_CANCELLED = 1e5  # five digits
_VALUES_AT_ONCE = 32_768  # few enough to stay in the processor's cache


class LoessBins(Bins):
    """A sample binned for LOESS. `widths` gives half-widths, which change no faster than x does."""

    def __init__(self, sample: Sample, span: float, widths: Callable[[Floats], Floats]) -> None:
        self._sample, self._widths, values = sample, widths, sample.values
        # There are fewer windows of a wide span, so each can have more knots for the same work.
        spacing = _TRICUBE.sd / (_KNOTS_AN_SD * sqrt(max(10 * span, 1)))
        self.knots = _knots(values, lambda at: spacing * widths(at))
        """Their positions among the distinct values."""
        self._places = values[self.knots]
        self._gaps = np.diff(self._places, append=self._places[-1])
        self._sizes = np.diff(self.knots, append=len(values))
        self._beyond = values - self._places.repeat(self._sizes)
        self._per_gap = 1 / np.where(self._gaps > 0, self._gaps, 1)
        self._firsts = np.flatnonzero(np.diff(self.knots // _VALUES_AT_ONCE, prepend=-1)).tolist()

    def binned(self, by_row: Floats | None, count: int) -> Floats:
        """Return moments about the knots, with each value shared between the two beside it."""
        loads = self._sample.mass if by_row is None else self._sample.sums(by_row)
        sums = self._sums_between_knots(loads, count + 1)
        handed_on = sums[1:] * self._per_gap
        moments = sums[:-1] - handed_on
        moments[:, 1:] += shifted(handed_on, -self._gaps)[:, :-1]
        return np.asarray(moments)

    def between(self, at_knots: Floats) -> Floats:
        """Interpolate these heights linearly, at every distinct value."""
        slopes = np.append(at_knots[1:] - at_knots[:-1], 0) * self._per_gap
        lines = slopes.repeat(self._sizes)
        lines *= self._beyond
        lines += at_knots.repeat(self._sizes)
        return lines

    def windows(self, at: Floats) -> Windows:
        return self._at_knots if np.array_equal(at, self._places) else self._runs(at)

    @cached_property
    def _at_knots(self) -> Windows:
        return self._runs(self._places)

    def _runs(self, at: Floats) -> Windows:
        return _Runs(self._places, self._interpolation_errors, at, self._widths(at))

    @cached_property
    def _interpolation_errors(self) -> Floats:
        """Return the mean error of linear interpolation at each knot, per unit of curvature."""
        mass, first, second = self._sums_between_knots(self._sample.mass, 3)
        handed_on = first * self._per_gap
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
    """The knots in each window, as a sparse matrix of the kernel's heights."""

    least_pivot = 0.05

    def __init__(self, knots: Floats, sags: Floats, at: Floats, widths: Floats) -> None:
        first = np.searchsorted(knots, at - widths, side="right")
        counts = np.searchsorted(knots, at + widths) - first
        counts = np.where(np.isfinite(at), counts, 0).clip(0)
        ends = np.append(0, counts.cumsum())
        knot = (first - ends[:-1]).repeat(counts)
        knot += np.arange(len(knot))
        self._distance = knots.take(knot)
        self._distance -= at.repeat(counts)
        heights = _tricube(self._distance, (1 / widths).repeat(counts), sags.take(knot))
        self._matrices = [csr_array((heights, knot, ends), shape=(len(at), len(knots)))]
        self._sds = widths * _TRICUBE.sd
        middle = knots[len(knots) // 2]
        self._from_middle, self._to_middle = knots - middle, middle - at
        self._remoteness = float(np.max(np.abs(self._to_middle) / self._sds, initial=0))

    def moments(self, binned: Floats, count: int) -> Floats:
        if self._remoteness < _MOST_CANCELLED ** (1 / max(count - 1, 1)):
            # About one origin, each moment takes a single product.
            shared = shifted(binned, self._from_middle)
            moments = shifted(np.array([self._matrices[0] @ m for m in shared]), self._to_middle)
        else:
            moments = np.array([self._about_each_point(binned, power) for power in range(count)])
        for power in range(1, count):
            moments[power:] /= self._sds
        return moments

    def _about_each_point(self, binned: Floats, power: int) -> Floats:
        while len(self._matrices) <= power:
            raised = copy(self._matrices[-1])
            raised.data = raised.data * self._distance
            self._matrices.append(raised)
        terms = [comb(power, k) * (self._matrices[power - k] @ binned[k]) for k in range(power + 1)]
        return np.asarray(np.sum(terms, axis=0))


def _tricube(distance: Floats, per_width: Floats, sags: Floats) -> Floats:
    """Return the kernel, corrected for the error of linear interpolation between the knots.

    It works in the space of `per_width` and `sags`.
    """
    sags *= per_width
    sags *= per_width
    # Rounded weights are still weights, and single precision is twice as quick.
    u = np.abs(np.multiply(distance, per_width, out=per_width), dtype=np.float32)
    cube = u * u * u
    rest = 1 - cube
    sags[:] = rest * (rest * rest - sags.astype(np.float32) * u * (72 * cube - 18))
    return sags


def _knots(values: Floats, spacing: Callable[[Floats], Floats]) -> Indices:
    """Return indices of knots, with no value between two that are more than `spacing` apart."""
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
