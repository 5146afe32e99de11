"""Where the curves of two groups differ."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import numpy as np

from ..additive.uncertainty import LEVEL
from ..arrays import Floats, Result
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
    own = {group: fit.functions(at, group) for group in (first, second)}
    # The band allows for the unknown λ, since a small group often gets a line for a shared curve.
    curve = CurveEstimate.of(fit.additive, at, own[first] - own[second], _welch_df(fit, own))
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


def _welch_df(fit: TrendFit, functions: dict[str, Floats]) -> float:
    """Welch's df, from the `functions` of each group's curve. It is never more than the model's."""
    found = fit.additive.uncertainty
    if fit.own_dfs is None:
        return found.df
    variances = np.array([np.vdot(each @ found.given_lams, each) for each in functions.values()])
    shares, dfs = variances / variances.sum(), [fit.error_df(group) for group in functions]
    return min(1 / float((shares**2 / dfs).sum()), found.df)
