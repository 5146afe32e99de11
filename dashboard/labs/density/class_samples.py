"""Each student's density estimate from their own sample, and all of them beside the theory."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import NormalMixture, Sample
from ....engine.arrays import Floats
from ....engine.demos import BestBandwidth, DensityRisk, IntegratedRisk, RepeatedEstimates
from ...core.formatting import format_significant
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import Position
from ...core.view import SliderRange, View, slider_decimals
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Line, Plot, Points, Rules, Segments
from ...shared.class_samples import marks
from ...shared.class_samples.marks import Target
from ...shared.class_samples.wording import TITLE, Audience, probe_place, sampling_methods
from ...shared.far_values import column_axis
from .drawing import density_axis
from .wording import format_length, truth_required_message

LEAD = "Each student estimates the same density from a different sample."
_FORMULA = (
    r"\mathrm{bias}(x) = \mathrm{E}\,\hat f(x) - f(x) \qquad "
    r"\mathrm{SD}(x) = \sqrt{\mathrm{Var}\,\hat f(x)}"
)
_POINTS = 201


def _highest_peak(truth: NormalMixture | None = None) -> float | None:
    if truth is None:
        return None
    at = truth.grid(2000)
    return round(float(at[truth(at).argmax()]), slider_decimals(np.ptp(truth.support)))


def _probe_slider(truth: NormalMixture, column: Column) -> SliderRange:
    return SliderRange(*truth.support, column=column)


SETTINGS = {
    "probe": Position(
        "Probe",
        "The value of x at which the estimates are compared. You can also tap the plot.",
        section="more",
        follows=["data"],
        first=_highest_peak,
        slider=_probe_slider,
    )
}


def requirement(is_real_data: bool) -> str:
    return truth_required_message(TITLE) if is_real_data else ""


def grid(truth: NormalMixture) -> Floats:
    return truth.grid(_POINTS)


def samples(
    truth: NormalMixture, sample_size: int, seed: int, sample_numbers: list[int]
) -> list[Sample]:
    return engine.demos.numbered_samples(truth, sample_size, seed, sample_numbers)


def estimates(samples: list[Sample], h: float, grid: Floats, kernel: str) -> RepeatedEstimates:
    return engine.demos.repeated_densities(samples, h, grid, kernel)


def at_probe(samples: list[Sample], h: float, probe: float, kernel: str) -> RepeatedEstimates:
    return engine.demos.repeated_densities(samples, h, probe, kernel)


def probe_risk(
    truth: NormalMixture, sample_size: int, h: float, probe: float, kernel: str
) -> DensityRisk:
    return engine.pointwise_risk(truth, sample_size, h, probe, kernel)


def x_axis(column: Column, truth: NormalMixture) -> Axis:
    """The axes follow the truth and not a sample, so that students can compare their screens."""
    return column_axis(column, truth.support)


def y_axis(column: Column, pointwise: DensityRisk, estimates: RepeatedEstimates) -> Axis:
    highest = pointwise.mean + 3 * pointwise.sd
    return density_axis(column, 1.3 * pointwise.truth, highest, estimates.values)


def place(probe: float, column: Column, truth: NormalMixture) -> str:
    return probe_place(probe, column, np.ptp(truth.support))


@switch
def view(sees_all: bool) -> Variant:
    return _all_estimates if sees_all else _one_estimate


def _one_estimate(
    audience: Audience,
    samples: list[Sample],
    estimates: RepeatedEstimates,
    at_probe: RepeatedEstimates,
    probe_risk: DensityRisk,
    truth_line: Line,
    x_axis: Axis,
    y_axis: Axis,
    h: float,
    place: str,
) -> View:
    target, value, name = Target.of(probe_risk), at_probe.values.item(), audience.one("estimate")
    rug = samples[0].x[drawn_rows(samples[0].n)]
    layers = [
        Segments(theme.DATA, rug, 0, rug, np.max(truth_line.y) / 25),
        Line(theme.ESTIMATE, truth_line.x, estimates.values[0], label=name),
        truth_line,
        Rules(theme.PROBE, probe_risk.at),
        Points(theme.PROBE, probe_risk.at, value, size=11),
    ]
    # A lesson on a phone shows the title but not the reading.
    side = "high" if value > target.truth else "low"
    title = f"{name} is too {side} at {place}"
    reading = (
        f"With h = {format_significant(h)}, {name.lower()} at {place} is {target.format(value)}, "
        f"and the true density is {target.format(target.truth)}."
    )
    plot = Plot("samples", title, x_axis, y_axis, layers, tap="probe")
    return View([plot], marks.ONE_PLOT, reading, "")


def _all_estimates(
    audience: Audience,
    samples_plot: Plot,
    at_probe: RepeatedEstimates,
    probe_risk: DensityRisk,
    place: str,
) -> View:
    target, values = Target.of(probe_risk), at_probe.values[:, 0]
    every, show = audience.every(at_probe.count, "estimate"), target.format
    found = f"{every} is {show(values[0])}"
    if at_probe.count > 1:
        found = f"{every} have a mean of {show(values.mean())} and an SD of {show(at_probe.sd[0])}"
    reading = (
        f"At {place}, {found}. Over all possible samples, the mean is {show(target.mean)} and the "
        f"SD is {show(target.sd)}. The true density is {show(target.truth)}, so the exact bias is "
        f"{show(target.mean - target.truth)}."
    )
    names = "True density", "Exact mean"
    # This least range does not depend on h or n, so a narrower distribution also looks narrower.
    x = marks.dots_axis("Estimate", at_probe, target, 0.3 * target.truth, 1.7 * target.truth)
    dots = marks.dot_plot(f"The estimates at {place}", x, at_probe, target, names)
    table = marks.comparison_table(f"Bias and spread at {place}", at_probe, target)
    return View([samples_plot, dots], marks.LAYOUT, reading, _FORMULA, [table])


def samples_plot(
    audience: Audience,
    estimates: RepeatedEstimates,
    pointwise: DensityRisk,
    truth_line: Line,
    x_axis: Axis,
    y_axis: Axis,
    probe: float,
) -> Plot:
    x = pointwise.at
    layers = [
        marks.all_curves(x, estimates.values, estimates.count, "One sample"),
        marks.exact_spread(pointwise, floor=0),
        *marks.class_summary(x, estimates, floor=0),
        Line(theme.BIAS, x, pointwise.mean, label="Exact mean"),
        truth_line,
        Rules(theme.PROBE, probe),
    ]
    title = f"{audience.title('Estimates', estimates.count)} (tap to move the probe)"
    caption = f"Density estimates from {estimates.count:,} samples"
    return Plot("samples", title, x_axis, y_axis, layers, tap="probe", caption=caption)


def results(
    h: float,
    sample_numbers: list[int],
    estimates: RepeatedEstimates,
    at_probe: RepeatedEstimates,
    pointwise: DensityRisk,
    probe_risk: DensityRisk,
    risk: IntegratedRisk,
    best: BestBandwidth,
) -> Results:
    return {
        "bandwidth": h,
        "samples": {
            "numbers": sample_numbers,
            "estimates": at_probe.values[:, 0],
            "mean": at_probe.mean[0],
            "sd": at_probe.sd[0],
            "curve": {"x": pointwise.at, "mean": estimates.mean, "sd": estimates.sd},
        },
        "exact": {
            "truth": probe_risk.truth[0],
            "mean": probe_risk.mean[0],
            "bias": probe_risk.bias[0],
            "sd": probe_risk.sd[0],
            "mse": probe_risk.mse[0],
            "mise": risk.mise[0],
            "best_bandwidth": best.bandwidth,
            "least_mise": best.mise,
            "curve": {
                "x": pointwise.at,
                "truth": pointwise.truth,
                "mean": pointwise.mean,
                "sd": pointwise.sd,
            },
        },
    }


def methods(
    sample_numbers: list[int],
    sample_size: int,
    seed: int,
    column: Column,
    h: float,
    kernel_text: str,
    integration_text: str,
) -> str:
    source = f"the known density of {named([column.name])}"
    return paragraph(
        sampling_methods(sample_numbers, sample_size, seed, source),
        f"The density was estimated with {kernel_text}, and h was fixed at "
        f"{format_length(h, column)}. The estimator’s exact mean and standard deviation over all "
        f"samples of this size were computed from the known normal mixture, {integration_text}.",
    )


def exports(
    sample_numbers: list[int],
    estimates: RepeatedEstimates,
    at_probe: RepeatedEstimates,
    pointwise: DensityRisk,
    place: str,
) -> list[ExportedTable]:
    each: Columns = [("Sample", sample_numbers), ("Estimate", at_probe.values[:, 0])]
    return [
        ExportedTable("samples", f"Each sample’s estimate at {place}", each),
        ExportedTable("curves", "Mean and SD at each x", marks.along_x(pointwise, estimates)),
    ]
