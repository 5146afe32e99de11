"""The observations of a trend, as its plots, sentences and tables need them. It holds no stages."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....datasets import Column
from ....datasets.places import in_units
from ....engine import Inputs
from ....engine.arrays import Floats, Indices
from ....engine.errors import listed
from ....engine.lazy import cached_property
from ....engine.results import CurveEstimate, Extent
from ...core.formatting import format_place, format_significant
from ...core.record import Columns
from ...core.view import Cell
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import MOST_POINTS, point_look, scattered_rows, shortened
from ...plots.marks import Axis, Band, Line, Mark, Points
from ...plots.observations import observed_by
from ...plots.theme import Role
from ...shared.far_values import column_axis, stretch

POINTWISE, SIMULTANEOUS = "95% confidence band (each x)", "95% confidence band (whole curve)"
_MOST_RANGES = 3


@dataclass(frozen=True, eq=False)
class Display:
    x: Column
    y: Column
    inputs: Inputs
    group: str
    """The name of the grouping column, or "" if there is none."""
    periods: Sequence[float]
    shows_outliers: bool
    row_numbers: Indices

    @property
    def labels(self) -> tuple[str, ...]:
        return self.inputs[self.group].labels if self.group else ("",)

    @cached_property
    def extents(self) -> tuple[Extent, Extent]:
        return self.inputs[self.x.name].extent, engine.extent_of(self.inputs.observed)

    @property
    def span(self) -> float:
        return float(np.ptp(self.extents[0].bulk))

    @cached_property
    def rows(self) -> Indices:
        """Those that the plots draw."""
        x = self.inputs[self.x.name].values
        return scattered_rows(x, self.inputs.observed, self.extents, far=self.shows_outliers)

    @cached_property
    def _groups(self) -> dict[str, tuple[Indices, Indices | None]]:
        """For each group, the rows that the plots draw and all its rows."""
        if not self.group:
            return {"": (self.rows, None)}
        codes = self.inputs[self.group].values
        return {
            label: (self.rows.compress(codes[self.rows] == k), np.flatnonzero(codes == k))
            for k, label in enumerate(self.labels)
        }

    def rows_of(self, label: str) -> Indices:
        """Return those of one group that the plots draw."""
        return self._groups[label if self.group else ""][0]

    # Words.

    def name(self, label: str, most: int = 40) -> str:
        """Return a group's label, after the column's name if it is only a code."""
        is_code = len(label) < 3 or re.fullmatch(r"[-\d.]+", label)
        name = f"{shortened(self.group, 14)} {label}" if is_code else label
        return Abridged(shortened(name, most), name)

    def of(self, label: str) -> str:
        """Return the words that tie a noun to a group, or nothing if there are no groups."""
        return f" for {self.name(label)}" if self.group else ""

    def cell(self, label: str) -> Cell:
        return Cell(self.name(label, 14), hint=label, colour=self.role(label).colour)

    def format_x(self, x: float) -> str:
        return format_place(x, self.x, self.span)

    def format_y(self, y: float) -> str:
        """Return three significant digits, or more where y varies little around a large value."""
        span = float(np.ptp(self.extents[1].bulk))
        if self.y.is_date:
            return format_place(y, self.y, span)
        return format_significant(y, 3 + int(np.log10(np.clip(3 * abs(y) / span, 1, 1e12))))

    def at(self, x: float) -> str:
        """Return a phrase such as "at age = 12" or "on 2024-03-31"."""
        return f"{'on' if self.x.is_date else 'at'} {self._x_equals}{self.format_x(x)}"

    def format_ranges(self, ranges: Sequence[tuple[float, float]], *, names_x: bool = True) -> str:
        """Return a phrase such as "from age = 2 to 5 and from 8 to 9"."""
        if len(ranges) > _MOST_RANGES:
            return f"in {len(ranges)} ranges"
        spelled = [f"{self.format_x(start)} to {self.format_x(end)}" for start, end in ranges]
        spelled[0] = self._x_equals + spelled[0] if names_x else spelled[0]
        return listed([f"from {each}" for each in spelled])

    @property
    def _x_equals(self) -> str:
        return "" if self.x.is_date else f"{shortened(self.x.name)} = "

    def in_x(self, values: ArrayLike) -> ArrayLike:
        return in_units(self.x, values)

    def in_y(self, values: ArrayLike) -> ArrayLike:
        return in_units(self.y, values)

    # Axes and marks.

    @property
    def x_axis(self) -> Axis:
        return column_axis(self.x, stretch(self.extents[0], self.shows_outliers), link="x")

    def y_axis(self, *heights: ArrayLike, observed: Floats | None = None) -> Axis:
        """Return an axis for the observations and for these heights, unless those go far beyond."""
        extent = self.extents[1] if observed is None else engine.extent_of(observed)
        low, high = stretch(extent, self.shows_outliers)
        reach = (high - low) / 3
        near = (np.clip(each, low - reach, high + reach) for each in heights)
        axis = column_axis(self.y, (low, high), *near)
        return replace(axis, label=self._y_label or axis.label)

    @property
    def _y_label(self) -> str:
        name = shortened(self.y.name, 18)
        sizes = {role: shortened(each, 16) for role, each in self.inputs.sizes.names.items()}
        if event := self.inputs.event:
            return f"Probability that {name} is {shortened(event, 12)}"
        if "trials" in sizes:
            return f"{name}, as a proportion of {sizes['trials']}"
        return f"{name} per unit of {sizes['exposure']}" if "exposure" in sizes else ""

    def role(self, label: str) -> Role:
        return theme.group(self.labels.index(label), 2.5) if self.group else theme.ESTIMATE

    def points(
        self,
        label: str,
        heights: Callable[[Indices], Floats] | None = None,
        name: str = "Observations",
        places: Callable[[Floats], Floats] = np.asarray,
    ) -> Points:
        """Return one group's observations in grey.

        `heights` returns what some rows show in place of y, and `places` transforms their x.
        """
        drawn, members = self._groups[label if self.group else ""]
        x, y = self.inputs[self.x.name].values, heights or self.inputs.observed.take
        if name and self.inputs.n > MOST_POINTS:
            name = f"{name} ({len(drawn):,} shown)"
        look = point_look(len(drawn))
        return observed_by(
            lambda rows: Points(theme.DATA, places(x[rows]), y(rows), *look, label=name),
            self.row_numbers,
            drawn,
            members,
        )

    def all_points(self, labels: Sequence[str]) -> list[Mark]:
        """Return the observations of some groups, each in its own colour."""
        if not self.group:
            return [self.points("")]
        size, opacity = point_look(len(self.rows))
        return [
            replace(
                self.points(each), role=self.role(each), size=size, opacity=0.7 * opacity, label=""
            )
            for each in labels
        ]

    def band(self, label: str, curve: CurveEstimate) -> Band:
        if not self.group:
            return Band(theme.BAND, curve.at, *curve.pointwise, label=POINTWISE)
        return Band(replace(self.role(label), fill=0.13), curve.at, *curve.pointwise)

    def line(self, label: str, curve: CurveEstimate) -> Line:
        name = self.name(label, 20) if self.group else "Trend"
        return Line(self.role(label), curve.at, curve.fit, label=name)


def stacked(group: str, parts: Mapping[str, Mapping[str, ArrayLike]]) -> Columns:
    """Return the columns of each group under one another, after a column that names the group."""
    headings = next(iter(parts.values()))
    columns: Columns = [
        (heading, np.concatenate([np.asarray(part[heading]) for part in parts.values()]))
        for heading in headings
    ]
    sizes = [np.size(next(iter(part.values()))) for part in parts.values()]
    labels = np.repeat(np.array([*parts], dtype=object), sizes)
    return [(group, labels), *columns] if group else columns
