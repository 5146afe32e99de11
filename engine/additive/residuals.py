"""Finding varying and serial noise in an additive model's residuals.

Quick tests pick the predictor that the noise follows. `engine.noise` then measures it along that
one, as it does for a smoother.
"""

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats, Indices
from ..distributions import Gaussian
from ..errors import Refusal
from ..noise.estimation import FEWEST_FOR_SERIAL, noise_in_rows
from ..noise.varying import FEWEST_TO_CHOOSE, independent_noise
from ..sample import Sample
from ..terms.inputs import Variable
from .dependence import SerialCells
from .fit import AdditiveFit
from .noise import AdditiveNoise

_MOST_NEIGHBOURS, _LEAST_LAG_ONE, _LEAST_Z = 5000, 0.05, 1.0
_MOST_SCREENED, _SIZE_CLASSES, _LEVEL = 50_000, 4, 0.01
# The least variance of a row, as a share of the mean. It keeps a few rows from deciding the fit.
_QUIETEST = 0.005
_PRIOR_ROWS = 3
_NO_NOISE = 1e-6


def noise_in_residuals(
    fit: AdditiveFit, kind: str, like: AdditiveNoise | None = None
) -> AdditiveNoise:
    """The noise around a fit, as `auto` or one of `NOISE_KINDS`.

    With `like`, it follows the same predictors as that earlier estimate.
    """
    is_auto = kind == "auto"
    is_hopeless = fit.inputs.n < FEWEST_TO_CHOOSE or fit.explained > 1 - _NO_NOISE
    if kind == "constant" or (is_auto and is_hopeless) or not fit.deviance:
        return AdditiveNoise()
    residuals, weights = fit.working
    weights = weights if fit.noise.weights is None else weights / fit.noise.weights
    pearson = np.sqrt(weights) * residuals

    # The other families say themselves how the variance follows the mean.
    may_vary = isinstance(fit.distribution, Gaussian) or not is_auto
    if is_auto or kind.startswith("serial"):
        along = like.serial_along if like else _serial_predictor(fit, pearson, is_asked=not is_auto)
        if along and (found := _serial(fit, along, pearson, weights, kind, may_vary=may_vary)):
            return found
    if may_vary and kind in ("auto", "varying"):
        axes = [like.varies_with] if like else _size_axes(fit, pearson, is_asked=not is_auto)
        if axes:
            return _varying(fit, pearson, axes[0], is_asked=not is_auto)
    return AdditiveNoise()


def _serial(
    fit: AdditiveFit, along: str, pearson: Floats, weights: Floats, kind: str, *, may_vary: bool
) -> AdditiveNoise | None:
    """Serial noise along a predictor, whose size may follow it too; or None, if it is not there."""
    # The term goes back in, since it may have taken up part of the noise.
    partial = pearson + np.sqrt(weights.mean()) * fit.term_in_rows(along)
    sample = Sample(fit.inputs[along].values, name=along)
    found = noise_in_rows(sample, partial, kind, may_vary=may_vary)
    if found.covariance is None:
        return None
    cells, sds = sample.cells.of_row, np.sqrt(found.variance)
    varies = found.kind == "serial-varying"
    return AdditiveNoise(
        weights=_as_weights(found.variance[cells]) if varies else None,
        varies_with=along if varies else None,
        dependence=SerialCells(cells, found.covariance / np.outer(sds, sds)),
        serial_along=along,
        correlation=found.lag_one,
        df=found.df,
    )


def _serial_predictor(fit: AdditiveFit, pearson: Floats, *, is_asked: bool) -> str | None:
    """The predictor along which neighbouring residuals go together most clearly, if any do."""
    found = []
    for name, variable in fit.inputs.predictors.items():
        if not variable.labels and len(variable.distinct[0]) >= FEWEST_FOR_SERIAL:
            lag_one, count = _lag_one(variable, pearson)
            found.append((lag_one * np.sqrt(count), name, lag_one))
    if is_asked and not found:
        raise Refusal(
            f"Serial noise needs a predictor with at least {FEWEST_FOR_SERIAL} distinct numbers "
            "or dates to run along. Choose another noise model."
        )
    z, name, lag_one = max(found, default=(0.0, "", 0.0))
    return name if is_asked or (z > _LEAST_Z and lag_one > _LEAST_LAG_ONE) else None


def _lag_one(variable: Variable, pearson: Floats) -> tuple[float, int]:
    """The correlation of neighbouring values' residuals, and the number of values that it is of."""
    values, counts = variable.distinct
    first = max(len(values) - _MOST_NEIGHBOURS, 0) // 2
    middle = slice(first, first + _MOST_NEIGHBOURS)
    values, counts = values[middle], counts[middle]
    rows = (variable.values >= values[0]) & (variable.values <= values[-1])
    sums = np.bincount(np.searchsorted(values, variable.values[rows]), pearson[rows])
    scaled = sums / np.sqrt(counts)
    scaled -= scaled.mean()
    return float(scaled[1:] @ scaled[:-1]) / (float(scaled @ scaled) or 1), len(values)


def _size_axes(fit: AdditiveFit, pearson: Floats, *, is_asked: bool) -> list[str | None]:
    """What the size of the noise may follow, the clearest first. None is the fitted values.

    Each gets Levene's test, on its categories or its quarters. Unless varying noise `is_asked` for,
    it must pass at a level that allows for their number.
    """
    inputs = fit.inputs
    rows = inputs.sampled(_MOST_SCREENED) if inputs.n > _MOST_SCREENED else slice(None)
    axes: list[str | None] = [*inputs.predictors]
    if len(axes) > 1:
        axes.append(None)  # the fitted values
    sizes = np.abs(pearson[rows])
    sizes -= sizes.mean()
    variance = float(sizes.var()) or 1
    evidence = {}
    for axis in axes:
        classes = _classes(_variable(fit, axis), rows)
        counts = np.bincount(classes)
        statistic = float((np.bincount(classes, sizes) ** 2 / counts).sum()) / variance
        if is_asked or chdtrc(len(counts) - 1, statistic) < _LEVEL / len(axes):
            evidence[axis] = statistic - 2 * len(counts)
    return sorted(evidence, key=evidence.__getitem__, reverse=True)


def _variable(fit: AdditiveFit, axis: str | None) -> Variable:
    return Variable("fitted values", fit.sums) if axis is None else fit.inputs[axis]


def _classes(variable: Variable, rows: Indices | slice) -> Indices:
    values = variable.values[rows]
    if not variable.labels:
        cuts = np.quantile(values, np.arange(1, _SIZE_CLASSES) / _SIZE_CLASSES)
        # Rows that lie on a cut may be many, and are then a class of their own.
        heaps = [cut for cut in cuts if np.mean(values == cut) > 0.1]
        values = np.searchsorted(cuts, values) + np.searchsorted(heaps, values, side="right") * 1.0
    return np.unique(values, return_inverse=True)[1]


def _varying(
    fit: AdditiveFit, pearson: Floats, axis: str | None, *, is_asked: bool
) -> AdditiveNoise:
    """Independent noise whose size follows the `axis`; or constant noise, if BIC prefers it."""
    variable = _variable(fit, axis)
    if variable.labels:
        codes, counts = variable.values.astype(np.intp), variable.distinct[1]
        squares = np.bincount(codes, pearson**2) + _PRIOR_ROWS * np.mean(pearson**2)
        variances = squares / (counts + _PRIOR_ROWS)
        return AdditiveNoise(_as_weights(variances[codes]), axis, df=len(codes) / len(counts))
    if not np.ptp(variable.values):
        return AdditiveNoise()
    sample = Sample(variable.values, name=variable.name)
    found = independent_noise(sample, pearson, fit.df, varies=is_asked or None)
    if found.kind == "constant":
        return AdditiveNoise()
    return AdditiveNoise(_as_weights(found.variance[sample.cells.of_row]), axis, df=found.df)


def _as_weights(variances: Floats) -> Floats:
    return 1 / np.maximum(variances / variances.mean(), _QUIETEST)
