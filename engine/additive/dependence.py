"""Correlation between rows, in a form that penalised least squares can use for any n.

The rows fall into groups: subjects, or short stretches of one predictor. The groups' means may have
any covariance, and the deviations from them are independent. With Z for the rows by groups, the
inverse of the correlation matrix is then (I − Z K Z') / `within`, for a small matrix K.
"""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, Mask, blocks
from ..lazy import cached_property
from ..subjects import Subjects

MOST_SUBJECT_FOLDS, SERIAL_FOLDS, SERIAL_STRETCHES = 20, 10, 50
_GROUPS_AT_ONCE = 10_000
# Few rows may share a group. Their variance is then drawn towards that of all rows.
_PRIOR_ROWS = 3


class Dependence(ABC):
    """The correlation of rows that have been scaled to one variance."""

    groups: Indices
    """The group of each row."""
    sizes: Indices
    """The number of rows in each group."""
    within: float
    """The share of the variance that is a row's own."""

    @abstractmethod
    def shared(self, sums: Floats) -> Floats:
        """K times a vector with one sum for each group."""

    @abstractmethod
    def shared_products(self, sums: csr_array) -> Floats:
        """S' K S, for the sums S of some columns in each group."""

    @property
    @abstractmethod
    def folds(self) -> Indices:
        """For cross-validation, the fold of each group. Groups that go together share one."""

    @abstractmethod
    def among(self, kept: Mask) -> Self:
        """The same, where only the `kept` groups have any weight."""

    def inverse_times(self, by_row: Floats) -> Floats:
        """The inverse of the correlation matrix, times a vector."""
        shared = self.shared(np.bincount(self.groups, by_row).astype(float))
        return (by_row - shared[self.groups]) / self.within


class SubjectLevels(Dependence):
    """A random level for each subject, so that any two of its rows have the `correlation`."""

    def __init__(self, subjects: Subjects, correlation: float) -> None:
        self.subjects, self.correlation = subjects, correlation
        self.groups, self.sizes, self.within = subjects.of_row, subjects.sizes, 1 - correlation
        self.mean_precisions: Floats = self.sizes / (self.within + correlation * self.sizes)
        """One over the variance of each subject's mean."""
        self._diagonal = correlation * self.mean_precisions / self.sizes

    @property
    def log_determinant(self) -> float:
        """That of the correlation matrix."""
        own = (len(self.groups) - len(self.sizes)) * np.log(self.within)
        return float(own + np.log(self.sizes / self.mean_precisions).sum())

    def shared(self, sums: Floats) -> Floats:
        return self._diagonal * sums

    def shared_products(self, sums: csr_array) -> Floats:
        return weighted_products(sums, self._diagonal)

    @property
    def folds(self) -> Indices:
        return np.arange(len(self.sizes)) % MOST_SUBJECT_FOLDS

    def among(self, kept: Mask) -> Self:
        return self


class SerialCells(Dependence):
    """Cells along one predictor, whose means have a `covariance` that fades with distance."""

    def __init__(self, cells: Indices, covariance: Floats, kept: Mask | None = None) -> None:
        self.groups, self.sizes, self._covariance = cells, np.bincount(cells), covariance
        self._kept = np.ones(len(self.sizes), dtype=bool) if kept is None else kept
        own_squares = max(len(cells) - float(self.sizes @ covariance.diagonal()), 0)
        self.within = (own_squares + _PRIOR_ROWS) / (len(cells) - len(self.sizes) + _PRIOR_ROWS)

    @cached_property
    def _matrix(self) -> Floats:
        precision, kept = np.zeros_like(self._covariance), np.ix_(self._kept, self._kept)
        precision[kept] = np.linalg.inv(self._covariance[kept])
        return np.diag(1 / self.sizes) - self.within * precision / np.outer(self.sizes, self.sizes)

    def shared(self, sums: Floats) -> Floats:
        return self._matrix @ sums

    def shared_products(self, sums: csr_array) -> Floats:
        dense = sums.toarray()
        return np.asarray(dense.T @ self._matrix @ dense)

    @property
    def folds(self) -> Indices:
        count = len(self.sizes)
        return np.arange(count) * min(SERIAL_STRETCHES, count) // count % SERIAL_FOLDS

    def among(self, kept: Mask) -> Self:
        return type(self)(self.groups, self._covariance, kept)


def weighted_products(sums: csr_array, weights: Floats) -> Floats:
    """S' diag(weights) S, without a dense copy of a long S."""
    total = np.zeros((sums.shape[1], sums.shape[1]))
    for block in blocks(sums.shape[0], _GROUPS_AT_ONCE):
        dense = sums[block].toarray()
        total += (dense.T * weights[block]) @ dense
    return total
