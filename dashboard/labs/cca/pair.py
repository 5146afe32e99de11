"""One pair of variates, and the columns that make it."""

from collections.abc import Mapping

import numpy as np

from ....engine.results import VariableSet
from ...core.formatting import format_decimal, format_percent, p_is
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Bars, Levels, Plot, Segments
from ...shared.multivariate.plots import count_axis, signed_bars
from .core import SCATTER, CcaCore

_FORMULA = (
    r"r_k = \max_{a,\,b}\ \mathrm{cor}(Xa,\, Yb), \quad "
    r"\text{uncorrelated with the pairs before}"
)
_LAYOUT = '"scatter sizes sizes" 1fr "scatter left right" 1.15fr / 2fr 1fr 1fr'
_MOST_NAMES, _MOST_BARS = 13, 30


def _draw(lab: CcaCore) -> View:
    result, k = lab.result, lab.shown
    plots = [
        lab.scatter("scatter", k + 1, lab.reach(k + 1), keyed=True),
        _sizes(lab),
        _loadings("left", result.left, k),
        _loadings("right", result.right, k),
    ]
    test = result.wilks[k]
    reading = (
        f"Pair {k + 1} has r = {format_decimal(result.correlations[k], 3)} ({p_is(test.p_value)}"
        f"{'' if k == result.count - 1 else ', tested with the later pairs'}). "
        "Single columns of the two sets correlate by at most "
        f"{format_decimal(result.largest_single, 3)}. The right variate "
        f"explains {format_percent(result.left.redundancy[k])} of the left set’s variance, and the left "
        f"variate {format_percent(result.right.redundancy[k])} of the right set’s."
    )
    return View(plots, _LAYOUT, reading, _FORMULA)


def _sizes(lab: CcaCore) -> Plot:
    r, k = lab.result.correlations[: max(_MOST_BARS, lab.pair)], lab.shown
    at = np.arange(1, len(r) + 1)
    marks = [
        Bars(theme.GUIDE, at - 0.36, 0, at + 0.36, r),
        Bars(theme.ESTIMATE, at[k] - 0.36, 0, at[k] + 0.36, r[k]),
        Levels(theme.RIVAL, lab.result.largest_single, label="Best two columns"),
    ]
    if truth := lab.population([*lab.left, *lab.right]):
        true = truth.canonical_correlations(len(lab.left))
        marks.append(Segments(theme.TRUTH, at - 0.46, true, at + 0.46, true, label="Truth"))
    x, y = count_axis("Pair (tap to show)", len(r)), Axis("r", -0.02, 1.03, fixed=True)
    return Plot("sizes", "Canonical correlations", x, y, marks, tap="pair")


def _loadings(name: str, side: VariableSet, k: int) -> Plot:
    y = names_axis([shortened(column, 14) for column in side.names], _MOST_NAMES)
    x = Axis("r with its variate", -1.1, 1.1, ticks=((-1, "−1"), (0, "0"), (1, "1")), fixed=True)
    return Plot(name, f"{name.capitalize()} loadings", x, y, signed_bars(side.loadings[:, k]))


def _numbers(lab: CcaCore) -> Mapping[str, object]:
    result = lab.result
    variates = {"left": result.left.variates, "right": result.right.variates}
    return {"largest_single_correlation": result.largest_single, "variates": variates}


VIEW = NamedView(
    "A pair",
    "Weight each set’s columns so that the two sums agree as well as they can, and then do it "
    "again.",
    ("pair", *SCATTER),
    _draw,
    _numbers,
)
