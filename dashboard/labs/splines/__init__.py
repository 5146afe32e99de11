"""Regression splines: a few knots, a basis, and least squares."""

from ...core.named_views import ViewTable, views_setting
from ...shared.smoothers import SHARED_VIEWS
from . import bases, beyond, pieces
from .core import SplinesCore
from .record import RECORD

VIEWS: ViewTable = {"fit": pieces.VIEW, "bases": bases.VIEW, "beyond": beyond.VIEW, **SHARED_VIEWS}


class SplinesLab(SplinesCore):
    key = "splines"
    title = "Splines"
    lead = pieces.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)
