"""Sparse rows made of bands. In a band, each row fills the same pattern of columns.

A cubic spline's band is four wide, a line's two, and a category's one. A surface has four runs of
four.
"""

from collections.abc import Sequence
from itertools import accumulate, combinations_with_replacement, pairwise

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack

from ..arrays import Floats, Indices
from ..progress import checkpoint


def band(values: Floats, columns: Indices, size: int) -> csr_array:
    """From rows by the band's width. Zeros are stored too, so that no row is narrower."""
    starts = np.arange(0, values.size + 1, values.shape[1])
    return csr_array((values.ravel(), columns.ravel(), starts), shape=(len(values), size))


def products(left: csr_array, right: csr_array, weights: Floats | None = None) -> Floats:
    """`left.T @ diag(weights) @ right`, several times as fast as a product of sparse arrays."""
    (count, size), values = left.shape, right.data.reshape(right.shape[0], -1)
    width = values.shape[1]
    shifts = right.indices[:width] - right.indices[0]
    places = right.shape[1] - int(shifts[-1])
    # Once rows are told apart by where it starts, the right band is a dense array of few columns.
    cells = np.repeat(size * right.indices[::width], left.nnz // count) + left.indices
    by_place = csc_array((left.data, cells, left.indptr), shape=(places * size, count))
    sums = by_place @ (values if weights is None else values * weights[:, None])
    found = np.zeros((right.shape[1], size))
    for shift, part in zip(shifts, sums.T, strict=True):
        found[shift : shift + places] += part.reshape(places, size)
    return found.T


class BandedDesign:
    """A column of ones, and then some bands side by side. Each band's rows add up to 1."""

    def __init__(self, bands: Sequence[csr_array]) -> None:
        self._bands = bands
        edges = list(accumulate((each.shape[1] for each in bands), initial=1))
        self._parts = [
            (each, slice(*ends)) for each, ends in zip(bands, pairwise(edges), strict=True)
        ]
        self._size = edges[-1]

    def __getitem__(self, rows: Indices | slice) -> "BandedDesign":
        return BandedDesign([each[rows] for each in self._bands])

    def __matmul__(self, coefficients: Floats) -> Floats:
        total = np.repeat(coefficients[:1], self._bands[0].shape[0], axis=0)
        for each, own in self._parts:
            total += each @ coefficients[own]
        return total

    def sums(self, weights: Floats) -> Floats:
        """The weighted sum of each column."""
        return np.concatenate([[weights.sum()], *(weights @ each for each in self._bands)])

    def group_sums(self, groups: Indices, weights: Floats) -> csr_array:
        """The same within each group of rows: groups by columns."""
        members = csc_array((weights, groups, np.arange(len(groups) + 1))).tocsr()
        totals = csr_array(np.bincount(groups, weights)[:, None])
        return csr_array(hstack([totals, *(members @ each for each in self._bands)], format="csr"))

    def gram(self, weights: Floats | None = None) -> Floats:
        """The weighted sums of squares and products of the columns."""
        gram = np.empty((self._size, self._size))
        for (left, across), (right, up) in combinations_with_replacement(self._parts, 2):
            checkpoint()
            gram[across, up] = products(left, right, weights)
            gram[up, across] = gram[across, up].T
        first = self._parts[0][1]
        gram[0, 1:] = gram[1:, 0] = gram[first, 1:].sum(axis=0)
        gram[0, 0] = gram[0, first].sum()
        return gram
