"""A curve that is a linear map of a fit's coefficients: a trend, a difference or a slope."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from ..additive.fit import AdditiveFit
from ..additive.uncertainty import LEVEL
from ..arrays import Floats, Result
from ..distributions import Distribution, Gamma, Gaussian
from ..lazy import cached_property
from ..tube import chance_beyond, tube_multiple

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class CurveEstimate(Result):
    """Estimates on the scale of the link. `fit` and the bands are on that of `distribution`."""

    at: Floats
    linear: Floats
    errors: Floats
    df: float
    """That of Student's t."""
    length: float
    """That of the tube formula. It grows with the number of independent pieces of the curve."""
    distribution: Distribution = Gaussian()
    level: float = LEVEL

    @staticmethod
    def of(
        fit: AdditiveFit, at: Floats, functions: Floats, df: float, covariance: Floats | None = None
    ) -> "CurveEstimate":
        """`functions` has a row for each point, which multiplies the coefficients.

        Their `covariance` is by default that of the fit's own bands.
        """
        spread = functions @ (fit.uncertainty.covariance if covariance is None else covariance)
        errors = np.sqrt(np.vecdot(spread, functions).clip(1e-300))
        neighbours = np.vecdot(spread[1:], functions[:-1]) / (errors[1:] * errors[:-1])
        length = float(np.arccos(neighbours.clip(-1, 1)).sum())
        return CurveEstimate(at, functions @ fit.solution.coefficients, errors, df, length)

    @property
    def fit(self) -> Floats:
        return self.distribution.mean(self.linear)

    @property
    def as_ratio(self) -> "CurveEstimate":
        """The same estimates exponentiated, which turns a difference of logs into a ratio."""
        return replace(self, distribution=Gamma())

    @property
    def standard_errors(self) -> Floats:
        """Those of `fit`, by the delta method."""
        return self.errors * self.distribution.slope(self.linear)

    @property
    def pointwise_multiple(self) -> float:
        return float(stdtrit(self.df, (1 + self.level) / 2))

    @cached_property
    def simultaneous_multiple(self) -> float:
        return tube_multiple(self.length, self.df, self.level)

    @property
    def pointwise(self) -> tuple[Floats, Floats]:
        """The band that holds the curve at each point by itself."""
        return self.distribution.interval(self.linear, self.pointwise_multiple * self.errors)

    @property
    def simultaneous(self) -> tuple[Floats, Floats]:
        """The band that holds the whole curve."""
        return self.distribution.interval(self.linear, self.simultaneous_multiple * self.errors)

    @property
    def p_value(self) -> float:
        """That of the test that `linear` is 0 everywhere. It agrees with the simultaneous band."""
        return chance_beyond(float(np.abs(self.linear / self.errors).max()), self.length, self.df)

    @property
    def above(self) -> list[Range]:
        """The ranges where the simultaneous band of `linear` lies above 0."""
        return positive_ranges(self.at, self.linear - self.simultaneous_multiple * self.errors)

    @property
    def below(self) -> list[Range]:
        return positive_ranges(self.at, -self.linear - self.simultaneous_multiple * self.errors)


def zero_crossings(at: Floats, values: Floats) -> Floats:
    """Where a curve passes from one side of 0 to the other, by linear interpolation."""
    before = np.flatnonzero(np.diff(values > 0))
    shares = values[before] / (values[before] - values[before + 1])
    return at[before] + shares * (at[before + 1] - at[before])


def positive_ranges(at: Floats, values: Floats) -> list[Range]:
    """Return the ranges of x over which a curve is above 0.

    >>> positive_ranges(np.arange(4.0), np.array([1.0, -1, -1, 3]))
    [(0.0, 0.5), (2.25, 3.0)]
    """
    first, last = (at[[end]][values[[end]] > 0] for end in (0, -1))
    ends = np.concatenate([first, zero_crossings(at, values), last]).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))
