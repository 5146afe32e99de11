"""Keeping crowded plots legible: thinned points, thinned ticks, and labels that keep apart."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from ...engine.arrays import Floats, Indices, read_only
from ...engine.results import Extent
from .abridged import Abridged
from .marks import Axis, Points
from .theme import Role

MOST_POINTS = 2500
_MOST_RARE, _CELLS_PER_UNIT, _LAST_CELL = 250, 16, 127
_LONGEST_NAME = 22
MOST_NAMES = 32
CIRCLE_VIEW = 1.25
LETTER_WIDTH, LINE_HEIGHT = 0.045, 0.085
"""Of text on a plot that shows `CIRCLE_VIEW` to each side."""


@lru_cache(maxsize=16)
def drawn_rows(count: int) -> Indices:
    """The rows to draw: all of them, or the same random `MOST_POINTS` every time."""
    if count <= MOST_POINTS:
        return read_only(np.arange(count))
    return read_only(np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)))


def drawn_points(x: Floats, y: Floats) -> Indices:
    """Return the positions of at most `MOST_POINTS` points to draw. Outliers are among them.

    The others are a random sample. It reads every point, so call it in a stage of its own.
    """
    sample = drawn_rows(len(x))
    if len(x) <= MOST_POINTS:
        return sample
    rare = rare_points(x, y, sample, _MOST_RARE)
    others = np.random.default_rng(0).permutation(np.setdiff1d(sample, rare))
    return read_only(np.union1d(rare, others[: MOST_POINTS - len(rare)]))


def rare_points(x: Floats, y: Floats, sample: Indices, most: int) -> Indices:
    """Return the positions of at most `most` outlying points, to be drawn beside a `sample`."""
    across, up = _grid_cells(x, sample), _grid_cells(y, sample)
    cells = (across + _LAST_CELL) * (2 * _LAST_CELL + 1) + up + _LAST_CELL
    counts, nearness = np.bincount(cells), 1 / (2 + np.abs(across) + np.abs(up))
    isolated = np.argpartition(counts[cells] + nearness, most // 2)[: most // 2]
    # A small cluster is not isolated, so each cell without a drawn point also gives one.
    one_in_cell = np.full(len(counts), -1)
    one_in_cell[cells] = np.arange(len(x))
    one_in_cell[cells[sample]] = one_in_cell[cells[isolated]] = -1
    unseen = one_in_cell[one_in_cell >= 0]
    return np.union1d(isolated, unseen[np.argsort(nearness[unseen])[: most // 2]])


def scrambled(positions: Indices, seed: int) -> Floats:
    """Return a number from 0 to 1 for each position. It looks random, but is always the same."""
    bits = positions.astype(np.uint64) + np.uint64(seed << 32)
    for _ in range(3):
        bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return bits / 2.0**64


def jitter(positions: Indices) -> Floats:
    """Return small shifts that spread out the points of one category. Each point keeps its own."""
    return (scrambled(positions, seed=1) - 0.5) / 2


def _grid_cells(values: Floats, sample: Indices) -> Indices:
    """Return each value's cell on a grid whose cells grow with the distance from the median."""
    low, middle, high = np.quantile(np.nan_to_num(values[sample]), (0.02, 0.5, 0.98))
    with np.errstate(over="ignore", invalid="ignore"):
        distance = np.arcsinh((values - middle) * (2 / (high - low or abs(middle) or 1)))
    cells = np.clip(np.nan_to_num(_CELLS_PER_UNIT * distance), -_LAST_CELL, _LAST_CELL)
    return np.asarray(np.rint(cells), dtype=np.intp)


def rows_label(count: int) -> str:
    """The legend entry that goes with `drawn_rows`."""
    return "Data" if count <= MOST_POINTS else f"Data ({MOST_POINTS:,} of {count:,} points shown)"


def points_at(
    role: Role, places: ArrayLike, size: float, opacity: float = 1, label: str = ""
) -> Points:
    """Points from one place, or from rows of x and y."""
    x, y = np.asarray(places, dtype=float).reshape(-1, 2).T
    return Points(role, x, y, size, opacity, label=label)


def point_look(count: int) -> tuple[float, float]:
    """The size and the opacity for so many points."""
    return (5.5, 0.55) if count <= 600 else (3.5, 0.4)


def scattered_rows(x: Floats, y: Floats, extents: Sequence[Extent], *, far: bool) -> Indices:
    """Return the positions to draw. With `far`, all beyond the bulk of x or y are among them."""
    rows = drawn_points(x, y)
    if far:
        always = np.flatnonzero(np.isin(x, extents[0].outliers) | np.isin(y, extents[1].outliers))
        rows = np.union1d(rows, always[drawn_rows(len(always))])
    return rows


def closed_band(x: Floats, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """A band without its gaps: beside each it is pinched shut, since an area cannot skip NaN."""
    lower, upper, _ = np.broadcast_arrays(
        np.asarray(low, dtype=float), np.asarray(high, dtype=float), x
    )
    known = ~np.isnan(lower + upper)
    around = np.pad(known, 1, constant_values=True)
    middle, shut = (lower + upper) / 2, ~(around[:-2] & around[2:])
    return x[known], np.where(shut, middle, lower)[known], np.where(shut, middle, upper)[known]


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    """A name cut in the middle, since similar names tend to differ at an end."""
    half = most // 2
    return name if len(name) <= most else Abridged(f"{name[:half]}…{name[1 - half :]}", name)


def cut_apart(names: Sequence[str], most: int) -> list[str]:
    """Short names, all cut at the end, the start or the middle: whichever keeps most distinct.

    >>> cut_apart(["bill_length", "bill_depth"], 8), cut_apart(["item no 11", "item no 12"], 6)
    (['bill_le…', 'bill_de…'], ['…no 11', '…no 12'])
    """

    def cut(start: int) -> list[str]:
        return [
            Abridged(f"{name[:start]}…{name[len(name) + start + 1 - most :]}", name)
            if len(name) > most
            else name
            for name in names
        ]

    return max(map(cut, (most - 1, 0, most // 2)), key=lambda texts: len(set(texts)))


def named_ticks(names: Sequence[str], most: int) -> tuple[tuple[float, str], ...]:
    """Names at the positions 1, 2, 3 and so on; every few of them if there are over `most`."""
    step = ceil(len(names) / most)
    return tuple((index + 1, shortened(names[index])) for index in range(0, len(names), step))


def names_axis(names: Sequence[str], most: int = MOST_NAMES, link: str = "") -> Axis:
    """One row for each name, from the top down, with `most` of them spelled out."""
    ticks = named_ticks(names, most) if most else ()
    return Axis("", len(names) + 0.5, 0.5, ticks=ticks, fixed=True, link=link)
