"""Two standardised columns of the table, and the trees on them. Two views draw this plane."""

from collections.abc import Collection, Mapping

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import BallTree, KdTree, Notice
from ....engine.arrays import Floats, Indices
from ....engine.results import RowsUsed, Standardised
from ...core.record import RowValues, named, paragraph
from ...plots import theme
from ...plots.arranging import point_look, points_at, shortened
from ...plots.marks import Axis, Points, limits
from ...plots.observations import observed

_MOST_ROWS = 2000


def in_step(named: Collection[str]) -> Mapping[str, object]:
    """Asking for a number of dimensions leaves the plane."""
    return {"show": "dimension"} if "dimensions" in named and "show" not in named else {}


def plane(table: Table, x: str | None, y: str | None) -> Standardised:
    names = [column.name for column in table.two_columns(x, y)]
    return engine.standardise(table.matrix(names), names, most=_MOST_ROWS)


def points(plane: Standardised) -> Floats:
    return plane.points


def rows(plane: Standardised) -> RowsUsed:
    return plane.rows


def kd_tree(points: Floats, leaf: int) -> KdTree:
    return engine.KdTree(points, leaf)


def ball_tree(points: Floats, leaf: int) -> BallTree:
    return engine.BallTree(points, leaf)


def ends(points: Floats) -> tuple[float, float]:
    """The limits of both axes."""
    return limits(*(engine.extent_of(column).bulk for column in points.T))


def axes(ends: tuple[float, float], x: str, y: str) -> list[Axis]:
    return [Axis(f"{shortened(name)} (standardised)", *ends, fixed=True) for name in (x, y)]


def boxes(kd_tree: KdTree, ends: tuple[float, float]) -> Floats:
    """The cell of every node, as far as the plot reaches."""
    return kd_tree.boxes(np.full(2, ends[0]), np.full(2, ends[1]))


def backdrop(plane: Standardised, row_numbers: Indices) -> Points:
    points = points_at(theme.DATA, plane.points, 4, point_look(len(plane.points))[1])
    return observed(points, row_numbers[plane.used])


def notices(rows: RowsUsed) -> list[Notice]:
    message = (
        f"The search uses only {_MOST_ROWS:,} of the observations, so that each step can be drawn."
    )
    return [Notice("sampled", message)] if rows.used > _MOST_ROWS else []


def methods(points: Floats, rows: RowsUsed, x: str, y: str) -> str:
    some = (
        f"Only {len(points):,} of the observations were indexed, evenly spaced in the order of "
        f"{named([y])}."
    )
    return paragraph(
        f"The columns {named([x, y])} were each centred and divided by their standard deviation "
        "(with the divisor n − 1), and distances were Euclidean.",
        some if len(points) < rows.used else "",
    )


def row_values(plane: Standardised, point_values: RowValues, x: str, y: str) -> RowValues:
    """Each view gives `point_values`, which are blank for the rows that were not indexed."""
    columns: RowValues = {
        f"{x}, standardised": plane.values[:, 0],
        f"{y}, standardised": plane.values[:, 1],
        "Indexed": np.isin(np.arange(plane.rows.used), plane.used),
    }
    for name, values in point_values.items():
        columns[name] = of_rows = np.full(plane.rows.used, np.nan)
        of_rows[plane.used] = values
    return columns
