"""The cubic smoothing spline, with a knot at every distinct x."""

from dataclasses import dataclass, replace
from math import exp

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, as_floats, read_only
from ..errors import Refusal, quoted, require_positive
from ..lazy import cached_property
from ..sample import Column, Sample
from .linear import Curve, Smoother
from .regression_spline import MOST_KNOTS
from .selection import Tunable
from .spline_cells import SplineCells, scaled, shared_cells
from .spline_filter import SplineFilter
from .spline_reach import SplineReach
from .thinned_spline import ThinnedSpline

_EXACT_KNOTS = 2500
_DRAFT_COARSENESS = 8
_ROUGHEST_DF = 400
# Past these, on x scaled to a range of 1, the spline is the line or the interpolant to all digits.
_SCALED_LAM = (1e-60, 1e30)


@dataclass(frozen=True)
class SmoothingSpline(Tunable):
    """The curve that minimises sum w (y - f)² + lam * integral of f''², in the units of x.

    It has a knot at every distinct x, or only `knots` interior ones, at quantiles of those. It is
    straight beyond the data. R's lambda is this one divided by range(x)³.

    >>> round(SmoothingSpline().with_df(range(50), 6).on(range(50)).df, 6)
    6.0
    """

    lam: float | None = None
    knots: int | None = None

    parameter, label = "lam", "λ"

    def __post_init__(self) -> None:
        if self.lam is not None:
            require_positive("λ", self.lam)
        if self.knots is not None and self.knots not in range(1, MOST_KNOTS + 1):
            raise Refusal(f"knots must be a whole number from 1 to {MOST_KNOTS}, not {self.knots}.")

    @property
    def is_continuous(self) -> bool:
        return self.knots is None  # given knots lie at quantiles of the values, which pooling moves

    def with_value(self, value: float) -> "SmoothingSpline":
        return replace(self, lam=value)

    def bind(self, sample: Sample) -> "PenalisedSpline | ThinnedSpline":
        _require_three(sample)
        if self.knots is None or self.knots >= len(sample.values) - 2:
            return PenalisedSpline(self, sample)
        return ThinnedSpline(self, sample, self.knots, self.value)

    def draft(self, sample: Sample) -> "PenalisedSpline | None":
        if self.knots is None and len(sample.values) > _EXACT_KNOTS:
            return PenalisedSpline(self, sample, _DRAFT_COARSENESS)
        return None

    def grows_by(self, sample: Sample, part: Sample) -> float:
        return sample.total / part.total

    def search_range(self, sample: Sample) -> tuple[float, float]:
        _require_three(sample)
        mass = sample.mass.sum()
        # On even x, df is close to 0.35 (mass range³ / lam)^(1/4).
        roughest = min(
            len(sample.values) * (1.5 if sample.n > 2 * len(sample.values) else 0.6), _ROUGHEST_DF
        )
        if self.knots is not None:
            roughest = min(roughest, 2 * (self.knots + 2))
        low = mass * float(np.ptp(sample.extent.bulk)) ** 3 * (0.35 / roughest) ** 4
        return low, mass * float(np.std(sample.ordered)) ** 2 * sample.span * 3

    def with_df(self, x: Column, df: float) -> "SmoothingSpline":
        sample = Sample.of(x)
        _require_three(sample)
        if df == 2:
            return self.with_value(1e9 * self.search_range(sample)[1])
        if self.knots is not None and df >= self.knots + 2:
            raise Refusal(
                f"With {self.knots} knots, df must be less than {self.knots + 2}. Add knots or "
                "lower df."
            )
        if not 2 < df < len(sample.values):
            raise Refusal(
                f"df must be at least 2, which is a straight line, and less than "
                f"{len(sample.values):,}, the number of distinct values of {quoted(sample.name)}. "
                f"It is {df:g}."
            )
        return super().with_df(sample, df)


def _require_three(sample: Sample) -> None:
    if len(sample.values) < 3:
        raise Refusal(
            f"{quoted(sample.name)} has only two distinct values, and a curve needs three. "
            "Choose another column."
        )


class PenalisedSpline(Smoother[SmoothingSpline]):
    """The smoothing spline on its x.

    Past 2,500 distinct values, neighbours far closer than the curve can bend share a cell, and
    speak through the value and the slope at its centre. Up to there, each value is its own cell.
    """

    def __init__(self, family: SmoothingSpline, sample: Sample, coarseness: int = 1) -> None:
        super().__init__(family, sample)
        self._lam = min(max(family.value / sample.span**3, _SCALED_LAM[0]), _SCALED_LAM[1])
        if (count := len(sample.values)) > _EXACT_KNOTS:
            cells = shared_cells(sample, self._lam, coarseness)
        else:
            cells = SplineCells(scaled(sample, sample.values), sample.mass, np.arange(count))
        self._cells, self.shares_work = cells, len(cells.starts) < count
        self._centres, self._mass, self._slope_mass = cells.centres, cells.mass, cells.slope_mass
        self._filter = self._solved(self._lam)

    def weights(self, at: ArrayLike) -> Floats:
        left, shares = self._hermite(as_floats(at), order=0)
        loads = np.zeros((2, len(self._centres), len(left)))
        for side, part in np.ndindex(2, 2):
            loads[part, left + side, np.arange(len(left))] = shares[side, part]
        by_value = self._at_values(self._filter.solve(loads))
        return np.asarray(by_value.T[:, self.sample.place] * self.sample.weights)

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        return self._reach.between(self._hermite(at, order=0), self._hermite(places, order=0))

    def weight_norms(self, at: ArrayLike) -> Floats:
        loads = self._hermite(as_floats(at), order=0)
        return self._reach.norms(loads, self._mass, self._slope_mass)

    def posterior_covariance(self, at: Floats) -> Floats:
        """Return the curve's posterior covariance at increasing points, for noise variance 1."""
        # The points join the cells as places that carry no information of their own.
        places = np.concatenate([self._centres, scaled(self.sample, at)])
        order = np.argsort(places, kind="stable")
        mass, slope_mass = (np.pad(m, (0, len(at)))[order] for m in (self._mass, self._slope_mass))
        slots = np.flatnonzero(order >= len(self._centres))
        reach = SplineReach(SplineFilter(np.diff(places[order]), mass, slope_mass, self._lam))
        # Each load is on the value at one end of a piece: the left one, but for the last place.
        left, shares = np.minimum(slots, len(places) - 2), np.zeros((2, 2, len(at)))
        shares[slots - left, 0, np.arange(len(at))] = 1
        return reach.between((left, shares), (left, shares))

    @cached_property
    def _reach(self) -> SplineReach:
        return SplineReach(self._filter)

    def curve(self, y: Floats) -> Curve:
        sums, cells = self.sample.sums(y), self._cells
        loads = np.array([np.add.reduceat(s, cells.starts) for s in (sums, sums * cells.offsets)])
        states = self._filter.solve(loads[..., None])

        def evaluate(at: Floats, order: int) -> Floats:
            left, shares = self._hermite(at, order)
            ends = np.stack([states[:, left, 0], states[:, left + 1, 0]])
            return np.asarray((shares * ends).sum(axis=(0, 1)) / self.sample.span**order)

        return Curve(
            lambda: self._at_values(states)[:, 0],
            lambda at: evaluate(at, 0),
            lambda at: evaluate(at, 1),
        )

    @cached_property
    def leverages(self) -> Floats:
        solved, d = self._filter, self._cells.offsets
        parts = [solved.value_variance, solved.covariance, solved.slope_variance]
        value, both, slope = np.repeat(parts, self._cells.sizes, axis=1)
        own = value + d * (2 * both + d * slope)
        return read_only(own[self.sample.place] * self.sample.weights)

    @cached_property
    def df(self) -> float:
        return self._trace(self._filter)

    @cached_property
    def variance_df(self) -> float:
        # The eigenvalues are 1 / (1 + lam d), so tr S² = tr S + d(tr S) / d(log lam).
        step = 1e-4
        up, down = (self._trace(self._solved(self._lam * exp(s))) for s in (step, -step))
        return self.df + (up - down) / (2 * step)

    def _solved(self, lam: float) -> SplineFilter:
        return SplineFilter(np.diff(self._centres), self._mass, self._slope_mass, lam)

    def _trace(self, solved: SplineFilter) -> float:
        return float(self._mass @ solved.value_variance + self._slope_mass @ solved.slope_variance)

    def _at_values(self, states: Floats) -> Floats:
        value, slope = states.repeat(self._cells.sizes, axis=1)
        return np.asarray(value + self._cells.offsets[:, None] * slope)

    def _hermite(self, at: Floats, order: int) -> tuple[Indices, Floats]:
        """Return each point's piece, and the weights of the value and slope at its two ends."""
        t, centres = scaled(self.sample, at), self._centres
        inside = np.clip(t, centres[0], centres[-1])
        left = np.maximum(np.searchsorted(centres, inside) - 1, 0)
        gap = centres[left + 1] - centres[left]
        # Two x can be so close that scaling makes them one; the piece's left end then serves.
        gap[gap == 0] = 1
        s = (inside - centres[left]) / gap
        r = 1 - s
        if order:
            bend = 6 * s * r / gap
            return left, np.array([[-bend, r * (1 - 3 * s)], [bend, s * (1 - 3 * r)]])
        beyond = t - inside
        return left, np.array(
            [
                [r * r * (1 + 2 * s), gap * s * r * r + np.minimum(beyond, 0)],
                [s * s * (1 + 2 * r), np.maximum(beyond, 0) - gap * s * s * r],
            ]
        )
