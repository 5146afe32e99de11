"""The variance and expected bias of a linear smoother's fit, under any noise model."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ..arrays import Floats, evenly_picked
from ..cells import Cells
from ..errors import Refusal
from ..lazy import cached_property
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve
from ..sample import Sample

_MOST_POINTS, _ROWS_OF_S = 320, 48


class LinearMap(Protocol):
    """The members of a `Smoother` that the variance of its fit depends on."""

    sample: Sample

    @property
    def leverages(self) -> Floats: ...
    @property
    def df(self) -> float: ...
    def weight_norms(self, at: Floats) -> Floats: ...
    def cell_weights(self, at: Floats) -> Floats: ...
    def bias(self, truth: Callable[[Floats], Floats], at: Floats) -> Floats: ...


class FitVariance:
    """The variance of a fit at some points. Work that all noise models share is done once.

    The variance under independent noise is exact. What another noise multiplies it by comes from
    the weights on the sample's cells, and so is exact unless those pool several values of x.
    """

    def __init__(self, smoother: LinearMap, at: Floats) -> None:
        self.smoother, self.at = smoother, at
        self._sorted = np.unique(at)
        self._picked = self._sorted[evenly_picked(len(self._sorted), _MOST_POINTS)]

    @cached_property
    def norms(self) -> Floats:
        return self.smoother.weight_norms(self.at)

    @cached_property
    def _weights(self) -> Floats:
        weights = self.smoother.cell_weights(self._picked)
        weights[np.isnan(weights[:, 0])] = 0  # a gap weighs nothing
        return weights

    def variance(self, noise: Noise) -> Floats:
        """Return the variance of the fit at each point."""
        if noise.kind == "constant":
            return noise.variance[0] * self.norms
        weights = self._weights
        plain = _row_products(weights / _cells_of(self.smoother, noise).mass, weights)
        factor = noise.sd(self._picked) ** 2  # for a window too narrow to reach a cell's centre
        np.divide(_row_products(noise.times(weights), weights), plain, out=factor, where=plain > 0)
        if noise.subjects:
            # Where few subjects have rows, their sandwich can come out far too small by chance.
            apart = _row_products(weights * noise.variance / noise.cells.mass, weights)
            factor = np.maximum(factor, np.divide(apart, plain, out=factor.copy(), where=plain > 0))
        return self.norms * np.interp(self.at, self._picked, factor)

    def squared_bias(self, reference: ReferenceCurve) -> Floats:
        """Return the expected squared bias, if the true curve follows the reference posterior."""
        weights, at = self._weights, self._picked
        smoothed = weights @ reference.functions(self.smoother.sample.cells.centres)
        misses = smoothed - weights.sum(axis=1, keepdims=True) * reference.functions(at)
        doubt = np.interp(self.at, at, reference.variance_of(misses))
        return self.smoother.bias(reference, self.at) ** 2 + doubt

    def tube_length(self, noise: Noise) -> float:
        """Return the length of the path of the standardised error, for the tube formula."""
        weights = self._weights
        # Only its shape matters, and noise of size 0 has that of a constant.
        through = noise.times(weights) if noise.variance.any() else weights / noise.cells.mass
        sds = np.sqrt(_row_products(through, weights))
        products, sizes = _row_products(through[1:], weights[:-1]), sds[1:] * sds[:-1]
        cosines = np.divide(products, sizes, out=np.zeros(len(sizes)), where=sizes > 0)
        return float(np.arccos(np.clip(cosines, -1, 1)).sum())


def _row_products(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def optimism(smoother: LinearMap, noise: Noise) -> float:
    """Return tr SC for the noise covariance C: the sum of each y's covariance with its fit."""
    cells = _cells_of(smoother, noise)
    if noise.covariance is None:
        return float(smoother.leverages @ noise.variance[cells.of_row])
    # Cells are picked in proportion to their leverage, so each stands for an equal part of df.
    leverage = np.nancumsum(cells.sums(smoother.leverages))
    steps = (np.arange(_ROWS_OF_S) + 0.5) / _ROWS_OF_S * leverage[-1]
    picked, counts = np.unique(np.searchsorted(leverage, steps), return_counts=True)
    weights, own = smoother.cell_weights(cells.centres[picked]), (np.arange(len(picked)), picked)
    if not (weights[own] > 0).all():  # the window is narrower than a cell
        return np.inf
    gains = noise.times(weights)[own] * cells.mass[picked] / weights[own]
    return smoother.df * float(np.average(gains, weights=counts))


def _cells_of(smoother: LinearMap, noise: Noise) -> Cells:
    cells = smoother.sample.cells
    if cells is not noise.cells and not np.array_equal(cells.centres, noise.cells.centres):
        raise Refusal(
            "This noise model was estimated from other rows. Estimate it from the same x and y as "
            "the fit."
        )
    return cells
