"""A table's complete rows less their means, read in blocks that stay in the processor's cache."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, blocks, evenly_picked
from ..frames import Table
from ..rows import RowsUsed, complete_rows, require_variation
from .matrix import FEWEST_ROWS, missing_value_notices, named_columns, named_table

_CELLS_AT_ONCE, _FEWEST_AT_ONCE, _ROWS_FOR_A_CENTRE = 16_384, 256, 101
# Sds between this and its reciprocal rule out blanks, constant columns and values too large to use.
_LARGEST = 1e50


class Deviations:
    """It reads the table where it lies, so it must not outlive the call that was given that."""

    scatter: Floats
    """The sums of squares and products about the means."""

    def __init__(self, data: Table, names: Sequence[str] | None) -> None:
        table, self.names = named_table(data, names)
        self.rows = RowsUsed(np.ones(len(table), dtype=bool))
        if not (table.dtype == np.float64 and self._add_up_if_ordinary(table)):
            columns, _ = named_columns(table, self.names)
            self.rows, table = (
                complete_rows(columns, self.names, FEWEST_ROWS),
                np.transpose(columns),
            )
            require_variation(list((complete := table[self.rows.kept]).T), self.names)
            self._add_up(complete)
        self.notices = tuple(missing_value_notices(list(table.T), self.names, self.rows))

    @property
    def means(self) -> Floats:
        return self._centre + self._rest

    @property
    def sds(self) -> Floats:
        return np.sqrt(self.scatter.diagonal() / (self.rows.used - 1))

    def whole(self) -> Floats:
        return self._table - self._centre - self._rest

    def times(self, matrix: Floats) -> Floats:
        product = np.empty((self.rows.used, matrix.shape[1]))
        rest = np.tile(self._rest @ matrix, (self._block_size, 1))
        for block, shifted in self._shifted():
            np.matmul(shifted, matrix, out=product[block])
            product[block] -= rest[: len(shifted)]
        return product

    def _add_up_if_ordinary(self, table: Floats) -> bool:
        """The sums show whether anything is amiss, which spares a search of each column."""
        if not np.isnan(table[:_ROWS_FOR_A_CENTRE]).any() and self._sums_are_ordinary(table):
            return True
        self.rows = RowsUsed(~np.asarray(np.isnan(table).any(axis=1)))
        is_huge = (np.abs(table[~self.rows.kept]) > _LARGEST).any()
        return not is_huge and self._sums_are_ordinary(table[self.rows.kept])

    def _sums_are_ordinary(self, table: Floats) -> bool:
        if len(table) < FEWEST_ROWS:
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            self._add_up(table)
            sds, sizes = self.sds, np.abs(self.means)
        return bool(((sds > 1 / _LARGEST) & (sds < _LARGEST) & (sizes < _LARGEST)).all())

    def _add_up(self, table: Floats) -> None:
        count, width = table.shape
        # Sums about a value near the middle lose no digits to an offset, however large.
        some = np.sort(table[evenly_picked(count, _ROWS_FOR_A_CENTRE)], axis=0)
        self._table, self._centre = table, some[len(some) // 2]
        self._block_size = min(max(_CELLS_AT_ONCE // width, _FEWEST_AT_ONCE), count)
        sums, products, ones = np.zeros(width), np.zeros((width, width)), np.ones(self._block_size)
        for _, shifted in self._shifted():
            sums += ones[: len(shifted)] @ shifted
            products += shifted.T @ shifted
        self._rest = sums / count
        self.scatter = products - np.outer(sums, sums) / count

    def _shifted(self) -> Iterator[tuple[slice, Floats]]:
        """Each block less the centre, in an array that the next block overwrites."""
        # In the table's own layout, the subtraction is one long loop and not one for each row.
        centres, shifted = (np.empty_like(self._table[: self._block_size]) for _ in range(2))
        centres[:] = self._centre
        for block in blocks(len(self._table), self._block_size):
            size = len(rows := self._table[block])
            yield block, np.subtract(rows, centres[:size], out=shifted[:size])
