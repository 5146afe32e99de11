"""Rows picked by a box on one plot, and shown on the others and in a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....datasets import Table
from ....engine import Rows
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted
from ...plots import theme
from ...plots.arranging import point_look, points_at, shortened
from ...plots.marks import Axis, Edits, Points, Region, Texts
from ..settings import Setting, spelled
from ..view import Cell, Sheet
from ..words import aligned

_MOST_LISTED, _MOST_COLUMNS = 60, 12
_TAP_REACH = 0.025


class Box(NamedTuple):
    """A rectangle in the plane of two numbered axes."""

    across: int
    up: int
    left: float
    right: float
    bottom: float
    top: float


class Brush(Setting[Box]):
    """The box, as ACROSS,UP,LEFT,RIGHT,BOTTOM,TOP. A blank spells none."""

    def __init__(self, doc: str, follows: Sequence[str]) -> None:
        super().__init__("Brush", doc, section="plot", follows=follows)

    @property
    def expects(self) -> str:
        return "two axes and the left, right, bottom and top of a box, like 1,2,-0.5,0.5,0,2"

    def accepts(self, value: Any) -> bool:
        return min(value[:2]) >= 1 and bool(np.isfinite(value[2:]).all())

    def from_text(self, text: str) -> Any:
        across, up, left, right, bottom, top = text.split(",")
        return Box(int(across), int(up), *map(float, (left, right, bottom, top)))

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1].strip() else None

    def spell(self, value: Any) -> list[str]:
        return [",".join(map(spelled, value))]


def inside(box: Box | None, count: int, used: int, plane: Callable[[int, int], Floats]) -> Mask:
    """The rows in the box. `plane` gives all rows' x and y on two of the `count` axes."""
    if box is None or max(box.across, box.up) > count:
        return np.zeros(used, dtype=bool)
    x, y = plane(box.across, box.up).T
    return np.asarray((box.left <= x) & (x <= box.right) & (box.bottom <= y) & (y <= box.top))


def brushing(plane: tuple[int, int], places: Floats, x: Axis, y: Axis) -> Edits:
    """A drag draws the box. A tap picks the row under it, or else clears the box."""

    def brushed(x0: float, y0: float, x1: float, y1: float) -> Texts:
        ends = [f"{end:.4g}" for end in (*sorted([x0, x1]), *sorted([y0, y1]))]
        return {"brush": [",".join([*map(str, plane), *ends])]}

    def tapped(at_x: float, at_y: float) -> Texts:
        away = np.hypot(*((places - (at_x, at_y)) / (x.high - x.low, y.high - y.low)).T)
        if away.min() > _TAP_REACH:
            return {"brush": [""]}
        row = places[away.argmin()]
        margin = 1e-3 * np.abs(row) + 1e-4 * (x.high - x.low)
        return brushed(*(row - margin), *(row + margin))

    return Edits(tapped=tapped, brushed=brushed)


def box_mark(box: Box | None, plane: tuple[int, int]) -> Region:
    if box is None or box[:2] != plane:
        return Region(theme.BRUSH, [], [])
    x = [box.left, box.right, box.right, box.left, box.left]
    return Region(theme.BRUSH, x, [box.bottom, box.bottom, box.top, box.top, box.bottom])


def rings_around(places: Floats, picked: Mask, label: str = "") -> Points:
    """For the rows that are drawn."""
    size = point_look(len(places))[0] + 3.5
    return points_at(theme.BRUSH, places[picked], size, label=label if picked.any() else "")


def row_names(table: Table, rows: Rows, used: Indices) -> list[str]:
    """The names of some of the rows used, or else their numbers in the table."""
    given = np.flatnonzero(rows.kept)[used]
    return [table.row_names[row] if table.row_names else f"{row + 1:,}" for row in given]


def rows_sheet(
    table: Table,
    rows: Rows,
    picked: Mask,
    outermost: Indices,
    scores: Mapping[str, Floats],
    columns: Sequence[str],
) -> Sheet:
    """The picked rows and then the others, each in the order of `outermost`."""
    listed = np.concatenate(
        [outermost[picked[outermost] == wanted][:_MOST_LISTED] for wanted in (True, False)]
    )[:_MOST_LISTED]
    given, shown = np.flatnonzero(rows.kept)[listed], map(table.column, columns[:_MOST_COLUMNS])
    texts = {name: aligned(values[listed]) for name, values in scores.items()}
    header, by_column = ["Row", *texts], list(texts.values())
    for column in shown:
        header.append(shortened(column.name, 12))
        by_column.append(aligned(column.values[given], column))
    body = [
        [Cell(shortened(name), hint=name), *(Cell(text, "picked" * is_picked) for text in cells)]
        for name, is_picked, *cells in zip(
            row_names(table, rows, listed), picked[listed].tolist(), *by_column, strict=True
        )
    ]
    title = "The outermost rows" if len(listed) < rows.used else "The rows, outermost first"
    if count := int(picked.sum()):
        title = f"{counted(count, 'row')} picked"
        title += f"; the outermost {_MOST_LISTED}" if count > _MOST_LISTED else ""
    return Sheet("rows", title, header, body)
