"""Cross-validation of the number of principal components."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result
from ..errors import Refusal
from ..multivariate.ordering import lexical_order
from .pca import PrincipalComponents

_FOLDS, _FEWEST_ROWS, _MOST_TRIED = 10, 5, 60


@dataclass(frozen=True, eq=False)
class ReconstructionErrors(Result):
    """Squared errors with 0, 1, 2 and more components, as shares of that with none."""

    held_out: Floats
    """Each cell predicted from the rest of its row."""
    own_row: Floats
    """Held-out rows projected whole. This always falls, since each cell helps predict itself."""
    folds: int

    @property
    def best(self) -> int:
        """The fewest components with the least error."""
        return int(self.held_out.round(9).argmin())


def held_out_cells(whole: PrincipalComponents) -> ReconstructionErrors:
    """Ten-fold cross-validation over rows, and within each held-out row over its cells.

    A cell is predicted by least squares of its row's other cells on the directions (the
    eigenvector method of Bro and others, 2008). Rows are assigned to the folds in the order of
    their first score, so that their order in the table does not matter.
    """
    n, scores = whole.n, whole.active_scores
    if n < _FEWEST_ROWS:
        raise Refusal(
            f"Cross-validation needs at least {_FEWEST_ROWS} observations, but there are only {n}."
        )
    folds, order = min(_FOLDS, n), lexical_order([scores[:, 0]])
    most = min(len(whole.names) - 1, whole.rank, n - -(-n // folds) - 1, _MOST_TRIED)
    held_out, own_row = np.zeros(most + 1), np.zeros(most + 1)
    for fold in range(folds):
        test = scores[order[fold::folds]]
        mean = -test.sum(axis=0) / (n - len(test))  # of the other rows, as all scores add up to 0
        scatter = np.diag((n - 1) * whole.variances) - test.T @ test
        axes = np.linalg.eigh(scatter - (n - len(test)) * np.outer(mean, mean))[1][:, ::-1]
        directions, left = whole.directions @ axes, (test - mean) @ axes
        products = left.T @ left
        # What each component adds to a column's residual squares, given all those after it.
        parts = directions * (directions @ (np.tril(products) + np.tril(products, -1)))
        squares = np.pad(parts[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))[:, : most + 1]
        leverage = np.pad(directions[:, :most] ** 2, ((0, 0), (1, 0))).cumsum(axis=1)
        own_row += squares.sum(axis=0)
        held_out += (np.maximum(squares, 0) / np.maximum(1 - leverage, 1e-9) ** 2).sum(axis=0)
    return ReconstructionErrors(held_out / held_out[0], np.maximum(own_row / own_row[0], 0), folds)
