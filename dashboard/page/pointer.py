"""A tap or a drag on a plot, as the settings that it changes."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np

from ...engine.arrays import Floats
from ..core.lab import Lab
from ..core.settings import Fields
from ..core.view import SliderRange
from ..plots.marks import Edits, Plot
from ..plots.zooming import Window
from .controls import nearest

_MOST_CORNERS = 1000

_MOST_WINDOWS = 50


def pointed(
    request: Mapping[str, Any], plot: Plot, lab: Lab, sliders: Mapping[str, SliderRange]
) -> Fields:
    if not (place := _place([request.get("x"), request.get("y")], plot)):
        return {}
    (x, y), edits = place, plot.edits or Edits()
    if request["kind"] == "drag":
        index = request.get("index")
        return (
            edits.dragged(plot.handle(index), x, y)
            if edits.dragged and isinstance(index, int)
            else {}
        )
    settings = lab.settings()
    return {
        name: [nearest(settings[name], sliders.get(name), at)]
        if isinstance(at, int | float)
        else at
        for name, at in plot.tapped(x, y).items()
        if name in settings
    }


def outline_of(corners: object, plot: Plot) -> Floats | None:
    """Return the corners of a box or a lasso in the units of the plot, if they are all sound."""
    if not isinstance(corners, list) or not 2 <= len(corners) <= _MOST_CORNERS:
        return None
    places = [_place(corner, plot) for corner in corners]
    return None if None in places else np.array(places)


def windows_of(given: Mapping[Any, Any]) -> dict[str, Window]:
    """Return the window of each zoomed plot. An axis that is not zoomed has None for its ends."""
    return {
        str(name): Window(
            *(end if _is_number(end) else far for end, far in zip(ends, Window(), strict=True))
        )
        for name, ends in list(given.items())[:_MOST_WINDOWS]
        if isinstance(ends, list) and len(ends) == len(Window())
    }


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300


def _place(pair: object, plot: Plot) -> tuple[float, float] | None:
    match pair:
        case [int() | float() as x, int() | float() as y] if isfinite(x + y):
            return x / plot.x.per_unit, y / plot.y.per_unit
    return None
