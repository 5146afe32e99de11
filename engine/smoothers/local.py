"""Local polynomial regression: a fixed bandwidth, or LOESS's nearest-neighbour window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from ..arrays import Floats
from ..errors import Refusal, counted, quoted, require_choice, require_positive
from ..kernels import kernel_named
from ..sample import Sample
from ..summation import EXACT_POINTS
from .gaussian_bins import MOST_BANDWIDTHS, GaussianBins
from .local_smoother import MANY_VALUES, LocalDraft, LocalFamily, LocalSmoother, positive_widths
from .loess_bins import LoessBins
from .moments import Bins
from .running_sums import RunningSums

_LEAST_SEARCHED_SPAN = 0.005
_MANY_ROWS, _STRIDE = 100_000, 64
# Under these counts of distinct values, and of rows in a window, bins would save nothing.
_FEWEST_FOR_A_LATTICE, _FEWEST_NEIGHBOURS = 150, 200


@dataclass(frozen=True)
class LocalPolynomial(LocalFamily):
    """A polynomial fitted around each point with one bandwidth. Degree 0 is Nadaraya-Watson.

    >>> LocalPolynomial(bandwidth=1, degree=1).fit([0, 1, 2, 4], [1, 3, 5, 9]).predict(3)
    array([7.])
    """

    bandwidth: float | None = None
    degree: int = 1
    kernel: str = "gaussian"

    parameter = label = "bandwidth"

    def __post_init__(self) -> None:
        require_choice("degree", self.degree, range(4))
        kernel_named(self.kernel)
        if self.bandwidth is not None:
            require_positive("bandwidth", self.bandwidth)

    def bandwidths(self, sample: Sample, at: Floats) -> Floats:
        return np.full(len(at), self.value)

    def bins(self, sample: Sample) -> Bins | None:
        # Small samples are exact, and the moments of a higher degree would cost them digits.
        pays = len(sample.values) > (_FEWEST_FOR_A_LATTICE if self.degree < 2 else EXACT_POINTS)
        if pays and self.kernel == "gaussian" and 0.1 < sample.span / self.value < MOST_BANDWIDTHS:
            return GaussianBins(sample, self.value, exact=len(sample.values) <= EXACT_POINTS)
        if self.kernel == "uniform" and len(sample.values) > EXACT_POINTS:
            return RunningSums(sample, self.value)
        return None

    def bind(self, sample: Sample) -> LocalSmoother:
        sample.require_bandwidth(self.value)
        return super().bind(sample)

    def draft(self, sample: Sample) -> LocalSmoother | None:
        if len(sample.values) <= MANY_VALUES:
            return None
        sample.require_bandwidth(self.value)
        return LocalDraft(self, sample)

    def with_value(self, value: float) -> "LocalPolynomial":
        return replace(self, bandwidth=value)

    def search_range(self, sample: Sample) -> tuple[float, float]:
        width = float(np.ptp(sample.extent.bulk)) * kernel_named(self.kernel).gaussian_ratio
        return width / min(len(sample.values), 300) / 1.5, width


@dataclass(frozen=True)
class Loess(LocalFamily):
    """A polynomial fitted to the nearest `span` of the rows, with tricube weights.

    The window reaches the floor(n span)-th nearest x. One of zero width averages its ties.
    """

    span: float = 0.3
    degree: int = 1

    kernel = "tricube"
    parameter = label = "span"

    def __post_init__(self) -> None:
        if self.degree == 3:
            raise Refusal("LOESS has no cubic fit. Lower the degree, or choose the kernel method.")
        require_choice("degree", self.degree, range(3))
        if not 0 < self.span <= 1:
            raise Refusal(f"span must be greater than 0 and at most 1, not {self.span:g}.")

    def with_value(self, value: float) -> "Loess":
        return replace(self, span=value)

    def search_range(self, sample: Sample) -> tuple[float, float]:
        return min(max(self.smallest_span(sample.n), _LEAST_SEARCHED_SPAN), 1), 1.0

    def steps(self, sample: Sample) -> Floats:
        return (
            np.arange(ceil(self.search_range(sample)[0] * sample.n - 1e-7), sample.n + 1) / sample.n
        )

    def neighbours(self, n: int) -> int:
        """Return how many of n observations each window contains."""
        return int(n * self.span + 1e-7)  # 0.29 * 100 falls just short of 29

    def smallest_span(self, n: int) -> float:
        """Return the smallest span that gives enough observations a weight for this degree."""
        return (self.degree + 3) / n

    def bind(self, sample: Sample) -> LocalSmoother:
        least = self.degree + 2
        if self.neighbours(sample.n) < least:
            remedy = "Increase the span" if sample.n >= least else "Add observations"
            window = counted(self.neighbours(sample.n), "observation")
            raise Refusal(
                f"A span of {self.span:g} puts {window} of {quoted(sample.name)} in each window, "
                f"but degree {self.degree} needs at least {least}. {remedy} or lower the degree."
            )
        return super().bind(sample)

    def bandwidths(self, sample: Sample, at: Floats) -> Floats:
        return kth_distance(sample, self.neighbours(sample.n), at)

    def bins(self, sample: Sample) -> Bins | None:
        if len(sample.values) <= EXACT_POINTS or self.neighbours(sample.n) < _FEWEST_NEIGHBOURS:
            return None
        widths = distance_to_kth(sample, self.neighbours(sample.n))
        return LoessBins(sample, self.span, lambda at: positive_widths(widths(at), sample))

    def without_a_row(self, sample: Sample) -> "Loess":
        count = self.neighbours(sample.n - 1) + 1
        return self if count == self.neighbours(sample.n) else replace(self, span=count / sample.n)


def kth_distance(sample: Sample, count: int, at: Floats) -> Floats:
    """Return the distance from each point to its `count`-th nearest observation."""
    return distance_to_kth(sample, count)(at)


def distance_to_kth(sample: Sample, count: int) -> Callable[[Floats], Floats]:
    """Return `kth_distance` as a function of the points, for repeated use."""
    x = sample.ordered
    # The nearest rows are a run of the sorted x, which moves on as `at` passes each midpoint.
    stride = _STRIDE if len(x) > _MANY_ROWS else 1
    twice_midpoints = x[:-count:stride] + x[count::stride]

    def distance(at: Floats) -> Floats:
        first = np.searchsorted(twice_midpoints, twice := 2 * at)
        if stride > 1:  # bisection finds the midpoint among those that were skipped
            first, step = np.maximum((first - 1) * stride, 0), stride
            while step := step // 2:
                middle = first + step
                is_passed = (
                    x.take(middle, mode="clip") + x.take(middle + count, mode="clip") < twice
                )
                first += step * is_passed
            first += x.take(first, mode="clip") + x.take(first + count, mode="clip") < twice
            first = np.minimum(first, len(x) - count)
        return np.asarray(np.maximum(at - x[first], x[first + count - 1] - at))

    return distance
