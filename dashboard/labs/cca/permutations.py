"""A permutation test of the first canonical correlation."""

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats
from ....engine.results import PermutationTest
from ...core.formatting import format_decimal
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


def null(cca: CanonicalCorrelations) -> PermutationTest:
    """The canonical correlations that chance gives, once the right set's rows are shuffled."""
    return engine.shuffles(cca)


def view(cca: CanonicalCorrelations, null: PermutationTest) -> View:
    is_beyond = cca.correlations[0] > null.correlations[:, 0].max()
    floor = ", the smallest p-value that this number of permutations can give" if is_beyond else ""
    reading = (
        f"The observed first canonical correlation of {format_decimal(cca.correlations[0])} has p "
        f"= {format_decimal(null.p_value, 3)}{floor}. In {len(null.correlations)} permutations, "
        f"the median is {format_decimal(null.quantile(0.5)[0])}, and {_HIGH:.0%} are below "
        f"{format_decimal(null.quantile(_HIGH)[0])}. Chance correlations are larger with fewer "
        "observations or more variables."
    )
    plots = [_histogram(null, cca.correlations[0]), _ranks(null, cca.correlations), _example(null)]
    return View(plots, _LAYOUT, reading, _FORMULA)


def _histogram(null: PermutationTest, observed: float) -> Plot:
    first = null.correlations[:, 0]
    counts, edges = np.histogram(first, _BINS, (first.min() - 1e-3, first.max() + 1e-3))
    marks = [
        Bars(theme.SHUFFLED, edges[:-1], 0, edges[1:], counts, label="Permuted"),
        Rules(theme.AUTOMATIC[1], null.quantile(_HIGH)[0], label=f"{100 * _HIGH:g}th percentile"),
        Rules(theme.ESTIMATE, observed, label="Observed"),
    ]
    x = Axis("First canonical correlation", 0, 1.02, fixed=True)
    return Plot(
        "null", "Permutation distribution", x, Axis("Permutations", *from_zero(counts)), marks
    )


def _ranks(null: PermutationTest, observed: Floats) -> Plot:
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
    y = Axis("Correlation", -0.03, 1.04, fixed=True)
    return Plot("ranks", "All canonical correlations", count_axis("Pair", len(observed)), y, marks)


def _example(null: PermutationTest) -> Plot:
    drawn, r = null.example[drawn_rows(len(null.example))], null.example_correlation
    label = rows_label(len(null.example)).replace("Data", "Permuted data")
    marks = [
        points_at(theme.DATA, drawn, *point_look(len(drawn)), label=label),
        Line(theme.RIVAL, [-_REACH, _REACH], [-r * _REACH, r * _REACH]),
    ]
    x, y = (Axis(f"{side} variate 1", -_REACH, _REACH) for side in ("Left", "Right"))
    return Plot("example", f"A typical permutation: r = {format_decimal(r)} by chance", x, y, marks)


def results(results: Results, null: PermutationTest) -> Results:
    shuffles = {"count": len(null.correlations), "p_value": null.p_value}
    quantiles = {"median": null.quantile(0.5), "95th_percentile": null.quantile(_HIGH)}
    return results | {"shuffles": shuffles | quantiles}


def methods(methods: str, null: PermutationTest) -> str:
    count = len(null.correlations)
    return paragraph(
        methods,
        "For a permutation test of the first canonical correlation, the observations of the right "
        f"set were permuted {count} times with a fixed seed. The p-value was (b + 1) / "
        f"{count + 1}, where b was the number of permutations with a first correlation at least "
        "as large as the observed one.",
    )


def exports(
    exports: list[ExportedTable], cca: CanonicalCorrelations, null: PermutationTest
) -> list[ExportedTable]:
    beside: Columns = [
        ("Pair", np.arange(1, cca.count + 1)),
        ("Observed r", cca.correlations),
        *((f"Shuffled, {share:.0%}", null.quantile(share)) for share in (_LOW, 0.5, _HIGH)),
    ]
    each = [
        ("Shuffle", np.arange(1, len(null.correlations) + 1)),
        *numbered("Pair {}", null.correlations),
    ]
    title = "Observed canonical correlations, and percentiles of their permutation distributions"
    return [
        *exports,
        ExportedTable("by_chance", title, beside),
        ExportedTable("shuffles", "Canonical correlations in each permutation", each),
    ]
