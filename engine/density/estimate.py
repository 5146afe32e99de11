"""The kernel density estimate, and a grid fine enough to draw it."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats, read_only
from ..errors import Notice
from ..kernels import Kernel, kernel_named
from ..rows import Rows
from ..sample import Column, Sample

_EXACT_TERMS = 500_000
_FEWEST_POINTS, _MOST_POINTS, _MOST_FAR_POINTS = 400, 1800, 600
_POINTS_PER_SD = 3
_VISIBLE_SDS = 4.5


@dataclass(frozen=True, eq=False)
class Density(Result):
    """f(x) = sum of w K((x - x_i) / h) / h, with the weights w scaled to add up to 1."""

    sample: Sample
    bandwidth: float
    kernel: Kernel

    def __call__(self, at: ArrayLike) -> Floats:
        """The estimate at any points."""
        points, sample = as_floats(at), self.sample
        exact = len(points) * len(sample.values) <= _EXACT_TERMS
        sums = sample.tree.sums(
            sample.tree_masses, points, self.bandwidth, self.kernel, exact=exact
        )
        return np.asarray(np.maximum(sums, 0) / (sample.mass.sum() * self.bandwidth))

    @property
    def rows(self) -> Rows:
        return self.sample.rows

    @property
    def reach(self) -> float:
        """The distance from a row at which its bump is no longer visible."""
        return self.bandwidth * min(self.kernel.reach * 1.02, _VISIBLE_SDS * self.kernel.sd)

    @property
    def _step(self) -> float:
        return self.bandwidth * self.kernel.sd / _POINTS_PER_SD

    @cached_property
    def grid(self) -> Floats:
        """Points that resolve the bulk, and each far value's bump beside it."""
        extent, values = self.sample.extent, self.sample.values
        low, high = extent.bulk[0] - self.reach, extent.bulk[1] + self.reach
        needed = (high - low) / self._step
        if needed <= _MOST_POINTS:
            bulk = np.linspace(low, high, max(ceil(needed), _FEWEST_POINTS))
        else:
            bulk = self._points_near(values[(values >= low) & (values <= high)], _MOST_POINTS)
        far = self._points_near(extent.far, _MOST_FAR_POINTS)
        grid = np.union1d(bulk, far[(far < low) | (far > high)])
        # A line across an empty stretch must start and end on zero, or it encloses real area.
        margin = self.bandwidth * self.kernel.reach
        empty = np.flatnonzero(np.diff(grid) > 2 * margin)
        return read_only(np.union1d(grid, [grid[empty] + margin, grid[empty + 1] - margin]))

    def _points_near(self, values: Floats, most: int) -> Floats:
        """A lattice with the empty stretches left out, coarsened until it is small enough."""
        origin, step = self.sample.extent.bulk[0], self._step
        cells = values
        while len(values):
            cells = np.unique(np.round((values - origin) / step))
            margin = ceil(self.reach / step)
            if np.minimum(np.diff(cells), 2 * margin + 1).sum() + 2 * margin < most:
                cells = np.unique(cells[:, None] + np.arange(-margin, margin + 1))
                break
            step *= 2
        return origin + step * cells

    @cached_property
    def curve(self) -> Floats:
        """The estimate on `grid`."""
        return read_only(self(self.grid))

    @cached_property
    def modes(self) -> Floats:
        """Where the curve peaks, with a fall of a hundredth of its height on both sides."""
        heights: list[float] = [*self.curve.tolist(), 0.0]
        fall = max(heights) / 100
        top: int | None = None
        peaks, bottom = [], 0.0
        for index, height in enumerate(heights):
            if top is None:
                bottom = min(bottom, height)
                top = index if height > bottom + fall else None
            elif height > heights[top]:
                top = index
            elif height < heights[top] - fall:
                peaks.append(top)
                top, bottom = None, height
        return read_only(self.grid[peaks])

    @cached_property
    def bump(self) -> tuple[Floats, Floats]:
        """One scaled kernel, K(d / h) / h, against the distance d from its row."""
        distance = np.linspace(-self.reach, self.reach, 201)
        return distance, self.kernel(distance / self.bandwidth) / self.bandwidth

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        if np.isclose(np.trapezoid(self.curve, self.grid), 1, atol=0.1):
            return ()
        message = "The bumps are too narrow to draw faithfully. Raise the bandwidth."
        return (Notice("too_fine_to_draw", message, (self.sample.name,)),)


def kde(x: Column, bandwidth: float, kernel: str = "gaussian") -> Density:
    """Estimate the density of `x`.

    `bandwidth` is the Gaussian's standard deviation, or a compact kernel's half-width.

    >>> kde([0, 1], bandwidth=2, kernel="uniform")([0.5, 2.5, 9])
    array([0.25 , 0.125, 0.   ])
    """
    sample = Sample.of(x)
    sample.require_bandwidth(bandwidth)
    return Density(sample, float(bandwidth), kernel_named(kernel))
