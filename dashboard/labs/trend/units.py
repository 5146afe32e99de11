"""Periods, cycles and rates of change in the units that people use. These are not stages."""

from calendar import day_name, month_name
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate
from math import floor, log10

import numpy as np

from ....datasets import Column, roles
from ....datasets.names import words_of
from ....engine.arrays import MS_A_DAY, Floats, as_floats
from ....engine.errors import listed
from ....engine.terms.cyclic import DAY, WEEK, YEAR
from ...core.formatting import format_distance, format_place, moment
from ...core.settings import serialize
from ...plots.arranging import shortened
from ...plots.marks import Axis

CALENDAR = {DAY: "day", WEEK: "week", YEAR: "year"}

_ADJECTIVES = {DAY: "daily", WEEK: "weekly", YEAR: "yearly"}

_USUAL_PERIODS = {
    "year": (1.0,),
    "quarter": (4.0,),
    "month": (12.0,),
    "week": (YEAR / WEEK,),
    "day": (WEEK, YEAR),
    "hour": (24.0, 168.0),
}
_STEPS = {"year": YEAR, "month": YEAR / 12, "day": DAY, "hour": 1 / 24, "minute": 1 / 1440}
_TIME_UNITS = {f"{unit}s": unit for unit in (*_STEPS, "week", "second")} | {"ms": "ms"}
_NUMPY_UNITS = dict(zip((*_STEPS, "second"), "YMDhms", strict=True))
_MONTH_STARTS = tuple(accumulate((0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30)))
_FIRST_MONDAY = 4.0  # 1970-01-01 was a Thursday
_CYCLE_STARTS = {DAY: 0.0, WEEK: _FIRST_MONDAY, YEAR: -1.0}  # leap years move 1 January a little
_FIRST_YEAR, _LAST_YEAR, _MOST_ROUND_PLACES = 1500, 2200, 7


def is_in_years(x: Column) -> bool:
    """Return whether x holds years with fractions, as the times of R's series do."""
    if x.is_date or not roles.is_time(x):
        return False
    return bool(np.nanmin(x.values) >= _FIRST_YEAR and np.nanmax(x.values) <= _LAST_YEAR)


def on_the_calendar(period: float, x: Column) -> float | None:
    """Return DAY, WEEK or YEAR if the period is one of them."""
    if x.is_date:
        return period if period in CALENDAR else None
    return YEAR if period == 1 and is_in_years(x) else None


def period_in_words(period: float, x: Column) -> str:
    if days := on_the_calendar(period, x):
        return f"one {CALENDAR[days]}"
    return format_distance(period, x) if x.is_date else f"{period:.4g} {x.unit}".strip()


def season_name(period: float, x: Column) -> str:
    days = on_the_calendar(period, x)
    return (
        f"{_ADJECTIVES[days]} season" if days else f"season of period {period_in_words(period, x)}"
    )


def seasons_in_words(periods: Sequence[float], x: Column) -> str:
    """Return a phrase such as "a yearly season" or "a season of period 12"."""
    return listed([f"a {season_name(each, x)}" for each in sorted(periods)])


def usual_periods(x: Column) -> Sequence[float]:
    """Return the calendar's periods in the units of x, as far as its name or its unit tells."""
    if x.is_date or is_in_years(x):
        return [*CALENDAR] if x.is_date else [1.0]
    words = (word.removesuffix("s") for word in words_of(f"{x.unit} {x.name}"))
    return next(filter(None, map(_USUAL_PERIODS.get, words)), ())


def slope_step(x: Column, span: float) -> tuple[str, float]:
    """Return the name and the length of the step in x for which a slope is easiest to read."""
    if x.is_date:
        fitting = ((name, days) for name, days in _STEPS.items() if span >= 3 * days)
        return next(fitting, ("second", 1 / 86400))
    if is_in_years(x):
        return "year", 1.0
    return _TIME_UNITS.get(x.unit, f"unit of {shortened(x.name, 16)}"), 1.0


def cycle_start(period: float, x: Column) -> float:
    """Return the x at which a plot of one cycle begins."""
    return _CYCLE_STARTS.get(period, 0.0) if x.is_date else 0.0


def cycle_axis(period: float, x: Column) -> Axis:
    start = cycle_start(period, x)
    ends = start - 0.03 * period, start + 1.03 * period
    if not (days := on_the_calendar(period, x)):
        unit = "days" if x.is_date else x.unit or f"units of {shortened(x.name, 16)}"
        return Axis(f"Position in the cycle ({unit})", *ends)
    names: dict[float, tuple[str, Sequence[tuple[float, str]]]] = {
        DAY: ("Time of day", [(hour / 24, f"{hour:02}:00") for hour in range(0, 25, 6)]),
        WEEK: ("Day of the week", [(start + k, name[:3]) for k, name in enumerate(day_name)]),
        YEAR: ("Month", [(day, month_name[k][:3]) for k, day in enumerate(_MONTH_STARTS, 1)]),
    }
    label, ticks = names[days]
    return Axis(label, *ends, ticks=tuple((day * period / days, name) for day, name in ticks))


def moment_in_cycle(position: float, period: float, x: Column) -> str:
    """Return a phrase such as "near 19 July" or "on Monday"."""
    if not (days := on_the_calendar(period, x)):
        return f"at {format_place(position, Column('', np.empty(0)), period)} in the cycle"
    if days == DAY:
        halves = round(48 * position) % 48
        return f"near {halves // 2:02}:{30 * (halves % 2):02}"
    if days == WEEK:
        has_hours = (np.floor(x.values) < x.values).any()
        return f"on {day_name[(floor if has_hours else round)(position - _FIRST_MONDAY) % 7]}"
    day = date(2001, 1, 1) + timedelta(round(position / period * YEAR))
    return f"near {day.day} {month_name[day.month]}"


def typed_place(place: float, x: Column) -> str:
    """Return a value of x in a form that the user could have typed."""
    if not x.is_date or abs(place) > 7e5:
        return serialize(float(place))
    return str(np.datetime_as_string(moment(place), unit="auto")).replace("T", " ")


def rounded_place(place: float, x: Column, span: float) -> float:
    """Return the round value of x that a tap on a plot of this width means."""
    if x.is_date:
        steps = 1 if span > 100 else 24 if span > 4 else 1440 if span > 0.1 else MS_A_DAY
        return round(place * steps) / steps
    return round(place, -floor(log10(span / 15)))


def round_places(low: float, high: float, x: Column) -> tuple[float, ...]:
    """Return a few evenly spaced round values between two ends.

    >>> round_places(0, 21, Column("day", np.empty(0)))
    (0.0, 5.0, 10.0, 15.0, 20.0)
    """
    if not x.is_date:
        found = _multiples(low, high)
    else:
        unit = _NUMPY_UNITS[slope_step(x, high - low)[0]]
        origin = 1970 if unit == "Y" else 0
        ends = (origin + moment(end).astype(f"M8[{unit}]").astype(int) for end in (low, high))
        found = as_floats((_multiples(*ends).astype(int) - origin).astype(f"M8[{unit}]"))
    inside = sorted({float(f"{each:.15g}") for each in found if low <= each <= high})
    return tuple(inside or sorted({low, high}))


def _multiples(low: float, high: float) -> Floats:
    """Return multiples of 1, 2 or 5 times a power of ten that cover a range."""
    least = max(high - low, 1e-15 * abs(high), 1e-100) / _MOST_ROUND_PLACES
    step = next(s for k in (1, 2, 5, 10, 20) if (s := k * 10.0 ** floor(log10(least))) > least)
    return as_floats(step * (np.floor(low / step) + np.arange(_MOST_ROUND_PLACES + 2)))
