"""What the fit leaves: residuals against x, their distribution and their autocorrelation."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from .... import engine
from ....engine import Refusal
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import scatter
from ...plots.marks import Axis, Band, Bars, Levels, Line, Plot, Points, limits
from ..far_values import stretch
from .lab import TunedLab

_FORMULA = (
    r"r_i = y_i - \hat f(x_i) \qquad \hat\sigma^2 = "
    r"\dfrac{\sum_i w_i r_i^2}{n - 2 \operatorname{tr} S + \operatorname{tr} S^{\top} S}"
)
_PEARSON = (
    r"r_i = \dfrac{y_i - \hat\mu_i}{\sqrt{V(\hat\mu_i)}}, \quad V = \text{the variance function}"
)


@cached_on("result")
def _left(lab: TunedLab) -> tuple[engine.Sample, engine.results.NormalQuantiles]:
    fit = lab.result
    if np.isnan(fit.residuals).any():
        raise Refusal("The fit is undefined at some rows, so they have no residual. Smooth more.")
    if np.ptp(fit.residuals) <= 1e-9 * np.ptp(fit.y):
        raise Refusal("The curve passes through every row, and leaves no residuals. Smooth more.")
    residuals = engine.Sample(fit.weighted_residuals, name="residuals")
    return residuals, engine.normal_quantiles(residuals)


@cached_on("result")
def autocorrelation_of(lab: TunedLab) -> engine.results.Autocorrelation | None:
    """Unless x has too few values to measure it."""
    with suppress(Refusal):
        return engine.autocorrelation(lab.result)
    return None


def _draw(lab: TunedLab) -> View:
    (residuals, quantiles), sample, is_gaussian = (
        _left(lab),
        lab.pairs.sample,
        lab.model.is_gaussian,
    )
    grid = np.linspace(*sample.extent.whole, 200)
    reach, shown = 2 * lab.model.noise.sd(grid), stretch(residuals.extent, lab.far)
    name = "Residual" if (sample.weights == 1).all() else "Residual × √weight"
    y = Axis(
        name if is_gaussian else "Pearson residual",
        *limits(shown, np.negative(shown) / 2, np.minimum(reach, np.ptp(shown)) * [[-1], [1]]),
    )
    along = [
        Band(theme.VARIANCE, grid, -reach, reach, label="± 2 sd of the noise model"),
        Levels(theme.GUIDE, 0),
        scatter(sample.x, residuals.x, (sample.extent, residuals.extent), far=lab.far),
    ]
    shape = [
        Line(theme.RIVAL, quantiles.normal[[0, -1]], quantiles.line[[0, -1]], label="A normal"),
        Points(theme.DATA, quantiles.normal, quantiles.observed, 5, 0.65),
    ]
    plots = [
        lab.banded_plot(),
        Plot("along", "Residuals", lab.x_axis(), y, along),
        Plot(
            "shape", "Normal QQ plot", Axis("Normal quantile", *limits(quantiles.normal)), y, shape
        ),
    ]
    reading = f"The curve has R² = {format_percent(lab.result.r_squared)}"
    if is_gaussian:
        reading += f" and leaves σ = {format_significant(lab.result.sigma)}."
        formula = _FORMULA if sample.is_weighted else _FORMULA.replace("w_i ", "")
    else:
        reading += ". In this family, the residuals need not look normal."
        formula = _PEARSON
    corner = "shape"
    if serial := autocorrelation_of(lab):
        plots.append(_serial_plot(serial))
        reading += (
            f" Neighbouring residuals have a correlation of {format_decimal(serial.values[0])}."
        )
        corner = "serial"
    layout = f'"fit shape" 1fr "along {corner}" 1fr / 3fr 2fr'
    return View(plots, layout, f"{reading} {lab.model_reading()}", formula)


def _serial_plot(serial: engine.results.Autocorrelation) -> Plot:
    lags = Axis("Lag, in values of x", 0.3, serial.lags[-1] + 0.7)
    stems = [
        Band(theme.VARIANCE, [lags.low, lags.high], -serial.bound, serial.bound, label="Chance"),
        Bars(theme.ESTIMATE, serial.lags - 0.3, 0, serial.lags + 0.3, serial.values),
    ]
    heights = Axis("Correlation", *limits(serial.values, -2 * serial.bound, 2 * serial.bound))
    return Plot("serial", "Autocorrelation", lags, heights, stems)


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    residuals = lab.result.residuals if lab.model.is_gaussian else _left(lab)[0].x
    numbers: dict[str, object] = {"residuals": lab.pairs.sample.as_given(residuals)}
    if serial := autocorrelation_of(lab):
        found = {"lag": serial.lags, "correlation": serial.values, "bound": serial.bound}
        numbers["autocorrelation"] = found
    return numbers


VIEW = NamedView(
    "Residuals",
    "What the fit leaves should show no trend; its spread and its runs tell what the noise is "
    "like.",
    (),
    _draw,
    _numbers,
)
