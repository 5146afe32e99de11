"""Axes and marks that several views draw. These functions are helpers, and not stages."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ....datasets import Column
from ....engine import Density
from ....engine.results import Histogram
from ...plots import theme
from ...plots.marks import Axis, Bars, Mark, Plot, from_zero, limits

_TALLEST_SPIKE = 2.0


def density_label(column: Column) -> str:
    return "Density per day" if column.is_date else "Density"


def density_axis(column: Column, *heights: ArrayLike) -> Axis:
    return Axis(density_label(column), *from_zero(*heights))


def h_axis(column: Column, *bandwidths: ArrayLike) -> Axis:
    unit = " in days" if column.is_date else ""
    return Axis(f"Bandwidth h{unit} (tap to set)", *limits(*bandwidths, log=True), "log")


def top_of(density: Density, heights: ArrayLike | None = None) -> float:
    """Return the height that a plot needs for this curve, or for other heights beside it.

    The spike on a heaped value may extend above the plot.
    """
    highest = np.max(density.curve if heights is None else heights)
    return float(min(highest, _TALLEST_SPIKE * density.curve_without_heaps.max()))


def bars(bins: Histogram, label: str) -> Bars:
    gap = np.minimum(np.diff(bins.edges) / 40, np.ptp(bins.edges) / 1000)
    left, right = bins.edges[:-1] + gap, bins.edges[1:] - gap
    return Bars(theme.DATA, left, 0, right, bins.density, label=label)


def with_marks(estimate_plot: Plot, title: str, *marks: Mark) -> Plot:
    """Return the plot with more marks, between its bars and rug and its curves."""
    histogram, rug, *curves = estimate_plot.marks
    return replace(estimate_plot, title=title, marks=[histogram, rug, *marks, *curves])
