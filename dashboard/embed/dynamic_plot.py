"""One of a lab's plots as a DynamicMap, whose taps and boxes change the lab's settings."""

import textwrap
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import sqrt
from typing import Any

import holoviews as hv
import numpy as np
from holoviews.streams import BoundsXY, Stream, Tap

from ...engine import Refusal
from ..core.lab import Lab
from ..page.controls import by_hand
from ..page.failures import attempt
from ..page.pointer import outline_of, pointed
from ..plots import theme
from ..plots.elements import to_holoviews
from ..plots.marks import Axis, Labels, Plot, Points
from ..plots.selecting import rows_within, selects_along, with_selection
from .held_axis import HeldAxis
from .hover import add_tooltips, tooltips_of

_BLANK = Plot("", "", Axis("", 0, 1), Axis("", 0, 1), [])
_CARRIER = Points(theme.GUIDE, [], [])
"""An empty layer that carries the figure's options, since not every kind of layer takes them."""
_LINE_LENGTH = 44
_ON_ITS_OWN: dict[str, Any] = {
    "min_width": 300,
    "min_height": 220,
    "legend_position": "top",
    "legend_cols": 3,
}
_NEW_SCALE = (
    "This plot now needs another kind of axis, and HoloViews cannot change an axis. Call lab.plot "
    "again to get a new plot."
)


def scales_of(plot: Plot) -> tuple[str, str]:
    """Return what HoloViews cannot change once it has drawn a plot."""
    return plot.x.scale, plot.y.scale


class DynamicPlot:
    """`find` returns the plot as it is now, and the lab whose view holds it. Gestures change `lab`.

    `map` is drawn again on each event of the stream `changes`.
    """

    def __init__(
        self,
        lab: Lab,
        find: Callable[[], tuple[Plot, Lab]],
        changes: Stream,
        *,
        captioned: bool = True,
    ) -> None:
        self._lab, self._find, self._captioned = lab, find, captioned
        self._scene: Hashable = None
        try:
            self._shown = find()[0]
        except Refusal:
            self._shown = _BLANK
        self._axes = HeldAxis(self._shown.x), HeldAxis(self._shown.y)

        # The plot follows the settings, so the streams pass it none of their own values.
        self._tap, self._box = Tap(rename={"x": None, "y": None}), BoundsXY(rename={"bounds": None})
        self._tap.add_subscriber(self._on_tap)
        self._box.add_subscriber(self._on_box)
        self._takes_a_box = bool(selects_along(self._shown))
        streams = [changes, self._tap, *([self._box] if self._takes_a_box else [])]
        self.map = hv.DynamicMap(self._draw, streams=streams)

    def _draw(self, **_: object) -> hv.Overlay:
        before = self._shown
        if refusal := attempt(self._follow):
            self._shown = _message(str(refusal), self._shown)
        plot = self._shown
        # The user's zoom is kept for as long as the axes' limits stay the same.
        has_moved = any(
            (old.low, old.high) != (new.low, new.high)
            for old, new in ((before.x, plot.x), (before.y, plot.y))
        )
        own_tools = ["box_select"] if self._takes_a_box else []
        return to_holoviews(
            replace(plot, marks=[*plot.marks, _CARRIER]),
            captioned=self._captioned,
            framewise=has_moved,
            hooks=[partial(add_tooltips, *tooltips_of(plot, self._lab))],
            default_tools=["box_zoom", "wheel_zoom", "pan", "reset", "save"],
            tools=own_tools,
            active_tools=own_tools,
            toolbar="right",
            **(_ON_ITS_OWN if self._captioned else {}),
        )

    def _follow(self) -> None:
        """As on the page, the axes hold still until the marks leave them or the data change."""
        plot, user = self._find()
        if scales_of(plot) != scales_of(self._shown):
            raise Refusal(_NEW_SCALE)
        [plot] = with_selection([plot], user.source.selection)
        refit, self._scene = user.scene() != self._scene, user.scene()
        held = []
        for live, axis in zip(self._axes, (plot.x, plot.y), strict=True):
            live.show(axis, refit=refit)
            held.append(replace(axis, low=live.limits[0], high=live.limits[1]))
        self._shown = replace(plot, x=held[0], y=held[1])

    def _on_tap(self, **_: object) -> None:
        self._point({"kind": "tap", "x": _number(self._tap.x), "y": _number(self._tap.y)})

    def _on_box(self, **_: object) -> None:
        if self._box.bounds:
            left, bottom, right, top = map(_number, self._box.bounds)
            with suppress(Refusal):  # there is no plot to select in
                plot = self._find()[0]
                if (box := outline_of([[left, bottom], [right, top]], plot)) is not None:
                    self._lab.update(selection=rows_within(plot, box))

    def _point(self, request: dict[str, Any]) -> None:
        try:
            plot, user = self._find()
        except Refusal:  # there is no plot to point at
            return
        sliders = user.sliders()
        if fields := pointed(request, plot, user, sliders):
            self._lab.apply(by_hand(user, fields, sliders))


def _number(place: Any) -> float | None:
    """Return a place as the browser counts it, which for a date is in milliseconds."""
    if place is None or isinstance(place, int | float | np.number):
        return None if place is None else float(place)
    return float(np.datetime64(place, "ms").astype(np.int64))


def _message(text: str, last: Plot) -> Plot:
    """Return a plot that holds only these words, on the bare axes of the `last` one."""
    x, y = (replace(axis, label="", ticks=()) for axis in (last.x, last.y))
    lines = textwrap.fill(text, _LINE_LENGTH)
    words = Labels(replace(theme.NOTE, text_size=14), _middle(x), _middle(y), [lines])
    return Plot(last.name, "", x, y, [words])


def _middle(axis: Axis) -> float:
    return sqrt(axis.low * axis.high) if axis.scale == "log" else (axis.low + axis.high) / 2
