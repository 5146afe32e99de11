"""A table as the labs see it: named columns of numbers or dates, and what is known about them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from string import digits

import numpy as np

from ..engine import (
    FactorStructure,
    GroupShift,
    KnownCurve,
    KnownNoise,
    KnownSurface,
    NormalMixture,
    Notice,
    Refusal,
)
from ..engine.arrays import MS_A_DAY, Floats, Result
from ..engine.errors import quoted
from ..engine.multivariate.moments import symmetric
from .groups import MOST_GROUPS, Groups

Truth = NormalMixture | KnownCurve | FactorStructure | GroupShift | KnownSurface

_ROWS_GLANCED_AT, _MOST_RATINGS = 5000, 12
_IDENTIFIER = re.compile(r"(?i:(^|[_ .])id$|^(index|row|zip ?code)$)|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False)
class Column(Result):
    """Numbers with NaN for blanks. Dates are days since 1970-01-01."""

    name: str
    values: Floats
    is_date: bool = False
    unit: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @cached_property
    def levels(self) -> int:
        """The number of distinct values, as far as a spread-out glance can tell."""
        present = self.values[~np.isnan(self.values)]
        glance = np.unique(present[:: len(present) // _ROWS_GLANCED_AT + 1])
        return len(glance) if len(glance) != 1 else 1 + int(np.ptp(present) > 0)

    @cached_property
    def groups(self) -> Groups | None:
        """A group for each value, if there are a few."""
        if not 1 < self.levels <= MOST_GROUPS:
            return None
        present = ~np.isnan(self.values)
        values, codes = np.unique(self.values[present], return_inverse=True)
        if len(values) > MOST_GROUPS:
            return None
        labels = [f"{value:z.15g}" for value in values]
        if self.is_date:
            moments = np.round(values * MS_A_DAY).astype("datetime64[ms]")
            labels = np.datetime_as_string(moments, unit="auto").tolist()
        return Groups.of(self.name, labels, present, codes)

    @cached_property
    def is_mostly_blank(self) -> bool:
        return bool(np.isnan(self.values).mean() > 0.5)

    @cached_property
    def is_counter(self) -> bool:
        """Whether it merely numbers the rows, or is named like an identifier."""
        counts = len(self.values) > 2 and bool((np.diff(self.values) == 1).all())
        named_so = bool(_IDENTIFIER.search(self.name))
        return not self.is_date and (named_so or (counts and self.values[0] in (0, 1)))


@dataclass(frozen=True)
class Suggestion:
    """The columns worth opening on."""

    x: str | None = None
    y: str | None = None
    single: str | None = None
    columns: Sequence[str] = ()
    factors: int | None = None
    pair: Sequence[str] = ()
    """Two columns whose joint density is worth seeing."""
    left: Sequence[str] = ()
    right: Sequence[str] = ()
    groups: Sequence[str] = ()
    response: str | None = None
    """That of a model, if it is not `y`."""
    predictors: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, all of one length."""

    title: str
    rows: int
    columns: Mapping[str, Column]
    text_columns: Mapping[str, str] = field(default_factory=dict)
    """The other columns' names, each with the reason why it counts as text."""
    about: str = ""
    credit: str = ""
    suggested: Suggestion = Suggestion()
    truth: Truth | None = None
    notices: tuple[Notice, ...] = ()
    noise: KnownNoise | None = None
    """That around a known curve."""
    text_groups: Mapping[str, Groups] = field(default_factory=dict)
    """The text columns that have a few values."""
    row_names: Sequence[str] = ()
    """The first text column that tells every row from the others."""

    def column(self, name: str) -> Column:
        """A column of numbers or dates, or a refusal that says why there is none."""
        if name not in self.columns:
            raise Refusal(self.why_not(name))
        return self.columns[name]

    def why_not(self, name: str) -> str:
        """Why a name is not among the columns of numbers or dates."""
        if name in self.text_columns:
            return f"{quoted(name)} is read as text, because {self.text_columns[name]}."
        return f"{quoted(self.title)} has no column {quoted(name)}; it has {quoted(*self.columns)}."

    @cached_property
    def groupings(self) -> Mapping[str, Groups]:
        """The columns that can put the rows in groups, those of text first."""
        numbered = {name: c.groups for name, c in self.columns.items() if c.groups}
        return {**self.text_groups, **numbered}

    def groups(self, name: str) -> Groups:
        """A column as groups, or a refusal that says why it makes none."""
        if name not in self.groupings:
            raise Refusal(self.why_no_groups(name))
        return self.groupings[name]

    def why_no_groups(self, name: str) -> str:
        if name in self.columns or name in self.text_columns:
            return f"To make groups, {quoted(name)} must have 2 to {MOST_GROUPS} different values."
        return f"{quoted(self.title)} has no column {quoted(name)}."

    def matrix(self, names: Sequence[str]) -> Floats:
        """The named columns side by side."""
        values = [self.column(name).values for name in names]
        return np.reshape(values, (len(names), self.rows)).T

    @cached_property
    def is_matrix(self) -> bool:
        """Whether it holds its columns' correlations or covariances, and not rows of data."""
        if not self.rows == len(self.columns) > 2:
            return False
        is_labelled_so = list(self.row_names) == list(self.columns)
        return is_labelled_so or symmetric(self.matrix(list(self.columns))) is not None

    def first_items(self) -> list[str]:
        """`first_columns`; but where most are ratings, only those: not age or sex."""
        names = self.first_columns()
        ratings = [name for name in names if 2 < self.columns[name].levels <= _MOST_RATINGS]
        is_questionnaire = (
            len(ratings) >= max(5, 2 * len(names) / 3) and self.rows > 3 * _MOST_RATINGS
        )
        return ratings if is_questionnaire and not self.is_matrix else names

    def first_single(self) -> str | None:
        """The column whose distribution is most likely to be of interest."""
        return self.suggested.single or next(iter(self._measurements()), None) or self.first_x()

    def first_x(self, beside: str | None = None) -> str | None:
        """A predictor: time if there is any, or else the first measurement."""
        dates = [name for name, column in self.columns.items() if column.is_date]
        measured = self._measurements()
        # With one measurement, the row number is a better x than nothing.
        names = [self.suggested.x, *dates, *measured[:-1], *self._varying(), *self.columns]
        if len(measured) == 1 and len(self._varying()) > 1:
            beside = beside or measured[0]
        return next((name for name in names if name not in (None, beside)), None)

    def first_y(self, beside: str | None = None) -> str | None:
        """A response: the last measurement, where tables usually keep it."""
        names = [self.suggested.y, *self._measurements()[::-1], *self._varying(), *self.columns]
        return next((name for name in names if name not in (None, beside)), None)

    def first_columns(self) -> list[str]:
        """The columns to analyse together: all that vary, but for dates and row numbers."""
        if self.is_matrix:
            return list(self.columns)
        chosen = [column.name for column in self._plain()]
        return list(self.suggested.columns) or (chosen if len(chosen) > 1 else self._varying())

    @cached_property
    def responses(self) -> Sequence[str]:
        """Columns of numbers, and those of text that have two values."""
        return [
            *self.columns,
            *(n for n, groups in self.text_groups.items() if len(groups.labels) == 2),
        ]

    def first_predictors(self, response: str | None) -> list[str]:
        """The columns to analyse together, and then those of text that make groups."""
        dates = [name for name, column in self.columns.items() if column.is_date]
        names = self.suggested.predictors or [*dates, *self.first_columns(), *self.text_groups]
        return [name for name in dict.fromkeys(names) if name != response]

    def first_sets(self) -> tuple[Sequence[str], Sequence[str]]:
        """Two sets of columns: the first two families like a1, a2 and b1, b2, or else halves."""
        if self.suggested.left:
            return self.suggested.left, self.suggested.right
        names = self.first_columns()
        families = [list(same) for _, same in groupby(names, lambda name: name.rstrip(digits))]
        if len(numbered := [family for family in families if len(family) > 1]) > 1:
            return numbered[0], numbered[1]
        return names[: len(names) // 2], names[len(names) // 2 :]

    def first_design(self) -> tuple[Sequence[str], Sequence[str]]:
        """Responses, and a column that puts the rows in groups, if there is one."""
        groups = (
            self.suggested.groups
            or sorted(
                self.groupings, key=lambda name: name in self.columns and self.columns[name].levels
            )[:1]
        )
        responses = [name for name in self.first_columns() if name not in groups]
        measured = [name for name in responses if name not in self.groupings]
        return measured if len(measured) > 1 else responses, groups

    def _varying(self) -> list[str]:
        """Columns that vary. Mostly blank ones would cost most rows, and count if no others do."""
        varying = [name for name, column in self.columns.items() if column.levels > 1]
        filled = [name for name in varying if not self.columns[name].is_mostly_blank]
        return filled if len(filled) > 1 else varying

    def _plain(self) -> list[Column]:
        varying = (self.columns[name] for name in self._varying())
        return [column for column in varying if not (column.is_date or column.is_counter)]

    def _measurements(self) -> list[str]:
        """Columns of amounts. Those with only a few values, often codes, count if no others do."""
        plain = self._plain()
        many = [column.name for column in plain if column.levels >= min(10, self.rows / 2)]
        return many or [column.name for column in plain]
