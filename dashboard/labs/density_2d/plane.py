"""The plane of the two columns: its axes, its places in words, and the marks that views share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from ....datasets import Column
from ....datasets.places import in_units
from ....engine import Cloud, JointDensity, Sphered, Support
from ....engine.arrays import Floats, Indices
from ....engine.errors import listed, quoted
from ....engine.results import DensitySurface
from ...core.formatting import format_place
from ...core.record import Columns, paragraph
from ...plots import theme
from ...plots.abridged import Abridged, whole
from ...plots.arranging import point_look, rows_label, scattered_rows, shortened
from ...plots.contours import outline, rings
from ...plots.marks import Axis, Line, Points
from ...plots.observations import observed
from ...shared import far_values

BESIDE_A_TABLE = '"plane table" fit-content(58%) "plane corner" 1fr / 2fr 1fr'
_CROWDED, _LONGEST_HEADING = 1000, 10


@dataclass(frozen=True, eq=False)
class Plane:
    columns: Sequence[Column]
    cloud: Cloud
    supports: Sequence[Support]
    corners: Floats
    """The lower left and the upper right of the region to show."""

    @property
    def logged(self) -> list[str]:
        """The names of the columns that are estimated on a log scale."""
        return [c.name for c, each in zip(self.columns, self.supports, strict=True) if each.log]

    def formula(self, tex: str) -> str:
        return tex + r"\qquad \text{(in logs)}" if self.logged else tex

    def clipped(self, places: Floats) -> Floats:
        """Return rows of x and y, with any value beyond a bound moved onto it."""
        lower, upper = np.transpose([(each.lower, each.upper) for each in self.supports])
        return np.asarray(np.clip(places, lower, upper))

    def axes(self, *also: Floats) -> tuple[Axis, Axis]:
        """Return axes that reach the corners, and `also` these places."""
        places = np.vstack([self.clipped(self.corners), *also]).T
        x, y = (
            far_values.column_axis(column, along, link=link, most=40)
            for column, along, link in zip(self.columns, places, "xy", strict=True)
        )
        return x, y

    def text(self, point: ArrayLike) -> str:
        return f"({', '.join(self._coordinates(point))})"

    def table_rows(self, points: Floats) -> list[tuple[str, str]]:
        x, y = map(_padded, zip(*map(self._coordinates, points), strict=True))
        return list(zip(x, y, strict=True))

    def headings(self) -> list[str]:
        """Return the columns' names, as short as a narrow table needs."""
        (x, y), most = self.cloud.names, _LONGEST_HEADING
        if x[: most - 1] == y[: most - 1]:
            return [shortened(x, most), shortened(y, most)]
        return [n if len(n) <= most else Abridged(f"{n[: most - 1]}…", n) for n in (x, y)]

    def exported(self, points: Floats) -> Columns:
        return [(c.name, in_units(c, at)) for c, at in zip(self.columns, points.T, strict=True)]

    def _coordinates(self, point: ArrayLike) -> list[str]:
        parts = zip(np.ravel(point), self.columns, self.cloud.extents, strict=True)
        return [format_place(at, column, np.ptp(extent.bulk)) for at, column, extent in parts]


def _padded(texts: Sequence[str]) -> list[str]:
    """Give plain numbers the same decimal places. Dates and powers of ten stay as they are.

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


def plane(columns: list[Column], sphered: Sphered, rules: dict[str, float], far: bool) -> Plane:
    """The axes leave room for the default kernel, so that they stay still while h moves."""
    cloud, room = sphered.cloud, 1.3 * rules["plug-in"] * np.sqrt(sphered.shape.diagonal())
    ranges = np.transpose([far_values.stretch(extent, far) for extent in cloud.extents])
    return Plane(columns, cloud, sphered.supports, ranges + [-room, room])


def drawn(cloud: Cloud, far: bool) -> Indices:
    x, y = cloud.values.T
    return scattered_rows(x, y, cloud.extents, far=far)


def points(cloud: Cloud, row_numbers: Indices, drawn: Indices) -> Points:
    x, y = cloud.values.T
    # Many points would bury the contours, unless they were faint.
    size, opacity = (2.5, 0.25) if len(drawn) > _CROWDED else point_look(len(drawn))
    return observed(
        Points(theme.DATA, x, y, size, opacity, label=rows_label(cloud.n)), row_numbers, drawn
    )


def contours(surface: DensitySurface) -> list[list[Floats]]:
    return rings(surface.mesh.x, surface.mesh.y, surface.heights, *surface.levels)


def contour_lines(contours: list[list[Floats]], plane: Plane) -> Line:
    curves = [plane.clipped(curve) for level in contours for curve in level]
    return Line(theme.CONTOUR, *outline(curves), label="Contours")


def reflections(density: JointDensity, plane: Plane) -> dict[str, str]:
    """For each column along which the estimate is reflected, its bounds in words."""
    found = {}
    for name, support, near in zip(
        plane.cloud.names, plane.supports, density.intervals, strict=True
    ):
        sides = (support.lower, near.lower), (support.upper, near.upper)
        if bounds := [f"{bound:g}" for bound, reflecting in sides if isfinite(reflecting)]:
            found[name] = listed(bounds)
    return found


def support_reading(plane: Plane, reflections: dict[str, str], scale: str) -> str:
    """Sentences on the log scales and on the bounds."""
    short = {name: quoted(shortened(name, 30)) for name in plane.cloud.names}
    sentences = []
    if logged := [short[name] for name in plane.logged]:
        reason = ", to allow for strong skew" if scale == "auto" else ""
        sentences.append(f"The estimate uses a log scale for {listed(logged)}{reason}.")
    if bounds := ", and at ".join(f"{at} in {short[name]}" for name, at in reflections.items()):
        sentences.append(
            f"{'It' if logged else 'The estimate'} is reflected at the bound {bounds}."
        )
    return paragraph(*sentences)
