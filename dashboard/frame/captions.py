"""Titles, legends and tables. As HTML they can wrap, and never cover the data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...engine import Refusal
from ..plots.marks import Band, Bars, Bubbles, Mark, Members, Plot, Points, Region, Rules
from .lab import Lab
from .settings import Views
from .view import Cell, Sheet, View


def view_parts(view: View) -> dict[str, Any]:
    """All of a view but its figures, by the names that the scripts follow."""
    return {
        "grid": view.layout,
        "captions": [_caption(plot) for plot in view.plots],
        "sheets": [_sheet(table) for table in view.sheets],
        "reading": view.reading,
        "formula": view.formula,
    }


def _caption(plot: Plot) -> dict[str, Any]:
    axes = " against ".join(label for label in (plot.y.label, plot.x.label) if label)
    return {
        "name": plot.name,
        "title": plot.title,
        "description": f"{plot.title}: {axes}",
        "square": plot.square,
        "keys": [_key(mark) for mark in plot.marks if mark.label],
    }


def heading(lab: Lab) -> dict[str, Any]:
    """The lab's title and lead, and a tab for each named view, with what a closed one needs."""
    parts: dict[str, Any] = {"title": lab.title, "lead": lab.lead, "tabs": []}
    for name, setting in lab.settings().items():
        if isinstance(setting, Views):
            closed: Mapping[str, str] = {}
            with suppress(Refusal):
                closed = lab.closed_views()
            shown = getattr(lab, name)
            tabs = [[view, title, closed.get(view, "")] for view, title in setting.options.items()]
            parts |= {"lead": setting.leads[shown], "setting": name, "shown": shown, "tabs": tabs}
    return parts


def _sheet(table: Sheet) -> dict[str, Any]:
    def cells(rows: Sequence[Sequence[Cell]]) -> list[list[list[str]]]:
        return [[[cell.text, cell.tone, cell.hint, cell.colour] for cell in row] for row in rows]

    return vars(table) | {"rows": cells(table.rows), "footer": cells(table.footer)}


def _key(mark: Mark) -> dict[str, Any]:
    role = mark.role
    shapes = {
        Points: (role.marker, 0.9),
        Bubbles: ("circle", 0.5),
        Members: (role.marker, 0.9),
        Region: ("area", min(2 * role.fill, 1)),
        Rules: ("rule", 1),
        Bars: ("area", role.solid),
        Band: ("area", 2 * role.fill),
    }
    shape, opacity = shapes.get(type(mark), ("line", max(role.opacity, 0.4)))
    stroke = {"colour": role.colour, "width": role.width, "dash": role.dash}
    return {"label": mark.label, "shape": shape, "opacity": opacity} | stroke
