"""The board's live figures."""

from collections.abc import Hashable, Sequence

import panel as pn

from ..plots.live import LivePlot, line_up, live_plots, structure
from ..plots.marks import Plot
from .components import Board


class Figures:
    """Keeps the same figures for as long as the plots' structure stays the same."""

    def __init__(self) -> None:
        self.board = Board(sizing_mode="stretch_both", margin=0)
        self.live: list[LivePlot] = []
        self._structure: list[object] = []
        self._scene: Hashable = None

    def show(self, plots: Sequence[Plot], scene: Hashable) -> None:
        """Draw the plots. The axes start afresh when the `scene`, the data in view, changes."""
        if (wanted := [structure(plot) for plot in plots]) == self._structure:
            self.update(plots, refit=scene != self._scene)
        else:
            self.board.figures = self.build(plots)
        self._structure, self._scene = wanted, scene

    def build(self, plots: Sequence[Plot]) -> list[pn.viewable.Viewable]:
        self.live = live_plots(plots)
        return [pn.pane.Bokeh(p.figure, sizing_mode="stretch_both", margin=0) for p in self.live]

    def update(self, plots: Sequence[Plot], *, refit: bool) -> None:
        for live, plot in zip(self.live, plots, strict=True):
            live.show(plot, refit=refit)
        line_up(self.live, plots)
