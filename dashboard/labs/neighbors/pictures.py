"""What each method looks like in the plane, after some steps of a search."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ....engine import Hashing, Quantiser, SmallWorld
from ....engine.arrays import Indices
from ....engine.neighbors.walk import Step
from ...plots import theme
from ...plots.marks import Bars, Levels, Line, Mark, Rules, Segments
from .core import NeighborsCore

_FAR = 300


def _places(steps: Sequence[Step], action: str) -> Indices:
    return np.array([step.place for step in steps if step.action == action], dtype=np.intp)


def _cells(lab: NeighborsCore, _: object, steps: Sequence[Step]) -> list[Mark]:
    pruned, visited = (lab.boxes[_places(steps, a)].reshape(-1, 4).T for a in ("prune", "visit"))
    return [
        Bars(theme.SKIPPED, *pruned, label="Pruned"),
        Bars(theme.VISITED, *visited, label="Visited"),
        Segments(theme.SKIPPED, *lab.cuts(np.arange(1, 2**lab.kd_tree.depth))),
    ]


def _balls(lab: NeighborsCore, _: object, steps: Sequence[Step]) -> list[Mark]:
    return [
        Line(theme.SKIPPED, *lab.balls(_places(steps, "prune")), label="Pruned"),
        Line(theme.VISITED, *lab.balls(_places(steps, "visit")), label="Visited"),
    ]


def _planes(lab: NeighborsCore, index: Hashing, steps: Sequence[Step]) -> list[Mark]:
    table = max(steps[-1].place, 0)
    along = index.normals[table, :, ::-1] * [1, -1]
    along *= _FAR / np.linalg.norm(along, axis=1, keepdims=True)
    ends = np.hstack([index.anchors[table] - along, index.anchors[table] + along])
    return [Segments(theme.SKIPPED, *ends.T, label=f"Table {table + 1}")]


def _graph(lab: NeighborsCore, index: SmallWorld, steps: Sequence[Step]) -> list[Mark]:
    points = index.points
    tried = [(step.place, row) for step in steps[2:] for row in step.measured]
    links = points[np.array(tried, dtype=np.intp).reshape(-1, 2)].reshape(-1, 4)
    return [
        Segments(theme.SKIPPED, *links.T, label="Links tried"),
        Line(
            theme.ESTIMATE,
            *points[[step.rows[0] for step in steps[1:]]].reshape(-1, 2).T,
            label="Walk",
        ),
    ]


def _grid(lab: NeighborsCore, index: Quantiser, steps: Sequence[Step]) -> list[Mark]:
    x, y = (np.sort(centres.ravel()) for centres in index.centres)
    return [
        Rules(theme.SKIPPED, (x[1:] + x[:-1]) / 2, label="Cells"),
        Levels(theme.SKIPPED, (y[1:] + y[:-1]) / 2),
    ]


PICTURES: Mapping[str, Callable[[NeighborsCore, Any, Sequence[Step]], list[Mark]]] = {
    "kd-tree": _cells,
    "ball-tree": _balls,
    "hashing": _planes,
    "graph": _graph,
    "quantisation": _grid,
}
