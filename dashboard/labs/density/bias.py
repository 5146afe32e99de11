"""The bias and the variance of the estimator, over all samples from a known density."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import NormalMixture, Sample
from ....engine.arrays import Floats
from ....engine.demos import BestBandwidth, DensityRisk, IntegratedRisk
from ...core.formatting import format_excess, format_significant
from ...core.record import ExportedTable
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Levels, Line, Plot, from_zero, joined, limits
from .drawing import density_axis
from .wording import format_length, truth_required_message

TITLE = "Bias–variance"
LEAD = (
    "A large bandwidth flattens the peaks in every sample (bias). A small one makes the estimates "
    "vary (variance)."
)
_FORMULA = (
    r"\mathrm{bias} \approx \tfrac12 h^2 \mu_2 f''(x) \qquad "
    r"\mathrm{variance} \approx \dfrac{R f(x)}{nh} \qquad "
    r"\mathrm{AMISE} = \tfrac14 h^4 \mu_2^2 \displaystyle\int f''^{\,2} + \dfrac{R}{nh}"
)
_LAYOUT = '"samples right" 1fr "bias variance" 1fr / 1fr 1fr'
_SAMPLES = 15


def requirement(is_real_data: bool) -> str:
    return truth_required_message(TITLE) if is_real_data else ""


def other_samples(truth: NormalMixture, sample: Sample, seed: int) -> list[Sample]:
    return list(engine.demos.repeated_samples(truth, sample.n, _SAMPLES, seed))


def other_curves(other_samples: list[Sample], h: float, kernel: str, grid: Floats) -> list[Floats]:
    return [engine.kde(other, h, kernel)(grid) for other in other_samples]


def risk_at_best(
    truth: NormalMixture, sample: Sample, best: BestBandwidth, grid: Floats, kernel: str
) -> DensityRisk:
    """The axes reach at least as far as these errors, so that a small error looks small."""
    return engine.pointwise_risk(truth, sample.n, best.bandwidth, grid, kernel)


def view(
    samples_plot: Plot,
    mise_plot: Plot,
    error_plots: list[Plot],
    h: float,
    risk: IntegratedRisk,
    best: BestBandwidth,
) -> View:
    reading = (
        f"At h = {format_significant(h)} the MISE is {format_significant(risk.mise[0])}, which is "
        f"{format_excess(best.excess(risk.mise)[0])} above its minimum (●). Squared bias "
        f"contributes {format_significant(risk.squared_bias[0])}, and variance contributes "
        f"{format_significant(risk.variance[0])}. The AMISE approximates the MISE for a large "
        "sample, and has its minimum at ◆."
    )
    return View([samples_plot, mise_plot, *error_plots], _LAYOUT, reading, _FORMULA)


def samples_plot(
    pointwise: DensityRisk, other_curves: list[Floats], column: Column, x_axis: Axis
) -> Plot:
    x, (low, high) = pointwise.at, pointwise.band
    others = joined([(x, curve) for curve in other_curves])
    marks = [
        Band(theme.SPREAD, x, np.maximum(low, 0), high, label="Mean ± 1 SD"),
        Line(theme.OTHER_SAMPLES, *others, label=f"{_SAMPLES} samples"),
        Line(theme.BIAS, x, pointwise.mean, label="Mean estimate"),
        Line(theme.TRUTH, x, pointwise.truth, label="True density"),
    ]
    y_axis = density_axis(column, pointwise.truth, high, *other_curves)
    return Plot("samples", "Estimates from repeated samples", x_axis, y_axis, marks)


def error_plots(pointwise: DensityRisk, risk_at_best: DensityRisk, x_axis: Axis) -> list[Plot]:
    x = pointwise.at
    bias, biases = _exact_and_asymptotic(theme.BIAS, x, pointwise.bias, pointwise.asymptotic_bias)
    variance, variances = _exact_and_asymptotic(
        theme.VARIANCE, x, pointwise.variance, pointwise.asymptotic_variance
    )
    bias_axis = Axis("Bias", *limits(biases, risk_at_best.bias))
    variance_axis = Axis("Variance", *from_zero(variances, risk_at_best.variance))
    return [
        Plot("bias", "Bias at each x", x_axis, bias_axis, [Levels(theme.GUIDE, 0), *bias]),
        Plot("variance", "Variance at each x", x_axis, variance_axis, variance),
    ]


def _exact_and_asymptotic(
    role: theme.Role, x: Floats, exact: Floats, asymptotic: Floats
) -> tuple[list[Band | Line], Floats]:
    """Return the marks of an error and of its asymptotic form, and the heights to keep in sight."""
    marks: list[Band | Line] = [
        Band(role, x, 0, exact),
        Line(theme.ASYMPTOTIC, x, asymptotic, label="Asymptotic"),
        Line(role, x, exact, label="Exact"),
    ]
    # Where the asymptotic form fails it may leave the plot, so that the exact one stays legible.
    most = 2.5 * np.abs(exact).max()
    return marks, np.append(exact, asymptotic.clip(-most, most))


def methods(methods: str, risk_methods: str, best: BestBandwidth, column: Column) -> str:
    return (
        f"{methods} {risk_methods} With μ₂ = ∫u²K and R = ∫K², the asymptotic bias was h²μ₂f″ / 2 "
        "and the asymptotic variance was Rf / (nh). The asymptotic MISE had its minimum at h = "
        f"{format_length(best.asymptotic_bandwidth, column)}. All errors were computed for a fixed "
        f"h, and the same h was used for the estimates from {_SAMPLES} further samples."
    )


def exports(risk_tables: list[ExportedTable]) -> list[ExportedTable]:
    return risk_tables
