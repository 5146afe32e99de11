"""Predictions at chosen values of x and for blank responses, and where a trend reaches a value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....datasets.places import along, interval_dates
from ....engine import Notice, TrendFit
from ....engine.errors import counted, quoted
from ....engine.results import Crossing, CurveEstimate, Predictions
from ...core.formatting import in_words
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import Bound
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import drawn_rows, shortened
from ...plots.marks import Band, Edits, Levels, Line, Mark, Plot, Points, Segments, joined
from ...shared.far_values import column_axis
from .display import Display
from .model import Curves
from .significance import ESTIMATE_AT, NO_EFFECT

TITLE = "Predictions"
LEAD = (
    "The model predicts the mean of y at any x, and finds the x at which the trend reaches a value."
)
SETTINGS = {
    "reach": Bound(
        "Target value of y",
        "Find each x at which the trend reaches this value, such as a probability of 0.5.",
        follows=["data", "y"],
    )
}
_LAYOUT = '"predictions values" 1fr / 3fr 2fr'
_WITH_TARGET = '"predictions crossings" fit-content(45%) "predictions values" 1fr / 3fr 2fr'
_PREDICTION = replace(theme.PROBE, width=2)
_FARTHEST_IN_SPANS = 3

Crossings = dict[str, list[Crossing]]


def crossings(fit: TrendFit, reach: float | None) -> Crossings:
    return {label: fit.reaching(reach, label) for label in fit.groups if reach is not None}


def blanks(fit: TrendFit) -> Predictions:
    """The predictions for the rows whose y is blank."""
    return engine.blank_predictions(fit.additive)


def plotted_places(display: Display, places: Sequence[float]) -> list[float]:
    """A value far outside the data would leave no room for the data."""
    axis, reach = display.x_axis, _FARTHEST_IN_SPANS * display.span
    return [each for each in places if axis.low - reach <= each <= axis.high + reach]


def extensions(
    fit: TrendFit, plotted_places: Sequence[float], draws_season: bool
) -> dict[str, list[CurveEstimate]]:
    """Each group's curve beyond its data, as far as the values to predict."""
    found = {}
    for label in fit.groups:
        low, high = fit.range_of(label)
        sides = (min([low, *plotted_places]), low), (high, max([high, *plotted_places]))
        grids = (fit.grid(a, b, with_season=draws_season) for a, b in sides if a < b)
        found[label] = [fit.curve(label, grid, with_season=draws_season) for grid in grids]
    return found


def extension_marks(display: Display, extensions: Mapping[str, list[CurveEstimate]]) -> list[Mark]:
    marks: list[Mark] = []
    for label, sides in extensions.items():
        role = replace(display.role(label), width=1.75, dash=theme.KNOT.dash, fill=0.07)
        marks += [Band(role, side.at, *side.pointwise) for side in sides]
        is_first = not any(mark.label for mark in marks)
        if sides:
            line = joined([(side.at, side.fit) for side in sides])
            marks.append(Line(role, *line, label="Extrapolation" if is_first else ""))
    return marks


def target_marks(crossings: Crossings, trends: Curves, reach: float | None) -> list[Mark]:
    if reach is None:
        return []
    found = [
        (
            each.x,
            trends[label].at[0] if each.lower is None else each.lower,
            trends[label].at[-1] if each.upper is None else each.upper,
        )
        for label, own in crossings.items()
        for each in own
    ]
    x, lower, upper = np.reshape(found, (-1, 3)).T
    return [
        Levels(NO_EFFECT, reach),
        Segments(ESTIMATE_AT, lower, reach, upper, reach),
        Points(ESTIMATE_AT, x, np.full(len(x), reach), 11, label="Target reached"),
    ]


def blank_marks(fit: TrendFit) -> list[Mark]:
    points = fit.additive.inputs.blanks.points
    if not len(points := points[drawn_rows(len(points))]):
        return []
    return [Points(theme.MISSED, points[:, 0], fit.additive.at(points), 5, label="Missing y")]


def predictions_plot(
    display: Display,
    fit_plot: Plot,
    predicted: Curves,
    plotted_places: Sequence[float],
    extension_marks: list[Mark],
    target_marks: list[Mark],
    blank_marks: list[Mark],
    adding_a_place: Edits,
) -> Plot:
    every = np.hstack([[each.at, each.fit, *each.pointwise] for each in predicted.values()])
    x, y, lower, upper = every[:, np.isin(every[0], plotted_places)]
    marks = [
        *(replace(m, label="") if isinstance(m, Band | Points) else m for m in fit_plot.marks),
        *extension_marks,
        *blank_marks,
        *target_marks,
        Segments(_PREDICTION, x, lower, x, upper),
        Points(_PREDICTION, x, y, 9, label="Prediction"),
    ]
    across = display.x_axis
    if not across.holds(x).all():
        across = column_axis(display.x, (across.low, across.high), x, link="x")
    up = fit_plot.y
    reach = _FARTHEST_IN_SPANS * (up.high - up.low)
    heights = np.clip([lower, upper], up.low - reach, up.high + reach)
    if not up.holds(heights).all():
        wider = column_axis(display.y, (up.low, up.high), heights)
        up = replace(up, low=min(up.low, heights.min()), high=wider.high)
    title = "Predicted mean (tap to add or remove a value)"
    return Plot("predictions", title, across, up, marks, edits=adding_a_place)


def _with_group(display: Display, label: str, cells: list[Cell]) -> list[Cell]:
    return [display.cell(label), *cells] if display.group else cells


def _header(display: Display, *headings: str) -> list[str]:
    return [*(["Group"] if display.group else []), shortened(display.x.name, 12), *headings]


def values_table(fit: TrendFit, display: Display, predicted: Curves) -> ResultTable:
    is_beyond = {label: fit.is_extrapolated(each.at, label) for label, each in predicted.items()}
    has_notes, rows = any(each.any() for each in is_beyond.values()), []
    for label, each in predicted.items():
        for x, *heights, beyond in zip(
            each.at, each.fit, *each.pointwise, is_beyond[label], strict=True
        ):
            cells = [Cell(display.format_x(x)), *(Cell(display.format_y(y)) for y in heights)]
            note = [Cell("Extrapolated", "flagged") if beyond else Cell("")] if has_notes else []
            rows.append(_with_group(display, label, cells + note))
    header = _header(display, "Mean", "Lower", "Upper", *(["Note"] if has_notes else []))
    return ResultTable("values", "Predictions, with 95% confidence intervals", header, rows)


def _crossings_table(display: Display, crossings: Crossings, reach: float) -> ResultTable:
    def cell(x: float | None) -> Cell:
        return Cell("–" if x is None else display.format_x(x))

    rows = [
        _with_group(display, label, cells)
        for label, own in crossings.items()
        for cells in [[cell(c.x), cell(c.lower), cell(c.upper)] for c in own]
        or [[Cell("Never"), Cell(""), Cell("")]]
    ]
    title = f"Where the trend reaches {display.format_y(reach)}"
    return ResultTable("crossings", title, _header(display, "Lower", "Upper"), rows)


def _target_reading(display: Display, crossings: Crossings, reach: float) -> str:
    found = [(each, label) for label, own in crossings.items() for each in own]
    target, x = display.format_y(reach), quoted(display.x.name)
    if not found:
        return f"No trend reaches {target} within the observed range of {x}."
    first, label = min(found, key=lambda pair: pair[0].x)
    lower, upper = (
        f"the {name} of the data" if end is None else display.format_x(end)
        for name, end in (("start", first.lower), ("end", first.upper))
    )
    verb = "first reaches" if crossings[label][1:] else "reaches"
    if sum(map(bool, crossings.values())) > 1:
        verb = "is the first to reach"
    return (
        f"The trend{display.of(label)} {verb} {target} {display.at(first.x)} (95% confidence "
        f"interval {lower} to {upper})."
    )


def _prediction_reading(display: Display, predicted: Curves) -> str:
    label, each = next(iter(predicted.items()))
    mean, lower, upper = (display.format_y(y[-1]) for y in (each.fit, *each.pointwise))
    return (
        f"Where {quoted(display.x.name)} is {display.format_x(each.at[-1])}, the predicted "
        f"mean{display.of(label)} is {mean} (95% confidence interval {lower} to {upper})."
    )


def view(
    display: Display,
    predictions_plot: Plot,
    values_table: ResultTable,
    predicted: Curves,
    crossings: Crossings,
    reach: float | None,
    assumptions: str,
    formula: str,
) -> View:
    if missing := len(display.inputs.blanks.rows):
        rows = counted(missing, "row")
        assumptions = f"The export has a prediction for the {rows} with no y. {assumptions}"
    if reach is None:
        caution = "A single new observation can lie far outside this interval."
        reading = paragraph(_prediction_reading(display, predicted), caution, assumptions)
        return View([predictions_plot], _LAYOUT, reading, formula, [values_table])
    reading = paragraph(_target_reading(display, crossings, reach), assumptions)
    tables = [_crossings_table(display, crossings, reach), values_table]
    return View([predictions_plot], _WITH_TARGET, reading, formula, tables)


def notices(
    notices: list[Notice], fit: TrendFit, display: Display, places: Sequence[float]
) -> list[Notice]:
    count = int(np.any([fit.is_extrapolated(places, each) for each in fit.groups], axis=0).sum())
    if not count:
        return notices
    which = "One value lies" if count == 1 else f"{in_words(count).capitalize()} values lie"
    whose, link = "a group’s" if display.group else "the", fit.additive.distribution.link_name
    message = (
        f"{which} outside {whose} observed range of {quoted(display.x.name)}. There the trend "
        f"continues as a straight line{f' on the {link} scale' if link else ''}, which may be "
        "wrong."
    )
    return [Notice("extrapolation", message, (display.x.name,)), *notices]


def results(
    results: Results,
    table: Table,
    fit: TrendFit,
    x_column: Column,
    crossings: Crossings,
    blanks: Predictions,
) -> Results:
    reached = [
        {
            "group": label or None,
            **vars(each),
            **interval_dates(x_column, each.x, each.lower, each.upper),
        }
        for label, own in crossings.items()
        for each in own
    ]
    missing: Results = {"row": table.row_numbers(fit.additive.inputs.blanks.rows)}
    missing |= along(x_column, blanks.points[:, 0])
    missing |= {"fit": blanks.fit, "lower": blanks.lower, "upper": blanks.upper}
    return results | {"reached": reached, "missing": missing}


def methods(methods: str, display: Display, reach: float | None) -> str:
    return paragraph(
        methods,
        f"Predictions were for the mean response{', with the season' if display.periods else ''}, "
        "and had pointwise 95% confidence intervals. Beyond the observed range, the trend was "
        "continued linearly on the scale of the link.",
        ""
        if reach is None
        else f"The 95% confidence interval for the x at which the trend reached {reach:g} was the "
        "range in which the pointwise band included that value.",
    )


def exports(
    exports: list[ExportedTable], table: Table, display: Display, blanks: Predictions
) -> list[ExportedTable]:
    if not len(rows := display.inputs.blanks.rows):
        return exports
    columns: Columns = [("Row", table.row_numbers(rows))]
    if display.group:
        columns.append((display.group, np.array(display.labels)[blanks.points[:, 1].astype(int)]))
    if exposure := display.inputs.sizes.names.get("exposure"):
        columns.append((exposure, np.asarray(display.inputs.blanks.exposure)))
    heights = {"Fit": blanks.fit, "95% lower": blanks.lower, "95% upper": blanks.upper}
    columns += [
        (display.x.name, display.in_x(blanks.points[:, 0])),
        *((heading, display.in_y(y)) for heading, y in heights.items()),
        ("Extrapolated", blanks.is_extrapolated),
    ]
    what = "Expected counts" if exposure else "Predictions"
    title = f"{what} for the rows whose response is missing"
    return [*exports, ExportedTable("missing", title, columns)]
