"""Settings that hold a set of rows, and where the selected rows are in the prepared table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...datasets import RowSet, Table
from ...engine.arrays import Mask
from .settings import Setting

_OF_THE_FILE = ("data", "file", "sheet", "separator", "header", "totals")
_OF_THE_DRAW = ("n", "seed", "design", "noise_kind", "mixture")
"""A change of these draws new observations. The other settings move those that were drawn."""


class Selection(Setting[RowSet]):
    """A set of rows, or None. It is cleared whenever its numbers may stand for other rows."""

    def __init__(self, label: str, doc: str, **rest: Any) -> None:
        super().__init__(label, doc, section="plot", follows=[*_OF_THE_FILE, *_OF_THE_DRAW], **rest)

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
