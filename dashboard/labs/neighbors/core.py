"""The settings of the neighbours lab, and the plane that two of its views share."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.arrays import Floats, Indices
from ....engine.neighbors.approximate import MOST_TABLES
from ....engine.results import RowsUsed
from ...core.caching import cached_on
from ...core.column_settings import ColumnName
from ...core.named_views import ViewedLab
from ...core.settings import Amount, Choice, Count, StepCount
from ...core.source import DataName
from ...plots import theme
from ...plots.arranging import point_look, points_at, shortened
from ...plots.marks import Axis, Points, joined, limits

PLANE = ("x", "y")
MOST_DIMENSIONS, MOST_ROWS = 64, 2000
_QUERY = ("query_x", "query_y")
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49))


def _query(axis: str, default: float) -> Amount:
    doc = f"The query's {axis}, in sds from the mean. A tap on the plot sets it."
    return Amount(
        f"Query {axis}", doc, -100, 100, default=default, section="more", follows=["data"]
    )


class NeighborsCore(ViewedLab):
    data = DataName("sim-additive")
    x = ColumnName("x", "The column across.", swaps="y")
    y = ColumnName("y", "The column up.", swaps="x")
    method = Choice(
        "Method",
        "The two trees are exact. The others may miss a neighbour.",
        {
            "kd-tree": "k-d tree",
            "ball-tree": "Ball tree",
            "hashing": "Hashing (approximate)",
            "graph": "Small-world graph (approximate)",
            "quantisation": "Product quantisation (approximate)",
        },
    )
    step = StepCount(
        "Steps", "How far the search has come.", 0, 10**5, follows=["data", "method", *_QUERY]
    )
    level = StepCount("Level", "How many times the rows have been halved.", 0, 12, default=3)
    dimensions = Count(
        "Dimensions d", "The number of columns.", 1, MOST_DIMENSIONS, log=True, default=10
    )
    intrinsic = Count(
        "Intrinsic d, at most",
        "The rows lie in a tilted cube of at most so many dimensions.",
        1,
        MOST_DIMENSIONS,
        log=True,
        default=MOST_DIMENSIONS,
    )
    k = Count("Neighbours k", "How many nearest rows are sought.", 1, 50, default=5)
    leaf = Count("Leaf size", "The most rows in a leaf.", 2, 128, log=True, default=8)
    bits = Count("Hash bits", "The random planes of each table.", 1, 24, default=12)
    tables = Count("Hash tables", "Each gives another chance.", 1, MOST_TABLES, log=True, default=3)
    links = Count("Graph links", "How many links a row makes as it joins.", 2, 16, default=4)
    beam = Count(
        "Beam", "The candidates that the search keeps; at least k.", 1, 128, log=True, default=8
    )
    pieces = Count(
        "Quantiser pieces", "The runs of columns that are rounded apart.", 1, 16, default=2
    )
    codes = Count(
        "Codes a piece", "The centres that each piece is rounded to.", 2, 128, log=True, default=12
    )
    shortlist = Count(
        "Shortlist", "The rows that are measured exactly; at least k.", 1, 512, log=True, default=12
    )
    size = Count("Rows n", "The size of each simulated sample.", 50, 800, log=True, default=300)
    error = Amount(
        "Wanted error, %", "The root mean squared error to reach.", 1, 50, log=True, default=10.0
    )
    share = Amount(
        "Share to hold, %", "Of the rows, in one neighbourhood.", 0.01, 50, log=True, default=1.0
    )
    query_x, query_y = _query("x", 0.35), _query("y", 0.3)

    def first_choices(self) -> None:
        names = [*self.table.suggested.pair, *self.table.first_variables(), *self.table.columns]
        for name in PLANE:
            self.choose(name, next((n for n in names if n not in (self.x, self.y)), None))

    def ceilings(self) -> Mapping[str, int]:
        return {"k": min(len(self.plane.points), 50)} if self.show == "search" else {}

    @cached_on("table", "x", "y")
    def plane(self) -> engine.results.Standardised:
        x, y = self.two_columns(self.x, self.y)
        names = [x.name, y.name]
        return engine.standardise(self.table.matrix(names), names, most=MOST_ROWS)

    @cached_on("plane")
    def ends(self) -> tuple[float, float]:
        """Of both axes."""
        return limits(*(engine.extent_of(at).bulk for at in self.plane.points.T))

    @cached_on("plane", "leaf")
    def kd_tree(self) -> engine.KdTree:
        return engine.KdTree(self.plane.points, self.leaf)

    @cached_on("plane", "leaf")
    def ball_tree(self) -> engine.BallTree:
        return engine.BallTree(self.plane.points, self.leaf)

    @cached_on("kd_tree")
    def boxes(self) -> Floats:
        low, high = self.ends
        return self.kd_tree.boxes(np.full(2, low), np.full(2, high))

    @cached_on("plane")
    def backdrop(self) -> Points:
        return points_at(theme.DATA, self.plane.points, 4, point_look(len(self.plane.points))[1])

    def cuts(self, nodes: Indices) -> Floats:
        """The lines that split some nodes of the k-d tree, as x0, y0, x1 and y1."""
        return np.vstack([self.boxes[2 * nodes + 1, 0].T, self.boxes[2 * nodes, 1].T])

    def balls(self, nodes: Indices) -> tuple[Floats, Floats]:
        return circles(self.ball_tree.centres[nodes], self.ball_tree.radii[nodes])

    def axes(self) -> list[Axis]:
        names = self.x, self.y
        return [Axis(f"{shortened(name)}, in sds", *self.ends, fixed=True) for name in names]

    def plane_notices(self) -> Sequence[Notice]:
        message = (
            f"The indexes are built on {MOST_ROWS:,} of the rows, so that they can be watched."
        )
        return [Notice("sampled", message)] if self.plane.rows.used > MOST_ROWS else []


def circles(centres: Floats, radii: Floats) -> tuple[Floats, Floats]:
    rings = (centres @ [1, 1j])[:, None] + radii[:, None] * _CIRCLE
    return joined([(ring.real, ring.imag) for ring in rings])


def every_row(count: int) -> RowsUsed:
    return RowsUsed(np.ones(count, dtype=bool))
