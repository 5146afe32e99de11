"""The histogram beside the kernel estimate, each built up from single observations."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import in_units
from ....engine import Density, Sample, Support
from ....engine.arrays import Indices
from ....engine.density.histogram import FEWEST_USUAL_BINS, MOST_BINS
from ....engine.errors import counted
from ....engine.results import Histogram
from ...core.formatting import format_distance
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import Amount, Count, Positive
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Plot, Segments, joined
from ...plots.observations import observed
from .drawing import bars, density_axis, density_label, top_of
from .wording import OUTLIERS, format_length

TITLE = "Histogram"
LEAD = (
    "A histogram counts the observations in fixed bins. A kernel estimate centres a small curve, "
    "the kernel, on each observation."
)
_FORMULA = (
    r"\mathrm{histogram}(x) = \dfrac{\text{count in the bin of } x}{n \cdot \mathrm{width}} \qquad "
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
        "The width of the histogram’s bins. For dates, it is in days.",
        {"freedman-diaconis": "Freedman-Diaconis"},
        default="freedman-diaconis",
        follows=["data", "x"],
        implies={"show": "histogram"},
        slider=width_slider,
    ),
    "shift": Amount(
        "Bin origin",
        "Shifts all the bin edges to the right, by this fraction of the bin width.",
        0,
        1,
        default=0.0,
        implies={"show": "histogram"},
    ),
    "shown": Count(
        "Subsample size",
        "The number of observations that are drawn one by one in the two small plots.",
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


def subset_numbers(sample: Sample, shown: int, row_numbers: Indices) -> Indices:
    return row_numbers[sample.small_subset_rows(shown)]


def subset_density(subset: Sample, h: float, kernel: str, support: Support) -> Density:
    return engine.kde(subset, h, kernel, support=support)


def view(subset_plots: list[Plot], whole_plot: Plot, reading: str, formula: str) -> View:
    return View([*subset_plots, whole_plot], _LAYOUT, reading, _FORMULA + formula)


def subset_plots(
    subset: Sample,
    subset_density: Density,
    bins: Histogram,
    column: Column,
    x_axis: Axis,
    subset_numbers: Indices,
) -> list[Plot]:
    stacked = engine.histogram(subset, bins.edges)
    x, y = x_axis, density_axis(column, stacked.density, subset_density.curve)
    left, bottom, right, top = stacked.stacked_boxes()
    across, up = np.minimum((right - left) / 30, (x.high - x.low) / 600), (top - bottom) / 30
    boxes = Bars(
        theme.PART, left + across, bottom + up, right - across, top - up, label="One observation"
    )
    kernels = list(zip(*subset_density.kernel_curves(41), strict=True))
    parts = Line(theme.PART, *joined(kernels), label="One observation")
    total = Line(
        theme.ESTIMATE, subset_density.grid, subset_density.curve, label="Sum of the kernels"
    )
    rug = observed(Segments(theme.NOTE, subset.x, 0, subset.x, y.high / 25), subset_numbers)
    return [
        Plot("bricks", f"Histogram of {subset.n} observations", x, y, [boxes, rug]),
        Plot("bumps", f"Kernel estimate of the same {subset.n}", x, y, [parts, total, rug]),
    ]


def whole_plot(
    bins: Histogram,
    density: Density,
    default_density: Density,
    column: Column,
    x_axis: Axis,
    truth_line: Line | None = None,
) -> Plot:
    curve = Line(theme.ESTIMATE, density.grid, density.curve, label="Kernel estimate")
    marks = [bars(bins, "Histogram"), curve, *([truth_line] if truth_line else [])]
    top = top_of(default_density, bins.density) if len(density.heaps[0]) else bins.density.max()
    y_axis = density_axis(column, top, top_of(density), truth_line.y if truth_line else 0)
    return Plot("whole", f"All {density.sample.n:,} observations", x_axis, y_axis, marks)


def reading(
    bins: Histogram, width: float, column: Column, h_text: str, support_reading: str
) -> str:
    exception = ", except at a bound" if _has_a_cut_bin(bins, width) else ""
    return paragraph(
        f"The histogram has {counted(len(bins.density), 'bin')} of width "
        f"{format_distance(width, column)}{exception}, and the kernel estimate has {h_text}. Each "
        "observation adds the same area to both: a rectangle to the histogram, and a kernel to the "
        "estimate.",
        support_reading or "The total area of each is 1.",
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
        "The width came from the Freedman-Diaconis rule, 2 IQR n^(−1/3). It was limited to give "
        f"about {FEWEST_USUAL_BINS} to {MOST_BINS} bins, and rounded to a multiple of the data’s "
        "resolution."
    )
    moved = f", and were then shifted up by {shift:g} of a bin width" if shift else ""
    cut = (
        "A bin that crossed a bound was cut there, and was merged with its neighbour if less than "
        "half of it remained."
    )
    outside = sample.n - int(bins.counts.sum())
    return paragraph(
        methods,
        f"A histogram had {counted(len(bins.density), 'bin')} of width "
        f"{format_length(width, column)}, closed on the left.",
        rule if isinstance(bin_width, str) else "",
        f"The bins started just below the smallest value that they covered{moved}.",
        cut if _has_a_cut_bin(bins, width) else "",
        "The height of each bar was its share of the sample divided by its width.",
        f"The bins left out {counted(outside, 'outlier')}, {OUTLIERS}." if outside else "",
    )


def exports(exports: list[ExportedTable], bins: Histogram, column: Column) -> list[ExportedTable]:
    columns: Columns = [
        ("From", in_units(column, bins.edges[:-1])),
        ("To below", in_units(column, bins.edges[1:])),
        ("Rows", bins.counts),
        (density_label(column), bins.density),
    ]
    return [*exports, ExportedTable("bins", "The histogram’s bins", columns)]
