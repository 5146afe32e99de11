"""A table of the observations, which lists the selected ones first."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....datasets import Table
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted
from ....engine.results import RowsUsed
from ...core.formatting import format_aligned
from ...core.view import Cell, ResultTable
from ...plots.arranging import shortened
from .tables import name_cell

_MOST_LISTED, _MOST_COLUMNS = 60, 12


def row_names(table: Table, rows: RowsUsed, used: Indices) -> list[str]:
    """Return the names of some of the rows used, or else their numbers in the table."""
    return table.row_names(np.flatnonzero(rows.kept)[used])


def rows_table(
    table: Table,
    rows: RowsUsed,
    picked: Mask,
    by_distance: Indices,
    scores: Mapping[str, Floats],
    columns: Sequence[str],
    note: str = "",
) -> ResultTable:
    """Return a table of the selected observations and then the others, the most extreme first."""
    is_picked, farthest = picked[by_distance], by_distance[: 2 * _MOST_LISTED]
    first_picked = by_distance[np.flatnonzero(is_picked)[:_MOST_LISTED]]
    listed = np.append(first_picked, farthest[~picked[farthest]])[:_MOST_LISTED]
    given, shown = np.flatnonzero(rows.kept)[listed], map(table.column, columns[:_MOST_COLUMNS])
    # The scores are formatted together, so that they all have the same decimal places.
    texts = format_aligned(np.concatenate([values[listed] for values in scores.values()]))
    header = ["Row", *scores]
    by_column = [texts[at : at + len(listed)] for at in range(0, len(texts), len(listed))]
    for column in shown:
        header.append(shortened(column.name, 12))
        by_column.append(format_aligned(column.values[given], column))
    names, tones = row_names(table, rows, listed), np.where(picked[listed], "picked", "").tolist()
    body = [
        [name_cell(name), *(Cell(text, tone) for text in cells)]
        for name, tone, *cells in zip(names, tones, *by_column, strict=True)
    ]
    title = "Observations, farthest from the centre first"
    caption = title
    if count := int(picked.sum()):
        title = f"{counted(count, 'observation')} selected"
        title += (
            f" (the {_MOST_LISTED} farthest from the centre are listed)"
            if count > _MOST_LISTED
            else ""
        )
        caption = title
        if (others := len(listed) - count) > 0:
            caption += f", followed by {counted(others, 'other')}, farthest from the centre first"
    return ResultTable("rows", title, header, body, caption=caption, note=note)
