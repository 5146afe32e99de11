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

    x = ColumnName("x", "The column across.", swaps="y", first=first_x)
    y = ColumnName("y", "The column up.", swaps="x", first=first_y)
    bandwidth = Positive(
        "Bandwidth h",
        "The kernel's sd along each column, as a share of that column's sd. Automatic is the "
        "plug-in, except for mean shift, which needs the smoother estimate of Scott's rule.",
        {"auto": "Automatic", **JOINT_RULES},
        default="auto",
        follows=_COLUMNS,
        slider=bandwidth_slider,
    )
    form = Choice(
        "Kernel",
        "A full matrix slants with the data; a product of two kernels lies along the axes.",
        {"full": "Full matrix", "product": "Product"},
    )
    stretch = Amount(
        "Stretch",
        "Widens the kernel across and narrows it up, or the other way, at the same area.",
        0.2,
        5,
        log=True,
        default=1.0,
        section="more",
    )
    scale = Choice(
        "Scale",
        "The scale on which the bumps are added up. Automatic takes a log scale for a strongly "
        "skewed column. The plot keeps the columns' own units.",
        {"auto": "Automatic", "linear": "Linear", "log": "Log"},
        section="more",
        follows=_COLUMNS,
        when=is_real_data,
    )
    bounds = Choice(
        "Bounds",
        "Automatic stops the estimate at 0 along a column with no negative value, at 1 for "
        "shares, and at 100 for percentages.",
        {"auto": "Automatic", "none": "None"},
        section="more",
        follows=_COLUMNS,
    )
    far = far_switch(when=has_outliers)
