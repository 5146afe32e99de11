"""The curse of dimension, by its formulas."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ...core.formatting import format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Labels, Line, Plot, Points, joined, limits
from .axes import dimension_axis
from .core import NeighborsCore

_FORMULA = (
    r"\mathrm{MSE} \propto n^{-4/(4+d)}, \qquad n = \mathrm{error}^{-(4+d)/2}, \qquad "
    r"\mathrm{edge} = \mathrm{share}^{1/d}"
)
_SIZES, _OTHERS = np.geomspace(1, 1e6, 25), (2, 5, 10, 20)
_NAMED_AT = np.full(len(_OTHERS), 5e6)


def _numbers(lab: NeighborsCore) -> Mapping[str, float]:
    d = lab.dimensions
    return {
        "error_rate": float(engine.error_rate(lab.size, d)[0]),
        "rows_needed": float(engine.rows_needed(lab.error / 100, d)[0]),
        "edge": float(engine.edge_needed(lab.share / 100, d)[0]),
    }


def _draw(lab: NeighborsCore) -> View:
    d, now = lab.dimensions, _numbers(lab)
    at = np.linspace(1, max(d, 20), 96)
    x, needed = dimension_axis(int(at[-1])), engine.rows_needed(lab.error / 100, at)
    others = joined([(_SIZES, engine.error_rate(_SIZES, other)) for other in _OTHERS])
    ends = engine.error_rate(_SIZES[-1], _OTHERS)
    rates = [
        Line(theme.SKIPPED, *others),
        Labels(theme.ROW_NAME, _NAMED_AT, ends, [f"d = {other}" for other in _OTHERS]),
        Line(theme.RIVAL, _SIZES, engine.error_rate(_SIZES, 1), label="d = 1, or additive"),
        Line(theme.ESTIMATE, _SIZES, engine.error_rate(_SIZES, d), label=f"d = {d}"),
        Points(theme.PROBE, lab.size, now["error_rate"], size=10),
    ]
    rows = [Line(theme.ESTIMATE, at, needed), Points(theme.PROBE, d, now["rows_needed"], size=10)]
    edges = [
        Line(theme.ESTIMATE, at, engine.edge_needed(lab.share / 100, at)),
        Points(theme.PROBE, d, now["edge"], size=10),
    ]
    plots = [
        Plot(
            "rates",
            "The best possible rate",
            Axis("Rows n", 0.8, 2.5e7, "log"),
            Axis("Squared error", 1e-5, 1.4, "log"),
            rates,
        ),
        Plot(
            "rows",
            f"Rows for an error of {lab.error:g}%",
            x,
            Axis("Rows", *limits(needed, log=True), "log"),
            rows,
            "dimensions",
        ),
        Plot(
            "edges",
            f"A cube that holds {lab.share:g}% of the rows",
            x,
            Axis("Its edge", 0, 1.04, "percent", fixed=True),
            edges,
            "dimensions",
        ),
    ]
    against = f", against {format_significant(needed[0])} at d = 1" * (d > 1)
    reading = (
        f"At d = {d}, a root mean squared error of {lab.error:g}% takes "
        f"{format_significant(now['rows_needed'])} rows, "
        f"constants aside{against}. To hold {lab.share:g}% of the "
        f"rows, a neighbourhood must span {format_percent(now['edge'])} of each column’s range."
    )
    return View(plots, '"rates rows" 1fr "rates edges" 1fr / 1.1fr 1fr', reading, _FORMULA)


VIEW = NamedView(
    "The curse",
    "In many dimensions a neighbourhood is either empty or not local, and more rows barely help.",
    ("dimensions", "size", "error", "share"),
    _draw,
    _numbers,
)
