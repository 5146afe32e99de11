"""The tests, the weights and the redundancy."""

import numpy as np

from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats
from ....engine.errors import counted
from ....engine.multivariate.loadings import SALIENT
from ...core.formatting import (
    format_decimal,
    format_df,
    format_p,
    format_percent,
    format_significant,
)
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Bars, Plot, from_zero
from ...shared.multivariate.plots import count_axis
from ...shared.multivariate.tables import bold_if, name_cell
from .ridge import RIDGE_FORMULA

TITLE = "Tests and weights"
LEAD = (
    "The tests show how many canonical correlations differ from zero. Redundancy shows how much "
    "variance they explain."
)
_FORMULA = (
    r"\Lambda_k = \textstyle\prod_{j \ge k} (1 - r_j^2), \qquad "
    r"\chi^2 = -\big(n - 1 - \tfrac{p + q + 1}{2}\big) \log \Lambda_k"
)
_LEVEL = 0.05
_WITH_A_RIDGE = (
    "Wilks’ and Bartlett’s tests are not valid with a ridge, so they are not shown. Judge each "
    "pair by its cross-validated correlation, and test the first with the permutation test. The "
    "pairs can be correlated with each other, so their redundancies do not add up."
)
_LAYOUT = '"tests tests" fit-content(40%) "weights redundancy" 1fr / 1.45fr 1fr'


def view(
    cca: CanonicalCorrelations,
    cross_validated: Floats,
    pair_index: int,
    sizes_table: ResultTable,
    note: str,
) -> View:
    if cca.ridge:
        first, reading, formula = sizes_table, _WITH_A_RIDGE, RIDGE_FORMULA
    else:
        first, formula = _tests(cca, cross_validated, pair_index, note), _FORMULA
        reading = (
            f"At the {_LEVEL:.0%} level, {cca.significant(_LEVEL)} of "
            f"{counted(cca.count, 'canonical correlation')} "
            f"{'is' if cca.significant(_LEVEL) == 1 else 'are'} significant. Over all pairs, the "
            f"left set explains {format_percent(cca.right.redundancy.sum())} of the right set’s "
            f"variance, and the right set explains {format_percent(cca.left.redundancy.sum())} of "
            "the left set’s. These percentages are the total redundancies."
        )
    shown = [first, _weights(cca, pair_index, note)]
    return View([_redundancy(cca)], _LAYOUT, reading, formula, shown, main="tests")


def _tests(
    cca: CanonicalCorrelations, cross_validated: Floats, shown: int, note: str
) -> ResultTable:
    rows = [
        [
            Cell(f"{k + 1}" if k + 1 == cca.count else f"{k + 1} to {cca.count}"),
            Cell(format_decimal(cca.correlations[k], 3)),
            Cell(format_significant(rao.statistic)),
            Cell(format_significant(rao.f)),
            Cell(format_df(rao.df1)),
            Cell(format_decimal(rao.df2, 1)),
            bold_if(k < cca.significant(_LEVEL), format_p(rao.p_value)),
            Cell(format_significant(bartlett.statistic)),
            Cell(format_df(bartlett.df)),
            Cell(format_p(bartlett.p_value)),
            Cell(format_decimal(cross_validated[k], 3)),
        ]
        for k, (rao, bartlett) in enumerate(zip(cca.wilks, cca.bartlett, strict=True))
    ]
    of_wilks = ["Wilks’ Λ", "Rao’s F", "df1", "df2", "p"]
    of_bartlett = ["Bartlett’s χ²", "df", "p"]
    header = ["Pairs", "Largest r", *of_wilks, *of_bartlett, "Cross-validated r"]
    picks = [str(k + 1) for k in range(cca.count)]
    title = "Tests that the correlations are zero (select a row to see its weights)"
    caption = "Tests that a canonical correlation and all later ones are zero"
    note += (
        f" Bold marks the tests before the first that is not significant at the {_LEVEL:.0%} level."
    )
    return ResultTable(
        "tests", title, header, rows, (), "pair", picks, picks[shown], caption, note=note
    )


def _weights(cca: CanonicalCorrelations, k: int, note: str) -> ResultTable:
    rows = [
        [
            name_cell(name, colour=theme.group(index).colour),
            Cell(format_significant(side.weights[j, k])),
            Cell(format_decimal(side.standardised_weights[j, k])),
            Cell(format_decimal(side.loadings[j, k]), _tone(side.loadings[j, k])),
            Cell(format_decimal(side.cross_loadings[j, k])),
            Cell(format_percent(contribution)),
        ]
        for index, side in enumerate((cca.left, cca.right))
        for j, (name, contribution) in enumerate(
            zip(side.names, side.contributions[:, k], strict=True)
        )
    ]
    header = ["Variable", "Raw weight", "Std. weight", "Loading", "Cross-loading", "Contribution"]
    title = f"Weights and loadings of pair {k + 1} (left set, then right set)"
    caption = (
        f"Weights and loadings of canonical pair {k + 1}, for the left set "
        f"({counted(len(cca.left.names), 'variable')}) and then the right"
    )
    note += " A contribution to a variate’s variance is the standardised weight times the loading."
    return ResultTable("weights", title, header, rows, caption=caption, note=note)


def _tone(loading: float) -> str:
    return "faint" if abs(loading) < SALIENT else ""


def _redundancy(cca: CanonicalCorrelations) -> Plot:
    at, marks = np.arange(1, cca.count + 1), []
    for index, (name, side) in enumerate((("Left", cca.left), ("Right", cca.right))):
        start = at - 0.37 + 0.38 * index
        end, own = start + 0.36, "" if index else "Explained by own variate"
        marks += [
            Bars(theme.GUIDE, start, 0, end, side.shares, label=own),
            Bars(theme.group(index), start, 0, end, side.redundancy, label=f"{name} set"),
        ]
    y = Axis("Variance explained", *from_zero(cca.left.shares, cca.right.shares), "percent")
    title = "Redundancy: variance explained by the other set"
    return Plot("redundancy", title, count_axis("Pair", cca.count), y, marks, tap="pair")


def results(results: Results, cca: CanonicalCorrelations) -> Results:
    return results | {"significant_pairs": None if cca.ridge else cca.significant(_LEVEL)}


def methods(methods: str, cca: CanonicalCorrelations) -> str:
    if cca.ridge or cca.count == 1:
        return methods
    counting = (
        f"The pairs were tested in order at the {_LEVEL:.0%} level, stopping at the first "
        f"non-significant F. The number of significant pairs was {cca.significant(_LEVEL)}."
    )
    return paragraph(methods, counting)
