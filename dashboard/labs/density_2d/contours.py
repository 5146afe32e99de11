"""The joint density as regions that hold stated shares, with its marginal densities."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import along, in_units
from ....engine import Cloud, Density, JointDensity
from ....engine.arrays import Floats
from ....engine.errors import listed, quoted
from ....engine.results import DensitySurface
from ...core.brush import Brush, BrushAxes
from ...core.formatting import format_decimal, format_distance, format_percent
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.settings import Amount
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.contours import area
from ...plots.marks import Axis, Band, Line, Plot, Points, Region, from_zero
from .plane import Plane

TITLE = "Contours"
LEAD = (
    "The joint density shows which combinations of two variables are common. Each contour encloses "
    "a stated share of the probability."
)
SETTINGS = {
    "share": Amount(
        "Outer contour, %",
        "The percentage of the estimated probability that lies inside the outer contour.",
        80,
        99.5,
        default=95.0,
    ),
    "brush": Brush(
        "A box on the plot that selects the observations inside it.", ["data", "x", "y"]
    ),
}
_FORMULA = (
    r"\hat f(\mathbf{x}) = \dfrac1n \displaystyle\sum_i N(\mathbf{x};\, \mathbf{x}_i, H) "
    r"\qquad H = h^2 "
)
_SHAPES = {
    "full": r"\begin{pmatrix} s_x^2 & s_{xy} \\ s_{xy} & s_y^2 \end{pmatrix}",
    "product": r"\begin{pmatrix} s_x^2 & 0 \\ 0 & s_y^2 \end{pmatrix}",
}
_LAYOUT = '"top ." 2fr "joint side" 9fr / 13fr 2fr'


def outer_share(share: float) -> float:
    return share / 100


def marginals(density: JointDensity) -> dict[str, Density]:
    return {"x": density.marginal(0), "y": density.marginal(1)}


def brush_axes(cloud: Cloud) -> BrushAxes:
    return list(cloud.values.T), list(cloud.values.T)


def view(
    joint_plot: Plot, marginals: dict[str, Density], plane: Plane, reading: str, form: str
) -> View:
    across, up = marginals.values()
    top = [
        Band(theme.ESTIMATE, across.grid, 0, across.curve),
        Line(theme.ESTIMATE, across.grid, across.curve),
    ]
    ends = np.r_[0, : len(up.grid), -1, 0]
    side = [
        Region(theme.ESTIMATE, np.pad(up.curve, (1, 2)), up.grid[ends]),
        Line(theme.ESTIMATE, up.curve, up.grid),
    ]
    x, y = (replace(axis, label="", ticks=()) for axis in plane.axes())
    height, width = (Axis("Density", *from_zero(each.curve), ticks=()) for each in (across, up))
    plots = [
        joint_plot,
        Plot("top", f"Marginal density of {shortened(plane.columns[0].name, 60)}", x, height, top),
        Plot(
            "side",
            "Marginal of y",
            width,
            y,
            side,
            caption=f"Marginal density of {plane.columns[1].name}",
        ),
    ]
    return View(plots, _LAYOUT, reading, plane.formula(_FORMULA + _SHAPES[form]))


def joint_plot(
    contours: list[list[Floats]],
    shares: tuple[float, ...],
    plane: Plane,
    points: Points,
    kernel_outline: Line,
) -> Plot:
    regions = [
        Region(role, *area(curves), label=f"{100 * share:g}%")
        for role, curves, share in zip(theme.SHADES, contours, shares, strict=True)
    ]
    marks, (x, y) = [*regions, points, kernel_outline], plane.axes()
    return Plot("joint", "Highest-density regions", x, y, marks)


def kernel_place(plane: Plane) -> list[float]:
    """The kernel is drawn in the upper corner from which the observations slant away.

    Along a log scale it lies at the median, since only there does it have the stated sd.
    """
    (x, y), beyond = plane.axes(), plane.cloud.values > plane.cloud.centre
    rises = (beyond[:, 0] == beyond[:, 1]).mean() >= 0.5
    corner = x.low + (0.1 if rises else 0.9) * (x.high - x.low), y.low + 0.85 * (y.high - y.low)
    return [s.log.median if s.log else at for s, at in zip(plane.supports, corner, strict=True)]


def kernel_outline(density: JointDensity, kernel_place: list[float]) -> Line:
    x, y = engine.kernel_ellipse(density, kernel_place).T
    return Line(theme.PROBE, x, y, label="One kernel (1 SD)")


def reading(
    density: JointDensity, surface: DensitySurface, plane: Plane, form: str, support_reading: str
) -> str:
    pairs = zip(density.sds, plane.columns, strict=True)
    sds = " and of ".join(f"{format_distance(sd, c)} in {quoted(c.name)}" for sd, c in pairs)
    if form == "full":
        sds += f", with a correlation of {format_decimal(density.correlation[0, 1])}"
    kernel = "At the median, the kernel" if plane.logged else "The kernel"
    outside = surface.outlier_shares[0]
    rest = f", apart from {format_percent(outside)} that lies around outliers"
    return paragraph(
        f"The shaded area holds {100 * surface.shares[0]:g}% of the estimated "
        f"probability{rest if outside > 0.002 else ''}. The inner regions have a higher density.",
        f"{kernel} has a standard deviation of {sds}.",
        support_reading,
    )


def results(
    results: Results,
    surface: DensitySurface,
    contours: list[list[Floats]],
    marginals: dict[str, Density],
    columns: list[Column],
) -> Results:
    return results | {
        "contours": [
            {"share": p, "density": level, "curves": [{"x": c[:, 0], "y": c[:, 1]} for c in curves]}
            for p, level, curves in zip(surface.shares, surface.levels, contours, strict=True)
        ],
        "marginals": {
            axis: along(column, marginal.grid) | {"density": marginal.curve}
            for (axis, marginal), column in zip(marginals.items(), columns, strict=True)
        },
    }


def methods(methods: str, surface: DensitySurface, shares: tuple[float, ...]) -> str:
    held, (up, across) = listed([f"{100 * p:g}%" for p in shares[::-1]]), surface.heights.shape
    return (
        f"{methods} Contours enclosed the smallest regions that held {held} of the estimate’s "
        f"probability, as summed on a mesh of {across} × {up} points. Each marginal density was "
        "the estimate with the other column integrated out."
    )


def exports(
    exports: list[ExportedTable],
    surface: DensitySurface,
    contours: list[list[Floats]],
    marginals: dict[str, Density],
    plane: Plane,
) -> list[ExportedTable]:
    levels: Columns = [
        ("Share", surface.shares),
        ("Density on the contour", surface.levels),
        ("Share that lies around outliers", surface.outlier_shares),
    ]
    rings = [
        np.column_stack([np.tile([share, number], (len(ring), 1)), ring])
        for share, level in zip(surface.shares, contours, strict=True)
        for number, ring in enumerate(level, start=1)
    ]
    rows = np.vstack([np.empty((0, 4)), *rings])
    lines = [("Share", rows[:, 0]), ("Ring", rows[:, 1].astype(int)), *plane.exported(rows[:, 2:])]
    heights = [*plane.exported(surface.mesh.places), ("Density", surface.heights.ravel())]
    found = [
        ExportedTable("levels", "The regions of highest density", levels),
        ExportedTable("contours", "The points of each contour", lines),
        ExportedTable("surface", "The estimated density on its mesh", heights),
    ]
    for (axis, marginal), column in zip(marginals.items(), plane.columns, strict=True):
        curve = [(column.name, in_units(column, marginal.grid)), ("Density", marginal.curve)]
        found.append(ExportedTable(f"marginal_{axis}", f"The marginal density of {axis}", curve))
    return found + exports


def row_values(density: JointDensity, surface: DensitySurface, cloud: Cloud) -> RowValues:
    heights = density(cloud.values)
    return {"Density": heights, "Innermost region": surface.innermost(heights)}
