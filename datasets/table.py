"""A table as the labs see it: named columns of numbers or dates, and what is known about them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..engine import NormalMixture, Notice, Refusal
from ..engine.arrays import Floats, Indices, Mask
from ..engine.demos import FactorStructure, GroupShift, KnownCurve, KnownNoise, KnownSurface
from ..engine.errors import counted, quoted
from ..engine.lazy import cached_property
from ..engine.multivariate.moments import symmetric
from .columns import Column, Text
from .default_columns import DefaultColumns
from .groups import MOST_GROUPS, Groups
from .names import is_named_like_a_subject
from .questions import Ambiguity, Question
from .reading import Reading
from .row_sets import RowSet
from .variables import is_bookkeeping, is_official_code, two_sets, variables

Truth = NormalMixture | KnownCurve | FactorStructure | GroupShift | KnownSurface

LOG_NAMES = ("log({})", "log(1 + {})")


@dataclass(frozen=True)
class Suggestion:
    """The columns that the labs choose by default."""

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
    """The response of a model, if it is not `y`."""
    predictors: Sequence[str] = ()
    covariates: Sequence[str] = ()
    """The columns for which a comparison of the `groups` is adjusted."""
    within: Sequence[str] = ()
    """The names of the within-subject factors, if the `columns` are repeated measures."""


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, all of one length."""

    title: str
    rows: int
    every: Mapping[str, Column | Text]
    """All the columns, in the file's order."""
    about: str = ""
    credit: str = ""
    suggested: Suggestion = Suggestion()
    truth: Truth | None = None
    notices: tuple[Notice, ...] = ()
    noise: KnownNoise | None = None
    """The true noise around a simulated curve."""
    reading: Reading = Reading()
    """The options that read its file in this way, those that were not given included."""
    sheets: Sequence[str] = ()
    """The names of its workbook's sheets."""
    remarks: Sequence[str] = ()
    """A sentence on each part of the file that is not data, and on each step of preparation."""
    origins: Indices | None = None
    """Each row's position before any was filtered or left out."""
    rows_filtered_out: int = 0
    rows_left_out: int = 0
    """By hand, among the rows that the filters kept. Reshaping starts both counts again."""
    derived: Mapping[str, str] = field(default_factory=dict)
    """The columns that were computed from others, each with the key of its lab, or "".

    The default choices pass over them, so that a new column changes no analysis by itself.
    """

    @property
    def all_rows(self) -> int:
        """The number of rows in the file's table, or in the reshaped one, before any filter."""
        return self.rows + self.rows_filtered_out + self.rows_left_out

    def with_step(self, every: Mapping[str, Column | Text], *remarks: str) -> "Table":
        """Return the table after a step of preparation, which these remarks describe."""
        # A simulation's truth is that of the sample as it was drawn.
        remarks = (*self.remarks, *remarks)
        return replace(self, every=every, remarks=remarks, truth=None, noise=None)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """The columns of numbers or dates."""
        return {name: c for name, c in self.every.items() if isinstance(c, Column)}

    @cached_property
    def texts(self) -> Mapping[str, Text]:
        return {name: c for name, c in self.every.items() if isinstance(c, Text)}

    @cached_property
    def text_groups(self) -> Mapping[str, Groups]:
        """The text columns that have a few values."""
        return {name: text.groups for name, text in self.texts.items() if text.groups}

    @cached_property
    def naming(self) -> Text | None:
        """The first text column that has a different value in every row."""
        names = (text for text in self.texts.values() if not text.question)
        return next((text for text in names if text.levels == self.rows), None)

    def row_numbers(self, rows: Indices) -> Indices:
        """Return the rows' numbers in the file's table, from 1, whatever has been left out."""
        return 1 + (rows if self.origins is None else self.origins[rows])

    def rows_in(self, wanted: RowSet) -> Mask:
        """Return which rows are in a set. A row that the table never had is refused."""
        if wanted and (last := wanted.numbers[-1]) > self.all_rows:
            size = counted(self.all_rows, "row")
            raise Refusal(f"{quoted(self.title)} has {size}, so there is no row {last:,}.")
        return wanted.holds(self.row_numbers(np.arange(self.rows)))

    def row_names(self, rows: Indices) -> list[str]:
        """The names of some rows, or else their numbers."""
        if self.naming:
            return list(self.naming.cells[rows])
        return [f"{number:,}" for number in self.row_numbers(rows)]

    @cached_property
    def questions(self) -> Sequence[Question]:
        """What must be answered before some columns can be used."""
        return list(dict.fromkeys(t.question for t in self.texts.values() if t.question))

    def present_name(self, name: str) -> str:
        """The name that a column has, now that its logarithm has been taken or undone."""
        if name in self.every:
            return name
        logged = re.fullmatch(r"log\((?:1 \+ )?(.*)\)", name)
        plain = [name, logged[1]] if logged else [name]
        names = [*plain, *(form.format(each) for each in plain for form in LOG_NAMES)]
        return next((each for each in names if each in self.every), name)

    def frame(self) -> pd.DataFrame:
        """All the columns, as pandas holds them."""
        return pd.DataFrame({name: column.for_pandas() for name, column in self.every.items()})

    def refusal(self, name: str) -> Refusal:
        """Return a refusal that says why this is not a column of numbers or dates."""
        if text := self.texts.get(name):
            if text.question:
                return Ambiguity(text.question)
            return Refusal(f"{quoted(name)} is read as text, because {text.reason}.")
        known = quoted(*(self.columns or self.every))
        return Refusal(
            f"{quoted(self.title)} has no column {quoted(name)}. You can choose {known}."
        )

    def column(self, name: str | None) -> Column:
        """A column of numbers or dates, or a refusal that says why there is none.

        The name is None where `first_x` or `first_y` found no column left to choose.
        """
        if name is None:
            raise Refusal(
                f"This lab needs two columns of numbers or dates, and {quoted(self.title)} has "
                f"{'only one' if self.columns else 'none'}. Choose other data."
            )
        if name not in self.columns:
            raise self.refusal(name)
        return self.columns[name]

    @cached_property
    def groupings(self) -> Mapping[str, Groups]:
        """The columns that can put the rows in groups, those of text first and new ones last."""
        numbered = {name: c.groups for name, c in self.columns.items() if c.groups}
        every = {**self.text_groups, **numbered}
        return {name: every[name] for name in sorted(every, key=lambda name: name in self.derived)}

    def groups(self, name: str) -> Groups:
        """A column as groups, or a refusal that says why it makes none."""
        if name not in self.groupings:
            raise self.refusal_of_groups(name)
        return self.groupings[name]

    def refusal_of_groups(self, name: str) -> Refusal:
        if name not in self.every or (name in self.texts and self.texts[name].question):
            return self.refusal(name)
        return Refusal(
            f"{quoted(name)} cannot define groups. A grouping column must have 2 to {MOST_GROUPS} "
            "different values."
        )

    def two_columns(self, x: str | None, y: str | None) -> tuple[Column, Column]:
        """Return two different columns."""
        across, up = self.column(x), self.column(y)
        if across is up:
            raise Refusal(f"x and y are both {quoted(across.name)}. Choose two different columns.")
        return across, up

    def observations(self, names: Sequence[str]) -> Floats:
        """Return the named columns side by side, if the table holds rows of data."""
        if self.is_matrix:
            raise Refusal(
                f"{quoted(self.title)} is a correlation or covariance matrix, but this lab needs "
                "the original observations. The factor analysis lab accepts a matrix, and it can "
                "also extract principal components."
            )
        return self.matrix(names)

    def matrix(self, names: Sequence[str]) -> Floats:
        """The named columns side by side."""
        values = [self.column(name).values for name in names]
        return np.reshape(values, (len(names), self.rows)).T

    @cached_property
    def is_matrix(self) -> bool:
        """Whether it holds its columns' correlations or covariances, and not rows of data."""
        if not self.rows == len(self.columns) > 2:
            return False
        is_labelled_so = self.row_names(np.arange(self.rows)) == list(self.columns)
        return is_labelled_so or symmetric(self.matrix(list(self.columns))) is not None

    def first_variables(self) -> list[str]:
        """`first_columns` without the ids, codes and background columns among them."""
        return list(self._variables)

    @cached_property
    def _variables(self) -> Sequence[str]:
        names = self.first_columns()
        if self.is_matrix or self.suggested.columns:
            return names
        return [column.name for column in variables([self.columns[name] for name in names])]

    @cached_property
    def _likeliest_groupings(self) -> Sequence[str]:
        """Text comes first, then codes of few values, then subjects, and last what is sparse."""
        is_complete = np.ones(self.rows, dtype=bool)
        for name in self._variables:
            is_complete &= ~self.columns[name].is_blank

        def rank(name: str) -> tuple[int, ...]:
            levels = self.columns[name].levels if name in self.columns else 0
            codes = self.groupings[name].codes[is_complete]
            filled = codes[codes >= 0]
            is_sparse = 2 * len(filled) <= len(codes) or bool(np.ptp(filled) == 0)
            unfit = name in self.derived, is_bookkeeping(name), is_sparse
            return *unfit, is_named_like_a_subject(name), name in self._variables, levels

        return sorted(self.groupings, key=rank)

    @cached_property
    def _defaults(self) -> DefaultColumns:
        own = {name: column for name, column in self.every.items() if name not in self.derived}
        return DefaultColumns(own, self.rows)

    def first_single(self) -> str | None:
        """The column whose distribution is most likely to be of interest."""
        return self.suggested.single or next(iter(self._defaults.measurements), self.first_x())

    def first_x(self, beside: str | None = None) -> str | None:
        """Return the default predictor: time if there is any, or else the first measurement."""
        names = [self.suggested.x, *self._defaults.predictors(beside), *self.columns]
        return next((name for name in names if name not in (None, beside)), None)

    def first_y(self, beside: str | None = None) -> str | None:
        """Return the default response, which is usually the last measurement."""
        names = [self.suggested.y, *self._defaults.responses(), *self.columns]
        return next((name for name in names if name not in (None, beside)), None)

    def first_columns(self) -> list[str]:
        """The columns to analyse together: all that vary, but for dates and row numbers."""
        if self.is_matrix:
            return list(self.columns)
        chosen = [column.name for column in self._defaults.plain]
        return list(
            self.suggested.columns or (chosen if len(chosen) > 1 else self._defaults.varying)
        )

    @cached_property
    def responses(self) -> Sequence[str]:
        """Columns of numbers, and those of text that have two values."""
        return [
            *self.columns,
            *(n for n, groups in self.text_groups.items() if len(groups.labels) == 2),
        ]

    def response(self, name: str) -> Column:
        """One of `responses`. Of two words, the earlier becomes 0 and the later 1."""
        if name in self.columns or name not in self.responses:
            return self.column(name)
        groups = self.text_groups[name]
        values = np.where(groups.codes < 0, np.nan, groups.codes)
        labels = dict(zip((0.0, 1.0), groups.labels, strict=True))
        return Column(name, values, unit=f"1 = {groups.labels[1]}", value_labels=labels)

    def first_predictors(self, response: str | None) -> list[str]:
        """The columns to analyse together, and then those of text that make groups."""
        texts = [name for name in self.text_groups if name not in self.derived]
        numbers = [name for name in self.first_columns() if not is_official_code(name)]
        names = self.suggested.predictors or [*self._defaults.dates, *numbers, *texts]
        return [name for name in dict.fromkeys(names) if name != response]

    def first_sets(self) -> tuple[Sequence[str], Sequence[str]]:
        """Return two default sets of columns."""
        if self.suggested.left:
            return self.suggested.left, self.suggested.right
        return two_sets(self.first_variables())

    def first_design(self) -> tuple[Sequence[str], Sequence[str]]:
        """Responses, and a column that puts the rows in groups, if there is one."""
        groups = self.suggested.groups or self._likeliest_groupings[:1]
        return [name for name in self.first_variables() if name not in groups], groups
