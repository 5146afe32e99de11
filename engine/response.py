"""A response on a sample's rows, and what every fit to it starts from."""

from functools import cached_property

import numpy as np

from .arrays import Floats, read_only


class Response:
    """The y of the rows used. A sample keeps its latest, so a refit need not pass over the rows."""

    def __init__(self, y: Floats, weights: Floats, given: Floats | None = None) -> None:
        self.y, self._weights, self._given = y, weights, given
        self.sums: Floats | None = None
        """Weight times `centred`, at each distinct value."""
        self.tree_sums: Floats | None = None

    def came_from(self, column: object) -> bool:
        """Judged by the bits, as the caller may have changed the array, and NaN equals nothing."""
        return (
            self._given is not None
            and type(column) is np.ndarray
            and column.dtype == np.float64
            and np.array_equal(column.view(np.int64), self._given.view(np.int64))
        )

    # Smoothers keep constants, so centring changes nothing, but spares a large offset's digits.
    @cached_property
    def level(self) -> float:
        return float(np.average(self.y, weights=self._weights))

    @cached_property
    def centred(self) -> Floats:
        return read_only(self.y - self.level)

    def is_centred_in(self, by_row: Floats) -> bool:
        return by_row is vars(self).get("centred")
