"""The smoothing spline on a thinned basis: the same objective, with fewer knots."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import BSpline

from ..arrays import Floats, as_floats, evenly_picked
from ..lazy import cached_property
from ..sample import Sample
from .linear import Family
from .regression_spline import RegressionSpline, SplineProjection

_latest = WeakKeyDictionary[Sample, tuple[int, dict[str, Any]]]()
"""For each sample, its latest number of knots and all that λ does not affect, for a search to
share. The sample itself is left out of that, or it would never be freed."""


class ThinnedSpline(SplineProjection):
    """A spline in a basis that diagonalises both fit and roughness, so each term shrinks alone."""

    def __init__(self, family: Family, sample: Sample, knots: int, lam: float) -> None:
        latest = _latest.get(sample)
        if latest is None or latest[0] != knots:
            places = sample.values[evenly_picked(len(sample.values), knots + 2)[1:-1]]
            super().__init__(RegressionSpline(tuple(places), 3, "natural"), sample)
            latest = _latest[sample] = knots, vars(self) | {"sample": None}
        vars(self).update(latest[1], sample=sample)
        self.family: Any = family
        self._kept = 1 / (1 + lam / sample.span**3 * self._roughness)
        self._inverse = (self._terms * self._kept) @ self._terms.T

    def weight_norms(self, at: ArrayLike) -> Floats:
        return (self._spline(self._terms * self._kept, as_floats(at)) ** 2).sum(axis=1)

    def posterior_covariance(self, at: Floats) -> Floats:
        return self.unit_weights(at, at)

    @cached_property
    def df(self) -> float:
        return float(self._kept.sum())

    @cached_property
    def variance_df(self) -> float:
        return float(self._kept @ self._kept)

    @cached_property
    def residual_df_squares(self) -> float:
        return float(self.sample.n - len(self._kept) + ((1 - self._kept) ** 4).sum())

    def _inverse_gram(self) -> Floats:
        """The inverse of the unpenalised Gram matrix. This also finds the terms' roughness."""
        variances, axes = np.linalg.eigh(inverse := super()._inverse_gram())
        size = len(self.knots) + 2
        orthonormal = axes[:, -size:] * np.sqrt(variances[-size:].clip(0))
        # The second derivative is straight between knots, so two Gauss points integrate its square.
        breaks = self._scaled(self._breaks)
        half = np.diff(breaks)[:, None] / 2
        nodes = (breaks[:-1, None] + half * (1 + np.array([-1, 1]) / 3**0.5)).ravel()
        bends = BSpline(self._sequence, orthonormal, 3)(nodes, 2) * np.sqrt(half).repeat(2, axis=0)
        _, roots, turns = np.linalg.svd(bends)
        self._roughness: Floats = np.append(roots[: size - 2] ** 2, [0, 0])  # a line has none
        self._terms: Floats = orthonormal @ turns.T
        return inverse
