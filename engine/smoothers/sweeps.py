"""What happens to a smoother across the range of its parameter: its df, and its exact error."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import exp, log, nan

import numpy as np

from ..arrays import Floats, Result, evenly_picked
from ..errors import Refusal
from ..noise.model import Noise
from ..progress import tracked
from ..sample import Column, Sample
from .linear import Family, Smoother
from .selection import Tunable

RISK_POINTS, _MOST_CURVE_ROWS, _MOST_CORRECTIONS = 150, 4000, 3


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
        """The position of the least MSE."""
        return int(np.argmin(np.where(np.isnan(self.mse), np.inf, self.mse)))


def mean_risk(
    smoother: Smoother[Family], truth: Callable[[Floats], Floats], noise: Noise | float
) -> tuple[float, float]:
    """The squared bias and the variance, averaged over the rows; of many, over 150 by rank."""
    sample = smoother.sample
    rows = evenly_picked(2 * sample.n + 1, 2 * RISK_POINTS + 1)[1::2] // 2
    risk = smoother.risk(truth, noise, sample.ordered[rows])
    return float(risk.squared_bias.mean()), float(risk.variance.mean())


def risk_sweep(
    family: Tunable, x: Column, truth: Callable[[Floats], Floats], noise: Noise | float
) -> RiskSweep:
    """`mean_risk` across the family's range. It is NaN where these x allow no fit."""
    sample = Sample.of(x)
    values = family.swept(sample)
    found = np.full((3, len(values)), nan)
    for index, value in enumerate(tracked(values, "Finding the exact errors")):
        with suppress(Refusal):
            smoother = family.with_value(value).bind(sample)
            found[:, index] = smoother.df, *mean_risk(smoother, truth, noise)
    return RiskSweep(values, found[0], found[1], found[2])


class DfCurve:
    """A family's df across its range, for matching many df quickly.

    It is taken on at most 4,000 rows, and what that misses is then corrected on all of them.
    """

    def __init__(self, family: Tunable, x: Column) -> None:
        self._family, self._sample = family, (sample := Sample.of(x))
        few = sample
        if sample.n > _MOST_CURVE_ROWS:
            few = sample.subset(sample.order[evenly_picked(sample.n, _MOST_CURVE_ROWS)])
        values = family.swept(few)
        df = np.array([family.with_value(value).bind(few).df for value in values])
        self._log_df, first = np.unique(np.log(df), return_index=True)
        self._log_values = np.log(values[first] * family.grows_by(sample, few))

    def smoother(self, df: float) -> Smoother[Family]:
        """Within 1% of that df, or as near as the family's steps allow."""
        aim = log(df)
        for _ in range(_MOST_CORRECTIONS):
            value = exp(np.interp(aim, self._log_df, self._log_values))
            smoother = self._family.with_value(value).bind(self._sample)
            if abs(miss := log(smoother.df / df)) < 0.01:
                return smoother
            aim -= miss
        return self._family.with_df(self._sample, df).bind(self._sample)
