"""Noise with non-constant variance: a spline for the log variance, over the ranks of x."""

from math import log

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats, Indices
from ..sample import Sample
from .model import Noise

FEWEST_TO_CHOOSE = 30
_SIZES = (2, 3, 5, 8, 12)
_ROWS_A_PARAMETER, _MOST_STEPS = 12, 60
# A stretch without noise would drive its log variance down for ever.
_QUIETEST = 1e-6


def independent_noise(
    sample: Sample, residuals: Floats, used_df: float, *, varies: bool | None = None
) -> Noise:
    """Estimate the noise from a fit's residuals. Unless `varies` is given, BIC decides that."""
    cells, squares = sample.cells, sample.weights * residuals**2
    df = max(sample.n - used_df, 1.0)
    constant = Noise.of_size(float(squares.sum() / df), cells, df)
    if varies is False or not squares.any() or (varies is None and sample.n < FEWEST_TO_CHOOSE):
        return constant
    rows = np.bincount(cells.of_row).astype(np.float64)
    kurtosis = local_kurtosis(squares[_along_x(sample, residuals)])
    variances, size, is_better = fit_variance(cells.sums(squares) / rows, rows, kurtosis)
    if not (is_better or varies):
        return constant
    return Noise("varying", cells, variances * sample.n / df, max(df / size, 1))


def _along_x(sample: Sample, residuals: Floats) -> Indices:
    """Order by x, with ties in a random order that does not depend on how the table was sorted."""
    if len(sample.values) == sample.n:
        return sample.order
    shuffled = np.lexsort((residuals, sample.weights, sample.x))[
        np.random.RandomState(0).permutation(sample.n)
    ]
    return shuffled[np.argsort(sample.place[shuffled], kind="stable")]


def local_kurtosis(squares: Floats) -> float:
    """Estimate kurtosis from neighbouring residuals, so that a changing variance adds none."""
    beside = max(float(np.mean(squares[1:] * squares[:-1])), 1e-300)
    return min(float(np.mean(squares**2)) / beside, len(squares))


def fit_variance(squares: Floats, rows: Floats, kurtosis: float) -> tuple[Floats, int, bool]:
    """Fit the variance function to each cell's mean squared residual and number of rows.

    Gives the variances by the spline of least BIC, its number of parameters, and whether it beats
    a constant. Heavy tails, by their `kurtosis`, raise the bar.
    """
    n, mean = rows.sum(), float(np.average(squares, weights=rows))
    relative, ranks = np.maximum(squares / mean, _QUIETEST), (rows.cumsum() - rows / 2) / n
    scores = {}
    for size in _SIZES:
        if size == 2 or size <= min(n / _ROWS_A_PARAMETER, len(rows)):
            logs = _log_variance(relative, rows, ranks, size)
            deviance = float(rows @ (logs + relative * np.exp(-logs) - 1))
            scores[deviance / max((kurtosis - 1) / 2, 1) + (size - 1) * log(n)] = logs, size
    logs, size = scores[min(scores)]
    return mean * np.exp(logs), size, min(scores) < 0


def _log_variance(squares: Floats, rows: Floats, ranks: Floats, size: int) -> Floats:
    """Fit a gamma regression with a log link by Fisher scoring, whose weights are constant."""
    knots = np.linspace(ranks[0], ranks[-1], size)
    basis = CubicSpline(knots, np.eye(size), bc_type="natural")(ranks)
    root = np.sqrt(rows)
    solver = np.linalg.pinv(root[:, None] * basis) * root
    logs = np.zeros(len(rows))
    for _ in range(_MOST_STEPS):
        step = basis @ (solver @ (squares * np.exp(-logs) - 1))
        longest = float(np.abs(step).max())
        logs += step / max(longest, 1)
        if longest < 1e-4:
            break
    return logs
