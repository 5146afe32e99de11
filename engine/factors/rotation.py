"""Orthogonal rotations. They change the loadings, and nothing that the model predicts."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, as_floats
from ..errors import Refusal, counted
from ..multivariate.loadings import Loadings
from .orthomax import best_angle, best_rotation, criterion

_STARTS = 8

Plane = tuple[int, int]
"""Two factors, counted from 0."""


def turned(loadings: Loadings, degrees: float, plane: Plane = (0, 1)) -> Loadings:
    """Rotate the axes of two factors anticlockwise, keeping their order and their signs."""
    if loadings.oblique is not None:
        raise Refusal(
            "Only uncorrelated factors can be rotated manually. Start from varimax, or from the "
            "unrotated factors."
        )
    matrix = loadings.matrix.copy()
    point = _in_plane(matrix, plane) * np.exp(-1j * np.radians(degrees))
    matrix[:, plane[0]], matrix[:, plane[1]] = point.real, point.imag
    return replace(loadings, matrix=matrix)


def varimax(loadings: Loadings, *, kaiser: bool = True) -> Loadings:
    """The rotation that maximises `varimax_criterion`, so that each factor has few columns.

    With `kaiser`, every column of the table counts equally, whatever its communality.
    """
    return _orthomax(loadings.uncorrelated(), kaiser, gamma=1)


def quartimax(loadings: Loadings, *, kaiser: bool = True) -> Loadings:
    """The rotation with the largest sum of fourth powers, so that each column has few factors."""
    return _orthomax(loadings.uncorrelated(), kaiser, gamma=0)


def random_rotations(size: int, count: int) -> Floats:
    """Return reproducible rotations to start a search from. The first is the identity."""
    rotations = np.linalg.qr(np.random.RandomState(0).standard_normal((count, size, size))).Q
    rotations[0] = np.eye(size)
    return rotations


def row_lengths(loadings: Loadings, kaiser: bool) -> Floats:
    """What Kaiser normalisation divides each column's loadings by; without it, 1."""
    lengths = np.sqrt(loadings.communalities)[:, None]
    return np.where(kaiser & (lengths > 1e-12 * np.sqrt(loadings.variances)[:, None]), lengths, 1)


def _orthomax(loadings: Loadings, kaiser: bool, gamma: float) -> Loadings:
    rows = _weighted(loadings, kaiser)
    rotation = best_rotation(
        rows / np.abs(rows).max(), random_rotations(loadings.factors, _STARTS), gamma
    )
    return replace(loadings, matrix=loadings.matrix @ rotation).arranged()


def varimax_criterion(loadings: Loadings, *, kaiser: bool = True) -> float:
    """The variance of the squared loadings on each factor, added over the factors."""
    return float(criterion(_weighted(loadings, kaiser)))


def varimax_by_angle(
    loadings: Loadings, degrees: ArrayLike, plane: Plane = (0, 1), *, kaiser: bool = True
) -> Floats:
    """The varimax criterion after rotating one plane by each angle."""
    return np.array(
        [varimax_criterion(turned(loadings, d, plane), kaiser=kaiser) for d in as_floats(degrees)]
    )


def varimax_angle(loadings: Loadings, plane: Plane = (0, 1), *, kaiser: bool = True) -> float:
    """The angle in one plane, between -90 and 90 degrees, with the highest varimax criterion.

    Two such angles lie a right angle apart. This is the one that leaves more on the first axis.
    """
    degrees = float(np.degrees(best_angle(_in_plane(_weighted(loadings, kaiser), plane))))
    squares = turned(loadings, degrees, plane).sums_of_squares
    return degrees if squares[plane[0]] >= squares[plane[1]] else degrees - np.copysign(90, degrees)


def _in_plane(matrix: Floats, plane: Plane) -> NDArray[np.complex128]:
    size = matrix.shape[1]
    if plane[0] == plane[1] or not all(0 <= axis < size for axis in plane):
        raise Refusal(
            "A manual rotation needs two different factors, and the model has "
            f"{counted(size, 'factor')}."
        )
    return matrix[:, plane[0]] + 1j * matrix[:, plane[1]]


def _weighted(loadings: Loadings, kaiser: bool) -> Floats:
    return loadings.matrix / row_lengths(loadings, kaiser)
