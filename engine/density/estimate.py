"""The kernel density estimate, and a grid fine enough to draw it."""

from dataclasses import dataclass, replace
from math import ceil, inf, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats, read_only
from ..errors import Notice, Refusal, listed, quoted
from ..frames import name_of, one_column
from ..gaussian.reflection import Interval
from ..kernels import GAUSSIAN, Kernel, kernel_named
from ..lazy import cached_property
from ..rows import RowsUsed
from ..sample import Column, Sample
from ..summaries import aligned, facts, places, significant, summary, table
from .bandwidth import RULES, Bandwidth, choose_bandwidth
from .support import UNBOUNDED, LogScale, Support, choose_support
from .ties import MERGING_STEPS, heaps, rounding_step

PEAK_FALL = 0.01
"""The curve falls by this share of its height on both sides of a peak."""
_EXACT_TERMS = 500_000
_FEWEST_POINTS, _MOST_POINTS, _MOST_FAR_POINTS = 400, 1800, 600
_POINTS_PER_SD = 3
_VISIBLE_SDS = 4.5
_NOTICED_SDS = 2.5
_WIDEST_BETWEEN_BOUNDS = 5


@dataclass(frozen=True, eq=False)
class Density(Result):
    """f(x) = sum of w K((x - x_i) / h) / h, with the weights w scaled to add up to 1.

    What would spill past a bound is reflected back in it.
    """

    sample: Sample
    bandwidth: float
    kernel: Kernel
    lower: float = -inf
    upper: float = inf
    chosen: Bandwidth | None = None
    """The choice of the rule, if a rule chose the bandwidth."""

    def __str__(self) -> str:
        sample, is_log = self.sample, self.scaled is not self
        rule = f" ({RULES[self.chosen.rule]} rule)" if self.chosen else ""
        unit = " at the median" if is_log else " days" if sample.is_date else ""
        about = {
            "Observations": self.rows,
            "Kernel": self.kernel.name,
            "Bandwidth": f"{significant(self.bandwidth)}{unit}{rule}",
            "Scale": "log" if is_log else "",
            "Reflected at": listed([significant(bound) for bound in self.bounds_reached]),
        }
        # The ends of the data decide how many digits tell the modes apart.
        modes = places(np.append(self.modes, sample.extent.bulk), is_date=sample.is_date)[:-2]
        return summary(
            facts(f"Kernel density estimate of {quoted(sample.name)}", about),
            table("Mode", modes, {"Density": aligned(self(self.modes))}),
            notices=self.notices,
        )

    def __call__(self, at: ArrayLike) -> Floats:
        """The estimate at any points."""
        points = as_floats(at)
        if (self.lower, self.upper) == (-inf, inf):
            return self._unbounded(points.ravel()).reshape(points.shape)
        images = self._images(points)
        heights = self._unbounded(images.ravel()).reshape(images.shape).sum(axis=0)
        return np.where((points < self.lower) | (points > self.upper), 0, heights)

    def _unbounded(self, at: Floats) -> Floats:
        sample, h = self.sample, self.bandwidth
        if self.kernel is GAUSSIAN:
            return sample.bumps.heights(at[:, None], h) / (sample.total * h * sqrt(2 * pi))
        # Binning would round off a compact kernel's corners.
        exact = len(at) * len(sample.values) <= _EXACT_TERMS
        tree, masses = sample.tree_and_masses()
        sums = tree.sums(masses, at, h, self.kernel, exact=exact)
        return np.maximum(sums, 0) / (sample.total * h)

    def _images(self, at: Floats) -> Floats:
        """The points, and a row for each of their mirror images in the bounds."""
        interval = Interval(self.lower, self.upper, *self.sample.ends)
        mirrors = interval.mirrors(self.bandwidth * self.kernel.reach * 1.02)
        return np.array([sign * at + offset for sign, offset in mirrors])

    @property
    def bounds_reached(self) -> list[float]:
        """The bounds that are near enough to the data to change the curve visibly."""
        near = _NOTICED_SDS * self.bandwidth * self.kernel.sd
        ends = zip((self.lower, self.upper), self.sample.ends, strict=True)
        return [bound for bound, end in ends if abs(end - bound) < near]

    @property
    def scaled(self) -> "Density":
        """The estimate on the scale on which its bumps are added up."""
        return self

    def with_kernel(self, name: str) -> "Density":
        """The estimate with another kernel, at the bandwidth that smooths as much."""
        kernel = kernel_named(name)
        return replace(self, bandwidth=self.bandwidth * kernel.ratio_to(self.kernel), kernel=kernel)

    @property
    def rows(self) -> RowsUsed:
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
        """Points that resolve the bulk, and the kernel of each outlier."""
        extent = self.sample.extent
        low = max(extent.bulk[0] - self.reach, self.lower)
        high = min(extent.bulk[1] + self.reach, self.upper)
        needed = (high - low) / self._step
        if needed <= _MOST_POINTS:
            bulk = np.linspace(low, high, max(ceil(needed), _FEWEST_POINTS))
            if not len(extent.outliers) and (bulk[1:] > bulk[:-1]).all():
                return read_only(bulk)
        else:
            values = self.sample.values
            bulk = self._points_near(values[(values >= low) & (values <= high)], _MOST_POINTS)
        far = self._points_near(extent.outliers, _MOST_FAR_POINTS)
        grid = np.union1d(bulk, far[(far < low) | (far > high)])
        # A line across an empty stretch must start and end on zero, or it encloses real area.
        margin = self.bandwidth * self.kernel.reach
        empty = np.flatnonzero(np.diff(grid) > 2 * margin)
        grid = np.union1d(grid, [grid[empty] + margin, grid[empty + 1] - margin])
        return read_only(np.unique(np.clip(grid, self.lower, self.upper)))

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

    @property
    def at_rows(self) -> Floats:
        """The estimate at each row used."""
        return self(self.sample.values)[self.sample.place]

    @cached_property
    def modes(self) -> Floats:
        """Where the curve peaks, with a fall of a hundredth of its height on both sides.

        The spike on a heap does not count towards that height, or it would hide other peaks.
        """
        heights: list[float] = [*self.curve.tolist(), 0.0]
        fall = float(self.curve_without_heaps.max()) * PEAK_FALL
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
    def heaps(self) -> tuple[Floats, Floats]:
        """Values on which rows pile up, and the share of the weight on each."""
        heaped = heaps(self.sample)
        return self.sample.values[heaped], self.sample.mass[heaped] / self.sample.total

    @cached_property
    def curve_without_heaps(self) -> Floats:
        """The curve without the heaps' spikes."""
        return read_only(
            np.maximum(self.curve - self._bumps(*self.heaps, self.grid).sum(axis=0), 0)
        )

    def kernel_curves(self, points: int = 60) -> tuple[Floats, Floats]:
        """Each distinct value's part of the estimate: a row of places, and a row of heights."""
        sample = self.sample
        at = sample.values[:, None] + np.linspace(-self.reach, self.reach, points)
        at = np.clip(at, self.lower, self.upper)
        return at, self._bumps(sample.values, sample.mass / sample.total, at)

    def _bumps(self, values: Floats, shares: Floats, at: Floats) -> Floats:
        images = self._images(at.ravel()).reshape(-1, *np.atleast_2d(at).shape)
        heights = self.kernel((images - values[:, None]) / self.bandwidth).sum(axis=0)
        return heights * shares[:, None] / self.bandwidth

    @cached_property
    def scaled_kernel(self) -> tuple[Floats, Floats]:
        """One scaled kernel, K(d / h) / h, against the distance d from its row."""
        distance = np.linspace(-self.reach, self.reach, 201)
        return distance, self.kernel(distance / self.bandwidth) / self.bandwidth

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        name, found = self.sample.name, list(self.chosen.notices if self.chosen else ())
        if not np.isclose(np.trapezoid(self.curve, self.grid), 1, atol=0.1):
            found.append(too_fine_to_draw(name))
        step = rounding_step(self.sample) * self.kernel.gaussian_ratio
        if self.bandwidth < step / 2:
            message = (
                f"{quoted(name)} has only {len(self.sample.values):,} different values, and at "
                "this bandwidth single values make their own peaks. These peaks disappear above "
                f"about h = {MERGING_STEPS * step:.2g}."
            )
            found.append(Notice("rounded", message, (name,)))
        return tuple(found)

    @property
    def share_below_zero(self) -> float:
        """Of the estimate's area, for a column in which no value is."""
        below = np.minimum(self.grid, 0)
        return float(np.trapezoid(self.curve, below)) if self.sample.values[0] >= 0 else 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class LogDensity(Density):
    """An estimate that is made on a log scale, and given in the units of the column.

    Its bumps widen away from the scale's origin, and `bandwidth` is their width at its median.
    """

    log: LogScale

    @property
    def scaled(self) -> Density:
        return self._on_log_scale

    @cached_property
    def _on_log_scale(self) -> Density:
        sample, bounds = Support(self.lower, self.upper, self.log).scaled(self.sample)
        return Density(sample, self.bandwidth, self.kernel, bounds.lower, bounds.upper)

    def __call__(self, at: ArrayLike) -> Floats:
        points = as_floats(at)
        return self.scaled(self.log(points)) * self.log.slope(points)

    @cached_property
    def grid(self) -> Floats:
        return read_only(np.unique(self._unscaled(self.scaled.grid)))

    @property
    def bounds_reached(self) -> list[float]:
        bounds = {self.scaled.lower: self.lower, self.scaled.upper: self.upper}
        return [bounds[scaled] for scaled in self.scaled.bounds_reached]

    def kernel_curves(self, points: int = 60) -> tuple[Floats, Floats]:
        scaled, heights = self.scaled.kernel_curves(points)
        at = self._unscaled(scaled)
        return at, heights * self.log.slope(at)

    def _bumps(self, values: Floats, shares: Floats, at: Floats) -> Floats:
        return self.scaled._bumps(self.log(values), shares, self.log(at)) * self.log.slope(at)

    def _unscaled(self, scaled: Floats) -> Floats:
        return self.log.inverse(scaled).clip(self.lower, self.upper)


def too_fine_to_draw(*names: str) -> Notice:
    message = "The kernels are too narrow to be drawn accurately. Increase the bandwidth."
    return Notice("too_fine_to_draw", message, names)


def kde(
    x: Column,
    bandwidth: float | str = "sheather-jones",
    kernel: str = "gaussian",
    *,
    weights: ArrayLike | None = None,
    lower: float | None = None,
    upper: float | None = None,
    support: Support | None = None,
) -> Density:
    """Estimate the density of one column, by placing a kernel on each observation.

    When a rule chooses the bandwidth, the estimate also adapts to the column. It stops at natural
    bounds, such as 0, and it is made on a log scale if the column is strongly skewed. A bandwidth
    that is given as a number gives the plain estimate. For several columns, use `multivariate_kde`.

    Parameters
    ----------
    x : array
        Numbers or dates. Missing values are left out.
    bandwidth : float or str
        The Gaussian kernel's standard deviation, or a compact kernel's half-width. Or one of
        `RULES`, such as "silverman" or "likelihood-cv".
    kernel : str
        One of `KERNELS`.
    weights : array, optional
        How much each observation counts.
    lower, upper : float, optional
        Bounds that the values cannot pass. The estimate is reflected there.
    support : Support, optional
        The bounds and the scale, from `choose_support`. `Support()` has no bounds and is linear.

    Returns
    -------
    Density
        Call it with any points for the density there. `grid` and `curve` draw it, `modes` are its
        peaks, and `bandwidth` is the one used.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> engine.kde(datasets.load("faithful").frame()["eruptions"])
    Kernel density estimate of “eruptions”
      Observations: 272
      Kernel:       gaussian
      Bandwidth:    0.1397 (Sheather-Jones rule)
    <BLANKLINE>
    Mode  Density
    1.90   0.5458
    4.45   0.5943
    >>> engine.kde([0, 1], bandwidth=2, kernel="uniform")([0.5, 2.5, 9])
    array([0.25 , 0.125, 0.   ])
    """
    sample = _sample_of(x, weights)
    adapts = isinstance(bandwidth, str) and not sample.is_date
    if support is None:
        support = choose_support(sample, lower=lower, upper=upper) if adapts else UNBOUNDED
    support, chosen = support.with_bounds(lower, upper), None
    if isinstance(bandwidth, str | None):
        chosen = choose_bandwidth(sample, str(bandwidth), kernel, support=support)
        bandwidth = chosen.value
    scaled, bounds = support.scaled(sample)
    scaled.require_bandwidth(bandwidth)
    shape = kernel_named(kernel)
    if bandwidth * shape.sd > _WIDEST_BETWEEN_BOUNDS * (bounds.upper - bounds.lower):
        raise Refusal(
            "The bandwidth is far larger than the distance between the bounds. Reduce it."
        )
    parts = sample, float(bandwidth), shape, support.lower, support.upper, chosen
    if not support.log:
        return Density(*parts)
    support.log.require_bandwidth(bandwidth * shape.sd)
    return LogDensity(*parts, log=support.log)


def _sample_of(x: Column, weights: ArrayLike | None) -> Sample:
    if isinstance(x, Sample):
        if weights is not None:
            raise Refusal(
                "A Sample holds its own weights. Pass the weights when you create the Sample."
            )
        return x
    name, values = one_column(x, "x")
    return Sample(values, weights, name=name, weights_name=name_of(weights, "weights"))
