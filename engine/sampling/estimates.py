"""The same quantities, estimated from each of several samples."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result


@dataclass(frozen=True, eq=False)
class RepeatedEstimates(Result):
    """Estimates from independent samples, with a row for each sample."""

    values: Floats

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> Floats:
        return np.asarray(self.values.mean(axis=0))

    @property
    def sd(self) -> Floats:
        """The standard deviation, with the divisor count - 1. It is NaN for a single sample."""
        if self.count < 2:
            return np.full(self.values.shape[1:], np.nan)
        return np.asarray(self.values.std(axis=0, ddof=1))

    def at(self, column: int) -> "RepeatedEstimates":
        """Return the estimates of one of the quantities."""
        return RepeatedEstimates(self.values[:, [column]])
