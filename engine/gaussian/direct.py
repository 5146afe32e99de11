"""Gaussian bumps summed term by term: all pairs if they are few, or else the pairs within reach."""

from collections.abc import Iterator
from math import factorial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import eval_genlaguerre

from ..arrays import Floats, Indices, blocks
from ..lazy import cached_property
from ..summation import EXACT_POINTS
from .binning import REACH
from .reach import TERMS_AT_ONCE, InSpace, InStrips, OnLine, Pairs

FEW_TERMS = EXACT_POINTS**2
_POINTS_A_STRIP, _POINTS_A_PATCH = 8192, 1024
_MOST_STRIPS = 1e6  # laid end to end, more would leave a place too few digits


class Direct:
    """Points with masses. Sums are of mass × exp(-z² / 2), where z is the distance in sds."""

    def __init__(self, points: Floats, mass: Floats) -> None:
        self.points, self.mass = points, mass
        self._strips: InStrips | None = None

    @cached_property
    def least_mass(self) -> float:
        return float(self.mass.min())

    def sums(self, at: Floats, sd: float, laplacians: int = 0) -> Floats:
        """The sum at each row of `at`, or that of -Δ to a power."""
        sums = np.zeros(len(at))
        if self._is_dense(at):
            for rows, z2 in self._all_pairs(at, sd):
                sums[rows] = self._bump(z2, laplacians) @ self.mass
            return sums
        for pairs, _, z2 in self._near_pairs(at, sd, 0):
            sums[pairs.queries] = pairs.sum(self._bump(z2, laplacians) * self.mass[pairs.point])
        return sums

    def sums_and_slopes(self, at: Floats, sd: float) -> tuple[Floats, Floats]:
        """The sums, and their gradients per sd."""
        sums, slopes = np.zeros(len(at)), np.zeros(at.shape)
        if self._is_dense(at):
            for rows, z2 in self._all_pairs(at, sd):
                bumps = self._bump(z2) * self.mass
                sums[rows] = bumps.sum(axis=1)
                slopes[rows] = (bumps @ self.points - sums[rows, None] * at[rows]) / sd
            return sums, slopes
        for pairs, z, z2 in self._near_pairs(at, sd, 0):
            bumps = self._bump(z2) * self.mass[pairs.point]
            sums[pairs.queries] = pairs.sum(bumps)
            slopes[pairs.queries] = pairs.sum(bumps[:, None] * z)
        return sums, slopes

    def log_sums(
        self, at: Floats, sd: float, left_out: Floats, own: Floats | None = None
    ) -> Floats:
        """Logarithms of the sums without `left_out` of the mass at each query's `own` point.

        That point is the query itself unless it is given.
        """
        logs, own = np.empty(len(at)), at if own is None else own
        own_z2 = (((own - at) / sd) ** 2).sum(axis=1)
        for pairs, _, z2 in self._near_pairs(at, sd, self._index.second_nearest(at)):
            is_own = (self.points[pairs.point] == pairs.each(own[pairs.queries])).all(axis=1)
            mass, apart = self.mass[pairs.point], np.where(is_own, np.inf, z2)
            least = pairs.least(apart)
            least[np.isinf(least)] = 0
            others = pairs.sum(self._bump(apart - pairs.each(least)) * mass)
            here = pairs.sum(mass * is_own) - left_out[pairs.queries]
            here[here < 1e-12 * left_out[pairs.queries]] = 0  # what rounding leaves is no neighbour
            with np.errstate(divide="ignore"):
                beside = np.log(here) - own_z2[pairs.queries] / 2
                logs[pairs.queries] = np.logaddexp(np.log(others) - least / 2, beside)
        return logs

    def far_shifts(self, at: Floats, sd: float) -> Floats:
        """Gradients over sums, per sd, where both may be too small for floating point."""
        shifts = np.empty(at.shape)
        for pairs, z, z2 in self._near_pairs(at, sd, self._index.second_nearest(at)):
            bumps = self._bump(z2 - pairs.each(pairs.least(z2))) * self.mass[pairs.point]
            shifts[pairs.queries] = pairs.sum(bumps[:, None] * z) / pairs.sum(bumps)[:, None]
        return shifts

    def on_mesh(self, across: Floats, up: Floats, sd: float) -> Floats:
        """In the plane a bump is a product, so the sums on a mesh are one of matrices."""
        sums = np.zeros((len(up), len(across)))
        low, high = np.array([[across[0], up[0]], [across[-1], up[-1]]])
        near = ((self.points > low - REACH * sd) & (self.points < high + REACH * sd)).all(axis=1)
        for rows in _patches(self.points, np.flatnonzero(near)):
            x, y = self.points[rows].T
            columns, lines = (
                slice(*np.searchsorted(axis, [at.min() - REACH * sd, at.max() + REACH * sd]))
                for axis, at in ((across, x), (up, y))
            )
            wide, tall = (across[columns, None] - x) / sd, (up[lines, None] - y) / sd
            sums[lines, columns] += (self._bump(tall**2) * self.mass[rows]) @ self._bump(wide**2).T
        return sums

    def _bump(self, z2: Floats, laplacians: int = 0) -> Floats:
        half = np.minimum(z2 / 2, 300)  # far into underflow, exp is many times slower
        bump = np.exp(-half)
        if laplacians:
            polynomial = eval_genlaguerre(laplacians, self.points.shape[1] / 2 - 1, half)
            bump *= 2**laplacians * factorial(laplacians) * polynomial
        return bump

    def _is_dense(self, at: Floats) -> bool:
        return len(at) * len(self.mass) <= FEW_TERMS or self.points.shape[1] > 2

    @cached_property
    def _index(self) -> OnLine | InSpace:
        return OnLine(self.points) if self.points.shape[1] == 1 else InSpace(self.points)

    def _all_pairs(self, at: Floats, sd: float) -> Iterator[tuple[slice, Floats]]:
        for rows in blocks(len(at), TERMS_AT_ONCE // max(len(self.mass), 1)):
            yield rows, cdist(at[rows], self.points, "sqeuclidean") / sd**2

    def _near_pairs(
        self, at: Floats, sd: float, beside: Floats | float
    ) -> Iterator[tuple[Pairs, Floats, Floats]]:
        """Pairs whose bumps count beside one at the distance `beside`, with their z and z²."""
        for pairs in self._within(at, REACH * sd, beside):
            z = self.points.take(pairs.point, axis=0)
            z -= pairs.each(at[pairs.queries])
            z /= sd
            yield pairs, z, np.einsum("ij,ij->i", z, z)

    def _within(self, at: Floats, reach: float, beside: Floats | float) -> Iterator[Pairs]:
        if np.any(beside) or self.points.shape[1] != 2 or self._width > _MOST_STRIPS * reach:
            return self._index.within(at, np.hypot(beside, np.full(len(at), reach)) * (1 + 1e-12))
        if (strips := self._strips) is None or strips.radius != reach:
            strips = self._strips = InStrips(self.points, reach)
        return strips.within(at)

    @cached_property
    def _width(self) -> float:
        return float(np.ptp(self.points, axis=0).max())


def _patches(points: Floats, rows: Indices) -> Iterator[Indices]:
    """Yield these rows in groups that lie close together, and so reach little of a mesh."""
    rows = rows[np.argsort(points[rows, 1])]
    for block in blocks(len(rows), _POINTS_A_STRIP):
        strip = rows[block][np.argsort(points[rows[block], 0])]
        yield from (strip[i : i + _POINTS_A_PATCH] for i in range(0, len(strip), _POINTS_A_PATCH))
