"""HoloViews draws each kind of layer once in a process. Every figure takes a copy of its glyph."""

from dataclasses import fields
from functools import cache
from typing import Any

from bokeh.core.property.vectorization import Field
from bokeh.models.glyph import Glyph
from holoviews.plotting.bokeh import BokehRenderer

from .elements import element
from .marks import Axis, Labels, Mark, Picture
from .theme import Role

# Unequal, or HoloViews would make constants of the sizes and opacities that vary by row.
_VALUES = (0.2, 0.7, 0.4)
_AXIS = Axis("", 0, 1)


def glyph_for(mark: Mark) -> Glyph:
    look = (mark.anchor,) if isinstance(mark, Labels) else ()
    shape: Any = type(mark)
    kind, properties = _drawn(shape, mark.role, *look)
    return kind(**{name: _own(value) for name, value in properties.items()})


@cache
def _drawn(kind: type[Mark], role: Role, anchor: str = "") -> tuple[type[Glyph], dict[str, Any]]:
    given: dict[str, Any] = {"role": role, "anchor": anchor, "text": [*"abc"], "group": (0, 1, 2)}
    if kind is Picture:
        given |= {"values": [[0, 1], [1, 0]], "x": (0, 1), "y": (0, 1)}
    wanted = (f for f in fields(kind) if f.name in given or not isinstance(f.default, int | str))
    specimen = kind(**{field.name: given.get(field.name, _VALUES) for field in wanted})
    built = BokehRenderer.instance(theme=None).get_plot(element(specimen, _AXIS, _AXIS, False))
    glyph = built.handles["glyph"]
    return type(glyph), glyph.properties_with_values(include_defaults=False)


def _own(value: Any) -> Any:
    """A colour mapper is a model, and a model can be in only one page."""
    if isinstance(value, Field) and hasattr(value.transform, "clone"):
        return Field(value.field, transform=value.transform.clone())
    return value.clone() if hasattr(value, "clone") else value
