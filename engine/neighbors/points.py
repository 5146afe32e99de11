"""Columns as points to search among."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, evenly_picked, read_only
from ..errors import require_positive
from ..lazy import cached_property
from ..multivariate.matrix import centred_complete, named_columns
from ..multivariate.ordering import lexical_order
from ..rows import RowsUsed


@dataclass(frozen=True, eq=False)
class Standardised(Result):
    """Complete rows in sds from the means, so that no column's units decide what is near."""

    rows: RowsUsed
    values: Floats
    """Of every row used."""
    used: Indices
    """The positions of `points` among the rows used."""

    @cached_property
    def points(self) -> Floats:
        """The rows to build an index on."""
        return read_only(self.values[self.used])

    @property
    def given(self) -> Indices:
        """The positions of `points` among the rows given, blanks included."""
        return np.flatnonzero(self.rows.kept)[self.used]


def standardise(
    data: ArrayLike, names: Sequence[str] | None = None, *, most: int | None = None
) -> Standardised:
    """The sds have the divisor n - 1.

    Of over `most` rows, `points` keeps that many, evenly spaced in the order of the last column.

    >>> found = standardise([[1, 30], [np.nan, 0], [2, 10], [3, 20]], most=2)
    >>> found.points.tolist(), found.given
    ([[-1.0, 1.0], [0.0, -1.0]], array([0, 2]))
    """
    centred, rows = centred_complete(*named_columns(data, names, least=1))
    used = np.arange(rows.used)
    if most is not None and rows.used > most:
        require_positive("most", most)
        used = np.sort(lexical_order(centred)[evenly_picked(rows.used, most)])
    return Standardised(rows, centred.T / centred.std(axis=1, ddof=1), used)
