"""The values that one setting can take on the site. Each setting is one dimension of a grid."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import chain, combinations
from math import ceil, comb, floor, log
from typing import Any

import numpy as np

from ...engine import Refusal
from ..core.settings import Setting, serialize
from ..page.slider_positions import slider_positions

Texts = tuple[str, ...]
Plain = Mapping[str, Any]

_SEEDS = 20
_MOST_TICKS = 7
"""A checklist has a position for every subset of its entries."""
_MOST_PLACES, _MOST_PLACINGS = 24, 400
_ROUND_STRIDES = (1, 2, 3, 4, 5, 10, 20, 25, 40, 50, 100, 200, 250, 500)


@dataclass(frozen=True)
class Dimension:
    name: str
    kind: str
    """The kind of control that the site shows, or "tabs", or "handles" for a drag on a plot."""
    options: Sequence[Texts]
    """Each is spelled as the control sends it."""
    start: int = 0
    """The option that leaves the setting as the step has it."""
    places: Sequence[float | None] = ()
    """For a slider, where each option lies on its track. A rule has no place."""
    excludes: Sequence[str] = ()
    """The dimensions that return to their start when this one is moved."""

    def index_of(self, texts: Sequence[str]) -> int | None:
        """Return the option that has just these values, if there is one."""
        wanted = _values(texts, is_ordered=self.kind == "handles")
        options = (_values(each, is_ordered=self.kind == "handles") for each in self.options)
        return next((k for k, option in enumerate(options) if option == wanted), None)


def _values(texts: Sequence[str], *, is_ordered: bool) -> object:
    values = [text if (number := number_in(text)) is None else number for text in texts if text]
    return values if is_ordered else set(values)


def number_in(text: str) -> float | None:
    with suppress(ValueError):
        if np.isfinite(number := float(text)):
            return number
    return None


def short_values_around(value: float) -> list[float]:
    """Round to four digits in both directions, because a fit can jump at the value itself."""
    contexts = (Context(prec=4, rounding=way) for way in (ROUND_FLOOR, ROUND_CEILING))
    return [float(context.create_decimal(str(value))) for context in contexts]


def slider(spec: Plain, state: Plain, named: Iterable[float], stops: int) -> Dimension:
    """Return the present value, the rules, the `named` values, and about `stops` round values."""
    bounds, rules = state["bounds"], [rule for rule, _ in spec["rules"]]
    at_start = [] if state["rule"] or not bounds else [bounds["value"]]
    values = _on_track(spec, bounds, at_start, named, stops) if bounds else {}
    places = sorted(values)
    texts = [*(serialize(values[place]) for place in places), *rules]
    first = state["rule"] or (serialize(at_start[0]) if at_start else "")
    texts += [] if first in texts else [first]
    return Dimension(
        spec["name"],
        "slider",
        [(text,) for text in texts],
        texts.index(first),
        [*places, *[None] * (len(texts) - len(places))],
    )


def _on_track(
    spec: Plain, bounds: Plain, at_start: list[float], named: Iterable[float], stops: int
) -> dict[float, float]:
    """Give each value its own position of the live slider, so that a hand can reach them all."""
    low, high = bounds["low"], bounds["high"]
    if high <= low:
        return {}
    along = log if spec["log"] else float
    free = sorted({float(text) for text in slider_positions(spec, {"bounds": bounds})})
    values: dict[float, float] = {}

    def add(value: float) -> None:
        if free and value not in values.values():
            free.remove(place := min(free, key=lambda each: abs(each - value)))
            values[place] = value

    fitting = (v for v in named if low <= v <= high and (v.is_integer() or not spec["whole"]))
    for value in (*at_start, *fitting):
        add(value)
    round_values = _round_values(spec, bounds, stops)
    # A value that the lesson names gets more of the track than a round one next to it.
    least_gap = 0.6 * (along(high) - along(low)) / len(round_values)
    special = [along(place) for place in values]
    for value in round_values:
        if value in (low, high) or all(abs(along(value) - at) > least_gap for at in special):
            add(value)
    return values


def _round_values(spec: Plain, bounds: Plain, stops: int) -> list[float]:
    low, high, step = bounds["low"], bounds["high"], bounds["step"]
    if spec["log"]:
        inner = [float(f"{value:.2g}") for value in np.geomspace(low, high, stops)]
        inner = [float(round(value)) for value in inner] if spec["whole"] else inner
    else:
        first, last = ceil(low / step - 1e-6), floor(high / step + 1e-6)
        # “Step” and “Play” ask for every whole number in turn.
        least = 1 if spec["plays"] else (last - first) / (stops - 1)
        stride = next((each for each in _ROUND_STRIDES if each >= least), ceil(least))
        inner = [float(f"{k * step:.12g}") for k in range(first, last + 1) if k % stride == 0]
    return sorted({low, high, *(value for value in inner if low < value < high)})


def listed(name: str, kind: str, values: Iterable[str], present: str) -> Dimension:
    texts = list(dict.fromkeys([*values, present]))
    return Dimension(name, kind, [(text,) for text in texts], texts.index(present))


def seeds(name: str, present: str, named: Iterable[str]) -> Dimension:
    following = (str(int(present) + k) for k in range(_SEEDS))
    return listed(name, "seed", [*following, *named], present)


def typed(setting: Setting[Any], present: str, named: Sequence[str]) -> Dimension:
    """Return a menu in place of a box. It has wrong values too, on both sides of a solution."""
    name = str(setting.name)
    first, last = number_in(present), number_in(named[0]) if named else None
    if first is None or last is None:
        return listed(name, "menu", [present, *named], present)
    numbers = {first + k * (last - first) / 2 for k in range(-1, 5)}
    texts = [serialize(float(f"{number:.12g}")) for number in numbers]
    texts = [text for text in texts if float(text) not in (first, last) and _takes(setting, text)]
    ordered = sorted({*texts, present, *named}, key=lambda text: number_in(text) or 0)
    return listed(name, "menu", ordered, present)


def _takes(setting: Setting[Any], text: str) -> bool:
    """A rejected value would stand in the menu beside the result of another one."""
    with suppress(Refusal):
        setting.parse([text])
        return True
    return False


def checklist(spec: Plain, chosen: Sequence[str], named: Iterable[str]) -> Dimension | None:
    """A long list keeps only the entries that the step ticks. If they are many, it is left out."""
    entries = [value for value, _ in spec["options"]]
    if len(entries) > _MOST_TICKS:
        entries = [entry for entry in entries if entry in {*chosen, *named}]
    if not 1 < len(entries) <= _MOST_TICKS:
        return None
    sizes = range(len(entries) + 1)
    options = [("", *each) for each in chain.from_iterable(combinations(entries, n) for n in sizes)]
    present = ("", *(entry for entry in entries if entry in chosen))
    return Dimension(spec["name"], "checklist", options, options.index(present))


def handles(
    name: str, present: Sequence[float], solved: Sequence[float], room: tuple[float, float]
) -> Dimension | None:
    """Return the ways to put some handles, such as knots, in order, unless they are too many."""
    places, count = {*present, *solved}, len(present)
    if comb(len(places), count) > _MOST_PLACINGS:
        return None
    low, high = room
    while len(places) < _MOST_PLACES and comb(len(places) + 1, count) <= _MOST_PLACINGS:
        ends = np.array(sorted({low, high, *places}))
        widest = np.diff(ends).argmax()
        if (middle := float(f"{ends[widest : widest + 2].mean():.3g}")) in ends:
            break
        places.add(middle)
    placings = combinations(sorted(places), count)
    options = [tuple(map(serialize, placing)) for placing in placings]
    return Dimension(
        name, "handles", options, options.index(tuple(map(serialize, sorted(present))))
    )
