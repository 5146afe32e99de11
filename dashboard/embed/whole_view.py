"""A lab's whole view in Panel: its controls, its plots and tables, and what they say."""

from collections.abc import Hashable
from dataclasses import replace
from html import escape
from typing import Any

import panel as pn
from holoviews.streams import Counter, Stream
from panel.viewable import Viewable

from ... import assets
from ..core.annotations import annotated
from ..core.captions import heading, view_parts
from ..core.column_settings import ColumnNames
from ..core.lab import Lab
from ..core.view import Cell, ResultTable, View
from ..page.controls import Plain, describe
from ..page.failures import attempt
from ..page.notes import rows_note
from ..plots import theme
from ..plots.marks import Plot
from ..plots.selecting import selects_along
from .dynamic_plot import DynamicPlot, scales_of
from .widgets import has_a_widget, parameter_of

_STYLES = [theme.CSS.replace(":root", ":host") + assets.styles("embedded")]
_SIGNS = {"circle": "●", "ring": "○", "triangle": "▲", "inverted_triangle": "▼", "diamond": "◆"}
_SIGNS |= {"square": "■", "area": "▇", "rule": "┃"}


class WholeView:
    """It keeps its widgets and figures for as long as it can, so a drag is never interrupted."""

    def __init__(self, lab: Lab, changes: Stream) -> None:
        self._lab = lab
        self._widgets: dict[str, Viewable] = {}
        self._figures: dict[str, _Figure] = {}
        self._tables: dict[str, pn.pane.HTML] = {}
        self._structure: Hashable = None

        self._heading, self._words = _html("heading"), _html("words")
        self._main, self._more, self._board = _box("group"), _box("group"), _box("board")
        self._fold = pn.Card(
            self._more,
            title="More settings",
            collapsed=True,
            margin=(10, 0, 0, 0),
            sizing_mode="stretch_width",
            css_classes=["fold"],
            stylesheets=_STYLES,
        )
        self._around_board = _box("group", self._board)
        result = _box("result", self._heading, self._around_board, self._words)
        self.layout = _box("lab", _box("controls", self._main, self._fold), result)
        self._update()
        changes.add_subscriber(self._update)

    def _update(self, **_: object) -> None:
        parts = heading(self._lab)
        self._heading.object = f"<h2>{escape(parts['title'])}</h2> {escape(parts['lead'])}"
        refusal = attempt(self._show_result)
        self._around_board.visible = refusal is None
        if refusal:
            self._words.object = f'<p class="refusal">{escape(str(refusal))}</p>'
        self._show_controls()

    def _show_controls(self) -> None:
        settings = self._lab.settings()
        specs = describe(self._lab, {})[0]
        names = [spec["name"] for spec in specs if has_a_widget(settings[spec["name"]])]
        main = ["show"] if "show" in settings else []
        main += [n for part in ("main", "data") for n in names if settings[n].section == part]
        more = [name for name in names if name not in main]
        for box, wanted in ((self._main, main), (self._more, more)):
            if (widgets := list(map(self._widget, wanted))) != box.objects:
                box.objects = widgets
        self._fold.visible = bool(more)

    def _widget(self, name: str) -> Viewable:
        if name not in self._widgets:
            look: Plain = {"sizing_mode": "stretch_width", "width": None, "margin": (5, 0)}
            parameter = parameter_of(self._lab, name)
            look |= {"size": 7} if isinstance(parameter, ColumnNames) else {}
            self._widgets[name] = pn.Param.widget(name, parameter.owner, look)
        return self._widgets[name]

    def _show_result(self) -> None:
        lab, view = self._lab, self._lab.view()
        plots, refused = annotated(view.plots, lab)
        view = replace(view, plots=plots)
        structure = (
            view.layout,
            *(
                (plot.name, scales_of(plot), selects_along(plot), plot.square)
                for plot in view.plots
            ),
            *(table.name for table in view.tables),
        )
        if structure != self._structure:
            self._build(view)
            self._structure = structure
        for plot, caption in zip(view.plots, view_parts(view)["captions"], strict=True):
            self._figures[plot.name].show(plot, caption)
        for table in view.tables:
            self._tables[table.name].object = _table(table)
        rows = f'<span class="rows">{escape(rows_note(lab)[1])}</span>' if lab.reads_table else ""
        notices = (
            f'<p class="notice">{escape(str(notice))}</p>' for notice in (*lab.notices(), *refused)
        )
        self._words.object = f"<p>{escape(view.reading)} {rows}</p>{''.join(notices)}"

    def _build(self, view: View) -> None:
        self._figures = {plot.name: _Figure(self._lab, plot) for plot in view.plots}
        self._tables = {table.name: _html("table") for table in view.tables}
        cells = {name: figure.layout for name, figure in self._figures.items()} | self._tables
        for name, cell in cells.items():
            cell.styles = {"--area": name}
        self._board.param.update(objects=list(cells.values()), styles={"--layout": view.layout})


class _Figure:
    """A plot under its caption. Bokeh would cut off a title or a legend wider than the plot."""

    def __init__(self, lab: Lab, plot: Plot) -> None:
        self._plot, self._changes, self._caption = plot, Counter(), _html("caption")
        dynamic = DynamicPlot(lab, lambda: (self._plot, lab), self._changes, captioned=False)
        pane = pn.pane.HoloViews(dynamic.map, sizing_mode="stretch_both", margin=0)
        # The style sheet sizes the canvas. To Panel it is fixed, or its parents would stretch too.
        look = _look("square" if plot.square else "canvas") | {"sizing_mode": "fixed"}
        frame = _box("frame", pn.Column(pane, width=100, height=100, **look))
        self.layout = _box("figure", self._caption, frame)

    def show(self, plot: Plot, caption: Plain) -> None:
        keys = "".join(map(_key, caption["keys"]))
        self._caption.object = f"<b>{escape(plot.title)}</b> {keys}"
        if plot is not self._plot:
            self._plot = plot
            self._changes.event()


def _key(key: Plain) -> str:
    dashes = " ".join(map(str, key["dash"])) or "none"
    line = f'<path d="M0 4H22" stroke="currentColor" stroke-width="2" stroke-dasharray="{dashes}"/>'
    sign = _SIGNS.get(key["shape"], f'<svg width="22" height="8">{line}</svg>')
    mark = f'<span style="color: {key["colour"]}; opacity: {key["opacity"]}">{sign}</span>'
    return f'<span class="key">{mark} {escape(key["label"])}</span> '


def _table(table: ResultTable) -> str:
    def cell(each: Cell) -> str:
        dot = f'<span style="color: {each.colour}">●</span> ' if each.colour else ""
        return f'<td class="{each.tone}" title="{escape(each.hint)}">{dot}{escape(each.text)}</td>'

    head = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    body, foot = (
        "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
        for rows in (table.rows, table.footer)
    )
    return (
        f"<b>{escape(table.caption or table.title)}</b><table><thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody><tfoot>{foot}</tfoot></table>"
    )


def _box(role: str, *objects: Viewable) -> pn.Column:
    """Return a container. `embedded.css` lays it out, by its role."""
    return pn.Column(*objects, **_look(role))


def _html(role: str) -> pn.pane.HTML:
    return pn.pane.HTML(disable_math=True, **_look(role))


def _look(role: str) -> dict[str, Any]:
    return {
        "css_classes": [role],
        "stylesheets": _STYLES,
        "margin": 0,
        "sizing_mode": "stretch_width",
    }
