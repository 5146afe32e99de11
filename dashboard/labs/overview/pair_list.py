"""The ranking of the pairs, as a table."""

from collections.abc import Sequence

from ....datasets import Table
from ....engine.results import CurveRanking, RankedPair
from ...core.formatting import format_decimal, format_p
from ...core.view import Cell, ResultTable
from ...plots.abridged import Abridged
from ...plots.arranging import shortened
from .destinations import Destinations

FORMULA = r"\text{gain} = R^2_{\text{curve}} - R^2_{\text{line}}"
_LONGEST_NAME = 18
_NOTE = (
    "Both R² are adjusted for their degrees of freedom, and the gain is their difference. A gain "
    "is given only for a pair that is clearly curved."
)


def pair_name(ranking: CurveRanking, pair: RankedPair) -> str:
    y, x = ranking.scales[pair.y], ranking.scales[pair.x]
    short = (each.written(shortened(each.name, _LONGEST_NAME)) for each in (y, x))
    return Abridged(" on\u00a0".join(short), f"{y.label} on {x.label}")


def ranking_table(
    table: Table, ranking: CurveRanking, pairs: Sequence[RankedPair], *, with_tests: bool
) -> ResultTable:
    def row(pair: RankedPair) -> list[Cell]:
        name = pair_name(ranking, pair)
        cells = [
            Cell(name, hint=f"{pair.y} on {pair.x}"),
            Cell(format_decimal(pair.line_r2)),
            Cell(format_decimal(pair.curve_r2), "" if pair.curved else "faint"),
            Cell(format_decimal(pair.gain), "strong") if pair.curved else Cell("–", "faint"),
        ]
        p = format_p(pair.p_value)
        return [*cells, Cell(p), Cell(f"{pair.rows:,}")] if with_tests else cells

    header = ["y on x", "Line R²", "Curve R²", "Gain", *(["p", "n"] if with_tests else [])]
    destinations = Destinations(table, ranking)
    return ResultTable(
        "ranking",
        "Pairs ranked by curvature" if pairs[0].curved else "Pairs ranked by a line’s R²",
        header,
        [row(pair) for pair in pairs],
        links=[destinations.of_pair(pair.y, pair.x) for pair in pairs],
        note=_NOTE,
    )
