"""The plot of the estimate, and the parts of a view that several views share."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import Density, Sample, Support
from ....engine.arrays import Indices
from ....engine.errors import listed, quoted
from ....engine.results import Bandwidth, Histogram
from ...core.formatting import format_distance, format_percent, format_place
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Mark, Plot, Rules, Segments
from ...plots.observations import observed
from ...shared.far_values import column_axis, stretch
from .curves import Curves
from .drawing import bars, density_axis, top_of

_FORMULA = r"\hat f(x) = \dfrac{1}{nh} \displaystyle\sum_i K\!\left(\dfrac{x - x_i}{h}\right)"
_LOG_FORMULA = (
    r"\hat f(x) = \dfrac{t'(x)}{nh} \displaystyle\sum_i K\!\left(\dfrac{t(x) - t(x_i)}{h}\right)"
)
_FROM_ZERO = r"\qquad t(x) \propto \operatorname{asinh}(x / c) \approx \log(2x / c)"
_FROM_ELSEWHERE = r"\qquad t(x) \propto \operatorname{asinh}((x - x_0) / c)"


def default_density(
    sample: Sample, choices: dict[str, Bandwidth], kernel: str, support: Support
) -> Density:
    """The estimate by the default rule, which keeps the axes still while h moves."""
    return engine.kde(sample, choices["sheather-jones"].value, kernel, support=support)


def default_bins(sample: Sample, support: Support) -> Histogram:
    return engine.histogram(sample, lower=support.lower, upper=support.upper)


def x_axis(
    column: Column, default_density: Density, far: bool, truth: engine.NormalMixture | None = None
) -> Axis:
    low, high = stretch(default_density.sample.extent, far)
    tail = min(default_density.reach / 2, high - low)
    ends = np.clip([low - tail, high + tail], default_density.lower, default_density.upper)
    return column_axis(column, truth.support if truth else ends, (low, high), link="x")


def bound_marks(
    default_density: Density, lower: float | None, upper: float | None, is_real_data: bool
) -> list[Mark]:
    given = [bound for bound in (lower, upper) if bound is not None and is_real_data]
    bounds = sorted({*given, *default_density.bounds_reached})
    return [Rules(theme.PROBE, bounds, label="Bound")] if bounds else []


def rug(default_density: Density, default_bins: Histogram, row_numbers: Indices) -> Segments:
    x, top = default_density.sample.x, top_of(default_density, default_bins.density)
    return observed(Segments(theme.DATA, x, 0, x, top / 40), row_numbers)


def estimate_plot(
    density: Density,
    default_density: Density,
    default_bins: Histogram,
    column: Column,
    x_axis: Axis,
    bound_marks: list[Mark],
    rug: Segments,
    truth_line: Line | None = None,
) -> Plot:
    """The estimate over the histogram, with the truth, the heaps and the bounds that there are."""
    sample, top = density.sample, top_of(default_density, default_bins.density)
    marks: list[Mark] = [
        bars(default_bins, "Histogram"),
        rug,
        Line(theme.ESTIMATE, density.grid, density.curve, label="Estimate"),
    ]
    if truth_line:
        marks.append(truth_line)
    heaps, shares = density.heaps
    if len(heaps):
        where = format_place(heaps[0], column, np.ptp(sample.extent.bulk))
        label = f"Heaped value ({format_percent(shares[0])} at {where})"
        marks.append(Rules(theme.KNOT, heaps, label=label if len(heaps) == 1 else "Heaped values"))
    y_axis = density_axis(column, top, top_of(density), truth_line.y if truth_line else 0)
    return Plot("estimate", "Density estimate", x_axis, y_axis, [*marks, *bound_marks])


def formula(sample: Sample, support: Support) -> str:
    """The estimate as it is computed, apart from any reflection."""
    tex = _FORMULA
    if support.log:
        tex = _LOG_FORMULA + (_FROM_ELSEWHERE if support.log.origin else _FROM_ZERO)
    if sample.is_weighted:
        tex = tex.replace("{nh}", r"{h \sum_i w_i}").replace("K", "w_i K")
    return tex


def h_text(h: float, column: Column, support: Support) -> str:
    """The bandwidth in a sentence. On a log scale, a kernel has that width only at the median."""
    return f"h = {format_distance(h, column)}{' at the median' if support.log else ''}"


def support_reading(curves: Curves, sample: Sample, support: Support, scale: str) -> str:
    """Sentences on the log scale and on the bounds, if these change the curves."""
    sentences, name = [], quoted(shortened(sample.name, 30))
    if log := support.log:
        start = f"{name} is strongly skewed, so the" if scale == "auto" else "The"
        values = "larger" if log.median > log.origin else "smaller"
        sentences.append(
            f"{start} estimate uses a log scale, which smooths more at {values} values."
        )
    if bounds := sorted(curves.bounds_reached):
        places = listed([format_place(at, curves.column, sample.span) for at in bounds])
        noun = "bounds" if len(bounds) > 1 else "bound"
        sentences.append(f"The curve is reflected at the {noun} {places}.")
    return " ".join(sentences)
