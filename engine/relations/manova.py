"""Multivariate analysis of variance and covariance, for any crossed design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Indices
from ..errors import Refusal, quoted, require_choice
from ..frames import Table, columns_of
from ..multivariate.matrix import as_correlation, picked, require_independent, with_extreme_values
from ..summaries import facts, summary
from .box_m import BoxM
from .effect import Effect, effect
from .estimates import CONFIDENCE, Estimates, estimates
from .linear_model import LinearModel, linear_model
from .model_analysis import ModelAnalysis
from .model_notices import covariance_notices, design_notices, slope_notices
from .slopes import equal_slopes, group_lines
from .term_tests import TermTest, term_test, tests_table


@dataclass(frozen=True, eq=False)
class Manova(ModelAnalysis):
    """The tests of a multivariate analysis of variance, and the group means behind them."""

    effects: Mapping[str, Effect]
    """By name: the grouping columns, and then their interactions, like "species:sex"."""
    covariates: Mapping[str, TermTest]
    """The test of each covariate, adjusted for all the other terms."""

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Sums of squares": self._sums_of_squares,
            "Residual df": self.error_df,
            "Box's M": self.box_m.test.described() if self.box_m else "",
            "Test": self.model.choice,
            "Equal slopes": self.equal_slopes or "",
        }
        title = f"{'MANCOVA' if self.covariates else 'MANOVA'} of {quoted(*self.names)}"
        return summary(facts(title, about), tests_table(self.terms), notices=self.notices)

    @property
    def terms(self) -> Mapping[str, TermTest]:
        """The tests of the `effects`, and then those of the `covariates`."""
        return {**self.effects, **self.covariates}

    @property
    def is_robust(self) -> bool:
        """Whether the chosen tests and the intervals allow for unequal covariance matrices."""
        return self.model.choice.is_robust

    @property
    def error(self) -> Floats:
        """E, the residual sums of squares and products of the whole model."""
        return self.model.error

    @property
    def error_df(self) -> int:
        return self.model.error_df

    @property
    def box_m(self) -> BoxM | None:
        """Over the design's cells. None if the covariance matrix of one is singular."""
        return self.model.box_m

    @property
    def why_no_box_m(self) -> str:
        """If there is no `box_m`, a sentence that names the cell and the cause."""
        return self.model.why_no_box_m

    @property
    def means(self) -> Floats:
        return self.model.means

    @property
    def cell_of(self) -> Indices:
        return self.model.design.cell_of

    @property
    def cell_fits(self) -> Floats:
        """The whole model's responses in each cell, at the covariates' means, less `means`."""
        return self.model.cell_fits

    @property
    def slopes(self) -> Estimates:
        """Covariates by responses: the slopes that all the groups share."""
        return estimates(self.model, self.model.design.slope_maps)

    @property
    def fitted(self) -> Floats:
        """For the rows used, by the whole model."""
        return self.model.fitted

    @property
    def residuals(self) -> Floats:
        return np.asarray(self._without_covariates - self.cell_fits[self.cell_of])

    def groups_of(self, term: str) -> Indices:
        """For each row used, its position among the term's `labels`."""
        return self.effects[term].group_of_cell[self.cell_of]

    def group_means(self, term: str) -> tuple[Indices, Floats]:
        """The number of rows in each of the term's groups, and their mean responses."""
        groups = self.groups_of(term)
        sums = np.column_stack([np.bincount(groups, values) for values in self.deviations.T])
        return (counts := np.bincount(groups)), self.means + sums / counts[:, None]

    def group_sds(self, term: str) -> Floats:
        """NaN for a group of one row."""
        groups, (counts, means) = self.groups_of(term), self.group_means(term)
        columns = zip(self.deviations.T, (means - self.means).T, strict=True)
        squares = ((values - centres[groups]) ** 2 for values, centres in columns)
        sums = np.column_stack([np.bincount(groups, values) for values in squares])
        return np.sqrt(sums / np.where(counts > 1, counts - 1, np.nan)[:, None])

    def adjusted_means(self, term: str) -> tuple[Floats, Floats]:
        """The means that the term's test compares, and their classical standard errors.

        They average, over the rows, to the overall mean. For an interaction, the simpler terms
        are taken out too. With one grouping column and no covariates, they are the `group_means`.
        """
        own = self.effects[term]
        errors = np.sqrt(own.offset_variances + 1 / self.rows.used)
        return self.means + own.offsets, np.outer(errors, self.error_sds)

    def mean_estimates(self, term: str, *, adjusted: bool = True) -> Estimates:
        """The groups' means, with standard errors that are robust if the chosen test is."""
        own, design = self.effects[term], self.model.design
        if adjusted:
            return estimates(self.model, own.offset_maps + design.columns[()].T / self.rows.used)
        counts = np.eye(len(own.labels))[:, own.group_of_cell] * design.counts
        shares = counts / counts.sum(axis=1, keepdims=True)
        return estimates(self.model, shares / np.sqrt(design.counts) @ design.cell_axes.T)

    @property
    def error_sds(self) -> Floats:
        return np.sqrt(self.error.diagonal() / self.error_df)

    def profiles(self, term: str, *, adjusted: bool = True) -> Floats:
        """The groups' means, in error sds from the overall mean."""
        offsets = self.effects[term].offsets if adjusted else self.group_means(term)[1] - self.means
        return offsets / self.error_sds

    def profile_margins(self, term: str, *, adjusted: bool = True) -> Floats:
        """For each group, half the width of a classical 95% interval around its `profiles`."""
        if adjusted:
            variances = self.effects[term].offset_variances + 1 / self.rows.used
        else:
            variances = 1 / np.bincount(self.groups_of(term))
        return np.asarray(stdtrit(self.error_df, (1 + CONFIDENCE) / 2) * np.sqrt(variances))

    @property
    def largest_correlation(self) -> float:
        """The largest absolute correlation of two responses within the groups."""
        return float(np.abs(as_correlation(self.error) - np.eye(len(self.names))).max())

    def correlations(self, term: str, pair: tuple[int, int]) -> tuple[float, float]:
        """Return the correlation of two responses between the groups (H) and within them (E)."""
        h, e = (m[np.ix_(pair, pair)] for m in (self.effects[term].hypothesis, self.error))
        between = as_correlation(h)[0, 1] if h.diagonal().all() else np.nan
        return float(between), float(as_correlation(e)[0, 1])

    def responses(self, term: str, which: Sequence[int], *, adjusted: bool = True) -> Floats:
        """Some responses of the rows used. Adjusted, each is its group's mean plus its residual."""
        at = list(which)
        if not adjusted:
            return np.asarray(self.deviations[:, at] + self.means[at])
        shifts = (self._shifts(term) + self.means)[:, at]
        return np.asarray(self._without_covariates[:, at] + shifts[self.cell_of])

    def along_covariate(
        self, term: str, covariate: str, response: str, *, adjusted: bool = True
    ) -> tuple[Floats, Floats]:
        """Return points that show a response against one covariate, and lines with its slope.

        The points are rows of x and y, adjusted for everything but the term and this covariate.
        The parallel lines are groups by two ends by x and y.
        """
        design, j = self.model.design, self.names.index(response)
        k, groups = design.covariate_names.index(covariate), self.groups_of(term)
        x, slope = design.covariates[:, k], self.model.slopes[k, j]
        y = self.responses(term, [j], adjusted=adjusted)[:, 0] + (slope * x if adjusted else 0)
        points = np.column_stack([x + design.covariate_means[k], y])
        return points, group_lines(points, groups, slope)

    def scores(self, term: str, *, adjusted: bool = True) -> Floats:
        """The rows used on the term's discriminant axes, from their `responses`."""
        weights = self.effects[term].discriminants.weights
        if not adjusted:
            return self.deviations @ weights
        return self._without_covariates @ weights + (self._shifts(term) @ weights)[self.cell_of]

    @property
    def _without_covariates(self) -> Floats:
        """The `deviations` as they would be at the covariates' means."""
        if not self.covariates:
            return self.deviations
        return np.asarray(self.deviations - self.model.design.covariates @ self.model.slopes)

    def _shifts(self, term: str) -> Floats:
        """For each cell, what takes the other terms out of its rows."""
        own = self.effects[term]
        return np.asarray(own.offsets[own.group_of_cell] - self.cell_fits)


def manova(
    responses: Table,
    groups: Table,
    names: Sequence[str] | None = None,
    *,
    kind: int = 2,
    interactions: bool = True,
    labels: Mapping[str, Sequence[str]] | None = None,
    covariates: Table | None = None,
    test: str = "auto",
) -> Manova:
    """Test whether groups differ in the means of several responses taken together.

    Rows with a missing value are left out. No test depends on the order of the columns.

    Parameters
    ----------
    responses : data frame, dictionary of columns or 2-D array
        Two or more columns of numbers.
    groups : array, data frame or dictionary of columns
        One or more columns that label the groups. Several columns are crossed.
    names : list of str, optional
        Names for the responses in an array.
    kind : int
        The type of the sums of squares, 2 or 3.
    interactions : bool
        Whether the model includes the interactions of the grouping columns.
    labels : dictionary of lists, optional
        Each grouping column's labels, if `groups` holds positions among them. -1 is then missing.
    covariates : array, data frame or dictionary of columns, optional
        Columns of numbers to adjust for (MANCOVA). Each has one slope for all the groups.
    test : str
        "classical" assumes that the groups share one covariance matrix, and "robust" does not.
        "auto" is robust if the groups differ in size, or if Box's M finds unequal matrices.

    Returns
    -------
    Manova
        `effects[name].test` is the chosen test, with `f` and `p_value`. `effects[name].tests` has
        the classical ones: "pillai", "wilks", "hotelling-lawley" and "roy". An effect also has
        the `anovas` of single responses, and `discriminants`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("penguins").frame()
    >>> engine.manova(frame[["bill_length_mm", "bill_depth_mm"]], frame[["species", "sex"]])
    MANOVA of “bill_length_mm” and “bill_depth_mm”
      Observations:    333 (11 rows with missing values left out)
      Sums of squares: Type II
      Residual df:     327
      Box's M:         chi-square 66.47 on 15 df, p-value <0.0001
      Test:            robust, because the groups differ in size
    <BLANKLINE>
    Term         df   Wilks       F    df1    df2  p-value
    species       2  0.0287  592.05  3.937  475.5  <0.0001
    sex           1  0.4234  203.77      2  299.3  <0.0001
    species:sex   2  0.9808    1.18  3.936  474.5   0.3203
    """
    require_choice("kind", kind, (2, 3))
    if not columns_of(groups, "group"):
        raise Refusal("MANOVA needs a grouping column. Choose one.")
    model, deviations, missing = linear_model(
        responses, groups, names, covariates, labels, interactions=interactions, test=test
    )
    _require_error(model, deviations)
    design, bases = model.design, model.hypotheses(kind)
    effects = {
        design.name(term): effect(model, term, bases[term])
        for term in design.terms
        if bases[term].size
    }
    if not effects:
        raise Refusal(f"{quoted(*design.names)} define the same groups. Leave one of them out.")
    of_covariates = {
        design.name(term): term_test(design.name(term), model, bases[term])
        for term in design.covariate_terms
    }
    slopes = equal_slopes(model)
    notices = (
        *design_notices(design, [design.name(t) for t in design.terms if not bases[t].size]),
        *covariance_notices(model, len(model.names)),
        *slope_notices(slopes),
        *missing,
    )
    return Manova(model, deviations, kind, slopes, notices, effects, of_covariates)


def _require_error(model: LinearModel, deviations: Floats) -> None:
    names, df = model.names, model.error_df
    if df < len(names):
        raise Refusal(
            f"{len(names)} responses need at least {len(deviations) - df + len(names):,} "
            f"observations in these groups, but there are {len(deviations):,}. Add observations, "
            "or choose fewer responses."
        )
    if flat := picked(names, model.is_flat):
        them = "it" if len(flat) == 1 else "them"
        cause = f"Within each group, the value of {quoted(*flat)} never varies."
        if model.design.covariate_names:
            cause = f"The groups and the covariates predict {quoted(*flat)} exactly."
        raise Refusal(f"{cause} Leave {them} out of the responses.")
    require_independent(
        as_correlation(model.error),
        names,
        " within the groups",
        huge=lambda: with_extreme_values(deviations.T, names),
    )
