"""A server that slider_step.py measures: the product's page, or the same page on DynamicMaps.

Both compute every step when it is asked for. They share no views, keep none and work on none ahead.
"""

import re
import sys
import time

import holoviews as hv
import panel as pn
import param
from panel.viewable import Children
from tornado.web import RequestHandler

from smoothlab import assets
from smoothlab.dashboard.core.glossary import entries
from smoothlab.dashboard.page import page, rendering
from smoothlab.dashboard.page.internals import Connection
from smoothlab.dashboard.page.screen import Screen
from smoothlab.dashboard.page.shared_views import shared_views
from smoothlab.dashboard.page.steps import Stepper
from smoothlab.dashboard.page.work_ahead import WorkAhead
from smoothlab.dashboard.plots.elements import to_holoviews
from smoothlab.dashboard.server import open_page

MODULES = assets.modules_of("main")
MODULES["slider_views.js"], found = re.subn(
    r"MOST_BYTES\] = \[\d+,", "MOST_BYTES] = [0,", MODULES["slider_views.js"]
)
assert found
# Panel's own panes go into the board's frames.
PANES = {
    "figures.js": MODULES["figures.js"].replace("export function showFigures", "function unused")
    + "export let frameOf; export const showFigures = (given) => (frameOf = given);",
    "panes.js": """
import { emit } from "./events.js";
import { frameOf } from "./figures.js";
import { render as renderPage } from "./main.js";
let started;
export function render(context) {
  const [{ model }, node] = [context, (started ??= renderPage(context))];
  model.get_child("panes").forEach((pane, index) => frameOf(model.names[index]).append(pane));
  if (model.names.length) emit("drawn", []);
  return node;
}
""",
}


class PanedScreen(Screen):
    panes, names = Children(), param.List()


PanedScreen.use_script(assets.bundle(MODULES | PANES, glossary=entries()))


class RedrawnFigures:
    """Each step hands the same marks to one DynamicMap for each plot."""

    def __init__(self, screen):
        self.screen, self.pipes = screen, []

    def show(self, plots):
        if self.pipes:
            with pn.io.hold():
                for pipe, plot in zip(self.pipes, plots, strict=True):
                    pipe.send(plot)
            return
        self.pipes = [hv.streams.Pipe(data=plot) for plot in plots]
        maps = [
            hv.DynamicMap(lambda data: to_holoviews(data, captioned=False), streams=[pipe])
            for pipe in self.pipes
        ]
        panes = [pn.pane.HoloViews(m, sizing_mode="stretch_both", linked_axes=False) for m in maps]
        # After the captions, which make the frames.
        names = [plot.name for plot in plots]
        pn.state.curdoc.add_next_tick_callback(
            lambda: self.screen.param.update(names=names, panes=panes)
        )


def redraw_through_dynamicmaps():
    figures, shown = [], Stepper.shown

    def new_screen(receive):
        figures[:] = [RedrawnFigures(PanedScreen(receive))]
        return figures[0].screen

    def redraw(stepper, answer):
        shown(stepper, answer)
        if answer.plots:
            figures[0].show(answer.plots)

    Connection.on_frequent_request = lambda *_: None  # a DynamicMap needs the document's lock
    page.Screen, Stepper.shown, rendering.figures_of = new_screen, redraw, lambda _: ()


class CpuSeconds(RequestHandler):
    def get(self):
        self.write(str(time.process_time()))


if __name__ == "__main__":
    hv.renderer("bokeh").webgl = False
    shared_views.most_bytes, WorkAhead.receive = 0, lambda *_: None
    Screen.use_script(assets.bundle(MODULES, glossary=entries()))
    if sys.argv[2] == "dynamicmap":
        redraw_through_dynamicmaps()
    pn.serve(
        {"page": open_page},
        address="localhost",
        port=int(sys.argv[1]),
        extra_patterns=[("/cpu", CpuSeconds)],
        show=False,
        verbose=False,
        location=False,
    )
