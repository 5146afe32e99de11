"""The plot of the fit. A view adds its own marks by extending `underlay` and `overlay`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....engine import Fit, Sample, Tunable
from ....engine.arrays import Floats, Indices
from ....engine.demos import KnownCurve
from ....engine.results import CurveOnGrid
from ...core.formatting import format_df, format_percent
from ...core.settings import Ranged
from ...plots import theme
from ...plots.abridged import whole
from ...plots.arranging import scattered_rows
from ...plots.marks import Axis, Line, Mark, Plot, Points, limits
from ..far_values import column_axis
from .marks import scatter, shaded_gaps
from .pairs import Pairs


def x_axis(pairs: Pairs) -> Axis:
    return column_axis(pairs.x, pairs.x_range, link="x")


def heights_in_view(curve: CurveOnGrid, x_axis: Axis) -> Floats:
    return curve.y[x_axis.holds(curve.x) & ~np.isnan(curve.y)]


def heights_of_rows(pairs: Pairs) -> tuple[float, float]:
    return pairs.y_range


def y_axis(pairs: Pairs, heights_of_rows: tuple[float, float], heights_in_view: Floats) -> Axis:
    """Return a y axis that fits the data. An extreme part of the curve may lie outside it."""
    low, high = heights_of_rows
    reach = np.clip(heights_in_view, low - (high - low) / 3, high + (high - low) / 3)
    is_mostly_off = 2 * np.count_nonzero(reach != heights_in_view) > len(reach)
    return column_axis(pairs.y, (low, high), heights_in_view if is_mostly_off else reach)


def scattered(pairs: Pairs, response: Floats) -> Indices:
    """Return the positions of the observations that are drawn. They do not depend on the fit."""
    return scattered_rows(pairs.sample.x, response, pairs.extents, far=pairs.shows_outliers)


def data_points(
    sample: Sample, drawn_response: Floats, row_numbers: Indices, scattered: Indices
) -> Points:
    return scatter(sample.x, drawn_response, row_numbers, scattered)


def backdrop(pairs: Pairs, data_points: Points, truth: KnownCurve | None) -> list[Mark]:
    if not truth:
        return [data_points]
    grid = np.linspace(*pairs.sample.extent.whole, 300)
    return [data_points, Line(theme.TRUTH, grid, truth(grid), label="True curve")]


def underlay(gaps: Floats, y_axis: Axis) -> list[Mark]:
    return shaded_gaps(gaps, y_axis)


def overlay() -> list[Mark]:
    return []


def fit_marks(
    underlay: list[Mark], backdrop: list[Mark], curve: CurveOnGrid, overlay: list[Mark]
) -> list[Mark]:
    line = Line(theme.ESTIMATE, curve.x, curve.y, label="Fit")
    dots = Points(theme.ESTIMATE, curve.x[curve.isolated], curve.y[curve.isolated])
    return [*underlay, *backdrop, line, dots, *overlay]


def fit_plot(fit_title: str, x_axis: Axis, y_axis: Axis, fit_marks: list[Mark]) -> Plot:
    caption = f"Fitted curve of {whole(y_axis.label)} against {whole(x_axis.label)}"
    return Plot("fit", fit_title, x_axis, y_axis, fit_marks, caption=caption)


def fit_reading(fit: Fit) -> str:
    return (
        f"The fit has {format_df(fit.df)} degrees of freedom, and R² = "
        f"{format_percent(fit.r_squared)}."
    )


@dataclass(frozen=True)
class SmoothnessAxis:
    """The x axis of a plot against the lab's smoothing parameter. A tap sets that parameter."""

    setting: str
    label: str
    is_log: bool
    now: float

    def places(self, values: Any, df: Any) -> Any:
        """Return `df` if this axis shows degrees of freedom, and otherwise `values`."""
        return df if self.setting == "df" else values

    def around(self, places: Floats) -> Axis:
        ends = limits(places, self.now, log=self.is_log)
        scale: Any = "log" if self.is_log else "linear"
        return Axis(f"{self.label} (tap to set)", *ends, scale, link="parameter")


def smoothness_axis(
    settings: Mapping[str, Ranged[Any]], smoothness_setting: str, fit: Fit, tuned: Tunable
) -> SmoothnessAxis:
    setting = settings[smoothness_setting]
    now = fit.df if smoothness_setting == "df" else tuned.value
    return SmoothnessAxis(smoothness_setting, str(setting.label), setting.log, now)
