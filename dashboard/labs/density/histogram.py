"""From the histogram to kernels: a row is a brick in its bin, or a bump where it lies."""

from collections.abc import Callable, Mapping

import numpy as np

from .... import engine
from ....engine.errors import counted
from ....engine.results import Histogram
from ...core.caching import cached_on
from ...core.formatting import format_distance
from ...core.named_views import NamedView
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Bars, Line, Mark, Plot, Segments, joined
from .core import MOST_SHOWN, ON_THE_SAMPLE, DensityCore
from .plots import bar_peak, bars, density_axis, estimate_numbers, formula, peak, x_axis
from .support import estimate_notices, h_said, support_said

_FORMULA = (
    r"\mathrm{histogram}(x) = \dfrac{\text{rows in the bin of } x}{n \cdot \mathrm{width}} \qquad "
)


@cached_on("sample", "bin_width")
def width_of(lab: DensityCore) -> float:
    return engine.usual_bin_width(lab.sample) if isinstance(lab.bin_width, str) else lab.bin_width


@cached_on("sample", "bin_width", "shift", "support")
def bins_of(lab: DensityCore) -> Histogram:
    edges = engine.even_edges(lab.sample, width_of(lab), lab.shift)
    return engine.histogram(lab.sample, edges, lower=lab.support.lower, upper=lab.support.upper)


def is_cut(lab: DensityCore) -> bool:
    """Whether a bound has changed the width of a bin."""
    return not np.allclose(np.diff(bins_of(lab).edges), width_of(lab), rtol=1e-3, atol=0)


@cached_on("sample", "shown")
def _few(lab: DensityCore) -> engine.Sample:
    return lab.sample.small_subset(lab.shown)


def _draw(lab: DensityCore) -> View:
    few, bins, x = _few(lab), bins_of(lab), x_axis(lab)
    stacked, summed = engine.histogram(few, bins.edges), lab.estimate(few, lab.h)
    y = density_axis(lab, stacked.density, summed.curve)
    left, bottom, right, top = stacked.stacked_boxes()
    across, up = np.minimum((right - left) / 30, (x.high - x.low) / 600), (top - bottom) / 30
    bricks = [
        Bars(theme.PART, left + across, bottom + up, right - across, top - up, label="One row"),
        Segments(theme.NOTE, few.x, 0, few.x, y.high / 25),
    ]
    bumps = [
        Line(
            theme.PART, *joined(list(zip(*summed.kernel_curves(41), strict=True))), label="One row"
        ),
        Line(theme.ESTIMATE, summed.grid, summed.curve, label="Their sum"),
        Segments(theme.NOTE, few.x, 0, few.x, y.high / 25),
    ]
    whole: list[Mark] = [
        bars(bins, "Histogram"),
        Line(theme.ESTIMATE, lab.result.grid, lab.result.curve, label="Estimate"),
    ]
    if lab.truth:
        whole.append(Line(theme.TRUTH, lab.truth_grid, lab.truth(lab.truth_grid), label="Truth"))
    tall = [bar_peak(lab, bins) if len(lab.result.heaps[0]) else bins.density.max()]
    tall += [lab.truth(lab.truth_grid).max()] if lab.truth else []
    plots = [
        Plot("bricks", f"{few.n} rows as bricks in their bins", x, y, bricks),
        Plot("bumps", "The same rows as bumps", x, y, bumps),
        Plot(
            "whole",
            f"All {lab.sample.n:,} rows, both ways",
            x,
            density_axis(lab, tall, peak(lab.result)),
            whole,
        ),
    ]
    reading = (
        f"The histogram has {counted(len(bins.density), 'bin')} of width "
        f"{format_distance(width_of(lab), lab.x_column)}{', except at a bound' if is_cut(lab) else ''}, "
        f"and the bumps have {h_said(lab, lab.h)}. An observation’s brick and its bump have the "
        f"same area.{support_said(lab, lab.result) or ' All the bricks have a total area of 1.'}"
    )
    layout = '"bricks bumps" 1fr "whole whole" 1fr / 1fr 1fr'
    return View(plots, layout, reading, _FORMULA + formula(lab))


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    bins = bins_of(lab)
    histogram = {"bin_width": width_of(lab), "edges": bins.edges, "density": bins.density}
    return estimate_numbers(lab) | {"histogram": histogram}


def _width_dial(lab: DensityCore) -> SliderRange:
    span, usual = np.ptp(lab.sample.extent.bulk), engine.usual_bin_width(lab.sample)
    return SliderRange(
        span / 150, max(span / 2, usual), width_of(lab), {"freedman-diaconis": usual}, lab.x_column
    )


DIALS: dict[str, Callable[[DensityCore], SliderRange]] = {
    "bin_width": _width_dial,
    "shown": lambda lab: SliderRange(2, min(lab.sample.n, MOST_SHOWN), _few(lab).n),
}
VIEW = NamedView(
    "Histogram",
    "A histogram stacks each row in its bin; a kernel estimate leaves it where it is.",
    (*ON_THE_SAMPLE, "bin_width", "shift", "shown"),
    _draw,
    _numbers,
    estimate_notices,
)
