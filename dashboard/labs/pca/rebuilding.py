"""The table, rebuilt from the kept components."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats, Indices, evenly_picked
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_distance, format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, rows_label, shortened
from ...plots.marks import Axis, Line, Picture, Plot, Points
from ...shared.far_values import column_axis
from . import plots
from .core import KEPT, PcaCore

_FORMULA = (
    r"\hat Z_k = Z V_k V_k^\top, \qquad \lVert Z - \hat Z_k \rVert^2 = (n - 1) "
    r"\textstyle\sum_{j > k} \lambda_j"
)
_LAYOUT = '"data rebuilt kept column" 1fr "data rebuilt kept table" 1fr / 3fr 3fr 2.1fr 3.6fr'
_MOST_STRIPES, _DEEPEST = 60, 2.5


@cached_on("decomposition")
def _stripes(lab: PcaCore) -> Indices:
    order = np.argsort(lab.decomposition.scores[:, 0], kind="stable")
    return order[evenly_picked(len(order), _MOST_STRIPES)]


def _draw(lab: PcaCore) -> View:
    whole, kept = lab.decomposition, lab.result
    figures = [
        _picture(lab, "data", "The table, in sds", whole.profiles(_stripes(lab))),
        _picture(
            lab,
            "rebuilt",
            f"From {counted(kept.count, 'component')}",
            whole.profiles(_stripes(lab), kept.count),
        ),
        plots.shares_plot(lab, lost=True),
        _column_plot(lab),
    ]
    errors = [
        format_distance(error, lab.table.column(name))
        for name, error in zip(whole.names, kept.column_errors, strict=True)
    ]
    rows = [
        [Cell(shortened(name), hint=name), Cell(error), Cell(format_percent(1 - share))]
        for name, error, share in zip(whole.names, errors, kept.column_shares, strict=True)
    ]
    header = ["Column", "RMS error", "Lost"]
    caption = f"What each column loses when rebuilt from {counted(kept.count, 'component')}"
    sheet = ResultTable(
        "table", "Click a column", header, rows, (), "focus", whole.names, lab.focus, caption
    )
    at = whole.names.index(lab.focus)
    reading = (
        f"With {kept.count} of {counted(whole.count, 'score')} a row, {format_percent(1 - kept.share)} of "
        f"the variance is lost. {shortened(lab.focus, 40)} loses "
        f"{format_percent(1 - kept.column_shares[at])}, a root mean square error of {errors[at]}."
    )
    return View(figures, _LAYOUT, reading, _FORMULA, [sheet])


def _picture(lab: PcaCore, name: str, title: str, rows: Floats) -> Plot:
    marks = [Picture(theme.ESTIMATE, rows.T / _DEEPEST, (0, 1), (0.5, rows.shape[1] + 0.5))]
    x = Axis(f"{len(rows)} rows, by PC1", 0, 1, ticks=(), fixed=True)
    return Plot(name, title, x, plots.column_axis(lab, is_first=name == "data"), marks)


def _column_plot(lab: PcaCore) -> Plot:
    whole, column = lab.decomposition, lab.table.column(lab.focus)
    rows = drawn_rows(whole.rows.used)
    given = column.values[whole.rows.kept][rows]
    rebuilt = whole.rebuilt(lab.result.count, rows)[:, whole.names.index(lab.focus)]
    x = column_axis(column, engine.extent_of(given).bulk)
    marks = [
        Line(theme.TRUTH, [x.low, x.high], [x.low, x.high]),
        Points(
            theme.ESTIMATE,
            given,
            rebuilt,
            *point_look(len(rows)),
            label=rows_label(whole.rows.used).replace("Data", "Rows"),
        ),
    ]
    return Plot("column", "One column", x, Axis("Rebuilt", x.low, x.high, x.scale), marks)


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    rebuilt = lab.decomposition.rebuilt(lab.result.count)
    return lab.kept_numbers() | {"column_errors": lab.result.column_errors, "rebuilt": rebuilt}


VIEW = NamedView(
    "Rebuilding",
    "A few scores give most of the table back. Blue is above a column’s mean, and orange below.",
    (*KEPT, "focus"),
    _draw,
    _numbers,
    lambda lab: lab.decomposition.notices,
)
