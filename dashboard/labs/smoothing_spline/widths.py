"""One λ, but many widths: the equivalent kernel spreads where the rows thin out."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Refusal
from ...core.caching import cached_on
from ...core.formatting import format_distance
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Levels, Line, Plot, Points, Segments, from_zero, joined
from .core import SmoothingSplineCore

POINTS, KEPT_ONE_IN, _DRAWN = 41, 8, slice(4, None, 8)
_THINNED = replace(theme.RIVAL, marker="triangle")
_FORMULA = (
    r"\text{width}(x) \propto \left(\dfrac{\lambda}{n\, p(x)}\right)^{1/4}, \quad p = \text{the "
    r"density of } x"
)


@cached_on("result")
def widths_of(lab: SmoothingSplineCore) -> engine.demos.KernelWidths:
    return engine.kernel_widths(
        lab.result.smoother, np.linspace(*lab.pairs.sample.extent.bulk, POINTS)
    )


@cached_on("fitted_sample")
def _thinned(lab: SmoothingSplineCore) -> engine.Sample:
    """Evenly spread rows give one width everywhere, so the view makes its own contrast."""
    sample = lab.fitted_sample
    half = sample.n // 2
    return sample.subset(np.append(sample.order[:half], sample.order[half:][::-KEPT_ONE_IN]))


@cached_on("result")
def thinned_widths(lab: SmoothingSplineCore) -> engine.demos.KernelWidths | None:
    """At the same λ, unless too few rows are left."""
    with suppress(Refusal):
        return engine.kernel_widths(lab.tuned.bind(_thinned(lab)), widths_of(lab).at)
    return None


def _draw(lab: SmoothingSplineCore) -> View:
    widths, thinned = widths_of(lab), thinned_widths(lab)
    plots = [_kernels(lab, "kernels", "Five equivalent kernels", widths, lab.pairs.sample)]
    marks = [
        Line(theme.ASYMPTOTIC, widths.at, widths.predicted, label="Formula"),
        Points(theme.ESTIMATE, widths.at, widths.measured, size=6, label="Measured"),
    ]
    heights = [widths.measured, np.minimum(widths.predicted, 8 * np.median(widths.predicted))]
    reading = "The kernels are as wide as the data. Lower λ to see them change."
    if len(known := widths.measured[~np.isnan(widths.measured)]):
        narrow, wide = (format_distance(width, lab.pairs.x) for width in (known.min(), known.max()))
        reading = f"The half-width runs from {narrow} to {wide}"
        if thinned and not np.isnan(thinned.measured).all():
            most = format_distance(np.nanmax(thinned.measured), lab.pairs.x)
            reading += f", and reaches {most} once rows are dropped"
        reading += (
            ". It takes 16 times the rows to halve it, so the spline lies between a fixed "
            "bandwidth and k nearest neighbours."
        )
    if thinned:
        title = f"The same λ, with 1 row in {KEPT_ONE_IN} on the right"
        plots.append(_kernels(lab, "thinned", title, thinned, _thinned(lab), theme.RIVAL))
        marks.insert(1, Points(_THINNED, thinned.at, thinned.measured, size=7, label="Thinned"))
        heights.append(thinned.measured)
    y = Axis(f"Half-width at half height{' (days)' * lab.pairs.x.is_date}", *from_zero(*heights))
    layout = f'"kernels widths" 1fr "{plots[-1].name} widths" 1fr / 4fr 3fr'
    plots.append(Plot("widths", "Half-widths", lab.x_axis(), y, marks))
    return View(plots, layout, reading, _FORMULA)


def _kernels(
    lab: SmoothingSplineCore,
    name: str,
    title: str,
    widths: engine.demos.KernelWidths,
    sample: engine.Sample,
    role: theme.Role = theme.BASIS,
) -> Plot:
    kernels = joined([(widths.grid[::2], kernel[::2]) for kernel in widths.shapes[_DRAWN]])
    rug = sample.x[drawn_rows(sample.n)]
    marks = [
        Levels(theme.GUIDE, 0),
        Segments(theme.DATA, rug, -0.3, rug, -0.2, label="Rows"),
        Line(role, *kernels),
    ]
    return Plot(name, title, lab.x_axis(), Axis("Relative weight", -0.32, 1.3, fixed=True), marks)


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    widths, thinned = widths_of(lab), thinned_widths(lab)
    found = {"x": widths.at, "measured": widths.measured, "predicted": widths.predicted}
    return {"half_widths": found | ({"thinned": thinned.measured} if thinned else {})}


VIEW = NamedView(
    "Widths",
    "With one λ, the spline still reaches further where the rows are few.",
    (),
    _draw,
    _numbers,
)
