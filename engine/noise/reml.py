"""Restricted maximum likelihood (REML) for one penalised spline, over the whole range of λ."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Result

_LOG_STEP, _BEYOND_THE_SMOOTHEST, _BEYOND_THE_ROUGHEST = 0.2, 10.0, 5.0
_LINE = 2
_INFORMATION_A_DF = 5


@dataclass(frozen=True, eq=False)
class Evidence(Result):
    """The sums of squares and products of a constant, a line, the rough functions and y.

    They are taken after the noise was made independent and of one size.
    """

    products: Floats
    count: int
    """The number of observations behind them."""
    rounding: float
    """A residual sum of squares below this is rounding error."""
    is_size_known: bool
    """Whether that size is 1. Otherwise it is estimated."""
    log_determinant: float = 0.0
    """Of the noise's correlation matrix, where fits under different ones are to be compared."""


@dataclass(frozen=True, eq=False)
class SplinePosterior(Result):
    """The posterior distribution of a spline's coefficients."""

    mean: Floats
    """At the most likely λ."""
    spread: Floats
    """A root of their covariance matrix. It includes the doubt about λ."""
    inverse: Floats
    """Of the penalised Gram matrix, at the most likely λ."""
    df: float
    deviance: float
    """Minus twice the restricted log likelihood, up to a constant."""

    def moved_by(self, coefficients: Floats) -> Self:
        return replace(self, mean=self.mean + coefficients)


def reml_posterior(evidence: Evidence, units: Floats) -> SplinePosterior:
    """Return the posterior at REML's λ. In the basis `units`, the penalty is a sum of squares."""
    products, free = evidence.products, max(evidence.count - _LINE, 1)
    of_line = np.linalg.inv(products[:_LINE, :_LINE])
    on_line = of_line @ products[:_LINE, _LINE:]
    rest = products[_LINE:, _LINE:] - products[_LINE:, :_LINE] @ on_line
    axes, sizes = _diagonalised(rest[:-1, :-1], units)
    along, squares = axes.T @ rest[:-1, -1], max(float(rest[-1, -1]), 0)
    least = max(1e-13 * squares, evidence.rounding, 1e-300)

    def misfits(lams: Floats) -> Floats:
        return np.maximum(squares - (along**2 / (sizes + lams)).sum(axis=1), least)

    def deviances(lams: Floats) -> Floats:
        fit = misfits(lams) if evidence.is_size_known else free * np.log(misfits(lams))
        return fit + np.log1p(sizes / lams).sum(axis=1)

    lams = _grid(sizes, most_df=free / 2)
    scores = deviances(lams)
    best = _best_lam(lams, scores)
    variance = 1.0 if evidence.is_size_known else float(misfits(best)[0]) / free

    # Each λ counts by its likelihood, under a prior that is flat in the degrees of freedom.
    chances = np.exp((scores.min() - scores) / 2) * (sizes * lams / (sizes + lams) ** 2).sum(axis=1)
    if evidence.is_size_known:
        # A few events cannot carry a rough curve, and the normal approximation fails for one.
        rough_df = (sizes / (sizes + lams)).sum(axis=1)
        chances *= np.exp(
            -_INFORMATION_A_DF
            * np.maximum(rough_df - rough_df[scores.argmin()], 0)
            / products[0, 0]
        )
    chances /= chances.sum() or 1
    shrunk = 1 / (sizes + best[0])
    moves = along / (sizes + lams) - along * shrunk
    doubt = np.diag(variance * chances @ (1 / (sizes + lams))) + (moves.T * chances) @ moves

    # The line's coefficients make up for whatever the rough functions share with it.
    to_all = np.vstack([-on_line[:, :-1] @ axes, axes])
    line_root = np.pad(np.linalg.cholesky(of_line), ((0, len(sizes)), (0, 0)))
    return SplinePosterior(
        np.pad(on_line[:, -1], (0, len(sizes))) + to_all @ (along * shrunk),
        np.hstack([np.sqrt(variance) * line_root, to_all @ _root(doubt)]),
        line_root @ line_root.T + (to_all * shrunk) @ to_all.T,
        _LINE + float(sizes @ shrunk),
        float(deviances(best)[0] + evidence.log_determinant - np.linalg.slogdet(of_line)[1]),
    )


def _diagonalised(gram: Floats, units: Floats) -> tuple[Floats, Floats]:
    """Return combinations of roughness 1, orthogonal on the data, and their squared norms."""
    # Singular values keep twice the digits of the small sizes, which a far x would take.
    axes, roots, _ = np.linalg.svd(units.T @ _root(gram))
    return units @ axes, np.maximum(roots, 1e-15 * roots.max(initial=0)) ** 2


def _root(matrix: Floats) -> Floats:
    """Return a matrix whose product with its own transpose is this one."""
    sizes = np.sqrt(matrix.diagonal().clip(1e-300))
    spectrum, axes = np.linalg.eigh(matrix / np.outer(sizes, sizes))
    return sizes[:, None] * axes * np.sqrt(spectrum.clip(0))


def _grid(sizes: Floats, most_df: float) -> Floats:
    """Return a column of λ from smooth to rough, which leaves some df for the noise."""
    if not len(sizes):
        return np.ones((1, 1))
    ends = np.log(sizes.max()) + _BEYOND_THE_SMOOTHEST, np.log(sizes.min()) - _BEYOND_THE_ROUGHEST
    lams = np.exp(np.arange(*ends, -_LOG_STEP))[:, None]
    return lams[(sizes / (sizes + lams)).sum(axis=1) <= most_df]


def _best_lam(lams: Floats, scores: Floats) -> Floats:
    """Return the λ with the lowest score, interpolated between grid values by a parabola."""
    best = int(scores.argmin())
    if not 0 < best < len(scores) - 1:
        return lams[[best]]
    before, here, after = scores[best - 1 : best + 2]
    return lams[[best]] * np.exp(_LOG_STEP * (after - before) / (2 * (before - 2 * here + after)))
