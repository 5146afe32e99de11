"""The least-squares fit of several responses to groups and covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices, Mask, Result, as_floats
from ..categories import Categories, categories
from ..errors import Notice, Refusal, quoted
from ..frames import Table, columns_of
from ..multivariate.matrix import (
    as_correlation,
    centred_complete,
    missing_value_notices,
    named_columns,
    picked,
    require_independent,
)
from ..rows import RowsUsed, complete_rows, numbers
from .box_m import BoxM, box_m
from .design import Design, Term
from .robust import CellCovariances, ChosenTest, choose_test

_ROUNDING = 1e-26
"""The share of a sum of squares that rounding alone can leave over."""
_NO_VARIATION, _CONTRAST = 1e-14, 1e-8
_ONE_GROUP = "There is only one group."


@dataclass(frozen=True, eq=False)
class LinearModel(Result):
    """All that the tests and the estimates need to know of the responses."""

    names: tuple[str, ...]
    design: Design
    rows: RowsUsed
    means: Floats
    coordinates: Floats
    """Those of the responses less their `means`. `Design` explains them."""
    pure_errors: Floats
    """Each cell's sums of squares and products around its own regression on the covariates."""
    error: Floats
    """E, the residual sums of squares and products."""
    error_df: int
    cells: CellCovariances
    box_m: BoxM | None
    why_no_box_m: str
    choice: ChosenTest

    def parts(self, maps: Floats) -> Floats:
        """Apply each column of `maps` to the coordinates of the responses, means included."""
        of_the_means = maps.T @ self.design.columns[()]
        # A contrast has no part of the means, and its rounding must not bring in a large offset.
        sizes = np.sqrt(self.rows.used * (maps**2).sum(axis=0))[:, None]
        of_the_means[np.abs(of_the_means) < _CONTRAST * sizes] = 0
        return np.asarray(maps.T @ self.coordinates + of_the_means * self.means)

    @property
    def slopes(self) -> Floats:
        """Covariates by responses."""
        return self.design.slope_maps @ self.coordinates

    @property
    def cell_fits(self) -> Floats:
        """The fit in each cell at the covariates' means, less `means`."""
        design = self.design
        fits = design.model @ (design.model.T @ self.coordinates)
        if design.covariate_names:
            fits -= design.covariate_coordinates @ self.slopes
        return np.asarray(fits[: len(design.counts)] / np.sqrt(design.counts)[:, None])

    @property
    def fitted(self) -> Floats:
        """For the rows used."""
        fits = (self.means + self.cell_fits)[self.design.cell_of]
        return np.asarray(fits + self.design.covariates @ self.slopes)

    @property
    def is_flat(self) -> Mask:
        """Which responses the model fits exactly."""
        total = (self.coordinates**2).sum(axis=0) + np.einsum("cjj->j", self.pure_errors)
        return np.asarray(self.error.diagonal() <= _ROUNDING * total)

    def hypotheses(self, kind: int) -> dict[Term, Floats]:
        """Return the basis of what each term adds, with sums of squares of this type."""
        design = self.design
        if kind == 3 and not design.is_additive and (empty := design.empty_cells()):
            raise Refusal(
                "Type III sums of squares need observations in every combination of groups, but "
                f"there are none in {quoted(*empty)}. Choose Type II, or leave out the "
                "interactions."
            )
        return {term: design.hypothesis(term, kind) for term in design.columns}

    def combined(self, weights: Floats) -> "LinearModel":
        """Return the model of some weighted sums of the responses, one for each column given."""
        return replace(
            self,
            names=tuple(f"sum {k + 1}" for k in range(weights.shape[1])),
            means=self.means @ weights,
            coordinates=self.coordinates @ weights,
            pure_errors=weights.T @ self.pure_errors @ weights,
            error=weights.T @ self.error @ weights,
            cells=self.cells.combined(weights),
        )

    def with_separate_slopes(self) -> "LinearModel":
        """Return the model with the error that is left if each cell has slopes of its own."""
        dfs = self.design.counts - np.bincount(self.design.owners)
        return replace(
            self,
            error=self.pure_errors.sum(axis=0),
            error_df=int(dfs.sum()),
            cells=CellCovariances.of(self.pure_errors, dfs.astype(float)),
        )


def linear_model(
    responses: Table,
    groups: Table | None,
    names: Sequence[str] | None,
    covariates: Table | None,
    labels: Mapping[str, Sequence[str]] | None,
    *,
    interactions: bool,
    test: str,
) -> tuple[LinearModel, Floats, list[Notice]]:
    """Fit the complete rows. Also return their centred responses, and notices of missing values."""
    columns, names = named_columns(responses, names)
    grouping = {
        name: categories(values, labels[name] if labels else None)
        for name, values in ({} if groups is None else columns_of(groups, "group")).items()
    }
    numeric = {
        name: numbers(values, name)
        for name, values in ({} if covariates is None else columns_of(covariates, "x")).items()
    }
    if twice := [name for name in numeric if name in (*names, *grouping)]:
        raise Refusal(
            f"{quoted(*twice)} cannot be a covariate and also a response or a grouping variable. "
            "Choose one role for each column."
        )
    everything = [*columns, *(each.codes for each in grouping.values()), *numeric.values()]
    all_names = [*names, *grouping, *numeric]
    rows = complete_rows(everything, all_names, least=3)
    complete = [column[rows.kept] for column in columns] if rows.dropped else columns
    deviations = centred_complete(complete, names)[0].T
    means = np.array([column[0] for column in complete]) - deviations[0]

    design = Design(
        {name: _groups_used(name, each, rows) for name, each in grouping.items()},
        {name: column[rows.kept] for name, column in numeric.items()},
        rows.used,
        interactions=interactions,
    )
    _require_variation_within(design)
    model = _fitted(design, names, rows, means, design.reduced(deviations), complete, test)
    return model, deviations, missing_value_notices(everything, all_names, rows)


def _fitted(
    design: Design,
    names: tuple[str, ...],
    rows: RowsUsed,
    means: Floats,
    coordinates: Floats,
    columns: Sequence[Floats],
    test: str,
) -> LinearModel:
    def residuals(basis: Floats) -> Floats:
        return np.asarray(coordinates - basis @ (basis.T @ coordinates))

    pure, unmodelled = design.pure_errors(columns), residuals(design.model)
    error = pure.sum(axis=0) + unmodelled.T @ unmodelled
    error_df = rows.used - design.model.shape[1]

    # A cell's covariance is taken around its own mean, even if the model has no interactions.
    scatters, dfs = pure, as_floats(design.counts - 1)
    if design.covariate_names:
        left = residuals(design.cell_model)
        owned = (left[design.owners == cell] for cell in range(len(pure)))
        scatters = pure + np.array([own.T @ own for own in owned])
        dfs = (design.counts - design.by_cell((design.cell_model**2).sum(axis=1))).round(9)
    found = box_m(scatters, dfs, design.cell_labels(), names) if len(dfs) > 1 else _ONE_GROUP
    equal, why_not = (None, found) if isinstance(found, str) else (found, "")
    cells = CellCovariances.of(scatters, dfs)
    choice = choose_test(test, design.counts, equal)
    return LinearModel(
        names,
        design,
        rows,
        means,
        coordinates,
        pure,
        error,
        error_df,
        cells,
        equal,
        why_not,
        choice,
    )


def _groups_used(name: str, column: Categories, rows: RowsUsed) -> tuple[list[str], Indices]:
    found, codes = np.unique(column.codes[rows.kept].astype(int), return_inverse=True)
    if len(found) < 2:
        raise Refusal(
            f"The complete observations are all in one group of {quoted(name)}. Choose other "
            "variables."
        )
    return [column.labels[position] for position in found], codes


def _require_variation_within(design: Design) -> None:
    """A slope is estimated within the groups, so each covariate must vary there."""
    if not (names := design.covariate_names):
        return
    within = design.covariate_coordinates[len(design.counts) :]
    total = (design.covariate_coordinates**2).sum(axis=0)
    if flat := picked(names, (within**2).sum(axis=0) <= _NO_VARIATION * total):
        raise Refusal(
            f"Within each group, the value of {quoted(*flat)} never varies, so the groups cannot "
            "be adjusted for it. Choose other covariates."
        )
    require_independent(as_correlation(within.T @ within), names, " within the groups")
