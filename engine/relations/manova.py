"""Multivariate analysis of variance, for any crossed design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Indices, Result
from ..categories import Categories, categories
from ..errors import Notice, Refusal, counted, quoted, require_choice
from ..frames import Table, columns_of
from ..multivariate.matrix import (
    as_correlation,
    centred,
    centred_complete,
    missing_value_notices,
    named_columns,
    picked,
    require_independent,
    with_extreme_values,
)
from ..multivariate.significance import f_columns
from ..rows import RowsUsed, complete_rows
from ..summaries import facts, summary, table
from .box_m import BoxM, box_m
from .design import Design
from .effect import Effect, effect

CONFIDENCE = 0.95
"""The confidence level of the intervals around the groups' means."""
_BOX_M_LEVEL = 0.001
_ROUNDING = 1e-26
"""The share of a sum of squares that rounding alone can leave over."""


@dataclass(frozen=True, eq=False)
class Manova(Result):
    """The tests of a multivariate analysis of variance, and the group means behind them."""

    names: tuple[str, ...]
    effects: Mapping[str, Effect]
    """By name: the grouping columns, and then their interactions, like "species:sex"."""
    error: Floats
    """E, the residual sums of squares and products of the whole model."""
    error_df: int
    box_m: BoxM | None
    """Over the design's cells. None if the covariance matrix of one is singular."""
    why_no_box_m: str
    """Then, a sentence that names the cell and the cause."""
    means: Floats
    deviations: Floats
    """The rows used less `means`."""
    cell_of: Indices
    cell_fits: Floats
    """The whole model's responses in each cell, less `means`."""
    rows: RowsUsed
    notices: tuple[Notice, ...]
    kind: int
    """The type of the sums of squares."""

    def __str__(self) -> str:
        about = {
            "Observations": self.rows,
            "Sums of squares": "Type II" if self.kind == 2 else "Type III",
            "Residual df": self.error_df,
            "Box's M": self.box_m.test.described() if self.box_m else "",
        }
        effects = self.effects.values()
        tests = f_columns([each.tests["pillai"] for each in effects], "Pillai")
        return summary(
            facts(f"MANOVA of {quoted(*self.names)}", about),
            table("Term", list(self.effects), {"df": [str(each.df) for each in effects]} | tests),
            notices=self.notices,
        )

    @property
    def fitted(self) -> Floats:
        """For the rows used, by the whole model."""
        return np.asarray(self.means + self.cell_fits[self.cell_of])

    @property
    def residuals(self) -> Floats:
        return np.asarray(self.deviations - self.cell_fits[self.cell_of])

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
        """The means that the term's test compares, and their standard errors.

        They average, over the rows, to the overall mean. For an interaction, the simpler terms
        are taken out too. With one grouping column, they are the `group_means`.
        """
        own = self.effects[term]
        errors = np.sqrt(own.offset_variances + 1 / self.rows.used)
        return self.means + own.offsets, np.outer(errors, self.error_sds)

    @property
    def error_sds(self) -> Floats:
        return np.sqrt(self.error.diagonal() / self.error_df)

    def profiles(self, term: str, *, adjusted: bool = True) -> Floats:
        """The groups' means, in error sds from the overall mean."""
        offsets = self.effects[term].offsets if adjusted else self.group_means(term)[1] - self.means
        return offsets / self.error_sds

    def profile_margins(self, term: str, *, adjusted: bool = True) -> Floats:
        """For each group, half the width of a 95% interval around any of its `profiles`."""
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
        values = self.deviations[:, at] + self.means[at]
        return np.asarray(values + self._shifts(term)[:, at][self.cell_of] if adjusted else values)

    def scores(self, term: str, *, adjusted: bool = True) -> Floats:
        """The rows used on the term's discriminant axes, from their `responses`."""
        weights = self.effects[term].discriminants.weights
        scores = self.deviations @ weights
        return scores + (self._shifts(term) @ weights)[self.cell_of] if adjusted else scores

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

    Returns
    -------
    Manova
        `effects[name].tests` has "pillai", "wilks", "hotelling-lawley" and "roy", each with `f`
        and `p_value`. An effect also has the `anovas` of single responses, and `discriminants`.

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
    <BLANKLINE>
    Term         df  Pillai       F  df1  df2  p-value
    species       2  1.4734  457.48    4  654  <0.0001
    sex           1  0.5547  203.02    2  326  <0.0001
    species:sex   2  0.0149    1.22    4  654   0.2994
    <BLANKLINE>
    Note: The groups’ covariance matrices differ (Box’s M, p < 0.001). Pillai’s trace is the
      most robust test. If group sizes differ, treat a borderline p-value with caution.
    """
    require_choice("kind", kind, (2, 3))
    columns, names = named_columns(responses, names)
    grouping = columns_of(groups, "group")
    if not (factors := list(grouping)):
        raise Refusal("MANOVA needs a grouping column. Choose one.")
    coded = [categories(grouping[name], labels[name] if labels else None) for name in factors]
    everything, all_names = [*columns, *(each.codes for each in coded)], [*names, *factors]
    rows = complete_rows(everything, all_names, least=3)
    complete = [column[rows.kept] for column in columns] if rows.dropped else columns
    deviations = centred_complete(complete, names)[0].T
    design = _design(factors, coded, rows, interactions)

    order = np.argsort(design.cell_of, kind="stable")
    cells = np.split(order, design.counts.cumsum()[:-1])
    cell_means = np.array([deviations[cell].mean(axis=0) for cell in cells])
    # From the values as given: a huge one elsewhere takes digits from every row's deviation.
    within = (centred(np.array([column[cell] for column in complete])) for cell in cells)
    scatters = [each @ each.T for each in within]
    weighted = np.sqrt(design.counts)[:, None] * cell_means
    unmodelled = weighted - design.model @ (design.model.T @ weighted)
    error = np.sum(scatters, axis=0) + unmodelled.T @ unmodelled
    error_df = rows.used - design.model.shape[1]
    _require_error(error, error_df, deviations, names)

    if kind == 3 and interactions and (empty := design.empty_cells()):
        raise Refusal(
            "Type III sums of squares need observations in every combination of groups, but there "
            f"are none in {quoted(*empty)}. Choose Type II, or leave out the interactions."
        )
    bases = {term: design.hypothesis(term, kind) for term in design.terms}
    effects = {
        design.name(term): effect(
            design.name(term),
            basis.T @ weighted,
            error,
            error_df,
            design.groups(term),
            design.adjustment(term, basis),
        )
        for term, basis in bases.items()
        if basis.shape[1]
    }
    if not effects:
        raise Refusal(f"{quoted(*factors)} define the same groups. Leave one of them out.")
    found = box_m(scatters, design.counts - 1, design.cell_labels(), names)
    equal, why_not = (None, found) if isinstance(found, str) else (found, "")
    notices = [
        *_design_notices(
            design, [design.name(term) for term, basis in bases.items() if not basis.shape[1]]
        ),
        *_box_m_notices(equal),
        *missing_value_notices(everything, all_names, rows),
    ]
    means = np.array([column[rows.kept.argmax()] for column in columns]) - deviations[0]
    fits = cell_means - unmodelled / np.sqrt(design.counts)[:, None]
    return Manova(
        names,
        effects,
        error,
        error_df,
        equal,
        why_not,
        means,
        deviations,
        design.cell_of,
        fits,
        rows,
        (*notices,),
        kind,
    )


def _design(
    names: list[str], coded: list[Categories], rows: RowsUsed, interactions: bool
) -> Design:
    labels, codes = [], []
    for name, each in zip(names, coded, strict=True):
        found, among = np.unique(each.codes[rows.kept].astype(int), return_inverse=True)
        if len(found) < 2:
            raise Refusal(
                f"The complete observations are all in one group of {quoted(name)}. Choose other "
                "variables."
            )
        labels.append([each.labels[position] for position in found])
        codes.append(among)
    return Design(names, labels, codes, interactions=interactions)


def _require_error(error: Floats, df: int, deviations: Floats, names: Sequence[str]) -> None:
    if df < len(names):
        raise Refusal(
            f"{len(names)} responses need at least {len(deviations) - df + len(names):,} "
            f"observations in these groups, but there are {len(deviations):,}. Add observations, "
            "or choose fewer responses."
        )
    total = np.einsum("ij,ij->j", deviations, deviations)
    if flat := picked(names, error.diagonal() <= _ROUNDING * total):
        them = "it" if len(flat) == 1 else "them"
        raise Refusal(
            f"Within each group, the value of {quoted(*flat)} never varies. Leave {them} out of "
            "the responses."
        )
    correlation, where = as_correlation(error), " within the groups"
    require_independent(
        correlation, names, where, huge=lambda: with_extreme_values(deviations.T, names)
    )


def _design_notices(design: Design, untested: list[str]) -> list[Notice]:
    notices = []
    if untested:
        message = (
            f"{quoted(*untested)} cannot be tested, because of confounding with the other terms."
        )
        notices.append(Notice("confounded", message, tuple(untested)))
    if empty := design.empty_cells():
        message = (
            f"There are no observations in {counted(len(empty), 'combination')} of groups: "
            f"{quoted(*empty)}."
        )
        notices.append(Notice("empty_cells", message))
    labels, group_of_cell = design.groups(max(design.terms, key=len))
    if lone := picked(labels, np.bincount(group_of_cell, design.counts) == 1):
        notices.append(
            Notice(
                "lone_rows",
                "There is only one observation in "
                f"{'each of ' if len(lone) > 1 else ''}{quoted(*lone)}.",
            )
        )
    return notices


def _box_m_notices(equal: BoxM | None) -> list[Notice]:
    if equal is None or equal.test.p_value >= _BOX_M_LEVEL:
        return []
    message = (
        f"The groups’ covariance matrices differ (Box’s M, p < {_BOX_M_LEVEL}). Pillai’s trace is "
        "the most robust test. If group sizes differ, treat a borderline p-value with caution."
    )
    return [Notice("unequal_covariances", message)]
