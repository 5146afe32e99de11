"""The live plot: a figure is built once, and each step writes only what changed."""

from collections.abc import Sequence
from math import exp, log
from typing import Any

import numpy as np
from bokeh.models import CDSView, ColumnDataSource, CustomJS, CustomJSFilter, Range1d
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from ... import assets
from .elements import Columns, columns
from .glyphs import glyph_for
from .marks import Axis, Labels, Mark, Plot, Points, Rules
from .styling import framed, label_length, left_margin, log_ticks
from .theme import PROBE

_REVEAL = assets.scripts("reveal")
_REVEALED = (
    "return Array.from({ length: source.get_length() }, (_, row) => !(row >= source.revealed));"
)
_LONG_LABEL = 8
_HEADROOM = 0.25
_LEAST_FILLED = 0.35


def structure(plot: Plot) -> object:
    """What a live figure cannot change. Plots that differ in this need a new figure."""
    layers = tuple(
        (
            type(mark),
            mark.role,
            mark.revealed,
            mark.draggable,
            mark.anchor if isinstance(mark, Labels) else None,
        )
        for mark in plot.marks
    )
    axes = tuple((a.scale, a.ticks, a.link, bool(a.label)) for a in (plot.x, plot.y))
    return plot.name, plot.square, plot.bold, axes, layers


class LiveAxis:
    """A range that holds still until the marks leave it, or shrink to a small part of it."""

    def __init__(self, axis: Axis) -> None:
        self.range = Range1d()
        self.limits = (np.nan, np.nan)
        self.show(axis, refit=True)

    def show(self, axis: Axis, *, refit: bool) -> None:
        wanted = (axis.low, axis.high)
        shown = wanted if refit or axis.fixed else self._held(axis)
        if shown != self.limits:
            self.limits = shown
            start, end = (limit * axis.per_unit for limit in shown)
            self.range.update(start=start, end=end, reset_start=start, reset_end=end)

    def _held(self, axis: Axis) -> tuple[float, float]:
        into, back = (log, exp) if axis.scale == "log" else (float, float)
        low, high, start, end = map(into, (axis.low, axis.high, *self.limits))
        if high - low < _LEAST_FILLED * (end - start):
            return axis.low, axis.high
        room = _HEADROOM * (high - low)
        # A range's own padding may be used up before it has to move.
        slack = 0.03 * (high - low)
        return (
            self.limits[0] if low + slack >= start else back(low - room),
            self.limits[1] if high - slack <= end else back(high + room),
        )


class LivePlot:
    """One figure, for all plots of the same `structure`.

    `links` holds the axes that this figure shares with its neighbours, and gains its own.
    """

    def __init__(self, plot: Plot, links: dict[str, LiveAxis]) -> None:
        self._axes = [
            links.setdefault(axis.link, LiveAxis(axis)) if axis.link else LiveAxis(axis)
            for axis in (plot.x, plot.y)
        ]
        self._plot = plot
        self._sent = [columns(mark, plot.x, plot.y) for mark in plot.marks]
        self._layers = [_layer(plot, *pair) for pair in zip(plot.marks, self._sent, strict=True)]
        self.figure: Any = framed(plot, [axis.range for axis in self._axes], self._layers)
        self._drawn_axes: list[Any] = [*self.figure.below, *self.figure.left]
        self.show(plot)

    def show(self, plot: Plot, *, refit: bool = False) -> None:
        """Write a plot's marks to the figure. With `refit`, the axes start afresh."""
        for live, axis, drawn in zip(self._axes, (plot.x, plot.y), self._drawn_axes, strict=True):
            live.show(axis, refit=refit)
            if axis.scale == "log":
                drawn.ticker.ticks = log_ticks(*live.limits)
            if axis.label:
                drawn.axis_label.text = axis.label
        if plot.x.scale == "linear" and plot.x.ticks is None:
            self._drawn_axes[0].ticker.desired_num_ticks = (
                3 if plot.x.is_short or label_length(plot.x) >= _LONG_LABEL else 6
            )
        for index, (layer, mark) in enumerate(zip(self._layers, plot.marks, strict=True)):
            if mark is self._plot.marks[index] and not refit:
                continue
            before, data = self._sent[index], columns(mark, plot.x, plot.y)
            if changed := {k: v for k, v in data.items() if not _same(v, before[k])}:
                layer.data_source.data.update(changed)
                self._sent[index] = data
            if layer.name != (name := _layer_name(plot, mark)):
                layer.name = name
            if isinstance(mark, Points) and layer.glyph.size != mark.size:
                layer.glyph.update(size=mark.size, fill_alpha=mark.opacity)
        self._plot = plot


def live_plots(plots: Sequence[Plot]) -> list[LivePlot]:
    """The figures of one view, with their axes linked."""
    links: dict[str, LiveAxis] = {}
    built = [LivePlot(plot, links) for plot in plots]
    line_up(built, plots)
    return built


def line_up(built: Sequence[LivePlot], plots: Sequence[Plot]) -> None:
    for live, plot in zip(built, plots, strict=True):
        linked = [other for other in plots if plot.x.link and other.x.link == plot.x.link]
        live.figure.min_border_left = left_margin(linked or [plot])


def _layer(plot: Plot, mark: Mark, data: Columns) -> Any:
    glyph, source = glyph_for(mark), ColumnDataSource(data=dict(data))
    if isinstance(mark, Points):
        glyph.update(size=mark.size, fill_alpha=mark.opacity)
    # The page's script finds by these what the hand can grip, and where the keyboard starts.
    is_probe = isinstance(mark, Rules) and mark.role.colour == PROBE.colour
    tags = ["handles"] if mark.draggable else ["probe"] if is_probe else []
    layer = GlyphRenderer(data_source=source, glyph=glyph, name=_layer_name(plot, mark), tags=tags)
    if mark.revealed:
        # The browser shows the rows one by one, whenever the first of them moves.
        layer.view = CDSView(filter=CustomJSFilter(code=_REVEALED))
        source.js_on_change(
            "data", CustomJS(code=_REVEAL, args=dict(zip("xy", data, strict=False)))
        )
    return layer


def _layer_name(plot: Plot, mark: Mark) -> str:
    """How tests and scripts in the browser find a layer: "fit/Data", say."""
    return f"{plot.name}/{mark.label.partition(' (')[0] or type(mark).__name__}"


def _same(new: Any, old: Any) -> bool:
    return np.array_equal(new, old, equal_nan=np.asarray(new).dtype != object)
