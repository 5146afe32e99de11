"""The settings of the lab of two columns, and the stages and marks that its views share."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....datasets import SIMULATIONS, Column, Groups
from ....engine import JOINT_RULES, Notice
from ....engine.arrays import Floats, Indices, Mask
from ....engine.density.support import UNBOUNDED, Support, choose_support
from ....engine.results import RowsUsed
from ...core.brush import Brush, inside
from ...core.caching import cached_on
from ...core.column_settings import ColumnName, GroupName
from ...core.formatting import format_place
from ...core.named_views import ViewedLab
from ...core.settings import Amount, Choice, Count, Position, Positive
from ...core.source import DataName
from ...core.view import SliderRange
from ...plots import theme
from ...plots.abridged import Abridged, whole
from ...plots.arranging import point_look, rows_label, scattered_rows, shortened
from ...plots.contours import outline, rings
from ...plots.marks import Axis, Line, Points
from ...shared.far_values import column_axis, far_switch
from ...shared.far_values import stretch as shown_range

PROBE = ("probe_x", "probe_y")
BESIDE_A_TABLE = '"plane table" fit-content(58%) "plane corner" 1fr / 2fr 1fr'
_FINEST, _CROWDED, _LONGEST_HEADING = 1 / 150, 1000, 10


def _probe(axis: str) -> Position:
    doc = f"The {axis} of the point that is followed. A tap on the plot sets it."
    return Position(f"Probe {axis}", doc, section="more", follows=["data", "x", "y"])


class JointCore(ViewedLab):
    data = DataName("penguins")
    x = ColumnName("x", "The column across.", swaps="y")
    y = ColumnName("y", "The column up.", swaps="x")
    group = GroupName(
        "Classes",
        "The column that puts the rows in classes.",
        needed=True,
        implies={"show": "classes"},
    )
    bandwidth = Positive(
        "Bandwidth h",
        "The kernel's sd along each column, as a share of that column's sd. Automatic is the "
        "plug-in, except for mean shift, which needs the smoother estimate of Scott's rule.",
        {"auto": "Automatic", **JOINT_RULES},
        default="auto",
        follows=["data", "x", "y"],
    )
    form = Choice(
        "Kernel",
        "A full matrix slants with the data; a product of two kernels lies along the axes.",
        {"full": "Full matrix", "product": "Product"},
    )
    share = Amount(
        "Outer contour, %",
        "The share of the probability within the outer contour.",
        80,
        99.5,
        default=95.0,
    )
    count = Count(
        "Rows listed",
        "How many of the lowest rows are listed.",
        1,
        100,
        default=10,
        implies={"show": "anomalies"},
    )
    row = Count(
        "Row",
        "The listed row that is picked out, counted from the first under the names.",
        1,
        10**7,
        section="plot",
        follows=["data", "x", "y"],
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
        follows=["data", "x", "y"],
    )
    bounds = Choice(
        "Bounds",
        "Automatic stops the estimate at 0 along a column with no negative value, at 1 for "
        "shares, and at 100 for percentages.",
        {"auto": "Automatic", "none": "None"},
        section="more",
        follows=["data", "x", "y"],
    )
    probe_x, probe_y = _probe("x"), _probe("y")
    far = far_switch()
    brush = Brush("The box whose rows are picked.", ["data", "x", "y"])

    def first_choices(self) -> None:
        table = self.table
        if table.suggested.pair and not (self.x or self.y):
            self.x, self.y = table.suggested.pair
        self.choose("x", table.first_x(beside=self.y))
        self.choose("y", table.first_y(beside=self.x))
        if self.show == "classes":
            self.choose("group", self.first_group())

    def first_group(self) -> str | None:
        return next((name for name in self.table.groupings if name not in (self.x, self.y)), None)

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.column(self.x), self.column(self.y)

    @property
    def grouping(self) -> Groups | None:
        return self.table.groups(self.group) if self.show == "classes" else None

    @cached_on("table", "x", "y", "grouping")
    def cloud(self) -> engine.Cloud:
        values = np.column_stack([column.values for column in self.columns])
        if self.grouping:
            values[self.grouping.codes < 0] = np.nan
        return engine.Cloud(values, [self.x, self.y])

    @cached_on("cloud")
    def groups(self) -> Groups | None:
        """Those of the rows used."""
        return self.grouping.among(self.cloud.rows.kept) if self.grouping else None

    @property
    def classes(self) -> Groups:
        """For the view that is closed without them."""
        assert self.groups
        return self.groups

    @property
    def codes(self) -> Indices | None:
        return self.groups.codes if self.groups else None

    @property
    def support_options(self) -> list[dict[str, Any] | None]:
        """For each column, the arguments of `choose_support`. Dates and simulations have none."""
        options = {"scale": self.scale, "natural": self.bounds == "auto"}
        return [None if c.is_date or self.data in SIMULATIONS else options for c in self.columns]

    @cached_on("cloud", "support_options")
    def supports(self) -> list[Support]:
        return [
            choose_support(sample, **options) if options else UNBOUNDED
            for sample, options in zip(self.cloud.samples, self.support_options, strict=True)
        ]

    @property
    def logged(self) -> list[str]:
        """The columns that are estimated on a log scale."""
        return [c.name for c, each in zip(self.columns, self.supports, strict=True) if each.log]

    def clipped(self, places: ArrayLike) -> Floats:
        """Rows of x and y, with any value beyond a bound moved onto it."""
        lower, upper = np.transpose([(each.lower, each.upper) for each in self.supports])
        return np.asarray(np.clip(np.asarray(places, dtype=float), lower, upper))

    @cached_on("cloud", "form", "supports")
    def unstretched(self) -> engine.Sphered:
        shape = self.cloud.scaled(self.supports).shape(self.form, self.codes)
        return engine.Sphered(self.cloud, shape, self.supports)

    @cached_on("unstretched", "stretch")
    def sphered(self) -> engine.Sphered:
        return self.unstretched.stretched(self.stretch)

    @property
    def follows_slope(self) -> bool:
        return bool(self.show == "modes")

    @cached_on("unstretched", "follows_slope")
    def choices(self) -> dict[str, engine.results.BandwidthFactor]:
        sphered, slope = self.unstretched, self.follows_slope
        return {r: engine.choose_factor(sphered, r, self.codes, slope=slope) for r in JOINT_RULES}

    @property
    def rules(self) -> dict[str, float]:
        return {rule: choice.value for rule, choice in self.choices.items()}

    @property
    def rule(self) -> str | None:
        """The one that chooses h, if any does."""
        if self.bandwidth == "auto":
            # The plug-in resolves so much detail that chance bumps become modes.
            return "scott" if self.follows_slope else "plug-in"
        return self.bandwidth if isinstance(self.bandwidth, str) else None

    def rule_notices(self) -> Sequence[Notice]:
        return self.choices[self.rule].notices if self.rule else ()

    @property
    def h(self) -> float:
        return self.rules[self.rule] if self.rule else float(self.bandwidth)

    @cached_on("sphered", "h", "follows_slope")
    def result(self) -> engine.JointDensity:
        density = engine.JointDensity(self.sphered, self.h)
        return density.plain if self.follows_slope else density

    @cached_on("result", "shares")
    def surface(self) -> engine.results.DensitySurface:
        return engine.surface(self.result, self.shares)

    @property
    def shares(self) -> tuple[float, ...]:
        """From the outermost contour in."""
        return (self.share / 100 if self.show == "contours" else 0.95, 0.75, 0.5, 0.25)

    @cached_on("surface")
    def contours(self) -> list[list[Floats]]:
        surface = self.surface
        return rings(surface.mesh.x, surface.mesh.y, surface.heights, *surface.levels)

    @cached_on("cloud", "far")
    def drawn(self) -> Indices:
        x, y = self.cloud.values.T
        return scattered_rows(x, y, self.cloud.extents, far=self.far)

    @cached_on("cloud", "far")
    def points(self) -> Points:
        x, y = self.cloud.values[self.drawn].T
        size, opacity = point_look(len(x))
        if len(x) > _CROWDED:  # or they would bury the contours
            size, opacity = 2.5, 0.25
        return Points(theme.DATA, x, y, size, opacity, label=rows_label(self.cloud.n))

    @property
    def probe(self) -> tuple[float, float]:
        """It opens off the centre, so that there is a way to climb."""
        x, y = (extent.bulk for extent in self.cloud.extents)
        across = 0.62 * x[0] + 0.38 * x[1] if self.probe_x is None else self.probe_x
        up = 0.42 * y[0] + 0.58 * y[1] if self.probe_y is None else self.probe_y
        across, up = self.clipped([across, up]).tolist()
        return across, up

    def rows(self) -> RowsUsed:
        return self.cloud.rows

    def brushed(self) -> Mask:
        return inside(self.brush, 2, self.cloud.n, lambda *_: self.cloud.values)

    def dials(self) -> Mapping[str, SliderRange]:
        low, high = self.unstretched.bulk_box
        finest = min(_FINEST * float((high - low).max()), min(self.rules.values()) / 1.5)
        dials = {"bandwidth": SliderRange(finest, 1.5, self.h, self.rules)}
        if PROBE[0] not in self.unused():
            for name, axis, column, at in zip(
                PROBE, self.axes(), self.columns, self.probe, strict=True
            ):
                dials[name] = SliderRange(axis.low, axis.high, at, column=column)
        return dials

    def axes(self, *also: ArrayLike) -> tuple[Axis, Axis]:
        """Around the rows and the default kernel's spill, and `also` around these places."""
        spill = 1.3 * self.rules["plug-in"] * np.sqrt(self.unstretched.shape.diagonal())
        extra = np.array(also, dtype=float).reshape(-1, 2).T
        ranges = np.transpose([shown_range(extent, self.far) for extent in self.cloud.extents])
        ends = self.clipped(ranges + [-spill, spill]).T
        x, y = (
            column_axis(column, both, more, link=link, most=40)
            for column, both, more, link in zip(self.columns, ends, extra, "xy", strict=True)
        )
        return x, y

    def contour_lines(self) -> Line:
        """The contours as a backdrop."""
        curves = [self.clipped(curve) for level in self.contours for curve in level]
        return Line(theme.CONTOUR, *outline(curves), label="Contours")

    def spelled(self, point: ArrayLike) -> list[str]:
        """A place in the plane, as people read it."""
        return [
            format_place(float(at), column, float(np.ptp(extent.bulk)))
            for at, column, extent in zip(
                np.ravel(point), self.columns, self.cloud.extents, strict=True
            )
        ]

    def listed(self, points: Floats) -> list[tuple[str, str]]:
        """Places as the rows of a table."""
        x, y = map(_padded, zip(*map(self.spelled, points), strict=True))
        return list(zip(x, y, strict=True))

    def said(self, point: ArrayLike) -> str:
        """A place in a sentence."""
        return f"({', '.join(self.spelled(point))})"

    def headings(self) -> list[str]:
        """The columns' names, as short as a narrow table needs."""
        names, most = (self.x, self.y), _LONGEST_HEADING
        if self.x[: most - 1] == self.y[: most - 1]:
            return [shortened(name, most) for name in names]
        return [n if len(n) <= most else Abridged(f"{n[: most - 1]}…", n) for n in names]


def _padded(texts: Sequence[str]) -> list[str]:
    """Plain numbers get the same decimal places. Dates and powers of ten stay as they are.

    >>> _padded(["39", "−46.45", "1,200.5"]), _padded(["1.5", "2×10⁹"])
    (['39.00', '−46.45', '1,200.50'], ['1.5', '2×10⁹'])
    """
    if not all(re.fullmatch(r"−?[\d,.]+", text) for text in texts):
        return list(texts)
    parts = [text.partition(".") for text in texts]
    most = max(len(decimals) for *_, decimals in parts)
    return [
        Abridged(f"{units}.{decimals:0<{most}}", whole(text)) if most else text
        for text, (units, _, decimals) in zip(texts, parts, strict=True)
    ]
