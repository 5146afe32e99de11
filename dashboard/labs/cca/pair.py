"""One pair of variates, and the loadings of the variables on them."""

import numpy as np

from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats
from ....engine.results import Centroids, VariableSet
from ...core.formatting import format_decimal, format_percent, p_is
from ...core.record import Results
from ...core.view import View
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Mark, Plot
from ...shared.multivariate.plots import named_centroids, signed_bars
from .ridge import RIDGE_FORMULA
from .scatter import Scatter

TITLE = "Canonical variates"
LEAD = (
    "CCA finds a weighted sum of each set of variables, called a variate, so that the two sums "
    "correlate as highly as possible."
)
_FORMULA = (
    r"r_k = \max_{a,\,b}\ \mathrm{cor}(Xa,\, Yb), \quad "
    r"\text{uncorrelated with the pairs before}"
)
_LAYOUT = '"scatter sizes sizes" 1fr "scatter left right" 1.15fr / 2fr 1fr 1fr'
_MOST_NAMES = 13


def view(
    cca: CanonicalCorrelations, pair_index: int, scatter_plot: Plot, sizes_plot: Plot, reading: str
) -> View:
    loadings = [_loadings("left", cca.left, pair_index), _loadings("right", cca.right, pair_index)]
    formula = RIDGE_FORMULA if cca.ridge else _FORMULA
    return View([scatter_plot, sizes_plot, *loadings], _LAYOUT, reading, formula)


def scatter_plot(
    scatter: Scatter,
    pair_index: int,
    ellipse_marks: list[Mark],
    centroids: Centroids | None,
    centroid_legend: str,
) -> Plot:
    over = list(ellipse_marks)
    if centroids:
        over += named_centroids(
            centroids.means, centroids.labels, centroid_legend, scatter.reach, []
        )
    return scatter.plot("scatter", pair_index + 1, keyed=True, over=over)


def reading(cca: CanonicalCorrelations, cross_validated: Floats, pair_index: int) -> str:
    k, test, held_out = pair_index, "", ""
    if cca.wilks:
        later = ", tested together with the later pairs" if k < cca.count - 1 else ""
        test = f" ({p_is(cca.wilks[k].p_value)}{later})"
    if not np.isnan(cross_validated[k]):
        held_out = f", and {format_decimal(cross_validated[k], 3)} when it is cross-validated"
    return (
        f"The canonical correlation of pair {k + 1} is {format_decimal(cca.correlations[k], 3)}"
        f"{test}{held_out}. The strongest correlation between one variable from each set is "
        f"{format_decimal(cca.largest_single, 3)} in size. The right variate explains "
        f"{format_percent(cca.left.redundancy[k])} of the left set’s variance, and the left "
        f"variate explains {format_percent(cca.right.redundancy[k])} of the right set’s (the "
        "redundancies)."
    )


def _loadings(name: str, side: VariableSet, k: int) -> Plot:
    """Of many variables, only those with the largest loadings fit."""
    shown = np.sort(np.argsort(-np.abs(side.loadings[:, k]), kind="stable")[:_MOST_NAMES])
    title = f"{name.capitalize()} loadings"
    if len(shown) < len(side.names):
        title += f" ({len(shown)} largest)"
    y = names_axis([shortened(side.names[j], 14) for j in shown], _MOST_NAMES)
    x = Axis("Loading", -1.1, 1.1, ticks=((-1, "−1"), (0, "0"), (1, "1")), fixed=True)
    return Plot(name, title, x, y, signed_bars(side.loadings[shown, k]))


def results(results: Results, cca: CanonicalCorrelations) -> Results:
    variates = {"left": cca.left.variates, "right": cca.right.variates}
    return results | {"largest_single_correlation": cca.largest_single, "variates": variates}
