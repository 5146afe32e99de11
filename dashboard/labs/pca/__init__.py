"""Principal components: `core` is what the views share, and each has a file."""

from collections.abc import Collection, Mapping

from ....engine.results import RowsUsed
from ...core.named_views import ViewTable, views_setting
from ...core.view import SliderRange
from . import counting, digits, idea, kernel, loadings, overview, rebuilding, scores
from .core import PcaCore
from .record import RECORD

VIEWS: ViewTable = {
    "overview": overview.VIEW,
    "idea": idea.VIEW,
    "count": counting.VIEW,
    "loadings": loadings.VIEW,
    "scores": scores.VIEW,
    "rebuild": rebuilding.VIEW,
    "kernel": kernel.VIEW,
    "digits": digits.VIEW,
}


class PcaLab(PcaCore):
    key = "pca"
    title = "Principal components"
    short_title = "PCA"
    lead = overview.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def rows(self) -> RowsUsed:
        if self.show == "kernel":
            return kernel.rows_used(self)
        return (idea.pair(self) if self.show == "idea" else self.decomposition).rows

    def dials(self) -> Mapping[str, SliderRange]:
        return {"angle": idea.dial(self)} if self.show == "idea" else {}

    @property
    def reads_table(self) -> bool:
        return bool(self.show != "kernel" or self.shape == "table")

    def unused(self) -> Collection[str]:
        return {*super().unused(), *(kernel.unused(self) if self.show == "kernel" else ())}
