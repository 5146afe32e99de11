"""Principal components, and what can be read from them."""

from dataclasses import dataclass

import numpy as np

from .. import summaries
from ..arrays import Floats, Indices, Mask, Result
from ..errors import Notice, Refusal, counted
from ..frames import Table
from ..multivariate.loadings import Loadings
from ..multivariate.supplementary import (
    SupplementaryVariables,
    shares_of_rows,
    supplementary_variables,
)
from ..rows import RowsUsed
from ..summaries import MOST_COLUMNS, aligned, facts, fixed, numbered, summary
from .imputation import Imputation


@dataclass(frozen=True, eq=False)
class RetainedComponents(Result):
    """What the first few components keep of the table."""

    count: int
    share: float
    """Their share of the total variance."""
    column_shares: Floats
    """The share of each column's variance that they keep."""
    reconstruction_sse: float
    """The sum of squares that they lose, on the analysed scale."""
    column_errors: Floats
    """The root mean square of what they lose of each column, in its own units."""


@dataclass(frozen=True, eq=False)
class PrincipalComponents(Result):
    """All the components, in falling order of variance, each with its largest entry positive."""

    names: tuple[str, ...]
    variances: Floats
    """The eigenvalues, with the divisor n - 1."""
    directions: Floats
    """Unit vectors: columns of the table by components."""
    correlations: Floats
    """The correlation of each column with each component's scores."""
    scores: Floats
    """Rows used by components. The supplementary rows are among them."""
    means: Floats
    sds: Floats
    is_standardized: bool
    rows: RowsUsed
    notices: tuple[Notice, ...]
    is_active: Mask
    """For each row used, whether it helped to find the components and so is not supplementary."""
    imputation: Imputation | None = None
    """The missing values that were filled in, if there were any."""
    unexplained: Floats | float = 0.0
    """The squared distance of each row from all the components. Only a supplementary row can have
    one, if the columns outnumber the active rows."""

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Supplementary": self.rows.used - self.n or "",
            "Imputed values": f"{self.imputation.count:,}" if self.imputation else "",
            "Matrix": "correlations" if self.is_standardized else "covariances",
        }
        variance = {
            "Eigenvalue": aligned(self.variances),
            "Share of variance": fixed(self.shares),
            "Cumulative": fixed(self.cumulative_shares),
        }
        return summary(
            facts("Principal component analysis", about),
            summaries.table("Component", [f"PC{j + 1}" for j in range(self.count)], variance),
            summaries.table(
                "Directions", self.names, numbered("PC", self.directions, MOST_COLUMNS)
            ),
            notices=self.notices,
        )

    @property
    def count(self) -> int:
        return len(self.variances)

    @property
    def n(self) -> int:
        """The number of active observations."""
        return int(np.count_nonzero(self.is_active))

    @property
    def active_scores(self) -> Floats:
        return self.scores if self.is_active.all() else self.scores[self.is_active]

    @property
    def contributions(self) -> Floats:
        """The proportion of each component's variance that comes from each column."""
        return self.directions**2

    @property
    def cos2(self) -> Floats:
        """The proportion of each column's variance that each component explains."""
        return self.correlations**2

    def row_contributions(self, count: int | None = None) -> Floats:
        """The proportion of each of the first components' variance that comes from each row.

        It is NaN for a supplementary row.
        """
        squares = self.scores[:, :count] ** 2
        totals = self.is_active @ squares
        squares[~self.is_active] = np.nan
        return np.asarray(squares / np.where(totals > 0, totals, np.nan))

    def row_cos2(self, count: int | None = None) -> Floats:
        """The proportion of each row's squared distance from the mean along each component."""
        first = self.scores[:, :count]
        later = self.scores[:, first.shape[1] :]
        return shares_of_rows(first**2, np.einsum("ij,ij->i", later, later) + self.unexplained)

    def supplementary(self, data: Table) -> SupplementaryVariables:
        """Relate further columns, of numbers or of categories, to the components.

        `data` has the same rows as the analysed table. Only the active ones count.
        """
        used = self.rows.kept.copy()
        used[used] = self.is_active
        return supplementary_variables(self.active_scores, data, used)

    @property
    def shares(self) -> Floats:
        return np.asarray(self.variances / self.variances.sum())

    @property
    def cumulative_shares(self) -> Floats:
        return self.shares.cumsum()

    @property
    def rank(self) -> int:
        """The number of components with any variance."""
        return int(np.count_nonzero((self.correlations**2).max(axis=0) > 1e-12))

    @property
    def spreads(self) -> Floats:
        """The columns' sds on the analysed scale."""
        return np.ones_like(self.sds) if self.is_standardized else self.sds

    @property
    def mean_variance(self) -> float:
        """The columns' mean variance: the threshold of Kaiser's rule, and 1 for correlations."""
        return float((self.spreads**2).mean())

    @property
    def above_average(self) -> int:
        """The number of components that Kaiser's rule keeps."""
        return int(np.count_nonzero(self.variances > self.mean_variance * (1 + 1e-9)))

    def needed_for(self, share: float) -> int:
        """The fewest components that keep this share of the variance."""
        return min(int(np.searchsorted(self.cumulative_shares, share - 1e-12)) + 1, self.count)

    def share_of(self, component: int) -> float:
        """The proportion of variance that one component explains. They are counted from 1."""
        self.require(component)
        return float(self.shares[component - 1])

    def scores_of(self, component: int) -> Floats:
        """The scores on one component, counted from 1."""
        self.require(component)
        return self.scores[:, component - 1]

    def keep(self, count: int) -> RetainedComponents:
        self.require(count)
        lost = (self.correlations[:, count:] ** 2).sum(axis=1) * (1 - 1 / self.n)
        return RetainedComponents(
            count,
            float(self.cumulative_shares[count - 1]),
            (self.correlations[:, :count] ** 2).sum(axis=1),
            float(self.variances[count:].sum() * (self.n - 1)),
            self.sds * np.sqrt(lost),
        )

    def rebuilt(self, count: int, rows: Indices | slice = slice(None)) -> Floats:
        """Some of the rows used, from the first `count` components, in the columns' own units."""
        self.require(count)
        return np.asarray(self.means + self.profiles(rows, count) * self.sds)

    def profiles(self, rows: Indices | slice, count: int | None = None) -> Floats:
        """Some of the rows used, in sds from each column's mean; with `count`, as rebuilt."""
        return np.asarray(self.scores[rows, :count] @ self.directions[:, :count].T / self.spreads)

    def mean_profile(self, rows: Mask) -> Floats:
        return np.asarray(self.directions @ (rows @ self.scores) / (rows.sum() * self.spreads))

    def cosine_gap(self, first: int, second: int) -> float:
        """The most by which the cosine between two columns' arrows misses their correlation."""
        arrows = self.correlations[:, [first - 1, second - 1]]
        arrows = arrows / np.maximum(np.linalg.norm(arrows, axis=1, keepdims=True), 1e-12)
        misses = arrows @ arrows.T - self.correlations @ self.correlations.T
        return float(np.abs(np.triu(misses, 1)).max())

    def weights(self, rotated: Loadings | None = None) -> Floats:
        """Return the weights that reconstruct the data from the scores: a biplot's arrows."""
        if rotated is None:
            return self.directions
        return np.hstack([rotated.matrix, self.directions[:, rotated.factors :]])

    def loadings(self, count: int) -> Loadings:
        """Return the first eigenvectors times their components' sds, ready for a rotation."""
        self.require(count)
        matrix = self.directions[:, :count] * np.sqrt(self.variances[:count])
        return Loadings(self.names, matrix, self.spreads**2)

    def rotated_scores(self, rotated: Loadings) -> Floats:
        """The scores, of variance 1, that go with a rotation of `loadings`."""
        count = rotated.factors
        turn = self.directions[:, :count].T @ rotated.matrix
        return np.asarray(self.scores[:, :count] @ np.linalg.inv(turn).T)

    def require(self, component: int) -> None:
        """Refuse a component, counted from 1, that these data do not have."""
        if component not in range(1, self.count + 1):
            raise Refusal(
                f"These data have {counted(self.count, 'component')}, not {component}. Choose "
                "fewer components, or more variables."
            )
