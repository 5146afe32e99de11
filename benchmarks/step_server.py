"""The server that slider_step.py measures: the product's page, and the same page on DynamicMaps."""

import sys
import time

import holoviews as hv
import panel as pn
from tornado.web import RequestHandler

from smoothlab.dashboard.page import page
from smoothlab.dashboard.page.figures import Figures
from smoothlab.dashboard.plots.elements import to_holoviews
from smoothlab.dashboard.server import open_page


class RedrawnFigures(Figures):
    """Each step hands the same marks to one DynamicMap for each plot."""

    def build(self, plots):
        self.pipes = [hv.streams.Pipe(data=plot) for plot in plots]
        maps = [
            hv.DynamicMap(lambda data: to_holoviews(data, captioned=False), streams=[pipe])
            for pipe in self.pipes
        ]
        return [pn.pane.HoloViews(m, sizing_mode="stretch_both", linked_axes=False) for m in maps]

    def update(self, plots, refit):
        for pipe, plot in zip(self.pipes, plots, strict=True):
            pipe.send(plot)


def opener(figures):
    def open_with_figures():
        page.Figures = figures
        return open_page()

    return open_with_figures


class CpuSeconds(RequestHandler):
    def get(self):
        self.write(str(time.process_time()))


if __name__ == "__main__":
    hv.renderer("bokeh").webgl = False
    pn.serve(
        {"live": opener(Figures), "dynamicmap": opener(RedrawnFigures)},
        address="localhost",
        port=int(sys.argv[1]),
        extra_patterns=[("/cpu", CpuSeconds)],
        show=False,
        verbose=False,
        location=False,
    )
