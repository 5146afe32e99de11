"""The observations in the plane of two components. Three views draw them."""

from dataclasses import dataclass

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.arrays import Floats, Indices
from ....engine.results import Extent
from ...plots.arranging import scattered_rows
from ...plots.marks import Points
from ...shared.far_values import far_switch, stretch
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.outliers import outside_the_plot
from .plane import Plane, ShownComponents


def has_far_scores(far: bool, extents: list[Extent] | None = None) -> bool:
    return far if extents is None else any(len(extent.outliers) for extent in extents)


SETTINGS = {"far": far_switch(when=has_far_scores)}


@dataclass(frozen=True, eq=False)
class Scatter:
    plane: Plane
    labels: list[str]
    places: Floats
    """The two scores of every row used."""
    drawn: Indices
    ends: list[tuple[float, float]]
    """The lowest and the highest score that each axis must show."""


def places(scores: list[Floats], plane: Plane) -> Floats:
    return np.column_stack([scores[k - 1] for k in plane])


def extents(places: Floats) -> list[Extent]:
    return [engine.body_of(scores) for scores in places.T]


def scatter(
    shown: ShownComponents, plane: Plane, places: Floats, extents: list[Extent], far: bool
) -> Scatter:
    drawn = scattered_rows(places[:, 0], places[:, 1], extents, far=far)
    ends = [stretch(extent, far) for extent in extents]
    return Scatter(plane, [shown.label(k) for k in plane], places, drawn, ends)


def reach(scatter: Scatter) -> float:
    """A biplot's axes both go this far from zero, so that distances and angles are true."""
    return 1.12 * float(np.abs(scatter.ends).max()) or 1.0


def coloured_points(scatter: Scatter, colours: Colouring, row_numbers: Indices) -> list[Points]:
    return colours.observed(scatter.places, row_numbers, scatter.drawn)


def hidden_count(places: Floats, reach: float) -> int:
    """The number of observations that lie outside the plot."""
    return int(np.count_nonzero((np.abs(places) > reach).any(axis=1)))


def notices(notices: list[Notice], hidden_count: int) -> list[Notice]:
    return [*notices, *outside_the_plot(hidden_count)]
