"""What the approximate methods trade: the share of true neighbours found, against the work."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from .... import engine
from ....engine.demos import RecallCurve
from ....engine.progress import tracked
from ...core.formatting import format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, Rules, limits
from .core import NeighborsCore

ROWS, QUERIES, _WANTED = 4000, 25, 0.9
METHODS = {
    "hashing": ("Hashing", "tables", engine.Hashing, (1, 2, 4, 8, 16, 32, 64)),
    "graph": ("Graph", "in the beam", engine.SmallWorld, (1, 8, 16, 32, 64, 128)),
    "quantisation": (
        "Quantisation",
        "on the shortlist",
        engine.Quantiser,
        (1, 16, 64, 256, 1024, 2048),
    ),
}
_FORMULA = r"\text{recall} = \dfrac{\text{true neighbours among the } k \text{ found}}{k}"


@lru_cache(maxsize=256)
def _trade(
    method: str, dimensions: int, intrinsic: int, k: int, shape: tuple[int, ...]
) -> RecallCurve:
    """It depends on nobody's data, so all visitors share it."""
    points, queries = engine.uniform_cloud(ROWS, QUERIES, dimensions, intrinsic)
    return engine.trade(METHODS[method][2](points, *shape), queries, k, efforts_of(method, k))


def efforts_of(method: str, k: int) -> list[int]:
    least = 1 if method == "hashing" else k
    return sorted({max(effort, least) for effort in METHODS[method][3]})


def trades_of(lab: NeighborsCore) -> dict[str, RecallCurve]:
    shapes = {
        "hashing": (lab.bits,),
        "graph": (lab.links,),
        "quantisation": (lab.pieces, lab.codes),
    }
    cloud = lab.dimensions, min(lab.dimensions, lab.intrinsic), lab.k
    return {
        name: _trade(name, *cloud, shapes[name]) for name in tracked(shapes, "Trying each method")
    }


def _draw(lab: NeighborsCore) -> View:
    trades, rows, costs = trades_of(lab), [], dict[str, float]()
    marks: list[Mark] = [Levels(theme.GUIDE, _WANTED), Rules(theme.RIVAL, 1, label="Brute force")]
    for index, (name, trade) in enumerate(trades.items()):
        (title, unit, *_), role = METHODS[name], theme.group(index)
        marks += [
            Line(role, trade.work, trade.recall, label=title),
            Points(role, trade.work, trade.recall),
        ]
        at = int(np.argmax(trade.recall >= min(_WANTED, trade.recall.max())))
        texts = (
            f"{trade.efforts[at]:,.0f} {unit}",
            format_percent(trade.recall[at]),
            format_percent(trade.work[at]),
        )
        rows.append([Cell(title, colour=role.colour), *map(Cell, texts)])
        costs |= {title: trade.work[at]} if trade.recall[at] >= _WANTED else {}
    ends = limits(*(trade.work for trade in trades.values()), 0.01, 1, log=True)
    x = Axis("Work, as a share of brute force’s", *ends, "log")
    plot = Plot(
        "recall",
        "Recall against work",
        x,
        Axis("Recall", -0.02, 1.04, "percent", fixed=True),
        marks,
    )
    caption = f"The least effort tried that reaches a recall of {_WANTED:.0%}, or comes nearest"
    header = ["Method", "Effort", "Recall", "Work"]
    sheet = ResultTable("table", f"To reach {_WANTED:.0%}", header, rows, caption=caption)
    reading = f"No method finds {_WANTED:.0%} of the true neighbours with these settings. "
    if costs:
        best = min(costs, key=costs.__getitem__)
        reading = (
            f"{best} finds at least {_WANTED:.0%} of the true neighbours with the least work: "
            f"{format_percent(costs[best])} of brute force’s. "
        )
    reading += (
        "The effort rises along each curve. Work counts hashes and lookups, but not the building."
    )
    return View([plot], '"recall" 1fr "table" auto / 1fr', reading, _FORMULA, [sheet])


def _numbers(lab: NeighborsCore) -> Mapping[str, object]:
    return {name: vars(trade) for name, trade in trades_of(lab).items()}


VIEW = NamedView(
    "Recall",
    "Recall is the share of the true neighbours found. Give up a little, and much of the work "
    "goes.",
    ("dimensions", "intrinsic", "k", "bits", "links", "pieces", "codes"),
    _draw,
    _numbers,
)
