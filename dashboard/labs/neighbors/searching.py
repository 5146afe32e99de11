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

TITLE = "A search"
LEAD = "To find the nearest rows, an index measures a few and rules out the rest."
_FORMULAS = {
    "kd-tree": r"\text{prune a cell if } |q_j - \text{plane}| > r, \quad r = \text{the } "
    r"k\text{-th distance so far}",
    "ball-tree": r"\text{prune a ball if } \lVert q - \text{centre} \rVert - \text{radius} > r",
    "hashing": r"\text{bucket}(x) = \big(\operatorname{sign}\, a_b^\top (x - c_b)\big)_{b = 1, "
    r"\dots, \text{bits}}",
    "graph": r"\text{go to the linked row that is nearest to } q, \text{ until none is nearer}",
    "quantisation": r"\lVert q - x \rVert^2 \approx \textstyle\sum_m \lVert q_m - c_m(x) \rVert^2",
}
_ACTIONS = {
    "start": "nothing is measured yet",
    "visit": "it measures the rows of a leaf",
    "prune": "it prunes a node that lies wholly outside the circle",
    "bucket": "it measures the rows that share the query’s bucket",
    "enter": "it enters the graph at the top layer",
    "hop": "it tries a row’s long links",
    "expand": "it tries a candidate’s links in the lowest layer",
    "rank": "it ranks all the rows by their cells’ centres",
    "measure": "it measures the best of those exactly",
}
_LAYOUT = '"plane work" 1fr "plane table" fit-content(50%) / 3fr 2fr'
_PIECES = 2


def _query_setting(axis: str, default: float) -> Amount:
    return Amount(
        f"Query {axis}",
        f"The query's {axis}, in sds from the mean. A tap on the plot sets it.",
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
        "The two trees are exact. The others may miss a neighbour.",
        {
            "kd-tree": "k-d tree",
            "ball-tree": "Ball tree",
            "hashing": "Hashing (approximate)",
            "graph": "Small-world graph (approximate)",
            "quantisation": "Product quantisation (approximate)",
        },
    ),
    "step": StepCount(
        "Steps",
        "How far the search has come.",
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
        "Each gives another chance.",
        1,
        MOST_TABLES,
        log=True,
        default=3,
    ),
    "links": common.LINKS,
    "beam": Count(
        "Beam", "The candidates that the search keeps; at least k.", 1, 128, log=True, default=8
    ),
    "codes": common.CODES,
    "shortlist": Count(
        "Shortlist", "The rows that are measured exactly; at least k.", 1, 512, log=True, default=12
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
        points_at(theme.ESTIMATE, points[measured], 5.5, label="Measured"),
        Line(theme.PROBE, *circles(np.tile(query, (len(radii), 1)), radii)),
        points_at(theme.FLAGGED, points[now.rows], 10, label="Nearest"),
        points_at(theme.PROBE, query, 11, label="Query"),
    ]


def plane_plot(
    picture: list[Mark], backdrop: Points, search_marks: list[Mark], axes: list[Axis]
) -> Plot:
    (x, y), marks = axes, [*picture, backdrop, *search_marks]
    return Plot("plane", "Tap a query", x, y, marks, "query_x", square=True, tap_y="query_y")


def work_plot(search: NeighbourSearch, done: int, points: Floats) -> Plot:
    work = [step.work for step in search.steps]
    marks = [
        Levels(theme.RIVAL, len(points), label="Brute force"),
        Line(theme.CRITERION, np.arange(len(work)), work),
        Points(theme.PROBE, done, work[done], size=10),
    ]
    x = Axis("Step (tap to go there)", *limits(0, max(len(work) - 1, 5)))
    y = Axis("Work, in distances", *from_zero(work, len(points)))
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
    caption = f"The nearest rows found in {counted(len(steps) - 1, 'step')}, with distances in sds"
    header = ["Row", "Distance", "True rank"]
    return ResultTable("table", "The nearest so far", header, rows, caption=caption)


def reading(
    steps: Sequence[Step], last: int, recall: float, points: Floats, k: int, method: str
) -> str:
    done, now, measured = len(steps) - 1, steps[-1], sum(len(step.measured) for step in steps)
    sentences = [
        "The search is over." if done == last else f"Step {done}: {_ACTIONS[now.action]}.",
        f"It has measured {counted(measured, 'row')}, where brute force measures {len(points):,}, "
        f"and has found {round(k * recall)} of the {k} truly nearest.",
    ]
    if method == "hashing" and done:
        sentences.append(f"Each line costs as much as a distance, so the work is {now.work:,.0f}.")
    if method == "quantisation" and done == last:
        sentences.append("Its lookups are cheap only when a piece has many columns: see Recall.")
    elif done == last:
        sentences.append("Press Play to watch it.")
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
        "quantisation": f"measured a shortlist of up to {max(shortlist, k)} exactly",
    }.get(method, "")


def index_text(method: str, leaf: int, bits: int, links: int, codes: int, effort_text: str) -> str:
    if index := common.describe_indexes(bits, links, _PIECES, codes).get(method):
        return f"by {index}. This approximate search {effort_text}, and its index had a fixed seed"
    return (
        f"in a {common.KD_TREE if method == 'kd-tree' else common.BALL_TREE}, down to leaves of at "
        f"most {leaf} rows. This exact search went depth first, the nearer side first, and skipped "
        "nodes that could hold no nearer row"
    )


def methods(
    methods: str, query: list[float], k: int, method: str, index_text: str, done: int, last: int
) -> str:
    point = f"({query[0]:g}, {query[1]:g})".replace("-", "−")
    return paragraph(
        methods,
        f"The query was the point {point} on that scale, and its nearest rows, with k = {k}, were "
        f"sought {index_text}.",
        f"It was stopped after {done:,} of its {counted(last, 'step')}." if done < last else "",
        "Of equally near rows, the earlier won. The result was checked against a search of every "
        "indexed row.",
        common.describe_measures([method]),
    )


def exports(search: NeighbourSearch, exact: NeighbourSearch) -> list[ExportedTable]:
    numbers = range(len(search.steps))
    columns: Columns = [
        ("Step", numbers),
        ("Action", [step.action for step in search.steps]),
        ("Rows measured", [len(step.measured) for step in search.steps]),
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
        "Measured at step": measured,
        "Found as neighbour": found,
    }
