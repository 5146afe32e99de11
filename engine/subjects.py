"""Which rows were measured on the same subject."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from .arrays import Floats, Indices, read_only
from .categories import categories
from .cells import Cells
from .errors import Refusal, quoted
from .rows import RowsUsed

FEWEST_SUBJECTS = 3


class Subjects:
    """From a label for each row given. A row whose label is blank is a subject by itself."""

    def __init__(self, labels: ArrayLike, rows: RowsUsed, name: str = "subject") -> None:
        given = np.asarray(labels)
        if given.shape != rows.kept.shape:
            raise Refusal(
                f"{quoted(name)} must have one value for each of {len(rows.kept):,} rows."
            )
        codes = (given if given.dtype.kind in "iuf" else categories(given).codes)[rows.kept]
        self.name = name
        self.of_row: Indices = read_only(np.unique(codes, return_inverse=True, equal_nan=False)[1])
        """The number of each row's subject, for the rows used."""
        self.sizes: Indices = read_only(np.bincount(self.of_row))

    def __len__(self) -> int:
        return len(self.sizes)

    def described(self) -> str:
        return f"correlated within the {len(self):,} subjects of {quoted(self.name)}"

    @property
    def effective_count(self) -> float:
        """Kish's count: as many subjects of equal size would give a mean as precise."""
        return float(len(self.of_row) ** 2 / (self.sizes**2).sum())

    def require_enough(self) -> None:
        if len(self) < FEWEST_SUBJECTS:
            raise Refusal(
                f"To measure how subjects differ takes at least {FEWEST_SUBJECTS} of them, and "
                f"{quoted(self.name)} has {len(self)}. Choose another column, or no subject."
            )

    def sums(self, by_row: Floats, cells: Cells) -> csr_array:
        """A quantity added up for each subject in each cell: subjects by cells."""
        return csr_array((by_row, (self.of_row, cells.of_row)), (len(self), len(cells)))
