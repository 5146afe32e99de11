"""A histogram on the scale of a density."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats
from ..errors import Refusal, quoted, require_positive
from ..sample import Column, Sample

_FEWEST_BINS, _MOST_BINS = 8, 80
_MOST_BINS_ASKED_FOR = 2000


@dataclass(frozen=True, eq=False)
class Histogram(Result):
    """Each bin's share of all the rows, divided by its width. Bins are closed on the left."""

    sample: Sample
    edges: Floats
    density: Floats

    def bricks(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each binned row as a box of its share's area, stacked: left, bottom, right and top."""
        sample = self.sample
        weights = sample.weights[sample.order]
        bins = np.searchsorted(self.edges, sample.ordered, side="right") - 1
        inside = (bins >= 0) & (bins < len(self.density))
        bins, below = bins[inside], _mass_below(sample, self.edges)
        per_weight = 1 / (sample.total * np.diff(self.edges)[bins])
        top = (weights.cumsum()[inside] - below[bins]) * per_weight
        return self.edges[bins], top - weights[inside] * per_weight, self.edges[bins + 1], top


def histogram(x: Column, edges: ArrayLike | None = None) -> Histogram:
    """Bin `x`. Without `edges`, about 2 sqrt(n) equal bins cover the bulk of the values."""
    sample = Sample.of(x)
    bins = even_edges(sample, usual_bin_width(sample)) if edges is None else as_floats(edges)
    return Histogram(
        sample, bins, np.diff(_mass_below(sample, bins)) / (sample.total * np.diff(bins))
    )


def usual_bin_width(x: Column) -> float:
    """The width of about 2 sqrt(n) bins over the bulk, in whole steps of rounded values."""
    sample = Sample.of(x)
    width = np.ptp(sample.extent.bulk) / np.clip(2 * np.sqrt(sample.n), _FEWEST_BINS, _MOST_BINS)
    # Rounded values would otherwise fall one to a bin here and two there, and draw a comb.
    unit = max(sample.resolution, width / 1000)
    return float(unit * max(round(width / unit), 1))


def even_edges(x: Column, width: float, shift: float = 0.0) -> Floats:
    """Edges over the bulk. They start just under its least value, and move on by `shift` bins."""
    require_positive("width", width)
    sample = Sample.of(x)
    low, high = sample.extent.bulk
    if not 1e-6 < (high - low) / width <= _MOST_BINS_ASKED_FOR:
        raise Refusal(
            f"Bins of width {width:g} do not suit {quoted(sample.name)}, whose bulk spans "
            f"{high - low:.3g}. Choose a width that gives at most {_MOST_BINS_ASKED_FOR:,} bins."
        )
    start = shift * width - min(max(sample.resolution, width / 1000), width) / 2
    first, last = floor(-start / width), ceil((high - low - start) / width + 1e-9)
    return low + (start + width * np.arange(first, last + 1))


def _mass_below(sample: Sample, edges: Floats) -> Floats:
    return sample.mass_below[np.searchsorted(sample.values, edges)]
