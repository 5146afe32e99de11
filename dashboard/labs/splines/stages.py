"""The regression spline that the settings make, with its knots and its basis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Fit, Model, RegressionSpline
from ....engine.arrays import Floats
from ....engine.errors import counted, listed
from ....engine.results import CurveOnGrid
from ....engine.smoothers.regression_spline import SplineProjection
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Rules, joined, limits
from ...shared.smoothers.pairs import Pairs
from ...shared.smoothers.wording import DEGREE_NAMES

_MOST_KNOTS_NAMED = 12


@switch
def smoother(basis: str) -> Variant:
    return _natural_spline if basis == "natural" else _spline


def _natural_spline(spacing: str) -> RegressionSpline:
    return engine.RegressionSpline(0, 3, "natural", spacing)


def _spline(degree: int, basis: str, spacing: str, constraints: int) -> RegressionSpline:
    return engine.RegressionSpline(0, degree, basis, spacing, min(constraints, degree))


def smoothness_setting() -> str:
    return "knots"


def smoothness(knots: int | str) -> float | str:
    return knots


@switch
def rule(positions: Sequence[float] | None) -> Variant:
    return _no_rule if positions else None


def _no_rule() -> str:
    return ""


@switch
def fit(positions: Sequence[float] | None) -> Variant:
    return _fit_on_given_knots if positions else None


def _fit_on_given_knots(
    model: Model, smoother: RegressionSpline, positions: Sequence[float]
) -> Fit:
    return model.fit(replace(smoother, knots=tuple(positions)))


def spline(fit: Fit) -> SplineProjection:
    assert isinstance(fit.smoother, SplineProjection)
    return fit.smoother


def coefficients(spline: SplineProjection, fit: Fit) -> Floats:
    return spline.coefficients(fit.y)


def curve(fit: Fit, spline: SplineProjection) -> CurveOnGrid:
    return engine.trace(fit, corners=spline.knots)


def fit_title(tuned: RegressionSpline, spline: SplineProjection) -> str:
    degree = DEGREE_NAMES[tuned.degree]
    kind = f"Piecewise {degree.lower()} fit"
    if tuned.degree and tuned.constraints_per_knot == tuned.degree:
        kind = "Natural cubic spline" if tuned.basis == "natural" else f"{degree} spline"
    return f"{kind} with {counted(len(spline.knots), 'knot')}"


def basis_plot(tuned: RegressionSpline, spline: SplineProjection, x_axis: Axis) -> Plot:
    curves = spline.basis_curves()
    title = f"The {counted(len(curves), 'basis function')}"
    if tuned.basis == "power":
        curves = [(x, y / np.abs(y).max()) for x, y in curves]
        title += ", each scaled to a height of 1"
    elif not tuned.degree:  # without their sides, the steps would merge into one line
        curves = [(np.pad(x, 1, "edge"), np.pad(y, 1)) for x, y in curves]
    x, y = joined(curves)
    marks = [Rules(theme.KNOT, spline.knots), Line(theme.BASIS, x, y)]
    return Plot("basis", title, x_axis, Axis("Value", *limits(0, 1, y)), marks)


def results(results: Results, spline: SplineProjection, coefficients: Floats) -> Results:
    return results | {"knots": spline.knots, "coefficients": coefficients}


def fit_details(
    pairs: Pairs,
    tuned: RegressionSpline,
    spline: SplineProjection,
    positions: Sequence[float] | None,
) -> str:
    knots, sentences = spline.knots, []
    if len(knots) < tuned.value:
        sentences.append(f"Knots that coincided were merged, which left {len(knots)}.")
    if len(knots) and (positions or len(knots) <= _MOST_KNOTS_NAMED):
        subject = "The knots were" if len(knots) > 1 else "The knot was"
        places = listed([pairs.format_x(knot, finely=True) for knot in knots])
        sentences.append(f"{subject}{' placed by hand' if positions else ''} at {places}.")
    return paragraph(*sentences)


def exports(
    exports: list[ExportedTable],
    pairs: Pairs,
    tuned: RegressionSpline,
    spline: SplineProjection,
    coefficients: Floats,
) -> list[ExportedTable]:
    count = len(spline.knots)
    columns: Columns = [("Function", _function_names(tuned, count)), ("Coefficient", coefficients)]
    title = "The coefficients of the basis functions"
    exports = [*exports, ExportedTable("coefficients", title, columns)]
    if count:
        places = [("Knot", np.arange(1, count + 1)), pairs.x_column(spline.knots)]
        exports.append(ExportedTable("knots", "The interior knots", places))
    return exports


def _function_names(family: RegressionSpline, knots: int) -> list[str]:
    if family.basis != "power":
        name = "Natural spline" if family.basis == "natural" else "B-spline"
        return [f"{name} {j + 1}" for j in range(family.free_parameters(knots))]
    powers = range(family.degree + 1)
    return [f"x^{power}" for power in powers] + [
        f"(x − knot {k + 1})^{power}, from that knot on"
        for k in range(knots)
        for power in powers[family.constraints_per_knot :]
    ]
