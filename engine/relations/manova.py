"""Multivariate analysis of variance, for any crossed design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from ..arrays import Floats, Indices, Result
from ..categories import Categories, categories
from ..errors import Notice, Refusal, counted, quoted, require_choice
from ..multivariate.matrix import (
    as_correlation,
    centred_complete,
    costly_blanks,
    named_columns,
    picked,
    require_independent,
)
from ..rows import Rows, complete_rows
from .box_m import BoxM, box_m
from .design import Design
from .effect import Effect, effect

_UNEQUAL = 0.001


@dataclass(frozen=True, eq=False)
class Manova(Result):
    names: tuple[str, ...]
    effects: Mapping[str, Effect]
    """By name: the grouping columns, and then their interactions, like "species:sex"."""
    error: Floats
    """E, the residual sums of squares and products of the whole model."""
    error_df: int
    box_m: BoxM | None
    """Over the design's cells. None if one has too few rows, or too little spread."""
    means: Floats
    deviations: Floats
    """The rows used less `means`."""
    cell_of: Indices
    cell_fits: Floats
    """The whole model's responses in each cell, less `means`."""
    rows: Rows
    notices: tuple[Notice, ...]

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

    def profiles(self, term: str) -> Floats:
        """The groups' means, in error sds from the overall mean."""
        sds = np.sqrt(self.error.diagonal() / self.error_df)
        return (self.group_means(term)[1] - self.means) / sds

    def profile_margins(self, term: str) -> Floats:
        """For each group, half the width of a 95% interval around any of its `profiles`."""
        return np.asarray(stdtrit(self.error_df, 0.975) / np.sqrt(self.group_means(term)[0]))

    @property
    def largest_correlation(self) -> float:
        """In size, of two responses within the groups."""
        return float(np.abs(as_correlation(self.error) - np.eye(len(self.names))).max())

    def correlations(self, term: str, pair: tuple[int, int]) -> tuple[float, float]:
        """That of two responses in H, between the groups, and in E, within them."""
        h, e = (m[np.ix_(pair, pair)] for m in (self.effects[term].hypothesis, self.error))
        between = as_correlation(h)[0, 1] if h.diagonal().all() else np.nan
        return float(between), float(as_correlation(e)[0, 1])

    def scores(self, term: str) -> Floats:
        """The rows used on the term's discriminant axes."""
        return self.deviations @ self.effects[term].discriminants.weights


def manova(
    responses: ArrayLike,
    groups: Mapping[str, ArrayLike],
    names: Sequence[str] | None = None,
    *,
    kind: int = 2,
    interactions: bool = True,
    labels: Mapping[str, Sequence[str]] | None = None,
) -> Manova:
    """Test each grouping column, and each of their interactions, on all the responses at once.

    `groups` gives each column's labels by its name, with None or NaN for a blank; or, beside
    `labels`, positions among those, with -1 for a blank. `kind` is the type of the sums of squares,
    2 or 3. Neither depends on the order of the columns or on the groups' names.
    """
    require_choice("kind", kind, (2, 3))
    columns, names = named_columns(responses, names)
    if not (factors := [str(name) for name in groups]):
        raise Refusal("This method needs a column that puts the rows in groups. Choose one.")
    coded = [categories(groups[name], labels[name] if labels else None) for name in groups]
    everything, all_names = [*columns, *(each.codes for each in coded)], [*names, *factors]
    rows = complete_rows(everything, all_names, least=3)
    complete = [column[rows.kept] for column in columns] if rows.dropped else columns
    deviations = centred_complete(complete, names)[0].T
    design = _design(factors, coded, rows, interactions)

    order = np.argsort(design.cell_of, kind="stable")
    cells = np.split(deviations[order], design.counts.cumsum()[:-1])
    cell_means = np.array([cell.mean(axis=0) for cell in cells])
    scatters = [
        (cell - mean).T @ (cell - mean) for cell, mean in zip(cells, cell_means, strict=True)
    ]
    weighted = np.sqrt(design.counts)[:, None] * cell_means
    unmodelled = weighted - design.model @ (design.model.T @ weighted)
    error = np.sum(scatters, axis=0) + unmodelled.T @ unmodelled
    error_df = rows.used - design.model.shape[1]
    _require_error(error, error_df, deviations, names)

    if kind == 3 and interactions and (empty := design.empty_cells()):
        raise Refusal(
            f"Type III needs rows in every combination of groups, and there are none in "
            f"{quoted(*empty)}. Choose Type II, or leave out the interactions."
        )
    bases = {term: design.hypothesis(term, kind) for term in design.terms}
    effects = {
        design.name(term): effect(
            design.name(term), basis.T @ weighted, error, error_df, design.groups(term)
        )
        for term, basis in bases.items()
        if basis.shape[1]
    }
    if not effects:
        raise Refusal(f"{quoted(*factors)} make the same groups. Leave one of them out.")
    equal = box_m(scatters, design.counts - 1)
    notices = [
        *_gaps(design, [design.name(term) for term, basis in bases.items() if not basis.shape[1]]),
        *_unequal(equal),
        *costly_blanks(everything, all_names, rows),
    ]
    means = np.array([column[rows.kept.argmax()] for column in columns]) - deviations[0]
    fits = cell_means - unmodelled / np.sqrt(design.counts)[:, None]
    return Manova(
        names,
        effects,
        error,
        error_df,
        equal,
        means,
        deviations,
        design.cell_of,
        fits,
        rows,
        (*notices,),
    )


def _design(names: list[str], coded: list[Categories], rows: Rows, interactions: bool) -> Design:
    labels, codes = [], []
    for name, each in zip(names, coded, strict=True):
        found, among = np.unique(each.codes[rows.kept].astype(int), return_inverse=True)
        if len(found) < 2:
            raise Refusal(
                f"The complete rows are all in one group of {quoted(name)}. Choose other columns."
            )
        labels.append([each.labels[position] for position in found])
        codes.append(among)
    return Design(names, labels, codes, interactions=interactions)


def _require_error(error: Floats, df: int, deviations: Floats, names: Sequence[str]) -> None:
    if df < len(names):
        raise Refusal(
            f"{len(names)} responses need at least {len(deviations) - df + len(names):,} rows in "
            f"these groups, and there are {len(deviations):,}. Add rows, or choose fewer columns."
        )
    total = np.einsum("ij,ij->j", deviations, deviations)
    if flat := picked(names, error.diagonal() <= 1e-14 * total):
        raise Refusal(
            f"Within each group, {quoted(*flat)} never varies. Leave it out of the responses."
        )
    require_independent(as_correlation(error), names, " within the groups")


def _gaps(design: Design, untested: list[str]) -> list[Notice]:
    notices = []
    if untested:
        message = f"{quoted(*untested)} cannot be told apart from the other terms, so has no test."
        notices.append(Notice("confounded", message, tuple(untested)))
    if empty := design.empty_cells():
        message = f"{counted(len(empty), 'combination')} of groups without rows: {quoted(*empty)}."
        notices.append(Notice("empty_cells", message))
    labels, group_of_cell = design.groups(max(design.terms, key=len))
    if lone := picked(labels, np.bincount(group_of_cell, design.counts) == 1):
        notices.append(Notice("lone_rows", f"Only one row stands for {quoted(*lone)}."))
    return notices


def _unequal(equal: BoxM | None) -> list[Notice]:
    if equal is None or equal.test.p_value >= _UNEQUAL:
        return []
    message = (
        f"The groups’ covariances differ (Box’s M, p < {_UNEQUAL}). Pillai’s trace suffers least "
        "from that; with unequal groups, distrust a p near your threshold."
    )
    return [Notice("unequal_covariances", message)]
