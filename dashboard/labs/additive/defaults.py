"""The default predictors of the additive lab, and the columns that it treats as categorical."""

import numpy as np

from ....datasets import Table, possible_subjects
from ....engine.terms.codes import are_group_codes

FIRST_PREDICTORS = 8


def is_code(table: Table, name: str) -> bool:
    """Whether a column's numbers probably name groups. They do if the file gives each a label."""
    column = table.column(name)
    if column.is_date or column.levels < 3 or not column.groups:
        return False
    values = np.unique(column.values[~column.is_blank])
    if all(value in column.value_labels for value in values.tolist()):
        return True
    alike = sum(other.levels == column.levels for other in table.columns.values())
    return are_group_codes(name, column.values, alike)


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
