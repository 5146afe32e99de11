"""The neighbours lab's analysis, as statements for a script."""

from collections.abc import Callable, Mapping, Sequence

from ...core.record import Code, call, literal, results
from . import building, dimension, measured, recall, searching
from .core import MOST_ROWS, NeighborsCore

_POINTS = Code("points")


def code(lab: NeighborsCore) -> Sequence[str]:
    return _OF_VIEW[lab.show](lab)


def _plane(lab: NeighborsCore) -> list[str]:
    return [
        f"names = {literal([lab.x, lab.y])}",
        f"plane = engine.standardise(table.matrix(names), names, most={MOST_ROWS})",
        "points = plane.points",
    ]


def _index(lab: NeighborsCore, method: str, pieces: int = 2) -> Code:
    return {
        "kd-tree": call("engine.KdTree", _POINTS, leaf_size=lab.leaf),
        "ball-tree": call("engine.BallTree", _POINTS, leaf_size=lab.leaf),
        "hashing": call("engine.Hashing", _POINTS, bits=lab.bits),
        "graph": call("engine.SmallWorld", _POINTS, links=lab.links),
        "quantisation": call("engine.Quantiser", _POINTS, pieces=pieces, codes=lab.codes),
    }[method]


def _search(lab: NeighborsCore) -> list[str]:
    effort = {"hashing": lab.tables, "graph": lab.beam, "quantisation": lab.shortlist}
    search = call("index.search", Code("query"), Code("k"), effort=effort.get(lab.method))
    done = searching.steps_done(lab)
    is_over = done == len(searching.walks_of(lab)[0].steps) - 1
    return [
        *_plane(lab),
        f"query = {literal([lab.query_x, lab.query_y])}  # in sds from the means",
        f"k = {literal(lab.k)}",
        f"index = {_index(lab, lab.method)}",
        f"walk = {search}",
        "exact = engine.brute_force(points, query, k)",
        "found = walk.last" if is_over else f"found = walk.steps[{done}]",
        results(
            neighbors="table.row_numbers(plane.given[found.rows])",
            distances="found.distances",
            true_ranks="exact.ranks_of(found.distances)",
            work="found.work",
            brute_force="exact.last.work",
            recall=call("walk.recall", Code("exact"), step=None if is_over else done),
        ),
    ]


def _build(lab: NeighborsCore) -> list[str]:
    return [
        *_plane(lab),
        f"kd_tree = {_index(lab, 'kd-tree')}",
        f"ball_tree = {_index(lab, 'ball-tree')}",
        f"level = {building.level_of(lab)}",
        "nodes = slice(2**level, 2 ** (level + 1))",
        results(
            depth="kd_tree.depth",
            level="level",
            cells="kd_tree.boxes(points.min(axis=0), points.max(axis=0))[nodes]",
            centres="ball_tree.centres[nodes]",
            radii="ball_tree.radii[nodes]",
        ),
    ]


def _cloud(lab: NeighborsCore, rows: int, queries: int, dimensions: int | Code) -> str:
    cloud = call("engine.uniform_cloud", rows, queries, dimensions, intrinsic=lab.intrinsic)
    return f"points, queries = {cloud}"


def _dimension(lab: NeighborsCore) -> list[str]:
    curve = {field: f"[cost.{field} for cost in costs.values()]" for field in dimension.FIELDS}
    return [
        "costs = {}",
        f"for d in {literal(list(dimension.costs_of(lab)))}:",
        f"    {_cloud(lab, dimension.ROWS, dimension.QUERIES, Code('d'))}",
        "    costs[d] = engine.tree_cost(points, queries)",
        f"chosen = costs[{literal(lab.dimensions)}]",
        results(
            **{field: f"chosen.{field}" for field in dimension.FIELDS},
            curve={"dimensions": "list(costs)", **curve},
        ),
    ]


def _recall(lab: NeighborsCore) -> list[str]:
    lines = [_cloud(lab, recall.ROWS, recall.QUERIES, lab.dimensions), f"k = {literal(lab.k)}"]
    for method in recall.METHODS:
        efforts = literal(recall.efforts_of(method, lab.k))
        lines += [
            f"index = {_index(lab, method, lab.pieces)}",
            f"{method} = engine.trade(index, queries, k, efforts={efforts})",
        ]
    return [*lines, results(**{method: f"vars({method})" for method in recall.METHODS})]


def _curse(lab: NeighborsCore) -> list[str]:
    return [
        f"d, n = {literal(lab.dimensions)}, {literal(lab.size)}",
        f"error, share = {literal(lab.error)} / 100, {literal(lab.share)} / 100",
        results(
            error_rate="engine.error_rate(n, d)[0]",
            rows_needed="engine.rows_needed(error, d)[0]",
            edge="engine.edge_needed(share, d)[0]",
        ),
    ]


def _measured(lab: NeighborsCore) -> list[str]:
    return [
        f"n = {literal(lab.size)}",
        f"errors = {{d: engine.measured_error(n, d) for d in {literal(measured.SWEPT)}}}",
        results(errors="[{'dimensions': d} | vars(error) for d, error in errors.items()]"),
    ]


_OF_VIEW: Mapping[str, Callable[[NeighborsCore], Sequence[str]]] = {
    "search": _search,
    "build": _build,
    "dimension": _dimension,
    "recall": _recall,
    "curse": _curse,
    "measured": _measured,
}
