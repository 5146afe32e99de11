"""The tests of every term by every criterion, and then of one response at a time."""

import numpy as np

from ....engine import Manova
from ....engine.relations.term_tests import LEVEL
from ....engine.results import Effect, TermTest
from ...core.formatting import (
    chi_square_is,
    format_decimal,
    format_df,
    format_p,
    format_significant,
)
from ...core.record import paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Bars, Plot
from ...shared.multivariate.plots import row_bars
from ...shared.multivariate.tables import name_cell
from .wording import BOLD, f_cells, model_note, p_cell, variance_note

TITLE = "Tests"
LEAD = (
    "Test whether the means differ. The multivariate tests are shown beside the univariate ANOVAs."
)
_FORMULA = (
    r"V = \sum \dfrac{\lambda}{1 + \lambda}, \quad \Lambda = \prod \dfrac{1}{1 + \lambda}, \quad "
    r"T = \sum \lambda, \quad \Theta = \lambda_1 \quad \text{of } E^{-1} H"
)
_MANY_TERMS = '"tests anovas" fit-content(55%) "tests sizes" 1fr / 1.45fr 1fr'
_ONE_TERM = '"tests sizes" auto "anovas sizes" 1fr / 1.5fr 1fr'
_MOST_NAMES = 14


def view(manova: Manova, effect: Effect, test_reading: str, tests_table: ResultTable) -> View:
    box_m = f"Box’s M is undefined. {manova.why_no_box_m}"
    if box := manova.box_m:
        found = f"M = {format_decimal(box.m, 1)}, {chi_square_is(box.test)}"
        box_m = f"Box’s test of equal covariance matrices gives {found}."
    roy = "Roy’s F is an upper bound, so its p-value can be too small." if effect.df > 1 else ""
    layout = _MANY_TERMS if len(manova.terms) > 1 else _ONE_TERM
    reading, shown = paragraph(test_reading, box_m, roy), [tests_table, _anovas(manova, effect)]
    return View([_effect_sizes(manova, effect)], layout, reading, _FORMULA, shown, main="tests")


def tests_table(manova: Manova, term: str, type: int, interactions: bool) -> ResultTable:
    rows = [
        [Cell("" if k else shortened(name, 18), hint=name), *cells]
        for name, tested in manova.terms.items()
        for k, cells in enumerate(_rows_of(tested))
    ]
    header = ["Term", "Test", "Value", "F", "df1", "df2", "p", "Partial η²"]
    robust = "The robust test is a Wilks’ lambda that does not assume equal covariance matrices."
    note = paragraph(model_note(manova.model), robust if manova.is_robust else "", BOLD)
    title = caption = "Multivariate tests"
    if len(manova.terms) == 1:
        rest, caption = [row[1:] for row in rows], f"{caption} of {term}"
        return ResultTable("tests", title, header[1:], rest, caption=caption, note=note)
    if len(manova.effects) == 1:
        return ResultTable("tests", title, header, rows, caption=caption, note=note)
    kind = f"Type {'I' * type}"
    if interactions:
        caption += f", with {kind} sums of squares"
    title = f"{title}, {kind} (select a term to show it)"
    picks = [row[0].hint if row[0].text and row[0].hint in manova.effects else "" for row in rows]
    return ResultTable("tests", title, header, rows, (), "term", picks, term, caption, note=note)


def _rows_of(tested: TermTest) -> list[list[Cell]]:
    tests = [(name.title(), test, test.partial_eta_squared) for name, test in tested.tests.items()]
    robust = [("Robust", tested.robust, np.nan)] if tested.robust else []
    return [
        [
            Cell(name),
            Cell(format_significant(test.statistic, 4)),
            *f_cells(test),
            p_cell(test.p_value),
            Cell(format_decimal(size, 3)),
        ]
        for name, test, size in (*robust, *tests)
    ]


def _anovas(manova: Manova, effect: Effect) -> ResultTable:
    anovas = effect.response_tests
    # Each robust test has degrees of freedom of its own.
    dfs = {"df1": anovas.df1, "df2": anovas.df2} if manova.is_robust else {}
    rows = [
        [
            name_cell(name, 24),
            Cell(format_decimal(anovas.f[j])),
            *(Cell(format_df(column[j])) for column in dfs.values()),
            Cell(format_p(anovas.p_values[j])),
            p_cell(anovas.adjusted[j]),
            Cell(format_decimal(anovas.partial_eta_squared[j], 3)),
        ]
        for j, name in enumerate(manova.names)
    ]
    f = "F" if dfs else f"F({effect.df}, {manova.error_df:,})"
    header = ["Response", f, *dfs, "p", "p (Holm)", "Partial η²"]
    kind = "Robust univariate" if dfs else "Univariate"
    title, caption = (
        f"{kind} ANOVAs for {shortened(effect.name, 30)}",
        f"{kind} tests of {effect.name}",
    )
    holm = (
        "The corrected p-values use Holm’s method for the number of responses. Corrected p-values "
        f"below {LEVEL} are in bold."
    )
    note = paragraph(model_note(manova.model), variance_note(manova.model), holm)
    return ResultTable("anovas", title, header, rows, caption=caption, note=note)


def _effect_sizes(manova: Manova, effect: Effect) -> Plot:
    last, best = len(manova.names) + 1, effect.tests["roy"].partial_eta_squared
    marks = [
        row_bars(theme.GUIDE, 0, np.ones(last)),
        row_bars(theme.ESTIMATE, 0, effect.anovas.partial_eta_squared, "One response"),
        Bars(theme.RIVAL, 0, last - 0.34, best, last + 0.34, label="Best weighted sum"),
    ]
    y = names_axis([*manova.names, "Discriminant 1"], _MOST_NAMES)
    return Plot("sizes", "Effect sizes", Axis("Partial η²", 0, 1.04, fixed=True), y, marks)
