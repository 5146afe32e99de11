"""The two parts of the objective: how far the curve is from the rows, and how much it bends."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import Objective
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Bubbles, Line, Mark, Plot, Points, Rules, Targets, limits
from ...shared.smoothers.plots import along_parameter
from .core import SmoothingSplineCore
from .fit import FORMULA


@cached_on("model", "base")
def _sweep(lab: SmoothingSplineCore) -> Objective:
    sample, y = lab.model.working
    return engine.objective(lab.base, sample, sample.as_given(y), lab.base.swept(sample))


@cached_on("pairs")
def _pooled(lab: SmoothingSplineCore) -> list[Mark]:
    """With ties or weights, what the spline sees: one weighted mean at each distinct x."""
    sample = lab.pairs.sample
    if not np.ptp(sample.mass):
        return []
    shown, means = drawn_rows(len(sample.values)), sample.means(lab.pairs.response)
    sizes = 16 * np.sqrt(sample.mass[shown] / sample.mass.max())
    return [
        Bubbles(theme.ESTIMATE, sample.values[shown], means[shown], sizes, label="Mean, by weight")
    ]


def _draw(lab: SmoothingSplineCore) -> View:
    sweep, now, sample = _sweep(lab), Objective.of(lab.result), lab.pairs.sample
    _, lam, x = along_parameter(lab, sweep.lam, sweep.lam)
    parts = [
        Line(theme.BIAS, sweep.lam, sweep.rss, label="Misfit"),
        Line(theme.VARIANCE, sweep.lam, sweep.penalty, label="Penalty"),
        Line(theme.CRITERION, sweep.lam, sweep.total, label="Sum"),
        Rules(theme.PROBE, lam),
    ]
    trade = [
        Line(theme.CRITERION, sweep.roughness, sweep.rss),
        Points(theme.PICKED, now.roughness, now.rss, size=11),
    ]
    rough = Axis("Roughness (tap to set)", *limits(sweep.roughness, log=True), "log")
    misfit = Axis("Misfit", *limits(sweep.rss, log=True), "log")
    sizes = Axis(
        "Size",
        *limits(sweep.total, sweep.total.min() / 10, sweep.penalty.max() / 30, log=True),
        "log",
    )
    plots = [
        lab.banded_plot(under=_pooled(lab)),
        Plot("parts", "The objective", x, sizes, parts, "lam"),
        Plot(
            "trade",
            "Misfit against roughness",
            rough,
            misfit,
            trade,
            "lam",
            targets=Targets(sweep.roughness, sweep.rss, sweep.lam),
        ),
    ]
    reading = (
        f"The misfit, Σ w (y − f)², is {format_significant(now.rss[0])}. The roughness, ∫ f″², is "
        f"{format_significant(now.roughness[0])}, which λ makes a penalty of {format_significant(now.penalty[0])}."
    )
    if len(sample.values) < sample.n:
        reading += (
            f" The {sample.n:,} rows act as {len(sample.values):,} weighted means, one at each x."
        )
    if link := lab.model.distribution.link_name:
        reading += f" Here y is the working response, and f the fit on the {link} scale."
    return View(plots, '"fit parts" 1fr "fit trade" 1fr / 3fr 2fr', reading, FORMULA)


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    sweep, now = _sweep(lab), Objective.of(lab.result)
    curve = {"lam": sweep.lam, "rss": sweep.rss, "roughness": sweep.roughness}
    return {"roughness": now.roughness[0], "penalty": now.penalty[0], "objective_curve": curve}


VIEW = NamedView(
    "Objective",
    "The curve is the best bargain between missing the rows and bending, at the rate λ.",
    (),
    _draw,
    _numbers,
)
