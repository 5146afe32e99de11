"""What each method looks like in the plane, after some steps of a search."""

from collections.abc import Sequence

import numpy as np

from ....engine import BallTree, Hashing, KdTree, Quantiser
from ....engine.arrays import Floats, Indices
from ....engine.neighbors.walk import Step
from ...core.graph import Variant, switch
from ...plots import theme
from ...plots.marks import Bars, Levels, Line, Mark, Rules, Segments
from .shapes import balls, cuts

_BEYOND_THE_PLOT = 300


@switch
def picture(method: str) -> Variant:
    pictures: dict[str, Variant] = {
        "kd-tree": _cells,
        "ball-tree": _balls,
        "hashing": _planes,
        "graph": _links,
        "quantisation": _grid,
    }
    return pictures[method]


def _nodes(steps: Sequence[Step], action: str) -> Indices:
    return np.array([step.place for step in steps if step.action == action], dtype=np.intp)


def _cells(kd_tree: KdTree, boxes: Floats, steps: Sequence[Step]) -> list[Mark]:
    return [
        Bars(theme.SKIPPED, *boxes[_nodes(steps, "prune")].reshape(-1, 4).T, label="Pruned"),
        Bars(theme.VISITED, *boxes[_nodes(steps, "visit")].reshape(-1, 4).T, label="Visited"),
        Segments(theme.SKIPPED, *cuts(boxes, np.arange(1, 2**kd_tree.depth))),
    ]


def _balls(ball_tree: BallTree, steps: Sequence[Step]) -> list[Mark]:
    return [
        Line(theme.SKIPPED, *balls(ball_tree, _nodes(steps, "prune")), label="Pruned"),
        Line(theme.VISITED, *balls(ball_tree, _nodes(steps, "visit")), label="Visited"),
    ]


def _planes(hashing: Hashing, steps: Sequence[Step]) -> list[Mark]:
    table = max(steps[-1].place, 0)
    along = hashing.normals[table, :, ::-1] * [1, -1]
    along *= _BEYOND_THE_PLOT / np.linalg.norm(along, axis=1, keepdims=True)
    ends = np.hstack([hashing.anchors[table] - along, hashing.anchors[table] + along])
    return [Segments(theme.SKIPPED, *ends.T, label=f"Hash table {table + 1}")]


def _links(points: Floats, steps: Sequence[Step]) -> list[Mark]:
    tried = np.array([(step.place, row) for step in steps[2:] for row in step.measured], np.intp)
    walk = points[[step.rows[0] for step in steps[1:]]]
    return [
        Segments(theme.SKIPPED, *points[tried].reshape(-1, 4).T, label="Links tried"),
        Line(theme.ESTIMATE, *walk.reshape(-1, 2).T, label="Search path"),
    ]


def _grid(quantiser: Quantiser) -> list[Mark]:
    x, y = (np.sort(centres.ravel()) for centres in quantiser.centres)
    return [
        Rules(theme.SKIPPED, (x[1:] + x[:-1]) / 2, label="Quantisation cells"),
        Levels(theme.SKIPPED, (y[1:] + y[:-1]) / 2),
    ]
