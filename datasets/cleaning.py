"""The plain steps of a preparation: types, missing values, filters and logarithms."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..engine import Refusal
from ..engine.arrays import Mask
from ..engine.errors import counted, listed, quoted
from . import alterations
from .columns import Column, Text
from .conditions import EVERY_COLUMN, Condition, number_of, parts_of
from .files.kinds import Raw, compact_dates, settled
from .files.values import parsed_days, values_of
from .questions import Ambiguity
from .row_sets import RowSet
from .scales import on_scale
from .table import LOG_NAMES, Suggestion, Table

_YEARS = range(1000, 2201)
_EXCEL_DAYS_TO_1970, _LAST_EXCEL_DAY = 25_569, 2_958_465


def typed(
    table: Table,
    as_number: Sequence[str] = (),
    as_date: Sequence[str] = (),
    as_text: Sequence[str] = (),
    blank: Sequence[str | Condition] = (),
    ordinal: Sequence[str] = (),
) -> Table:
    """Change the types of columns, set codes to missing, and code answers, in that order."""
    if not any(map(len, (as_number, as_date, as_text, blank, ordinal))):
        return table
    every, remarks = dict(table.every), []

    def column(name: str) -> Column | Text:
        return every[_column(table, name).name]

    for kind, names in (("numbers", as_number), ("dates", as_date), ("text", as_text)):
        every |= {name: _as_kind(column(name), kind, table) for name in names}
        remarks += [f"The values of {quoted(*names)} were read as {kind}."] if names else []
    retyped = [every[name] for name in (*as_number, *as_date) if name in table.texts]
    remarks += alterations.remarks(retyped, table.reading)
    for code in _conditions(blank):
        code.require_value()
        if code.column == EVERY_COLUMN and code.column not in every:
            found = _matching_cells(code, every, table)
        else:
            named = [_unambiguous(column(name)) for name in parts_of(code.column, every)]
            code.require_words(*named)
            found = {each.name: code.holds(each, table.reading) for each in named}
        count = sum(int((cells & ~every[name].is_blank).sum()) for name, cells in found.items())
        wording = _describe(code, every[next(iter(found))], table)
        remarks.append(
            f"Values were treated as missing where {wording} ({counted(count, 'cell')})."
        )
        every |= {name: _blanked(every[name], cells) for name, cells in found.items()}
    for scale in ordinal:
        items = [each for name, each in every.items() if name not in as_text]
        coded, remark = on_scale(items, parts_of(scale))
        every |= coded
        remarks.append(remark)
    suggested = _renamed_suggestion(table.suggested, every, table)
    return replace(table.with_step(every, *remarks), suggested=suggested)


def filtered(
    table: Table,
    where: Sequence[str | Condition] = (),
    without: RowSet | None = None,
    only: RowSet | None = None,
) -> Table:
    """Keep the rows that meet all the conditions, and leave out or keep the rows of a set."""
    if not (len(where) or without or only is not None):
        return table
    kept, remarks = np.ones(table.rows, dtype=bool), []
    for condition in (conditions := _conditions(where)):
        condition.require_words(tested := _unambiguous(_column(table, condition.column)))
        kept &= condition.holds(tested, table.reading)
    if conditions:
        wanted = listed([_describe(each, table.every[each.column], table) for each in conditions])
        if not kept.any():
            raise Refusal(f"There is no row where {wanted}. Change or remove a filter.")
        remarks.append(f"A filter kept the {counted(int(kept.sum()), 'row')} where {wanted}.")
    if only is not None:
        kept &= table.rows_in(only)
        remarks.append(f"Only a selection of {counted(int(kept.sum()), 'row')} was kept.")
    passed = int(kept.sum())
    if without:
        kept &= ~table.rows_in(without)
        numbers = [f"{row:,}" for row in without.numbers[:8]]
        if len(without) > 8:
            numbers.append(f"{len(without) - 8:,} more")
        noun, verb = ("Row", "was") if len(without) == 1 else ("Rows", "were")
        remarks.append(f"{noun} {listed(numbers)} {verb} left out.")
    if not (rows := int(kept.sum())):
        raise Refusal("You have left out every row. Restore some rows to continue.")
    if rows == table.rows:
        return table.with_step(table.every, *remarks)
    return replace(
        table.with_step({name: each.among(kept) for name, each in table.every.items()}, *remarks),
        rows=rows,
        origins=table.row_numbers(np.flatnonzero(kept)) - 1,
        rows_filtered_out=table.rows_filtered_out + table.rows - passed,
        rows_left_out=table.rows_left_out + passed - rows,
    )


def logged(table: Table, log: Sequence[str]) -> Table:
    """Replace columns by their natural logarithms, under new names."""
    if not len(log):
        return table
    every = {**table.every, **{name: _logged(_unambiguous(_column(table, name))) for name in log}}
    ready = {each.name: each for each in every.values()}
    if len(ready) < len(every):
        raise Refusal(
            "The logarithm would have the same name as an existing column. Rename that column in "
            "your file."
        )
    remark = f"The values of {quoted(*log)} were replaced by their natural logarithms."
    return replace(
        table.with_step(ready, remark),
        suggested=_renamed_suggestion(table.suggested, every, table),
        derived={every[name].name: lab for name, lab in table.derived.items()},
    )


def _column(table: Table, name: str) -> Column | Text:
    if name not in table.every:
        raise table.refusal(name)
    return table.every[name]


def _conditions(given: Sequence[str | Condition]) -> list[Condition]:
    return [Condition.of(each) if isinstance(each, str) else each for each in given]


def _matching_cells(
    code: Condition, every: Mapping[str, Column | Text], table: Table
) -> dict[str, Mask]:
    """Return the cells that meet the condition, for each column that has any."""
    found = {}
    for name, column in every.items():
        with suppress(Refusal):
            if (cells := code.holds(_unambiguous(column), table.reading)).any():
                found[name] = cells
    if not found:
        raise Refusal(f"There is no cell where {code.said()}.")
    return found


def _describe(condition: Condition, column: Column | Text, table: Table) -> str:
    """Return a condition in words, showing how a value like 1.000 or 01.02.2024 was parsed."""
    words = column.cells.categories if isinstance(column, Text) else column.value_labels.values()
    value = condition.value
    if isinstance(column, Column) and re.fullmatch(r"[-\d]+([.,/]\d+)+", value):
        [value] = column.spelled(np.array([number_of(value, column, table.reading)]))
    return condition._replace(value=value).said({*table.every, *words})


def _unambiguous(column: Column | Text) -> Column | Text:
    if isinstance(column, Text) and column.question:
        raise Ambiguity(column.question)
    return column


def _as_kind(column: Column | Text, kind: str, table: Table) -> Column | Text:
    if kind == "text":
        text = column.as_text() if isinstance(column, Column) else column
        return replace(text, reason="its type was set to text", question=None)
    if isinstance(column, Text):
        cells = pa.array(column.cells.astype(object), pa.string(), from_pandas=True).fill_null("")
        for option in ("dates", "decimal") if kind == "dates" else ("decimal", "times"):
            if (values := values_of(cells, table.reading.dates, as_option=option)) and values.count:
                reading = replace(table.reading, words="blank")
                if reading.times == "text":
                    reading = replace(reading, times=None)
                parsed = settled(Raw(column.name, cells, values), reading, insist=True)
                return _as_kind(replace(_unambiguous(parsed), about=column.about), kind, table)
        if kind == "numbers" and column.cells.ordered:
            return on_scale([column], list(column.cells.categories))[0][column.name]
        raise Refusal(f"{quoted(column.name)} contains no {kind}, so its type remains text.")
    if kind == "numbers" or column.is_date:
        return replace(column, is_date=kind == "dates")
    if dates := compact_dates(column):
        return dates
    if np.isin(column.values[~column.is_blank], _YEARS).all():
        years = pa.array(column.values, from_pandas=True).cast(pa.string())
        return replace(column, values=parsed_days(years, "%Y"), is_date=True)
    if not 0 < np.nanmin(column.values) <= np.nanmax(column.values) <= _LAST_EXCEL_DAY:
        raise Refusal(
            f"The numbers in {quoted(column.name)} cannot be read as dates. They must be years, "
            "numbers like 20240331, or a spreadsheet’s days since 1900."
        )
    return Column(column.name, column.values - _EXCEL_DAYS_TO_1970, True, about=column.about)


def _blanked(column: Column | Text, cells: Mask) -> Column | Text:
    if isinstance(column, Column):
        return replace(column, values=np.where(cells, np.nan, column.values), words=None)
    words = column.cells.copy()
    words[cells] = None
    return replace(column, cells=words.remove_unused_categories())


def _logged(column: Column | Text) -> Column:
    """Return log(x), or log(1 + x) if the column contains zeros. The new name says which."""
    if isinstance(column, Text) or column.is_date:
        raise Refusal(f"{quoted(column.name)} is not a column of numbers, so it has no logarithm.")
    if below := int((column.values < 0).sum()):
        raise Refusal(
            f"{quoted(column.name)} has {counted(below, 'negative value')}, and a negative number "
            "has no logarithm. Filter out those rows first."
        )
    has_zeros = bool((column.values == 0).any())
    values = np.log1p(column.values) if has_zeros else np.log(column.values)
    return Column(LOG_NAMES[has_zeros].format(column.name), values, about=column.about)


def _renamed_suggestion(
    old: Suggestion, now: Mapping[str, Column | Text], table: Table
) -> Suggestion:
    """Return the suggested columns under their new names, without those whose type changed."""
    names = {name: each.name for name, each in now.items() if type(each) is type(table.every[name])}

    def renamed(value: object) -> object:
        if isinstance(value, str):
            return names.get(value)
        return [names[n] for n in value if n in names] if isinstance(value, Sequence) else value

    new = Suggestion(**{part: renamed(value) for part, value in vars(old).items()})  # type: ignore[arg-type]
    return new if len(new.pair) == 2 else replace(new, pair=())
