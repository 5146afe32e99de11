"""Local scoring: a logistic model as a series of weighted additive fits."""

import numpy as np
from scipy.special import expit, logit

from ..arrays import Floats, Mask
from ..errors import Notice, quoted
from .banded import Bands
from .inputs import Inputs, Variable
from .system import Layout, Products, Solution

_MOST_STEPS, _SETTLED, _LEAST_WEIGHT = 40, 1e-10, 1e-10
_RUNAWAY = 0.1


class Scoring:
    def __init__(self, layout: Layout, raw: Bands, y: Floats) -> None:
        self._layout, self._raw, self._y = layout, raw, y

    def log_odds(self, coefficients: Floats) -> Floats:
        return self._raw @ (self._layout.mix @ coefficients)

    def deviance(self, log_odds: Floats) -> float:
        return float(2 * np.logaddexp(0, (1 - 2 * self._y) * log_odds).sum())

    def working(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """The working residuals, and their weights."""
        chance = expit(log_odds)
        weights = np.maximum(chance * (1 - chance), _LEAST_WEIGHT)
        return (self._y - chance) / weights, weights

    def solve(self, penalties: Floats, start: Solution | None = None) -> Solution:
        """The last weighted fit."""
        beta = start.coefficients if start else logit(self._y.mean()) * np.eye(len(penalties))[0]
        return self._descend(beta, penalties, np.ones(len(beta), dtype=bool))[1]

    def deviance_without(self, whole: Solution, term: Mask) -> float:
        beta = np.where(term, 0, whole.coefficients)
        return self.deviance(self.log_odds(self._descend(beta, whole.penalties, ~term)[0]))

    def is_running_away(self, found: Solution) -> bool:
        """Whether one more step would still move some log-odds, though the deviance has settled."""
        log_odds = self.log_odds(found.coefficients)
        further = Solution(self._products(log_odds), found.penalties).coefficients
        is_perfect = bool(((2 * self._y - 1) * log_odds > 0).all())
        return is_perfect or np.abs(self.log_odds(further) - log_odds).max() > _RUNAWAY

    def _products(self, log_odds: Floats) -> Products:
        residuals, weights = self.working(log_odds)
        return Products.of(self._layout, self._raw, log_odds + residuals, weights)

    def _descend(self, beta: Floats, penalties: Floats, kept: Mask) -> tuple[Floats, Solution]:
        def objective(beta: Floats) -> float:
            return self.deviance(self.log_odds(beta)) + float(penalties @ beta**2)

        least = objective(beta)
        for _ in range(_MOST_STEPS):
            found = Solution(self._products(self.log_odds(beta)).of_some(kept), penalties[kept])
            step = np.zeros_like(beta)
            step[kept] = found.coefficients - beta[kept]
            while (tried := objective(beta + step)) > least + 1e-9 * (1 + least):
                step /= 2
            beta, gain, least = beta + step, least - tried, tried
            if gain < _SETTLED * len(self._y):
                break
        return beta, found


def separation(inputs: Inputs, scoring: Scoring, found: Solution) -> list[Notice]:
    """Name the predictors that tell the two outcomes apart without error, in some rows or all."""
    alone = [name for name, each in inputs.predictors.items() if _separates(each, inputs.y)]
    if not (alone or scoring.is_running_away(found)):
        return []
    names = alone or list(inputs.predictors)
    message = (
        f"Separation: {quoted(*names)}{'' if alone else ' together'} can tell "
        f"{quoted(inputs.name)} without error in some rows. Their log-odds have no finite "
        "estimate, so do not trust the sizes or the bands."
    )
    return [Notice("separation", message, tuple(names))]


def _separates(variable: Variable, y: Floats) -> bool:
    if variable.labels:
        events = np.bincount(variable.values.astype(int), y)
        return bool(((events == 0) | (events == variable.distinct[1])).any())
    without, within = variable.values[y == 0], variable.values[y == 1]
    return bool(without.max() <= within.min() or within.max() <= without.min())
