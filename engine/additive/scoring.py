"""Local scoring: a model of any family as a series of weighted additive fits."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Mask
from ..distributions import Binomial, Distribution, Gamma, Gaussian
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..terms.row_sizes import RowSizes
from .design import Design
from .noise import AdditiveNoise
from .system import Products, Solution

_MOST_STEPS, _SETTLED_GAIN, _SETTLED_MOVE, _LONGEST_MOVE = 40, 1e-10, 1e-5, 2.0
_NEAR_MOVE, _REMEMBERED_STEPS = 0.5, 5


@dataclass(frozen=True, eq=False)
class Scoring:
    """Solves for any penalties. A Gaussian model takes a single step.

    `sums` are the terms and the intercept added up in each row, less the `level` and any offset.
    """

    design: Design
    distribution: Distribution
    noise: AdditiveNoise

    def differs_from(self, other: "Scoring") -> bool:
        """Whether it may give another fit. If not, that fit need not be made again."""
        is_plain = self.noise.kind == other.noise.kind == "constant"
        is_alike = self.distribution == other.distribution and self.design is other.design
        return not (is_plain and is_alike)

    @property
    def sizes(self) -> RowSizes:
        return self.design.inputs.sizes

    @property
    def is_gaussian(self) -> bool:
        return isinstance(self.distribution, Gaussian)

    @property
    def has_dispersion(self) -> bool:
        """Whether the size of the noise is estimated. Otherwise the mean fixes it."""
        is_free = self.distribution.has_dispersion or self.noise.kind != "constant"
        is_yes_no = isinstance(self.distribution, Binomial) and self.sizes.trials is None
        return is_free and not is_yes_no

    @cached_property
    def level(self) -> float:
        """The linear predictor without terms. Taking it off spares a large offset's digits."""
        exposure = self.sizes.exposure
        usual = 1 if exposure is None else np.average(exposure, weights=self.sizes.weights)
        return float(self.distribution.link(self.design.mean / usual))

    @cached_property
    def usual_weight(self) -> float:
        """The mean weight of a row in a model without terms."""
        return float(self.own_working(np.zeros(self.design.inputs.n))[1].mean())

    @cached_property
    def null_deviance(self) -> float:
        """That of the model with only an intercept, and any exposure."""
        sums = np.zeros(self.design.inputs.n)
        for _ in range(0 if self.sizes.exposure is None else _MOST_STEPS):
            residuals, weights = self.own_working(sums)
            sums += (step := np.clip(np.average(residuals, weights=weights), -1, 1))
            if abs(step) < _SETTLED_MOVE:
                break
        if not (deviance := self.deviance(sums)) > 0:
            raise Refusal(
                f"{quoted(self.design.inputs.name)} varies too little for the "
                f"{self.distribution.name} family to fit it. Choose another family or response."
            )
        return deviance

    def sums(self, coefficients: Floats) -> Floats:
        return self.design.raw @ (self.design.layout.mix @ coefficients)

    def linear(self, sums: Floats) -> Floats:
        return self.level + self.sizes.offset + sums

    def deviances(self, sums: Floats) -> Floats:
        """Each row's part of the deviance, times its own weight."""
        y = self.design.inputs.y
        if self.is_gaussian:
            each = (y - self.level - sums) ** 2
        else:
            each = self.distribution.deviances(y, self.linear(sums))
        return each if self.sizes.weights is None else each * self.sizes.weights

    def deviance(self, sums: Floats, weights: Floats | None = None) -> float:
        each = self.deviances(sums)
        return float(each.sum() if weights is None else each @ weights)

    def own_working(self, sums: Floats) -> tuple[Floats, Floats]:
        """The working residuals, and their weights without those of the noise model."""
        y = self.design.inputs.y
        if self.is_gaussian:
            residuals, weights = y - self.level - sums, np.ones(len(y))
        else:
            linear = self.linear(sums).clip(*self._reach)
            response, weights = self.distribution.working(y, linear)
            residuals = response - linear
        return residuals, weights if self.sizes.weights is None else weights * self.sizes.weights

    def working(self, sums: Floats) -> tuple[Floats, Floats]:
        """The working residuals, and their weights."""
        residuals, weights = self.own_working(sums)
        return residuals, weights if self.noise.weights is None else weights * self.noise.weights

    def products(self, coefficients: Floats) -> Products:
        """Those of the working model around these coefficients."""
        if self.is_gaussian:
            return self._first_products
        sums = self.sums(coefficients)
        if not isinstance(self.distribution, Gamma):
            return self._around(sums)
        # The gamma family takes many steps, but its weights and so its Gram matrix never change.
        residuals, weights = self.working(sums)
        response, root = sums + residuals, np.sqrt(weights)
        pulls = root * self.noise.decorrelated(root * response)
        with_y = self.design.raw.sums(pulls) @ self.design.layout.mix
        return Products(self._first_products.gram, with_y, float(pulls @ response))

    def refitted(self, found: Solution) -> Self:
        """With the distribution's own parameter, if it has one, estimated around a solution."""
        linear = self.linear(self.sums(found.coefficients))
        refitted = self.distribution.refitted(self.design.inputs.y, linear, self.sizes.weights)
        return self if refitted is self.distribution else replace(self, distribution=refitted)

    def solve(self, penalties: Floats, start: Solution | None = None) -> Solution:
        """The last weighted fit."""
        if self.is_gaussian:
            return Solution(self._first_products, penalties)
        beta = start.coefficients if start else np.zeros(len(penalties))
        return self._iterate(beta, penalties, np.ones(len(beta), dtype=bool))[1]

    def coefficients_without(self, whole: Solution, term: Mask) -> Floats:
        """After a term is dropped and the others are refitted, with the same penalties."""
        if self.is_gaussian:
            return whole.coefficients + whole.move_without(term, whole.coefficients)
        return self._iterate(np.where(term, 0, whole.coefficients), whole.penalties, ~term)[0]

    @cached_property
    def _reach(self) -> tuple[float, float]:
        return self.distribution.reach(self.design.inputs.y)

    @cached_property
    def _first_products(self) -> Products:
        is_plain = self.is_gaussian and self.noise.kind == "constant"
        return self.design.products if is_plain else self._around(np.zeros(self.design.inputs.n))

    def _around(self, sums: Floats) -> Products:
        (residuals, weights), design = self.working(sums), self.design
        return Products.of(
            design.layout, design.raw, sums + residuals, weights, self.noise.dependence
        )

    def _step(
        self, beta: Floats, penalties: Floats, kept: Mask, last: Solution | None
    ) -> tuple[Floats, Solution]:
        like = last if isinstance(self.distribution, Gamma) else None
        found = Solution(self.products(beta).of_some(kept), penalties[kept], like)
        step = np.zeros_like(beta)
        step[kept] = found.coefficients - beta[kept]
        return step, found

    def _iterate(self, beta: Floats, penalties: Floats, kept: Mask) -> tuple[Floats, Solution]:
        iterate = self._settle if self.noise.dependence else self._descend
        return iterate(beta, penalties, kept)

    def _descend(self, beta: Floats, penalties: Floats, kept: Mask) -> tuple[Floats, Solution]:
        """Each step is halved until it lowers the penalised deviance."""

        def objective(beta: Floats) -> float:
            return self.deviance(self.sums(beta), self.noise.weights) + float(penalties @ beta**2)

        least, found = objective(beta), None
        for _ in range(_MOST_STEPS):
            step, found = self._step(beta, penalties, kept, found)
            while (tried := objective(beta + step)) > least + 1e-9 * (1 + abs(least)):
                step /= 2
            beta, gain, least = beta + step, least - tried, tried
            if gain < _SETTLED_GAIN * self.design.inputs.n:
                break
        assert found
        return beta, found

    def _settle(self, beta: Floats, penalties: Floats, kept: Mask) -> tuple[Floats, Solution]:
        """Correlated rows have estimating equations but no deviance, so steps are kept short."""
        found, recent = None, list[tuple[Floats, Floats]]()
        for _ in range(_MOST_STEPS):
            step, found = self._step(beta, penalties, kept, found)
            if (move := self._move(step)) < _SETTLED_MOVE:
                return beta + step, found
            recent = [*recent[-_REMEMBERED_STEPS:], (beta, step)] if move < _NEAR_MOVE else []
            if len(recent) > 1:
                step = _extrapolated(recent)
            beta = beta + step / max(self._move(step) / _LONGEST_MOVE, 1)
        assert found
        return beta, found

    def _move(self, step: Floats) -> float:
        """The most that a step changes any row's linear predictor."""
        return float(np.abs(self.sums(step)).max())


def _extrapolated(recent: list[tuple[Floats, Floats]]) -> Floats:
    """Return a step to where the recent places and their steps lead (Anderson acceleration).

    Near the solution, plain steps can shrink by as little as a tenth each time.
    """
    places, steps = np.swapaxes(recent, 0, 1)
    moves, changes = np.diff(places, axis=0).T, np.diff(steps, axis=0).T
    shares = np.linalg.lstsq(changes, steps[-1], rcond=1e-8)[0]
    return np.asarray(steps[-1] - (moves + changes) @ shares)
