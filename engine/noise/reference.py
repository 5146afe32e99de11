"""The reference curve: a smoothing spline whose λ is chosen by REML under the noise model.

It stands for what the data say about the true curve. Every smoother's automatic smoothness is the
one that comes closest to it, and its posterior tells how large a smoother's bias may be.
"""

from dataclasses import dataclass
from math import inf, isinf

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular

from ..arrays import Floats, Result, as_floats, blocks
from ..sample import Column, Sample
from ..subjects import Subjects
from ..terms.bases import Basis, SplineBasis
from ..terms.inputs import Variable
from .model import Noise
from .reml import Evidence, SplinePosterior, reml_posterior

KNOTS = (60, 120, 240)
"""A curve that uses over half of its knots' degrees of freedom gets the next number of them."""
_SUBJECTS_AT_ONCE = 20_000
BENDING_POWERS = (0, 1, 2)
# Two such points in each gap between knots integrate a squared second derivative exactly.
_GAUSS_POINTS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)


@dataclass(frozen=True, eq=False)
class ReferenceCurve(Result):
    """A natural cubic spline. Call it with some points for its values there."""

    basis: Basis
    posterior: SplinePosterior

    @property
    def df(self) -> float:
        return self.posterior.df

    def __call__(self, at: ArrayLike) -> Floats:
        level, rest = self.posterior.mean[0], self.posterior.mean[1:]
        return level + self.basis.curve(rest, as_floats(at))

    def functions(self, at: Floats) -> Floats:
        """Return the constant and the basis functions, with a row for each point."""
        return _functions(self.basis, at)

    def variance_of(self, combinations: Floats) -> Floats:
        """Return the posterior variance of each row's combination of the functions."""
        return ((combinations @ self.posterior.spread) ** 2).sum(axis=1)


def reference_curve(x: Column, y: ArrayLike, noise: Noise) -> ReferenceCurve:
    """Fit the spline of y on x whose λ REML chooses under this noise model."""
    return fit_reference(*Sample.of(x).paired_with(y), noise)


def fit_reference(
    sample: Sample, y: Floats, noise: Noise, basis: Basis | None = None
) -> ReferenceCurve:
    """Fit the reference curve to the rows used. A `basis` from an earlier fit saves time."""
    while True:
        basis = basis or reference_basis(sample, KNOTS[0])
        data = CellData(sample, y, basis)
        if noise.subjects:
            found = data.with_subjects(noise.subjects, noise.between_subjects)
        else:
            found = data.under(noise)
        more = next((count for count in KNOTS if count > basis.size + 1), inf)
        if isinf(more) or 2 * found.df < basis.size or basis.size + 1 >= len(sample.cells):
            return found
        if (finer := reference_basis(sample, int(more))).size <= basis.size:
            return found
        basis = finer


def reference_basis(sample: Sample, knots: int) -> Basis:
    centres = Variable(sample.name, sample.cells.centres)
    return SplineBasis(centres, knots) if len(sample.cells) > 2 else Basis(centres)


def _functions(basis: Basis, at: Floats) -> Floats:
    return np.column_stack([np.ones(len(at)), basis.functions(at)])


class CellData:
    """A response as its cells' means, ready to be fitted under different kinds of noise."""

    def __init__(self, sample: Sample, y: Floats, basis: Basis) -> None:
        self._sample, self._basis, cells = sample, basis, sample.cells
        level = float(np.average(y, weights=sample.weights))
        means = cells.sums(sample.weights * (y - level)) / cells.mass
        self._within = y - level - means[cells.of_row]
        # The line is taken off first, so that a steep one cannot cost the noise its digits.
        functions, root = _functions(basis, cells.centres), np.sqrt(cells.mass)
        line = np.linalg.lstsq(root[:, None] * functions[:, :2], root * means)[0]
        self._columns = np.column_stack([functions, means - functions[:, :2] @ line])
        self._line = np.pad(line + [level, 0], (0, basis.size - 1))
        self._rounding = 1e-24 * float(np.average(means**2, weights=cells.mass))

    def under(self, noise: Noise) -> ReferenceCurve:
        """Fit under independent or serial noise, whose variance is estimated unless it is known."""
        sample, cells = self._sample, self._sample.cells
        variance = noise.variance if noise.variance.all() else np.ones(len(cells))
        if noise.covariance is not None and noise.variance.all():
            root = cholesky(noise.covariance, lower=True, check_finite=False)
            white = solve_triangular(root, self._columns, lower=True, check_finite=False)
        else:
            white = self._columns * np.sqrt(cells.mass / variance)[:, None]
        products, count = white.T @ white, len(cells)
        # Tied rows show the noise by themselves. Rows that only share a cell show the trend too.
        if noise.covariance is None and len(cells) == len(sample.values):
            products[-1, -1] += cells.sums(sample.weights * self._within**2) @ (1 / variance)
            count = sample.n
        rounding = self._rounding * float(cells.mass @ (1 / variance))
        is_known = isinf(noise.df) and bool(noise.variance.all())
        evidence = Evidence(products, count, rounding, is_known)
        # A real curve often bends most where its noise is largest, as amounts do at their peak.
        powers = BENDING_POWERS if np.ptp(variance) and self._basis.size > 1 else (0,)
        fits = [self._fitted(evidence, (variance / variance.max()) ** power) for power in powers]
        return min(fits, key=lambda fit: fit.posterior.deviance)

    def with_subjects(self, subjects: Subjects, between: float) -> ReferenceCurve:
        """Fit with a random intercept per subject, of `between` times the noise variance."""
        sample, columns = self._sample, self._columns
        products = columns.T @ (sample.cells.mass[:, None] * columns)
        products[-1, -1] += sample.weights @ self._within**2
        masses = subjects.sums(sample.weights, sample.cells)
        totals = masses.sum(axis=1)
        within = np.bincount(subjects.of_row, sample.weights * self._within)
        for block in blocks(len(subjects), _SUBJECTS_AT_ONCE):
            sums = masses[block] @ columns
            sums[:, -1] += within[block]
            products -= (sums.T * (between / (1 + between * totals[block]))) @ sums
        log_determinant = float(np.log1p(between * totals).sum())
        rounding = self._rounding * sample.total
        return self._fitted(Evidence(products, sample.n, rounding, False, log_determinant))

    def _fitted(self, evidence: Evidence, bending: Floats | None = None) -> ReferenceCurve:
        """Fit by REML. `bending` is the relative prior variance of f″ in each cell."""
        basis, units = self._basis, np.diag(self._basis.roughness[1:] ** -0.5)
        if isinstance(basis, SplineBasis) and bending is not None and np.ptp(bending):
            gaps = np.diff(basis.knots)
            at = (basis.knots[:-1, None] + gaps[:, None] * _GAUSS_POINTS).ravel()
            weights = gaps.repeat(2) / 2 / np.interp(at, self._sample.cells.centres, bending)
            root = np.sqrt(weights)[:, None] * basis.second_derivatives(at)[:, 1:] @ units
            _, sizes, axes = np.linalg.svd(root, full_matrices=False)
            units = units @ axes.T / sizes
        return ReferenceCurve(basis, reml_posterior(evidence, units).moved_by(self._line))
