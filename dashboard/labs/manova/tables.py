"""Every term by every criterion, and then response by response."""

import numpy as np

from ...core.formatting import (
    chi_square_is,
    format_decimal,
    format_df,
    format_p,
    format_significant,
)
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Bars, Plot
from ...shared.multivariate.plots import row_bars
from .core import CRITERIA, ManovaCore

_FORMULA = (
    r"V = \sum \dfrac{\lambda}{1 + \lambda}, \quad \Lambda = \prod \dfrac{1}{1 + \lambda}, \quad "
    r"T = \sum \lambda, \quad \Theta = \lambda_1 \quad \text{of } E^{-1} H"
)
_LAYOUT = '"tests anovas" fit-content(55%) "tests sizes" 1fr / 1.2fr 1fr'
_SINGLE = '"tests sizes" auto "anovas sizes" 1fr / 1.3fr 1fr'
_SMALL = '"tests anovas" auto "sizes sizes" 1fr / 1.2fr 1fr'
_LEVEL, _MOST_NAMES, _FEW_RESPONSES = 0.05, 14, 5


def _draw(lab: ManovaCore) -> View:
    box = lab.result.box_m
    reading = f"For {shortened(lab.term, 40)}, {lab.said()}. "
    if box:
        reading += f"Box’s test of equal covariances: M = {format_decimal(box.m, 1)}, {chi_square_is(box.test)}. "
    else:
        reading += f"Box’s M is undefined. {lab.result.why_no_box_m} "
    if lab.effect.df > 1:
        reading += "Roy’s F is an upper bound, so its p is too small."
    layout = _SMALL if len(lab.result.names) <= _FEW_RESPONSES else _SINGLE
    if len(lab.result.effects) > 1:
        layout = _LAYOUT
    return View([_sizes(lab)], layout, reading, _FORMULA, [_tests(lab), _anovas(lab)])


def _tests(lab: ManovaCore) -> ResultTable:
    rows, picks = [], []
    for name, effect in lab.result.effects.items():
        for index, (criterion, test) in enumerate(effect.tests.items()):
            texts = [
                format_significant(test.statistic, 4),
                format_decimal(test.f),
                format_df(test.df1),
                format_df(test.df2),
            ]
            rows.append(
                [
                    Cell("" if index else shortened(name, 18), hint=name),
                    Cell(CRITERIA[criterion].split("’")[0].split()[0]),
                    *map(Cell, texts),
                    Cell(format_p(test.p_value), "strong" * (test.p_value < _LEVEL)),
                    Cell(format_decimal(test.partial_eta_squared, 3)),
                ]
            )
            picks.append("" if index else name)
    header = ["Term", "Test", "Value", "F", "df 1", "df 2", "p", "Partial η²"]
    caption = "Multivariate tests"
    if len(lab.result.effects) == 1:
        rest, caption = [row[1:] for row in rows], f"{caption} of {lab.term}"
        return ResultTable("tests", "All responses together", header[1:], rest, caption=caption)
    caption += f", with Type {'I' * lab.type} sums of squares" * lab.interactions
    title = f"All responses together, Type {'I' * lab.type}: click a term"
    return ResultTable("tests", title, header, rows, (), "term", picks, lab.term, caption)


def _anovas(lab: ManovaCore) -> ResultTable:
    anovas = lab.effect.anovas
    rows = [
        [
            Cell(shortened(name, 18), hint=name),
            Cell(format_decimal(anovas.f[j])),
            Cell(format_p(anovas.p_values[j])),
            Cell(format_p(anovas.adjusted[j]), "strong" * bool(anovas.adjusted[j] < _LEVEL)),
            Cell(format_decimal(anovas.partial_eta_squared[j], 3)),
        ]
        for j, name in enumerate(lab.result.names)
    ]
    header = [
        "Response",
        f"F({lab.effect.df}, {lab.result.error_df:,})",
        "p",
        "Holm’s p",
        "Partial η²",
    ]
    title = f"One ANOVA a response, for {shortened(lab.term, 30)}"
    return ResultTable("anovas", title, header, rows, caption=f"Univariate tests of {lab.term}")


def _sizes(lab: ManovaCore) -> Plot:
    sizes, best = lab.effect.anovas.partial_eta_squared, lab.effect.tests["roy"].partial_eta_squared
    at = len(sizes) + 1
    marks = [
        row_bars(theme.GUIDE, 0, np.ones(at)),
        row_bars(theme.ESTIMATE, 0, sizes, "Alone"),
        Bars(theme.RIVAL, 0, at - 0.34, best, at + 0.34, label="Their best mix"),
    ]
    y = names_axis([*lab.result.names, "Best mix"], _MOST_NAMES)
    return Plot("sizes", "Effect sizes", Axis("Partial η²", 0, 1.04, fixed=True), y, marks)


VIEW = NamedView(
    "Tests",
    "Four ways to sum up the eigenvalues λ of hypothesis over error. With one df they agree.",
    ("term",),
    _draw,
)
