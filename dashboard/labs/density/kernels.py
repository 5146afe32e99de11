"""The kernels: different shapes that give nearly the same estimate."""

from ....datasets import Column
from ....engine import KERNELS, Density, Support
from ...core.formatting import format_decimal, format_distance, format_percent
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Line, Plot, joined, limits
from .drawing import density_axis, with_marks

TITLE = "Kernels"
LEAD = (
    "The shape of the kernel matters little. At equivalent bandwidths, all eight kernels give "
    "nearly the same estimate."
)
_FORMULA = (
    r"\text{variance } \mu_2 = \displaystyle\int u^2 K \qquad "
    r"\text{roughness } R = \int K^2 \qquad "
    r"\mathrm{efficiency} = \dfrac{3 / (5\sqrt{5})}{R \sqrt{\mu_2}}"
)
_LAYOUT = '"shapes table" 1fr "estimate estimate" 1fr / 1fr 1fr'


def equivalents(density: Density) -> dict[str, Density]:
    """For each kernel, the estimate at the equivalent bandwidth."""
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
    own, other = equivalents[kernel], equivalents[name]
    line = Line(theme.RIVAL, other.grid, other.curve, label=f"{name.capitalize()} kernel")
    plots = [
        _shapes_plot(equivalents, kernel, column, support),
        with_marks(estimate_plot, "Estimates with two different kernels", line),
    ]
    share = format_percent(KERNELS[kernel].efficiency)
    efficiency = (
        f"has an efficiency of {share}: the Epanechnikov kernel is as accurate with {share} as "
        "many observations"
    )
    if kernel == "epanechnikov":
        efficiency = "is the most efficient kernel: it gives the smallest AMISE"
    reading = paragraph(
        f"The {kernel.capitalize()} kernel {efficiency}. Its bandwidth of "
        f"{format_distance(own.bandwidth, column)} is equivalent to "
        f"{format_distance(other.bandwidth, column)} for the {name.capitalize()} kernel.",
        support_reading,
    )
    return View(plots, _LAYOUT, reading, _FORMULA, [_kernel_table(equivalents, kernel, column)])


def _shapes_plot(
    equivalents: dict[str, Density], kernel: str, column: Column, support: Support
) -> Plot:
    others = joined([each.scaled_kernel for name, each in equivalents.items() if name != kernel])
    distances, heights = equivalents[kernel].scaled_kernel
    marks = [
        Line(theme.GUIDE, *others, label="Other kernels"),
        Band(theme.ESTIMATE, distances, 0, heights),
        Line(theme.ESTIMATE, distances, heights, label=kernel.capitalize()),
    ]
    label = f"Distance from the observation ({shortened(column.name)})"
    if support.log:
        label = "Distance on the log scale"
    elif column.is_date:
        label = "Days from the observation"
    x = Axis(label, *limits(equivalents["triweight"].scaled_kernel[0]), fixed=True)
    return Plot(
        "shapes", "Kernels at equivalent h", x, density_axis(column, others[1], heights), marks
    )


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
    title = "Kernels (select one to use it)"
    header = ["Kernel", "μ₂", "R", "Efficiency", "Equivalent h"]
    caption = "Each kernel’s variance μ₂, roughness R, efficiency and equivalent bandwidth"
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
        f"{methods} The {len(KERNELS)} kernels were compared at equivalent bandwidths, "
        "proportional to (R / μ₂²)^(1/5), where μ₂ = ∫u²K and R = ∫K². A kernel’s efficiency was "
        "R√μ₂ for the Epanechnikov kernel, divided by its own R√μ₂."
    )
