"""One rule for the order and the signs of components and factors."""

import numpy as np

from ..arrays import Floats

_NEAR_TIE = 1e-6


def signs(columns: Floats) -> Floats:
    """The sign that makes each column's largest entry positive. Near-ties go to the first."""
    size = np.abs(columns)
    leading = np.argmax(size >= size.max(axis=0) * (1 - _NEAR_TIE), axis=0)
    return np.where(columns[leading, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def arrangement(loadings: Floats) -> Floats:
    """The matrix that puts columns in falling order of summed squares, and fixes their signs."""
    squares = (loadings**2).sum(axis=0)
    order = np.argsort(-np.round(squares / (squares.max() or 1.0), 8), kind="stable")
    return np.asarray((np.eye(len(order)) * signs(loadings))[:, order])
