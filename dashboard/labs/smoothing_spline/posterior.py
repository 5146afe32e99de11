"""The same fit as the posterior mean of a Gaussian process, with draws from that posterior."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import along
from ....engine import Fit, Model, Sample, Tunable
from ....engine.arrays import Floats
from ....engine.demos import Posterior
from ...core.formatting import format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Levels, Line, Mark, Plot, joined, limits
from ...shared.far_values import column_axis, wider_grid
from ...shared.smoothers.marks import shaded_gaps
from ...shared.smoothers.pairs import Pairs

TITLE = "Posterior"
LEAD = (
    "In a Bayesian model, the spline is the posterior mean. The thin curves are other curves that "
    "could explain the data."
)

_DRAWS, _POINTS, _BEYOND, _SDS = 12, 160, 0.07, 2
_FORMULA = (
    r"f = \text{a line} + \sigma \lambda^{-1/2} \int W(t)\,dt \qquad "
    r"W = \text{Brownian motion}, \quad \mathrm{E}[f \mid y] = \hat f"
)


def posterior(fit: Fit, sample: Sample, far: bool) -> Posterior:
    return engine.posterior(fit, wider_grid(sample.extent, far, _BEYOND, _POINTS), _DRAWS)


def fit_plot(
    posterior: Posterior,
    model: Model,
    tuned: Tunable,
    predictor: Column,
    gaps: Floats,
    backdrop: list[Mark],
    y_axis: Axis,
) -> Plot:
    at, mean, y = posterior.at, model.distribution.mean, y_axis
    lower, upper = (mean(posterior.mean + sds * posterior.sd) for sds in (-_SDS, _SDS))
    # Beyond the data the band grows without limit, so the axis does not follow it all the way.
    low, high = max(lower.min(), 2 * y.low - y.high), min(upper.max(), 2 * y.high - y.low)
    y = replace(y, low=min(y.low, low), high=max(y.high, high))
    marks = [
        *shaded_gaps(gaps, y),
        Band(theme.BAND, at, lower, upper, label=f"± {_SDS} posterior SD"),
        *backdrop,
        Line(
            theme.PART,
            *joined([(at, mean(draw)) for draw in posterior.draws]),
            label="Posterior draws",
        ),
        Line(theme.ESTIMATE, at, mean(posterior.mean), label="Posterior mean"),
    ]
    title = f"Posterior distribution of the curve, λ = {format_significant(tuned.value)}"
    x = column_axis(predictor, at, link="x")
    return Plot("fit", title, x, y, marks, caption="Posterior distribution of the curve")


def view(
    fit_plot: Plot, posterior: Posterior, model: Model, link_scale: str, link_note: str
) -> View:
    at, reach, usual = posterior.at, _SDS * posterior.sd, float(np.median(posterior.sd))
    marks = [
        Band(theme.BAND, at, -reach, reach),
        Levels(theme.GUIDE, 0),
        Line(theme.PART, *joined([(at, draw - posterior.mean) for draw in posterior.draws])),
    ]
    height = min(1.3 * reach.max(), 14 * usual)
    y = Axis(f"Difference{link_scale}", *limits(-height, height))
    reading = (
        f"The posterior standard deviation (SD) is typically {format_significant(usual)}, and it "
        "grows in gaps and beyond the data. It includes uncertainty about the shape of the curve, "
        "as well as the noise. It assumes independent noise with constant variance."
    )
    if model.noise.kind != "constant":
        reading += " The noise model for these data is different, so use the bands in the Fit tab."
    plots = [fit_plot, Plot("around", "Each draw minus the posterior mean", fit_plot.x, y, marks)]
    return View(plots, '"fit" 8fr "around" 5fr / 1fr', reading, _FORMULA + link_note)


def results(results: Results, predictor: Column, posterior: Posterior) -> Results:
    curves = {"mean": posterior.mean, "sd": posterior.sd, "draws": posterior.draws}
    return results | {"posterior": along(predictor, posterior.at) | curves}


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "The fit was interpreted as a posterior mean. The prior was any straight line plus "
        "integrated Brownian motion with variance σ² / λ, and the noise was independent with σ² = "
        f"RSS / (n − df). The band was ± {_SDS} posterior standard deviations, and {_DRAWS} curves "
        "were drawn from the posterior.",
    )


def exports(
    exports: list[ExportedTable], pairs: Pairs, posterior: Posterior, link_scale: str
) -> list[ExportedTable]:
    columns = [pairs.x_column(posterior.at), ("Mean", pairs.as_y(posterior.mean))]
    columns.append(("sd", posterior.sd))
    columns += [(f"Draw {k}", pairs.as_y(draw)) for k, draw in enumerate(posterior.draws, start=1)]
    return [
        *exports,
        ExportedTable("posterior", f"The posterior of the curve{link_scale}", columns),
    ]
