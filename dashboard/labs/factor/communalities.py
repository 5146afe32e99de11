"""Communalities and uniquenesses, compared with principal components of the same variables."""

import numpy as np

from .... import engine
from ....engine import Loadings, Moments
from ....engine.demos import Population
from ....engine.errors import counted
from ...core.formatting import format_decimal, format_percent
from ...core.record import ExportedTable, Results, named, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Plot, Points, Rules, Segments
from ...shared.multivariate.plots import row_bars
from ...shared.multivariate.record import by_column, numbered
from .naming import Titles
from .tables import noted

TITLE = "Communalities"
LEAD = (
    "Factors explain only the variance that variables share. Principal components also include "
    "unique variance."
)
_FORMULA = (
    r"\text{factors: } R \approx L L^\top + \Psi \qquad\qquad "
    r"\text{components: } R \approx L L^\top"
)


def components(moments: Moments, factors: int, standardize: bool) -> Loadings:
    pca = engine.factor_analysis(moments, factors, "principal-component", standardize=standardize)
    return pca.loadings


def matched(components: Loadings, loadings: Loadings) -> Loadings:
    """The components, rotated to match the factors."""
    return engine.aligned(components, loadings)


def view(
    loadings: Loadings, matched: Loadings, reading: str, population: Population | None = None
) -> View:
    names, common = names_axis(loadings.names), loadings.standardised.communalities
    at, size = np.arange(1, len(common) + 1), float(np.interp(len(common), [12, 40], [11, 6]))
    split = [
        row_bars(theme.GUIDE, common, np.ones_like(common), "Uniqueness"),
        row_bars(theme.ESTIMATE, 0, common, "Communality"),
        Points(theme.RIVAL, matched.standardised.communalities, at, size, label="PCA"),
    ]
    if population:
        true = population.common_shares
        split.append(Segments(theme.TRUTH, true, at - 0.44, true, at + 0.44, label="True value"))
    own, other = (each.at_largest_loadings_of(loadings) for each in (loadings, matched))
    pairs = [
        Rules(theme.GUIDE, 0),
        Segments(theme.GUIDE, own, at, other, at),
        Points(theme.RIVAL, other, at, size, label="PCA"),
        Points(theme.ESTIMATE, own, at, size, label="Factor analysis"),
    ]
    share = Axis("Proportion of the variable’s variance", 0, 1.06, "percent", fixed=True)
    largest = Axis("Size of the standardised loading", -0.03, 1.1, fixed=True)
    plots = [
        Plot("split", "Communality and uniqueness", share, names, split),
        Plot("pairs", "Each variable’s main loading, by both methods", largest, names, pairs),
    ]
    return View(plots, '"split pairs" 1fr / 1fr 1fr', reading, _FORMULA)


def reading(loadings: Loadings, components: Loadings, method: str) -> str:
    count, common = loadings.factors, loadings.standardised.communalities
    subject = "The factor explains" if count == 1 else f"The {count} factors explain"
    contrast = (
        f"PCA with {counted(count, 'component')} explains "
        f"{format_percent(components.common_share)}, because it includes unique variance too."
    )
    if method == "principal-component":
        contrast = "The chosen extraction method is PCA, so the two results are the same."
    j = int(common.round(8).argmin())
    return (
        f"{subject} {format_percent(loadings.common_share)} of the variance. {contrast} "
        f"{shortened(loadings.names[j])} has the lowest communality, {format_decimal(common[j])}."
    )


def results(results: Results, matched: Loadings, population: Population | None = None) -> Results:
    contrast = {
        "loadings": matched.matrix,
        "communalities": matched.communalities,
        "common_share": matched.common_share,
    }
    truth = {"true_common_shares": population.common_shares} if population else {}
    return results | {"principal_components": contrast, **truth}


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "For comparison, the same number of principal components was extracted from the same "
        "matrix. They were matched to the factors by a Procrustes rotation with the same factor "
        "correlations.",
    )


def exports(
    exports: list[ExportedTable],
    loadings: Loadings,
    matched: Loadings,
    factor_names: Titles,
    table_note: str,
) -> list[ExportedTable]:
    columns = [
        *numbered("Component {}", matched.matrix),
        ("Kept by the components", matched.communalities),
        ("Communality of the factors", loadings.communalities),
    ]
    note = f"{table_note} The components are in the order of the factors {named(factor_names)}."
    title = "Principal components, rotated to match the factors"
    return [*exports, *noted([by_column("components", title, matched.names, columns)], note)]
