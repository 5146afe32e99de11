"""The record of one search."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, as_floats
from ..errors import Refusal

NO_ROWS: Indices = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Step(Result):
    """One move of a search, and where it stands afterwards."""

    action: str
    place: int
    """What was acted on: a tree's node, a hash table, or a row of the graph."""
    measured: Indices
    """The rows whose distances this step computed."""
    work: float
    """All the work so far, in computed distances."""
    rows: Indices
    """The nearest so far, nearest first. Of equally near rows, the earlier wins."""
    distances: Floats


class NeighbourSearch:
    """The steps of a search for the `k` rows nearest to a query. An index fills it in."""

    def __init__(self, points: Floats, query: ArrayLike, k: int) -> None:
        self.query, self.k, self._points = as_floats(query), k, points
        if self.query.shape != points.shape[1:] or not np.isfinite(self.query).all():
            raise Refusal(f"The query must have a number for each of {points.shape[1]} columns.")
        if k not in range(1, len(points) + 1):
            raise Refusal(f"k must be from 1 to {len(points):,}, the number of rows, not {k}.")
        self.steps = [Step("start", -1, NO_ROWS, 0, NO_ROWS, np.empty(0))]
        self.known = np.full(len(points), np.inf)
        """The distance to each row that has been measured."""

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def reach(self) -> float:
        """The distance that a row must not exceed to count."""
        return float(self.last.distances[-1]) if len(self.last.rows) == self.k else np.inf

    def take(self, action: str, place: int, rows: Indices = NO_ROWS, work: float = 0) -> Indices:
        """Record a step that looks at some rows, beside other `work`. Returns the new ones."""
        new, nearest = rows[np.isinf(self.known[rows])], self.last.rows
        if len(new):
            self.known[new] = np.sqrt(((self._points[new] - self.query) ** 2).sum(axis=1))
            nearest = np.concatenate([nearest, new])
            nearest = nearest[np.lexsort((nearest, self.known[nearest]))[: self.k]]
        work += self.last.work + len(new)
        self.steps.append(Step(action, place, new, work, nearest, self.known[nearest]))
        return new

    def recall(self, exact: "NeighbourSearch", step: int = -1) -> float:
        """The share of the k rows that are as near as the true k-th."""
        return np.count_nonzero(self.steps[step].distances <= exact.reach) / self.k

    def ranks_of(self, distances: Floats) -> Indices:
        """Among the rows measured, from 1 for the nearest. Equally near rows share the best."""
        return np.searchsorted(np.sort(self.known), distances) + 1


def as_points(data: ArrayLike) -> Floats:
    """Rows by columns, from a table or from one column."""
    points = as_floats(data)
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2 or not points.size or not np.isfinite(points).all():
        raise Refusal("A search needs rows of numbers with no missing values.")
    return points


def brute_force(data: ArrayLike, query: ArrayLike, k: int = 1) -> NeighbourSearch:
    """Measure every row.

    >>> brute_force([0, 10, 4, 6], query=5, k=3).last.rows
    array([2, 3, 0])
    """
    walk = NeighbourSearch(points := as_points(data), query, k)
    walk.take("visit", 0, np.arange(len(points)))
    return walk
