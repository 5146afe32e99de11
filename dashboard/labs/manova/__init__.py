"""MANOVA: `core` is what the views share, and each has a file."""

from ...core.named_views import ViewTable, views_setting
from . import discriminants, ellipses, groups, means, tables
from .core import ManovaCore
from .record import RECORD

VIEWS: ViewTable = {
    "groups": groups.VIEW,
    "means": means.VIEW,
    "tests": tables.VIEW,
    "ellipses": ellipses.VIEW,
    "axes": discriminants.VIEW,
}


class ManovaLab(ManovaCore):
    key = "manova"
    title = "MANOVA"
    lead = groups.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)
