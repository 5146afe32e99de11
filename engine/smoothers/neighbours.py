"""k-nearest-neighbour regression: the unweighted mean of the nearest observations."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, as_floats
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..sample import Sample
from .at_nodes import AtNodes
from .linear import Curve
from .local import kth_distance
from .local_smoother import OWN_WEIGHT, LocalFamily, LocalSmoother

_FAINT = 1e-8


@dataclass(frozen=True)
class NearestNeighbours(LocalFamily):
    """The mean of the k nearest rows, and of every other row as near as the k-th.

    >>> NearestNeighbours(2).fit([0, 1, 2, 9], [1, 2, 6, 50]).predict(1)
    array([3.])
    """

    k: int | None = None

    degree, kernel = 0, "uniform"
    parameter = label = "k"

    def __post_init__(self) -> None:
        if self.k is not None and not (self.k >= 1 and self.k == int(self.k)):
            raise Refusal(f"k must be a whole number of at least 1, not {self.k}.")

    def with_value(self, value: float) -> "NearestNeighbours":
        return replace(self, k=max(round(value), 1))

    def search_range(self, sample: Sample) -> tuple[float, float]:
        return max(sample.n // 2000, 1), sample.n

    def steps(self, sample: Sample) -> Floats:
        return np.arange(self.search_range(sample)[0], sample.n + 1, dtype=np.float64)

    def grows_by(self, sample: Sample, part: Sample) -> float:
        return sample.n / part.n

    def bind(self, sample: Sample) -> "NeighbourMean":
        if self.value > sample.n:
            raise Refusal(
                f"k is {self.k:,}, but {quoted(sample.name)} has only {sample.n:,} observations. "
                "Lower k."
            )
        return NeighbourMean(self, sample)

    def bind_quickly(self, sample: Sample) -> "NeighbourMean":
        smoother = self.bind(sample)
        return _SummedAtNodes(self, sample) if sample.condensed else smoother

    def bandwidths(self, sample: Sample, at: Floats) -> Floats:
        distance = kth_distance(sample, int(self.value), at)
        # Decimal values that are equally far can differ in their last binary digits.
        rounding = 4 * np.spacing(np.abs(at) + distance)
        return distance + np.minimum(
            rounding + 1e-12 * (distance + sample.span), sample.resolution / 4
        )

    def without_a_row(self, sample: Sample) -> "NearestNeighbours":
        return replace(self, k=min(int(self.value) + 1, sample.n))


class NeighbourMean(LocalSmoother):
    """The k-NN smoother. Each window is a run of sorted values, so running totals give its mean."""

    def curve(self, y: Floats) -> Curve:
        totals, read = self._running_sums(y), self._fit_quantity(y)[0]

        def mean(at: Floats) -> Floats:
            first, stop = self._own_runs if at is self.sample.values else self._runs(at)
            means = (totals[stop] - totals[first]) / self._masses_in(first, stop)
            return self._refined_by_tree(means, read, at)

        return Curve(lambda: mean(self.sample.values), mean, np.zeros_like)

    def weight_norms(self, at: ArrayLike) -> Floats:
        first, stop = self._runs(points := as_floats(at))
        if not self.is_robust:
            return 1 / self._masses_in(first, stop)
        squares = self._running(self._row_weights * self.trust)
        sums = squares[stop] - squares[first]
        norms = np.where(sums > _FAINT * squares[-1], sums, np.nan)
        return self._refined_by_tree(norms / self._masses_in(first, stop) ** 2, self._norms, points)

    def _own_weights(self) -> Floats:
        return self._refined_by_tree(
            1 / self._masses_in(*self._own_runs), OWN_WEIGHT, self.sample.values
        )

    @cached_property
    def variance_df(self) -> float:
        if not self.is_robust:
            return self.df
        return float(self.sample.mass @ self.weight_norms(self.sample.values))

    @cached_property
    def _own_runs(self) -> tuple[Indices, Indices]:
        return self._runs(self.sample.values)

    def _runs(self, at: Floats) -> tuple[Indices, Indices]:
        values, reach = self.sample.values, self.family.bandwidths(self.sample, at)
        return np.searchsorted(values, at - reach), np.searchsorted(values, at + reach, "right")

    def _running(self, by_row: Floats) -> Floats:
        return np.append(0, self.sample.pool(by_row).cumsum())

    def _running_sums(self, y: Floats) -> Floats:
        return np.append(0, self.sample.sums(self.trust * y if self.is_robust else y).cumsum())

    @cached_property
    def _mass_below(self) -> Floats:
        return self._running(self._row_weights) if self.is_robust else self.sample.mass_below

    def _masses_in(self, first: Indices, stop: Indices) -> Floats:
        """Return each window's weight, or NaN if it is too small for running totals to measure."""
        masses = self._mass_below[stop] - self._mass_below[first]
        if not self.is_robust:
            return masses
        return np.where(masses > _FAINT * self._mass_below[-1], masses, np.nan)


class _SummedAtNodes(NeighbourMean):
    """The exact curve, with its df and errors summed over a large sample's nodes.

    The curve's jumps within each run are left out of those sums. That shows in the fourth digit
    at most, but it could change which k wins a search, so searches use the parent class.
    """

    @cached_property
    def at_nodes(self) -> AtNodes | None:
        sample, runs = self.sample, self.sample.runs
        first, stop = self._runs(runs.nodes)
        masses = self._masses_in(first, stop)

        def fitted(y: Floats) -> Floats:
            totals = np.append(0, sample.sums(y).cumsum())
            return (totals[stop] - totals[first]) / masses

        at_nodes = AtNodes(runs, runs.node_mass / masses, fitted)
        return at_nodes if at_nodes.is_accurate else None
