"""The normal QQ plot, of a whole column or of its groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....engine.results import NormalQuantiles
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Points, limits
from ...plots.theme import Role
from ...shared.far_values import column_axis, stretch
from .core import DensityCore


def quantile_plot(
    lab: DensityCore, name: str, parts: Sequence[tuple[Role, NormalQuantiles]]
) -> Plot:
    lines = [
        Line(replace(role, width=1, dash=()), p.normal[[0, -1]], p.line[[0, -1]])
        for role, p in parts
    ]
    if len(parts) == 1:
        lines = [replace(lines[0], role=theme.RIVAL, label="A normal")]
    points = [Points(role, part.normal, part.observed, 5, 0.65) for role, part in parts]
    x = Axis("Standard normal quantile", *limits(np.concatenate([p.normal for _, p in parts])))
    y = column_axis(lab.x_column, stretch(lab.sample.extent, lab.far), most=24)
    return Plot(name, "Normal QQ plot", x, y, [*lines, *points])
