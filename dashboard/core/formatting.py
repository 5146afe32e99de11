"""Formats numbers for display."""

from collections.abc import Callable
from functools import wraps
from math import exp, floor, isfinite, isnan, log, log10
from typing import Concatenate, ParamSpec

import numpy as np

from ...datasets import Column
from ...engine import LogScale
from ...engine.arrays import MS_A_DAY, Floats
from ...engine.results import ChiSquare
from ..plots.abridged import Abridged

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_DURATIONS = (("years", 365.25), ("days", 1), ("hours", 1 / 24), ("minutes", 1 / 1440))
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_Rest = ParamSpec("_Rest")


def _abridging(
    format_value: Callable[Concatenate[float, _Rest], str],
) -> Callable[Concatenate[float, _Rest], str]:
    """Make a formatter return an `Abridged` string, which keeps the exact number for export."""

    @wraps(format_value)
    def abridged(value: float, /, *args: _Rest.args, **options: _Rest.kwargs) -> str:
        return Abridged(format_value(value, *args, **options), float(value))

    return abridged


@_abridging
def format_significant(value: float, digits: int = 3) -> str:
    """Format a number to a few significant digits.

    >>> format_significant(0.0123456), format_significant(-12345.6), format_significant(2.5e-9)
    ('0.0123', '−12,346', '2.5×10⁻⁹')
    """
    if not isfinite(value):
        return "undefined"
    if value == 0:
        return "0"
    power = floor(log10(abs(float(f"{value:.{digits}g}"))))
    if -5 < power < max(7, digits):
        return f"{value:,.{max(digits - 1 - power, 0)}f}".replace("-", "−")
    mantissa = f"{value / 10.0**power:.{digits}g}".replace("-", "−")
    return f"{mantissa}×10{str(power).translate(_SUPERSCRIPTS)}"


@_abridging
def format_decimal(value: float, places: int = 2) -> str:
    """Format a number to fixed places, with a true minus and no negative zero. NaN is a dash."""
    return "–" if isnan(value) else f"{value:z,.{places}f}".replace("-", "−")


@_abridging
def format_percent(share: float) -> str:
    """Format a percentage to one decimal place, or to two if it would round to 0 or 100."""
    return f"{format_decimal(100 * share, 2 if 0.00005 <= min(share, 1 - share) <= 0.0005 else 1)}%"


@_abridging
def format_df(df: float) -> str:
    """Format degrees of freedom, without decimals if they are whole."""
    return f"{df:,.0f}" if float(df).is_integer() else format_significant(df)


@_abridging
def format_coefficient(value: float, places: int = 2) -> str:
    """Format a correlation or a loading without its leading zero.

    >>> format_coefficient(-0.456), format_coefficient(1), format_coefficient(float("nan"))
    ('−.46', '1.00', '–')
    """
    text = format_decimal(value, places)
    return text.replace("0.", ".", 1) if text.startswith(("0.", "−0.")) else text


@_abridging
def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else format_decimal(p, 3)


def in_words(count: int) -> str:
    """Return a small count as a word, and a larger one in digits.

    >>> in_words(4), in_words(1200)
    ('four', '1,200')
    """
    return _WORDS[count] if count < len(_WORDS) else f"{count:,}"


def p_is(p: float) -> str:
    """Format a p-value for a sentence, as in "p = 0.012" or "p < 0.001"."""
    return f"p {'' if p < 0.001 else '= '}{format_p(p)}"


def chi_square_is(test: ChiSquare) -> str:
    return f"χ²({test.df:,}) = {format_decimal(test.statistic, 1)}, {p_is(test.p_value)}"


@_abridging
def format_excess(share: float) -> str:
    """Format a relative difference as a percentage, which may be very large."""
    return format_percent(share) if abs(share) < 1 else f"{format_significant(100 * share)}%"


def one_in(log_ratio: float) -> str:
    """Format a ratio from its natural logarithm, however small.

    >>> one_in(-0.7), one_in(-9), one_in(-50)
    ('49.7%', '1/8,103', '10⁻²²')
    """
    if log_ratio > -4.6:
        return format_percent(exp(log_ratio))
    if log_ratio > -14:
        return f"1/{format_significant(exp(-log_ratio))}"
    power = round(log_ratio / log(10))
    return f"10{str(power).translate(_SUPERSCRIPTS)}" if power > -100 else "almost 0"


def format_distance(value: float, column: Column) -> str:
    """Format a distance along a column. For dates, it is a duration."""
    if not column.is_date:
        return format_significant(value)
    unit, days = next(((u, d) for u, d in _DURATIONS if value >= 2 * d), ("seconds", 1 / 86400))
    return Abridged(f"{format_significant(value / days)} {unit}", value)


def format_place(value: float, column: Column, span: float) -> str:
    """Format a value of a column, with enough digits to locate it in a range of width `span`.

    >>> year = Column("year", np.empty(0))
    >>> format_place(2006.54, year, span=30), format_place(99999, year, span=4)
    ('2006.5', '99,999')
    """
    if column.is_date and abs(value) < 3e6:
        unit = "D" if span > 100 else "m" if span > 0.1 else "s" if span > 0.002 else "ms"
        text = str(moment(value).astype(f"datetime64[{unit}]")).replace("T", " ")
        return Abridged(text, moment(value).item() or text)
    if not (1e-4 < span < 1e9 and abs(value) < 1e15):
        return format_significant(value, max(3, 3 + floor(log10(abs(value) / span + 1))))
    text = f"{value:z{',' if abs(value) >= 1e4 else ''}.{max(2 - floor(log10(span)), 0)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return Abridged(text.replace("-", "−"), float(value))


def format_aligned(values: Floats, column: Column | None = None) -> list[str]:
    """Format a table's column with the same decimal places all the way down. NaN is a dash.

    >>> format_aligned(np.array([12.5, -0.004, 3])), format_aligned(np.array([1990.0, 2001]))
    (['12.5', '0.0', '3.0'], ['1990', '2001'])
    """
    if (blank := np.isnan(values)).any():
        texts = iter(() if blank.all() else format_aligned(values[~blank], column))
        return ["–" if is_blank else next(texts) for is_blank in blank]
    span, column = float(np.ptp(values)) or 1.0, column or Column("", values)
    if column.is_date or not 1e-4 < span < 1e9 or (values == values.round()).all():
        return [format_place(value, column, span) for value in values]
    return [format_decimal(value, max(2 - floor(log10(span)), 0)) for value in values]


def moment(days: float) -> np.datetime64:
    return np.datetime64(round(days * MS_A_DAY), "ms")


def logarithm(scale: LogScale) -> str:
    """Return the formula of a density's log scale.

    >>> logarithm(LogScale(origin=-2, knee=0.5, median=3))
    'asinh((x + 2) / 0.5000)'
    """
    x = "x"
    if scale.origin:
        x = f"(x {'−' if scale.origin > 0 else '+'} {abs(scale.origin):.12g})"
    return f"asinh({x} / {format_significant(scale.knee, 4)})"
