"""The rows on the factors."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.errors import counted, listed
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, shortened
from ...plots.marks import Axis, Line, Plot, Points, limits
from ...shared.multivariate.colouring import Colouring, colouring
from ...shared.multivariate.plots import cross
from .core import ROTATED, FactorCore

_FORMULAS = {
    "regression": r"\hat f = \Phi L^\top R^{-1} z",
    "bartlett": r"\hat f = (L^\top \Psi^{-1} L)^{-1} L^\top \Psi^{-1} z",
}


@cached_on("result")
def by_method(lab: FactorCore) -> dict[str, engine.results.FactorScores]:
    data = lab.data_matrix(lab.columns)
    return {name: engine.factor_scores(data, lab.moments, lab.result, name) for name in _FORMULAS}


@cached_on("table", "moments", "colour")
def _colours(lab: FactorCore) -> Colouring:
    return colouring(lab.table, lab.colour, lab.moments.rows.kept)


def _draw(lab: FactorCore) -> View:
    scores, rows = by_method(lab)[lab.scoring], drawn_rows(lab.rows().used)
    first = lab.plane[0] if lab.plane else 0
    plain, unbiased = (each.values[rows, first] for each in by_method(lab).values())
    plotted = np.concatenate([plain, unbiased, scores.values[rows][:, lab.plane or 0].ravel()])
    ends = limits(engine.extent_of(plotted[~np.isnan(plotted)]).bulk)
    reach = max(-ends[0], ends[1], 3)
    both = np.column_stack([unbiased, plain])
    if lab.plane:
        rows_marks = [Points(theme.DATA, unbiased, plain, *point_look(len(rows)))]
    else:
        rows_marks = _colours(lab).points(both, rows)
    x, y = (
        Axis(f"{name}, factor {first + 1}", -reach, reach) for name in ("Bartlett", "Regression")
    )
    equal = Line(theme.TRUTH, [-reach, reach], [-reach, reach], label="Equal")
    plots = [Plot("methods", "Regression scores shrink", x, y, [equal, *rows_marks])]
    layout = '"methods table" 1fr / 1fr 1fr'
    if lab.plane:
        x, y = (Axis(f"Factor {k + 1}", -reach, reach) for k in lab.plane)
        marks = [*cross(), *_colours(lab).points(scores.values[rows][:, lab.plane], rows)]
        plots.insert(
            0, Plot("scores", f"{lab.scoring.capitalize()} scores", x, y, marks, square=True)
        )
        layout = '"scores methods" 1fr "scores table" 1fr / 1fr 1fr'
    reading = (
        "A factor cannot be observed, only estimated. Under the model, these scores correlate with "
        f"their {'factors' if lab.plane else 'factor'} by "
        f"{listed([format_decimal(r) for r in scores.determinacy])}."
    )
    if lab.is_pairwise:
        reading += " A row with blanks is scored from the columns that it has."
    return View(plots, layout, reading, _FORMULAS[lab.scoring], [_sheet(lab, scores)])


def _sheet(lab: FactorCore, scores: engine.results.FactorScores) -> ResultTable:
    names = lab.result.names
    rows = [
        [
            Cell(shortened(names[j]), hint=names[j]),
            *(Cell(format_decimal(w)) for w in scores.weights[j]),
        ]
        for j in lab.base.order
    ]
    header = ["Column", *(f"F{k + 1}" for k in range(lab.factors))]
    title = "Weights of the standardised columns"
    caption = f"{lab.scoring.capitalize()} factor scores: weights of the standardised columns"
    return ResultTable("table", title, header, rows, caption=caption)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    scores = by_method(lab)[lab.scoring]
    return lab.model_numbers() | {
        "score_rows": lab.row_numbers(),
        "scores": scores.values,
        "score_weights": scores.weights,
        "determinacy": scores.determinacy,
    }


def _notices(lab: FactorCore) -> Sequence[Notice]:
    if not (count := int(np.isnan(by_method(lab)[lab.scoring].values).any(axis=1).sum())):
        return lab.model_notices()
    message = (
        f"In {counted(count, 'row')}, too many blanks leave a factor without a Bartlett score."
    )
    return [Notice("unscored", message), *lab.model_notices()]


VIEW = NamedView(
    "Scores",
    "Where each row stands on the factors, as well as its columns can tell.",
    (*ROTATED, "scoring", "colour"),
    _draw,
    _numbers,
    _notices,
)
