"""What the components are made of, as they come or rotated."""

from collections.abc import Mapping

import numpy as np

from ....engine.errors import listed
from ...core.formatting import format_decimal, format_percent
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Plot
from ...shared.multivariate.plots import arrows, circle_axis, unit_circle
from ...shared.multivariate.rotations import correlations_sheet
from .core import KEPT, PLANE, PcaCore
from .plots import loadings_heatmap

_FORMULA = (
    r"\mathrm{cor}(z_j, \mathrm{PC}_k) = v_{jk} \sqrt{\lambda_k} \,/\, s_j, \qquad "
    r"L_{\text{rotated}} = L\,T"
)
_MOST_NAMED = 3


def _draw(lab: PcaCore) -> View:
    plane, whole = lab.plane, lab.decomposition
    held = float(sum(whole.share_of(k) for k in plane))
    marks = [
        *unit_circle(),
        *arrows(theme.POSITIVE, lab.loadings[:, np.subtract(plane, 1)], whole.names),
    ]
    x, y = (circle_axis(lab.label_of(k)) for k in plane)
    plots = [
        Plot("arrows", "The columns as arrows", x, y, marks, square=True),
        loadings_heatmap(lab),
    ]
    reading = " ".join(_made_of(lab, k) for k in plane)
    if lab.rotated:
        reading += f" Rotation shares out the same {format_percent(lab.result.share)} anew."
    else:
        reading += (
            f" This plane holds {format_percent(held)} of the variance, and the cosines between arrows "
            f"miss the correlations by up to {format_decimal(whole.cosine_gap(*plane))}."
        )
    if lab.rotated and lab.rotated.oblique is not None:
        sheet = correlations_sheet(lab.rotated, "RC", "Correlations of the rotated components")
        layout = '"arrows loadings" 1fr "phi loadings" fit-content(30%) / 1fr 1fr'
        return View(plots, layout, reading, _FORMULA, [sheet])
    return View(plots, '"arrows loadings" 1fr / 1fr 1fr', reading, _FORMULA)


def _made_of(lab: PcaCore, component: int) -> str:
    loadings, names = lab.loadings[:, component - 1], lab.decomposition.names
    largest = np.argsort(-np.abs(loadings).round(8), kind="stable")[:_MOST_NAMED]
    largest = largest[np.abs(loadings[largest]) >= np.abs(loadings).max() / 2]
    parts = [f"{shortened(names[j])} ({format_decimal(loadings[j])})" for j in largest]
    return f"{lab.name_of(component)} loads most on {listed(parts)}."


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    if lab.rotated:
        return lab.kept_numbers()
    return lab.kept_numbers() | {"cosine_gap": lab.decomposition.cosine_gap(*lab.plane)}


VIEW = NamedView(
    "Loadings",
    "A long arrow is a column that this plane shows well. A rotation gives each its own few "
    "columns.",
    (*KEPT, *PLANE, "rotation"),
    _draw,
    _numbers,
    lambda lab: lab.decomposition.notices,
)
