"""Points shared out among the cells of an even lattice, and smoothed there by the FFT.

Each point goes to the three nearest cells along each axis, with the weights of a quadratic
B-spline. Unlike linear binning, that adds the same variance wherever in a cell the point lies, so
a slightly narrower Gaussian undoes it, under a heap of equal values too.
"""

from functools import reduce
from math import ceil, pi, prod

import numpy as np
from scipy import fft
from scipy.ndimage import map_coordinates
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, Mask, blocks

REACH = 7.5
"""Beyond this many sds a Gaussian is under 1e-12 of its peak, and is taken as zero."""

# In squared cells: a quarter from sharing the points out, and a quarter from reading the sums off.
_ADDED_VARIANCE = 0.5
_POINTS_AT_ONCE = 32_768  # few enough to stay in the processor's cache
_PASSED = 1.5  # waves to an sd


class Lattice:
    """Binned points, for any Gaussian with an sd from `narrowest`, a few cells, up to `widest`.

    All sums are of mass × exp(-z² / 2), where z is the distance in sds.
    """

    def __init__(
        self,
        points: Floats,
        mass: Floats,
        corners: Floats,
        step: float,
        narrowest: float,
        widest: float,
    ) -> None:
        self._step, self._low = step, corners[0]
        self._margin = ceil(REACH * widest / step) + 2
        self._shape = tuple(
            fft.next_fast_len(ceil(end) + self._margin, real=True)
            for end in self._place(corners[1])
        )
        *full, half = self._shape
        # Shorter waves than these pass none of the Gaussians.
        kept = min(ceil(half * _PASSED * step / narrowest), half // 2) + 1
        self._spectrum = fft.rfftn(self._cells(points, mass))[..., :kept].copy()
        waves = (*map(fft.fftfreq, full), fft.rfftfreq(half)[:kept])
        self._waves = np.ix_(*(2 * pi * wave for wave in waves))
        self._wave_squares = reduce(np.add, (wave * wave for wave in self._waves))
        # A real transform leaves out the mirror image of all but its first wave.
        self._power = np.abs(self._spectrum) ** 2 * np.where(self._waves[-1] > 0, 2, 1)
        self._sd, self._fields = 0.0, dict[tuple[int, int | None], Floats]()

    def sums(self, at: Floats, sd: float, laplacians: int = 0, along: int | None = None) -> Floats:
        """The sum at each point; or of -Δ to that power, or the slope along an axis, per sd."""
        field = self._field(sd, laplacians, along)
        return map_coordinates(field, self._place(at), order=2, prefilter=False)

    def on_mesh(self, across: Floats, up: Floats, sd: float) -> Floats:
        """In the plane, the sums at every pair of these coordinates: shape (up, across)."""
        field = self._field(sd, 0, None)
        for axis, low in zip((across, up), self._low, strict=True):
            field = (_reading((axis - low) / self._step + self._margin, len(field)) @ field).T
        return field.T

    def reaches(self, at: Floats) -> Mask:
        """Which points are near enough for their sums not to be zero."""
        place = self._place(at).T
        return np.asarray(((place >= 0) & (place < self._shape)).all(axis=1))

    def pair_total(self, sd: float, laplacians: int) -> float:
        """The same summed over the lattice's own points, by Parseval's theorem."""
        return float(np.vdot(self._power, self._transfer(sd, laplacians))) / prod(self._shape)

    def _field(self, sd: float, laplacians: int, along: int | None) -> Floats:
        if sd != self._sd:
            self._sd, self._fields = sd, {}
        if (laplacians, along) not in self._fields:
            spectrum = self._spectrum * self._transfer(sd, laplacians)
            if along is not None:
                spectrum *= 1j * self._waves[along] * sd / self._step
            self._fields[laplacians, along] = fft.irfftn(spectrum, self._shape)
        return self._fields[laplacians, along]

    def _cells(self, points: Floats, mass: Floats) -> Floats:
        if len(self._shape) > 1:
            runs = blocks(len(mass), max(_POINTS_AT_ONCE, prod(self._shape) // 4))
            parts = (_binned_mass(self._place(points[run]), mass[run], self._shape) for run in runs)
            return reduce(np.add, parts)
        # On a line the shares follow from three sums in each cell.
        sums = np.zeros((3, self._shape[0]))
        for block in blocks(len(mass), _POINTS_AT_ONCE):
            off = points[block, 0] - self._low[0]
            off *= 1 / self._step
            nearest = np.rint(off)
            off -= nearest
            cell = nearest.astype(np.intp)
            terms = np.multiply(mass[block], off, out=nearest)
            np.add.at(sums[0], cell, mass[block])
            np.add.at(sums[1], cell, terms)
            np.add.at(sums[2], cell, np.multiply(terms, off, out=off))
        total, first, second = np.roll(sums, self._margin, axis=1)
        aside = total / 8 + second / 2
        return total - 2 * aside + np.roll(aside - first / 2, -1) + np.roll(aside + first / 2, 1)

    def _place(self, points: Floats) -> Floats:
        return ((points - self._low) / self._step + self._margin).T

    def _transfer(self, sd: float, laplacians: int) -> Floats:
        variance = (sd / self._step) ** 2
        # Far into underflow, exp is many times slower.
        exponent = np.minimum(self._wave_squares * ((variance - _ADDED_VARIANCE) / 2), 100)
        transfer = np.exp(-exponent) * (2 * pi * variance) ** (len(self._shape) / 2)
        return transfer * (variance * self._wave_squares) ** laplacians if laplacians else transfer


def _shares(place: Floats) -> tuple[Indices, dict[int, Floats]]:
    """The nearest cell, and the share of each cell by its step from that one."""
    nearest = np.rint(place)
    off = place - nearest
    shares = {-1: (0.5 - off) ** 2 / 2, 0: 0.75 - off * off, 1: (0.5 + off) ** 2 / 2}
    return nearest.astype(np.intp), shares


def _reading(place: Floats, size: int) -> csr_array:
    """The matrix that reads a row of cells at these places. Past its ends there is nothing."""
    nearest, shares = _shares(place.clip(-2, size + 1))
    cells = nearest[:, None] + list(shares)
    weights = np.column_stack(list(shares.values())) * ((cells >= 0) & (cells < size))
    rows = np.arange(len(place) + 1) * len(shares)
    return csr_array((weights.ravel(), cells.clip(0, size - 1).ravel(), rows), (len(place), size))


def _binned_mass(place: Floats, mass: Floats, shape: tuple[int, ...]) -> Floats:
    nearest, shares = _shares(place)
    cells, parts = np.zeros((1, len(mass)), np.intp), mass[None]
    for axis, size in enumerate(shape):  # the margin keeps every share on the lattice
        cells = np.concatenate([cells * size + (nearest[axis] + by) for by in shares])
        parts = np.concatenate([parts * share[axis] for share in shares.values()])
    return np.asarray(np.bincount(cells.ravel(), parts.ravel(), prod(shape)), float).reshape(shape)
