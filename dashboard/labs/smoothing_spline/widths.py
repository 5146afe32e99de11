"""One λ, but many widths: the equivalent kernel spreads where the rows thin out."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ...frame.caching import cached_on
from ...frame.named_views import NamedView
from ...frame.view import View
from ...frame.words import distance
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Levels, Line, Plot, Points, Segments, from_zero, joined
from .core import SmoothingSplineCore

POINTS, _DRAWN = 41, slice(4, None, 8)
_FORMULA = (
    r"\text{width}(x) \propto \left(\dfrac{\lambda}{n\, p(x)}\right)^{1/4}, \quad p = \text{the "
    r"density of } x"
)


@cached_on("result")
def widths_of(lab: SmoothingSplineCore) -> engine.KernelWidths:
    return engine.kernel_widths(
        lab.result.smoother, np.linspace(*lab.pairs.sample.extent.bulk, POINTS)
    )


def _draw(lab: SmoothingSplineCore) -> View:
    widths, sample, x = widths_of(lab), lab.pairs.sample, lab.x_axis()
    kernels = joined([(widths.grid[::2], kernel[::2]) for kernel in widths.shapes[_DRAWN]])
    rug = sample.x[drawn_rows(sample.n)]
    shapes = [
        Levels(theme.GUIDE, 0),
        Segments(theme.DATA, rug, -0.3, rug, -0.2, label="Rows"),
        Line(theme.BASIS, *kernels, label="Kernel"),
    ]
    marks = [
        Line(theme.ASYMPTOTIC, widths.at, widths.predicted, label="From the density"),
        Points(theme.ESTIMATE, widths.at, widths.measured, size=6, label="Measured"),
    ]
    unit = " (days)" if lab.pairs.x.is_date else ""
    y = Axis(
        f"Half-width{unit}",
        *from_zero(widths.measured, np.minimum(widths.predicted, 8 * np.median(widths.predicted))),
    )
    plots = [
        Plot(
            "kernels",
            "Five equivalent kernels",
            x,
            Axis("Share of its own height", -0.32, 1.3, fixed=True),
            shapes,
        ),
        Plot("widths", "Their half-width at half that height", x, y, marks),
    ]
    known = widths.measured[~np.isnan(widths.measured)]
    reading = "The kernels are as wide as the data. Lower λ to see them change."
    if len(known):
        narrow, wide = (distance(width, lab.pairs.x) for width in (known.min(), known.max()))
        reading = (
            f"The half-width runs from {narrow} to {wide}. It takes 16 times the rows to halve "
            "it, so the spline lies between a fixed bandwidth and k nearest neighbours."
        )
    if "design" not in lab.idle() and lab.design != "normal":
        reading += " Choose the normal design to see more."
    return View(plots, '"kernels" 1fr "widths" 1fr / 1fr', reading, _FORMULA)


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    widths = widths_of(lab)
    return {
        "half_widths": {"x": widths.at, "measured": widths.measured, "predicted": widths.predicted}
    }


VIEW = NamedView(
    "Widths",
    "With one λ, the spline still reaches further where the rows are few.",
    (),
    _draw,
    _numbers,
)
