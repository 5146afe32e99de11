"""The density lab's settings, and the stages that several of its views read."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from .... import engine
from ....datasets import Column, Groups
from ....engine import CV_RULES, RULES, Density, NormalMixture, Refusal
from ....engine.density.support import UNBOUNDED, Support, choose_support
from ....engine.results import Bandwidth, RowsUsed
from ...core.caching import cached_on
from ...core.column_settings import ColumnName, ExtraColumn, GroupName
from ...core.lab import Fields
from ...core.named_views import ViewedLab
from ...core.settings import Amount, Bound, Choice, Count, Flag, Positive
from ...core.source import DataName
from ...core.view import SliderRange
from ...shared.far_values import far_switch

ON_THE_SAMPLE = ("bandwidth", "kernel", "weights", "scale", "bounds", "lower", "upper")
"""The settings behind `result`."""
MOST_SHOWN, MOST_REPEATS, TRUTH_POINTS = 100, 150, 300


def _bound(side: str) -> Bound:
    doc = f"Your own {side} limit, in place of the automatic one. The estimate is reflected there."
    return Bound(f"{side.capitalize()} bound", doc, section="more", follows=["data", "x"])


class DensityCore(ViewedLab):
    data = DataName("sim-mixture")
    x = ColumnName("Column", "The column whose density is estimated.")
    group = GroupName("Groups", "A column with 2 to 12 values: one curve for each.")
    bin_width = Positive(
        "Bin width",
        "The width of the histogram's bins. For dates, in days.",
        {"freedman-diaconis": "Freedman-Diaconis"},
        default="freedman-diaconis",
        follows=["data", "x"],
        implies={"show": "histogram"},
    )
    shift = Amount(
        "Origin shift",
        "How far the bins are moved, as a share of their width.",
        0,
        1,
        default=0.0,
        implies={"show": "histogram"},
    )
    bandwidth = Positive(
        "Bandwidth h",
        "The Gaussian's standard deviation, or a compact kernel's half-width, in the column's "
        "units. For dates, in days. On a log scale, it is that of a bump at the median.",
        RULES,
        default="sheather-jones",
        follows=["data", "x"],
    )
    repeats = Count(
        "Samples",
        "How many samples each rule chooses on. A large n allows fewer.",
        5,
        MOST_REPEATS,
        default=40,
        implies={"show": "repeats"},
    )
    kernel = Choice(
        "Kernel", "The shape of each bump.", {k: k.capitalize() for k in engine.KERNELS}
    )
    scale = Choice(
        "Scale",
        "The scale on which the bumps are added up. Automatic takes a log scale for a strongly "
        "skewed column, if a rule chooses h. The plot keeps the column's own units.",
        {"auto": "Automatic", "linear": "Linear", "log": "Log"},
        follows=["data", "x"],
    )
    shown = Count(
        "Rows drawn one by one",
        "How many rows the upper plots are made of.",
        2,
        MOST_SHOWN,
        default=20,
        section="more",
        implies={"show": "histogram"},
    )
    by_size = Flag(
        "Scale groups by their size",
        "Make the groups' areas add up to 1, in place of each being 1.",
        default=False,
        section="data",
        refits=True,
    )
    weights = ExtraColumn("Row weights", "A column that says how much each row counts.", "more")
    bounds = Choice(
        "Bounds",
        "Automatic stops the estimate at 0 if no value is negative, at 1 for shares, and at 100 "
        "for percentages.",
        {"auto": "Automatic", "none": "None"},
        section="more",
        follows=["data", "x"],
    )
    lower, upper = _bound("lower"), _bound("upper")
    far = far_switch()

    @property
    def x_column(self) -> Column:
        return self.column(self.x)

    @property
    def truth(self) -> NormalMixture | None:
        return self.table.truth if isinstance(self.table.truth, NormalMixture) else None

    @property
    def known_truth(self) -> NormalMixture:
        """For the views that are closed without one."""
        assert self.truth
        return self.truth

    @property
    def grouping(self) -> Groups | None:
        return self.table.groups(self.group) if self.group and self.show == "estimate" else None

    @property
    def adapts_to_the_column(self) -> bool:
        """Whether the bounds and the scale come from the data.

        The exact errors of a known density are those of the plain estimate, and a date has no 0.
        """
        return not (self.truth or self.x_column.is_date)

    @property
    def has_natural_bounds(self) -> bool:
        return self.adapts_to_the_column and self.sample.ends[0] >= 0

    @property
    def support_options(self) -> dict[str, Any]:
        """The arguments of `choose_support`."""
        # A number that is given for h means one width everywhere, unless a log scale is asked for.
        is_given = self.scale == "auto" and not isinstance(self.bandwidth, str)
        return {
            "scale": self.scale if self.adapts_to_the_column and not is_given else "linear",
            "natural": self.bounds == "auto" and self.has_natural_bounds,
            "lower": self.lower,
            "upper": self.upper,
        }

    @cached_on("truth", "sample", "support_options")
    def support(self) -> Support:
        return UNBOUNDED if self.truth else choose_support(self.sample, **self.support_options)

    def not_for_these_data(self) -> list[str]:
        idle = [] if self.group else ["by_size"]
        with suppress(Refusal):
            idle += ["weights", "lower", "upper"] if self.truth else []
            idle += [] if self.table.groupings else ["group"]
            idle += [] if self.has_natural_bounds else ["bounds"]
            idle += [] if self.adapts_to_the_column else ["scale"]
        return idle

    @cached_on("table", "x", "weights", "grouping")
    def sample(self) -> engine.Sample:
        values = self.x_column.values
        if self.grouping:
            values = np.where(self.grouping.codes < 0, np.nan, values)
        if self.truth or not self.weights:
            return engine.Sample(values, name=self.x)
        weights = self.column(self.weights).values
        return engine.Sample(values, weights, name=self.x, weights_name=self.weights)

    @cached_on("sample", "support")
    def gaussian_choice(self) -> Callable[[str], Bandwidth]:
        """Each rule is worked out when it is first asked for."""
        return cache(partial(engine.choose_bandwidth, self.sample, support=self.support))

    def choice(self, rule: str) -> Bandwidth:
        return self.gaussian_choice(rule).for_kernel(self.kernel)

    @property
    def h(self) -> float:
        rule = self.bandwidth
        return self.choice(rule).value if isinstance(rule, str) else rule

    def estimate(self, sample: engine.Sample, h: float, kernel: str = "") -> Density:
        return engine.kde(sample, h, kernel or self.kernel, support=self.support)

    @cached_on("sample", "h", "kernel", "support")
    def result(self) -> Density:
        return self.estimate(self.sample, self.h)

    @cached_on("sample", "kernel", "support")
    def usual(self) -> Density:
        """The estimate by the default rule, which keeps the axes still while h moves."""
        return self.estimate(self.sample, self.choice("sheather-jones").value)

    @cached_on("sample", "support")
    def histogram(self) -> engine.results.Histogram:
        return engine.histogram(self.sample, lower=self.support.lower, upper=self.support.upper)

    @cached_on("truth", "sample", "kernel")
    def best(self) -> engine.demos.BestBandwidth:
        return engine.best_bandwidth(self.known_truth, self.sample.n, self.kernel)

    @cached_on("truth", "sample", "kernel", "support")
    def h_range(self) -> tuple[float, float]:
        scaled, _ = self.support.scaled(self.sample)
        width = np.ptp(self.truth.support if self.truth else scaled.extent.bulk)
        width *= engine.KERNELS[self.kernel].gaussian_ratio
        least = min(self.choice(rule).value for rule in ("sheather-jones", "silverman"))
        if self.truth:
            least = min(least, self.best.asymptotic_bandwidth)
        return min(width / 500, least / 2), width / 3

    @cached_on("truth")
    def truth_grid(self) -> engine.arrays.Floats:
        return self.known_truth.grid(TRUTH_POINTS)

    @cached_on("truth", "sample", "h", "kernel")
    def risk(self) -> tuple[engine.demos.DensityRisk, engine.demos.IntegratedRisk]:
        """Along x and in total, at the present bandwidth."""
        truth, n = self.known_truth, self.sample.n
        return (
            engine.pointwise_risk(truth, n, self.h, self.truth_grid, self.kernel),
            engine.integrated_risk(truth, n, self.h, self.kernel),
        )

    @cached_on("truth", "sample", "h_range", "kernel")
    def risk_sweep(self) -> engine.demos.IntegratedRisk:
        bandwidths = np.geomspace(*self.h_range, 80)
        return engine.integrated_risk(self.known_truth, self.sample.n, bandwidths, self.kernel)

    def dial_makers(self) -> dict[str, Callable[["DensityCore"], SliderRange]]:
        return {"bandwidth": _bandwidth_dial, "lower": _bound_dial, "upper": _bound_dial}

    def rows(self) -> RowsUsed:
        return self.sample.rows

    def along_with(self, fields: Fields) -> Fields:
        if "bandwidth" in fields:
            return self._keeping_the_scale(fields["bandwidth"][-1])
        kernel = fields.get("kernel", [""])[-1]
        if kernel not in engine.KERNELS or isinstance(self.bandwidth, str):
            return {}
        ratio = engine.KERNELS[kernel].ratio_to(engine.KERNELS[self.kernel])
        return {"bandwidth": [f"{self.bandwidth * ratio:.4g}"]}

    def _keeping_the_scale(self, bandwidth: str) -> Fields:
        """Moving the slider must not take the picture off the log scale that was chosen for it."""
        with suppress(Refusal):
            if self.support.log and bandwidth not in RULES:
                return {"scale": ["log"]}
        return {}

    def known_rules(self, *, with_cv: bool = False) -> dict[str, float]:
        """Cross-validation takes longer, and is left out unless it is wanted or needed anyway."""
        every = with_cv or self.show == "choosing"
        rules = (r for r in RULES if every or r not in CV_RULES or r == self.bandwidth)
        return {rule: self.choice(rule).value for rule in rules}


def _bandwidth_dial(lab: DensityCore) -> SliderRange:
    return SliderRange(*lab.h_range, lab.h, lab.known_rules(), lab.x_column)


def _bound_dial(lab: DensityCore) -> SliderRange:
    return SliderRange(*lab.sample.extent.bulk, column=lab.x_column)
