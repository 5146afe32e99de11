"""A fitted additive model, and what each of its terms contributes."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan, sqrt
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, ndtri, stdtrit

from ..arrays import Floats, Indices, Mask, Result, read_only
from ..errors import Notice, Refusal, quoted
from ..lazy import cached_property
from ..progress import tracked
from ..rows import Rows
from .system import Solution

if TYPE_CHECKING:
    from .model import Additive


@dataclass(frozen=True, eq=False)
class TermCurve(Result):
    """A term at some points, with a pointwise 95% band from the posterior of its coefficients."""

    at: Floats
    values: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class AdditiveFit(Result):
    """Each term has a mean of 0 over the rows. In a logistic model the terms are log-odds."""

    model: "Additive"
    lams: Mapping[str, float]
    solution: Solution
    notices: tuple[Notice, ...]

    @property
    def rows(self) -> Rows:
        return self.model.inputs.rows

    @property
    def intercept(self) -> float:
        return self.model.level + float(self.solution.coefficients[0])

    @property
    def df(self) -> float:
        """The trace of the whole model's hat matrix."""
        return self.solution.df

    def df_of(self, name: str) -> float:
        return self.model.df_of(name, self.lams.get(name, 0))

    def term(self, name: str, at: ArrayLike) -> TermCurve:
        """At values of a predictor, or labels of its categories."""
        return self.term_at(name, self.model.inputs[name].placed(at))

    def term_at(self, name: str, at: Floats) -> TermCurve:
        """The same, with categories as positions."""
        return self._banded(name, at, self.model.bases[name].functions(at))

    def contrasts(self, name: str) -> TermCurve:
        """A linear term's slope, or each later category less the first, with 95% intervals."""
        basis = self.model.bases[self.model.inputs[name].name]
        if basis.kind == "smooth":
            raise Refusal(f"{quoted(name)} has a smooth term, which has no one slope.")
        at = basis.variable.grid(2, whole=True)
        functions, step = basis.functions(at), at[1] - at[0]
        return self._banded(name, at[1:], (functions[1:] - functions[0]) / step)

    def _banded(self, name: str, at: Floats, functions: Floats) -> TermCurve:
        own = self.members(name)
        values, covariance = functions @ self.solution.coefficients[own], self.solution.inverse
        sds = np.sqrt(((functions @ covariance[np.ix_(own, own)]) * functions).sum(axis=1).clip(0))
        left = self.model.inputs.n - self.df
        reach = sds * (ndtri(0.975) if self.model.scoring else stdtrit(left, 0.975) * self.sigma)
        return TermCurve(at, values, values - reach, values + reach)

    def predict(self, points: Mapping[str, ArrayLike]) -> Floats:
        """The mean response, or the event's probability, from a column for each predictor."""
        return self.at(self.model.inputs.placed(points))

    def at(self, matrix: Floats) -> Floats:
        """The same, for points in the form of `Inputs.matrix`."""
        return self._mean(self.model.layout.raw(matrix) @ self._raw_coefficients)

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self._mean(self.sums))

    @cached_property
    def sums(self) -> Floats:
        """For each row, the terms and the intercept added up, less the model's `level`."""
        return read_only(self.model.raw @ self._raw_coefficients)

    @cached_property
    def working(self) -> tuple[Floats, Floats]:
        """The residuals on the scale of the terms, and their weights."""
        if self.model.scoring:
            return self.model.scoring.working(self.sums)
        return self.model.inputs.y - self.model.level - self.sums, np.ones(len(self.sums))

    def term_in_rows(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What a term adds to each row used, or to some."""
        basis = self.model.bases[name]
        mixed = basis.mix @ self.solution.coefficients[self.members(name)]
        return basis.raw(basis.variable.values[rows]) @ mixed

    def partial_residuals(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What the other terms leave of those rows."""
        return self.term_in_rows(name, rows) + self.working[0][rows]

    @cached_property
    def deviance(self) -> float:
        """The residual sum of squares, or minus twice the log likelihood."""
        scoring = self.model.scoring
        return scoring.deviance(self.sums) if scoring else float(self.working[0] @ self.working[0])

    @property
    def explained(self) -> float:
        """The share of the deviance that the terms take away."""
        return 1 - self.deviance / self._null_deviance

    @property
    def sigma(self) -> float:
        """The noise sd, with the divisor n - df. A logistic model has none."""
        return nan if self.model.scoring else sqrt(self.deviance / (len(self.sums) - self.df))

    @cached_property
    def explained_alone(self) -> Mapping[str, float]:
        """The share that is lost when a term is dropped, and the others refitted with their λ."""
        found, lost = self.solution, {}
        for name in tracked(self.model.bases, "Dropping each term in turn"):
            if self.model.scoring:
                rise = (
                    self.model.scoring.deviance_without(found, self.members(name)) - self.deviance
                )
            else:
                move = found.move_without(self.members(name))
                rise = float(
                    move @ (found.products.gram @ move - 2 * found.penalties * found.coefficients)
                )
            lost[name] = float(rise / self._null_deviance)
        return lost

    @cached_property
    def concurvity(self) -> Mapping[str, float]:
        """The R² of each fitted term on the other terms, smoothed as they are in the model."""
        gram, shares = self.solution.products.gram, {}
        for name in self.model.bases:
            own = self.solution.coefficients * self.members(name)
            left = self.solution.move_without(self.members(name))
            spread = own @ gram @ own - (gram[0] @ own) ** 2 / gram[0, 0]
            shares[name] = float(np.clip(1 - left @ gram @ left / spread, 0, 1)) if spread else 0.0
        return shares

    def held_out(self, rows: Indices) -> Floats:
        """Some rows predicted without them, at the same λ; if logistic, by one step of scoring."""
        functions = self.model.raw[rows] @ self.model.layout.mix
        residuals, weights = (part[rows] for part in self.working)
        leverages = weights * ((functions @ self.solution.inverse) * functions).sum(axis=1)
        return self._mean(self.sums[rows] - residuals * leverages / np.maximum(1 - leverages, 1e-9))

    def members(self, name: str) -> Mask:
        """The term's place among the coefficients."""
        return self.model.layout.members[list(self.model.bases).index(name)]

    @property
    def _raw_coefficients(self) -> Floats:
        return self.model.layout.mix @ self.solution.coefficients

    @property
    def _null_deviance(self) -> float:
        scoring, y = self.model.scoring, self.model.inputs.y
        return scoring.deviance(logit(y.mean())) if scoring else self.model.products.y_squares

    def _mean(self, sums: Floats) -> Floats:
        return expit(sums) if self.model.scoring else self.model.level + sums
