"""Sampling adequacy: whether there is anything to factor, and how much."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....engine import Moments, Notice, Refusal
from ....engine.results import Adequacy, ParallelAnalysis
from ...core.formatting import chi_square_is, format_decimal
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Levels, Plot
from ...shared.multivariate.plots import column_bars, matrix_plot, names_across
from ...shared.multivariate.record import by_column, parallel_table
from ...shared.multivariate.scree import scree_plot
from .tables import noted

TITLE = "Adequacy"
LEAD = (
    "Check whether the variables correlate enough for a factor analysis, and how many factors to "
    "extract."
)
_FORMULA = (
    r"\mathrm{KMO} = \dfrac{\sum_{i \ne j} r_{ij}^2}{\sum_{i \ne j} r_{ij}^2 + \sum_{i \ne j} "
    r"\mathrm{partial}_{ij}^2}, \qquad \chi^2 = -\big(n - 1 - \tfrac{2p + 5}{6}\big) \log\det R"
)
_TOO_LOW = 0.5
_GRADES = ((0.8, "good"), (0.7, "fair"), (0.6, "mediocre"), (_TOO_LOW, "poor"), (0, "unacceptable"))


def adequacy(moments: Moments) -> Adequacy | str:
    """KMO and Bartlett's test, or else the reason why these correlations have neither."""
    try:
        return engine.adequacy(moments.as_numbers())
    except Refusal as refusal:
        return str(refusal)


def view(
    moments: Moments,
    parallel: ParallelAnalysis,
    adequacy: Adequacy | str,
    factors: int,
    parallel_reading: str,
    matrix_reading: str,
) -> View:
    title = "Polychoric correlations" if moments.is_polychoric else "Correlation matrix"
    plots = [
        matrix_plot("matrix", title, moments.correlation, moments.names, room=64),
        scree_plot(parallel, 1, factors, "factors"),
    ]
    if isinstance(adequacy, str):
        reading = paragraph(parallel_reading, matrix_reading, adequacy)
        return View(plots, '"matrix scree" 1fr / 1fr 1fr', reading, _FORMULA)
    reading = paragraph(_reading(adequacy, moments), parallel_reading, matrix_reading)
    layout = '"matrix scree" 1fr "matrix kmo" 1fr / 1fr 1fr'
    return View([*plots, _kmo_plot(adequacy, moments.names)], layout, reading, _FORMULA)


def _reading(adequacy: Adequacy, moments: Moments) -> str:
    grade = next(word for least, word in _GRADES if round(adequacy.kmo, 2) >= least)
    j, test = int(adequacy.item_kmos.round(8).argmin()), adequacy.sphericity
    return paragraph(
        f"The KMO measure is {format_decimal(adequacy.kmo)}, which is {grade}. It is lowest for "
        f"{shortened(moments.names[j])} ({format_decimal(adequacy.item_kmos[j])}).",
        "Bartlett’s test of sphericity (that all correlations are zero) gives "
        f"{chi_square_is(test)}."
        if test
        else "",
        "Both use the Pearson correlations." if moments.is_polychoric else "",
    )


def _kmo_plot(adequacy: Adequacy, names: Sequence[str]) -> Plot:
    at, kmos = np.arange(1, len(names) + 1), adequacy.item_kmos
    low = kmos.round(2) < _TOO_LOW
    marks = [
        column_bars(theme.ESTIMATE, at[~low], kmos[~low]),
        column_bars(theme.LOST, at[low], kmos[low]),
        Levels(theme.TRUTH, adequacy.kmo, label="Overall"),
        Levels(theme.AUTOMATIC[0], _TOO_LOW, label="Acceptable minimum"),
    ]
    y = Axis("KMO", 0, 1.03, fixed=True)
    return Plot("kmo", "Sampling adequacy of each variable", names_across(names, 26, 56), y, marks)


def notices(moments: Moments, column_notices: list[Notice]) -> list[Notice]:
    return [*moments.notices, *column_notices]


def measures(adequacy: Adequacy | str) -> Results:
    if isinstance(adequacy, str):
        return {"kmo": None, "item_kmos": None, "bartlett": None, "why_no_kmo": adequacy}
    bartlett = adequacy.sphericity and adequacy.sphericity.as_dict()
    return {"kmo": adequacy.kmo, "item_kmos": adequacy.item_kmos, "bartlett": bartlett}


def results(
    moments: Moments, matrix_kind: str, factors: int, parallel: ParallelAnalysis, measures: Results
) -> Results:
    return {
        "columns": moments.names,
        "matrix": matrix_kind,
        "factors": factors,
        "correlations": moments.correlation,
        "n": moments.n,
        "parallel": vars(parallel) | {"factors": parallel.count},
        **measures,
    }


def matrix_name(correlations_name: str) -> str:
    """These checks use correlations, even if the factors will come from covariances."""
    return correlations_name


def methods(methods: str, moments: Moments, adequacy: Adequacy | str, parallel_methods: str) -> str:
    basis = ", both on the Pearson correlations" if moments.is_polychoric else ""
    judged = (
        "Sampling adequacy was assessed by the Kaiser-Meyer-Olkin measure, overall and for each "
        f"variable, and by Bartlett’s test of sphericity{basis}."
    )
    if isinstance(adequacy, str):
        judged = "The Kaiser-Meyer-Olkin measure and Bartlett’s test of sphericity were undefined."
    return paragraph(methods, judged, parallel_methods)


def exports(
    exports: list[ExportedTable],
    moments: Moments,
    adequacy: Adequacy | str,
    parallel: ParallelAnalysis,
    sample_note: str,
    parallel_methods: str,
) -> list[ExportedTable]:
    eigenvalues = noted([parallel_table(parallel)], f"{sample_note} {parallel_methods}")
    if isinstance(adequacy, str):
        return [*exports, *eigenvalues]
    columns: Columns = [
        ("KMO", adequacy.item_kmos),
        ("R² on the others", adequacy.multiple_correlations),
    ]
    kmos = by_column("adequacy", "Sampling adequacy of each variable", moments.names, columns)
    overall = (
        f"The overall KMO measure of the Pearson correlations was {format_decimal(adequacy.kmo)}."
    )
    return [*exports, *noted([kmos], f"{sample_note} {overall}"), *eigenvalues]
