"""Checks of an additive fit: residuals that suit its family, and the size of each basis."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtr, ndtri

from ..arrays import Floats, Indices, Result
from ..distributions import Proportions
from ..noise.estimation import FEWEST_FOR_SERIAL
from ..smoothers.diagnostics import Autocorrelation, series_autocorrelation
from .dependence import SerialCells, SeriesCells
from .fit import AdditiveFit
from .layout import Part
from .serial import series_of

_FARTHEST = 1e-12
_MOST_CHECKED_ROWS, _LEVEL, _NEARLY_FULL = 20_000, 0.05, 0.7


@dataclass(frozen=True, eq=False)
class ResidualChecks(Result):
    """Quantile residuals (Dunn and Smyth 1996). If the model is right, they are standard normal.

    For whole numbers, each is drawn at random from the range that its value covers.
    """

    residuals: Floats
    expected: Floats
    """For each residual, the normal quantile of its rank."""
    beyond_two: float
    """The share of them beyond ±1.96, which should be near 5%."""
    skewness: float
    dispersion: float
    """Pearson's statistic over its degrees of freedom. Without a dispersion, it should be 1."""


@dataclass(frozen=True)
class BasisCheck:
    """Whether a term, or one group's curve, has enough functions to follow the data."""

    name: str
    group: str
    df: float
    most_df: float
    """The most that its knots and the limit on automatic smoothness allow."""
    k_index: float
    """The variance between neighbouring residuals over their whole variance, as in mgcv."""
    p_value: float
    """That of a k-index so far below 1, which shows a pattern left in the residuals."""
    is_too_small: bool
    """Whether a pattern is left, and the term uses most of its df although it could have more."""


def residual_checks(fit: AdditiveFit) -> ResidualChecks:
    """Return the quantile residuals of a fit, under its family and the size of its noise."""
    inputs, weights, left = fit.inputs, fit.working[1], fit.inputs.n - fit.df
    dispersion = float(weights @ fit.working[0] ** 2) / left
    if isinstance(fit.distribution, Proportions) and inputs.sizes.trials is not None:
        precisions = inputs.sizes.trials
    else:  # only the Gaussian and the gamma family use them, and have no other weights
        precisions = weights / max(dispersion, 1e-300)
    below, up_to = fit.distribution.chances_below(inputs.y, fit.linear, precisions)
    draws = np.empty(inputs.n)
    draws[inputs.sampled(inputs.n)] = np.random.RandomState(1).uniform(size=inputs.n)
    residuals = ndtri((below + draws * (up_to - below)).clip(_FARTHEST, 1 - _FARTHEST))
    if isinstance(fit.distribution, Proportions) and fit.distribution.has_dispersion:
        residuals /= sqrt(dispersion)
    expected = np.empty(inputs.n)
    expected[residuals.argsort()] = ndtri((np.arange(inputs.n) + 0.5) / inputs.n)
    skewness = np.mean((residuals - residuals.mean()) ** 3) / (residuals.std() ** 3 or 1)
    beyond_two = np.mean(np.abs(residuals) > ndtri(0.975))
    return ResidualChecks(residuals, expected, float(beyond_two), float(skewness), dispersion)


def residual_autocorrelation(fit: AdditiveFit, along: str) -> Autocorrelation | None:
    """That along a predictor, of what the noise model leaves; or None, for few distinct values."""
    if len(fit.inputs[along].distinct[0]) < FEWEST_FOR_SERIAL or fit.inputs[along].labels:
        return None
    cells = SeriesCells(fit.inputs[along].values, series_of(fit, along))
    return series_autocorrelation(np.bincount(cells.of_row, _white(fit)) / np.sqrt(cells.sizes))


def basis_checks(fit: AdditiveFit) -> list[BasisCheck]:
    """Check each smooth term, each group's curve and each surface."""
    parts = (part for part in fit.design.layout.parts if part.lams.any())
    residuals, rows = _white(fit), fit.inputs.sampled(_MOST_CHECKED_ROWS)
    return [_basis_check(fit, p, residuals, rows) for p in parts if p.basis.kind != "random"]


def _white(fit: AdditiveFit) -> Floats:
    """Pearson residuals, with any serial correlation taken out."""
    pearson, dependence = np.sqrt(fit.working[1]) * fit.working[0], fit.noise.dependence
    return dependence.innovations(pearson) if isinstance(dependence, SerialCells) else pearson


def _basis_check(fit: AdditiveFit, part: Part, residuals: Floats, rows: Indices) -> BasisCheck:
    basis, size = part.basis, int(part.functions.sum())
    if group := basis.group:
        rows = rows[group.values[rows] == group.labels.index(part.label)]
    if basis.kind == "surface":
        points = basis.values[rows] / [each.spread for each in basis.variables]
        nearest = np.asarray(KDTree(points).query(points, k=2)[1])
        # Among tied points, a row need not be the first that is found.
        others = np.where(nearest[:, 0] == np.arange(len(rows)), nearest[:, 1], nearest[:, 0])
        pairs, count = residuals[[rows, rows[others]]], len(rows) * 0.62  # many pairs are mutual
    else:
        ordered = residuals[rows[basis.variable.values[rows].argsort(kind="stable")]]
        pairs, count = np.array([ordered[1:], ordered[:-1]]), len(rows)
    index = float(np.mean(np.diff(pairs, axis=0) ** 2) / (2 * residuals[rows].var() or 1))
    p_value, df = float(ndtr((index - 1) * sqrt(count))), fit.df_of(part.name, part.label)
    most = min(size, basis.most_automatic_df) if df < basis.most_automatic_df + 0.01 else size
    could_grow = basis.kind == "surface" or most + 1 < len(basis.variable.distinct[0])
    is_too_small = could_grow and p_value < _LEVEL and df > _NEARLY_FULL * most
    return BasisCheck(part.name, part.label, df, most, index, p_value, is_too_small)
