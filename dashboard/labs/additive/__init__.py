"""Additive models: `core` is what the views share, and each has a file."""

from collections.abc import Mapping

from ...core.named_views import ViewTable, views_setting
from ...core.view import SliderRange
from . import backfitting, effects, summary, surfaces, terms
from .core import AdditiveCore
from .record import RECORD

VIEWS: ViewTable = {
    "terms": terms.VIEW,
    "summary": summary.VIEW,
    "backfitting": backfitting.VIEW,
    "surfaces": surfaces.VIEW,
    "effects": effects.VIEW,
}


class AdditiveLab(AdditiveCore):
    key = "additive"
    title = "Additive models"
    short_title = "Additive"
    lead = terms.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def dials(self) -> Mapping[str, SliderRange]:
        step = {"step": backfitting.dial(self)} if self.show == "backfitting" else {}
        return {**super().dials(), **step}

    def closed_views(self) -> Mapping[str, str]:
        need = {"surfaces": "“Surfaces” needs two predictors. Tick another."}
        return need if len(self.columns or ()) < 2 else {}
