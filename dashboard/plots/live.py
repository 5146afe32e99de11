"""The live plot: HoloViews builds a figure once, and each step writes only what changed."""

from collections.abc import Sequence
from math import exp, log
from typing import Any

import numpy as np
from bokeh.models import Range1d
from holoviews.plotting.bokeh import BokehRenderer

from .behaviour import let_brush, let_drag, let_tap, reveal
from .elements import Columns, columns, to_holoviews
from .marks import Axis, Labels, Mark, Plot, Points
from .styling import dress, label_length, left_margin, log_ticks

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
    return plot.name, plot.takes_taps, plot.takes_a_brush, plot.square, axes, layers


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
        # The shared renderer and the page's document would each keep the figure alive.
        built = BokehRenderer.instance(theme=None).get_plot(to_holoviews(plot, captioned=False))
        built.document = None
        self.figure: Any = built.state
        self._layers = [layer.handles for layer in built.subplots.values()]
        dress(self.figure, plot)
        self._drawn_axes = list(self.figure.axis)

        self._axes = [
            links.setdefault(axis.link, LiveAxis(axis)) if axis.link else LiveAxis(axis)
            for axis in (plot.x, plot.y)
        ]
        self.figure.update(x_range=self._axes[0].range, y_range=self._axes[1].range)
        self._plot = plot
        self._sent: list[Columns] = [columns(mark, plot.x, plot.y) for mark in plot.marks]
        for layer, mark, data in zip(self._layers, plot.marks, self._sent, strict=True):
            layer["source"].data = dict(data)
            # HoloViews makes a constant of opacities or sizes that start out equal.
            if "alpha" in data:
                layer["glyph"].update(fill_alpha="alpha", line_alpha="alpha")
            if "size" in data:
                layer["glyph"].size = "size"
            if mark.revealed:
                reveal(layer["glyph_renderer"], *list(data)[:2])
            if mark.draggable:
                let_drag(self.figure, layer["source"], plot.name)

        if plot.takes_taps:
            let_tap(self.figure, plot.name)
        if plot.takes_a_brush:
            let_brush(self.figure, plot.name)
        self.show(plot, refit=True)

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
                layer["source"].data.update(changed)
                self._sent[index] = data
            if layer["glyph_renderer"].name != (name := _layer_name(plot, mark)):
                layer["glyph_renderer"].name = name
            if isinstance(mark, Points) and layer["glyph"].size != mark.size:
                layer["glyph"].update(size=mark.size, fill_alpha=mark.opacity)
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


def _layer_name(plot: Plot, mark: Mark) -> str:
    """How tests and scripts in the browser find a layer: "fit/Data", say."""
    return f"{plot.name}/{mark.label.partition(' (')[0] or type(mark).__name__}"


def _same(new: Any, old: Any) -> bool:
    return np.array_equal(new, old, equal_nan=np.asarray(new).dtype != object)
