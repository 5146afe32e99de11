"""Which columns have missing values, and which of them are missing together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Indices, Mask, Result

_BITS = 62


@dataclass(frozen=True, eq=False)
class MissingPatterns(Result):
    """The patterns of missing values in some columns, with the commonest pattern first."""

    rows: int
    complete_rows: int
    """The number of rows that have a value in every column of the table."""
    missing: Mapping[str, int]
    """The number of missing values in each column that has any, with the largest first."""
    names: Sequence[str]
    """The columns that the patterns cover."""
    patterns: Mask
    """A row for each pattern, which says for each of the `names` whether it is missing."""
    counts: Indices
    """The number of rows that have each pattern."""


def missing_patterns(is_missing: Mapping[str, Mask], most_columns: int = 30) -> MissingPatterns:
    """Count the patterns of missing values in the columns that have the most, up to 62 of them.

    >>> found = missing_patterns({"a": np.array([1, 1, 0], bool), "b": np.zeros(3, bool)})
    >>> found.missing, found.patterns.tolist(), found.counts.tolist()
    ({'a': 2}, [[True], [False]], [2, 1])
    """
    totals = {name: int(np.count_nonzero(column)) for name, column in is_missing.items()}
    missing = {name: totals[name] for name in sorted(totals, key=lambda name: -totals[name])}
    missing = {name: total for name, total in missing.items() if total}
    names, rows = list(missing)[: min(most_columns, _BITS)], len(next(iter(is_missing.values())))
    codes, is_incomplete = np.zeros(rows, dtype=np.int64), np.zeros(rows, dtype=bool)
    for bit, name in enumerate(names):
        codes[is_missing[name]] += 1 << bit
    for name in missing:
        is_incomplete |= is_missing[name]
    distinct, counts = np.unique(codes, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    patterns = np.empty((len(order), len(names)), dtype=bool)
    for bit in range(len(names)):
        patterns[:, bit] = (distinct[order] >> bit) & 1
    complete = rows - int(is_incomplete.sum())
    return MissingPatterns(rows, complete, missing, names, patterns, counts[order])
