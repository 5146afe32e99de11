"""Repeated measures in wide form: a row for each subject, and a column for each occasion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Result
from ..errors import Refusal, quoted, require_choice
from ..frames import Table
from ..multivariate.significance import FTest
from ..summaries import facts, fixed, p_values, summary, table
from .design import Term, terms_of
from .linear_model import LinearModel, linear_model
from .model_analysis import ModelAnalysis
from .model_notices import covariance_notices, design_notices, slope_notices
from .slopes import equal_slopes
from .sphericity import Sphericity, sphericity
from .term_tests import TermTest, can_be_tested, term_test
from .within import Within, WithinFactors, within_factors

_NO_ERROR = 1e-13
"""The share of the error that rounding alone can leave in a contrast."""


@dataclass(frozen=True, eq=False)
class RepeatedTerm(Result):
    """The tests of a between-subject term, a within-subject term, or their interaction."""

    name: str
    between: Term
    within: Term
    multivariate: TermTest | None
    """None if there are too few subjects, or if the contrasts are exactly dependent."""
    univariate: FTest
    """It assumes sphericity. Its `statistic` is the term's sum of squares."""
    error_sum_of_squares: float
    sphericity: Sphericity | None
    """None if the term has one contrast within subjects, or none, so that sphericity holds."""

    @property
    def greenhouse_geisser(self) -> FTest:
        return self._corrected(self.sphericity.greenhouse_geisser if self.sphericity else 1)

    @property
    def huynh_feldt(self) -> FTest:
        return self._corrected(min(self.sphericity.huynh_feldt, 1) if self.sphericity else 1)

    @property
    def test(self) -> FTest:
        """The chosen multivariate test, or else the Greenhouse-Geisser test."""
        return self.multivariate.test if self.multivariate else self.greenhouse_geisser

    @property
    def method(self) -> str:
        """The kind of the `test`: "robust", "classical" or "greenhouse-geisser"."""
        return self.multivariate.method if self.multivariate else "greenhouse-geisser"

    @property
    def partial_eta_squared(self) -> float:
        """From the univariate sums of squares."""
        return self.univariate.statistic / (self.univariate.statistic + self.error_sum_of_squares)

    def _corrected(self, epsilon: float) -> FTest:
        test = self.univariate
        return replace(test, df1=epsilon * test.df1, df2=epsilon * test.df2)


@dataclass(frozen=True, eq=False)
class RepeatedMeasures(ModelAnalysis):
    """The multivariate and the univariate tests of a repeated-measures design."""

    within: WithinFactors
    terms: Mapping[str, RepeatedTerm]
    """By name, such as "treatment", "phase" and "treatment:phase"."""

    def __str__(self) -> str:
        about = {
            "Subjects": self.rows,
            "Within subjects": self.within,
            "Sums of squares": self._sums_of_squares,
            "Test": self.model.choice,
            "Equal slopes": self.equal_slopes or "",
        }
        terms = self.terms.values()
        columns = {
            "Multivariate F": fixed([t.test.f if t.multivariate else np.nan for t in terms], 2),
            "p-value": p_values([t.test.p_value if t.multivariate else np.nan for t in terms]),
            "Univariate F": fixed([term.univariate.f for term in terms], 2),
            "p-value (GG)": p_values([term.greenhouse_geisser.p_value for term in terms]),
        }
        title = f"Repeated measures of {quoted(*self.names)}"
        tests = table("Term", list(self.terms), columns)
        return summary(facts(title, about), tests, notices=self.notices)

    @property
    def effects(self) -> Mapping[str, RepeatedTerm]:
        """The terms without a covariate, whose means can be compared."""
        covariates = self.model.design.covariate_terms
        return {name: term for name, term in self.terms.items() if term.between not in covariates}

    @property
    def sphericities(self) -> Mapping[str, Sphericity]:
        """For each within-subject term that has several contrasts."""
        terms = self.terms.values()
        return {self.within.name(t.within): t.sphericity for t in terms if t.sphericity}

    @property
    def residuals(self) -> Floats:
        return np.asarray(self.deviations + self.model.means - self.model.fitted)


def repeated_measures(
    responses: Table,
    groups: Table | None = None,
    names: Sequence[str] | None = None,
    *,
    within: Within = "auto",
    kind: int = 2,
    interactions: bool = True,
    labels: Mapping[str, Sequence[str]] | None = None,
    covariates: Table | None = None,
    test: str = "auto",
) -> RepeatedMeasures:
    """Test how repeated measurements of the same subjects change, and how groups differ in that.

    A subject with a missing value is left out. The other parameters are those of `manova`.

    Parameters
    ----------
    responses : data frame, dictionary of columns or 2-D array
        A row for each subject, and a column for each combination of the within-subject factors.
    groups : array, data frame or dictionary of columns, optional
        The between-subject factors.
    within : str, list of str or dictionary
        The names of the within-subject factors, if the column names show their levels. Otherwise
        give each name its labels or its number of levels, with the last factor changing fastest
        along the columns. "auto" takes the factors from the column names.

    Returns
    -------
    RepeatedMeasures
        Each of its `terms` has the `multivariate` tests, the `univariate` test, that test with the
        `greenhouse_geisser` and `huynh_feldt` corrections, and Mauchly's test in `sphericity`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("obrien_kaiser").frame()
    >>> scores = frame[["pre.1", "post.1", "fup.1"]]
    >>> engine.repeated_measures(scores, frame["treatment"], test="classical")
    Repeated measures of “pre.1”, “post.1” and “fup.1”
      Subjects:        16
      Within subjects: phase (3 levels)
      Sums of squares: Type II
      Test:            classical
    <BLANKLINE>
    Term             Multivariate F  p-value  Univariate F  p-value (GG)
    treatment                  2.40   0.1296          2.40        0.1296
    phase                     29.15  <0.0001         15.79        0.0002
    treatment:phase            2.67   0.0547          2.56        0.0801
    """
    require_choice("kind", kind, (2, 3))
    model, deviations, missing = linear_model(
        responses, groups, names, covariates, labels, interactions=interactions, test=test
    )
    design, factors = model.design, within_factors(model.names, within)
    if twice := [n for n in factors.names if n in (*design.names, *design.covariate_names)]:
        raise Refusal(
            f"{quoted(*twice)} already names a grouping variable or a covariate. Give the "
            "within-subject factor another name."
        )
    if model.error_df < 1:
        raise Refusal(
            f"These groups need at least {model.rows.used + 1:,} subjects, but there are "
            f"{model.rows.used:,}. Add subjects, or choose fewer grouping variables."
        )
    bases = model.hypotheses(kind)
    terms = {
        term.name: term
        for own in [(), *terms_of(len(factors.names))]
        for term in _terms_with(own, factors, model, bases)
    }
    of_means = model.combined(factors.contrasts(()))
    slopes = equal_slopes(of_means)
    notices = (
        *design_notices(design, [design.name(t) for t in design.terms if not bases[t].size]),
        *covariance_notices(model, factors.contrasts(tuple(range(len(factors.names)))).shape[1]),
        *slope_notices(slopes),
        *missing,
    )
    return RepeatedMeasures(model, deviations, kind, slopes, notices, factors, terms)


def _terms_with(
    within: Term, factors: WithinFactors, model: LinearModel, bases: Mapping[Term, Floats]
) -> list[RepeatedTerm]:
    """Test one within-subject term, and its interaction with each between-subject term."""
    contrasts = model.combined(factors.contrasts(within))
    count, error = len(contrasts.names), float(contrasts.error.trace())
    if not within and len(bases) == 1:
        return []
    if error <= _NO_ERROR * model.error.trace() or contrasts.is_flat.all():
        what = f"the same effect of {quoted(factors.name(within))}" if within else "the same mean"
        raise Refusal(
            f"Within each group, every subject has exactly {what}, so there is no error variance "
            "to test against. Choose other responses."
        )
    error_df, has_inverse = count * model.error_df, can_be_tested(contrasts)
    spherical = sphericity(contrasts.error, model.error_df, len(model.names)) if count > 1 else None
    terms = []
    for between, basis in bases.items():
        if basis.size and (between or within):
            name = ":".join(filter(None, [model.design.name(between), factors.name(within)]))
            squares, df = float((contrasts.parts(basis) ** 2).sum()), count * basis.shape[1]
            univariate = FTest(squares, squares / df / (error / error_df), df, error_df)
            joint = term_test(name, contrasts, basis) if has_inverse else None
            terms.append(RepeatedTerm(name, between, within, joint, univariate, error, spherical))
    return terms
