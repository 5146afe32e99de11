"""The searches behind each method of extraction. Each looks for the columns' unique variances."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize

from ..arrays import Floats, Mask
from ..progress import checkpoint
from .likelihood import Likelihood, newton_steps

MOST_PASSES = 2000
LEAST_UNIQUE = 0.005
"""The floor of a uniqueness under maximum likelihood, as in R's factanal."""
SETTLED = 1e-9
_FLAT = 1e-5
_RESTARTS = 4

_Objective = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Solution:
    loadings: Floats
    trace: Floats
    """The share of each column's variance that is common, at the start and after each pass."""
    unsettled: Mask
    on_floor: Mask
    objective: float = np.nan


def principal_axes(matrix: Floats, factors: int, common: Floats, passes: int) -> Solution:
    """Put communalities on the diagonal, factor, and repeat until each settles."""
    variances, trace, moving = matrix.diagonal(), [common], np.ones(len(matrix), dtype=bool)
    while moving.any() and len(trace) <= passes:
        checkpoint()
        loadings = _leading(matrix - np.diag(variances - trace[-1]), factors)
        trace.append(np.minimum((loadings**2).sum(axis=1), variances))
        moving = np.abs(trace[-1] - trace[-2]) > SETTLED * variances
    shares = np.array(trace) / variances
    return Solution(loadings, shares, moving & (passes > 1), shares[-1] >= 1 - 1e-6)


def least_squares(matrix: Floats, factors: int, common: Floats) -> Solution:
    """Minres: the least sum of squared residuals, with no uniqueness below zero."""
    unit = matrix.diagonal().mean()
    scaled = matrix / unit
    variances = scaled.diagonal()

    def objective(unique: Floats) -> tuple[float, Floats]:
        reduced = scaled - np.diag(unique)
        loadings = _leading(reduced, factors)
        residuals = reduced - loadings @ loadings.T
        return float((residuals**2).sum() / 2), -residuals.diagonal()

    path, gradient, least = _descend(objective, variances - common / unit, 0 * variances, variances)
    loadings = _leading(scaled - np.diag(path[-1]), factors) * np.sqrt(unit)
    shares = 1 - path / variances
    return Solution(loadings, shares, gradient > _FLAT * variances, shares[-1] >= 1 - 1e-6, least)


def maximum_likelihood(correlation: Floats, factors: int, common: Floats) -> Solution:
    """Jöreskog's (1967) profile likelihood, over the logarithms of the uniquenesses."""
    count = len(correlation)
    floor, ceiling = np.full(count, np.log(LEAST_UNIQUE)), np.zeros(count)

    def objective(logs: Floats) -> tuple[float, Floats]:
        here = Likelihood(correlation, factors, logs)
        return here.discrepancy, here.gradient

    start = np.log((1 - factors / (2 * count)) * (1 - common))
    if steps := newton_steps(correlation, factors, start, floor, SETTLED):
        path, gradient, last = (
            np.array([s.logs for s in steps]),
            np.abs(steps[-1].gradient),
            steps[-1],
        )
    else:
        found = [_descend(objective, start, floor, ceiling)]
        # A uniqueness on the floor is where this likelihood has its local optima.
        if (found[0][0][-1] <= floor).any():
            starts = np.log(np.random.RandomState(0).uniform(0.1, 0.9, (_RESTARTS, count)))
            found += [_descend(objective, other, floor, ceiling) for other in starts]
        path, gradient, _ = min(found, key=lambda result: round(result[2], 8))
        last = Likelihood(correlation, factors, path[-1])
    on_floor = path[-1] < floor + 1e-3
    return Solution(last.loadings, 1 - np.exp(path), gradient > _FLAT, on_floor, last.discrepancy)


def _leading(matrix: Floats, factors: int) -> Floats:
    values, axes = np.linalg.eigh(matrix)
    return np.asarray(axes[:, -factors:] * np.sqrt(np.maximum(values[-factors:], 0)))


def _descend(
    objective: _Objective, start: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats, float]:
    """Minimise within bounds. Return the iterates, the final gradient's size and the minimum."""
    path = [start.clip(low, high)]
    found = minimize(
        objective,
        path[0],
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(low, high),
        callback=lambda point: path.append(point.copy()),
        options={"maxiter": MOST_PASSES, "ftol": 1e-16, "gtol": SETTLED, "maxcor": 30},
    )
    path[-1] = found.x
    return np.array(path), np.abs((found.x - found.jac).clip(low, high) - found.x), float(found.fun)
