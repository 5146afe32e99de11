"""The columns of a table that may say which subject each row was measured on."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..engine import Refusal
from ..engine.arrays import Floats, Mask
from ..engine.errors import quoted
from .columns import Column, Text, are_about_equal
from .groups import MOST_GROUPS
from .names import is_named_like_a_subject, is_named_like_a_time
from .table import Table

_FEWEST_NAMED, _FEWEST_CROSSED, _FEWEST_UNNAMED, _MOST_CANDIDATES = 3, 5, 8, 4
_MOST_REPEATS = 0.02


def subject_codes(table: Table, name: str) -> Floats:
    """Return a code for each row's subject, or NaN where the subject is missing."""
    if name not in table.every:
        raise Refusal(
            f"{quoted(table.title)} has no column {quoted(name)} to identify the subjects. Its "
            f"columns are {quoted(*table.every)}."
        )
    if isinstance(column := table.every[name], Text):
        return np.where(column.is_blank, np.nan, column.cells.codes)
    return column.values


def possible_subjects(
    table: Table, predictors: Sequence[str], used: Collection[str], *, by_count: bool = True
) -> list[str]:
    """Columns, other than those `used`, whose values may label subjects with several rows each.

    A column qualifies by its name, or by following the design of repeated measures, where each
    label meets each value of a predictor once. `by_count`, it also does by having more labels than
    most groupings. Whether rows with one label really go together is for the model to test.
    """
    taken = {*used, *table.derived}
    labels = [c for name, c in table.every.items() if name not in taken and _holds_labels(c)]
    times = [table.columns[name].values for name in predictors if name in table.columns]
    found = []
    for column in sorted(labels, key=lambda column: not is_named_like_a_subject(column.name)):
        known = ~column.is_blank
        codes = pd.factorize(subject_codes(table, column.name)[known])[0]
        sizes = np.bincount(codes)
        if len(sizes) < _FEWEST_NAMED or 2 * sizes[sizes > 1].sum() < len(codes):
            continue
        # Uneven numbers are a quantity, and a few uneven words are categories, such as regions.
        has_many_words = isinstance(column, Text) and len(sizes) > MOST_GROUPS
        are_labels = has_many_words or are_about_equal(sizes)
        if (
            is_named_like_a_subject(column.name)
            or (by_count and len(sizes) >= _FEWEST_UNNAMED and are_labels)
            or (len(sizes) >= _FEWEST_CROSSED and any(_meet_once(codes, t, known) for t in times))
        ):
            found.append(column.name)
        if len(found) == _MOST_CANDIDATES:
            break
    return found


def _holds_labels(column: Column | Text) -> bool:
    is_named_so = is_named_like_a_subject(column.name)
    if is_named_like_a_time(column.name) or column.is_blank.mean() > (0.5 if is_named_so else 0.2):
        return False
    if isinstance(column, Text):
        return is_named_so or not column.question
    return column.is_whole


def _meet_once(codes: np.ndarray, times: Floats, known: Mask) -> bool:
    """Whether the labels share their times, and hardly any label has a time twice."""
    moments, distinct = pd.factorize(times[known], use_na_sentinel=False)
    slots = len(distinct) * (int(codes.max()) + 1)
    if slots > 2 * len(codes):  # with most slots empty, chance alone would keep the rows apart
        return False
    filled = np.count_nonzero(np.bincount(codes * len(distinct) + moments))
    return bool(filled >= (1 - _MOST_REPEATS) * len(codes))
