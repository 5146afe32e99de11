"""What the components are made of, with or without a rotation."""

import numpy as np

from ....engine import PrincipalComponents
from ....engine.results import RetainedComponents
from ...core.formatting import format_decimal, format_percent
from ...core.graph import Variant, switch
from ...core.record import Results
from ...core.view import View
from ...plots import theme
from ...plots.marks import Plot
from ...shared.multivariate.plots import circle_axis, named_arrows, unit_circle
from ...shared.multivariate.rotations import correlations_table
from ...shared.multivariate.tables import list_largest
from .plane import Plane, ShownComponents

TITLE = "Loadings"
LEAD = (
    "Loadings show which variables each component represents. A rotation can make them easier to "
    "interpret."
)
_FORMULA = (
    r"\mathrm{cor}(z_j, \mathrm{PC}_k) = v_{jk} \sqrt{\lambda_k} \,/\, s_j, \qquad "
    r"L_{\text{rotated}} = L\,T"
)
_LAYOUT = '"arrows loadings" 1fr / 1fr 1fr'
_OBLIQUE_LAYOUT = '"arrows loadings" 1fr "phi loadings" fit-content(30%) / 1fr 1fr'
_MOST_NAMED = 3


def view(shown: ShownComponents, plane: Plane, reading: str, loadings_heatmap: Plot) -> View:
    tips = shown.loadings[:, np.subtract(plane, 1)]
    marks = [*unit_circle(), *named_arrows(theme.POSITIVE, tips, shown.pca.names)]
    x, y = (circle_axis(shown.label(k)) for k in plane)
    plots = [Plot("arrows", "Loading plot", x, y, marks, square=True), loadings_heatmap]
    if shown.rotated is None or shown.rotated.oblique is None:
        return View(plots, _LAYOUT, reading, _FORMULA)
    phi = correlations_table(shown.rotated, "RC", "Correlations of the rotated components")
    return View(plots, _OBLIQUE_LAYOUT, reading, _FORMULA, [phi])


def reading(shown: ShownComponents, plane: Plane, kept: RetainedComponents) -> str:
    pca, text = shown.pca, ""
    for k in plane:
        largest = list_largest(pca.names, shown.loadings[:, k - 1], _MOST_NAMED)
        text += f"{shown.name(k)} is mainly related to {largest}. "
    if shown.rotated:
        return (
            f"{text}Rotation does not change the total: the kept components still explain "
            f"{format_percent(kept.share)} of the variance."
        )
    return (
        f"{text}Together they explain {format_percent(sum(map(pca.share_of, plane)))} of the "
        "variance. The cosine of the angle between two arrows is close to their correlation only "
        f"if both are long. Here the two differ by up to {format_decimal(pca.cosine_gap(*plane))}."
    )


@switch
def results(rotated_count: int) -> Variant:
    return None if rotated_count else _with_cosine_gap


def _with_cosine_gap(results: Results, pca: PrincipalComponents, plane: Plane) -> Results:
    return results | {"cosine_gap": pca.cosine_gap(*plane)}
