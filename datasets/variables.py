"""Which columns are variables to analyse together, and which only describe or number the rows."""

import re
from collections.abc import Callable, Sequence
from statistics import median_low

import numpy as np

from .columns import Column
from .groups import MOST_GROUPS
from .names import is_named_like_a_serial_number, run_together, words_of

# These patterns match whole names, in small letters and without spaces or signs.
_BOOKKEEPING = re.compile(
    r"progress|finished|durationinseconds|location(lat|long)itude|lastpage|seed|qrecaptchascore"
    r"|distributionchannel|(user|start)language|responsetype|time(sum|rsi)|maxpage"
)
_CODES = re.compile(r"(birth)?year|yr|month|day|school|class|cluster|(pooled)?stratum")
# These name a code only if the column has few values: "time" can also be a measurement.
_DESIGN = re.compile(
    r"(group|grp|condition|cond|treatment|treat|trt|arm|block|batch|site|mo|grade|cohort"
    r"|wave|time|period|session|visit|study|form|version|status|type|region|country)(code|no)?"
)
_DEMOGRAPHIC = {"sex", "gender", "race", "ethnicity", "marital", "education", "educ", "edu"}
_AGE = re.compile(r"age(in)?(yrs?|years|mo|months)?")
_MOST_WORDS = 4
"""A longer name is the text of an item, which can mention anything."""
_CLEAR_MAJORITY, _FEWEST_ITEMS = 2 / 3, 5


def variables(columns: Sequence[Column]) -> list[Column]:
    """The columns to analyse together: a questionnaire's items, or else the measurements.

    A kind of column is kept if the analysis would have too few without it.
    """
    kept = _without(list(columns), lambda c: is_bookkeeping(c.name) or _numbers_subjects(c))
    kept = _without(kept, _is_code)
    kept = _without(kept, lambda c: bool(_AGE.fullmatch(run_together(c.name))), fewest=3)
    return _items(kept) or _without(kept, lambda c: c.levels == 2, fewest=max(len(kept) // 3, 2))


def is_bookkeeping(name: str) -> bool:
    """Whether a column's name says that it tells how the data were collected."""
    return is_named_like_a_serial_number(name) or bool(_BOOKKEEPING.fullmatch(run_together(name)))


def _without(
    columns: list[Column], is_unwanted: Callable[[Column], bool], fewest: int = 2
) -> list[Column]:
    kept = [column for column in columns if not is_unwanted(column)]
    return kept if len(kept) >= fewest else columns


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
