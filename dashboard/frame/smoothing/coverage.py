"""The coverage experiment: how often the band holds the truth, and why it misses."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.cells import MOST_CELLS
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, from_zero, joined
from ..caching import cached_on
from ..named_views import NamedView
from ..view import View
from ..words import percent
from .lab import BANDED, TunedLab

POINTS, _CURVES_DRAWN = 100, 12
# Fewer samples where each takes longer: with many rows, or with a correlation to measure.
_MOST_SAMPLES, _MOST_SERIAL_SAMPLES, _FEWEST_SAMPLES, _ROWS_IN_ALL = 100, 40, 20, 500_000
_SERIAL_VARYING_SAMPLES = 12
_FORMULA = (
    r"\text{band} = \hat f(x) \pm t \cdot \mathrm{se}(x) \qquad "
    r"\text{mean curve} = \mathrm{E}\,\hat f(x) = f(x) + \mathrm{bias}(x)"
)


def samples_drawn(lab: TunedLab) -> int:
    is_serial = lab.true_noise.is_serial or lab.noise_model.startswith("serial")
    if is_serial and lab.pairs.sample.n > MOST_CELLS:  # pooled cells have more kinds to search
        return _SERIAL_VARYING_SAMPLES if lab.noise_model == "serial-varying" else _FEWEST_SAMPLES
    most = _MOST_SERIAL_SAMPLES if is_serial else _MOST_SAMPLES
    return min(max(_ROWS_IN_ALL // lab.pairs.sample.n, _FEWEST_SAMPLES), most)


@cached_on("pairs", "noise_model", "seed")
def _redraws(lab: TunedLab) -> engine.demos.SimulatedResponses:
    sample, noise, count = lab.pairs.sample, lab.table.noise, samples_drawn(lab)
    assert noise
    return engine.redraw(sample, lab.known_truth, noise, count, lab.seed, lab.noise_model)


@cached_on("result", "noise_model", "seed", "level", "has_bias_in_bands")
def _coverage(lab: TunedLab) -> engine.demos.Coverage:
    grid = np.linspace(*lab.pairs.sample.extent.whole, POINTS)
    level, with_bias = lab.level / 100, lab.has_bias_in_bands
    return engine.coverage(lab.result.smoother, _redraws(lab), grid, level, with_bias=with_bias)


def _draw(lab: TunedLab) -> View:
    found, x = _coverage(lab), lab.x_axis()
    at, count = found.risk.at, len(found.curves)
    others = joined([(at, curve) for curve in found.curves[:_CURVES_DRAWN]])
    held = [
        Levels(theme.GUIDE, lab.level / 100),
        Line(theme.BIAS, at, found.of_mean, label="The mean curve"),
        Line(theme.CRITERION, at, found.of_truth, label="The truth"),
    ]
    why = [
        Levels(theme.GUIDE, 1),
        Line(theme.VARIANCE, at, found.claimed_sd, label="Claimed se"),
        Line(theme.BIAS, at, found.bias_in_sds, label="Size of the bias"),
    ]
    plots = [
        lab.banded_plot(under=[Line(theme.OTHER_SAMPLES, *others, label="Other samples")]),
        Plot(
            "held",
            "How often the band holds",
            x,
            Axis("Coverage", 0, 1.03, "percent", fixed=True),
            held,
        ),
        Plot(
            "why",
            "Why it misses",
            x,
            Axis("In the fit’s sds", *from_zero(2, found.claimed_sd, found.bias_in_sds)),
            why,
        ),
    ]
    reading = (
        f"In {count} new samples, the pointwise band holds the mean curve at "
        f"{percent(found.mean_held)} of points and the truth at {percent(found.truth_held)}. The "
        f"simultaneous band holds them whole in {found.whole_mean:.0%} and "
        f"{found.whole_truth:.0%} of samples."
    )
    if lab.has_bias_in_bands:
        reading += " At an automatic smoothness, the standard error includes the expected bias."
    return View(plots, '"fit fit" 6fr "held why" 5fr / 1fr 1fr', reading, _FORMULA)


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    found = _coverage(lab)
    return {
        "coverage": {
            "samples": len(found.curves),
            "pointwise": {"mean_curve": found.mean_held, "truth": found.truth_held},
            "simultaneous": {"mean_curve": found.whole_mean, "truth": found.whole_truth},
            "curve": {
                "x": found.risk.at,
                "mean_curve": found.of_mean,
                "truth": found.of_truth,
                "claimed_sd": found.claimed_sd,
                "bias_in_sds": found.bias_in_sds,
            },
        }
    }


VIEW = NamedView(
    "Coverage",
    "The band misses the truth where the fit is biased, and everywhere if it mistakes the noise.",
    BANDED,
    _draw,
    _numbers,
)
