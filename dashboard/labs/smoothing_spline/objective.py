"""The two parts of the objective: how far the curve is from the rows, and how much it bends."""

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

TITLE = "Objective"
LEAD = "The curve is the best bargain between missing the rows and bending, at the rate λ."


def objective(fit: Fit) -> Objective:
    return engine.Objective.of(fit)


def sweep(model: Model, smoother: SmoothingSpline) -> Objective:
    weighted, working = model.working
    return engine.objective(
        smoother, weighted, weighted.as_given(working), smoother.swept(weighted)
    )


def pooled_means(sample: Sample, response: Floats) -> list[Mark]:
    """With ties or weights, the spline sees one weighted mean at each distinct x."""
    if not np.ptp(sample.mass):
        return []
    shown = drawn_rows(len(sample.values))
    x, y = sample.values[shown], sample.means(response)[shown]
    sizes = 16 * np.sqrt(sample.mass[shown] / sample.mass.max())
    return [Bubbles(theme.ESTIMATE, x, y, sizes, label="Mean, by weight")]


def underlay(underlay: list[Mark], pooled_means: list[Mark]) -> list[Mark]:
    return [*underlay, *pooled_means]


def parts_plot(sweep: Objective, smoothness_axis: SmoothnessAxis) -> Plot:
    marks = [
        Line(theme.BIAS, sweep.lam, sweep.rss, label="Misfit"),
        Line(theme.VARIANCE, sweep.lam, sweep.penalty, label="Penalty"),
        Line(theme.CRITERION, sweep.lam, sweep.total, label="Sum"),
        Rules(theme.PROBE, smoothness_axis.now),
    ]
    sizes = limits(sweep.total, sweep.total.min() / 10, sweep.penalty.max() / 30, log=True)
    x, y = smoothness_axis.around(sweep.lam), Axis("Size", *sizes, "log")
    return Plot("parts", "The objective", x, y, marks, "lam")


def trade_off_plot(sweep: Objective, objective: Objective) -> Plot:
    marks = [
        Line(theme.CRITERION, sweep.roughness, sweep.rss),
        Points(theme.PICKED, objective.roughness, objective.rss, size=11),
    ]
    x = Axis("Roughness (tap to set)", *limits(sweep.roughness, log=True), "log")
    y = Axis("Misfit", *limits(sweep.rss, log=True), "log")
    targets = Targets(sweep.roughness, sweep.rss, sweep.lam)
    return Plot("trade", "Misfit against roughness", x, y, marks, "lam", targets=targets)


def reading(model: Model, objective: Objective) -> str:
    parts, sample = (objective.rss, objective.roughness, objective.penalty), model.sample
    misfit, roughness, penalty = (format_significant(part[0]) for part in parts)
    reading = (
        f"The misfit, Σ w (y − f)², is {misfit}. The roughness, ∫ f″², is {roughness}, which λ "
        f"makes a penalty of {penalty}."
    )
    if (count := len(sample.values)) < sample.n:
        reading += f" The {sample.n:,} rows act as {count:,} weighted means, one at each x."
    if link := model.distribution.link_name:
        reading += f" Here y is the working response, and f the fit on the {link} scale."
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
    return paragraph(methods, "The misfit and the penalty were each traced across the range of λ.")
