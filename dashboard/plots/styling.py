"""The look of a figure's frame: axes and grid."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, log10
from typing import Any, NamedTuple

from bokeh import models

from ... import assets
from . import theme
from .marks import Axis, Labels, Mark, Plot, Points

_LEFT, _BOTTOM, _EDGE = 66, 47, 8
_TITLE, _CHARACTER = 32, 7

_TICK_LABEL = assets.callback("tick_label", "tickLabel(tick, ticks, log)")
_MOST_LOG_TICKS = 7
_SLANT = 1.1
_LARGER, _THICKER, _BOLD_TEXT = 1.45, 1.7, 17
_AXIS_LOOK: dict[str, Any] = {
    "axis_label_text_font": theme.FONT,
    "axis_label_text_font_style": "normal",
    "axis_label_text_color": theme.INK,
    "axis_line_color": theme.RULE,
    "major_label_text_font": theme.FONT,
    "major_label_text_color": theme.MUTED,
    "major_tick_line_color": theme.RULE,
    "major_tick_in": 0,
    "major_tick_out": 4,
    "minor_tick_line_color": None,
}
_LEGEND_LOOK: dict[str, Any] = {
    "border_line_color": None,
    "label_text_font": theme.FONT,
    "label_text_font_size": "11.5px",
    "label_text_color": theme.MUTED,
    "glyph_height": 14,
    "label_height": 14,
    "padding": 4,
    "margin": 0,
    "spacing": 6,
}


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
    if not any(plot.y.label or plot.y.ticks for plot in plots):
        return _EDGE + numbers
    return max(_LEFT, _TITLE + numbers)


def bottom_margin(plot: Plot) -> int:
    """The least room under a plot. The browser adds what a long title or slanted names need."""
    return _EDGE if plot.x.ticks == () and not plot.x.label else _BOTTOM


def log_ticks(low: float, high: float) -> list[float]:
    """Round positions on a log axis. Bokeh's own crowd a wide one, and bunch on a narrow one."""
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    for leads in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= _MOST_LOG_TICKS:
            break
    return ticks[:: ceil(len(ticks) / _MOST_LOG_TICKS) or 1]


def emboldened(plot: Plot) -> Plot:
    """Return the plot for presentation mode, with thicker lines and larger points and labels."""

    def bold(mark: Mark) -> Mark:
        mark = replace(mark, role=replace(mark.role, width=_THICKER * mark.role.width))
        if isinstance(mark, Labels):
            return replace(mark, role=replace(mark.role, text_size=_BOLD_TEXT))
        return replace(mark, size=_LARGER * mark.size) if isinstance(mark, Points) else mark

    return replace(plot, marks=[bold(mark) for mark in plot.marks], bold=True)


class Side(NamedTuple):
    """All that a live figure cannot change of an axis."""

    scale: str
    has_names: bool


class Frame(NamedTuple):
    x: Side
    y: Side


def frame_of(plot: Plot) -> Frame:
    x, y = (Side(axis.scale, axis.ticks is not None) for axis in (plot.x, plot.y))
    return Frame(x, y)


def framed(frame: Frame) -> models.Plot:
    """Return a figure without layers or a background. scripts/axis_text.js sizes its text."""
    across, up = _drawn_axis(frame.x, gap=5), _drawn_axis(frame.y, gap=2)
    grids: list[Any] = [
        models.Grid(dimension=1 if index else 0, grid_line_color=theme.GRID)
        for index, side in enumerate(frame)
        if not side.has_names
    ]
    x_scale, y_scale = (
        models.LogScale() if side.scale == "log" else models.LinearScale() for side in frame
    )
    return models.Plot(
        x_range=models.Range1d(),
        y_range=models.Range1d(),
        x_scale=x_scale,
        y_scale=y_scale,
        below=[across],
        left=[up],
        center=grids,
        toolbar_location=None,  # scripts/plot_toolbar.js draws the page's own
        output_backend="canvas",  # without a GPU, WebGL is slower and draws jagged lines
        sizing_mode="stretch_both",
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        min_border_top=_EDGE,
        min_border_right=_EDGE,
        title=None,
    )


def _drawn_axis(side: Side, gap: int) -> Any:
    kinds = {"date": models.DatetimeAxis, "log": models.LogAxis}
    ticking: dict[str, Any] = {}
    if side.has_names:
        ticking = {"ticker": models.FixedTicker()}
    elif side.scale == "percent":
        ticking = {"formatter": models.NumeralTickFormatter(format="0[.]0%")}
    elif side.scale != "date":
        log = side.scale == "log"
        ticking = {"formatter": models.CustomJSTickFormatter(code=_TICK_LABEL, args={"log": log})}
        ticking |= {"ticker": models.FixedTicker()} if log else {}
    if not side.has_names:  # a narrow plot leaves out the numbers that would touch
        ticking["major_label_policy"] = models.NoOverlap(min_distance=gap)
    return kinds.get(side.scale, models.LinearAxis)(
        axis_label_text_line_height=1,
        major_label_text_line_height=1,
        **_AXIS_LOOK,
        **ticking,
    )


def dress_figure(x: Axis, y: Axis, built: Any, _: object) -> None:
    """Give a figure of HoloViews the page's look. It is a hook, which runs on every update."""
    figure = built.state
    figure.update(output_backend="canvas", outline_line_color=None)
    figure.min_border_left = _LEFT if y.label else _EDGE  # stacked plots then line up
    figure.toolbar.update(logo=None, autohide=True)
    figure.title.update(text_font=theme.FONT, text_color=theme.INK)
    for ends in (figure.x_range, figure.y_range):
        # HoloViews and Panel link axes whose dimensions have one name, and all ours are x and y.
        ends.tags = [((ends.id, None),), *ends.tags[1:]]
    for legend in figure.legend:
        legend.update(**_LEGEND_LOOK)
    for tool in figure.select(models.BoxSelectTool):
        tool.renderers = []  # the lab marks what a box picks, so Bokeh need not fade the rest
    for axis, drawn, grid in ((x, figure.xaxis, figure.xgrid), (y, figure.yaxis, figure.ygrid)):
        grid[0].grid_line_color = theme.GRID if axis.ticks is None else None
        if drawn and drawn[0].tags != (state := [repr(axis)]):
            drawn[0].update(tags=state, **_AXIS_LOOK, **_ticking(axis, drawn[0]))


def _ticking(axis: Axis, drawn: Any) -> dict[str, Any]:
    names = {at: models.PlainText(text=name) for at, name in axis.ticks or ()}
    ticking: dict[str, Any] = {"major_label_overrides": names}
    if axis.ticks is not None:
        slant = _SLANT if axis.slanted else "horizontal"
        return ticking | {"ticker": list(names), "major_label_orientation": slant}
    ticking["major_label_policy"] = models.NoOverlap()
    if axis.scale == "log":
        formatter = models.CustomJSTickFormatter(code=_TICK_LABEL, args={"log": True})
        return ticking | {"ticker": log_ticks(axis.low, axis.high), "formatter": formatter}
    if axis.scale == "percent":
        return ticking | {"formatter": models.NumeralTickFormatter(format="0[.]0%")}
    if drawn.major_label_overrides:  # it had names until now
        return ticking | {"ticker": models.BasicTicker(), "major_label_orientation": "horizontal"}
    return ticking
