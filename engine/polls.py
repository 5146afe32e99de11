"""Summaries of a class's answers: numbers that were typed, and a smoothness chosen by eye."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Result, as_floats
from .errors import Refusal

NEAR_BEST = 0.1
"""A choice is near the best if its error exceeds the smallest by at most this share."""


def answer_bins(answers: ArrayLike, most: int = 8) -> Floats:
    """Return the round edges of at most `most` bins, each of which includes its lower edge.

    Answers beyond Tukey's outer fences get an open bin at that end, whose edge is infinite. One
    absurd answer therefore does not squeeze all the others into a single bin.

    >>> answer_bins([1.2, 1.9, 2.4, 2.5, 3.3, 1000], most=5).tolist()
    [1.0, 2.0, 3.0, 4.0, inf]
    """
    values = as_floats(answers)
    if not len(values) or not np.isfinite(values).all() or most < 4:
        raise Refusal("Binning needs some answers, all of them finite, and at least four bins.")
    lower, upper = np.quantile(values, [0.25, 0.75], method="nearest")
    reach = 3 * (upper - lower or np.quantile(np.abs(values - lower), 0.9, method="lower"))
    inner = values[(lower - reach <= values) & (values <= upper + reach)]
    low, high = inner.min(), inner.max()
    spread = max(high - low, 1e-9 * abs(high)) or 1.0
    power = floor(log10(spread / most))
    for width in (multiple * 10.0**power for multiple in (1, 2, 5, 10, 20, 50, 100)):
        counts = np.arange(floor(low / width) - 1, ceil(high / width) + 2)
        edges = np.array([float(f"{count * width:.13g}") for count in counts])
        edges = edges[np.sum(edges <= low) - 1 : np.sum(edges <= high) + 1]
        below = [-np.inf] if values.min() < edges[0] else []
        above = [np.inf] if values.max() >= edges[-1] else []
        edges = np.concatenate([below, edges, above])
        if len(edges) <= most + 1:
            break
    return edges


@dataclass(frozen=True, eq=False)
class ChoicesByEye(Result):
    """How the values that a class chose for a smoothing parameter compare with the best one."""

    counts: Indices
    """How many students chose each candidate."""
    median: int
    """The position of the median choice among the candidates. Of two middle ones, the lower."""
    median_excess: float
    """The share by which the error of the median choice exceeds the smallest error."""
    near: int
    """How many choices have an error within `NEAR_BEST` of the smallest."""
    below: int
    """How many of the other choices are smaller than the best value."""
    above: int


def choices_by_eye(
    chosen: ArrayLike, candidates: ArrayLike, errors: ArrayLike, best: tuple[float, float]
) -> ChoicesByEye:
    """Compare the `chosen` values with the `best`, which is a value and its error.

    The `candidates` are the increasing values that were on offer, and `errors` are their true
    errors. Each choice counts as the candidate that is nearest to it.
    """
    values, offered, error = as_floats(chosen), as_floats(candidates), as_floats(errors)
    if not len(values):
        raise Refusal("There are no choices to compare.")
    positions = np.sort(np.searchsorted((offered[:-1] + offered[1:]) / 2, values))
    excess = error / best[1] - 1
    is_near, is_below = excess[positions] <= NEAR_BEST, offered[positions] < best[0]
    median = int(positions[(len(positions) - 1) // 2])
    return ChoicesByEye(
        np.bincount(positions, minlength=len(offered)),
        median,
        float(excess[median]),
        int(is_near.sum()),
        int((~is_near & is_below).sum()),
        int((~is_near & ~is_below).sum()),
    )
