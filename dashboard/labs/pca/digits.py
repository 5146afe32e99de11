"""Three algorithms for a covariance, under an offset."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.components.digits import ALL_DIGITS
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, Points, Rules
from .core import PcaCore

_OFFSETS = np.logspace(0, 14, 29)
MOST_ROWS = 200
_ROLES = {"naive": theme.BIAS, "shifted": theme.VARIANCE, "two-pass": theme.ESTIMATE}
_FORMULA = (
    r"\underbrace{\textstyle\sum x^2 - (\sum x)^2/n}_{\text{naive}} = \underbrace{\textstyle"
    r"\sum (x - x_1)^2 - (\sum (x - x_1))^2/n}_{\text{shifted}} = "
    r"\underbrace{\textstyle\sum (x - \bar x)^2}_{\text{two-pass}}"
)


@cached_on("table", "decomposition", "focus")
def _values(lab: PcaCore) -> Floats:
    kept = lab.decomposition.rows.kept
    return lab.table.column(lab.focus).values[kept][:MOST_ROWS]


@cached_on("table", "decomposition", "focus")
def _sweep(lab: PcaCore) -> list[engine.demos.NumericalAccuracy]:
    return [engine.digits_kept(_values(lab), offset) for offset in _OFFSETS]


def _draw(lab: PcaCore) -> View:
    now = engine.digits_kept(_values(lab), lab.offset)
    marks = [
        *(
            Line(role, _OFFSETS, [at.correct[name] for at in _sweep(lab)], label=name.capitalize())
            for name, role in _ROLES.items()
        ),
        Rules(theme.PROBE, lab.offset),
        Points(theme.PROBE, lab.offset, list(now.correct.values()), size=10),
    ]
    x = Axis("Offset added to every value (tap to set)", 0.6, 1.7e14, "log")
    y = Axis("Correct digits", -0.5, ALL_DIGITS + 0.7, fixed=True)
    plot = Plot("digits", "What the offset costs", x, y, marks, tap="offset")
    rows = [
        [
            Cell(name.capitalize(), colour=role.colour),
            Cell(format_significant(now.found[name], 15), "flagged" * (now.correct[name] < 6)),
            Cell(format_decimal(now.correct[name], 1)),
        ]
        for name, role in _ROLES.items()
    ]
    title = f"The variance of {shortened(lab.focus)} in its first {len(_values(lab))} rows"
    exact = [Cell("Exact"), Cell(format_significant(now.exact, 15)), Cell("")]
    caption = (
        f"The variance of {lab.focus} in its first {len(_values(lab))} rows, after an offset of "
        f"{format_significant(lab.offset)}"
    )
    header = ["Algorithm", "Result", "Correct digits"]
    sheet = ResultTable("table", title, header, rows, [exact], caption=caption)
    reading = (
        f"At an offset of {format_significant(lab.offset)}, the naive formula keeps "
        f"{format_decimal(now.correct['naive'], 1)} of 16 digits. It subtracts two nearly equal sums, "
        "and so loses digits once those sums are rounded. Smoothlab centres the data twice instead."
    )
    return View([plot], '"digits" 1fr "table" auto / 1fr', reading, _FORMULA, [sheet])


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    return vars(engine.digits_kept(_values(lab), lab.offset))


VIEW = NamedView(
    "Lost digits",
    "Three formulas that are equal on paper. Move the data away from zero, as a timestamp does.",
    ("columns", "focus", "offset"),
    _draw,
    _numbers,
)
