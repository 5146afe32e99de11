"""Reads a file or a DataFrame as a table. Every way of opening data goes through here."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.arrays import Indices, as_floats
from ...engine.errors import counted, quoted
from ...engine.progress import tracked
from .. import alterations, scales
from ..columns import Column, Text
from ..limits import Limits
from ..questions import Ambiguity, Question
from ..reading import Reading
from ..table import Table
from . import delimited, packed
from .grid import Grid, grid_of
from .kinds import Raw, conventions, settled, text_of, with_shared_questions
from .layout import Row, restates
from .totals import summary_rows
from .values import typed_values, values_of

Columns = list[Column | Text]
_MOST_SHEETS_OFFERED, _FIRST_LONG_KEY = 4, 1e15
_CODE = re.compile("(?!(TRUE|FALSE|YES)$)[A-Z]{2,5}")


class Source:
    """A user's data as they were given, so that they can be read again in another way."""

    def __init__(
        self,
        name: str,
        content: bytes | pd.DataFrame,
        limits: Limits | None = None,
        *,
        path: Path | None = None,
        is_pasted: bool = False,
    ) -> None:
        self.name, self.content, self.path, self.is_pasted = name, content, path, is_pasted
        self.form = packed.form_of(content) if isinstance(content, bytes) else "frame"
        self.sheets: Sequence[str] = ()
        """The sheets of a workbook, once it has been read, even if its table was refused."""
        self._limits = limits or Limits.in_force()
        self._latest: tuple[Reading, Table | Refusal] | None = None

    @classmethod
    def at(cls, path: str | PathLike[str]) -> "Source":
        try:
            with (path := Path(path)).open("rb") as file:
                return cls(path.name, file.read(Limits.in_force().bytes + 1), path=path.absolute())
        except OSError as error:
            raise Refusal(f"Smoothlab cannot read “{path}”: {error.strerror}.") from None

    def table(self, reading: Reading) -> Table:
        if not ((latest := self._latest) and latest[0] == reading):
            try:
                latest = reading, self.read_anew(reading)
            except Refusal as refusal:
                latest = reading, refusal
            self._latest = latest
        if isinstance(latest[1], Refusal):
            raise latest[1].with_traceback(None)
        return latest[1]

    def read_anew(self, reading: Reading) -> Table:
        content, name, limits = self.content, self.name, self._limits
        if isinstance(content, pd.DataFrame):
            return _from_frame(content, name, reading)
        limits.require_size(len(content), name)
        if self.form == "text":
            return _from_text(content, name, reading, limits)
        if self.form == "parquet":
            return _from_frame(packed.parquet(content, name, limits), name, reading)
        found = packed.unpacked(content, self.form, name, reading.sheet, limits)
        if self.form == "workbook":
            self.sheets = found["sheets"]
            return _from_workbook(found, name, reading, limits)
        return _with_labels(_from_frame(found["frame"], name, reading), found)


def read(
    data: str | PathLike[str] | bytes | pd.DataFrame, name: str = "Your table", **options: Any
) -> Table:
    """Read a file by its path or from its bytes, or take a DataFrame. See `Reading` for `options`.

    If the file is ambiguous, `Ambiguity` names the option that resolves it. If the ambiguity
    concerns only some columns, it is raised when one of those is asked for.

    >>> table = read("Trial 7\\n\\ndose;effect\\n0,5;12 %\\n1,25;n/a\\n".encode("cp1252"))
    >>> table.column("dose").values.tolist(), table.column("effect").label
    ([0.5, 1.25], 'effect (%)')
    """
    source = Source(name, data) if isinstance(data, bytes | pd.DataFrame) else Source.at(data)
    return source.table(Reading(**options))


def _from_text(content: bytes, name: str, reading: Reading, limits: Limits) -> Table:
    encoding = reading.encoding or delimited.encoding_of(content)
    text = delimited.as_utf8(content, encoding, name)
    separator = reading.separator or delimited.separator_of(text, name)
    grid = grid_of(text, separator, name, reading.header, limits)
    return _from_grid(grid, name, replace(reading, encoding=encoding, separator=separator), limits)


def _from_workbook(found: Mapping[str, Any], name: str, reading: Reading, limits: Limits) -> Table:
    sheets = found["sheets"]
    if "csv" not in found:
        raise Refusal(
            f"{quoted(name)} has no sheet {quoted(str(reading.sheet))}. Its sheets are "
            f"{quoted(*sheets)}."
        )
    others = {sheet: f"read {quoted(sheet)}" for sheet in sheets if sheet != found["sheet"]}
    message = (
        f"The workbook has {len(sheets)} sheets, and Smoothlab is reading "
        f"{quoted(found['sheet'] or '')}."
    )
    offer = Question("sheets", message, (), "sheet", dict([*others.items()][:_MOST_SHEETS_OFFERED]))
    try:
        grid = grid_of(found["csv"], "comma", name, reading.header, limits)
        table = _from_grid(grid, name, replace(reading, sheet=found["sheet"]), limits, found)
    except Refusal as refusal:
        if not others:
            raise
        if isinstance(refusal, Ambiguity):
            raise Ambiguity(refusal.question, offer) from None
        raise Ambiguity(replace(offer, message=f"{refusal} {message}")) from None
    notices = (offer,) if others and reading.sheet is None else ()
    return replace(table, sheets=sheets, notices=notices)


def _from_grid(
    grid: Grid, name: str, reading: Reading, limits: Limits, sheet: Mapping[str, Any] | None = None
) -> Table:
    layout = grid.layout
    names = _distinct([*layout.names, *[""] * len(grid.columns)][: len(grid.columns)])

    def raws() -> Iterator[Raw]:
        for j, cells in tracked(list(enumerate(grid.columns)), "Reading the columns"):
            if sheet:
                at = (grid.lines - 1) * sheet["width"] + j
                stored, kinds = np.asarray(sheet["stored"])[at], np.asarray(sheet["kinds"])[at]
                yield Raw(names[j], cells, typed_values(cells, stored, kinds, reading.dates))
            else:
                yield Raw(names[j], cells, values_of(cells, reading.dates))

    found = list(raws())
    is_summary = summary_rows(
        grid, [raw.values for raw in found], name, conventions(found, reading)
    )
    if is_summary.any():
        remark = f"Smoothlab left out {counted(int(is_summary.sum()), 'row')} of totals."
        grid = grid.among(~is_summary, remark)
        found = list(raws())
    reading = replace(conventions(found, reading), header=layout.header)
    columns = _settled(found, reading, grid.lines, is_typed=bool(sheet))
    for j, about in enumerate(layout.abouts[: len(columns)]):
        columns[j] = replace(columns[j], about="" if restates(about, names[j]) else about)
    for j, (column, unit) in enumerate(zip(columns, layout.units, strict=False)):
        if unit and isinstance(column, Column) and not (column.is_date or column.is_time):
            columns[j] = replace(column, unit=unit)
    table = _table(name, columns, layout.names, reading, *grid.layout.remarks)
    limits.require_shape(table.rows, len(table.every), name)
    return table


def _settled(
    found: list[Any], reading: Reading, lines: Indices | None, *, is_typed: bool
) -> Columns:
    """Give each raw column its final type, and free its cells at once.

    Among words, NA may be North America. It is a blank if the file's numbers use it so. Otherwise
    it is a word in a file that stores types, and in a text file among codes like EU and APAC.
    """
    with_na = {c.name for c in found if isinstance(c, Raw) and pc.equal(c.cells, "NA").true_count}
    na = reading.na or ("blank" if any(c.name in with_na and c.values for c in found) else None)
    columns: Columns = []
    for _ in tracked(range(len(found)), "Choosing the types of the columns"):
        column = settled(raw, reading, lines) if isinstance(raw := found.pop(0), Raw) else raw
        if isinstance(column, Text) and column.name in with_na and not raw.values and na != "blank":
            are_codes = all(map(_CODE.fullmatch, column.cells.categories))
            if column.levels and (na or is_typed or are_codes):
                column = text_of(raw.name, raw.cells, keeps_na=True)
            column = replace(column, altered={"na": raw.cells.filter(pc.equal(raw.cells, "NA"))})
        columns.append(column)
    return columns


def _table(name: str, columns: Columns, header: Row, reading: Reading, *remarks: str) -> Table:
    """The table of the columns that are not empty, with remarks on what was done to them."""
    # The last column of a triangle of correlations may be empty, but is a column.
    names_of_rows = columns[0].cells.categories if isinstance(columns[0], Text) else ()
    kept = {c.name: c for c in columns if c.name in names_of_rows or not c.is_blank.all()}
    # A column with a name may be empty by mistake, as when formulas were never computed.
    if empty := [column.name for column in compress(columns, header) if column.name not in kept]:
        remarks += (f"Smoothlab skipped {counted(len(empty), 'empty column')}: {quoted(*empty)}.",)
    remarks += (*alterations.remarks(kept.values(), reading),)
    rows, every = len(columns[0].is_blank), with_shared_questions(kept)
    table = scales.with_usual_scales(Table(name, rows, every, reading=reading, remarks=remarks))
    if table.columns or table.questions or scales.possible_items(table):
        return table
    words = f" It has text in {quoted(*table.texts)}." if table.texts else ""
    raise Refusal(f"{quoted(table.title)} has no column of numbers or dates.{words}")


def _from_frame(frame: pd.DataFrame, name: str, reading: Reading) -> Table:
    if frame.empty:
        raise Refusal(f"{quoted(name)} has no rows.")
    named = [(_flat(label), cells) for label, cells in frame.items()]
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        named[:0] = [(_flat(level.name or ""), pd.Series(level)) for level in levels]
    names = _distinct(label for label, _ in named)
    typed = [
        _typed(label, cells.infer_objects(), reading)
        for label, (_, cells) in zip(names, named, strict=True)
    ]
    reading = conventions([each for each in typed if isinstance(each, Raw)], reading)
    return _table(name, _settled(typed, reading, None, is_typed=True), names, reading)


def _typed(name: str, cells: "pd.Series[Any]", reading: Reading) -> Column | Text | Raw:
    if cells.dtype.kind == "O" and pd.api.types.infer_dtype(cells) == "decimal":
        exact = cells.dropna()
        # As text, their points could pass for marks between thousands. Long keys need their digits.
        cells = cells.astype(float) if (exact.map(abs) < _FIRST_LONG_KEY).all() else cells
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(dtype=float, na_value=np.nan, copy=True)
        are_keys = cells.dtype.kind != "f" and (np.abs(values) >= _FIRST_LONG_KEY).any()
        return Column(name, values, words=text_of(name, _strings(cells)) if are_keys else None)
    if cells.dtype.kind == "M":
        return Column(name, as_floats(pd.to_datetime(cells, utc=True).dt.tz_convert(None)), True)
    if cells.dtype.kind == "m":
        return Column(name, as_floats(cells.to_numpy() / np.timedelta64(1, "D")), unit="days")
    if isinstance(cells.dtype, pd.CategoricalDtype):
        words = cells.cat.remove_unused_categories().array
        labels = _strings(pd.Series(words.categories))
        if cells.dtype.ordered or not values_of(labels):
            distinct = text_of(name, labels, keeps_na=reading.na != "blank").cells
            if cells.dtype.ordered:
                in_order = list(dict.fromkeys(distinct.dropna()))
                distinct = distinct.reorder_categories(in_order, ordered=True)
            return Text(name, distinct.take(words.codes, allow_fill=True))
    strings = _strings(cells)
    return Raw(name, strings, values_of(strings, reading.dates))


def _strings(cells: "pd.Series[Any]") -> Any:
    strings = pa.array(cells.astype(object).map(str, na_action="ignore"), pa.string())
    return pc.utf8_trim_whitespace(strings.fill_null(""))


def _with_labels(table: Table, found: Mapping[str, Any]) -> Table:
    every = {}
    for name, column in table.every.items():
        about, labels = found["abouts"].get(name) or "", found["value_labels"].get(name, {})
        column = replace(column, about="" if about == name else about)
        if isinstance(column, Column):
            column = replace(column, value_labels=labels or column.value_labels)
            column = packed.with_format(column, found["formats"].get(name) or "")
        elif len({labels.get(word, word) for word in column.cells.categories}) == column.levels:
            column = replace(column, cells=column.cells.rename_categories(labels))
        every[name] = column
    return replace(table, every=every)


def _flat(label: object) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def _distinct(header: Iterable[str]) -> Sequence[str]:
    """A name for every column, with its position added where the header's will not do."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        tidy = " ".join(unicodedata.normalize("NFC", cell).split())
        name = tidy or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)
