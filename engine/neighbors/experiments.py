"""Searches on uniform points, against the dimension and against the effort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Result
from ..progress import tracked
from .approximate import Hashing, Quantiser, SmallWorld
from .trees import BallTree, KdTree
from .walk import brute_force

Approximate = Hashing | SmallWorld | Quantiser
LEAF_SIZE, BINNED_ROWS, _BINS = 16, 2000, 60


def uniform_cloud(
    rows: int, queries: int, dimensions: int, intrinsic: int
) -> tuple[Floats, Floats]:
    """Rows and queries in a unit cube; if `intrinsic` is lower, in a cube of that size, tilted."""
    size, random = min(dimensions, intrinsic), np.random.default_rng(0)
    # The reference case draws 2, 5 and 10 dimensions first. Skipping those gives its points.
    random.uniform(size=(rows + queries) * sum(d for d in (2, 5, 10) if d < size))
    points = random.uniform(size=(rows + queries, size))
    if size < dimensions:
        points = points @ np.linalg.qr(random.normal(size=(dimensions, size)))[0].T
    return points[:rows], points[rows:]


@dataclass(frozen=True, eq=False)
class TreeCost(Result):
    """Means over the queries, for the nearest row."""

    kd_share: float
    """Of the rows, those whose distance the k-d tree computes."""
    ball_share: float
    crossed: float
    """Of the planes on the k-d tree's way down, those that are nearer than the nearest row."""
    nearest: float
    """As a share of the mean distance, as are the rest."""
    farthest: float
    edges: Floats
    shares: Floats
    """The histogram of all the distances."""


def tree_cost(points: Floats, queries: Floats, leaf_size: int = LEAF_SIZE) -> TreeCost:
    distances, kd = cdist(points, queries).T, KdTree(points, leaf_size)
    nearest, mean = distances.min(axis=1), distances.mean(axis=1)
    counts, edges = np.histogram(distances[:, :BINNED_ROWS] / mean[:, None], _BINS, (0, 3))
    return TreeCost(
        float(kd.examined(queries, distances).mean() / len(points)),
        float(BallTree(points, leaf_size).examined(queries, distances).mean() / len(points)),
        float(kd.crossed(queries, nearest).mean()),
        float((nearest / mean).mean()),
        float((distances.max(axis=1) / mean).mean()),
        edges,
        counts / counts.sum(),
    )


@dataclass(frozen=True, eq=False)
class RecallCurve(Result):
    """For each effort, the means over the queries."""

    efforts: Floats
    work: Floats
    """As a share of that of brute force."""
    recall: Floats


def trade(index: Approximate, queries: Floats, k: int, efforts: Sequence[int]) -> RecallCurve:
    found = np.zeros((2, len(efforts)))
    for query in tracked(queries, "Searching"):
        exact = brute_force(index.points, query, k)
        walks = [index.search(query, k, effort) for effort in efforts]
        found += [
            [w.last.work / len(index.points) for w in walks],
            [w.recall(exact) for w in walks],
        ]
    return RecallCurve(np.array(efforts, dtype=float), *found / len(queries))
