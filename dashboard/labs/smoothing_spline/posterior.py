"""The same fit as the posterior mean of a Gaussian process, with draws from that posterior."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .... import engine
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.report import along
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Levels, Line, Plot, joined, limits
from ...shared.far_values import column_axis
from .core import SmoothingSplineCore

DRAWS, POINTS, BEYOND = 12, 160, 0.07
_FORMULA = (
    r"f = \text{a line} + \sigma \lambda^{-1/2} \int W(t)\,dt \qquad "
    r"W = \text{Brownian motion}, \quad \mathrm{E}[f \mid y] = \hat f"
)


@cached_on("result", "far")
def posterior_of(lab: SmoothingSplineCore) -> engine.demos.Posterior:
    return engine.posterior(lab.result, lab.wider_grid(BEYOND, POINTS), DRAWS)


def _draw(lab: SmoothingSplineCore) -> View:
    found = posterior_of(lab)
    at, reach, x = found.at, 2 * found.sd, column_axis(lab.pairs.x, found.at, link="x")
    y, mean = lab.y_axis(), lab.model.distribution.mean
    lower, upper = mean(found.mean - reach), mean(found.mean + reach)
    # Beyond the data a band can grow without limit, which must not flatten them.
    floor, ceiling = 2 * y.low - y.high, 2 * y.high - y.low
    y = replace(
        y, low=min(y.low, max(lower.min(), floor)), high=max(y.high, min(upper.max(), ceiling))
    )
    marks = [
        *lab.gap_marks(y),
        Band(theme.BAND, at, lower, upper, label="± 2 posterior sd"),
        *lab.backdrop,
        Line(theme.PART, *joined([(at, mean(draw)) for draw in found.draws]), label="Draws"),
        Line(theme.ESTIMATE, at, mean(found.mean), label="Mean"),
    ]
    around = [
        Band(theme.BAND, at, -reach, reach),
        Levels(theme.GUIDE, 0),
        Line(theme.PART, *joined([(at, draw - found.mean) for draw in found.draws])),
    ]
    usual = float(np.median(found.sd))
    plots = [
        Plot("fit", f"The posterior at λ = {format_significant(lab.tuned.value)}", x, y, marks),
        Plot(
            "around",
            "The draws less their mean",
            x,
            Axis(
                lab.on_link_scale("Difference"),
                *limits(np.minimum(1.3 * reach.max(), 14 * usual) * np.array([-1, 1])),
            ),
            around,
        ),
    ]
    reading = (
        f"The posterior sd is typically {format_significant(usual)}, and grows in gaps and beyond the data. "
        "It counts doubt about the curve’s bends as well as noise, which it takes to be "
        "independent and of one size."
    )
    if lab.model.noise.kind != "constant":
        reading += " These data do not seem to be so. The bands in Fit allow for that."
    return View(plots, '"fit" 8fr "around" 5fr / 1fr', reading, _FORMULA)


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    found = posterior_of(lab)
    return {
        "posterior": along(lab.pairs.x, found.at)
        | {"mean": found.mean, "sd": found.sd, "draws": found.draws}
    }


VIEW = NamedView(
    "Posterior",
    "If the slope wanders like Brownian motion, the spline is the mean of all curves that could "
    "be true.",
    (),
    _draw,
    _numbers,
)
