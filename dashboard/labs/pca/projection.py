"""Two columns, projected on a direction that the user turns."""

from collections.abc import Sequence
from math import atan2, degrees

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Notice, PrincipalComponents
from ....engine.arrays import Indices, evenly_picked
from ....engine.demos import Projection
from ...core.column_settings import ColumnName
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import Results, RowValues, named, paragraph
from ...core.settings import Amount
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import point_look, points_at, shortened
from ...plots.marks import Axis, Bars, Edits, Levels, Line, Plot, Points, Rules, Segments, Texts
from ...shared.multivariate.plots import angle_axis, within_half_a_turn
from ...shared.multivariate.record import numbered


def free_column(table: Table, columns: Sequence[str], x: str | None, y: str | None) -> str | None:
    return next((name for name in (*columns, *table.columns) if name not in (x, y)), None)


TITLE = "The idea"
LEAD = "Turn a line through the mean: the most variance along it is also the least distance to it."
SETTINGS = {
    "x": ColumnName(
        "x", "The column across, for turning a direction.", swaps="y", first=free_column
    ),
    "y": ColumnName("y", "The column up, for turning a direction.", swaps="x", first=free_column),
    "angle": Amount(
        "Direction, °",
        "Anticlockwise from the x axis.",
        -180,
        180,
        default=-20.0,
        follows=["data"],
        slider=lambda first_angle: SliderRange(-90, 90, marks={"PC1": first_angle}),
    ),
}
_FORMULA = (
    r"\underbrace{u^\top S u}_{\text{along}} + \underbrace{\textstyle\frac{1}{n-1}\sum_i "
    r"\lVert z_i - u u^\top z_i \rVert^2}_{\text{residual}} = \operatorname{tr} S"
)
_ANGLES = np.linspace(-90, 90, 91)
_MOST_DRAWN, _HALF_BAR = 400, 4


def pca(table: Table, x: str, y: str, standardize: bool) -> PrincipalComponents:
    return engine.pca(table.observations([x, y]), [x, y], standardize=standardize)


def first_angle(pca: PrincipalComponents) -> float:
    return engine.first_angle(pca)


def split(pca: PrincipalComponents, angle: float) -> Projection:
    """The variance along a line at this angle, and the variance that is left over."""
    return engine.projection(pca, angle)


def drawn(drawn: Indices) -> Indices:
    """Each point comes with its residual, so fewer fit on this plot."""
    return drawn[evenly_picked(len(drawn), _MOST_DRAWN)]


def reach(pca: PrincipalComponents, drawn: Indices) -> float:
    return 1.1 * engine.extent_of(np.hypot(*pca.scores[drawn].T)).bulk[1] or 1.0


def view(
    pca: PrincipalComponents, angle: float, first_angle: float, split: Projection, plane_plot: Plot
) -> View:
    along, total = float(split.along[0]), float(pca.variances.sum())
    reading = (
        f"At {format_decimal(angle, 0)}°, the rows have a variance of {format_significant(along)} "
        f"along the line, {format_percent(along / total)} of the whole, and "
        f"{format_significant(split.across[0])} off it. "
    )
    if np.isclose(*pca.shares):
        reading += "Every direction holds half, so no direction is the first component."
    else:
        best, share = format_decimal(first_angle, 1), format_percent(pca.shares[0])
        reading += f"The first component lies at {best}° and holds {share}."
    plots = [plane_plot, _split_plot(pca, within_half_a_turn(angle), first_angle, split)]
    return View(plots, '"plane curves" 1fr / 1fr 1fr', reading, _FORMULA)


def plane_plot(pca: PrincipalComponents, angle: float, drawn: Indices, reach: float) -> Plot:
    places, projected = engine.demos.projected_points(pca, angle, drawn)
    ends = reach * np.exp(1j * np.radians(angle)) * np.array([1, -1])
    label = "Data" if len(drawn) == pca.rows.used else f"Data ({len(drawn)} of {pca.rows.used:,})"
    marks = [
        Segments(theme.LOST, *places.T, *projected.T, label="Residuals"),
        Line(theme.PROBE, 1.5 * ends.real, 1.5 * ends.imag),
        points_at(theme.DATA, places, *point_look(len(drawn)), label=label),
        points_at(theme.ESTIMATE, projected, 4.5, 0.7, label="Projected"),
        Points(theme.PROBE, 0.94 * ends.real, 0.94 * ends.imag, size=15, draggable=True),
    ]
    scale = "standardised" if pca.is_standardized else "centred"
    x, y = (Axis(f"{shortened(n, 30)}, {scale}", -reach, reach, fixed=True) for n in pca.names)
    edits = Edits(lambda _, x, y: _turn_towards(x, y), _turn_towards)
    return Plot("plane", "Drag an end of the line", x, y, marks, square=True, edits=edits)


def _turn_towards(x: float, y: float) -> Texts:
    return {"angle": [str(round((degrees(atan2(y, x)) + 90) % 180 - 90))]}


def _split_plot(pca: PrincipalComponents, at: float, first_angle: float, split: Projection) -> Plot:
    every, total = engine.projection(pca, _ANGLES), float(pca.variances.sum())
    marks = [
        Bars(theme.PART, at - _HALF_BAR, 0, at + _HALF_BAR, split.along),
        Bars(theme.LOST, at - _HALF_BAR, split.along, at + _HALF_BAR, total),
        Levels(theme.TRUTH, total, label="Their sum"),
        Rules(theme.AUTOMATIC[0], first_angle, label="PC1"),
        Line(theme.ESTIMATE, _ANGLES, every.along, label="Along"),
        Line(theme.BIAS, _ANGLES, every.across, label="Residual"),
        Points(theme.PROBE, at, split.along, size=12),
    ]
    x, y = angle_axis("Direction (tap to turn)"), Axis("Variance", 0, 1.06 * total)
    return Plot("curves", "The split", x, y, marks, tap="angle")


def notices(pca: PrincipalComponents) -> list[Notice]:
    return list(pca.notices)


def results(pca: PrincipalComponents, split: Projection, first_angle: float) -> Results:
    return {
        "projected_variance": split.along[0],
        "residual_variance": split.across[0],
        "first_component_angle": first_angle,
        "eigenvalues": pca.variances,
    }


def methods(methods: str, x: str, angle: float) -> str:
    return paragraph(
        methods,
        f"The rows were also projected on a line through their mean, {format_decimal(angle, 1)}° "
        f"anticlockwise from the axis of {named([x])}, which split their variance into a part "
        "along the line and a residual.",
    )


def row_values(pca: PrincipalComponents, angle: float) -> RowValues:
    along, off = engine.demos.projected_coordinates(pca, angle).T
    return dict(numbered("PC{}", pca.scores)) | {"Along the line": along, "Off the line": off}
