"""Local regression: every fitted value is a weighted mean of the rows nearby."""

from ...core.named_views import ViewTable, views_setting
from ...shared.smoothers import SHARED_VIEWS
from . import degrees, robustness, window
from .core import LocalCore
from .record import RECORD

VIEWS: ViewTable = {
    "fit": window.VIEW,
    "degrees": degrees.VIEW,
    "robustness": robustness.VIEW,
    **SHARED_VIEWS,
}


class LocalLab(LocalCore):
    key = "local"
    title = "Local regression"
    short_title = "Local"
    lead = window.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)
