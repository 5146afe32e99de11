"""Common against unique variance, and what principal components make of the same columns."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import Loadings
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Plot, Points, Rules, Segments
from ...shared.multivariate.plots import row_bars
from .core import ROTATED, FactorCore

_FORMULA = (
    r"\text{factors: } R \approx L L^\top + \Psi \qquad\qquad "
    r"\text{components: } R \approx L L^\top"
)


@cached_on("model")
def _components(lab: FactorCore) -> Loadings:
    return lab.extracted(lab.factors, "principal-component").loadings


@cached_on("result")
def matched_components(lab: FactorCore) -> Loadings:
    return engine.aligned(_components(lab), lab.result)


def _draw(lab: FactorCore) -> View:
    loadings, components = lab.result.standardised, _components(lab).standardised
    names, common = loadings.names, loadings.communalities
    at = np.arange(1, len(names) + 1)
    own, other = (
        each.at_largest_loadings_of(lab.result) for each in (lab.result, matched_components(lab))
    )
    size = float(np.interp(len(names), [12, 40], [11, 6]))
    split = [
        row_bars(theme.GUIDE, common, np.ones_like(common), "Unique"),
        row_bars(theme.ESTIMATE, 0, common, "Common"),
        Points(theme.RIVAL, components.communalities, at, size, label="PCA"),
    ]
    if truth := lab.population(names):
        true = truth.common_shares
        split.append(Segments(theme.TRUTH, true, at - 0.44, true, at + 0.44, label="Truth"))
    pairs = [
        Rules(theme.GUIDE, 0),
        Segments(theme.GUIDE, own, at, other, at),
        Points(theme.RIVAL, other, at, size, label="Component"),
        Points(theme.ESTIMATE, own, at, size, label="Factor"),
    ]
    share = Axis("Share of the column’s variance", 0, 1.06, "percent", fixed=True)
    largest = Axis("Largest standardised loading, in size", -0.03, 1.1, fixed=True)
    plots = [
        Plot("split", "Common and unique", share, names_axis(names), split),
        Plot("pairs", "PCA’s loadings, turned to match", largest, names_axis(names), pairs),
    ]
    least = int(common.round(8).argmin())
    holds = "factor holds" if lab.factors == 1 else f"{lab.factors} factors hold"
    reading = f"The {holds} {format_percent(lab.result.common_share)} of the variance. "
    if lab.method == "principal-component":
        reading += "This extraction is PCA itself, so the two agree. "
    else:
        reading += (
            f"With {counted(lab.factors, 'component')}, PCA keeps "
            f"{format_percent(_components(lab).common_share)}, since it includes unique variance too. "
        )
    reading += (
        f"{shortened(names[least])} has the lowest communality, {format_decimal(common[least])}."
    )
    return View(plots, '"split pairs" 1fr / 1fr 1fr', reading, _FORMULA)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    matched = matched_components(lab)
    contrast = {
        "loadings": matched.matrix,
        "communalities": matched.communalities,
        "common_share": matched.common_share,
    }
    truth = lab.population(lab.columns)
    known = {"true_common_shares": truth.common_shares} if truth else {}
    return lab.model_numbers() | {"principal_components": contrast, **known}


VIEW = NamedView(
    "Against PCA",
    "Factors explain only what columns share. Components also take in what is each column’s own.",
    ROTATED,
    _draw,
    _numbers,
    FactorCore.model_notices,
)
