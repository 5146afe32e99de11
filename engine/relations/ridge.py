"""Canonical correlation with a ridge: its solution, its cross-validation, and the ridge's size."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from ..arrays import Floats, Result, blocks
from ..errors import Refusal
from ..multivariate.matrix import DEPENDENT
from ..multivariate.ordering import lexical_order
from ..progress import tracked

SMALLEST_RIDGE, LARGEST_RIDGE = 0.001, 100
FOLDS, FEWEST_TO_VALIDATE = 10, 6
_RIDGES = (0, *(step * 10.0**power for power in range(-3, 2) for step in (1, 2, 5)), LARGEST_RIDGE)
_ROWS_AT_ONCE = 4096


class RidgeProblem:
    """The covariances of two sets, along each set's principal axes, where a ridge only rescales.

    Axes without variance are left out, so the work depends on the rank and not on the columns.
    """

    def __init__(self, covariance: Floats, left: int) -> None:
        self.variances, self.axes = [], []
        for block in (covariance[:left, :left], covariance[left:, left:]):
            values, axes = np.linalg.eigh(block)
            self.variances.append(values[values > DEPENDENT])
            self.axes.append(axes[:, values > DEPENDENT])
        self._between = self.axes[0].T @ covariance[:left, left:] @ self.axes[1]

    def whitening(self, side: int, ridge: float) -> Floats:
        return np.asarray(self.axes[side] / np.sqrt(self.variances[side] + ridge))

    def pairs(self, ridge: float, count: int | None = None) -> tuple[Floats, list[Floats]]:
        """Return the regularised correlations, and weights that give variates of variance 1."""
        scales = [np.sqrt(values + ridge) for values in self.variances]
        correlations, *directions = _leading(self._between / np.outer(*scales), count)
        weights = []
        for axes, values, scale, own in zip(
            self.axes, self.variances, scales, directions, strict=True
        ):
            along = own / scale[:, None]
            weights.append(axes @ (along / np.sqrt(values @ along**2)))
        return correlations, weights

    def first_correlation(self, ridge: float) -> float:
        """The ordinary correlation of the first pair of variates."""
        left, right = (
            axes.T @ weights[:, 0]
            for axes, weights in zip(self.axes, self.pairs(ridge, 1)[1], strict=True)
        )
        return min(float(left @ self._between @ right), 1.0)


def _leading(matrix: Floats, count: int | None) -> tuple[Floats, Floats, Floats]:
    """Return the first singular values and vectors. A few of many come from a quicker solver."""
    size = len(matrix)
    if count is not None and 5 * count < min(matrix.shape):
        squares, left = eigh(matrix @ matrix.T, subset_by_index=(size - count, size - 1))
        if len(squares) == count and squares[0] > DEPENDENT * squares[-1]:
            values, left = np.sqrt(squares[::-1]), left[:, ::-1]
            return values, left, matrix.T @ left / values
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return values[:count], left[:, :count], right[:count].T


class Folds:
    """Standardised rows in folds, each with the problem of all the other rows.

    Rows are assigned in turn, in the order of their distance from the mean. So the folds do not
    depend on the order of the rows, or on the units of the columns.
    """

    def __init__(self, z: Floats, left: int) -> None:
        n, self._left = len(z), left
        self.count = min(FOLDS, n) if n >= FEWEST_TO_VALIDATE else 0
        self._fewest_fitted = n - -(-n // FOLDS)
        order = lexical_order([*z.T, np.einsum("ij,ij->i", z, z).round(8)])
        scatter = z.T @ z
        self._folds = []
        for fold in tracked(range(self.count), "Cross-validating"):
            held = z[order[fold :: self.count]]
            rest = n - len(held)
            mean = -held.sum(axis=0) / rest  # of the other rows, as all rows add up to 0
            covariance = (scatter - held.T @ held - rest * np.outer(mean, mean)) / (rest - 1)
            self._folds.append((RidgeProblem(covariance, left), _condensed(held - mean)))

    def correlations(self, ridge: float, pairs: int) -> Floats:
        """Correlate the variates of all held-out rows, about the means of the fitted rows.

        A fold's pair may have either sign, which changes none of these sums of products.
        """
        sums = np.full((3, pairs), 0.0 if self.count else np.nan)
        for problem, held in tracked(self._folds, "Cross-validating"):
            ranks = [len(values) for values in problem.variances]
            # Without a ridge, too many columns give several perfect pairs, and no first one.
            is_defined = min(ranks) and (ridge or sum(ranks) < self._fewest_fitted)
            found = min(pairs, *ranks) if is_defined else 0
            sums[:, found:] = np.nan
            if found:
                left, right = problem.pairs(ridge, found)[1]
                u, v = held[:, : self._left] @ left, held[:, self._left :] @ right
                sums[:, :found] += [each.sum(axis=0) for each in (u * v, u * u, v * v)]
        spread = np.sqrt(sums[1] * sums[2])
        return np.asarray(sums[0] / np.where(spread > 0, spread, np.nan))


def _condensed(rows: Floats) -> Floats:
    """Return at most as many rows as there are columns, with the same sums of products."""
    if len(rows) <= rows.shape[1]:
        return rows
    values, axes = np.linalg.eigh(rows.T @ rows)
    return np.asarray((axes * np.sqrt(np.maximum(values, 0))).T)


@dataclass(frozen=True, eq=False)
class RidgePath(Result):
    """The correlation of the first pair at each of some ridges, the first of which is 0.

    The values at 0 are NaN if ordinary CCA is impossible.
    """

    ridges: Floats
    in_sample: Floats
    cross_validated: Floats

    @property
    def best(self) -> float:
        """The smallest ridge with the largest cross-validated correlation."""
        if np.isnan(self.cross_validated).all():
            raise Refusal(
                f"Cross-validation needs at least {FEWEST_TO_VALIDATE} observations, and variables "
                "that vary in every fold. Choose the ridge in another way."
            )
        return float(self.ridges[np.nanargmax(self.cross_validated.round(9))])


def ridge_path(problem: RidgeProblem, folds: Folds, *, needs_a_ridge: bool) -> RidgePath:
    found = [
        (ridge, problem.first_correlation(ridge), folds.correlations(ridge, 1)[0])
        for ridge in tracked(_RIDGES, "Cross-validating the ridge")
    ]
    if needs_a_ridge:
        found[0] = (0, np.nan, np.nan)
    return RidgePath(*np.transpose(found))


def shrinkage_ridge(z: Floats, correlation: Floats, left: int) -> float:
    """Return the ridge that minimises the squared error of the correlations within the sets.

    This is the shrinkage of Schäfer and Strimmer (2005), pooled over both sets and rounded to two
    digits. `z` has one standardised column to a row.
    """
    n, noise, signal = z.shape[1], 0.0, 0.0
    for part in (slice(left), slice(left, None)):
        squared = (correlation[part, part] ** 2).sum() - len(z[part])
        fourth = 0.0  # the sum of (zᵢ zⱼ)² over the rows and the pairs of different columns
        for block in blocks(n, _ROWS_AT_ONCE):
            squares = z[part, block] ** 2
            fourth += (squares.sum(axis=0) ** 2).sum() - (squares**2).sum()
        noise += n / (n - 1) ** 3 * (fourth - (n - 1) ** 2 / n * squared)
        signal += squared
    ridge = noise / (signal - noise) if signal > noise + DEPENDENT else LARGEST_RIDGE
    return float(f"{np.clip(ridge, SMALLEST_RIDGE, LARGEST_RIDGE):.2g}")
