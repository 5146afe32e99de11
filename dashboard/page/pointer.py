"""A tap or a drag on a plot, as the settings that it changes."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

from ..frame.lab import Fields, Lab
from ..frame.view import Dial
from ..plots.marks import Plot
from .controls import nearest


def pointed(request: Mapping[str, Any], plot: Plot, lab: Lab, dials: Mapping[str, Dial]) -> Fields:
    x, y, index = request.get("x"), request.get("y"), request.get("index")
    if not (isinstance(x, int | float) and isinstance(y, int | float) and isfinite(x + y)):
        return {}
    x, y = x / plot.x.per_unit, y / plot.y.per_unit
    if request["kind"] == "drag":
        return plot.edits.dragged(index, x, y) if plot.edits and isinstance(index, int) else {}
    settings = lab.settings()
    return {
        name: [nearest(settings[name], dials.get(name), at)] if isinstance(at, int | float) else at
        for name, at in plot.tapped(x, y).items()
        if name in settings
    }
