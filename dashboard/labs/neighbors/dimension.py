"""Why trees stop helping: the same search, in ever more dimensions."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from .... import engine
from ....engine.demos import TreeCost
from ....engine.progress import tracked
from ...core.formatting import format_decimal, format_percent
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Mark, Plot, Points, Rules, from_zero
from .axes import dimension_axis
from .core import NeighborsCore

ROWS, QUERIES = 20_000, 100
FIELDS = {
    "kd_share": "Share measured, k-d tree",
    "ball_share": "Share measured, ball tree",
    "crossed": "Share of cuts crossed",
    "nearest": "Nearest over mean distance",
    "farthest": "Farthest over mean distance",
}
_SWEPT = (1, 2, 3, 5, 7, 10, 14, 20)
_FORMULA = (
    r"\dfrac{\text{farthest} - \text{nearest}}{\text{nearest}} \to 0 \quad \text{as } d \to \infty"
)
_LAYOUT = '"examined planes" 1fr "ends distances" 1fr / 1fr 1fr'


@lru_cache(maxsize=512)
def _cost(dimensions: int, intrinsic: int) -> TreeCost:
    """It depends on nobody's data, so all visitors share it."""
    return engine.tree_cost(*engine.uniform_cloud(ROWS, QUERIES, dimensions, intrinsic))


def costs_of(lab: NeighborsCore) -> dict[int, TreeCost]:
    wanted = tracked(sorted({*_SWEPT, lab.dimensions}), "Searching in each dimension")
    return {d: _cost(d, min(d, lab.intrinsic)) for d in wanted}


def _draw(lab: NeighborsCore) -> View:
    costs = costs_of(lab)
    now, at = costs[lab.dimensions], list(costs)

    def against(name: str, title: str, y: Axis, *lines: tuple[theme.Role, str, str]) -> Plot:
        marks: list[Mark] = [Rules(theme.PROBE, lab.dimensions)]
        for role, field, label in lines:
            heights = [getattr(cost, field) for cost in costs.values()]
            marks += [Line(role, at, heights, label=label), Points(role, at, heights, size=6)]
        return Plot(name, title, dimension_axis(at[-1]), y, marks, "dimensions")

    def shares(label: str) -> Axis:
        return Axis(label, -0.03, 1.05, "percent", fixed=True)

    first, second = theme.group(0), theme.group(1)
    bars = Bars(theme.SHUFFLED, now.edges[:-1], 0, now.edges[1:], now.shares)
    plots = [
        against(
            "examined",
            "Rows measured",
            shares("Of all rows"),
            (first, "kd_share", "k-d tree"),
            (second, "ball_share", "Ball tree"),
        ),
        against(
            "planes",
            "Cuts whose far side must be searched",
            shares("Of the cuts passed"),
            (first, "crossed", ""),
        ),
        against(
            "ends",
            "The distances close in",
            Axis("Times the mean", -0.05, 2.5, fixed=True),
            (theme.RIVAL, "farthest", "Farthest"),
            (theme.ESTIMATE, "nearest", "Nearest"),
        ),
        Plot(
            "distances",
            f"All distances, at d = {lab.dimensions}",
            Axis("Times the mean distance", 0, 3, fixed=True),
            Axis("Share", *from_zero(now.shares), "percent"),
            [
                bars,
                Rules(theme.ESTIMATE, now.nearest, label="Nearest"),
                Rules(theme.RIVAL, now.farthest, label="Farthest"),
            ],
        ),
    ]
    reading = (
        f"At d = {lab.dimensions}, to find the nearest row the k-d tree measures "
        f"{format_percent(now.kd_share)} of the rows and the ball tree {format_percent(now.ball_share)}. The "
        f"nearest lies at {format_decimal(now.nearest)} of the mean distance. "
    )
    if lab.intrinsic < lab.dimensions:
        reading += f"The rows fill only {lab.intrinsic} of the dimensions, and that is what counts."
    else:
        reading += "The rows fill every dimension."
    return View(plots, _LAYOUT, reading, _FORMULA)


def _numbers(lab: NeighborsCore) -> Mapping[str, object]:
    costs = costs_of(lab)
    curve = {field: np.array([getattr(cost, field) for cost in costs.values()]) for field in FIELDS}
    now = {field: getattr(costs[lab.dimensions], field) for field in FIELDS}
    return {**now, "curve": {"dimensions": list(costs), **curve}}


VIEW = NamedView(
    "Dimension",
    "As dimensions are added, the ball around a query crosses most cuts, and little is ruled out.",
    ("dimensions", "intrinsic"),
    _draw,
    _numbers,
)
