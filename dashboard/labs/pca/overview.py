"""The scree, the loadings and the scores at a glance."""

import numpy as np

from ....engine import PrincipalComponents
from ....engine.arrays import Floats, Indices
from ....engine.errors import listed
from ....engine.results import RetainedComponents
from ...core.formatting import format_decimal, format_percent
from ...core.view import View
from ...plots import theme
from ...plots.arranging import point_look, points_at, rows_label, shortened
from ...plots.marks import Axis, Bars, Labels, Plot, Points, Rules, limits
from ...plots.observations import observed
from ...shared.multivariate.plots import count_axis, cross
from .heatmap import SHOWN_TOGETHER
from .plots import shares_plot
from .scatter import Scatter

TITLE = "Overview"
LEAD = (
    "PCA summarises many correlated variables by a few components that explain most of their "
    "variance."
)
_FORMULA = (
    r"Z = U D V^\top, \quad \hat Z_k = Z V_k V_k^\top, \quad "
    r"\text{proportion}_j = d_j^2 \,/ \textstyle\sum_l d_l^2"
)
_LAYOUT = '"scree loadings kept" 1fr "scores loadings kept" 1fr / 8.6fr 8.8fr 3.8fr'
_MOST_LISTED = 5


def view(
    pca: PrincipalComponents, kept: RetainedComponents, loadings_heatmap: Plot, scores_plot: Plot
) -> View:
    shares = shares_plot("Variance explained", theme.ESTIMATE, kept.column_shares, pca.names)
    plots = [_scree(pca, kept.count), loadings_heatmap, shares, scores_plot]
    return View(plots, _LAYOUT, _reading(pca, kept), _FORMULA)


def _reading(pca: PrincipalComponents, kept: RetainedComponents) -> str:
    if kept.count == pca.count:
        return (
            f"All {pca.count} components together explain all of the variance. Keep fewer to get a "
            "summary of the data."
        )
    subject = f"The first {kept.count} of the {pca.count} components explain"
    if kept.count == 1:
        subject = f"The first of the {pca.count} components explains"
    reading = f"{subject} {format_percent(kept.share)} of the variance"
    if 1 < kept.count <= _MOST_LISTED:
        reading += f" ({listed([format_percent(each) for each in pca.shares[: kept.count]])})"
    worst = int(np.argmin(kept.column_shares))
    return (
        f"{reading}. The next would add {format_percent(pca.shares[kept.count])}. The variable "
        f"that is explained least is {shortened(pca.names[worst], 40)}, at "
        f"{format_percent(kept.column_shares[worst])}."
    )


def _scree(pca: PrincipalComponents, count: int) -> Plot:
    at, shares = np.arange(1, pca.count + 1), pca.shares
    labelled = shares[: pca.count if pca.count <= SHOWN_TOGETHER else 0]
    texts = [format_decimal(100 * share, 1) for share in labelled]
    marks = [
        Bars(theme.GUIDE, at[count:] - 0.4, 0, at[count:] + 0.4, shares[count:], label="Not kept"),
        Bars(theme.ESTIMATE, at[:count] - 0.4, 0, at[:count] + 0.4, shares[:count], label="Kept"),
        Rules(theme.PROBE, count + 0.5),
        Labels(theme.NOTE, at[: len(texts)], labelled + shares[0] / 50, texts, "bottom"),
    ]
    x = count_axis("Component (tap to set how many to keep)", pca.count)
    y = Axis("Variance explained", 0, 1.15 * shares[0], "percent")
    return Plot("scree", "Scree plot", x, y, marks, tap="components")


def points(scatter: Scatter, row_numbers: Indices) -> Points:
    look, label = point_look(len(scatter.drawn)), rows_label(len(scatter.places))
    every = points_at(theme.DATA, scatter.places, *look, label=label)
    return observed(every, row_numbers, scatter.drawn)


def scores_axes(scatter: Scatter) -> list[Axis]:
    return [Axis(scatter.labels[k], *limits(scatter.ends[k])) for k in (0, 1)]


def hidden_count(places: Floats, scores_axes: list[Axis]) -> int:
    x, y = scores_axes
    return int(np.count_nonzero(~(x.holds(places[:, 0]) & y.holds(places[:, 1]))))


def scores_plot(
    scatter: Scatter,
    scores_axes: list[Axis],
    points: Points,
    supplementary_points: list[Points],
    components: int,
) -> Plot:
    """To drop a component is to set its scores to zero, and the plot shows that too."""
    is_kept = np.less_equal(scatter.plane, components)
    flattened = np.empty(0) if is_kept.all() else scatter.places[scatter.drawn] * is_kept
    label = "" if is_kept.all() else "Using only the kept components"
    as_kept = points_at(theme.ESTIMATE, flattened, points.size, points.opacity, label)
    x, y = scores_axes
    return Plot(
        "scores", "Component scores", x, y, [*cross(), points, *supplementary_points, as_kept]
    )
