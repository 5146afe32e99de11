"""Loadings of columns on factors or components, and the figures read from them."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices, Result
from ..summaries import fixed, numbered, summary, table
from .orientation import arrangement, signs

SALIENT = 0.3
"""The least standardised loading that counts as belonging to a factor."""


@dataclass(frozen=True, eq=False)
class Loadings(Result):
    """The model's common part is `matrix @ phi @ matrix.T`, whatever the rotation."""

    names: tuple[str, ...]
    matrix: Floats
    """The pattern: columns of the table by factors."""
    variances: Floats
    """Each column's variance on the analysed scale."""
    oblique: Floats | None = None
    """The factors' correlations, if they have any."""

    def __str__(self) -> str:
        shares = {"Communality": fixed(self.communalities), "Uniqueness": fixed(self.uniquenesses)}
        variance = {
            "Sum of squares": fixed(self.sums_of_squares),
            "Share of variance": fixed(self.shares_of_total),
            "Cumulative": fixed(self.shares_of_total.cumsum()),
        }
        loadings = numbered("F", self.matrix)
        return summary(
            table("Loadings", self.names, loadings | shares),
            table("Factor", list(loadings), variance),
            ""
            if self.oblique is None
            else table("Correlations", list(loadings), numbered("F", self.phi)),
        )

    @property
    def factors(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def phi(self) -> Floats:
        return np.eye(self.factors) if self.oblique is None else self.oblique

    @property
    def structure(self) -> Floats:
        """The covariances of the columns with the factors."""
        return self.matrix @ self.phi

    @property
    def communalities(self) -> Floats:
        return np.asarray((self.matrix * self.structure).sum(axis=1))

    @property
    def uniquenesses(self) -> Floats:
        return self.variances - self.communalities

    @property
    def complexities(self) -> Floats:
        """About how many factors each column loads on (Hofmann's index)."""
        second, fourth = ((self.matrix**power).sum(axis=1) for power in (2, 4))
        return np.divide(second**2, fourth, out=np.ones_like(fourth), where=fourth > 0)

    @property
    def sums_of_squares(self) -> Floats:
        """Pattern times structure, so that they add up to the common variance if oblique too."""
        return np.asarray((self.matrix * self.structure).sum(axis=0))

    @property
    def shares_of_total(self) -> Floats:
        return np.asarray(self.sums_of_squares / self.variances.sum())

    @property
    def shares_of_common(self) -> Floats:
        return np.asarray(self.sums_of_squares / self.sums_of_squares.sum())

    @property
    def common_share(self) -> float:
        """The share of the total variance that all the factors hold. No rotation changes it."""
        return float(self.shares_of_total.sum())

    @property
    def fitted(self) -> Floats:
        """The matrix that the model implies, with the columns' variances on its diagonal."""
        return np.asarray(self.structure @ self.matrix.T + np.diag(self.uniquenesses))

    @property
    def standardised(self) -> "Loadings":
        """The same for columns of variance 1."""
        matrix = self.matrix / np.sqrt(self.variances)[:, None]
        return replace(self, matrix=matrix, variances=np.ones_like(self.variances))

    @property
    def main_factors(self) -> Indices:
        """The factor on which each column loads most; -1 if that loading is not `SALIENT`."""
        size = np.abs(self.standardised.matrix)
        return np.where(size.max(axis=1) >= SALIENT, size.argmax(axis=1), -1)

    @property
    def order(self) -> Indices:
        """The columns factor by factor, each factor's largest loading first."""
        size = np.abs(self.standardised.matrix)
        return np.lexsort((-size.max(axis=1).round(8), size.argmax(axis=1)))

    def at_largest_loadings_of(self, other: "Loadings") -> Floats:
        """Each column's standardised loading where `other` has its largest, signed as that is."""
        peaks = np.arange(len(self.names)), np.abs(other.matrix).argmax(axis=1)
        return np.asarray(self.standardised.matrix[peaks] * np.sign(other.matrix[peaks]))

    def arranged(self) -> "Loadings":
        """With factors in falling order of squared loadings, each with a positive sum."""
        swap = arrangement(self.matrix)
        oblique = None if self.oblique is None else swap.T @ self.oblique @ swap
        return replace(self, matrix=self.matrix @ swap, oblique=oblique)

    def with_largest_positive(self) -> "Loadings":
        """The same uncorrelated factors, each signed so that its largest loading is positive."""
        return replace(self, matrix=self.matrix * signs(self.matrix))

    def uncorrelated(self) -> "Loadings":
        """The same common part, on factors at right angles."""
        return replace(self, matrix=self.matrix @ np.linalg.cholesky(self.phi), oblique=None)
