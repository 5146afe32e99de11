"""The moments of a uniform kernel's windows, as differences of running sums.

They are exact, and a window costs the same however many values it holds. Powers about one origin
would lose their digits in a narrow window. So x is cut into overlapping tiles, each about two
windows wide, and the powers are taken about the middle of a tile that holds the whole window.
"""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..kernels import KERNELS
from ..sample import Sample
from .moments import Bins, Windows, shifted

_UNIFORM = KERNELS["uniform"]
# The distance between the tiles' middles, in bandwidths. Over 2, it leaves room for rounding.
_TILE_STEP = 2.1
# A difference of running sums that is under this share of their total has too few digits.
_FAINT = 1e-5


class RunningSums(Bins):
    """Running sums within tiles of x. Every value is in one even tile and one odd tile."""

    def __init__(self, sample: Sample, bandwidth: float) -> None:
        self._sample, self._bandwidth = sample, bandwidth
        # Distances are in kernel sds, but a kernel far wider than the values counts as that wide.
        self._unit = min(bandwidth, 0.6 * sample.span) * _UNIFORM.sd

    def binned(self, by_row: Floats | None, count: int) -> Floats:
        sample, parities = self._sample, np.array([[0], [1]])
        tiles = 2 * np.rint((self._in_steps(sample.values) - parities) / 2) + parities
        offsets = self._from_middle(sample.values, tiles)
        terms = np.tile(sample.mass if by_row is None else sample.sums(by_row), (2, 1))
        sums = np.zeros((count, terms.size + 1))
        for power in range(count):
            np.cumsum(terms, out=sums[power, 1:])
            terms *= offsets
        return sums

    def windows(self, at: Floats) -> Windows:
        values, h = self._sample.values, self._bandwidth
        at = np.where(np.isfinite(at), at, values[0] - 3 * h)  # its window is then empty
        reach = h * _UNIFORM.outer_reach
        first, stop = (
            np.searchsorted(values, at - reach),
            np.searchsorted(values, at + reach, "right"),
        )
        # Where x has a large offset, rounding can move an end outwards past one more value.
        first += (first < stop) & (at - values.take(first, mode="clip") > reach)
        stop -= (first < stop) & (values[stop - 1] - at > reach)
        tiles = np.rint(self._in_steps(at))
        start = len(values) * (np.floor(tiles / 2) < tiles / 2)
        shifts = np.where(first < stop, -self._from_middle(at, tiles), 0)
        return _Runs(start + first, start + stop, shifts)

    def _in_steps(self, x: Floats) -> Floats:
        return (x - self._sample.values[0]) / (_TILE_STEP * self._bandwidth)

    def _from_middle(self, x: Floats, tiles: Floats) -> Floats:
        return (x - self._sample.values[0] - tiles * (_TILE_STEP * self._bandwidth)) / self._unit


class _Runs(Windows):
    """Each window's run among the running sums, and how far its tile's middle is from its point."""

    least_pivot = 1e-3

    def __init__(self, first: Indices, stop: Indices, shifts: Floats) -> None:
        self._first, self._stop, self._shifts = first, stop, shifts

    def moments(self, binned: Floats, count: int) -> Floats:
        sums = binned[:count]
        about_middle = sums.take(self._stop, axis=1) - sums.take(self._first, axis=1)
        return shifted(about_middle, self._shifts)

    def are_filled(self, total: Floats, binned: Floats) -> Mask:
        return total > _FAINT * binned[0, -1]
