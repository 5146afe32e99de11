"""How each rule's bandwidth varies over repeated samples."""

import numpy as np

from .... import engine
from ....engine import RULES, NormalMixture, Sample
from ....engine.demos import BestBandwidth, IntegratedRisk, RuleComparison
from ...core.formatting import format_excess, format_significant
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import Count
from ...core.view import Cell, ResultTable, SliderRange, View
from ...plots import theme
from ...plots.arranging import names_axis
from ...plots.marks import Axis, Bars, Line, Plot, Points, Rules, Segments, limits
from .methods import RULE_NAMES
from .wording import EXCESS, truth_required_message

TITLE = "Repeated samples"
LEAD = (
    "A rule chooses a different bandwidth for each sample. A good rule is close to the best "
    "bandwidth every time."
)
_FORMULA = r"\mathrm{excess} = \dfrac{\mathrm{MISE}(\hat h)}{\min_h \mathrm{MISE}(h)} - 1"
_LAYOUT = '"scatter table" auto "scatter cost" 1fr / 4fr 3fr'
_FEWEST, _MOST = 5, 150

SETTINGS = {
    "repeats": Count(
        "Repetitions",
        "The number of simulated samples on which each rule chooses h. The limit is lower for a "
        "large sample size.",
        _FEWEST,
        _MOST,
        default=40,
        implies={"show": "repeats"},
        slider=lambda most_repeats, count: SliderRange(_FEWEST, min(most_repeats, _MOST), count),
    )
}


def requirement(is_real_data: bool) -> str:
    return truth_required_message(TITLE) if is_real_data else ""


def most_repeats(sample: Sample) -> int:
    """The number of samples that take a few seconds. Each has the overhead of 10,000 rows."""
    return 1_600_000 // (sample.n + 10_000)


def count(repeats: int, most_repeats: int) -> int:
    return min(repeats, most_repeats)


def comparison(
    truth: NormalMixture, sample: Sample, count: int, seed: int, kernel: str
) -> RuleComparison:
    return engine.rule_scatter(truth, sample.n, count, seed, kernel)


def view(
    comparison: RuleComparison,
    best: BestBandwidth,
    sweep: IntegratedRisk,
    sample: Sample,
    count: int,
) -> View:
    titles, mean = list(RULES.values()), comparison.mean_excess
    reading = (
        f"{titles[mean.argmin()]} does best over these {count} samples: on average its MISE is "
        f"{format_excess(mean.min())} above the minimum. {titles[mean.argmax()]} does worst, at "
        f"{format_excess(mean.max())} above. For samples of {sample.n:,}, the best bandwidth is h "
        f"= {format_significant(best.bandwidth)}."
    )
    rows = [
        [
            Cell(title),
            Cell(format_significant(comparison.quartiles[1, k])),
            Cell(format_excess(mean[k]), "strong" if k == mean.argmin() else ""),
            Cell(format_excess(comparison.worst_excess[k])),
        ]
        for k, title in enumerate(titles)
    ]
    caption = f"Each rule’s median bandwidth, and its mean and worst excess MISE on {count} samples"
    header = ["Rule", "Median h", "Mean excess", "Worst"]
    table = ResultTable("table", "Excess MISE of each rule", header, rows, caption=caption)
    return View(_plots(comparison, best, sweep, count), _LAYOUT, reading, _FORMULA, [table])


def _plots(
    comparison: RuleComparison, best: BestBandwidth, sweep: IntegratedRisk, count: int
) -> list[Plot]:
    (lower, median, upper), chosen = comparison.quartiles, comparison.bandwidths.ravel()
    rows = np.arange(1, len(RULES) + 1)
    jittered = rows[:, None] + np.linspace(-0.22, 0.22, count)
    choices = [
        Bars(theme.DATA, lower, rows - 0.32, upper, rows + 0.32, label="Quartiles"),
        Points(theme.AUTOMATIC[0], chosen, jittered.ravel(), 6, 0.75, label="One sample"),
        Segments(theme.CRITERION, median, rows - 0.32, median, rows + 0.32, label="Median"),
        Rules(theme.TRUTH, best.bandwidth, label="Best h"),
    ]
    costs = [
        Line(theme.CRITERION, sweep.bandwidths, best.excess(sweep.mise)),
        Points(theme.AUTOMATIC[0], chosen, comparison.excess.ravel(), 5, 0.5),
        Rules(theme.TRUTH, best.bandwidth),
    ]
    x = Axis("Bandwidth h", *limits(chosen, best.bandwidth, log=True), "log")
    y = Axis("Excess MISE", *limits(0, comparison.excess), "percent")
    return [
        Plot(
            "scatter",
            f"Bandwidths chosen in {count} samples",
            x,
            names_axis([*RULES.values()]),
            choices,
        ),
        Plot("cost", "Excess MISE at each chosen h", x, y, costs),
    ]


def results(comparison: RuleComparison, best: BestBandwidth) -> Results:
    by_rule = {
        rule: {
            "bandwidths": comparison.bandwidths[k],
            "median_bandwidth": comparison.quartiles[1, k],
            "mean_excess_mise": comparison.mean_excess[k],
            "worst_excess_mise": comparison.worst_excess[k],
        }
        for k, rule in enumerate(RULES)
    }
    return {"best_bandwidth": best.bandwidth, "repeats": by_rule}


def methods(
    sample: Sample, count: int, kernel_text: str, rescaling_methods: str, risk_methods: str
) -> str:
    return paragraph(
        f"The density of {named([sample.name])} was known, and {count} independent samples of "
        f"{sample.n:,} observations were drawn from it. In each sample, h was chosen by "
        f"{len(RULES)} rules: {'; '.join(RULE_NAMES.values())}. The estimates used {kernel_text}.",
        rescaling_methods,
        "The rules’ sums over the observations were approximated by binning.",
        risk_methods,
        EXCESS,
    )


def exports(comparison: RuleComparison, mise_table: ExportedTable) -> list[ExportedTable]:
    rules, samples = np.indices(comparison.bandwidths.shape).reshape(2, -1)
    columns: Columns = [
        ("Rule", np.array(list(RULES.values()))[rules]),
        ("Sample", samples + 1),
        ("h", comparison.bandwidths.ravel()),
        ("Excess MISE", comparison.excess.ravel()),
    ]
    return [ExportedTable("choices", "Each rule’s choice on each sample", columns), mise_table]
