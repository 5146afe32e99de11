"""Kernel density estimation of one column: `core` is what the views share, and each has a file."""

from collections.abc import Collection, Mapping, Sequence

from ....engine import Notice
from ...core.named_views import ViewTable, views_setting
from ...core.view import SliderRange
from ...shared.far_values import far_notices, idle_far_switch
from . import bias, choosing, estimate, histogram, kernels, price, repeats
from .core import DensityCore
from .record import RECORD

VIEWS: ViewTable = {
    "estimate": estimate.VIEW,
    "histogram": histogram.VIEW,
    "kernels": kernels.VIEW,
    "bias": bias.VIEW,
    "choosing": choosing.VIEW,
    "repeats": repeats.VIEW,
    "price": price.VIEW,
}
_NEED_A_TRUTH = ("bias", "repeats", "price")


class DensityLab(DensityCore):
    key = "density"
    title = "Density"
    lead = estimate.VIEW.lead

    record = RECORD
    views = VIEWS
    show = views_setting(VIEWS)

    def notices(self) -> Sequence[Notice]:
        far = far_notices(self.x_column, self.sample.extent, self.far)
        return [*super().notices(), *far]

    def first_choices(self) -> None:
        self.choose("x", self.table.first_single())

    def closed_views(self) -> Mapping[str, str]:
        need = "needs a known density. Under Data, choose a simulation such as “A peak and a hill”."
        return {} if self.truth else {v: f"“{VIEWS[v].title}” {need}" for v in _NEED_A_TRUTH}

    def unused(self) -> Collection[str]:
        far = idle_far_switch(self.far, lambda: [self.sample.extent])
        return {*super().unused(), *self.not_for_these_data(), *far}

    def dials(self) -> Mapping[str, SliderRange]:
        every = {"repeats": repeats.dial} | self.dial_makers() | histogram.DIALS
        idle = self.unused()
        return {name: make(self) for name, make in every.items() if name not in idle}
