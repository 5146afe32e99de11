"""The columns of a table that may say which subject each row was measured on."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..engine import Refusal
from ..engine.arrays import Floats, Mask
from ..engine.errors import quoted
from .columns import Column, Text
from .groups import MOST_GROUPS
from .table import Table

_UNITS = (
    "id|subject|subj|patient|participant|person|respondent|individual|child|student|pupil|worker"
    "|athlete|animal|chick|rat|mouse|dog|cow|pig|bird|fish|tree|plant|plot|site|cluster|school"
    "|clinic|hospital|household|family|litter|batch|unit|firm"
)
_TIMES = "year|yr|month|week|day|date|hour|minute|time|age|visit|wave|period|quarter|season|trial"
_FEWEST_NAMED, _FEWEST_UNNAMED, _MOST_CANDIDATES = 3, 5, 4
_MOST_REPEATS = 0.02


def subject_codes(table: Table, name: str) -> Floats:
    """A number for each row that is the same for rows of one subject, and NaN for a blank."""
    if name not in table.every:
        raise Refusal(
            f"{quoted(table.title)} has no column {quoted(name)} to take the subjects from. It has "
            f"{quoted(*table.every)}."
        )
    if isinstance(column := table.every[name], Text):
        return np.where(column.is_blank, np.nan, column.cells.codes)
    return column.values


def possible_subjects(table: Table, predictors: Sequence[str], used: Collection[str]) -> list[str]:
    """Columns, other than those `used`, whose values may label subjects with several rows each.

    A column qualifies by its name, by having more labels than groups have, or by following the
    design of repeated measures, where each label meets each value of a predictor once. Whether rows
    with one label really go together is for the model to test.
    """
    labels = [c for name, c in table.every.items() if name not in used and _holds_labels(c)]
    times = [table.columns[name].values for name in predictors if name in table.columns]
    found = []
    for column in sorted(labels, key=lambda column: not _is_named_like(_UNITS, column.name)):
        known = ~column.is_blank
        codes = pd.factorize(subject_codes(table, column.name)[known])[0]
        sizes = np.bincount(codes)
        if len(sizes) < _FEWEST_NAMED or 2 * sizes[sizes > 1].sum() < len(codes):
            continue
        if (
            _is_named_like(_UNITS, column.name)
            or (isinstance(column, Text) and len(sizes) > MOST_GROUPS)
            or (len(sizes) >= _FEWEST_UNNAMED and any(_meet_once(codes, t, known) for t in times))
        ):
            found.append(column.name)
        if len(found) == _MOST_CANDIDATES:
            break
    return found


def _holds_labels(column: Column | Text) -> bool:
    if _is_named_like(_TIMES, column.name) or column.is_blank.mean() > 0.2:
        return False
    if isinstance(column, Text):
        return not column.question
    return not column.is_date and not (np.floor(column.values) < column.values).any()


def _is_named_like(words: str, name: str) -> bool:
    """Whether one of the words stands in a name such as patient_id, PatientID or Chick."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return any(re.fullmatch(words, part.lower()) for part in parts)


def _meet_once(codes: np.ndarray, times: Floats, known: Mask) -> bool:
    """Whether the labels share their times, and hardly any label has a time twice."""
    moments, distinct = pd.factorize(times[known], use_na_sentinel=False)
    slots = len(distinct) * (int(codes.max()) + 1)
    if slots > 2 * len(codes):  # with most slots empty, chance alone would keep the rows apart
        return False
    filled = np.count_nonzero(np.bincount(codes * len(distinct) + moments))
    return bool(filled >= (1 - _MOST_REPEATS) * len(codes))
