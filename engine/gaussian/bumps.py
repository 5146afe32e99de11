"""Sums of Gaussian bumps over points in any dimension: binned where they crowd, else direct.

A bump has the height exp(-z² / 2) at z sds from its point, times the point's mass.
"""

from dataclasses import dataclass
from math import floor, log2

import numpy as np

from ..arrays import Floats, Indices, Mask, evenly_picked
from ..summation import EXACT_POINTS
from .binning import Lattice
from .direct import FEW_TERMS, Direct

_FEWEST_FOR_A_LATTICE = 2048
_KEPT_LEVELS, _POINTS_GLANCED_AT = 12, 4096
# Under this share of one bump, a binned sum has too few digits for its logarithm.
FAINT = 0.3


@dataclass(frozen=True)
class _Fineness:
    cells_an_sd: int
    levels_an_octave: int
    most_cells_a_side: int
    most_lattices: int


_FINENESS = {1: _Fineness(32, 1, 2**17, 16), 2: _Fineness(3, 2, 700, 6)}

_Parts = tuple[list[tuple[Lattice, Indices]], Direct]
"""Lattices, each with the later points that it reaches; and the points that are on none."""


class Bumps:
    """Points with masses. They are binned once for each range of bandwidths that is asked for.

    Up to `EXACT_POINTS` points are summed directly unless `quick`, as are any number in over two
    dimensions. `corners` spares a pass over the points, if they are known.
    """

    def __init__(
        self, points: Floats, mass: Floats, *, quick: bool = False, corners: Floats | None = None
    ) -> None:
        self._all, self._quick = Direct(points, mass), quick
        self._corners = _corners(points) if corners is None else corners
        self._width = float(np.ptp(self._corners, axis=0).max()) or 1.0
        self._levels: dict[int, _Parts] = {}

    @staticmethod
    def of_rows(points: Floats) -> "Bumps":
        """Each row counts once. Equal rows are pooled, or all their pairs could be summed."""
        firsts, of_row = distinct_rows(points)
        return Bumps(points[firsts], np.bincount(of_row).astype(np.float64))

    @property
    def direct(self) -> Direct:
        """All the points, for sums that are not binned."""
        return self._all

    def heights(self, at: Floats, sd: float) -> Floats:
        """The sum of the bumps at each row of `at`."""
        lattices, loose = self._parts(sd, len(at))
        binned = sum(lattice.sums(at, sd) for lattice, _ in lattices)
        return np.maximum(binned + (loose.sums(at, sd) if len(loose.mass) else 0), 0)

    def log_heights(self, at: Floats, sd: float, own: Floats | None = None) -> Floats:
        """Their logarithm, however far from the points.

        With `own`, the rows of `at` are among the points, and each leaves out that much mass.
        """
        left_out = np.zeros(len(at)) if own is None else own
        heights = self.heights(at, sd) - left_out
        faint = heights < FAINT * np.maximum(left_out, self._all.least_mass)
        logs = np.log(np.where(faint, 1, heights))
        if faint.any():
            logs[faint] = self._all.log_sums(at[faint], sd, left_out[faint])
        return logs

    def shifts(self, at: Floats, sd: float) -> Floats:
        """From each row of `at` to the mean of the points, weighted by their bumps there."""
        lattices, loose = self._parts(sd, len(at))
        heights, slopes = loose.sums_and_slopes(at, sd)
        for lattice, _ in lattices:
            near = np.flatnonzero(lattice.reaches(at))
            heights[near] += lattice.sums(at[near], sd)
            for axis in range(at.shape[1]):
                slopes[near, axis] += lattice.sums(at[near], sd, along=axis)
        shifts = slopes / np.maximum(heights, FAINT * self._all.least_mass)[:, None]
        if (faint := heights < FAINT * self._all.least_mass).any():
            shifts[faint] = self._all.far_shifts(at[faint], sd)
        return sd * shifts

    def on_mesh(self, across: Floats, up: Floats, sd: float) -> Floats:
        """In the plane, the heights at every pair of these coordinates: shape (up, across)."""
        lattices, loose = self._parts(sd)
        heights = loose.on_mesh(across, up, sd)
        for lattice, _ in lattices:
            heights += lattice.on_mesh(across, up, sd)
        return np.maximum(heights, 0)

    def pair_total(self, sd: float, laplacians: int = 0) -> float:
        """Over all ordered pairs of points, both masses times (-Δ)^laplacians of the bump."""
        lattices, loose = self._parts(sd)
        total = loose.mass @ loose.sums(loose.points, sd, laplacians)
        for lattice, later in lattices:
            total += lattice.pair_total(sd, laplacians)
            if len(later):
                sums = lattice.sums(self._all.points[later], sd, laplacians)
                total += 2 * self._all.mass[later] @ sums
        return float(total)

    def _parts(self, sd: float, queries: int | None = None) -> _Parts:
        count, dimensions = self._all.points.shape
        few = count <= EXACT_POINTS or (queries is not None and queries * count <= FEW_TERMS)
        if dimensions not in _FINENESS or (few and not self._quick):
            return [], self._all
        fineness = _FINENESS[dimensions]
        level = floor(log2(sd / self._width) * fineness.levels_an_octave)
        if level not in self._levels:
            if len(self._levels) == _KEPT_LEVELS:
                del self._levels[next(iter(self._levels))]
            self._levels[level] = self._binned(level, fineness)
        return self._levels[level]

    def _binned(self, level: int, fineness: _Fineness) -> _Parts:
        narrowest, widest = (
            self._width * 2 ** (end / fineness.levels_an_octave) for end in (level, level + 1)
        )
        step = narrowest / fineness.cells_an_sd
        points, mass = self._all.points, self._all.mass
        if self._width <= step * fineness.most_cells_a_side:
            whole = Lattice(points, mass, self._corners, step, narrowest, widest)
            return [(whole, np.arange(0))], Direct(points[:0], mass[:0])
        left = np.arange(len(mass))
        lattices: list[tuple[Lattice, Indices]] = []
        while len(left) and len(lattices) < fineness.most_lattices:
            inside = _fullest_window(points, step * fineness.most_cells_a_side)
            if lattices and inside.sum() < _FEWEST_FOR_A_LATTICE:
                break
            some = points[inside]
            lattice = Lattice(some, mass[inside], _corners(some), step, narrowest, widest)
            points, mass, left = points[~inside], mass[~inside], left[~inside]
            lattices.append((lattice, left[lattice.reaches(points)]))
        return lattices, Direct(points, mass)


def distinct_rows(rows: Floats, *, glance: bool = True) -> tuple[Indices, Indices]:
    """One of each distinct row, and for every row its position among those.

    With `glance`, many rows are taken to be distinct if no two among a few thousand are equal.
    """
    if glance and len(rows) > _POINTS_GLANCED_AT:
        some = rows[np.random.RandomState(0).permutation(len(rows))[:_POINTS_GLANCED_AT]]
        if len(distinct_rows(some)[0]) == len(some):
            return np.arange(len(rows)), np.arange(len(rows))
    order = np.lexsort(rows.T)
    opens = np.append(True, (np.diff(rows[order], axis=0) != 0).any(axis=1))
    of_row = np.empty(len(rows), dtype=np.intp)
    of_row[order] = opens.cumsum() - 1
    return order[opens], of_row


def _corners(points: Floats) -> Floats:
    """A row of the least coordinates, and a row of the greatest."""
    return np.transpose([(column.min(), column.max()) for column in points.T])


def _fullest_window(points: Floats, side: float) -> Mask:
    """Which points lie in a cube of that side, placed where it holds about the most."""
    low, high = _corners(points)
    if (high - low <= side).all():
        return np.ones(len(points), dtype=bool)
    glance = points[evenly_picked(len(points), _POINTS_GLANCED_AT)]
    cubes = np.floor((glance - glance[0]) / side)
    _, cube, counts = np.unique(cubes, axis=0, return_inverse=True, return_counts=True)
    centre = np.median(glance[cube == counts.argmax()], axis=0)
    start = np.maximum(np.minimum(centre - side / 2, high - side), low)
    return ((points >= start) & (points <= start + side)).all(axis=1)
