"""Pointwise and simultaneous bands for a smoother's curve, under a noise model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Result
from ..distributions import Distribution, Gaussian
from ..errors import Refusal
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve
from ..tube import tube_multiple
from .spread import FitVariance


@dataclass(frozen=True, eq=False)
class ConfidenceBands(Result):
    """The fit plus and minus multiples of its standard error, on the scale of the link.

    They are for the true curve if that error includes the bias, and otherwise for the mean of the
    smoother's curves over many samples.
    """

    at: Floats
    linear: Floats
    """The fit on the scale of the link."""
    linear_error: Floats
    """Its standard error."""
    pointwise_multiple: float
    simultaneous_multiple: float
    noise: Noise
    distribution: Distribution = Gaussian()

    @property
    def fit(self) -> Floats:
        return self.distribution.mean(self.linear)

    @property
    def standard_error(self) -> Floats:
        """The standard error on the scale of y, by the delta method."""
        return self.linear_error * self.distribution.slope(self.linear)

    @property
    def noise_sd(self) -> Floats:
        """The standard deviation of one observation of weight 1, on the scale of y."""
        return self.noise.sd(self.at) * np.sqrt(self.distribution.variance(self.linear))

    @property
    def pointwise(self) -> tuple[Floats, Floats]:
        """The lower and upper limits of the band for each point separately."""
        return self.distribution.interval(self.linear, self.pointwise_multiple * self.linear_error)

    @property
    def simultaneous(self) -> tuple[Floats, Floats]:
        """The lower and upper limits of the band for the whole range of the points at once."""
        half_width = self.simultaneous_multiple * self.linear_error
        return self.distribution.interval(self.linear, half_width)

    def around(self, at: Floats, linear: Floats) -> "ConfidenceBands":
        """Return the bands on a finer grid of the same fit, with interpolated standard errors."""
        error = np.interp(at, self.at, self.linear_error)
        return replace(self, at=at, linear=linear, linear_error=error)


def bands_from(
    curve: Floats,
    spread: FitVariance,
    noise: Noise,
    level: float,
    reference: ReferenceCurve | None = None,
) -> ConfidenceBands:
    """Return both bands around a fitted curve. Fits of one smoother can share one `spread`."""
    if not 0 < level < 1:
        raise Refusal(f"level must lie between 0 and 1, not {level:g}.")
    squared_bias = spread.squared_bias(reference) if reference else 0
    error, df = np.sqrt(spread.variance(noise) + squared_bias), noise.df
    pointwise = float(stdtrit(df, (1 + level) / 2))
    whole = tube_multiple(spread.tube_length(noise), df, level)
    return ConfidenceBands(spread.at, curve, error, pointwise, whole, noise)
