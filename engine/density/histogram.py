"""A histogram on the scale of a density."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, as_floats
from ..errors import Refusal, quoted, require_positive
from ..sample import Column, Sample
from .summary import iqr

_FEWEST_BINS, FEWEST_USUAL_BINS, MOST_BINS = 8, 5, 80
_MOST_BINS_ASKED_FOR = 2000


@dataclass(frozen=True, eq=False)
class Histogram(Result):
    """Each bin's share of all the rows, divided by its width. Bins are closed on the left."""

    sample: Sample
    edges: Floats
    density: Floats

    @property
    def counts(self) -> Indices:
        """The number of rows in each bin, whatever their weights."""
        return np.diff(np.searchsorted(self.sample.ordered, self.edges))

    def stacked_boxes(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each binned row as a box of its share's area, stacked: left, bottom, right and top."""
        sample = self.sample
        weights = sample.weights[sample.order]
        bins = np.searchsorted(self.edges, sample.ordered, side="right") - 1
        inside = (bins >= 0) & (bins < len(self.density))
        bins, below = bins[inside], _mass_below(sample, self.edges)
        per_weight = 1 / (sample.total * np.diff(self.edges)[bins])
        top = (weights.cumsum()[inside] - below[bins]) * per_weight
        return self.edges[bins], top - weights[inside] * per_weight, self.edges[bins + 1], top


def histogram(
    x: Column,
    edges: ArrayLike | None = None,
    *,
    lower: float | None = None,
    upper: float | None = None,
) -> Histogram:
    """Bin `x`. Without `edges`, about 2 sqrt(n) equal bins cover the bulk.

    The first and the last bin are cut at the bounds `lower` and `upper`.
    """
    sample = Sample.of(x)
    if edges is None:
        count = np.clip(2 * np.sqrt(sample.n), _FEWEST_BINS, MOST_BINS)
        width = _in_whole_steps(sample, np.ptp(sample.extent.bulk) / count)
        edges = even_edges(sample, width)
    bins = _within(sample, as_floats(edges), lower, upper)
    shares = np.diff(_mass_below(sample, bins)) / sample.total
    return Histogram(sample, bins, shares / np.diff(bins))


def usual_bin_width(x: Column) -> float:
    """Freedman and Diaconis' 2 IQR n^(-1/3), kept to between 5 and 80 bins over the bulk."""
    sample = Sample.of(x)
    width, span = 2 * iqr(sample) / sample.effective_n ** (1 / 3), np.ptp(sample.extent.bulk)
    return _in_whole_steps(sample, np.clip(width, span / MOST_BINS, span / FEWEST_USUAL_BINS))


def even_edges(x: Column, width: float, shift: float = 0.0) -> Floats:
    """Edges over the bulk. They start just under its least value, and move on by `shift` bins."""
    require_positive("width", width)
    sample = Sample.of(x)
    low, high = sample.extent.bulk
    if not 1e-6 < (high - low) / width <= _MOST_BINS_ASKED_FOR:
        raise Refusal(
            f"A bin width of {width:g} does not suit {quoted(sample.name)}, whose range without "
            f"outliers is {high - low:.3g}. Choose a width that gives between 1 and "
            f"{_MOST_BINS_ASKED_FOR:,} bins."
        )
    start = shift * width - min(max(sample.resolution, width / 1000), width) / 2
    first, last = floor(-start / width), ceil((high - low - start) / width + 1e-9)
    return low + (start + width * np.arange(first, last + 1))


def _in_whole_steps(sample: Sample, width: float) -> float:
    """Rounded values would otherwise fall one to a bin here and two there, and draw a comb."""
    unit = max(sample.resolution, width / 1000)
    return float(unit * max(round(width / unit), 1))


def _within(sample: Sample, edges: Floats, lower: float | None, upper: float | None) -> Floats:
    """Edges cut at the bounds. A sliver that is left joins the bin beside it."""
    half = (edges[1] - edges[0]) * (0.5 - 1e-9)
    if lower is not None and edges[0] < lower <= sample.values[0]:
        edges = np.append(lower, edges[edges >= min(lower + half, edges[-1])])
    if upper is not None and edges[-1] > np.nextafter(upper, np.inf) > sample.values[-1]:
        edges = np.append(edges[edges <= max(upper - half, edges[0])], np.nextafter(upper, np.inf))
    return edges


def _mass_below(sample: Sample, edges: Floats) -> Floats:
    return sample.mass_below[np.searchsorted(sample.values, edges)]
