"""A fitted additive model, and what each of its terms contributes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import isnan, nan, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Mask, Result, read_only
from ..distributions import Distribution, NegativeBinomial
from ..errors import Notice, Refusal, quoted
from ..frames import Table
from ..lazy import cached_property
from ..multivariate.significance import FTest
from ..progress import tracked
from ..rows import RowsUsed
from ..summaries import facts, fixed, p_values, significant, summary, table
from ..terms.bases import SplineBasis
from ..terms.inputs import Inputs
from ..terms.term import TermBasis
from .coefficients import Coefficient, coefficient_table, coefficients, contrast_rows
from .design import Design
from .held_out import held_out_sums
from .noise import AdditiveNoise
from .scoring import Scoring
from .separation import separation
from .system import Solution
from .term_tests import variance_test, wald_test
from .uncertainty import Uncertainty, uncertainty


@dataclass(frozen=True, eq=False)
class TermCurve(Result):
    """Estimates at some points, with a pointwise 95% band that allows for the smoothing bias."""

    at: Floats
    values: Floats
    lower: Floats
    upper: Floats
    standard_errors: Floats


@dataclass(frozen=True, eq=False)
class AdditiveFit(Result):
    """Each term has a mean of 0 over the rows, and is on the scale of the family's link."""

    scoring: Scoring
    every_lam: Floats
    solution: Solution
    automatic: tuple[str, ...]
    """The terms whose λ was chosen by REML."""
    limits: tuple[Notice, ...]
    """The notices about terms whose df are held down."""

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Family": self.distribution.described(self.inputs.event),
            "Noise": self.noise.subjects.described() if self.noise.subjects else self.noise.kind,
            "Intercept": significant(self.intercept),
            "Degrees of freedom": f"{self.df:.2f}",
            "Deviance explained": f"{self.explained:.1%}",
            "AIC": "" if isnan(self.aic) else f"{self.aic:.1f}",
        }
        names = list(self.bases)
        terms = {
            "Kind": [basis.kind for basis in self.bases.values()],
            "df": fixed([self.df_of(name) for name in names], 2),
            "p-value": p_values([self.test(name).p_value for name in names]),
            "Deviance lost if dropped": [f"{self.explained_alone[name]:z.1%}" for name in names],
        }
        return summary(
            facts(f"Additive model of {quoted(self.inputs.name)}", about),
            table("Term", names, terms),
            coefficient_table(self.coefficients()[1:]),
            notices=self.notices,
        )

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        curves = (name for name in self.lams if isinstance(self.bases[name], SplineBasis))
        smooth_errors = {name: partial(self._standard_errors, name) for name in curves}
        separated = separation(self.scoring, self.solution, self.fitted, smooth_errors)
        return (*separated, *self.inputs.notices, *self.limits)

    @cached_property
    def lams(self) -> Mapping[str, float]:
        """The λ of each penalised term. Where a term has several, it is their geometric mean."""
        own = {name: self.lams_of(name) for name in self.bases}
        return {
            name: float(each[0] * np.exp(np.log(each / each[0]).mean()))
            for name, each in own.items()
            if len(each)
        }

    def lams_of(self, name: str) -> Floats:
        """All of a term's λ: one for each group's curve, or for each direction of a surface."""
        return self.every_lam[self.design.layout.lams_of[name]]

    @property
    def design(self) -> Design:
        return self.scoring.design

    @property
    def inputs(self) -> Inputs:
        return self.design.inputs

    @property
    def bases(self) -> Mapping[str, TermBasis]:
        return self.design.bases

    @property
    def rows(self) -> RowsUsed:
        return self.inputs.rows

    @property
    def distribution(self) -> Distribution:
        return self.scoring.distribution

    @property
    def noise(self) -> AdditiveNoise:
        return self.scoring.noise

    @property
    def intercept(self) -> float:
        return self.scoring.level + float(self.solution.coefficients[0])

    @property
    def df(self) -> float:
        """The trace of the whole model's hat matrix: the terms' df, and 1 for the intercept."""
        return self.solution.df

    def df_of(self, name: str, group: str | None = None) -> float:
        """The effective degrees of freedom of a term, or of one group's curve. A line has 1."""
        return float(self.solution.df_shares[self.members(name, group)].sum())

    def residual_dfs(self, name: str) -> Floats:
        """For each category of a predictor, its number of rows less the df that it uses.

        A category uses its level, its own curves, and its share of all the other terms.
        """
        variable, parts = self.inputs[name], self.design.layout.parts
        counts, own = variable.distinct[1], np.ones(len(variable.labels))
        for part in (part for part in parts if part.basis.group is variable):
            own[variable.labels.index(part.label)] += self.solution.df_shares[part.functions].sum()
        return (counts - own - (self.df - own.sum()) * counts / self.inputs.n).clip(0)

    def test(self, name: str, group: str | None = None) -> FTest:
        """The approximate test that a term, or one group's curve in it, is 0 everywhere."""
        own, is_sandwich = self.members(name, group), bool(self.noise.subjects)
        is_all_penalised = self.design.layout.is_rough[own].all()
        if self.bases[name].kind == "random" or (is_all_penalised and not is_sandwich):
            return variance_test(self.solution, own, self.uncertainty)
        return wald_test(self.solution, own, self.uncertainty, is_sandwich=is_sandwich)

    def coefficients(self, references: Mapping[str, str] | None = None) -> list[Coefficient]:
        """The intercept, the slopes, and each category's difference from its reference category.

        `references` names that category for any predictor. It is otherwise the first.
        """
        return coefficients(self.scoring, self.solution, self.uncertainty, references or {})

    def random_sd(self, name: str) -> float:
        """The estimated standard deviation of a random effect, on the scale of the link."""
        return sqrt(self.uncertainty.dispersion / self.lams[name])

    def term(self, name: str, at: ArrayLike, second: ArrayLike | None = None) -> TermCurve:
        """At values of a predictor, or labels of its categories.

        A surface also takes the values of its `second` predictor, and curves by group the group.
        """
        variables = self.bases[self.inputs[name].name].variables
        if len(variables) != 1 + (second is not None):
            names = quoted(*(each.name for each in variables))
            raise Refusal(f"The term of {quoted(name)} takes values of {names}.")
        if second is None:
            return self.term_at(name, variables[0].placed(at))
        columns = np.broadcast_arrays(variables[0].placed(at), variables[1].placed(second))
        return self.term_at(name, np.column_stack(columns))

    def term_at(self, name: str, at: Floats) -> TermCurve:
        """The same, with categories as positions, and with two predictors as two columns."""
        return self._banded(at, self.bases[name].functions(at), self.members(name))

    def term_values(self, name: str, at: Floats) -> Floats:
        """The same without a band, which is far quicker for the many points of a map."""
        return self.bases[name].curve(self.solution.coefficients[self.members(name)], at)

    def contrasts(self, name: str) -> TermCurve:
        """A linear term's slope, or each later category less the first, with 95% intervals."""
        if self.inputs[name].name not in self.bases or name in self.lams:
            raise Refusal(f"{quoted(name)} has a smooth term, which has no one slope.")
        rows = np.array([*contrast_rows(self.bases[name], None).values()])
        at = self.inputs[name].grid(2, whole=True)[1:]
        covariance = self.uncertainty.given_lams  # as in `coefficients` and `test`
        return self._banded(np.resize(at, len(rows)), rows, self.members(name), covariance)

    def curve(self, name: str, at: Floats, held: Mapping[str, float] | None = None) -> TermCurve:
        """The mean response along one predictor, with the others as `held` or at usual values.

        It is on the scale of y, and its band includes the uncertainty of the intercept.
        """
        return replace(self.means(self.inputs.held({**(held or {}), name: at})), at=at)

    def means(self, points: Floats, without: Collection[str] = ()) -> TermCurve:
        """The mean response with its band, for one unit of any exposure.

        The points are in the form of `Inputs.matrix`. The terms named in `without` count as 0.
        """
        everything, distribution = np.ones(len(self.solution.penalties), bool), self.distribution
        found = self._banded(points, self.functions(points, without), everything)
        linear = self.scoring.level + found.values
        lower, upper = distribution.interval(linear, found.upper - found.values)
        errors = distribution.slope(linear) * found.standard_errors
        return TermCurve(points, distribution.mean(linear), lower, upper, errors)

    def functions(self, points: Floats, without: Collection[str] = ()) -> Floats:
        """The linear map from the coefficients to the linear predictor, less its `level`."""
        functions = self.design.raw_at(points) @ self.design.layout.mix
        for name in without:
            functions[:, self.members(name)] = 0
        return functions

    @cached_property
    def uncertainty(self) -> Uncertainty:
        parts = (part for part in self.design.layout.parts if part.name in self.automatic)
        automatic = (part.functions for part in parts if part.basis.kind != "random")
        return uncertainty(self.scoring, self.solution, *self.working, automatic)

    def _banded(
        self, at: Floats, functions: Floats, own: Mask, covariance: Floats | None = None
    ) -> TermCurve:
        """For combinations of some of the coefficients."""
        values = functions @ self.solution.coefficients[own]
        whole = self.uncertainty.covariance if covariance is None else covariance
        covariance = whole[np.ix_(own, own)]
        errors = np.sqrt(((functions @ covariance) * functions).sum(axis=1).clip(0))
        reach = self.uncertainty.multiplier * errors
        return TermCurve(at, values, values - reach, values + reach, errors)

    def predict(self, points: Table) -> Floats:
        """The mean response, or the event's probability, from a column for each predictor.

        With an exposure, it is the rate for one unit.
        """
        matrix = self.inputs.placed(points)
        known, means = ~np.isnan(matrix).any(axis=1), np.full(len(matrix), nan)
        if known.any():
            means[known] = self.at(matrix[known])
        return means

    def at(self, matrix: Floats) -> Floats:
        """The same, for points in the form of `Inputs.matrix`."""
        mixed = self.design.layout.mix @ self.solution.coefficients
        return self.distribution.mean(self.scoring.level + self.design.raw_at(matrix) @ mixed)

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self.distribution.mean(self.linear))

    @property
    def linear(self) -> Floats:
        """For each row, the terms, the intercept and the log of any exposure added up."""
        return self.scoring.linear(self.sums)

    @cached_property
    def sums(self) -> Floats:
        """The same, less the exposure and the `level` of a model without terms."""
        return read_only(self.scoring.sums(self.solution.coefficients))

    @cached_property
    def working(self) -> tuple[Floats, Floats]:
        """The residuals on the scale of the terms, and their weights."""
        return self.scoring.working(self.sums)

    @property
    def own_weights(self) -> Floats:
        """Those weights without the noise model's."""
        weights = self.working[1]
        return weights if self.noise.weights is None else weights / self.noise.weights

    def term_in_rows(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What a term adds to each row used, or to some."""
        basis = self.bases[name]
        mixed = basis.mix @ self.solution.coefficients[self.members(name)]
        if isinstance(rows, slice) or len(rows) > self.inputs.n // 20:
            # For many rows, the stored design is much quicker than evaluating the basis again.
            return (basis.in_rows @ mixed)[rows]
        return basis.raw(basis.values[rows]) @ mixed

    def partial_residuals(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What the other terms leave of those rows."""
        return self.term_in_rows(name, rows) + self.working[0][rows]

    @cached_property
    def deviance(self) -> float:
        """The family's deviance. For the Gaussian, it is the residual sum of squares."""
        return self.scoring.deviance(self.sums)

    @property
    def explained(self) -> float:
        """The share of the deviance that the terms take away."""
        return 1 - self.deviance / self.scoring.null_deviance

    @property
    def sigma(self) -> float:
        """The sd of the residuals, with the divisor n - df. Only a Gaussian model has one."""
        return sqrt(self.deviance / (len(self.sums) - self.df)) if self.scoring.is_gaussian else nan

    @cached_property
    def explained_alone(self) -> Mapping[str, float]:
        """The share that is lost when a term is dropped, and the others refitted with their λ."""
        whole, plain, lost = self.solution.coefficients, self.design.products, {}
        for name in tracked(self.bases, "Dropping each term in turn"):
            rest = self.scoring.coefficients_without(self.solution, self.members(name))
            if self.scoring.is_gaussian:  # sums of squares give it without a pass over the rows
                rise = float((rest - whole) @ (plain.gram @ (rest + whole) - 2 * plain.with_y))
            else:
                rise = self.scoring.deviance(self.scoring.sums(rest)) - self.deviance
            # A refit with weights can have more deviance than the plain mean, which is the limit.
            lost[name] = min(rise / self.scoring.null_deviance, self.explained)
        return lost

    @cached_property
    def concurvity(self) -> Mapping[str, float]:
        """The R² of each fitted term on the other predictors' terms, with every row counted alike.

        Those terms are refitted to it, about as smooth as they are in the model.
        """
        plain, found = self.design.products, self.solution
        mean_weights = found.products.gram.diagonal() / plain.gram.diagonal()
        unweighted, shares = Solution(plain, found.penalties / mean_weights), {}
        for name in self.bases:
            own = found.coefficients * self.members(name)
            left = unweighted.move_without(self.members(name), own)
            spread = own @ plain.gram @ own
            unexplained = left @ plain.gram @ left / spread if spread else 1.0
            shares[name] = float(np.clip(1 - unexplained, 0, 1))
        return shares

    @cached_property
    def log_likelihood(self) -> float:
        """It allows for the noise model: exactly for the Gaussian family, and else roughly."""
        found = self.distribution.log_likelihood(
            self.inputs.y, self.linear, self.inputs.sizes.weights
        )
        return found + self.noise.gain_in_likelihood(np.sqrt(self.own_weights) * self.working[0])

    @property
    def aic(self) -> float:
        """Akaike's criterion, with the effective degrees of freedom as the number of parameters."""
        has_own = self.scoring.has_dispersion + isinstance(self.distribution, NegativeBinomial)
        return -2 * self.log_likelihood + 2 * (self.df + has_own + self.noise.parameters)

    def held_out(self, rows: Indices) -> Floats:
        """Some rows predicted without them, at the same λ, by one step of scoring.

        Where rows are correlated, each is left out together with the rest of its fold.
        """
        sums = self.sums.copy()
        sums[rows] = held_out_sums(self.scoring, self.solution, self.sums, rows)
        return self.distribution.mean(self.scoring.linear(sums)[rows])

    def members(self, name: str, group: str | None = None) -> Mask:
        """The place among the coefficients of a term, or of one group's curve in it."""
        layout = self.design.layout
        if group is None:
            return layout.members[name]
        return next(p.functions for p in layout.parts if (p.name, p.label) == (name, group))

    def _standard_errors(self, name: str, at: Floats) -> Floats:
        return self.term_at(name, at).standard_errors
