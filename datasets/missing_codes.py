"""Numbers like 99 that often stand for "missing"."""

from collections.abc import Iterable

import numpy as np

from ..engine import Notice
from ..engine.errors import listed, quoted
from .table import Column

_CODES = frozenset(sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)) | {-9}


def suspected_code(column: Column) -> float | None:
    """A column's least or greatest value, if it is such a code and lies a whole range apart."""
    values = column.values
    for end in () if column.is_date else (np.nanmax(values), np.nanmin(values)):
        rest = values[(values != end) & ~np.isnan(values)] if end in _CODES else values[:0]
        if len(rest) > 2 and np.abs(rest - end).min() > np.ptp(rest) > 0:
            return float(end)
    return None


def code_notices(columns: Iterable[Column]) -> list[Notice]:
    found = {column.name: code for column in columns if (code := suspected_code(column))}
    if not found:
        return []
    codes = listed([f"{code:.0f}".replace("-", "−") for code in sorted(set(found.values()))], "or")
    message = (
        f"In {quoted(*found)}, {codes} lies far from the other values, and is used as a number. "
        "If it means “missing”, leave those cells blank."
    )
    return [Notice("missing_code", message, tuple(found))]
