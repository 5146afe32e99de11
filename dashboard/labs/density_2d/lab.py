"""The settings and the views of the lab of two columns."""

from ....datasets import SIMULATIONS, Table
from ....engine import JOINT_RULES, Cloud, Sphered
from ...core.column_settings import ColumnName
from ...core.lab import Lab
from ...core.settings import Amount, Choice, Positive
from ...core.view import SliderRange
from ...shared.far_values import far_switch
from . import anomalies, classes, contours, methods, modes, plane, probe, stages

_COLUMNS = ["data", "x", "y"]


def first_x(table: Table, y: str | None) -> str | None:
    return table.suggested.pair[0] if table.suggested.pair and not y else table.first_x(beside=y)


def first_y(table: Table, x: str | None) -> str | None:
    pair = table.suggested.pair
    return pair[1] if pair and x == pair[0] else table.first_y(beside=x)


def is_real_data(data: str) -> bool:
    return data not in SIMULATIONS


def has_outliers(far: bool, cloud: Cloud | None = None) -> bool:
    return any(len(extent.outliers) for extent in cloud.extents) if cloud else far


def bandwidth_slider(sphered: Sphered, h: float, rules: dict[str, float]) -> SliderRange:
    low, high = sphered.bulk_box
    finest = min(float((high - low).max()) / 150, min(rules.values()) / 1.5)
    return SliderRange(finest, 1.5, h, rules)


class Density2dLab(Lab):
    key = "density-2d"
    title = "Density in 2D"
    short_title = "Density 2D"
    example = "penguins"
    stages = [stages, plane, methods]
    views = {
        "contours": contours,
        "modes": (probe, modes),
        "anomalies": anomalies,
        "classes": (probe, classes),
    }

    x = ColumnName("x", "The column on the horizontal axis.", swaps="y", first=first_x)
    y = ColumnName("y", "The column on the vertical axis.", swaps="x", first=first_y)
    bandwidth = Positive(
        "Bandwidth h",
        "The width of the kernel: a larger h gives a smoother estimate. Along each column, the "
        "kernel’s standard deviation is h times that of the column. Automatic uses the plug-in "
        "rule, or Scott’s rule for mean shift, which needs a smoother estimate.",
        {"auto": "Automatic", **JOINT_RULES},
        default="auto",
        follows=_COLUMNS,
        slider=bandwidth_slider,
    )
    form = Choice(
        "Bandwidth matrix",
        "A full matrix tilts the kernel to follow the correlation of the data. A diagonal matrix "
        "gives a product kernel, which is parallel to the axes.",
        {"full": "Full", "product": "Diagonal"},
    )
    stretch = Amount(
        "Kernel aspect ratio",
        "A value above 1 makes the kernel wider along x and narrower along y. A value below 1 does "
        "the opposite. The kernel’s area stays the same.",
        0.2,
        5,
        log=True,
        default=1.0,
        section="more",
    )
    scale = Choice(
        "Scale",
        "A log scale suits a strongly skewed column, because it smooths more in the long tail. "
        "Automatic uses it for such a column. The plot keeps the columns' own units.",
        {"auto": "Automatic", "linear": "Linear", "log": "Log"},
        section="more",
        follows=_COLUMNS,
        when=is_real_data,
    )
    bounds = Choice(
        "Bounds",
        "Bounds keep the estimate away from impossible values. Automatic stops it at 0 for a "
        "column with no negative value, at 1 for proportions, and at 100 for percentages.",
        {"auto": "Automatic", "none": "None"},
        section="more",
        follows=_COLUMNS,
    )
    far = far_switch(when=has_outliers)
