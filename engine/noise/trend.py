"""A flexible trend fitted by REML, against which noise of different kinds can be compared.

Likelihood tells a trend from correlated noise far better than cross-validation, which takes the
noise for signal (Krivobokova and Kauermann 2007). The trend here is the noise model's own, so the
model does not change with the smoother that a user tries.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import cholesky_banded, eigh
from scipy.linalg.lapack import dtbtrs

from ..arrays import Floats, Result, evenly_picked
from ..cells import Cells

_CELLS_A_KNOT, _FEWEST_KNOTS, _MOST_KNOTS = 5, 4, 80
_PENALTIES = np.geomspace(1e-5, 1e7, 61)[:, None]


@dataclass(frozen=True, eq=False)
class Correlation(Result):
    """Between the cells' means: a part that fades from cell to cell, and an independent one."""

    carried: Floats
    """The fading part's correlation between each cell and the next."""
    fading: float
    """Its variance."""
    independent: Floats
    """The other part's variance in each cell."""
    sizes: Floats
    """A factor on the sd of both parts in each cell."""

    @staticmethod
    def none(cells: Cells, sizes: Floats | None = None) -> "Correlation":
        """That of independent rows."""
        own = cells.mass.mean() / cells.mass
        sizes = np.ones(len(own)) if sizes is None else sizes
        return Correlation(np.zeros(len(own) - 1), 0.0, own, sizes)

    def matrix(self) -> Floats:
        faded = np.append(0, np.log(np.maximum(self.carried, 1e-30)).cumsum())
        apart = np.abs(np.subtract.outer(faded, faded))
        even = self.fading * np.exp(-np.minimum(apart, 100)) + np.diag(self.independent)
        return even * np.outer(self.sizes, self.sizes)

    def whitened(self, columns: Floats) -> tuple[Floats, float]:
        """Columns with this correlation taken out, and its log determinant."""
        # Subtracting what each cell carries to the next leaves a tridiagonal covariance.
        carried, own = np.append(0, self.carried), self.independent
        band = np.zeros((2, len(own)))
        band[0] = (
            self.fading * np.maximum(1 - carried**2, 1e-9) + own + carried**2 * np.roll(own, 1)
        )
        band[1, :-1] = -self.carried * own[:-1]
        root = cholesky_banded(band, lower=True, check_finite=False)
        even = columns / self.sizes[:, None]
        fresh = even - carried[:, None] * np.roll(even, 1, axis=0)
        return dtbtrs(root, fresh, "L")[0], 2 * float(np.log(root[0] * self.sizes).sum())


@dataclass(frozen=True, eq=False)
class TrendFit(Result):
    correlation: Correlation
    deviance: float
    """Minus twice the restricted log-likelihood, up to a constant."""
    variance: float
    """What the correlation's variances are to be multiplied by."""
    df: float
    coefficients: Floats


class Trend:
    """A penalised cubic spline for the means `z` of some cells."""

    def __init__(self, cells: Cells, z: Floats) -> None:
        self._low, self._span = cells.centres[0], np.ptp(cells.centres)
        t = (cells.centres - self._low) / self._span
        count = min(max(len(t) // _CELLS_A_KNOT, _FEWEST_KNOTS), _MOST_KNOTS)
        self._knots = np.pad(np.unique(t[evenly_picked(len(t), count)]), 3, "edge")
        self._columns = np.column_stack([BSpline.design_matrix(t, self._knots, 3).toarray(), z])
        # Changes of slope between coefficients, each measured over its own stretch of x, so that
        # the trend may bend as often as the rows allow, however unevenly they lie.
        gaps = np.diff(np.convolve(self._knots[1:-1], np.ones(3) / 3, "valid")).clip(1e-300)
        slopes = np.diff(np.eye(len(gaps) + 1), axis=0) / gaps[:, None]
        bends = np.diff(slopes, axis=0) * np.minimum(gaps[1:], gaps[:-1])[:, None]
        self._penalty = bends.T @ bends

    def fit(self, correlation: Correlation) -> TrendFit:
        """With the penalty that is most likely under this correlation."""
        white, log_determinant = correlation.whitened(self._columns)
        products, count = white.T @ white, len(white) - 2
        gram, size = products[:-1, :-1], len(self._penalty)
        both = gram + self._penalty + 1e-12 * gram.trace() / size * np.eye(size)
        penalised, axes = eigh(self._penalty, both, check_finite=False)
        penalised, along = penalised.clip(0, 1), axes.T @ products[:-1, -1]
        shrunk = 1 - penalised + _PENALTIES * penalised
        left = np.maximum(
            products[-1, -1] - (along**2 / shrunk).sum(axis=1), 1e-14 * products[-1, -1]
        )
        deviances = count * np.log(left) + np.log(shrunk).sum(axis=1)
        deviances -= (size - 2) * np.log(_PENALTIES[:, 0])
        best = int(deviances.argmin())
        return TrendFit(
            correlation,
            float(deviances[best] + log_determinant + np.linalg.slogdet(both)[1]),
            float(left[best] / count),
            float(((1 - penalised) / shrunk[best]).sum()),
            axes @ (along / shrunk[best]),
        )

    def predict(self, fit: TrendFit, at: Floats) -> Floats:
        t = np.clip((at - self._low) / self._span, 0, 1)
        return np.asarray(BSpline(self._knots, fit.coefficients, 3)(t))
