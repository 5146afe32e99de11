"""Which points lie within reach of which queries, in batches small enough to hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Indices

TERMS_AT_ONCE = 300_000


@dataclass(frozen=True, eq=False)
class Pairs:
    """Some queries, each with a run of the points that it reaches."""

    queries: Indices
    counts: Indices
    point: Indices

    def each(self, by_query: Floats) -> Floats:
        """A quantity of each query, repeated for its pairs."""
        return np.repeat(by_query, self.counts, axis=0)

    def sum(self, by_pair: Floats) -> Floats:
        return np.add.reduceat(by_pair, self.counts.cumsum() - self.counts)

    def least(self, by_pair: Floats) -> Floats:
        return np.minimum.reduceat(by_pair, self.counts.cumsum() - self.counts)


class OnLine:
    """Points in one dimension, where sorting finds neighbours many times faster than a tree."""

    def __init__(self, points: Floats) -> None:
        self._order = np.argsort(points[:, 0], kind="stable")
        self._padded = np.pad(points[self._order, 0], 2, constant_values=np.inf)
        self._sorted = self._padded[2:-2]

    def second_nearest(self, at: Floats) -> Floats:
        around = self._padded[np.searchsorted(self._sorted, at[:, 0])[:, None] + np.arange(4)]
        return np.sort(np.abs(around - at))[:, min(1, len(self._sorted) - 1)]

    def within(self, at: Floats, radius: Floats) -> Iterator[Pairs]:
        first = np.searchsorted(self._sorted, at[:, 0] - radius)
        counts = np.searchsorted(self._sorted, at[:, 0] + radius, side="right") - first
        for queries in _batches(counts):
            yield Pairs(
                queries, counts[queries], self._order[_runs(first[queries], counts[queries])]
            )


class InStrips:
    """Points in the plane, for queries of one radius. It is many times faster than a tree.

    They are sorted along strips as high as the radius, so a query's points lie in three runs. Some
    points of those runs lie a little beyond the radius.
    """

    def __init__(self, points: Floats, radius: float) -> None:
        self.radius, self._low, self._high = radius, points.min(axis=0), points.max(axis=0)
        self._length = (self._high[0] - self._low[0]) / radius + 8
        places = self._places(points)
        self._order = np.argsort(places)
        self._sorted = places[self._order]

    def within(self, at: Floats) -> Iterator[Pairs]:
        near = at.clip(self._low - 2 * self.radius, self._high + 2 * self.radius)
        middles = self._places(near)[:, None] + self._length * np.array([-1, 0, 1])
        first = np.searchsorted(self._sorted, middles.T - 1).T
        sizes = np.searchsorted(self._sorted, middles.T + 1, side="right").T - first
        for queries in _batches(counts := sizes.sum(axis=1)):
            ranks = _runs(first[queries].ravel(), sizes[queries].ravel())
            yield Pairs(queries, counts[queries], self._order[ranks])

    def _places(self, points: Floats) -> Floats:
        """In radii, along the strips laid end to end."""
        along, up = ((points - self._low) / self.radius).T
        return np.asarray(np.floor(up) * self._length + along)


class InSpace:
    """Points in several dimensions."""

    def __init__(self, points: Floats) -> None:
        self._tree = KDTree(points, balanced_tree=False)

    def second_nearest(self, at: Floats) -> Floats:
        return np.ravel(self._tree.query(at, [min(2, self._tree.n)])[0])

    def within(self, at: Floats, radius: Floats) -> Iterator[Pairs]:
        counts = self._tree.query_ball_point(at, radius, return_length=True)
        for queries in _batches(counts):
            found = self._tree.query_ball_point(at[queries], radius[queries], return_sorted=False)
            point = np.fromiter(chain.from_iterable(found), np.intp, counts[queries].sum())
            yield Pairs(queries, counts[queries], point)


def _runs(first: Indices, sizes: Indices) -> Indices:
    """Runs of consecutive numbers, one after another."""
    return np.arange(sizes.sum()) + np.repeat(first - sizes.cumsum() + sizes, sizes)


def _batches(counts: Indices) -> Iterator[Indices]:
    """The queries that reach any point, in runs of about `TERMS_AT_ONCE` pairs."""
    live = np.flatnonzero(counts)
    starts = np.flatnonzero(np.diff(counts[live].cumsum() // TERMS_AT_ONCE, prepend=-1))
    return (live[start:stop] for start, stop in pairwise([*starts, len(live)]))
