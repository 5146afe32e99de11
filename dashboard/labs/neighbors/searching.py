"""One search in the plane, step by step."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import BallTree, Hashing, KdTree, Quantiser, SmallWorld
from ....engine.arrays import Floats
from ....engine.errors import counted
from ....engine.neighbors.approximate import MOST_TABLES
from ....engine.neighbors.walk import Step
from ....engine.results import NeighbourSearch, Standardised
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.settings import Amount, Choice, Count, StepCount
from ...core.view import Cell, ResultTable, SliderRange, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, from_zero, limits
from . import common
from .shapes import circles

TITLE = "Search"
LEAD = (
    "A nearest-neighbour search finds the k points closest to a query. A search index does this "
    "without computing every distance."
)
_FORMULAS = {
    "kd-tree": r"\text{prune a cell if } |q_j - \text{plane}| > r, \quad r = \text{the } "
    r"k\text{-th distance so far}",
    "ball-tree": r"\text{prune a ball if } \lVert q - \text{centre} \rVert - \text{radius} > r",
    "hashing": r"\text{bucket}(x) = \big(\operatorname{sign}\, a_b^\top (x - c_b)\big)_{b = 1, "
    r"\dots, \text{bits}}",
    "graph": r"\text{go to the linked point that is nearest to } q, \text{ until none is nearer}",
    "quantisation": r"\lVert q - x \rVert^2 \approx \textstyle\sum_m \lVert q_m - c_m(x) \rVert^2",
}
_ACTIONS = {
    "start": "has not examined any points",
    "visit": "examines the points in one leaf",
    "prune": "prunes a node that lies entirely outside the circle",
    "bucket": "examines the points in the same bucket as the query",
    "enter": "enters the graph at its top layer",
    "hop": "follows the long links of one point",
    "expand": "follows the links of one candidate in the lowest layer",
    "rank": "ranks all the points by the centres of their cells",
    "measure": "computes exact distances for points on the shortlist",
}
_LAYOUT = '"plane work" 1fr "plane table" fit-content(50%) / 3fr 2fr'
_PIECES = 2


def _query_setting(axis: str, default: float) -> Amount:
    return Amount(
        f"Query {axis}",
        f"The {axis} coordinate of the query, in standard deviations from the mean. You can also "
        "tap the plot to set it.",
        -100,
        100,
        default=default,
        section="more",
        follows=["data"],
        slider=lambda ends: SliderRange(*ends),
    )


SETTINGS = {
    "method": Choice(
        "Method",
        "The two trees always find the true nearest neighbours. The approximate methods may miss "
        "some.",
        {
            "kd-tree": "k-d tree",
            "ball-tree": "Ball tree",
            "hashing": "Hashing (approximate)",
            "graph": "Small-world graph (approximate)",
            "quantisation": "Product quantisation (approximate)",
        },
    ),
    "step": StepCount(
        "Search step",
        "The number of steps of the search that are shown.",
        0,
        10**5,
        follows=["data", "method", "query_x", "query_y"],
        slider=lambda last, done: SliderRange(0, last, done),
    ),
    "k": common.K,
    "leaf": common.LEAF,
    "bits": common.BITS,
    "tables": Count(
        "Hash tables",
        "The number of independent hash tables. More tables find more of the true neighbours, but "
        "take more work.",
        1,
        MOST_TABLES,
        log=True,
        default=3,
    ),
    "links": common.LINKS,
    "beam": Count(
        "Beam width",
        "The number of candidates that the graph search keeps. It always keeps at least k.",
        1,
        128,
        log=True,
        default=8,
    ),
    "codes": common.CODES,
    "shortlist": Count(
        "Shortlist size",
        "The number of points whose exact distances are computed. It is always at least k.",
        1,
        512,
        log=True,
        default=12,
    ),
    "query_x": _query_setting("x", 0.35),
    "query_y": _query_setting("y", 0.3),
}


def most_neighbours(points: Floats) -> int:
    return min(len(points), int(common.K.high))


def query(query_x: float, query_y: float) -> list[float]:
    """The query is given in standard deviations from the means."""
    return [query_x, query_y]


def hashing(points: Floats, bits: int) -> Hashing:
    return engine.Hashing(points, bits)


def graph(points: Floats, links: int) -> SmallWorld:
    return engine.SmallWorld(points, links)


def quantiser(points: Floats, codes: int) -> Quantiser:
    return engine.Quantiser(points, _PIECES, codes)


@switch
def search(method: str) -> Variant:
    searches: dict[str, Variant] = {
        "kd-tree": _by_cells,
        "ball-tree": _by_balls,
        "hashing": _by_hashes,
        "graph": _by_links,
        "quantisation": _by_codes,
    }
    return searches[method]


def _by_cells(kd_tree: KdTree, query: list[float], k: int) -> NeighbourSearch:
    return kd_tree.search(query, k)


def _by_balls(ball_tree: BallTree, query: list[float], k: int) -> NeighbourSearch:
    return ball_tree.search(query, k)


def _by_hashes(hashing: Hashing, query: list[float], k: int, tables: int) -> NeighbourSearch:
    return hashing.search(query, k, tables)


def _by_links(graph: SmallWorld, query: list[float], k: int, beam: int) -> NeighbourSearch:
    return graph.search(query, k, beam)


def _by_codes(quantiser: Quantiser, query: list[float], k: int, shortlist: int) -> NeighbourSearch:
    return quantiser.search(query, k, shortlist)


def exact(points: Floats, query: list[float], k: int) -> NeighbourSearch:
    return engine.brute_force(points, query, k)


def last(search: NeighbourSearch) -> int:
    return len(search.steps) - 1


def done(step: int | None, last: int) -> int:
    return last if step is None else min(step, last)


def steps(search: NeighbourSearch, done: int) -> Sequence[Step]:
    return search.steps[: done + 1]


def recall(search: NeighbourSearch, exact: NeighbourSearch, done: int) -> float:
    return search.recall(exact, done)


def view(
    plane_plot: Plot, work_plot: Plot, nearest_table: ResultTable, reading: str, method: str
) -> View:
    return View([plane_plot, work_plot], _LAYOUT, reading, _FORMULAS[method], [nearest_table])


def search_marks(points: Floats, steps: Sequence[Step], query: list[float], k: int) -> list[Mark]:
    measured, now = np.concatenate([step.measured for step in steps]), steps[-1]
    # The circle through the k-th nearest appears once there are k.
    radii = now.distances[k - 1 :]
    return [
        points_at(theme.ESTIMATE, points[measured], 5.5, label="Examined"),
        Line(theme.PROBE, *circles(np.tile(query, (len(radii), 1)), radii), label="Search radius"),
        points_at(theme.FLAGGED, points[now.rows], 10, label="Nearest"),
        points_at(theme.PROBE, query, 11, label="Query"),
    ]


def plane_plot(
    picture: list[Mark], backdrop: Points, search_marks: list[Mark], axes: list[Axis]
) -> Plot:
    (x, y), marks = axes, [*picture, backdrop, *search_marks]
    return Plot(
        "plane",
        "The search (tap to move the query)",
        x,
        y,
        marks,
        "query_x",
        square=True,
        tap_y="query_y",
    )


def work_plot(search: NeighbourSearch, done: int, points: Floats) -> Plot:
    work = [step.work for step in search.steps]
    marks = [
        Levels(theme.RIVAL, len(points), label="Brute force"),
        Line(theme.CRITERION, np.arange(len(work)), work),
        Points(theme.PROBE, done, work[done], size=10),
    ]
    x = Axis("Step (tap to set)", *limits(0, max(len(work) - 1, 5)))
    y = Axis("Distances computed", *from_zero(work, len(points)))
    return Plot("work", "Work so far", x, y, marks, "step")


def nearest_table(
    table: Table, plane: Standardised, steps: Sequence[Step], exact: NeighbourSearch, k: int
) -> ResultTable:
    names, distances = table.row_names(plane.given[steps[-1].rows]), steps[-1].distances
    rows = [
        [
            Cell(shortened(name), hint=name),
            Cell(format_decimal(distance, 3)),
            Cell(f"{rank:,}", "flagged" if rank > k else ""),
        ]
        for name, distance, rank in zip(names, distances, exact.ranks_of(distances), strict=True)
    ]
    rows += [[Cell("–")] * 3] * (k - len(rows))
    caption = f"The nearest points after {counted(len(steps) - 1, 'step')}, in standardised units"
    header = ["Row", "Distance", "True rank"]
    return ResultTable("table", "Nearest points so far", header, rows, caption=caption)


def reading(
    steps: Sequence[Step], last: int, recall: float, points: Floats, k: int, method: str
) -> str:
    done, now, measured = len(steps) - 1, steps[-1], sum(len(step.measured) for step in steps)
    found = f"{round(k * recall)} of the {k} true nearest neighbours"
    if k == 1:
        found = "the true nearest neighbour" if recall else "no true nearest neighbour"
    sentences = [
        "" if done == last else f"At step {done}, the search {_ACTIONS[now.action]}.",
        f"{'The search' if done == last else 'It'} has found {found} by examining "
        f"{counted(measured, 'point')}. A brute-force search examines all {len(points):,}.",
    ]
    if method == "hashing" and done:
        sentences.append(
            f"Each random line counts as one more distance, so the work is {now.work:,.0f}."
        )
    if method == "quantisation" and done == last:
        sentences.append(
            "Ranking the rounded points saves work only with many columns, as the Recall tab shows."
        )
    elif done == last:
        sentences.append("Press Play to watch each step.")
    return paragraph(*sentences)


def results(
    table: Table,
    plane: Standardised,
    search: NeighbourSearch,
    exact: NeighbourSearch,
    done: int,
    recall: float,
) -> Results:
    found = search.steps[done]
    return {
        "neighbors": table.row_numbers(plane.given[found.rows]),
        "distances": found.distances,
        "true_ranks": exact.ranks_of(found.distances),
        "work": found.work,
        "brute_force": exact.last.work,
        "recall": recall,
        "steps": [{"action": s.action, "measured": len(s.measured)} for s in search.steps[1:]],
    }


def effort_text(method: str, k: int, tables: int, beam: int, shortlist: int) -> str:
    return {
        "hashing": f"used {counted(tables, 'table')}",
        "graph": f"kept a beam of {counted(max(beam, k), 'candidate')}",
        "quantisation": f"computed exact distances for a shortlist of up to {max(shortlist, k)}",
    }.get(method, "")


def index_text(method: str, leaf: int, bits: int, links: int, codes: int, effort_text: str) -> str:
    if index := common.describe_indexes(bits, links, _PIECES, codes).get(method):
        return f"by {index}. This approximate search {effort_text}, and its index had a fixed seed"
    return (
        f"in a {common.KD_TREE if method == 'kd-tree' else common.BALL_TREE}, down to leaves of at "
        f"most {leaf} points. This exact search was depth-first. It visited the nearer side of "
        "each split first, and pruned nodes that could not contain a nearer point"
    )


def methods(
    methods: str, query: list[float], k: int, method: str, index_text: str, done: int, last: int
) -> str:
    point = f"({query[0]:g}, {query[1]:g})".replace("-", "−")
    return paragraph(
        methods,
        f"The query was the point {point} on that scale, and its nearest points, with k = {k}, "
        "were "
        f"found {index_text}.",
        f"It was stopped after {done:,} of its {counted(last, 'step')}." if done < last else "",
        "Ties in distance were broken in favour of the earlier row. The result was checked against "
        "a brute-force search of the indexed points.",
        common.describe_measures([method]),
    )


def exports(search: NeighbourSearch, exact: NeighbourSearch) -> list[ExportedTable]:
    numbers = range(len(search.steps))
    columns: Columns = [
        ("Step", numbers),
        ("Action", [step.action for step in search.steps]),
        ("Points examined", [len(step.measured) for step in search.steps]),
        ("Work so far", [step.work for step in search.steps]),
        ("Recall so far", [search.recall(exact, number) for number in numbers]),
    ]
    return [ExportedTable("steps", "Every step of the search", columns)]


def point_values(steps: Sequence[Step], exact: NeighbourSearch) -> RowValues:
    measured, found = np.full((2, len(exact.known)), np.nan)
    for number, step in enumerate(steps):
        measured[step.measured] = number
    found[steps[-1].rows] = np.arange(len(steps[-1].rows)) + 1
    return {
        "Distance to the query": exact.known,
        "True rank": exact.ranks_of(exact.known),
        "Examined at step": measured,
        "Found as neighbour": found,
    }
