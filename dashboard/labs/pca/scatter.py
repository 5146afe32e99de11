"""The observations in the plane of two components. Two views draw them."""

from dataclasses import dataclass

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, listed
from ....engine.results import Extent
from ...plots.arranging import scattered_rows
from ...shared.far_values import far_switch, stretch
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
    return [engine.extent_of(scores) for scores in places.T]


def scatter(
    shown: ShownComponents, plane: Plane, places: Floats, extents: list[Extent], far: bool
) -> Scatter:
    drawn = scattered_rows(places[:, 0], places[:, 1], extents, far=far)
    ends = [stretch(extent, far) for extent in extents]
    return Scatter(plane, [shown.label(k) for k in plane], places, drawn, ends)


def notices(
    notices: list[Notice], shown: ShownComponents, plane: Plane, extents: list[Extent], far: bool
) -> list[Notice]:
    counts = [
        f"{counted(len(extent.outliers), 'outlier')} on {shown.name(k)}"
        for k, extent in zip(plane, extents, strict=True)
        if len(extent.outliers)
    ]
    if far or not counts:
        return notices
    message = f"The plot does not show {listed(counts)}. The analysis still uses every observation."
    return [*notices, Notice("far_values", message)]
