"""The weighted sums of the responses that separate the groups best."""

import numpy as np

from ....engine import Manova
from ....engine.arrays import Floats, Indices
from ....engine.results import Effect
from ...core.formatting import format_decimal, format_percent, format_significant, p_is
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import names_axis, points_at, shortened
from ...plots.marks import Axis, Plot, limits
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.plots import circle_axis, cross, named_arrows, signed_bars, unit_circle
from ...shared.multivariate.record import numbered
from ...shared.multivariate.tables import list_largest, name_cell
from .drawing import GroupedPoints

TITLE = "Discriminants"
LEAD = (
    "A discriminant function is the weighted sum of the responses that best separates the groups."
)
_FORMULA = (
    r"E^{-1} H\, w_k = \lambda_k w_k, \qquad \lambda_1 = \max_w \dfrac{w^\top H w}{w^\top E w}"
)
_LAYOUT = '"scores structure table" 1fr "scores classes classes" fit-content(40%) / 1.4fr 1fr 0.9fr'
_MOST_AXES = 4


def requirement(without_within: str) -> str:
    return without_within


def view(
    manova: Manova,
    effect: Effect,
    scores_plot: Plot,
    classes_table: ResultTable,
    classes_reading: str,
    adjustment_reading: str,
) -> View:
    axes = effect.discriminants
    finding = (
        f"The first discriminant function accounts for {format_percent(axes.shares[0])} of the "
        "between-group variance"
    )
    if len(axes.roots) == 1:
        finding = "There is one discriminant function, because the term has one degree of freedom"
    reading = paragraph(
        f"{finding}. Its canonical correlation with {shortened(effect.name, 40)} is "
        f"{format_decimal(axes.correlations[0])} (test of the term: "
        f"{p_is(effect.test.p_value)}). Within the groups, it correlates most with "
        f"{list_largest(manova.names, axes.structure[:, 0], most=2)}.",
        classes_reading,
        adjustment_reading,
    )
    plots = [scores_plot, _structure_plot(manova, axes.structure)]
    return View(plots, _LAYOUT, reading, _FORMULA, [_weights_table(manova, effect), classes_table])


def scores_plot(
    effect: Effect, scores: Floats, is_adjusted: bool, row_numbers: Indices, colours: Colouring
) -> Plot:
    title = f"{'Adjusted discriminant' if is_adjusted else 'Discriminant'} scores"
    shares = effect.discriminants.shares[:2]
    labels = [f"Discriminant {k + 1} ({format_percent(each)})" for k, each in enumerate(shares)]
    if len(labels) == 2:
        points = GroupedPoints.of(scores[:, :2], row_numbers, colours)
        reach = 1.06 * np.abs([points.bulk(0), points.bulk(1), *points.ellipses.means]).max()
        x, y = (Axis(label, -reach, reach) for label in labels)
        return Plot("scores", title, x, y, [*cross(), *points.marks()], square=True)
    # With only one axis, each group gets a strip of its own.
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(scores))
    points = GroupedPoints.of(
        np.column_stack([scores, colours.codes + 1 + jitter]), row_numbers, colours
    )
    means = np.column_stack([points.ellipses.means[:, 0], np.arange(1, len(effect.labels) + 1)])
    marks = [
        *points.points(keyed=False),
        points_at(theme.ON_SUMMIT, means, 15),
        points_at(theme.SUMMIT, means, 11, label="Group mean"),
    ]
    x = Axis(labels[0], *limits(points.bulk(0), means[:, 0]))
    return Plot("scores", title, x, names_axis(effect.labels), marks)


def _structure_plot(manova: Manova, structure: Floats) -> Plot:
    title = "Structure coefficients"
    if structure.shape[1] == 1:
        x = Axis("Within-group correlation with the discriminant", -1.1, 1.1, fixed=True)
        y = names_axis(manova.names, 16)
        return Plot("structure", title, x, y, signed_bars(structure[:, 0]))
    x, y = (circle_axis(f"Discriminant {k}") for k in (1, 2))
    arrows = named_arrows(theme.POSITIVE, structure[:, :2], manova.names, room=2)
    return Plot("structure", title, x, y, [*unit_circle(), *arrows], square=True)


def _weights_table(manova: Manova, effect: Effect) -> ResultTable:
    weights = effect.discriminants.standardised_weights[:, :_MOST_AXES]
    roots = [Cell(format_significant(root)) for root in effect.discriminants.roots[:_MOST_AXES]]
    rows = [
        [name_cell(name), *(Cell(format_decimal(weight)) for weight in weights[j])]
        for j, name in enumerate(manova.names)
    ]
    header = ["Response", *(f"Discriminant {k + 1}" for k in range(len(roots)))]
    footer = [[Cell("Eigenvalue"), *roots]]
    caption = f"Standardised discriminant function coefficients for {effect.name}"
    return ResultTable("table", "Standardised coefficients", header, rows, footer, caption=caption)


def results(results: Results, effect: Effect, scores: Floats) -> Results:
    return results | {
        "shares": effect.discriminants.shares,
        "canonical_correlations": effect.discriminants.correlations,
        "scores": scores,
    }


def methods(methods: str, term: str) -> str:
    return paragraph(
        methods,
        f"The discriminant functions of {named([term])} were the eigenvectors of E⁻¹H, where H "
        "was its hypothesis matrix and E the error matrix. They were scaled so that the scores "
        "had a residual variance of 1. Standardised coefficients were those for responses with a "
        "residual variance of 1. Structure coefficients were the residual correlations of the "
        "responses with the scores, and each function was signed so that its largest structure "
        "coefficient was positive.",
    )


def exports(exports: list[ExportedTable], manova: Manova, term: str) -> list[ExportedTable]:
    axes = manova.effects[term].discriminants
    by_axis: Columns = [
        ("Axis", np.arange(1, len(axes.roots) + 1)),
        ("Eigenvalue", axes.roots),
        ("Share", axes.shares),
        ("Canonical correlation", axes.correlations),
    ]
    by_response = [
        ("Response", manova.names),
        *numbered("Weight {}", axes.weights),
        *numbered("Standardised {}", axes.standardised_weights),
        *numbered("Structure {}", axes.structure),
    ]
    title = f"Discriminant function coefficients and structure coefficients for {term}"
    return [
        *exports,
        ExportedTable("discriminants", f"Discriminant functions for {term}", by_axis),
        ExportedTable("discriminant_weights", title, by_response),
    ]
