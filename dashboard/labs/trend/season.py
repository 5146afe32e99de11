"""A series as its trend, its seasons and a remainder, with one cycle of each season."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column, Question
from ....datasets.places import in_units
from ....engine import Notice, TrendFit
from ....engine.arrays import Floats, Indices
from ....engine.errors import quoted
from ....engine.results import CurveEstimate, Decomposition
from ....engine.trends.periods import possible_periods
from ...core.formatting import format_percent, format_significant
from ...core.graph import as_literal
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.settings import serialize
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Band, Levels, Line, Mark, Plot, limits
from ...shared.far_values import stretch
from .display import POINTWISE, Display, stacked
from .model import Curves
from .units import (
    cycle_axis,
    cycle_start,
    moment_in_cycle,
    period_in_words,
    season_name,
    usual_periods,
)

TITLE = "Season"
LEAD = "A series is split into a slow trend, a season that repeats, and a remainder."

_LAYOUTS = (
    '"trend" 3fr "remainder" 2fr / 1fr',
    '"trend cycle" 1fr "season remainder" 1fr / 1fr 1fr',
    '"trend cycle" 1fr "remainder cycle2" 1fr / 1fr 1fr',
    '"trend trend trend remainder remainder remainder" 1fr '
    '"cycle cycle cycle2 cycle2 cycle3 cycle3" 1fr / 1fr 1fr 1fr 1fr 1fr 1fr',
)
"""For no season, and for one, two and three."""
_CYCLE_NAMES = "cycle", "cycle2", "cycle3"
_SEASON = replace(theme.ESTIMATE, width=1.25)

Cycles = dict[float, CurveEstimate]
PartsOf = Callable[[Indices], Decomposition]


def offers_period() -> bool:
    return True


@as_literal
def cycle_starts(display: Display) -> dict[float, float]:
    return {period: cycle_start(period, display.x) for period in display.periods}


def cycles(fit: TrendFit, shown_group: str, cycle_starts: dict[float, float], link: str) -> Cycles:
    """One cycle of each season. Under a log link, it is a factor."""
    found = {p: fit.season(p, shown_group, start) for p, start in cycle_starts.items()}
    return {p: each.as_ratio if link == "log" else each for p, each in found.items()}


def strength(fit: TrendFit) -> float:
    """The share of the variation around the trend that the seasons explain."""
    return fit.parts().strength if fit.periods else 0.0


def parts(fit: TrendFit, display: Display, shown_group: str) -> Decomposition:
    return fit.decomposition(display.rows_of(shown_group))


def parts_of(fit: TrendFit, display: Display, parts: Decomposition, shown_group: str) -> PartsOf:
    """Return a function that gives the parts of any rows."""
    drawn = display.rows_of(shown_group)
    return lambda rows: parts if rows is drawn else fit.decomposition(rows)


def _deviation_axis(name: str, display: Display, link: str, points: Floats, *more: Floats) -> Axis:
    shown = stretch(engine.extent_of(np.append(points, 0)), display.shows_outliers)
    if link == "log":
        return Axis(name, *limits(shown, *more), "percent")
    unit = link or ("days" if display.y.is_date else display.y.unit)
    return Axis(f"{name} ({unit})" if unit else name, *limits(shown, *more))


def trend_plot(display: Display, trends: Curves, shown_group: str, y_axis: Axis) -> Plot:
    trend = trends[shown_group]
    marks = [
        display.band(shown_group, trend),
        display.points(shown_group),
        display.line(shown_group, trend),
    ]
    marks[0] = replace(marks[0], label="")
    return Plot("trend", f"Trend{display.of(shown_group)}", display.x_axis, y_axis, marks)


def remainder_plot(
    display: Display, parts: Decomposition, parts_of: PartsOf, shown_group: str, link: str
) -> Plot:
    points = display.points(shown_group, lambda rows: parts_of(rows).remainder, name="")
    y = _deviation_axis("Remainder", display, link, parts.remainder)
    return Plot("remainder", "Remainder", display.x_axis, y, [Levels(theme.GUIDE, 0), points])


def season_plot(
    fit: TrendFit,
    display: Display,
    parts: Decomposition,
    parts_of: PartsOf,
    seasonal_curves: Curves,
    shown_group: str,
    link: str,
) -> Plot:
    """It is in the units of y. Under a log link, it shows how the season grows with the trend."""
    points = display.points(shown_group, lambda rows: parts_of(rows).season, name="")
    mark: Mark = replace(points, role=_SEASON)
    y = _deviation_axis("Season", display, link, parts.season)
    if curve := seasonal_curves.get(shown_group):
        effect = curve.fit - fit.curve(shown_group, curve.at).fit
        mark, y = Line(_SEASON, curve.at, effect), _deviation_axis("Season", display, "", effect)
    return Plot("season", "Season", display.x_axis, y, [Levels(theme.GUIDE, 0), mark])


def cycle_plots(
    display: Display,
    cycles: Cycles,
    parts: Decomposition,
    parts_of: PartsOf,
    shown_group: str,
    link: str,
) -> list[Plot]:
    def points(period: float, start: float) -> Mark:
        return display.points(
            shown_group,
            lambda rows: parts_of(rows).detrended[period],
            name="",
            # Rounding must not move the first observation of a cycle to its end.
            places=lambda x: (x - start + 1e-6 * period) % period + start,
        )

    plots, neutral = [], 1 if link == "log" else 0
    for name, (period, cycle) in zip(_CYCLE_NAMES, cycles.items(), strict=False):
        heights = parts.detrended[period]
        lower, upper = np.subtract(cycle.pointwise, neutral)
        marks = [
            Levels(theme.GUIDE, 0),
            points(period, cycle.at[0]),
            Band(theme.BAND, cycle.at, lower, upper, label=POINTWISE),
            Line(theme.ESTIMATE, cycle.at, cycle.fit - neutral, label="Season"),
        ]
        y = _deviation_axis("Difference from the trend", display, link, heights, lower, upper)
        title = f"One cycle (period: {period_in_words(period, display.x)})"
        plots.append(Plot(name, title, cycle_axis(period, display.x), y, marks))
    return plots


def _cycle_reading(display: Display, period: float, cycle: CurveEstimate, link: str) -> str:
    def size(height: float) -> str:
        if link == "log":
            return format_percent(abs(height - 1))
        return f"{format_significant(abs(height))} {link or display.y.unit}".strip()

    highest, lowest = cycle.linear.argmax(), cycle.linear.argmin()
    name = season_name(period, display.x)
    if not (cycle.above or cycle.below):
        return f"The {name} does not differ significantly from zero."
    return (
        f"The {name} is highest {moment_in_cycle(cycle.at[highest], period, display.x)}, at "
        f"{size(cycle.fit[highest])} above the trend, and lowest "
        f"{moment_in_cycle(cycle.at[lowest], period, display.x)}, at {size(cycle.fit[lowest])} "
        "below it."
    )


def view(
    display: Display,
    cycles: Cycles,
    strength: float,
    link: str,
    trend_plot: Plot,
    season_plot: Plot,
    remainder_plot: Plot,
    cycle_plots: Sequence[Plot],
    assumptions: str,
    formula: str,
) -> View:
    layout = _LAYOUTS[len(cycles)]
    if not cycles:
        reading = "Without a season, the remainder is all that the trend does not explain."
        return View([trend_plot, remainder_plot], layout, f"{reading} {assumptions}", formula)
    plots = [trend_plot, *cycle_plots, *([] if len(cycles) > 1 else [season_plot]), remainder_plot]
    reading = paragraph(
        _cycle_reading(display, *next(iter(cycles.items())), link),
        f"{'The seasons explain' if len(cycles) > 1 else 'It explains'} {format_percent(strength)} "
        f"of the variation around the trend{' in all groups' if display.group else ''}.",
        assumptions,
    )
    return View(plots, layout, reading, formula, main="cycle")


def periods_to_try(display: Display) -> list[float]:
    return possible_periods(display.inputs[display.x.name].values, usual_periods(display.x))


def notices(
    notices: list[Notice], display: Display, period: float | str, periods_to_try: Sequence[float]
) -> list[Notice]:
    if display.periods:
        return notices
    message = (
        f"No season was found along {quoted(display.x.name)}. If you expect one, type its length "
        "under Period."
    )
    option = "period"
    answers = {
        serialize(each): f"try a period of {period_in_words(each, display.x)}"
        for each in periods_to_try
    }
    if period == "none":
        message, answers = "The season is switched off.", {"auto": "search for a season"}
    elif not answers:
        option, answers = "data", {"air_passengers": "open an example with a season"}
    return [Question("no_season", message, (), option, answers), *notices]


def results(results: Results, cycles: Cycles, strength: float) -> Results:
    seasons = [
        {"period": period, "x": cycle.at, "effect": cycle.fit}
        | dict(zip(("lower", "upper"), cycle.pointwise, strict=True))
        for period, cycle in cycles.items()
    ]
    return results | {"seasons": seasons, "seasonal_strength": strength}


def methods(methods: str, display: Display, strength: float, link: str) -> str:
    if not display.periods:
        return methods
    return paragraph(
        methods,
        "Because of the log link, the season multiplied the trend." if link == "log" else "",
        f"The strength of the season was {format_percent(strength)}, computed as one minus the "
        "variance of the remainder divided by the variance of season plus remainder"
        f"{', on the scale of the link' if link else ''}.",
    )


def exports(
    exports: list[ExportedTable], display: Display, cycles: Cycles, shown_group: str, link: str
) -> list[ExportedTable]:
    if not cycles:
        return exports
    effect = "Seasonal factor" if link == "log" else "Seasonal effect"
    by_period = {
        serialize(period): {"Position in the cycle": cycle.at, effect: cycle.fit}
        | dict(zip(("95% lower", "95% upper"), cycle.pointwise, strict=True))
        for period, cycle in cycles.items()
    }
    title = f"One cycle of each season{display.of(shown_group)}, with its confidence band"
    return [*exports, ExportedTable("season", title, stacked("Period", by_period))]


def row_values(row_values: RowValues, fit: TrendFit, y_column: Column, link: str) -> RowValues:
    if not fit.periods:
        return row_values
    every, trend = fit.decomposition(), fit.additive.distribution.mean(fit.parts().trend)
    scale = {"": "", "log": " (relative)", "log-odds": " (log-odds)"}[link]
    adjusted = (
        {} if link == "log-odds" else {"Seasonally adjusted": in_units(y_column, every.adjusted)}
    )
    return row_values | {
        "Trend": in_units(y_column, trend),
        f"Season{scale}": every.season,
        f"Remainder{scale}": every.remainder,
        **adjusted,
    }
