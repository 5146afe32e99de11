"""The settings that change how plots are labelled and scaled. No result depends on them."""

import re
from collections.abc import Sequence
from typing import Any

from ...datasets import RowSet
from ...engine import Refusal
from .selection import Selection
from .settings import AnyName, Setting

LABELLING = ("label_by", "labelled")
NO_LABELS = "none"
MOST_LABELLED, _MOST_LOG_AXES = 100, 60


class LabelColumn(AnyName):
    """A column's name, or "none". An empty text leaves the choice to the table."""

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) or None


class LabelledRows(Selection):
    """The few rows whose labels are written on the plots."""

    def parse(self, texts: Sequence[str]) -> Any:
        return self._if_few(super().parse(texts))

    def from_value(self, value: Any) -> Any:
        return self._if_few(super().from_value(value))

    def _if_few(self, rows: RowSet | None) -> RowSet | None:
        if rows and len(rows) > MOST_LABELLED:
            raise Refusal(f"You can pin up to {MOST_LABELLED} labels, not {len(rows):,}.")
        return rows


class AxisNames(Setting[Sequence[str]]):
    """Axes of plots, each as PLOT.x or PLOT.y."""

    @property
    def expects(self) -> str:
        return "a plot’s name and an axis, such as fit.x, with the setting repeated for each"

    def accepts(self, value: Any) -> bool:
        names = (re.fullmatch(r"[\w-]{1,40}\.[xy]", name) for name in value)
        return len(value) <= _MOST_LOG_AXES and all(names)

    def parse(self, texts: Sequence[str]) -> Any:
        if not self.accepts(names := tuple(dict.fromkeys(filter(None, texts)))):
            raise self._refusal(", ".join(names))
        return names or None

    def to_texts(self, value: Any) -> list[str]:
        return list(value)
