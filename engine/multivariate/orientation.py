"""The rules for the order and the signs of components and factors."""

import numpy as np

from ..arrays import Floats

_NEAR_TIE = 1e-6


def signs(columns: Floats) -> Floats:
    """The sign that makes each column's largest entry positive. Near-ties go to the first."""
    size = np.abs(columns)
    leading = np.argmax(size >= size.max(axis=0) * (1 - _NEAR_TIE), axis=0)
    return np.where(columns[leading, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def signs_by_sum(loadings: Floats) -> Floats:
    """The sign that makes each column add up to a positive number. Ties go by `signs`."""
    sums = loadings.sum(axis=0)
    is_tied = np.abs(sums) <= _NEAR_TIE * np.abs(loadings).max(axis=0)
    return np.where(is_tied, signs(loadings), np.sign(sums))


def arrangement(loadings: Floats) -> Floats:
    """The matrix that puts factors in falling order of summed squares, with positive sums."""
    squares = (loadings**2).sum(axis=0)
    order = np.argsort(-np.round(squares / (squares.max() or 1.0), 8), kind="stable")
    return np.asarray((np.eye(len(order)) * signs_by_sum(loadings))[:, order])
