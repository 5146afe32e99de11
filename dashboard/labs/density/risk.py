"""The exact errors of the estimator.

On real data these stages refuse, since `truth` does. A stage that can do without one of them gives
that parameter a default.
"""

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import NormalMixture, Sample
from ....engine.arrays import Floats
from ....engine.demos import BestBandwidth, DensityRisk, IntegratedRisk
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Points, Rules, limits
from .drawing import h_axis
from .wording import MISE, format_length


def grid(truth: NormalMixture) -> Floats:
    return truth.grid(300)


def truth_line(truth: NormalMixture, grid: Floats) -> Line:
    return Line(theme.TRUTH, grid, truth(grid), label="True density")


def best(truth: NormalMixture, sample: Sample, kernel: str) -> BestBandwidth:
    return engine.best_bandwidth(truth, sample.n, kernel)


def pointwise(
    truth: NormalMixture, sample: Sample, h: float, grid: Floats, kernel: str
) -> DensityRisk:
    return engine.pointwise_risk(truth, sample.n, h, grid, kernel)


def risk(truth: NormalMixture, sample: Sample, h: float, kernel: str) -> IntegratedRisk:
    return engine.integrated_risk(truth, sample.n, h, kernel)


def sweep(
    truth: NormalMixture, sample: Sample, h_range: tuple[float, float], kernel: str
) -> IntegratedRisk:
    return engine.integrated_risk(truth, sample.n, np.geomspace(*h_range, 80), kernel)


def mise_plot(
    sweep: IntegratedRisk, best: BestBandwidth, risk: IntegratedRisk, h: float, column: Column
) -> Plot:
    marks = [
        Line(theme.BIAS, sweep.bandwidths, sweep.squared_bias, label="Bias²"),
        Line(theme.VARIANCE, sweep.bandwidths, sweep.variance, label="Variance"),
        Line(theme.ASYMPTOTIC, sweep.bandwidths, sweep.amise, label="AMISE"),
        Line(theme.CRITERION, sweep.bandwidths, sweep.mise, label="MISE"),
        Points(theme.ASYMPTOTIC, best.asymptotic_bandwidth, best.amise, size=12),
        Points(theme.CRITERION, best.bandwidth, best.mise),
        Rules(theme.PROBE, h, label="Current h"),
        Points(theme.PICKED, h, risk.mise, size=11),
    ]
    x = h_axis(column, sweep.bandwidths, h)
    y = Axis("Integrated error", *limits(best.mise / 12, best.amise, sweep.mise, log=True), "log")
    return Plot("right", "Error against bandwidth", x, y, marks, tap="bandwidth")


@switch
def results(is_real_data: bool) -> Variant:
    return None if is_real_data else _results_with_risk


def _results_with_risk(
    results: Results,
    risk: IntegratedRisk,
    best: BestBandwidth,
    pointwise: DensityRisk,
    sweep: IntegratedRisk,
) -> Results:
    fields = "truth", "bias", "variance", "asymptotic_bias", "asymptotic_variance"
    errors = {
        "mise": risk.mise[0],
        "amise": risk.amise[0],
        "integrated_squared_bias": risk.squared_bias[0],
        "integrated_variance": risk.variance[0],
        "best_bandwidth": best.bandwidth,
        "least_mise": best.mise,
        "asymptotic_bandwidth": best.asymptotic_bandwidth,
        "curve": {"x": pointwise.at} | {field: getattr(pointwise, field) for field in fields},
        "mise_curve": {"bandwidth": sweep.bandwidths, "mise": sweep.mise, "amise": sweep.amise},
    }
    return results | {"risk": errors}


def integration_text(kernel: str) -> str:
    return "in closed form" if kernel == "gaussian" else "by Gauss-Legendre quadrature"


def risk_methods(best: BestBandwidth, integration_text: str, column: Column) -> str:
    return (
        f"The estimator’s bias, variance and {MISE} over all samples of this size were computed "
        f"from the known normal mixture, {integration_text}. The MISE had its minimum at "
        f"h = {format_length(best.bandwidth, column)}."
    )


def mise_table(sweep: IntegratedRisk) -> ExportedTable:
    columns: Columns = [
        ("h", sweep.bandwidths),
        ("Integrated squared bias", sweep.squared_bias),
        ("Integrated variance", sweep.variance),
        ("MISE", sweep.mise),
        ("AMISE", sweep.amise),
    ]
    return ExportedTable("mise", "The exact error against h", columns)


def risk_tables(pointwise: DensityRisk, mise_table: ExportedTable, x: str) -> list[ExportedTable]:
    columns: Columns = [
        (x, pointwise.at),
        ("True density", pointwise.truth),
        ("Mean of the estimate", pointwise.mean),
        ("Mean minus 1 SD", pointwise.band[0]),
        ("Mean plus 1 SD", pointwise.band[1]),
        ("Bias", pointwise.bias),
        ("Variance", pointwise.variance),
        ("Mean squared error", pointwise.mse),
        ("Asymptotic bias", pointwise.asymptotic_bias),
        ("Asymptotic variance", pointwise.asymptotic_variance),
    ]
    return [ExportedTable("error", "The exact error along x", columns), mise_table]
