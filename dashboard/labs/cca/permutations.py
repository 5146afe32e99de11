"""A permutation test of the first canonical correlation."""

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations, TwoSets
from ....engine.arrays import Floats
from ....engine.results import PermutationTest
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, points_at, rows_label
from ...plots.marks import Axis, Bars, Line, Plot, Points, Rules, from_zero
from ...shared.multivariate.plots import count_axis
from ...shared.multivariate.record import numbered

TITLE = "Permutation test"
LEAD = (
    "CCA finds some correlation even between unrelated sets. Shuffling one set’s observations "
    "shows how much arises by chance."
)
_FORMULA = (
    r"p = \dfrac{1 + \#\{\text{permutations with } r_1^* \ge r_1\}}{1 + \#\text{permutations}}"
)
_LAYOUT = '"null null" 1fr "ranks example" 1.1fr / 1fr 1fr'
_BINS, _REACH = 24, 3.5
_LOW, _HIGH = 0.05, 0.95
"""The quantiles of the permuted correlations that the view shows."""


@switch
def tested(ridge: float | str) -> Variant:
    return _with_shrinkage if ridge == "cv" else _as_shown


def _as_shown(cca: CanonicalCorrelations) -> CanonicalCorrelations:
    return cca


def _with_shrinkage(sets: TwoSets) -> CanonicalCorrelations:
    """Cross-validation suits its ridge to the observed pairing, which would bias the test."""
    return sets.cca(sets.shrinkage_ridge)


def null(tested: CanonicalCorrelations) -> PermutationTest:
    """The canonical correlations that chance gives, once the right set's rows are shuffled."""
    return engine.shuffles(tested)


def statistic(tested: CanonicalCorrelations) -> str:
    return "regularised correlation" if tested.ridge else "canonical correlation"


def other_ridge(tested: CanonicalCorrelations, ridge: float | str) -> str:
    if ridge != "cv":
        return ""
    return (
        f"The test used the shrinkage estimate λ = {tested.ridge:g}, because a ridge from "
        "cross-validation would bias it."
    )


def view(
    tested: CanonicalCorrelations, null: PermutationTest, statistic: str, other_ridge: str
) -> View:
    observed = tested.regularised
    is_beyond = observed[0] > null.correlations[:, 0].max()
    floor = ", the smallest p-value that this number of permutations can give" if is_beyond else ""
    reading = paragraph(
        f"The observed first {statistic} of {format_decimal(observed[0])} has p "
        f"= {format_decimal(null.p_value, 3)}{floor}. In {len(null.correlations)} permutations, "
        f"the median is {format_decimal(null.quantile(0.5)[0])}, and {_HIGH:.0%} are below "
        f"{format_decimal(null.quantile(_HIGH)[0])}.",
        other_ridge or "Chance correlations are larger with fewer observations or more variables.",
    )
    # A large ridge makes all regularised correlations small.
    top = min(1.2 * max(observed[0], null.correlations.max()), 1) if tested.ridge else 1
    plots = [
        _histogram(null, observed[0], statistic, top),
        _ranks(null, observed, statistic, top),
        _example(null),
    ]
    return View(plots, _LAYOUT, reading, _FORMULA)


def _histogram(null: PermutationTest, observed: float, statistic: str, top: float) -> Plot:
    first = null.correlations[:, 0]
    counts, edges = np.histogram(first, _BINS, (first.min() - top / 1000, first.max() + top / 1000))
    marks = [
        Bars(theme.SHUFFLED, edges[:-1], 0, edges[1:], counts, label="Permuted"),
        Rules(theme.AUTOMATIC[1], null.quantile(_HIGH)[0], label=f"{100 * _HIGH:g}th percentile"),
        Rules(theme.ESTIMATE, observed, label="Observed"),
    ]
    x = Axis(f"First {statistic}", 0, 1.02 * top, fixed=True)
    return Plot(
        "null", "Permutation distribution", x, Axis("Permutations", *from_zero(counts)), marks
    )


def _ranks(null: PermutationTest, observed: Floats, statistic: str, top: float) -> Plot:
    at = np.arange(1, len(observed) + 1)
    low, high = null.quantile(_LOW), null.quantile(_HIGH)
    marks = [
        Bars(
            theme.SHUFFLED,
            at - 0.2,
            low,
            at + 0.2,
            high,
            label=f"Permuted (middle {_HIGH - _LOW:.0%})",
        ),
        Line(theme.POSITIVE, at, observed),
        Points(theme.ESTIMATE, at, observed, size=10, label="Observed"),
    ]
    y = Axis("Correlation", -0.03 * top, 1.04 * top, fixed=True)
    return Plot("ranks", f"All {statistic}s", count_axis("Pair", len(observed)), y, marks)


def _example(null: PermutationTest) -> Plot:
    drawn, r = null.example[drawn_rows(len(null.example))], null.example_correlation
    label = rows_label(len(null.example)).replace("Data", "Permuted data")
    marks = [
        points_at(theme.DATA, drawn, *point_look(len(drawn)), label=label),
        Line(theme.RIVAL, [-_REACH, _REACH], [-r * _REACH, r * _REACH]),
    ]
    x, y = (Axis(f"{side} variate 1", -_REACH, _REACH) for side in ("Left", "Right"))
    title = f"A typical permutation: r = {format_decimal(r)} by chance"
    return Plot("example", title, x, y, marks, caption="A typical permutation")


def results(results: Results, tested: CanonicalCorrelations, null: PermutationTest) -> Results:
    shuffles = {"count": len(null.correlations), "p_value": null.p_value, "ridge": tested.ridge}
    quantiles = {"median": null.quantile(0.5), "95th_percentile": null.quantile(_HIGH)}
    return results | {"shuffles": shuffles | quantiles}


def methods(methods: str, null: PermutationTest, statistic: str, other_ridge: str) -> str:
    count = len(null.correlations)
    return paragraph(
        methods,
        f"For a permutation test of the first {statistic}, the observations of the right "
        f"set were permuted {count} times with a fixed seed. The p-value was (b + 1) / "
        f"{count + 1}, where b was the number of permutations with a first correlation at least "
        "as large as the observed one.",
        other_ridge,
    )


def exports(
    exports: list[ExportedTable],
    tested: CanonicalCorrelations,
    null: PermutationTest,
    statistic: str,
) -> list[ExportedTable]:
    beside: Columns = [
        ("Pair", np.arange(1, tested.count + 1)),
        ("Observed r", tested.regularised),
        *((f"Shuffled, {share:.0%}", null.quantile(share)) for share in (_LOW, 0.5, _HIGH)),
    ]
    each = [
        ("Shuffle", np.arange(1, len(null.correlations) + 1)),
        *numbered("Pair {}", null.correlations),
    ]
    title = f"Observed {statistic}s, and percentiles of their permutation distributions"
    return [
        *exports,
        ExportedTable("by_chance", title, beside),
        ExportedTable("shuffles", f"{statistic.capitalize()}s in each permutation", each),
    ]
