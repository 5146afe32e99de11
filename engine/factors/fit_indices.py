"""How well a factor model fits: the chi-square test, and the indices that follow from it."""

from dataclasses import dataclass
from math import log, nan, sqrt

import numpy as np
from scipy.special import chdtr, chndtrinc

from ..arrays import Floats
from ..multivariate.matrix import DEPENDENT
from ..multivariate.significance import ChiSquare

RMSEA_CONFIDENCE = 0.9


@dataclass(frozen=True)
class FitIndices:
    """A model with no degrees of freedom left has no p, RMSEA or TLI: those are NaN."""

    objective: float
    test: ChiSquare
    """That this many factors suffice, with Bartlett's correction."""
    rmsea: float
    rmsea_interval: tuple[float, float]
    """A 90% confidence interval."""
    tli: float
    bic: float
    """Chi-square less df times log n, so that the saturated model has 0."""

    def as_dict(self) -> dict[str, object]:
        test = {"chi_square": self.test.statistic, "df": self.test.df, "p_value": self.test.p_value}
        return test | {name: value for name, value in vars(self).items() if name != "test"}


def discrepancy(correlation: Floats, implied: Floats) -> float:
    """Return the function that maximum likelihood minimises, at the matrix that a model implies.

    It is NaN if that matrix is not positive definite, as can happen in a Heywood case.
    """
    values, axes = np.linalg.eigh(implied)
    if values[0] <= DEPENDENT:
        return nan
    whitening = axes / np.sqrt(values)
    ratios = np.linalg.eigvalsh(whitening.T @ correlation @ whitening)
    return float((ratios - np.log(ratios) - 1).sum())


def fit_indices(
    objective: float, n: float, columns: int, factors: int, null: ChiSquare, method: str
) -> FitIndices:
    """Return the indices of a model that `method` fitted. `null` tests the model of no factors."""
    df = ((columns - factors) ** 2 - columns - factors) // 2
    effective = n - 1 - (2 * columns + 5) / 6
    statistic = max((effective - 2 * factors / 3) * objective, 0)
    test, bic = ChiSquare(statistic, df), statistic - df * log(n)
    if df == 0:
        return FitIndices(objective, test, nan, (nan, nan), nan, bic)

    def rmsea(excess: float) -> float:
        return sqrt(max(excess, 0) / (df * (n - 1)))

    def bound(below: float) -> float:
        return (
            rmsea(float(chndtrinc(statistic, df, below))) if chdtr(df, statistic) > below else 0.0
        )

    # Tucker and Lewis give both models the same multiplier.
    without = null.statistic * (1 - 2 * factors / 3 / effective) / null.df
    tli = (without - statistic / df) / (without - 1) if without > 1 else nan
    interval = bound((1 + RMSEA_CONFIDENCE) / 2), bound((1 - RMSEA_CONFIDENCE) / 2)
    # The least-squares methods follow psych, whose estimate divides chi-square by n, not n − 1.
    excess = statistic * (1 if method == "ml" else (n - 1) / n) - df
    return FitIndices(objective, test, rmsea(excess), interval, tli, bic)
