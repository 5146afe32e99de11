"""The scatterplot matrix, beside the ranking of the pairs and the pattern of missing values."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import quoted
from ....engine.results import CurveRanking, MissingPatterns, RankedPair, RowsUsed
from ...core.record import named, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import MOST_POINTS
from ...plots.marks import Axis, Bars, LabLink, Line, Mark, Observations, Plot, Points, joined
from ...shared.multivariate.colouring import Colouring, colouring
from .destinations import Destinations
from .diagonal import diagonal_marks
from .pair_list import FORMULA, ranking_table
from .panels import GAP, PanelAxis, rows_to_draw
from .pattern_plot import pattern_plot

TITLE = "Scatterplot matrix"
LEAD = "Each panel plots its row’s variable against its column’s. Click a panel to study it."
MOST_VARIABLES = 10
_POINTS_IN_ALL_PANELS, _PAIRS_LISTED = 18_000, 30
_COLUMNS_WITH_PATTERNS, _PATTERNS_SHOWN = 8, 8
_PANEL, _CURVED_PANEL = replace(theme.DATA, solid=0.07), replace(theme.BAND, solid=0.13)
_CURVE, _HALO = replace(theme.ESTIMATE, width=2), theme.Role(theme.PAPER, width=4.5, opacity=0.75)

Panel = tuple[PanelAxis, PanelAxis]
"""The axes of y and of x."""


def shown(table: Table, variables: Sequence[str], measurements: list[str]) -> list[str]:
    if not variables:
        raise engine.Refusal(
            f"The matrix needs a variable. Tick one, such as {quoted(measurements[0])}."
        )
    return [table.column(name).name for name in variables[:MOST_VARIABLES]]


def fits(table: Table, shown: list[str], scale: str, times: list[str]) -> CurveRanking:
    """The panels' curves. With fewer columns than the ranking, they can use more rows."""
    data = {name: table.column(name).values for name in shown}
    linear = [name for name in shown if name in times or table.column(name).is_date]
    return engine.rank_curves(data, scale, times=linear)


def axes(table: Table, fits: CurveRanking) -> list[PanelAxis]:
    return [
        PanelAxis(table.column(name), scale, index, fits.values(name))
        for index, (name, scale) in enumerate(fits.scales.items())
    ]


def panels(axes: list[PanelAxis]) -> list[Panel]:
    return [(y, x) for y, x in permutations(axes, 2)]


def colours(table: Table, colour: str, rows: RowsUsed) -> Colouring:
    return colouring(table, colour, rows.kept)


def drawn(axes: list[PanelAxis], panels: list[Panel]) -> Indices:
    return rows_to_draw(axes, min(MOST_POINTS, _POINTS_IN_ALL_PANELS // max(len(panels), 1)))


def _corner(panel: Panel, count: int) -> tuple[int, int]:
    """Return the lower left corner. The first variable has the top row."""
    return panel[1].index, count - 1 - panel[0].index


def _places(panels: Sequence[Panel], count: int, rows: Indices) -> tuple[Floats, Floats]:
    """Return the x and y of some rows in each of the panels in turn."""
    along = {axis: axis.points(rows) for axis in {axis for panel in panels for axis in panel}}
    across = [_corner(panel, count)[0] + along[panel[1]] for panel in panels]
    up = [_corner(panel, count)[1] + along[panel[0]] for panel in panels]
    return np.concatenate(across), np.concatenate(up)


def points(
    axes: list[PanelAxis],
    panels: list[Panel],
    colours: Colouring,
    drawn: Indices,
    row_numbers: Indices,
) -> list[Points]:
    """A layer for each colour, which spans all the panels, and one that marks the outliers."""
    if not panels:
        return []
    count, is_grouped = len(axes), len(colours.roles) > 1
    size = float(np.clip(68 / np.sqrt(count) / len(drawn) ** 0.4, 2.3, 6)) + 0.4 * is_grouped
    opacity = (0.6 if len(drawn) <= 250 else 0.42) + 0.1 * is_grouped
    names = tuple(axis.column.name for axis in axes)
    corners = np.array([_corner(panel, count) for panel in panels])

    def layer(k: int, label: str) -> Points:
        members = np.flatnonzero(colours.codes == k)
        own = drawn[colours.codes[drawn] == k]

        def spanning(some: Sequence[Panel]) -> Points:
            def draw(rows: Indices) -> Points:
                x, y = _places(some, count, rows)
                # A group whose rows lack the plotted values has no points, and needs no key.
                key = label if np.isfinite(x + y).any() else ""
                return Points(colours.roles[k], x, y, size, opacity, label=key)

            ties = Observations(row_numbers, own, draw, members, len(some), nearest, names)
            return replace(draw(own), observations=ties)

        def nearest(x: float, y: float) -> Points:
            return spanning([panels[np.hypot(*(corners + 0.5 - (x, y)).T).argmin()]])

        return spanning(panels)

    labels = colours.labels if is_grouped else [""]
    return [*(layer(k, label) for k, label in enumerate(labels)), *_outliers(panels, count, drawn)]


def _outliers(panels: Sequence[Panel], count: int, drawn: Indices) -> list[Points]:
    far = [y.are_outliers(drawn) | x.are_outliers(drawn) for y, x in panels]
    if not np.any(far):
        return []
    x, y = (places[np.concatenate(far)] for places in _places(panels, count, drawn))
    return [Points(theme.BEYOND, x, y, 6, 0.85, label="Outlier (off scale)")]


def curves(axes: list[PanelAxis], panels: list[Panel], fits: CurveRanking) -> list[Line]:
    """All the smooths as one line, over a pale one that sets it off from the points."""
    pieces = []
    for y, x in panels:
        along, fitted = fits.curve(y.column.name, x.column.name)
        (left, bottom), up = _corner((y, x), len(axes)), y.place(fitted)
        inside = np.where(np.abs(up - 0.5) < 0.5 - GAP, up, np.nan)
        pieces.append((left + x.place(along), bottom + inside))
    line = joined(pieces)
    return [Line(_HALO, *line), Line(_CURVE, *line, label="Smooth" if panels else "")]


def diagonal(axes: list[PanelAxis], colours: Colouring, fits: CurveRanking) -> list[Mark]:
    return diagonal_marks(axes, colours.roles, colours.codes[fits.rows])


def backgrounds(
    axes: list[PanelAxis], panels: list[Panel], ranking: CurveRanking, gain: float
) -> list[Bars]:
    """The panels of the pairs that the ranking calls curved are tinted."""
    curved = {(ranking.names[y], ranking.names[x]) for y, x in np.argwhere(ranking.is_curved(gain))}
    is_curved = np.array([(y.column.name, x.column.name) in curved for y, x in panels], dtype=bool)
    corners = np.reshape([_corner(panel, len(axes)) for panel in panels], (-1, 2))

    def tiles(role: theme.Role, own: Indices, label: str = "") -> Bars:
        return Bars(role, *(own + GAP).T, *(own + 1 - GAP).T, label=label if len(own) else "")

    return [
        tiles(_PANEL, corners[~is_curved]),
        tiles(_CURVED_PANEL, corners[is_curved], "Curved"),
    ]


def links(table: Table, fits: CurveRanking, colour: str) -> list[list[LabLink]]:
    to = Destinations(table, fits, colour)
    return [
        [to.of_column(x) if x == y else to.of_pair(y, x) for x in fits.names] for y in fits.names
    ]


def matrix_plot(
    table: Table,
    axes: list[PanelAxis],
    drawn: Indices,
    backgrounds: list[Bars],
    points: list[Points],
    curves: list[Line],
    diagonal: list[Mark],
    links: list[list[LabLink]],
) -> Plot:
    remarks = {
        f"{len(drawn):,} of {table.rows:,} points": len(drawn) < table.rows,
        "ties jittered": any(axis.step for axis in axes),
    }
    aside = ", ".join(remark for remark, applies in remarks.items() if applies and points)
    title = f"Scatterplot matrix ({aside})" if aside else "Scatterplot matrix"
    axis = Axis("", 0, len(links), ticks=(), fixed=True)
    return Plot(
        "panels", title, axis, axis, [*backgrounds, *points, *curves, *diagonal], links=links
    )


def side_plots(table: Table, patterns: MissingPatterns) -> list[Plot]:
    if not patterns.missing:
        return []
    blanks = {name: table.every[name].is_blank for name in patterns.missing}
    few = engine.missing_patterns(blanks, _COLUMNS_WITH_PATTERNS)
    return [pattern_plot(few, _PATTERNS_SHOWN, longest_name=17)]


def view(
    table: Table,
    matrix_plot: Plot,
    side_plots: list[Plot],
    axes: list[PanelAxis],
    colour: str,
    finding: str,
    ranking: CurveRanking,
    pairs: list[RankedPair],
    curved_count: int,
    patterns: MissingPatterns,
) -> View:
    listed = pairs[:_PAIRS_LISTED]
    tables = [ranking_table(table, ranking, listed, with_tests=False)] if listed else []
    beside = [each.name for each in tables] + [plot.name for plot in side_plots]
    names_down = max([3, *(len(plot.y.ticks or ()) for plot in side_plots)]) + 2
    heights = {"ranking": "1fr", "patterns": "1fr" if not tables else f"{125 + 15 * names_down}px"}
    grid = " ".join(f'"panels {name}" {heights[name]}' for name in beside)
    layout = f"{grid} / 1.85fr 1fr" if beside else '"panels" 1fr / 1fr'
    reading = paragraph(
        finding,
        f"Of the {table.rows:,} rows, {patterns.complete_rows:,} have no missing value."
        if patterns.missing
        else "No value is missing.",
        "A difference between groups can also look like a curve."
        if colour in table.groupings and curved_count
        else "",
    )
    # A pinned matrix can be drawn under this one only if its panels have the same scales.
    subjects = {matrix_plot.name: str([(axis.scale.label, axis.limits) for axis in axes])}
    return View([matrix_plot, *side_plots], layout, reading, FORMULA, tables, subjects=subjects)


def notices(notices: list[Notice], variables: Sequence[str]) -> list[Notice]:
    if len(variables) <= MOST_VARIABLES:
        return notices
    message = (
        f"The matrix shows the first {MOST_VARIABLES} of the {len(variables)} ticked variables, "
        "because more panels would be too small to read."
    )
    return [Notice("too_many_variables", message), *notices]


def methods(methods: str, fits: CurveRanking) -> str:
    return paragraph(
        methods,
        f"The scatterplot matrix shows {named(fits.names)}, with such a spline in each panel. Its "
        "diagonal has a Gaussian kernel density estimate of each variable, or a bar chart if the "
        "variable had few values.",
    )
