"""How the choice of each rule scatters over repeated samples."""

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
from .wording import EXCESS, need_for_a_truth

TITLE = "Repeated samples"
LEAD = "A rule’s choice is an estimate too: some are steady but off, some right only on average."
_FORMULA = r"\mathrm{excess} = \dfrac{\mathrm{MISE}(\hat h)}{\min_h \mathrm{MISE}(h)} - 1"
_LAYOUT = '"scatter table" auto "scatter cost" 1fr / 4fr 3fr'
_FEWEST, _MOST = 5, 150

SETTINGS = {
    "repeats": Count(
        "Samples",
        "How many samples each rule chooses on. A large n allows fewer.",
        _FEWEST,
        _MOST,
        default=40,
        implies={"show": "repeats"},
        slider=lambda affordable, count: SliderRange(_FEWEST, min(affordable, _MOST), count),
    )
}


def requirement(is_real_data: bool) -> str:
    return need_for_a_truth(TITLE) if is_real_data else ""


def affordable(sample: Sample) -> int:
    """This many samples take a few seconds. Each costs as much as 10,000 more rows would."""
    return 1_600_000 // (sample.n + 10_000)


def count(repeats: int, affordable: int) -> int:
    return min(repeats, affordable)


def scatter(
    truth: NormalMixture, sample: Sample, count: int, seed: int, kernel: str
) -> RuleComparison:
    return engine.rule_scatter(truth, sample.n, count, seed, kernel)


def view(
    scatter: RuleComparison, best: BestBandwidth, sweep: IntegratedRisk, sample: Sample, count: int
) -> View:
    titles, mean = list(RULES.values()), scatter.mean_excess
    reading = (
        f"With {sample.n:,} rows the MISE is least at h = {format_significant(best.bandwidth)}. "
        f"Over {count} samples, {titles[mean.argmin()]} comes nearest, with a mean excess of "
        f"{format_excess(mean.min())}; {titles[mean.argmax()]} is farthest, with "
        f"{format_excess(mean.max())}."
    )
    rows = [
        [
            Cell(title),
            Cell(format_significant(scatter.quartiles[1, k])),
            Cell(format_excess(mean[k]), "strong" if k == mean.argmin() else ""),
            Cell(format_excess(scatter.worst_excess[k])),
        ]
        for k, title in enumerate(titles)
    ]
    caption = f"Each rule’s median bandwidth, and its mean and worst excess MISE on {count} samples"
    header = ["Rule", "Median h", "Mean", "Worst"]
    table = ResultTable("table", "Excess MISE", header, rows, caption=caption)
    return View(_plots(scatter, best, sweep, count), _LAYOUT, reading, _FORMULA, [table])


def _plots(
    scatter: RuleComparison, best: BestBandwidth, sweep: IntegratedRisk, count: int
) -> list[Plot]:
    (lower, median, upper), chosen = scatter.quartiles, scatter.bandwidths.ravel()
    rows = np.arange(1, len(RULES) + 1)
    jittered = rows[:, None] + np.linspace(-0.22, 0.22, count)
    choices = [
        Bars(theme.DATA, lower, rows - 0.32, upper, rows + 0.32, label="Middle half"),
        Points(theme.AUTOMATIC[0], chosen, jittered.ravel(), 6, 0.75, label="One sample"),
        Segments(theme.CRITERION, median, rows - 0.32, median, rows + 0.32),
        Rules(theme.TRUTH, best.bandwidth, label="Least MISE"),
    ]
    costs = [
        Line(theme.CRITERION, sweep.bandwidths, best.excess(sweep.mise)),
        Points(theme.AUTOMATIC[0], chosen, scatter.excess.ravel(), 5, 0.5),
        Rules(theme.TRUTH, best.bandwidth),
    ]
    x = Axis("Bandwidth h", *limits(chosen, best.bandwidth, log=True), "log")
    y = Axis("Excess MISE", *limits(0, scatter.excess), "percent")
    return [
        Plot("scatter", f"Choices on {count} samples", x, names_axis([*RULES.values()]), choices),
        Plot("cost", "What each choice costs", x, y, costs),
    ]


def results(scatter: RuleComparison, best: BestBandwidth) -> Results:
    by_rule = {
        rule: {
            "bandwidths": scatter.bandwidths[k],
            "median_bandwidth": scatter.quartiles[1, k],
            "mean_excess_mise": scatter.mean_excess[k],
            "worst_excess_mise": scatter.worst_excess[k],
        }
        for k, rule in enumerate(RULES)
    }
    return {"best_bandwidth": best.bandwidth, "repeats": by_rule}


def methods(
    sample: Sample, count: int, kernel_text: str, rescaling_methods: str, risk_methods: str
) -> str:
    return paragraph(
        f"The density of {named([sample.name])} was known, and {count} independent samples of "
        f"{sample.n:,} rows were drawn from it. On each, {len(RULES)} rules chose h: "
        f"{'; '.join(RULE_NAMES.values())}. They chose it for {kernel_text}.",
        rescaling_methods,
        "The rules’ sums over the rows were approximated by binning.",
        risk_methods,
        EXCESS,
    )


def exports(scatter: RuleComparison, mise_table: ExportedTable) -> list[ExportedTable]:
    rules, samples = np.indices(scatter.bandwidths.shape).reshape(2, -1)
    columns: Columns = [
        ("Rule", np.array(list(RULES.values()))[rules]),
        ("Sample", samples + 1),
        ("h", scatter.bandwidths.ravel()),
        ("Excess MISE", scatter.excess.ravel()),
    ]
    return [ExportedTable("choices", "Each rule’s choice on each sample", columns), mise_table]
