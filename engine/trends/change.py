"""Where a trend really rises or falls, and where it turns."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..additive.fit import AdditiveFit
from ..arrays import Floats, Result
from .estimate import CurveEstimate, Range, positive_ranges, zero_crossings
from .fit import TrendFit

BIAS_SHARE = 0.2
_STEP = 0.01


@dataclass(frozen=True)
class TurningPoint:
    """A peak or a trough between a significant rise and a significant fall.

    The 95% interval for its position holds each x there at which the slope may be 0.
    """

    is_peak: bool
    x: float
    lower: float
    upper: float
    height: float
    """On the scale of y."""


@dataclass(frozen=True, eq=False)
class TrendChange(Result):
    """A trend, and its slope on the scale of the link, at the same points."""

    curve: CurveEstimate
    slope: CurveEstimate

    @property
    def rising(self) -> list[Range]:
        """The ranges of x where the slope's simultaneous band lies above 0."""
        return self.slope.above

    @property
    def falling(self) -> list[Range]:
        return self.slope.below

    @property
    def slope_in_y(self) -> tuple[Floats, Floats, Floats]:
        """The slope in units of y for one unit of x, and the ends of its simultaneous band."""
        factor = self.curve.distribution.slope(self.curve.linear)
        lower, upper = self.slope.simultaneous
        return factor * self.slope.linear, factor * lower, factor * upper

    @property
    def turning_points(self) -> list[TurningPoint]:
        stretches = sorted([*((r, 1) for r in self.rising), *((r, -1) for r in self.falling)])
        return [
            self._turn(before[1], after[0], sign)
            for (before, sign), (after, next_sign) in pairwise(stretches)
            if sign != next_sign
        ]

    def _turn(self, start: float, end: float, sign: int) -> TurningPoint:
        at, slope = self.slope.at, self.slope
        near = slice(max(at.searchsorted(start) - 1, 0), at.searchsorted(end) + 1)
        x, slopes = at[near], sign * slope.linear[near]
        half_widths = slope.pointwise_multiple * slope.errors[near]
        flat = zero_crossings(x, slopes)
        best = float(flat[np.interp(flat, at, sign * self.curve.linear).argmax()])
        lower = positive_ranges(x, half_widths - slopes)[0][0]
        upper = positive_ranges(x, half_widths + slopes)[-1][1]
        height = float(np.interp(best, at, self.curve.fit))
        return TurningPoint(sign > 0, best, min(lower, best), max(upper, best), height)


def trend_change(fit: TrendFit, group: str = "") -> TrendChange:
    """Estimate the slope of a group's trend, with a band that holds over its whole range."""
    curve = fit.curve(group)
    step = _STEP * float(np.diff(curve.at).min()) + 1e3 * np.spacing(np.abs(curve.at).max())
    before, after = curve.at - step, curve.at + step
    rises = fit.functions(after, group) - fit.functions(before, group)
    slopes = rises / (after - before)[:, None]
    covariance = _slope_covariance(fit.additive)
    return TrendChange(
        curve, CurveEstimate.of(fit.additive, curve.at, slopes, curve.df, covariance)
    )


def _slope_covariance(fit: AdditiveFit) -> Floats:
    """The sampling covariance, plus a share of the posterior's allowance for smoothing bias.

    The whole allowance doubles a slope's error, for ripples too fine to see, and hides clear
    changes. With none, a flat curve is called rising too often, since REML bends it where the noise
    happens to. `benchmarks/trend_levels.py` measures the level that this share gives.
    """
    found, inverse = fit.uncertainty, fit.solution.inverse
    bias = found.dispersion * (inverse * fit.solution.penalties) @ inverse
    return found.given_lams - (1 - BIAS_SHARE) * bias
