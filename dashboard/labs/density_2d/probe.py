"""The point that a tap on the plane sets. Two views follow it."""

import numpy as np

from ....engine import Cloud, Support
from ...core.settings import Position
from ...core.view import SliderRange
from .plane import Plane


def _setting(index: int, name: str) -> Position:
    def slider(plane: Plane, probe: list[float]) -> SliderRange:
        axis = plane.axes()[index]
        return SliderRange(axis.low, axis.high, probe[index], column=plane.columns[index])

    doc = f"The {name} coordinate of the chosen point. You can also tap the plot to set it."
    return Position(f"Point {name}", doc, section="more", follows=["data", "x", "y"], slider=slider)


SETTINGS = {"probe_x": _setting(0, "x"), "probe_y": _setting(1, "y")}


def probe(
    cloud: Cloud, supports: list[Support], probe_x: float | None, probe_y: float | None
) -> list[float]:
    """The chosen point, kept within the bounds. It starts off the centre, away from a mode."""
    (left, right), (bottom, top) = (extent.bulk for extent in cloud.extents)
    across = 0.62 * left + 0.38 * right if probe_x is None else probe_x
    up = 0.42 * bottom + 0.58 * top if probe_y is None else probe_y
    pairs = zip((across, up), supports, strict=True)
    return [float(np.clip(at, support.lower, support.upper)) for at, support in pairs]
