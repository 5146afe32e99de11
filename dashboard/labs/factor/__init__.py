"""Factor analysis: `core` is what the views share, and each has a file."""

from collections.abc import Mapping

from ...core.lab import Fields
from ...core.named_views import ViewTable, views_setting
from ...core.view import SliderRange
from . import adequacy, fit, loadings, scales, scores, turning, variance
from .core import FactorCore
from .record import RECORD

VIEWS: ViewTable = {
    "loadings": loadings.VIEW,
    "adequacy": adequacy.VIEW,
    "turn": turning.VIEW,
    "variance": variance.VIEW,
    "fit": fit.VIEW,
    "scores": scores.VIEW,
    "scales": scales.VIEW,
}


class FactorLab(FactorCore):
    key = "factor"
    title = "Factor analysis"
    short_title = "Factors"
    lead = loadings.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def dials(self) -> Mapping[str, SliderRange]:
        by_hand = self.show == "turn" or "angle" not in self.unused()
        return {"angle": turning.dial(self)} if by_hand and self.plane else {}

    def along_with(self, fields: Fields) -> Fields:
        by_hand = fields.get("rotation") == ["manual"] and self.rotation != "manual"
        return {**turning.handover(self), "angle": ["0"]} if by_hand else {}

    def closed_views(self) -> Mapping[str, str]:
        closed = {}
        if self.table.is_matrix:
            closed["scores"] = "“Scores” needs the rows, and this table is their matrix."
        if self.most_factors() < 2:
            closed["turn"] = "“Turning” needs two factors, and so five columns or more."
        return closed
