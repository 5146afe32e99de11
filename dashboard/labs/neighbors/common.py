"""Settings, phrases and helpers that several views use. It has no stages."""

from collections.abc import Collection, Sequence

import numpy as np

from ....engine.errors import counted, listed
from ....engine.results import RowsUsed
from ...core.record import paragraph
from ...core.settings import Count
from ...plots.marks import Axis, limits

_MOST_DIMENSIONS = 64


def most_neighbours() -> int | None:
    """A view that searches the user's rows has a stage of this name, which limits k."""
    return None


DIMENSIONS = Count(
    "Dimensions d",
    "The number of coordinates, or columns, that each point has.",
    1,
    _MOST_DIMENSIONS,
    log=True,
    default=10,
)
INTRINSIC = Count(
    "Intrinsic dimension (maximum)",
    "The number of dimensions that the points really fill. If it is less than d, the columns are "
    "linear combinations of this many hidden variables. Otherwise they are independent.",
    1,
    _MOST_DIMENSIONS,
    log=True,
    default=_MOST_DIMENSIONS,
)
K = Count(
    "Neighbours k",
    "The number of nearest points to find.",
    1,
    50,
    default=5,
    ceiling=most_neighbours,
)
LEAF = Count(
    "Leaf size",
    "The largest number of points in a leaf, which is a node that the tree does not split.",
    2,
    128,
    log=True,
    default=8,
)
BITS = Count(
    "Hash bits",
    "The number of random hyperplanes in each hash table. More bits give smaller buckets, so the "
    "search is quicker but misses more neighbours.",
    1,
    24,
    default=12,
)
LINKS = Count(
    "Graph links",
    "The number of nearby points to which each point is linked when it is added to the graph.",
    2,
    16,
    default=4,
)
CODES = Count(
    "Codebook size",
    "Product quantisation rounds each subvector to the nearest of this many centres. More centres "
    "give more accurate distances.",
    2,
    128,
    log=True,
    default=12,
)
SIZE = Count(
    "Sample size n",
    "The number of observations in each simulated sample.",
    50,
    800,
    log=True,
    default=300,
)

KD_TREE = "k-d tree, which split the points in half at the median of each column in turn"
BALL_TREE = (
    "ball tree, which split the points in half along the line through two distant points, and "
    "stored a ball around the mean of each node"
)


def simulated_rows(count: int) -> RowsUsed:
    return RowsUsed(np.ones(count, dtype=bool))


def dimension_axis(most: int) -> Axis:
    return Axis("Dimensions d (tap to set)", *limits(0, most), link="dimensions")


def describe_indexes(bits: int, links: int, pieces: int, codes: int) -> dict[str, str]:
    """Return the words on each approximate index, for a methods paragraph."""
    return {
        "hashing": (
            f"locality-sensitive hashing, with {counted(bits, 'random hyperplane')} in each table, "
            "each passing through a random point"
        ),
        "graph": (
            "a hierarchical small-world graph, to which points were added in a random order, each "
            f"linked to the {links} nearest earlier points"
        ),
        "quantisation": (
            f"product quantisation, with {counted(pieces, 'subvector')} and up to {codes} k-means "
            "centres for each"
        ),
    }


def describe_measures(methods: Collection[str]) -> str:
    """Return the sentences that define recall and work for these methods."""
    lookup = "A table lookup for one subvector counted as 1/d of a distance, in d dimensions."
    return paragraph(
        "Recall was the number of points found that were at least as near as the true k-th "
        "neighbour, divided by k. Work was the number of distances computed after the index had "
        "been built.",
        "A hash bit counted as one distance." if "hashing" in methods else "",
        lookup if "quantisation" in methods else "",
    )


def describe_cube(rows: int, queries: int, dimensions: Sequence[int], intrinsic: int) -> str:
    """Return the sentences on how uniform rows were simulated."""
    noun = "dimension" if max(dimensions) == 1 else "dimensions"
    tilted = (
        f"Where d exceeded {intrinsic}, they lay in a randomly rotated unit cube of "
        f"{counted(intrinsic, 'dimension')}."
    )
    return paragraph(
        f"With a fixed seed, {rows:,} points and {queries} queries were drawn uniformly from the "
        f"unit cube in d = {listed([str(d) for d in dimensions])} {noun}.",
        tilted if intrinsic < max(dimensions) else "",
    )
