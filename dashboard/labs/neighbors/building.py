"""Both trees, level by level."""

from collections.abc import Mapping

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import counted
from ...core.named_views import NamedView
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Line, Plot, Segments
from .core import PLANE, NeighborsCore

_FORMULA = r"\text{depth} = \lceil \log_2 (n / \text{leaf size}) \rceil"


def level_of(lab: NeighborsCore) -> int:
    return min(int(lab.level), lab.kd_tree.depth)


def dials(lab: NeighborsCore) -> Mapping[str, SliderRange]:
    return {"level": SliderRange(0, lab.kd_tree.depth, level_of(lab))}


def _draw(lab: NeighborsCore) -> View:
    level, (x, y) = level_of(lab), lab.axes()
    count, parents = 2**level, np.arange(max(2**level // 2, 1), 2**level)
    cells = [
        lab.backdrop,
        Segments(theme.ARROW, *lab.cuts(np.arange(1, count // 2)), label="Earlier cuts"),
        Segments(theme.ESTIMATE, *lab.cuts(parents), label="This level’s cuts"),
    ]
    balls = [
        lab.backdrop,
        Line(theme.SKIPPED, *lab.balls(parents), label="Their parents"),
        Line(theme.BASIS, *lab.balls(np.arange(count, 2 * count)), label="This level’s balls"),
    ]
    plots = [
        Plot("cells", "k-d tree", x, y, cells, square=True),
        Plot("balls", "Ball tree", x, y, balls, square=True),
    ]
    reading = (
        f"At level {level} of {lab.kd_tree.depth}, each tree has {counted(count, 'node')} of up to "
        f"{counted(len(lab.kd_tree.rows_in(count)), 'row')}. Cells never overlap, but take in "
        "empty space. Balls can overlap, but follow the rows in any direction."
    )
    return View(plots, '"cells balls" 1fr / 1fr 1fr', reading, _FORMULA)


def nodes_of(lab: NeighborsCore) -> slice:
    return slice(2 ** level_of(lab), 2 ** (level_of(lab) + 1))


def cells_of(lab: NeighborsCore) -> Floats:
    """The outer ones end at the rows' range, whatever the plot shows."""
    points = lab.plane.points
    return lab.kd_tree.boxes(points.min(axis=0), points.max(axis=0))[nodes_of(lab)]


def _numbers(lab: NeighborsCore) -> Mapping[str, object]:
    nodes, balls = nodes_of(lab), lab.ball_tree
    found = {"cells": cells_of(lab), "centres": balls.centres[nodes], "radii": balls.radii[nodes]}
    return {"depth": balls.depth, "level": level_of(lab), **found}


VIEW = NamedView(
    "Building",
    "Halve the rows, and halve the halves: at the median of each column in turn, or along their "
    "spread.",
    (*PLANE, "level", "leaf"),
    _draw,
    _numbers,
    NeighborsCore.plane_notices,
)
