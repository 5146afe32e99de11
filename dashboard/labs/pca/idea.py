"""A direction turned by hand through two columns."""

from collections.abc import Mapping
from math import atan2, degrees

import numpy as np

from .... import engine
from ....engine.arrays import Indices, evenly_picked
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, points_at, shortened
from ...plots.marks import Axis, Bars, Edits, Levels, Line, Plot, Points, Rules, Segments, Texts
from ...shared.multivariate.plots import angle_axis, within_half_a_turn
from .core import PcaCore

_ANGLES = np.linspace(-90, 90, 91)
_MOST_DRAWN, _HALF_BAR = 400, 4
_FORMULA = (
    r"\underbrace{u^\top S u}_{\text{along}} + \underbrace{\textstyle\frac{1}{n-1}\sum_i "
    r"\lVert z_i - u u^\top z_i \rVert^2}_{\text{residual}} = \operatorname{tr} S"
)


@cached_on("table", "x", "y", "standardize")
def pair(lab: PcaCore) -> engine.PrincipalComponents:
    names = [lab.column(name).name for name in (lab.x, lab.y)]
    return engine.pca(lab.data_matrix(names), names, standardize=lab.standardize)


@cached_on("table", "x", "y", "standardize")
def _shown(lab: PcaCore) -> tuple[Indices, float]:
    """The rows that are drawn, and how far from the mean their bulk reaches."""
    rows = drawn_rows(pair(lab).rows.used)
    rows = rows[evenly_picked(len(rows), _MOST_DRAWN)]
    return rows, 1.1 * engine.extent_of(np.hypot(*pair(lab).scores[rows].T)).bulk[1] or 1.0


def dial(lab: PcaCore) -> SliderRange:
    return SliderRange(-90, 90, marks={"PC1": engine.first_angle(pair(lab))})


def _draw(lab: PcaCore) -> View:
    both = pair(lab)
    now, total = engine.projection(both, lab.angle), float(both.variances.sum())
    along, best = float(now.along[0]), engine.first_angle(both)
    reading = (
        f"At {format_decimal(lab.angle, 0)}°, the rows have a variance of {format_significant(along)} along the line, "
        f"{format_percent(along / total)} of the whole, and {format_significant(now.across[0])} off it. "
    )
    if np.isclose(*both.shares):
        reading += "Every direction holds half, so no direction is the first component."
    else:
        reading += f"The first component lies at {format_decimal(best, 1)}° and holds {format_percent(both.shares[0])}."
    plots = [_plane(lab), _curves(lab, now, total)]
    return View(plots, '"plane curves" 1fr / 1fr 1fr', reading, _FORMULA)


def _towards(x: float, y: float) -> Texts:
    return {"angle": [str(round((degrees(atan2(y, x)) + 90) % 180 - 90))]}


def _plane(lab: PcaCore) -> Plot:
    (rows, reach), used = _shown(lab), pair(lab).rows.used
    places, feet = engine.demos.projected_points(pair(lab), lab.angle, rows)
    ends = reach * np.exp(1j * np.radians(lab.angle)) * np.array([1, -1])
    label = "Data" if len(rows) == used else f"Data ({len(rows)} of {used:,})"
    marks = [
        Segments(theme.LOST, *places.T, *feet.T, label="Residuals"),
        Line(theme.PROBE, 1.5 * ends.real, 1.5 * ends.imag),
        points_at(theme.DATA, places, *point_look(len(rows)), label=label),
        points_at(theme.ESTIMATE, feet, 4.5, 0.7, label="Projected"),
        Points(theme.PROBE, 0.94 * ends.real, 0.94 * ends.imag, size=15, draggable=True),
    ]
    scale = "standardised" if lab.standardize else "centred"
    x, y = (
        Axis(f"{shortened(n, 30)}, {scale}", -reach, reach, fixed=True) for n in pair(lab).names
    )
    edits = Edits(lambda _, x, y: _towards(x, y), _towards)
    return Plot("plane", "Drag an end of the line", x, y, marks, square=True, edits=edits)


def _curves(lab: PcaCore, now: engine.demos.Projection, total: float) -> Plot:
    every, at = engine.projection(pair(lab), _ANGLES), within_half_a_turn(lab.angle)
    marks = [
        Bars(theme.PART, at - _HALF_BAR, 0, at + _HALF_BAR, now.along),
        Bars(theme.LOST, at - _HALF_BAR, now.along, at + _HALF_BAR, total),
        Levels(theme.TRUTH, total, label="Their sum"),
        Rules(theme.AUTOMATIC[0], engine.first_angle(pair(lab)), label="PC1"),
        Line(theme.ESTIMATE, _ANGLES, every.along, label="Along"),
        Line(theme.BIAS, _ANGLES, every.across, label="Residual"),
        Points(theme.PROBE, at, now.along, size=12),
    ]
    x, y = angle_axis("Direction (tap to turn)"), Axis("Variance", 0, 1.06 * total)
    return Plot("curves", "The split", x, y, marks, tap="angle")


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    now = engine.projection(pair(lab), lab.angle)
    return {
        "projected_variance": now.along[0],
        "residual_variance": now.across[0],
        "first_component_angle": engine.first_angle(pair(lab)),
        "eigenvalues": pair(lab).variances,
    }


VIEW = NamedView(
    "The idea",
    "Turn a line through the mean: the most variance along it is also the least distance to it.",
    ("x", "y", "angle", "standardize"),
    _draw,
    _numbers,
    lambda lab: pair(lab).notices,
)
