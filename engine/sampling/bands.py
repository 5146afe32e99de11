"""Fits and confidence intervals from repeated samples of a known curve, on the same x."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtr, ndtri

from ..arrays import Floats, Mask, Result, as_floats
from ..errors import Refusal
from ..noise.model import known_noise
from ..progress import tracked
from ..risk import PointwiseRisk
from ..smoothers.linear import Smoother
from ..truths import KnownCurve, KnownNoise
from .estimates import RepeatedEstimates

# Without noise an interval has no width, and rounding must not decide whether it holds the truth.
_ROUNDING = 1e-9


def numbered_responses(
    truth: KnownCurve, noise: KnownNoise, x: Floats, seed: int, numbers: Sequence[int]
) -> Floats:
    """Return a row of responses for each number: the true curve at x, plus independent noise."""
    each = tracked(numbers, "Drawing the samples")
    return np.asarray(truth(x) + [noise.draw(x, seed, number) for number in each])


@dataclass(frozen=True, eq=False)
class KnownNoiseBand(Result):
    """A pointwise confidence band that uses the true noise: the fit ± z standard deviations.

    The fit is a weighted sum of normal responses, so the coverage of this band is known exactly.
    Where the fit is undefined, so are the band and its coverage.
    """

    weights: Floats
    """The weight of each observation in the fit, with a row for each point."""
    risk: PointwiseRisk
    multiple: float

    @property
    def half_width(self) -> Floats:
        return self.multiple * self.risk.sd

    @property
    def coverage(self) -> Floats:
        """The probability, at each point, that the band contains the true curve."""
        shift = np.abs(self.risk.bias) / np.maximum(self.risk.sd, 1e-300)
        reach = self._reach / np.maximum(self.risk.sd, 1e-300)
        return np.asarray(ndtr(reach - shift) - ndtr(-reach - shift))

    def fits(self, responses: Floats) -> RepeatedEstimates:
        """Return the fit to each row of responses."""
        return RepeatedEstimates(responses @ self.weights.T)

    def contains_truth(self, fits: RepeatedEstimates) -> Mask:
        """Return, for each fit and each point, whether the band around it contains the truth."""
        return np.asarray(np.abs(fits.values - self.risk.truth) <= self._reach)

    @property
    def _reach(self) -> Floats:
        return np.maximum(self.half_width, _ROUNDING)


def known_noise_band(
    smoother: Smoother[Any],
    truth: KnownCurve,
    noise: KnownNoise,
    at: ArrayLike,
    level: float = 0.95,
) -> KnownNoiseBand:
    """Return the band that a smoother has at some points, for any response with this noise."""
    if not 0 < level < 1:
        raise Refusal(f"level must lie between 0 and 1, not {level:g}.")
    points = as_floats(at)
    risk = smoother.risk(truth, known_noise(smoother.sample, noise), points)
    return KnownNoiseBand(smoother.weights(points), risk, float(ndtri((1 + level) / 2)))


def usual_counts(trials: int, probability: float, share: float = 0.95) -> tuple[int, int]:
    """Return the range that holds a binomial count at least this `share` of the time.

    >>> usual_counts(60, 0.95)
    (53, 60)
    """
    at_most = bdtr(np.arange(trials + 1), trials, probability)
    low, high = np.searchsorted(at_most, [(1 - share) / 2, (1 + share) / 2])
    return int(low), int(high)
