"""The first pairs of the ranking, each with its curve and its straight line."""

from dataclasses import replace

import numpy as np

from ....datasets import Table
from ....engine import Refusal
from ....engine.arrays import Indices
from ....engine.results import CurveRanking, RankedPair
from ...core.formatting import format_decimal
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_points, point_look, rows_label, shortened
from ...plots.marks import Axis, Line, Mark, Plot, Points, limits
from ...plots.observations import observed
from .destinations import Destinations
from .pair_list import FORMULA, ranking_table

TITLE = "Curvature"
LEAD = "The ranking compares a curve with a straight line for each pair. Click a pair to study it."
_LAYOUTS = (
    '"rank1 ranking" 1fr / 1.2fr 1fr',
    '"rank1 ranking" 1fr "rank2 ranking" 1fr / 1.2fr 1fr',
    '"rank1 rank2 ranking" 1fr "rank3 . ranking" 1fr / 1fr 1fr 1.55fr',
    '"rank1 rank2 ranking" 1fr "rank3 rank4 ranking" 1fr / 1fr 1fr 1.55fr',
)
_LINE = replace(theme.RIVAL, dash=theme.TRUTH.dash)


def requirement(measurements: list[str] | None = None) -> str:
    is_alone = measurements is not None and len(measurements) < 2
    return "This view needs at least two columns of numbers or dates." if is_alone else ""


def plotted_pairs(pairs: list[RankedPair]) -> tuple[RankedPair, ...]:
    """While these stay the same, a step of the slider does not draw them again."""
    return tuple(pairs[: len(_LAYOUTS)])


def plots(
    table: Table, ranking: CurveRanking, plotted_pairs: tuple[RankedPair, ...], row_numbers: Indices
) -> list[Plot]:
    return [
        _pair_plot(table, ranking, pair, rank, row_numbers)
        for rank, pair in enumerate(plotted_pairs, 1)
    ]


def view(
    table: Table, ranking: CurveRanking, pairs: list[RankedPair], finding: str, plots: list[Plot]
) -> View:
    if not pairs:
        raise Refusal(f"{finding} Choose other data.")
    reading = f"{finding} The p-value tests the straight line, and allows for the number of pairs."
    listed = ranking_table(table, ranking, pairs, with_tests=True)
    subjects = {plot.name: plot.caption for plot in plots}
    return View(plots, _LAYOUTS[len(plots) - 1], reading, FORMULA, [listed], subjects=subjects)


def _pair_plot(
    table: Table, ranking: CurveRanking, pair: RankedPair, rank: int, row_numbers: Indices
) -> Plot:
    scales = ranking.scales[pair.x], ranking.scales[pair.y]
    x, y = (scale(table.column(scale.name).values) for scale in scales)
    members = np.flatnonzero(scales[0].holds(x) & scales[1].holds(y))
    drawn = members[drawn_points(x[members], y[members])]
    is_keyed = rank == 1
    label = rows_label(len(members)) if len(drawn) < len(members) and is_keyed else ""
    data = Points(theme.DATA, x, y, *point_look(2 * len(drawn)), label=label)
    data = observed(data, row_numbers, drawn, members)
    assert data.observations
    # A tooltip gives the values in the table, also where an axis shows their logarithms.
    observations = replace(data.observations, columns=(pair.x, pair.y))
    line, curve = (ranking.curve(pair.y, pair.x, straight=straight) for straight in (True, False))
    marks: list[Mark] = [
        replace(data, observations=observations),
        Line(_LINE, *line, label="Line" if is_keyed else ""),
        Line(theme.ESTIMATE, *curve, label="Curve" if is_keyed else ""),
    ]
    across, up = (
        Axis(
            scale.written(shortened(scale.name)),
            *limits(values[members]),
            "date" if table.column(scale.name).is_date else "linear",
            fixed=True,
        )
        for scale, values in zip(scales, (x, y), strict=True)
    )
    title = (
        f"{rank}. Gain {format_decimal(pair.gain)}"
        if pair.curved
        else f"{rank}. Not clearly curved"
    )
    caption = f"Line and curve of {scales[1].label} on {scales[0].label}"
    link = Destinations(table, ranking).of_pair(pair.y, pair.x)
    return Plot(f"rank{rank}", title, across, up, marks, links=[[link]], caption=caption)
