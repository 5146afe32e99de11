"""From the histogram to kernels: an observation is a box in its bin, or a bump where it lies."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import in_units
from ....engine import Density, Sample, Support
from ....engine.density.histogram import FEWEST_USUAL_BINS, MOST_BINS
from ....engine.errors import counted
from ....engine.results import Histogram
from ...core.formatting import format_distance
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import Amount, Count, Positive
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Plot, Segments, joined
from .drawing import bars, density_axis, density_label, top_of
from .wording import OUTLIERS, format_length

TITLE = "Histogram"
LEAD = "A histogram stacks each row in its bin; a kernel estimate leaves it where it is."
_FORMULA = (
    r"\mathrm{histogram}(x) = \dfrac{\text{rows in the bin of } x}{n \cdot \mathrm{width}} \qquad "
)
_LAYOUT = '"bricks bumps" 1fr "whole whole" 1fr / 1fr 1fr'
_MOST_SHOWN = 100


def width_slider(sample: Sample, width: float, column: Column) -> SliderRange:
    span, usual = np.ptp(sample.extent.bulk), engine.usual_bin_width(sample)
    marks = {"freedman-diaconis": usual}
    return SliderRange(span / 150, max(span / 2, usual), width, marks, column)


SETTINGS = {
    "bin_width": Positive(
        "Bin width",
        "The width of the histogram's bins. For dates, in days.",
        {"freedman-diaconis": "Freedman-Diaconis"},
        default="freedman-diaconis",
        follows=["data", "x"],
        implies={"show": "histogram"},
        slider=width_slider,
    ),
    "shift": Amount(
        "Origin shift",
        "How far the bins are moved, as a share of their width.",
        0,
        1,
        default=0.0,
        implies={"show": "histogram"},
    ),
    "shown": Count(
        "Rows drawn one by one",
        "How many rows the upper plots are made of.",
        2,
        _MOST_SHOWN,
        default=20,
        section="more",
        implies={"show": "histogram"},
        slider=lambda sample, subset: SliderRange(2, min(sample.n, _MOST_SHOWN), subset.n),
    ),
}


def width(sample: Sample, bin_width: float | str) -> float:
    return engine.usual_bin_width(sample) if isinstance(bin_width, str) else bin_width


def bins(sample: Sample, width: float, shift: float, support: Support) -> Histogram:
    edges = engine.even_edges(sample, width, shift)
    return engine.histogram(sample, edges, lower=support.lower, upper=support.upper)


def subset(sample: Sample, shown: int) -> Sample:
    return sample.small_subset(shown)


def subset_density(subset: Sample, h: float, kernel: str, support: Support) -> Density:
    return engine.kde(subset, h, kernel, support=support)


def view(subset_plots: list[Plot], whole_plot: Plot, reading: str, formula: str) -> View:
    return View([*subset_plots, whole_plot], _LAYOUT, reading, _FORMULA + formula)


def subset_plots(
    subset: Sample, subset_density: Density, bins: Histogram, column: Column, x_axis: Axis
) -> list[Plot]:
    stacked = engine.histogram(subset, bins.edges)
    x, y = x_axis, density_axis(column, stacked.density, subset_density.curve)
    left, bottom, right, top = stacked.stacked_boxes()
    across, up = np.minimum((right - left) / 30, (x.high - x.low) / 600), (top - bottom) / 30
    boxes = Bars(theme.PART, left + across, bottom + up, right - across, top - up, label="One row")
    kernels = list(zip(*subset_density.kernel_curves(41), strict=True))
    bumps = Line(theme.PART, *joined(kernels), label="One row")
    total = Line(theme.ESTIMATE, subset_density.grid, subset_density.curve, label="Their sum")
    rug = Segments(theme.NOTE, subset.x, 0, subset.x, y.high / 25)
    return [
        Plot("bricks", f"{subset.n} rows as bricks in their bins", x, y, [boxes, rug]),
        Plot("bumps", "The same rows as bumps", x, y, [bumps, total, rug]),
    ]


def whole_plot(
    bins: Histogram,
    density: Density,
    default_density: Density,
    column: Column,
    x_axis: Axis,
    truth_line: Line | None = None,
) -> Plot:
    curve = Line(theme.ESTIMATE, density.grid, density.curve, label="Estimate")
    marks = [bars(bins, "Histogram"), curve, *([truth_line] if truth_line else [])]
    top = top_of(default_density, bins.density) if len(density.heaps[0]) else bins.density.max()
    y_axis = density_axis(column, top, top_of(density), truth_line.y if truth_line else 0)
    return Plot("whole", f"All {density.sample.n:,} rows, both ways", x_axis, y_axis, marks)


def reading(
    bins: Histogram, width: float, column: Column, h_text: str, support_reading: str
) -> str:
    exception = ", except at a bound" if _has_a_cut_bin(bins, width) else ""
    return paragraph(
        f"The histogram has {counted(len(bins.density), 'bin')} of width "
        f"{format_distance(width, column)}{exception}, and the bumps have {h_text}. An "
        "observation’s brick and its bump have the same area.",
        support_reading or "All the bricks have a total area of 1.",
    )


def _has_a_cut_bin(bins: Histogram, width: float) -> bool:
    return not np.allclose(np.diff(bins.edges), width, rtol=1e-3, atol=0)


def results(results: Results, bins: Histogram, width: float) -> Results:
    histogram = {"bin_width": width, "edges": bins.edges, "density": bins.density}
    return results | {"histogram": histogram}


def methods(
    methods: str,
    bins: Histogram,
    width: float,
    bin_width: float | str,
    shift: float,
    sample: Sample,
    column: Column,
) -> str:
    rule = (
        "The width was Freedman and Diaconis’s 2 IQR n^(−1/3), limited to give about "
        f"{FEWEST_USUAL_BINS} to {MOST_BINS} bins and rounded to whole steps of the data’s "
        "resolution."
    )
    moved = f", and were then moved up by {shift:g} of a width" if shift else ""
    cut = (
        "A bin that crossed a bound was cut there, and joined its neighbour if under half was left."
    )
    outside = sample.n - int(bins.counts.sum())
    return paragraph(
        methods,
        f"A histogram had {counted(len(bins.density), 'bin')} of width "
        f"{format_length(width, column)}, closed on the left.",
        rule if isinstance(bin_width, str) else "",
        f"The bins started just under the least value that they covered{moved}.",
        cut if _has_a_cut_bin(bins, width) else "",
        "A bar’s height is its share of the whole divided by its width.",
        f"The bins left out {counted(outside, 'far value')}, {OUTLIERS}." if outside else "",
    )


def exports(exports: list[ExportedTable], bins: Histogram, column: Column) -> list[ExportedTable]:
    columns: Columns = [
        ("From", in_units(column, bins.edges[:-1])),
        ("To below", in_units(column, bins.edges[1:])),
        ("Rows", bins.counts),
        (density_label(column), bins.density),
    ]
    return [*exports, ExportedTable("bins", "The histogram’s bins", columns)]
