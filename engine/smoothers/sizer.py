"""The SiZer map of a local regression, under the model's family, subjects and noise."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..errors import Refusal
from ..kernels import kernel_named
from ..noise.model import Noise
from ..progress import tracked
from ..sample import Sample
from ..sizer import BANDWIDTHS, FEWEST_OBSERVATIONS, SizerMap
from .local_smoother import LocalFamily, positive_widths
from .model import Model

_COLUMNS = 200
_LEAST_SPREAD = 1e-4
"""A window whose x vary less than this, in squared bandwidths, holds one value and has no slope."""
_ROUNDING = 1e-10

_Variance = Callable[[Floats], Floats]
"""From rows of weights on the cells' means, to the variance of each weighted sum."""


def regression_sizer(model: Model, smoother: LocalFamily) -> SizerMap:
    """Test where a local regression rises and falls, at every bandwidth, span or k.

    `smoother` gives the shape of the windows, and `model` comes from `choose_model`. The slopes are
    those of local lines, whatever the smoother's degree, because these never fall where the true
    curve only rises. They are on the scale of the link.

    >>> from smoothlab import datasets, engine
    >>> times, acceleration = datasets.load("mcycle").matrix(["times", "accel"]).T
    >>> sizer = engine.regression_sizer(engine.choose_model(times, acceleration), engine.Loess())
    >>> len(sizer.valleys(sizer.row_at(0.3)))
    1
    """
    sample, y = model.working
    if sample.n <= FEWEST_OBSERVATIONS:
        raise Refusal(
            f"A SiZer map needs more than {FEWEST_OBSERVATIONS} observations, and there are "
            f"only {sample.n}. Choose another view, or a larger table."
        )
    cells, noise = sample.cells, model.noise.reweighted(sample.cells)
    means = cells.sums(sample.weights * (y - np.average(y, weights=sample.weights))) / cells.mass
    counts, kernel = np.bincount(cells.of_row), kernel_named(smoother.kernel)
    edges = np.linspace(*sample.extent.bulk, _COLUMNS + 1)
    at, rows = (
        (edges[1:] + edges[:-1]) / 2,
        np.geomspace(*smoother.search_range(sample), BANDWIDTHS),
    )

    if noise.subjects:
        least_variance = _random_intercept_variance(sample, noise)
    else:
        least_variance = _residual_variance(sample, y - model.linear)
    # Without noise, the last digits of a constant must not count as a slope.
    rounding = (_ROUNDING * np.abs(means).max()) ** 2

    scores, correlations = np.full((2, BANDWIDTHS, _COLUMNS), np.nan)
    for row, value in enumerate(tracked(rows, "Testing the slopes")):
        widths = positive_widths(smoother.with_value(value).bandwidths(sample, at), sample)
        u = (cells.centres - at[:, None]) / widths[:, None]
        nearness = kernel(u) / kernel(0.0)
        weights = _slope_weights(u.clip(-kernel.reach, kernel.reach), nearness * cells.mass)
        through = noise.times(weights)
        variance = _row_products(through, weights)
        correlations[row] = _neighbour_correlations(through, weights, variance)
        variance = np.maximum(variance, least_variance(weights))
        variance += rounding * _row_products(weights, weights)
        is_tested = (nearness @ counts >= FEWEST_OBSERVATIONS) & (variance > 0)
        scores[row] = weights @ means / np.sqrt(np.where(is_tested, variance, np.nan))
    return SizerMap(edges, at, rows, scores, correlations, noise.df)


def _row_products(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def _slope_weights(u: Floats, mass: Floats) -> Floats:
    """Return weights on the cells that give each local line's slope, up to a positive factor.

    They are all 0 for a window that has no slope.
    """
    shares = mass / np.maximum(mass.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    centred = u - _row_products(shares, u)[:, None]
    weights = shares * centred
    weights[_row_products(weights, centred) < _LEAST_SPREAD] = 0
    return weights


def _neighbour_correlations(through: Floats, weights: Floats, variance: Floats) -> Floats:
    """Return each slope's correlation with the next. The last is taken to be independent."""
    products = _row_products(through[1:], weights[:-1])
    sizes = np.sqrt(np.maximum(variance[1:] * variance[:-1], 0))
    return np.append(np.divide(products, sizes, out=np.zeros(len(sizes)), where=sizes > 0), 0)


def _residual_variance(sample: Sample, residuals: Floats) -> _Variance:
    """The variance that a window's own residuals give. With it, one outlier cannot make a slope."""
    variances = sample.cells.sums((sample.weights * residuals) ** 2) / sample.cells.mass**2
    return lambda weights: weights**2 @ variances


def _random_intercept_variance(sample: Sample, noise: Noise) -> _Variance:
    """The variance under a random level for each subject.

    In a window with few subjects, their sandwich estimate can be far too small by chance.
    """
    assert noise.subjects
    cells, between = sample.cells, noise.between_subjects
    masses = noise.subjects.sums(sample.weights, cells)
    shared = (masses.T @ masses).toarray() / np.outer(cells.mass, cells.mass)
    within = np.sqrt(noise.variance / (1 + between * sample.total / sample.n))
    covariance = (np.diag(1 / cells.mass) + between * shared) * np.outer(within, within)
    return lambda weights: _row_products(weights @ covariance, weights)
