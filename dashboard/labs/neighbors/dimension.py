"""Why trees stop helping: the same search, in ever more dimensions."""

from functools import lru_cache

from .... import engine
from ....engine.demos import TreeCost
from ....engine.neighbors.experiments import BINNED_ROWS, LEAF_SIZE
from ....engine.progress import tracked
from ....engine.results import RowsUsed
from ...core.formatting import format_decimal, format_percent
from ...core.record import ExportedTable, Results
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Mark, Plot, Points, Rules, from_zero
from . import common

TITLE = "Search cost"
LEAD = (
    "Trees stop helping in many dimensions. Even the nearest point is then far from the query, so "
    "few cells can be pruned."
)
SETTINGS = {"dimensions": common.DIMENSIONS, "intrinsic": common.INTRINSIC}
_FORMULA = (
    r"\dfrac{\text{farthest} - \text{nearest}}{\text{nearest}} \to 0 \quad \text{as } d \to \infty"
)
_LAYOUT = '"examined planes" 1fr "ends distances" 1fr / 1fr 1fr'
_ROWS, _QUERIES = 20_000, 100
_MEASURES = {
    "kd_share": "Share examined, k-d tree",
    "ball_share": "Share examined, ball tree",
    "crossed": "Share of splits crossed",
    "nearest": "Nearest over mean distance",
    "farthest": "Farthest over mean distance",
}


def rows() -> RowsUsed:
    return common.simulated_rows(_ROWS)


@lru_cache(maxsize=512)  # it depends on nobody's data, so all visitors share it
def _tree_cost(dimensions: int, intrinsic: int) -> TreeCost:
    return engine.tree_cost(*engine.uniform_cloud(_ROWS, _QUERIES, dimensions, intrinsic))


def costs(dimensions: int, intrinsic: int) -> dict[int, TreeCost]:
    every = tracked(sorted({1, 2, 3, 5, 7, 10, 14, 20, dimensions}), "Searching in each dimension")
    return {d: _tree_cost(d, min(d, intrinsic)) for d in every}


def cost(costs: dict[int, TreeCost], dimensions: int) -> TreeCost:
    return costs[dimensions]


def curve(costs: dict[int, TreeCost]) -> dict[str, list[float]]:
    measures = {name: [getattr(each, name) for each in costs.values()] for name in _MEASURES}
    return {"dimensions": list(costs), **measures}


def view(curve_plots: list[Plot], cost: TreeCost, dimensions: int, intrinsic: int) -> View:
    marks = [
        Bars(theme.SHUFFLED, cost.edges[:-1], 0, cost.edges[1:], cost.shares),
        Rules(theme.ESTIMATE, cost.nearest, label="Nearest"),
        Rules(theme.RIVAL, cost.farthest, label="Farthest"),
    ]
    x = Axis("Distance ÷ mean distance", 0, 3, fixed=True)
    y = Axis("Share of points", *from_zero(cost.shares), "percent")
    histogram = Plot("distances", f"Distances from the query at d = {dimensions}", x, y, marks)
    filled = "The points fill every dimension."
    if intrinsic < dimensions:
        filled = f"The cost depends mainly on the intrinsic dimension, which is {intrinsic}."
    reading = (
        f"At d = {dimensions}, the k-d tree examines {format_percent(cost.kd_share)} of the "
        f"{_ROWS:,} points to find the nearest one, and the ball tree examines "
        f"{format_percent(cost.ball_share)}. The nearest point lies at "
        f"{format_decimal(cost.nearest)} times the mean distance from the query. {filled}"
    )
    return View([*curve_plots, histogram], _LAYOUT, reading, _FORMULA)


def curve_plots(curve: dict[str, list[float]], dimensions: int) -> list[Plot]:
    at = curve["dimensions"]

    def plot(name: str, title: str, y: Axis, **lines: tuple[theme.Role, str]) -> Plot:
        marks: list[Mark] = [Rules(theme.PROBE, dimensions)]
        for measure, (role, label) in lines.items():
            marks.append(Line(role, at, curve[measure], label=label))
            marks.append(Points(role, at, curve[measure], size=6))
        return Plot(name, title, common.dimension_axis(int(at[-1])), y, marks, "dimensions")

    of_rows = Axis("Share of points", -0.03, 1.05, "percent", fixed=True)
    of_cuts = Axis("Share of splits", -0.03, 1.05, "percent", fixed=True)
    ratios = Axis("Distance ÷ mean", -0.05, 2.5, fixed=True)
    kd, ball = (theme.group(0), "k-d tree"), (theme.group(1), "Ball tree")
    farthest, nearest = (theme.RIVAL, "Farthest"), (theme.ESTIMATE, "Nearest")
    return [
        plot("examined", "Points examined", of_rows, kd_share=kd, ball_share=ball),
        plot("planes", "Splits with both sides searched (k-d tree)", of_cuts, crossed=(kd[0], "")),
        plot("ends", "Nearest and farthest point", ratios, farthest=farthest, nearest=nearest),
    ]


def results(cost: TreeCost, curve: dict[str, list[float]]) -> Results:
    return {name: getattr(cost, name) for name in _MEASURES} | {"curve": curve}


def methods(costs: dict[int, TreeCost], intrinsic: int) -> str:
    return (
        f"{common.describe_cube(_ROWS, _QUERIES, list(costs), intrinsic)} Each query’s nearest "
        f"point, by Euclidean distance, was found with a {common.KD_TREE}, and with a "
        f"{common.BALL_TREE}. Leaves held at most {LEAF_SIZE} points. A point counted as examined "
        "if its distance was computed. A split on the path to the query’s leaf in the k-d tree "
        "counted as crossed if it was nearer than the nearest point. Distances were divided by the "
        "query’s mean distance to all points, and all figures are means over the queries."
    )


def exports(curve: dict[str, list[float]], cost: TreeCost, dimensions: int) -> list[ExportedTable]:
    by_dimension = list(zip(["Dimensions", *_MEASURES.values()], curve.values(), strict=True))
    bins = [("From", cost.edges[:-1]), ("To", cost.edges[1:]), ("Share", cost.shares)]
    title = (
        f"Distances to {BINNED_ROWS:,} of the points, in mean distances up to {cost.edges[-1]:g}, "
        f"at d = {dimensions}"
    )
    return [
        ExportedTable("costs", "The search for the nearest point, by dimension", by_dimension),
        ExportedTable("distances", title, bins),
    ]
