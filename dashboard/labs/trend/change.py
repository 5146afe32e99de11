"""The slope of a trend, the ranges where it really rises or falls, and its turning points."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import along, interval_dates
from ....engine import TrendFit
from ....engine.results import TrendChange, TurningPoint
from ...core.formatting import format_significant, in_words
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.marks import Axis, Band, Levels, Plot, Points, Segments, limits
from ...plots.observations import reusing
from .display import SIMULTANEOUS, Display, stacked
from .significance import ABOVE, BELOW, ESTIMATE_AT, NEUTRAL_BAND, NO_EFFECT, by_significance
from .units import slope_step

TITLE = "Change"
LEAD = (
    "The trend rises or falls significantly wherever the confidence band of its slope excludes 0."
)

_LAYOUT = '"trend features" 1fr "slope features" 1fr / {} 1fr'
_FORMULA = (
    r"\text{rising where } \hat f'(x) - c\, \mathrm{se}(x) > 0 \qquad "
    r"\text{falling where } \hat f'(x) + c\, \mathrm{se}(x) < 0"
)
_KEYS = "Rising", "Falling", "No significant change"


def change(fit: TrendFit, shown_group: str) -> TrendChange:
    return engine.trend_change(fit, shown_group)


def step(display: Display) -> tuple[str, float]:
    return slope_step(display.x, display.span)


def trend_plot(
    fit: TrendFit, display: Display, change: TrendChange, shown_group: str, link: str
) -> Plot:
    adjusted = fit.decomposition(drawn := display.rows_of(shown_group)).adjusted
    heights = reusing(drawn, adjusted, lambda rows: fit.decomposition(rows).adjusted)
    is_adjusted = display.periods and link != "log-odds"
    name = "Observations without the season" if is_adjusted else "Observations"
    turns = [[t.x, t.lower, t.upper, t.height] for t in change.turning_points]
    x, lower, upper, height = np.reshape(turns, (-1, 4)).T
    marks = [
        display.points(shown_group, heights, name),
        *by_significance(change.slope, change.curve.fit, "Trend", _KEYS),
        Segments(ESTIMATE_AT, lower, height, upper, height),
        Points(ESTIMATE_AT, x, height, 11, label="Peak or trough" if turns else ""),
    ]
    y = display.y_axis(change.curve.fit, observed=adjusted if len(adjusted) else None)
    return Plot("trend", f"Trend{display.of(shown_group)}", display.x_axis, y, marks)


def slope_plot(display: Display, change: TrendChange, step: tuple[str, float]) -> Plot:
    slope, lower, upper = step[1] * np.array(change.slope_in_y)
    marks = [
        Band(NEUTRAL_BAND, change.curve.at, lower, upper, label=SIMULTANEOUS),
        Levels(NO_EFFECT, 0),
        *by_significance(change.slope, slope, "Rate of change"),
    ]
    # A band that flares at one end must not flatten the slope.
    reach = np.ptp([*slope, 0]) + 2 * np.median(upper - lower)
    band = np.clip([lower, upper], slope.min() - reach, slope.max() + reach)
    y = Axis(f"Change per {step[0]}", *limits(band, slope, 0))
    return Plot("slope", "Slope of the trend", display.x_axis, y, marks)


def _kind(turn: TurningPoint) -> str:
    return "peak" if turn.is_peak else "trough"


def features_table(display: Display, change: TrendChange) -> ResultTable:
    turns, kinds = (
        change.turning_points,
        {"Rise": (ABOVE, change.rising), "Fall": (BELOW, change.falling)},
    )
    found: list[tuple[float, Cell, tuple[float, ...]]] = [
        (ends[0], Cell(name, colour=role.colour), ends)
        for name, (role, ranges) in kinds.items()
        for ends in ranges
    ]
    for turn in turns:
        name = Cell(_kind(turn).capitalize(), colour=ESTIMATE_AT.colour)
        found.append((turn.x, name, (turn.lower, turn.upper, turn.x)))
    header = ["Feature", "From", "To", "At"] if turns else ["Feature", "From", "To"]
    rows = [
        [name, *(Cell(display.format_x(x)) for x in places), Cell("")][: len(header)]
        for _, name, places in sorted(found, key=lambda each: each[0])
    ]
    return ResultTable(
        "features",
        "Significant features",
        header,
        rows or [[Cell("None"), Cell(""), Cell("")]],
        caption="Significant rises and falls, and turning points with 95% confidence intervals",
    )


def _directions(display: Display, change: TrendChange, label: str) -> str:
    sides = {"rises": change.rising, "falls": change.falling}
    verbs = sorted(filter(sides.get, sides), key=sides.__getitem__)
    found = [(verb, display.format_ranges(sides[verb])) for verb in verbs]
    subject = f"The trend{display.of(label)}"
    if not found:
        return f"{subject} has no significant rise or fall. A small change may still be present."
    rest = "".join(f", and {verb} {ranges}" for verb, ranges in found[1:])
    return f"{subject} {found[0][0]} significantly {found[0][1]}{rest}."


def _detail(display: Display, change: TrendChange, step: tuple[str, float]) -> str:
    if turns := change.turning_points:
        peaks = [each for each in turns if each.is_peak]
        turn = max(peaks, key=lambda each: each.height) if peaks else turns[0]
        which = f"The {_kind(turn)}"
        if len(peaks) > 1:
            which = f"The highest of {in_words(len(peaks))} peaks"
        interval = f"{display.format_x(turn.lower)} to {display.format_x(turn.upper)}"
        return f"{which} is {display.at(turn.x)} (95% confidence interval {interval})."
    slope, lower, upper = change.slope_in_y
    if not (is_significant := (lower > 0) | (upper < 0)).any():
        return ""
    steepest = np.abs(np.where(is_significant, slope, 0)).argmax()
    size = f"{format_significant(step[1] * slope[steepest])} per {step[0]}"
    if np.ptp(slope) < 0.02 * abs(slope[steepest]):
        return f"The slope is about {size} throughout."
    return f"The steepest significant slope is {size}, {display.at(change.curve.at[steepest])}."


def view(
    display: Display,
    change: TrendChange,
    shown_group: str,
    step: tuple[str, float],
    trend_plot: Plot,
    slope_plot: Plot,
    features_table: ResultTable,
    assumptions: str,
) -> View:
    findings = _directions(display, change, shown_group), _detail(display, change, step)
    reading = paragraph(*findings, assumptions)
    layout = _LAYOUT.format("2fr" if display.x.is_date else "3fr")
    return View([trend_plot, slope_plot], layout, reading, _FORMULA, [features_table])


def results(results: Results, change: TrendChange, x_column: Column) -> Results:
    """The slope is for one unit of x, or for one day."""
    slope, lower, upper = change.slope_in_y
    return results | {
        "slope": along(x_column, change.curve.at)
        | {"slope": slope, "lower": lower, "upper": upper},
        "turning_points": [
            vars(each) | interval_dates(x_column, each.x, each.lower, each.upper)
            for each in change.turning_points
        ],
    }


def methods(methods: str, display: Display) -> str:
    return paragraph(
        methods,
        f"The trend{', without the season,' if display.periods else ''} was said to rise or fall "
        "where the simultaneous 95% confidence band of its first derivative excluded zero. That "
        "band came from the volume-of-tube formula"
        f"{', for each group separately' if display.group else ''}.",
        "A peak or a trough was reported between a significant rise and a significant fall. Its "
        "95% confidence interval was the range there in which the pointwise band of the derivative "
        "included zero.",
    )


def exports(
    exports: list[ExportedTable],
    display: Display,
    changes: Mapping[str, TrendChange],
    step: tuple[str, float],
) -> list[ExportedTable]:
    headings = f"Change per {step[0]}", "95% lower", "95% upper"
    parts = {
        label: {display.x.name: display.in_x(each.curve.at)}
        | dict(zip(headings, step[1] * np.array(each.slope_in_y), strict=True))
        for label, each in changes.items()
    }
    title = "The slope of the trend, with its simultaneous confidence band"
    return [*exports, ExportedTable("slope", title, stacked(display.group, parts))]
