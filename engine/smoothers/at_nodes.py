"""A fit's degrees of freedom and errors from the nodes of a large sample, and not from its rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from ..runs import Runs
from ..sample import Sample

# With this leverage, a window spans about ten runs. The error is then still under 0.1%.
_MOST_LEVERAGE = 0.1


@dataclass(frozen=True, eq=False)
class AtNodes:
    """A smoother as the nodes of its sample's runs see it."""

    runs: Runs
    leverages: Floats
    """Of each node: the total over the rows that it stands for."""
    fitted: Callable[[Floats], Floats]
    """Gives the fit at the nodes, from the y of the rows used."""

    @property
    def is_accurate(self) -> bool:
        """Whether the smoother's windows span so many runs that its curve is straight in each."""
        is_defined = np.isfinite(self.leverages).all()
        return bool(is_defined and (self.leverages[self.runs.is_pooled] <= _MOST_LEVERAGE).all())


class NodeFit:
    """The sums of squares of a fit to `y`."""

    def __init__(self, smoother: AtNodes, sample: Sample, y: Floats) -> None:
        self._smoother, self._sample, self._y = smoother, sample, y
        self._runs, self._fitted = smoother.runs, smoother.fitted(y)

    @cached_property
    def squares(self) -> Floats:
        """Each run's weighted sum of squared residuals."""
        return self._sample.run_lines(self._y).squares + self._runs.totals(
            self._runs.node_mass * self._misses**2
        )

    @property
    def residual_sum(self) -> float:
        """The weighted sum of the residuals."""
        return float(self._runs.node_mass @ self._misses)

    def loo(self, most_leverage: float) -> float:
        """Return the mean of `loo_errors`. Rows of equal weight need not be visited for it."""
        if self._sample.is_weighted:
            return float(self.loo_errors(most_leverage).mean())
        leverages = self._own_weights * self._sample.weights[0]
        if not leverages.max() < most_leverage:
            return np.inf
        return float(self.squares @ (1 - leverages) ** -2 / self._sample.n)

    def loo_errors(self, most_leverage: float) -> Floats:
        """Return each row's weighted squared residual over (1 - leverage)²."""
        weights = self._sample.weights
        leverages = self._runs.at_rows(self._own_weights)
        leverages *= weights
        if not leverages.max() < most_leverage:
            return np.full(len(weights), np.inf)
        leverages -= 1
        errors = self._runs.squared_residuals(self._y, weights, self._fitted)
        errors /= np.square(leverages, out=leverages)
        return errors

    @property
    def _misses(self) -> Floats:
        return self._sample.run_lines(self._y).at_nodes - self._fitted

    @property
    def _own_weights(self) -> Floats:
        """The leverage of a row of weight 1 in each run."""
        return self._runs.totals(self._smoother.leverages) / self._runs.mass
