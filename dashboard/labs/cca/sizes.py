"""The plot and the table of all canonical correlations, in the sample and cross-validated."""

from dataclasses import replace

import numpy as np

from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats
from ....engine.demos import Population
from ...core.formatting import format_decimal
from ...core.record import paragraph
from ...core.view import Cell, ResultTable
from ...plots import theme
from ...plots.marks import Axis, Levels, Plot, Points, Segments
from ...shared.multivariate.plots import column_bars, count_axis

_MOST_BARS, _STEP = 30, 0.5


def sizes_plot(
    cca: CanonicalCorrelations,
    cross_validated: Floats,
    pair_index: int,
    population: Population | None = None,
) -> Plot:
    r, k = cca.correlations[: max(_MOST_BARS, pair_index + 1)], pair_index
    at, held_out = np.arange(1, len(r) + 1), cross_validated[: len(r)]
    marks = [
        replace(column_bars(theme.GUIDE, at, r), label="In the sample"),
        column_bars(theme.PART, at[k], r[k]),
        Points(theme.CRITERION, at, held_out, 7, label="Cross-validated"),
        Levels(theme.RIVAL, cca.largest_single, label="Best two single variables"),
    ]
    if population:
        true = population.canonical_correlations(len(cca.left.names))[: len(r)]
        at = at[: len(true)]
        marks.append(Segments(theme.TRUTH, at - 0.46, true, at + 0.46, true, label="True value"))
    # The lower end moves in steps, so that the axis holds still under a slider.
    low = _STEP * np.floor(np.nanmin(held_out, initial=0) / _STEP + 0.1) - 0.08
    x, y = count_axis("Pair (tap to show)", len(r)), Axis("Correlation", low, 1.05, fixed=True)
    return Plot("sizes", "Canonical correlations", x, y, marks, tap="pair")


def sizes_table(
    cca: CanonicalCorrelations, cross_validated: Floats, pair_index: int, note: str
) -> ResultTable:
    picks = [str(k + 1) for k in range(cca.count)]
    values = zip(cca.correlations, cross_validated, cca.regularised, strict=True)
    rows = [
        [Cell(pair), *(Cell(format_decimal(r, 3)) for r in each)]
        for pair, each in zip(picks, values, strict=True)
    ]
    header = ["Pair", "In-sample r", "Cross-validated r", "Regularised ρ"]
    title, caption = "Correlations (select a row to choose its pair)", "Canonical correlations"
    note = paragraph(note, "ρ is the correlation with the ridge added to each set’s variances.")
    return ResultTable(
        "tests", title, header, rows, (), "pair", picks, picks[pair_index], caption, note=note
    )
