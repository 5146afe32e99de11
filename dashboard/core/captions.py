"""Titles, legends and tables. As HTML they can wrap, and never cover the data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...datasets import Column
from ...engine import Refusal
from ..plots.abridged import Abbreviation, whole
from ..plots.arranging import shortened
from ..plots.describing import described
from ..plots.marks import Axis, Band, Bars, Bubbles, Mark, Plot, Points, Region, Rules
from ..plots.selecting import selects_along
from .formatting import format_percent, format_place, format_significant
from .lab import Lab
from .view import Cell, ResultTable, View

_LONGEST_HEADING = 36


def view_parts(view: View) -> dict[str, Any]:
    """All of a view but its figures, by the names that the scripts follow."""
    return {
        "grid": view.layout,
        "main_plot": view.names[0],
        "captions": [_caption(plot) for plot in view.plots],
        "descriptions": [described(plot, format_on_axis) for plot in view.plots],
        "sheets": [_result_table(table) for table in view.tables],
        "reading": view.reading,
        "formula": view.formula,
    }


def _caption(plot: Plot) -> dict[str, Any]:
    has_probe = any(mark.is_probe for mark in plot.marks)
    return {
        "name": plot.name,
        "title": plot.title,
        "square": plot.square,
        "names": len(plot.y.ticks or ()),
        "keys": [_key(mark) for mark in plot.marks if mark.label],
        "links": [[vars(link) for link in row] for row in plot.links],
        "taps": plot.takes_taps,
        "slides": bool(plot.tap and not plot.tap_y and not plot.targets and has_probe),
        "selects": selects_along(plot),
        "drags": any(mark.draggable for mark in plot.marks),
    }


def format_on_axis(value: float, axis: Axis) -> str:
    if axis.ticks:
        return min(axis.ticks, key=lambda tick: abs(tick[0] - value))[1]
    if axis.scale == "date":
        return format_place(value, Column("", np.empty(0), is_date=True), axis.high - axis.low)
    return format_percent(value) if axis.scale == "percent" else format_significant(value)


def heading(lab: Lab) -> dict[str, Any]:
    """The lab's title and lead, and a tab for each named view, with what a closed one needs."""
    parts: dict[str, Any] = {"title": lab.title, "lead": lab.lead, "tabs": []}
    if not (views := lab.definition.views):
        return parts
    closed: Mapping[str, str] = {}
    with suppress(Refusal):
        closed = lab.closed_views()
    shown = lab.value("show")
    tabs = [[name, view.title, closed.get(name, "")] for name, view in views.items()]
    return parts | {"lead": views[shown].lead, "setting": "show", "shown": shown, "tabs": tabs}


def _result_table(table: ResultTable) -> dict[str, Any]:
    def cells(rows: Sequence[Sequence[Cell]]) -> list[list[list[str]]]:
        return [[[cell.text, cell.tone, cell.hint, cell.colour] for cell in row] for row in rows]

    header = [_heading_in_full(text) for text in table.header]
    return vars(table) | {
        "header": header,
        "rows": cells(table.rows),
        "footer": cells(table.footer),
        "links": [vars(link) for link in table.links],
    }


def _heading_in_full(text: str) -> str:
    """On the page a column's heading can wrap, so only a very long name is shortened."""
    name = text if isinstance(text, Abbreviation) else whole(text)
    return shortened(name, _LONGEST_HEADING) if isinstance(name, str) and name != text else text


def _key(mark: Mark) -> dict[str, Any]:
    role = mark.role
    shapes = {
        Points: (role.marker, 0.9),
        Bubbles: ("circle", 0.5),
        Region: ("area", min(2 * role.fill, 1)),
        Rules: ("rule", 1),
        Bars: ("area", role.solid),
        Band: ("area", 2 * role.fill),
    }
    kind = Points if isinstance(mark, Points) else type(mark)
    shape, opacity = shapes.get(kind, ("line", max(role.opacity, 0.4)))
    stroke = {"colour": role.colour, "width": role.width, "dash": role.dash}
    return {"label": mark.label, "shape": shape, "opacity": opacity} | stroke
