"""Polychoric correlations: those of normal variables that were cut into ordered answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri, owens_t

from ..arrays import Floats, Mask, blocks
from ..errors import Notice, Refusal, quoted
from ..multivariate.matrix import named_columns
from ..multivariate.moments import Moments, Ordinal, moments

MOST_ANSWERS = 12
FEW_ANSWERS = 4
"""Pearson correlations of items with no more answers than this give spurious factors."""
EMPTY_CELL = 0.1
"""The count that stands in for an empty cell. The common 0.5 pulls the correlation of an easy
item with a hard one so far down that the two kinds of item make two factors."""
_MOST_AUTOMATIC, _FEWEST_ROWS = 7, 30
_LARGEST = 0.999
_FAR = 9.0
"""A threshold beyond which a normal variable never lies."""
_MOST_STEPS, _SETTLED = 60, 1e-9
_CELLS_AT_ONCE = 2_000_000


def needs_polychoric(answers: Sequence[int], rows: int) -> bool:
    """Whether columns with these numbers of different answers are too coarse for Pearson's r.

    >>> needs_polychoric([2, 2, 3], rows=200), needs_polychoric([5, 5, 4], rows=200)
    (True, False)
    """
    if not answers or rows < _FEWEST_ROWS or max(answers) > _MOST_AUTOMATIC:
        return False
    return bool(np.median(answers) <= FEW_ANSWERS)


def polychoric(
    data: ArrayLike, names: Sequence[str] | None = None, *, pairwise: bool = True
) -> Moments:
    """Olsson's (1979) two-step estimates, with a continuity correction for empty corners.

    Thresholds come from each column's own answers, and each correlation then maximises the
    likelihood of its pair's table. `covariance` stays that of the answers as numbers.
    """
    columns, labels = named_columns(data, names)
    pearson = moments(data, labels, pairwise=pairwise)
    answers = np.array(columns)[:, pearson.rows.kept]
    levels = [np.unique(column[~np.isnan(column)]) for column in answers]
    if many := [name for name, own in zip(labels, levels, strict=True) if len(own) > MOST_ANSWERS]:
        raise Refusal(
            f"Polychoric correlations are for ratings with up to {MOST_ANSWERS} categories, but "
            f"there are more in {quoted(*many)}. Choose other variables, or Pearson correlations."
        )
    tables = _cross_tables(answers, levels)
    counts = np.einsum("jjaa->ja", tables)
    cuts = ndtri(np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0))) / counts.sum(axis=1)[:, None])
    # The normal's distribution function below divides by a threshold.
    cuts = np.where(cuts == 0, 1e-12, cuts.clip(-_FAR, _FAR))

    correlation, (first, second) = np.eye(len(labels)), np.triu_indices(len(labels), 1)
    for block in blocks(len(first), _CELLS_AT_ONCE // cuts.shape[1] ** 2):
        i, j = first[block], second[block]
        best = _most_likely(
            _continuity_corrected(tables[i, j]), cuts[i], cuts[j], pearson.correlation[i, j]
        )
        correlation[i, j] = correlation[j, i] = best

    heights = np.exp(-(cuts**2) / 2) / np.sqrt(2 * np.pi)
    shares, parts = counts / counts.sum(axis=1)[:, None], -np.diff(heights)
    efficiencies = np.divide(parts**2, shares, out=np.zeros_like(parts), where=shares > 0).sum(1)
    with_latent = [np.diff(own) @ heights[j, 1 : len(own)] for j, own in enumerate(levels)]
    validities = with_latent / np.sqrt(pearson.covariance.diagonal())
    return replace(
        pearson,
        correlation=correlation,
        notices=(*pearson.notices, *_extreme_correlation_notices(correlation, labels)),
        of_complete_rows=pearson.of_complete_rows if np.ptp(pearson.pairs) else pearson.correlation,
        ordinal=Ordinal(pearson.correlation, validities, efficiencies),
    )


def _cross_tables(answers: Floats, levels: Sequence[Floats]) -> Floats:
    """For each pair of columns, how many rows gave each pair of answers."""
    count, widest = len(levels), max(map(len, levels))
    padded = np.array(
        [np.pad(own, (0, widest - len(own)), constant_values=np.inf) for own in levels]
    )
    tables = np.zeros((count * widest, count * widest))
    for block in blocks(answers.shape[1], 4 * _CELLS_AT_ONCE // len(tables)):
        gave = (answers[:, None, block] == padded[:, :, None]).reshape(len(tables), -1)
        ones = gave.astype(np.float32)
        tables += ones @ ones.T
    return tables.reshape(count, widest, count, widest).transpose(0, 2, 1, 3)


def _continuity_corrected(tables: Floats) -> Floats:
    """Fill the empty cells of each table whose correlation would otherwise run to ±1.

    In such a table no two rows are in opposite order on the two items, or no two in the same
    order. For yes/no items, one empty cell does it. A cell that would expect less than one row
    from unrelated items gets less in proportion, so that the correction never changes a sign.
    """

    def has_rising_pair(counts: Floats) -> Mask:
        before = counts.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1]
        return np.asarray((before * counts[:, 1:, 1:]).any(axis=(1, 2)))

    is_extreme = ~(has_rising_pair(tables) & has_rising_pair(tables[:, ::-1]))
    across, down = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = across * down / across.sum(axis=1, keepdims=True)
    is_filled = is_extreme[:, None, None] & (tables == 0)
    return np.where(is_filled, EMPTY_CELL * np.minimum(expected, 1), tables)


def _most_likely(tables: Floats, across: Floats, down: Floats, start: Floats) -> Floats:
    """Fisher scoring on all the pairs at once, falling back on bisection."""
    rho, moving = start.clip(-0.95, 0.95), np.arange(len(start))
    low, high = np.full_like(rho, -_LARGEST), np.full_like(rho, _LARGEST)
    for _ in range(_MOST_STEPS):
        now, counts = rho[moving], tables[moving]
        chance, slope = _cells(across[moving, :, None], down[moving, None, :], now[:, None, None])
        possible = chance > 1e-14
        rate = np.divide(slope, chance, out=np.zeros_like(slope), where=possible)
        score = (counts * rate).sum(axis=(1, 2))
        information = counts.sum(axis=(1, 2)) * (slope * rate).sum(axis=(1, 2))
        # Answers that rho makes impossible pull it back; a flat likelihood lets it run on.
        too_far = ((counts > 0) & ~possible).any(axis=(1, 2))
        flat = too_far | (information < 1e-6)
        rising = np.where(flat, (now > 0) != too_far, score > 0)
        low[moving[rising]], high[moving[~rising]] = now[rising], now[~rising]
        scored = now + score / np.where(flat, 1, information)
        inside = ~flat & (low[moving] <= scored) & (scored <= high[moving])
        rho[moving] = np.where(inside, scored, (low[moving] + high[moving]) / 2)
        if not len(moving := moving[np.abs(rho[moving] - now) > _SETTLED]):
            break
    return rho


def _cells(h: Floats, k: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """The probability of each cell between thresholds, and its derivative in rho."""
    root = np.sqrt(1 - rho**2)
    # Owen (1956).
    below = (
        (ndtr(h) + ndtr(k) - (h * k < 0)) / 2
        - owens_t(h, (k - rho * h) / (h * root))
        - owens_t(k, (h - rho * k) / (k * root))
    )
    density = np.exp(-(h * h - 2 * rho * h * k + k * k) / (2 * root**2)) / (2 * np.pi * root)
    return np.diff(np.diff(below, axis=1), axis=2), np.diff(np.diff(density, axis=1), axis=2)


def _extreme_correlation_notices(correlation: Floats, names: Sequence[str]) -> list[Notice]:
    extreme = np.argwhere(np.triu(np.abs(correlation) > _LARGEST - 0.005, 1))
    if not len(extreme):
        return []
    involved = tuple(names[j] for j in np.unique(extreme))
    message = (
        f"Among {quoted(*involved)}, some polychoric correlations are nearly ±1, so the answer to "
        "one item almost determines the answer to another. Leave out one item of each such pair."
    )
    return [Notice("polychoric_at_bound", message, involved)]
