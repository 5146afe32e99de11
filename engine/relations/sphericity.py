"""Sphericity: whether all differences between a subject's measurements have equal variance."""

from dataclasses import dataclass
from math import exp, nan

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..multivariate.matrix import DEPENDENT


@dataclass(frozen=True)
class Sphericity:
    """Mauchly's test, and the two estimates of the epsilon that corrects an F test."""

    mauchly: float
    """Mauchly's W. It is NaN, like its p-value, if the error matrix is singular."""
    p_value: float
    greenhouse_geisser: float
    huynh_feldt: float
    """With Lecoutre's correction. It can exceed 1, and a test then uses 1."""


def sphericity(error: Floats, df: int, columns: int) -> Sphericity:
    """Assess the `error` matrix of orthonormal contrasts of so many `columns`."""
    count = len(error)
    roots = np.linalg.eigvalsh(error / error.diagonal().mean())
    epsilon = float(count / (roots @ roots))
    spare = df - count * epsilon
    huynh_feldt = ((df + 1) * count * epsilon - 2) / (count * spare) if spare > 1e-9 else epsilon
    if roots.min() < DEPENDENT:
        return Sphericity(nan, nan, epsilon, huynh_feldt)

    log_w = float(np.log(roots).sum())
    scale = df - (2 * count**2 + count + 2) / (6 * count)
    statistic, chi_df = max(-scale * log_w, 0), count * (count + 1) / 2 - 1
    # The second term of Box's series, with the number of columns where R has it.
    weight = (count**2 - 4) * (count - 1) * (2 * count**3 + 6 * count**2 + 3 * columns + 2)
    first, second = chdtrc([chi_df, chi_df + 4], statistic)
    p_value = first + weight / (288 * (count * scale) ** 2) * (second - first)
    return Sphericity(exp(log_w), min(float(p_value), 1.0), epsilon, huynh_feldt)
