"""Columns whose numbers name groups and measure nothing."""

import re

import numpy as np

from ..arrays import Floats

MOST_CODES, FEWEST_IN_A_CODE = 7, 3
_RATINGS = 4
_NAMED_LIKE_A_QUANTITY = re.compile(
    r"(?i)(^|[^a-z])(x|dose|conc|time|year|month|week|day|hour|age|number|count)s?($|[^a-z])"
)


def are_group_codes(name: str, column: Floats, alike: int) -> bool:
    """Whether a column's numbers probably name groups, as 1, 2 and 3 do for three regions.

    They do if they run 1, 2, 3… or 0, 1, 2… for a few steps, with several rows at each. A count
    thins out at its top, and a quantity starts elsewhere or has gaps. A name such as dose or week
    also marks a quantity. `alike` counts the table's columns that have as many distinct values:
    where many have the same four or more steps, they are ratings.
    """
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if not 3 <= len(values) <= MOST_CODES or counts.min() < FEWEST_IN_A_CODE:
        return False
    if min(alike, len(values)) >= _RATINGS or _NAMED_LIKE_A_QUANTITY.search(name):
        return False
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
