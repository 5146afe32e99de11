"""For the views that study the estimator, and fit nothing to the table's own rows."""

from ....engine import Notice
from ...core.record import RowValues


def notices() -> list[Notice]:
    return []


def row_values() -> RowValues:
    return {}
