"""The kernels: different shapes that give nearly the same estimate."""

from ....datasets import Column
from ....engine import KERNELS, Density, Support
from ...core.formatting import format_decimal, format_distance, format_percent
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Line, Plot, joined, limits
from .drawing import density_axis, with_mark

TITLE = "Kernels"
LEAD = "Scaled to smooth alike, eight shapes of bump give nearly the same estimate."
_FORMULA = (
    r"\text{variance } \mu_2 = \displaystyle\int u^2 K \qquad "
    r"\text{roughness } R = \int K^2 \qquad "
    r"\mathrm{efficiency} = \dfrac{3 / (5\sqrt{5})}{R \sqrt{\mu_2}}"
)
_LAYOUT = '"shapes table" 1fr "estimate estimate" 1fr / 1fr 1fr'


def equivalents(density: Density) -> dict[str, Density]:
    """For each kernel, the estimate that smooths as much."""
    return {name: density.with_kernel(name) for name in KERNELS}


def view(
    equivalents: dict[str, Density],
    kernel: str,
    column: Column,
    estimate_plot: Plot,
    support: Support,
    support_reading: str,
) -> View:
    name = "epanechnikov" if kernel == "gaussian" else "gaussian"
    own, rival = equivalents[kernel], equivalents[name]
    line = Line(theme.RIVAL, rival.grid, rival.curve, label=f"With the {name.capitalize()}")
    plots = [
        _shapes_plot(equivalents, kernel, column, support),
        with_mark(estimate_plot, "The estimate with two kernels", line),
    ]
    share = format_percent(KERNELS[kernel].efficiency)
    worth = f"does as well as the Epanechnikov would with {share} of the rows"
    if kernel == "epanechnikov":
        worth = "is the most efficient of all"
    reading = paragraph(
        f"The {kernel.capitalize()} kernel {worth}. Its h of "
        f"{format_distance(own.bandwidth, column)} smooths as much as the {name.capitalize()}’s "
        f"{format_distance(rival.bandwidth, column)}, and each bump is drawn at such an h.",
        support_reading,
    )
    return View(plots, _LAYOUT, reading, _FORMULA, [_kernel_table(equivalents, kernel, column)])


def _shapes_plot(
    equivalents: dict[str, Density], kernel: str, column: Column, support: Support
) -> Plot:
    others = joined([each.scaled_kernel for name, each in equivalents.items() if name != kernel])
    distances, heights = equivalents[kernel].scaled_kernel
    marks = [
        Line(theme.GUIDE, *others, label="The other seven"),
        Band(theme.ESTIMATE, distances, 0, heights),
        Line(theme.ESTIMATE, distances, heights, label=kernel.capitalize()),
    ]
    label = f"Distance from the row in {shortened(column.name)}"
    if support.log:
        label = "Distance on the log scale"
    elif column.is_date:
        label = "Days from the row"
    x = Axis(label, *limits(equivalents["triweight"].scaled_kernel[0]), fixed=True)
    return Plot("shapes", "One row’s bump", x, density_axis(column, others[1], heights), marks)


def _kernel_table(equivalents: dict[str, Density], kernel: str, column: Column) -> ResultTable:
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
    title, header = "Click a kernel to use it", ["Kernel", "μ₂", "R", "Efficiency", "Equivalent h"]
    caption = "Each kernel’s variance μ₂ and roughness R, and bandwidths that smooth alike"
    return ResultTable("table", title, header, rows, (), "kernel", list(KERNELS), kernel, caption)


def results(results: Results, equivalents: dict[str, Density]) -> Results:
    kernels = {
        name: {
            "variance": shape.variance,
            "roughness": shape.roughness,
            "efficiency": shape.efficiency,
            "equivalent_bandwidth": equivalents[name].bandwidth,
        }
        for name, shape in KERNELS.items()
    }
    return results | {"kernels": kernels}


def methods(methods: str) -> str:
    return (
        f"{methods} With μ₂ = ∫u²K and R = ∫K², the {len(KERNELS)} kernels were compared at "
        "bandwidths in proportion to (R / μ₂²)^(1/5), at which they smooth alike. A kernel’s "
        "efficiency is the Epanechnikov’s R√μ₂ over its own."
    )
