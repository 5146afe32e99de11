"""A smoother's degrees of freedom and exact error, across the range of its parameter."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf, log, nan

import numpy as np

from ..arrays import Floats, Result, evenly_picked
from ..errors import Refusal
from ..noise.model import Noise
from ..progress import tracked
from ..sample import Column, Sample
from .linear import Family, Smoother
from .selection import Tunable

RISK_POINTS, _MOST_CURVE_ROWS, _MOST_CORRECTIONS = 150, 4000, 4
_FINER_VALUES = 9
DF_TOLERANCE = 0.01
"""The share by which a matched smoother may miss the wanted df."""


@dataclass(frozen=True, eq=False)
class RiskSweep(Result):
    """For each value of the parameter, the exact error, averaged over the rows' x."""

    values: Floats
    df: Floats
    squared_bias: Floats
    variance: Floats

    @property
    def mse(self) -> Floats:
        return self.squared_bias + self.variance

    @property
    def best(self) -> int:
        """The index of the lowest MSE."""
        return int(np.argmin(np.where(np.isnan(self.mse), np.inf, self.mse)))

    def including(self, value: float, df: float, risk: tuple[float, float]) -> "RiskSweep":
        """Return the sweep with one more value of the parameter, whose `mean_risk` is known."""
        if value in self.values:
            return self
        place = np.searchsorted(self.values, value)
        old = self.values, self.df, self.squared_bias, self.variance
        pairs = zip(old, (value, df, *risk), strict=True)
        return RiskSweep(*(np.insert(column, place, new) for column, new in pairs))


def mean_risk(
    smoother: Smoother[Family], truth: Callable[[Floats], Floats], noise: Noise | float
) -> tuple[float, float]:
    """Return the squared bias and the variance, averaged over at most 150 of the observed x."""
    sample = smoother.sample
    rows = evenly_picked(2 * sample.n + 1, 2 * RISK_POINTS + 1)[1::2] // 2
    risk = smoother.risk(truth, noise, sample.ordered[rows])
    return float(risk.squared_bias.mean()), float(risk.variance.mean())


def risk_sweep(
    family: Tunable, x: Column, truth: Callable[[Floats], Floats], noise: Noise | float
) -> RiskSweep:
    """Compute `mean_risk` across the family's range, and more finely around its minimum.

    It is NaN where these x allow no fit.
    """
    sample = Sample.of(x)
    values, steps = family.swept(sample), family.steps(sample)

    def measured(value: float) -> tuple[float, tuple[float, float]]:
        try:
            smoother = family.with_value(value).bind(sample)
            return smoother.df, mean_risk(smoother, truth, noise)
        except Refusal:
            return nan, (nan, nan)

    found = [measured(value) for value in tracked(values, "Computing the bias and the variance")]
    df, risks = zip(*found, strict=True)
    sweep = RiskSweep(values, np.array(df), *np.transpose(risks))
    low, high = values[max(sweep.best - 1, 0)], values[min(sweep.best + 1, len(values) - 1)]
    finer = np.linspace(low, high, _FINER_VALUES)
    if steps is not None:
        finer = steps[np.searchsorted(steps, finer)]
    for value in np.setdiff1d(finer, values):
        sweep = sweep.including(value, *measured(value))
    return sweep


class DfCurve:
    """A family's df across its range, for matching many df quickly.

    It is taken on at most 4,000 rows, and what that misses is then corrected on all of them. Only
    the values that a bisection visits are ever fitted.
    """

    def __init__(self, family: Tunable, x: Column) -> None:
        self._family, self._sample = family, (sample := Sample.of(x))
        self._few = sample
        if sample.n > _MOST_CURVE_ROWS:
            self._few = sample.subset(sample.order[evenly_picked(sample.n, _MOST_CURVE_ROWS)])
        self._values = family.swept(self._few)[::-1].tolist()
        self._log_df: dict[float, float] = {}

    def smoother(self, df: float) -> Smoother[Family]:
        """Return the smoother within 1% of that df, or as near as the family's steps allow."""
        aim, shift, last_miss = log(df), 0.0, inf
        for _ in range(_MOST_CORRECTIONS):
            smoother = self._family.with_value(self._value_at(aim)).bind_quickly(self._sample)
            if abs(miss := log(smoother.df / df)) < DF_TOLERANCE:
                return smoother
            # By the secant, since the few rows' tails can give their curve another slope.
            slope = (miss - last_miss) / shift if shift else 1
            if not slope > 0:
                break
            shift, last_miss = -miss / min(max(slope, 1 / 3), 3), miss
            aim += shift
        if near := self._family.value_near_df(self._sample, df):
            smoother = self._family.with_value(near).bind_quickly(self._sample)
            if abs(log(smoother.df / df)) < DF_TOLERANCE:
                return smoother
        return self._family.with_df(self._sample, df).bind_quickly(self._sample)

    def _value_at(self, log_df: float) -> float:
        above = bisect(self._values, log_df, key=self._log_df_at)
        around = self._values[max(above - 1, 0) : above + 1]
        on_few = exp(np.interp(log_df, [*map(self._log_df_at, around)], np.log(around)))
        return on_few * self._family.grows_by(self._sample, self._few)

    def _log_df_at(self, value: float) -> float:
        if value not in self._log_df:
            self._log_df[value] = log(self._family.with_value(value).bind(self._few).df)
        return self._log_df[value]
