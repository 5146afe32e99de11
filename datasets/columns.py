"""The two kinds of column: numbers or dates, and text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..engine.arrays import MS_A_DAY, Floats, Mask, Result
from ..engine.lazy import cached_property
from .groups import MOST_GROUPS, Groups
from .names import is_named_like_an_id
from .questions import Question

_ROWS_SAMPLED = 5000
UNNAMED_FIRST = "column 1"
_MOST_UNEVENNESS = 0.3


@dataclass(frozen=True, eq=False)
class Column(Result):
    """Numbers with NaN for blanks. Dates are days since 1970-01-01."""

    name: str
    values: Floats
    is_date: bool = False
    unit: str = ""
    about: str = ""
    """The file's description of the column, such as an SPSS variable's label."""
    value_labels: Mapping[float, str] = field(default_factory=dict)
    words: "Text | None" = None
    """The cells as they were written, if they may be keys like 01230 or 1.10."""
    lacks_century: bool = False
    """Whether its latest date was written with a year of two digits."""
    is_time: bool = False
    """Whether it holds durations or times of day."""
    altered: Mapping[str, Any] = field(default_factory=dict)
    """For each option of the reader, the cells that it changed, as they were written."""

    @property
    def label(self) -> str:
        name = f"{self.name}: {self.about}" if self.about else self.name
        return f"{name} ({self.unit})" if self.unit else name

    @cached_property
    def is_blank(self) -> Mask:
        return np.isnan(self.values)

    @cached_property
    def levels(self) -> int:
        """The number of distinct values, counted on an evenly spaced sample of a long column."""
        present = self.values[~self.is_blank]
        sample = np.unique(present[:: len(present) // _ROWS_SAMPLED + 1])
        return len(sample) if len(sample) != 1 else 1 + int(present.min() < present.max())

    @cached_property
    def groups(self) -> Groups | None:
        """A group for each value, if there are a few."""
        return (
            replace(self, words=None).as_text().groups if 1 < self.levels <= MOST_GROUPS else None
        )

    @cached_property
    def is_mostly_blank(self) -> bool:
        return bool(self.is_blank.mean() > 0.5)

    @cached_property
    def is_whole(self) -> bool:
        return not self.is_date and not (np.floor(self.values) < self.values).any()

    @cached_property
    def repeats_evenly(self) -> bool:
        """Whether its values are whole and about equally common, as ids are and counts are not."""
        sizes = pd.Series(self.values).value_counts().to_numpy() if self.is_whole else np.ones(1)
        return are_about_equal(sizes)

    @cached_property
    def comes_in_runs(self) -> bool:
        """Whether its values are whole, and the rows with each value follow one another."""
        starts = np.append(True, self.values[1:] != self.values[:-1])
        return self.is_whole and pd.Index(self.values[starts]).is_unique

    @cached_property
    def is_counter(self) -> bool:
        """Whether it merely numbers the rows, or is named like an identifier."""
        if self.is_date or is_named_like_an_id(self.name):
            return not self.is_date
        values = self.values
        if self.name == UNNAMED_FIRST and (values == values.round()).all():
            return len(np.unique(values)) == len(values)  # the row names of R, or pandas' index
        return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())

    def spelled(self, values: Floats) -> list[str]:
        """Return values of this column as text: their labels, or else all their digits."""
        if self.is_date:
            return np.datetime_as_string(_as_datetimes(values), unit="auto").tolist()  # type: ignore[no-any-return]
        return [self.value_labels.get(value) or f"{value:z.15g}" for value in values.tolist()]

    def as_text(self) -> "Text":
        if self.words:
            return replace(self.words, about=self.about)
        codes, values = pd.factorize(self.values, sort=True)
        same, labels = pd.factorize(pd.Index(self.spelled(values), dtype="str"))
        cells = pd.Categorical.from_codes(np.append(same, -1)[codes], labels)
        return Text(self.name, cells, "its type was set to text", about=self.about)

    def for_pandas(self) -> NDArray[Any]:
        return _as_datetimes(self.values) if self.is_date else self.values

    def for_export(self) -> Any:
        """Whole numbers that may be keys keep their zeros and their digits."""
        is_whole = not (np.floor(self.values) < self.values).any()
        return (
            self.words.cells if self.words and is_whole and not self.is_time else self.for_pandas()
        )

    def among(self, rows: Mask) -> "Column":
        return replace(self, values=self.values[rows], words=self.words and self.words.among(rows))


@dataclass(frozen=True, eq=False)
class Text:
    """A column of text. Its categories are in the order in which groups are shown."""

    name: str
    cells: pd.Categorical
    reason: str = "it holds words"
    """Why it counts as text."""
    about: str = ""
    question: Question | None = None
    """If the column is ambiguous, the question whose answer can make it numbers or dates."""
    altered: Mapping[str, Any] = field(default_factory=dict)
    """For each option of the reader, the cells that it decides about."""

    @property
    def is_blank(self) -> Mask:
        return np.asarray(self.cells.codes < 0)

    @property
    def levels(self) -> int:
        return len(self.cells.categories)

    @cached_property
    def groups(self) -> Groups | None:
        if self.question or not 1 < self.levels <= MOST_GROUPS:
            return None
        return Groups(self.name, tuple(self.cells.categories), self.cells.codes.astype(np.intp))

    def for_pandas(self) -> pd.Categorical:
        return self.cells

    def among(self, rows: Mask) -> "Text":
        return replace(self, cells=self.cells[rows].remove_unused_categories())


def are_about_equal(sizes: NDArray[Any]) -> bool:
    """Whether groups of these sizes have several rows each, and about the same number."""
    return bool(sizes.mean() >= 2 and sizes.std() < _MOST_UNEVENNESS * sizes.mean())


def _as_datetimes(days: Floats) -> NDArray[np.datetime64]:
    return np.round(days * MS_A_DAY).astype("datetime64[ms]")
