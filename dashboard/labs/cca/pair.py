"""One pair of variates, and the loadings of the variables on them."""

import numpy as np

from ....engine import CanonicalCorrelations
from ....engine.demos import Population
from ....engine.results import VariableSet
from ...core.formatting import format_decimal, format_percent, p_is
from ...core.record import Results
from ...core.view import View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Levels, Plot, Segments
from ...shared.multivariate.plots import column_bars, count_axis, signed_bars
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
_MOST_NAMES, _MOST_BARS = 13, 30


def view(cca: CanonicalCorrelations, pair_index: int, scatter: Scatter, sizes_plot: Plot) -> View:
    k = pair_index
    plots = [
        scatter.plot("scatter", k + 1, scatter.reach(k + 1), keyed=True),
        sizes_plot,
        _loadings("left", cca.left, k),
        _loadings("right", cca.right, k),
    ]
    test = p_is(cca.wilks[k].p_value)
    if k < cca.count - 1:
        test += ", tested together with the later pairs"
    reading = (
        f"The canonical correlation of pair {k + 1} is {format_decimal(cca.correlations[k], 3)} "
        f"({test}). The strongest correlation between one variable from each set is "
        f"{format_decimal(cca.largest_single, 3)} in size. The right variate explains "
        f"{format_percent(cca.left.redundancy[k])} of the left set’s variance, and the left "
        f"variate explains {format_percent(cca.right.redundancy[k])} of the right set’s (the "
        "redundancies)."
    )
    return View(plots, _LAYOUT, reading, _FORMULA)


def sizes_plot(
    cca: CanonicalCorrelations, pair_index: int, population: Population | None = None
) -> Plot:
    r, k = cca.correlations[: max(_MOST_BARS, pair_index + 1)], pair_index
    at = np.arange(1, len(r) + 1)
    marks = [
        column_bars(theme.GUIDE, at, r),
        column_bars(theme.ESTIMATE, at[k], r[k]),
        Levels(theme.RIVAL, cca.largest_single, label="Best two single variables"),
    ]
    if population:
        true = population.canonical_correlations(len(cca.left.names))
        marks.append(Segments(theme.TRUTH, at - 0.46, true, at + 0.46, true, label="True value"))
    x, y = count_axis("Pair (tap to show)", len(r)), Axis("Correlation", -0.02, 1.03, fixed=True)
    return Plot("sizes", "Canonical correlations", x, y, marks, tap="pair")


def _loadings(name: str, side: VariableSet, k: int) -> Plot:
    y = names_axis([shortened(column, 14) for column in side.names], _MOST_NAMES)
    x = Axis("Loading", -1.1, 1.1, ticks=((-1, "−1"), (0, "0"), (1, "1")), fixed=True)
    return Plot(name, f"{name.capitalize()} loadings", x, y, signed_bars(side.loadings[:, k]))


def results(results: Results, cca: CanonicalCorrelations) -> Results:
    variates = {"left": cca.left.variates, "right": cca.right.variates}
    return results | {"largest_single_correlation": cca.largest_single, "variates": variates}
