"""The setting that holds the selected rows, and where they are in the prepared table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...datasets import RowSet, Table
from ...engine.arrays import Mask
from .settings import Setting


class Selection(Setting[RowSet]):
    """A set of rows, or None if no row is selected. No fit depends on it."""

    @property
    def expects(self) -> str:
        return "row numbers, such as 3,7-9"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, RowSet)

    def parse(self, texts: Sequence[str]) -> Any:
        return RowSet.parse(",".join(filter(None, texts))) or None

    def from_value(self, value: Any) -> Any:
        if value is None or isinstance(value, RowSet):
            return value or None
        if isinstance(value, str):
            return self.parse([value])
        try:
            return RowSet(value) or None
        except TypeError:
            raise self._refusal(str(value)) from None


def selected_among_rows(table: Table, selection: RowSet | None) -> Mask:
    """Return which rows of the prepared table are selected. It reads its inputs as a stage does."""
    if not selection:
        return np.zeros(table.rows, dtype=bool)
    if table.origins is None:
        return selection.among_first(table.rows)
    return selection.holds(table.row_numbers(np.arange(table.rows)))
