"""A lab's numbers as plain JSON values."""

from collections.abc import Collection, Mapping
from math import isfinite
from typing import Any

import numpy as np

from ...datasets import Column
from ...engine import Notice
from ...engine.arrays import Floats
from ...engine.errors import listed
from .formatting import moment
from .lab import Lab
from .link import to_query


def report(lab: Lab, asked: Collection[str] = ()) -> Any:
    """The settings used, the rows used and dropped, the notices and the results."""
    results, rows = lab.numbers(), lab.rows()
    left_out = lab.given.rows - lab.table.rows
    notices = lab.all_notices()
    if idle := [name for name in asked if name in lab.idle()]:
        notices.append(
            Notice("no_effect", f"With the other settings, {listed(idle)} had no effect.")
        )
    return plain(
        {
            "lab": lab.key,
            "link": f"/{to_query(lab)}",
            "settings": lab.used(),
            "rows": {"used": rows.used, "dropped": rows.dropped}
            | ({"left_out": left_out} if left_out else {}),
            "notices": [
                {"code": each.code, "message": str(each), "columns": each.columns}
                for each in notices
            ],
            "results": results,
        }
    )


def along(column: Column, x: Floats) -> dict[str, object]:
    """A curve's grid. Dates are given twice: as days since 1970-01-01, and spelled out."""
    if not column.is_date:
        return {"x": x}
    return {"x": x, "date": [str(moment(day)) if abs(day) < 3e6 else None for day in x]}


def plain(value: Any) -> Any:
    """Arrays become lists, and what is not finite None."""
    match value:
        case np.ndarray() | np.generic():
            return plain(value.tolist())
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case float() if not isfinite(value):
            return None
    return value
