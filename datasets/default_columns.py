"""The columns that a lab takes as x and y when the user has named none."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ..engine.lazy import cached_property
from .columns import UNNAMED_FIRST, Column, Text
from .names import (
    is_named_like_a_response,
    is_named_like_a_time,
    is_named_like_an_id,
    is_rarely_a_response,
)
from .variables import is_bookkeeping, names_subjects, without_labels


class DefaultColumns:
    """Ranks the columns that came with a table, which excludes those that were computed later."""

    def __init__(self, every: Mapping[str, Column | Text], rows: int) -> None:
        self._every, self._rows = every, rows
        self._columns = {name: c for name, c in every.items() if isinstance(c, Column)}

    def predictors(self, beside: str | None) -> list[str]:
        """Return the candidates for x: any times, and then the measurements from the first."""
        others = [name for name in self._ids_last() if name not in self._subjects]
        measured = [name for name in self.measurements if name != self._response]
        names = [*self.dates, *self._visits, *measured, *others, *self._columns]
        # A lone measurement is left for the response, unless it is a time.
        if not measured and len(others) > 1 and not is_named_like_a_time(self._response or ""):
            beside = beside or self._response
        return [name for name in names if name != beside]

    def responses(self) -> list[str | None]:
        """Return the candidates for y. Tables usually keep it after the other measurements."""
        others = sorted(self._ids_last(), key=lambda name: self._columns[name].is_counter)
        return [self._response, *self.measurements[::-1], *others]

    @cached_property
    def dates(self) -> Sequence[str]:
        return [name for name, column in self._columns.items() if column.is_date]

    @cached_property
    def varying(self) -> Sequence[str]:
        """The columns that vary. Mostly missing ones count only if there are no others."""
        varying = [name for name, column in self._columns.items() if column.levels > 1]
        filled = [name for name in varying if not self._columns[name].is_mostly_blank]
        return filled if len(filled) > 1 else varying

    @cached_property
    def plain(self) -> Sequence[Column]:
        """The columns that vary, but for dates and row numbers."""
        varying = (self._columns[name] for name in self.varying)
        return [column for column in varying if not (column.is_date or column.is_counter)]

    @cached_property
    def measurements(self) -> Sequence[str]:
        """Columns of amounts. Those with only a few values, often codes, count if no others do."""
        many = [column for column in self._observed if column.levels >= min(10, self._rows / 2)]
        return [column.name for column in many or self._observed]

    @cached_property
    def _observed(self) -> Sequence[Column]:
        """The `plain` columns that say neither whom a row describes nor at which visit."""
        design, kept = [*self._subjects, *self._visits[:1]], without_labels(self.plain)
        return [column for column in kept if column.name not in design] or kept

    @cached_property
    def _response(self) -> str | None:
        """The measurement that is named like a response, or else the last that could be one."""
        named = [n for n in self.measurements if is_named_like_a_response(n, self._columns)]
        if self._columns.keys() & {"x", "X"}:  # beside x, a y may be only a coordinate
            named = [name for name in named if name.lower() != "y"]
        if named:
            return named[0]
        names = [*(column.name for column in self._observed), *self.measurements]
        return next(filter(self._could_be_the_response, reversed(names)), None)

    def _could_be_the_response(self, name: str) -> bool:
        return not (is_rarely_a_response(name) or self._describes_subjects(name))

    def _ids_last(self) -> list[str]:
        """Columns that vary, with ids after the others. Those of two values make no curve."""

        def rank(name: str) -> tuple[bool, bool]:
            is_id = name == UNNAMED_FIRST or is_named_like_an_id(name) or is_bookkeeping(name)
            return self._columns[name].levels <= 2, is_id

        return sorted(self.varying, key=rank)

    @cached_property
    def _subjects(self) -> Sequence[str]:
        """Columns whose name and repeated labels say that they name subjects."""
        labels = filter(names_subjects, self._every.values())
        return [column.name for column in labels if 2 * column.levels <= self._rows]

    @cached_property
    def _visits(self) -> Sequence[str]:
        """In a table of subjects, the columns that say when each row was measured."""
        times = filter(is_named_like_a_time, self.varying) if self._subjects else ()
        return [n for n in times if self._columns[n].levels > 2 and not self._describes_subjects(n)]

    def _describes_subjects(self, name: str) -> bool:
        """Whether each subject has only one value in a column, as for their year of birth."""
        if not self._subjects:
            return False
        values = pd.Series(self._columns[name].values)
        subjects = pd.Series(self._every[self._subjects[0]].for_pandas())
        firsts = values.groupby(subjects, observed=True).transform("first")
        return not ((values - firsts).abs() > 0).any()
