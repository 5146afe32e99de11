"""A column of cells as numbers, dates or times, under each convention that could apply."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Floats, Mask
from . import spellings

Cells = Any
"""An Arrow array of strings."""

_GLANCE = 400
_BLANKS = pa.array(sorted(spellings.BLANK_AMONG_VALUES))
_MARKS = {"point": r"\.", "comma": ","}
_BARE = {
    way: rf"(?i)^[-+]?(\d*{mark}?\d*(e[-+]?\d+)?|inf(inity)?)$" for way, mark in _MARKS.items()
}
_DECIMAL = {
    way: rf"^[-+0]*{mark}|{mark}(\d{{0,2}}|\d{{4,}})$|{mark}.*[eE]" for way, mark in _MARKS.items()
}
"""A mark that cannot stand between thousands."""
_ORDERS = {"day-first": "%d %m %Y", "month-first": "%m %d %Y", "year-first": "%y %m %d"}
EITHER_UNIT = "hours or minutes"
"""1:30 is 1.5 in both."""


@dataclass(frozen=True, eq=False)
class Values:
    """What the cells are worth, with NaN where one is blank or is no such value."""

    option: str
    """The reader's option that chooses among the `ways`: "decimal", "dates" or "times"."""
    ways: Mapping[str, Floats] = field(repr=False)
    is_filled: Mask
    unit: str = ""
    marks: Mapping[str, Mask] = field(default_factory=dict, repr=False)
    """Which numbers are "below" or "above" a limit, and which are "flagged"."""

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
    if as_option in (None, "decimal") and (plain := _plain_numbers(filled, some)) is not None:
        return Values("decimal", _spread(plain, is_filled, np.nan), is_filled)
    if not (option := as_option or _likeliest_option(some.to_pylist())):
        return None
    short = pc.utf8_slice_codeunits(filled, 0, spellings.LONGEST_VALUE)
    tidy = pc.utf8_normalize(pc.replace_substring_regex(short, spellings.RAISED_DIGIT, "^"), "NFKC")
    unit, marks = "", {}
    if option == "dates":
        ways = _dates(tidy, order, has_short_months=bool(as_option))
    elif option == "times":
        ways, unit = _times(pc.utf8_lower(tidy))
    else:
        tidy, marks = _without_marks(tidy)
        ways, unit = _numbers(tidy)
    spread = _spread(ways, is_filled, np.nan)
    return Values(option, spread, is_filled, unit, _spread(marks, is_filled, False))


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
    if rest.unit == "%":  # a workbook stores 12% as 0.12, so the two are on different scales
        rest = replace(rest, ways={way: np.nan * v for way, v in rest.ways.items()}, unit="")
    ways = {way: np.where(is_typed, stored, values) for way, values in rest.ways.items()}
    unit = "hours" if option == "times" else rest.unit
    return replace(rest, ways=ways, is_filled=rest.is_filled | is_typed, unit=unit)


def _likeliest_option(glance: Sequence[str]) -> str | None:
    others = [cell for cell in glance if not spellings.is_number(cell)]
    numbers = len(glance) - len(others)
    is_ratio = all(cell.startswith("1:") and cell.count(":") == 1 for cell in others)  # 1:10, 1:20
    counts = {
        "decimal": numbers and numbers + sum(map(spellings.is_marked_number, others)),
        "dates": 0 if _are_seasons(glance) else sum(map(spellings.is_value, others)),
        "times": 0 if is_ratio else sum(bool(re.match(spellings.TIME, c.lower())) for c in others),
    }
    if others and all(re.search(r"\.\d+" + spellings.FLAG, cell) for cell in others):
        return "decimal"  # a whole column may be provisional
    option = max(counts, key=counts.__getitem__)
    return option if counts[option] >= len(glance) / 3 else None


def _are_seasons(texts: Sequence[str]) -> bool:
    """2008/09 and 2009/10 are years of school or of football, and not months."""
    found = [re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text) for text in set(texts)]
    return len(found) > 1 and all(m and (int(m[1]) + 1) % 100 == int(m[2]) for m in found)


def _spread(arrays: Mapping[str, Any], is_filled: Mask, blank: object) -> dict[str, Any]:
    spread = {key: np.full(len(is_filled), blank) for key in arrays}
    for key, values in arrays.items():
        spread[key][is_filled] = values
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


def _without_marks(cells: Cells) -> tuple[Cells, dict[str, Mask]]:
    marks = {"below": _matches(cells, "^[<≤]"), "above": _matches(cells, "^[>≥]")}
    # Letters like “s” and “d” are units, unless the column has other flags too.
    is_flagged = _matches(cells, spellings.FLAG)
    has_unit = _matches(cells, f" {spellings.UNIT}$")
    marks["flagged"] = is_flagged & ~has_unit
    if marks["flagged"].any() and not (has_unit & ~is_flagged).any():
        marks["flagged"] = is_flagged
    if not any(map(np.any, marks.values())):
        return cells, {}
    bare = pc.if_else(
        marks["flagged"], pc.replace_substring_regex(cells, spellings.FLAG, ""), cells
    )
    return pc.replace_substring_regex(bare, spellings.LIMIT, ""), marks


def _numbers(cells: Cells) -> tuple[dict[str, Floats], str]:
    parts = _parts(cells, spellings.NUMBER)
    opened = _has(parts["open"]) | _mask(pc.equal(parts["inner"], "("))
    is_sound = _has(parts["digits"]) & (opened == _mask(pc.equal(parts["close"], ")")))
    is_negative = _has(parts["inner"]) | _has(parts["close"])
    is_negative |= _matches(parts["sign"], "[-−–]")

    # Amounts in two currencies, or percentages among shares, cannot be told on one scale.
    units = pc.utf8_trim_whitespace(
        pc.binary_join_element_wise(parts["before"], parts["after"], "")
    )
    named = pc.value_counts(units.filter(_has(units))).to_pylist()
    unit = max(named, key=lambda each: each["counts"])["values"] if named else ""
    is_bare = ~_has(units)
    if unit == "%" and _matches(parts["digits"], "^0?[.,]")[is_bare].any():
        is_bare[:] = False
    is_sound &= is_bare | _mask(pc.equal(units, unit))

    power, ways = pc.replace_substring(parts["power"], "−", "-"), {}
    for way, grouping in (("point", "[,'’ ]"), ("comma", "[.'’ ]")):
        fits = is_sound & _matches(parts["digits"], spellings.DIGITS[way])
        bare = pc.replace_substring(
            pc.replace_substring_regex(parts["digits"], grouping, ""), ",", "."
        )
        sizes = _floats(pc.if_else(fits, pc.binary_join_element_wise(bare, power, ""), None))
        ways[way] = np.where(is_negative, -sizes, sizes)
    return ways, unit


def _dates(cells: Cells, order: str | None, *, has_short_months: bool) -> dict[str, Floats]:
    with suppress(pa.ArrowInvalid):  # Arrow reads plain ISO dates at once
        days = pc.cast(cells, pa.timestamp("us")).cast(pa.int64()).to_numpy() / 86_400e6
        return {"day-first": days, "month-first": days}
    forms = spellings.DAYS | ({spellings.SHORT_MONTH: "%m %y"} if has_short_months else {})
    parts = _parts(pc.utf8_lower(cells), spellings.DATE.replace("DAY", "|".join(forms)))
    distinct = pc.dictionary_encode(parts["day"])
    texts, codes = distinct.dictionary, distinct.indices.to_numpy()
    numbers = pd.Series([_numbers_of_day(text) for text in texts.to_pylist()], dtype="str")
    east = _hours(
        pc.replace_substring_regex(parts["zone"], r"^.(\d\d):?(\d\d)$|^.(\d\d):?$", r"\1\3:0\2")
    )
    east = np.where(_matches(parts["zone"], "^-"), -east, east)
    time = (_hours(parts["clock"], parts["half"]) - east) / 24

    ways = {way: np.full(len(texts), np.nan) for way in _ORDERS}
    for pattern, form in forms.items():
        rows = _matches(texts, f"^(?:{pattern})$")
        for way, days in ways.items() if rows.any() else ():
            days[rows] = parsed_days(numbers[rows], form or _ORDERS[way])
    day_first, month_first, year_first = (days[codes] + time for days in ways.values())
    is_numeric = _matches(texts, f"^(?:{spellings.NUMERIC_DAY})$")[codes]
    if 2 * is_numeric.sum() > len(cells):
        turned, usual = year_first[is_numeric], day_first[is_numeric]
        is_open = order != "month-first" and not _matches(texts, spellings.DOTTED_DATE).any()
        if (
            ~np.isnan(turned).all()
            if order == "year-first"
            else is_open and _is_likelier(turned, usual)
        ):
            return {"day-first": day_first, "year-first": year_first}
    return {"day-first": day_first, "month-first": month_first}


def _numbers_of_day(text: str) -> str:
    """“3rd mar 2024” gives “3 3 2024”."""
    words = re.findall(r"q\d|\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)", " ", text))
    return " ".join(
        str(spellings.MONTHS.get(w, w)) for w in words if w in spellings.MONTHS or w.isdigit()
    )


def parsed_days(texts: Any, form: str) -> Floats:
    """Days since 1970-01-01, or NaN where a text does not fit. A year may have two digits."""
    moments = pd.to_datetime(pd.Series(texts), format=form, errors="coerce").dt.as_unit("s")
    days = moments.to_numpy().astype("datetime64[D]").astype(float)
    days[moments.isna()] = np.nan
    if "%Y " in f"{form} " and np.isnan(days).any():
        return np.where(np.isnan(days), parsed_days(texts, form.replace("%Y", "%y")), days)
    return days


def _hours(clocks: Cells, halves: Cells | None = None) -> Floats:
    """The hours in texts like 9, 9:30 and 9:30:15.5, with 0 for an empty one."""
    distinct = pc.dictionary_encode(pc.replace_substring(clocks, ",", "."))
    texts = [
        (text or "0") + ":00" * (2 - text.count(":")) for text in distinct.dictionary.to_pylist()
    ]
    hours = pd.to_timedelta(texts, errors="coerce").total_seconds().to_numpy() / 3600
    hours = hours[distinct.indices.to_numpy()]
    if halves is not None:
        hours = np.where(_has(halves), hours % 12 + 12 * _matches(halves, "pm"), hours)
    return np.asarray(hours)


def _times(cells: Cells) -> tuple[dict[str, Floats], str]:
    """Durations and times of day. A time of two parts, like 1:30, is h:mm or else m:ss."""
    parts = _parts(cells, spellings.TIME)
    clocks, is_time = parts["clock"], _has(parts["clock"])
    is_short = is_time & ~_matches(clocks, ":.*:") & ~_has(parts["half"])
    has_fraction = _matches(clocks, "[.,]")[is_short].any()
    as_minutes = pc.if_else(is_short, pc.binary_join_element_wise("0", clocks, ":"), clocks)
    days = _floats(pc.binary_join_element_wise("0", parts["days"], ""))
    sign = np.where(is_time, np.where(_has(parts["minus"]), -1, 1), np.nan)

    def hours(texts: Cells) -> Floats:  # “-1 day, 23:00:00” is Python's way to write minus an hour
        return sign * 24 * days + np.where(days, 1, sign) * _hours(texts, parts["half"])

    minutes = hours(as_minutes)
    if is_short.any() and is_short[is_time].all():
        unit = "minutes" if has_fraction else EITHER_UNIT
        return {"hours": 60 * minutes, "minutes": 60 * minutes}, unit
    return {"hours": minutes if has_fraction else hours(clocks), "minutes": minutes}, "hours"


def _is_likelier(days: Floats, others: Floats) -> bool:
    """Read the wrong way round, dates like 24-03-01 scatter over decades."""
    return not np.isnan(days).any() and not np.ptp(others) <= 3 * np.ptp(days) + 366


def _parts(cells: Cells, pattern: str) -> dict[str, Cells]:
    found = pc.extract_regex(cells, pattern)
    return {name: pc.struct_field(found, name).fill_null("") for name in found.type.names}


def _has(cells: Cells) -> Mask:
    return _mask(pc.not_equal(cells, ""))


def _matches(cells: Cells, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(truths: Any) -> Mask:
    return np.array(truths.to_numpy(zero_copy_only=False), dtype=bool)


def _floats(cells: Cells) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
