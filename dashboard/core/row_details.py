"""What tooltips and pinned labels say of a row: its label, and its values in the columns in use."""

from collections.abc import Sequence
from math import ceil, log10
from typing import Any
from weakref import ref

import numpy as np

from ...datasets import SIMULATIONS, Column, Table
from ...datasets.columns import Text
from ...engine.arrays import Indices
from ..plots.arranging import shortened
from ..plots.marks import Plot
from .lab import Lab
from .plot_settings import NO_LABELS

_MOST_COLUMNS, _LONGEST_TEXT = 10, 60
_SINGLE_DIGITS = 6
"""A number of this many digits survives single precision."""


def label_column(table: Table, label_by: str | None) -> Column | Text | None:
    """Return the column that labels the rows. By default it is the one that names them, if any."""
    if label_by is not None and label_by in table.every:
        return table.every[label_by]
    return None if label_by == NO_LABELS else table.naming


def row_labels(lab: Lab, numbers: Indices) -> list[str]:
    """Return the label of each of these rows. It is blank if the row has none."""
    column = label_column(lab.table, lab.source.label_by) if lab.reads_table else None
    return _texts(column, _positions(lab.table, numbers)) if column else [""] * len(numbers)


def labels_at(table: Table, label_by: str | None, positions: Indices) -> list[str]:
    """Return the labels of the rows at some positions, with the row's number for a blank one."""
    column, numbers = label_column(table, label_by), table.row_numbers(positions)
    texts = _texts(column, positions) if column else [""] * len(positions)
    return [text or f"{number:,}" for text, number in zip(texts, numbers, strict=True)]


class RowDetails:
    """The rows of a lab's table, as the tooltips of some plots describe them."""

    def __init__(self, lab: Lab, plots: Sequence[Plot]) -> None:
        self._observations = [m.observations for p in plots for m in p.marks if m.observations]
        self._table = table = lab.table if lab.reads_table and self._observations else None
        names = [name for each in self._observations for name in each.columns]
        # A slider can redraw a simulation, whose values would then travel on every step.
        self._is_real = lab.source.data not in SIMULATIONS
        if self._is_real:
            names += [name for chosen in lab.column_settings().values() for name in chosen]
        self._label = label_column(table, lab.source.label_by) if table else None
        every = table.every if table else {}
        self._columns = [every[n] for n in dict.fromkeys(names) if n in every][:_MOST_COLUMNS]

    @property
    def source(self) -> object:
        """What a row's details depend on. It does not keep the table alive."""
        if not (self._table and (self._is_real or self._columns or self._label)):
            return None
        return ref(self._table), self._label and self._label.name, [c.name for c in self._columns]

    @property
    def numbers(self) -> Indices:
        """The numbers of the drawn rows. A row can occur several times."""
        drawn = (each.row_numbers[each.drawn] for each in self._observations)
        return np.concatenate([np.empty(0, dtype=np.intp), *drawn])

    def heading(self) -> dict[str, Any]:
        return {
            "label_by": self._label.name if self._label else "",
            "choices": list(self._table.every) if self._table and self.source else [],
            "columns": [
                {"name": column.name, "title": shortened(_title(column), 40)} | _number_form(column)
                for column in self._columns
            ],
        }

    def of(self, numbers: Indices) -> dict[str, Any]:
        if not (self._table and len(numbers) and (self._label or self._columns)):
            return {}
        rows = _positions(self._table, numbers)
        return {
            "numbers": numbers.astype(np.int32),
            "labels": _texts(self._label, rows) if self._label else [],
            "values": [_values(column, rows) for column in self._columns],
        }


class SentDetails:
    """The rows whose details one browser has. Each row's are sent once, when it is first drawn."""

    def __init__(self) -> None:
        self._source: object = None
        self._is_sent = np.zeros(0, dtype=bool)

    def news(self, details: RowDetails) -> dict[str, Any] | None:
        """Return what the browser lacks, if anything. A `heading` replaces all that it had."""
        source, numbers, news = details.source, details.numbers, {}
        if source != self._source:
            self._source, self._is_sent = source, np.zeros(0, dtype=bool)
            news = {"heading": details.heading()}
        if source and len(numbers):
            if (lacking := numbers.max() + 1 - len(self._is_sent)) > 0:
                self._is_sent = np.append(self._is_sent, np.zeros(lacking, dtype=bool))
            if len(new := numbers[~self._is_sent[numbers]]):
                news |= details.of(np.unique(new))
                self._is_sent[new] = True
        return news or None


def _positions(table: Table, numbers: Indices) -> Indices:
    rows = numbers - 1 if table.origins is None else np.searchsorted(table.origins, numbers - 1)
    return rows.clip(0, table.rows - 1)


def _title(column: Column | Text) -> str:
    unit = column.unit if isinstance(column, Column) and not column.value_labels else ""
    return f"{column.name} ({unit})" if unit else column.name


def _texts(column: Column | Text, rows: Indices) -> list[str]:
    if isinstance(column, Column) and column.words and not column.value_labels:
        column = column.words
    if isinstance(column, Text):
        codes = column.cells.codes[rows]
        is_blank = codes < 0
        texts = list(column.cells.categories.take(codes)) if column.levels else [""] * len(rows)
    else:
        is_blank, texts = column.is_blank[rows], column.spelled(column.values[rows])
        texts = [text.replace("T", " ") for text in texts] if column.is_date else texts
    pairs = zip(texts, is_blank, strict=True)
    return ["" if blank else shortened(str(text), _LONGEST_TEXT) for text, blank in pairs]


def _is_worded(column: Column | Text) -> bool:
    return isinstance(column, Text) or bool(column.value_labels)


def _digits(column: Column) -> int:
    """Return the significant digits that tell the values of a column apart."""
    values = column.values[:: len(column.values) // 1000 + 1]
    size, span = np.fmax.reduce(np.abs(values), initial=0), 0.0
    if size:
        span = np.nanmax(values) - np.nanmin(values)
    needed = 3 + ceil(log10(size / span)) if 0 < span < np.inf else 0
    return min(max(needed, _SINGLE_DIGITS), 15)


def _number_form(column: Column | Text) -> dict[str, Any]:
    if isinstance(column, Text) or _is_worded(column):
        return {}
    return {"is_date": True} if column.is_date else {"digits": _digits(column)}


def _values(column: Column | Text, rows: Indices) -> object:
    """Return texts, or numbers in as few bytes as show them rightly."""
    if isinstance(column, Text) or _is_worded(column):
        return _texts(column, rows)
    values = column.values[rows]
    sizes = np.abs(values[np.abs(values) > 0])
    is_short = not column.is_date and _digits(column) == _SINGLE_DIGITS
    return (
        values.astype(np.float32)
        if is_short and ((sizes > 1e-30) & (sizes < 1e7)).all()
        else values
    )
