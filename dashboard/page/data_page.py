"""The data page: a part of the prepared table, with a summary of each column."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...datasets import Column, Table, Text
from ...datasets.conditions import parts_of
from ...datasets.scales import possible_items
from ...engine.arrays import MS_A_DAY, Floats
from ...engine.errors import counted
from ..core.formatting import format_place, format_significant
from ..core.lab import Lab
from ..core.selection import selected_among_rows
from ..plots.arranging import shortened
from .controls import Plain

ROWS_SHOWN, COLUMNS_SHOWN = 100, 40
_BINS, _LEVELS_DRAWN, _LEVELS_OFFERED, _LONGEST_CELL, _NAMES_OFFERED = 24, 12, 200, 60, 500


class TableWindow(NamedTuple):
    """The first row and column in view, counted from 0."""

    row: int = 0
    column: int = 0
    only_selected: bool = False
    """Whether it lists only the selected rows, if there are any."""


def heading(lab: Lab, came_from: str) -> Plain:
    """Return the heading. It leads back to the lab only if the visitor came from that lab."""
    lead = "Check and prepare the table here. Your changes apply in every lab."
    back = {"back": [lab.key, lab.title]} if came_from == lab.key else {}
    return {"title": "Data", "lead": lead, "tabs": [], **back}


def size_of(table: Table) -> str:
    return f"{counted(table.rows, 'row')} and {counted(len(table.every), 'column')}"


def summary(lab: Lab) -> str:
    """The ordered steps are left to their list, since their remarks would crowd out the table."""
    remarks = list(lab.table.remarks)
    if steps := lab.source.steps:
        first, last = (len(lab.source.after_steps(n).remarks) for n in (0, len(steps)))
        del remarks[first:last]
    return " ".join([f"The table has {size_of(lab.table)}.", *remarks])


def window_on(lab: Lab, window: TableWindow) -> Plain:
    table = lab.table
    is_selected = lab.source.stages.ask(selected_among_rows)
    only_selected = window.only_selected if is_selected.any() else None
    listed = np.flatnonzero(is_selected) if only_selected else np.arange(table.rows)
    row = _page_start(window.row, len(listed), ROWS_SHOWN)
    first = _page_start(window.column, len(table.every), COLUMNS_SHOWN)
    rows = listed[row : row + ROWS_SHOWN]
    before_log = {table.present_name(name): name for name in lab.source.log or ()}
    names = [(before_log.get(name, name), column) for name, column in table.every.items()]
    shown, known = names[first : first + COLUMNS_SHOWN], lab.source.stages.ask(_summaries)
    for name, column in shown:
        if name not in known:
            is_derived = column.name in table.derived
            answers = None if is_derived else lab.source.stages.ask(_items).get(name)
            known[name] = about_column(name, column) | {
                "answers": answers,
                "is_derived": is_derived,
            }
    return {
        "title": table.title,
        "rows": [row, len(rows), len(listed), ROWS_SHOWN],
        "selected": is_selected[rows].tolist(),
        "only_selected": only_selected,
        "columns": [first, len(shown), len(names), COLUMNS_SHOWN],
        "numbers": [f"{number:,}" for number in table.row_numbers(rows)],
        "names": [name for name, _ in names[:_NAMES_OFFERED]],
        "heads": [known[name] for name, _ in shown],
        "cells": [cells_of(column, rows) for _, column in shown],
    }


def _summaries(table: Table) -> dict[str, Plain]:
    """Return an empty store for the summaries, which is filled as the columns come into view."""
    return {}


def _items(table: Table, ordinal: Sequence[str] | None) -> dict[str, list[str]]:
    """Return the columns whose answers can be put in order, or in another order."""
    coded = {name: parts_of(scale) for scale in ordinal or () for name in coded_by(scale, table)}
    return possible_items(table) | coded


def coded_by(scale: str, table: Table) -> set[str]:
    """Return the names of the columns that a step of `ordinal` has coded."""
    answers = parts_of(scale)
    return {
        name for name, each in table.columns.items() if [*each.value_labels.values()] == answers
    }


def _page_start(wanted: int, count: int, size: int) -> int:
    return min(max(wanted, 0), count - 1) // size * size


def cells_of(column: Column | Text, rows: Any) -> list[str]:
    if isinstance(column, Text):
        texts = [shortened(str(word), _LONGEST_CELL) for word in column.cells[rows]]
    elif column.is_date:
        texts = _dates(column.values[rows])
    elif column.value_labels:
        texts = column.spelled(column.values[rows])
    else:
        texts = _numerals(column.values[rows])
    return ["" if blank else text for text, blank in zip(texts, column.is_blank[rows], strict=True)]


def _dates(days: Floats) -> list[str]:
    """Return dates that all end in the same unit, the largest that loses nothing."""
    moments = np.round(days * MS_A_DAY).astype("datetime64[ms]")
    present = moments[~np.isnat(moments)]
    units = (f"datetime64[{unit}]" for unit in ("D", "m", "s", "ms"))
    unit = next(unit for unit in units if (present.astype(unit) == present).all())
    return [str(moment).replace("T", " ") for moment in moments.astype(unit)]


def _numerals(values: Any) -> list[str]:
    """Return the numbers with equally many decimal places: those of the file, if they are few."""
    present = values[np.isfinite(values)]
    if len(present) and not 1e-4 < (size := np.abs(present).max()) < 1e15 and size:
        return [format_significant(value, 5) for value in values]
    places = next((k for k in range(7) if np.allclose(present.round(k), present, 1e-12, 0)), None)
    if places is None:
        places = int(np.clip(4 - np.floor(np.log10(np.ptp(present) or 1)), 0, 9))
    return [f"{value:z.{places}f}".replace("-", "−") for value in values]


def about_column(given_name: str, column: Column | Text) -> Plain:
    blanks = int(column.is_blank.sum())
    return {
        "name": given_name,
        "title": column.name,
        "label": column.label if isinstance(column, Column) else column.about or column.name,
        "blanks": f"{blanks:,} missing",
        "is_logged": column.name != given_name,
    } | (_of_words(column) if isinstance(column, Text) else _of_values(column))


def _of_words(text: Text) -> Plain:
    counts = np.bincount(text.cells.codes[~text.is_blank], minlength=1)
    return {
        "kind": "" if text.question else "as_text",
        "bars": _shares(np.sort(counts)[::-1][:_BINS] if len(counts) > _LEVELS_DRAWN else counts),
        "ends": [counted(text.levels, "distinct value"), ""],
        "levels": list(text.cells.categories[:_LEVELS_OFFERED]),
    }


def _of_values(column: Column) -> Plain:
    kind = {"kind": "as_date" if column.is_date else "as_number"}
    present = column.values[np.isfinite(column.values)]
    if not len(present):
        return kind | {"bars": [], "ends": ["", ""], "levels": []}
    low, high = float(present.min()), float(present.max())
    span = min(high - low, 1e300) or abs(high) or 1.0
    # Whole numbers get whole bins, or some bins would always be empty.
    is_whole = span < 1e4 and bool((present == present.round()).all())
    width = np.ceil((span + 1) / _BINS) if is_whole else span / (_BINS - 1e-6)
    bins = np.minimum(present / width - low / width + 1e-9, _BINS - 1).astype(np.intp)
    if column.is_date and is_whole:
        ends = _dates(np.array([low, high]))
    else:
        ends = [format_place(end, column, span) for end in (low, high)]
    return kind | {"bars": _shares(np.bincount(bins)), "ends": ends, "levels": _levels(column)}


def _levels(column: Column) -> list[str]:
    """Return the values that a filter is likely to name."""
    if column.groups and not column.is_date:
        return list(column.groups.labels)
    return list(column.value_labels.values())[:_LEVELS_OFFERED]


def _shares(counts: Any) -> list[float]:
    """Return each count as a share of the largest, raised so that one outlier still shows."""
    shares = np.maximum(counts / max(counts.max(), 1), 0.06 * (counts > 0))
    return [round(float(share), 3) for share in shares]
