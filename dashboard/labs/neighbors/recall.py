"""The approximate methods: the share of the true neighbours that they find, against their work."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .... import engine
from ....engine.demos import RecallCurve
from ....engine.neighbors.experiments import Approximate
from ....engine.progress import tracked
from ....engine.results import RowsUsed
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results
from ...core.settings import Count
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, Rules, limits
from . import common

TITLE = "Recall"
LEAD = (
    "An approximate search saves work by accepting some misses. Its recall is the share of the "
    "true nearest neighbours that it finds."
)
SETTINGS = {
    "dimensions": common.DIMENSIONS,
    "intrinsic": common.INTRINSIC,
    "k": common.K,
    "bits": common.BITS,
    "links": common.LINKS,
    "pieces": Count(
        "Subvectors",
        "Product quantisation divides the columns into this many groups, and rounds each group "
        "separately.",
        1,
        16,
        default=2,
    ),
    "codes": common.CODES,
}
_FORMULA = r"\text{recall} = \dfrac{\text{true neighbours among the } k \text{ found}}{k}"
_EFFORTS = {"hashing": "Hash tables", "graph": "Beam width", "quantisation": "Shortlist size"}
_ROWS, _QUERIES, _WANTED = 4000, 25, 0.9


def rows() -> RowsUsed:
    return common.simulated_rows(_ROWS)


@lru_cache(maxsize=256)  # it depends on nobody's data, so all visitors share it
def _recall_curve(
    cube: tuple[int, int],
    k: int,
    index: Callable[..., Approximate],
    options: tuple[int, ...],
    efforts: tuple[int, ...],
) -> RecallCurve:
    points, queries = engine.uniform_cloud(_ROWS, _QUERIES, *cube)
    return engine.trade(index(points, *options), queries, k, efforts)


def curves(
    dimensions: int, intrinsic: int, k: int, bits: int, links: int, pieces: int, codes: int
) -> dict[str, RecallCurve]:
    """Each index has its options, and the efforts to try. A beam or a shortlist holds k or more."""
    beams = (k, *(size for size in (8, 16, 32, 64, 128) if size > k))
    shortlists = (k, *(size for size in (16, 64, 256, 1024, 2048) if size > k))
    trials = {
        "hashing": (engine.Hashing, (bits,), (1, 2, 4, 8, 16, 32, 64)),
        "graph": (engine.SmallWorld, (links,), beams),
        "quantisation": (engine.Quantiser, (pieces, codes), shortlists),
    }
    cube, names = (dimensions, min(dimensions, intrinsic)), tracked(trials, "Trying each method")
    return {name: _recall_curve(cube, k, *trials[name]) for name in names}


def view(curves: dict[str, RecallCurve], recall_plot: Plot) -> View:
    rows, costs = [], {}
    for index, (name, curve) in enumerate(curves.items()):
        at = np.argmax(curve.recall >= min(_WANTED, curve.recall.max()))
        rows.append(
            [
                Cell(name.capitalize(), colour=theme.group(index).colour),
                Cell(f"{_EFFORTS[name]}: {curve.efforts[at]:,.0f}"),
                Cell(format_percent(curve.recall[at])),
                Cell(format_percent(curve.work[at])),
            ]
        )
        if curve.recall[at] >= _WANTED:
            costs[name] = curve.work[at]
    caption = f"The smallest setting tried that reaches a recall of {_WANTED:.0%}, or comes nearest"
    header = ["Method", "Setting", "Recall", "Work"]
    table = ResultTable(
        "table", f"Work needed for a recall of {_WANTED:.0%}", header, rows, caption=caption
    )
    verdict = f"No method finds {_WANTED:.0%} of the true neighbours with these settings."
    if costs:
        best = min(costs, key=costs.__getitem__)
        verdict = (
            f"The {best} method needs the least work to find {_WANTED:.0%} of the true neighbours: "
            f"{format_percent(costs[best])} of the work of a brute-force search."
        )
    reading = (
        f"{verdict} Along each curve, the search uses more hash tables, a wider beam or a longer "
        "shortlist. Work counts distances, hashes and lookups, but not the building of the index."
    )
    return View([recall_plot], '"recall" 1fr "table" auto / 1fr', reading, _FORMULA, [table])


def recall_plot(curves: dict[str, RecallCurve]) -> Plot:
    marks: list[Mark] = [Levels(theme.GUIDE, _WANTED), Rules(theme.RIVAL, 1, label="Brute force")]
    for index, (name, curve) in enumerate(curves.items()):
        marks.append(Line(theme.group(index), curve.work, curve.recall, label=name.capitalize()))
        marks.append(Points(theme.group(index), curve.work, curve.recall))
    ends = limits(*(curve.work for curve in curves.values()), 0.01, 1, log=True)
    x = Axis("Work relative to brute force", *ends, "log")
    y = Axis("Recall", -0.02, 1.04, "percent", fixed=True)
    return Plot("recall", "Recall against work", x, y, marks)


def results(curves: dict[str, RecallCurve]) -> Results:
    return {name: vars(curve) for name, curve in curves.items()}


def methods(
    dimensions: int, intrinsic: int, k: int, bits: int, links: int, pieces: int, codes: int
) -> str:
    indexes = common.describe_indexes(bits, links, min(pieces, dimensions), codes)
    return (
        f"{common.describe_cube(_ROWS, _QUERIES, [dimensions], intrinsic)} Each query’s nearest "
        f"points by Euclidean distance, with k = {k}, were found by three methods: "
        f"{'; '.join(indexes.values())}. One setting of each was varied: the number of hash "
        "tables, the beam width, and the size of the shortlist whose exact distances were "
        f"computed. {common.describe_measures(indexes)} Work is reported relative to a brute-force "
        "search, and all figures are means over the queries."
    )


def exports(curves: dict[str, RecallCurve]) -> list[ExportedTable]:
    efforts, found, work = np.hstack([(c.efforts, c.recall, c.work) for c in curves.values()])
    columns: Columns = [
        ("Method", [name.capitalize() for name, curve in curves.items() for _ in curve.efforts]),
        ("Tables, beam width or shortlist size", efforts.astype(int)),
        ("Recall", found),
        ("Work relative to brute force", work),
    ]
    return [ExportedTable("recall", "Recall and work at every setting tried", columns)]
