"""Describes how some observations differ from the rest, one variable at a time.

Every variable gets a distance on one scale: the largest difference between the share of the subset
and the share of the rest that meet one condition. For numbers the condition is a threshold, which
gives the Kolmogorov-Smirnov distance. For categories it is a set of them, which gives the total
variation distance. There is no test, because a subset that was chosen by eye differs by design.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Mask, Result, as_floats
from .errors import Refusal, quoted
from .extent import extent_of
from .progress import tracked

_BINS = 24


@dataclass(frozen=True, eq=False)
class SubsetDifference(Result):
    """How one variable differs. Each pair gives the subset first, and then the rest."""

    name: str
    counts: tuple[int, int]
    """The numbers of observations that have a value."""
    shares: tuple[float, float]
    """The shares that meet the condition. That of the subset is never the smaller."""
    distributions: Floats
    """Two rows, with the share of each category or of each bin."""

    @property
    def distance(self) -> float:
        """It is 0 for equal distributions, and 1 if the condition separates them completely."""
        return self.shares[0] - self.shares[1]


@dataclass(frozen=True, eq=False)
class NumericDifference(SubsetDifference):
    """The condition is that a value is at least, or at most, the `threshold`."""

    threshold: float
    is_higher: bool
    """Whether the condition is "at least"."""
    means: tuple[float, float]
    ends: tuple[float, float]
    """The range that the bins cover. Any value beyond it is counted in the outermost bin."""


@dataclass(frozen=True, eq=False)
class CategoryDifference(SubsetDifference):
    """The condition is that an observation belongs to one of the `commoner` categories."""

    commoner: Indices
    """The categories that have a larger share in the subset, with the largest excess first."""


def compare_subset(
    is_member: ArrayLike,
    numbers: Mapping[str, ArrayLike],
    categories: Mapping[str, ArrayLike] | None = None,
) -> list[NumericDifference | CategoryDifference]:
    """Rank variables by how much a subset differs from the rest, with the largest distance first.

    `numbers` have NaN for a missing value. `categories` are coded from 0, with -1 for a missing
    value. A variable is passed over if it has no value in the subset, or none in the rest.

    >>> [age] = compare_subset([True, True, False, False], {"age": [60, 70, 20, 65]})
    >>> age.threshold, age.is_higher, age.shares, age.distance
    (60.0, True, (1.0, 0.5), 0.5)
    """
    members = np.asarray(is_member, dtype=bool)
    if members.all() or not members.any():
        raise Refusal("A comparison needs at least one observation in the subset and one outside.")
    found: list[NumericDifference | CategoryDifference] = []
    for name, given in tracked({**numbers, **(categories or {})}.items(), "Comparing variables"):
        if np.shape(given) != members.shape:
            raise Refusal(f"{quoted(name)} must have one value for each observation.")
        if name in numbers:
            values = as_floats(given)
            if parts := _split(values, members, np.isfinite(values)):
                found.append(_of_numbers(name, *map(np.sort, parts)))
        elif parts := _split(codes := np.asarray(given), members, codes >= 0):
            found.append(_of_categories(name, *parts))
    return sorted(found, key=lambda difference: -round(difference.distance, 12))


def _split(values: np.ndarray, members: Mask, is_present: Mask) -> list[np.ndarray]:
    """Return the values of the subset and of the rest, or nothing if either has none."""
    parts = [values[is_present & members], values[is_present & ~members]]
    return parts if all(map(len, parts)) else []


def _of_numbers(name: str, subset: Floats, rest: Floats) -> NumericDifference:
    """Both are sorted. The largest difference is always found at one of the subset's values."""
    both = subset, rest
    at_most = np.array([np.searchsorted(part, subset, "right") / len(part) for part in both])
    at_least = np.array([1 - np.searchsorted(part, subset, "left") / len(part) for part in both])
    is_higher = bool((at_least[0] - at_least[1]).max() >= (at_most[0] - at_most[1]).max())
    shares = at_least if is_higher else at_most
    best = (shares[0] - shares[1]).argmax()
    ends, inner_edges = _bins(subset, rest)
    counts = [
        np.diff(np.searchsorted(part, inner_edges), prepend=0, append=len(part)) for part in both
    ]
    return NumericDifference(
        name,
        (len(subset), len(rest)),
        (float(shares[0, best]), float(shares[1, best])),
        np.array(counts) / [[len(subset)], [len(rest)]],
        float(subset[best]),
        is_higher,
        (float(subset.mean()), float(rest.mean())),
        ends,
    )


def _bins(subset: Floats, rest: Floats) -> tuple[tuple[float, float], Floats]:
    """Return a range that holds the bulk of both, and the edges between the bins within it."""
    bulks = [extent_of(part, (float(part[0]), float(part[-1]))).bulk for part in (subset, rest)]
    low, high = float(np.min(bulks)), float(np.max(bulks))
    # Whole numbers get whole bins, or some bins would always be empty.
    if high - low < 1e4 and all((part == part.round()).all() for part in (subset, rest)):
        width = np.ceil((high - low + 1) / _BINS)
        return (low, high), np.arange(low + width - 0.5, high, width)
    return (low, high), np.linspace(low, high, _BINS + 1)[1:-1]


def _of_categories(name: str, subset: Indices, rest: Indices) -> CategoryDifference:
    count = 1 + max(subset.max(), rest.max())
    shares = np.array([np.bincount(part, minlength=count) / len(part) for part in (subset, rest)])
    excess = shares[0] - shares[1]
    commoner = np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 1e-12)]
    inside, outside = shares[:, commoner].sum(axis=1).tolist()
    return CategoryDifference(name, (len(subset), len(rest)), (inside, outside), shares, commoner)
