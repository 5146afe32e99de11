"""Kernel density estimation: what the bandwidth trades."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ... import engine
from ...engine import Bandwidth, Density, IntegratedRisk, NormalMixture, Notice, Rows
from ...engine.errors import counted
from ..frame.caching import cached_on
from ..frame.data import DataName
from ..frame.far_values import column_axis, far_notices, far_switch, idle_far_switch, stretch
from ..frame.lab import Lab
from ..frame.report import along
from ..frame.settings import Choice, ColumnName, Scale
from ..frame.view import Dial, View
from ..frame.words import distance, figure
from ..plots import theme
from ..plots.arranging import drawn_rows, shortened
from ..plots.marks import (
    Axis,
    Band,
    Bars,
    Line,
    Mark,
    Plot,
    Points,
    Rules,
    Segments,
    from_zero,
    limits,
)

RULES = {
    "sheather-jones": "Sheather-Jones",
    "silverman": "Silverman",
    "normal-reference": "Normal reference",
}
_FORMULA = r"\hat f(x) = \dfrac{1}{nh} \displaystyle\sum_i K\!\left(\dfrac{x - x_i}{h}\right)"
_RISK_FORMULA = r"\qquad \mathrm{MISE} = \displaystyle\int \mathrm{bias}^2 + \int \mathrm{variance}"
_LAYOUT = '"estimate estimate" 6fr "left right" 5fr / '


class DensityLab(Lab):
    key = "density"
    title = "Density"
    lead = "Every row adds one small bump; the bandwidth decides how far each bump spreads."

    data = DataName("sim-mixture")
    x = ColumnName("Column", "The column whose density is estimated.")
    bandwidth = Scale(
        "Bandwidth h",
        "The Gaussian's standard deviation, or a compact kernel's half-width. For dates, in days.",
        RULES,
        default="sheather-jones",
        follows=["data", "x"],
    )
    kernel = Choice(
        "Kernel", "The shape of each bump.", {k: k.capitalize() for k in engine.KERNELS}
    )
    far = far_switch()

    @cached_on("table", "x")
    def sample(self) -> engine.Sample:
        return engine.Sample(self.column(self.x).values, name=self.x)

    @cached_on("sample")
    def gaussian_rules(self) -> dict[str, Bandwidth]:
        return {rule: engine.choose_bandwidth(self.sample, rule) for rule in RULES}

    @cached_on("gaussian_rules", "kernel")
    def rules(self) -> dict[str, Bandwidth]:
        return {name: rule.for_kernel(self.kernel) for name, rule in self.gaussian_rules.items()}

    @property
    def h(self) -> float:
        return (
            self.rules[self.bandwidth].value if isinstance(self.bandwidth, str) else self.bandwidth
        )

    @cached_on("sample", "h", "kernel")
    def result(self) -> Density:
        return engine.kde(self.sample, self.h, self.kernel)

    @property
    def truth(self) -> NormalMixture | None:
        return self.table.truth if isinstance(self.table.truth, NormalMixture) else None

    @cached_on("truth", "sample", "kernel", "rules")
    def h_range(self) -> tuple[float, float]:
        width = np.ptp(self.truth.support if self.truth else self.sample.extent.bulk)
        width *= engine.KERNELS[self.kernel].gaussian_ratio
        return min(width / 500, min(rule.value for rule in self.rules.values()) / 2), width / 3

    @cached_on("truth", "sample", "h", "kernel")
    def risk(self) -> tuple[engine.PointwiseRisk, IntegratedRisk]:
        """Along x and in total, at the present bandwidth."""
        assert self.truth
        n, grid = self.sample.n, np.linspace(*self.truth.support, 400)
        return (
            engine.pointwise_risk(self.truth, n, self.h, grid, self.kernel),
            engine.integrated_risk(self.truth, n, self.h, self.kernel),
        )

    @cached_on("truth", "sample", "h_range", "kernel")
    def risk_sweep(self) -> tuple[IntegratedRisk, engine.BestBandwidth]:
        assert self.truth
        n, bandwidths = self.sample.n, np.geomspace(*self.h_range, 80)
        return (
            engine.integrated_risk(self.truth, n, bandwidths, self.kernel),
            engine.best_bandwidth(self.truth, n, self.kernel),
        )

    @cached_on("sample", "rules", "kernel")
    def rule_estimates(self) -> list[Density]:
        return [engine.kde(self.sample, rule.value, self.kernel) for rule in self.rules.values()]

    @cached_on("sample")
    def histogram(self) -> engine.Histogram:
        return engine.histogram(self.sample)

    def first_choices(self) -> None:
        self.choose("x", self.table.first_single())

    def dials(self) -> Mapping[str, Dial]:
        marks = {name: rule.value for name, rule in self.rules.items()}
        return {"bandwidth": Dial(*self.h_range, self.h, marks, self.column(self.x))}

    def unused(self) -> Collection[str]:
        return idle_far_switch(self.far, lambda: [self.sample.extent])

    def rows(self) -> Rows:
        return self.result.rows

    def notices(self) -> Sequence[Notice]:
        chosen = self.rules[self.bandwidth].notices if isinstance(self.bandwidth, str) else ()
        far = far_notices(self.column(self.x), self.sample.extent, self.far)
        return [*chosen, *self.result.notices, *far]

    def numbers(self) -> Mapping[str, object]:
        estimate = self.result
        numbers: dict[str, object] = {
            "bandwidth": estimate.bandwidth,
            "rules": {name: rule.value for name, rule in self.rules.items()},
            "modes": estimate.modes,
            "curve": along(self.column(self.x), estimate.grid) | {"density": estimate.curve},
        }
        if self.truth:
            (local, total), (sweep, best) = self.risk, self.risk_sweep
            numbers["risk"] = {
                "mise": total.mise[0],
                "integrated_squared_bias": total.squared_bias[0],
                "integrated_variance": total.variance[0],
                "best_bandwidth": best.bandwidth,
                "least_mise": best.mise,
                "curve": {
                    "x": local.at,
                    "truth": local.truth,
                    "bias": local.bias,
                    "variance": local.variance,
                },
                "mise_curve": {"bandwidth": sweep.bandwidths, "mise": sweep.mise},
            }
        return numbers

    def view(self) -> View:
        column, axis = self.column(self.x), self._x_axis()
        peaks = [mode for mode in self.result.modes if axis.low <= mode <= axis.high]
        shape = f"has {counted(len(peaks), 'clear peak')}"
        if self.kernel == "uniform":
            shape = "is a staircase, with a step at both ends of each bump"
        reading = f"With h = {distance(self.h, column)} the estimate {shape}."
        if not self.truth:
            usual = self.rules["sheather-jones"]
            reading += (
                f" {RULES[usual.rule]} chooses {distance(usual.value, column)}."
                " A smaller h shows more detail, and more chance."
            )
            plots = [self._estimate_plot(), self._rules_plot(), self._kernel_plot()]
            return View(plots, _LAYOUT + "3fr 2fr", reading, _FORMULA)
        total, best = self.risk[1], self.risk_sweep[1]
        reading += (
            f" Over all samples of {self.sample.n:,} its MISE is {figure(total.mise[0])}: "
            f"{figure(total.squared_bias[0])} from bias and {figure(total.variance[0])} from "
            f"variance. The least, {figure(best.mise)}, is at h = {figure(best.bandwidth)}."
        )
        plots = [self._estimate_plot(), self._error_plot(), self._mise_plot()]
        return View(plots, _LAYOUT + "1fr 1fr", reading, _FORMULA + _RISK_FORMULA)

    def _x_axis(self) -> Axis:
        low, high = stretch(self.sample.extent, self.far)
        tail = min(self.rule_estimates[0].reach / 2, high - low)
        ends = self.truth.support if self.truth else (low - tail, high + tail)
        return column_axis(self.column(self.x), ends, (low, high), link="x")

    def _density_axis(self, *heights: engine.arrays.Floats) -> Axis:
        label = "Density per day" if self.column(self.x).is_date else "Density"
        return Axis(label, *from_zero(*heights))

    def _estimate_plot(self) -> Plot:
        estimate, bins = self.result, self.histogram
        # A heap of ties makes one bar tower over the rest; it may leave the plot.
        tops = np.minimum(bins.density, 2 * self.rule_estimates[0].curve.max())
        gap = np.diff(bins.edges) / 40
        rug = np.union1d(self.sample.x[drawn_rows(self.sample.n)], self.sample.extent.whole)
        marks: list[Mark] = [
            Bars(
                theme.DATA,
                bins.edges[:-1] + gap,
                0,
                bins.edges[1:] - gap,
                bins.density,
                label="Data",
            ),
            Segments(theme.DATA, rug, 0, rug, tops.max() / 40),
            Line(theme.ESTIMATE, estimate.grid, estimate.curve, label="Estimate"),
        ]
        heights = [tops, estimate.curve]
        if self.truth:
            local = self.risk[0]
            marks.append(Line(theme.TRUTH, local.at, local.truth, label="Truth"))
            heights.append(local.truth)
        y = self._density_axis(*heights)
        return Plot("estimate", "The estimate over the data", self._x_axis(), y, marks)

    def _error_plot(self) -> Plot:
        local = self.risk[0]
        marks = [
            Band(theme.BIAS, local.at, 0, local.squared_bias),
            Band(theme.VARIANCE, local.at, 0, local.variance),
            Line(theme.BIAS, local.at, local.squared_bias, label="Bias²"),
            Line(theme.VARIANCE, local.at, local.variance, label="Variance"),
        ]
        y = Axis("Squared error", *from_zero(local.squared_bias, local.variance))
        return Plot("left", "Exact error along x", self._x_axis(), y, marks)

    def _mise_plot(self) -> Plot:
        (sweep, best), total = self.risk_sweep, self.risk[1]
        marks = [
            Line(theme.BIAS, sweep.bandwidths, sweep.squared_bias, label="Bias²"),
            Line(theme.VARIANCE, sweep.bandwidths, sweep.variance, label="Variance"),
            Line(theme.CRITERION, sweep.bandwidths, sweep.mise, label="MISE"),
            Points(theme.CRITERION, best.bandwidth, best.mise, label="Least"),
            Rules(theme.PROBE, self.h, label="h"),
            Points(theme.PROBE, self.h, total.mise, size=10),
        ]
        x = Axis("Bandwidth h (tap to set)", *limits(sweep.bandwidths, self.h, log=True), "log")
        y = Axis("Integrated error", *limits(best.mise / 12, sweep.mise, log=True), "log")
        return Plot("right", "Error against h", x, y, marks, tap="bandwidth")

    def _rules_plot(self) -> Plot:
        estimates = self.rule_estimates
        marks = [
            Line(role, estimate.grid, estimate.curve, label=RULES[name])
            for role, estimate, name in zip(theme.AUTOMATIC, estimates, RULES, strict=True)
            if self.rules[name].rule == name
        ]
        marks.append(Line(theme.ESTIMATE, self.result.grid, self.result.curve, label="Yours"))
        y = self._density_axis(*(estimate.curve for estimate in estimates))
        return Plot("left", "The rules", self._x_axis(), y, marks)

    def _kernel_plot(self) -> Plot:
        (offsets, heights), usual = self.result.bump, self.rule_estimates[0].bump
        marks = [
            Band(theme.ESTIMATE, offsets, 0, heights),
            Line(theme.AUTOMATIC[0], *usual, label=RULES[self.rules["sheather-jones"].rule]),
            Line(theme.ESTIMATE, offsets, heights, label="Yours"),
        ]
        label = (
            "Days from the row"
            if self.column(self.x).is_date
            else f"Distance in {shortened(self.x)}"
        )
        x = Axis(label, *limits(offsets, 2 * usual[0]))
        return Plot("right", "One row’s bump", x, self._density_axis(heights, usual[1]), marks)
