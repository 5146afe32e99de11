"""How each kind of term is drawn: as one curve, a curve for each group, ranked levels or a map."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from ....engine.arrays import Floats, Indices, Mask
from ....engine.lazy import cached_property
from ....engine.results import TermCurve
from ....engine.terms.cyclic import YEAR
from ...plots import theme
from ...plots.arranging import point_look, shortened
from ...plots.contours import level_curves, outline, rings
from ...plots.marks import (
    Axis,
    Band,
    Bars,
    Line,
    Mark,
    Members,
    Picture,
    Plot,
    Points,
    Segments,
    ShadeScale,
    joined,
)
from ...shared.multivariate.plots import names_across
from .plots import Display, Predictor

_MONTHS = (("Jan", 0), ("Apr", 90), ("Jul", 181), ("Oct", 273), ("Jan", 365))
_MOST_NAMED_SUBJECTS, _MOST_BANDS = 12, len(theme.GROUP_COLOURS)
_CONTOURS, _DEEPEST, _FARTHEST = np.linspace(-0.75, 0.75, 4), 0.85, 1.15
_NAMED_LIKE_NORTH = re.compile(r"(?i)(^|[^a-z])(lat|latitude|northing)($|[^a-z])")


@dataclass(frozen=True, eq=False)
class Curve:
    """A term of one predictor. Its subclasses are the other terms that have a y axis."""

    predictor: Predictor
    """Its grid is that of the term."""
    points: Floats
    """Where the term's values are needed."""
    cycle: float | None = None
    """The period, if the observations of several cycles are drawn over one."""
    truth: Floats | None = None

    def name(self, room: int) -> str:
        return shortened(self.predictor.variable.name, room)

    def axis(self, room: int) -> Axis:
        axis = self.predictor.axis(room)
        if self.cycle == YEAR and self.predictor.is_date:
            start = self.predictor.grid[0]
            ticks = tuple((start + day, month) for month, day in _MONTHS)
            return replace(axis, label="Time of year", scale="linear", ticks=ticks)
        return replace(axis, label=f"{axis.label}, one cycle") if self.cycle else axis

    def observations(self, rows: Indices, heights: Floats, crowd: int) -> Points:
        """Return these rows as points, which are smaller if the whole view has a `crowd`."""
        return Points(theme.DATA, self._positions(rows), heights, *point_look(crowd))

    def band(self, curve: TermCurve) -> list[Mark]:
        return [self.predictor.band(replace(curve, at=self.points))]

    def line(self, role: theme.Role, values: Floats | None, label: str = "") -> Mark:
        """Return the whole term as one layer, which is empty for None."""
        if values is None:
            return Line(role, np.empty(0), np.empty(0))
        return self._line(role, values, label)

    def estimate(self, values: Floats, *, is_picked: bool = False) -> list[Mark]:
        return [
            self.line(theme.ESTIMATE, None if is_picked else values),
            self.line(theme.LOCAL_FIT, values if is_picked else None, "Current term"),
        ]

    def true_lines(self, *, keyed: bool) -> list[Mark]:
        label = "True term" if keyed else ""
        return [] if self.truth is None else [self.line(theme.TRUTH, self.truth, label)]

    def _positions(self, rows: Indices) -> Floats:
        x, start = self.predictor.positions(rows), self.predictor.grid[0]
        return start + (x - start) % self.cycle if self.cycle else x

    def _line(self, role: theme.Role, values: Floats, label: str) -> Mark:
        return self.predictor.line(role, values, label)


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupCurves(Curve):
    group: Predictor

    def name(self, room: int) -> str:
        return f"{super().name(max(room // 2, 10))} by {shortened(self.group.variable.name, 10)}"

    def observations(self, rows: Indices, heights: Floats, crowd: int) -> Points:
        size, opacity = point_look(2 * crowd)
        groups = self.group.variable.values[rows].astype(np.intp)
        return Members(theme.DATA, self._positions(rows), heights, size, opacity, groups)

    def band(self, curve: TermCurve) -> list[Mark]:
        """Many bands would hide each other."""
        bands = zip(*map(self._each, (self.points[:, 0], curve.lower, curve.upper)), strict=True)
        return [Band(theme.group(k), *band) for k, band in enumerate(bands) if self._are_few]

    def estimate(self, values: Floats, *, is_picked: bool = False) -> list[Mark]:
        if not self._are_few:
            return [self.line(theme.PART, values, "One curve for each group")]
        curves = zip(
            self.group.labels, self._each(self.points[:, 0]), self._each(values), strict=True
        )
        return [
            Line(theme.group(k), x, y, label=shortened(label, 14))
            for k, (label, x, y) in enumerate(curves)
        ]

    @property
    def _are_few(self) -> bool:
        return len(self.group.labels) <= _MOST_BANDS

    def _each(self, values: Floats) -> Floats:
        return values.reshape(len(self.group.labels), -1)

    def _line(self, role: theme.Role, values: Floats, label: str) -> Mark:
        curves = zip(self._each(self.points[:, 0]), self._each(values), strict=True)
        return Line(role, *joined(list(curves)), label=label)


@dataclass(frozen=True, eq=False, kw_only=True)
class SubjectLevels(Curve):
    """A random effect, with the subjects in the order of their levels."""

    order: Indices

    def axis(self, room: int) -> Axis:
        labels = self.predictor.labels
        if len(labels) <= _MOST_NAMED_SUBJECTS:
            return names_across([labels[k] for k in self.order], len(labels), room)
        return Axis(f"Rank of {self.name(room - 8)}", 0, len(labels) + 1, fixed=True)

    def observations(self, rows: Indices, heights: Floats, crowd: int) -> Points:
        subjects = self.predictor.variable.values[rows].astype(np.intp)
        return Points(theme.DATA, self._ranks[subjects], heights, 3, 0.3)

    def band(self, curve: TermCurve) -> list[Mark]:
        return [Segments(theme.PART, self._ranks, curve.lower, self._ranks, curve.upper)]

    def line(self, role: theme.Role, values: Floats | None, label: str = "") -> Mark:
        size = 7 if len(self.order) <= 60 else 4
        if values is None:
            return Points(role, np.empty(0), np.empty(0), size)
        return Points(role, self._ranks, values, size, label=label)

    @property
    def _ranks(self) -> Floats:
        return np.asarray(self.order.argsort() + 1, dtype=float)


@dataclass(frozen=True, eq=False)
class Map:
    """A surface, which is blank where no observation lies near."""

    first: Predictor
    second: Predictor
    points: Floats
    is_covered: Mask

    @cached_property
    def is_occupied(self) -> Mask:
        """Whether each cell is the nearest to some observation."""
        size, ends = isqrt(len(self.points)), self.points[[0, -1]].T
        column, row = (
            np.interp(each.variable.values, span, [0, size - 1]).round().astype(np.intp)
            for each, span in zip((self.first, self.second), ends, strict=True)
        )
        return np.bincount(row * size + column, minlength=size**2) > 0

    def name(self, room: int) -> str:
        names = (each.variable.name for each in (self.first, self.second))
        return " × ".join(shortened(name, max(room // 2, 10)) for name in names)

    def colour_range(self, values: Floats, *, centred: bool) -> tuple[float, float]:
        """Return the values that get the deepest colours, from cells that hold observations."""
        low, high = np.quantile(values[self.is_occupied], [0.02, 0.98])
        return (-max(-low, high), max(-low, high)) if centred else (low, high)

    def plot(
        self,
        place: str,
        title: str,
        values: Floats,
        colour_range: tuple[float, float],
        display: Display | None,
        keys: Sequence[str] = (),
    ) -> Plot:
        """`keys` are the legend's words for the two ends of the `colour_range`.

        With a `display`, the map shows its observations.
        """
        (low, high), size = colour_range, isqrt(len(values))
        middle, half = (low + high) / 2, (high - low) / 2 or 1
        shades = np.where(self.is_covered, (values - middle) / half, np.nan).reshape(size, size)
        sides = [(self.first, self.points[:size, 0]), (self.second, self.points[::size, 1])]
        if _NAMED_LIKE_NORTH.search(self.first.variable.name):
            sides, shades = sides[::-1], shades.T
        (x, x_axis), (y, y_axis) = (each.image_axis(side) for each, side in sides)
        contours = [curve for level in _CONTOURS for curve in level_curves(x, y, shades, level)]
        [coast] = rings(x, y, 1.0 * ~np.isnan(shades), 0.5)
        image = _DEEPEST * shades.clip(-_FARTHEST, _FARTHEST)
        scale = ShadeScale(half / _DEEPEST, middle, clipped_at=_DEEPEST * _FARTHEST)
        ends = (x_axis.low, x_axis.high), (y_axis.low, y_axis.high)
        marks: list[Mark] = [
            Picture(theme.ESTIMATE, image, *ends, scale),
            Line(theme.CONTOUR, *outline(contours)),
            Line(theme.ARROW, *outline(coast)),
        ]
        if display:
            marks.append(display.points_on_a_map(sides[0][0], sides[1][0], 0.3))
        for role, key in zip((theme.NEGATIVE, theme.POSITIVE), keys, strict=False):
            marks.append(Bars(role, *np.empty((4, 0)), label=key))
        return Plot(place, title, x_axis, y_axis, marks, square=True)


Figures = Mapping[str, Curve | Map]
