"""The search for the orthogonal rotation with the highest criterion, from several starts at once.

The criterion's `gamma` is 1 for varimax and 0 for quartimax.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices

_MOST_PASSES, _NEAR, _SETTLED, _FLAT = 500, 0.1, 1e-10, 1e-6


def criterion(matrix: Floats, gamma: float = 1) -> Floats:
    squares = matrix**2
    return np.asarray(
        ((squares**2).mean(axis=-2) - gamma * squares.mean(axis=-2) ** 2).sum(axis=-1)
    )


def best_angle(points: NDArray[np.complex128], gamma: float = 1) -> Floats:
    """Kaiser's closed form, with each row's two loadings as one complex number."""
    squares = points * points
    total = squares.sum(axis=-1)
    pull = np.vecdot(squares.conj(), squares) - gamma / points.shape[-1] * total * total
    is_flat = np.abs(pull) <= 1e-14 * np.vecdot(squares, squares).real
    return np.where(is_flat, 0.0, np.arctan2(pull.imag, pull.real) / 4)


def best_rotation(rows: Floats, starts: Floats, gamma: float) -> Floats:
    """Return the rotation matrix with the highest criterion.

    Sweeps over the planes bring each start near a maximum, and Newton's method finishes.
    """
    # Each rotation matrix is stacked under its loadings, so that one step updates both.
    stacked = np.concatenate([rows @ starts, starts], axis=1)
    (count, size), largest = rows.shape, np.inf
    rounds = _rounds(size)
    for _ in range(_MOST_PASSES if size > 1 else 0):
        if largest < _NEAR and (skew := _newton_step(stacked[:, :count], gamma)) is not None:
            cayley = np.linalg.solve(np.eye(size) - skew / 2, np.eye(size) + skew / 2)
            stacked, largest = stacked @ cayley, np.abs(skew).max()
        else:
            largest = max(_rotate_planes(stacked, count, planes, gamma) for planes in rounds)
        if largest < _SETTLED:
            break
    return np.asarray(stacked[np.argmax(criterion(stacked[:, :count], gamma).round(10)), count:])


def _rounds(size: int) -> list[tuple[Indices, Indices]]:
    """Group all planes into rounds. Those of a round share no factor, so they rotate together."""
    seats = size - 1 + size % 2
    away = np.arange(size % 2, (seats + 1) // 2)
    return [
        ((turn + away) % seats, np.where(away, (turn - away) % seats, seats))
        for turn in range(seats)
    ]


def _rotate_planes(
    stacked: Floats, count: int, planes: tuple[Indices, Indices], gamma: float
) -> float:
    """Rotate each plane to its exact optimum, in place, and return the largest angle."""
    by_factor, (firsts, seconds) = stacked.transpose(2, 0, 1), planes
    points = by_factor[firsts] + 1j * by_factor[seconds]
    angles = best_angle(points[..., :count], gamma)
    points *= np.exp(-1j * angles)[..., None]
    by_factor[firsts], by_factor[seconds] = points.real, points.imag
    return float(np.abs(angles).max())


def _newton_step(loadings: Floats, gamma: float) -> Floats | None:
    """Each start's angles in all planes, as a skew matrix. None unless all are near a peak."""
    starts, count, size = loadings.shape
    products, squares = loadings.mT @ loadings, loadings * loadings
    level = gamma * squares.mean(axis=1, keepdims=True)
    pull = loadings.mT @ (loadings * (squares - level))
    # For each factor, the criterion's curvature as the other factors are mixed into it.
    bends = (loadings.mT[:, None] * (3 * squares - level).mT[:, :, None]) @ loadings[:, None]
    bends -= 2 * gamma / count * products[..., None] * products[:, :, None]
    bends -= (pull + pull.mT)[:, None] / 2

    firsts, seconds = np.nonzero(np.tri(size, k=-1))
    planes = np.eye(size)[firsts, :, None] * np.eye(size)[seconds, None]
    planes = planes - planes.mT
    flat = planes.reshape(len(planes), -1)
    curvature = -flat @ (bends @ planes.T).transpose(0, 2, 1, 3).reshape(starts, size**2, -1)
    try:
        np.linalg.cholesky(curvature - _FLAT * np.eye(len(planes)))
    except np.linalg.LinAlgError:
        return None
    angles = np.linalg.solve(curvature, flat @ pull.reshape(starts, -1, 1))
    return (angles.mT @ flat).reshape(pull.shape) if np.abs(angles).max() < _NEAR else None
