"""Orthogonal rotations. They change the loadings, and nothing that the model predicts."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, as_floats
from ..errors import Refusal, counted
from .factor import Loadings
from .orientation import arrangement

_STARTS = 8
_MOST_SWEEPS = 500
_SETTLED = 1e-10

Plane = tuple[int, int]
"""Two factors, counted from 0."""


def turned(loadings: Loadings, degrees: float, plane: Plane = (0, 1)) -> Loadings:
    """Turn two factors' axes anticlockwise. Order and signs are left alone, so nothing flips."""
    matrix = loadings.matrix.copy()
    point = _in_plane(matrix, plane) * np.exp(-1j * np.radians(degrees))
    matrix[:, plane[0]], matrix[:, plane[1]] = point.real, point.imag
    return replace(loadings, matrix=matrix)


def varimax(loadings: Loadings, *, kaiser: bool = True) -> Loadings:
    """The rotation that maximises `varimax_criterion`.

    Each plane is turned to its exact optimum in turn, from several starts. With `kaiser`, every
    column of the table counts equally, whatever its communality.
    """
    rows, size = _weighted(loadings, kaiser), loadings.factors
    starts = np.linalg.qr(np.random.RandomState(0).standard_normal((_STARTS, size, size))).Q
    starts[0] = np.eye(size)
    # The rotations ride along under the loadings, so that one turn moves both.
    stacked = np.concatenate([rows @ starts, starts], axis=1)
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for first, second in combinations(range(size), 2):
            point = stacked[..., first] + 1j * stacked[..., second]
            angle = _best_angle(point[:, : len(rows)])
            point *= np.exp(-1j * angle)[:, None]
            stacked[..., first], stacked[..., second] = point.real, point.imag
            largest = max(largest, np.abs(angle).max())
        if largest < _SETTLED:
            break
    best = np.argmax(_criterion(stacked[:, : len(rows)]).round(10))
    matrix = loadings.matrix @ stacked[best, len(rows) :]
    return replace(loadings, matrix=matrix @ arrangement(matrix))


def varimax_criterion(loadings: Loadings, *, kaiser: bool = True) -> float:
    """The variance of the squared loadings on each factor, added over the factors."""
    return float(_criterion(_weighted(loadings, kaiser)))


def criterion_by_angle(
    loadings: Loadings, degrees: ArrayLike, plane: Plane = (0, 1), *, kaiser: bool = True
) -> Floats:
    """The varimax criterion after turning one plane by each angle."""
    return np.array(
        [varimax_criterion(turned(loadings, d, plane), kaiser=kaiser) for d in as_floats(degrees)]
    )


def varimax_angle(loadings: Loadings, plane: Plane = (0, 1), *, kaiser: bool = True) -> float:
    """The turn of one plane, between -90 and 90 degrees, with the highest varimax criterion.

    Two such turns lie a right angle apart. This is the one that leaves more on the first axis.
    """
    degrees = float(np.degrees(_best_angle(_in_plane(_weighted(loadings, kaiser), plane))))
    squares = turned(loadings, degrees, plane).sums_of_squares
    return degrees if squares[plane[0]] >= squares[plane[1]] else degrees - np.copysign(90, degrees)


def _in_plane(matrix: Floats, plane: Plane) -> NDArray[np.complex128]:
    size = matrix.shape[1]
    if plane[0] == plane[1] or not all(0 <= axis < size for axis in plane):
        raise Refusal(
            f"A turn needs two different factors, and the model has {counted(size, 'factor')}."
        )
    return matrix[:, plane[0]] + 1j * matrix[:, plane[1]]


def _weighted(loadings: Loadings, kaiser: bool) -> Floats:
    lengths = np.sqrt(loadings.communalities)[:, None]
    return loadings.matrix / np.where(lengths > 1e-12, lengths, 1) if kaiser else loadings.matrix


def _criterion(matrix: Floats) -> Floats:
    return np.asarray((matrix**2).var(axis=-2).sum(axis=-1))


def _best_angle(points: NDArray[np.complex128]) -> Floats:
    """Kaiser's closed form, with each row's two loadings as one complex number."""
    squares = points * points
    pull = (squares * squares).mean(axis=-1) - squares.mean(axis=-1) ** 2
    return np.where(np.abs(pull) > 1e-14 * np.abs(squares).max() ** 2, np.angle(pull) / 4, 0.0)
