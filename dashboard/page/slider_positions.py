"""The values that a slider can send. scripts/slider.js computes the same ones in the browser."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from math import floor
from typing import Any

_LOG_STOPS = 200


def slider_positions(spec: Mapping[str, Any], state: Mapping[str, Any]) -> list[str]:
    """Return the distinct texts that a slider sends, from its left end to its right.

    `spec` and `state` are the slider's entries in the parts `specs` and `states`.
    """
    bounds = state["bounds"]
    if not bounds or bounds["high"] <= bounds["low"]:
        return []
    low, high = bounds["low"], bounds["high"]
    if not spec["log"]:
        first, last, step = (Decimal(repr(number)) for number in (low, high, bounds["step"]))
        return [_spelled(float(first + k * step)) for k in range(int((last - first) / step) + 1)]
    exact = (low * (high / low) ** (stop / _LOG_STOPS) for stop in range(_LOG_STOPS + 1))
    values = (min(max(_three_digits(each), low), high) for each in exact)
    return list(dict.fromkeys(_spelled(floor(v + 0.5) if spec["whole"] else v) for v in values))


def _three_digits(number: float) -> float:
    """Round as JavaScript does. Python would round an exact half to the even digit."""
    exact = Decimal(number)
    return float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - 2), ROUND_HALF_UP))


def _spelled(number: float) -> str:
    """Write a number as JavaScript does."""
    shortest = Decimal(repr(number + 0)).normalize()
    return f"{shortest:f}" if number == 0 or 1e-6 <= abs(number) < 1e21 else f"{shortest:e}"
