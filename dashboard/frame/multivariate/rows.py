"""Rows that are not in the table."""

from dataclasses import dataclass

from ....engine import Rows


@dataclass(frozen=True, eq=False)
class RowsElsewhere(Rows):
    """Those behind a correlation matrix, or of a simulated shape.

    `kept` still runs over the table's own rows, so that it can stand beside them.
    """

    count: int

    @property
    def used(self) -> int:
        return self.count

    @property
    def dropped(self) -> int:
        return 0
