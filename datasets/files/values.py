"""A column of cells as numbers, dates or times, under each convention that could apply."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Floats, Mask, as_floats
from ...engine.lazy import cached_property
from . import spellings
from .cell_bytes import bytes_of, count_of, last_bytes, with_nulls

Cells = Any
"""An Arrow array of strings."""

_SAMPLE_SIZE, _MOST_RATIO = 400, 20
_BLANKS = pa.array(sorted(spellings.BLANK_AMONG_VALUES))
# pandas 2 reads only the years from 1677 to 2262.
_REMOTE_YEAR = r"\b(?:1[0-6]|2[2-9])\d\d\b"
_ORDERS = {"day-first": "%d %m %Y", "month-first": "%m %d %Y", "year-first": "%y %m %d"}
_NO_HALF = pa.array([""])
MARKS = ("below", "above", "flagged")
EITHER_UNIT = "hours or minutes"
"""1:30 is 1.5 in both."""


@dataclass(frozen=True, eq=False)
class Values:
    """The parsed values of a column's cells, with NaN where one is missing or cannot be parsed."""

    option: str
    """The reader's option that chooses among the `ways`: "decimal", "dates" or "times"."""
    ways: Mapping[str, Floats] = field(repr=False)
    is_filled: Mask
    unit: str = ""
    marks: Mapping[str, Mask] = field(default_factory=dict, repr=False)
    """Which numbers are "below" or "above" a limit, and which are "flagged"."""

    @cached_property
    def _counts(self) -> dict[str, int]:
        return {way: len(v) - int(np.count_nonzero(np.isnan(v))) for way, v in self.ways.items()}

    @property
    def count(self) -> int:
        """The largest number of cells that any one format can parse."""
        return max(self._counts.values())

    def best_ways(self) -> list[str]:
        return [way for way, count in self._counts.items() if count == self.count]

    def likeliest(self, preferred: str | None = None) -> Floats:
        best = self.best_ways()
        return self.ways[preferred if preferred in best else best[0]]

    def first_difference(self) -> int | None:
        """Return the first row whose value differs between the two formats."""
        one, other = self.ways.values()
        differs = (one != other) & ~(np.isnan(one) & np.isnan(other))
        return int(differs.argmax()) if differs.any() else None


def values_of(
    cells: Cells, order: str | None = None, *, as_option: str | None = None
) -> Values | None:
    """Parse cells, or return None if most are text. `as_option` forces one kind of value.

    `order` is that of dates, if the user has given it.
    """
    is_filled = _are_filled(cells)
    filled = np.flatnonzero(is_filled)
    some = cells.take(filled[:: len(filled) // _SAMPLE_SIZE + 1])
    cells = with_nulls(cells, ~is_filled)
    if as_option in (None, "decimal") and (plain := _plain_numbers(cells, some)):
        return Values("decimal", plain, is_filled)
    if not (option := as_option or _likeliest_option(some.to_pylist())):
        return None
    short = pc.utf8_slice_codeunits(cells, 0, spellings.LONGEST_VALUE)
    tidy = pc.utf8_normalize(_replaced(short, spellings.RAISED_DIGIT, "^"), "NFKC")
    if option == "dates":
        return Values(option, _dates(tidy, order, has_short_months=bool(as_option)), is_filled)
    return (_times if option == "times" else _numbers)(tidy, is_filled)


def _are_filled(cells: Cells) -> Mask:
    # No word for a blank ends in a digit, so most numbers need not be looked up.
    last = last_bytes(cells)
    is_filled = (last >= ord("0")) & (last <= ord("9"))
    others = np.flatnonzero(~is_filled)
    is_filled[others] = ~to_mask(pc.is_in(pc.ascii_lower(cells.take(others)), _BLANKS))
    return is_filled


def typed_values(cells: Cells, stored: Floats, kinds: Any, order: str | None) -> Values | None:
    """A workbook's column. Its typed cells keep their stored values, and only its text is parsed.

    `kinds` has for each cell 0 for text, 1 for a number, 2 for a date or 3 for a time.
    """
    if not kinds.any():
        return values_of(cells, order)
    kind = int(np.bincount(kinds)[1:].argmax())
    is_typed, option = kinds == kind + 1, ("decimal", "dates", "times")[kind]
    rest = values_of(pc.if_else(is_typed, "", cells), order, as_option=option)
    assert rest
    ways = {way: np.where(is_typed, stored, values) for way, values in rest.ways.items()}
    unit = "hours" if option == "times" else rest.unit
    values = replace(rest, ways=ways, is_filled=rest.is_filled | is_typed, unit=unit)
    return values if option == "times" else _on_one_scale(values, ~is_typed)


def _on_one_scale(values: Values, has_unit: Mask) -> Values:
    """Where “1.8 m” stands beside 170, or 12% beside 0.15, the rarer kind counts as no number."""
    if not (values.unit.isalpha() or values.unit == "%"):
        return values
    sizes = np.abs(values.likeliest())
    marked, bare = sizes[has_unit & (sizes > 0)], sizes[~has_unit & (sizes > 0)]
    ratio = np.median(marked) / np.median(bare) if len(marked) and len(bare) else 1
    are_shares = values.unit == "%" and len(marked) and (bare < 1).any()
    if 1 / _MOST_RATIO < ratio < _MOST_RATIO and not are_shares:
        return values
    is_kept = has_unit if len(marked) > len(bare) else ~has_unit
    ways = {way: np.where(is_kept, numbers, np.nan) for way, numbers in values.ways.items()}
    return replace(values, ways=ways, unit=values.unit if len(marked) > len(bare) else "")


def _likeliest_option(sample: Sequence[str]) -> str | None:
    values = list(filter(spellings.is_value, sample))
    dates, times = (list(filter(test, values)) for test in (spellings.is_date, spellings.is_time))
    are_ratios = all(re.fullmatch(r"1:\d+", cell) for cell in times)  # dilutions like 1:10, 1:20
    # Without any measurement beside them, “<5” and “>65” are classes, and “1 b” is a label.
    is_measured = any(spellings.is_number(c) or re.match(r"-?\d*[.,]\d", c) for c in values)
    counts = {
        "decimal": len(values) - len(dates) - len(times) if is_measured else 0,
        "dates": 0 if _are_seasons(sample) else len(dates),
        "times": 0 if are_ratios else len(times),
    }
    option = max(counts, key=counts.__getitem__)
    return option if counts[option] >= len(sample) / 3 else None


def _are_seasons(texts: Sequence[str]) -> bool:
    """2008/09 and 2009/10 are years of school or of football, and not months."""
    found = [re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text) for text in set(texts)]
    return len(found) > 1 and all(m and (int(m[1]) + 1) % 100 == int(m[2]) for m in found)


def _plain_numbers(cells: Cells, sample: Cells) -> dict[str, Floats] | None:
    """Parse plain numbers quickly, if the sample shows their decimal mark. Else return None."""
    way, mark = ("comma", ",") if matches(sample, ",").any() else ("point", ".")
    is_marked = _have_mark(cells, mark)
    cannot_group = rf"^[-+0]*[{mark}]|[{mark}](\d{{0,2}}|\d{{4,}})$|[{mark}].*[eE]"
    is_mixed = way == "comma" and pc.match_substring(cells, ".").true_count
    if not is_mixed and (not is_marked.any() or matches(sample, cannot_group).any()):
        with suppress(pa.ArrowInvalid):
            _floats(pc.replace_substring(sample, ",", "."))  # to fail early
            values = _floats(pc.replace_substring(cells, ",", ".") if way == "comma" else cells)
            blank = np.broadcast_to(np.nan, len(values))  # it takes no memory
            unmarked = blank if is_marked.all() else np.where(is_marked, np.nan, values)
            return {"point": unmarked, "comma": unmarked} | {way: values}
    return None


def _have_mark(cells: Cells, mark: str) -> Mask:
    """Return which cells have the mark, provided that none has two, as no plain number does."""
    codes, starts = bytes_of(cells)
    count = count_of(codes[starts[0] :], mark)
    if count in (0, len(cells)) and not cells.null_count:
        return np.full(len(cells), count > 0)
    return to_mask(pc.match_substring(cells, mark))


def _without_marks(cells: Cells) -> tuple[Cells, dict[str, Mask]]:
    marks = {"below": matches(cells, "^[<≤]"), "above": matches(cells, "^[>≥]")}
    # Letters like “s” and “d” are units, unless the column has other flags too.
    is_flagged = matches(cells, spellings.FLAG)
    has_unit = matches(cells, f" {spellings.UNIT}$")
    marks["flagged"] = is_flagged & ~has_unit
    if marks["flagged"].any() and not (has_unit & ~is_flagged).any():
        marks["flagged"] = is_flagged
    bare = pc.if_else(marks["flagged"], _replaced(cells, spellings.FLAG, ""), cells)
    return _replaced(bare, spellings.LIMIT, ""), marks


def _numbers(cells: Cells, is_filled: Mask) -> Values:
    cells, marks = _without_marks(cells)
    parts = _parts(cells, spellings.NUMBER)
    opened = has_text(parts["open"]) | to_mask(pc.equal(parts["inner"], "("))
    is_sound = has_text(parts["digits"]) & (opened == to_mask(pc.equal(parts["close"], ")")))
    is_negative = has_text(parts["inner"]) | has_text(parts["close"])
    is_negative |= matches(parts["sign"], "[-−–]")

    # Amounts in two units or currencies cannot be put on one scale.
    units = pc.utf8_trim(pc.binary_join_element_wise(parts["before"], parts["after"], ""), " ")
    named = pc.value_counts(units.filter(has_text(units))).to_pylist()
    unit = max(named, key=lambda each: each["counts"])["values"] if named else ""
    is_sound &= to_mask(pc.is_in(units, pa.array(["", unit])))

    power, ways = pc.replace_substring(parts["power"], "−", "-"), {}
    for way, grouping in (("point", "[,'’ ]"), ("comma", "[.'’ ]")):
        fits = is_sound & matches(parts["digits"], spellings.DIGITS[way])
        bare = pc.replace_substring(_replaced(parts["digits"], grouping, ""), ",", ".")
        sizes = _floats(pc.if_else(fits, pc.binary_join_element_wise(bare, power, ""), None))
        ways[way] = np.where(is_negative, -sizes, sizes)
    return _on_one_scale(Values("decimal", ways, is_filled, unit, marks), has_text(units))


def _dates(cells: Cells, order: str | None, *, has_short_months: bool) -> dict[str, Floats]:
    with suppress(pa.ArrowInvalid):  # Arrow reads plain ISO dates at once
        days = as_floats(pc.cast(cells, pa.timestamp("us")).to_numpy(zero_copy_only=False))
        return {"day-first": days, "month-first": days}
    forms = spellings.DAYS | ({spellings.SHORT_MONTH: "%m %y"} if has_short_months else {})
    parts = _parts(pc.utf8_lower(cells), spellings.DATE.replace("DAY", "|".join(forms)))
    east = _hours(_replaced(parts["zone"], r"(\d):?(\d\d)$", r"\1:\2"), _NO_HALF)
    time = (_hours(parts["clock"], parts["half"]) - east) / 24
    distinct = pc.dictionary_encode(parts["day"])
    texts, codes = distinct.dictionary, distinct.indices.to_numpy()
    numbers = pd.Series([_numbers_of_day(text) for text in texts.to_pylist()], dtype="str")

    ways = {way: np.full(len(texts), np.nan) for way in _ORDERS}
    for pattern, form in forms.items():
        rows = matches(texts, f"^(?:{pattern})$")
        for way, days in ways.items() if rows.any() else ():
            days[rows] = parsed_days(numbers[rows], form or _ORDERS[way])
    is_numeric = matches(texts, f"^(?:{spellings.NUMERIC_DAY})$")
    turned, usual = ways["year-first"][is_numeric], ways["day-first"][is_numeric]
    other = "month-first"
    if order != other and not np.isnan(turned).all():
        # Read the wrong way round, dates like 24-03-01 scatter over decades.
        is_likely = not (np.isnan(turned).any() or np.ptp(usual) <= 3 * np.ptp(turned) + 366)
        if order == "year-first" or (is_likely and not matches(texts, spellings.DOTTED_DATE).any()):
            other = "year-first"
    return {way: ways[way][codes] + time for way in ("day-first", other)}


def _numbers_of_day(text: str) -> str:
    """“3rd mar 2024” gives “3 3 2024”."""
    words = re.findall(r"q\d|\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)", " ", text))
    return " ".join(filter(str.isdigit, (str(spellings.MONTHS.get(w, w)) for w in words)))


def parsed_days(texts: Any, form: str) -> Floats:
    """Days since 1970-01-01, or NaN where a text does not fit. A year may have two digits."""
    texts = pd.Series(texts).reset_index(drop=True)
    days = as_floats(pd.to_datetime(texts, format=form, errors="coerce"))
    unread = texts[np.isnan(days)].dropna().astype(str)
    remote = unread[unread.str.contains(_REMOTE_YEAR)]
    days[remote.index] = remote.map({text: _one_day(text, form) for text in remote.unique()})
    if "%Y " in f"{form} " and np.isnan(days).any():
        return np.where(np.isnan(days), parsed_days(texts, form.replace("%Y", "%y")), days)
    return days


def _one_day(text: str, form: str) -> float:
    try:
        return (datetime.strptime(text, form) - datetime(1970, 1, 1)).days
    except ValueError:
        return np.nan


def _hours(clocks: Cells, halves: Cells) -> Floats:
    """The hours in texts like 9, 9:30 and 9:30:15.5, with 0 for an empty one."""
    distinct = pc.dictionary_encode(_replaced(clocks, r",(\d+)$", r".\1"))
    texts = [(t or "0") + ":00" * (2 - t.count(":")) for t in distinct.dictionary.to_pylist()]
    seconds = as_floats(pd.to_timedelta(texts, errors="coerce").total_seconds())
    hours = seconds[distinct.indices.to_numpy()] / 3600
    return as_floats(np.where(matches(halves, "m"), hours % 12 + 12 * matches(halves, "p"), hours))


def _times(cells: Cells, is_filled: Mask) -> Values:
    """Durations and times of day. A time of two parts, like 1:30, is h:mm or else m:ss."""
    clocks, halves = _parts(pc.utf8_lower(cells), spellings.TIME).values()
    is_time = has_text(clocks)
    is_short = is_time & ~matches(clocks, ":.*:") & ~has_text(halves)
    has_fraction = matches(clocks, "[.,]")[is_short].any()
    as_minutes = pc.if_else(is_short, _replaced(clocks, r"(\d+:\d.*)", r"0:\1"), clocks)
    hours, minutes = (np.where(is_time, _hours(c, halves), np.nan) for c in (clocks, as_minutes))
    if is_short.any() and is_short[is_time].all():
        ways = {"hours": 60 * minutes, "minutes": 60 * minutes}
        return Values("times", ways, is_filled, "minutes" if has_fraction else EITHER_UNIT)
    ways = {"hours": minutes if has_fraction else hours, "minutes": minutes}
    return Values("times", ways, is_filled, "hours")


def _parts(cells: Cells, pattern: str) -> dict[str, Cells]:
    found = pc.extract_regex(cells, pattern)
    return {name: pc.struct_field(found, name).fill_null("") for name in found.type.names}


def _replaced(cells: Cells, pattern: str, by: str) -> Cells:
    return pc.replace_substring_regex(cells, pattern, by)


def has_text(cells: Cells) -> Mask:
    return to_mask(pc.not_equal(cells, ""))


def matches(cells: Cells, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(cells, pattern))


def to_mask(truths: Any) -> Mask:
    known = truths.fill_null(False) if truths.null_count else truths
    return np.array(known.to_numpy(zero_copy_only=False), dtype=bool)


def _floats(cells: Cells) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
