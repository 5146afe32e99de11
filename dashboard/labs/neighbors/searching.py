"""One search in the plane, step by step."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.errors import counted
from ....engine.neighbors.experiments import Approximate
from ....engine.results import NeighbourSearch
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, SliderRange, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Levels, Line, Plot, Points, from_zero, limits
from ...shared.multivariate.brushing import row_names
from .core import PLANE, NeighborsCore, circles
from .pictures import PICTURES

_OWN = {
    "kd-tree": ("leaf",),
    "ball-tree": ("leaf",),
    "hashing": ("bits", "tables"),
    "graph": ("links", "beam"),
    "quantisation": ("codes", "shortlist"),
}
_ALL = tuple(dict.fromkeys(name for names in _OWN.values() for name in names))
_FORMULAS = {
    "kd-tree": (
        r"\text{prune a cell if } |q_j - \text{plane}| > r, \quad r = \text{the } k\text{-th "
        r"distance so far}"
    ),
    "ball-tree": r"\text{prune a ball if } \lVert q - \text{centre} \rVert - \text{radius} > r",
    "hashing": (
        r"\text{bucket}(x) = \big(\operatorname{sign}\, a_b^\top (x - c_b)\big)_{b = 1, "
        r"\dots, \text{bits}}"
    ),
    "graph": r"\text{go to the linked row that is nearest to } q, \text{ until none is nearer}",
    "quantisation": r"\lVert q - x \rVert^2 \approx \textstyle\sum_m \lVert q_m - c_m(x) \rVert^2",
}
_MOVES = {
    "start": "Nothing is measured yet",
    "visit": "It measures the rows of a leaf",
    "prune": "It prunes a node that lies wholly outside the circle",
    "bucket": "It measures the rows that share the query’s bucket",
    "enter": "It enters the graph at the top layer",
    "hop": "It tries a row’s long links",
    "expand": "It tries a candidate’s links in the lowest layer",
    "rank": "It ranks all the rows by their cells’ centres",
    "measure": "It measures the best of those exactly",
}
_LAYOUT = '"plane work" 1fr "plane table" fit-content(50%) / 3fr 2fr'


def unused(lab: NeighborsCore) -> set[str]:
    return set(_ALL) - set(_OWN[lab.method])


@cached_on("plane", "method", "leaf", "bits", "links", "codes")
def _index(lab: NeighborsCore) -> engine.Tree | Approximate:
    match lab.method:
        case "hashing":
            return engine.Hashing(lab.plane.points, lab.bits)
        case "graph":
            return engine.SmallWorld(lab.plane.points, lab.links)
        case "quantisation":
            return engine.Quantiser(lab.plane.points, 2, lab.codes)
    return lab.kd_tree if lab.method == "kd-tree" else lab.ball_tree


@cached_on("plane", "method", "k", "query_x", "query_y", *_ALL)
def walks_of(lab: NeighborsCore) -> tuple[NeighbourSearch, NeighbourSearch]:
    """The method's, and that of brute force."""
    index, query = _index(lab), [lab.query_x, lab.query_y]
    exact = engine.brute_force(index.points, query, lab.k)
    if isinstance(index, engine.Tree):
        return index.search(query, lab.k), exact
    return index.search(query, lab.k, getattr(lab, _OWN[lab.method][1])), exact


def steps_done(lab: NeighborsCore) -> int:
    last = len(walks_of(lab)[0].steps) - 1
    return last if lab.step is None else min(int(lab.step), last)


def dials(lab: NeighborsCore) -> Mapping[str, SliderRange]:
    query = dict.fromkeys(["query_x", "query_y"], SliderRange(*lab.ends))
    return {"step": SliderRange(0, len(walks_of(lab)[0].steps) - 1, steps_done(lab)), **query}


def _draw(lab: NeighborsCore) -> View:
    (walk, exact), done, points = walks_of(lab), steps_done(lab), lab.plane.points
    steps, now = walk.steps[: done + 1], walk.steps[done]
    measured = np.concatenate([step.measured for step in steps])
    reach = now.distances[-1:] if len(now.rows) == lab.k else np.empty(0)
    marks = [
        *PICTURES[lab.method](lab, _index(lab), steps),
        lab.backdrop,
        points_at(theme.ESTIMATE, points[measured], 5.5, label="Measured"),
        Line(theme.PROBE, *circles(walk.query[None][: len(reach)], reach)),
        points_at(theme.FLAGGED, points[now.rows], 10, label="Nearest"),
        points_at(theme.PROBE, walk.query, 11, label="Query"),
    ]
    x, y = lab.axes()
    plane = Plot("plane", "Tap a query", x, y, marks, "query_x", square=True, tap_y="query_y")
    finished = done == len(walk.steps) - 1
    reading = "The search is over" if finished else f"Step {done}: {_MOVES[now.action].lower()}"
    reading += (
        f". It has measured {counted(len(measured), 'row')}, where brute force measures "
        f"{len(points):,}, and has found {round(lab.k * walk.recall(exact, done))} of the "
        f"{lab.k} truly nearest."
    )
    if lab.method == "hashing" and done:
        reading += f" Each line costs as much as a distance, so the work is {now.work:,.0f}."
    if lab.method == "quantisation" and finished:
        reading += " Its lookups are cheap only when a piece has many columns: see Recall."
    elif finished:
        reading += " Press Play to watch it."
    return View([plane, _work(lab)], _LAYOUT, reading, _FORMULAS[lab.method], [_sheet(lab)])


def _work(lab: NeighborsCore) -> Plot:
    work, done = [step.work for step in walks_of(lab)[0].steps], steps_done(lab)
    marks = [
        Levels(theme.RIVAL, len(lab.plane.points), label="Brute force"),
        Line(theme.CRITERION, np.arange(len(work)), work),
        Points(theme.PROBE, done, work[done], size=10),
    ]
    x = Axis("Step (tap to go there)", *limits(0, max(len(work) - 1, 5)))
    y = Axis("Work, in distances", *from_zero(work, len(lab.plane.points)))
    return Plot("work", "Work so far", x, y, marks, "step")


def _sheet(lab: NeighborsCore) -> ResultTable:
    walk, exact = walks_of(lab)
    now = walk.steps[steps_done(lab)]
    names = row_names(lab.table, lab.plane.rows, lab.plane.used[now.rows])
    ranks = exact.ranks_of(now.distances)
    rows = [
        [
            Cell(shortened(name), hint=name),
            Cell(format_decimal(away, 3)),
            Cell(f"{rank:,}", "flagged" * bool(rank > lab.k)),
        ]
        for name, away, rank in zip(names, now.distances, ranks, strict=True)
    ]
    rows += [[Cell("–")] * 3] * (lab.k - len(rows))
    caption = f"The nearest rows found in {counted(steps_done(lab), 'step')}, with distances in sds"
    header = ["Row", "Distance", "True rank"]
    return ResultTable("table", "The nearest so far", header, rows, caption=caption)


def _numbers(lab: NeighborsCore) -> Mapping[str, object]:
    (walk, exact), done = walks_of(lab), steps_done(lab)
    now = walk.steps[done]
    return {
        "neighbors": lab.table.row_numbers(lab.plane.given[now.rows]),
        "distances": now.distances,
        "true_ranks": exact.ranks_of(now.distances),
        "work": now.work,
        "brute_force": exact.last.work,
        "recall": walk.recall(exact, done),
        "steps": [
            {"action": step.action, "measured": len(step.measured)} for step in walk.steps[1:]
        ],
    }


VIEW = NamedView(
    "A search",
    "To find the nearest rows, an index measures a few and rules out the rest.",
    (*PLANE, "method", "step", "k", "query_x", "query_y", *_ALL),
    _draw,
    _numbers,
    NeighborsCore.plane_notices,
)
