"""The look of a figure's frame: axes, grid and tools."""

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

from . import theme
from .marks import Axis, Plot

# The same left margin lines up plots that stand above one another.
_LEFT, _BOTTOM, _EDGE = 72, 52, 8

# Bokeh's own labels turn 0.002 into 2.000e-3.
_TICK_LABEL = """
const step = Math.abs(ticks[1] - ticks[0]) || Math.abs(tick) || 1
const round = Math.abs(tick) < step / 1000 ? 0 : tick
const notation = round !== 0 && (step < 9e-6 || step > 1e8) ? "scientific" : "standard"
const label = round.toLocaleString("en-US", {notation, maximumSignificantDigits: 14})
return label.replaceAll("-", "−").toLowerCase()
"""
_LOG_TICK_LABEL = """
const [lead, power] = tick.toExponential(1).split("e").map(Number)
if (power > -4 && power < 5) return tick.toLocaleString("en-US", {maximumSignificantDigits: 2})
const raised = [...String(power)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("")
return `${lead === 1 ? "" : `${lead}×`}10${raised}`
"""
_MOST_LOG_TICKS = 7


def log_ticks(low: float, high: float) -> list[float]:
    """Round positions on a log axis. Bokeh's own crowd a wide one, and bunch on a narrow one."""
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= _MOST_LOG_TICKS:
            break
    return ticks[:: ceil(len(ticks) / _MOST_LOG_TICKS) or 1]


def dress(figure: Any, plot: Plot) -> None:
    """Style a Bokeh figure that HoloViews has built."""
    zoom = BoxZoomTool()
    figure.toolbar.update(tools=[zoom, ResetTool()], logo=None, autohide=True, active_drag=None)
    figure.update(
        output_backend="canvas",  # without a GPU, WebGL is slower and draws jagged lines
        sizing_mode="stretch_both",
        toolbar_location="right",
        toolbar_inner=True,
        outline_line_color=None,
        min_border_left=_EDGE if plot.y.ticks == () else _LEFT,
        min_border_bottom=_LEFT if plot.square else _BOTTOM,
        min_border_top=_EDGE,
        min_border_right=_EDGE,
        title=None,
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
    elif axis.scale == "percent":
        drawn.formatter = NumeralTickFormatter(format="0[.]0%")
    elif axis.scale == "log":
        drawn.update(ticker=FixedTicker(), formatter=CustomJSTickFormatter(code=_LOG_TICK_LABEL))
    elif axis.scale == "linear":
        drawn.formatter = CustomJSTickFormatter(code=_TICK_LABEL)
