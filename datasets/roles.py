"""The columns that an analyst would probably take for a trend: x, y, the groups and the trials."""

import re

import numpy as np

from ..engine.terms.codes import are_group_codes
from .columns import Column
from .names import is_named_like_a_subject, is_named_like_a_time, run_together, words_of
from .table import Table
from .variables import is_bookkeeping

_TRIALS = re.compile(r"(n|no|num|number)?(of)?(totals?|trials|tested|examined|exposed)|n|size")
_NUISANCES = {"fold", "split", "rep", "replicate", "block"}
"""They group the rows, but nobody wants a curve for each."""
_FEWEST_TIMES, _MOST_FIRST_GROUPS, _FEWEST_IN_A_GROUP, _FEWEST_VALUES = 10, 6, 10, 3
_MOST_BLANK = 0.1


def first_x(table: Table, y: str | None = None) -> str | None:
    """Return the time by which the rows are sorted, or else the table's usual predictor."""
    usual = table.first_x(y)
    if table.suggested.x or not usual or is_time(table.columns[usual]):
        return usual
    times = (c for c in table.columns.values() if is_time(c) and c.levels >= _FEWEST_TIMES)
    times = (c for c in times if c.name != y and c.name not in table.derived)
    return next((c.name for c in times if (np.diff(c.values) >= 0).all()), usual)


def first_y(table: Table, x: str | None = None) -> str | None:
    """Return the table's usual response, unless it is a time or a number of trials."""
    usual = table.first_y(x)
    if table.suggested.y or not usual or not x:
        return usual
    others = [name for name in table.first_variables()[::-1] if name not in (x, usual)]
    if successes := [name for name in others if first_trials(table, name) == usual]:
        return successes[0]
    if is_time(table.columns[x]) and is_time(table.columns[usual]):
        return next((name for name in others if not is_time(table.columns[name])), usual)
    return usual


def first_group(table: Table, x: str | None, y: str | None) -> str | None:
    """Return a column of a few large groups that were observed over the same range of x."""
    if not (x and y) or x not in table.columns or y not in table.every:
        return None
    taken = {x, y, *table.derived}
    names = (name for name in (*table.suggested.groups, *table.groupings) if name not in taken)
    return next((n for n in names if _names_groups(table, n) and _overlap(table, n, x, y)), None)


def first_trials(table: Table, y: str | None) -> str | None:
    """Return the column, named like Total, out of which `y` counts successes."""
    named = (name for name in table.columns if _TRIALS.fullmatch(run_together(name)))
    possible = (n for n in named if n not in table.derived and could_be_trials(table, n, y))
    return next((name for name in possible if _gives_whole_successes(table, name, str(y))), None)


def could_be_trials(table: Table, name: str, y: str | None) -> bool:
    """Whether `y` could be the number, or the proportion, of successes out of this column."""
    if not y or y not in table.columns or name == y:
        return False
    trials, successes = table.columns[name], table.columns[y]
    most = trials.values if successes.is_whole else 1
    is_impossible = (successes.values < 0) | (successes.values > most) | (trials.values < 0)
    is_yes_or_no = successes.levels <= 2
    return trials.is_whole and not (is_impossible.any() or is_yes_or_no)


def is_time(column: Column) -> bool:
    """Whether it holds dates, or is named like a time. An age does not count."""
    is_named_so = is_named_like_a_time(column.name) and "age" not in words_of(column.name)
    return column.is_date or column.is_time or is_named_so


def is_label(name: str) -> bool:
    """Whether a column's name says that it identifies rows or subjects."""
    return is_bookkeeping(name) or is_named_like_a_subject(name)


def _gives_whole_successes(table: Table, name: str, y: str) -> bool:
    """A proportion may have been rounded to two decimal places."""
    trials = table.columns[name].values
    successes = table.columns[y].values * trials
    return not (np.abs(successes - successes.round()) > 0.0051 * trials).any()


def _names_groups(table: Table, name: str) -> bool:
    count = len(table.groups(name).labels)
    if is_label(name) or is_named_like_a_time(name) or count > _MOST_FIRST_GROUPS:
        return False
    if _NUISANCES.intersection(words_of(name)):
        return False
    if not (column := table.columns.get(name)):
        return True
    alike = sum(other.levels == count for other in table.columns.values())
    is_code = alike <= 2 if count == 2 else are_group_codes(name, column.values, alike)
    return bool(column.value_labels) or is_code


def _overlap(table: Table, name: str, x: str, y: str) -> bool:
    """Whether each group is large enough for a curve, and shares part of its x with another."""
    along, groups = table.columns[x], table.groups(name)
    codes = groups.codes[is_complete := ~along.is_blank & ~table.every[y].is_blank]
    own = [along.values[is_complete][codes == code] for code in range(len(groups.labels))]
    if any(len(each) < _FEWEST_IN_A_GROUP or len(np.unique(each)) < _FEWEST_VALUES for each in own):
        return False
    lows, highs = np.array([[each.min(), each.max()] for each in own]).T
    partners = ((lows[:, None] < highs) & (highs[:, None] > lows)).sum(axis=1) - 1
    return bool(partners.all() and np.mean(codes < 0) <= _MOST_BLANK)
