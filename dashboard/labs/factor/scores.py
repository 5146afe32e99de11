"""Factor scores: where each observation stands on the factors."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Loadings, Moments, Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, listed
from ....engine.factors.scores import MAX_ERROR_INFLATION
from ....engine.results import FactorScores
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import Results, RowValues, paragraph
from ...core.settings import Choice
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import point_look, points_at
from ...plots.marks import Axis, Line, Plot, limits
from ...plots.observations import observed
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.plots import cross
from ...shared.multivariate.tables import name_cell
from .naming import Titles
from .plots import on_factor
from .rotation import Plane
from .solution import regression_scores
from .tables import headings, score_columns

TITLE = "Factor scores"
LEAD = (
    "A factor score estimates one observation’s value on a factor, from the variables that were "
    "measured."
)
SETTINGS = {
    "scoring": Choice(
        "Score method",
        "Regression scores have the smallest mean squared error. Bartlett scores are unbiased.",
        {"regression": "Regression", "bartlett": "Bartlett"},
    )
}
_FORMULAS = {
    "regression": r"\hat f = \Phi L^\top R^{-1} z",
    "bartlett": r"\hat f = (L^\top \Psi^{-1} L)^{-1} L^\top \Psi^{-1} z",
}
_LAYOUT = '"scores methods" 1fr "scores table" 1fr / 1fr 1fr'
_ONE_FACTOR_LAYOUT = '"methods table" 1fr / 1fr 1fr'


def requirement(table: Table) -> str:
    return (
        "“Factor scores” needs the individual observations, but this table is a correlation or "
        "covariance matrix."
        if table.is_matrix
        else ""
    )


def bartlett_scores(observations: Floats, moments: Moments, loadings: Loadings) -> FactorScores:
    return engine.factor_scores(observations, moments, loadings, "bartlett")


@switch
def scores(scoring: str) -> Variant:
    return regression_scores if scoring == "regression" else bartlett_scores


def view(
    scores: FactorScores,
    scoring: str,
    is_pairwise: bool,
    plots: list[Plot],
    weights_table: ResultTable,
) -> View:
    is_single = len(scores.determinacy) == 1
    reading = (
        f"Under the model, these scores have {'a correlation' if is_single else 'correlations'} of "
        f"{listed([format_decimal(r) for r in scores.determinacy])} with the "
        f"{'factor' if is_single else 'factors'} that they estimate. Regression scores tend to lie "
        "closer to zero than Bartlett scores."
    )
    if is_pairwise:
        reading += " An observation with missing values is scored from the values that it has."
    layout = _ONE_FACTOR_LAYOUT if is_single else _LAYOUT
    return View(plots, layout, reading, _FORMULAS[scoring], [weights_table])


def both_scores(
    bartlett_scores: FactorScores,
    regression_scores: FactorScores,
    plane: Plane | None,
) -> Floats:
    """The scores on the first plotted factor, by one method against the other."""
    k = plane[0] if plane else 0
    return np.column_stack([bartlett_scores.values[:, k], regression_scores.values[:, k]])


def plots(
    scores: FactorScores,
    scoring: str,
    both_scores: Floats,
    plane: Plane | None,
    drawn: Indices,
    row_numbers: Indices,
    colours: Colouring,
    axis_titles: Titles,
) -> list[Plot]:
    places = scores.values[:, plane or 0]
    plotted = np.append(both_scores[drawn], places[drawn])
    low, high = limits(engine.extent_of(plotted[~np.isnan(plotted)]).bulk)
    reach, first = max(-low, high, 3), plane[0] if plane else 0
    x, y = (
        Axis(on_factor(f"{name},", axis_titles, first), -reach, reach)
        for name in ("Bartlett", "Regression")
    )
    equal = Line(theme.TRUTH, [-reach, reach], [-reach, reach], label="Equal scores")
    # The colours go to the main plot, which for a single factor is this one.
    grey = [
        observed(points_at(theme.DATA, both_scores, *point_look(len(drawn))), row_numbers, drawn)
    ]
    points = grey if plane else colours.observed(both_scores, row_numbers, drawn)
    comparison = Plot(
        "methods", "Regression scores against Bartlett scores", x, y, [equal, *points]
    )
    if plane is None:
        return [comparison]
    x, y = (Axis(axis_titles[k], -reach, reach) for k in plane)
    marks = [*cross(), *colours.observed(places, row_numbers, drawn)]
    return [Plot("scores", f"{scoring.capitalize()} scores", x, y, marks, square=True), comparison]


def weights_table(
    scores: FactorScores, scoring: str, rotated: Loadings, factor_names: Titles, table_note: str
) -> ResultTable:
    rows = [
        [name_cell(rotated.names[j]), *(Cell(format_decimal(w)) for w in scores.weights[j])]
        for j in rotated.order
    ]
    header = ["Variable", *headings(factor_names, 42)]
    title = "Factor score coefficients"
    caption = f"{scoring.capitalize()} factor scores: coefficients of the standardised variables"
    return ResultTable("table", title, header, rows, caption=caption, note=table_note)


def notices(notices: list[Notice], scores: FactorScores) -> list[Notice]:
    if not (count := int(np.isnan(scores.values).any(axis=1).sum())):
        return notices
    some = counted(count, "observation")
    message = f"For {some}, too many values are missing to give a Bartlett score on every factor."
    return [Notice("unscored", message), *notices]


def results(results: Results, row_numbers: Indices, scores: FactorScores) -> Results:
    return results | {
        "score_rows": row_numbers,
        "scores": scores.values,
        "score_weights": scores.weights,
        "determinacy": scores.determinacy,
    }


def methods(methods: str, scoring: str, moments: Moments, is_pairwise: bool) -> str:
    method, unless = "Thurstone’s regression", ""
    if scoring == "bartlett":
        method = "Bartlett’s weighted least-squares"
        unless = (
            ", unless the missing values multiplied a score’s standard error by more than "
            f"{MAX_ERROR_INFLATION}"
        )
    answers = (
        "The scores were weighted sums of the numeric answers. The weights therefore used the "
        "Pearson correlations, and each loading was multiplied by the correlation between the "
        "item’s answers and its underlying normal variable."
    )
    is_implied = scoring == "regression" and not moments.as_numbers().is_definite
    missing = f"An observation with missing values was scored from its available values{unless}."
    return paragraph(
        methods,
        f"Factor scores were computed from the standardised variables by {method} method.",
        answers if moments.is_polychoric else "",
        "The weights used the correlations that the model implied." if is_implied else "",
        missing if is_pairwise else "",
        "Determinacy was the correlation of each factor with its score under the model.",
    )


def row_values(scores: FactorScores, scoring: str, factor_names: Titles) -> RowValues:
    return score_columns(factor_names, scores.values, scoring)
