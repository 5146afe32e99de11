"""The factor model's likelihood with the loadings profiled out, and Newton's method on it."""

import numpy as np
from scipy.linalg.lapack import dposv

from ..arrays import Floats
from ..progress import checkpoint

_MOST_STEPS, _LONGEST_STEP, _ROUNDING = 20, 1.0, 1e-12


class Likelihood:
    """The discrepancy function and its derivatives, at given logarithms of the uniquenesses."""

    def __init__(self, correlation: Floats, factors: int, logs: Floats) -> None:
        self.logs, self._factors, scale = logs, factors, np.exp(-logs / 2)
        self._values, self._axes = np.linalg.eigh(correlation * scale * scale[:, None])
        # The factors take up the largest eigenvalues, if those are above 1. The rest are misfit.
        self._left = max(len(logs) - factors, int(self._values.searchsorted(1)))
        rest = self._values[: self._left]
        self.discrepancy = float((rest - np.log(rest) - 1).sum())
        self.gradient: Floats = self._axes[:, : self._left] ** 2 @ (1 - rest)

    @property
    def loadings(self) -> Floats:
        lengths = np.sqrt(np.maximum(self._values[-self._factors :] - 1, 0))
        return np.asarray(
            np.exp(self.logs / 2)[:, None] * self._axes[:, -self._factors :] * lengths
        )

    @property
    def curvature(self) -> Floats:
        """The discrepancy's second derivatives, from the perturbation of the eigenvectors."""
        rest, left = self._values[: self._left], self._axes[:, : self._left]
        total = ((left * rest) @ left.T) * (left @ left.T)
        for value, axis in zip(self._values[self._left :], self._axes.T[self._left :], strict=True):
            both, gaps = left * axis[:, None], np.maximum(value - rest, _ROUNDING)
            total += (both * ((1 - rest) * (rest + value) / gaps)) @ both.T
        return np.asarray(total)


def newton_steps(
    correlation: Floats, factors: int, start: Floats, floor: Floats, flat: float
) -> list[Likelihood]:
    """Return Newton's iterates, until no entry of the gradient is above `flat`.

    There are none unless the way is convex, downhill and above the floor, as it is for a model that
    the data determine well. Other models need a search that takes more care.
    """
    steps = [Likelihood(correlation, factors, start)]
    while len(steps) <= _MOST_STEPS and (steps[-1].logs > floor).all():
        checkpoint()
        here = steps[-1]
        if len(steps) > 1 and np.abs(here.gradient).max() < flat:
            return steps
        _, step, is_not_convex = dposv(here.curvature, here.gradient)
        if is_not_convex:
            break
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        steps.append(Likelihood(correlation, factors, here.logs - step))
        if steps[-1].discrepancy > here.discrepancy + _ROUNDING:
            break
    return []
