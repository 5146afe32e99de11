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
from ..noise.trend import Correlation
from ..subjects import Subjects

MOST_SUBJECT_FOLDS, SERIAL_FOLDS, SERIAL_STRETCHES = 20, 10, 50
_GROUPS_AT_ONCE = 10_000
_EVEN_GAP, _MOSTLY = 0.2, 0.5
# A variance so large that a cell's mean says nothing about its neighbours.
_UNSEEN = 1e7


class Dependence(ABC):
    """The correlation of rows that have been scaled to one variance."""

    groups: Indices
    """The group of each row."""
    sizes: Indices
    """The number of rows in each group."""
    within: float
    """The share of the variance that is a row's own."""

    @property
    @abstractmethod
    def log_determinant(self) -> float:
        """That of the correlation matrix."""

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


class SeriesCells:
    """The distinct values of a predictor in each series, in order. Very many are pooled."""

    def __init__(self, x: Floats, series: Indices | None = None, most: int | None = None) -> None:
        series = np.zeros(len(x), dtype=np.intp) if series is None else series
        order = np.lexsort((x, series))
        is_first = np.diff(series[order], prepend=-1) > 0
        distinct = (is_first | (np.diff(x[order], prepend=np.inf) != 0)).cumsum()
        pooled = -(-int(distinct[-1]) // (most or len(x)))
        self.of_row: Indices = np.empty(len(x), dtype=np.intp)
        self.of_row[order] = (is_first | (np.diff(distinct // pooled, prepend=0) > 0)).cumsum() - 1
        self.sizes: Indices = np.bincount(self.of_row)
        self.is_pooled, self.is_shared = pooled > 1, len(self.sizes) < len(x)
        self.has_ties = bool(distinct[-1] < len(x))
        starts = self.of_row[order[is_first]]
        self.longest = int(np.diff(starts, append=len(self)).max())
        """The number of cells in the longest series."""
        self.clocks = _clocks(np.diff(np.bincount(self.of_row, x) / self.sizes), starts)
        """The distance from each cell to the next, in typical gaps: by x, and by order."""

    def __len__(self) -> int:
        return len(self.sizes)


def _clocks(gaps: Floats, starts: Indices) -> list[Floats]:
    gaps[starts[1:] - 1] = np.inf
    is_inside = np.isfinite(gaps)
    by_x = gaps / (np.median(gaps[is_inside]) if is_inside.any() else 1)
    is_even = np.count_nonzero(np.abs(by_x - 1) < _EVEN_GAP) >= _MOSTLY * is_inside.sum()
    return [by_x] if is_even else [by_x, np.where(is_inside, 1.0, np.inf)]


class SerialCells(Dependence):
    """AR(1) noise from cell to cell, and an independent part with the share `within`."""

    def __init__(
        self, cells: SeriesCells, carried: Floats, within: float, kept: Mask | None = None
    ) -> None:
        """`carried` is the AR(1) part's correlation between each cell and the next."""
        self.cells, self.groups, self.sizes, self.within = cells, cells.of_row, cells.sizes, within
        own = within / self.sizes if kept is None else np.where(kept, within / self.sizes, _UNSEEN)
        self._means = Correlation(carried, 1 - within, own, np.ones(len(cells)))

    @property
    def log_determinant(self) -> float:
        of_means = self._means.whitened(np.zeros((len(self.sizes), 1)))[1]
        of_rest = (len(self.groups) - len(self.sizes)) * np.log(self.within)
        return float(of_means + of_rest + np.log(self.sizes).sum())

    @property
    def lag_one(self) -> float:
        """The correlation between the means of neighbouring cells."""
        fading = self._means.fading
        typical = np.median(self._means.carried) * fading
        return float(typical / (fading + self._means.independent.mean()))

    @property
    def independent_cells(self) -> float:
        """How many independent cells would tell as much about the variance of a long mean."""
        carried = self._means.carried
        return 1 + float(((1 - carried**2) / (1 + carried**2)).sum())

    def shared(self, sums: Floats) -> Floats:
        return (sums - self.within * self._means.solved(sums / self.sizes)) / self.sizes

    def shared_products(self, sums: csr_array) -> Floats:
        return self.dense_products(sums.toarray())

    def dense_products(self, sums: Floats) -> Floats:
        """`shared_products` for sums that are not sparse."""
        means = sums / self.sizes[:, None]
        return sums.T @ means - self.within * self._means.products(means)[0]

    def innovations(self, by_row: Floats) -> Floats:
        """The part of each row's noise that the earlier rows do not predict, scaled to sd 1."""
        means = np.bincount(self.groups, by_row) / self.sizes
        fresh = self._means.whitened(means[:, None])[0][:, 0] / np.sqrt(self.sizes)
        return (by_row - means[self.groups]) / np.sqrt(self.within) + fresh[self.groups]

    @property
    def folds(self) -> Indices:
        count = len(self.sizes)
        return np.arange(count) * min(SERIAL_STRETCHES, count) // count % SERIAL_FOLDS

    def among(self, kept: Mask) -> Self:
        return type(self)(self.cells, self._means.carried, self.within, kept)


def weighted_products(sums: csr_array, weights: Floats) -> Floats:
    """S' diag(weights) S, without a dense copy of a long S."""
    total = np.zeros((sums.shape[1], sums.shape[1]))
    for block in blocks(sums.shape[0], _GROUPS_AT_ONCE):
        dense = sums[block].toarray()
        total += (dense.T * weights[block]) @ dense
    return total
