"""The noise around a curve, as the covariance that it gives to the means of a sample's cells."""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats
from ..cells import Cells
from ..sample import Sample
from ..subjects import Subjects
from ..truths import KnownNoise

NOISE_KINDS = ("constant", "varying", "serial", "serial-varying")


@dataclass(frozen=True, eq=False)
class Noise(Result):
    """One of `NOISE_KINDS`, or the kind `subjects`, on the x of one sample."""

    kind: str
    cells: Cells
    variance: Floats
    """In each cell, that of a row of weight 1."""
    df: float = inf
    """About how many independent rows the estimate of its size is worth."""
    covariance: Floats | None = None
    """For correlated noise, that of the cells' means."""
    lag_one: float = 0.0
    """For serial noise, the correlation between neighbouring values of x."""
    subjects: Subjects | None = None
    between_subjects: float = 0.0
    """The variance of the subjects' levels, over that of a row of weight 1 around its level."""

    @staticmethod
    def of_size(variance: float, cells: Cells, df: float = inf) -> "Noise":
        """Return independent noise with a constant variance."""
        return Noise("constant", cells, np.full(len(cells), variance), df)

    @property
    def is_serial(self) -> bool:
        return self.kind in ("serial", "serial-varying")

    def sd(self, at: ArrayLike) -> Floats:
        """Return the standard deviation of an observation of weight 1, at any points."""
        return np.sqrt(np.interp(as_floats(at), self.cells.centres, self.variance))

    def times(self, weights: Floats) -> Floats:
        """Multiply rows of weights on the cells by the covariance matrix of the cells' means."""
        if self.covariance is None:
            return weights * (self.variance / self.cells.mass)
        return weights @ self.covariance

    def scaled(self, factor: float) -> Self:
        """Return the same noise with `factor` times the variance."""
        covariance = None if self.covariance is None else factor * self.covariance
        return replace(self, variance=factor * self.variance, covariance=covariance)

    def reweighted(self, cells: Cells) -> Self:
        """Return the same noise for the same rows under other weights, which give these `cells`."""
        if cells is self.cells or self.covariance is None:
            return replace(self, cells=cells)
        sizes = np.sqrt(self.cells.mass / cells.mass)
        return replace(self, cells=cells, covariance=self.covariance * np.outer(sizes, sizes))


def known_noise(sample: Sample, known: KnownNoise) -> Noise:
    """Return the true noise of a simulation, on its x."""
    cells = sample.cells
    variance = known.sds(cells.centres) ** 2
    if known.kind != "serial" or not known.rho:
        return Noise(known.kind, cells, variance)
    # AR(1) along the rows, summed exactly over each cell's run of them.
    rho, rows = known.rho, np.bincount(cells.of_row)
    reach = (1 - rho**rows) / (1 - rho)
    last = rows.cumsum()
    apart = np.maximum(np.subtract.outer(last - rows + 1, last), 0)
    sums = np.tril(np.outer(reach, reach) * rho ** np.minimum(apart, 2000), -1)
    sums += sums.T + np.diag((rows * (1 + rho) - 2 * rho * reach) / (1 - rho))
    return Noise("serial", cells, variance, inf, known.sd**2 * sums / np.outer(rows, rows), rho)
