"""Neighbour search, for export: its tables and its values by row."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ...core.record import Columns, ExportedTable, Record
from ...shared.multivariate.record import fields_of
from . import building, dimension, recall, searching
from .core import NeighborsCore
from .methods import methods
from .script import code


def _tables(lab: NeighborsCore) -> Sequence[ExportedTable]:
    of_view = {
        "search": [_steps],
        "build": [_cells, _balls],
        "dimension": [_costs, _distances],
        "recall": [_trades],
        "curse": [_formulas],
    }
    return [table(lab) for table in of_view.get(lab.show, ())]


def _steps(lab: NeighborsCore) -> ExportedTable:
    walk, exact = searching.walks_of(lab)
    columns: Columns = [
        ("Step", np.arange(len(walk.steps))),
        ("Action", [step.action for step in walk.steps]),
        ("Rows measured", [len(step.measured) for step in walk.steps]),
        ("Work so far", [step.work for step in walk.steps]),
        ("Recall so far", [walk.recall(exact, k) for k in range(len(walk.steps))]),
    ]
    return ExportedTable("steps", "Every step of the search", columns)


def _nodes(lab: NeighborsCore, heading: str, tree: engine.Tree) -> Columns:
    sizes = np.diff(tree.edges[building.level_of(lab)])
    return [(heading, np.arange(len(sizes)) + 1), ("Rows", sizes)]


def _cells(lab: NeighborsCore) -> ExportedTable:
    columns, cells = _nodes(lab, "Cell", lab.kd_tree), building.cells_of(lab)
    for name, (low, high) in zip((lab.x, lab.y), cells.T, strict=True):
        columns += [(f"{name}, from", low), (f"{name}, to", high)]
    return ExportedTable(
        "cells", "The k-d tree’s cells at this level, in sds from the means", columns
    )


def _balls(lab: NeighborsCore) -> ExportedTable:
    tree, nodes = lab.ball_tree, building.nodes_of(lab)
    x, y = tree.centres[nodes].T
    columns = _nodes(lab, "Ball", tree)
    columns += [(f"{lab.x}, centre", x), (f"{lab.y}, centre", y), ("Radius", tree.radii[nodes])]
    return ExportedTable(
        "balls", "The ball tree’s balls at this level, in sds from the means", columns
    )


def _costs(lab: NeighborsCore) -> ExportedTable:
    costs = dimension.costs_of(lab)
    columns = fields_of(costs.values(), **dimension.FIELDS)
    title = "The search for the nearest row, by dimension"
    return ExportedTable("costs", title, [("Dimensions", list(costs)), *columns])


def _distances(lab: NeighborsCore) -> ExportedTable:
    cost = dimension.costs_of(lab)[lab.dimensions]
    title = f"Distances to 2,000 of the rows, in mean distances up to 3, at d = {lab.dimensions}"
    columns = [("From", cost.edges[:-1]), ("To", cost.edges[1:]), ("Share", cost.shares)]
    return ExportedTable("distances", title, columns)


def _trades(lab: NeighborsCore) -> ExportedTable:
    trades = recall.trades_of(lab)
    efforts, found, work = np.hstack([(t.efforts, t.recall, t.work) for t in trades.values()])
    columns: Columns = [
        ("Method", [recall.METHODS[name][0] for name, t in trades.items() for _ in t.efforts]),
        ("Effort", efforts.astype(int)),
        ("Recall", found),
        ("Work, as a share of brute force’s", work),
    ]
    return ExportedTable("recall", "Recall and work at every effort", columns)


def _formulas(lab: NeighborsCore) -> ExportedTable:
    d = np.arange(max(lab.dimensions, 20)) + 1
    columns: Columns = [
        ("Dimensions", d),
        (f"Squared error at n = {lab.size}", engine.error_rate(lab.size, d)),
        (f"Rows for an error of {lab.error:g}%", engine.rows_needed(lab.error / 100, d)),
        (f"Edge that holds {lab.share:g}%", engine.edge_needed(lab.share / 100, d)),
    ]
    return ExportedTable("curse", "The curse by dimension, constants aside", columns)


def _by_row(lab: NeighborsCore) -> Mapping[str, ArrayLike]:
    if not (own := {"search": _of_search, "build": _of_trees}.get(lab.show)):
        return {}
    plane = lab.plane
    columns: dict[str, ArrayLike] = {
        f"{lab.x}, in sds": plane.values[:, 0],
        f"{lab.y}, in sds": plane.values[:, 1],
        "Indexed": np.isin(np.arange(plane.rows.used), plane.used),
    }
    for name, of_points in own(lab).items():
        columns[name] = of_rows = np.full(plane.rows.used, np.nan)
        of_rows[plane.used] = of_points
    return columns


def _of_search(lab: NeighborsCore) -> Mapping[str, ArrayLike]:
    (walk, exact), done = searching.walks_of(lab), searching.steps_done(lab)
    measured, found = np.full((2, len(exact.known)), np.nan)
    for number, step in enumerate(walk.steps[: done + 1]):
        measured[step.measured] = number
    nearest = walk.steps[done].rows
    found[nearest] = np.arange(len(nearest)) + 1
    return {
        "Distance to the query": exact.known,
        "True rank": exact.ranks_of(exact.known),
        "Measured at step": measured,
        "Found as neighbour": found,
    }


def _of_trees(lab: NeighborsCore) -> Mapping[str, ArrayLike]:
    level = building.level_of(lab)
    return {"Cell": lab.kd_tree.nodes_at(level) + 1, "Ball": lab.ball_tree.nodes_at(level) + 1}


RECORD = Record(methods, code, _tables, _by_row)
