"""The ranking of the pairs, as a table and in words."""

from collections.abc import Sequence

from ....datasets import Table
from ....engine.errors import quoted
from ....engine.overview.fits import FEWEST_FOR_A_CURVE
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


def finding(ranking: CurveRanking, pairs: Sequence[RankedPair], curved_count: int) -> str:
    """Return one or two sentences on the first pair of the ranking."""
    if not pairs:
        if len(ranking.names) == 1:
            return "The table has only one column of measurements, so there are no pairs to rank."
        return "No pair of columns has enough observations that vary for a line to be fitted."
    best = pairs[0]
    y, x = (quoted(ranking.scales[name].label) for name in (best.y, best.x))
    line = f"{max(best.line_r2, 0):.0%}"
    if best.curved:
        count = f"the most curved of {curved_count:,} curved pairs"
        return (
            f"The relation of {y} to {x} is {count if curved_count > 1 else 'the only curved one'}"
            f": a curve explains {max(best.curve_r2, 0):.0%} of the variance, and a straight line "
            f"explains {line}."
        )
    start = "No pair is clearly curved."
    if max(pair.rows for pair in pairs) < FEWEST_FOR_A_CURVE:
        start = f"Only lines are fitted, because a curve needs {FEWEST_FOR_A_CURVE} observations."
    return f"{start} The best straight line, of {y} on {x}, explains {line} of the variance."
