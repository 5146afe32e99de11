"""Bias and variance: what the estimator does over all samples from a known truth."""

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_excess, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Levels, Line, Plot, from_zero, joined, limits
from .core import DensityCore
from .plots import density_axis, estimate_numbers, mise_plot, x_axis
from .support import estimate_notices

CLOUD = 15
_FORMULA = (
    r"\mathrm{bias} \approx \tfrac12 h^2 \mu_2 f''(x) \qquad "
    r"\mathrm{variance} \approx \dfrac{R f(x)}{nh} \qquad "
    r"\mathrm{AMISE} = \tfrac14 h^4 \mu_2^2 \displaystyle\int f''^{\,2} + \dfrac{R}{nh}"
)


@cached_on("truth", "sample", "seed")
def _others(lab: DensityCore) -> list[engine.Sample]:
    return list(engine.demos.repeated_samples(lab.known_truth, lab.sample.n, CLOUD, lab.seed))


@cached_on("truth", "sample", "kernel")
def _at_best(lab: DensityCore) -> engine.demos.DensityRisk:
    """The axes reach at least this far, so that a small error looks small."""
    truth, h = lab.known_truth, lab.best.bandwidth
    return engine.pointwise_risk(truth, lab.sample.n, h, lab.truth_grid, lab.kernel)


@cached_on("truth", "sample", "seed", "h", "kernel")
def _cloud(lab: DensityCore) -> list[Floats]:
    return [engine.kde(other, lab.h, lab.kernel)(lab.truth_grid) for other in _others(lab)]


def _draw(lab: DensityCore) -> View:
    (local, total), best, x = lab.risk, lab.best, x_axis(lab)
    low, high = local.band
    samples = [
        Band(theme.SPREAD, local.at, np.maximum(low, 0), high, label="± 1 sd"),
        Line(
            theme.OTHER_SAMPLES,
            *joined([(local.at, curve) for curve in _cloud(lab)]),
            label=f"{CLOUD} samples",
        ),
        Line(theme.BIAS, local.at, local.mean, label="Mean"),
        Line(theme.TRUTH, local.at, local.truth, label="Truth"),
    ]
    bias = [
        Levels(theme.GUIDE, 0),
        Band(theme.BIAS, local.at, 0, local.bias),
        Line(theme.ASYMPTOTIC, local.at, local.asymptotic_bias, label="Asymptotic"),
        Line(theme.BIAS, local.at, local.bias, label="Exact"),
    ]
    variance = [
        Band(theme.VARIANCE, local.at, 0, local.variance),
        Line(theme.ASYMPTOTIC, local.at, local.asymptotic_variance, label="Asymptotic"),
        Line(theme.VARIANCE, local.at, local.variance, label="Exact"),
    ]
    usual = _at_best(lab)
    biases = local.bias, usual.bias, _tamed(local.asymptotic_bias, local.bias)
    variances = local.variance, usual.variance, _tamed(local.asymptotic_variance, local.variance)
    bias_axis, variance_axis = (
        Axis("Mean − truth", *limits(*biases)),
        Axis("Variance", *from_zero(*variances)),
    )
    plots = [
        Plot(
            "samples",
            "Over all samples",
            x,
            density_axis(lab, local.truth, high, *_cloud(lab)),
            samples,
        ),
        mise_plot(lab),
        Plot("bias", "Bias", x, bias_axis, bias),
        Plot("variance", "Variance", x, variance_axis, variance),
    ]
    reading = (
        f"At h = {format_significant(lab.h)} the MISE is {format_significant(total.mise[0])}: "
        f"{format_significant(total.squared_bias[0])} from bias, which flattens peaks and fills dips, and "
        f"{format_significant(total.variance[0])} from variance. That is "
        f"{format_excess(float(best.excess(total.mise)[0]))} above the least (●). The AMISE is its "
        "asymptotic form, for a large n, and is least at ◆."
    )
    return View(plots, '"samples right" 1fr "bias variance" 1fr / 1fr 1fr', reading, _FORMULA)


def _tamed(asymptotic: Floats, exact: Floats) -> Floats:
    """Where an asymptotic form fails it may leave the plot, so that the exact one stays legible."""
    most = 2.5 * np.abs(exact).max()
    return np.clip(asymptotic, -most, most)


VIEW = NamedView(
    "Bias and variance",
    "A wide kernel misses the truth alike on every sample; a narrow one, differently on each.",
    ("bandwidth", "kernel"),
    _draw,
    estimate_numbers,
    estimate_notices,
)
