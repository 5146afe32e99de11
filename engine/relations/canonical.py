"""The result of a canonical correlation analysis."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, Result
from ..errors import Notice, Refusal
from ..frames import Table
from ..lazy import cached_property
from ..multivariate.significance import ChiSquare, FTest, f_columns
from ..multivariate.supplementary import SupplementaryVariables, supplementary_variables
from ..rows import RowsUsed
from ..summaries import MOST_COLUMNS, facts, fixed, numbered, significant, summary, table


@dataclass(frozen=True, eq=False)
class VariableSet(Result):
    """One set's part in the pairs. The matrices are its columns by pairs."""

    names: tuple[str, ...]
    weights: Floats
    """For the centred columns in their own units. They give variates of variance 1."""
    standardised_weights: Floats
    loadings: Floats
    """The correlations of the columns with their own set's variates."""
    cross_loadings: Floats
    """The correlations of the columns with the other set's variates."""
    z: Floats
    """Rows used by standardised columns."""
    whitening: Floats
    """Weights of combinations that are uncorrelated and have variance 1, but for any ridge."""

    @cached_property
    def variates(self) -> Floats:
        """Rows used by pairs. The supplementary rows are among them."""
        return np.asarray(self.standardised_weights.T @ self.z.T).T

    @property
    def whitened(self) -> Floats:
        """Rows used by the combinations of `whitening`."""
        return self.z @ self.whitening

    @property
    def cos2(self) -> Floats:
        """The proportion of each column's variance that each of its set's variates explains."""
        return self.loadings**2

    @property
    def contributions(self) -> Floats:
        """The proportion of each variate's variance that comes from each column (Pratt's measure).

        It is the standardised weight times the loading, which is negative for a suppressor.
        """
        return self.standardised_weights * self.loadings

    @property
    def shares(self) -> Floats:
        """The share of the set's standardised variance that each of its variates holds."""
        return np.asarray((self.loadings**2).mean(axis=0))

    @property
    def redundancy(self) -> Floats:
        """The share that each variate of the other set explains (Stewart and Love)."""
        return np.asarray((self.cross_loadings**2).mean(axis=0))


@dataclass(frozen=True, eq=False)
class CanonicalCorrelations(Result):
    """The pairs, strongest first. Without a ridge, each one's largest left loading is positive."""

    correlations: Floats
    """The correlation of each pair of variates, in the active rows."""
    left: VariableSet
    right: VariableSet
    wilks: tuple[FTest, ...]
    """For each pair, Rao's F that it and all after it have no correlation. A ridge has none."""
    bartlett: tuple[ChiSquare, ...]
    """The same by Bartlett's chi-square."""
    largest_single: float
    """The largest correlation, in size, of one left column with one right column."""
    rows: RowsUsed
    notices: tuple[Notice, ...]
    ridge: float
    regularised: Floats
    """The correlations with the ridge added to each set's variances. The pairs maximise these."""
    is_active: Mask
    """For each row used, whether it helped to find the weights and so is not supplementary."""

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Supplementary": self.rows.used - self.n or "",
            "Ridge": significant(self.ridge) if self.ridge else "",
        }
        pairs = {"Correlation": fixed(self.correlations)}
        if self.ridge:
            pairs["Regularised"] = fixed(self.regularised)
        else:
            pairs |= f_columns(self.wilks, "Wilks")
        loadings = [
            table(heading, side.names, numbered("Pair ", side.loadings, MOST_COLUMNS))
            for heading, side in {"Left loadings": self.left, "Right loadings": self.right}.items()
        ]
        return summary(
            facts("Canonical correlation analysis", about),
            table("Pair", [str(j + 1) for j in range(self.count)], pairs),
            *loadings,
            notices=self.notices,
        )

    @property
    def count(self) -> int:
        return len(self.correlations)

    @property
    def n(self) -> int:
        """The number of active observations."""
        return int(np.count_nonzero(self.is_active))

    def significant(self, level: float = 0.05) -> int:
        """The number of pairs before the first whose test of Wilks is not significant."""
        if self.ridge:
            raise Refusal("Wilks’ test is not valid with a ridge. Use the permutation test.")
        return int(np.cumprod([test.p_value < level for test in self.wilks]).sum())

    def supplementary(self, data: Table, pair: int = 1) -> SupplementaryVariables:
        """Relate further columns to the left and the right variate of a pair, counted from 1.

        `data` has the same rows as the two sets. Only the active ones count.
        """
        if pair not in range(1, self.count + 1):
            raise Refusal(f"pair must be a whole number from 1 to {self.count}, not {pair}.")
        used = self.rows.kept.copy()
        used[used] = self.is_active
        variates = [side.variates[self.is_active, pair - 1] for side in (self.left, self.right)]
        return supplementary_variables(np.column_stack(variates), data, used)
