"""Sums of a kernel over many points, at a cost that hardly grows with their number.

The sorted points are the leaves of a binary tree, six to a leaf. Every higher node holds six
Chebyshev points that stand in for all the points below it: give them the right masses, and they
sum any polynomial of degree five exactly as those points would. A window then needs only a few
dozen nodes: wide ones where the kernel is smooth, and the real points at its centre and its ends.
Nothing is laid on a grid, so skew, ties and outliers cost no accuracy.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, blocks
from .kernels import Kernel

_ORDER = 6
_CHEBYSHEV = (1 - np.cos((np.arange(_ORDER) + 0.5) * np.pi / _ORDER)) / 2
_TO_LAGRANGE = np.linalg.inv(np.vander(_CHEBYSHEV, increasing=True))
# A node may stand in when it is at most this many kernel sds wide.
_WIDEST_NODE = 0.5
# Summing this many points directly, in all or in each window, is quicker than a walk down the tree.
_FEW_TERMS, _FEW_TERMS_EACH = 12_000, 250
_ROOT = 1

EXACT_POINTS = 512
"""Up to this many distinct values, no stand-in is ever used."""
QUERIES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Cover:
    """The nodes that make up each query's window, as pairs of a query and a node."""

    queries: int
    query: Indices
    node: Indices
    u: Floats
    """Distance of each pair's six points from its query, in bandwidths: shape (6, pairs)."""

    def total(self, first: Floats, second: Floats) -> Floats:
        """For each query, the sum of `first * second` over its points."""
        by_pair = np.einsum("ij,ij->j", first, second)
        return np.bincount(self.query, by_pair, self.queries).astype(np.float64, copy=False)

    def gather(self, masses: Floats) -> Floats:
        """The masses of each pair's points, from those of the whole tree."""
        return masses.take(self.node, axis=1)


class SumTree:
    """The tree over sorted, distinct values. Node i has the children 2i and 2i + 1."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._first_leaf = 1 << (-(-len(values) // _ORDER) - 1).bit_length()
        self._low = np.full(2 * self._first_leaf, np.inf)
        self._high = np.full(2 * self._first_leaf, np.inf)
        # Points are held as offsets from their node's low end, which keeps a timestamp's digits.
        self._offsets = np.zeros((_ORDER, 2 * self._first_leaf))
        self._levels: list[tuple[slice, Floats]] = []

        leaves = np.pad(values, (0, -len(values) % _ORDER), "edge").reshape(-1, _ORDER)
        level = self._leaves = slice(self._first_leaf, self._first_leaf + len(leaves))
        self._low[level], self._high[level] = leaves[:, 0], leaves[:, -1]
        self._offsets[:, level] = leaves.T - leaves[:, 0]
        self._leaf_points = np.ascontiguousarray(leaves.T)
        while level.start > _ROOT:
            level = self._add_parents(level)

    def _add_parents(self, children: slice) -> slice:
        parents = slice(children.start // 2, (children.stop + 1) // 2)
        # An only child is paired with itself; `masses` finds nothing in its sibling's place.
        pairs = np.minimum(np.arange(2 * parents.start, 2 * parents.stop), children.stop - 1)
        pairs = pairs.reshape(-1, 2)
        low = self._low[parents] = self._low[pairs[:, 0]]
        high = self._high[parents] = self._high[pairs[:, 1]]
        self._offsets[:, parents] = np.outer(_CHEBYSHEV, high - low)

        places = self._offsets[:, pairs] + (self._low[pairs] - low[:, None])
        places /= np.where(high > low, high - low, 1.0)[:, None]
        powers = np.vander(places.transpose(1, 2, 0).ravel(), _ORDER, increasing=True)
        self._levels.append((parents, (powers @ _TO_LAGRANGE).reshape(-1, 2 * _ORDER, _ORDER)))
        return parents

    def masses(self, at_values: Floats) -> Floats:
        """Hand a mass at each value up the tree: shape (6, nodes)."""
        masses = np.zeros((2 * self._first_leaf, _ORDER))
        masses[self._leaves].ravel()[: len(at_values)] = at_values
        for parents, transfer in self._levels:
            children = masses[2 * parents.start : 2 * parents.stop].reshape(-1, 1, 2 * _ORDER)
            masses[parents] = (children @ transfer)[:, 0]
        return np.ascontiguousarray(masses.T)

    def cover(self, at: Floats, bandwidth: Floats, kernel: Kernel, *, exact: bool = False) -> Cover:
        """Find the nodes within the kernel's reach of each query."""
        # A hair wider than the window, so that the kernel alone decides about a point on its edge.
        reach = kernel.reach * bandwidth * (1 + 1e-9) + 2 * np.spacing(np.abs(at))
        first = np.searchsorted(self.values, at - reach)
        stop = np.searchsorted(self.values, at + reach, side="right")
        are_few = (stop - first).sum() <= max(_FEW_TERMS, _FEW_TERMS_EACH * len(at))
        if exact or len(self.values) <= EXACT_POINTS or are_few:
            counts = np.where(stop > first, (stop - 1) // _ORDER - first // _ORDER + 1, 0)
            query = np.repeat(np.arange(len(at)), counts)
            node = np.arange(len(query)) + (first // _ORDER - counts.cumsum() + counts)[query]
            distance = self._leaf_points.take(node, axis=1) - at[query]
            return Cover(len(at), query, node + self._first_leaf, distance / bandwidth[query])

        live = np.flatnonzero(stop > first)
        start, end = self.values.take(first, mode="clip"), self.values.take(stop - 1, mode="clip")
        # In a gap all the weight sits in the kernel's steep tail, so the limit follows the data.
        widest = _WIDEST_NODE * kernel.sd * np.minimum(bandwidth, end - start)
        above = np.searchsorted(self.values, at)
        nearest = np.abs(self.values.take([above - 1, above], mode="clip") - at).min(axis=0)
        widest /= np.maximum(nearest / (kernel.sd * bandwidth), 1)
        query, node = self._descend(live, at, start, end, widest)
        distance = self._offsets.take(node, axis=1) + (self._low[node] - at[query])
        real = np.flatnonzero(node >= self._first_leaf)
        distance[:, real] = self._leaf_points[:, node[real] - self._first_leaf] - at[query[real]]
        return Cover(len(at), query, node, distance / bandwidth[query])

    def _descend(
        self, query: Indices, at: Floats, start: Floats, end: Floats, widest: Floats
    ) -> tuple[Indices, Indices]:
        node = np.full(len(query), _ROOT)
        queries, nodes = [query[:0]], [node[:0]]
        while len(query):
            low, high, left, right = self._low[node], self._high[node], start[query], end[query]
            wanted = (high >= left) & (low <= right)
            taken = wanted
            if node[0] < self._first_leaf:
                centre = at[query]
                smooth = (low > left) & (high < right) & ((low >= centre) | (high <= centre))
                taken = smooth & (high <= low + widest[query])
            # Positions select several times faster than a mask without long runs does.
            kept, split = taken.nonzero()[0], (wanted > taken).nonzero()[0].repeat(2)
            queries.append(query[kept])
            nodes.append(node[kept])
            query, node = query[split], 2 * node[split]
            node[1::2] += 1
        return np.concatenate(queries), np.concatenate(nodes)

    def cut(self, widest: float) -> tuple[Indices, Floats]:
        """Nodes that hold every value once, each a leaf or no wider than `widest`.

        Their points come with them, as distances from the least value: shape (6, nodes).
        """
        node, nodes = np.array([_ROOT]), []
        while len(node) and node[0] < self._first_leaf:
            wide = self._high[node] > self._low[node] + widest
            nodes.append(node[~wide])
            node = 2 * node[wide].repeat(2)
            node[1::2] += 1
        node = np.concatenate([*nodes, node])
        node = node[np.isfinite(self._low[node])]
        return node, self._offsets.take(node, axis=1) + (self._low[node] - self.values[0])

    def value_indices(self, cover: Cover) -> Indices:
        """For an exact cover, the position among the values of each of its points."""
        return (cover.node - self._first_leaf) * _ORDER + np.arange(_ORDER)[:, None]

    def sums(
        self, masses: Floats, at: Floats, bandwidth: float, kernel: Kernel, *, exact: bool = False
    ) -> Floats:
        """The sum over the values of mass times kernel, at each query."""
        parts = []
        for block in blocks(len(at), QUERIES_AT_ONCE):
            cover = self.cover(at[block], np.full(len(at[block]), bandwidth), kernel, exact=exact)
            parts.append(cover.total(kernel(cover.u), cover.gather(masses)))
        return np.concatenate(parts)
