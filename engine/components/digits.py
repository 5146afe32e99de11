"""Three algorithms for a covariance, and their accuracy when the data lie far from zero."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats

ALL_DIGITS = 16.0


def _naive(table: Floats) -> Floats:
    sums = table.sum(axis=0)
    return np.asarray((table.T @ table - np.outer(sums, sums) / len(table)) / (len(table) - 1))


def _two_pass(table: Floats) -> Floats:
    deviations = table - table.mean(axis=0)
    return np.asarray(deviations.T @ deviations / (len(table) - 1))


COVARIANCE_ALGORITHMS: Mapping[str, Callable[[Floats], Floats]] = MappingProxyType(
    {"naive": _naive, "shifted": lambda table: _naive(table - table[0]), "two-pass": _two_pass}
)
"""Each returns the covariance matrix of complete rows. They are for teaching; see `moments`."""


@dataclass(frozen=True, eq=False)
class NumericalAccuracy(Result):
    """A column's variance after an offset is added to every value."""

    exact: float
    """The variance of the numbers as they are stored, in rational arithmetic."""
    found: Mapping[str, float]
    correct: Mapping[str, float]
    """The number of leading digits that are right, from 0 to 16."""


def digits_kept(values: ArrayLike, offset: float) -> NumericalAccuracy:
    """Compute the variance of `values` plus `offset` by each algorithm, with its accuracy."""
    moved = as_floats(values) + offset
    stored = [Fraction(value) for value in moved]
    mean = sum(stored, Fraction()) / len(stored)
    exact = float(sum((value - mean) ** 2 for value in stored) / (len(stored) - 1))
    found = {name: float(way(moved[:, None])[0, 0]) for name, way in COVARIANCE_ALGORITHMS.items()}
    errors = np.abs(np.array(list(found.values())) - exact) / (exact or 1)
    correct = -np.log10(errors.clip(10**-ALL_DIGITS, 1)) + 0
    return NumericalAccuracy(exact, found, dict(zip(found, correct.tolist(), strict=True)))
