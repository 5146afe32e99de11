"""A lab's numbers as plain JSON values."""

from collections.abc import Collection, Mapping
from math import isfinite
from typing import Any

import numpy as np

from ...datasets import RowSet
from ...engine import Notice
from ...engine.errors import listed
from .lab import Lab
from .link import to_query


def report(lab: Lab, asked: Collection[str] = ()) -> Any:
    """Return the settings used, the rows used and dropped, the notices and the results."""
    results, rows = lab.results(), lab.rows()
    left_out = lab.table.all_rows - lab.table.rows
    notices = lab.notices()
    if idle := [name for name in asked if name in lab.idle()]:
        notices.append(
            Notice(
                "no_effect",
                f"Setting {listed(idle)} had no effect, given the other settings and this view.",
            )
        )
    # No stage reads a box, since it becomes the selection. It was used all the same.
    box = {"brush": lab.value("brush")} if "brush" in lab.fields() else {}
    return plain(
        {
            "lab": lab.key,
            "link": f"/{to_query(lab)}",
            "settings": {**lab.used(), **box},
            "rows": {"used": rows.used, "dropped": rows.dropped}
            | ({"left_out": left_out} if left_out else {}),
            "notices": [
                {"code": each.code, "message": str(each), "columns": each.columns}
                for each in notices
            ],
            "results": results,
        }
    )


def plain(value: Any) -> Any:
    """Convert a value for JSON: arrays become lists, and numbers that are not finite None."""
    match value:
        case np.ndarray() | np.generic():
            return plain(value.tolist())
        case RowSet():
            return str(value)
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case float() if not isfinite(value):
            return None
    return value
