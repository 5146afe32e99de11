"""The linear smoother: settings, bound to x, give a map from y to a curve.

A new family writes `Smoother.weights` and nothing else. It may then override any other member
with a faster way to the same numbers; the contract suite checks each against the dense matrix.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, as_floats, blocks, evenly_picked, read_only
from ..distributions import Distribution, Gaussian
from ..errors import Notice, Refusal, quoted
from ..lazy import cached_property
from ..noise.estimation import noise_in_rows
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve
from ..response import Response
from ..risk import PointwiseRisk
from ..rows import RowsUsed
from ..sample import Column, Sample
from ..summaries import facts, significant, summary
from .at_nodes import AtNodes, NodeFit
from .bands import ConfidenceBands, bands_from
from .equivalent_kernel import EquivalentKernel
from .spread import FitVariance

_CELLS_AT_ONCE = 2_000_000
# Closer to 1 than this, a leverage leaves no digits in a leave-one-out residual.
_FULL_LEVERAGE = 1 - 1e-9

_Family = TypeVar("_Family", bound="Family", covariant=True)


class Family(ABC):
    """Frozen settings of a smoother. They hold no data."""

    @abstractmethod
    def bind(self, sample: Sample) -> "Smoother[Family]":
        """Make the smoother for a prepared sample."""

    @property
    def is_continuous(self) -> bool:
        """Whether the weights have no jumps along x, so that close observations can be pooled."""
        return False

    def on(self, x: Column) -> "Smoother[Family]":
        """Return the linear map that these settings make on `x`."""
        return self.bind(Sample.of(x))

    def fit(self, x: Column, y: ArrayLike) -> "Fit":
        """Short for `on(x).fit(y)`."""
        return self.on(x).fit(y)


@dataclass(frozen=True, eq=False)
class Curve:
    """A fitted function: its values at the sample's distinct x, and a way to get it elsewhere."""

    at_values: Callable[[], Floats]
    predict: Callable[[Floats], Floats]
    derivative: Callable[[Floats], Floats]


class Smoother(ABC, Generic[_Family]):
    """A linear map from y to a curve. It depends only on x."""

    notices: tuple[Notice, ...] = ()
    shares_work = False
    """Whether close values of x share a knot or an anchor, as they may in a large sample."""

    def __init__(self, family: _Family, sample: Sample) -> None:
        self.family = family
        self.sample = sample

    @abstractmethod
    def weights(self, at: ArrayLike) -> Floats:
        """Return the equivalent kernels, with a row for each point and a column for each row used.

        A point with too little data gets a row of NaN.
        """

    def curve(self, y: Floats) -> Curve:
        """Apply the map to the y of the rows used."""

        def predict(at: Floats) -> Floats:
            return np.concatenate([weights @ y for _, weights in self._weight_blocks(at)])

        def derivative(at: Floats) -> Floats:
            step = 1e-5 * self.sample.span
            return (predict(at + step) - predict(at - step)) / (2 * step)

        return Curve(lambda: predict(self.sample.values), predict, derivative)

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        """Return the weight that an observation at each place has in the fit at each of `at`."""
        sample = self.sample
        above = np.searchsorted(sample.ordered, places).clip(0, sample.n - 1)
        rows = sample.order[above]
        return np.vstack([w[:, rows] for _, w in self._weight_blocks(at)]) / sample.weights[rows]

    def cell_weights(self, at: Floats) -> Floats:
        """Return the total weight of each of the sample's cells."""
        return self.unit_weights(at, self.sample.cells.centres) * self.sample.cells.mass

    def apply(self, responses: Floats, at: Floats) -> Floats:
        """Return a fitted curve for each row of `responses`."""
        return np.hstack([responses @ weights.T for _, weights in self._weight_blocks(at)])

    def matrix(self, most: int) -> tuple[Indices, Floats]:
        """Return ranks, and S at those ranks of x. A large S is thinned to `most` rows."""
        ranks = evenly_picked(self.sample.n, most)
        x, rows = self.sample.ordered[ranks], self.sample.order[ranks]
        return ranks, self.unit_weights(x, x) * self.sample.weights[rows]

    def weight_norms(self, at: ArrayLike) -> Floats:
        """Return the variance of the fit at each point, for noise of variance 1 / weight."""
        spread = 1 / self.sample.weights
        return np.concatenate([w**2 @ spread for _, w in self._weight_blocks(as_floats(at))])

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of the smoother matrix S: each row's weight in its own fitted value."""
        parts = [w[:, rows].diagonal() for rows, w in self._weight_blocks(self.sample.x)]
        return read_only(np.concatenate(parts))

    @cached_property
    def at_nodes(self) -> AtNodes | None:
        """The smoother at a large sample's nodes, if those can stand for the rows in its sums."""
        return None

    @cached_property
    def df(self) -> float:
        """The degrees of freedom, tr S."""
        return float((self.at_nodes or self).leverages.sum())

    @cached_property
    def variance_df(self) -> float:
        """The degrees of freedom for the variance, tr S'S."""
        return float(self.sample.mass @ self.weight_norms(self.sample.values))

    @property
    def residual_df(self) -> float:
        """The residual degrees of freedom, n - 2 tr S + tr S'S."""
        return self.sample.n - 2 * self.df + self.variance_df

    @cached_property
    def residual_df_squares(self) -> float:
        """The trace of the square of (I - S)(I - S)'. It needs the whole of S."""
        root = np.sqrt(self.sample.weights)
        leftover = np.eye(self.sample.n) - root[:, None] * self.weights(self.sample.x) / root
        return float(np.sum((leftover @ leftover.T) ** 2))

    @property
    def held_out(self) -> "Smoother[Family]":
        """The smoother on which the leave-one-out shortcut equals a real refit without the row."""
        return self

    def equivalent_kernel(self, at: float) -> EquivalentKernel | None:
        """Return the weights at one point, or None if too few observations are near it."""
        weights = self.weights(at)[0]
        return None if np.isnan(weights).any() else EquivalentKernel(at, self.sample.x, weights)

    def fit(self, y: ArrayLike) -> "Fit":
        """Smooth `y`, which has a value or a blank for each x given."""
        sample, response = self.sample.paired_with(y)
        return Fit(self if sample is self.sample else self.family.bind(sample), response)

    def risk(
        self, truth: Callable[[Floats], Floats], noise: Noise | float, at: ArrayLike
    ) -> PointwiseRisk:
        """Return the exact mean and variance of the fit. `noise` is a noise model or an SD."""
        points = as_floats(at)
        mean, spread = self.curve(truth(self.sample.x)).predict(points), FitVariance(self, points)
        variance = spread.variance(noise) if isinstance(noise, Noise) else noise**2 * spread.norms
        return PointwiseRisk(points, truth(points), mean, variance)

    def bias(self, truth: Callable[[Floats], Floats], at: ArrayLike) -> Floats:
        """Return the expected fit minus the true curve at each point."""
        points = as_floats(at)
        return self.curve(truth(self.sample.x)).predict(points) - truth(points)

    def first_moments(self, at: ArrayLike) -> Floats:
        """Return the bias at each point if the true curve is a line of slope 1."""
        return self.bias(lambda x: x - self.sample.median, at)

    def _weight_blocks(self, at: Floats) -> Iterator[tuple[slice, Floats]]:
        for block in blocks(len(at), _CELLS_AT_ONCE // self.sample.n):
            yield block, self.weights(at[block])


@dataclass(frozen=True, eq=False)
class Fit(Result):
    """A smoother applied to y. Each figure is computed when it is first asked for."""

    smoother: Smoother[Family]
    y: Floats
    """The response in the rows used."""
    distribution: Distribution = field(default=Gaussian(), kw_only=True)

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Family": self.distribution.described(),
            "Degrees of freedom": f"{self.df:.2f}",
            "R-squared": f"{self.r_squared:.3f}",
            "GCV": significant(self.gcv),
        }
        title = f"{self.smoother.family!r}, fitted on {quoted(self.smoother.sample.name)}"
        return summary(facts(title, about), notices=self.smoother.notices)

    @property
    def rows(self) -> RowsUsed:
        return self.smoother.sample.rows

    @property
    def df(self) -> float:
        return self.smoother.df

    def predict(self, at: ArrayLike) -> Floats:
        """Return the curve at any points. It is NaN where too few observations are near."""
        return self._level + self._curve.predict(as_floats(at))

    def mean(self, at: ArrayLike) -> Floats:
        """Return the curve on the scale of y, after the inverse link and any bounds."""
        return self.distribution.mean(self.predict(at))

    def derivative(self, at: ArrayLike) -> Floats:
        """Return the slope of `mean`, or for a local fit the slope of the local polynomial."""
        slopes = self._curve.derivative(as_floats(at))
        if isinstance(self.distribution, Gaussian):
            linear = self.predict(at)
            is_cut_off = (linear < self.distribution.lower) | (linear > self.distribution.upper)
            return np.where(is_cut_off, 0, slopes)
        return slopes * self.distribution.slope(self.predict(at))

    @property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @cached_property
    def residuals(self) -> Floats:
        return read_only(self._centred - self.smoother.sample.at_rows(self._curve.at_values()))

    @property
    def weighted_residuals(self) -> Floats:
        """The residuals times the square roots of their weights, which equalises their variance."""
        return self.residuals * np.sqrt(self.smoother.sample.weights)

    @cached_property
    def rss(self) -> float:
        """The weighted residual sum of squares."""
        if self._at_nodes:
            return float(self._at_nodes.squares.sum())
        return float(self.smoother.sample.weights @ self.residuals**2)

    @property
    def r_squared(self) -> float:
        """The proportion of variance explained, 1 - var(residual) / var(y)."""
        sample, whole = self.smoother.sample, self._response.total_squares
        if not whole:
            return np.nan
        total = self._at_nodes.residual_sum if self._at_nodes else sample.weights @ self.residuals
        return float(1 - (self.rss - total**2 / sample.total) / whole)

    @property
    def gcv(self) -> float:
        """The GCV score, n RSS / (n - df)². It is infinite if the curve interpolates the data."""
        n = len(self.y)
        return n * self.rss / (n - self.df) ** 2 if self.df < n * _FULL_LEVERAGE else np.inf

    @cached_property
    def loo(self) -> float:
        """The mean squared leave-one-out residual; infinite if a row cannot be predicted."""
        if at_nodes := self._held_out._at_nodes:
            return at_nodes.loo(_FULL_LEVERAGE)
        return float(self.loo_errors.mean())

    @cached_property
    def loo_errors(self) -> Floats:
        """Each row's weighted squared residual from a refit without it."""
        fit, smoother = self._held_out, self.smoother.held_out
        if fit._at_nodes:
            return read_only(fit._at_nodes.loo_errors(_FULL_LEVERAGE))
        if not (smoother.leverages < _FULL_LEVERAGE).all():
            return read_only(np.full(len(self.y), np.inf))
        return read_only(smoother.sample.weights * (fit.residuals / (1 - smoother.leverages)) ** 2)

    @property
    def sigma(self) -> float:
        """The residual standard deviation, with the divisor n - 2 tr S + tr S'S."""
        return self._noise(self.smoother.residual_df)

    @property
    def sigma_by_df(self) -> float:
        """The residual standard deviation, with the divisor n - tr S."""
        return self._noise(len(self.y) - self.df)

    def standard_error(self, at: ArrayLike, sigma: float | None = None) -> Floats:
        """Return the standard error as R gives it, for independent noise of constant variance."""
        return (self.sigma if sigma is None else sigma) * np.sqrt(self.smoother.weight_norms(at))

    def band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the pointwise confidence band, under the noise model that the data suggest."""
        return bands(self, at, level=level).pointwise

    def _noise(self, divisor: float) -> float:
        if divisor < len(self.y) * (1 - _FULL_LEVERAGE):
            raise Refusal(
                f"The curve fitted on {quoted(self.smoother.sample.name)} passes through every "
                "observation, so the noise cannot be estimated. Increase the smoothing."
            )
        return float(np.sqrt(self.rss / divisor))

    @property
    def _held_out(self) -> "Fit":
        smoother = self.smoother.held_out
        return self if smoother is self.smoother else Fit(smoother, self.y)

    @cached_property
    def _at_nodes(self) -> NodeFit | None:
        at_nodes = self.smoother.at_nodes
        return NodeFit(at_nodes, self.smoother.sample, self._centred) if at_nodes else None

    @cached_property
    def _response(self) -> Response:
        return self.smoother.sample.response(self.y)

    @property
    def _level(self) -> float:
        return self._response.level

    @property
    def _centred(self) -> Floats:
        return self._response.centred

    @cached_property
    def _curve(self) -> Curve:
        return self.smoother.curve(self._centred)


def bands(
    fit: Fit,
    at: ArrayLike,
    noise: Noise | None = None,
    level: float = 0.95,
    *,
    reference: ReferenceCurve | None = None,
) -> ConfidenceBands:
    """Return pointwise and simultaneous bands, at points close enough together to draw the curve.

    Without `noise`, its model is chosen from the data. Its size is not taken from this fit's
    residuals, which a smooth fit's bias would inflate. With a `reference` curve, the standard error
    includes the bias that the smoother is expected to have.
    """
    points, sample = as_floats(at), fit.smoother.sample
    noise = noise or noise_in_rows(sample, fit.y)
    found = bands_from(
        fit.predict(points), FitVariance(fit.smoother, points), noise, level, reference
    )
    return replace(found, distribution=fit.distribution)
