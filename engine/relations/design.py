"""Grouping columns and covariates as a design: its cells, its terms, and what each term adds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from math import prod

import numpy as np
from scipy.linalg import helmert, orth

from ..arrays import Floats, Indices
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..multivariate.matrix import centred
from ..rows import require_variation

MOST_FACTORS, MOST_CELLS = 4, 500
_MOST_COORDINATES, _NEGLIGIBLE = 2500, 1e-10

Term = tuple[int, ...]
"""The positions of the grouping columns that it crosses. The covariates are numbered after them."""


class Design:
    """The combinations of groups that have rows (the cells), and the covariates within them.

    A column of the data is reduced to a few *coordinates*. The first are its cell means times the
    roots of the counts. The others are its projections on the covariates within each cell. Every
    sum of squares of a term comes from these, so no test goes through the rows again.
    """

    def __init__(
        self,
        groups: Mapping[str, tuple[Sequence[str], Indices]],
        covariates: Mapping[str, Floats],
        rows: int,
        *,
        interactions: bool,
    ) -> None:
        """`groups` has the labels and the codes of each grouping column."""
        self.names, self.labels = list(groups), [labels for labels, _ in groups.values()]
        self.covariate_names = tuple(covariates)
        given = np.reshape(list(covariates.values()), (len(covariates), rows))
        require_variation(list(given), self.covariate_names)
        self.covariate_means, self.covariates = given.mean(axis=1), centred(given).T
        """The covariates less their means, with a column for each."""
        self._shape = [len(own) for own in self.labels]
        if len(groups) > MOST_FACTORS or prod(self._shape) > MOST_CELLS:
            raise Refusal(
                f"{quoted(*groups)} make {prod(self._shape):,} combinations. A design can have at "
                f"most {MOST_FACTORS} grouping variables and {MOST_CELLS} combinations. Choose "
                "fewer grouping variables."
            )
        places = np.zeros(rows, dtype=np.intp)
        for labels, codes in groups.values():
            places = places * len(labels) + codes
        self._filled, self.cell_of, self.counts = np.unique(
            places, return_inverse=True, return_counts=True
        )
        self.grid = np.indices(self._shape).reshape(len(groups), prod(self._shape))
        """Each grouping column's level in every combination of groups, with rows or without."""
        self._levels = self.grid[:, self._filled]
        self.rows_of = np.split(np.argsort(self.cell_of, kind="stable"), self.counts.cumsum()[:-1])

        self._covariate_sds = self.covariates.std(axis=0)
        scaled = self.covariates / self._covariate_sds
        self._axes = [_axes_within(scaled[own]) for own in self.rows_of]
        cells, extra = np.arange(len(self.counts)), [axes.shape[1] for axes in self._axes]
        self.owners = np.concatenate([cells, np.repeat(cells, extra)])
        """The cell that each coordinate belongs to."""
        if len(self.owners) > _MOST_COORDINATES:
            raise Refusal(
                f"{len(covariates)} covariates are too many for {len(cells)} combinations of "
                "groups. Choose fewer covariates, or fewer grouping variables."
            )

        self.terms = terms_of(len(groups), interactions=interactions)
        self.covariate_terms: list[Term] = [(len(groups) + j,) for j in range(len(covariates))]
        self.cell_axes = np.eye(len(self.owners), len(cells))
        """The coordinates that hold the cell means."""
        weighted = self.cell_axes * np.sqrt(self.counts)
        self.columns = {
            term: weighted @ contrast_products(term, self.labels, self._levels)
            for term in [(), *self.terms]
        }
        """The model's columns for each term, in coordinates. The term () is the intercept."""
        reduced = self.reduced(scaled)
        self.columns.update(zip(self.covariate_terms, reduced.T[:, :, None], strict=True))
        self.covariate_coordinates = reduced * self._covariate_sds
        self.model = span(self.columns.values())

    def reduced(self, values: Floats) -> Floats:
        """Return the coordinates of some columns of the data."""
        means, along = [], []
        for rows, axes in zip(self.rows_of, self._axes, strict=True):
            own = values[rows]
            means.append(own.mean(axis=0))
            along.append(axes.T @ (own - means[-1]))
        return np.vstack([np.sqrt(self.counts)[:, None] * means, *along])

    def pure_errors(self, columns: Sequence[Floats]) -> Floats:
        """Return each cell's sums of squares and products around its own regression."""
        scatters = []
        for rows, axes in zip(self.rows_of, self._axes, strict=True):
            # From the values as given: a huge one elsewhere takes digits from every deviation.
            own = centred(np.array([column[rows] for column in columns]))
            if axes.size:
                own -= own @ axes @ axes.T
            scatters.append(own @ own.T)
        return np.array(scatters)

    def by_cell(self, values: Floats) -> Floats:
        """Add up the rows of an array over the coordinates of each cell."""
        sums = np.zeros((len(self.counts), *values.shape[1:]))
        np.add.at(sums, self.owners, values)
        return sums

    @cached_property
    def cell_model(self) -> Floats:
        """A basis for a free mean in every cell, with common slopes for the covariates."""
        if not self.covariate_terms:
            return self.cell_axes
        return span([self.cell_axes, *(self.columns[term] for term in self.covariate_terms)])

    @cached_property
    def _solver(self) -> Floats:
        """The map from coordinates to the smallest coefficients that fit them."""
        return np.linalg.pinv(np.hstack(list(self.columns.values())), rcond=_NEGLIGIBLE)

    @property
    def slope_maps(self) -> Floats:
        """For each covariate, the map from coordinates to its slope."""
        if not self.covariate_terms:
            return np.empty((0, len(self.owners)))
        return np.asarray(self._solver[-len(self.covariate_terms) :] / self._covariate_sds[:, None])

    @cached_property
    def mean_maps(self) -> Floats:
        """The map from coordinates to the fit at each place in the `grid`, at the mean covariates.

        It is NaN where the data do not determine that fit.
        """
        coded = np.hstack(
            [contrast_products(term, self.labels, self.grid) for term in [(), *self.terms]]
        )
        wanted = np.pad(coded, ((0, 0), (0, len(self.covariate_terms))))
        maps = wanted @ self._solver
        missed = np.abs(maps @ np.hstack(list(self.columns.values())) - wanted).max(axis=1)
        return np.where(missed[:, None] < 1e-6, maps, np.nan)

    @property
    def is_additive(self) -> bool:
        return all(len(term) == 1 for term in self.terms)

    def name(self, term: Term) -> str:
        return ":".join([*self.names, *self.covariate_names][factor] for factor in term)

    def groups(self, term: Term) -> tuple[tuple[str, ...], Indices]:
        """The labels of a term's combinations that have rows, and the one that each cell is in."""
        if not term:
            return ("All",), np.zeros(len(self.counts), dtype=np.intp)
        found, of_cell = np.unique(self._levels[list(term)].T, axis=0, return_inverse=True)
        return tuple(self._label(term, levels) for levels in found), of_cell.ravel()

    def cell_labels(self) -> tuple[str, ...]:
        return self.groups(tuple(range(len(self.names))))[0]

    def empty_cells(self) -> list[str]:
        every = tuple(range(len(self.names)))
        return [self._label(every, at) for at in np.delete(self.grid, self._filled, axis=1).T]

    def hypothesis(self, term: Term, kind: int) -> Floats:
        """An orthonormal basis of what a term adds, in coordinates.

        Type II adds it to the terms that do not contain it, and Type III to all the others.
        """
        rest = [t for t in self.columns if t != term and (kind == 3 or not set(term) < set(t))]
        return added([self.columns[term]], [self.columns[other] for other in rest])

    def adjustment(self, term: Term, hypothesis: Floats) -> Floats:
        """The map from the coordinates in a term's `hypothesis` to an effect for each group.

        These are the smallest effects that would give the same test. So they hold no part of
        what the term was adjusted for, and their mean over the rows is zero.
        """
        of_cell = self.groups(term)[1]
        sizes = np.sqrt(np.bincount(of_cell, self.counts))
        members = np.sqrt(self.counts)[:, None] * np.eye(len(sizes))[of_cell] / sizes
        return np.asarray(np.linalg.pinv(hypothesis[: len(members)].T @ members) / sizes[:, None])

    def _label(self, term: Term, levels: Iterable[int]) -> str:
        return ", ".join(self.labels[f][level] for f, level in zip(term, levels, strict=True))


def contrast_products(term: Term, labels: Sequence[Sequence[str]], levels: Indices) -> Floats:
    """Return a term's columns: the products of contrasts that add up to zero over each factor.

    `levels` has a row for each factor, and the result has a row for each of its columns.
    """
    parts = [helmert(len(labels[factor])).T[levels[factor]] for factor in term]
    return reduce(
        lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1),
        parts,
        np.ones((levels.shape[1], 1)),
    )


def terms_of(factors: int, *, interactions: bool = True) -> list[Term]:
    """Return the main effects of some factors, and then their interactions.

    >>> terms_of(2)
    [(0,), (1,), (0, 1)]
    """
    sizes = range(1, factors + 1 if interactions else 2)
    return [term for size in sizes for term in combinations(range(factors), size)]


def span(blocks: Iterable[Floats]) -> Floats:
    """Return an orthonormal basis for the columns of some matrices."""
    return orth(np.hstack(list(blocks)), rcond=_NEGLIGIBLE)


def added(blocks: Sequence[Floats], before: Sequence[Floats]) -> Floats:
    """Return an orthonormal basis of what the columns of `blocks` add to those `before`."""
    own = span(blocks)
    if not before:
        return own
    known = span(before)
    axes, sizes, _ = np.linalg.svd(own - known @ (known.T @ own), full_matrices=False)
    return np.asarray(axes[:, sizes > 1e-8])


def _axes_within(covariates: Floats) -> Floats:
    """An orthonormal basis for the standardised covariates of one cell, less their means."""
    if not covariates.size:
        return covariates
    axes, sizes, _ = np.linalg.svd(centred(covariates.T).T, full_matrices=False)
    return np.asarray(axes[:, sizes > _NEGLIGIBLE * np.sqrt(len(covariates))])
