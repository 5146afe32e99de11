"""Axes that leave out extreme outliers, the notice that says so, and the switch that shows them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...datasets import Column, Question, Table
from ...engine import Notice
from ...engine.arrays import Floats
from ...engine.errors import counted, quoted
from ...engine.results import Extent
from ..core.formatting import format_place
from ..core.graph import Function
from ..core.settings import Flag
from ..plots.arranging import shortened
from ..plots.marks import Axis, limits


def far_switch(when: Function) -> Flag:
    """Return the setting `far`. `when` says whether there is anything for it to show."""
    doc = (
        "Extend the axes to include the outliers. The results use them whether or not they are "
        "shown."
    )
    rules: dict[str, Any] = {"section": "data", "follows": ["data"], "refits": True}
    return Flag("Show outliers", doc, default=False, when=when, **rules)


def stretch(extent: Extent, far: bool) -> tuple[float, float]:
    """Return the range to plot, which includes the outliers only if `far` is set."""
    return extent.whole if far else extent.bulk


def wider_grid(extent: Extent, far: bool, share: float, points: int) -> Floats:
    """Return evenly spaced points that reach a `share` of the plotted range past each end."""
    low, high = stretch(extent, far)
    return np.linspace(low - share * (high - low), high + share * (high - low), points)


def column_axis(column: Column, *values: ArrayLike, link: str = "", most: int = 0) -> Axis:
    """Return an axis for a column, around the given values. `most` limits its label's length."""
    label = shortened(column.label, most or (60 if link else 40))
    return Axis(label, *limits(*values), "date" if column.is_date else "linear", link=link)


def far_notices(table: Table, column: Column, extent: Extent, far: bool) -> list[Notice]:
    if far or not len(extent.outliers):
        return []
    low, high = extent.bulk
    farthest = max(extent.whole, key=lambda end: abs(end - (low + high) / 2))
    message = (
        f"{quoted(column.name)} has {counted(len(extent.outliers), 'outlier')} outside the plot, "
        f"as far as {format_place(farthest, column, high - low)}"
        f"{_in_row(table, column.name, farthest)}. The results use every observation."
    )
    return [Question("far_values", message, (column.name,), "far", {"true": "show outliers"})]


def _in_row(table: Table, name: str, value: float) -> str:
    """Name the row that has a value, if only one has. A point outside a plot has no tooltip."""
    rows = np.flatnonzero(table.columns[name].values == value if name in table.columns else [])
    return f" in row {table.row_numbers(rows)[0]:,}" if len(rows) == 1 else ""
