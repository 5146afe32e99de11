"""The weights of the observations in a fit at one point."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Result
from ..lazy import cached_property


@dataclass(frozen=True, eq=False)
class EquivalentKernel(Result):
    """The weight that the fit at one point gives to each observation."""

    at: float
    x: Floats
    weights: Floats
    """One for each row used, in the order of `x`."""
    near: Indices | None = None
    """The positions of all observations that may have weight, by rising x, if they are known."""

    @property
    def rows_weighted(self) -> int:
        """The number of observations with at least a thousandth of the largest weight."""
        return len(self.weighted)

    @property
    def total(self) -> float:
        """The sum of the weights. It is 1 if the smoother reproduces a constant."""
        return float(self.weights.sum())

    @property
    def first_moment(self) -> float:
        """The sum of weight times (x - at): the bias on a line of slope 1."""
        return float(self.weights @ (self.x - self.at))

    @property
    def sum_of_squares(self) -> float:
        """The variance of the fit, for independent noise of variance 1."""
        return float(self.weights @ self.weights)

    @property
    def negative_total(self) -> float:
        return float(np.minimum(self.weights, 0).sum())

    @property
    def effective_rows(self) -> float:
        """The number of observations whose unweighted mean would have the same variance."""
        return 1 / self.sum_of_squares

    @property
    def window(self) -> tuple[float, float]:
        """The range of x among the observations that have weight."""
        return float(self.x[self.weighted[0]]), float(self.x[self.weighted[-1]])

    def outline(self, most: int | None = None) -> tuple[Floats, Floats]:
        """Return the x and the weight of the weighted observations, thinned to `most`, in order."""
        rows = self.positions(most)
        return self.x[rows], self.weights[rows]

    def positions(self, most: int | None = None) -> Indices:
        """Return the positions among `x` of the observations in `outline(most)`."""
        rows = self.weighted
        if most is not None and len(rows) > most:
            rows = rows[np.unique(np.searchsorted(self.x[rows], np.linspace(*self.window, most)))]
        return rows

    @cached_property
    def weighted(self) -> Indices:
        """The positions among `x` of the observations that `rows_weighted` counts, by rising x."""
        size = np.abs(self.weights if self.near is None else self.weights[self.near])
        rows = np.flatnonzero(size >= size.max() / 1000)
        return rows[np.argsort(self.x[rows])] if self.near is None else self.near[rows]
