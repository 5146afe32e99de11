"""The normal QQ plot, of a whole column or of its groups."""

from collections.abc import Sequence

import numpy as np

from ....engine import NormalQuantiles
from ...frame.far_values import column_axis, stretch
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Points, joined, limits
from ...plots.theme import Role
from .core import DensityCore


def quantile_plot(
    lab: DensityCore, name: str, parts: Sequence[tuple[Role, NormalQuantiles]]
) -> Plot:
    lines = joined([(part.normal[[0, -1]], part.line[[0, -1]]) for _, part in parts])
    points = [Points(role, part.normal, part.observed, 5, 0.65) for role, part in parts]
    x = Axis("Standard normal quantile", *limits(np.concatenate([p.normal for _, p in parts])))
    y = column_axis(lab.x_column, stretch(lab.sample.extent, lab.far), most=24)
    return Plot(
        name, "Normal QQ plot", x, y, [Line(theme.RIVAL, *lines, label="A normal"), *points]
    )
