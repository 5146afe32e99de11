"""Runs of values so close, for a given penalty, that the spline is straight across each."""

from math import floor, log2
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Indices
from ..sample import Sample

_FEWEST_CELLS = 512
# A cell is at most this share of the equivalent kernel's width, (lam / density)^(1/4).
_WIDEST_CELL = 1 / 12


class SplineCells:
    """Cells on x scaled to a range of 1. The value and slope at its centre represent each cell."""

    def __init__(self, t: Floats, mass: Floats, starts: Indices) -> None:
        self.starts, self.sizes = starts, np.diff(starts, append=len(t))
        self.mass: Floats = np.add.reduceat(mass, starts)
        from_start = t - t[starts].repeat(self.sizes)
        shift = np.add.reduceat(mass * from_start, starts) / self.mass
        self.centres: Floats = t[starts] + shift
        self.offsets: Floats = from_start - shift.repeat(self.sizes)
        """Of each value from its cell's centre."""
        self.slope_mass: Floats = np.add.reduceat(mass * self.offsets**2, starts)


_latest = WeakKeyDictionary[Sample, tuple[tuple[float, int], SplineCells]]()


def scaled(sample: Sample, x: Floats) -> Floats:
    return (x - sample.ends[0]) / sample.span


def shared_cells(sample: Sample, lam: float, coarseness: int) -> SplineCells:
    """Return cells for a scaled `lam`, `coarseness` times as wide as an accurate curve needs."""
    # The same cells serve a whole octave of the kernel's width, which keeps scores smooth in lam.
    limit = 16.0 ** floor(log2(lam) / 4) * (coarseness * _WIDEST_CELL) ** 4
    key, latest = (limit, _FEWEST_CELLS // coarseness**2), _latest.get(sample)
    if latest is None or latest[0] != key:
        t = scaled(sample, sample.values)
        cells = SplineCells(t, sample.mass, _starts(t, sample.mass_below, *key))
        latest = _latest[sample] = key, cells
    return latest[1]


def _starts(t: Floats, mass_below: Floats, limit: float, fewest: int) -> Indices:
    """Return each cell's first value. Cells are halved until mass * width³ is within the limit."""
    opens = np.zeros(len(t) + 1, dtype=bool)
    opens[np.searchsorted(t, np.arange(fewest) / fewest)] = True
    opens[np.arange(fewest + 1) * len(t) // fewest] = True
    edges = np.flatnonzero(opens)
    starts, stops = edges[:-1], edges[1:]
    while len(starts):
        width = t[stops - 1] - t[starts]
        wide = np.flatnonzero((mass_below[stops] - mass_below[starts]) * width**2 * width > limit)
        starts, stops = starts[wide], stops[wide]
        middles = np.maximum(np.searchsorted(t, t[starts] + width[wide] / 2), starts + 1)
        opens[middles] = True
        starts, stops = np.append(starts, middles), np.append(middles, stops)
    return np.flatnonzero(opens[:-1])
