"""Beyond the data: a spline, a natural spline and one polynomial, all with the same df."""

from collections.abc import Mapping
from contextlib import suppress

from .... import engine
from ....engine import Refusal, RegressionSpline
from ....engine.arrays import Floats
from ....engine.errors import listed
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.report import along
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Rules, limits
from ...shared.far_values import column_axis, stretch
from .core import SplinesCore

BEYOND, POINTS = 0.2, 300
_FORMULA = r"\mathrm{sd}\,\hat f(x) = \sigma \sqrt{\textstyle\sum_i \ell_i(x)^2}"


def rival_families(lab: SplinesCore) -> dict[str, engine.Tunable]:
    """The lab's spline, the other kind of spline, and the polynomial."""
    sample, df = lab.pairs.sample, lab.result.df
    other = RegressionSpline(0, 3, "bspline" if lab.basis == "natural" else "natural", lab.spacing)
    polynomial = engine.GlobalPolynomial().with_df(sample, df)
    return {
        "Your spline": lab.tuned,
        "Cubic spline" if lab.basis == "natural" else "Natural spline": other.with_df(sample, df),
        f"Polynomial of degree {polynomial.degree}": polynomial,
    }


@cached_on("result", "far")
def rival_curves(lab: SplinesCore) -> dict[str, tuple[Floats, Floats]]:
    """Each one's curve, and its sd for noise of sd 1."""
    at, found = lab.wider_grid(BEYOND, POINTS), {}
    for name, family in rival_families(lab).items():
        with suppress(Refusal):
            fit = lab.result if family is lab.tuned else lab.model.fit(family)
            found[name] = fit.mean(at), fit.standard_error(at, sigma=1)
    return found


def _draw(lab: SplinesCore) -> View:
    rivals, at = rival_curves(lab), lab.wider_grid(BEYOND, POINTS)
    roles = (theme.ESTIMATE, theme.group(1), theme.RIVAL)
    x, ends = (
        column_axis(lab.pairs.x, at, link="x"),
        Rules(theme.KNOT, lab.pairs.sample.extent.whole),
    )
    low, high = stretch(lab.pairs.response_extent, lab.far)
    y = column_axis(lab.pairs.y, (low - (high - low) / 2, high + (high - low) / 2))
    # A polynomial runs off so fast that a line to it would strain the browser's canvas.
    floor, ceiling = low - 50 * (high - low), high + 50 * (high - low)
    parts = list(zip(roles, rivals.items(), strict=False))
    curves = [
        Line(role, at, curve.clip(floor, ceiling), label=name) for role, (name, (curve, _)) in parts
    ]
    sds = [Line(role, at, sd) for role, (_, (_, sd)) in parts]
    spread = Axis(
        lab.on_link_scale("sd, in σ"), *limits(*(sd for _, sd in rivals.values()), log=True), "log"
    )
    plots = [
        Plot("fit", "Past the ends of the data", x, y, [ends, *lab.backdrop, *curves]),
        Plot("spread", "How much each fit varies from sample to sample", x, spread, [ends, *sds]),
    ]
    worst = [
        f"{format_significant(sd[[0, -1]].max(), 2)} σ ({name[0].lower() + name[1:]})"
        for name, (_, sd) in rivals.items()
    ]
    reading = (
        f"At the edge of the plot the fit’s sd is {listed(worst)}. None of them knows what the "
        "truth does there."
    )
    return View(plots, '"fit" 7fr "spread" 5fr / 1fr', reading, _FORMULA)


def _numbers(lab: SplinesCore) -> Mapping[str, object]:
    curves = {
        name: {"fit": fit, "sd_in_sigmas": sd} for name, (fit, sd) in rival_curves(lab).items()
    }
    return {"beyond": along(lab.pairs.x, lab.wider_grid(BEYOND, POINTS)) | curves}


VIEW = NamedView(
    "Beyond",
    "With the same df, one polynomial swings at the ends and flies off; a natural spline goes "
    "straight.",
    (),
    _draw,
    _numbers,
)
