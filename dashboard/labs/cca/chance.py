"""What the same analysis finds once one set's rows are shuffled."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import point_look, points_at, rows_label
from ...plots.marks import Axis, Bars, Line, Plot, Points, Rules, from_zero
from ...shared.multivariate.plots import count_axis
from .core import CcaCore

_FORMULA = r"p = \dfrac{1 + \#\{\text{shuffles with } r_1^* \ge r_1\}}{1 + \text{shuffles}}"
_LAYOUT = '"null null" 1fr "ranks example" 1.1fr / 1fr 1fr'
_BINS, _REACH = 24, 3.5


@cached_on("result")
def shuffled(lab: CcaCore) -> engine.results.PermutationTest:
    return engine.shuffles(lab.result)


def _draw(lab: CcaCore) -> View:
    null, result = shuffled(lab), lab.result
    is_beyond = result.correlations[0] > null.correlations[:, 0].max()
    floor = ", the least that so many shuffles can give" if is_beyond else ""
    reading = (
        f"In {len(null.correlations)} shuffles, the first correlation is typically "
        f"{format_decimal(null.quantile(0.5)[0])}, and passes {format_decimal(null.quantile(0.95)[0])} one time "
        f"in twenty. The real {format_decimal(result.correlations[0])} has p = "
        f"{format_decimal(null.p_value, 3)}{floor}. Fewer rows, or more columns, let chance reach higher."
    )
    return View([_null(lab), _ranks(lab), _example(lab)], _LAYOUT, reading, _FORMULA)


def _null(lab: CcaCore) -> Plot:
    null, real = shuffled(lab), lab.result.correlations[0]
    first = null.correlations[:, 0]
    counts, edges = np.histogram(first, _BINS, (first.min() - 1e-3, first.max() + 1e-3))
    marks = [
        Bars(theme.SHUFFLED, edges[:-1], 0, edges[1:], counts, label="Shuffled"),
        Rules(theme.AUTOMATIC[1], null.quantile(0.95)[0], label="95% of them"),
        Rules(theme.ESTIMATE, real, label="Real"),
    ]
    x = Axis("First canonical correlation", 0, 1.02, fixed=True)
    return Plot("null", "What chance gives", x, Axis("Shuffles", *from_zero(counts)), marks)


def _ranks(lab: CcaCore) -> Plot:
    null, real = shuffled(lab), lab.result.correlations
    at = np.arange(1, len(real) + 1)
    low, high = null.quantile(0.05), null.quantile(0.95)
    marks = [
        Bars(theme.SHUFFLED, at - 0.2, low, at + 0.2, high, label="Shuffled, 5 to 95%"),
        Line(theme.POSITIVE, at, real),
        Points(theme.ESTIMATE, at, real, size=10, label="Real"),
    ]
    y = Axis("r", -0.03, 1.04, fixed=True)
    return Plot("ranks", "Every pair", count_axis("Pair", len(real)), y, marks)


def _example(lab: CcaCore) -> Plot:
    null, r = shuffled(lab), shuffled(lab).example_correlation
    label = rows_label(len(null.example)).replace("Data", "Rows")
    marks = [
        points_at(theme.DATA, null.example[lab.drawn], *point_look(len(lab.drawn)), label=label),
        Line(theme.RIVAL, [-_REACH, _REACH], [-r * _REACH, r * _REACH]),
    ]
    x, y = (Axis(f"{side} variate 1", -_REACH, _REACH) for side in ("Left", "Right"))
    return Plot("example", f"A typical shuffle: r = {format_decimal(r)} from nothing", x, y, marks)


def _numbers(lab: CcaCore) -> Mapping[str, object]:
    null = shuffled(lab)
    quantiles = {"median": null.quantile(0.5), "95th_percentile": null.quantile(0.95)}
    return {"shuffles": {"count": len(null.correlations), "p_value": null.p_value, **quantiles}}


VIEW = NamedView(
    "By chance",
    "The weights are chosen to make r large, so it is never zero, even for sets that share "
    "nothing.",
    (),
    _draw,
    _numbers,
)
