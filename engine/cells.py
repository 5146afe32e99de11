"""A sample's rows in a few hundred cells along x, for matrices that could not be n × n."""

import numpy as np

from .arrays import Floats, Indices, read_only

MOST_CELLS = 640


class Cells:
    """Up to `MOST_CELLS` distinct values, each is a cell. Of more, neighbours share one."""

    def __init__(
        self, values: Floats, mass: Floats, place: Indices, bulk: tuple[float, float]
    ) -> None:
        starts = np.arange(len(values))
        if len(values) > MOST_CELLS:
            # By rank where the rows crowd, and by distance where they thin out.
            along = np.clip((values - bulk[0]) / (bulk[1] - bulk[0]), 0, 1)
            progress = (3 * starts / len(values) + along) / 4 * (MOST_CELLS - 1)
            starts = np.flatnonzero(np.diff(progress.astype(np.intp), prepend=-1))
        self.starts: Indices = read_only(starts)
        """Where each cell begins among the distinct values."""
        self.sizes: Indices = read_only(np.diff(starts, append=len(values)))
        """Its number of distinct values."""
        of_value = np.repeat(np.arange(len(starts)), self.sizes)
        self.of_row: Indices = read_only(of_value[place])
        self.mass: Floats = read_only(np.add.reduceat(mass, starts))
        beyond_first = np.add.reduceat(mass * (values - values[starts][of_value]), starts)
        self.centres: Floats = read_only(values[starts] + beyond_first / self.mass)

    def __len__(self) -> int:
        return len(self.starts)

    def sums(self, by_row: Floats) -> Floats:
        return np.bincount(self.of_row, by_row).astype(np.float64, copy=False)
