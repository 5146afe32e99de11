"""Supplementary variables as arrows and as centroids, on the plot of the scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....engine import PrincipalComponents
from ....engine.arrays import Floats
from ....engine.results import Categories, SupplementaryVariables
from ...core.column_settings import kept_apart
from ...core.record import paragraph
from ...core.settings import Fields
from ...plots import theme
from ...plots.arranging import CIRCLE_VIEW
from ...plots.marks import Axis, Mark, Plot, Points
from ...shared.multivariate.plots import (
    named_arrows,
    named_centroids,
    unit_circle,
)
from .scatter import Scatter

TITLE = "Supplementary"
LEAD = "Supplementary variables help to interpret the components, but take no part in finding them."


def along_with(
    moved: Fields, columns: Sequence[str] | None, supplementary: Sequence[str] | None
) -> Fields:
    """A variable is either active or supplementary."""
    return kept_apart(moved, columns=columns, supplementary=supplementary)


def found(
    pca: PrincipalComponents, further_columns: dict[str, Floats | Categories]
) -> SupplementaryVariables:
    return pca.supplementary(further_columns)


def arrows(
    pca: PrincipalComponents, found: SupplementaryVariables, axes: list[int], reach: float
) -> list[Mark]:
    """The correlation circle, enlarged to fill the plot of the scores."""
    scale, tips = reach / CIRCLE_VIEW, found.correlations[:, axes]
    known = np.flatnonzero(np.isfinite(tips).all(axis=1))
    names = [found.names[j] for j in known]
    own, own_names = named_arrows(theme.SUPPLEMENTARY, tips[known], names, scale)
    active, active_names = named_arrows(
        theme.ACTIVE_ARROW, pca.correlations[:, axes], pca.names, scale, ink=theme.ROW_NAME
    )
    return [
        replace(own, label="Supplementary variable" if names else ""),
        own_names,
        replace(active, label="Active"),
        active_names,
    ]


def plot(
    scatter: Scatter,
    reach: float,
    coloured_points: list[Points],
    supplementary_points: list[Points],
    ellipse_marks: list[Mark],
    arrows: list[Mark],
    centroid_places: tuple[Floats, list[str]],
    centroid_legend: str,
) -> Plot:
    marks = [
        *unit_circle(reach / CIRCLE_VIEW),
        *(replace(layer, opacity=0.6 * layer.opacity) for layer in coloured_points),
        *supplementary_points,
        *ellipse_marks,
        *arrows,
        *named_centroids(*centroid_places, centroid_legend, reach, arrows),
    ]
    x, y = (Axis(label, -reach, reach, fixed=True) for label in scatter.labels)
    return Plot("scores", "Scores and correlation circle", x, y, marks, square=True)


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "Arrows showed the correlations of the variables with the scores, in a unit circle.",
    )
