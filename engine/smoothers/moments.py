"""Local fits from their windows' moments: quick, but only for windows that are well filled."""

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Floats, Mask

# With its rows further off than this many sds, a window hangs on the kernel's tail.
_FURTHEST_ROWS = 2.0


class Windows(ABC):
    """Kernel-weighted sums around some points, in powers of the distance in kernel sds."""

    least_pivot: float
    """The least mean square of a power that the lower ones may leave unexplained."""

    @abstractmethod
    def moments(self, binned: Floats, count: int) -> Floats:
        """Return the first `count` moments, with a row for each. The kernel's peak counts as 1."""

    def are_filled(self, total: Floats, binned: Floats) -> Mask:
        """Return which windows have enough weight for their moments to be accurate."""
        return total > 0


class Bins(ABC):
    """A few points that summarise all of a sample's values, for one family's kernel."""

    @abstractmethod
    def binned(self, by_row: Floats | None, count: int) -> Floats:
        """Sum the weight times `by_row`, or the weight alone, for `count` moments."""

    @abstractmethod
    def windows(self, at: Floats) -> Windows: ...


class MomentSystem:
    """The normal equations at each point. Where they would lose digits, the answers are NaN."""

    def __init__(self, windows: Windows, masses: Floats, degree: int) -> None:
        self._windows, size = windows, degree + 1
        moments = windows.moments(masses, max(2 * degree + 1, 3))
        total = moments[0]
        sound = windows.are_filled(total, masses) & (moments[2] < _FURTHEST_ROWS**2 * total)
        # Gauss-Jordan elimination, of all the systems at once, against the first unit vector.
        rows = np.zeros((size, size + 1, len(total)))
        rows[:, :size], rows[0, size] = moments[np.add.outer(range(size), range(size))], 1
        for power in range(size):
            sound &= rows[power, power] > windows.least_pivot * total
            rest = rows[:, power + 1 :]
            row = rest[power] / np.where(sound, rows[power, power], np.nan)
            rest -= rows[:, power, None] * row
            rest[power] = row
        self._shares = rows[:, size]

    @property
    def own_weight(self) -> Floats:
        """The weight that a row of mass 1 at the point itself gets."""
        return np.array(self._shares[0])

    def values(self, sums: Floats) -> Floats:
        """Return the fitted values, from the binned weight times y."""
        moments = self._windows.moments(sums, len(self._shares))
        return np.asarray((self._shares * moments).sum(axis=0))


def shifted(moments: Floats, by: Floats) -> Floats:
    """Convert moments of d, with a row for each power, to moments of d + `by`."""
    moved = moments.copy()
    for power in range(1, len(moments)):
        moved[power:] += by * moved[power - 1 : -1]
    return moved
