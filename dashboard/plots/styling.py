"""The look of a figure's frame: axes, grid and tools."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any

from bokeh.models import (
    BoxZoomTool,
    CustomJSTickFormatter,
    FixedTicker,
    NumeralTickFormatter,
    PlainText,
    ResetTool,
)

from ... import assets
from . import theme
from .marks import Axis, Plot

_LEFT, _BOTTOM, _EDGE = 78, 52, 8
_TITLE, _CHARACTER = 32, 7

_TICK_LABEL = assets.read("scripts/tick_label.js")
_MOST_LOG_TICKS = 7
_SLANT = 1.1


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
    if not any(plot.y.label or plot.y.ticks for plot in plots):
        return _EDGE + _CHARACTER * max(label_length(plot.y) for plot in plots)
    return max(_LEFT, _TITLE + _CHARACTER * max(label_length(plot.y) for plot in plots))


def log_ticks(low: float, high: float) -> list[float]:
    """Round positions on a log axis. Bokeh's own crowd a wide one, and bunch on a narrow one."""
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    for leads in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= _MOST_LOG_TICKS:
            break
    return ticks[:: ceil(len(ticks) / _MOST_LOG_TICKS) or 1]


def dress(figure: Any, plot: Plot) -> None:
    """Style a Bokeh figure that HoloViews has built."""
    zoom, is_bare = BoxZoomTool(), plot.x.ticks == () and not plot.x.label
    figure.toolbar.update(tools=[zoom, ResetTool()], logo=None, autohide=True, active_drag=None)
    figure.update(
        output_backend="canvas",  # without a GPU, WebGL is slower and draws jagged lines
        sizing_mode="stretch_both",
        toolbar_location=None if plot.x.fixed else "right",
        outline_line_color=None,
        min_border_bottom=_LEFT if plot.square else _EDGE if is_bare else _BOTTOM,
        min_border_top=_EDGE,
        min_border_right=_EDGE,
        title=None,
        syncable=False,  # the server has no use for its size, and rescans the page on each report
    )
    for axis, drawn, grid in zip((plot.x, plot.y), figure.axis, figure.grid, strict=True):
        _dress_axis(drawn, axis)
        grid.update(visible=axis.ticks is None, grid_line_color=theme.GRID, ticker=drawn.ticker)


def plain(text: str) -> PlainText | None:
    """Text that Bokeh will not read as mathematics."""
    return PlainText(text=text) if text else None


def _dress_axis(drawn: Any, axis: Axis) -> None:
    drawn.update(
        axis_label=plain(axis.label),
        axis_label_text_font=theme.FONT,
        axis_label_text_font_size="12.5px",
        axis_label_text_font_style="normal",
        axis_label_text_color=theme.INK,
        axis_line_color=theme.RULE,
        major_label_text_font=theme.FONT,
        major_label_text_font_size="11.5px",
        major_label_text_color=theme.MUTED,
        major_tick_line_color=theme.RULE,
        major_tick_in=0,
        major_tick_out=4,
        minor_tick_line_color=None,
    )
    if axis.ticks is not None:
        drawn.ticker = FixedTicker(ticks=[position for position, _ in axis.ticks])
        drawn.major_label_overrides = {at: PlainText(text=name) for at, name in axis.ticks}
        drawn.major_label_orientation = _SLANT if axis.slanted else "horizontal"
    elif axis.scale == "percent":
        drawn.formatter = NumeralTickFormatter(format="0[.]0%")
    elif axis.scale != "date":
        log = axis.scale == "log"
        drawn.formatter = CustomJSTickFormatter(code=_TICK_LABEL, args={"log": log})
        if log:
            drawn.ticker = FixedTicker()
