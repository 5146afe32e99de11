"""Principal components, by the singular value decomposition of the centred table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, counted, quoted
from ..rows import Rows
from .matrix import centred_complete, named_columns
from .orientation import signs

_DOMINANT_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Retained(Result):
    """What the first few components keep of the table."""

    count: int
    share: float
    """Their share of the total variance."""
    column_shares: Floats
    """The share of each column's variance that they keep."""
    reconstruction_sse: float
    """The sum of squares that they lose, on the analysed scale."""


@dataclass(frozen=True, eq=False)
class Components(Result):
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
    rows: Rows
    notices: tuple[Notice, ...]

    @property
    def count(self) -> int:
        return len(self.variances)

    @property
    def shares(self) -> Floats:
        return np.asarray(self.variances / self.variances.sum())

    @property
    def cumulative_shares(self) -> Floats:
        return self.shares.cumsum()

    def needed_for(self, share: float) -> int:
        """The fewest components that keep this share of the variance."""
        return min(int(np.searchsorted(self.cumulative_shares, share)) + 1, self.count)

    def scores_of(self, component: int) -> Floats:
        """The scores on one component, counted from 1."""
        self._require(component)
        return self.scores[:, component - 1]

    def keep(self, count: int) -> Retained:
        self._require(count)
        return Retained(
            count,
            float(self.cumulative_shares[count - 1]),
            (self.correlations[:, :count] ** 2).sum(axis=1),
            float(self.variances[count:].sum() * (self.rows.used - 1)),
        )

    def _require(self, component: int) -> None:
        if component not in range(1, self.count + 1):
            raise Refusal(
                f"These data have {counted(self.count, 'component')}, not {component}. "
                "Ask for fewer, or choose more columns."
            )


def pca(
    data: ArrayLike, names: Sequence[str] | None = None, *, standardize: bool = True
) -> Components:
    """Principal components of a table's complete rows: of correlations, or of covariances.

    Dependent columns and tables with more columns than rows are taken as they are.

    >>> pca([[1, 2], [2, 1], [3, 4], [4, 3]]).shares
    array([0.8, 0.2])
    """
    columns, labels = named_columns(data, names)
    centred, rows = centred_complete(columns, labels)
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred) / (rows.used - 1))
    if standardize:
        centred /= spread[:, None]
        spread = np.ones_like(spread)

    # A tall table has the same right singular vectors as its small triangular factor.
    tall = rows.used > len(labels)
    small = np.linalg.qr(centred.T, mode="r") if tall else centred.T
    _, singular, axes = np.linalg.svd(small, full_matrices=False)
    count = min(rows.used - 1, len(labels))
    variances = singular[:count] ** 2 / (rows.used - 1)
    directions = axes[:count].T * signs(axes[:count].T)

    notices = []
    if rows.dropped > rows.used / 3:
        blanks = [int(np.isnan(column).sum()) for column in columns]
        name = labels[np.argmax(blanks)]
        message = (
            f"Blanks leave only {rows.used:,} of the {len(rows.kept):,} rows. {quoted(name)} has "
            f"the most, {max(blanks):,}; leave it out to use more rows."
        )
        notices.append(Notice("many_blanks", message, (name,)))
    if (spread**2).max() / (spread**2).sum() > _DOMINANT_SHARE:
        name = labels[np.argmax(spread)]
        message = (
            f"{quoted(name)} alone has over {_DOMINANT_SHARE:.0%} of the variance, so the first "
            "component is little more than that column. Standardize if the units differ."
        )
        notices.append(Notice("dominant_column", message, (name,)))
    correlations = directions * np.sqrt(variances) / spread[:, None]
    return Components(
        labels, variances, directions, correlations, centred.T @ directions, rows, tuple(notices)
    )
