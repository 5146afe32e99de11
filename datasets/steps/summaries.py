"""Functions that summarise: across the items of each row, or down a whole column."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy

from ...engine import Refusal
from ...engine.arrays import Floats
from ...engine.errors import counted, listed, quoted
from ..columns import Column, Text
from .arguments import Arguments, Computed, Function, as_tuple, numbers, plain_number, subject_of
from .syntax import Name

_MOST_ITEMS = 1000
_NOUNS = {"mean": "mean", "sum": "sum", "min": "minimum", "max": "maximum"}


def _across_items(statistic: str, arguments: Arguments) -> Computed:
    """A row needs `at_least` answers, by default all. A sum with gaps is prorated."""
    given = arguments.take(1, _MOST_ITEMS, "reverse", "ends", "at_least")
    count = len(given)
    needed = arguments.count(arguments.option("at_least", float(count)), "at_least", 1, count)
    names = [node.name for node in given if isinstance(node, Name)]
    reversed_names = arguments.names(arguments.option("reverse", ()))
    if strays := [name for name in reversed_names if name not in names]:
        raise Refusal(f"{quoted(strays[0])} is to be reversed, but it is not one of the items.")
    ends = [arguments.number(end, "each end") for end in as_tuple(arguments.option("ends", ()))]
    if (ends or reversed_names) and not (len(ends) == 2 and ends[0] < ends[1]):
        raise arguments.mistake("the lowest and then the highest possible answer of the scale")

    combine: np.ufunc = {"min": np.fmin, "max": np.fmax}.get(statistic, np.add)
    result = np.full(arguments.table.rows, 0.0 if combine is np.add else np.nan)
    answered = np.zeros(arguments.table.rows)
    for item in map(arguments.numbers, given):
        if ends:
            _require_within(item, *ends)
        values = sum(ends) - item.values if item.name in reversed_names else item.values
        combine(result, values, out=result, where=~item.is_blank)
        answered += ~item.is_blank
    if statistic == "mean":
        result /= answered
    elif statistic == "sum":
        result *= count / answered
    result[answered < needed] = np.nan

    wording = f"the {_NOUNS[statistic]} of {_all_named(names)}"
    if reversed_names:
        low, high = map(plain_number, ends)
        wording += f", with {_all_named(reversed_names)} reversed on a scale from {low} to {high}"
    wording += f". {_rule_for_gaps(statistic, needed, count)}"
    return Computed(numbers(result), wording if len(names) == count else "")


def _rule_for_gaps(statistic: str, needed: int, count: int) -> str:
    if needed == count:
        return "It was missing unless every item had been answered"
    rule = f"It was missing unless at least {needed} of the {count} items had been answered"
    if statistic == "sum":
        return f"{rule}, and a missing answer was replaced by the mean of the row’s other answers"
    return rule


def _require_within(item: Column, low: float, high: float) -> None:
    if len(outside := item.values[(item.values < low) | (item.values > high)]):
        raise Refusal(
            f"The scale runs from {plain_number(low)} to {plain_number(high)}, but "
            f"{subject_of(item)} has {counted(len(outside), 'value')} outside it, such as "
            f"{plain_number(outside[0])}. Correct the ends, or mark that code as missing."
        )


def _all_named(names: Sequence[str]) -> str:
    """A methods paragraph must name every item."""
    return listed([f"“{name}”" for name in names])


def _missing_count(arguments: Arguments) -> Computed:
    count = np.zeros(arguments.table.rows)
    for item in map(arguments.column, arguments.take(1, _MOST_ITEMS)):
        count += item.is_blank
    return Computed(numbers(count))


def _grouped(arguments: Arguments, column: Column) -> tuple["SeriesGroupBy[float, int]", str]:
    """Return the values in the groups of the option `by`, and the words that say so."""
    names = arguments.names(arguments.option("by", ()))
    keys = [_key(arguments.table.every[name]) for name in names] or [np.zeros(len(column.values))]
    within = f", within each group of {_all_named(names)}" if names else ""
    return pd.Series(column.values).groupby(keys, sort=False), within  # type: ignore[return-value]


def _key(column: Column | Text) -> Floats:
    if isinstance(column, Column):
        return column.values
    return np.where(column.is_blank, np.nan, column.cells.codes)


def _down_a_column(statistic: Any, arguments: Arguments) -> Computed:
    name = arguments.call.function
    if len(arguments.call.arguments) > 1 and name in _NOUNS:
        raise Refusal(
            f"{name}(x) is the {_NOUNS[name]} of one whole column. For the {_NOUNS[name]} of "
            f"several columns in each row, write row_{name}(a, b)."
        )
    [node] = arguments.take(1, 1, "by")
    column = arguments.column(node)
    # The first or the mean date is a date too.
    if not (isinstance(column, Column) and statistic in ("mean", "median", "min", "max")):
        column = arguments.numbers(node)
    groups, _ = _grouped(arguments, column)
    values = np.where(groups.transform("count") > 0, groups.transform(statistic), np.nan)
    return Computed(Column("", values, column.is_date))


def _compared_with_others(
    wording: str, compute: Callable[["SeriesGroupBy[float, int]", Floats], Floats]
) -> Callable[[Arguments], Computed]:
    def function(arguments: Arguments) -> Computed:
        [node] = arguments.take(1, 1, "by")
        column = arguments.numbers(node)
        groups, within = _grouped(arguments, column)
        values = compute(groups, column.values)
        return Computed(
            numbers(values), column.name and wording.format(subject_of(column)) + within
        )

    return function


def _centred(groups: "SeriesGroupBy[float, int]", values: Floats) -> Floats:
    return np.asarray(values - groups.transform("mean").to_numpy())


def _z_scores(groups: "SeriesGroupBy[float, int]", values: Floats) -> Floats:
    sd = groups.transform("std").to_numpy()
    if not (sd > 0).any():
        raise Refusal("The values do not vary, so they cannot be standardised.")
    return _centred(groups, values) / np.where(sd > 0, sd, np.nan)


_standardise = _compared_with_others("the z-score of {} (mean 0, standard deviation 1)", _z_scores)
_centre = _compared_with_others("{} minus its mean", _centred)
_rank = _compared_with_others(
    "the rank of {} (equal values share their mean rank)",
    lambda groups, _: np.asarray(groups.rank(), dtype=float),
)

FUNCTIONS = {
    **{
        f"row_{name}": Function(
            partial(_across_items, name),
            f"row_{name}(q1, q2, q3, reverse=[q2], ends=[1, 5], at_least=2)",
        )
        for name in _NOUNS
    },
    "missing": Function(_missing_count, "missing(q1, q2, q3)"),
    **{
        name: Function(partial(_down_a_column, "std" if name == "sd" else name), f"{name}(x, by=g)")
        for name in (*_NOUNS, "median", "sd")
    },
    "standardise": Function(_standardise, "standardise(x, by=g)"),
    "centre": Function(_centre, "centre(x, by=g)"),
    "rank": Function(_rank, "rank(x, by=g)"),
}
