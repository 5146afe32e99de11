"""Means, differences and slopes from a linear model, with their standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from ..arrays import Floats, Result
from .linear_model import LinearModel

CONFIDENCE = 0.95
"""The confidence level of all the intervals."""


@dataclass(frozen=True, eq=False)
class Estimates(Result):
    """Each array has a row for each estimate, and a column for each response."""

    values: Floats
    standard_errors: Floats
    dfs: Floats

    @classmethod
    def stacked(cls, parts: Sequence["Estimates"]) -> "Estimates":
        """Return the rows of several sets of estimates as one set."""
        return cls(*map(np.vstack, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def margins(self) -> Floats:
        """Half the width of each 95% confidence interval."""
        return np.asarray(stdtrit(self.dfs, (1 + CONFIDENCE) / 2) * self.standard_errors)

    @property
    def t(self) -> Floats:
        return self.values / self.standard_errors

    @property
    def p_values(self) -> Floats:
        """Two-sided, for a true value of zero, and not corrected."""
        return np.asarray(2 * stdtr(self.dfs, -np.abs(self.t)))


def estimates(model: LinearModel, maps: Floats) -> Estimates:
    """Apply each row of `maps` to the model's coordinates.

    Under the robust test, each cell contributes its own variance, and the degrees of freedom are
    Satterthwaite's. Where those cells do not vary at all, the pooled variance stands in.
    """
    weights = model.design.by_cell(maps.T**2).T
    variances = np.outer(weights.sum(axis=1), model.error.diagonal() / model.error_df)
    dfs = np.full_like(variances, model.error_df)
    if model.choice.is_robust:
        # Relative to the pooled variances, so that their squares cannot overflow.
        unit = model.error.diagonal() / model.error_df
        relative = model.cells.variances / unit
        own, spread = weights @ relative, weights**2 @ (relative**2 / model.cells.dfs[:, None])
        varies = own * unit > 1e-20 * variances
        variances[varies] = (own * unit)[varies]
        dfs[varies] = own[varies] ** 2 / spread[varies]
    return Estimates(model.parts(maps.T), np.sqrt(variances), dfs)
