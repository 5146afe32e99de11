"""Marks that several views of a smoother draw on axes of their own."""

from ....engine.arrays import Floats, Indices
from ...plots import theme
from ...plots.arranging import point_look, rows_label
from ...plots.marks import Axis, Bars, Mark, Points
from ...plots.observations import observed


def scatter(x: Floats, y: Floats, row_numbers: Indices, drawn: Indices) -> Points:
    """Return the observations as points, which are smaller and fainter if they are many."""
    points = Points(theme.DATA, x, y, *point_look(len(drawn)), label=rows_label(len(x)))
    return observed(points, row_numbers, drawn)


def far_beyond(axis: Axis) -> tuple[float, float]:
    """Return a value far below the axis and a value far above it."""
    return 4 * axis.low - 3 * axis.high, 4 * axis.high - 3 * axis.low


def shaded_gaps(gaps: Floats, y_axis: Axis) -> list[Mark]:
    floor, ceiling = far_beyond(y_axis)
    shades = Bars(theme.GAP, gaps[:, 0], floor, gaps[:, 1], ceiling, label="Gap in the data")
    return [shades] if len(gaps) else []
