"""The parts of a spline for teaching: its basis, objective, eigenvectors and posterior."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats, evenly_picked
from ..density.bandwidth import choose_bandwidth
from ..density.estimate import kde
from ..errors import Refusal
from ..sample import Column, Sample
from .linear import Family, Fit, Smoother
from .regression_spline import SplineProjection
from .smoothing_spline import PenalisedSpline, SmoothingSpline
from .thinned_spline import ThinnedSpline

MOST_DESIGN_ROWS, _MOST_EIGENVALUES = 3000, 60
# Where Silverman's (1984) kernel, exp(-|u| / √2) sin(|u| / √2 + π / 4) / 2, falls to half its peak.
HALF_HEIGHT = 1.4334


@dataclass(frozen=True, eq=False)
class BasisQuality(Result):
    """The numerical properties of a design matrix, which has a column for each basis function."""

    condition: float
    """With each column scaled to a length of 1."""
    zeros: float
    """The share of its entries that are 0."""
    correlations: Floats
    """Between its columns; 0 beside a constant one."""

    @property
    def largest_correlation(self) -> float:
        return float(np.abs(np.triu(self.correlations, 1)).max())


def basis_quality(smoother: SplineProjection) -> BasisQuality:
    """Measure a spline's design matrix, on at most 3,000 rows that are evenly spaced in rank."""
    sample = smoother.sample
    design = smoother.basis(sample.ordered[evenly_picked(sample.n, MOST_DESIGN_ROWS)])
    design = design / np.abs(design).max(axis=0).clip(1e-300)
    sizes = np.linalg.svd(_unit_columns(design), compute_uv=False)
    centred = _unit_columns(np.where(np.ptp(design, axis=0) > 0, design - design.mean(axis=0), 0))
    condition = sizes[0] / max(sizes[-1], 1e-16 * sizes[0])
    return BasisQuality(float(condition), float((design == 0).mean()), centred.T @ centred)


def _unit_columns(matrix: Floats) -> Floats:
    return matrix / np.linalg.norm(matrix, axis=0).clip(1e-300)


@dataclass(frozen=True, eq=False)
class Objective(Result):
    """The two parts of what a smoothing spline minimises, at each λ."""

    lam: Floats
    rss: Floats
    penalty: Floats

    @staticmethod
    def of(fit: Fit) -> "Objective":
        """Return the objective of one fit. At the optimum, λ ∫ f″² equals Σ w f (y - f)."""
        weights = fit.smoother.sample.weights
        fitted = fit.fitted - np.average(fit.fitted, weights=weights)
        penalty = max(float(weights @ (fitted * fit.residuals)), 0.0)
        return Objective(
            as_floats(_spline(fit.smoother).family.value), as_floats(fit.rss), as_floats(penalty)
        )

    @property
    def roughness(self) -> Floats:
        """The integral of the squared second derivative, ∫ f″²."""
        return self.penalty / self.lam

    @property
    def total(self) -> Floats:
        return self.rss + self.penalty


def objective(family: SmoothingSpline, x: Column, y: ArrayLike, lam: ArrayLike) -> Objective:
    sample, response = Sample.of(x).paired_with(y)
    fits = (Fit(family.with_value(value).bind(sample), response) for value in as_floats(lam))
    rss, penalties = np.hstack([(part.rss, part.penalty) for part in map(Objective.of, fits)])
    return Objective(as_floats(lam), rss, penalties)


@dataclass(frozen=True, eq=False)
class Eigenbasis(Result):
    """The smoothest eigenvectors of S, the same for every λ (Demmler and Reinsch 1975)."""

    x: Floats
    vectors: Floats
    """One to a row, each with a mean square of 1 over the rows."""
    roughness: Floats
    """The d in each one's eigenvalue 1 / (1 + λ d). It is 0 for the constant and the line."""

    def eigenvalues(self, lam: float) -> Floats:
        return 1 / (1 + lam * self.roughness)


def eigenbasis(family: SmoothingSpline, x: Column) -> Eigenbasis:
    """Return the 60 smoothest eigenvectors of S, computed on the sample's cells at a moderate λ."""
    sample = Sample.of(x)
    cells, most = sample.cells, min(len(sample.cells), (family.knots or sample.n) + 2)
    chosen = family.with_df(sample, min(2 + (most - 2) / 2, 12))
    root = np.sqrt(cells.mass)
    matrix = root[:, None] * chosen.bind(sample).unit_weights(cells.centres, cells.centres) * root
    line = np.linalg.qr(root[:, None] * np.vander(cells.centres - sample.median, 2, True))[0]
    kept, vectors = np.linalg.eigh((matrix + matrix.T) / 2 - line @ line.T)
    count = min(most - 2, _MOST_EIGENVALUES - 2, int((kept > 1e-12).sum()))
    kept, vectors = kept[::-1][:count].clip(max=1), np.hstack([line, vectors[:, ::-1][:, :count]])
    vectors = (vectors * np.where(vectors[-1] < 0, -1, 1)).T * np.sqrt(sample.total) / root
    return Eigenbasis(cells.centres, vectors, np.append([0, 0], (1 / kept - 1) / chosen.value))


@dataclass(frozen=True, eq=False)
class KernelWidths(Result):
    """Equivalent kernels as curves on one grid, and their half-widths at half their height."""

    at: Floats
    grid: Floats
    shapes: Floats
    """One to a row, each over its height at its own point."""
    measured: Floats
    """NaN where the data end before the kernel has fallen on both sides."""
    predicted: Floats
    """By Silverman's (λ / (n p(x)))^(1/4), with p the density of x."""


def kernel_widths(smoother: Smoother[Family], at: ArrayLike) -> KernelWidths:
    sample, points = smoother.sample, as_floats(at)
    grid = np.union1d(np.linspace(*sample.extent.bulk, 500), points)
    kernels, measured = smoother.unit_weights(points, grid), np.full(len(points), np.nan)
    for index, (kernel, centre) in enumerate(
        zip(kernels, np.searchsorted(grid, points), strict=True)
    ):
        over = kernel - kernel[centre] / 2
        crossed = np.flatnonzero((over[:-1] > 0) != (over[1:] > 0))
        places = grid[crossed] + np.diff(grid)[crossed] * over[crossed] / -np.diff(over)[crossed]
        side = np.searchsorted(places, grid[centre])
        if 0 < side < len(places):
            measured[index] = (places[side] - places[side - 1]) / 2
    shapes = kernels / kernels[np.arange(len(points)), np.searchsorted(grid, points), None]
    density = kde(sample, choose_bandwidth(sample, "silverman").value)(points)
    predicted = (
        HALF_HEIGHT
        * (_spline(smoother).family.value / (sample.total * density.clip(1e-300))) ** 0.25
    )
    return KernelWidths(points, grid, shapes, measured, predicted)


@dataclass(frozen=True, eq=False)
class Posterior(Result):
    """The curve under a prior of integrated Brownian motion with variance σ² / λ, plus any line."""

    at: Floats
    mean: Floats
    sd: Floats
    draws: Floats


def posterior(fit: Fit, at: ArrayLike, draws: int = 0, seed: int = 0) -> Posterior:
    """Return a smoothing spline's fit as a posterior (Wahba 1978), with σ² = RSS / (n - df)."""
    points = np.unique(as_floats(at))
    covariance = fit.sigma_by_df**2 * _spline(fit.smoother).posterior_covariance(points)
    variances, axes = np.linalg.eigh((covariance + covariance.T) / 2)
    # The symmetric root changes smoothly with λ, so the draws do not jump as it moves.
    root = (axes * np.sqrt(variances.clip(0))) @ axes.T
    mean, z = fit.predict(points), np.random.RandomState(seed).standard_normal((draws, len(points)))
    return Posterior(points, mean, np.sqrt(covariance.diagonal().clip(0)), mean + z @ root)


def _spline(smoother: Smoother[Family]) -> PenalisedSpline | ThinnedSpline:
    if not isinstance(smoother, PenalisedSpline | ThinnedSpline):
        raise Refusal("This function needs a fit that was made by a SmoothingSpline.")
    return smoother
