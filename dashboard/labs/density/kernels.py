"""The eight kernels: different shapes that give nearly the same estimate."""

from collections.abc import Mapping

from ....engine import KERNELS, Density
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_distance, format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Line, Plot, joined, limits
from .core import ON_THE_SAMPLE, DensityCore
from .plots import density_axis, estimate_numbers, estimate_plot
from .support import estimate_notices, support_said

_FORMULA = (
    r"\text{variance } \mu_2 = \displaystyle\int u^2 K \qquad "
    r"\text{roughness } R = \int K^2 \qquad "
    r"\mathrm{efficiency} = \dfrac{3 / (5\sqrt{5})}{R \sqrt{\mu_2}}"
)


@cached_on("result")
def _equivalents(lab: DensityCore) -> dict[str, Density]:
    """For each kernel, the estimate that smooths as much as the present one."""
    return {name: lab.result.with_kernel(name) for name in KERNELS}


def _draw(lab: DensityCore) -> View:
    equivalents, kernel, column = _equivalents(lab), KERNELS[lab.kernel], lab.x_column
    others = joined(
        [other.scaled_kernel for name, other in equivalents.items() if name != lab.kernel]
    )
    shapes = [
        Line(theme.GUIDE, *others, label="The other seven"),
        Band(theme.ESTIMATE, lab.result.scaled_kernel[0], 0, lab.result.scaled_kernel[1]),
        Line(theme.ESTIMATE, *lab.result.scaled_kernel, label=lab.kernel.capitalize()),
    ]
    label = (
        "Days from the row" if column.is_date else f"Distance from the row in {shortened(lab.x)}"
    )
    if lab.support.log:
        label = "Distance on the log scale"
    x = Axis(label, *limits(equivalents["triweight"].scaled_kernel[0]), fixed=True)
    rival = "epanechnikov" if lab.kernel == "gaussian" else "gaussian"
    beside = Line(
        theme.RIVAL,
        equivalents[rival].grid,
        equivalents[rival].curve,
        label=f"With the {rival.capitalize()}",
    )
    plots = [
        Plot(
            "shapes",
            "One row’s bump",
            x,
            density_axis(lab, others[1], lab.result.scaled_kernel[1]),
            shapes,
        ),
        estimate_plot(lab, "The estimate with two kernels", [beside]),
    ]
    rows = [
        [
            Cell(name.capitalize()),
            Cell(format_decimal(shape.variance, 3)),
            Cell(format_decimal(shape.roughness, 3)),
            Cell(format_percent(shape.efficiency)),
            Cell(format_distance(equivalents[name].bandwidth, column)),
        ]
        for name, shape in KERNELS.items()
    ]
    header = ["Kernel", "μ₂", "R", "Efficiency", "Equivalent h"]
    title = "Click a kernel to use it"
    caption = "Each kernel’s variance μ₂ and roughness R, and bandwidths that smooth alike"
    sheet = ResultTable(
        "table", title, header, rows, (), "kernel", list(KERNELS), lab.kernel, caption
    )
    worth = "is the most efficient of all"
    if lab.kernel != "epanechnikov":
        worth = f"does as well as the Epanechnikov would with {format_percent(kernel.efficiency)} of the rows"
    reading = (
        f"The {lab.kernel.capitalize()} kernel {worth}. Its h of {format_distance(lab.h, column)} "
        f"smooths as much as the {rival.capitalize()}’s "
        f"{format_distance(equivalents[rival].bandwidth, column)}, and each bump is drawn at such an h."
        f"{support_said(lab, lab.result)}"
    )
    return View(
        plots, '"shapes table" 1fr "estimate estimate" 1fr / 1fr 1fr', reading, _FORMULA, [sheet]
    )


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    kernels = {
        name: {
            "variance": shape.variance,
            "roughness": shape.roughness,
            "efficiency": shape.efficiency,
            "equivalent_bandwidth": _equivalents(lab)[name].bandwidth,
        }
        for name, shape in KERNELS.items()
    }
    return estimate_numbers(lab) | {"kernels": kernels}


VIEW = NamedView(
    "Kernels",
    "Scaled to smooth alike, eight shapes of bump give nearly the same estimate.",
    ON_THE_SAMPLE,
    _draw,
    _numbers,
    estimate_notices,
)
