"""Finds likely problems in a table, and the preparation that would correct each."""

import re
import shlex
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..engine import Notice
from ..engine.errors import listed, quoted
from .alterations import other_choices
from .columns import Column, Text
from .conditions import Condition, as_list
from .files.kinds import NAMED_LIKE_A_DATE
from .files.spellings import SHORT_MONTH
from .questions import Hint, Question
from .reading import ENCODINGS
from .scales import possible_items, unordered_items
from .table import Table

_CODES = frozenset(sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)) | {-9}
_EXCEL_1950, _EXCEL_2100, _MOST_LEVELS = 18_264, 73_051, 50
_PERIODS = ("week", "month", "quarter", "period")
_GARBLED = re.compile(r"[\x80-\xff\u0152-\u2122]{4}|\ufffd")


def hints(table: Table) -> list[Notice]:
    kinds = (
        _missing_value_codes,
        _serial_dates,
        _short_months,
        _future_dates,
        _garbled,
        _similar_spellings,
        _merged_codes,
    )
    found = [notice for kind in (*kinds, unordered_answers) for notice in kind(table)]
    return [*other_choices(table.every.values(), table.reading), *found]


def suspected_code(column: Column) -> float | None:
    """Return a value such as -999, if it lies more than the other values' range from them."""
    values = column.values[np.isfinite(column.values)]
    for end in (values.max(), values.min()) if len(values) and not column.is_date else ():
        rest = values[values != end] if end in _CODES else values[:0]
        if len(rest) > 2 and np.abs(rest - end).min() > np.ptp(rest) > 0:
            return float(end)
    return None


def _missing_value_codes(table: Table) -> Iterator[Notice]:
    found = {name: code for name, c in table.columns.items() if (code := suspected_code(c))}
    if found:
        codes = listed(
            [f"{code:.0f}".replace("-", "−") for code in sorted({*found.values()})], "or"
        )
        message = (
            f"In {quoted(*found)}, the value {codes} may be a code for a missing value, because it "
            "is far from the other values. The analysis currently uses it as an ordinary number."
        )
        holders = {code: [name for name in found if found[name] == code] for code in found.values()}
        blanks = tuple(str(Condition(as_list(c), "=", f"{k:.0f}")) for k, c in holders.items())
        yield Hint("missing_code", message, tuple(found), "blank", blanks, "treat it as missing")


def _serial_dates(table: Table) -> Iterator[Notice]:
    names = tuple(
        name
        for name, column in table.columns.items()
        if NAMED_LIKE_A_DATE.search(name) or name.lower() in _PERIODS
        if column.levels and not column.is_date
        if np.nanmin(column.values) > _EXCEL_1950 and np.nanmax(column.values) < _EXCEL_2100
    )
    if names:
        message = (
            f"The numbers in {quoted(*names)} may be dates, stored as a spreadsheet’s day numbers."
        )
        yield Hint("serial_dates", message, names, "as_date", names, "read them as dates")


def _short_months(table: Table) -> Iterator[Notice]:
    names = tuple(
        name
        for name, text in table.texts.items()
        if text.levels and text.reason == Text.reason
        if all(re.fullmatch(SHORT_MONTH, w.lower()) for w in text.cells.categories[:_MOST_LEVELS])
    )
    if names:
        first = table.texts[names[0]].cells.categories[0]
        message = f"In {quoted(*names)}, text like {quoted(first)} may be a month and a year."
        yield Hint("short_months", message, names, "as_date", names, "read it as dates")


def _future_dates(table: Table) -> Iterator[Notice]:
    next_year = np.datetime64("today").astype(float) + 366
    for name, column in table.columns.items():
        if column.is_date and column.lacks_century and (column.values > next_year).any():
            year = column.spelled(np.nanmax(column.values, keepdims=True))[0][:4]
            message = (
                f"{quoted(name)} has two-digit years, and {year[2:]} is read as {year}. If it "
                f"means 19{year[2:]}, save the file with four-digit years."
            )
            yield Notice("two_digit_years", message, (name,))


def _garbled(table: Table) -> Iterator[Notice]:
    if table.reading.encoding != "cp1252":
        return
    words = [
        *table.every,
        *(w for text in table.texts.values() for w in text.cells.categories[:20]),
    ]
    if word := next(filter(_GARBLED.search, words), None):
        message = (
            f"{quoted(word)} does not look like correct text. The file may use the encoding of "
            "another language."
        )
        answers = {name: ENCODINGS[name] for name in ("cp1251", "gb18030", "cp932", "cp949")}
        yield Question("encoding", message, option="encoding", answers=answers)


def unordered_answers(table: Table) -> Iterator[Notice]:
    """Yield a notice if some text columns look like a questionnaire's items."""
    if names := unordered_items(table):
        words = as_list(possible_items(table)[names[0]])
        message = (
            f"To analyse the answers in {quoted(*names)} as numbers, put them in order from the "
            "lowest to the highest. Choose the type “Ordered…” on the data page, or rearrange the "
            f"answers in the setting {shlex.quote(f'ordinal={words}')}."
        )
        yield Notice("unordered_answers", message, names)


def _similar_spellings(table: Table) -> Iterator[Notice]:
    for text in table.texts.values():
        if text.levels <= min(_MOST_LEVELS, table.rows / 2) and (pair := _two_spellings(text)):
            message = (
                f"In {quoted(text.name)}, {quoted(*pair)} are treated as different values. If they "
                "mean the same, correct the spelling in your file."
            )
            yield Notice("two_spellings", message, (text.name,))
            return


def _merged_codes(table: Table) -> Iterator[Notice]:
    for name, column in table.columns.items():
        words = None if column.is_time else column.words
        if not words or words.levels > min(_MOST_LEVELS, table.rows / 2):
            continue
        spellings = pd.Series(words.cells).groupby(column.values).unique()
        if same := next((list(each[:2]) for each in spellings if len(each) > 1), None):
            message = f"In {quoted(name)}, {quoted(*same)} are read as the same number."
            yield Hint("one_number", message, (name,), "as_text", (name,), "read them as text")


def _two_spellings(text: Text) -> tuple[str, str] | None:
    seen: dict[str, str] = {}
    for word in text.cells.categories:
        key = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
        if len(key) > 1 and seen.setdefault(key, word) != word:
            return seen[key], word
    return None
