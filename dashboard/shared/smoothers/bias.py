"""Exact bias and variance against a known curve: along x, and against the parameter."""

import numpy as np

from .... import engine
from ....engine import Fit, Noise, Sample, Tunable
from ....engine.demos import KnownCurve, PointwiseRisk, RiskSweep
from ...core.formatting import format_df, format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import closed_band
from ...plots.marks import Axis, Band, Line, Mark, Plot, Points, Rules, from_zero, limits
from .drawing import SmoothnessAxis
from .pairs import Pairs
from .wording import need_of_a_truth, risk_words

TITLE = "Bias–variance"
LEAD = (
    "More smoothing lowers the variance and raises the bias. The true curve is known here, so both "
    "can be computed."
)

_POINTS = 200
_LAYOUT = '"fit fit" 6fr "along against" 5fr / 1fr 1fr'
_FORMULA = (
    r"\mathrm{bias} = \sum_i \ell_i(x) f(x_i) - f(x) \qquad "
    r"\mathrm{MSE} = \mathrm{bias}^2 + \mathrm{variance} = "
    r"\mathrm{bias}^2 + \boldsymbol\ell^{\top} C\, \boldsymbol\ell, \quad "
    r"C = \text{the covariance of the noise}"
)


def requirement(truth: KnownCurve | None, family: str) -> str:
    return need_of_a_truth(TITLE, truth, family)


def risk(fit: Fit, sample: Sample, truth: KnownCurve, true_noise: Noise) -> PointwiseRisk:
    return fit.smoother.risk(truth, true_noise, np.linspace(*sample.extent.whole, _POINTS))


def mean_risk(fit: Fit, truth: KnownCurve, true_noise: Noise) -> tuple[float, float]:
    """Return the squared bias and the variance, each averaged over the observations."""
    return engine.mean_risk(fit.smoother, truth, true_noise)


def risk_sweep(
    smoother: Tunable, sample: Sample, truth: KnownCurve, true_noise: Noise
) -> RiskSweep:
    return engine.risk_sweep(smoother, sample, truth, true_noise)


def sweep(
    risk_sweep: RiskSweep,
    is_on_the_sweep: bool,
    tuned: Tunable,
    fit: Fit,
    mean_risk: tuple[float, float],
) -> RiskSweep:
    """Add the current fit to the sweep, so that the lowest error is never above that fit's."""
    return risk_sweep.including(tuned.value, fit.df, mean_risk) if is_on_the_sweep else risk_sweep


def underlay(underlay: list[Mark], risk: PointwiseRisk) -> list[Mark]:
    spread = closed_band(risk.at, *risk.band)
    return [*underlay, Band(theme.SPREAD, *spread, label="Expected fit ± 1 SD")]


def overlay(risk: PointwiseRisk) -> list[Mark]:
    return [Line(theme.BIAS, risk.at, risk.mean, label="Expected fit")]


def view(
    fit_plot: Plot, risk: PointwiseRisk, sweep: RiskSweep, sweep_plot: Plot, reading: str
) -> View:
    marks = [
        Band(theme.BIAS, *closed_band(risk.at, 0, risk.squared_bias)),
        Band(theme.VARIANCE, *closed_band(risk.at, 0, risk.variance)),
        Line(theme.ASYMPTOTIC, risk.at, risk.mse, label="MSE"),
        Line(theme.BIAS, risk.at, risk.squared_bias, label="Bias²"),
        Line(theme.VARIANCE, risk.at, risk.variance, label="Variance"),
    ]
    y = Axis("Squared error", *from_zero(risk.mse, 2 * sweep.mse[sweep.best]))
    along = Plot("along", "Error at each x", fit_plot.x, y, marks)
    return View([fit_plot, along, sweep_plot], _LAYOUT, reading, _FORMULA, main="against")


def reading(mean_risk: tuple[float, float], sweep: RiskSweep, is_on_the_sweep: bool) -> str:
    own = "The fit is undefined at some x, so its mean squared error (MSE) cannot be computed."
    if np.isfinite(mean_risk[0]):
        mse, squared_bias, variance = map(format_significant, (sum(mean_risk), *mean_risk))
        own = (
            f"The mean squared error (MSE) of this fit is {mse}, averaged over the observations. "
            f"It is the sum of the squared bias, {squared_bias}, and the variance, {variance}."
        )
    lowest = "The lowest" if is_on_the_sweep else "With automatically placed knots, the lowest"
    return (
        f"{own} {lowest} MSE is {format_significant(sweep.mse[sweep.best])}, at "
        f"{format_df(sweep.df[sweep.best])} degrees of freedom."
    )


def sweep_plot(
    sweep: RiskSweep, mean_risk: tuple[float, float], smoothness_axis: SmoothnessAxis
) -> Plot:
    places, now = smoothness_axis.places(sweep.values, sweep.df), smoothness_axis.now
    # Without noise there is no variance, and a log axis has no place for 0.
    floor = 1e-9 * np.nanmax(sweep.mse)
    squared_bias, variance, mse = np.maximum([sweep.squared_bias, sweep.variance, sweep.mse], floor)
    least = mse[sweep.best]
    marks = [
        Line(theme.BIAS, places, squared_bias, label="Bias²"),
        Line(theme.VARIANCE, places, variance, label="Variance"),
        Line(theme.CRITERION, places, mse, label="MSE"),
        Points(theme.CRITERION, places[sweep.best], least),
        Rules(theme.PROBE, now, label="Current"),
        Points(theme.PICKED, now, max(sum(mean_risk), floor), size=11),
    ]
    x = smoothness_axis.around(places)
    y = Axis("Average error", *limits(least / 15, np.minimum(mse, 1e4 * least), log=True), "log")
    return Plot("against", "Error against smoothness", x, y, marks, smoothness_axis.setting)


def results(
    results: Results,
    risk: PointwiseRisk,
    mean_risk: tuple[float, float],
    sweep: RiskSweep,
    smoother: Tunable,
) -> Results:
    errors = {
        "mse": sum(mean_risk),
        "squared_bias": mean_risk[0],
        "variance": mean_risk[1],
        "least": {"df": sweep.df[sweep.best], "mse": sweep.mse[sweep.best]},
        "curve": {"x": risk.at, "truth": risk.truth, "bias": risk.bias, "variance": risk.variance},
        "mse_curve": {smoother.parameter: sweep.values, "df": sweep.df, "mse": sweep.mse},
    }
    return results | {"risk": errors}


def methods(methods: str, sample: Sample) -> str:
    return paragraph(methods, risk_words(sample))


def exports(
    exports: list[ExportedTable],
    pairs: Pairs,
    risk: PointwiseRisk,
    sweep: RiskSweep,
    smoother: Tunable,
) -> list[ExportedTable]:
    along = {"Truth": risk.truth, "Mean curve": risk.mean, "Bias": risk.bias}
    along |= {"Variance": risk.variance, "MSE": risk.mse}
    against = {smoother.label: sweep.values, "df": sweep.df, "Bias²": sweep.squared_bias}
    against |= {"Variance": sweep.variance, "MSE": sweep.mse}
    return [
        *exports,
        ExportedTable("risk", "Error at each x", [pairs.x_column(risk.at), *along.items()]),
        ExportedTable("mean_risk", "Average error against smoothness", [*against.items()]),
    ]
