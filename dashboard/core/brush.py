"""A box drawn on a plot, which picks the rows within it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import Floats, Mask
from ..plots import theme
from ..plots.marks import Axis, Edits, Region, Texts
from .settings import Setting, serialize
from .table_settings import PREPARATION
from .view import SliderRange

XY = (1, 2)
"""The plane of a lab that plots one column against another."""
_TAP_REACH = 0.025


class Box(NamedTuple):
    """A rectangle in the plane of two numbered axes."""

    across: int
    up: int
    left: float
    right: float
    bottom: float
    top: float


class Brush(Setting[Box]):
    """The box, as ACROSS,UP,LEFT,RIGHT,BOTTOM,TOP. An empty text means no box."""

    def __init__(self, doc: str, follows: Sequence[str], **rest: Any) -> None:
        super().__init__("Selection", doc, section="plot", follows=[*follows, *PREPARATION], **rest)

    def from_value(self, value: Any) -> Any:
        return super().from_value(value if value is None else serialize(value))

    @property
    def expects(self) -> str:
        return (
            "six numbers, which are the two axes and the left, right, bottom and top of a box, "
            "such as 1,2,-0.5,0.5,0,2"
        )

    def accepts(self, value: Any) -> bool:
        return min(value[:2]) >= 1 and bool(np.isfinite(value[2:]).all())

    def from_text(self, text: str) -> Any:
        across, up, left, right, bottom, top = text.split(",")
        return Box(int(across), int(up), *map(float, (left, right, bottom, top)))

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1].strip() else None


def inside(box: Sequence[float], x: Floats, y: Floats) -> Mask:
    """Return which points lie in a box. Its first two numbers only name the plot's axes."""
    left, right, bottom, top = box[2:]
    return (left <= x) & (x <= right) & (bottom <= y) & (y <= top)


def boxing(
    plane: tuple[int, int], x: Axis, y: Axis
) -> Callable[[float, float, float, float], Texts]:
    """Return a function that turns two corners into the setting's text, rounded to the axes."""

    def brushed(x0: float, y0: float, x1: float, y1: float) -> Texts:
        ends = [
            serialize(round(end, SliderRange(axis.low, axis.high).decimals + 1))
            for axis, pair in ((x, (x0, x1)), (y, (y0, y1)))
            for end in sorted(pair)
        ]
        return {"brush": [",".join([*map(str, plane), *ends])]}

    return brushed


def brushing(plane: tuple[int, int], places: Floats, x: Axis, y: Axis) -> Edits:
    """A drag draws the box. A tap picks the row under it, or else clears the box."""
    brushed = boxing(plane, x, y)

    def tapped(at_x: float, at_y: float) -> Texts:
        away = np.hypot(*((places - (at_x, at_y)) / (x.high - x.low, y.high - y.low)).T)
        if away.min() > _TAP_REACH:
            return {"brush": [""]}
        row = places[away.argmin()]
        margin = 1e-3 * np.array([x.high - x.low, y.high - y.low])
        return brushed(*(row - margin), *(row + margin))

    return Edits(tapped=tapped, brushed=brushed)


def box_mark(box: Box | None, plane: tuple[int, int]) -> Region:
    if box is None or box[:2] != plane:
        return Region(theme.BRUSH, [], [])
    x = [box.left, box.right, box.right, box.left, box.left]
    return Region(theme.BRUSH, x, [box.bottom, box.bottom, box.top, box.top, box.bottom])
