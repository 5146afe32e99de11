"""A response on a sample's rows, and what every fit to it starts from."""

from typing import TypeGuard

import numpy as np

from .arrays import Floats, read_only
from .lazy import cached_property
from .runs import RunLines


class Response:
    """The y of the rows used. A sample keeps its latest, so a refit need not pass over the rows."""

    def __init__(self, y: Floats, weights: Floats) -> None:
        self.y, self._weights = y, weights
        self._given: Floats | None = None
        self.sums: Floats | None = None
        """Weight times `centred`, at each distinct value."""
        self.tree_sums: Floats | None = None
        self.run_lines: RunLines | None = None

    def remember(self, column: object, copied: Floats) -> None:
        """Note the caller's column: itself if it is locked, as a table's are, or else our copy."""
        self._given = column if _is_floats(column) and _is_locked(column) else copied

    def came_from(self, column: object) -> bool:
        if self._given is None or not _is_floats(column):
            return False
        if column is self._given:
            return _is_locked(column)
        # By the bits, since NaN equals nothing.
        return np.array_equal(column.view(np.int64), self._given.view(np.int64))

    # Smoothers keep constants, so centring changes nothing, but spares a large offset's digits.
    @cached_property
    def level(self) -> float:
        return float(self._weights @ self.y / self._weights.sum())

    @cached_property
    def centred(self) -> Floats:
        return read_only(self.y - self.level)

    @cached_property
    def total_squares(self) -> float:
        """The weighted sum of squares about the mean. It is exactly 0 if y is constant."""
        return float(self._weights @ self.centred**2) if np.ptp(self.y) else 0.0

    def is_centred_in(self, by_row: Floats) -> bool:
        return by_row is vars(self).get("centred")


def _is_floats(column: object) -> TypeGuard[Floats]:
    return type(column) is np.ndarray and column.dtype == np.float64 and column.ndim == 1


def _is_locked(column: Floats) -> bool:
    return column.base is None and not column.flags.writeable
