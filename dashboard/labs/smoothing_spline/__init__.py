"""The smoothing spline: fit against roughness, with λ as the price."""

from ...core.named_views import ViewTable, views_setting
from ...shared.smoothers import SHARED_VIEWS
from . import eigen, fit, objective, posterior, widths
from .core import SmoothingSplineCore
from .record import RECORD

VIEWS: ViewTable = {
    "fit": fit.VIEW,
    "objective": objective.VIEW,
    "eigen": eigen.VIEW,
    "widths": widths.VIEW,
    "posterior": posterior.VIEW,
    **SHARED_VIEWS,
}


class SmoothingSplineLab(SmoothingSplineCore):
    key = "smoothing-spline"
    title = "Smoothing spline"
    lead = fit.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)
