"""The first view: the estimate, beside its exact error or beside what the data say of it."""

from collections.abc import Mapping
from dataclasses import replace

from .... import engine
from ....engine import RULES, Density
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Line, Plot, Points, from_zero
from . import groups
from .core import ON_THE_SAMPLE, DensityCore
from .plots import (
    FORMULA,
    density_axis,
    estimate_numbers,
    estimate_plot,
    formula,
    log_axis,
    mise_plot,
    peak,
    x_axis,
)
from .quantiles import quantile_plot
from .support import estimate_notices, h_said, support_said

COMPARED = ("sheather-jones", "silverman", "normal-reference")
_RISK_FORMULA = r"\qquad \mathrm{MISE} = \displaystyle\int \mathrm{bias}^2 + \int \mathrm{variance}"
_LAYOUT = '"estimate estimate" 6fr "left right" 5fr / '


@cached_on("sample", "kernel", "support")
def _rule_estimates(lab: DensityCore) -> list[Density]:
    return [lab.estimate(lab.sample, lab.choice(rule).value) for rule in COMPARED]


@cached_on("sample")
def quantiles_of(lab: DensityCore) -> engine.results.NormalQuantiles:
    return engine.normal_quantiles(lab.sample)


def _draw(lab: DensityCore) -> View:
    if lab.grouping:
        return groups.draw(lab)
    axis = x_axis(lab)
    peaks = [mode for mode in lab.result.modes if axis.low <= mode <= axis.high]
    if lab.kernel == "uniform":
        peaks = []
    dots = Points(theme.ESTIMATE, peaks, lab.result(peaks), size=7)
    top = estimate_plot(lab, "The estimate over the data", [dots])
    reading = f"With {h_said(lab, lab.h)} the estimate {_shape(lab, len(peaks))}."
    if not lab.truth:
        if isinstance(lab.bandwidth, str):
            choice = lab.choice(lab.bandwidth)
            reading += (
                " That h is just wide enough to merge the rounded values."
                if choice.is_raised
                else f" {RULES[choice.rule]} chose that h."
            )
        reading += (
            support_said(lab, lab.result) or " A smaller h shows more detail, and more noise."
        )
        if lab.sample.is_weighted:
            count = format_significant(lab.sample.effective_n)
            reading += f" The weighted observations count as {count} equal ones."
        plots = [
            top,
            _rules_plot(lab),
            quantile_plot(lab, "right", [(theme.DATA, quantiles_of(lab))]),
        ]
        return View(plots, _LAYOUT + "3fr 2fr", reading, formula(lab))
    total, best = lab.risk[1], lab.best
    reading += (
        f" Over all samples of {lab.sample.n:,} its mean integrated squared error (MISE) is "
        f"{format_significant(total.mise[0])}: {format_significant(total.squared_bias[0])} from bias and "
        f"{format_significant(total.variance[0])} from variance. The least, {format_significant(best.mise)}, is at h = "
        f"{format_significant(best.bandwidth)}."
    )
    plots = [top, _error_plot(lab), mise_plot(lab)]
    return View(plots, _LAYOUT + "8fr 9fr", reading, FORMULA + _RISK_FORMULA)


def _shape(lab: DensityCore, shown: int) -> str:
    if lab.kernel == "uniform":
        return "is a staircase, with a step at both ends of each bump"
    beyond = len(lab.result.modes) - shown
    return f"has {counted(shown, 'peak')}" + (
        f", and {beyond:,} more off the plot" if beyond else ""
    )


def _error_plot(lab: DensityCore) -> Plot:
    local = lab.risk[0]
    marks = [
        Band(theme.BIAS, local.at, 0, local.squared_bias),
        Band(theme.VARIANCE, local.at, 0, local.variance),
        Line(theme.BIAS, local.at, local.squared_bias, label="Bias²"),
        Line(theme.VARIANCE, local.at, local.variance, label="Variance"),
    ]
    y = Axis("Squared error", *from_zero(local.squared_bias, local.variance))
    return Plot("left", "Exact error along x", x_axis(lab), y, marks)


def _rules_plot(lab: DensityCore) -> Plot:
    estimates, yours = [each.scaled for each in _rule_estimates(lab)], lab.result.scaled
    marks = [
        Line(role, estimate.grid, estimate.curve, label=RULES[rule])
        for role, estimate, rule in zip(theme.AUTOMATIC, estimates, COMPARED, strict=True)
        if lab.choice(rule).rule == rule
    ]
    marks.append(Line(theme.ESTIMATE, yours.grid, yours.curve, label="Yours"))
    y = density_axis(lab, *map(peak, estimates))
    if scale := lab.support.log:
        y = replace(y, ticks=())
        return Plot("left", "Three rules, on the log scale", log_axis(lab, scale), y, marks)
    return Plot("left", "Three rules", x_axis(lab), y, marks)


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    numbers = estimate_numbers(lab) | {"quantiles": vars(quantiles_of(lab))}
    return numbers | groups.numbers(lab) if lab.grouping else numbers


VIEW = NamedView(
    "Estimate",
    "Every row adds one small bump; the bandwidth decides how far each bump spreads.",
    (*ON_THE_SAMPLE, "group", "by_size"),
    _draw,
    _numbers,
    lambda lab: groups.notices(lab) if lab.grouping else estimate_notices(lab),
)
