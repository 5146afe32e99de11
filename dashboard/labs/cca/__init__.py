"""Canonical correlation: `core` is what the views share, and each has a file."""

from collections.abc import Collection
from contextlib import suppress

from ....engine import Refusal
from ...core.named_views import ViewTable, views_setting
from . import chance, linked, pair, tables
from .core import CcaCore
from .record import RECORD

VIEWS: ViewTable = {
    "pair": pair.VIEW,
    "linked": linked.VIEW,
    "tables": tables.VIEW,
    "chance": chance.VIEW,
}


class CcaLab(CcaCore):
    key = "cca"
    title = "Canonical correlation"
    short_title = "CCA"
    lead = pair.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def unused(self) -> Collection[str]:
        with suppress(Refusal):
            if self.show == "linked" and self.pair <= self.result.count <= linked.TOGETHER:
                return {*super().unused(), "pair"}
        return super().unused()
