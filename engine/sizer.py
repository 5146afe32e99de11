"""SiZer: a map, over x and the bandwidth, of where a curve's slope differs significantly from 0.

The map is Chaudhuri and Marron's (1999), and its thresholds are Hannig and Marron's (2006).
"""

from dataclasses import dataclass, replace
from itertools import groupby
from math import log

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from .arrays import Floats, Indices, Result, as_floats
from .errors import Refusal, require_choice
from .lazy import cached_property

BANDWIDTHS = 24
"""The number of rows in a map."""
FEWEST_OBSERVATIONS = 5
"""A slope is tested only if its window holds this many observations, weighted by the kernel."""
CORRECTIONS = ("bandwidth", "map", "none")
RISING, FALLING, NOT_SIGNIFICANT, TOO_FEW = 1, -1, 0, 2


@dataclass(frozen=True, eq=False)
class SizerMap(Result):
    """Tests of a smooth curve's slope, with a row for each bandwidth and a column for each x."""

    edges: Floats
    """The limits of the columns along x. Each slope is tested at `x`, inside its column."""
    x: Floats
    bandwidths: Floats
    """They rise in equal ratios. For LOESS they are spans, and for a k-NN mean, values of k."""
    scores: Floats
    """Each slope divided by its standard error, or NaN where there are too few observations."""
    correlations: Floats
    """For each score, its correlation with the next one along x if the curve is flat."""
    df: float
    """The degrees of freedom of the standard errors."""
    level: float = 0.95
    correction: str = "bandwidth"
    """The tests that share the level: those of one `bandwidth`, all in the `map`, or `none`."""

    def tested(self, level: float = 0.95, correction: str = "bandwidth") -> "SizerMap":
        """Return the same slopes, tested at another level or with another of `CORRECTIONS`."""
        require_choice("correction", correction, CORRECTIONS)
        if not 0 < level < 1:
            raise Refusal(f"level must lie between 0 and 1, not {level:g}.")
        return replace(self, level=level, correction=correction)

    @cached_property
    def thresholds(self) -> Floats:
        """For each bandwidth, the size that a score must exceed to be significant."""
        # Neighbouring tests are correlated, so each counts as only this part of an independent one.
        distance = np.sqrt(log(len(self.x)) * np.maximum(1 - self.correlations, 0))
        in_row = np.where(np.isnan(self.scores), 0, 2 * ndtr(distance) - 1).sum(axis=1)
        tests = {"map": in_row.sum(), "bandwidth": in_row, "none": 1}[self.correction]
        tail = -np.expm1(log((1 + self.level) / 2) / np.maximum(tests, np.ones(len(in_row))))
        return np.asarray(-stdtrit(self.df, tail))

    @cached_property
    def verdicts(self) -> Indices:
        """For each cell: 1 if rising, -1 if falling, 0 if not significant, and 2 if not tested."""
        is_significant = np.abs(self.scores) > self.thresholds[:, None]
        signs = np.where(is_significant, np.sign(self.scores), NOT_SIGNIFICANT)
        return np.where(np.isnan(self.scores), TOO_FEW, signs).astype(np.intp)

    def row_at(self, bandwidth: float) -> int:
        """Return the row whose bandwidth is nearest, as a ratio."""
        return int(np.abs(np.log(self.bandwidths / bandwidth)).argmin())

    def ranges(self, row: int, verdict: int) -> Floats:
        """Return the start and the end of each stretch of x that has this verdict in a row."""
        changes = np.diff(self.verdicts[row] == verdict, prepend=False, append=False)
        return self.edges[np.flatnonzero(changes)].reshape(-1, 2)

    def peaks(self, row: int) -> Floats:
        """Return the stretches of x that lie between a significant rise and a significant fall."""
        return self._turns(row, RISING)

    def valleys(self, row: int) -> Floats:
        """Return the stretches of x that lie between a significant fall and a significant rise."""
        return self._turns(row, FALLING)

    def directions(self, row: int) -> list[int]:
        """Return a row's significant rises (1) and falls (-1) in order, without repeats."""
        return [sign for sign, _ in groupby(v for v in self.verdicts[row].tolist() if abs(v) == 1)]

    @cached_property
    def richest_row(self) -> int:
        """The row with the most changes of direction, and then with the most significant cells."""
        cells = (np.abs(self.verdicts) == 1).sum(axis=1)
        return max(range(len(cells)), key=lambda row: (len(self.directions(row)), cells[row]))

    def _turns(self, row: int, first: int) -> Floats:
        columns = np.flatnonzero(np.abs(self.verdicts[row]) == 1)
        signs = self.verdicts[row, columns]
        turns = np.flatnonzero((signs[:-1] == first) & (signs[1:] == -first))
        return np.column_stack([self.x[columns[turns]], self.x[columns[turns + 1]]])

    @cached_property
    def _valley_counts(self) -> Indices:
        """For each row, its number of valleys, or -1 if none of its slopes is significant."""
        counts = [len(self.valleys(row)) for row in range(len(self.bandwidths))]
        return np.where((np.abs(self.verdicts) == 1).any(axis=1), counts, -1)

    def significant_modes(self, modes: ArrayLike, heights: ArrayLike, bandwidth: float) -> Floats:
        """Return those of a density estimate's modes that the map supports.

        A density must fall at both its ends, so k significant valleys show k + 1 modes. Smoothing
        adds no modes, so the evidence may come from this bandwidth or from any larger one. The row
        with the most valleys is used, and the highest mode between each two valleys is returned.
        """
        modes, heights, first = as_floats(modes), as_floats(heights), self.row_at(bandwidth)
        row = first + int(self._valley_counts[first:].argmax())
        if self._valley_counts[row] < 0:
            return modes[:0]
        hills = np.searchsorted(self.valleys(row).mean(axis=1), modes)
        highest_first = np.argsort(-heights, kind="stable")
        return modes[highest_first[np.unique(hills[highest_first], return_index=True)[1]]]
