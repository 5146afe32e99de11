"""The setting `brush`, with which a link, a lesson or a program selects the rows within a box.

The page never writes a box, because the rows within one change when the plot changes. A box is
therefore turned into the setting `selection` at once, and it is forgotten at the next change.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...datasets import RowSet
from ...engine.arrays import Floats
from .settings import Setting, serialize
from .state import LabState
from .table_settings import PREPARATION

BrushAxes = tuple[Sequence[Floats], Sequence[Floats]]
"""What the stage `brush_axes` returns: the values of the rows used along each axis that a box can
have across, and along each that it can have up."""


class Box(NamedTuple):
    """A rectangle in the plane of two axes, which are counted from 1."""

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


def forget_brush(state: LabState, given: Collection[str], changed: Collection[str]) -> None:
    """Drop a box that has made its selection. Or, if the box itself has changed, that selection."""
    is_outdated = "selection" in given or (state.values["selection"] and {*changed} - {"show"})
    if "brush" in changed and "selection" not in given:
        state.set({"selection": None})
    elif is_outdated and state.values.get("brush") and "brush" not in given:
        state.set({"brush": None})


def apply_brush(state: LabState) -> None:
    """Select the rows within a new box. It waits for a view that has the stage `brush_axes`."""
    box, stages = state.values.get("brush"), state.stages
    if not box or state.values["selection"] or "brush_axes" not in stages.graph.stages:
        return
    across, up = stages.get("brush_axes")
    rows = RowSet()
    if box.across <= len(across) and box.up <= len(up):
        x, y = across[box.across - 1], up[box.up - 1]
        inside = (box.left <= x) & (x <= box.right) & (box.bottom <= y) & (y <= box.top)
        rows = RowSet(stages.get("row_numbers")[inside])
    state.set({"selection": rows} if rows else {"brush": None})
