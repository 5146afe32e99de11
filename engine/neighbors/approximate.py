"""Three indexes that give up being sure, to save work. Each takes an `effort` at search time."""

from heapq import heappop, heappush, heappushpop

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from ..arrays import Floats, Indices, blocks, stream
from ..errors import Refusal
from .walk import NeighbourSearch, as_points

MOST_TABLES = 64
_LLOYD_STEPS, _ROWS_AT_ONCE = 12, 256


class Hashing:
    """Locality-sensitive hashing. A row's bucket is its side of each of `bits` random planes.

    Each plane passes through a random row. The effort is the number of tables.
    """

    def __init__(self, data: ArrayLike, bits: int = 8, seed: int = 0) -> None:
        self.points = as_points(data)
        shape = (MOST_TABLES, _checked_count("bits", bits, 60))
        # Drawn bit by bit, so that one more bit keeps the planes there were.
        self.normals = (
            stream(seed, 0).standard_normal((*shape[::-1], self.points.shape[1])).swapaxes(0, 1)
        )
        self.anchors = self.points[stream(seed, 1).randint(len(self.points), size=shape[::-1]).T]
        self._buckets = self._hashed(self.points)

    def search(self, query: ArrayLike, k: int, effort: int) -> NeighbourSearch:
        walk = NeighbourSearch(self.points, query, k)
        own = self._hashed(walk.query[None])[0]
        for table in range(_checked_count("tables", effort, MOST_TABLES)):
            rows = np.flatnonzero(self._buckets[:, table] == own[table])
            walk.take("bucket", table, rows, work=self.normals.shape[1])
        return walk

    def _hashed(self, points: Floats) -> Indices:
        origin = self.points[0]
        offsets = ((self.anchors - origin) * self.normals).sum(axis=2)
        sides = np.tensordot(points - origin, self.normals, (1, 2)) > offsets + 1e-9 * np.abs(
            offsets
        )
        return sides @ 2 ** np.arange(sides.shape[2])


class SmallWorld:
    """A hierarchical navigable graph. Each layer keeps a share 1 / `links` of the one below.

    Rows join in a random order and link, both ways, to the nearest of those already there; so the
    early links are long. The effort is how many candidates the search of the lowest layer keeps.
    """

    def __init__(self, data: ArrayLike, links: int = 4, seed: int = 0) -> None:
        self.points = as_points(data)
        self.joined: Indices = stream(seed, 0).permutation(count := len(self.points))
        earlier = np.zeros((count, _checked_count("links", links, 64, least=2)), dtype=np.intp)
        ordered = self.points[self.joined]
        for block in blocks(count, _ROWS_AT_ONCE):
            own = np.arange(count)[block]
            away = cdist(ordered[block], ordered[: own[-1] + 1], "sqeuclidean")
            away[own[:, None] <= np.arange(own[-1] + 1)] = np.inf
            nearest = np.argpartition(away, min(links, own[-1]), axis=1)[:, :links]
            earlier[block, : nearest.shape[1]] = np.where(nearest < own[:, None], nearest, 0)
        self.layers: list[dict[int, Indices]] = []
        """From the lowest up: each member's neighbours. The first to join reach the highest."""
        while count > links or not self.layers:
            linked: list[set[int]] = [set() for _ in range(count)]
            for row, others in enumerate(earlier[:count].tolist()):
                for other in set(others) - {row}:
                    linked[row].add(other)
                    linked[other].add(row)
            self.layers.append(
                {int(self.joined[r]): self.joined[sorted(o)] for r, o in enumerate(linked)}
            )
            count //= links

    def search(self, query: ArrayLike, k: int, effort: int) -> NeighbourSearch:
        """Greedily down the upper layers, and then with a wider beam."""
        walk, here = NeighbourSearch(self.points, query, k), int(self.joined[0])
        walk.take("enter", here, np.array([here]))
        for layer in self.layers[:0:-1]:
            while True:
                walk.take("hop", here, layer[here])
                if (nearest := int(walk.last.rows[0])) == here:
                    break
                here = nearest
        waiting = sorted((walk.known[row], row) for row in np.flatnonzero(walk.known < np.inf))
        width = max(effort, k)
        beam = sorted(-away for away, _ in waiting[:width])
        while waiting and (len(beam) < width or waiting[0][0] <= -beam[0]):
            here = int(heappop(waiting)[1])
            for row in walk.take("expand", here, self.layers[0][here]):
                heappush(waiting, (walk.known[row], row))
                (heappush if len(beam) < width else heappushpop)(beam, -walk.known[row])
        return walk


class Quantiser:
    """Product quantisation. Each of `pieces` runs of columns is rounded to one of `codes` centres.

    The rounded rows are ranked from a small table of distances. The effort is how many of the best
    are then measured exactly.
    """

    def __init__(self, data: ArrayLike, pieces: int = 2, codes: int = 16, seed: int = 0) -> None:
        self.points = as_points(data)
        count, size = self.points.shape
        self.pieces = np.array_split(
            np.arange(size), min(_checked_count("pieces", pieces, 10**4), size)
        )
        starts = stream(seed, 0).permutation(count)[: _checked_count("codes", codes, 256)]
        self.centres = [_k_means(self.points[:, piece], starts) for piece in self.pieces]
        self._codes = [
            vq(self.points[:, p], c)[0] for p, c in zip(self.pieces, self.centres, strict=True)
        ]

    def search(self, query: ArrayLike, k: int, effort: int) -> NeighbourSearch:
        walk, (count, size) = NeighbourSearch(self.points, query, k), self.points.shape
        rough = np.zeros(count)
        for piece, centres, codes in zip(self.pieces, self.centres, self._codes, strict=True):
            rough += ((centres - walk.query[piece]) ** 2).sum(axis=1)[codes]
        # Looking up one piece of a row counts as one column's part of a distance.
        walk.take("rank", 0, work=len(self.centres[0]) + count * len(self.pieces) / size)
        best = np.argsort(rough, kind="stable")[: max(effort, k)]
        for block in blocks(len(best), max(len(best) // 16, 1)):
            walk.take("measure", block.start, best[block])
        return walk


def _k_means(points: Floats, starts: Indices) -> Floats:
    centres = points[starts]
    for _ in range(_LLOYD_STEPS):
        members = vq(points, centres)[0] == np.arange(len(centres))[:, None]
        filled = members.any(axis=1)
        centres[filled] = members[filled] @ points / members[filled].sum(axis=1, keepdims=True)
    return centres


def _checked_count(name: str, value: int, most: int, least: int = 1) -> int:
    if value not in range(least, most + 1):
        raise Refusal(f"{name} must be a whole number from {least} to {most:,}, not {value}.")
    return value
