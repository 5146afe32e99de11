"""The rows to which the others give the least density."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_significant, one_in
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Line, Plot, Points, Targets, limits
from .core import BESIDE_A_TABLE, JointCore
from .support import scale_note, support_said

_DEEPEST_DRAWN = 40

_FORMULA = (
    r"\mathrm{score}_i = \log \dfrac{1}{n - 1} "
    r"\displaystyle\sum_{j \ne i} N(\mathbf{x}_i;\, \mathbf{x}_j, H)"
)


@cached_on("result", "count")
def _lowest(lab: JointCore) -> engine.results.Anomalies:
    return lab.result.anomalies(lab.count)


def _draw(lab: JointCore) -> View:
    lowest = _lowest(lab)
    places, numbers = lab.cloud.values[lowest.used], lab.row_numbers(lowest.used).tolist()
    names = lab.table.row_names(lowest.given)
    picked = numbers.index(lab.row) if lab.row in numbers else 0
    # A far row stretches the axes only once it is asked for.
    x, y = lab.axes(*([places[picked]] if lab.row in numbers else []))
    edge = 0.025 * np.array([x.high - x.low, y.high - y.low])
    drawn = np.clip(places, (x.low, y.low) + edge, (x.high, y.high) - edge)
    off = (drawn != places).any(axis=1)
    marks = [
        lab.points,
        lab.contour_lines(),
        points_at(theme.NOTE, drawn[~off], size=5),
        points_at(theme.BEYOND, drawn[off], size=10, label="Off the plot" if off.any() else ""),
        points_at(theme.FLAGGED, drawn, size=12, label="Listed"),
        points_at(theme.PICKED, drawn[picked], size=20),
    ]
    targets = Targets(drawn[:, 0], drawn[:, 1], numbers)
    plot = Plot("plane", "Tap a ring", x, y, marks, tap="row", targets=targets)
    rows = [
        [
            Cell(shortened(name), hint=f"Row {row:,}"),
            *map(Cell, place),
            Cell(format_significant(score)),
        ]
        for row, name, place, score in zip(
            numbers, names, lab.listed(places), lowest.log_density, strict=True
        )
    ]
    picks = [str(row) for row in numbers]
    title = f"The {counted(len(rows), 'lowest row')}: click one"
    caption = "The rows of least leave-one-out density; the score is its natural logarithm"
    header = ["Row", *lab.headings(), "Score"]
    sheet = ResultTable("table", title, header, rows, (), "row", picks, picks[picked], caption)
    name = shortened(names[picked], 40)
    reading = (
        f"{name if lab.table.naming else f'Row {name}'} lies at {lab.said(places[picked])}. "
        f"The other rows give it {one_in(lowest.log_ratio[picked])} of the density that they give "
        "the median row. Its own bump is left out, since it would hide how alone the row is."
        f"{support_said(lab)}"
    )
    return View(
        [plot, _score_plot(lab, picked)],
        BESIDE_A_TABLE,
        reading,
        _FORMULA + scale_note(lab),
        [sheet],
    )


def _score_plot(lab: JointCore, picked: int) -> Plot:
    (ranks, scores), listed = lab.result.ranked_scores, _lowest(lab).log_density
    # One far row's score would flatten all the others, so such scores lie on the plot's floor.
    scores, listed = (np.maximum(s, scores[-1] - _DEEPEST_DRAWN) for s in (scores, listed))
    marks = [
        Line(theme.CRITERION, ranks, scores),
        Points(theme.MISSED, np.arange(len(listed)) + 1, listed, size=7),
        Points(theme.PICKED, picked + 1, listed[picked], size=13),
    ]
    y = Axis("Score", *limits(scores, scores[-1] - 1))
    x = Axis("Rank", *limits(ranks, log=True), "log")
    return Plot("corner", "All rows, lowest first", x, y, marks)


def _numbers(lab: JointCore) -> Mapping[str, object]:
    lowest = _lowest(lab)
    x, y = lab.cloud.values[lowest.used].T
    return {
        "anomalies": {
            "row": lab.row_numbers(lowest.used),
            "x": x,
            "y": y,
            "log_density": lowest.log_density,
            "log_ratio_to_median": lowest.log_ratio,
        }
    }


VIEW = NamedView(
    "Anomalies",
    "A row is odd where the others put little density, even if neither of its values is extreme.",
    ("count", "row"),
    _draw,
    _numbers,
    lambda lab: lab.surface.notices,
)
