"""What the same analysis finds once one set's rows are shuffled."""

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

TITLE = "By chance"
LEAD = (
    "The weights are chosen to make r large, so it is never zero, even for sets that share nothing."
)
_FORMULA = r"p = \dfrac{1 + \#\{\text{shuffles with } r_1^* \ge r_1\}}{1 + \text{shuffles}}"
_LAYOUT = '"null null" 1fr "ranks example" 1.1fr / 1fr 1fr'
_BINS, _REACH = 24, 3.5


def null(cca: CanonicalCorrelations) -> PermutationTest:
    """The canonical correlations that chance gives, once the right set's rows are shuffled."""
    return engine.shuffles(cca)


def view(cca: CanonicalCorrelations, null: PermutationTest) -> View:
    is_beyond = cca.correlations[0] > null.correlations[:, 0].max()
    floor = ", the least that so many shuffles can give" if is_beyond else ""
    reading = (
        f"In {len(null.correlations)} shuffles, the first correlation is typically "
        f"{format_decimal(null.quantile(0.5)[0])}, and passes "
        f"{format_decimal(null.quantile(0.95)[0])} one time in twenty. The real "
        f"{format_decimal(cca.correlations[0])} has p = {format_decimal(null.p_value, 3)}{floor}. "
        "Fewer rows, or more columns, let chance reach higher."
    )
    plots = [_histogram(null, cca.correlations[0]), _ranks(null, cca.correlations), _example(null)]
    return View(plots, _LAYOUT, reading, _FORMULA)


def _histogram(null: PermutationTest, real: float) -> Plot:
    first = null.correlations[:, 0]
    counts, edges = np.histogram(first, _BINS, (first.min() - 1e-3, first.max() + 1e-3))
    marks = [
        Bars(theme.SHUFFLED, edges[:-1], 0, edges[1:], counts, label="Shuffled"),
        Rules(theme.AUTOMATIC[1], null.quantile(0.95)[0], label="95% of them"),
        Rules(theme.ESTIMATE, real, label="Real"),
    ]
    x = Axis("First canonical correlation", 0, 1.02, fixed=True)
    return Plot("null", "What chance gives", x, Axis("Shuffles", *from_zero(counts)), marks)


def _ranks(null: PermutationTest, real: Floats) -> Plot:
    at = np.arange(1, len(real) + 1)
    low, high = null.quantile(0.05), null.quantile(0.95)
    marks = [
        Bars(theme.SHUFFLED, at - 0.2, low, at + 0.2, high, label="Shuffled, 5 to 95%"),
        Line(theme.POSITIVE, at, real),
        Points(theme.ESTIMATE, at, real, size=10, label="Real"),
    ]
    y = Axis("r", -0.03, 1.04, fixed=True)
    return Plot("ranks", "Every pair", count_axis("Pair", len(real)), y, marks)


def _example(null: PermutationTest) -> Plot:
    drawn, r = null.example[drawn_rows(len(null.example))], null.example_correlation
    label = rows_label(len(null.example)).replace("Data", "Rows")
    marks = [
        points_at(theme.DATA, drawn, *point_look(len(drawn)), label=label),
        Line(theme.RIVAL, [-_REACH, _REACH], [-r * _REACH, r * _REACH]),
    ]
    x, y = (Axis(f"{side} variate 1", -_REACH, _REACH) for side in ("Left", "Right"))
    return Plot("example", f"A typical shuffle: r = {format_decimal(r)} from nothing", x, y, marks)


def results(results: Results, null: PermutationTest) -> Results:
    shuffles = {"count": len(null.correlations), "p_value": null.p_value}
    quantiles = {"median": null.quantile(0.5), "95th_percentile": null.quantile(0.95)}
    return results | {"shuffles": shuffles | quantiles}


def methods(methods: str, null: PermutationTest) -> str:
    count = len(null.correlations)
    return paragraph(
        methods,
        f"For a permutation test of the first correlation, the right set’s rows were shuffled "
        f"{count} times with a fixed seed, and p was (b + 1) / {count + 1}, where b shuffles gave "
        "a first correlation at least as large as the observed one.",
    )


def exports(
    exports: list[ExportedTable], cca: CanonicalCorrelations, null: PermutationTest
) -> list[ExportedTable]:
    beside: Columns = [
        ("Pair", np.arange(1, cca.count + 1)),
        ("Observed r", cca.correlations),
        *((f"Shuffled, {share:.0%}", null.quantile(share)) for share in (0.05, 0.5, 0.95)),
    ]
    each = [
        ("Shuffle", np.arange(1, len(null.correlations) + 1)),
        *numbered("Pair {}", null.correlations),
    ]
    title = "Canonical correlations beside percentiles of shuffled rows"
    return [
        *exports,
        ExportedTable("by_chance", title, beside),
        ExportedTable("shuffles", "Canonical correlations in each shuffle", each),
    ]
