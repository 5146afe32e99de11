"""Trees that halve the rows again and again. Node 1 is the root, and node i holds 2i and 2i + 1."""

from abc import ABC, abstractmethod
from functools import reduce
from math import ceil, log2

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..arrays import Floats, Indices
from ..errors import Refusal
from .walk import NeighbourSearch, as_points


class Tree(ABC):
    """All leaves lie at one depth, the least at which none has over `leaf_size` rows."""

    def __init__(self, data: ArrayLike, leaf_size: int = 16) -> None:
        if leaf_size < 2:
            raise Refusal(f"The leaf size must be at least 2, not {leaf_size}.")
        self.points = as_points(data)
        self.depth = max(ceil(log2(len(self.points) / leaf_size)), 0)
        self.order: Indices = np.arange(len(self.points))
        self.edges = [np.array([0, len(self.points)])]
        """For each level, where its nodes start in `order`, and lastly the end."""
        for level in range(self.depth):
            edges = self.edges[level]
            node = np.repeat(np.arange(2**level), np.diff(edges))
            self.order = self.order[_sorting(self._keys(level, node), edges)]
            middles = (edges[:-1] + edges[1:] + 1) // 2
            self.edges.append(np.insert(edges, np.arange(1, len(edges)), middles))
            self._halved(level, middles)

    def rows_in(self, node: int) -> Indices:
        level = node.bit_length() - 1
        start, stop = self.edges[level][node - 2**level :][:2]
        return self.order[start:stop]

    def nodes_at(self, level: int) -> Indices:
        """For each row, which of a level's nodes holds it, counted from 0."""
        nodes = np.empty(len(self.points), dtype=np.intp)
        nodes[self.order] = np.repeat(np.arange(2**level), np.diff(self.edges[level]))
        return nodes

    def search(self, query: ArrayLike, k: int = 1) -> NeighbourSearch:
        """Depth first, nearer side first. It skips a node that cannot hold a nearer row."""
        walk = NeighbourSearch(self.points, query, k)
        bounds, ranks = (part[0] for part in self.bounds(walk.query[None]))
        waiting = [1]
        while waiting:
            node = waiting.pop()
            if bounds[node] > walk.reach * (1 + 1e-12):
                walk.take("prune", node)
            elif node >= 2**self.depth:
                walk.take("visit", node, self.rows_in(node))
            else:
                nearer = 2 * node + int(ranks[2 * node + 1] < ranks[2 * node])
                waiting += [nearer ^ 1, nearer]
        return walk

    def examined(self, queries: Floats, distances: Floats) -> Floats:
        """The rows that `search` would measure for each query's nearest, without making its steps.

        A skipped node never holds a nearer row. So the best distance on reaching a node is the
        least in all the leaves that come before it, which is known from `distances` to every row.
        """
        # Nodes by queries, so that a level is one block of memory and siblings are adjacent rows.
        bounds, ranks = (np.ascontiguousarray(part.T) for part in self.bounds(queries))
        leaves, count = _filled_out(self.edges[-1]), len(queries)
        nearest = [reduce(np.minimum, (distances.T[rows] for rows in self.order[leaves].T))]
        while len(nearest[0]) > 1:
            nearest.insert(0, np.minimum(nearest[0][::2], nearest[0][1::2]))
        best, entered = np.full((1, count), np.inf), np.ones((1, count), dtype=bool)
        for level in range(1, self.depth + 1):
            nodes, below = slice(2**level, 2 ** (level + 1)), nearest[level]
            is_swapped, best = ranks[nodes][1::2] < ranks[nodes][::2], best.repeat(2, axis=0)
            best[::2] = np.minimum(best[::2], np.where(is_swapped, below[1::2], np.inf))
            best[1::2] = np.minimum(best[1::2], np.where(is_swapped, np.inf, below[::2]))
            entered = entered.repeat(2, axis=0) & (bounds[nodes] <= best * (1 + 1e-12))
        return np.diff(self.edges[-1]).astype(float) @ entered

    @abstractmethod
    def bounds(self, queries: Floats) -> tuple[Floats, Floats]:
        """Queries by nodes: a distance that none of its rows beats, and one to rank siblings."""

    @abstractmethod
    def _keys(self, level: int, node: Indices) -> Floats:
        """For the rows in `order`, what each node of the level is sorted by before it is halved."""

    def _halved(self, level: int, middles: Indices) -> None:  # noqa: B027
        """Note what a search needs of the level's splits."""


class KdTree(Tree):
    """Splits at the median of each column in turn.

    >>> KdTree([0, 10, 4, 6, 7], leaf_size=2).search(5, k=2).last.rows
    array([2, 3])
    """

    def __init__(self, data: ArrayLike, leaf_size: int = 16) -> None:
        self.planes, self.axes = np.zeros(1), np.zeros(1, dtype=np.intp)
        """For each node that is split, where and across which column."""
        super().__init__(data, leaf_size)

    def bounds(self, queries: Floats) -> tuple[Floats, Floats]:
        beyond = queries[:, self.axes] - self.planes
        signed = np.stack([beyond, -beyond], axis=2).reshape(len(queries), -1)
        signed[:, :2] = 0
        return signed, signed

    def crossed(self, queries: Floats, reaches: Floats) -> Floats:
        """Of the planes on each query's way down, the share that lie within its reach."""
        signed, rows = self.bounds(queries)[0], np.arange(len(queries))
        node, count = np.ones(len(queries), dtype=np.intp), np.zeros(len(queries))
        for _ in range(self.depth):
            beyond = signed[rows, 2 * node]
            node, count = 2 * node + (beyond > 0), count + (np.abs(beyond) < reaches)
        return count / max(self.depth, 1)

    def boxes(self, low: Floats, high: Floats) -> Floats:
        """Nodes by two corners by columns, within a box around all."""
        boxes = np.tile([low, high], (2 ** (self.depth + 1), 1, 1))
        for node in range(1, 2**self.depth):
            boxes[2 * node : 2 * node + 2], axis = boxes[node], self.axes[node]
            boxes[2 * node, 1, axis] = boxes[2 * node + 1, 0, axis] = self.planes[node]
        return boxes

    def _keys(self, level: int, node: Indices) -> Floats:
        return self.points[self.order, level % self.points.shape[1]]

    def _halved(self, level: int, middles: Indices) -> None:
        axis, is_odd = level % self.points.shape[1], np.diff(self.edges[level]) % 2
        below, above = (self.points[self.order[at], axis] for at in (middles - 1, middles - is_odd))
        self.planes = np.append(self.planes, below + (above - below) / 2)
        self.axes = np.append(self.axes, np.full(len(middles), axis))


class BallTree(Tree):
    """Splits along the line through two far rows, and keeps a ball around each node's mean."""

    def __init__(self, data: ArrayLike, leaf_size: int = 16) -> None:
        super().__init__(data, leaf_size)
        points, centres, radii = self.points[self.order], [self.points[:1]], [np.zeros(1)]
        for edges in self.edges:
            centres.append(np.add.reduceat(points, edges[:-1]) / np.diff(edges)[:, None])
            away = np.linalg.norm(points - centres[-1].repeat(np.diff(edges), axis=0), axis=1)
            radii.append(np.maximum.reduceat(away, edges[:-1]))
        self.centres, self.radii = np.vstack(centres), np.concatenate(radii)

    def bounds(self, queries: Floats) -> tuple[Floats, Floats]:
        away = cdist(queries, self.centres)
        return away * (1 - 1e-12) - self.radii, away

    def _keys(self, level: int, node: Indices) -> Floats:
        points, starts = self.points.take(self.order, axis=0), self.edges[level][:-1]

        def farthest_from(places: Floats) -> Floats:
            away = points - places.take(node, axis=0)
            squares = np.einsum("ij,ij->i", away, away)
            is_farthest = squares == np.maximum.reduceat(squares, starts)[node]
            return points[np.maximum.reduceat(np.arange(len(node)) * is_farthest, starts)]

        first = farthest_from(points[starts])
        along = (farthest_from(first) - first).take(node, axis=0)
        return np.einsum("ij,ij->i", points - first.take(node, axis=0), along)


def _filled_out(edges: Indices) -> Indices:
    """Nodes by positions. A node that is a row short of the others repeats its last."""
    positions = edges[:-1, None] + np.arange(np.diff(edges).max())
    return np.minimum(positions, edges[1:, None] - 1)


def _sorting(keys: Floats, edges: Indices) -> Indices:
    """The positions that sort each node by itself, with ties left in their order."""
    positions = _filled_out(edges)
    is_own = np.arange(positions.shape[1]) < np.diff(edges)[:, None]
    within = np.where(is_own, keys[positions], np.inf).argsort(axis=1, kind="stable")
    sorting: Indices = (edges[:-1, None] + within)[is_own]
    return sorting
