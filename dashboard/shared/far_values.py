"""Plots open on the bulk of the data. Far values are pointed out, and one switch shows them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...datasets import Column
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
    doc = "Stretch the axes to the far values. The results use them either way."
    rules: dict[str, Any] = {"section": "data", "follows": ["data"], "refits": True}
    return Flag("Show far values", doc, default=False, when=when, **rules)


def stretch(extent: Extent, far: bool) -> tuple[float, float]:
    return extent.whole if far else extent.bulk


def wider_grid(extent: Extent, far: bool, share: float, points: int) -> Floats:
    """Return evenly spaced points that reach a `share` of the plotted range past each end."""
    low, high = stretch(extent, far)
    return np.linspace(low - share * (high - low), high + share * (high - low), points)


def column_axis(column: Column, *values: ArrayLike, link: str = "", most: int = 0) -> Axis:
    """An axis for a column, around the given values. `most` limits its label's length."""
    label = shortened(column.label, most or (60 if link else 40))
    return Axis(label, *limits(*values), "date" if column.is_date else "linear", link=link)


def far_notices(column: Column, extent: Extent, far: bool) -> list[Notice]:
    if far or not len(extent.outliers):
        return []
    low, high = extent.bulk
    farthest = max(extent.whole, key=lambda end: abs(end - (low + high) / 2))
    message = (
        f"{quoted(column.name)} has {counted(len(extent.outliers), 'far value')} off the plot, out "
        f"to {format_place(farthest, column, high - low)}. The results use every row."
    )
    return [Notice("far_values", message, (column.name,))]
