"""The two parts of the objective: the residual sum of squares and the roughness penalty."""

import numpy as np

from .... import engine
from ....engine import Fit, Model, Objective, Sample, SmoothingSpline
from ....engine.arrays import Floats
from ...core.formatting import format_significant
from ...core.record import Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Bubbles, Line, Mark, Plot, Points, Rules, Targets, limits
from ...shared.smoothers.drawing import SmoothnessAxis
from .fit import FORMULA

TITLE = "Penalty"
LEAD = (
    "The spline minimises the residual sum of squares (RSS) plus a penalty, which is λ times the "
    "roughness of the curve."
)


def objective(fit: Fit) -> Objective:
    return engine.Objective.of(fit)


def sweep(model: Model, smoother: SmoothingSpline) -> Objective:
    weighted, working = model.working
    return engine.objective(
        smoother, weighted, weighted.as_given(working), smoother.swept(weighted)
    )


def pooled_means(sample: Sample, response: Floats) -> list[Mark]:
    """Mark the weighted mean at each distinct x, if ties or weights make them count unequally."""
    if not np.ptp(sample.mass):
        return []
    shown = drawn_rows(len(sample.values))
    x, y = sample.values[shown], sample.means(response)[shown]
    sizes = 16 * np.sqrt(sample.mass[shown] / sample.mass.max())
    return [Bubbles(theme.ESTIMATE, x, y, sizes, label="Mean at each x (area shows weight)")]


def underlay(underlay: list[Mark], pooled_means: list[Mark]) -> list[Mark]:
    return [*underlay, *pooled_means]


def parts_plot(sweep: Objective, smoothness_axis: SmoothnessAxis) -> Plot:
    marks = [
        Line(theme.BIAS, sweep.lam, sweep.rss, label="RSS"),
        Line(theme.VARIANCE, sweep.lam, sweep.penalty, label="Penalty"),
        Line(theme.CRITERION, sweep.lam, sweep.total, label="Sum"),
        Rules(theme.PROBE, smoothness_axis.now, label="Current"),
    ]
    sizes = limits(sweep.total, sweep.total.min() / 10, sweep.penalty.max() / 30, log=True)
    x, y = smoothness_axis.around(sweep.lam), Axis("Value", *sizes, "log")
    return Plot("parts", "RSS and penalty against λ", x, y, marks, "lam")


def trade_off_plot(sweep: Objective, objective: Objective) -> Plot:
    marks = [
        Line(theme.CRITERION, sweep.roughness, sweep.rss),
        Points(theme.PICKED, objective.roughness, objective.rss, size=11),
    ]
    x = Axis("Roughness (tap to set)", *limits(sweep.roughness, log=True), "log")
    y = Axis("RSS", *limits(sweep.rss, log=True), "log")
    targets = Targets(sweep.roughness, sweep.rss, sweep.lam)
    return Plot("trade", "RSS against roughness", x, y, marks, "lam", targets=targets)


def reading(model: Model, objective: Objective) -> str:
    parts, sample = (objective.rss, objective.roughness, objective.penalty), model.sample
    rss, roughness, penalty = (format_significant(part[0]) for part in parts)
    reading = (
        f"The RSS is {rss} and the penalty is {penalty}. The penalty is λ times the roughness ∫ "
        f"f″², which is {roughness}."
    )
    if (count := len(sample.values)) < sample.n:
        reading += (
            f" Some x values are tied, so the {sample.n:,} observations act as {count:,} weighted "
            "means."
        )
    if link := model.distribution.link_name:
        reading += f" Here y is the working response, and f is the fit on the {link} scale."
    return reading


def view(
    parts_plot: Plot, fit_plot: Plot, trade_off_plot: Plot, reading: str, link_note: str
) -> View:
    layout = '"fit parts" 1fr "fit trade" 1fr / 3fr 2fr'
    return View([fit_plot, parts_plot, trade_off_plot], layout, reading, FORMULA + link_note)


def results(results: Results, objective: Objective, sweep: Objective) -> Results:
    return results | {
        "roughness": objective.roughness[0],
        "penalty": objective.penalty[0],
        "objective_curve": {"lam": sweep.lam, "rss": sweep.rss, "roughness": sweep.roughness},
    }


def methods(methods: str) -> str:
    return paragraph(
        methods, "The residual sum of squares and the penalty were computed over a range of λ."
    )
