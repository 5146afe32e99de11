"""Plain CSV: UTF-8, commas, one header row, decimal points and ISO dates."""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from ..engine import Notice, Refusal
from ..engine.arrays import as_floats
from ..engine.errors import counted, quoted
from .groups import MOST_GROUPS, Groups
from .missing_codes import code_notices
from .table import Column, Table

MOST_BYTES = 200_000_000
MOST_ROWS = 5_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 100_000_000

_SAVE_AS = "Save it as “CSV UTF-8”, with commas between cells and the column names in row 1."
_OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars"}
_VALUE = re.compile(r"[-+.]*\d[-+.:/\deET ]*")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def require_size(size: int, name: str) -> None:
    """Refuse a file past the limit, before or while it is read."""
    if size > MOST_BYTES:
        raise Refusal(
            f"{quoted(name)} is larger than the limit of {MOST_BYTES // 10**6} MB. "
            "Keep only the columns or rows that you need."
        )


def read_csv(content: bytes, name: str) -> Table:
    """Read a file's bytes. A file in another form is refused with the cause; nothing is guessed."""
    require_size(len(content), name)
    header = [
        cell.strip()
        for cell in _parse(content, name, header=None, nrows=1, dtype=str, na_filter=False).iloc[0]
    ]
    _check_header(header, name)
    # Read beside the header, an overlong first row is an error; under it, a silent row label.
    _parse(content, name, header=None, nrows=2, dtype=str)
    most_rows = min(MOST_ROWS, MOST_CELLS // len(header))
    frame = _parse(content, name, nrows=most_rows + 1, low_memory=False)
    if len(frame) > most_rows:
        raise Refusal(
            f"{quoted(name)} has more than {most_rows:,} rows, the limit for "
            f"{counted(len(header), 'column')}. Keep only the columns or rows that you need."
        )
    if frame.empty:
        raise Refusal(f"{quoted(name)} has column names, but no rows under them.")

    columns, text_columns, notices = {}, {}, []
    text_groups: dict[str, Groups] = {}
    row_names: Sequence[str] = ()
    for label, (_, cells) in zip(_distinct(header), frame.items(), strict=True):
        match _convert(label, cells):
            case Column() as column:
                # The last column of a triangle without its diagonal is empty.
                if (len(frame) < len(header) and label in row_names) or not np.isnan(
                    column.values
                ).all():
                    columns[label] = column
            case (reason, looks_numeric):
                text_columns[label] = reason
                words = _words(cells)
                if 1 < (distinct := words.nunique()) <= MOST_GROUPS:
                    labels = sorted(words.unique(), key=_by_text_and_number)
                    codes = pd.Index(labels).get_indexer(pd.Index(words))
                    present = cells.index.isin(words.index)
                    text_groups[label] = Groups.of(label, labels, present, codes)
                if distinct == len(frame) and not row_names:
                    row_names = tuple(words)
                if looks_numeric:
                    message = f"{quoted(label)} is read as text, because {reason}."
                    notices.append(Notice("read_as_text", message, (label,)))
    _check_last_row(frame, name)
    notices += code_notices(c for c in columns.values() if c.levels)
    if not columns:
        cause = notices[0].message if notices else _SAVE_AS
        raise Refusal(f"{quoted(name)} has no column of numbers or dates. {cause}")
    if all(_VALUE.fullmatch(label.partition(" (column")[0]) for label in columns):
        # Years make fine names, but a "name" that recurs further down its column is a value.
        if any(
            (cells == cell).any()
            for cell, (_, cells) in zip(header, frame.items(), strict=True)
            if cell in text_columns
        ):
            raise _no_header(name)
        message = f"Row 1 of {quoted(name)} is taken for names. If it is data, add a row of names."
        notices.append(Notice("numeric_names", message))
    return Table(
        name,
        len(frame),
        columns,
        text_columns,
        notices=tuple(notices),
        text_groups=text_groups,
        row_names=row_names,
    )


def _parse(content: bytes, name: str, **options: Any) -> pd.DataFrame:
    try:
        frame: pd.DataFrame = pd.read_csv(BytesIO(content), skipinitialspace=True, **options)
    except UnicodeDecodeError:
        raise Refusal(f"{quoted(name)} is not UTF-8 text. {_SAVE_AS}") from None
    except pd.errors.EmptyDataError:
        raise Refusal(f"{quoted(name)} is empty.") from None
    except pd.errors.ParserError as error:
        cause = "a quotation mark is never closed"
        if ragged := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            cause = f"line {ragged[2]} has {ragged[3]} cells, but the first line has {ragged[1]}"
        raise Refusal(f"In {quoted(name)}, {cause}. {_SAVE_AS}") from None
    return frame


def _check_header(header: list[str], name: str) -> None:
    if len(header) > MOST_COLUMNS:
        raise Refusal(f"{quoted(name)} has {len(header):,} columns; the limit is {MOST_COLUMNS:,}.")
    for separator, word in _OTHER_SEPARATORS.items():
        if len(header) == 1 and separator in header[0]:
            raise Refusal(f"{quoted(name)} separates its cells with {word}. {_SAVE_AS}")
    if not any(header):
        raise Refusal(f"The first row of {quoted(name)} is empty. {_SAVE_AS}")
    if all(_VALUE.fullmatch(cell) for cell in header if cell):
        raise _no_header(name)


def _no_header(name: str) -> Refusal:
    return Refusal(f"The first row of {quoted(name)} holds values, not names. {_SAVE_AS}")


def _check_last_row(frame: pd.DataFrame, name: str) -> None:
    for (_, cells), last in zip(frame.items(), frame.iloc[-1], strict=True):
        if (
            isinstance(last, str)
            and _SUMMARY.fullmatch(last.strip())
            and (cells == last).sum() == 1
        ):
            raise Refusal(
                f"The last row of {quoted(name)} is marked {quoted(last)}, so it looks like a "
                "summary of the others. Delete that row, or rename it if it is data."
            )


def _distinct(header: list[str]) -> list[str]:
    """A name for every column, with its position added where the header's will not do."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = cell or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)


def _words(cells: "pd.Series[Any]") -> "pd.Series[str]":
    """The cells that are not blank, without the spaces around them."""
    words = cells.dropna().astype(str).str.strip()
    return words[words != ""]


def _by_text_and_number(label: str) -> list[str]:
    """A sorting key that puts "group 2" before "group 10"."""
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", label)]


def _convert(name: str, cells: "pd.Series[Any]") -> Column | tuple[str, bool]:
    """A column of numbers or dates; or why it is text, and whether it mostly looks like numbers."""
    if cells.dtype.kind in "iuf":
        return Column(name, as_floats(cells))
    words = _words(cells)
    is_date = words.head(100).str.match(r"\d{4}-\d\d").mean() > 0.5
    if is_date:
        values = pd.to_datetime(words, format="ISO8601", utc=True, errors="coerce").dt.tz_convert(
            None
        )
    else:
        values = pd.to_numeric(words, errors="coerce")
    odd = words[values.isna()]
    if odd.empty:
        return Column(name, as_floats(values.reindex(cells.index)), bool(is_date))
    reason = (
        f"{quoted(odd.iloc[0])} in row {odd.index[0] + 1:,} is neither a plain number like -1234.5 "
        "nor a date like 2024-03-31"
    )
    return reason, bool(words.head(100).str.match(r"\W{0,2}\d|\w{3,9}\.? \d+,? \d{4}").mean() > 0.5)
