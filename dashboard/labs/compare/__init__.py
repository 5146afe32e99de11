"""Every family at the same df on the same data: the family matters less than the df."""

from ...core.named_views import ViewTable, views_setting
from ...shared.smoothers import SHARED_VIEWS
from . import families
from .core import CompareCore
from .record import RECORD

VIEWS: ViewTable = {"all": families.VIEW, **SHARED_VIEWS}


class CompareLab(CompareCore):
    key = "compare"
    title = "Compare"
    lead = families.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)
