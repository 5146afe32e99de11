"""k-fold cross-validation, which refits the smoother for each fold."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import Refusal
from ..rows import numbers
from ..sample import Column, Sample
from ..subjects import Subjects
from .linear import Family, Fit

_ROWS_IN_ALL_FOLDS, MOST_TESTED = 60_000, 4000


class Folds:
    """An assignment of the rows to folds: at random by `seed`, or by a fold number for each row.

    A seeded deal does not depend on the order of the rows, and keeps the rows of each of the
    `subjects` together. Of a large sample only as many folds are scored as refit 60,000 rows in
    all, at least one, and at most 4,000 rows of each.
    """

    def __init__(
        self,
        x: Column,
        y: ArrayLike,
        folds: int | ArrayLike = 10,
        seed: int = 0,
        *,
        subjects: Subjects | None = None,
    ) -> None:
        sample, response = Sample.of(x).paired_with(y)
        if isinstance(folds, int):
            if folds < 2:
                raise Refusal(f"Cross-validation needs at least 2 folds, not {folds}.")
            has_ties = len(sample.values) < sample.n
            order = np.lexsort((response, sample.weights, sample.x)) if has_ties else sample.order
            random = np.random.RandomState(seed)
            shuffled = order[random.permutation(sample.n)]
            self.count = min(folds, len(subjects) if subjects else sample.n)
            turns = np.arange(sample.n)
            if subjects:
                turns = random.permutation(len(subjects))[subjects.of_row[shuffled]]
            scored = range(min(self.count, max(_ROWS_IN_ALL_FOLDS // sample.n, 1)))
            parts = [shuffled[turns % self.count == fold] for fold in scored]
        else:
            labels = numbers(folds, "folds")[sample.rows.kept]
            parts = [np.flatnonzero(labels == label) for label in np.unique(labels)]
            self.count = len(parts)
        self._sample, self._y = sample, response
        self._tested = [part[:MOST_TESTED] for part in parts]
        kept = [np.isin(np.arange(sample.n), part, invert=True) for part in parts]
        self._training = [sample.subset(rows).paired_with(response[rows]) for rows in kept]

    @property
    def scored(self) -> int:
        return len(self._tested)

    def errors(self, family: Family | Callable[[Sample], Family]) -> Floats:
        """Return each fold's mean squared error, for fixed settings or ones chosen in each fold."""
        return np.array([squares.mean() for squares in self._squared_errors(family)])

    def mean_rmse(self, family: Family | Callable[[Sample], Family]) -> float:
        """Return the mean of the folds' root mean squared errors, which is in the units of y."""
        return float(np.sqrt(self.errors(family)).mean())

    def errors_by_subject(self, family: Family, subjects: Subjects) -> Floats:
        """Return each scored subject's sum of squared errors, scaled to a mean of `error`."""
        squares = np.concatenate(self._squared_errors(family))
        owners = np.unique(subjects.of_row[np.concatenate(self._tested)], return_inverse=True)[1]
        sums = np.bincount(owners, squares)
        return sums * len(sums) / len(squares)

    def _squared_errors(self, family: Family | Callable[[Sample], Family]) -> list[Floats]:
        squares = []
        for (training, y), rows in zip(self._training, self._tested, strict=True):
            chosen = family if isinstance(family, Family) else family(training)
            misses = Fit(chosen.bind(training), y).predict(self._sample.x[rows]) - self._y[rows]
            squares.append(self._sample.weights[rows] * misses**2)
        return squares

    def error(self, family: Family) -> float:
        """Return the mean squared error over all rows scored, or NaN if the fit misses one."""
        return float(np.average(self.errors(family), weights=[len(rows) for rows in self._tested]))
