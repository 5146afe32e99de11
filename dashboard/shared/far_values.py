"""Plots open on the bulk of the data. Far values are pointed out, and one switch shows them."""

from collections.abc import Callable, Sequence

from numpy.typing import ArrayLike

from ...datasets import Column
from ...engine import Notice, Refusal
from ...engine.errors import counted, quoted
from ...engine.results import Extent
from ..core.formatting import format_place
from ..core.settings import Flag
from ..plots.arranging import shortened
from ..plots.marks import Axis, limits


def far_switch() -> Flag:
    doc = "Stretch the axes to the far values. The results use them either way."
    return Flag(
        "Show far values", doc, default=False, section="data", follows=["data"], refits=True
    )


def idle_far_switch(far: bool, extents: Callable[[], Sequence[Extent]]) -> list[str]:
    """The switch's name if there is nothing for it to show."""
    try:
        return [] if any(len(extent.outliers) for extent in extents()) else ["far"]
    except Refusal:
        return [] if far else ["far"]


def stretch(extent: Extent, far: bool) -> tuple[float, float]:
    return extent.whole if far else extent.bulk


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
        f"{quoted(column.name)} has {counted(len(extent.outliers), 'far value')} off the plot, "
        f"out to {format_place(farthest, column, high - low)}. The results use every row."
    )
    return [Notice("far_values", message, (column.name,))]
