"""Beyond the data: a spline, a natural spline and one polynomial, all with the same df."""

from contextlib import suppress
from dataclasses import replace

from .... import engine
from ....datasets import Column
from ....datasets.places import along
from ....engine import Fit, Model, Refusal, Sample
from ....engine.arrays import Floats
from ....engine.errors import listed
from ...core.formatting import format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Rules, limits
from ...shared.far_values import column_axis, wider_grid
from ...shared.smoothers.pairs import Pairs

TITLE = "Extrapolation"
LEAD = (
    "Fits with the same degrees of freedom can differ greatly outside the data. A natural spline "
    "continues as a straight line."
)

_BEYOND, _POINTS = 0.2, 300
_OWN = "Your spline"
_FORMULA = r"\mathrm{sd}\,\hat f(x) = \sigma \sqrt{\textstyle\sum_i \ell_i(x)^2}"
Curves = dict[str, dict[str, Floats]]


def grid(sample: Sample, far: bool) -> Floats:
    return wider_grid(sample.extent, far, _BEYOND, _POINTS)


def rivals(model: Model, fit: Fit, basis: str, spacing: str) -> dict[str, Fit]:
    """Fit the other kind of spline and one polynomial, at the nearest df that each can reach."""
    kind, label = (
        ("bspline", "Cubic spline") if basis == "natural" else ("natural", "Natural spline")
    )
    other = engine.RegressionSpline(0, 3, kind, spacing).with_df(model.sample, fit.df)
    polynomial = engine.GlobalPolynomial().with_df(model.sample, fit.df)
    rivals = {}
    for name, each in ((label, other), (f"Polynomial of degree {polynomial.degree}", polynomial)):
        with suppress(Refusal):
            rivals[name] = model.fit(each)
    return rivals


def curves(fit: Fit, rivals: dict[str, Fit], grid: Floats) -> Curves:
    return {
        name: {"fit": each.mean(grid), "sd_in_sigmas": each.standard_error(grid, sigma=1)}
        for name, each in {_OWN: fit, **rivals}.items()
    }


def view(
    pairs: Pairs,
    grid: Floats,
    curves: Curves,
    backdrop: list[Mark],
    link_scale: str,
    link_note: str,
) -> View:
    roles = dict(zip(curves, (theme.ESTIMATE, theme.group(1), theme.RIVAL), strict=False))
    (low, high), ends = pairs.y_range, Rules(theme.KNOT, pairs.sample.extent.whole)
    labelled_ends = replace(ends, label="Ends of the data")
    x = column_axis(pairs.x, grid, link="x")
    y = column_axis(pairs.y, (low - (high - low) / 2, high + (high - low) / 2))
    # A polynomial grows so fast that the browser would be slow to draw all of it.
    bounds = low - 50 * (high - low), high + 50 * (high - low)
    lines = [Line(roles[n], grid, each["fit"].clip(*bounds), label=n) for n, each in curves.items()]
    sds = {name: each["sd_in_sigmas"] for name, each in curves.items()}
    spreads = [ends, *(Line(roles[name], grid, sd) for name, sd in sds.items())]
    sd_axis = Axis(f"SD / σ{link_scale}", *limits(*sds.values(), log=True), "log")
    plots = [
        Plot("fit", "Fits extended beyond the data", x, y, [labelled_ends, *backdrop, *lines]),
        Plot(
            "spread", "Standard deviation of each fit, relative to the noise", x, sd_axis, spreads
        ),
    ]
    worst = [
        f"{format_significant(sd[[0, -1]].max(), 2)} σ for {_in_a_sentence(name)}"
        for name, sd in sds.items()
    ]
    reading = (
        f"At the edge of the plot, the standard deviation of the fit reaches {listed(worst)}. Here "
        "σ is the standard deviation of the noise. A small value does not make an extrapolation "
        "correct, because there are no data to check it."
    )
    return View(plots, '"fit" 7fr "spread" 5fr / 1fr', reading, _FORMULA + link_note)


def _in_a_sentence(name: str) -> str:
    return name.lower() if name == _OWN else f"the {name.lower()}"


def results(results: Results, predictor: Column, grid: Floats, curves: Curves) -> Results:
    return results | {"beyond": along(predictor, grid) | curves}


def methods(methods: str, rivals: dict[str, Fit]) -> str:
    names = listed([f"a {name.lower()}" for name in rivals])
    others = f", and compared with {names} at the nearest possible df" if rivals else ""
    return paragraph(
        methods,
        f"The fit was extended beyond each end by {_BEYOND:.0%} of the range of x{others}. "
        "Standard deviations were computed for independent noise, in units of its standard "
        "deviation σ.",
    )


def exports(
    exports: list[ExportedTable], pairs: Pairs, grid: Floats, curves: Curves
) -> list[ExportedTable]:
    columns = [pairs.x_column(grid)]
    for name, each in curves.items():
        columns += [(f"{name}: fit", pairs.as_y(each["fit"]))]
        columns += [(f"{name}: sd in σ", each["sd_in_sigmas"])]
    return [*exports, ExportedTable("beyond", "Each fit, extended beyond the data", columns)]
