"""Grouping columns as a design: its cells, its terms, and each term's sums of squares."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import prod

import numpy as np
from scipy.linalg import helmert, orth

from ..arrays import Floats, Indices
from ..errors import Refusal, quoted

MOST_FACTORS, MOST_CELLS = 4, 500

Term = tuple[int, ...]
"""The positions of the grouping columns that it crosses."""


class Design:
    """The combinations of groups that have rows. All sums of squares come from their means."""

    def __init__(
        self,
        names: Sequence[str],
        labels: Sequence[Sequence[str]],
        codes: Sequence[Indices],
        *,
        interactions: bool,
    ) -> None:
        self.names, self.labels, self._shape = names, labels, [len(own) for own in labels]
        if len(names) > MOST_FACTORS or prod(self._shape) > MOST_CELLS:
            raise Refusal(
                f"{quoted(*names)} make {prod(self._shape):,} combinations. A design can have at "
                f"most {MOST_FACTORS} grouping variables and {MOST_CELLS} combinations. Choose "
                "fewer grouping variables."
            )
        self._filled, self.cell_of, self.counts = np.unique(
            np.ravel_multi_index(tuple(codes), self._shape), return_inverse=True, return_counts=True
        )
        self._levels = np.unravel_index(self._filled, self._shape)
        self.terms: list[Term] = [
            term
            for size in range(1, len(names) + 1 if interactions else 2)
            for term in combinations(range(len(names)), size)
        ]
        self._columns = {term: self._coded(term) for term in [(), *self.terms]}
        self.model = self._span(self.terms)

    def name(self, term: Term) -> str:
        return ":".join(self.names[factor] for factor in term)

    def groups(self, term: Term) -> tuple[tuple[str, ...], Indices]:
        """The labels of a term's combinations that have rows, and the one that each cell is in."""
        found, of_cell = np.unique(
            np.column_stack([self._levels[factor] for factor in term]), axis=0, return_inverse=True
        )
        return tuple(self._label(term, levels) for levels in found), of_cell.ravel()

    def cell_labels(self) -> tuple[str, ...]:
        return self.groups(tuple(range(len(self.names))))[0]

    def empty_cells(self) -> list[str]:
        empty = np.setdiff1d(np.arange(prod(self._shape)), self._filled)
        every = tuple(range(len(self.names)))
        return [self._label(every, at) for at in np.transpose(np.unravel_index(empty, self._shape))]

    def hypothesis(self, term: Term, kind: int) -> Floats:
        """An orthonormal basis of what a term adds, for cell means times the roots of their counts.

        Type II adds it to the terms that do not contain it, and Type III to all the others.
        """
        rest = [t for t in self.terms if t != term and (kind == 3 or not set(term) < set(t))]
        before, own = self._span(rest), orth(self._columns[term])
        axes, sizes, _ = np.linalg.svd(own - before @ (before.T @ own), full_matrices=False)
        return np.asarray(axes[:, sizes > 1e-8])

    def adjustment(self, term: Term, hypothesis: Floats) -> Floats:
        """The map from the coordinates in a term's `hypothesis` to an effect for each group.

        These are the smallest effects that would give the same test. So they hold no part of
        what the term was adjusted for, and their mean over the rows is zero.
        """
        of_cell = self.groups(term)[1]
        sizes = np.sqrt(np.bincount(of_cell, self.counts))
        members = np.sqrt(self.counts)[:, None] * np.eye(len(sizes))[of_cell] / sizes
        return np.asarray(np.linalg.pinv(hypothesis.T @ members) / sizes[:, None])

    def _label(self, term: Term, levels: Sequence[int]) -> str:
        return ", ".join(self.labels[f][level] for f, level in zip(term, levels, strict=True))

    def _coded(self, term: Term) -> Floats:
        """Products of contrasts that add up to zero over each column's groups."""
        parts = [helmert(self._shape[factor]).T[self._levels[factor]] for factor in term]
        return reduce(
            lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1),
            parts,
            np.sqrt(self.counts)[:, None],
        )

    def _span(self, terms: Sequence[Term]) -> Floats:
        return orth(np.hstack([self._columns[term] for term in [(), *terms]]), rcond=1e-10)
