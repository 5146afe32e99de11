"""How each rule's choice scatters over repeated samples."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import RULES
from ...core.caching import cached_on
from ...core.formatting import format_excess, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, SliderRange, View
from ...plots import theme
from ...plots.arranging import names_axis
from ...plots.marks import Axis, Bars, Line, Plot, Points, Rules, Segments, limits
from .core import MOST_REPEATS, DensityCore

# A sample costs about as much as 10,000 more rows do. This keeps the whole within a few seconds.
_ROWS_IN_ALL, _ROWS_A_SAMPLE = 1_600_000, 10_000
_FORMULA = r"\mathrm{excess} = \dfrac{\mathrm{MISE}(\hat h)}{\min_h \mathrm{MISE}(h)} - 1"


def dial(lab: DensityCore) -> SliderRange:
    most = min(_ROWS_IN_ALL // (lab.sample.n + _ROWS_A_SAMPLE), MOST_REPEATS)
    return SliderRange(5, most, min(lab.repeats, most))


@cached_on("truth", "sample", "seed", "repeats", "kernel")
def scatter_of(lab: DensityCore) -> engine.demos.RuleComparison:
    count = int(dial(lab).value or 0)
    return engine.rule_scatter(lab.known_truth, lab.sample.n, count, lab.seed, lab.kernel)


def _draw(lab: DensityCore) -> View:
    scatter, best, titles = scatter_of(lab), lab.best, list(RULES.values())
    (lower, median, upper), count = scatter.quartiles, scatter.bandwidths.shape[1]
    rows = np.arange(1, len(RULES) + 1)
    jittered = rows[:, None] + np.linspace(-0.22, 0.22, count)
    marks = [
        Bars(theme.DATA, lower, rows - 0.32, upper, rows + 0.32, label="Middle half"),
        Points(
            theme.AUTOMATIC[0],
            scatter.bandwidths.ravel(),
            jittered.ravel(),
            6,
            0.75,
            label="One sample",
        ),
        Segments(theme.CRITERION, median, rows - 0.32, median, rows + 0.32),
        Rules(theme.TRUTH, best.bandwidth, label="Least MISE"),
    ]
    x = Axis("Bandwidth h", *limits(scatter.bandwidths, best.bandwidth, log=True), "log")
    plot = Plot("scatter", f"Choices on {count} samples", x, names_axis(titles), marks)
    mean, nearest = scatter.mean_excess, int(scatter.mean_excess.argmin())
    table = [
        [
            Cell(title),
            Cell(format_significant(median[k])),
            Cell(format_excess(mean[k]), "strong" * (k == nearest)),
            Cell(format_excess(scatter.worst_excess[k])),
        ]
        for k, title in enumerate(titles)
    ]
    reading = (
        f"With {lab.sample.n:,} rows the MISE is least at h = {format_significant(best.bandwidth)}. Over "
        f"{count} samples, {titles[nearest]} comes nearest, with a mean excess of "
        f"{format_excess(mean[nearest])}; {titles[mean.argmax()]} is farthest, with {format_excess(mean.max())}."
    )
    caption = f"Each rule’s median bandwidth, and its mean and worst excess MISE on {count} samples"
    header = ["Rule", "Median h", "Mean", "Worst"]
    sheet = ResultTable("table", "Excess MISE", header, table, caption=caption)
    layout = '"scatter table" auto "scatter cost" 1fr / 4fr 3fr'
    return View([plot, _cost_plot(lab, x)], layout, reading, _FORMULA, [sheet])


def _cost_plot(lab: DensityCore, x: Axis) -> Plot:
    scatter, sweep, best = scatter_of(lab), lab.risk_sweep, lab.best
    marks = [
        Line(theme.CRITERION, sweep.bandwidths, best.excess(sweep.mise)),
        Points(theme.AUTOMATIC[0], scatter.bandwidths.ravel(), scatter.excess.ravel(), 5, 0.5),
        Rules(theme.TRUTH, best.bandwidth),
    ]
    y = Axis("Excess MISE", *limits(0, scatter.excess), "percent")
    return Plot("cost", "What each choice costs", x, y, marks)


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    scatter = scatter_of(lab)
    rules = {
        rule: {
            "bandwidths": scatter.bandwidths[k],
            "median_bandwidth": scatter.quartiles[1, k],
            "mean_excess_mise": scatter.mean_excess[k],
            "worst_excess_mise": scatter.worst_excess[k],
        }
        for k, rule in enumerate(RULES)
    }
    return {"best_bandwidth": lab.best.bandwidth, "repeats": rules}


VIEW = NamedView(
    "Repeated samples",
    "A rule’s choice is an estimate too: some are steady but off, some right only on average.",
    ("kernel", "repeats"),
    _draw,
    _numbers,
)
