"""The neighbours lab's methods, in words for a paper."""

from collections.abc import Callable, Collection, Mapping

from ....engine.errors import counted, listed
from ....engine.neighbors.curse import NOISE, SAMPLES
from ...core.record import named
from . import building, dimension, measured, recall, searching
from .core import NeighborsCore

_KD_TREE = "k-d tree, which halved the rows at the median of each column in turn"
_BALL_TREE = (
    "ball tree, which halved the rows along the line through two far ones and kept a ball around "
    "each node’s mean"
)
_OTHER_WORK = {
    "hashing": "A hash bit counted as one.",
    "quantisation": "Looking up a rounded piece counted as one column’s part of one.",
}
_RECALL = "Recall is the number of rows found that were as near as the true k-th, divided by k."


def methods(lab: NeighborsCore) -> str:
    return _OF_VIEW[lab.show](lab)


def _plane(lab: NeighborsCore) -> str:
    plane = lab.plane
    some = (
        f" Only {len(plane.points):,} of the rows were indexed, evenly spaced in the order of "
        f"{named([lab.y])}."
    )
    return (
        f"The columns {named([lab.x, lab.y])} were each centred and divided by their standard "
        f"deviation (with the divisor n − 1), and distances were Euclidean."
        f"{some * (len(plane.points) < plane.rows.used)}"
    )


def _approximate(lab: NeighborsCore, method: str, pieces: int) -> str:
    return {
        "hashing": (
            f"locality-sensitive hashing, with {counted(lab.bits, 'random plane')} a table, each "
            "through a random row"
        ),
        "graph": (
            "a hierarchical small-world graph, which rows joined in a random order with links to "
            f"the {lab.links} nearest earlier ones"
        ),
        "quantisation": (
            f"product quantisation, with the columns in {counted(pieces, 'piece')} and up to "
            f"{lab.codes} k-means centres for each"
        ),
    }[method]


def _work(methods: Collection[str]) -> str:
    others = [said for method, said in _OTHER_WORK.items() if method in methods]
    return " ".join(
        ["Work was the number of distances computed, once the index was built.", *others]
    )


def _search(lab: NeighborsCore) -> str:
    if lab.method in ("kd-tree", "ball-tree"):
        tree = _KD_TREE if lab.method == "kd-tree" else _BALL_TREE
        how = (
            f"in a {tree}, down to leaves of at most {lab.leaf} rows. This exact search went "
            "depth first, the nearer side first, and skipped nodes that could hold no nearer row"
        )
    else:
        effort = {
            "hashing": f"used {counted(lab.tables, 'table')}",
            "graph": f"kept a beam of {counted(max(lab.beam, lab.k), 'candidate')}",
            "quantisation": f"measured a shortlist of up to {max(lab.shortlist, lab.k)} exactly",
        }[lab.method]
        how = (
            f"by {_approximate(lab, lab.method, pieces=2)}. This approximate search {effort}, "
            "and its index had a fixed seed"
        )
    done, last = searching.steps_done(lab), len(searching.walks_of(lab)[0].steps) - 1
    stopped = f" It was stopped after {done:,} of its {counted(last, 'step')}." * (done < last)
    query = f"({lab.query_x:g}, {lab.query_y:g})".replace("-", "−")
    return (
        f"{_plane(lab)} The query was the point {query} on that scale, and its nearest rows, with "
        f"k = {lab.k}, were sought {how}.{stopped} Of equally near rows, the earlier won. The "
        f"result was checked against a search of every indexed row. {_RECALL} {_work([lab.method])}"
    )


def _build(lab: NeighborsCore) -> str:
    return (
        f"{_plane(lab)} Two indexes were built: a {_KD_TREE}; and a {_BALL_TREE}. Both had a "
        f"depth of {lab.kd_tree.depth}, the least at which no leaf held over {lab.leaf} rows. "
        f"Their nodes are given at level {building.level_of(lab)}, where the root is level 0. The "
        "outer cells end at the range of the indexed rows."
    )


def _cloud(lab: NeighborsCore, rows: int, queries: int, dimensions: list[int]) -> str:
    tilted = (
        f" Where d was over {lab.intrinsic}, they lay in a unit cube of "
        f"{counted(lab.intrinsic, 'dimension')}, turned at random."
    )
    return (
        f"With a fixed seed, {rows:,} rows and {queries} queries were drawn uniformly from the "
        f"unit cube in d = {listed([str(d) for d in dimensions])} "
        f"{'dimension' if dimensions == [1] else 'dimensions'}."
        f"{tilted * (lab.intrinsic < max(dimensions))}"
    )


def _dimension(lab: NeighborsCore) -> str:
    cloud = _cloud(lab, dimension.ROWS, dimension.QUERIES, list(dimension.costs_of(lab)))
    return (
        f"{cloud} Each query’s nearest row, by Euclidean distance, was sought in a {_KD_TREE}, "
        f"and in a {_BALL_TREE}. Leaves held at most 16 rows. A row was measured if its distance "
        "had to be computed, and a cut on the k-d tree’s way down was crossed if it was nearer "
        "than the nearest row. Distances were divided by the query’s mean distance to all rows, "
        "and all figures are means over the queries."
    )


def _recall(lab: NeighborsCore) -> str:
    pieces = min(lab.pieces, lab.dimensions)
    indexes = [_approximate(lab, method, pieces) for method in recall.METHODS]
    return (
        f"{_cloud(lab, recall.ROWS, recall.QUERIES, [lab.dimensions])} Each query’s nearest "
        f"rows by Euclidean distance, with k = {lab.k}, were sought in three ways: "
        f"{'; '.join(indexes)}. Their efforts "
        "were varied: the number of tables, the width of the beam, and the length of the "
        f"shortlist that was measured exactly. {_RECALL} {_work(recall.METHODS)} Work is given "
        "as a share of that of measuring every row, and all figures are means over the queries."
    )


def _curse(lab: NeighborsCore) -> str:
    return (
        "These figures came from formulas, with their constants set to 1. For a function with two "
        f"derivatives in d = {lab.dimensions}, the best rate of the mean squared error, "
        f"n^(−4/(4 + d)), was evaluated at n = {lab.size}. The rows needed for a root mean squared "
        f"error of ε = {lab.error / 100:g} were ε^(−(4 + d)/2). The edge of a cube that holds a "
        f"share p = {lab.share / 100:g} of the uniform rows of a unit cube was p^(1/d)."
    )


def _measured(lab: NeighborsCore) -> str:
    return (
        f"For d = {listed([str(d) for d in measured.SWEPT])}, samples of {lab.size} rows "
        f"were simulated with fixed seeds, {SAMPLES} for each d. "
        "The d predictors were independent and uniform on "
        "(−1, 1), and the response was, but for a constant and a scale, Σ sin(πx) / √d plus "
        f"normal noise of standard deviation {NOISE}. Three models were fitted to each: a local "
        "linear regression with a Gaussian product kernel, whose one bandwidth factor was chosen "
        "by leave-one-out on at most 400 rows; an additive model of natural cubic splines with "
        "12 knots "
        "each, penalised by REML; and a linear model. Each error is the mean squared difference "
        "from the true function at 500 new points, averaged over the samples and divided by that "
        "function’s variance there."
    )


_OF_VIEW: Mapping[str, Callable[[NeighborsCore], str]] = {
    "search": _search,
    "build": _build,
    "dimension": _dimension,
    "recall": _recall,
    "curse": _curse,
    "measured": _measured,
}
