"""Factor scores: where each observation stands on the factors."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Loadings, Moments, Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, listed
from ....engine.results import FactorScores
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import Results, RowValues, paragraph
from ...core.settings import Choice
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import point_look, points_at
from ...plots.marks import Axis, Line, Plot, limits
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.plots import cross
from ...shared.multivariate.record import numbered
from ...shared.multivariate.tables import name_cell
from .rotation import Plane
from .solution import regression_scores

TITLE = "Scores"
LEAD = "Where each row stands on the factors, as well as its columns can tell."
SETTINGS = {
    "scoring": Choice(
        "Scores",
        "Regression scores have the least error, and Bartlett’s have no bias.",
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
    return "“Scores” needs the rows, and this table is their matrix." if table.is_matrix else ""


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
        "A factor cannot be observed, only estimated. Under the model, these scores correlate with "
        f"their {'factor' if is_single else 'factors'} by "
        f"{listed([format_decimal(r) for r in scores.determinacy])}."
    )
    if is_pairwise:
        reading += " A row with blanks is scored from the columns that it has."
    layout = _ONE_FACTOR_LAYOUT if is_single else _LAYOUT
    return View(plots, layout, reading, _FORMULAS[scoring], [weights_table])


def both_scores(
    bartlett_scores: FactorScores,
    regression_scores: FactorScores,
    plane: Plane | None,
    drawn: Indices,
) -> Floats:
    """The drawn rows on the first plotted factor, by one method against the other."""
    k = plane[0] if plane else 0
    return np.column_stack([bartlett_scores.values[drawn, k], regression_scores.values[drawn, k]])


def plots(
    scores: FactorScores,
    scoring: str,
    both_scores: Floats,
    plane: Plane | None,
    drawn: Indices,
    colours: Colouring,
) -> list[Plot]:
    places = scores.values[drawn][:, plane or 0]
    plotted = np.append(both_scores, places)
    low, high = limits(engine.extent_of(plotted[~np.isnan(plotted)]).bulk)
    reach, first = max(-low, high, 3), plane[0] + 1 if plane else 1
    x, y = (Axis(f"{name}, factor {first}", -reach, reach) for name in ("Bartlett", "Regression"))
    equal = Line(theme.TRUTH, [-reach, reach], [-reach, reach], label="Equal")
    # The colours go to the main plot, which for a single factor is this one.
    grey = [points_at(theme.DATA, both_scores, *point_look(len(drawn)))]
    points = grey if plane else colours.points(both_scores, drawn)
    comparison = Plot("methods", "Regression scores shrink", x, y, [equal, *points])
    if plane is None:
        return [comparison]
    x, y = (Axis(f"Factor {k + 1}", -reach, reach) for k in plane)
    marks = [*cross(), *colours.points(places, drawn)]
    return [Plot("scores", f"{scoring.capitalize()} scores", x, y, marks, square=True), comparison]


def weights_table(scores: FactorScores, scoring: str, rotated: Loadings) -> ResultTable:
    rows = [
        [name_cell(rotated.names[j]), *(Cell(format_decimal(w)) for w in scores.weights[j])]
        for j in rotated.order
    ]
    header = ["Column", *(f"F{k + 1}" for k in range(rotated.factors))]
    title = "Weights of the standardised columns"
    caption = f"{scoring.capitalize()} factor scores: weights of the standardised columns"
    return ResultTable("table", title, header, rows, caption=caption)


def notices(notices: list[Notice], scores: FactorScores) -> list[Notice]:
    if not (count := int(np.isnan(scores.values).any(axis=1).sum())):
        return notices
    rows = counted(count, "row")
    message = f"In {rows}, too many blanks leave a factor without a Bartlett score."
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
        unless = ", unless the blanks more than tripled a score’s standard error"
    answers = (
        "The scores were sums of the answers as numbers. So the weights used their Pearson "
        "correlations, and each loading times the correlation of its item’s answers with the "
        "normal variable behind them."
    )
    is_implied = scoring == "regression" and not moments.as_numbers().is_definite
    blanks = f"A row with blanks was scored from the columns that it had{unless}."
    return paragraph(
        methods,
        f"Factor scores were computed from the standardised columns by {method} method.",
        answers if moments.is_polychoric else "",
        "The weights used the correlations that the model implied." if is_implied else "",
        blanks if is_pairwise else "",
        "Determinacy was the correlation of each factor with its score under the model.",
    )


def row_values(scores: FactorScores, scoring: str) -> RowValues:
    return dict(numbered(f"{scoring.capitalize()} score F{{}}", scores.values))
