"""A manual rotation of two factors, beside the quantities that no rotation changes."""

import numpy as np

from .... import engine
from ....engine import FactorModel, Loadings, Refusal
from ....engine.arrays import Floats
from ...core.formatting import format_decimal, format_percent
from ...core.graph import Variant, switch
from ...core.record import Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Line, Plot, Points, Rules, from_zero
from ...shared.multivariate.plots import angle_axis, matrix_plot, row_bars, wrap_angle
from .naming import Titles
from .plots import circle_names, keyed_names, loadings_plot
from .rotation import Plane

TITLE = "Rotation"
LEAD = (
    "Rotation changes the loadings to make them easier to interpret. It does not change how well "
    "the model fits."
)
_FORMULA = r"R \approx L L^\top + \Psi = (LT)(LT)^\top + \Psi \quad \text{for every rotation } T"
_LAYOUT = '"loadings criterion criterion" 4fr "loadings common fitted" 5fr / 5.4fr 3fr 3.4fr'
_TALL = '"loadings common criterion" 3fr "loadings common fitted" 5fr / 4.4fr 3.6fr 4fr'
_ANGLES = np.linspace(-90, 90, 121)
_FEW_COLUMNS = 10


def requirement(max_factors: int) -> str:
    return (
        "“Rotation” needs at least two factors, which requires five variables or more."
        if max_factors < 2
        else ""
    )


def curve(origin_loadings: Loadings, plane: Plane | None, origin_kaiser: bool) -> Floats:
    if plane is None:
        raise Refusal("A single factor cannot be rotated. Extract two factors or more.")
    return engine.demos.varimax_by_angle(origin_loadings, _ANGLES, plane, kaiser=origin_kaiser)


def best_criterion(varimax: Loadings, kaiser: bool) -> float:
    return engine.varimax_criterion(varimax, kaiser=kaiser)


def view(
    model: FactorModel,
    loadings: Loadings,
    plane: Plane,
    factor_names: Titles,
    axis_titles: Titles,
    criterion_plot: Plot,
    reading: str,
) -> View:
    fitted = loadings.standardised.fitted.round(9)
    plots = [
        loadings_plot(loadings, model.loadings, plane, axis_titles, room=1.2),
        criterion_plot,
        _communalities_plot(loadings.standardised, plane, factor_names),
        matrix_plot("fitted", "Fitted correlations", fitted, circle_names(loadings), room=32),
    ]
    return View(plots, _LAYOUT if len(fitted) <= _FEW_COLUMNS else _TALL, reading, _FORMULA)


def reading(loadings: Loadings, rotation: str, criterion: float, best_criterion: float) -> str:
    share = format_percent(loadings.common_share)
    explained = (
        f"The factors explain {share} of the variance at every angle, and the communalities and "
        "fitted correlations stay the same."
    )
    if loadings.oblique is not None:
        return (
            f"{explained} This also holds for {rotation}, the oblique rotation shown here. Move "
            "the angle to rotate the factors yourself, starting from varimax."
        )
    now, best = format_decimal(criterion, 3), format_decimal(best_criterion, 3)
    return (
        f"{explained} The varimax criterion, which is higher for simpler loadings, is now {now}. "
        f"Its maximum is {best}."
    )


def criterion_plot(
    curve: Floats, criterion: float, manual_angle: float, origin: str, is_oblique: bool
) -> Plot:
    at = [] if is_oblique else [wrap_angle(manual_angle)]
    marks = [
        Line(theme.CRITERION, _ANGLES, curve),
        Rules(theme.PROBE, at),
        Points(theme.PROBE, at, criterion, size=10),
    ]
    zero = "unrotated" if origin == "none" else origin
    x = angle_axis(f"Angle from {zero} (tap to set)")
    y = Axis("Criterion", *from_zero(1.05 * curve))
    return Plot("criterion", "Varimax criterion at each angle", x, y, marks, tap="angle")


def _communalities_plot(loadings: Loadings, plane: Plane, factor_names: Titles) -> Plot:
    first, second = (loadings.matrix * loadings.structure)[:, plane].T
    marks = [
        row_bars(theme.GUIDE, 0, loadings.communalities, "Others" if loadings.factors > 2 else ""),
        row_bars(theme.group(0), 0, first, shortened(factor_names[plane[0]], 18)),
        row_bars(theme.group(1), first, first + second, shortened(factor_names[plane[1]], 18)),
    ]
    x = Axis("Variance", 0, 1.1, ticks=((0, "0"), (0.5, "50"), (1, "100%")), fixed=True)
    return Plot("common", "Communality", x, names_axis(keyed_names(loadings, 18)), marks)


@switch
def results(can_rotate: bool, is_oblique: bool) -> Variant:
    return _with_the_best if can_rotate and not is_oblique else None


def _with_the_best(results: Results, best_criterion: float, varimax_angle: float) -> Results:
    return results | {"best_varimax_criterion": best_criterion, "varimax_angle": varimax_angle}


def methods(methods: str, origin_kaiser: bool, is_oblique: bool) -> str:
    normalised = "with" if origin_kaiser else "without"
    start = ", starting from varimax" if is_oblique else ""
    return paragraph(
        methods,
        "The varimax criterion was the variance of each factor’s squared loadings (with the "
        f"number of variables as divisor), {normalised} Kaiser normalisation, summed over the "
        "factors. It was computed for each angle of an orthogonal rotation of the two plotted "
        f"factors{start}.",
    )
