"""The predictors that the additive lab offers and starts with, and the term that suits each."""

from collections.abc import Sequence

import numpy as np

from ....datasets import Column, Table, possible_subjects
from ....datasets.names import run_together, words_of
from ....engine.terms.codes import are_group_codes
from ....engine.terms.cyclic import YEAR, natural_period
from ....engine.terms.inputs import MOST_RANDOM_LEVELS

FIRST_PREDICTORS = 8
_MOST_OF_A_CYCLE = 0.7
_DAYS_OF_THE_YEAR = ("doy", "yday", "dayofyear", "dayoftheyear", "julian", "julianday", "jday")


def possible_predictors(table: Table) -> list[str]:
    """Return the columns of numbers, and those of text whose values repeat."""
    most = min(table.rows // 2, MOST_RANDOM_LEVELS)
    labels = (n for n, text in table.texts.items() if not text.question and 1 < text.levels <= most)
    return list(dict.fromkeys([*table.columns, *table.text_groups, *labels]))


def default_kind(table: Table, name: str) -> str:
    if name not in table.columns:
        return "categorical" if name in table.text_groups else "random"
    if is_code(table, name):
        return "categorical"
    return "smooth" if table.column(name).levels > 2 else "linear"


def usual_period(column: Column) -> float:
    """Return a year for dates, the length of a calendar's cycle, or else the column's range."""
    if column.is_date:
        return YEAR
    unit = _calendar_unit(column)
    return unit[1] if unit else natural_period(column.values[~column.is_blank])


def plain_cycle(column: Column) -> str:
    """Return what a column holds, if it is plainly most of a cycle of the calendar or the clock."""
    if not (unit := _calendar_unit(column)):
        return ""
    covered = np.nanmax(column.values) - np.nanmin(column.values)
    return unit[0] if covered >= _MOST_OF_A_CYCLE * unit[1] else ""


def _calendar_unit(column: Column) -> tuple[str, float] | None:
    """A plural such as “months”, or “hour” from 0 to 8, is more likely to measure a duration."""
    words = set(words_of(column.name))
    if column.is_date or column.levels < 3:
        return None
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    if words & {"month", "mon", "mnth"} and column.is_whole and low >= 1 and high <= 12:
        return "the month of the year", 12.0
    if words & {"hour", "hr"} and low >= 0 and high <= 24:
        return "the hour of the day", 24.0
    is_named_so = run_together(column.name) in _DAYS_OF_THE_YEAR
    if is_named_so and low >= 0 and high <= 366:
        return "the day of the year", 366.0 if high - low > 364 else 365.0
    return None


def is_code(table: Table, name: str) -> bool:
    """Whether a column's numbers probably name groups. They do if the file gives each a label."""
    column = table.column(name)
    if column.is_date or column.levels < 3 or not column.groups:
        return False
    values = np.unique(column.values[~column.is_blank])
    if all(value in column.value_labels for value in values.tolist()):
        return True
    alike = sum(other.levels == column.levels for other in table.columns.values())
    return are_group_codes(name, column.values, alike)


def first_predictors(table: Table, y: str, subject: str) -> tuple[str, ...]:
    """The table's usual predictors, without the column that names the subjects."""
    names = table.first_predictors(y)
    if subject in ("auto", "none"):
        crossed = possible_subjects(table, names, [y], by_count=False)
        # In a factorial design each factor is crossed with the others, and none is a subject.
        named = possible_subjects(table, [], [y], by_count=False)
        labels = named or (crossed if len(crossed) == 1 else [])
        subject = labels[0] if labels else ""
    chosen = [name for name in names if name != subject][:FIRST_PREDICTORS] or names[:1]
    return _without_aliased_factors(table, chosen, y)


def _without_aliased_factors(table: Table, names: Sequence[str], y: str) -> tuple[str, ...]:
    """Leave out each text column that shares a category with earlier ones, which a model refuses.

    For example, “Africa” can be both a region and one of three groups of countries.
    """
    factors = [name for name in names if name in table.text_groups]
    if len(factors) < 2:
        return tuple(names)
    codes = np.column_stack([table.text_groups[name].codes for name in factors])
    blanks = [table.columns[name].is_blank for name in (y, *names) if name in table.columns]
    codes = codes[(codes >= 0).all(axis=1) & ~np.any(blanks, axis=0)]
    keys = np.ravel_multi_index(tuple(codes.T), tuple(codes.max(axis=0, initial=0) + 1))
    cells = codes[np.unique(keys, return_index=True)[1]]  # each combination of categories, once
    design, aliased = np.ones((len(cells), 1)), set()
    for name, column in zip(factors, cells.T, strict=True):
        wider = np.column_stack([design, column[:, None] == np.unique(column)[1:]])
        if len(cells) and np.linalg.matrix_rank(wider.T @ wider) < wider.shape[1]:
            aliased.add(name)
        else:
            design = wider
    return tuple(name for name in names if name not in aliased)
