"""Choosing and estimating the noise model from the data."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices
from ..errors import Refusal, quoted, require_choice
from ..sample import Column, Sample
from .model import NOISE_KINDS, Noise
from .serial import fit_serial, seems_serial
from .trend import Correlation, Trend, TrendFit
from .varying import fit_variance

FEWEST_FOR_A_TREND, _FEWEST_FOR_SERIAL, FEWEST_TO_CHOOSE = 8, 15, 30
# The gain in deviance at which serial noise is believed: the 99.9% point of chi-square.
_CONVINCING = 10.8
# Residuals under this share of y's variance about its line are the trend's own rounding, not noise.
_NO_NOISE = 1e-6


def estimate_noise(x: Column, y: ArrayLike, kind: str = "auto") -> Noise:
    """The noise of y around a smooth trend in x, as one of `NOISE_KINDS`.

    `auto` takes serial noise if neighbours' residuals go together and the likelihood agrees; else
    varying noise if BIC prefers it; else constant noise.
    """
    require_choice("noise model", kind, ("auto", *NOISE_KINDS))
    sample, response = Sample.of(x).paired_with(y)
    cells, off_line = sample.cells, _less_its_line(sample, response)
    scale = float(np.std(off_line)) or 1.0
    z = off_line / scale
    means = cells.sums(sample.weights * z) / cells.mass
    if kind == "serial" and len(cells) < _FEWEST_FOR_SERIAL:
        raise Refusal(
            f"Serial noise takes {_FEWEST_FOR_SERIAL} distinct values of {quoted(sample.name)} to "
            "measure. Choose another noise model."
        )

    has_trend = len(cells) >= FEWEST_FOR_A_TREND and np.ptp(means) > 0
    residuals, used = z - means[cells.of_row], float(len(cells))
    if has_trend:
        trend, own = Trend(cells, means), cells.mass.mean() / cells.mass
        plain = trend.fit(Correlation(np.zeros(len(cells) - 1), 0.0, own))
        residuals, used = z - trend.predict(plain, sample.values)[sample.place], plain.df
    elif used >= sample.n:
        residuals, used = z, 2.0
    squares, df = sample.weights * residuals**2, max(sample.n - used, 1.0)
    variance = float(squares.sum() / df)
    constant = Noise("constant", cells, np.full(len(cells), variance * scale**2), df)
    is_silent = variance < _NO_NOISE * sample.weights.mean() or scale < 1e-9 * np.std(response)
    if (
        kind == "constant"
        or not variance
        or (kind == "auto" and (is_silent or sample.n < FEWEST_TO_CHOOSE))
    ):
        return constant

    if has_trend and kind != "varying" and len(cells) >= _FEWEST_FOR_SERIAL:
        by_value = sample.means(residuals)
        if kind == "serial" or seems_serial(by_value):
            serial = fit_serial(trend, cells)
            # Pooled cells can hide a short correlation that the rows themselves have shown.
            if (
                kind == "serial"
                or cells.sizes.max() > 1
                or serial.deviance < plain.deviance - _CONVINCING
            ):
                return _serial(sample, z, trend, serial, scale)

    rows = np.bincount(cells.of_row).astype(np.float64)
    kurtosis = _local_kurtosis(squares[_along_x(sample, response)])
    variances, size, is_better = fit_variance(cells.sums(squares) / rows, rows, kurtosis)
    if not (is_better or kind == "varying"):
        return constant
    return Noise("varying", cells, variances * sample.n / df * scale**2, max(df / size, 1))


def _less_its_line(sample: Sample, y: Floats) -> Floats:
    """So that a steep trend cannot make the noise look like rounding."""
    t, level = (v - np.average(v, weights=sample.weights) for v in (sample.x, y - np.median(y)))
    return level - t * (sample.weights * t @ level) / (sample.weights @ t**2)


def _along_x(sample: Sample, y: Floats) -> Indices:
    """Tied rows come in a random order, which is the same however the table was sorted."""
    if len(sample.values) == sample.n:
        return sample.order
    shuffled = np.lexsort((y, sample.weights, sample.x))[
        np.random.RandomState(0).permutation(sample.n)
    ]
    return shuffled[np.argsort(sample.place[shuffled], kind="stable")]


def _local_kurtosis(squares: Floats) -> float:
    """Each squared residual against its neighbour's, so that a changing size is no heavy tail."""
    beside = max(float(np.mean(squares[1:] * squares[:-1])), 1e-300)
    return min(float(np.mean(squares**2)) / beside, len(squares))


def _serial(sample: Sample, z: Floats, trend: Trend, fit: TrendFit, scale: float) -> Noise:
    cells, covariance = sample.cells, fit.variance * fit.correlation.matrix()
    residuals = z - trend.predict(fit, sample.values)[sample.place]
    within = residuals - (cells.sums(sample.weights * residuals) / cells.mass)[cells.of_row]
    variance = (cells.mass @ covariance.diagonal() + sample.weights @ within**2) / sample.n
    if cells.sizes.max() > 1:
        by_value = sample.means(residuals)
        lag_one = float(by_value[1:] @ by_value[:-1]) / max(float(by_value @ by_value), 1e-300)
    else:  # residuals understate it, since the trend takes some of the noise
        lag_one = float(covariance.diagonal(1).mean() / covariance.diagonal().mean())
    # The size of a mean's error is known less well than a row's: correlation has to be measured.
    independent_cells = covariance.trace() ** 2 / (covariance**2).sum()
    df = max((independent_cells - fit.df) / 4, 3.0)
    variances = np.full(len(cells), variance * scale**2)
    return Noise("serial", cells, variances, df, covariance * scale**2, lag_one)
