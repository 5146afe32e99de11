"""Choosing and estimating the noise model from the data."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import Refusal, quoted, require_choice
from ..sample import Column, Sample
from .model import NOISE_KINDS, Noise
from .serial import fit_serial, seems_serial
from .trend import Correlation, Trend, TrendFit
from .varying import FEWEST_TO_CHOOSE, fit_variance, independent_noise, local_kurtosis

FEWEST_FOR_A_TREND, FEWEST_FOR_SERIAL = 8, 15
# The gain in deviance at which serial noise is believed: the 99.9% point of chi-square.
_CONVINCING = 10.8
_SUSPECT_DF = 15
# Residuals under this share of y's variance about its line are the trend's own rounding, not noise.
_NO_NOISE = 1e-6


def estimate_noise(x: Column, y: ArrayLike, kind: str = "auto") -> Noise:
    """Estimate the noise of y around a smooth trend in x, as one of `NOISE_KINDS`.

    With `auto` the noise is serial if neighbours' residuals go together and the likelihood agrees,
    and it varies in size if BIC prefers that. It can be both.
    """
    return noise_in_rows(*Sample.of(x).paired_with(y), kind)


def noise_in_rows(sample: Sample, y: Floats, kind: str = "auto", *, may_vary: bool = True) -> Noise:
    """Estimate the noise in the rows used. Unless it `may_vary`, `auto` has constant variance."""
    require_choice("noise model", kind, ("auto", *NOISE_KINDS))
    cells, off_line = sample.cells, _detrended(sample, y)
    is_auto, is_serial = kind == "auto", kind.startswith("serial")
    if is_serial and len(cells) < FEWEST_FOR_SERIAL:
        raise Refusal(
            f"Serial correlation can be estimated only from {FEWEST_FOR_SERIAL} or more distinct "
            f"values of {quoted(sample.name)}. Choose another noise model."
        )
    scale = float(np.std(off_line)) or 1.0
    z = off_line / scale
    means = cells.sums(sample.weights * z) / cells.mass

    trend, residuals, used = None, z - means[cells.of_row], float(len(cells))
    if len(cells) >= FEWEST_FOR_A_TREND and np.ptp(means) > 0:
        trend = Trend(cells, means)
        plain = trend.fit(Correlation.none(cells))
        residuals, used = _trend_residuals(trend, plain, sample, z), plain.df
    elif used >= sample.n:
        residuals, used = z, 2.0

    noise = independent_noise(sample, residuals, used, varies=False)
    is_silent = noise.variance[0] < _NO_NOISE * sample.weights.mean() or scale < 1e-9 * np.std(y)
    if not noise.variance[0] or (is_auto and (is_silent or sample.n < FEWEST_TO_CHOOSE)):
        return noise.scaled(scale**2)
    varies = None if is_auto and may_vary else kind.endswith("varying")
    if varies is not False:
        noise = independent_noise(sample, residuals, used, varies=varies)

    if trend and len(cells) >= FEWEST_FOR_SERIAL and (is_auto or is_serial):
        sizes = np.sqrt(noise.variance / noise.variance.mean())
        by_value = sample.means(residuals) * np.sqrt(sample.mass) / sizes.repeat(cells.sizes)
        is_seen = seems_serial(by_value)
        # The independent noise of counts hides a correlation, which a rough trend then follows.
        if is_serial or is_seen or (not may_vary and used > _SUSPECT_DF):
            serial = fit_serial(trend, cells, sizes)
            gain = trend.fit(Correlation.none(cells, sizes)).deviance - serial.deviance
            # Pooled cells can hide a short correlation that the rows themselves have shown.
            if is_serial or (cells.sizes.max() > 1 and is_seen) or gain > _CONVINCING:
                noise = _serial(sample, z, trend, serial, varies)
    return noise.scaled(scale**2)


def _detrended(sample: Sample, y: Floats) -> Floats:
    """Remove a linear trend, which could make the noise look as small as rounding error."""
    t, level = (v - np.average(v, weights=sample.weights) for v in (sample.x, y - np.median(y)))
    return level - t * (sample.weights * t @ level) / (sample.weights @ t**2)


def _trend_residuals(trend: Trend, fit: TrendFit, sample: Sample, z: Floats) -> Floats:
    return z - sample.at_rows(trend.predict(fit, sample.values))


def _resized(
    sample: Sample, z: Floats, trend: Trend, fit: TrendFit, varies: bool | None
) -> tuple[TrendFit, int]:
    """Return the serial fit with its variance estimated again, and that variance's parameter count.

    Runs of large residuals look like a change in size, so it is judged by the innovations: the part
    of each residual that the one before does not predict.
    """
    cells, before = sample.cells, fit.correlation.sizes
    if varies is False:
        return fit, 1
    means = cells.sums(sample.weights * _trend_residuals(trend, fit, sample, z)) / cells.mass
    squares = (before * fit.correlation.whitened(means[:, None])[0][:, 0]) ** 2
    variances, count, is_better = fit_variance(
        squares, np.ones(len(cells)), local_kurtosis(squares)
    )
    if not (is_better or varies):
        return fit_serial(trend, cells, np.ones(len(cells))) if np.ptp(before) else fit, 1
    return fit_serial(trend, cells, np.sqrt(variances / variances.mean())), count


def _serial(sample: Sample, z: Floats, trend: Trend, fit: TrendFit, varies: bool | None) -> Noise:
    fit, parameters = _resized(sample, z, trend, fit, varies)
    cells, sizes = sample.cells, fit.correlation.sizes
    covariance = fit.variance * fit.correlation.matrix()
    even = covariance / np.outer(sizes, sizes)
    residuals = _trend_residuals(trend, fit, sample, z) / sizes[cells.of_row]
    within = residuals - (cells.sums(sample.weights * residuals) / cells.mass)[cells.of_row]
    variance = (cells.mass @ even.diagonal() + sample.weights @ within**2) / sample.n
    if cells.sizes.max() > 1:
        by_value = sample.means(residuals)
        lag_one = float(by_value[1:] @ by_value[:-1]) / max(float(by_value @ by_value), 1e-300)
    else:  # residuals understate it, since the trend takes some of the noise
        lag_one = float(even.diagonal(1).mean() / even.diagonal().mean())
    # The size of a mean's error is known less well than a row's: correlation has to be measured.
    independent_cells = even.trace() ** 2 / (even**2).sum()
    df = max(min((independent_cells - fit.df) / 4, len(cells) / parameters), 3.0)
    kind = "serial" if parameters == 1 else "serial-varying"
    return Noise(kind, cells, variance * sizes**2, df, covariance, lag_one)
