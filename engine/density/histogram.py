"""A histogram on the scale of a density."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats
from ..sample import Column, Sample

_FEWEST_BINS, _MOST_BINS = 8, 80


@dataclass(frozen=True, eq=False)
class Histogram(Result):
    """Each bin's share of all the rows, divided by its width. Bins are closed on the left."""

    edges: Floats
    density: Floats


def histogram(x: Column, edges: ArrayLike | None = None) -> Histogram:
    """Bin `x`. Without `edges`, about 2 sqrt(n) equal bins cover the bulk of the values."""
    sample = Sample.of(x)
    bins = _even_edges(sample) if edges is None else as_floats(edges)
    below = np.append(0, sample.mass.cumsum())[np.searchsorted(sample.values, bins)]
    return Histogram(bins, np.diff(below) / (sample.mass.sum() * np.diff(bins)))


def _even_edges(sample: Sample) -> Floats:
    low, high = sample.extent.bulk
    width = (high - low) / np.clip(2 * np.sqrt(sample.n), _FEWEST_BINS, _MOST_BINS)
    # Rounded values would otherwise fall one to a bin here and two there, and draw a comb.
    unit = max(sample.resolution, width / 1000)
    width = unit * max(round(width / unit), 1)
    return np.asarray(low - unit / 2 + width * np.arange((high - low + unit / 2) // width + 2))
