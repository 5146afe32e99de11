"""The joint density of two columns: `core` is what the views share, and each has a file."""

from collections.abc import Collection, Mapping, Sequence

from ....datasets.groups import MOST_GROUPS
from ....engine import Notice
from ...frame.far_values import far_notices, idle_far_switch
from ...frame.named_views import used_elsewhere, views_setting
from ...frame.view import View
from . import anomalies, classes, contours, modes
from .core import JointCore

VIEWS = {
    "contours": contours.VIEW,
    "modes": modes.VIEW,
    "anomalies": anomalies.VIEW,
    "classes": classes.VIEW,
}


class Density2dLab(JointCore):
    key = "density-2d"
    title = "Density in 2D"
    lead = contours.VIEW.lead

    show = views_setting(VIEWS)

    def view(self) -> View:
        return VIEWS[self.show].draw(self)

    def numbers(self) -> Mapping[str, object]:
        estimate = self.result
        shared = {
            "bandwidth": estimate.factor,
            "rules": self.rules,
            "bandwidth_matrix": estimate.matrix,
            "kernel_sds": estimate.sds,
        }
        return shared | dict(VIEWS[self.show].numbers(self))

    def notices(self) -> Sequence[Notice]:
        found = [*self.rule_notices(), *VIEWS[self.show].notices(self)]
        for column, extent in zip(self.columns, self.cloud.extents, strict=True):
            found += far_notices(column, extent, self.far)
        return found

    def closed_views(self) -> Mapping[str, str]:
        need = f"“Classes” needs a third column that puts the rows in 2 to {MOST_GROUPS} groups."
        return {} if self.group or self.first_group() else {"classes": need}

    def unused(self) -> Collection[str]:
        far = idle_far_switch(self.far, lambda: self.cloud.extents)
        return {*used_elsewhere(VIEWS, self.show), *far}
