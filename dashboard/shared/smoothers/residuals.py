"""The residuals of the fit: their plot against x, their distribution and their autocorrelation."""

import numpy as np

from .... import engine
from ....engine import Fit, Model, Refusal, Sample
from ....engine.arrays import Indices
from ....engine.results import Autocorrelation
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Bars, Levels, Line, Plot, limits
from ..far_values import stretch
from ..quantile_points import quantile_points
from .marks import scatter
from .pairs import Pairs

TITLE = "Residuals"
LEAD = (
    "The residuals check the model. Look for a trend, a changing spread, non-normality or "
    "correlation between neighbours."
)

_FORMULA = (
    r"r_i = y_i - \hat f(x_i) \qquad \hat\sigma^2 = "
    r"\dfrac{\sum_i w_i r_i^2}{n - 2 \operatorname{tr} S + \operatorname{tr} S^{\top} S}"
)
_PEARSON = (
    r"r_i = \dfrac{y_i - \hat\mu_i}{\sqrt{V(\hat\mu_i)}}, \quad V = \text{the variance function}"
)


def weighted_residuals(fit: Fit) -> Sample:
    if np.isnan(fit.residuals).any():
        raise Refusal(
            "The fit is undefined at some observations, so they have no residual. Increase the "
            "smoothing."
        )
    if np.ptp(fit.residuals) <= 1e-9 * np.ptp(fit.y):
        raise Refusal(
            "The curve passes through every observation, so all the residuals are 0. Increase the "
            "smoothing."
        )
    return Sample(fit.weighted_residuals, name="residuals")


def autocorrelation(fit: Fit) -> Autocorrelation:
    """Return the autocorrelation of the residuals, or refuse if x has too few values."""
    return engine.autocorrelation(fit)


def residual_plots(
    pairs: Pairs,
    model: Model,
    weighted_residuals: Sample,
    x_axis: Axis,
    row_numbers: Indices,
    scattered: Indices,
) -> list[Plot]:
    sample, residuals, far = pairs.sample, weighted_residuals, pairs.shows_outliers
    grid = np.linspace(*sample.extent.whole, 200)
    reach, shown = 2 * model.noise.sd(grid), stretch(residuals.extent, far)
    name = "Residual" if (sample.weights == 1).all() else "Residual × √weight"
    y = Axis(
        name if model.is_gaussian else "Pearson residual",
        *limits(shown, np.negative(shown) / 2, np.minimum(reach, np.ptp(shown)) * [[-1], [1]]),
    )
    along = [
        Band(theme.VARIANCE, grid, -reach, reach, label="± 2 SD of the noise"),
        Levels(theme.GUIDE, 0),
        scatter(sample.x, residuals.x, row_numbers, scattered),
    ]
    quantiles = engine.normal_quantiles(residuals)
    shape = [
        Line(
            theme.RIVAL,
            quantiles.normal[[0, -1]],
            quantiles.line[[0, -1]],
            label="Normal distribution",
        ),
        quantile_points(theme.DATA, residuals, quantiles, row_numbers),
    ]
    normal = Axis("Normal quantile", *limits(quantiles.normal))
    return [
        Plot("along", "Residuals against x", x_axis, y, along),
        Plot("shape", "Normal QQ plot", normal, y, shape),
    ]


def view(
    residual_plots: list[Plot],
    fit_plot: Plot,
    model: Model,
    fit: Fit,
    model_reading: str,
    autocorrelation: Autocorrelation | None = None,
) -> View:
    plots = [fit_plot, *residual_plots]
    reading = f"The fit has R² = {format_percent(fit.r_squared)}"
    if model.is_gaussian:
        reading += f" and a residual standard deviation of {format_significant(fit.sigma)}."
        formula = _FORMULA if model.sample.is_weighted else _FORMULA.replace("w_i ", "")
    else:
        reading += ". The family is not Gaussian, so the residuals need not look normal."
        formula = _PEARSON
    if autocorrelation:
        plots.append(_autocorrelation_plot(autocorrelation))
        lag_one = format_decimal(autocorrelation.values[0])
        reading += f" Neighbouring residuals have a correlation of {lag_one}."
    layout = f'"fit shape" 1fr "along {plots[-1].name}" 1fr / 3fr 2fr'
    return View(plots, layout, f"{reading} {model_reading}", formula, main="along")


def _autocorrelation_plot(serial: Autocorrelation) -> Plot:
    lags = Axis("Lag (in order of x)", 0.3, serial.lags[-1] + 0.7)
    chance = "95% range if independent"
    stems = [
        Band(theme.VARIANCE, [lags.low, lags.high], -serial.bound, serial.bound, label=chance),
        Bars(theme.ESTIMATE, serial.lags - 0.3, 0, serial.lags + 0.3, serial.values),
    ]
    heights = Axis("Correlation", *limits(serial.values, -2 * serial.bound, 2 * serial.bound))
    return Plot("serial", "Autocorrelation", lags, heights, stems)


def results(
    results: Results, model: Model, fit: Fit, autocorrelation: Autocorrelation | None = None
) -> Results:
    residuals = fit.residuals if model.is_gaussian else fit.weighted_residuals
    results = results | {"residuals": model.sample.as_given(residuals)}
    if autocorrelation:
        results["autocorrelation"] = {
            "lag": autocorrelation.lags,
            "correlation": autocorrelation.values,
            "bound": autocorrelation.bound,
        }
    return results


def assumptions(noise_methods: str) -> str:
    return noise_methods


def methods(
    methods: str,
    model: Model,
    has_weights: bool,
    sigma: float | None = None,
    autocorrelation: Autocorrelation | None = None,
) -> str:
    plotted = "The Pearson residuals were plotted"
    if model.is_gaussian:
        size = "undefined" if sigma is None else format_significant(sigma, 4)
        scaled = "multiplied by the square roots of their weights, and " if has_weights else ""
        plotted = (
            f"The residual standard deviation was {size}, with the divisor n − 2 tr S + tr S′S. "
            f"The residuals were {scaled}plotted"
        )
    has_ties = len(model.sample.values) < model.sample.n
    tied = ", after averaging the residuals at each tied x" if has_ties else ""
    return paragraph(
        methods,
        f"{plotted} against x and against normal quantiles.",
        f"Their autocorrelation was computed in order of x{tied}." if autocorrelation else "",
    )


def exports(
    exports: list[ExportedTable], autocorrelation: Autocorrelation | None = None
) -> list[ExportedTable]:
    if not autocorrelation:
        return exports
    columns = [("Lag", autocorrelation.lags), ("Correlation", autocorrelation.values)]
    return [*exports, ExportedTable("autocorrelation", "Autocorrelation of the residuals", columns)]
