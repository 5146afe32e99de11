"""The ticks of a printed axis: as many as have room, with their texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10, radians, sin

import numpy as np
from matplotlib import dates, ticker

from ...core.formatting import format_decimal, format_significant
from ...plots.arranging import shortened
from ...plots.marks import Axis
from ...plots.styling import log_ticks
from .design import in_full
from .ruler import LINE, Ruler, sizes_from

_SLANT, _LONGEST_NAME = 45, 40
_FIRST_DAY, _LAST_DAY = -719_000, 2_932_000
"""Those of the years 1 and 9999, between which Python has dates."""


@dataclass(frozen=True)
class Ticks:
    places: Sequence[float]
    texts: Sequence[str]
    size: float
    depth: float
    """How far the texts reach out from the axis, in points."""
    angle: float = 0


def ticks_of(
    axis: Axis, length: float, most_depth: float, size: float, ruler: Ruler, is_across: bool
) -> Ticks:
    """Return the ticks for an axis that is `length` points long, with no two texts touching."""
    if axis.ticks is not None:
        return _names(axis, length, most_depth, size, ruler, is_across)
    for most in range(int(np.clip(length / (size * (4 if is_across else 2.2)), 2, 8)), 0, -1):
        places, texts = _numbers(axis, most)
        widest = max((ruler.width(text, size) for text in texts), default=0)
        if _spacing(axis, places, length) >= (widest + size / 2 if is_across else LINE * size):
            break
    return Ticks(places, texts, size, LINE * size if is_across else widest)


def _spacing(axis: Axis, places: Sequence[float], length: float) -> float:
    return length * float(np.diff(np.sort(axis.share(places))).min(initial=1))


def _numbers(axis: Axis, most: int) -> tuple[list[float], list[str]]:
    low, high = sorted((axis.low, axis.high))

    def inside(places: Sequence[float]) -> list[float]:
        slack = 1e-9 * (high - low)
        return [float(place) for place in places if low - slack <= place <= high + slack]

    if axis.scale == "date" and low > _FIRST_DAY and high < _LAST_DAY:
        return _dates(low, high, most)
    if axis.scale == "log" and len(places := log_ticks(low, high)) > 1:
        places = places[:: ceil(len(places) / (most + 1))]
        return places, [_on_log_axis(place) for place in places]
    places = inside(list(ticker.MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)))
    step = places[1] - places[0] if places[1:] else (high - low) / 10
    if axis.scale == "percent":
        return places, [f"{_number(100 * place, 100 * step)}%" for place in places]
    return places, [_number(place, step) for place in places]


def _number(value: float, step: float) -> str:
    """Write a tick with the decimals that its step needs.

    >>> _number(-0.5, 0.5), _number(2000, 500), _number(20_000, 5000), _number(3e-9, 1e-9)
    ('−0.5', '2000', '20,000', '3×10⁻⁹')
    """
    if not 9e-6 < step < 1e8:
        digits = 2 + floor(log10(abs(value) / step + 1))
        return "0" if abs(value) < step / 1000 else format_significant(value, digits)
    text = format_decimal(value, max(-floor(log10(step * 1.001)), 0))
    return text if abs(value) >= 1e4 else text.replace(",", "")


def _on_log_axis(value: float) -> str:
    """Write a tick of a logarithmic axis.

    >>> _on_log_axis(0.05), _on_log_axis(1.5), _on_log_axis(1e-6)
    ('0.05', '1.5', '10⁻⁶')
    """
    text = _number(value, value / 10)
    return text.rstrip("0").rstrip(".") if "." in text else text.removeprefix("1×")


def _dates(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    locator = dates.AutoDateLocator(minticks=2, maxticks=max(most + 1, 5))
    found = locator.tick_values(dates.num2date(low), dates.num2date(high))
    places = [float(place) for place in found if low <= place <= high]
    places = places[:: ceil(len(places) / (most + 1)) or 1]
    moments = [dates.num2date(place) for place in places]
    if any(when.microsecond for when in moments):
        return places, [when.time().isoformat("milliseconds") for when in moments]
    if any(when.hour or when.minute or when.second for when in moments):
        form = "%H:%M:%S" if any(when.second for when in moments) else "%H:%M"
        form = f"%m-%d {form}" if high - low > 1 else form
    elif any(when.day > 1 for when in moments):
        form = "%Y-%m-%d"
    else:
        form = "%Y-%m" if any(when.month > 1 for when in moments) else "%Y"
    return places, [when.strftime(form) for when in moments]


def _names(
    axis: Axis, length: float, most_depth: float, largest: float, ruler: Ruler, is_across: bool
) -> Ticks:
    """Names shrink, then slant, and at last some are left out."""
    low, high = sorted((axis.low, axis.high))
    shown = [(at, in_full(name)) for at, name in axis.ticks or () if low <= at <= high]
    if not shown:
        return Ticks([], [], largest, 0)
    places, names = [at for at, _ in shown], [shortened(name, _LONGEST_NAME) for _, name in shown]
    spacing, sizes = _spacing(axis, places, length), sizes_from(largest)
    widest = max(ruler.width(name, 1) for name in names)
    for size in sizes[:3] if is_across else ():
        if size * (widest + 0.4) <= spacing:
            return Ticks(places, names, size, LINE * size)
    angle = 0 if not is_across else _SLANT if spacing > 1.6 * sizes[-1] else 90
    lean = sin(radians(angle or 90))
    roomy = (s for s in sizes if 1.1 * s <= lean * spacing and lean * s * widest <= most_depth)
    size = next(roomy, sizes[-1])
    if lean * size * widest > most_depth:
        letters = max(int(max(map(len, names)) * most_depth / (lean * size * widest)), 4)
        names = [shortened(name, letters) for name in names]
        widest = max(ruler.width(name, 1) for name in names)
    every = ceil(1.1 * size / (lean * max(spacing, 1e-6)))
    depth = size * (lean * widest + (0.7 if angle == _SLANT else 0))
    return Ticks(places[::every], names[::every], size, depth, angle)
