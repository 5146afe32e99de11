"""Choosing the smoothness by eye: the sample, the values on offer, and their true errors."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import Model, Noise, NormalMixture, Refusal, Sample, Tunable
from ....engine.arrays import Floats, evenly_picked
from ....engine.demos import BestBandwidth, KnownCurve
from ...catalogue import lab_named
from ...core.lab import Lab
from ...core.link import Link, to_query
from ...plots import theme
from ...plots.arranging import point_look
from ...plots.marks import Axis, Line, Mark, Points, Segments, limits
from ...shared.far_values import column_axis
from ...shared.smoothers.pairs import Pairs

_CANDIDATES, _MOST_DRAWN, _TASKS_KEPT = 61, 2000, 8
_UNSEEN = ("sim-bimodal", "sim-close-bimodal", "sim-skewed-bimodal", "sim-separated-bimodal")
_NAMES = {
    "bandwidth": ("bandwidth", "h"),
    "span": ("span", "span"),
    "k": ("number of neighbours", "k"),
    "lam": ("smoothing parameter", "λ"),
    "knots": ("number of knots", "knots"),
}
"""For each setting that can be chosen by eye, its name in a sentence and beside a number."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """What a student may see: the data, and the estimate at each value on offer."""

    noun: str
    symbol: str
    estimate_name: str
    candidates: Floats
    """They are spread evenly, so that they say nothing of where the best value lies."""
    x: Axis
    y: Axis
    data: Mark
    curve: Callable[[float], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class EyeTask:
    """A sketch, with all that stays on the server until the instructor shows the answer."""

    sketch: Sketch
    truth: Line
    error_name: str
    errors: Floats
    """The true error of each candidate."""
    best: tuple[float, float]
    """The value with the smallest error, and that error."""
    larger_is_smoother: bool


def noun_by_eye(link: str) -> str:
    """Return the name of what a class can choose by eye on a link, or "" if it has no truth."""
    try:
        return _NAMES[_setting_by_eye(_lab_of(link))][0]
    except Refusal:
        return ""


def sample_link(link: str) -> str:
    """Return a link with only its lab's settings, and without any lesson or pinned result."""
    lab = _lab_of(link)
    _setting_by_eye(lab)
    return to_query(lab)


def unseen_sample() -> str:
    """Return the link of a new sample from one of a few densities, which is chosen at random."""
    return f"?lab=density&data={random.choice(_UNSEEN)}&n=200&seed={random.randint(2, 9999)}"


@lru_cache(maxsize=_TASKS_KEPT)
def eye_task(link: str) -> EyeTask:
    """Return the task on a `sample_link`. Only simulated data have one, so it can be shared."""
    lab = _lab_of(link)
    task: EyeTask = lab.evaluator.ask(_density_task if lab.key == "density" else _smoother_task)
    return task


def _lab_of(text: str) -> Lab:
    """Return a link's lab in its first view, since another view may draw samples of its own."""
    link = Link.of(text)
    lab = lab_named(link.lab)()
    lab.apply({name: texts for name, texts in link.fields.items() if name != "show"})
    return lab


def _setting_by_eye(lab: Lab) -> str:
    if lab.key == "density" and isinstance(lab.table.truth, NormalMixture):
        return "bandwidth"
    if "smoothness_setting" in lab.evaluator.graph.stages and lab.get("true_noise"):
        setting: str = lab.get("smoothness_setting")
        if setting in _NAMES and lab.value("family") in ("auto", "gaussian"):
            return setting
    raise Refusal("Choosing by eye needs simulated data, whose true density or curve is known.")


# The next two functions read the stages of a lab, by the names of their parameters.


def _density_task(
    sample: Sample,
    column: Column,
    kernel: str,
    h_range: tuple[float, float],
    truth: NormalMixture,
    truth_line: Line,
    best: BestBandwidth,
) -> EyeTask:
    def curve(h: float) -> tuple[Floats, Floats]:
        density = engine.kde(sample, h, kernel)
        return density.grid, density.curve

    candidates = _rounded(np.geomspace(*h_range, _CANDIDATES))
    low, high = sample.extent.whole
    x = column_axis(column, [low - (high - low) / 12, high + (high - low) / 12])
    # One height for every h, because a moving axis would hide how the peaks rise and fall.
    y = Axis("Density", 0, 1.1 * curve(candidates[_CANDIDATES // 3])[1].max(), fixed=True)
    drawn = sample.ordered[evenly_picked(sample.n, _MOST_DRAWN)]
    rug = Segments(theme.DATA, drawn, 0, drawn, y.high / 25, label=f"{sample.n:,} observations")
    sketch = Sketch(*_NAMES["bandwidth"], "Density estimate", candidates, x, y, rug, curve)
    errors = engine.integrated_risk(truth, sample.n, candidates, kernel).mise
    return EyeTask(sketch, truth_line, "MISE", errors, (best.bandwidth, best.mise), True)


def _smoother_task(
    pairs: Pairs,
    response: Floats,
    model: Model,
    smoother: Tunable,
    smoothness_setting: str,
    truth: KnownCurve,
    true_noise: Noise,
) -> EyeTask:
    def curve(value: float) -> tuple[Floats, Floats]:
        traced = engine.trace(model.fit(smoother.with_value(value)))
        return traced.x, traced.y

    def df_and_error(value: float) -> tuple[float, float]:
        try:
            bound = smoother.with_value(value).bind(sample)
            return bound.df, sum(engine.mean_risk(bound, truth, true_noise))
        except Refusal:
            return np.nan, np.nan

    sample = pairs.sample
    sweep = engine.risk_sweep(smoother, sample, truth, true_noise)
    candidates = _rounded(smoother.swept(sample))
    df, errors = np.transpose([df_and_error(value) for value in candidates])
    candidates, df, errors = (each[np.isfinite(errors)] for each in (candidates, df, errors))
    if len(candidates) < 2:
        raise Refusal("This sample is too small for choosing by eye. Raise its size n.")
    least, value = min(
        (sweep.mse[sweep.best], sweep.values[sweep.best]), *zip(errors, candidates, strict=True)
    )

    x, y = column_axis(pairs.x, pairs.x_range), Axis(pairs.y.label, *limits(pairs.y_range))
    drawn, label = evenly_picked(sample.n, _MOST_DRAWN), f"{sample.n:,} observations"
    points = Points(
        theme.DATA, sample.x[drawn], response[drawn], *point_look(len(drawn)), label=label
    )
    sketch = Sketch(*_NAMES[smoothness_setting], "Fitted curve", candidates, x, y, points, curve)
    grid = np.linspace(*sample.extent.whole, 300)
    truth_line = Line(theme.TRUTH, grid, truth(grid), label="True curve")
    return EyeTask(sketch, truth_line, "MSE", errors, (value, least), df[-1] < df[0])


def _rounded(values: Floats) -> Floats:
    """Round to three digits, so that the value which a student reads is the one in use."""
    return np.unique([float(f"{value:.3g}") for value in values])
