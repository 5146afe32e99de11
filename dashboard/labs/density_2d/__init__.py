"""The joint density of two columns: `core` is what the views share, and each has a file."""

from collections.abc import Collection, Mapping, Sequence

from ....datasets import SIMULATIONS
from ....datasets.groups import MOST_GROUPS
from ....engine import Notice
from ...core.named_views import ViewTable, views_setting
from ...shared.far_values import far_notices, idle_far_switch
from . import anomalies, classes, contours, modes
from .core import JointCore
from .record import RECORD

VIEWS: ViewTable = {
    "contours": contours.VIEW,
    "modes": modes.VIEW,
    "anomalies": anomalies.VIEW,
    "classes": classes.VIEW,
}


class Density2dLab(JointCore):
    key = "density-2d"
    title = "Density in 2D"
    short_title = "Density 2D"
    lead = contours.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def numbers(self) -> Mapping[str, object]:
        estimate = self.result
        shared = {
            "bandwidth": estimate.factor,
            "rules": self.rules,
            "bounds": {
                axis: {"lower": support.lower, "upper": support.upper}
                for axis, support in zip("xy", self.supports, strict=True)
            },
            "scales": {
                axis: "log" if support.log else "linear"
                for axis, support in zip("xy", self.supports, strict=True)
            },
            "bandwidth_matrix": estimate.matrix,
            "kernel_sds": estimate.sds,
            "kernel_correlation": estimate.correlation[0, 1],
        }
        return shared | dict(super().numbers())

    def notices(self) -> Sequence[Notice]:
        found = [*self.rule_notices(), *super().notices()]
        for column, extent in zip(self.columns, self.cloud.extents, strict=True):
            found += far_notices(column, extent, self.far)
        return found

    def closed_views(self) -> Mapping[str, str]:
        need = f"“Classes” needs a third column that puts the rows in 2 to {MOST_GROUPS} groups."
        return {} if self.group or self.first_group() else {"classes": need}

    def unused(self) -> Collection[str]:
        far = idle_far_switch(self.far, lambda: self.cloud.extents)
        fixed = ["bounds", "scale"] if self.data in SIMULATIONS else []
        return {*super().unused(), *far, *fixed}
