"""Pointwise and simultaneous bands for a smoother's mean curve, under a noise model."""

from dataclasses import dataclass, replace
from math import pi

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import stdtr, stdtrit

from ..arrays import Floats, Result, as_floats
from ..errors import Refusal
from ..noise.estimation import estimate_noise
from ..noise.model import Noise
from .linear import Fit
from .spread import Spread


@dataclass(frozen=True, eq=False)
class Bands(Result):
    """The fit, less and plus multiples of its standard error. Neither band allows for bias."""

    at: Floats
    fit: Floats
    standard_error: Floats
    pointwise_multiple: float
    simultaneous_multiple: float
    noise: Noise

    @property
    def pointwise(self) -> tuple[Floats, Floats]:
        """Holds the mean curve at each point by itself."""
        return self._around(self.pointwise_multiple)

    @property
    def simultaneous(self) -> tuple[Floats, Floats]:
        """Holds the mean curve from the least of the points to the greatest."""
        return self._around(self.simultaneous_multiple)

    def around(self, at: Floats, fit: Floats) -> "Bands":
        """On a finer grid of the same fit, with the standard error interpolated."""
        return replace(
            self, at=at, fit=fit, standard_error=np.interp(at, self.at, self.standard_error)
        )

    def _around(self, multiple: float) -> tuple[Floats, Floats]:
        return self.fit - multiple * self.standard_error, self.fit + multiple * self.standard_error


def bands(fit: Fit, at: ArrayLike, noise: Noise | None = None, level: float = 0.95) -> Bands:
    """Both bands, on points that should lie close enough to draw the curve.

    Without `noise`, its model is chosen from the data. Its size is not taken from this fit's
    residuals, which a smooth fit's bias would inflate.
    """
    points = as_floats(at)
    noise = noise or estimate_noise(fit.smoother.sample, fit.smoother.sample.as_given(fit.y))
    return bands_from(fit.predict(points), Spread(fit.smoother, points), noise, level)


def bands_from(curve: Floats, spread: Spread, noise: Noise, level: float) -> Bands:
    """The same, for many fits that share one `spread`."""
    if not 0 < level < 1:
        raise Refusal(f"level must lie between 0 and 1, not {level:g}.")
    error, df = np.sqrt(spread.variance(noise)), noise.df
    pointwise = float(stdtrit(df, (1 + level) / 2))
    whole = _tube_multiple(spread.tube_length(noise), df, level, pointwise)
    return Bands(spread.at, curve, error, pointwise, whole, noise)


def _tube_multiple(length: float, df: float, level: float, pointwise: float) -> float:
    """Sun and Loader's (1994) bound: the chance of a miss at one end or of leaving later."""

    def excess(c: float) -> float:
        crossing = np.exp(-c * c / 2 if np.isinf(df) else -df / 2 * np.log1p(c * c / df))
        return float(2 * stdtr(df, -c) + length / pi * crossing - (1 - level))

    return float(brentq(excess, 0.99 * pointwise, 1e9))
