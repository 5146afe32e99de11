"""Principal components of a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import summaries
from ..arrays import Floats, Indices, Mask, Result
from ..errors import Notice, Refusal, counted, quoted, require_choice
from ..frames import Table
from ..multivariate.deviations import Deviations
from ..multivariate.loadings import Loadings
from ..multivariate.matrix import as_correlation, spectrum_of
from ..multivariate.orientation import signs
from ..rows import RowsUsed
from ..summaries import MOST_COLUMNS, aligned, facts, fixed, numbered, summary

_DOMINANT_SHARE = 0.9
# Up to this condition number of the correlations, their Cholesky factor keeps ten digits of every
# eigenvalue. Beyond it, only a QR decomposition of the rows does.
_WELL_CONDITIONED = 1e5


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
    """Rows used by components."""
    means: Floats
    sds: Floats
    is_standardized: bool
    rows: RowsUsed
    notices: tuple[Notice, ...]

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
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
        lost = (self.correlations[:, count:] ** 2).sum(axis=1) * (1 - 1 / self.rows.used)
        return RetainedComponents(
            count,
            float(self.cumulative_shares[count - 1]),
            (self.correlations[:, :count] ** 2).sum(axis=1),
            float(self.variances[count:].sum() * (self.rows.used - 1)),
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


def pca(
    data: Table,
    names: Sequence[str] | None = None,
    *,
    standardize: bool = True,
    method: str = "svd",
) -> PrincipalComponents:
    """Find the uncorrelated combinations of the columns that explain the most variance.

    Rows with a missing value are left out. The columns may be dependent, or outnumber the rows.

    Parameters
    ----------
    data : data frame, dictionary of columns or 2-D array
        Columns of numbers.
    names : list of str, optional
        Names for the columns of an array.
    standardize : bool
        Whether each column is scaled to variance 1. If false, covariances are analysed.
    method : str
        "svd" decomposes the centred table. "eigen" decomposes its covariance matrix, which loses
        eigenvalues below about 1e-16 of the largest.

    Returns
    -------
    PrincipalComponents
        It has the eigenvalues as `variances`, their `shares`, the unit vectors as `directions`,
        and the `scores` of the rows used. `loadings(count)` gives the loadings to rotate.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> engine.pca(datasets.load("usarrests").frame().drop(columns="state"))
    Principal component analysis
      Observations: 50
      Matrix:       correlations
    <BLANKLINE>
    Component  Eigenvalue  Share of variance  Cumulative
    PC1             2.480              0.620       0.620
    PC2             0.990              0.247       0.868
    PC3             0.357              0.089       0.957
    PC4             0.173              0.043       1.000
    <BLANKLINE>
    Directions    PC1     PC2     PC3     PC4
    Murder      0.536  -0.418  -0.341  -0.649
    Assault     0.583  -0.188  -0.268   0.743
    UrbanPop    0.278   0.873  -0.378  -0.134
    Rape        0.543   0.167   0.818  -0.089
    """
    require_choice("method", method, _SOLVERS)
    table = Deviations(data, names)
    labels, rows, sds = table.names, table.rows, table.sds
    units = sds if standardize else np.ones_like(sds)
    spreads = sds / units

    squares, axes = _SOLVERS[method](table, units)
    count = min(rows.used - 1, len(labels))
    variances = squares[:count] / (rows.used - 1)
    directions = axes[:, :count] * signs(axes[:, :count])
    return PrincipalComponents(
        labels,
        variances,
        directions,
        directions * np.sqrt(variances) / spreads[:, None],
        table.times(directions / units[:, None]),
        table.means,
        sds,
        standardize,
        rows,
        (*table.notices, *_dominant(spreads**2, labels)),
    )


def _by_svd(table: Deviations, units: Floats) -> tuple[Floats, Floats]:
    _, singular, axes = np.linalg.svd(_condensed(table) / units, full_matrices=False)
    return singular**2, axes.T


def _condensed(table: Deviations) -> Floats:
    """A tall table's triangular factor, which has the same singular values and right vectors."""
    if table.rows.used <= len(table.names):
        return table.whole()
    spectrum = spectrum_of(as_correlation(table.scatter))
    if spectrum[0] < _WELL_CONDITIONED * spectrum[-1]:
        return np.asarray(np.linalg.cholesky(table.scatter).T)
    return np.asarray(np.linalg.qr(table.whole(), mode="r"))


def _by_eigen(table: Deviations, units: Floats) -> tuple[Floats, Floats]:
    squares, axes = np.linalg.eigh(table.scatter / np.outer(units, units))
    return np.maximum(squares[::-1], 0), axes[:, ::-1]


_SOLVERS = {"svd": _by_svd, "eigen": _by_eigen}


def _dominant(variances: Floats, names: Sequence[str]) -> list[Notice]:
    if variances.max() / variances.sum() <= _DOMINANT_SHARE:
        return []
    name = names[int(variances.argmax())]
    message = (
        f"{quoted(name)} has over {_DOMINANT_SHARE:.0%} of the total variance, so the first "
        "component is almost the same as that variable. Standardise the variables if their units "
        "differ."
    )
    return [Notice("dominant_column", message, (name,))]
