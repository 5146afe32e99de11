"""The numerical accuracy of three algorithms for a variance, when the data lie far from zero."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Notice
from ....engine.arrays import Floats
from ....engine.components.digits import ALL_DIGITS
from ....engine.demos import NumericalAccuracy
from ....engine.results import RowsUsed
from ...core.formatting import format_decimal, format_significant
from ...core.record import ExportedTable, Results, describe_dates, named, paragraph
from ...core.settings import Amount
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, Points, Rules

TITLE = "Numerical accuracy"
LEAD = (
    "Three formulas for the variance are equal in algebra, but a computer’s rounding affects them "
    "differently."
)
SETTINGS = {
    "offset": Amount(
        "Offset",
        "A constant that is added to every value. In exact arithmetic, it would not change the "
        "variance.",
        1,
        1e14,
        log=True,
        default=1e7,
    )
}
_FORMULA = (
    r"\underbrace{\textstyle\sum x^2 - (\sum x)^2/n}_{\text{naive}} = \underbrace{\textstyle"
    r"\sum (x - x_1)^2 - (\sum (x - x_1))^2/n}_{\text{shifted}} = "
    r"\underbrace{\textstyle\sum (x - \bar x)^2}_{\text{two-pass}}"
)
_OFFSETS = np.logspace(0, 14, 29)
_MOST_ROWS, _FEW_DIGITS = 200, 6
_ROLES = {"naive": theme.BIAS, "shifted": theme.VARIANCE, "two-pass": theme.ESTIMATE}


def rows(table: Table, columns: Sequence[str]) -> RowsUsed:
    """The rows with a value in every column."""
    return engine.pca(table.observations(columns), columns).rows


def values(table: Table, focus: str, rows: RowsUsed) -> Floats:
    return table.column(focus).values[rows.kept][:_MOST_ROWS]


def accuracy(values: Floats, offset: float) -> NumericalAccuracy:
    return engine.digits_kept(values, offset)


def curves(values: Floats) -> list[Line]:
    sweep = [engine.digits_kept(values, offset).correct for offset in _OFFSETS]
    return [
        Line(role, _OFFSETS, [digits[name] for digits in sweep], label=name.capitalize())
        for name, role in _ROLES.items()
    ]


def view(
    accuracy: NumericalAccuracy, offset: float, curves: list[Line], variances_table: ResultTable
) -> View:
    now = Points(theme.PROBE, offset, list(accuracy.correct.values()), size=10)
    marks = [*curves, Rules(theme.PROBE, offset), now]
    x = Axis("Offset added to every value (tap to set)", 0.6, 1.7e14, "log")
    y = Axis("Correct digits", -0.5, ALL_DIGITS + 0.7, fixed=True)
    plot = Plot("digits", "Accuracy of three formulas for the variance", x, y, marks, tap="offset")
    reading = (
        f"With {format_significant(offset)} added to every value, the naive formula gets "
        f"{format_decimal(accuracy.correct['naive'], 1)} of {ALL_DIGITS:g} digits right. It "
        "subtracts two sums that become nearly equal when the data are far from zero, as "
        "timestamps are. The other formulas are less affected, because they first subtract one of "
        "the values (shifted) or the mean (two-pass)."
    )
    return View([plot], '"digits" 1fr "table" auto / 1fr', reading, _FORMULA, [variances_table])


def variances_table(
    accuracy: NumericalAccuracy, offset: float, focus: str, values: Floats
) -> ResultTable:
    rows = [
        [
            Cell(name.capitalize(), colour=_ROLES[name].colour),
            Cell(
                format_significant(accuracy.found[name], 15),
                "flagged" if digits < _FEW_DIGITS else "",
            ),
            Cell(format_decimal(digits, 1)),
        ]
        for name, digits in accuracy.correct.items()
    ]
    exact = [Cell("Exact"), Cell(format_significant(accuracy.exact, 15)), Cell("")]
    header, where = (
        ["Formula", "Variance", "Correct digits"],
        f"in the first {len(values)} observations",
    )
    title = f"The variance of {shortened(focus)} {where}"
    caption = f"The variance of {focus} {where}, after an offset of {format_significant(offset)}"
    return ResultTable("table", title, header, rows, [exact], caption=caption)


def notices(unticked_notices: list[Notice]) -> list[Notice]:
    return unticked_notices


def results(accuracy: NumericalAccuracy) -> Results:
    return {"exact": accuracy.exact, "found": accuracy.found, "correct": accuracy.correct}


def methods(table: Table, focus: str, offset: float, rows: RowsUsed) -> str:
    those = "those" if rows.used <= _MOST_ROWS else f"the first {_MOST_ROWS} of those"
    return paragraph(
        f"An offset of {format_significant(offset)} was added to {named([focus])} in {those} "
        "observations.",
        describe_dates(table, [focus]),
        "Its variance (divisor n − 1) was computed in double precision in three ways: from raw "
        "sums and sums of squares (naive), from those sums after the first value was subtracted "
        "(shifted), and from deviations about the mean (two-pass). The number of correct digits "
        f"was −log₁₀ of the relative error, limited to between 0 and {ALL_DIGITS:g}. The "
        "reference value was the variance of the stored values in exact rational arithmetic.",
    )


def exports() -> list[ExportedTable]:
    return []
