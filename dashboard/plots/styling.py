"""The look of a figure's frame: axes, grid and tools."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, log10
from typing import Any

from bokeh import models
from bokeh.models import PlainText

from ... import assets
from . import theme
from .marks import Axis, Mark, Plot, Points

_LEFT, _BOTTOM, _EDGE = 66, 52, 8
_TITLE, _CHARACTER = 32, 7

_TICK_LABEL = assets.read("scripts/tick_label.js")
_MOST_LOG_TICKS = 7
_SLANT = 1.1
_BOLD, _THICKER, _MOST_BOLD_NAMES = 1.36, 1.7, 12


def label_length(axis: Axis) -> int:
    """About how many characters a number on a linear axis takes."""
    step = abs(axis.high - axis.low) / 8
    if axis.scale != "linear" or axis.ticks is not None or not 9e-6 < step < 1e8:
        return 0
    decimals = max(-floor(log10(step)), 0)
    return max(len(f"{end:,.{decimals}f}") for end in (axis.low, axis.high))


def left_margin(plots: Sequence[Plot]) -> int:
    """One margin for plots that share their x, so that they line up whatever their numbers."""
    if all(plot.y.ticks == () for plot in plots):
        return _EDGE
    numbers = _CHARACTER * max(label_length(plot.y) for plot in plots)
    scale = _BOLD if plots[0].bold else 1
    if not any(plot.y.label or plot.y.ticks for plot in plots):
        return round(scale * (_EDGE + numbers))
    return round(scale * max(_LEFT, _TITLE + numbers))


def log_ticks(low: float, high: float) -> list[float]:
    """Round positions on a log axis. Bokeh's own crowd a wide one, and bunch on a narrow one."""
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    for leads in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= _MOST_LOG_TICKS:
            break
    return ticks[:: ceil(len(ticks) / _MOST_LOG_TICKS) or 1]


def emboldened(plot: Plot) -> Plot:
    """For the back of a room: thicker lines, larger points and larger type."""

    def bold(mark: Mark) -> Mark:
        mark = replace(mark, role=replace(mark.role, width=_THICKER * mark.role.width))
        return replace(mark, size=_BOLD * mark.size) if isinstance(mark, Points) else mark

    return replace(plot, marks=[bold(mark) for mark in plot.marks], bold=True)


def framed(plot: Plot, ranges: Sequence[models.Range1d], layers: Sequence[Any]) -> models.Plot:
    """A figure around its layers. Its paper is the page's, in either theme."""
    is_bare, scale = plot.x.ticks == () and not plot.x.label, _BOLD if plot.bold else 1
    across, up = (_drawn_axis(axis, scale) for axis in (plot.x, plot.y))
    grids: list[Any] = [
        models.Grid(dimension=1 if index else 0, axis=drawn, grid_line_color=theme.GRID)
        for index, (axis, drawn) in enumerate(((plot.x, across), (plot.y, up)))
        if axis.ticks is None
    ]
    x_scale, y_scale = (
        models.LogScale() if axis.scale == "log" else models.LinearScale()
        for axis in (plot.x, plot.y)
    )
    tools: list[Any] = [] if plot.x.fixed else [models.BoxZoomTool(), models.ResetTool()]
    return models.Plot(
        name=plot.name,
        x_range=ranges[0],
        y_range=ranges[1],
        x_scale=x_scale,
        y_scale=y_scale,
        renderers=list(layers),
        below=[across],
        left=[up],
        center=grids,
        toolbar=models.Toolbar(tools=tools, logo=None, autohide=True, active_drag=None),
        toolbar_location="right" if tools else None,
        output_backend="canvas",  # without a GPU, WebGL is slower and draws jagged lines
        sizing_mode="stretch_both",
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        min_border_bottom=round(scale * _LEFT) if plot.square else _EDGE if is_bare else _BOTTOM,
        min_border_top=_EDGE,
        min_border_right=_EDGE,
        title=None,
        syncable=False,  # the server has no use for its size, and rescans the page on each report
    )


def _drawn_axis(axis: Axis, scale: float) -> Any:
    kinds = {"date": models.DatetimeAxis, "log": models.LogAxis}
    ticking: dict[str, Any] = {}
    if axis.ticks is not None:
        ticking = {
            "ticker": models.FixedTicker(ticks=[position for position, _ in axis.ticks]),
            "major_label_overrides": {at: PlainText(text=name) for at, name in axis.ticks},
            "major_label_orientation": _SLANT if axis.slanted else "horizontal",
        }
    elif axis.scale == "percent":
        ticking = {"formatter": models.NumeralTickFormatter(format="0[.]0%")}
    elif axis.scale != "date":
        log = axis.scale == "log"
        ticking = {"formatter": models.CustomJSTickFormatter(code=_TICK_LABEL, args={"log": log})}
        ticking |= {"ticker": models.FixedTicker()} if log else {}
    # Rows of names have no room to grow.
    tick_size = 11.5 * (1 if len(axis.ticks or ()) > _MOST_BOLD_NAMES else scale)
    return kinds.get(axis.scale, models.LinearAxis)(
        axis_label=PlainText(text=axis.label)
        if axis.label
        else None,  # or $$ would start mathematics
        axis_label_text_font=theme.FONT,
        axis_label_text_font_size=f"{12.5 * scale:g}px",
        axis_label_text_font_style="normal",
        axis_label_text_color=theme.INK,
        axis_line_color=theme.RULE,
        major_label_text_font=theme.FONT,
        major_label_text_font_size=f"{tick_size:g}px",
        major_label_text_color=theme.MUTED,
        major_tick_line_color=theme.RULE,
        major_tick_in=0,
        major_tick_out=4,
        minor_tick_line_color=None,
        **ticking,
    )
