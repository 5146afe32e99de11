"""Backfitting: each term in turn smooths what the others leave. It ends at the joint solution."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ..arrays import Floats, Indices, evenly_picked
from ..progress import checkpoint
from .fit import AdditiveFit
from .truths import KnownSurface

TOLERANCE, _MOST_WATCHED = 1e-10, 1000


class Backfitting:
    """Every update, from terms of zero, until no term moves by 1e-10 of the response's sd.

    Beyond the Gaussian family, it uses the working response and weights of the last scoring step.
    The smoothers act on sums of squares and products, so a sweep costs the same for any n.
    """

    def __init__(self, fit: AdditiveFit, most_sweeps: int = 100) -> None:
        self.fit, self.names = fit, list(fit.bases)
        products, penalties = fit.solution.products, fit.solution.penalties
        system = products.gram + np.diag(penalties)
        # Each smoother has the constant too, which is how a term gets centred.
        blocks = [np.append(0, np.flatnonzero(fit.members(name))) for name in self.names]
        factors = [cho_factor(system[np.ix_(block, block)]) for block in blocks]
        watched = [
            basis.functions(values[evenly_picked(len(values), _MOST_WATCHED)])
            for basis in fit.bases.values()
            for values in [basis.values if basis.values.ndim > 1 else basis.variable.distinct[0]]
        ]
        states = [np.eye(len(system))[0] * products.with_y[0] / system[0, 0]]
        changes: list[float] = []
        settled = TOLERANCE * np.sqrt(products.y_squares / system[0, 0])
        while len(changes) < most_sweeps and min(changes, default=np.inf) > settled:
            checkpoint()
            largest = 0.0
            for block, factor, functions in zip(blocks, factors, watched, strict=True):
                move = cho_solve(factor, products.with_y[block] - system[block] @ states[-1])
                states.append(states[-1].copy())
                states[-1][block] += move
                largest = max(largest, np.abs(functions @ move[1:]).max())
            changes.append(largest)
        self._states, self.has_settled = np.array(states), bool(changes[-1] <= settled)
        self.changes: Floats = np.array(changes)
        """The largest change of any term in each sweep, over up to 1,000 of its distinct values."""

    @property
    def updates(self) -> int:
        return len(self._states) - 1

    @property
    def rate(self) -> float:
        """The factor by which a late sweep shrinks the change; 0 if there are too few to tell."""
        late = self.changes[len(self.changes) // 2 :]
        return float((late[-1] / late[0]) ** (1 / (len(late) - 1))) if len(late) > 1 else 0.0

    def term(self, name: str, at: Floats, updates: int) -> Floats:
        """After so many updates. Categories go by their positions."""
        own = self._states[updates, self.fit.members(name)]
        return self.fit.bases[name].curve(own, at)

    def partial_residuals(self, name: str, rows: Indices, updates: int) -> Floats:
        """What the other terms leave of some rows, after so many updates."""
        fit = self.fit
        others = fit.design.layout.mix @ (self._states[updates] * ~fit.members(name))
        return fit.sums[rows] + fit.working[0][rows] - fit.design.raw[rows] @ others

    def term_errors(self, truth: KnownSurface, updates: int) -> Floats:
        """Each term's root mean squared distance from the true term, over the rows used."""
        misses = [
            self.term(name, x, updates) - truth.term(index, x, x)
            for index, (name, x) in enumerate(
                zip(self.names, self.fit.inputs.matrix.T, strict=True)
            )
        ]
        return np.sqrt(np.mean(np.square(misses), axis=1))
