"""The projection of two variables onto a line at any angle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result
from .pca import PrincipalComponents


@dataclass(frozen=True, eq=False)
class Projection(Result):
    """For each angle, the variance along the direction and across it. They add up to the same."""

    along: Floats
    across: Floats


def projection(pair: PrincipalComponents, degrees: ArrayLike) -> Projection:
    """Split the variance at each angle, measured anticlockwise from the first column's axis."""
    cosines = _unit(degrees) @ pair.directions
    along = cosines**2 @ pair.variances
    return Projection(along, np.maximum(pair.variances.sum() - along, 0))


def first_angle(pair: PrincipalComponents) -> float:
    """The angle of the first component, from -90 to 90 degrees."""
    x, y = pair.directions[:, 0]
    return float((np.degrees(np.arctan2(y, x)) + 90) % 180 - 90)


def projected_points(
    pair: PrincipalComponents, degrees: float, rows: Indices
) -> tuple[Floats, Floats]:
    """Some rows on the analysed scale, and the nearest places to them on the direction."""
    places, unit = pair.scores[rows] @ pair.directions.T, _unit(degrees)
    return places, places @ unit.T @ unit


def projected_coordinates(pair: PrincipalComponents, degrees: float) -> Floats:
    """Each row's place along the direction, and its signed distance from it, to the left."""
    return pair.scores @ (_unit([degrees, degrees + 90]) @ pair.directions).T


def _unit(degrees: ArrayLike) -> Floats:
    radians = np.radians(np.ravel(degrees))
    return np.column_stack([np.cos(radians), np.sin(radians)])
