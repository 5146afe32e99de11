"""Rows of cells become named columns of cells, without the rows that are not data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.arrays import Indices, Mask
from ...engine.errors import counted, quoted
from ..limits import Limits
from .delimited import SplitText, rows_of
from .layout import MOST_ABOVE, Head, Layout, find_layout
from .spellings import is_value, is_word
from .values import Cells, has_text, matches, to_mask

_MOST_NOTES, _MOST_BLANK_ROWS = 30, 2000


@dataclass(frozen=True, eq=False)
class Grid:
    """Each column as an Arrow array of strings."""

    layout: Layout
    columns: Sequence[Cells]
    lines: Indices
    """Each row's number in the file."""

    def among(self, rows: Mask, *remarks: str) -> "Grid":
        layout = replace(self.layout, remarks=self.layout.remarks + remarks)
        kept = np.flatnonzero(rows)
        is_start = not rows[len(kept) :].any()  # a slice needs no copy
        columns = [cells[: len(kept)] if is_start else cells.take(kept) for cells in self.columns]
        return Grid(layout, columns, self.lines[rows])

    def row(self, index: int) -> list[str]:
        return [cells[index].as_py() for cells in self.columns]


def grid_of(text: bytes, separator: str, name: str, header: int | None, limits: Limits) -> Grid:
    rows = rows_of(text, separator, name, limits)
    top = rows.first(2 * MOST_ABOVE + _MOST_BLANK_ROWS, at_least=2 * (header or 0))
    enough = [k + 1 for k, row in enumerate(top) if any(row)][: 2 * max(MOST_ABOVE, header or 0)]
    layout = find_layout(head := Head(top[: max(enough, default=0)]), name, header)
    lengths = rows.lengths[layout.start :]
    # A trailing separator makes no column, and notes under the table are no rows.
    width = max(len(layout.names), int(lengths.max(initial=0)))
    limits.require_shape(len(lengths) - MOST_ABOVE, width - 1, name)
    columns = rows.columns(layout.start)
    columns += [pa.repeat("", len(lengths))] * (width - len(columns))
    grid = Grid(layout, columns, layout.start + 1 + np.arange(len(lengths)))
    filled = np.zeros_like(lengths)
    for cells in columns:
        filled += has_text(cells)
    grid = _without_notes(grid.among(filled > 0), filled[filled > 0], head)
    if not len(grid.lines):
        raise Refusal(f"{quoted(name)} has column names, but no rows under them.")
    grid = _without_repeated_names(_under_their_names(grid, name, rows))
    lengths = rows.lengths[grid.lines - 1]
    most = max(len(layout.names), lengths.max())
    if separator == "space" and len(short := np.flatnonzero(lengths < most)):
        raise Refusal(
            f"In {quoted(name)}, row {grid.lines[short[0]]:,} has {lengths[short[0]]} of {most} "
            "cells. Spaces separate the columns, so Smoothlab cannot tell which cell is missing. "
            "Write NA in its place. If a column name contains a space, put it in quotation marks, "
            "or read the file without names by setting header=0."
        )
    return grid


def _without_notes(grid: Grid, filled: Indices, head: Head) -> Grid:
    """Drop lines of text below the table, such as a note on its source."""
    end = count = len(grid.lines)
    start = count
    while start > max(count - _MOST_NOTES, 1) and filled[start - 1] <= max(1, head.usual // 3):
        cells = list(filter(None, grid.row(start - 1)))
        if not is_word(cells[0]) or any(map(is_value, cells)):
            break
        start -= 1
        is_set_off = grid.lines[start] - grid.lines[start - 1] > 1
        if is_set_off or re.search(r"^[#*`(]|:|(\s.*){3}", cells[0]):
            end = start
    if end == count:
        return grid
    first = next(filter(None, grid.row(end)))
    remark = (
        f"Smoothlab skipped {counted(count - end, 'row')} below the table, starting at "
        f"{quoted(first)}."
    )
    return grid.among(np.arange(count) < end, remark)


def _under_their_names(grid: Grid, name: str, rows: SplitText) -> Grid:
    """Cells beyond the last name are an error, unless the rows have names as R writes them."""
    layout, named = grid.layout, len(grid.layout.names)
    beyond = [filled for filled in map(has_text, grid.columns[named:]) if filled.any()]
    if not layout.header or not beyond:
        return grid
    is_shifted = len(beyond) == 1 and has_text(grid.columns[named]).mean() > 0.5
    may_be_split = rows.separator == "," and not rows.is_quoted and _join_as_numbers(grid.columns)
    if is_shifted and _are_row_names(grid.columns[0]) and not may_be_split:
        names, units, abouts = (["", *row] for row in (layout.names, layout.units, layout.abouts))
        return replace(grid, layout=replace(layout, names=names, units=units, abouts=abouts))
    row = min(int(filled.argmax()) for filled in beyond)
    cells = max(j for j, cell in enumerate(grid.row(row), start=1) if cell)
    raise Refusal(
        f"In {quoted(name)}, row {grid.lines[row]:,} has {cells} cells, but the header in row "
        f"{layout.header} has {counted(named, 'name')}. If the column names are in another row, "
        "set header=N to its number (0 if there are no names). If a cell contains the separator, "
        "put quotation marks around that cell."
    )


def _are_row_names(cells: Cells) -> bool:
    if pc.count_distinct(cells).as_py() < len(cells):
        return False
    some = cells[:MOST_ABOVE].to_pylist()
    if not all(cell.isdecimal() for cell in some):
        return not all(map(is_value, some))
    steps = np.diff([int(cell[:15]) for cell in some])
    return len(some) > 2 and bool((steps > 0).all() and np.median(steps) <= 3)


def _join_as_numbers(columns: Sequence[Cells]) -> bool:
    """Whether two columns could be the halves of numbers like 72,5 or 12,045.50."""
    pairs = (pc.binary_join_element_wise(*pair, ",") for pair in pairwise(columns[1:]))
    return any(matches(pair, r"^\D?\d+,(\d+|\d{3}\.\d+)$").mean() > 0.5 for pair in pairs)


def _without_repeated_names(grid: Grid) -> Grid:
    """Drop repeated header rows, which are left when files are joined end to end."""
    if not any(map(is_word, grid.layout.names)):
        return grid
    repeats = np.arange(len(grid.lines))
    for cells, name in zip(grid.columns, grid.layout.names, strict=False):
        some = cells if len(repeats) == len(cells) else cells.take(repeats)
        repeats = repeats[to_mask(pc.equal(some, name))]
    if not 0 < len(repeats) < len(grid.lines):
        return grid
    remark = f"Smoothlab skipped {counted(len(repeats), 'row')} that repeated the column names."
    return grid.among(~np.isin(np.arange(len(grid.lines)), repeats), remark)
