"""Noise whose size varies with x: a spline for the log variance, over the ranks of x."""

from math import log

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats

_SIZES = (2, 3, 5, 8, 12)
_ROWS_A_PARAMETER, _MOST_STEPS = 12, 60
# A stretch without noise would drive its log variance down for ever.
_QUIETEST = 1e-6


def fit_variance(squares: Floats, rows: Floats, kurtosis: float) -> tuple[Floats, int, bool]:
    """From each cell's mean squared residual and its number of rows.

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
    """A gamma regression with a log link, by Fisher scoring, whose weights never change."""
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
