"""A fitted additive model, and what each of its terms contributes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import nan, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, Mask, Result, read_only
from ..distributions import Distribution
from ..errors import Notice, Refusal, quoted
from ..frames import Table
from ..lazy import cached_property
from ..progress import tracked
from ..rows import RowsUsed
from ..summaries import facts, fixed, significant, summary, table
from ..terms.bases import Basis
from ..terms.inputs import Inputs
from .dependence import Dependence
from .design import Design
from .noise import AdditiveNoise
from .scoring import Scoring
from .separation import separation
from .system import Products, Solution, grouped
from .uncertainty import Uncertainty, uncertainty

# A weight of exactly 0 would leave no estimate for a category that lies in a single fold.
_LEFT_OUT = 1e-9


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
    lams: Mapping[str, float]
    solution: Solution
    automatic: tuple[str, ...]
    """The terms whose λ was chosen by REML."""
    limits: tuple[Notice, ...]
    """The notices about terms whose df are held down."""

    def __str__(self) -> str:
        names, noise = list(self.bases), self.noise
        about = {
            "Observations": self.rows,
            "Family": self.distribution.described(self.inputs.event),
            "Noise": noise.subjects.described() if noise.subjects else noise.kind,
            "Intercept": significant(self.intercept),
            "Degrees of freedom": f"{self.df:.2f}",
            "Deviance explained": f"{self.explained:.1%}",
        }
        terms = {
            "Kind": [basis.kind for basis in self.bases.values()],
            "df": fixed([self.df_of(name) for name in names], 2),
            "Deviance lost if dropped": [f"{self.explained_alone[name]:z.1%}" for name in names],
        }
        return summary(
            facts(f"Additive model of {quoted(self.inputs.name)}", about),
            table("Term", names, terms),
            self._coefficient_table(),
            notices=self.notices,
        )

    def _coefficient_table(self) -> str:
        """The slopes of the linear terms, and each category's difference from the first."""
        labels, found = [], []
        for name in (name for name in self.bases if name not in self.lams):
            first, *later = self.inputs[name].labels or ("",)
            labels += [f"{name}: {label} - {first}" for label in later] or [name]
            found.append(self.contrasts(name))
        columns = {
            "Estimate": [value for each in found for value in each.values],
            "Std. error": [value for each in found for value in each.standard_errors],
            "Lower 95%": [value for each in found for value in each.lower],
            "Upper 95%": [value for each in found for value in each.upper],
        }
        written = {heading: list(map(significant, values)) for heading, values in columns.items()}
        return table("Coefficient", labels, written) if found else ""

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        smooth_errors = {name: partial(self._standard_errors, name) for name in self.lams}
        separated = separation(self.scoring, self.solution, self.fitted, smooth_errors)
        return (*separated, *self.inputs.notices, *self.limits)

    @property
    def design(self) -> Design:
        return self.scoring.design

    @property
    def inputs(self) -> Inputs:
        return self.design.inputs

    @property
    def bases(self) -> Mapping[str, Basis]:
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

    def df_of(self, name: str) -> float:
        """A term's effective degrees of freedom, as mgcv reports them. A line has 1."""
        return float(self.solution.df_shares[self.members(name)].sum())

    def term(self, name: str, at: ArrayLike) -> TermCurve:
        """At values of a predictor, or labels of its categories."""
        return self.term_at(name, self.inputs[name].placed(at))

    def term_at(self, name: str, at: Floats) -> TermCurve:
        """The same, with categories as positions."""
        return self._banded(at, self.bases[name].functions(at), self.members(name))

    def contrasts(self, name: str) -> TermCurve:
        """A linear term's slope, or each later category less the first, with 95% intervals."""
        basis = self.bases[self.inputs[name].name]
        if basis.kind == "smooth":
            raise Refusal(f"{quoted(name)} has a smooth term, which has no one slope.")
        at = basis.variable.grid(2, whole=True)
        functions, step = basis.functions(at), at[1] - at[0]
        return self._banded(at[1:], (functions[1:] - functions[0]) / step, self.members(name))

    def curve(self, name: str, at: Floats) -> TermCurve:
        """The mean response along one predictor, with the others at their usual values.

        It is on the scale of y, and its band includes the uncertainty of the intercept.
        """
        layout, distribution = self.design.layout, self.distribution
        functions = layout.raw(self.inputs.held({name: at})) @ layout.mix
        found = self._banded(at, functions, np.ones(len(layout.roughness), dtype=bool))
        linear = self.scoring.level + found.values
        lower, upper = distribution.interval(linear, found.upper - found.values)
        errors = distribution.slope(linear) * found.standard_errors
        return TermCurve(at, distribution.mean(linear), lower, upper, errors)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        automatic = map(self.members, self.automatic)
        return uncertainty(self.scoring, self.solution, *self.working, automatic)

    def _banded(self, at: Floats, functions: Floats, own: Mask) -> TermCurve:
        """For combinations of some of the coefficients."""
        values = functions @ self.solution.coefficients[own]
        covariance = self.uncertainty.covariance[np.ix_(own, own)]
        errors = np.sqrt(((functions @ covariance) * functions).sum(axis=1).clip(0))
        reach = self.uncertainty.multiplier * errors
        return TermCurve(at, values, values - reach, values + reach, errors)

    def predict(self, points: Table) -> Floats:
        """The mean response, or the event's probability, from a column for each predictor."""
        matrix = self.inputs.placed(points)
        known, means = ~np.isnan(matrix).any(axis=1), np.full(len(matrix), nan)
        if known.any():
            means[known] = self.at(matrix[known])
        return means

    def at(self, matrix: Floats) -> Floats:
        """The same, for points in the form of `Inputs.matrix`."""
        layout = self.design.layout
        return self._mean(layout.raw(matrix) @ (layout.mix @ self.solution.coefficients))

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self._mean(self.sums))

    @property
    def linear(self) -> Floats:
        """For each row, the terms and the intercept added up."""
        return self.scoring.level + self.sums

    @cached_property
    def sums(self) -> Floats:
        """The same, less the `level` of a model without terms."""
        return read_only(self.scoring.sums(self.solution.coefficients))

    @cached_property
    def working(self) -> tuple[Floats, Floats]:
        """The residuals on the scale of the terms, and their weights."""
        return self.scoring.working(self.sums)

    def term_in_rows(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What a term adds to each row used, or to some."""
        basis = self.bases[name]
        mixed = basis.mix @ self.solution.coefficients[self.members(name)]
        return basis.raw(basis.variable.values[rows]) @ mixed

    def partial_residuals(self, name: str, rows: Indices | slice = slice(None)) -> Floats:
        """What the other terms leave of those rows."""
        return self.term_in_rows(name, rows) + self.working[0][rows]

    @cached_property
    def deviance(self) -> float:
        """The family's deviance, without weights. For the Gaussian, the residual sum of squares."""
        return self.scoring.deviance(self.sums)

    @property
    def explained(self) -> float:
        """The share of the deviance that the terms take away."""
        return 1 - self.deviance / self._null_deviance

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
            lost[name] = min(rise / self._null_deviance, self.explained)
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

    def held_out(self, rows: Indices) -> Floats:
        """Some rows predicted without them, at the same λ, by one step of scoring.

        Where rows are correlated, each is left out together with the rest of its fold.
        """
        design = self.design
        if self.noise.dependence:
            return self._mean(self._without_folds(rows, self.noise.dependence))
        functions = design.raw[rows] @ design.layout.mix
        residuals, weights = (part[rows] for part in self.working)
        leverages = weights * ((functions @ self.solution.inverse) * functions).sum(axis=1)
        return self._mean(self.sums[rows] - residuals * leverages / np.maximum(1 - leverages, 1e-9))

    def _without_folds(self, rows: Indices, dependence: Dependence) -> Floats:
        design, (residuals, weights) = self.design, self.working
        layout, response, of_row = design.layout, self.sums + residuals, dependence.groups
        # The rows are passed over once, and each fit adds up the products of the folds.
        parts = {
            fold: Products.of(layout, design.raw[own], response[own], weights[own])
            for fold in np.unique(dependence.folds).tolist()
            for own in [np.flatnonzero(dependence.folds[of_row] == fold)]
        }
        by_group = grouped(design.raw, response, weights, of_row)
        folds, sums = dependence.folds[of_row[rows]], np.empty(len(rows))
        for fold in tracked(np.unique(folds).tolist(), "Leaving out each fold in turn"):
            kept = dependence.folds != fold
            shares = [_LEFT_OUT if other == fold else 1 for other in parts]
            products = Products.total(list(parts.values()), shares).correlated(
                layout,
                csr_array(by_group * np.sqrt(np.where(kept, 1, _LEFT_OUT))[:, None]),
                dependence.among(kept),
            )
            mixed = design.layout.mix @ Solution(products, self.solution.penalties).coefficients
            sums[folds == fold] = design.raw[rows[folds == fold]] @ mixed
        return sums

    def members(self, name: str) -> Mask:
        """The term's place among the coefficients."""
        return self.design.layout.members[list(self.bases).index(name)]

    @cached_property
    def _null_deviance(self) -> float:
        if self.scoring.is_gaussian:
            return self.design.products.y_squares
        return self.scoring.deviance(np.zeros(len(self.sums)))

    def _standard_errors(self, name: str, at: Floats) -> Floats:
        return self.term_at(name, at).standard_errors

    def _mean(self, sums: Floats) -> Floats:
        return self.distribution.mean(self.scoring.level + sums)
