"""Empty figures, as the JSON that Bokeh builds them from in the browser.

Each kind of frame and layer is made once in a process, the layers by HoloViews. They hold nothing
of any visitor's, so all visitors share them.
"""

import json
from dataclasses import MISSING, fields
from functools import cache
from typing import Any

from bokeh.core.serialization import Serializer
from bokeh.model import Model
from bokeh.models import CDSView, ColumnDataSource, CustomJS, CustomJSFilter
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from holoviews.plotting.bokeh import BokehRenderer

from ... import assets
from . import theme
from .elements import columns, element
from .marks import Arrows, Axis, Heatmap, Line, Mark, Names, Picture, Plot, Selected
from .styling import Frame, frame_of, framed

_REVEAL = assets.callback("reveal", "reveal(cb_obj, x, y)")
_REVEALED = (
    "return Array.from({ length: source.get_length() }, (_, row) => !(row >= source.revealed));"
)
# Unequal, or HoloViews would make constants of the sizes and opacities that vary by row.
_VALUES = (0.2, 0.7, 0.4)
_AXIS = Axis("", 0, 1)


def blueprint(plot: Plot) -> tuple[str, ...]:
    """The frame and then each layer. Plots with one blueprint can share a live figure."""
    return _frame(frame_of(plot)), *map(_layer_of, plot.marks)


def _layer_of(mark: Mark) -> str:
    kind: Any = type(mark)
    return _layer(kind, mark.role, getattr(mark, "anchor", ""), mark.revealed, mark.draggable)


@cache
def _frame(frame: Frame) -> str:
    return _as_json(framed(frame))


@cache
def _layer(kind: Any, role: theme.Role, anchor: str, revealed: bool, draggable: bool) -> str:
    given: dict[str, Any] = {"role": role, "anchor": anchor, "text": [*"abc"], "group": (0, 1, 2)}
    if kind is Picture:
        given |= {"values": [[0, 1], [1, 0]], "x": (0, 1), "y": (0, 1)}
    wanted = (f for f in fields(kind) if f.name in given or f.default is MISSING)
    specimen = kind(**{field.name: given.get(field.name, _VALUES) for field in wanted})
    built = BokehRenderer.instance(theme=None).get_plot(element(specimen, _AXIS, _AXIS, False))

    # The page's script finds by these what can be dragged, where the keyboard starts, which plots
    # have labels that belong in cells, which layers it must paint itself, and which get no tooltip.
    found_by = {
        "handles": draggable,
        "probe": specimen.is_probe and not draggable,
        "cells": kind is Heatmap,
        "arrows": kind is Arrows,
        "names": kind is Names,
        "guide": kind is Selected or role == theme.LABELLED or (kind is Line and _is_faint(role)),
    }
    tags = [tag for tag, applies in found_by.items() if applies]
    source = ColumnDataSource()
    layer = GlyphRenderer(data_source=source, glyph=built.handles["glyph"], tags=tags)
    if revealed:
        layer.view = CDSView(filter=CustomJSFilter(code=_REVEALED))
        first_two = dict(zip("xy", columns(specimen, _AXIS, _AXIS), strict=False))
        source.js_on_change("data", CustomJS(code=_REVEAL, args=first_two))
    return _as_json(layer)


def _is_faint(role: theme.Role) -> bool:
    is_contour = (role.colour, role.opacity) == (theme.CONTOUR.colour, theme.CONTOUR.opacity)
    return is_contour or role.opacity < 0.5 or role.colour == theme.RULE


def _as_json(model: Model) -> str:
    """Without ids, so that the browser makes new models each time that it is used."""
    seen: dict[str, Any] = {}

    def anonymous(part: Any) -> Any:
        if isinstance(part, dict):
            whole = seen.setdefault(part["id"], part) if "id" in part else part
            return {key: anonymous(value) for key, value in whole.items() if key != "id"}
        return [anonymous(item) for item in part] if isinstance(part, list | tuple) else part

    return json.dumps(anonymous(Serializer().encode(model)), separators=(",", ":"))
