"""Principal components after a nonlinear map, which is known only through a kernel."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial.distance import pdist, squareform

from ..arrays import Floats, Indices, Result, evenly_picked
from ..errors import Refusal, require_positive
from ..multivariate.ordering import lexical_order
from ..multivariate.orientation import signs
from .pca import PrincipalComponents

MOST_ROWS = 500


@dataclass(frozen=True, eq=False)
class KernelEmbedding(Result):
    """The first two kernel components."""

    scores: Floats
    shares: Floats
    """Of the variance in the kernel's own space."""


class KernelSample:
    """The distances between rows. A kernel has n² entries, so at most `MOST_ROWS` are taken.

    They are spread evenly along the first linear component.
    """

    def __init__(self, whole: PrincipalComponents) -> None:
        order = lexical_order([whole.scores_of(1)])
        order = order[whole.is_active[order]]
        self.rows: Indices = order[evenly_picked(len(order), MOST_ROWS)]
        """Their positions among the rows used."""
        apart = pdist(whole.scores[self.rows])
        self._distances = squareform(apart / np.median(apart[apart > 1e-9 * apart.max()]))

    def gaussian(self, width: float) -> KernelEmbedding:
        """With exp(-d² / 2w²), where w is `width` times the median distance."""
        require_positive("width", width)
        return _embedded(np.expm1(-((self._distances / width) ** 2) / 2))

    def geodesic(self, neighbours: int) -> KernelEmbedding:
        """With distances along the graph of nearest rows, as in Isomap.

        The shortest links that join any separate parts of the graph are added.
        """
        if neighbours < 1:
            raise Refusal(f"neighbours must be 1 or more, not {neighbours}.")
        # A graph reads a length of zero as no link at all.
        lengths = np.maximum(self._distances, 1e-7)
        reach = np.sort(lengths, axis=1)[:, min(neighbours, len(lengths) - 1), None]
        linked = (lengths <= reach * (1 + 1e-9)) | (minimum_spanning_tree(lengths).toarray() > 0)
        return _embedded(-(shortest_path(lengths * linked, directed=False) ** 2) / 2)


def explained(scores: Floats, hidden: Floats) -> float:
    """The share of a hidden quantity's variance that a line on the first score accounts for."""
    return float(np.corrcoef(scores[:, 0], hidden)[0, 1] ** 2)


def _embedded(kernel: Floats) -> KernelEmbedding:
    centred = kernel - kernel.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    values, axes = eigh(centred, subset_by_index=(len(kernel) - 2, len(kernel) - 1))
    values, axes = np.maximum(values[::-1], 0), axes[:, ::-1]
    total = max(centred.trace(), values.sum())
    return KernelEmbedding(axes * signs(axes) * np.sqrt(values), values / total)
