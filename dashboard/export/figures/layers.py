"""Draws marks on Matplotlib's axes, and makes their symbols for the legend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ....engine.arrays import Floats
from ...plots import theme
from ...plots.marks import (
    Arrows,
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
    Points,
    Region,
    Rules,
    Segments,
    aligned,
)
from .looks import AREAS, SYMBOLS, WHITE, Look

PIXEL = 0.6
"""How many points a pixel of the screen becomes, in the width of a line or the size of a point."""
_HEAD = 0.02
"""The length of an arrow's head, as a share of the horizontal axis."""
_GREY_RAMP = (WHITE, "#d4d4d4", "#787878")
"""For the values −1, 0 and 1. Black text is legible on all of it."""
_HATCH_COLOUR = "#555555"
_MARKERS = {
    "circle": "o",
    "ring": "o",
    "triangle": "^",
    "inverted_triangle": "v",
    "square": "s",
    "diamond": "d",
    "plus": "P",
    "cross": "X",
    "star": "*",
}


def by_group(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Return the marks with each `Members` split into one layer of points for each group."""
    for mark in marks:
        if not isinstance(mark, Members):
            yield mark
            continue
        x, y, groups = aligned(mark.x, mark.y, np.minimum(mark.group, len(theme.GROUP_COLOURS)))
        for k in np.unique(groups).astype(int):
            is_coloured = k < len(theme.GROUP_COLOURS)
            role = theme.group(k) if is_coloured else mark.role
            label = "" if is_coloured else mark.label
            yield Points(role, x[groups == k], y[groups == k], mark.size, mark.opacity, label=label)


def draw_mark(axes: Axes, mark: Mark, look: Look, order: int, *, is_grey: bool) -> None:
    """Draw any mark but `Labels`, which are placed once the size of the axes is known."""
    drawn: Artist
    match mark:
        case Line() if mark.role.opacity < 1:  # drawn apart, faint lines darken where they cross
            lines = LineCollection(_pieces(mark.x, mark.y), **_stroke(mark, look))
            drawn = axes.add_collection(lines, autolim=False)
        case Line():
            [drawn] = axes.plot(*aligned(mark.x, mark.y), **_stroke(mark, look))
        case Points() | Bubbles():
            x, y, size = aligned(mark.x, mark.y, mark.size)
            style = _symbol(mark, look)
            drawn = axes.scatter(x, y, (PIXEL * size) ** 2, marker=style.pop("marker"), **style)
        case Band():
            x, low, high = aligned(mark.x, mark.low, mark.high)
            drawn = axes.fill_between(x, low, high, **_area(mark, look))
        case Region():
            drawn = _polygons(axes, _pieces(mark.x, mark.y), _area(mark, look))
        case Bars():
            corners = _corners(*aligned(mark.left, mark.bottom, mark.right, mark.top))
            drawn = _polygons(axes, corners, _area(mark, look))
        case Arrows():  # their heads must not grow when the limits are narrowed
            x, y = (np.split(ends, 3)[0] for ends in aligned(mark.x1, mark.y1))
            own = Arrows.to(mark.role, x, y, _HEAD * float(np.ptp(axes.get_xlim())))
            drawn = _segments(axes, aligned(own.x0, own.y0, own.x1, own.y1), mark, look)
        case Segments():
            drawn = _segments(axes, aligned(mark.x0, mark.y0, mark.x1, mark.y1), mark, look)
        case Rules():
            drawn = _segments(axes, aligned(mark.x, 0, mark.x, 1), mark, look)
            drawn.set_transform(axes.get_xaxis_transform())
        case Levels():
            drawn = _segments(axes, aligned(0, mark.y, 1, mark.y), mark, look)
            drawn.set_transform(axes.get_yaxis_transform())
        case Heatmap():
            drawn = _cells(axes, mark, ramp_of(mark, is_grey=is_grey))
        case Picture():
            drawn = axes.imshow(
                np.asarray(mark.values),
                ramp_of(mark, is_grey=is_grey),
                vmin=-1,
                vmax=1,
                origin="lower",
                extent=(*mark.x, *mark.y),
                aspect="auto",
                interpolation="none",
            )
        case Labels():
            return
        case _:
            raise TypeError(f"{type(mark).__name__} is not a mark that can be printed.")
    drawn.set_zorder(1 + order / 1000)  # above the grid, and below the axes' own lines


def key_symbol(mark: Mark, look: Look) -> Artist:
    """Return the small picture of a mark for the legend."""
    if isinstance(mark, AREAS):
        return Patch(**_area(mark, look))
    if isinstance(mark, SYMBOLS):
        style = _symbol(replace(mark, opacity=0.9) if isinstance(mark, Points) else mark, look)
        return Line2D(
            [],
            [],
            linestyle="",
            marker=style["marker"],
            markersize=4.5,
            markerfacecolor=style["facecolors"],
            markeredgecolor=style["edgecolors"],
            markeredgewidth=style["linewidths"],
        )
    role = replace(mark.role, opacity=max(mark.role.opacity, 0.4))
    return Line2D([], [], **_stroke(replace(mark, role=role), look))


def _stroke(mark: Mark, look: Look) -> dict[str, Any]:
    return {
        "color": to_rgba(look.colour, mark.role.opacity),
        "linewidth": PIXEL * mark.role.width,
        "linestyle": (0, tuple(PIXEL * length for length in look.dash)) if look.dash else "solid",
    }


def _symbol(mark: Points | Bubbles, look: Look) -> dict[str, Any]:
    opacity = mark.opacity if isinstance(mark, Points) else 0.45
    face, edge, width = to_rgba(look.colour, opacity), to_rgba(WHITE, 0), 0.0
    if "ring" in (look.marker, mark.role.marker):
        face, edge, width = edge, to_rgba(look.colour), PIXEL * min(mark.role.width, 2)
    elif look.outline:
        edge, width = to_rgba(look.outline, min(opacity + 0.2, 1)), 0.45
    marker = _MARKERS.get(look.marker, "o")
    return {"marker": marker, "facecolors": face, "edgecolors": edge, "linewidths": width}


def _area(mark: Mark, look: Look) -> dict[str, Any]:
    opacity = mark.role.solid if isinstance(mark, Bars) else mark.role.fill
    style = {"facecolor": to_rgba(look.colour, opacity), "edgecolor": "none", "linewidth": 0}
    if not look.hatch:
        return style
    # Hatching that lies behind points has to be light.
    return style | {
        "hatch": look.hatch,
        "hatchcolor": _HATCH_COLOUR if opacity > 0.4 else "#bbbbbb",
    }


def _pieces(x: ArrayLike, y: ArrayLike) -> list[Floats]:
    """Return the rows of x and y between one gap and the next."""
    places = np.column_stack(aligned(x, y))
    pieces = np.split(places, np.flatnonzero(np.isnan(places).any(axis=1)))
    return [piece[np.isfinite(piece).all(axis=1)] for piece in pieces]


def _corners(left: Floats, bottom: Floats, right: Floats, top: Floats) -> Floats:
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    return np.asarray(corners.transpose(2, 0, 1)[np.isfinite(left + bottom + right + top)])


def _polygons(axes: Axes, rings: Any, style: dict[str, Any]) -> Artist:
    """Draw the polygons as one shape, so that no seam shows where two of them meet."""
    paths = [Path(np.vstack([ring, ring[:1]]), closed=True) for ring in rings if len(ring) > 2]
    return axes.add_artist(PathPatch(Path.make_compound_path(*paths), **style))


def _segments(axes: Axes, ends: Sequence[Floats], mark: Mark, look: Look) -> Artist:
    pairs: Any = np.column_stack(ends).reshape(-1, 2, 2)
    return axes.add_collection(LineCollection(pairs, **_stroke(mark, look)), autolim=False)


def ramp_of(mark: Heatmap | Picture, *, is_grey: bool) -> Colormap:
    deep = (theme.VERMILION, theme.PAPER, theme.BLUE)
    colours = deep if isinstance(mark, Picture) else theme.DIVERGING
    return LinearSegmentedColormap.from_list("", _GREY_RAMP if is_grey else colours, 255)


def _cells(axes: Axes, mark: Heatmap, ramp: Colormap) -> Artist:
    x, y, value, opacity = aligned(mark.x, mark.y, mark.value, mark.opacity)
    # A faded cell is drawn nearer to zero. Towards white, it would look negative in grey.
    colours = ramp((value.clip(-1, 1) * opacity + 1) / 2)
    corners: Any = _corners(x - 0.5, y - 0.5, x + 0.5, y + 0.5)
    edges = WHITE if mark.role.width else colours
    cells = PolyCollection(corners, facecolors=colours, edgecolors=edges, linewidths=0.4)
    return axes.add_collection(cells, autolim=False)
