"""The estimate, above its exact error, or above a comparison of rules and a QQ plot."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import in_units
from ....engine import RULES, Density, Sample, Support
from ....engine.demos import BestBandwidth, DensityRisk, IntegratedRisk
from ....engine.results import Bandwidth, NormalQuantiles
from ...core.formatting import format_place, format_significant
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Line, Plot, Points, from_zero, limits
from ...shared.far_values import column_axis, stretch
from .curves import Curves
from .drawing import density_axis, top_of
from .groups import grouped_view

TITLE = "Estimate"
LEAD = (
    "A kernel density estimate shows the shape of a distribution as a smooth curve. The bandwidth "
    "h sets how smooth it is."
)
_RISK_FORMULA = r"\qquad \mathrm{MISE} = \displaystyle\int \mathrm{bias}^2 + \int \mathrm{variance}"
_LAYOUT = '"estimate estimate" 6fr "left right" 5fr / '
_COMPARED = ("sheather-jones", "silverman", "normal-reference")


@switch
def view(group: str | None, is_real_data: bool) -> Variant:
    if group:
        return grouped_view
    return _view_of_data if is_real_data else _view_with_truth


def _view_of_data(
    peak_plot: Plot, rules_plot: Plot, qq_plot: Plot, data_reading: str, formula: str
) -> View:
    return View([peak_plot, rules_plot, qq_plot], _LAYOUT + "3fr 2fr", data_reading, formula)


def _view_with_truth(
    peak_plot: Plot, error_plot: Plot, mise_plot: Plot, risk_reading: str, formula: str
) -> View:
    plots = [peak_plot, error_plot, mise_plot]
    return View(plots, _LAYOUT + "8fr 9fr", risk_reading, formula + _RISK_FORMULA)


def data_reading(
    shape_reading: str, choice: Bandwidth | None, support_reading: str, sample: Sample
) -> str:
    sentences = [shape_reading]
    if choice and choice.is_raised:
        sentences.append("That h is just large enough to smooth over the rounding of the data.")
    elif choice:
        sentences.append(f"That h comes from the {RULES[choice.rule]} rule.")
    sentences.append(support_reading or "A smaller h shows more detail, but also more noise.")
    if sample.is_weighted:
        count = format_significant(sample.effective_n)
        sentences.append(f"With these weights, the effective sample size is {count}.")
    return paragraph(*sentences)


def risk_reading(
    shape_reading: str, sample: Sample, risk: IntegratedRisk, best: BestBandwidth
) -> str:
    return (
        f"{shape_reading} Its mean integrated squared error (MISE) for samples of {sample.n:,} is "
        f"{format_significant(risk.mise[0])}: {format_significant(risk.squared_bias[0])} from "
        f"squared bias and {format_significant(risk.variance[0])} from variance. The smallest "
        f"possible MISE is {format_significant(best.mise)}, at h = "
        f"{format_significant(best.bandwidth)}."
    )


def error_plot(pointwise: DensityRisk, x_axis: Axis) -> Plot:
    x, bias, variance = pointwise.at, pointwise.squared_bias, pointwise.variance
    marks = [
        Band(theme.BIAS, x, 0, bias),
        Band(theme.VARIANCE, x, 0, variance),
        Line(theme.BIAS, x, bias, label="Bias²"),
        Line(theme.VARIANCE, x, variance, label="Variance"),
    ]
    y_axis = Axis("Squared error", *from_zero(bias, variance))
    return Plot("left", "Error at each x", x_axis, y_axis, marks)


def compared(
    sample: Sample, choices: dict[str, Bandwidth], kernel: str, support: Support
) -> list[Density]:
    """The estimates by three rules, on the scale on which the kernels are summed."""
    return [engine.kde(sample, choices[r].value, kernel, support=support).scaled for r in _COMPARED]


def scaled_axis(x_axis: Axis, column: Column, support: Support, default_density: Density) -> Axis:
    """The axis of the estimate's own scale, with ticks at round values of the column."""
    if not (log := support.log):
        return x_axis
    ends = log(default_density.sample.ends) + np.array([-1, 1]) * default_density.reach / 2
    low, high = limits(ends.clip(*support.scaled_bounds))
    ticks = tuple(
        (float(log(value)), format_place(value, column, abs(value - log.origin) or 1))
        for value in log.round_values(low, high)
    )
    return Axis(shortened(column.label, 40), low, high, ticks=ticks)


def rules_plot(
    compared: list[Density],
    choices: dict[str, Bandwidth],
    density: Density,
    column: Column,
    support: Support,
    scaled_axis: Axis,
) -> Plot:
    marks = [
        Line(role, estimate.grid, estimate.curve, label=RULES[rule])
        for role, estimate, rule in zip(theme.AUTOMATIC, compared, _COMPARED, strict=True)
        if choices[rule].rule == rule
    ]
    marks.append(Line(theme.ESTIMATE, density.scaled.grid, density.scaled.curve, label="Current h"))
    title, y_axis = "Three bandwidth rules", density_axis(column, *map(top_of, compared))
    if support.log:
        title, y_axis = "Three bandwidth rules (log scale)", replace(y_axis, ticks=())
    return Plot("left", title, scaled_axis, y_axis, marks)


def quantiles(sample: Sample) -> NormalQuantiles:
    return engine.normal_quantiles(sample)


def qq_plot(
    qq_sets: list[NormalQuantiles],
    qq_points: list[Points],
    group: str | None,
    column: Column,
    sample: Sample,
    far: bool,
) -> Plot:
    sets = [(theme.group(k) if group else theme.DATA, qq) for k, qq in enumerate(qq_sets)]
    lines = [
        Line(replace(role, width=1, dash=()), qq.normal[[0, -1]], qq.line[[0, -1]])
        for role, qq in sets
    ]
    if len(sets) == 1:
        lines = [replace(lines[0], role=theme.RIVAL, label="Normal distribution")]
    x = Axis("Standard normal quantile", *limits(*(qq.normal for qq in qq_sets)))
    y = column_axis(column, stretch(sample.extent, far), most=24)
    return Plot("left" if group else "right", "Normal QQ plot", x, y, [*lines, *qq_points])


def results(results: Results, quantiles: NormalQuantiles) -> Results:
    return results | {
        "quantiles": {
            "normal": quantiles.normal,
            "observed": quantiles.observed,
            "line": quantiles.line,
            "median": quantiles.median,
        }
    }


def methods(
    methods: str,
    group: str | None,
    peak_methods: str,
    significance_methods: str,
    risk_methods: str = "",
) -> str:
    qq = "The reference line of the normal QQ plot was drawn through the quartiles."
    if group:
        return paragraph(methods, peak_methods, qq)
    return paragraph(methods, peak_methods, significance_methods, risk_methods or qq)


def exports(
    exports: list[ExportedTable],
    curves: Curves,
    qq_sets: list[NormalQuantiles],
    peak_table: ExportedTable,
    risk_tables: list[ExportedTable] | None = None,
) -> list[ExportedTable]:
    exports = [*exports, peak_table]
    if risk_tables and not curves.group:
        return exports + risk_tables
    normal, observed, line = np.hstack([(qq.normal, qq.observed, qq.line) for qq in qq_sets])
    columns = curves.label_column([qq.normal for qq in qq_sets]) + [
        ("Standard normal quantile", normal),
        (curves.column.name, in_units(curves.column, observed)),
        ("Line through the quartiles", in_units(curves.column, line)),
    ]
    return [*exports, ExportedTable("quantiles", "The points of the normal QQ plot", columns)]
