"""The curse of dimensionality, computed from formulas."""

import numpy as np

from .... import engine
from ....engine.results import RowsUsed
from ...core.formatting import format_percent, format_significant
from ...core.record import Columns, ExportedTable, Results
from ...core.settings import Amount
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Labels, Line, Plot, Points, joined, limits
from . import common

TITLE = "Curse of dimensionality"
LEAD = (
    "In many dimensions, a neighbourhood that holds enough observations is no longer local. "
    "Smoothing then needs enormous samples."
)
SETTINGS = {
    "dimensions": common.DIMENSIONS,
    "size": common.SIZE,
    "error": Amount(
        "Target error, %",
        "The root mean squared error that the estimate should reach.",
        1,
        50,
        log=True,
        default=10.0,
    ),
    "share": Amount(
        "Neighbourhood size, %",
        "The percentage of the observations that one neighbourhood must contain.",
        0.01,
        50,
        log=True,
        default=1.0,
    ),
}
_FORMULA = (
    r"\mathrm{MSE} \propto n^{-4/(4+d)}, \qquad n = \mathrm{error}^{-(4+d)/2}, \qquad "
    r"\mathrm{edge} = \mathrm{share}^{1/d}"
)
_LAYOUT = '"rates rows" 1fr "rates edges" 1fr / 1.1fr 1fr'
_SIZES, _OTHERS = np.geomspace(1, 1e6, 25), (2, 5, 10, 20)


def rows(size: int) -> RowsUsed:
    return common.simulated_rows(size)


def results(dimensions: int, size: int, error: float, share: float) -> Results:
    """The error and the share are percentages."""
    return {
        "error_rate": engine.error_rate(size, dimensions)[0],
        "rows_needed": engine.rows_needed(error / 100, dimensions)[0],
        "edge": engine.edge_needed(share / 100, dimensions)[0],
    }


def view(results: Results, rate_plot: Plot, dimensions: int, error: float, share: float) -> View:
    at = np.linspace(1, max(dimensions, *_OTHERS), 96)
    needed, edges = engine.rows_needed(error / 100, at), engine.edge_needed(share / 100, at)
    of_rows, of_edges = (
        [Line(theme.ESTIMATE, at, curve), Points(theme.PROBE, dimensions, now, size=10)]
        for curve, now in ((needed, results["rows_needed"]), (edges, results["edge"]))
    )
    x, y = common.dimension_axis(int(at[-1])), Axis("Sample size", *limits(needed, log=True), "log")
    rows_plot = Plot("rows", f"Sample size for an error of {error:g}%", x, y, of_rows, "dimensions")
    y = Axis("Edge length", 0, 1.04, "percent", fixed=True)
    title = f"Cube that holds {share:g}% of the data"
    edge_plot = Plot("edges", title, x, y, of_edges, "dimensions")
    against = f", against {format_significant(needed[0])} at d = 1" if dimensions > 1 else ""
    reading = (
        f"At d = {dimensions}, a root mean squared error of {error:g}% needs a sample of "
        f"{format_significant(results['rows_needed'])}{against}. These sizes ignore constant "
        f"factors. To contain {share:g}% of the observations, a neighbourhood must span "
        f"{format_percent(results['edge'])} of each column’s range."
    )
    return View([rate_plot, rows_plot, edge_plot], _LAYOUT, reading, _FORMULA)


def rate_plot(results: Results, dimensions: int, size: int) -> Plot:
    rates = {d: engine.error_rate(_SIZES, d) for d in (1, dimensions, *_OTHERS)}
    names, ends = [f"d = {d}" for d in _OTHERS], [rates[d][-1] for d in _OTHERS]
    marks = [
        Line(theme.SKIPPED, *joined([(_SIZES, rates[d]) for d in _OTHERS])),
        Labels(theme.ROW_NAME, np.full(len(names), 5e6), ends, names),
        Line(theme.RIVAL, _SIZES, rates[1], label="d = 1, or additive"),
        Line(theme.ESTIMATE, _SIZES, rates[dimensions], label=f"d = {dimensions}"),
        Points(theme.PROBE, size, results["error_rate"], size=10),
    ]
    x, y = Axis("Sample size n", 0.8, 2.5e7, "log"), Axis("Mean squared error", 1e-5, 1.4, "log")
    return Plot("rates", "Best possible convergence rate", x, y, marks)


def methods(dimensions: int, size: int, error: float, share: float) -> str:
    return (
        "These figures came from formulas whose constants were set to 1. For a function with two "
        f"derivatives in d = {dimensions}, the best possible rate of the mean squared error, "
        f"n^(−4/(4 + d)), was evaluated at n = {size}. The sample size needed for a root mean "
        f"squared error of ε = {error / 100:g} was ε^(−(4 + d)/2). For points uniform in a unit "
        f"cube, the edge of a smaller cube that contains a proportion p = {share / 100:g} of them "
        "was p^(1/d)."
    )


def exports(dimensions: int, size: int, error: float, share: float) -> list[ExportedTable]:
    d = np.arange(max(dimensions, *_OTHERS)) + 1
    columns: Columns = [
        ("Dimensions", d),
        (f"Squared error at n = {size}", engine.error_rate(size, d)),
        (f"Sample size for an error of {error:g}%", engine.rows_needed(error / 100, d)),
        (f"Edge that holds {share:g}%", engine.edge_needed(share / 100, d)),
    ]
    return [
        ExportedTable(
            "curse", "Error, sample size and edge length by dimension, ignoring constants", columns
        )
    ]
