"""The width of the equivalent kernel, which grows where the observations are sparse."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Fit, Sample, Tunable
from ....engine.arrays import Indices
from ....engine.demos import KernelWidths
from ....engine.smoothers.spline_anatomy import HALF_HEIGHT
from ...core.formatting import format_distance
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Points, Segments, from_zero, joined
from ...plots.observations import observed
from ...shared.smoothers.pairs import Pairs

TITLE = "Kernel width"
LEAD = (
    "The spline acts like a kernel smoother whose kernel becomes wider where the observations are "
    "sparse."
)

_POINTS, _KEPT_ONE_IN, _DRAWN = 41, 8, slice(4, None, 8)
_THINNED = replace(theme.RIVAL, marker="triangle")
_FORMULA = (
    r"\text{width}(x) \propto \left(\dfrac{\lambda}{n\, p(x)}\right)^{1/4}, \quad p = \text{the "
    r"density of } x"
)


def widths(fit: Fit, sample: Sample) -> KernelWidths:
    return engine.kernel_widths(fit.smoother, np.linspace(*sample.extent.bulk, _POINTS))


def thinned_rows(fitted_sample: Sample) -> Indices:
    """Drop most observations on the right, since an even spread gives one width everywhere."""
    left, right = np.split(fitted_sample.order, [fitted_sample.n // 2])
    return np.append(left, right[::-_KEPT_ONE_IN])


def thinned_sample(fitted_sample: Sample, thinned_rows: Indices) -> Sample:
    return fitted_sample.subset(thinned_rows)


def rug(sample: Sample, row_numbers: Indices) -> Segments:
    return observed(
        Segments(theme.DATA, sample.x, -0.3, sample.x, -0.2, label="Observations"), row_numbers
    )


def thinned_rug(sample: Sample, row_numbers: Indices, thinned_rows: Indices) -> Segments:
    return rug(sample.subset(thinned_rows), row_numbers[thinned_rows])


def thinned(tuned: Tunable, thinned_sample: Sample, widths: KernelWidths) -> KernelWidths:
    return engine.kernel_widths(tuned.bind(thinned_sample), widths.at)


def thinned_plot(thinned: KernelWidths, thinned_rug: Segments, x_axis: Axis) -> Plot:
    title = f"Thinned data: the right half keeps 1 point in {_KEPT_ONE_IN}"
    return _kernels_plot("thinned", title, thinned, thinned_rug, x_axis, theme.RIVAL)


def view(
    pairs: Pairs,
    widths: KernelWidths,
    x_axis: Axis,
    link_note: str,
    rug: Segments,
    thinned: KernelWidths | None = None,
    thinned_plot: Plot | None = None,
) -> View:
    title = "Equivalent kernels at five values of x"
    plots = [_kernels_plot("kernels", title, widths, rug, x_axis, theme.BASIS)]
    marks = [
        Line(theme.ASYMPTOTIC, widths.at, widths.predicted, label="Theory"),
        Points(theme.ESTIMATE, widths.at, widths.measured, size=6, label="All data"),
    ]
    heights = [widths.measured, np.minimum(widths.predicted, 8 * np.median(widths.predicted))]
    if thinned and thinned_plot:
        plots.append(thinned_plot)
        marks.insert(
            1, Points(_THINNED, thinned.at, thinned.measured, size=7, label="Thinned data")
        )
        heights.append(thinned.measured)
    unit = " (days)" if pairs.x.is_date else ""
    y = Axis(f"Half-width at half height{unit}", *from_zero(*heights))
    layout = f'"kernels widths" 1fr "{plots[-1].name} widths" 1fr / 4fr 3fr'
    plots.append(Plot("widths", "Kernel width at each x", x_axis, y, marks))
    return View(plots, layout, _reading(pairs, widths, thinned), _FORMULA + link_note)


def _reading(pairs: Pairs, widths: KernelWidths, thinned: KernelWidths | None) -> str:
    if not len(known := widths.measured[~np.isnan(widths.measured)]):
        return "The kernels are as wide as the range of the data. Lower λ to see their widths vary."
    narrow, wide = (format_distance(width, pairs.x) for width in (known.min(), known.max()))
    reading = f"The half-width of the kernel ranges from {narrow} to {wide}."
    if thinned and not np.isnan(thinned.measured).all():
        most = format_distance(np.nanmax(thinned.measured), pairs.x)
        reading += f" In the thinned data, with the same λ, it reaches {most}."
    return (
        f"{reading} In theory, the width halves where the observations are 16 times as dense. So "
        "the spline adapts more than a fixed bandwidth, but less than k nearest neighbours."
    )


def _kernels_plot(
    name: str, title: str, widths: KernelWidths, rug: Segments, x_axis: Axis, role: theme.Role
) -> Plot:
    kernels = joined([(widths.grid[::2], kernel[::2]) for kernel in widths.shapes[_DRAWN]])
    marks = [Levels(theme.GUIDE, 0), rug, Line(role, *kernels)]
    return Plot(name, title, x_axis, Axis("Relative weight", -0.32, 1.3, fixed=True), marks)


def results(results: Results, widths: KernelWidths, thinned: KernelWidths | None = None) -> Results:
    half_widths = {"x": widths.at, "measured": widths.measured, "predicted": widths.predicted}
    if thinned:
        half_widths["thinned"] = thinned.measured
    return results | {"half_widths": half_widths}


def methods(methods: str, has_weights: bool, thinned: KernelWidths | None = None) -> str:
    again = (
        "The half-width was measured again at the same λ, after keeping only one observation in "
        f"{_KEPT_ONE_IN} from the half with the larger x."
    )
    return paragraph(
        methods,
        f"At {_POINTS} evenly spaced points, the equivalent kernel’s half-width was measured at "
        f"half its height. It was compared with Silverman’s formula {HALF_HEIGHT:.2f} (λ / "
        f"({'Σw' if has_weights else 'n'} p(x)))^(1/4), where p was a Gaussian kernel estimate of "
        "the density of x, with Silverman’s bandwidth.",
        again if thinned else "",
    )


def exports(
    exports: list[ExportedTable],
    pairs: Pairs,
    widths: KernelWidths,
    thinned: KernelWidths | None = None,
) -> list[ExportedTable]:
    columns = [pairs.x_column(widths.at), ("Measured", widths.measured)]
    columns.append(("From the density", widths.predicted))
    if thinned:
        columns.append(("With the right half thinned", thinned.measured))
    title = f"Half-widths of the equivalent kernel{', in days' if pairs.x.is_date else ''}"
    return [*exports, ExportedTable("half_widths", title, columns)]
