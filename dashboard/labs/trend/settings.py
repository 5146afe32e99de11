"""The settings that all views of a trend share, and the ranges of their sliders."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from .... import engine
from ....datasets import Column, Table, roles
from ....datasets.groups import MOST_GROUPS
from ....engine import TrendModel
from ....engine.trends.periods import FEWEST_POINTS
from ...core.column_settings import AnyColumn, ColumnName, ResponseName
from ...core.graph import Function
from ...core.list_settings import TypedPositions
from ...core.settings import Amount, Positive
from ...core.view import SliderRange
from ...shared.far_values import far_switch
from ...shared.gam.sizes import MOST_KNOTS
from ...shared.model_settings import family_setting, noise_model_setting, subject_setting
from .units import CALENDAR, typed_place

_SHORTEST_IN_STEPS = 3


class OptionalGroups(AnyColumn):
    """A grouping column, or "" for none. The control lists only those that `menu` returns."""

    def __init__(self, label: str, doc: str, menu: Function, **rest: Any) -> None:
        self.menu = menu
        super().__init__(label, doc, when=menu, **rest)

    def offered(self, table: Table) -> Collection[str]:
        return table.groupings

    def is_unusual(self, value: Any) -> bool:
        return bool(value)


def possible_groups(table: Table, x: str, y: str, group: str | None) -> list[str]:
    return [name for name in table.groupings if name == group or name not in (x, y)]


def automatic_df(model: TrendModel) -> float:
    return model.automatic_df


def _df_slider(model: TrendModel, automatic_df: float, df: float | str) -> SliderRange:
    in_use = automatic_df if df == "auto" else None
    return SliderRange(*model.df_range, in_use, {"auto": automatic_df})


def is_a_series(x_column: Column) -> bool:
    return roles.is_time(x_column) and x_column.levels >= FEWEST_POINTS


def offers_period(is_a_series: bool, period: float | str) -> bool:
    return is_a_series or period != "auto"


def period_range(x_column: Column) -> tuple[float, float] | None:
    times = np.unique(x_column.values[~x_column.is_blank])
    if len(times) <= 2 * _SHORTEST_IN_STEPS + 1:
        return None
    return _SHORTEST_IN_STEPS * float(np.median(np.diff(times))), float(np.ptp(times)) / 2


def _period_slider(
    x_column: Column, period_range: tuple[float, float] | None, periods: Sequence[float] = ()
) -> SliderRange | None:
    if not period_range:
        return None
    low, high = min(*period_range, *periods), max(*period_range, *periods)
    calendar = CALENDAR.items() if x_column.is_date else ()
    marks = {f"One {name}": days for days, name in calendar if low <= days <= high}
    return SliderRange(low, high, periods[0] if periods else None, marks, x_column)


def offers_places(at: Sequence[float] | None) -> bool:
    return bool(at)


def places(at: Sequence[float] | None) -> Sequence[float]:
    """The values of x at which to predict."""
    return at or ()


def _typed_places(places: Sequence[float], x_column: Column) -> list[str]:
    return [typed_place(each, x_column) for each in places]


def has_outliers(
    x_column: Column, y_column: Column, exposure: str | None, trials: str | None
) -> bool:
    """A quick guess that needs no fit. The notice on outliers has its own button."""
    plotted = [x_column] if exposure or trials else [x_column, y_column]
    filled = (each.values[~each.is_blank] for each in plotted)
    return any(len(values) and len(engine.extent_of(values).outliers) for values in filled)


def _has_far_values(far: bool, has_outliers: bool = False) -> bool:
    return far or has_outliers


SETTINGS = {
    "x": ColumnName(
        "x",
        "The predictor, such as a date, an age or a dose.",
        swaps="y",
        first=lambda table, y: roles.first_x(table, y),
    ),
    "y": ResponseName(
        "y",
        "The response. It can hold measurements, counts or two outcomes.",
        swaps="x",
        first=lambda table, x: roles.first_y(table, x),
    ),
    "group": OptionalGroups(
        "Groups",
        f"Fit one curve for each group. The column must have 2 to {MOST_GROUPS} different values.",
        possible_groups,
        first=lambda table, x, y: roles.first_group(table, x, y) or "",
    ),
    "at": TypedPositions(
        "Values of x",
        "The values of x at which to predict, separated by commas. Write a date as 2024-03-31.",
        _typed_places,
        follows=["data", "x"],
        when=offers_places,
    ),
    "df": Amount(
        "Degrees of freedom",
        "The flexibility of each curve. A straight line has 1. The automatic value is chosen by "
        "REML, for each group separately.",
        1,
        MOST_KNOTS,
        default="auto",
        log=True,
        rules={"auto": "Automatic"},
        follows=["data", "x", "y"],
        slider=_df_slider,
        when=lambda x_column: x_column.levels > 2,
    ),
    "period": Positive(
        "Period",
        "The length of one seasonal cycle, in the units of x. For dates it is in days, so a year "
        "is 365.25.",
        {"auto": "Automatic", "none": "No season"},
        default="auto",
        follows=["data", "x"],
        slider=_period_slider,
        when=offers_period,
    ),
    "far": far_switch(_has_far_values),
    "family": family_setting(),
    "subject": subject_setting(),
    "noise_model": noise_model_setting(),
}
