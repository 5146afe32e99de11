"""Gaussian kernel sums on a lattice, which need 31 terms per point for any bandwidth.

A Gaussian is the convolution of two narrower ones. For so smooth an integrand, a sum over an even
lattice gives the integral to all digits. So the rows are spread on the lattice with one of the two,
and each window gathers from it with the other. Hermite polynomials then give its moments.
"""

from math import pi, sqrt

import numpy as np
from numpy.polynomial.hermite_e import herme2poly

from ..arrays import Floats, Indices, Mask
from ..sample import Sample
from .moments import Bins, Windows

_STEP, _SIDE = 0.36, 15  # in bandwidths, and in steps
_TAPS = np.arange(-_SIDE, _SIDE + 1)[:, None]
_HERMITE = np.array([np.pad(herme2poly(unit), (0, 6 - j)) for j, unit in enumerate(np.eye(7))])
_WIDEST_NODE = 0.75
# A window with less than this share of the heaviest one's weight could miss rows past the taps.
_FAINT = 1e-6
MOST_BANDWIDTHS = 2000
"""Over a longer range, the lattice would cost more than it saves."""


class GaussianBins(Bins):
    """A sample binned on a lattice. Unless `exact`, the tree's summary points are binned."""

    def __init__(self, sample: Sample, bandwidth: float, *, exact: bool) -> None:
        self._sample, self._bandwidth = sample, bandwidth
        self._last = round(sample.span / bandwidth / _STEP)
        self._nodes: Indices | None = None
        if exact:
            offsets = sample.values - sample.values[0]
        else:
            self._nodes, offsets = sample.tree.cut(_WIDEST_NODE * min(bandwidth, sample.span / 8))
        self._sources = self._taps(offsets.ravel())

    def binned(self, by_row: Floats | None, count: int) -> Floats:
        sample, sources = self._sample, self._sources
        if self._nodes is None:
            loads = sample.mass if by_row is None else sample.sums(by_row)
        else:
            on_tree = sample.tree_masses if by_row is None else sample.tree_sums(by_row)
            loads = on_tree.take(self._nodes, axis=1).ravel()
        spread = sources.heights * (loads * (_STEP * sqrt(2 / pi)))
        lattice = np.bincount(sources.cells.ravel(), spread.ravel(), self._last + len(_TAPS))
        return lattice.astype(np.float64, copy=False)

    def windows(self, at: Floats) -> "_Taps":
        if self._nodes is None and np.array_equal(at, self._sample.values):
            return self._sources
        return self._taps(at - self._sample.values[0])

    def _taps(self, offsets: Floats) -> "_Taps":
        least_pivot = 1e-3 if self._nodes is None else 1e-2
        return _Taps(offsets / (self._bandwidth * _STEP), self._last, least_pivot)


class _Taps(Windows):
    """The lattice's cells around each place, with the narrower Gaussian's heights there."""

    def __init__(self, places: Floats, last: int, least_pivot: float) -> None:
        self.least_pivot = least_pivot
        self._inside = (places > -1) & (places < last + 1)
        places = np.where(self._inside, places, 0)
        nearest = np.rint(places).clip(0, last)
        self.cells = nearest.astype(np.intp) + (_TAPS + _SIDE)
        self._twice = 2 * _STEP * _TAPS + 2 * _STEP * (nearest - places)
        self.heights = np.square(self._twice)
        self.heights *= -0.25
        np.exp(self.heights, out=self.heights)

    def moments(self, binned: Floats, count: int) -> Floats:
        terms = binned.take(self.cells)
        terms *= self.heights
        moments = np.empty((count, terms.shape[1]))
        for power in range(count):
            moments[power] = terms.sum(axis=0)
            if power + 1 < count:
                terms *= self._twice
        if count > 2:
            moments = _HERMITE[:count, :count] @ moments
        return np.asarray(moments * self._inside)

    def are_filled(self, total: Floats, binned: Floats) -> Mask:
        return total > _FAINT * binned.max()
