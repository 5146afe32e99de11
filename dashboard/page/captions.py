"""Titles, legends and tables. As HTML they can wrap, and never cover the data."""

from collections.abc import Sequence
from typing import Any

from ..frame.view import Cell, Sheet
from ..plots.marks import Band, Bars, Mark, Plot, Points, Rules


def caption(plot: Plot) -> dict[str, Any]:
    axes = " against ".join(label for label in (plot.y.label, plot.x.label) if label)
    return {
        "name": plot.name,
        "title": plot.title,
        "description": f"{plot.title}: {axes}",
        "square": plot.square,
        "keys": [_key(mark) for mark in plot.marks if mark.label],
    }


def sheet(table: Sheet) -> dict[str, Any]:
    def cells(rows: Sequence[Sequence[Cell]]) -> list[list[list[str]]]:
        return [[[cell.text, cell.tone, cell.hint] for cell in row] for row in rows]

    return vars(table) | {"rows": cells(table.rows), "footer": cells(table.footer)}


def _key(mark: Mark) -> dict[str, Any]:
    role = mark.role
    shapes = {
        Points: ("point", 0.9),
        Rules: ("rule", 1),
        Bars: ("area", role.solid),
        Band: ("area", 2 * role.fill),
    }
    shape, opacity = shapes.get(type(mark), ("line", 1))
    stroke = {"colour": role.colour, "width": role.width, "dash": role.dash}
    return {"label": mark.label, "shape": shape, "opacity": opacity} | stroke
