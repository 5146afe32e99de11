"""A view on the board: live figures, their captions and legends, and any table."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict
from typing import Any

import panel as pn

from ..frame.view import View
from ..plots.live import LiveAxis, LivePlot, structure
from ..plots.marks import Band, Bars, Mark, Plot, Points, Rules
from .components import Board


class Figures:
    """Keeps the board's figures for as long as the views' structure stays the same."""

    def __init__(self, board: Board, on_tap: Callable[[str, float], None]) -> None:
        self._board, self._on_tap = board, on_tap
        self.live: list[LivePlot] = []
        self._structure: Hashable = None
        self._scene: Hashable = None

    def show(self, view: View, scene: Hashable) -> None:
        """Draw a view. The axes start afresh when the `scene`, the data in view, changes."""
        changes: dict[str, Any] = {
            "grid": view.layout,
            "captions": [_caption(plot) for plot in view.plots],
            "sheet": asdict(view.sheet) if view.sheet else {},
            "refusal": {},
        }
        if (wanted := tuple(map(structure, view.plots))) == self._structure:
            for live, plot in zip(self.live, view.plots, strict=True):
                live.show(plot, refit=scene != self._scene)
        else:
            changes["figures"] = self.build(view.plots)
        self._structure, self._scene = wanted, scene
        self._board.param.update(changes)

    def build(self, plots: Sequence[Plot]) -> list[pn.pane.Bokeh]:
        links: dict[str, LiveAxis] = {}
        self.live = [LivePlot(plot, links, self._on_tap) for plot in plots]
        return [pn.pane.Bokeh(p.figure, sizing_mode="stretch_both", margin=0) for p in self.live]


def _caption(plot: Plot) -> dict[str, Any]:
    axes = " against ".join(label for label in (plot.y.label, plot.x.label) if label)
    return {
        "name": plot.name,
        "title": plot.title,
        "description": f"{plot.title}: {axes}",
        "square": plot.square,
        "keys": [_key(mark) for mark in plot.marks if mark.label],
    }


def _key(mark: Mark) -> dict[str, Any]:
    role = mark.role
    shapes = {
        Points: ("point", 0.9),
        Rules: ("rule", 1),
        Bars: ("area", role.solid),
        Band: ("area", 2 * role.fill),
    }
    shape, opacity = shapes.get(type(mark), ("line", 1))
    return {
        "label": mark.label,
        "shape": shape,
        "opacity": opacity,
        "colour": role.colour,
        "width": role.width,
        "dash": " ".join(map(str, role.dash)),
    }
