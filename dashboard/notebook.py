"""A lab in a Jupyter cell: Panel's own widgets beside fresh HoloViews plots."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
from panel.viewable import Viewable, Viewer

from ..datasets import BUNDLED, SIMULATIONS, Source
from ..engine import Refusal
from .core.captions import view_parts
from .core.lab import Lab
from .core.report import report
from .core.settings import serialize
from .core.source import UPLOAD
from .core.view import ResultTable
from .export.paper import on_paper
from .labs import lab_named
from .page.controls import Plain, by_hand, describe
from .page.notes import rows_note
from .plots.elements import to_holoviews
from .plots.marks import Plot

_WIDTH, _STOPS = 220, 60
_SIGNS = {"circle": "●", "ring": "○", "triangle": "▲", "inverted_triangle": "▼", "diamond": "◆"}
_SIGNS |= {"square": "■", "area": "▇", "rule": "┃"}
_FIRST: dict[str, str] = {}


def opened(key: str, data: Any, settings: Mapping[str, Any]) -> Lab:
    fields = {
        name: [serialize(each) for each in (value if pd.api.types.is_list_like(value) else [value])]
        for name, value in settings.items()
    }
    source = None
    if isinstance(data, str) and (data in BUNDLED or data in SIMULATIONS):
        fields["data"] = [data]
    elif data is not None:
        is_table = isinstance(data, pd.DataFrame | pd.Series | Mapping | np.ndarray)
        source = Source("Your table", pd.DataFrame(data)) if is_table else Source.at(data)
        fields["data"] = [UPLOAD]
    lab = lab_named(key)(upload=source)
    if problems := lab.apply(fields):
        raise Refusal(problems[0])
    return lab


class LabCell(Viewer):
    """It redraws when a control is let go. `numbers` follows the controls."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        load_scripts()
        self._lab = lab
        self._controls = pn.Column(width=_WIDTH + 20)
        self._view = pn.Column(sizing_mode="stretch_width")
        self._draw([])

    @property
    def numbers(self) -> Any:
        """What `smoothlab run` would print."""
        return report(self._lab)

    def __panel__(self) -> Viewable:
        return pn.Row(self._controls, self._view, sizing_mode="stretch_width")

    def _set(self, name: str, value: object) -> None:
        fields = {name: ["", *value] if isinstance(value, list) else [serialize(value)]}
        self._draw(self._lab.apply(by_hand(self._lab, fields, self._lab.sliders())))

    def _draw(self, problems: list[str]) -> None:
        lab = self._lab
        try:
            view, notices = on_paper(lab), [str(notice) for notice in lab.notices()]
            rows = [rows_note(lab)[1]] if lab.reads_table else []
            captions = zip(view.plots, view_parts(view)["captions"], strict=True)
            plots = [_figure(_named(plot, view.plots), caption) for plot, caption in captions]
            shown = [
                pn.FlexBox(*plots, align_items="flex-end"),
                *map(_table, view.sheets),
                *map(_words, [view.reading, *rows, *notices]),
            ]
        except Refusal as refusal:
            shown = [_words(str(refusal))]
        self._view.objects = [*map(_words, problems), *shown]

        specs, states = describe(lab, lab.sliders())
        if views := lab.settings().get("show"):
            options = [
                option for option in views.options.items() if option[0] not in lab.closed_views()
            ]
            specs.insert(
                0,
                {
                    "name": "show",
                    "label": "View",
                    "kind": "menu",
                    "section": "main",
                    "options": options,
                },
            )
            states["show"] = {"text": lab.used()["show"]}
        widgets = (
            _widget(spec, states[spec["name"]], self._set)
            for spec in specs
            if spec["section"] != "more"
        )
        self._controls.objects = [widget for widget in widgets if widget]


def load_scripts() -> None:
    """They add 6 MB to a cell's output, so only the first cell holds them, whenever it is run."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    if not cell or _FIRST.setdefault("cell", cell) == cell:
        pn.extension(inline=True)


def _named(plot: Plot, plots: Sequence[Plot]) -> Plot:
    """It may wrap away from the plot that names its rows."""
    lenders = (p.y for p in plots if p.y.ticks and p.y.link and p.y.link == plot.y.link)
    return replace(plot, y=next(lenders, plot.y)) if plot.y.ticks == () else plot


def _figure(plot: Plot, caption: Plain) -> Viewable:
    """Bokeh would cut off a title or a legend that is wider than the plot."""
    drawn = to_holoviews(plot).opts(height=290, title="", show_legend=False)
    if plot.x.scale == "date":
        drawn = drawn.opts(backend_opts={"xaxis.ticker.desired_num_ticks": 3})
    return pn.Column(
        _html(" ".join([f"<b>{escape(plot.title)}</b>", *map(_key, caption["keys"])])),
        pn.pane.HoloViews(drawn, sizing_mode="stretch_width", linked_axes=False),
        min_width=330,
        styles={"flex": "1 1 330px"},
        sizing_mode="stretch_width",
    )


def _key(key: Plain) -> str:
    dashes = " ".join(map(str, key["dash"])) or "none"
    line = f'<path d="M0 4H22" stroke="currentColor" stroke-width="2" stroke-dasharray="{dashes}"/>'
    sign = _SIGNS.get(key["shape"], f'<svg width="22" height="8">{line}</svg>')
    mark = f'<span style="color: {key["colour"]}; opacity: {key["opacity"]}">{sign}</span>'
    style = "display: inline-block; margin-left: 8px"
    return f'<span style="{style}">{mark} {escape(key["label"])}</span>'


def _widget(spec: Plain, state: Plain, change: Callable[[str, object], None]) -> Viewable | None:
    look, watched = {"label": spec["label"], "width": _WIDTH}, "value"
    options = {label: value for value, label in spec.get("options", ())}
    widget: pn.widgets.Widget
    match spec["kind"]:
        case "menu" | "segments" if state["text"] in options.values():
            widget = pn.widgets.Select(options=options, value=state["text"], **look)
        case "checklist":
            names = [name for name, _ in spec["options"]]
            widget = pn.widgets.MultiSelect(options=names, value=state["chosen"], size=6, **look)
        case "flag":
            widget = pn.widgets.Checkbox(value=state["text"] == "true", **look)
        case "slider" if (dial := state["dial"]) and dial["low"] < dial["high"]:
            stops, value = (
                _stops(spec, dial),
                round(dial["value"]) if spec["whole"] else dial["value"],
            )
            labelled = {f"{stop:.4g}": stop for stop in sorted({*stops, value})}
            labelled[f"{value:.4g}"] = value
            widget, watched = (
                pn.widgets.DiscreteSlider(options=labelled, value=value, **look),
                "value_throttled",
            )
        case _:
            return None
    widget.param.watch(lambda event: change(spec["name"], event.new), watched)
    return widget


def _stops(spec: Plain, dial: Plain) -> list[float]:
    stops = (np.geomspace if spec["log"] else np.linspace)(dial["low"], dial["high"], _STOPS)
    return [round(stop) if spec["whole"] else float(stop) for stop in stops]


def _words(text: str) -> Viewable:
    return _html(escape(text))


def _table(sheet: ResultTable) -> Viewable:
    cells = [[str(cell.text) for cell in row] for row in (*sheet.rows, *sheet.footer)]
    table = pd.DataFrame(cells, columns=list(sheet.header)).to_html(index=False, border=0)
    return _html(f"<b>{escape(sheet.caption or sheet.title)}</b>{table}")


def _html(markup: str) -> Viewable:
    style = "td, th { padding: 1px 8px; text-align: right }"
    return pn.pane.HTML(markup, disable_math=True, stylesheets=[style], sizing_mode="stretch_width")
