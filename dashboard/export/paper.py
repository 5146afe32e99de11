"""Prepares a view for print, by removing the prompts to tap or drag."""

import re
from contextlib import suppress
from dataclasses import replace

from ...engine import Refusal
from ..core.annotations import annotated
from ..core.captions import heading
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.view import View
from ..plots.marks import Axis, Plot
from ..plots.selecting import with_selection
from ..plots.zooming import Zooms

_ASIDE = re.compile(r" \((tap|drag) [a-z ]+\)$")
_INVITATION = re.compile(r"^(Tap|Drag) (an?|any|anywhere|to) [a-z ]+$")


def _rewordings(lab: Lab, view: View) -> dict[str, str]:
    """The plots' words that ask for a gesture, each with what takes its place."""
    parts = heading(lab)
    shown = [title for name, title, _ in parts["tabs"] if name == parts["shown"]]
    columns = lab.table.every if lab.reads_table else {}
    found = {}
    for plot in view.plots:
        for text in (plot.title, plot.x.label, plot.y.label, *(mark.label for mark in plot.marks)):
            prompt = _ASIDE.search(text) or _INVITATION.search(text)
            if prompt and not any(prompt[0] in name for name in columns):
                found[text] = text[: prompt.start()] or ": ".join([lab.title, *shown])
    return found


def on_paper(
    lab: Lab, pinned_result: PinnedResult | None = None, zooms: Zooms | None = None
) -> View:
    view = lab.view()
    view = replace(view, plots=zooms.filled(view.plots)) if zooms else view
    with suppress(Refusal):  # the page does without a pinned result that is refused, too
        view = pinned_result.drawn_in(view, lab) if pinned_result else view
    if selected := lab.source.selection:
        view = replace(view, plots=with_selection(view.plots, selected))
    view = replace(view, plots=annotated(view.plots, lab)[0])
    words = _rewordings(lab, view)

    def axis(given: Axis) -> Axis:
        return replace(given, label=words.get(given.label, given.label))

    def plot(given: Plot) -> Plot:
        marks = [replace(m, label=words[m.label]) if m.label in words else m for m in given.marks]
        title = words.get(given.title, given.title)
        return replace(given, title=title, x=axis(given.x), y=axis(given.y), marks=marks)

    result_tables = [
        replace(result_table, title=result_table.caption or result_table.title, editors=())
        for result_table in view.tables
    ]
    return replace(view, plots=list(map(plot, view.plots)), tables=result_tables)
