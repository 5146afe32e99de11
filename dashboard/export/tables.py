"""The tables of a view: those on the screen, the lab's own, its rows and its drawn curves."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...datasets import Column
from ...datasets.places import in_units
from ..core.lab import Lab
from ..core.record import ExportedTable
from ..core.view import ResultTable
from ..plots import theme
from ..plots.abridged import whole
from ..plots.marks import Axis, Band, Line, Plot

ROWS_TITLE = "The data, with the results for each row"
_COUNT = re.compile(r"\d{1,3}(,?\d{3})*")
_BLANKS, _FEW = ("", "–"), 12


def of_result_table(result_table: ResultTable) -> ExportedTable:
    """Return a table from the screen with unrounded numbers and full names."""

    def value(text: str, is_name: bool) -> object:
        if not is_name and whole(text) is text:
            return (
                int(text.replace(",", ""))
                if _COUNT.fullmatch(text)
                else None
                if text in _BLANKS
                else text
            )
        return whole(text)

    rows = [*result_table.rows, *result_table.footer]
    columns: list[tuple[str, Any]] = []
    for j, heading in enumerate(result_table.header):
        columns += _split_columns(str(whole(heading)), [value(row[j].text, j == 0) for row in rows])
    title = result_table.caption or result_table.title
    return ExportedTable(f"table_{result_table.name}", title, columns, result_table.note)


def _split_columns(heading: str, cells: list[Any]) -> list[tuple[str, Any]]:
    """Cells that stand for named numbers, such as a mean and an sd, make a column for each."""
    if not cells or not all(isinstance(cell, Mapping) for cell in cells):
        return [(heading, cells)]
    parts = dict.fromkeys(part for cell in cells for part in cell)
    return [(f"{heading}: {part}", [cell.get(part) for cell in cells]) for part in parts]


def summary(lab: Lab) -> ExportedTable:
    """Return the single numbers and words, and the short lists, among the lab's results."""
    found = dict(_scalars({"rows_used": lab.rows().used, **lab.results()}))
    values: Any = list(found.values())
    return ExportedTable("summary", "Summary", [("Result", list(found)), ("Value", values)])


def _scalars(results: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in results.items():
        if isinstance(value, Mapping):
            yield from _scalars(value, f"{prefix}{key}.")
        elif isinstance(value, str | int | float | np.generic):
            yield f"{prefix}{key}", value.item() if isinstance(value, np.generic) else value
        elif not prefix and isinstance(value, np.ndarray) and value.ndim == 1:
            numbered = {f"{key}.{k}": each for k, each in enumerate(value[: _FEW + 1], start=1)}
            yield from _scalars(numbered) if len(numbered) <= _FEW else ()


def rows(lab: Lab) -> ExportedTable:
    """The prepared table, and beside it the lab's values for the rows that it used."""
    table, kept = lab.table, lab.rows().kept
    own = {"Used": kept}
    for name, values in lab.get("exported_row_values").items():
        own[name] = _over_all_rows(values, kept)

    def free(name: str) -> str:
        return free(f"{name} (Smoothlab)") if name in table.every else name

    columns: list[tuple[str, Any]] = [(free("Row"), table.row_numbers(np.arange(table.rows)))]
    columns += [
        (name, column.for_export() if isinstance(column, Column) else column.for_pandas())
        for name, column in table.every.items()
    ]
    return ExportedTable("rows", ROWS_TITLE, columns + [(free(name), v) for name, v in own.items()])


def _over_all_rows(values: ArrayLike, kept: NDArray[np.bool_]) -> Any:
    return pd.Series(np.asarray(values), np.flatnonzero(kept)).reindex(range(len(kept))).to_numpy()


def drawn(plot: Plot) -> ExportedTable | None:
    """A plot's curves and bands, one under another. None if it has none on axes of numbers."""
    parts = []
    for index, mark in enumerate(plot.marks, start=1):
        if isinstance(mark, Line) and mark.role != theme.GUIDE:
            part = {"x": mark.x, "y": mark.y}
        elif isinstance(mark, Band):
            part = {"x": mark.x, "Lower": mark.low, "Upper": mark.high}
        else:
            continue
        frame = pd.DataFrame(dict(zip(part, np.broadcast_arrays(*part.values()), strict=True)))
        if len(frame) > 2:
            parts.append(frame.assign(Curve=mark.label or f"Layer {index}"))
    if not parts or plot.x.ticks or plot.y.ticks:
        return None
    joined = pd.concat(parts)
    columns: list[tuple[str, Any]] = [("Curve", joined["Curve"].tolist())]
    for name, axis in {"x": plot.x, "y": plot.y, "Lower": plot.y, "Upper": plot.y}.items():
        if name in joined:
            heading = str(whole(axis.label)) or name if name in "xy" else name
            columns.append((heading, _along(axis, joined[name].to_numpy())))
    return ExportedTable(f"drawn_{plot.name}", f"Plotted curves: {plot.title}", columns)


def _along(axis: Axis, values: Any) -> ArrayLike:
    return in_units(Column("", np.empty(0), axis.scale == "date"), values)
