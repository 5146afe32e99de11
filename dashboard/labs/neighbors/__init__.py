"""Neighbour search and the curse of dimension: `core` is what the views share."""

from collections.abc import Collection, Mapping

from ....engine.results import RowsUsed
from ...core.lab import Fields
from ...core.named_views import ViewTable, views_setting
from ...core.source import DATA_SETTINGS
from ...core.view import SliderRange
from . import building, curse, dimension, measured, recall, searching
from .core import NeighborsCore, every_row
from .record import RECORD

VIEWS: ViewTable = {
    "search": searching.VIEW,
    "build": building.VIEW,
    "dimension": dimension.VIEW,
    "recall": recall.VIEW,
    "curse": curse.VIEW,
    "measured": measured.VIEW,
}


class NeighborsLab(NeighborsCore):
    key = "neighbors"
    title = "Neighbours"
    lead = searching.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    @property
    def is_in_the_plane(self) -> bool:
        return "x" in VIEWS[self.show].uses

    def apply(self, fields: Fields) -> list[str]:
        """Asking for dimensions leaves the plane."""
        if "dimensions" in fields and "show" not in fields and self.is_in_the_plane:
            fields = {**fields, "show": ["dimension"]}
        return super().apply(fields)

    def rows(self) -> RowsUsed:
        if self.is_in_the_plane:
            return self.plane.rows
        return every_row(
            {"dimension": dimension.ROWS, "recall": recall.ROWS}.get(self.show, self.size)
        )

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *(searching.unused(self) if self.show == "search" else ())}
        return idle if self.is_in_the_plane else idle | {*DATA_SETTINGS}

    def dials(self) -> Mapping[str, SliderRange]:
        own = {"search": searching.dials, "build": building.dials}.get(self.show)
        return own(self) if own else {}
