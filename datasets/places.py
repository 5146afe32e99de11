"""Places along a column, as results and exported tables give them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine.arrays import MS_A_DAY, Floats
from .columns import Column


def in_units(column: Column, values: ArrayLike) -> ArrayLike:
    """Return places along a column. Those of a column of dates become dates."""
    if not column.is_date:
        return values
    days = np.asarray(values, dtype=float)
    return np.where(np.abs(days) < 3e6, np.round(days * MS_A_DAY), np.nan).astype("datetime64[ms]")


def along(column: Column, x: Floats) -> dict[str, Any]:
    """Return a curve's x. Dates are given twice: as days since 1970-01-01, and spelled out."""
    if not column.is_date:
        return {"x": x}
    dates = np.asarray(in_units(column, x))
    return {"x": x, "date": [None if np.isnat(date) else str(date) for date in dates]}


def interval_dates(column: Column, *estimate_and_ends: float | None) -> dict[str, Any]:
    """Return a place and the ends of its interval spelled out, if the column holds dates."""
    dates = along(column, np.array(estimate_and_ends, dtype=float)).get("date", ())
    return dict(zip(("date", "lower_date", "upper_date"), dates, strict=False))
