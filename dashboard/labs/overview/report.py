"""The notices, results, methods and exported tables of the views that rank the pairs."""

from collections.abc import Sequence

from ....datasets import Question, Table
from ....engine import Notice
from ....engine.errors import counted, quoted
from ....engine.overview.fits import FEWEST_FOR_A_CURVE, KNOTS
from ....engine.overview.ranking import FALSE_DISCOVERY_RATE
from ....engine.results import CurveRanking, MissingPatterns, RankedPair
from ...core.record import Columns, ExportedTable, Results, describe_dates, named, paragraph
from .stages import MOST_PAIRS

_MOST_NAMED = 3
_PAIR_HEADINGS = {
    "y": "y",
    "x": "x",
    "rows": "n",
    "line_r2": "Line R²",
    "curve_r2": "Curve R²",
    "gain": "Gain",
    "df": "Curve df",
    "p_value": "p (adjusted)",
}


def finding(ranking: CurveRanking, pairs: list[RankedPair], curved_count: int, gain: float) -> str:
    """One or two sentences on the first pair of the ranking."""
    if not pairs:
        if len(ranking.names) == 1:
            return "The table has only one column of measurements, so there are no pairs to rank."
        return "No pair of columns has enough varying observations for a line to be fitted."
    best = pairs[0]
    pair = " on ".join(quoted(ranking.scales[name].label) for name in (best.y, best.x))
    line, curve = (f"{max(r2, 0):.0%}" for r2 in (best.line_r2, best.curve_r2))
    if best.curved:
        start = f"Of the {curved_count:,} curved pairs, {pair} gains most"
        return (
            f"{start if curved_count > 1 else f'The only curved pair is {pair}'}: a curve explains "
            f"{curve} of the variance, and a straight line explains {line}."
        )
    start = f"No curve clearly raises R² by {gain:g} or more over a straight line."
    if max(each.rows for each in pairs) < FEWEST_FOR_A_CURVE:
        start = f"Only lines are fitted, because a curve needs {FEWEST_FOR_A_CURVE} observations."
    return f"{start} The best line, for {pair}, explains {line} of the variance."


def notices(ranking: CurveRanking, measurements: list[str]) -> list[Notice]:
    found: list[Notice] = []
    if logged := _logged(ranking):
        names = quoted(*logged) if len(logged) <= _MOST_NAMED else counted(len(logged), "column")
        message = f"The overview uses a log scale for {names}, because of strong skewness."
        answers = {"linear": "use linear scales"}
        found.append(Question("log_scales", message, tuple(logged), "scale", answers))
    if far := _with_outliers(ranking):
        message = (
            f"The fits leave out {counted(sum(far.values()), 'extreme outlier')} in {quoted(*far)}."
        )
        found.append(Notice("outliers_left_out", message, tuple(far)))
    if ranking.sampled:
        message = f"The ranking uses a random sample of {len(ranking.sample):,} rows."
        found.append(Notice("rows_sampled", message))
    if len(measurements) > len(ranking.names):
        message = (
            f"The ranking covers the first {len(ranking.names)} of {len(measurements):,} columns."
        )
        found.append(Notice("columns_not_ranked", message))
    return found


def _logged(ranking: CurveRanking) -> list[str]:
    return [name for name, scale in ranking.scales.items() if scale.is_log]


def _with_outliers(ranking: CurveRanking) -> dict[str, int]:
    return {name: scale.outliers for name, scale in ranking.scales.items() if scale.outliers}


def results(
    ranking: CurveRanking, pairs: list[RankedPair], curved_count: int, patterns: MissingPatterns
) -> Results:
    return {
        "scales": {name: each.label for name, each in ranking.scales.items()},
        "rows_fitted": len(ranking.sample),
        "curved_pairs": curved_count,
        "pairs": [pair.as_dict() for pair in pairs],
        "complete_rows": patterns.complete_rows,
        "missing": patterns.missing,
    }


def methods(ranking: CurveRanking, table: Table, gain: float) -> str:
    logged, far = _logged(ranking), _with_outliers(ranking)
    return paragraph(
        f"For each ordered pair among {named(ranking.names)}, a straight line and a penalised "
        f"cubic spline with up to {KNOTS} knots were fitted to the observations that had both "
        "values. REML chose the spline’s smoothness.",
        f"The fits used a random sample of {len(ranking.sample):,} observations."
        if ranking.sampled
        else "",
        describe_dates(table, ranking.names),
        f"Logarithms were taken of {named(logged)}, after adding 1 to a column that held zeros."
        if logged
        else "",
        f"The fits left out {counted(sum(far.values()), 'extreme outlier')} in {named([*far])}."
        if far
        else "",
        f"Where a pair had at least {FEWEST_FOR_A_CURVE} observations, linearity was tested by t "
        "tests of the spline’s orthogonal components, with the larger of the usual and the HC3 "
        "standard error and a weighted Bonferroni correction. The p-values were then adjusted for "
        "the number of pairs by Benjamini and Hochberg’s method. A pair was called curved if its "
        f"p-value was below {FALSE_DISCOVERY_RATE:g} and the spline’s adjusted R² exceeded the "
        f"line’s by at least {gain:g}.",
    )


def exports(ranking: CurveRanking, pairs: list[RankedPair]) -> list[ExportedTable]:
    columns: Columns = [
        (heading, _pair_values(ranking, pairs, field)) for field, heading in _PAIR_HEADINGS.items()
    ]
    columns.append(("Curved", ["yes" if pair.curved else "no" for pair in pairs]))
    note = (
        f"Up to {MOST_PAIRS} pairs are listed. Both R² are adjusted for their degrees of freedom. "
        "The p-value tests a straight line, and is adjusted by Benjamini and Hochberg’s method."
    )
    title = "Pairs of columns, ranked by curvature"
    return [ExportedTable("pairs", title, columns, note)] if pairs else []


def _pair_values(
    ranking: CurveRanking, pairs: Sequence[RankedPair], field: str
) -> list[str] | list[float]:
    values = [getattr(pair, field) for pair in pairs]
    return [ranking.scales[name].label for name in values] if field in ("x", "y") else values
