"""Both trees, level by level."""

import numpy as np

from ....engine import BallTree, KdTree
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ...core.record import Columns, ExportedTable, Results, RowValues
from ...core.settings import StepCount
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Points, Segments
from .common import BALL_TREE, KD_TREE, LEAF
from .shapes import balls, cuts

TITLE = "Trees"
LEAD = (
    "A tree speeds up later searches by splitting the points in half again and again, into cells "
    "or into balls."
)
SETTINGS = {
    "level": StepCount(
        "Tree level",
        "The number of times that the points have been split in half.",
        0,
        12,
        default=3,
        slider=lambda kd_tree, shown_level: SliderRange(0, kd_tree.depth, shown_level),
    ),
    "leaf": LEAF,
}
_FORMULA = r"\text{depth} = \lceil \log_2 (n / \text{leaf size}) \rceil"


def shown_level(level: int, kd_tree: KdTree) -> int:
    return min(level, kd_tree.depth)


def nodes(shown_level: int) -> Indices:
    """The root is node 1, and the children of node i are 2i and 2i + 1."""
    return np.arange(2**shown_level, 2 ** (shown_level + 1))


def cells(kd_tree: KdTree, points: Floats, nodes: Indices) -> Floats:
    """The outer cells end at the range of the rows."""
    return kd_tree.boxes(points.min(axis=0), points.max(axis=0))[nodes]


def view(tree_plots: list[Plot], kd_tree: KdTree, shown_level: int, nodes: Indices) -> View:
    reading = (
        f"At level {shown_level} of {kd_tree.depth}, each tree has {counted(len(nodes), 'node')} "
        "of "
        f"up to {counted(len(kd_tree.rows_in(len(nodes))), 'point')}. The cells of the k-d tree "
        "never overlap, but they include empty space. The balls can overlap, but their splits can "
        "follow the data in any direction."
    )
    return View(tree_plots, '"cells balls" 1fr / 1fr 1fr', reading, _FORMULA)


def tree_plots(
    boxes: Floats, ball_tree: BallTree, nodes: Indices, backdrop: Points, axes: list[Axis]
) -> list[Plot]:
    (x, y), (earlier, parents) = axes, np.split(np.arange(1, nodes[0]), [nodes[0] // 2 - 1])
    of_cells = [
        Segments(theme.ARROW, *cuts(boxes, earlier), label="Earlier splits"),
        Segments(theme.ESTIMATE, *cuts(boxes, parents), label="Splits at this level"),
    ]
    of_balls = [
        Line(theme.SKIPPED, *balls(ball_tree, parents), label="Previous level"),
        Line(theme.BASIS, *balls(ball_tree, nodes), label="Balls at this level"),
    ]
    return [
        Plot("cells", "k-d tree", x, y, [backdrop, *of_cells], square=True),
        Plot("balls", "Ball tree", x, y, [backdrop, *of_balls], square=True),
    ]


def results(cells: Floats, ball_tree: BallTree, shown_level: int, nodes: Indices) -> Results:
    shapes = {"cells": cells, "centres": ball_tree.centres[nodes], "radii": ball_tree.radii[nodes]}
    return {"depth": ball_tree.depth, "level": shown_level, **shapes}


def methods(methods: str, kd_tree: KdTree, leaf: int, shown_level: int) -> str:
    return (
        f"{methods} Two indexes were built: a {KD_TREE}; and a {BALL_TREE}. Both had a depth of "
        f"{kd_tree.depth}, the smallest at which no leaf held more than {leaf} points. Their nodes "
        f"are reported at level {shown_level}, where the root is level 0. The outer cells end at "
        "the range of the indexed points."
    )


def exports(
    results: Results, kd_tree: KdTree, shown_level: int, x: str, y: str
) -> list[ExportedTable]:
    sizes = np.diff(kd_tree.edges[shown_level])  # both trees halve the rows alike
    cells: Columns = [("Cell", np.arange(len(sizes)) + 1), ("Rows", sizes)]
    spheres: Columns = [("Ball", np.arange(len(sizes)) + 1), ("Rows", sizes)]
    for axis, name in enumerate((x, y)):
        low, high = results["cells"][:, :, axis].T
        cells += [(f"{name}, from", low), (f"{name}, to", high)]
        spheres.append((f"{name}, centre", results["centres"][:, axis]))
    spheres.append(("Radius", results["radii"]))
    where = "at this level, in standardised units"
    return [
        ExportedTable("cells", f"The k-d tree’s cells {where}", cells),
        ExportedTable("balls", f"The ball tree’s balls {where}", spheres),
    ]


def point_values(kd_tree: KdTree, ball_tree: BallTree, shown_level: int) -> RowValues:
    return {"Cell": kd_tree.nodes_at(shown_level) + 1, "Ball": ball_tree.nodes_at(shown_level) + 1}
