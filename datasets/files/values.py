"""A column of cells as numbers or dates, under each convention that could apply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Floats, Mask
from . import spellings

Cells = Any
"""An Arrow array of strings."""

_GLANCE = 400
_BLANKS = pa.array(sorted(spellings.BLANK_AMONG_VALUES))
_MONTHS, _MONTH_NUMBERS = pa.array(spellings.MONTHS), np.array([*spellings.MONTHS.values(), np.nan])
_MARKS = {"point": r"\.", "comma": ","}
_BARE = {
    way: rf"(?i)^[-+]?(\d*{mark}?\d*(e[-+]?\d+)?|inf(inity)?)$" for way, mark in _MARKS.items()
}
_DECIMAL = {
    way: rf"^[-+0]*{mark}|{mark}(\d{{0,2}}|\d{{4,}})$|{mark}.*[eE]" for way, mark in _MARKS.items()
}
"""A mark that cannot stand between thousands."""
_CENTURY_TURN = 69  # as in POSIX: 68 is 2068, and 69 is 1969


@dataclass(frozen=True, eq=False)
class Values:
    """What the cells are worth, with NaN where one is blank or is no such value."""

    option: str
    """The reader's option that chooses among the `ways`: "decimal" or "dates"."""
    ways: Mapping[str, Floats] = field(repr=False)
    is_filled: Mask
    unit: str = ""

    @property
    def count(self) -> int:
        """The most cells that one way makes sense of."""
        return int(max(np.count_nonzero(~np.isnan(values)) for values in self.ways.values()))

    def best_ways(self) -> list[str]:
        most = self.count
        return [way for way, v in self.ways.items() if np.count_nonzero(~np.isnan(v)) == most]

    def first_difference(self) -> int | None:
        """The first row that is worth something else under the other way."""
        one, other = self.ways.values()
        differs = (one != other) & ~(np.isnan(one) & np.isnan(other))
        return int(differs.argmax()) if differs.any() else None


def values_of(
    cells: Cells, order: str | None = None, *, as_option: str | None = None
) -> Values | None:
    """None if a glance shows mostly words. `as_option` insists on numbers, or on dates.

    `order` is that of dates, if the user has given it.
    """
    is_filled = ~_mask(pc.is_in(pc.utf8_lower(cells), _BLANKS))
    filled = cells.filter(is_filled)
    some = filled.take(np.arange(0, len(filled), len(filled) // _GLANCE + 1))
    if as_option != "dates" and (plain := _plain_numbers(filled, some)) is not None:
        return Values("decimal", _spread(plain, is_filled), is_filled)
    glance = some.to_pylist()
    numbers = sum(map(spellings.is_number, glance))
    dates = sum(map(spellings.is_value, glance)) - numbers if numbers < len(glance) else 0
    if not as_option and (max(numbers, dates) < len(glance) / 3 or _are_seasons(glance)):
        return None
    short = pc.utf8_slice_codeunits(filled, 0, spellings.LONGEST_VALUE)
    tidy = pc.utf8_normalize(pc.replace_substring_regex(short, spellings.RAISED_DIGIT, "^"), "NFKC")
    if as_option == "dates" or (not as_option and dates > numbers):
        patterns = (*spellings.DATES, *[spellings.SHORT_MONTH] * bool(as_option))
        days = _dates(pc.utf8_lower(tidy), patterns, order)
        return Values("dates", _spread(days, is_filled), is_filled)
    ways, unit = _numbers(tidy)
    return Values("decimal", _spread(ways, is_filled), is_filled, unit)


def _are_seasons(texts: Sequence[str]) -> bool:
    """2008/09 and 2009/10 are years of school or of football, and not months."""
    found = [re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text) for text in set(texts)]
    return len(found) > 1 and all(m and (int(m[1]) + 1) % 100 == int(m[2]) for m in found)


def _spread(ways: Mapping[str, Floats], is_filled: Mask) -> dict[str, Floats]:
    spread = {way: np.full(len(is_filled), np.nan) for way in ways}
    for way, values in ways.items():
        spread[way][is_filled] = values
    return spread


def _plain_numbers(filled: Cells, glance: Cells) -> dict[str, Floats] | None:
    """The quick way, for bare numbers whose glance leaves no doubt of the decimal mark."""
    for way, mark, other in (("point", ".", "comma"), ("comma", ",", "point")):
        if pc.match_substring_regex(glance, _BARE[way]).false_count:
            continue
        is_marked = _mask(pc.match_substring(filled, mark))
        if is_marked.any() and not pc.match_substring_regex(glance, _DECIMAL[way]).true_count:
            return None
        if way == "comma" and pc.match_substring(filled, ".").true_count:
            return None
        try:
            values = _floats(filled if way == "point" else pc.replace_substring(filled, ",", "."))
        except pa.ArrowInvalid:
            return None
        return {way: values, other: np.where(is_marked, np.nan, values)}
    return None


def _numbers(cells: Cells) -> tuple[dict[str, Floats], str]:
    parts = _parts(cells, spellings.NUMBER)
    opened = _has(parts["open"]) | _mask(pc.equal(parts["inner"], "("))
    is_sound = _has(parts["digits"]) & (opened == _mask(pc.equal(parts["close"], ")")))
    is_negative = _has(parts["inner"]) | _has(parts["close"])
    is_negative |= _mask(pc.match_substring_regex(parts["sign"], "[-−–]"))

    # Amounts in two currencies, or percentages among shares, cannot be told on one scale.
    units = pc.utf8_trim_whitespace(
        pc.binary_join_element_wise(parts["before"], parts["after"], "")
    )
    named = pc.value_counts(units.filter(_has(units))).to_pylist()
    unit = max(named, key=lambda each: each["counts"])["values"] if named else ""
    is_bare = ~_has(units)
    if unit == "%" and _mask(pc.match_substring_regex(parts["digits"], "^0?[.,]"))[is_bare].any():
        is_bare[:] = False
    is_sound &= is_bare | _mask(pc.equal(units, unit))

    power, ways = pc.replace_substring(parts["power"], "−", "-"), {}
    for way, grouping in (("point", "[,'’ ]"), ("comma", "[.'’ ]")):
        fits = is_sound & _mask(pc.match_substring_regex(parts["digits"], spellings.DIGITS[way]))
        bare = pc.replace_substring(
            pc.replace_substring_regex(parts["digits"], grouping, ""), ",", "."
        )
        sizes = _floats(pc.if_else(fits, pc.binary_join_element_wise(bare, power, ""), None))
        ways[way] = np.where(is_negative, -sizes, sizes)
    return ways, unit


def _dates(cells: Cells, patterns: Sequence[str], order: str | None) -> dict[str, Floats]:
    ways = {way: np.full(len(cells), np.nan) for way in ("day-first", "month-first")}
    left, year_first = np.arange(len(cells)), None
    for pattern in patterns:
        matches = _mask(pc.match_substring_regex(cells.take(left), pattern))
        rows, left = left[matches], left[~matches]
        if not len(rows):
            continue
        parts = _parts(cells.take(rows), pattern)
        for way, (day, month) in zip(ways, (("first", "next"), ("next", "first")), strict=True):
            ordered = {"day": parts[day], "month": parts[month]} if "first" in parts else {}
            ways[way][rows] = _days(parts | ordered)
        if "first" in parts and 2 * len(rows) > len(cells):
            turned = {"year": parts["first"], "month": parts["next"], "day": parts["year"]}
            is_dotted = re.search(spellings.DOTTED_DATE, cells[int(rows[0])].as_py())
            days = _days(parts | turned)
            if order == "year-first" and not np.isnan(days).all():
                year_first = rows, days
            elif order != "month-first" and not is_dotted:
                year_first = (rows, days) if _is_likelier(days, ways["day-first"][rows]) else None
    if year_first:
        rows, days = year_first
        ways = {"day-first": ways["day-first"], "year-first": ways["day-first"].copy()}
        ways["year-first"][rows] = days
    return ways


def _is_likelier(days: Floats, others: Floats) -> bool:
    """Read the wrong way round, dates like 24-03-01 scatter over decades."""
    return not np.isnan(days).any() and not np.ptp(others) <= 3 * np.ptp(days) + 366


def _days(parts: Mapping[str, Cells]) -> Floats:
    def number(name: str, otherwise: float = 0) -> Floats:
        if name not in parts:
            return np.full(len(parts["year"]), otherwise)
        digits = pc.replace_substring(parts[name], ",", ".")
        values = _floats(pc.if_else(pc.match_substring_regex(digits, "^[0-9]"), digits, None))
        return np.where(np.isnan(values), otherwise, values)

    year, month = number("year"), 3 * number("quarter") - 2
    is_short = _mask(pc.equal(pc.utf8_length(parts["year"]), 2))
    year += is_short * np.where(year < _CENTURY_TURN, 2000, 1900)
    if "month" in parts:
        named = _MONTH_NUMBERS[pc.index_in(parts["month"], _MONTHS).fill_null(-1).to_numpy()]
        month = np.where(np.isnan(named), number("month"), named)
    hour, minute, second = number("hour"), number("minute"), number("second")
    is_time = (hour <= 24) & (minute < 60) & (second < 61)
    hour = np.where(
        _has(parts["half"]), hour % 12 + 12 * _mask(pc.equal(parts["half"], "pm")), hour
    )
    east = (60 * number("zone") + number("zone_minute")) * (
        1 - 2 * _mask(pc.equal(parts["east"], "-"))
    )
    time = (3600 * hour + 60 * (minute - east) + second) / 86400
    return np.where(is_time, calendar_days(year, month, number("day", 1)) + time, np.nan)


def calendar_days(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since 1970-01-01, or NaN for a date that no calendar has."""
    start = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    first, following = (at.astype("datetime64[D]").astype(float) for at in (start, start + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(exists, first + day - 1, np.nan)


def _parts(cells: Cells, pattern: str) -> dict[str, Cells]:
    found = pc.extract_regex(cells, pattern)
    return {name: pc.struct_field(found, name).fill_null("") for name in found.type.names}


def _has(cells: Cells) -> Mask:
    return _mask(pc.not_equal(cells, ""))


def _mask(truths: Any) -> Mask:
    return np.array(truths.to_numpy(zero_copy_only=False), dtype=bool)


def _floats(cells: Cells) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
