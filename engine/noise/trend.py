"""A flexible trend fitted by REML, against which noise of different kinds can be compared.

Likelihood tells a trend from correlated noise far better than cross-validation, which takes the
noise for signal (Krivobokova and Kauermann 2007). The trend here is the noise model's own, so the
model does not change with the smoother that a user tries.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import cholesky_banded, eigh
from scipy.linalg.lapack import dpotrf, dptsv, dpttrf, dsygst, dsytrd, dtbtrs, dtrtrs

from ..arrays import Floats, Result, evenly_picked
from ..cells import Cells

_CELLS_A_KNOT, _FEWEST_KNOTS, _MOST_KNOTS = 5, 4, 80
_PENALTIES = np.geomspace(1e-5, 1e7, 61)[:, None]
# Without it, a whitened column fades to numbers so small that arithmetic is many times slower.
_NEGLIGIBLE = 1e-40


@dataclass(frozen=True, eq=False)
class Correlation(Result):
    """The correlation of the cells' means: an AR(1) component and an independent component."""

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
        """Return the correlation of independent observations."""
        own = cells.mass.mean() / cells.mass
        sizes = np.ones(len(own)) if sizes is None else sizes
        return Correlation(np.zeros(len(own) - 1), 0.0, own, sizes)

    def matrix(self) -> Floats:
        faded = np.append(0, np.log(np.maximum(self.carried, 1e-30)).cumsum())
        apart = np.abs(np.subtract.outer(faded, faded))
        even = self.fading * np.exp(-np.minimum(apart, 100)) + np.diag(self.independent)
        return even * np.outer(self.sizes, self.sizes)

    def whitened(self, columns: Floats) -> tuple[Floats, float]:
        """Return the columns with this correlation removed, and its log determinant."""
        band, fresh = self._differenced(columns)
        root = cholesky_banded(band, lower=True, check_finite=False)
        white = dtbtrs(root, fresh, "L", overwrite_b=True)[0]
        return white, 2 * float(np.log(root[0] * self.sizes).sum())

    def products(self, columns: Floats) -> tuple[Floats, float]:
        """Return the sums of products of the whitened columns, and the log determinant."""
        band, fresh = self._differenced(columns)
        pivots, _, solved, _ = dptsv(band[0], band[1, :-1], fresh)
        return fresh.T @ solved, float(np.log(pivots * self.sizes**2).sum())

    def solved(self, column: Floats) -> Floats:
        """The inverse of the correlation matrix, times a vector."""
        band, fresh = self._differenced(column[:, None])
        solved: Floats = dptsv(band[0], band[1, :-1], fresh)[2][:, 0]
        return (solved - np.append(self.carried * solved[1:], 0)) / self.sizes

    def _differenced(self, columns: Floats) -> tuple[Floats, Floats]:
        """Remove the AR(1) term, and return the tridiagonal covariance and the new columns."""
        carried, own = np.append(0, self.carried), self.independent
        band = np.zeros((2, len(own)))
        band[0] = (
            self.fading * np.maximum(1 - carried**2, 1e-9) + own + carried**2 * np.roll(own, 1)
        )
        band[1, :-1] = -self.carried * own[:-1]
        fresh = columns / self.sizes[:, None]
        fresh[1:] -= self.carried[:, None] * fresh[:-1]
        fresh += _NEGLIGIBLE
        return band, fresh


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
        design = BSpline.design_matrix(t, self._knots, 3).toarray()
        self._columns = np.asfortranarray(np.column_stack([design, z]))  # the order of LAPACK
        # Changes of slope between coefficients, each measured over its own stretch of x, so that
        # the trend may bend as often as the rows allow, however unevenly they lie.
        gaps = np.diff(np.convolve(self._knots[1:-1], np.ones(3) / 3, "valid")).clip(1e-300)
        slopes = np.diff(np.eye(len(gaps) + 1), axis=0) / gaps[:, None]
        bends = np.diff(slopes, axis=0) * np.minimum(gaps[1:], gaps[:-1])[:, None]
        self._penalty = bends.T @ bends

    def fit(self, correlation: Correlation) -> TrendFit:
        """Fit the trend with the penalty that is most likely under this correlation."""
        white, log_determinant = correlation.whitened(self._columns)
        products = white.T @ white
        both = self._penalised(products)
        penalised, axes = eigh(self._penalty, both, check_finite=False)
        penalised, along = penalised.clip(0, 1), axes.T @ products[:-1, -1]
        shrunk = 1 - penalised + _PENALTIES * penalised
        deviances, variances = self._scores(products, (along**2 / shrunk).sum(axis=1), shrunk)
        best = int(deviances.argmin())
        return TrendFit(
            correlation,
            float(deviances[best] + log_determinant + np.linalg.slogdet(both)[1]),
            float(variances[best]),
            float(((1 - penalised) / shrunk[best]).sum()),
            axes @ (along / shrunk[best]),
        )

    def deviance(self, correlation: Correlation) -> float:
        """Return the deviance of `fit` alone, which a search can have in a third of the time.

        It stops at the tridiagonal matrix, from which `fit` goes on to find the eigenvectors.
        """
        products, log_determinant = correlation.products(self._columns)
        root, is_singular = dpotrf(self._penalised(products), lower=True)
        # With the response as the first column, the reduction turns it onto the first axis.
        bordered = np.zeros(products.shape)
        bordered[1:, 0] = dtrtrs(root, products[:-1, -1], lower=True)[0]
        bordered[1:, 1:] = dsygst(self._penalty, root, lower=True)[0]
        _, diagonal, beside, _, _ = dsytrd(bordered, lower=True)
        # The matrices of all penalties are factored as one, each from its last axis to its first.
        pivots, _, is_indefinite = dpttrf(
            (1 + (_PENALTIES - 1) * diagonal[:0:-1]).ravel(),
            ((_PENALTIES - 1) * np.append(beside[:0:-1], 0)).ravel()[:-1],
        )
        if is_singular or is_indefinite:  # by rounding, which `fit` can correct
            return self.fit(correlation).deviance
        pivots = pivots.reshape(len(_PENALTIES), -1)
        deviances, _ = self._scores(products, beside[0] ** 2 / pivots[:, -1], pivots)
        return float(deviances.min() + log_determinant + 2 * np.log(root.diagonal()).sum())

    def _penalised(self, products: Floats) -> Floats:
        """The Gram matrix with a penalty of 1."""
        gram, size = products[:-1, :-1], len(self._penalty)
        return gram + self._penalty + 1e-12 * gram.trace() / size * np.eye(size)

    def _scores(
        self, products: Floats, explained: Floats, factors: Floats
    ) -> tuple[Floats, Floats]:
        """Return for each penalty the part of the deviance that depends on it, and the variance.

        Each row of `factors` multiplies to the determinant at a penalty, over that at 1.
        """
        total, count = products[-1, -1], len(self._columns) - 2
        left = np.maximum(total - explained, 1e-14 * total)
        deviances = count * np.log(left) + np.log(factors).sum(axis=1)
        return deviances - (len(self._penalty) - 2) * np.log(_PENALTIES[:, 0]), left / count

    def predict(self, fit: TrendFit, at: Floats) -> Floats:
        t = np.clip((at - self._low) / self._span, 0, 1)
        return np.asarray(BSpline(self._knots, fit.coefficients, 3)(t))
