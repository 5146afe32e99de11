"""Rows of cells become named columns of cells, without the rows that are not data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.arrays import Indices, Mask
from ...engine.errors import counted, quoted
from ...engine.progress import checkpoint
from ..limits import Limits
from ..reading import Reading
from .layout import MOST_ABOVE, Head, Layout, Row, find_layout
from .spellings import is_value, is_word
from .values import Cells, has_text, to_mask

_HEAD_CELLS, _MOST_NOTES, _MOST_BLANK_ROWS = 200_000, 30, 2000
_UNSEEN = " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Grid:
    """Each column as an Arrow array of strings."""

    layout: Layout
    columns: Sequence[Cells]
    lines: Indices
    """Each row's number in the file."""

    def among(self, rows: Mask, *remarks: str) -> "Grid":
        layout = replace(self.layout, remarks=self.layout.remarks + remarks)
        columns = self.columns if rows.all() else [cells.filter(rows) for cells in self.columns]
        return Grid(layout, columns, self.lines[rows])

    def row(self, index: int) -> list[str]:
        return [cells[index].as_py() for cells in self.columns]


def grid_of(
    rows: Iterator[Row], name: str, reading: Reading, limits: Limits, least_rows: int = 0
) -> Grid:
    top: list[Row] = []
    is_spaced = reading.separator == "space"
    for row in rows:
        # A trailing separator makes no column.
        limits.require_shape(1, len(row) - (row[-1:] == [""]), name)
        if is_spaced and len(row) > 1 and row[0] == "#":  # the mark of a comment is not a cell
            row = [f"# {row[1]}", *row[2:]]
        top.append([cell.strip(_UNSEEN) for cell in row])
        enough = min(2 * MOST_ABOVE, _HEAD_CELLS // (len(row) + 1))
        enough = max(enough, 2 * (reading.header or 0))
        if len(top) >= enough + (0 if any(top[-1]) else _MOST_BLANK_ROWS):
            break
    layout = find_layout(head := Head(top), name, reading.header)
    limits.require_shape(least_rows, len(layout.names) - 1, name)
    columns, lengths = _columns(chain(top[layout.start :], rows), len(top), name, limits)
    grid = Grid(layout, columns, layout.start + 1 + np.arange(len(lengths)))
    filled = np.zeros_like(lengths) + sum(map(has_text, columns))
    grid = _without_notes(grid.among(filled > 0), filled[filled > 0], head)
    if not len(grid.lines):
        raise Refusal(f"{quoted(name)} has column names, but no rows under them.")
    grid = _without_repeated_names(_under_their_names(grid, name))
    if is_spaced:
        _require_full_rows(lengths[grid.lines - layout.start - 1], grid.lines, name)
    return grid


def _require_full_rows(lengths: Indices, lines: Indices, name: str) -> None:
    if len(short := np.flatnonzero(lengths < lengths.max(initial=0))):
        raise Refusal(
            f"In {quoted(name)}, row {lines[short[0]]:,} has {lengths[short[0]]} of "
            f"{lengths.max()} cells. Spaces do not tell which is missing, so write NA there."
        )


def _columns(
    rows: Iterator[Row], at_once: int, name: str, limits: Limits
) -> tuple[list[Cells], Indices]:
    """With them, the number of cells that each row had. A short row is filled with empty cells."""
    pieces, counts = [pa.array([""])], [np.empty(0, np.intp)]
    height = width = 0
    while batch := pa.array(list(islice(rows, at_once)), pa.list_(pa.string())):
        checkpoint()
        counts.append(batch.value_lengths().to_numpy())
        height, width = height + len(batch), max(width, int(counts[-1].max()))
        limits.require_shape(height - MOST_ABOVE, width - 1, name)
        pieces.append(pc.utf8_trim(batch.flatten(), _UNSEEN))
    cells, lengths = pa.concat_arrays(pieces), np.concatenate(counts)
    pieces.clear()
    starts = 1 + lengths.cumsum() - lengths
    return [cells.take(np.where(j < lengths, starts + j, 0)) for j in range(width)], lengths


def _without_notes(grid: Grid, filled: Indices, head: Head) -> Grid:
    """Lines of words under the table, such as its source."""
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
    remark = f"Passed over {counted(count - end, 'row')} under the table, from {quoted(first)}."
    return grid.among(np.arange(count) < end, remark)


def _under_their_names(grid: Grid, name: str) -> Grid:
    """Cells beyond the last name are an error, unless the rows have names as R writes them."""
    layout, named = grid.layout, len(grid.layout.names)
    beyond = [rows for rows in map(has_text, grid.columns[named:]) if rows.any()]
    if not layout.header or not beyond:
        return grid
    first = grid.columns[0]
    is_shifted = len(beyond) == 1 and has_text(grid.columns[named]).mean() > 0.5
    if is_shifted and _are_row_names(first) and not _has_split_thousands(grid.columns):
        names, units, abouts = (["", *row] for row in (layout.names, layout.units, layout.abouts))
        return replace(grid, layout=replace(layout, names=names, units=units, abouts=abouts))
    row = min(int(rows.argmax()) for rows in beyond)
    cells = max(j for j, cell in enumerate(grid.row(row), start=1) if cell)
    raise Refusal(
        f"In {quoted(name)}, row {grid.lines[row]:,} has {cells} cells, but there are "
        f"{counted(named, 'name')}. Put quotation marks around any cell that holds the separator, "
        "or give the row of names with header=N (0 for none)."
    )


def _are_row_names(cells: Cells) -> bool:
    if pc.count_distinct(cells).as_py() < len(cells):
        return False
    some = cells[:MOST_ABOVE].to_pylist()
    if not all(cell.isdecimal() for cell in some):
        return not all(map(is_value, some))
    steps = np.diff([int(cell[:15]) for cell in some])
    return len(some) > 2 and bool((steps > 0).all() and np.median(steps) <= 3)


def _has_split_thousands(columns: Sequence[Cells]) -> bool:
    """Whether a column is what follows the comma in numbers like 12,045."""
    return any(
        all(re.fullmatch(r"(\d{3}(\.\d+)?)?", cell) for cell in some)
        and any(cell.startswith("0") for cell in some)
        for some in (cells[:MOST_ABOVE].to_pylist() for cells in columns[1:])
    )


def _without_repeated_names(grid: Grid) -> Grid:
    """Files that were joined end to end keep each one's names."""
    if not any(map(is_word, grid.layout.names)):
        return grid
    repeats = np.arange(len(grid.lines))
    for cells, name in zip(grid.columns, grid.layout.names, strict=False):
        repeats = repeats[to_mask(pc.equal(cells.take(repeats), name))]
    if not 0 < len(repeats) < len(grid.lines):
        return grid
    remark = f"Passed over {counted(len(repeats), 'row')} in which the names come again."
    return grid.among(~np.isin(np.arange(len(grid.lines)), repeats), remark)
