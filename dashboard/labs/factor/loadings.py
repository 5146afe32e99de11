"""The table of loadings that goes in a paper."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....engine import FactorModel, Loadings
from ....engine.arrays import Floats, Indices
from ....engine.factors.fit_indices import RMSEA_CONFIDENCE
from ....engine.multivariate.loadings import SALIENT
from ...core.formatting import (
    chi_square_is,
    format_coefficient,
    format_decimal,
    format_percent,
    format_significant,
)
from ...core.record import Results, paragraph
from ...core.settings import LAST, Amount, Choice, Flag
from ...core.view import Cell, ResultTable, View
from ...shared.multivariate.rotations import MOST_IN_FULL, correlations_table
from .naming import Titles
from .plots import keyed_names, loadings_plot
from .rotation import Plane, is_oblique
from .tables import headings, width_of, wrapped_width

TITLE = "Loadings"
LEAD = (
    "Factor analysis explains correlations by a few unobserved factors. Loadings show which "
    "variables measure each factor."
)
SETTINGS = {
    "coefficients": Choice(
        "Coefficients",
        "The pattern matrix has the regression weights of each variable on the factors. The "
        "structure matrix has its correlations with them.",
        {"pattern": "Pattern", "structure": "Structure"},
        when=is_oblique,
    ),
    "cutoff": Amount(
        "Hide loadings below",
        "The table leaves a loading blank if its size is below this cut-off. Papers often use 0.3 "
        "or 0.4. The cut-off does not change the analysis or the scales.",
        0,
        0.8,
        default=0.0,
        precedence=LAST,
    ),
    "sort": Flag(
        "Sort by loading",
        "Groups the variables by their main factor, with the largest loadings first.",
        default=True,
        section="more",
    ),
}
_FORMULA = (
    r"R \approx L L^\top + \Psi, \qquad h_j^2 = \textstyle\sum_k l_{jk}^2, \qquad u_j^2 = 1 - h_j^2"
)
_OBLIQUE_FORMULA = (
    r"R \approx L \Phi L^\top + \Psi, \qquad \text{structure} = L \Phi, \qquad h_j^2 = (L \Phi "
    r"L^\top)_{jj}"
)
_STACKED = '"table loadings" auto "phi loadings" 1fr'
_BESIDE = '"table loadings" 1fr "table phi" fit-content(45%)'
_STRONG, _SHORT_TABLE = 0.5, 13
_HEADINGS_ROOM, _CORRELATIONS_ROOM, _ROOM_BESIDE_FULL_HEADINGS = 38, 38, 24
_LONGEST_NAME, _PAGE_WIDTH = 30, 125
"""In characters. The width is that of the view on a small laptop."""


def view(
    model: FactorModel,
    loadings: Loadings,
    plane: Plane | None,
    factor_names: Titles,
    axis_titles: Titles,
    table_note: str,
    loadings_table: ResultTable,
    reading: str,
) -> View:
    share = np.clip(_width(loadings_table) / _PAGE_WIDTH, 0.5, 0.72)
    widths = f"{share / (1 - share):.2f}fr 1fr"
    areas, room, formula, shown = '"table loadings" 1fr', 1.1, _FORMULA, [loadings_table]
    if loadings.oblique is not None:
        areas, formula = _STACKED, _OBLIQUE_FORMULA
        titles = headings(factor_names, _CORRELATIONS_ROOM)
        correlations = correlations_table(loadings, "F", "Factor correlations", titles)
        shown.append(replace(correlations, note=table_note))
        if len(loadings.names) + loadings.factors > _SHORT_TABLE:
            areas, room = _BESIDE, 2 if loadings.factors > MOST_IN_FULL else 1.4
    plot = loadings_plot(loadings, model.loadings, plane, axis_titles, room)
    return View([plot], f"{areas} / {widths}", reading, formula, shown, main="table")


def _width(table: ResultTable) -> int:
    """Return the number of characters that a table needs, with a gap after each column."""
    cells = zip(*table.rows, *table.footer, strict=True)
    return sum(
        max(wrapped_width(heading), *(len(cell.text) for cell in column)) + 2
        for heading, column in zip(table.header, cells, strict=True)
    )


def is_abbreviated(factor_names: Titles) -> bool:
    """Whether the factors leave too little room to spell out the last three headings."""
    return width_of(factor_names) > _ROOM_BESIDE_FULL_HEADINGS


def reading(
    model: FactorModel,
    description: str,
    parallel_reading: str,
    matrix_reading: str,
    is_abbreviated: bool,
) -> str:
    count, share, test = model.loadings.factors, format_percent(model.loadings.common_share), ""
    if model.fit and model.fit.test.df:
        rmsea, tli = (format_decimal(index, 3) for index in (model.fit.rmsea, model.fit.tli))
        test = f"RMSEA is {rmsea}, and TLI is {tli}."
    subject = "The factor explains" if count == 1 else f"The {count} factors explain"
    method = f"The method is {description[0].lower()}{description[1:]}."
    variance = f"{subject} {share} of the variance."
    key = "In the table, h² is the communality and u² is the uniqueness."
    return paragraph(
        variance, parallel_reading, test, method, matrix_reading, key if is_abbreviated else ""
    )


def order(rotated: Loadings, sort: bool) -> Indices:
    """The order of the table's rows. A manual rotation keeps it, so that the rows do not jump."""
    return rotated.order if sort else np.arange(len(rotated.names))


def shown_loadings(loadings: Loadings, coefficients: str, cutoff: float) -> Floats:
    """The table's coefficients, with NaN where the standardised one is below the cut-off."""
    reported = loadings.structure if coefficients == "structure" else loadings.matrix
    is_small = np.abs(reported) < cutoff * np.sqrt(loadings.variances)[:, None]
    return np.where(is_small, np.nan, reported)


def results(results: Results, shown_loadings: Floats) -> Results:
    return results | {"shown_loadings": shown_loadings}


def cutoff_sentence(cutoff: float, standardize: bool) -> str:
    size = "size" if standardize else "standardised size"
    return f"Loadings below {cutoff:g} in {size} were left blank." if cutoff else ""


def _fit_indices(model: FactorModel) -> str:
    indices = [f"RMSR = {format_decimal(model.rms_residual, 3)}"]
    if (fit := model.fit) and fit.test.df:
        rmsea, low, high, tli = (
            format_decimal(v, 3) for v in (fit.rmsea, *fit.rmsea_interval, fit.tli)
        )
        interval = f"{RMSEA_CONFIDENCE:.0%} CI [{low}, {high}]"
        indices[:0] = [chi_square_is(fit.test), f"RMSEA = {rmsea}, {interval}", f"TLI = {tli}"]
    return f"Model fit: {'; '.join(indices)}."


def loadings_note(
    table_note: str,
    standardize: bool,
    cutoff_sentence: str,
    is_abbreviated: bool,
    model: FactorModel,
) -> str:
    size = "size" if standardize else "standardised size"
    key = "h² is the communality, u² is the uniqueness, and Compl. is the complexity."
    return paragraph(
        table_note,
        f"Loadings of {_STRONG} or more in {size} are in bold.",
        cutoff_sentence,
        f"In the headings, {key}" if is_abbreviated else "",
        "SS loadings are the sums of squared loadings.",
        _fit_indices(model),
    )


def loadings_table(
    model: FactorModel,
    loadings: Loadings,
    shown_loadings: Floats,
    factor_names: Titles,
    order: Indices,
    coefficients: str,
    standardize: bool,
    loadings_note: str,
    is_abbreviated: bool,
) -> ResultTable:
    sizes = shown_loadings / np.sqrt(loadings.variances)[:, None]
    text: Callable[[float], str] = format_decimal
    last = ["Communality", "Uniqueness", "Complexity"]
    if is_abbreviated:
        last = ["h²", "u²", "Compl."]
    if loadings.factors > MOST_IN_FULL:
        text = format_coefficient
    if not standardize:
        text = format_significant
    names, keys = loadings.names, keyed_names(loadings, _LONGEST_NAME)
    heywood = {name for n in model.notices if n.code == "heywood_case" for name in n.columns}
    ends = np.column_stack([loadings.communalities, loadings.uniquenesses, loadings.complexities])
    rows = [
        [
            Cell(keys[j], hint=names[j]),
            *(
                Cell("" if np.isnan(value) else text(value), _tone(size))
                for value, size in zip(shown_loadings[j], sizes[j], strict=True)
            ),
            *(Cell(text(part), "flagged" if names[j] in heywood else "") for part in ends[j, :2]),
            Cell(format_decimal(ends[j, 2], 1)),
        ]
        for j in order
    ]
    footer = [
        _totals("SS loadings", loadings.sums_of_squares, text),
        _totals("% of variance", loadings.shares_of_total, format_percent),
        _totals("% of common", loadings.shares_of_common, format_percent),
    ]
    header = ["Variable", *headings(factor_names, _HEADINGS_ROOM), *last]
    title = (
        "Factor loadings"
        if loadings.oblique is None
        else f"Factor loadings ({coefficients} matrix)"
    )
    return ResultTable("table", title, header, rows, footer, note=loadings_note)


def _totals(title: str, parts: Floats, text: Callable[[float], str]) -> list[Cell]:
    return [Cell(each) for each in (title, *map(text, parts), text(parts.sum()), "", "")]


def _tone(standardised: float) -> str:
    if abs(standardised) >= _STRONG:
        return "strong"
    return "faint" if abs(standardised) < SALIENT else ""


def methods(
    methods: str,
    can_rotate: bool,
    is_oblique: bool,
    coefficients: str,
    standardize: bool,
    cutoff_sentence: str,
) -> str:
    given = "pattern coefficients"
    if coefficients == "structure":
        what = "correlations" if standardize else "covariances"
        given = f"structure coefficients, the {what} of the variables with the factors"
    table = (
        f"The table reported {given}. Each factor’s sum of squared loadings was computed as the "
        "sum of pattern times structure coefficients, so that these sums added up to the common "
        "variance."
    )
    complexity = "Complexity was Hofmann’s index."
    return paragraph(
        methods, table if is_oblique else "", cutoff_sentence, complexity if can_rotate else ""
    )
