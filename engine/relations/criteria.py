"""MANOVA's four test statistics, from the eigenvalues of E⁻¹H, each with R's approximate F."""

from dataclasses import dataclass
from math import expm1, nan

import numpy as np

from ..arrays import Floats
from ..multivariate.significance import FTest, rao_root, raos_f

CRITERIA = ("pillai", "wilks", "hotelling-lawley", "roy")


@dataclass(frozen=True)
class Criterion(FTest):
    partial_eta_squared: float


def criteria(roots: Floats, responses: int, df: int, error_df: int) -> dict[str, Criterion]:
    """Return the tests by their names in `CRITERIA`. Roy's F is an upper bound."""
    s, wide = min(responses, df), max(responses, df)
    spare = error_df - responses

    def test(statistic: float, odds: float, df1: float, df2: float) -> Criterion:
        f = odds * df2 / df1 if df2 > 0 else nan
        return Criterion(statistic, f, df1, df2, odds / (1 + odds))

    pillai, trace = float((roots / (1 + roots)).sum()), float(roots.sum())
    log_wilks = -float(np.log1p(roots).sum())
    wilks = raos_f(log_wilks, responses, df, error_df - (responses - df + 1) / 2)
    found = (
        test(pillai, pillai / float((1 / (1 + roots)).sum()), s * wide, s * (spare + s)),
        Criterion(**vars(wilks), partial_eta_squared=-expm1(log_wilks / rao_root(responses, df))),
        test(trace, trace / s, s * wide, s * (spare - 1) + 2),
        test(float(roots[0]), float(roots[0]), wide, error_df - wide + df),
    )
    return dict(zip(CRITERIA, found, strict=True))
