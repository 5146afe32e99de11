"""What the additive lab makes of a table's columns until it is told otherwise."""

import re

import numpy as np

from ....datasets import Table, possible_subjects

MOST_CODES, FEWEST_IN_A_CODE, FIRST_PREDICTORS = 7, 3, 8
_RATINGS = 4
_NAMED_LIKE_A_QUANTITY = re.compile(
    r"(?i)(^|[^a-z])(x|dose|conc|time|year|month|week|day|hour|age|number|count)s?($|[^a-z])"
)


def is_code(table: Table, name: str) -> bool:
    """Whether a column's numbers probably name groups, as 1, 2 and 3 do for three regions.

    They do if the file gives each a label, or if they run 1, 2, 3… or 0, 1, 2… for a few steps with
    several rows at each. A count thins out at its top, and a quantity starts elsewhere or has gaps.
    Where many columns have the same four or more steps, they are ratings. A name such as
    dose or week also marks a quantity.
    """
    column = table.column(name)
    if column.is_date or column.levels < 3 or not column.groups:
        return False
    values, counts = np.unique(column.values[~column.is_blank], return_counts=True)
    if all(value in column.value_labels for value in values.tolist()):
        return True
    alike = sum(other.levels == column.levels for other in table.columns.values())
    if min(alike, column.levels) >= _RATINGS or _NAMED_LIKE_A_QUANTITY.search(name):
        return False
    is_numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(is_numbered and len(values) <= MOST_CODES and counts.min() >= FEWEST_IN_A_CODE)


def first_predictors(table: Table, y: str, subject: str) -> tuple[str, ...]:
    """The table's usual predictors, without the column that names the subjects."""
    names = table.first_predictors(y)
    if subject in ("auto", "none"):
        crossed = possible_subjects(table, names, [y], by_count=False)
        # In a factorial design each factor is crossed with the others, and none is a subject.
        named = possible_subjects(table, [], [y], by_count=False)
        labels = named or (crossed if len(crossed) == 1 else [])
        subject = labels[0] if labels else ""
    return tuple([name for name in names if name != subject][:FIRST_PREDICTORS] or names[:1])
