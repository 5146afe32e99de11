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
    "Dimensions d", "The number of columns.", 1, _MOST_DIMENSIONS, log=True, default=10
)
INTRINSIC = Count(
    "Intrinsic d, at most",
    "The rows lie in a tilted cube of at most so many dimensions.",
    1,
    _MOST_DIMENSIONS,
    log=True,
    default=_MOST_DIMENSIONS,
)
K = Count(
    "Neighbours k", "How many nearest rows are sought.", 1, 50, default=5, ceiling=most_neighbours
)
LEAF = Count("Leaf size", "The most rows in a leaf.", 2, 128, log=True, default=8)
BITS = Count("Hash bits", "The random planes of each table.", 1, 24, default=12)
LINKS = Count("Graph links", "How many links a row makes as it joins.", 2, 16, default=4)
CODES = Count(
    "Codes a piece", "The centres that each piece is rounded to.", 2, 128, log=True, default=12
)
SIZE = Count("Rows n", "The size of each simulated sample.", 50, 800, log=True, default=300)

KD_TREE = "k-d tree, which halved the rows at the median of each column in turn"
BALL_TREE = (
    "ball tree, which halved the rows along the line through two far ones and kept a ball around "
    "each node’s mean"
)


def simulated_rows(count: int) -> RowsUsed:
    return RowsUsed(np.ones(count, dtype=bool))


def dimension_axis(most: int) -> Axis:
    return Axis("Dimensions (tap to set)", *limits(0, most), link="dimensions")


def describe_indexes(bits: int, links: int, pieces: int, codes: int) -> dict[str, str]:
    """Return the words on each approximate index, for a methods paragraph."""
    return {
        "hashing": f"locality-sensitive hashing, with {counted(bits, 'random plane')} a table, "
        "each through a random row",
        "graph": "a hierarchical small-world graph, which rows joined in a random order with links "
        f"to the {links} nearest earlier ones",
        "quantisation": f"product quantisation, with the columns in {counted(pieces, 'piece')} and "
        f"up to {codes} k-means centres for each",
    }


def describe_measures(methods: Collection[str]) -> str:
    """Return the sentences that define recall and work for these methods."""
    lookup = "Looking up a rounded piece counted as one column’s part of one."
    return paragraph(
        "Recall is the number of rows found that were as near as the true k-th, divided by k. Work "
        "was the number of distances computed, once the index was built.",
        "A hash bit counted as one." if "hashing" in methods else "",
        lookup if "quantisation" in methods else "",
    )


def describe_cube(rows: int, queries: int, dimensions: Sequence[int], intrinsic: int) -> str:
    """Return the sentences on how uniform rows were simulated."""
    noun = "dimension" if max(dimensions) == 1 else "dimensions"
    tilted = (
        f"Where d was over {intrinsic}, they lay in a unit cube of "
        f"{counted(intrinsic, 'dimension')}, turned at random."
    )
    return paragraph(
        f"With a fixed seed, {rows:,} rows and {queries} queries were drawn uniformly from the "
        f"unit cube in d = {listed([str(d) for d in dimensions])} {noun}.",
        tilted if intrinsic < max(dimensions) else "",
    )
