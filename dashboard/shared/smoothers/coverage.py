"""The coverage experiment: how often the band contains the true curve, and why it misses."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Fit, Noise, Sample
from ....engine.cells import MOST_CELLS
from ....engine.demos import Coverage, KnownCurve, SimulatedResponses
from ....engine.errors import counted
from ...core.formatting import format_percent
from ...core.record import Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, from_zero, joined
from .wording import need_of_a_truth

TITLE = "Coverage"
LEAD = (
    "The confidence band is tested on many simulated samples. Its coverage is how often it "
    "contains the true curve."
)

_POINTS, _CURVES_DRAWN = 100, 12
_MOST_SAMPLES, _MOST_SERIAL_SAMPLES, _FEWEST_SAMPLES, _ROWS_IN_ALL = 100, 40, 20, 500_000
_SERIAL_VARYING_SAMPLES, _SERIAL_VARYING_ROWS = 12, 300
_FORMULA = (
    r"\text{band} = \hat f(x) \pm t \cdot \mathrm{se}(x) \qquad "
    r"\text{expected fit} = \mathrm{E}\,\hat f(x) = f(x) + \mathrm{bias}(x)"
)


def requirement(truth: KnownCurve | None, family: str) -> str:
    return need_of_a_truth(TITLE, truth, family)


def sample_count(sample: Sample, true_noise: Noise, noise_model: str) -> int:
    """Return how many samples to draw. Large n and serial noise are slow, so they get fewer."""
    is_serial = true_noise.is_serial or noise_model.startswith("serial")
    if noise_model == "serial-varying" and sample.n > _SERIAL_VARYING_ROWS:
        return _SERIAL_VARYING_SAMPLES
    if is_serial and sample.n > MOST_CELLS:  # pooled cells have more kinds of noise to search
        return _FEWEST_SAMPLES
    most = _MOST_SERIAL_SAMPLES if is_serial else _MOST_SAMPLES
    return min(max(_ROWS_IN_ALL // sample.n, _FEWEST_SAMPLES), most)


def new_samples(
    table: Table, sample: Sample, truth: KnownCurve, sample_count: int, seed: int, noise_model: str
) -> SimulatedResponses:
    assert table.noise
    return engine.redraw(sample, truth, table.noise, sample_count, seed, noise_model)


def coverage(
    fit: Fit, sample: Sample, new_samples: SimulatedResponses, level: float, allows_for_bias: bool
) -> Coverage:
    grid = np.linspace(*sample.extent.whole, _POINTS)
    return engine.coverage(fit.smoother, new_samples, grid, level / 100, with_bias=allows_for_bias)


def underlay(underlay: list[Mark], coverage: Coverage) -> list[Mark]:
    others = joined([(coverage.risk.at, curve) for curve in coverage.curves[:_CURVES_DRAWN]])
    return [*underlay, Line(theme.OTHER_SAMPLES, *others, label="Fits to other samples")]


def view(fit_plot: Plot, coverage: Coverage, level: float, allows_for_bias: bool) -> View:
    at = coverage.risk.at
    held = [
        Levels(theme.GUIDE, level / 100),
        Line(theme.BIAS, at, coverage.of_mean, label="Of the expected fit"),
        Line(theme.CRITERION, at, coverage.of_truth, label="Of the true curve"),
    ]
    why = [
        Levels(theme.GUIDE, 1),
        Line(theme.VARIANCE, at, coverage.claimed_sd, label="Standard error"),
        Line(theme.BIAS, at, coverage.bias_in_sds, label="Absolute bias"),
    ]
    shares = Axis("Coverage", 0, 1.03, "percent", fixed=True)
    sds = Axis("Ratio to true SD", *from_zero(2, coverage.claimed_sd, coverage.bias_in_sds))
    plots = [
        fit_plot,
        Plot("held", "Coverage at each x", fit_plot.x, shares, held),
        Plot("why", "Bias and standard error", fit_plot.x, sds, why),
    ]
    reading = (
        f"In {len(coverage.curves)} new samples, the band for each x contains the true curve "
        f"{format_percent(coverage.truth_held)} of the time, and the expected fit "
        f"{format_percent(coverage.mean_held)} of the time. The band for the whole curve contains "
        f"all of the true curve in {coverage.whole_truth:.0%} of the samples, and all of the "
        f"expected fit in {coverage.whole_mean:.0%}."
    )
    if allows_for_bias:
        reading += " A criterion chose the smoothness, so the standard error includes the bias."
    return View(plots, '"fit fit" 6fr "held why" 5fr / 1fr 1fr', reading, _FORMULA, main="held")


def results(results: Results, coverage: Coverage) -> Results:
    shares = {
        "samples": len(coverage.curves),
        "pointwise": {"mean_curve": coverage.mean_held, "truth": coverage.truth_held},
        "simultaneous": {"mean_curve": coverage.whole_mean, "truth": coverage.whole_truth},
        "curve": {
            "x": coverage.risk.at,
            "mean_curve": coverage.of_mean,
            "truth": coverage.of_truth,
            "claimed_sd": coverage.claimed_sd,
            "bias_in_sds": coverage.bias_in_sds,
        },
    }
    return results | {"coverage": shares}


def assumptions(noise_methods: str, band_methods: str) -> str:
    return f"{noise_methods} {band_methods}"


def methods(methods: str, sample_count: int, seed: int) -> str:
    return paragraph(
        methods,
        f"Coverage was measured at {_POINTS} evenly spaced points, in "
        f"{counted(sample_count, 'new sample')} of noise on the same x (seed {seed}). Each was "
        "fitted with the same smoothness, and the noise was estimated separately in each.",
    )
