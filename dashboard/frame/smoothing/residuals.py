"""What the fit leaves: residuals against x, their distribution and their autocorrelation."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import Refusal
from ...plots import theme
from ...plots.arranging import scatter
from ...plots.marks import Axis, Band, Bars, Levels, Line, Plot, Points, limits
from ..caching import cached_on
from ..far_values import stretch
from ..named_views import NamedView
from ..view import View
from ..words import decimal, figure, percent
from .lab import TunedLab

_FORMULA = (
    r"r_i = y_i - \hat f(x_i) \qquad \hat\sigma^2 = "
    r"\dfrac{\sum_i w_i r_i^2}{n - 2 \operatorname{tr} S + \operatorname{tr} S^{\top} S}"
)


@cached_on("result")
def _left(lab: TunedLab) -> tuple[engine.Sample, engine.NormalQuantiles, engine.Autocorrelation]:
    fit = lab.result
    if np.isnan(fit.residuals).any() or np.ptp(fit.residuals) <= 1e-9 * np.ptp(fit.y):
        raise Refusal("The curve passes through every row, and leaves no residuals. Smooth more.")
    residuals = engine.Sample(fit.weighted_residuals, name="residuals")
    return residuals, engine.normal_quantiles(residuals), engine.autocorrelation(fit)


def _draw(lab: TunedLab) -> View:
    (residuals, quantiles, serial), sample = _left(lab), lab.pairs.sample
    grid = np.linspace(*sample.extent.whole, 200)
    reach, shown = 2 * lab.around_fit.sd(grid), stretch(residuals.extent, lab.far)
    y = Axis(
        "Residual" if (sample.weights == 1).all() else "Residual × √weight",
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
    lags = Axis("Lag, in values of x", 0.3, serial.lags[-1] + 0.7)
    stems = [
        Band(theme.VARIANCE, [lags.low, lags.high], -serial.bound, serial.bound, label="Chance"),
        Bars(theme.ESTIMATE, serial.lags - 0.3, 0, serial.lags + 0.3, serial.values),
    ]
    heights = Axis("Correlation", *limits(serial.values, -2 * serial.bound, 2 * serial.bound))
    plots = [
        lab.banded_plot(),
        Plot("along", "Residuals", lab.x_axis(), y, along),
        Plot(
            "shape", "Normal QQ plot", Axis("Normal quantile", *limits(quantiles.normal)), y, shape
        ),
        Plot("serial", "Autocorrelation", lags, heights, stems),
    ]
    reading = (
        f"The curve has R² = {percent(lab.result.r_squared)} and leaves σ = "
        f"{figure(lab.result.sigma)}. Neighbouring residuals have a correlation of "
        f"{decimal(serial.values[0])}, which smoothing more would raise. {lab.noise_reading()}"
    )
    formula = _FORMULA if sample.is_weighted else _FORMULA.replace("w_i ", "")
    return View(plots, '"fit shape" 1fr "along serial" 1fr / 3fr 2fr', reading, formula)


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    serial = _left(lab)[2]
    return {
        "residuals": lab.pairs.sample.as_given(lab.result.residuals),
        "autocorrelation": {
            "lag": serial.lags,
            "correlation": serial.values,
            "bound": serial.bound,
        },
    }


VIEW = NamedView(
    "Residuals",
    "What the fit leaves should show no trend; its spread and its runs tell what the noise is "
    "like.",
    (),
    _draw,
    _numbers,
)
