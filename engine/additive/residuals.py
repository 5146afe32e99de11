"""Finding varying and serial noise around an additive fit.

Quick tests pick the predictor that the noise follows, and it is then measured along that one.
"""

from dataclasses import replace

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
from .serial import SerialSearch, lag_one, series_of

_LEAST_LAG_ONE, _LEAST_Z = 0.05, 1.0
# The gain in deviance at which serial noise is believed. In one series it is to be expected, and
# to miss it would make false trends, so the test is at 5% there. Elsewhere it is at 0.05%.
_CONVINCING_IN_A_SERIES, _CONVINCING = 2.7, 10.8
# A short series can seldom pass that test, and is the most misled by a miss. It needs less.
_CONVINCING_PER_POINT = 0.03
_MOST_SCREENED, _SIZE_CLASSES, _LEVEL = 50_000, 4, 0.01
# A group with its own curve follows its own noise, which hides how large that is. To miss unequal
# variances there makes false differences, while to allow for them needlessly costs little.
_LEVEL_WITH_OWN_CURVES = 0.1
# The least variance of a row, as a share of the mean. It keeps a few rows from deciding the fit.
_QUIETEST = 0.005
_PRIOR_ROWS = 1
# Of the largest sd to the smallest. Very many rows can prove a change too slight to matter.
_SLIGHT_RATIO = 1.2
_NO_NOISE = 1e-6


def noise_in_residuals(
    fit: AdditiveFit,
    kind: str,
    series: str | None = None,
    like: AdditiveNoise | None = None,
    *,
    may_be_serial: bool = True,
) -> AdditiveNoise:
    """The noise around a fit, as `auto` or one of `NOISE_KINDS`.

    `series` names a predictor along which the rows form a series, if one does. With `like`, the
    noise follows the same predictors as that earlier estimate.
    """
    is_auto = kind == "auto"
    is_short = fit.inputs.n < FEWEST_TO_CHOOSE
    is_hopeless = (is_short and not series) or fit.explained > 1 - _NO_NOISE
    if kind == "constant" or (is_auto and is_hopeless) or not fit.deviance:
        return AdditiveNoise()
    pearson = np.sqrt(fit.own_weights) * fit.working[0]

    def sized(residuals: Floats) -> AdditiveNoise:
        # The other families say themselves how the variance follows the mean.
        may_vary = isinstance(fit.distribution, Gaussian) and not is_short
        if not (may_vary if is_auto else kind.endswith("varying")):
            return AdditiveNoise()
        axes = [like.varies_with] if like else _size_axes(fit, residuals, is_asked=not is_auto)
        return _varying(fit, residuals, axes[0], is_asked=not is_auto) if axes else AdditiveNoise()

    independent = sized(pearson)
    if kind == "varying" or not may_be_serial:
        return independent
    along = like.serial_along if like else _serial_predictor(fit, pearson, series, not is_auto)
    if not along:
        return independent
    search = SerialSearch(fit, along, independent.weights)
    in_a_series = min(_CONVINCING_PER_POINT * len(search.cells), _CONVINCING_IN_A_SERIES)
    gain = in_a_series if along == series else _CONVINCING
    to_beat = search.independent() - gain if is_auto else np.inf
    if (found := search.best(to_beat)).deviance > to_beat:
        return independent
    # Runs of large residuals look like a change in size, so the size is judged again without them.
    root = 1.0 if independent.weights is None else np.sqrt(independent.weights)
    size = sized(found.dependence.innovations(pearson * root) / root)
    if "varying" in (size.kind, independent.kind):
        found = SerialSearch(fit, along, size.weights).best()
    return _with_correlation(size, found.dependence, fit, along, pearson)


def _with_correlation(
    size: AdditiveNoise, dependence: SerialCells, fit: AdditiveFit, along: str, pearson: Floats
) -> AdditiveNoise:
    correlation = dependence.lag_one
    if dependence.cells.is_pooled:
        correlation = lag_one(fit.inputs[along], pearson, series_of(fit, along))[0]
    # The error of a long mean is known less well than a row's: the correlation has to be measured.
    df = min(max(dependence.independent_cells / 3, 3.0), size.df)
    return replace(
        size,
        dependence=dependence,
        serial_along=along,
        correlation=correlation,
        df=df,
        parameters=size.parameters + (2 if dependence.within > 1e-3 else 1),
    )


def _serial_predictor(
    fit: AdditiveFit, pearson: Floats, series: str | None, is_asked: bool
) -> str | None:
    """The predictor along which neighbouring residuals go together most clearly, if any do."""
    possible = [
        name
        for name, basis in fit.bases.items()
        if basis.kind in ("linear", "smooth") or (is_asked and basis.kind == "surface")
        if len(basis.variable.distinct[0]) >= FEWEST_FOR_SERIAL
    ]
    if is_asked and not possible:
        raise Refusal(
            f"Serial noise needs a predictor with at least {FEWEST_FOR_SERIAL} distinct numbers "
            "or dates to run along. Choose another noise model."
        )
    if series in possible:
        return series
    found = []
    for name in possible:
        correlation, count = lag_one(fit.inputs[name], pearson, series_of(fit, name))
        found.append((correlation * np.sqrt(count), name, correlation))
    z, name, correlation = max(found, default=(0.0, "", 0.0))
    if is_asked or z <= _LEAST_Z or correlation <= _LEAST_LAG_ONE:
        return name if is_asked else None
    if fit.bases[name].kind == "smooth":
        return name
    # A curve that a linear term misses is no noise, so the test is made around a flexible trend.
    around_a_trend = noise_in_rows(Sample(fit.inputs[name].values, name=name), pearson)
    return name if around_a_trend.is_serial else None


def _size_axes(fit: AdditiveFit, pearson: Floats, *, is_asked: bool) -> list[str | None]:
    """What the size of the noise may follow, the clearest first. None is the fitted values.

    Each gets Levene's test, on its categories or its quarters. Unless varying noise `is_asked` for,
    it must pass at a level that allows for their number.
    """
    inputs = fit.inputs
    rows = inputs.sampled(_MOST_SCREENED) if inputs.n > _MOST_SCREENED else slice(None)
    axes: list[str | None] = [name for name in inputs.predictors if not inputs[name].is_random]
    if len(inputs.predictors) > 1:
        axes.append(None)  # the fitted values
    with_own_curves = {basis.group.name for basis in fit.bases.values() if basis.group}
    evidence = {}
    for axis in axes:
        variable, sizes, level = _variable(fit, axis), np.abs(pearson[rows]), _LEVEL / len(axes)
        if axis in with_own_curves:
            shrunk = fit.residual_dfs(variable.name).clip(1) / variable.distinct[1]
            sizes /= np.sqrt(shrunk)[variable.values[rows].astype(np.intp)]
            level = _LEVEL_WITH_OWN_CURVES
        counts = np.bincount(classes := _classes(variable, rows))
        sums = np.bincount(classes, sizes - sizes.mean())
        statistic = float((sums**2 / counts).sum()) / (float(sizes.var()) or 1)
        if is_asked or chdtrc(len(counts) - 1, statistic) < level:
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
        codes, left = variable.values.astype(np.intp), fit.residual_dfs(variable.name)
        squares = np.bincount(codes, pearson**2)
        variances = (squares + _PRIOR_ROWS * squares.sum() / left.sum()) / (left + _PRIOR_ROWS)
        weights, df = _as_weights(variances[codes]), len(codes) / len(left)
        return AdditiveNoise(weights, axis, df=df, parameters=len(left) - 1)
    if not np.ptp(variable.values):
        return AdditiveNoise()
    sample = Sample(variable.values, name=variable.name)
    found = independent_noise(sample, pearson, fit.df, varies=is_asked or None)
    is_slight = not is_asked and found.variance.max() < _SLIGHT_RATIO**2 * found.variance.min()
    if found.kind == "constant" or is_slight:
        return AdditiveNoise()
    weights, count = found.variance[sample.cells.of_row], round((sample.n - fit.df) / found.df)
    return AdditiveNoise(_as_weights(weights), axis, df=found.df, parameters=max(count - 1, 1))


def _as_weights(variances: Floats) -> Floats:
    return 1 / np.maximum(variances / variances.mean(), _QUIETEST)
