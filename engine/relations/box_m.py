"""Box's test that all the groups share one covariance matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import quoted
from ..multivariate.matrix import as_correlation, is_singular, picked
from ..multivariate.significance import ChiSquare


@dataclass(frozen=True)
class BoxM:
    m: float
    test: ChiSquare

    def as_dict(self) -> dict[str, float]:
        return {"m": self.m, **self.test.as_dict()}


def box_m(scatters: Floats, dfs: Floats, labels: Sequence[str], names: Sequence[str]) -> BoxM | str:
    """Compute Box's M from each group's scatter matrix, or say why one of them is singular."""
    count = len(names)
    if small := picked(labels, dfs <= count - 1):
        return (
            f"It needs more observations than the {count} responses in every group, and "
            f"{quoted(*small)} {'has' if len(small) == 1 else 'have'} too few."
        )
    for label, scatter in zip(labels, scatters, strict=True):
        if flat := picked(names, scatter.diagonal() == 0):
            return f"In {quoted(label)}, every observation has the same value of {quoted(*flat)}."
        if is_singular(as_correlation(scatter)):
            return (
                f"In {quoted(label)}, the responses are perfectly correlated: either one is a "
                "linear combination of others, or one observation has extreme values in several."
            )
    # Each matrix is scaled by its own sds, so that a huge value in one group harms no other.
    matrices = np.array([*scatters, np.sum(scatters, axis=0)])
    variances = np.einsum("gjj->gj", matrices) / np.append(dfs, dfs.sum())[:, None]
    logs = np.linalg.slogdet([as_correlation(matrix) for matrix in matrices]).logabsdet
    logs += np.log(variances).sum(axis=1)
    m, others = float(dfs.sum() * logs[-1] - dfs @ logs[:-1]), len(dfs) - 1
    excess = ((1 / dfs).sum() - 1 / dfs.sum()) * (2 * count**2 + 3 * count - 1)
    statistic = m * (1 - excess / (6 * (count + 1) * others))
    return BoxM(m, ChiSquare(float(statistic), others * count * (count + 1) // 2))
