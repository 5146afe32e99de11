"""Which columns are variables to analyse together, and which only describe or number the rows."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from statistics import median_low
from string import digits

import numpy as np

from .columns import UNNAMED_FIRST, Column, Text
from .groups import MOST_GROUPS
from .names import (
    AGE,
    is_named_like_a_serial_number,
    is_named_like_a_subject,
    is_named_like_a_time,
    run_together,
    words_of,
)

# These patterns match whole names, in small letters and without spaces or signs.
_BOOKKEEPING = re.compile(
    r"progress|finished|durationinseconds|location(lat|long)itude|lastpage|seed|qrecaptchascore"
    r"|distributionchannel|(user|start)language|responsetype|time(sum|rsi)|maxpage"
)
_OFFICIAL_CODES = re.compile(r"(census|zip|fips|isco)(code|tract)?|(post|postal|area)code")
_CODES = re.compile(
    rf"(birth)?year|yr|month|day|school|class|cluster|(pooled)?stratum|{_OFFICIAL_CODES.pattern}"
)
# These name a code only if the column has few values: "time" can also be a measurement.
_DESIGN = re.compile(
    r"(group|grp|condition|cond|treatment|treat|trt|arm|block|batch|site|mo|grade|cohort"
    r"|wave|time|period|session|visit|study|form|version|status|type|region|country)(code|no)?"
)
_DEMOGRAPHIC = {"sex", "gender", "race", "ethnicity", "marital", "education", "educ", "edu"}
_MOST_WORDS = 4
"""A longer name is the text of an item, which can mention anything."""
_CLEAR_MAJORITY, _FEWEST_ITEMS = 2 / 3, 5


def variables(columns: Sequence[Column]) -> list[Column]:
    """The columns to analyse together: a questionnaire's items, or else the measurements.

    A kind of column is kept if the analysis would have too few without it.
    """
    kept = _without(list(columns), lambda c: _is_label(c, columns))
    kept = _without(kept, _is_code)
    kept = _without(kept, lambda c: bool(re.fullmatch(AGE, run_together(c.name))), fewest=3)
    return _items(kept) or _without(kept, lambda c: c.levels == 2, fewest=max(len(kept) // 3, 2))


def is_bookkeeping(name: str) -> bool:
    """Whether a column's name says that it tells how the data were collected."""
    return is_named_like_a_serial_number(name) or bool(_BOOKKEEPING.fullmatch(run_together(name)))


def without_labels(columns: Sequence[Column]) -> list[Column]:
    """Leave out the labels and the codes that are not times, if two other columns remain."""

    def is_unwanted(column: Column) -> bool:
        is_code = _CODES.fullmatch(run_together(column.name))
        return bool(is_code or _is_label(column, columns)) and not is_named_like_a_time(column.name)

    return _without(list(columns), is_unwanted)


def names_subjects(column: Column | Text) -> bool:
    """Whether its name and its values suggest subjects. A count of `fish` has only the name."""
    if not is_named_like_a_subject(column.name) or is_named_like_a_time(column.name):
        return False
    return (
        isinstance(column, Text)
        or column.is_counter
        or column.comes_in_runs
        or column.repeats_evenly
    )


def is_official_code(name: str) -> bool:
    """Whether a column's name says that its numbers stand for places or occupations."""
    return bool(_OFFICIAL_CODES.fullmatch(run_together(name)))


def two_sets(names: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Return two families of names, like a1, a2 and b1, b2 or epiE, epiS and bfE, bfN.

    Without such families, return the two halves of the list.
    """
    if len(numbered := _families(names, lambda name: name.rstrip(digits))) > 1:
        return numbered[0], numbered[1]
    # Neighbours can begin alike by chance, so these families must hold most of the columns.
    alike = _families(names, lambda name: name[:2].rstrip(digits))[:2]
    if len(alike) > 1 and 2 * sum(map(len, alike)) > len(names):
        return alike[0], alike[1]
    return names[: len(names) // 2], names[len(names) // 2 :]


def _families(names: Sequence[str], stem: Callable[[str], str]) -> list[list[str]]:
    runs = (list(same) for _, same in groupby(names, stem))
    return [run for run in runs if len(run) > 1]


def _without(
    columns: list[Column], is_unwanted: Callable[[Column], bool], fewest: int = 2
) -> list[Column]:
    kept = [column for column in columns if not is_unwanted(column)]
    return kept if len(kept) >= fewest else columns


def _is_label(column: Column, columns: Sequence[Column]) -> bool:
    """Whether its numbers only identify rows or subjects, or tell how they were collected."""
    if column.name == UNNAMED_FIRST:  # R's row names, unless no column has a name
        return not any(re.fullmatch(r"column \d+", c.name) for c in columns if c is not column)
    return is_bookkeeping(column.name) or names_subjects(column) or _numbers_subjects(column)


def _numbers_subjects(column: Column) -> bool:
    """Whether it runs 1, 1, 2, 2, 3 and so on, as the subjects of repeated measurements do."""
    if column.levels <= MOST_GROUPS or column.values[0] != 1:
        return False
    steps = np.diff(column.values)
    return bool(((steps == 0) | (steps == 1)).all())


def _is_code(column: Column) -> bool:
    name = run_together(column.name)
    if _CODES.fullmatch(name):
        return True
    is_named_so = _DESIGN.fullmatch(name) or _mentions(column.name, _DEMOGRAPHIC)
    return bool(is_named_so) and column.levels <= MOST_GROUPS


def _items(columns: list[Column]) -> list[Column]:
    """The items, if most of the columns have about the same small number of answers."""
    if not columns or (usual := median_low(column.levels for column in columns)) > MOST_GROUPS:
        return []
    fewest = 2 if usual < 4 else 3
    items = [column for column in columns if fewest <= column.levels <= 2 * usual]
    if len(items) < max(_CLEAR_MAJORITY * len(columns), _FEWEST_ITEMS):
        return []
    # Where the items go by numbers, such as A1 or Q2_3, a plain word names something else.
    numbered = [column for column in items if re.search(r"\d", column.name)]
    return numbered if len(numbered) >= max(_CLEAR_MAJORITY * len(items), 3) else items


def _mentions(name: str, terms: set[str]) -> bool:
    """Names like edu1 and edu2 are items about the subject, and do not count."""
    words = words_of(name)
    return len(words) <= _MOST_WORDS and not terms.isdisjoint(words) and not words[-1].isdigit()
