"""The data, reconstructed from the kept components."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....datasets.places import in_units
from ....engine import PrincipalComponents
from ....engine.arrays import Floats, Indices, evenly_picked
from ....engine.errors import counted
from ....engine.results import RetainedComponents
from ...core.formatting import format_distance, format_percent
from ...core.record import Results, RowValues, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import drawn_points, names_axis, point_look, rows_label, shortened
from ...plots.marks import Axis, Line, Picture, Plot, Points, ShadeScale
from ...plots.observations import observed_by
from ...shared.far_values import column_axis
from ...shared.multivariate.tables import name_cell
from .plots import shares_plot, short_names_axis

TITLE = "Reconstruction"
LEAD = "See how closely the original data can be reconstructed from a few components."
_FORMULA = (
    r"\hat Z_k = Z V_k V_k^\top, \qquad \lVert Z - \hat Z_k \rVert^2 = (n - 1) "
    r"\textstyle\sum_{j > k} \lambda_j"
)
_LAYOUT = '"data rebuilt kept column" 1fr "data rebuilt kept table" 1fr / 3fr 3fr 2.2fr 3.6fr'
_MOST_STRIPES, _DEEPEST = 60, 2.5


def stripes(pca: PrincipalComponents) -> Indices:
    """The observations in the heatmaps, evenly spaced along the first component."""
    order = np.argsort(pca.scores[:, 0], kind="stable")
    return order[evenly_picked(len(order), _MOST_STRIPES)]


def view(
    table: Table,
    pca: PrincipalComponents,
    kept: RetainedComponents,
    focus: str,
    stripes: Indices,
    column_plot: Plot,
    note: str,
) -> View:
    names, lost, few = pca.names, 1 - kept.column_shares, counted(kept.count, "component")
    given, rebuilt = pca.profiles(stripes), pca.profiles(stripes, kept.count)
    plots = [
        _picture("data", "Original z-scores", given, names_axis(names, link="columns")),
        _picture("rebuilt", f"From {few}", rebuilt, short_names_axis(names)),
        shares_plot("Variance lost", theme.LOST, lost, names),
        column_plot,
    ]
    errors = list(map(format_distance, kept.column_errors, map(table.column, names)))
    rows = [
        [name_cell(name), Cell(error), Cell(format_percent(share))]
        for name, error, share in zip(names, errors, lost, strict=True)
    ]
    header = ["Variable", "RMSE", "Lost"]
    title, caption = (
        "Errors (select a variable to plot it)",
        f"The error in each variable when it is reconstructed from {few}",
    )
    losses = ResultTable(
        "table", title, header, rows, (), "focus", names, focus, caption, note=note
    )
    j = names.index(focus)
    reading = (
        f"A reconstruction from {kept.count} of the {counted(pca.count, 'component')} loses "
        f"{format_percent(1 - kept.share)} of the variance. For {shortened(focus, 40)} it loses "
        f"{format_percent(lost[j])}, with a root mean square error (RMSE) of {errors[j]}. In the "
        "heatmaps, each vertical stripe is one observation: blue is above the variable’s mean, and "
        "orange is below."
    )
    return View(plots, _LAYOUT, reading, _FORMULA, [losses], main="rebuilt")


def _picture(name: str, title: str, rows: Floats, y: Axis) -> Plot:
    ends, scale = (0.5, rows.shape[1] + 0.5), ShadeScale(_DEEPEST, clipped_at=1)
    marks = [Picture(theme.ESTIMATE, rows.T / _DEEPEST, (0, 1), ends, scale)]
    return Plot(name, title, Axis("Sorted by PC1", 0, 1, ticks=(), fixed=True), y, marks)


def given(table: Table, pca: PrincipalComponents, focus: str) -> Floats:
    return table.column(focus).values[pca.rows.kept]


def present(given: Floats) -> Indices:
    """An imputed value has no original with which to compare its reconstruction."""
    return np.flatnonzero(~np.isnan(given))


def drawn(pca: PrincipalComponents, given: Floats, present: Indices) -> Indices:
    return present[drawn_points(given[present], pca.scores[present, 0])]


def column_plot(
    table: Table,
    pca: PrincipalComponents,
    components: int,
    focus: str,
    given: Floats,
    present: Indices,
    drawn: Indices,
    row_numbers: Indices,
) -> Plot:
    def draw(rows: Indices) -> Points:
        rebuilt = pca.rebuilt(components, rows)[:, pca.names.index(focus)]
        look, label = point_look(len(drawn)), rows_label(len(present))
        return Points(theme.ESTIMATE, given[rows], rebuilt, *look, label=label)

    x = column_axis(table.column(focus), engine.extent_of(given[drawn]).bulk)
    marks = [
        Line(theme.TRUTH, [x.low, x.high], [x.low, x.high]),
        observed_by(draw, row_numbers, drawn, present),
    ]
    return Plot(
        "column",
        "One variable",
        x,
        Axis("Reconstructed", x.low, x.high, x.scale),
        marks,
    )


def results(results: Results, pca: PrincipalComponents, kept: RetainedComponents) -> Results:
    return results | {"column_errors": kept.column_errors, "rebuilt": pca.rebuilt(kept.count)}


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "The variables were reconstructed from the retained components, in their original units. "
        "Each variable’s error was the root mean square (divisor n) of its differences from the "
        "data.",
    )


def row_values(
    row_values: RowValues, table: Table, pca: PrincipalComponents, components: int
) -> RowValues:
    rebuilt = zip(pca.names, pca.rebuilt(components).T, strict=True)
    return row_values | {f"Rebuilt {n}": in_units(table.column(n), values) for n, values in rebuilt}
