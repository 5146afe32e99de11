"""Box's test that all the groups share one covariance matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..multivariate.matrix import DEPENDENT
from ..multivariate.significance import ChiSquare


@dataclass(frozen=True)
class BoxM:
    m: float
    test: ChiSquare

    def as_dict(self) -> dict[str, float]:
        return {"m": self.m, **self.test.as_dict()}


def box_m(scatters: Sequence[Floats], dfs: Indices) -> BoxM | None:
    """From each group's sums of squares and products; None if any of them is singular."""
    count, pooled = len(scatters[0]), np.sum(scatters, axis=0)
    if dfs.min() < count:
        return None
    scale = np.outer(*[np.sqrt(pooled.diagonal())] * 2)
    spectra = np.linalg.eigvalsh(np.array([*scatters, pooled]) / scale)
    if (spectra[:, 0] <= DEPENDENT * spectra[:, -1]).any():
        return None
    logs = np.log(spectra / np.append(dfs, dfs.sum())[:, None]).sum(axis=1)
    m, others = float(dfs.sum() * logs[-1] - dfs @ logs[:-1]), len(dfs) - 1
    excess = ((1 / dfs).sum() - 1 / dfs.sum()) * (2 * count**2 + 3 * count - 1)
    statistic = m * (1 - excess / (6 * (count + 1) * others))
    return BoxM(m, ChiSquare(float(statistic), others * count * (count + 1) // 2))
