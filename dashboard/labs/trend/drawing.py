"""The plot of the fitted curves, on which several views build."""

from dataclasses import replace

from ....datasets import Column
from ....engine import TrendFit, TrendModel
from ....engine.arrays import Indices
from ...plots.marks import Axis, Line, Mark, Plot
from .display import Display
from .model import Curves

_MOST_DRAWN_CYCLES = 200


def display(
    model: TrendModel,
    x_column: Column,
    y_column: Column,
    periods: list[float],
    far: bool,
    row_numbers: Indices,
) -> Display:
    inputs, group = model.additive.inputs, model.terms.group or ""
    return Display(x_column, y_column, inputs, group, periods, far, row_numbers)


def draws_season(display: Display) -> bool:
    """Whether the cycles are few enough to be drawn one by one."""
    span = display.x_axis.high - display.x_axis.low
    return bool(display.periods) and span / min(display.periods) <= _MOST_DRAWN_CYCLES


def trends(fit: TrendFit, far: bool) -> Curves:
    """Each group's curve without any season, over the range that is plotted."""
    return {each: fit.curve(each, fit.grid(*fit.range_of(each, whole=far))) for each in fit.groups}


def seasonal_curves(fit: TrendFit, trends: Curves, draws_season: bool) -> Curves:
    return {
        label: fit.curve(label, fit.grid(*trend.at[[0, -1]], with_season=True), with_season=True)
        for label, trend in trends.items()
        if draws_season
    }


def y_axis(display: Display, trends: Curves) -> Axis:
    return display.y_axis(*(end for each in trends.values() for end in each.pointwise))


def underlay() -> list[Mark]:
    return []


def fit_plot(
    display: Display, trends: Curves, seasonal_curves: Curves, y_axis: Axis, underlay: list[Mark]
) -> Plot:
    seasons = [
        Line(
            replace(display.role(label), width=1, dash=(), opacity=0.6),
            curve.at,
            curve.fit,
            label="" if display.group else "Trend and season",
        )
        for label, curve in seasonal_curves.items()
    ]
    marks = [
        *(display.band(label, trend) for label, trend in trends.items()),
        *underlay,
        *display.all_points(display.labels),
        *seasons,
        *(display.line(label, trend) for label, trend in trends.items()),
    ]
    title = "Trend of each group, with 95% confidence bands" if display.group else "Fitted trend"
    return Plot("fit", title, display.x_axis, y_axis, marks)
