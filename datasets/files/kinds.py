"""Whether a column is numbers, dates or text, by its own cells and by the rest of the file."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Floats, Indices, Mask
from ...engine.errors import counted, quoted
from ..columns import Column, Text
from ..questions import Question
from ..reading import CENSORED, Reading
from .cell_bytes import last_bytes, with_nulls
from .spellings import BLANK_ANYWHERE, DOTTED_DATE, NOT_DETECTED
from .values import EITHER_UNIT, MARKS, Cells, Values, matches, parsed_days, to_mask

_MOST_SORTED, _SAMPLE_SIZE = 1000, 400
NAMED_LIKE_A_DATE = re.compile(r"(?i)date|datum|fecha|\bday\b|^(dob|time(stamp)?)$")


@dataclass(frozen=True, eq=False)
class Raw:
    """A column's cells, and their possible values as numbers, dates or times."""

    name: str
    cells: Cells
    values: Values | None


def conventions(raws: Sequence[Raw], reading: Reading) -> Reading:
    """Fill in the decimal mark and the order of dates, where the file's columns agree on them."""
    shown: dict[str, set[str]] = {"decimal": set(), "dates": set()}
    for values in (raw.values for raw in raws if raw.values and _is_mostly_values(raw.values)):
        if values.option in shown and len(best := values.best_ways()) == 1:
            shown[values.option] |= set(best)
    found = {option: ways.pop() for option, ways in shown.items() if len(ways) == 1}
    return replace(reading, **{k: way for k, way in found.items() if getattr(reading, k) is None})  # type: ignore[arg-type]


def settled(
    raw: Raw, reading: Reading, lines: Indices | None = None, *, insist: bool = False
) -> Column | Text:
    """Return the column with its final type. An ambiguous one stays text, with a question.

    `lines` are the numbers of the rows in the file.
    """
    values = raw.values
    if not (values and (insist or _is_mostly_values(values))):
        return text_of(raw.name, raw.cells)
    if values.option == "times" and reading.times == "text":
        return text_of(raw.name, raw.cells, "the setting for times is “text”")
    ways = values.best_ways()
    if len(ways) > 1 and (row := values.first_difference()) is not None:
        given = getattr(reading, values.option)
        if not (
            way := given if given in values.ways else _default_format(raw, values, row, reading)
        ):
            return _as_ambiguous(raw, _format_question(raw, values, row))
        ways = [way]
    column = _with_odd_cells_settled(raw, values, values.ways[ways[0]], reading, lines)
    if isinstance(column, Text):
        return column
    if values.option == "times":
        return replace(column, words=text_of(raw.name, raw.cells), is_time=True)
    if column.is_date:
        return replace(column, lacks_century=_lacks_century(raw.cells, column))
    if months := _dotted_months(raw.cells, column):
        return months
    if _may_be_keys(raw.cells, column.values):
        column = replace(column, words=text_of(raw.name, raw.cells))
    return (NAMED_LIKE_A_DATE.search(raw.name) and compact_dates(column)) or column


def _with_odd_cells_settled(
    raw: Raw, values: Values, numbers: Floats, reading: Reading, lines: Indices | None
) -> Column | Text:
    """Return the column after handling censored values, flagged numbers and text cells."""
    if not values.marks and values.is_filled.all() and not np.isnan(numbers).any():
        return Column(raw.name, numbers, values.option == "dates", _unit(values, reading))
    below, above, flagged = (values.marks.get(mark, False) & ~np.isnan(numbers) for mark in MARKS)
    if values.option == "decimal" and not values.is_filled.all() and not np.isnan(numbers).all():
        undetected, blanks = ~values.is_filled, pc.ascii_lower(raw.cells.filter(~values.is_filled))
        undetected[~values.is_filled] = to_mask(pc.is_in(blanks, pa.array(NOT_DETECTED)))
        limit = numbers[numbers > 0].min() if undetected.any() and (numbers > 0).any() else 0
        numbers, below = np.where(undetected, limit, numbers), below | undetected
    if (censored := below | above).any() and not (reading.censored or reading.words):
        message = (
            f"{quoted(raw.name)} has {counted(int(censored.sum()), 'censored value')}, such as "
            f"{_first(raw, censored, lines)}. A censored value is known only to lie beyond a "
            "limit. Leaving such values out would bias the results."
        )
        return _as_ambiguous(raw, Question("censored", message, (raw.name,), "censored", CENSORED))
    odd = values.is_filled & np.isnan(numbers)
    odd |= (censored & (not reading.censored)) | (flagged & (reading.flags == "words"))
    changed = {"words": odd, "censored": censored & ~odd, "flags": flagged & ~odd}
    altered = {option: raw.cells.filter(rows) for option, rows in changed.items() if rows.any()}
    if odd.any() and reading.words != "blank":
        kind = {"decimal": "number", "dates": "date", "times": "time"}[values.option]
        reason = f"{_first(raw, odd, lines)} is not a {kind}"
        if reading.words == "text":
            return text_of(raw.name, raw.cells, reason)
        answers = {"blank": "treat such cells as missing", "text": "read the column as text"}
        message = f"{quoted(raw.name)} contains mostly {kind}s, but {reason}."
        question = Question("words", message, (raw.name,), "words", answers)
        return replace(_as_ambiguous(raw, question), altered=altered)
    numbers = np.where(odd | (censored & (reading.censored == "blank")), np.nan, numbers)
    if reading.censored in ("half", "zero"):
        numbers = np.where(below & ~odd, numbers / 2 if reading.censored == "half" else 0, numbers)
    unit = _unit(values, reading)
    return Column(raw.name, numbers, values.option == "dates", unit, altered=altered)


def _unit(values: Values, reading: Reading) -> str:
    return (reading.times if values.unit == EITHER_UNIT else "") or values.unit


def _first(raw: Raw, cells: Mask, lines: Indices | None) -> str:
    """The first of some cells, in its row as the data page and `without` count the rows."""
    row = int(cells.argmax())
    line = "" if lines is None else f" (line {lines[row]:,} of the file)"
    return f"{quoted(raw.cells[row].as_py())} in row {row + 1:,}{line}"


def with_shared_questions(columns: Mapping[str, Column | Text]) -> dict[str, Column | Text]:
    """Merge the columns' questions about the same option, since one answer applies to all."""
    asking: dict[str, list[Text]] = {}
    for column in columns.values():
        if isinstance(column, Text) and column.question:
            asking.setdefault(column.question.option, []).append(column)
    shared = dict(columns)
    for first, *others in asking.values():
        assert first.question
        names = [text.name for text in others]
        message = first.question.message
        message += f" The same question applies to {quoted(*names)}." if names else ""
        odd = [text.altered["words"] for text in (first, *others) if "words" in text.altered]
        if sum(map(len, odd)) > 1:  # the answer reaches them all, so each kind is shown
            cells = pa.concat_arrays(odd)
            message += f" There are {len(cells):,} such cells: {quoted(*cells.unique().tolist())}."
        question = replace(first.question, message=message, columns=(first.name, *names))
        shared |= {text.name: replace(text, question=question) for text in (first, *others)}
    return shared


def text_of(name: str, cells: Cells, reason: str = Text.reason, *, keeps_na: bool = False) -> Text:
    # Accents may be part of their letter or follow it, and both spell one word.
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        spelled = pc.dictionary_encode(cells)
        normal = [unicodedata.normalize("NFC", word) for word in spelled.dictionary.to_pylist()]
        cells = pa.array(normal, pa.string()).take(spelled.indices)
    blanks = pa.array([word for word in BLANK_ANYWHERE if not (keeps_na and word == "NA")])
    coded = pc.dictionary_encode(with_nulls(cells, to_mask(pc.is_in(cells, blanks))))
    labels = pd.Index(coded.dictionary, dtype="str")
    words = pd.Categorical.from_codes(coded.indices.fill_null(-1).to_numpy(), labels)
    if len(labels) <= _MOST_SORTED:
        words = words.reorder_categories(sorted(labels, key=_by_text_and_number))
    return Text(name, words, reason)


def compact_dates(column: Column) -> Column | None:
    """Return the column as dates if every value is like 20240331, or else None."""
    present = column.values[~column.is_blank]
    if column.is_date or not (len(present) and present.min() > 1e7 and present.max() < 2.3e7):
        return None
    days = parsed_days(pa.array(column.values, from_pandas=True).cast(pa.string()), "%Y%m%d")
    are_days = (np.isnan(days) == column.is_blank).all()
    return replace(column, values=days, is_date=True) if are_days else None


def _may_be_keys(cells: Cells, numbers: Floats) -> bool:
    """Whether the cells lose something as numbers, as 01230, 16 digits, or 1.10 beside 1.1 do."""
    if not (has_fraction := np.floor(numbers) < numbers).any():
        lengths = pc.binary_length(cells).to_numpy(zero_copy_only=False)
        doubtful = (lengths >= 16) | ((lengths > 1) & to_mask(pc.starts_with(cells, "0")))
        return bool(matches(cells.filter(doubtful), r"^(0\d+|\d{16,})$").any())
    padded = pd.unique(numbers[has_fraction & (last_bytes(cells) == ord("0"))])
    alike = cells.filter(pc.is_in(pa.array(numbers), pa.array(padded))) if len(padded) else ()
    return len(alike) > 0 and pc.count_distinct(alike).as_py() > len(padded)


def _dotted_months(cells: Cells, column: Column) -> Column | None:
    """Return the column as dates if every value is a month like 03.2024, or else None."""
    if not matches(cells[:_SAMPLE_SIZE], r"^0[1-9]\.\d{4}$").any():
        return None
    if not (matches(cells, r"^(0[1-9]|1[0-2])\.(19|20)\d\d$") | column.is_blank).all():
        return None
    return replace(column, values=parsed_days(cells, "%m.%Y"), is_date=True)


def _lacks_century(cells: Cells, dates: Column) -> bool:
    if dates.is_blank.all():
        return False
    latest = int(np.nanargmax(dates.values))
    return not re.search(r"(?<![\d:+])(?<!:\d\d[.,])\d{4}", cells[latest].as_py())


def _is_mostly_values(values: Values) -> bool:
    return 2 * values.count > int(values.is_filled.sum()) or not values.is_filled.any()


def _default_format(raw: Raw, values: Values, row: int, reading: Reading) -> str | None:
    """03.04.2024 is in April. 1.234 is a decimal, unless points may stand between thousands."""
    if values.option == "dates":
        return "day-first" if re.search(DOTTED_DATE, raw.cells[row].as_py()) else None
    if values.option == "times" or "." not in raw.cells[row].as_py():
        return None
    point, comma = values.ways.values()
    has_small_whole_numbers = bool(((point == comma) & (np.abs(point) >= 10)).any())
    in_doubt = reading.separator == "semicolon" or has_small_whole_numbers
    return "point" if reading.separator == "comma" or not in_doubt else None


def _format_question(raw: Raw, values: Values, row: int) -> Question:
    is_date = values.option == "dates"
    example = Column(raw.name, np.empty(0), is_date)
    answers = {
        way: f"it is {example.spelled(np.floor(worth[[row]]) if is_date else worth[[row]])[0]}"
        for way, worth in values.ways.items()
        if not np.isnan(worth[row])
    }
    doubt = "the order of day, month and year" if is_date else "which decimal mark it uses"
    if values.option == "times":
        doubt = "the units of this time"
        answers = {"hours": "hours and minutes", "minutes": "minutes and seconds"}
    message = (
        f"{quoted(raw.name)} contains {quoted(raw.cells[row].as_py())}, and the file does not show "
        f"{doubt}."
    )
    others = {way: "it is not a valid value" for way in values.ways if way not in answers}
    return Question(values.option, message, (raw.name,), values.option, answers | others)


def _as_ambiguous(raw: Raw, question: Question) -> Text:
    return replace(text_of(raw.name, raw.cells, "its format is ambiguous"), question=question)


def _by_text_and_number(label: str) -> list[str]:
    """A sorting key that puts "group 2" before "group 10"."""
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", label)]
