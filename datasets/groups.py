"""A grouping of the rows by a column that has few distinct values."""

from dataclasses import dataclass

import numpy as np

from ..engine.arrays import Indices, Mask, Result

MOST_GROUPS = 12


@dataclass(frozen=True, eq=False)
class Groups(Result):
    """For each row, the position of its group among `labels`, or -1 for a blank."""

    name: str
    labels: tuple[str, ...]
    codes: Indices

    def among(self, rows: Mask) -> "Groups":
        """Return the groups of some rows that are not missing, without any empty group."""
        found, codes = np.unique(self.codes[rows], return_inverse=True)
        return Groups(self.name, tuple(self.labels[code] for code in found), codes)
