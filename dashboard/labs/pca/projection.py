"""Two variables, projected onto a line that the user rotates."""

from collections.abc import Sequence
from math import atan2, degrees

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Notice, PrincipalComponents
from ....engine.arrays import Indices, Mask, evenly_picked
from ....engine.demos import Projection
from ...core.column_settings import ColumnName
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import Results, RowValues, named, paragraph
from ...core.settings import Amount
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import point_look, points_at, shortened
from ...plots.marks import Axis, Bars, Edits, Levels, Line, Plot, Points, Rules, Segments, Texts
from ...plots.observations import observed_by
from ...shared.multivariate.plots import angle_axis, wrap_angle
from ...shared.multivariate.record import numbered


def free_column(table: Table, columns: Sequence[str], x: str | None, y: str | None) -> str | None:
    return next((name for name in (*columns, *table.columns) if name not in (x, y)), None)


TITLE = "Projection"
LEAD = (
    "The first principal component is the line along which the projected points have the largest "
    "variance."
)
SETTINGS = {
    "x": ColumnName("x", "The variable on the horizontal axis.", swaps="y", first=free_column),
    "y": ColumnName("y", "The variable on the vertical axis.", swaps="x", first=free_column),
    "angle": Amount(
        "Angle, °",
        "The angle of the line, measured anticlockwise from the horizontal axis.",
        -180,
        180,
        default=-20.0,
        follows=["data"],
        slider=lambda first_angle: SliderRange(-90, 90, marks={"PC1": first_angle}),
    ),
}
_FORMULA = (
    r"\underbrace{u^\top S u}_{\text{projected}} + \underbrace{\textstyle\frac{1}{n-1}\sum_i "
    r"\lVert z_i - u u^\top z_i \rVert^2}_{\text{residual}} = \operatorname{tr} S"
)
_ANGLES = np.linspace(-90, 90, 91)
_MOST_DRAWN, _HALF_BAR = 400, 4


def pca(
    table: Table, x: str, y: str, standardize: bool, is_supplementary: Mask | None
) -> PrincipalComponents:
    return engine.pca(
        table.observations([x, y]), [x, y], standardize=standardize, supplementary=is_supplementary
    )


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
        f"At {format_decimal(angle, 0)}°, the projected points have a variance of "
        f"{format_significant(along)}, which is {format_percent(along / total)} of the total. The "
        f"residual variance is {format_significant(split.across[0])}. "
    )
    if np.isclose(*pca.shares):
        reading += (
            "Every direction explains half of the variance, so the first component is not unique."
        )
    else:
        best, share = format_decimal(first_angle, 1), format_percent(pca.shares[0])
        reading += (
            f"The first component (PC1) lies at {best}° and explains {share}. It also has the "
            "smallest residual variance."
        )
    plots = [plane_plot, _split_plot(pca, wrap_angle(angle), first_angle, split)]
    return View(plots, '"plane curves" 1fr / 1fr 1fr', reading, _FORMULA)


def plane_plot(
    pca: PrincipalComponents, angle: float, drawn: Indices, reach: float, row_numbers: Indices
) -> Plot:
    def draw(rows: Indices) -> Points:
        places = engine.demos.projected_points(pca, angle, rows)[0]
        return points_at(theme.DATA, places, *point_look(len(drawn)), label=label)

    places, projected = engine.demos.projected_points(pca, angle, drawn)
    ends = reach * np.exp(1j * np.radians(angle)) * np.array([1, -1])
    label = "Data" if len(drawn) == pca.rows.used else f"Data ({len(drawn)} of {pca.rows.used:,})"
    marks = [
        Segments(theme.LOST, *places.T, *projected.T, label="Residuals"),
        Line(theme.PROBE, 1.5 * ends.real, 1.5 * ends.imag),
        observed_by(draw, row_numbers, drawn),
        points_at(theme.ESTIMATE, projected, 4.5, 0.7, label="Projected"),
        Points(theme.PROBE, 0.94 * ends.real, 0.94 * ends.imag, size=15, draggable=True),
    ]
    scale = "standardised" if pca.is_standardized else "centred"
    x, y = (Axis(f"{shortened(n, 30)}, {scale}", -reach, reach, fixed=True) for n in pca.names)
    edits = Edits(lambda _, x, y: _point_towards(x, y), _point_towards)
    return Plot(
        "plane", "Projection onto a line (drag either end)", x, y, marks, square=True, edits=edits
    )


def _point_towards(x: float, y: float) -> Texts:
    return {"angle": [str(round((degrees(atan2(y, x)) + 90) % 180 - 90))]}


def _split_plot(pca: PrincipalComponents, at: float, first_angle: float, split: Projection) -> Plot:
    every, total = engine.projection(pca, _ANGLES), float(pca.variances.sum())
    marks = [
        Bars(theme.PART, at - _HALF_BAR, 0, at + _HALF_BAR, split.along),
        Bars(theme.LOST, at - _HALF_BAR, split.along, at + _HALF_BAR, total),
        Levels(theme.TRUTH, total, label="Total"),
        Rules(theme.AUTOMATIC[0], first_angle, label="PC1"),
        Line(theme.ESTIMATE, _ANGLES, every.along, label="Projected"),
        Line(theme.BIAS, _ANGLES, every.across, label="Residual"),
        Points(theme.PROBE, at, split.along, size=12),
    ]
    x, y = angle_axis("Angle of the line (tap to set)"), Axis("Variance", 0, 1.06 * total)
    return Plot("curves", "Projected and residual variance at each angle", x, y, marks, tap="angle")


def notices(pca: PrincipalComponents, supplementary_notices: list[Notice]) -> list[Notice]:
    return [*supplementary_notices, *pca.notices]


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
        "The observations were also projected onto a line through their mean, at "
        f"{format_decimal(angle, 1)}° anticlockwise from the axis of {named([x])}. This split the "
        "total variance into the variance along the line and the residual variance.",
    )


def row_values(pca: PrincipalComponents, angle: float) -> RowValues:
    along, off = engine.demos.projected_coordinates(pca, angle).T
    return dict(numbered("PC{}", pca.scores)) | {"Along the line": along, "Off the line": off}
