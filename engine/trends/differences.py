"""Where the curves of two groups differ."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import numpy as np

from ..additive.uncertainty import LEVEL
from ..arrays import Result
from ..errors import Refusal, quoted
from ..progress import tracked
from .estimate import CurveEstimate
from .fit import TrendFit


@dataclass(frozen=True, eq=False)
class CurveDifference(Result):
    """The first group's trend less the second's, on the scale of the link, where both have data.

    The simultaneous band and the p-value allow for all `comparisons` of two groups, by
    Bonferroni's rule. So the band leaves 0 somewhere exactly when `p_value` is below 0.05.
    """

    groups: tuple[str, str]
    curve: CurveEstimate
    comparisons: int

    @property
    def p_value(self) -> float:
        return min(self.comparisons * self.curve.p_value, 1.0)


def curve_difference(fit: TrendFit, first: str, second: str) -> CurveDifference:
    """Estimate and test the difference between the trends of two groups."""
    if first == second:
        raise Refusal("A difference needs two different groups. Choose another.")
    low, high = _shared_range(fit, first, second)
    if low >= high:
        raise Refusal(
            f"The groups {quoted(first, second)} have no range of {quoted(fit.terms.x)} in common, "
            "so their curves cannot be compared. Choose other groups."
        )
    at, count = fit.grid(low, high), comb(len(fit.groups), 2)
    functions = fit.functions(at, first) - fit.functions(at, second)
    # The λ are taken as known: if the groups are equal, no curve in the difference was missed.
    covariance, df = fit.additive.uncertainty.given_lams, _welch_df(fit, first, second)
    curve = CurveEstimate.of(fit.additive, at, functions, df, covariance)
    return CurveDifference((first, second), replace(curve, level=1 - (1 - LEVEL) / count), count)


def curve_differences(fit: TrendFit) -> list[CurveDifference]:
    """The same for every two groups that share a range of x: the later less the earlier."""
    pairs = [
        (later, earlier)
        for earlier, later in combinations(fit.groups, 2)
        if np.less(*_shared_range(fit, later, earlier))
    ]
    return [curve_difference(fit, *pair) for pair in tracked(pairs, "Comparing the groups")]


def _shared_range(fit: TrendFit, *groups: str) -> tuple[float, float]:
    lows, highs = zip(*(fit.range_of(each, whole=False) for each in groups), strict=True)
    return max(lows), min(highs)


def _welch_df(fit: TrendFit, *groups: str) -> float:
    """Welch's df for groups of subjects that vary alike. It is never more than the model's."""
    whole = fit.additive.uncertainty.df
    if not fit.additive.noise.subjects:
        return whole
    dfs = np.array([fit.error_df(each) for each in groups])
    variances = 1 / (dfs + 1)
    return min(float(variances.sum() ** 2 / (variances**2 / dfs).sum()), whole)
