"""Reshapes a table between wide form, with a row for each subject, and long form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ...engine import Refusal
from ...engine.arrays import Indices
from ...engine.errors import counted, quoted
from ..columns import Column, Text
from ..groups import MOST_GROUPS
from ..limits import Limits
from ..subjects import subject_codes
from ..table import Suggestion, Table
from .arguments import Arguments, as_tuple, categories
from .syntax import Node

EXAMPLES = {
    "long": 'long(pre, post, names="time", values="score")',
    "wide": "wide(score, names=time, id=subject)",
}
_MOST_NEW_COLUMNS = 500


def long(arguments: Arguments) -> Table:
    """Stack some columns. Each row becomes one row for each of them, and the rest is repeated.

    Several lists of columns, each with a name in `values`, are stacked side by side.
    """
    given, table = arguments.take(1, None, "names", "values", "labels", "id"), arguments.table
    are_lists = all(isinstance(node, tuple) for node in given)
    sets = [arguments.names(node) for node in (given if are_lists else [tuple(given)])]
    stacked, count = [name for names in sets for name in names], len(sets[0])
    if count < 2 or any(len(names) != count for names in sets) or len({*stacked}) < len(stacked):
        raise arguments.mistake("at least two different columns, and equally many in each list")
    values = _texts(arguments, "values", "value")
    if len(values) != len(sets):
        raise arguments.mistake("one name in values for each list of columns")
    labels = _texts(arguments, "labels", tuple(sets[0]))
    if len(labels) != count or len({*labels}) < count:
        raise arguments.mistake(f"{count} different labels, one for each stacked column")
    key, ids = (
        arguments.text(arguments.option("names", "name"), "names"),
        _texts(arguments, "id", ()),
    )
    staying = [column for name, column in table.every.items() if name not in stacked]
    _require_size(table.rows * count, len(staying) + len(sets) + 2, table)

    rows, places = np.divmod(np.arange(table.rows * count), count)
    columns = [Column(name, table.row_numbers(rows).astype(float)) for name in ids[:1]]
    every = [*columns, *(_taken(column, rows) for column in staying)]
    every.append(replace(_key_column(places, labels), name=key))
    for name, names in zip(values, sets, strict=True):
        joined = _joined([table.every[each] for each in names])
        every.append(replace(_taken(joined, places * table.rows + rows), name=name))
    moves = [
        f"{quoted(*names)} became {quoted(name)}" for name, names in zip(values, sets, strict=True)
    ]
    remark = (
        f"The table was reshaped to long form, with {counted(len(rows), 'row')}: "
        f"{'; '.join(moves)}, and {quoted(key)} records the column from which each value came."
    )
    response = values[0] if sets[0][0] in table.columns else None
    return _reshaped(table, every, len(rows), remark, Suggestion(y=response, single=response))


def wide(arguments: Arguments) -> Table:
    """Spread columns over the values of `names`, with a row for each combination of `id`.

    Any other column stays if it has one value for each new row.
    """
    table = arguments.table
    spread = list(dict.fromkeys(arguments.names(tuple(arguments.take(1, None, "names", "id")))))
    keys, ids = (arguments.names(arguments.option(name, ())) for name in ("names", "id"))
    if len(keys) != 1 or not ids:
        raise arguments.mistake("one column for names, and at least one for id")
    if len({*spread, *keys, *ids}) < len([*spread, *keys, *ids]):
        raise Refusal("The columns for the values, the names and the subjects must all differ.")
    for name in (*keys, *ids):
        if blanks := int(table.every[name].is_blank.sum()):
            raise Refusal(
                f"{quoted(name)} is missing in {counted(blanks, 'row')}, so those have no place in "
                "the wide table. Filter them out first."
            )
    key = table.every[keys[0]]
    cells = (key if isinstance(key, Text) else replace(key, words=None).as_text()).cells
    if len(labels := cells.categories) * len(spread) > _MOST_NEW_COLUMNS:
        raise Refusal(
            f"{quoted(key.name)} has {len(labels):,} different values, which would make more than "
            f"{_MOST_NEW_COLUMNS} new columns. Choose a column with a few values."
        )
    subjects = _numbered(table, ids)
    count = int(subjects.max()) + 1
    _require_size(count, len(table.every) + len(labels) * len(spread), table)
    rows = np.full((len(labels), count), -1)
    rows[cells.codes, subjects] = np.arange(table.rows)
    if len(twice := np.flatnonzero(rows[cells.codes, subjects] != np.arange(table.rows))):
        first, other = table.row_numbers(
            np.array([twice[0], rows[cells.codes, subjects][twice[0]]])
        )
        raise Refusal(
            f"Rows {first:,} and {other:,} have the same {quoted(*ids, key.name)}, so they would "
            "need the same cell. Add a column that tells them apart, or leave one of them out."
        )

    others = [name for name in table.every if name not in (*spread, key.name)]
    constant = {name: _of_each_subject(table, name, subjects, count) for name in others}
    every = [column for column in constant.values() if column]
    new = [
        replace(_taken(table.every[name], rows[k]), name=f"{name}_{label}")
        for name in spread
        for k, label in enumerate(labels)
    ]
    remark = (
        f"The table was reshaped to wide form, with {counted(count, 'row')}, one for each "
        f"{quoted(*ids)}. The values of {quoted(*spread)} were spread over one column for each "
        f"value of {quoted(key.name)}."
    )
    if dropped := [name for name, column in constant.items() if not column]:
        remark += f" Columns that vary within a new row were dropped: {quoted(*dropped)}."
    measures = [each.name for each in new if isinstance(each, Column) and not each.is_date]
    is_repeated = len(spread) == 1 and not {*key.name} & {*":,"}  # these signs declare levels
    suggested = Suggestion(
        columns=tuple(measures) if len(measures) > 1 else (),
        within=(key.name,) if is_repeated else (),
    )
    return _reshaped(table, [*every, *new], count, remark, suggested)


def _texts(arguments: Arguments, option: str, default: Node) -> list[str]:
    return [arguments.text(node, option) for node in as_tuple(arguments.option(option, default))]


def _require_size(rows: int, columns: int, table: Table) -> None:
    Limits.in_force().require_shape(rows, columns, f"{table.title}, reshaped")


def _key_column(places: Indices, labels: Sequence[str]) -> Column | Text:
    """Labels that are all numbers, such as years, make a column of numbers."""
    values = pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(dtype=float)
    if np.isfinite(values).all() and len({*values}) == len(labels):
        return Column("", values[places])
    return categories(places.astype(float), labels)


def _taken(column: Column | Text, rows: Indices) -> Column | Text:
    """Return these rows of a column. Row -1 is a missing value."""
    if isinstance(column, Text):
        cells = column.cells.take(rows, allow_fill=True)
        return replace(column, cells=cells.remove_unused_categories())
    words = column.words and _taken(column.words, rows)
    assert not isinstance(words, Column)
    return replace(column, values=np.append(column.values, np.nan)[rows], words=words)


def _joined(columns: Sequence[Column | Text]) -> Column | Text:
    """Return the columns one after another."""
    texts = [column.cells for column in columns if isinstance(column, Text)]
    if len(texts) == len(columns):
        return Text("", _joined_words(texts))
    numeric = [column for column in columns if isinstance(column, Column)]
    first = numeric[0]
    if others := [c.name for c in columns if isinstance(c, Text) or c.is_date != first.is_date]:
        raise Refusal(
            f"Stacked columns must be of one type, but {quoted(first.name)} and "
            f"{quoted(others[0])} are not. Change the type of one of them."
        )
    labels: Mapping[float, str] = {k: v for c in numeric for k, v in c.value_labels.items()}
    if not all(c.value_labels and c.value_labels.items() <= labels.items() for c in numeric):
        labels = {}
    unit = first.unit if all(column.unit == first.unit for column in numeric) else ""
    values = np.concatenate([column.values for column in numeric])
    return Column("", values, first.is_date, unit, value_labels=labels)


def _joined_words(texts: Sequence[pd.Categorical]) -> pd.Categorical:
    """The groups keep each column's order of them, unless two columns contradict each other."""
    joined = union_categoricals([cells.as_unordered() for cells in texts])
    if len(joined.categories) > MOST_GROUPS:
        return joined
    order: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(joined.categories, ()))
    for cells in texts:
        for earlier, later in pairwise(cells.categories):
            order.add(later, earlier)
    try:
        return joined.reorder_categories(list(order.static_order()))
    except CycleError:
        return joined


def _numbered(table: Table, names: Sequence[str]) -> Indices:
    """Number the combinations of these columns' values, in the order in which they appear."""
    combined = np.zeros(table.rows, dtype=np.intp)
    for name in names:
        codes, distinct = pd.factorize(subject_codes(table, name))
        combined = pd.factorize(combined * len(distinct) + codes)[0]
    return combined


def _of_each_subject(
    table: Table, name: str, subjects: Indices, count: int
) -> Column | Text | None:
    """Return a column with one row for each subject, or None if a subject has two values."""
    codes, filled = subject_codes(table, name), np.flatnonzero(~table.every[name].is_blank)
    rows = np.full(count, -1)
    rows[subjects[filled]] = filled
    is_constant = (codes[rows[subjects[filled]]] == codes[filled]).all()
    return _taken(table.every[name], rows) if is_constant else None


def _reshaped(
    table: Table, columns: Sequence[Column | Text], rows: int, remark: str, suggested: Suggestion
) -> Table:
    names = pd.Index([column.name for column in columns])
    if len(twice := names[names.duplicated()]):
        raise Refusal(
            f"The reshaped table would have two columns named {quoted(twice[0])}. Choose another "
            "name."
        )
    every = {column.name: column for column in columns}
    return replace(
        table.with_step(every, remark),
        rows=rows,
        suggested=suggested,
        origins=None,
        rows_filtered_out=0,
        rows_left_out=0,
        derived={name: lab for name, lab in table.derived.items() if name in every},
    )
