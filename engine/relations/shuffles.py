"""The permutation test of the first canonical correlation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result
from ..multivariate.ordering import lexical_order
from ..progress import tracked
from .canonical import CanonicalCorrelations

_FEWEST, _MOST = 99, 999
_WORK = 1e9
_MOST_ROWS_PERMUTED_AFRESH = 10_000


@dataclass(frozen=True, eq=False)
class PermutationTest(Result):
    """The canonical correlations after one set's rows are shuffled."""

    correlations: Floats
    """Shuffles by pairs. With a ridge, they are the regularised correlations."""
    p_value: float
    """Of the first pair. Later pairs have none: their shuffles ignore the pairs before them."""
    example: Floats
    """The rows by the two variates of the first pair, in a shuffle of typical correlation."""
    example_correlation: float

    def quantile(self, share: float) -> Floats:
        return np.asarray(np.quantile(self.correlations, share, axis=0))


def shuffles(result: CanonicalCorrelations, seed: int = 0) -> PermutationTest:
    """Test the first canonical correlation by permuting the rows of the right set.

    It uses 999 permutations, or as few as 99 for a large table. The order of the table's rows
    does not matter. With a ridge, it compares the regularised correlations. The test is then exact
    unless the ridge was chosen by how well the sets correlate, as cross-validation does.
    """
    order = lexical_order(np.round([result.right.variates[:, 0], result.left.variates[:, 0]], 6))
    order = order[result.is_active[order]]
    n, p, q = result.n, result.left.whitening.shape[1], result.right.whitening.shape[1]
    count = int(np.clip(_WORK // (p * q * (n + 10 * min(p, q)) + 40 * n), _FEWEST, _MOST))
    if is_long := n > _MOST_ROWS_PERMUTED_AFRESH:
        order = np.random.default_rng(seed).permutation(order)
    x, y = (side.whitened.take(order, axis=0) for side in (result.left, result.right))
    shuffled = _cyclic_shifter(y, seed, count) if is_long else _row_permuter(y, seed)

    draws = tracked(range(count), "Running the permutation test")
    found = np.array([np.linalg.svdvals(x.T @ shuffled(draw)) for draw in draws]) / (n - 1)
    as_large = int(np.count_nonzero(found[:, 0] >= result.regularised[0] - 1e-12))
    typical = int(np.argsort(found[:, 0])[count // 2])
    x_axes, _, y_axes = np.linalg.svd(x.T @ shuffled(typical))
    example = np.column_stack([x @ x_axes[:, 0], shuffled(typical) @ y_axes[0]])
    example /= example.std(axis=0, ddof=1)
    correlation = float(example[:, 0] @ example[:, 1] / (n - 1))
    return PermutationTest(found, (as_large + 1) / (count + 1), example, correlation)


def _row_permuter(rows: Floats, seed: int) -> Callable[[int], Floats]:
    return lambda draw: rows[np.random.default_rng([seed, draw]).permutation(len(rows))]


def _cyclic_shifter(rows: Floats, seed: int, count: int) -> Callable[[int], Floats]:
    """Return a function that shifts randomly ordered rows cyclically, without copying them.

    The shifts form a group, with the observed pairing as its identity, so the test stays exact.
    """
    places = 1 + np.random.default_rng([seed, 1]).choice(len(rows) - 1, count, replace=False)
    twice = np.vstack([rows, rows])
    return lambda draw: twice[places[draw] :][: len(rows)]
