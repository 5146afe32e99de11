"""Functions that take a part of a date."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...engine import Refusal
from ..columns import Column
from .arguments import Arguments, Computed, Function, subject_of

_PARTS: dict[str, tuple[str, Callable[[pd.DatetimeIndex], Any]]] = {
    "year": ("the year", lambda dates: dates.year),
    "quarter": ("the quarter of the year", lambda dates: dates.quarter),
    "month": ("the month", lambda dates: dates.month),
    "week": ("the ISO week number", lambda dates: dates.isocalendar().week),
    "day": ("the day of the month", lambda dates: dates.day),
    "day_of_year": ("the day of the year", lambda dates: dates.day_of_year),
    "weekday": ("the day of the week (1 = Monday)", lambda dates: dates.day_of_week + 1),
    "hour": ("the hour", lambda dates: dates.hour),
}
# The calendar module would give these in the server's language.
_LABELS = {
    "month": "January February March April May June July August September October November "
    "December",
    "weekday": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}


def _part(name: str, arguments: Arguments) -> Computed:
    [node] = arguments.take(1, 1)
    column, (noun, part_of) = arguments.column(node), _PARTS[name]
    if not (isinstance(column, Column) and column.is_date):
        raise Refusal(
            f"{name} needs dates, but {subject_of(column)} does not hold dates. Change its type to "
            "Date first."
        )
    values = np.full(len(column.values), np.nan)
    values[~column.is_blank] = part_of(pd.DatetimeIndex(column.for_pandas()[~column.is_blank]))
    labels = {float(k): word for k, word in enumerate(_LABELS.get(name, "").split(), start=1)}
    wording = column.name and f"{noun} of {subject_of(column)}"
    return Computed(Column("", values, value_labels=labels), wording)


FUNCTIONS = {name: Function(partial(_part, name), f"{name}(date)") for name in _PARTS}
