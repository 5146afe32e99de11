"""Tests that a term of an additive model is 0."""

from math import ceil

import numpy as np

from ..arrays import Mask
from ..multivariate.significance import FTest
from .system import Solution
from .uncertainty import Uncertainty

_ROUNDED_DOWN = 0.05


def wald_test(found: Solution, own: Mask, uncertainty: Uncertainty, *, is_sandwich: bool) -> FTest:
    """Wood's (2013) test, with a whole number as its rank. Without a penalty it is Wald's test.

    It looks only along the directions that the penalty leaves free, since it has shrunk the
    estimate to nothing along the others.
    """
    reference_df = found.reference_df_shares[own].sum()
    rank = min(max(ceil(reference_df - _ROUNDED_DOWN), 1), int(own.sum()))
    df = uncertainty.df
    if is_sandwich:  # a covariance from few subjects has only as many directions
        rank = min(rank, max(int(df) - 1, 1))
    sizes, axes = np.linalg.eigh(found.products.gram[np.ix_(own, own)])
    to_rows = np.sqrt(sizes.clip(0))[:, None] * axes.T
    # The sandwich is too noisy to choose the directions, so the posterior does that.
    leading = np.linalg.eigh(to_rows @ found.inverse[np.ix_(own, own)] @ to_rows.T)[1][:, -rank:]
    along = leading.T @ to_rows
    estimates = along @ found.coefficients[own]
    covariance = along @ uncertainty.given_lams[np.ix_(own, own)] @ along.T
    statistic = float(estimates @ np.linalg.pinv(covariance, hermitian=True) @ estimates)
    if is_sandwich:  # Hotelling's T²
        return FTest(statistic, statistic * (df - rank + 1) / (df * rank), rank, df - rank + 1)
    return FTest(statistic, statistic / rank, rank, df)


def variance_test(found: Solution, own: Mask, uncertainty: Uncertainty) -> FTest:
    """Test that a random effect has no variance. A cyclic term, all penalised, is one too.

    Its statistic is then a weighted sum of chi-squares, which Satterthwaite's rule approximates.
    """
    estimates, weights = found.coefficients[own], 1 - found.penalty_shares(own)[0]
    precise = np.linalg.solve(found.inverse[np.ix_(own, own)], estimates)
    statistic = float(estimates @ precise) / uncertainty.dispersion
    df = float(weights.sum() ** 2 / (weights @ weights))
    return FTest(statistic, statistic / float(weights.sum()), df, uncertainty.df)
