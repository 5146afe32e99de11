"""The labs that suit a table, found from patterns in its columns.

Each pattern is a function. It returns the settings that name the columns, or nothing if the table
does not have the pattern. assets/questions.toml says which lab a pattern leads to, and why.
"""

from collections.abc import Mapping, Sequence
from string import digits
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...datasets import Table, roles
from ...datasets.groups import MOST_GROUPS
from ...datasets.names import is_named_like_a_response, is_named_like_a_time
from ...datasets.variables import is_bookkeeping
from ...engine.errors import listed, quoted
from ..core.column_settings import MOST_CHOSEN
from ..labs.overview.lab import OverviewLab
from ..plots.arranging import shortened
from .contents import lab_groups

Columns = Mapping[str, Sequence[str]]
"""The names of columns, by the setting that takes them."""

MOST_SUGGESTIONS = 4
_NAMES_IN_A_REASON, _LONGEST_NAME = 3, 24
_FEWEST_VALUES, _FEWEST_X_VALUES, _FEWEST_ITEMS = 10, 5, 5
_FEWEST_IN_A_GROUP, _ROWS_FOR_A_PREDICTOR, _ROWS_FOR_A_SURFACE = 5, 10, 100
_MOST_PREDICTORS, _FEWEST_VISITS = 6, 4
_CLEARLY_STRONGER, _MOST_ROWS_COMPARED = 1.5, 2000


class Suggestion(NamedTuple):
    key: str
    title: str
    reason: str
    columns: Columns


def first_look(table: Table) -> list[Suggestion]:
    """Return the overview, which comes before the other suggestions if the table allows one."""
    if table.is_matrix or not any(column.levels > 1 for column in table.columns.values()):
        return []
    reason = "Plot the variables in pairs, and find curves and missing values."
    return [Suggestion(OverviewLab.key, "Start with an overview", reason, {})]


def suggestions(table: Table) -> list[Suggestion]:
    """Return a few labs that suit the table, each with its reason and its columns."""
    entries = [entry for group in lab_groups() for entry in group.entries]
    found: dict[str, Suggestion] = {}
    for pattern in (matrix,) if table.is_matrix else PATTERNS:
        lab, _, reasons = next(each for each in entries if pattern.__name__ in each.reasons)
        if lab.key not in found and (columns := pattern(table)):
            words = {setting: _in_words(names) for setting, names in columns.items()}
            reason = reasons[pattern.__name__].format(**words)
            found[lab.key] = Suggestion(lab.key, lab.title, reason, columns)
    return list(found.values())[:MOST_SUGGESTIONS]


# The patterns.


def matrix(table: Table) -> Columns:
    return {"columns": table.first_variables()[:MOST_CHOSEN]}


def items(table: Table) -> Columns:
    """A questionnaire: many columns with a few whole-numbered answers each."""
    names = table.first_variables()[:MOST_CHOSEN]
    columns = [table.columns[name] for name in names]
    are_items = all(column.levels <= MOST_GROUPS and column.is_whole for column in columns)
    has_enough = len(names) >= _FEWEST_ITEMS and _complete_rows(table, names) >= 3 * len(names)
    return {"columns": names} if are_items and has_enough else {}


def two_sets(table: Table) -> Columns:
    """Two families of measurements, named like a1, a2 and b1, b2."""
    left, right = table.first_sets()
    are_families = all(
        len(names) > 1 and len({name.rstrip(digits) for name in names}) == 1
        for names in (left, right)
    )
    if not are_families or left[0].rstrip(digits) == right[0].rstrip(digits) or items(table):
        return {}
    both = [*left, *right]
    return {"left": left, "right": right} if _complete_rows(table, both) > 3 * len(both) else {}


def curves_in_groups(table: Table) -> Columns:
    pair = _pair(table, _FEWEST_VISITS)
    group = roles.first_group(table, *pair["x"], *pair["y"]) if pair else None
    return {**pair, "group": [group]} if group else {}


def response_and_predictor(table: Table) -> Columns:
    return _pair(table, _FEWEST_X_VALUES)


def _pair(table: Table, fewest_x_values: int) -> Columns:
    y = _response(table)
    if not (y and (x := roles.first_x(table, y))):
        return {}
    if table.columns[x].levels < fewest_x_values or is_bookkeeping(x):
        return {}
    has_enough = _complete_rows(table, [x, y]) >= _ROWS_FOR_A_PREDICTOR
    return {"x": [x], "y": [y]} if has_enough and not items(table) else {}


def variables_in_groups(table: Table) -> Columns:
    group, names = _grouping(table), _variables(table)
    if not group or len(names) < 2 or _complete_rows(table, names) < 3 * len(names) + MOST_GROUPS:
        return {}
    return {"groups": [group], "columns": names}


def many_variables(table: Table) -> Columns:
    names = _variables(table)
    return {"columns": names} if len(names) >= 3 and _complete_rows(table, names) >= 5 else {}


def measurement_in_groups(table: Table) -> Columns:
    one, group = measurement(table), _grouping(table)
    return {**one, "group": [group]} if one and group and [group] != one["x"] else {}


def response_and_predictors(table: Table) -> Columns:
    if not (y := _response(table)) or items(table):
        return {}
    trials = roles.first_trials(table, y)
    names = [name for name in table.first_predictors(y) if name != trials]
    names = [name for name in names if not roles.is_label(name)][:_MOST_PREDICTORS]
    names = names[: _complete_rows(table, [y, *names]) // _ROWS_FOR_A_PREDICTOR]
    has_curve = any(_is_measurement(table, name) for name in names)
    return {"y": [y], "columns": names} if len(names) > 1 and has_curve else {}


def measurement(table: Table) -> Columns:
    names = [table.suggested.single, _response(table), table.first_y(), table.first_single()]
    return next(({"x": [name]} for name in names if name and _is_measurement(table, name)), {})


def two_measurements(table: Table) -> Columns:
    names = table.suggested.pair or [n for n in _variables(table) if _is_measurement(table, n)]
    if len(names) < 2 or _complete_rows(table, names[:2]) < _ROWS_FOR_A_SURFACE:
        return {}
    return {"x": names[:1], "y": names[1:2]}


PATTERNS = (
    items,
    two_sets,
    curves_in_groups,
    response_and_predictor,
    variables_in_groups,
    many_variables,
    response_and_predictors,
    measurement_in_groups,
    measurement,
    two_measurements,
)
"""In the order in which their labs are suggested."""


def _variables(table: Table) -> Sequence[str]:
    """Return a questionnaire's items, or else the measurements that are not times."""
    if questionnaire := items(table):
        return questionnaire["columns"]
    names = (name for name in table.first_variables() if not is_named_like_a_time(name))
    return [name for name in names if _is_measurement(table, name)][:MOST_CHOSEN]


def _is_measurement(table: Table, name: str) -> bool:
    """Whether a column holds amounts, with enough different values to have a distribution."""
    if not (column := table.columns.get(name)) or column.is_date or column.is_counter:
        return False
    return column.levels >= _FEWEST_VALUES and not roles.is_label(name)


def _response(table: Table) -> str | None:
    """Return the column that is named like a response, or else the first or last measurement.

    A lab's own default compares no correlations, so that it stays the same when rows are filtered.
    """
    named = [n for n in table.responses if is_named_like_a_response(n, table.columns)]
    if named and not table.suggested.y:
        return named[0]
    x = roles.first_x(table)
    usual = roles.first_y(table, x)
    if not (usual and _is_measurement(table, usual)):
        return None
    names = _variables(table)
    is_open = not table.suggested.y and len(names) > 3 and (names[0], names[-1]) == (x, usual)
    return x if is_open and _first_is_more_related(table, names) else usual


def _first_is_more_related(table: Table, names: Sequence[str]) -> bool:
    """Whether the columns in between correlate clearly more with the first than with the last."""
    step = 1 + table.rows // _MOST_ROWS_COMPARED
    frame = pd.DataFrame({name: table.columns[name].values[::step] for name in names})
    first, last = frame.corr().abs().iloc[1:-1, [0, -1]].mean()
    return bool(first > _CLEARLY_STRONGER * last)


def _grouping(table: Table) -> str | None:
    """Return the likeliest column of groups that is no variable or time, and has no tiny group."""
    variables = _variables(table)
    for name in (*table.first_design()[1], *table.groupings):
        if name in variables or roles.is_label(name) or is_named_like_a_time(name):
            continue
        codes = table.groups(name).codes
        if np.bincount(codes[codes >= 0]).min() >= _FEWEST_IN_A_GROUP:
            return name
    return None


def _complete_rows(table: Table, names: Sequence[str]) -> int:
    is_complete = np.ones(table.rows, dtype=bool)
    for name in names:
        is_complete &= ~table.every[name].is_blank
    return int(is_complete.sum())


def _in_words(names: Sequence[str]) -> str:
    def spelled(name: str) -> str:
        return quoted(shortened(name, _LONGEST_NAME))

    if len(names) <= _NAMES_IN_A_REASON:
        return listed([spelled(name) for name in names])
    return f"{spelled(names[0])}, {spelled(names[1])} and {len(names) - 2:,} other columns"
