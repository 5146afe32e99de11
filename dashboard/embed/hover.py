"""Tooltips for the observations of a HoloViews plot."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Scatter
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from ..core.captions import format_on_axis
from ..core.lab import Lab
from ..core.row_details import row_labels
from ..plots import theme
from ..plots.marks import Plot, Segments
from ..plots.observations import drawn_places

_NAME, _REACH_PX = "observations", 10


def tooltips_of(plot: Plot, lab: Lab) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Return the columns and the lines of the tooltips of a plot's drawn observations."""
    marks = [mark for mark in plot.marks if mark.observations and mark.role != theme.BEYOND]
    if not marks:
        return {"x": [], "y": []}, []
    numbers, x, y = map(np.concatenate, zip(*map(drawn_places, marks), strict=True))
    columns = {"x": x * plot.x.per_unit, "y": y * plot.y.per_unit, "row": numbers}
    lines = [("Row", "@row")]
    if any(labels := row_labels(lab, numbers)):
        columns["label"], lines = labels, [("Label", "@label"), *lines]
    is_rug = all(isinstance(mark, Segments) for mark in marks)
    for side, axis, places in [("x", plot.x, x), ("y", plot.y, y)][: 1 if is_rug else 2]:
        if axis.ticks != ():
            columns[f"{side}_text"] = [str(format_on_axis(at, axis)) for at in places.tolist()]
            lines.append((axis.label or side, f"@{side}_text"))
    return columns, lines


def add_tooltips(
    columns: dict[str, Any], lines: list[tuple[str, str]], built: Any, _: object
) -> None:
    """Keep a layer of invisible points with a hover tool in a figure. It is a hook."""
    figure = built.state
    tools = [tool for tool in figure.tools if tool.name == _NAME]
    if lines and not tools:
        glyph = Scatter(x="x", y="y", size=_REACH_PX, fill_alpha=0, line_alpha=0)
        figure.renderers.append(GlyphRenderer(data_source=ColumnDataSource(), glyph=glyph))
        tools = [HoverTool(name=_NAME, renderers=figure.renderers[-1:], limit=1, visible=False)]
        figure.add_tools(*tools)
    for tool in tools:
        tool.renderers[0].data_source.data, tool.tooltips = columns, lines
