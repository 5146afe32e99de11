"""Heatmaps, arrows, bars and axes for plots of many variables."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....engine.arrays import Floats, Indices
from ...core.formatting import format_coefficient
from ...plots import theme
from ...plots.arranging import (
    CIRCLE_VIEW,
    cut_apart,
    drawn_rows,
    named_ticks,
    names_axis,
    points_at,
    shortened,
)
from ...plots.marks import (
    Arrows,
    Axis,
    Bars,
    Heatmap,
    Labels,
    Levels,
    Line,
    Mark,
    Names,
    Picture,
    Plot,
    Points,
    Rules,
    ShadeScale,
)
from ...plots.observations import observed_by
from .tips import named_points, tip_labels

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 121))
_HEAD = 0.05
_MOST_SQUARES, _MOST_ARROWS = 40, 40


def unit_circle(scale: float = 1) -> list[Mark]:
    return [Line(theme.GUIDE, scale * _CIRCLE.real, scale * _CIRCLE.imag), *cross()]


def cross() -> list[Mark]:
    return [Levels(theme.GUIDE, 0), Rules(theme.GUIDE, 0)]


def circle_axis(label: str) -> Axis:
    return Axis(label, -CIRCLE_VIEW, CIRCLE_VIEW, fixed=True)


def named_arrows(
    role: theme.Role,
    tips: Floats,
    names: Sequence[str],
    scale: float = 1,
    room: float = 1,
    ink: theme.Role = theme.NOTE,
) -> tuple[Arrows, Names]:
    """Return arrows from the origin to tips in the unit circle, drawn `scale` times as long.

    Of many, only the longest are drawn. On a small plot, the names need more `room`.
    """
    longest = np.argsort(-np.hypot(*tips.T), kind="stable")[:_MOST_ARROWS]
    tips, names = tips[longest], [names[j] for j in longest]
    names_at = tip_labels(tips, names, room, most=len(tips))
    x, y = np.multiply(names_at.x, scale), np.multiply(names_at.y, scale)
    arrows = Arrows.to(role, scale * tips[:, 0], scale * tips[:, 1], scale * _HEAD)
    return arrows, Names(ink, x, y, names_at.text)


def named_centroids(
    places: Floats, names: Sequence[str], legend: str, reach: float, beside: Sequence[Mark]
) -> list[Mark]:
    """Return a diamond and a name for each group's mean, clear of the names in `beside`."""
    diamonds = points_at(theme.CENTROID, places, 13, label=legend if len(names) else "")
    return [diamonds, *named_points(theme.CENTROID, places, names, reach, beside)]


def squares_over(
    places: Callable[[Indices], Floats], row_numbers: Indices, at: Indices, *, keyed: bool = True
) -> list[Points]:
    """Return a layer that marks the supplementary observations, if there are any."""
    size, label = 8 if len(at) <= 100 else 4.5, "Supplementary" if keyed else ""

    def draw(rows: Indices) -> Points:
        return points_at(theme.SUPPLEMENTARY, places(rows), size, 0.85, label)

    return [observed_by(draw, row_numbers, at[drawn_rows(len(at))], at)] if len(at) else []


def names_across(names: Sequence[str], most: int, room: int) -> Axis:
    """Return an x axis of names, slanted if they need more than `room` characters."""
    ticks = named_ticks(cut_apart(names, 12), most)
    slanted = len(ticks) * (max(len(text) for _, text in ticks) + 1) > room
    return Axis("", 0.5, len(names) + 0.5, ticks=ticks, fixed=True, slanted=slanted)


def matrix_plot(
    name: str, title: str, values: Floats, names: Sequence[str], *, room: int, full: float = 1
) -> Plot:
    """Draw a square matrix that is `room` characters wide. `full` has the deepest colour."""
    count, ends = len(names), (0.5, len(names) + 0.5)
    marks: list[Mark] = [Picture(theme.ESTIMATE, values / full, ends, ends, ShadeScale(full))]
    if count <= _MOST_SQUARES:
        row, column = np.indices(values.shape).reshape(2, -1) + 1
        printed = (row != column) & (5 * count <= room)
        texts = [format_coefficient(value) for value in values.ravel()[printed]]
        marks = [
            Heatmap(
                theme.ESTIMATE,
                column,
                row,
                values.ravel() / full,
                np.where(row == column, 0.3, 1),
                None if full == 1 else values.ravel(),
            ),
            Labels(theme.NOTE, column[printed], row[printed], texts),
        ]
    down = names_axis([shortened(name, 14) for name in names], room // 2)
    return Plot(name, title, names_across(names, room // 2, room), down, marks)


def row_bars(role: theme.Role, start: ArrayLike, end: ArrayLike, label: str = "") -> Bars:
    """Return one bar for each row of a `names_axis`."""
    at = np.arange(1, np.size(end) + 1)
    return Bars(role, start, at - 0.34, end, at + 0.34, label=label)


def column_bars(role: theme.Role, at: ArrayLike, heights: ArrayLike) -> Bars:
    """Return upright bars at whole numbers, as on a `count_axis`."""
    return Bars(role, np.subtract(at, 0.36), 0, np.add(at, 0.36), heights)


def signed_bars(values: Floats) -> list[Mark]:
    return [
        Rules(theme.GUIDE, 0),
        row_bars(theme.POSITIVE, 0, np.maximum(values, 0)),
        row_bars(theme.NEGATIVE, np.minimum(values, 0), 0 * values),
    ]


def count_axis(label: str, count: int, start: int = 1) -> Axis:
    """Return an axis of whole numbers, with room for a bar at each."""
    step = -(-count // 13)
    ticks = tuple((k, str(k)) for k in range(start, count + 1, step))
    return Axis(label, start - 0.6, count + 0.6, ticks=ticks, fixed=True)


def angle_axis(label: str) -> Axis:
    ticks = tuple((at, f"{at}°".replace("-", "−")) for at in range(-90, 91, 30))
    return Axis(label, -95, 95, ticks=ticks, fixed=True)


def wrap_angle(degrees: float) -> float:
    """Return the angle on `angle_axis` that gives the same line as this one."""
    return degrees if abs(degrees) <= 90 else float(degrees - np.copysign(180, degrees))
