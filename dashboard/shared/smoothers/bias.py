"""Exact bias and variance against a known curve: along x, and against the parameter."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ...core.caching import cached_on
from ...core.formatting import format_df, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import closed_band
from ...plots.marks import Axis, Band, Line, Plot, Points, Rules, from_zero, limits
from .lab import TunedLab
from .plots import along_parameter

POINTS = 200
_FORMULA = (
    r"\mathrm{bias} = \sum_i \ell_i(x) f(x_i) - f(x) \qquad "
    r"\mathrm{MSE} = \mathrm{bias}^2 + \mathrm{variance} = "
    r"\mathrm{bias}^2 + \boldsymbol\ell^{\top} C\, \boldsymbol\ell"
)


@cached_on("result")
def exact_risk(lab: TunedLab) -> tuple[engine.demos.PointwiseRisk, tuple[float, float]]:
    """Along x, and its two parts averaged over the rows."""
    smoother, truth, noise = lab.result.smoother, lab.known_truth, lab.true_noise
    grid = np.linspace(*lab.pairs.sample.extent.whole, POINTS)
    return smoother.risk(truth, noise, grid), engine.mean_risk(smoother, truth, noise)


@cached_on("pairs", "base")
def _sweep(lab: TunedLab) -> engine.demos.RiskSweep:
    return engine.risk_sweep(lab.base, lab.pairs.sample, lab.known_truth, lab.true_noise)


def is_on_the_sweep(lab: TunedLab) -> bool:
    """Knots that were placed by hand are not."""
    return lab.base.with_value(lab.tuned.value) == lab.tuned


def swept_risk(lab: TunedLab) -> engine.demos.RiskSweep:
    """With the present fit among its values, so that the least error is never above that one's."""
    if not is_on_the_sweep(lab):
        return _sweep(lab)
    return _sweep(lab).including(lab.tuned.value, lab.result.df, exact_risk(lab)[1])


def _draw(lab: TunedLab) -> View:
    (risk, (squared_bias, variance)), sweep, x = exact_risk(lab), swept_risk(lab), lab.x_axis()
    spread = Band(theme.SPREAD, *closed_band(risk.at, *risk.band), label="± 1 sd")
    mean = Line(theme.BIAS, risk.at, risk.mean, label="Mean over all noise")
    along = [
        Band(theme.BIAS, *closed_band(risk.at, 0, risk.squared_bias)),
        Band(theme.VARIANCE, *closed_band(risk.at, 0, risk.variance)),
        Line(theme.ASYMPTOTIC, risk.at, risk.mse, label="MSE"),
        Line(theme.BIAS, risk.at, risk.squared_bias, label="Bias²"),
        Line(theme.VARIANCE, risk.at, risk.variance, label="Variance"),
    ]
    y = Axis("Squared error", *from_zero(risk.mse, 2 * sweep.mse[sweep.best]))
    plots = [
        lab.banded_plot(under=[spread], over=[mean]),
        Plot("along", "Exact error along x", x, y, along),
        _sweep_plot(lab, squared_bias + variance),
    ]
    reading = "The fit is undefined at some x, so it has no mean error."
    if np.isfinite(squared_bias):
        reading = (
            f"Averaged over these x, the MSE is {format_significant(squared_bias + variance)}: "
            f"{format_significant(squared_bias)} from bias and {format_significant(variance)} from variance."
        )
    least = "The least" if is_on_the_sweep(lab) else "With knots placed by rule, the least"
    reading += (
        f" {least}, {format_significant(sweep.mse[sweep.best])}, is at {format_df(sweep.df[sweep.best])} "
        "degrees of freedom."
    )
    return View(plots, '"fit fit" 6fr "along against" 5fr / 1fr 1fr', reading, _FORMULA)


def _sweep_plot(lab: TunedLab, mse: float) -> Plot:
    sweep = swept_risk(lab)
    (places, now, x), least = along_parameter(lab, sweep.values, sweep.df), sweep.mse[sweep.best]
    # Without noise there is no variance, and a log axis has no place for 0.
    floor = 1e-9 * np.nanmax(sweep.mse)
    squared_bias, variance, total = np.maximum(
        [sweep.squared_bias, sweep.variance, sweep.mse], floor
    )
    marks = [
        Line(theme.BIAS, places, squared_bias, label="Bias²"),
        Line(theme.VARIANCE, places, variance, label="Variance"),
        Line(theme.CRITERION, places, total, label="MSE"),
        Points(theme.CRITERION, places[sweep.best], total[sweep.best]),
        Rules(theme.PROBE, now),
        Points(theme.PICKED, now, max(mse, floor), size=11),
    ]
    y = Axis(
        "Mean error",
        *limits(max(least, floor) / 15, np.minimum(total, 1e4 * total[sweep.best]), log=True),
        "log",
    )
    return Plot("against", "Error against smoothness", x, y, marks, lab.native)


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    (risk, (squared_bias, variance)), sweep = exact_risk(lab), swept_risk(lab)
    return {
        "risk": {
            "mse": squared_bias + variance,
            "squared_bias": squared_bias,
            "variance": variance,
            "least": {"df": sweep.df[sweep.best], "mse": sweep.mse[sweep.best]},
            "curve": {
                "x": risk.at,
                "truth": risk.truth,
                "bias": risk.bias,
                "variance": risk.variance,
            },
            "mse_curve": {lab.base.parameter: sweep.values, "df": sweep.df, "mse": sweep.mse},
        }
    }


VIEW = NamedView(
    "Bias",
    "Smoothing more cuts the variance and raises the bias; with the truth known, both are exact.",
    (),
    _draw,
    _numbers,
)
