"""Marks as HoloViews elements, and as the columns that HoloViews would give to Bokeh for them.

This is the one place that knows HoloViews' column layout. A test compares it with a fresh render.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # noqa: F401  (registers the backend)
import numpy as np
from bokeh.models import PlainText
from bokeh.palettes import interp_palette
from numpy.typing import ArrayLike, NDArray

from ...engine.arrays import MS_A_DAY, Floats
from . import theme
from .marks import (
    Axis,
    Band,
    Bars,
    Bubbles,
    Heatmap,
    Labels,
    Levels,
    Line,
    Mark,
    Members,
    Picture,
    Plot,
    Points,
    Region,
    Rules,
    Segments,
)
from .styling import dress_figure

Columns = dict[str, Any]

_HEAT = interp_palette(theme.DIVERGING, 101)
_DEEP_HEAT = interp_palette((theme.VERMILION, theme.PAPER, theme.BLUE), 255)
_SHADES = 127
_WORD_JOINER = "\u2060"
_ON_X = {"x", "x0", "x1", "left", "right"}
_ON_Y = {"y", "y0", "y1", "bottom", "top"}


def to_holoviews(
    plot: Plot, *, captioned: bool = True, hooks: Sequence[Any] = (), **options: Any
) -> hv.Overlay:
    """Return a fresh HoloViews object. Unless `captioned` it has no title or legend.

    `hooks` and other `options` of HoloViews are for the whole figure. The last mark must take them.
    """
    title = _without_math(plot.title).replace("{", "{{").replace("}", "}}")
    of_the_figure = {
        "title": title if captioned else "",
        "xlabel": _without_math(plot.x.label),
        "ylabel": _without_math(plot.y.label),
        "xlim": tuple(_placed([plot.x.low, plot.x.high], plot.x)),
        "ylim": tuple(_placed([plot.y.low, plot.y.high], plot.y)),
        "logx": plot.x.scale == "log",
        "logy": plot.y.scale == "log",
        "responsive": True,
        "show_grid": True,
        **options,
    }
    layers = [element(mark, plot.x, plot.y, captioned) for mark in plot.marks]
    # The operator * drops an overlay's own options, and takes those of its layers.
    hooks = [partial(dress_figure, plot.x, plot.y), *hooks]
    layers[-1].opts(backend="bokeh", hooks=hooks, **of_the_figure)
    return hv.Overlay(layers).opts(backend="bokeh", hooks=[_as_plain_text], **of_the_figure)


def _without_math(text: str) -> str:
    """Break the delimiters of TeX with an invisible character, for where no hook can run."""
    return re.sub(r"(\$(?=\$)|\\(?=[(\[]))", rf"\1{_WORD_JOINER}", text)


def _as_plain_text(built: Any, _: object) -> None:
    figure = built.state
    for holder, text in ((figure.title, "text"), *((axis, "axis_label") for axis in figure.axis)):
        if isinstance(words := getattr(holder, text), str) and words:
            setattr(holder, text, PlainText(text=words.replace(_WORD_JOINER, "")))


def columns(mark: Mark, x: Axis, y: Axis) -> Columns:
    """The data of a mark's source, in as few bytes as its axes allow."""
    if isinstance(mark, Picture):
        (left, right), (bottom, top) = mark.x, mark.y
        frame = _aligned(x=left, y=bottom, dw=right - left, dh=top - bottom)
        return {"image": [_shades(mark)]} | frame
    data = _on_axes(mark, x, y, _packed)
    if isinstance(mark, Region):
        return {f"{name}s": _one_polygon(values) for name, values in data.items()}
    return data


def _shades(mark: Picture) -> NDArray[np.int8]:
    shades = np.rint(_SHADES * np.clip(mark.values, -1, 1))
    if np.isnan(shades).any():  # the blank cells get the shade 0 to themselves
        shades = np.nan_to_num(np.where(shades == 0, 1, shades))
    return np.asarray(shades, dtype=np.int8)


def numbers_of_shades(mark: Picture) -> NDArray[np.float32]:
    """Return the rounded number that each shade stands for. A clipped shade has an infinity."""
    scale, shades = mark.scale, np.arange(-_SHADES, _SHADES + 1)
    numbers = scale.middle + scale.full * np.sign(shades) * np.abs(shades / _SHADES) ** scale.power
    steps = np.fmax(np.abs(np.gradient(numbers)), np.abs(numbers[_SHADES + 1] - scale.middle))
    units = 10 ** np.floor(np.log10(1.3 * steps.clip(1e-30)))
    numbers = np.rint(numbers / units) * units
    is_clipped = np.abs(shades) >= np.rint(_SHADES * scale.clipped_at)
    numbers[is_clipped] = np.copysign(np.inf, shades[is_clipped])
    if np.isnan(np.asarray(mark.values)).any():
        numbers[_SHADES] = np.nan
    with np.errstate(over="ignore"):
        return np.asarray(numbers, dtype=np.float32)


def _one_polygon(values: NDArray[Any]) -> list[list[list[NDArray[Any]]]]:
    return [[[values]]] if len(values) else []


def _on_axes(
    mark: Mark, x: Axis, y: Axis, convert: Callable[[Floats, Axis], NDArray[Any]]
) -> Columns:
    return {
        k: convert(v, x) if k in _ON_X else convert(v, y) if k in _ON_Y else v
        for k, v in _layout(mark).items()
    }


def _layout(mark: Mark) -> Columns:
    match mark:
        case Members():
            shade = np.minimum(mark.group, len(theme.GROUP_COLOURS)).astype(np.uint8)
            return _aligned(x=mark.x, y=mark.y) | {"color": shade}
        case Bubbles():
            return _aligned(x=mark.x, y=mark.y) | {"size": np.asarray(mark.size, dtype=np.float32)}
        case Picture():
            return {}
        case Line() | Points() | Region():
            return _aligned(x=mark.x, y=mark.y)
        case Band():
            x, low, high = _aligned(x=mark.x, low=mark.low, high=mark.high).values()
            return {"x": np.append(x, x[::-1]), "y": np.append(high, low[::-1])}
        case Rules():
            return _aligned(x=mark.x)
        case Levels():
            return _aligned(y=mark.y)
        case Segments():
            return _aligned(x0=mark.x0, y0=mark.y0, x1=mark.x1, y1=mark.y1)
        case Bars():
            left, bottom, right, top = _aligned(
                a=mark.left, b=mark.bottom, c=mark.right, d=mark.top
            ).values()
            return {
                "left": left,
                "bottom": np.minimum(bottom, top),
                "right": right,
                "top": np.maximum(bottom, top),
            }
        case Heatmap():
            x, y = np.asarray(mark.x), np.asarray(mark.y)
            edges = _aligned(left=x - 0.5, bottom=y - 0.5, right=x + 0.5, top=y + 0.5)
            shades = _aligned(color=mark.value, alpha=mark.opacity)
            return edges | {name: values.astype(np.float32) for name, values in shades.items()}
        case Labels():
            return _aligned(x=mark.x, y=mark.y) | {"text": np.array(mark.text, dtype=object)}
    raise TypeError(f"{type(mark).__name__} is not a mark that can be drawn.")


def element(mark: Mark, x: Axis, y: Axis, captioned: bool) -> hv.Element:
    role, label = mark.role, mark.label if captioned else ""
    data = tuple(_on_axes(mark, x, y, _placed).values())
    dash = " ".join(map(str, role.dash)) or "solid"
    stroke = {
        "color": role.colour,
        "line_width": role.width,
        "line_dash": dash,
        "line_alpha": role.opacity,
    }
    style: dict[str, Any]
    match mark:
        case Line():
            layer, style = hv.Curve(data, label=label), stroke | {"line_join": "round"}
        case Members():
            layer, colours = (
                hv.Scatter(data, vdims=["y", "group"], label=label),
                theme.GROUP_COLOURS,
            )
            shading = {
                "color": "group",
                "cmap": [*colours, role.colour],
                "clim": (-0.5, len(colours) + 0.5),
            }
            style = _point_style(mark) | shading
        case Points():
            layer, style = hv.Scatter(data, label=label), _point_style(mark)
        case Bubbles():
            layer = hv.Scatter(data, vdims=["y", "size"], label=label)
            style = {"color": role.colour, "size": "size", "alpha": 0.45, "line_color": None}
        case Picture():
            bounds = (mark.x[0], mark.y[0], mark.x[1], mark.y[1])
            layer = hv.Image(_shades(mark)[::-1], bounds=bounds, label=label)
            style = {"cmap": _DEEP_HEAT, "clim": (-_SHADES, _SHADES)}
        case Region():
            # HoloViews cannot close a ring of dates, so these go as the numbers that Bokeh takes.
            ring = tuple(v.astype(float) for v in data)
            kinds = [
                hv.Dimension(name, type=v.dtype.type) for name, v in zip("xy", data, strict=True)
            ]
            layer = hv.Polygons([ring] if len(ring[0]) else [], kinds, label=label)
            layer = layer.opts(backend="bokeh", apply_ranges=False)
            style = {"color": role.colour, "fill_alpha": role.fill, "line_color": None}
        case Band():
            half = len(data[0]) // 2
            outline = data[0][:half], data[1][half:][::-1], data[1][:half]
            layer = hv.Area(outline, vdims=["y", "y2"], label=label)
            style = {"color": role.colour, "fill_alpha": role.fill, "line_color": None}
        case Rules():
            layer, style = hv.VLines(data[0], label=label), stroke
        case Levels():
            layer, style = hv.HLines(data[0], label=label), stroke
        case Segments():
            layer, style = hv.Segments(data, label=label), stroke
        case Bars():
            layer = hv.Rectangles(data, label=label)
            style = {"color": role.colour, "fill_alpha": role.solid, "line_color": None}
        case Heatmap():
            layer = hv.Rectangles(data, vdims=["value", "opacity"], label=label)
            style = {
                "color": "value",
                "alpha": "opacity",
                "cmap": _HEAT,
                "clim": (-1, 1),
                "line_color": theme.PAPER if role.width else None,
            }
        case Labels():
            layer = hv.Labels(data, vdims="text", label=label)
            style = {
                "text_color": role.colour,
                "text_font": {"value": theme.FONT},
                "text_font_size": f"{role.text_size}px",
                "text_align": "center",
                "text_baseline": mark.anchor,
            }
    return layer.opts(backend="bokeh", **style)


def _point_style(mark: Points) -> dict[str, Any]:
    role = mark.role
    if role.marker == "ring":
        return {
            "size": mark.size,
            "fill_color": None,
            "line_color": role.colour,
            "line_width": role.width,
        }
    return {
        "color": role.colour,
        "marker": role.marker,
        "size": mark.size,
        "alpha": mark.opacity,
        "line_color": None,
    }


def _aligned(**named: ArrayLike) -> dict[str, Floats]:
    arrays = [np.array(v, dtype=float, ndmin=1) for v in named.values()]
    shape = np.broadcast(*arrays).shape
    aligned = (array if array.shape == shape else np.full(shape, array) for array in arrays)
    return dict(zip(named, aligned, strict=True))


def _placed(values: ArrayLike, axis: Axis) -> NDArray[Any]:
    if axis.scale != "date":
        return np.asarray(values)
    return np.asarray(np.datetime64(0, "ms") + np.multiply(values, np.timedelta64(MS_A_DAY, "ms")))


def _packed(values: Floats, axis: Axis) -> NDArray[Any]:
    size, span = max(abs(axis.low), abs(axis.high)), abs(axis.high - axis.low)
    scaled = values * MS_A_DAY if axis.scale == "date" else values
    # Half the bytes will do, unless the axis sits on a large offset such as a timestamp.
    if 1e-20 < size < min(100 * span, 1e20):
        return np.maximum(np.minimum(scaled, 1e38), -1e38).astype(np.float32)  # quicker than clip
    return np.array(scaled)
