"""The tests, the weights and the redundancy."""

import numpy as np

from ....engine import CanonicalCorrelations
from ....engine.errors import counted
from ....engine.multivariate.loadings import SALIENT
from ...core.formatting import (
    format_decimal,
    format_df,
    format_p,
    format_percent,
    format_significant,
)
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Bars, Plot, from_zero
from ...shared.multivariate.plots import count_axis
from .core import CcaCore

_FORMULA = (
    r"\Lambda_k = \textstyle\prod_{j \ge k} (1 - r_j^2), \qquad "
    r"\chi^2 = -\big(n - 1 - \tfrac{p + q + 1}{2}\big) \log \Lambda_k"
)
_LAYOUT = '"tests tests" fit-content(40%) "weights redundancy" 1fr / 1.25fr 1fr'


def _draw(lab: CcaCore) -> View:
    result = lab.result
    reading = (
        f"At the 5% level, the tests find a correlation in {result.significant()} of "
        f"{counted(result.count, 'pair')}. In all, the left set explains "
        f"{format_percent(result.right.redundancy.sum())} of the right set’s variance, and the right "
        f"{format_percent(result.left.redundancy.sum())} of the left’s."
    )
    sheets = [_tests(result, lab.shown), _weights(result, lab.shown)]
    return View([_redundancy(result)], _LAYOUT, reading, _FORMULA, sheets)


def _tests(result: CanonicalCorrelations, shown: int) -> ResultTable:
    rows = [
        [
            Cell(f"{k + 1}" if k + 1 == result.count else f"{k + 1} to {result.count}"),
            Cell(format_decimal(r, 3)),
            *map(
                Cell,
                [
                    format_significant(rao.statistic),
                    format_significant(rao.f),
                    format_df(rao.df1),
                    format_decimal(rao.df2, 1),
                ],
            ),
            Cell(format_p(rao.p_value), "strong" * (k < result.significant())),
            *map(
                Cell, [format_significant(chi.statistic), format_df(chi.df), format_p(chi.p_value)]
            ),
        ]
        for k, (r, rao, chi) in enumerate(
            zip(result.correlations, result.wilks, result.bartlett, strict=True)
        )
    ]
    header = [
        "Pairs",
        "First r",
        "Wilks’ Λ",
        "Rao’s F",
        "df 1",
        "df 2",
        "p",
        "Bartlett’s χ²",
        "df",
        "p",
    ]
    picks = [str(k + 1) for k in range(result.count)]
    title = "Do these pairs correlate at all? Click a row for its weights"
    caption = "Tests that a canonical correlation and all later ones are zero"
    return ResultTable("tests", title, header, rows, (), "pair", picks, picks[shown], caption)


def _weights(result: CanonicalCorrelations, k: int) -> ResultTable:
    rows = [
        [
            Cell(shortened(name), hint=name, colour=theme.group(index).colour),
            Cell(format_significant(side.weights[j, k])),
            Cell(format_decimal(side.standardised_weights[j, k])),
            Cell(
                format_decimal(side.loadings[j, k]),
                "faint" * bool(abs(side.loadings[j, k]) < SALIENT),
            ),
            Cell(format_decimal(side.cross_loadings[j, k])),
        ]
        for index, side in enumerate((result.left, result.right))
        for j, name in enumerate(side.names)
    ]
    header = ["Column", "Weight", "Standardised", "Loading", "Cross-loading"]
    title = f"Pair {k + 1}: the left set, and then the right"
    caption = (
        f"Weights and loadings of canonical pair {k + 1}, for the left set "
        f"({counted(len(result.left.names), 'column')}) and then the right"
    )
    return ResultTable("weights", title, header, rows, caption=caption)


def _redundancy(result: CanonicalCorrelations) -> Plot:
    at, marks = np.arange(1, result.count + 1), []
    for index, (name, side) in enumerate((("Left", result.left), ("Right", result.right))):
        start = at - 0.37 + 0.38 * index
        marks += [
            Bars(
                theme.GUIDE, start, 0, start + 0.36, side.shares, label="By its own" * (not index)
            ),
            Bars(theme.group(index), start, 0, start + 0.36, side.redundancy, label=name),
        ]
    y = Axis(
        "Of the set’s variance", *from_zero(result.left.shares, result.right.shares), "percent"
    )
    title = "Explained by the other set"
    return Plot("redundancy", title, count_axis("Pair", result.count), y, marks, tap="pair")


VIEW = NamedView(
    "Tests and weights",
    "A high correlation can link two small corners of the sets. Redundancy says how much it "
    "explains.",
    ("pair",),
    _draw,
    lambda lab: {"significant_pairs": lab.result.significant()},
)
