"""What tooltips and pinned labels say of a row: its label, and its values in the columns in use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, log10
from typing import Any
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from ...datasets import SIMULATIONS, Column, Table
from ...datasets.columns import Text
from ...engine.arrays import Indices
from ..plots.arranging import shortened
from ..plots.marks import Plot
from .lab import Lab
from .plot_settings import LABELLING, NO_LABELS
from .source import DATA_SETTINGS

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


@dataclass(frozen=True, eq=False)
class RowDetails:
    """What tooltips say of the rows that some plots draw. It does not keep the table alive."""

    source: object = None
    """What a row's details depend on. With equal sources, a row has equal details."""
    heading: Mapping[str, Any] = field(
        default_factory=lambda: {"label_by": "", "choices": [], "columns": []}
    )
    numbers: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """The rows' numbers, in increasing order."""
    labels: NDArray[Any] | None = None
    values: Sequence[NDArray[Any]] = ()

    def news(self, old: "RowDetails") -> dict[str, Any] | None:
        """Return what a browser lacks if it has the `old` ones. A `heading` replaces those."""
        if self is old:
            return None
        is_same_table = self.source == old.source
        news: dict[str, Any] = {} if is_same_table else {"heading": self.heading}
        is_new = ~np.isin(self.numbers, old.numbers if is_same_table else ())
        if is_new.any():
            news["numbers"] = self.numbers[is_new].astype(np.int32)
            news["labels"] = [] if self.labels is None else self.labels[is_new]
            news["values"] = [column[is_new] for column in self.values]
        return news or None

    def after(self, old: "RowDetails") -> "RowDetails":
        """Return which rows that browser has then. It keeps those that are no longer drawn."""
        if self is old or self.source != old.source or np.isin(old.numbers, self.numbers).all():
            return self
        return RowDetails(self.source, self.heading, np.union1d(self.numbers, old.numbers))


NO_DETAILS = RowDetails()


def row_details(lab: Lab, plots: Sequence[Plot], earlier: RowDetails = NO_DETAILS) -> RowDetails:
    """Describe the drawn rows. If they are the same rows, return the `earlier` details."""
    observations = [m.observations for plot in plots for m in plot.marks if m.observations]
    if not (lab.reads_table and observations):
        return NO_DETAILS
    table, names = lab.table, [name for each in observations for name in each.columns]
    # A slider can redraw a simulation, whose values would then travel on every step.
    if is_real := lab.source.data not in SIMULATIONS:
        names += [name for chosen in lab.column_settings().values() for name in chosen]
    label = label_column(table, lab.source.label_by)
    columns = [table.every[n] for n in dict.fromkeys(names) if n in table.every][:_MOST_COLUMNS]
    if not (is_real or columns or label):
        return NO_DETAILS
    source = _origin(lab), label and label.name, [column.name for column in columns]
    drawn = [each.row_numbers[each.drawn] for each in observations if label or columns]
    numbers = np.unique(np.concatenate([NO_DETAILS.numbers, *drawn]))
    if source == earlier.source and np.array_equal(numbers, earlier.numbers):
        return earlier
    rows = _positions(table, numbers)
    labels = np.array(_texts(label, rows), dtype=object) if label else None
    values = [_values(column, rows) for column in columns]
    return RowDetails(source, _heading(table, label, columns), numbers, labels, values)


def _origin(lab: Lab) -> object:
    """Return what the table was made from. Two visitors' tables of one origin are equal."""
    marking = ("selection", *LABELLING)
    fields = {k: v for k, v in lab.fields().items() if k in DATA_SETTINGS and k not in marking}
    return (file := lab.source.opened_file) and ref(file), fields


def _heading(
    table: Table, label: Column | Text | None, columns: Sequence[Column | Text]
) -> dict[str, Any]:
    return {
        "label_by": label.name if label else "",
        "choices": list(table.every),
        "columns": [
            {"name": column.name, "title": shortened(_title(column), 40)} | _number_form(column)
            for column in columns
        ],
    }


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


def _values(column: Column | Text, rows: Indices) -> NDArray[Any]:
    """Return texts, or numbers in as few bytes as show them rightly."""
    if isinstance(column, Text) or _is_worded(column):
        return np.array(_texts(column, rows), dtype=object)
    values = column.values[rows]
    sizes = np.abs(values[np.abs(values) > 0])
    is_short = not column.is_date and _digits(column) == _SINGLE_DIGITS
    return (
        values.astype(np.float32)
        if is_short and ((sizes > 1e-30) & (sizes < 1e7)).all()
        else values
    )
