"""The warning that a table has several rows for each subject."""

from collections.abc import Sequence

import pandas as pd

from ....datasets import Table, possible_subjects, subject_codes
from ....engine import Notice
from ....engine.errors import quoted

_FILLED_IF_REPEATED = 0.8


def repeated_rows(table: Table, responses: Sequence[str], groups: Sequence[str]) -> list[Notice]:
    """Warn of a long table, whose rows the tests would count as separate subjects."""
    for name in possible_subjects(table, (), [*responses, *groups], by_count=False):
        if not _restarts_in_each_group(table, name, groups):
            message = (
                f"Several rows have the same {quoted(name)}. If they are repeated measures, press "
                "Data and reshape the table from long to wide."
            )
            return [Notice("repeated_rows", message, (name,))]
    return []


def _restarts_in_each_group(table: Table, name: str, groups: Sequence[str]) -> bool:
    """Whether each group numbers its own subjects. Repeated ones would be in nearly all groups."""
    cells = pd.DataFrame({group: table.groups(group).codes for group in groups})
    rows = cells.assign(**{name: subject_codes(table, name)}).dropna()
    if not groups or rows.duplicated().any():
        return False
    return len(rows) < _FILLED_IF_REPEATED * rows[name].nunique() * len(cells.drop_duplicates())
