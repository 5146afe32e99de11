"""Where a column's values lie in the panels of a scatterplot matrix.

The whole matrix is one plot, because a browser draws one figure much sooner than 36. Each panel is
a unit square of that plot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from ....datasets import Column
from ....datasets.groups import MOST_GROUPS
from ....engine.arrays import Floats, Indices, Mask, evenly_picked, stream
from ....engine.lazy import cached_property
from ....engine.results import ColumnScale
from ...core.formatting import format_significant, moment
from ...plots.arranging import MOST_POINTS, drawn_rows

GAP, _PADDING, _OUTLIER_EDGE = 0.025, 0.085, 0.05
"""Shares of a panel's side: to its frame, to the bulk of its values, and to its outliers."""
_JITTER, _NARROWEST_STEP = 0.24, 0.06
_NOISE = stream(0, 0).uniform(-1, 1, 10_007)
_TICK_RANGES = ((0.03, 0.33), (0.67, 0.97))
_EXTREMES, _YEAR = 2, 365.25


@dataclass(frozen=True, eq=False)
class PanelAxis:
    """A column's scale along one side of a panel, from 0 to 1."""

    column: Column
    scale: ColumnScale
    index: int
    """The column's position in the matrix."""
    sample: Floats
    """Some of its values on the scale, with NaN for outliers and missing values."""

    @cached_property
    def levels(self) -> Floats:
        """The distinct values, if there are so few that they get bars and not a density."""
        present = self.sample[~np.isnan(self.sample)]
        distinct = np.unique(present)
        is_few = len(distinct) <= min(MOST_GROUPS, max(len(present) / 2, 2))
        return distinct if is_few else np.empty(0)

    @cached_property
    def step(self) -> float:
        """The room for each of the `levels`, or 0 if the column has many values."""
        if len(self.levels) < 2:
            return 0.0
        return float(max(np.diff(self.levels).min(), _NARROWEST_STEP * np.ptp(self.levels)))

    @cached_property
    def limits(self) -> tuple[float, float]:
        low, high = self.scale.bulk
        margin = 0.3 * self.step if high > low else abs(high) or 1.0
        return low - margin, high + margin

    def place(self, scaled: Floats) -> Floats:
        low, high = self.limits
        return _PADDING + (1 - 2 * _PADDING) * (scaled - low) / (high - low)

    def points(self, rows: Indices) -> Floats:
        """Return the places of some rows. Ties are jittered, and outliers are at the edge."""
        scaled, (low, high) = self.scale(self.column.values[rows]), self.scale.bulk
        # A row's jitter depends only on the row and the column, so its point never moves.
        noise = _NOISE[(rows + 997 * self.index) % len(_NOISE)]
        places = self.place(scaled + _JITTER * self.step * noise)
        return np.select([scaled < low, scaled > high], [_OUTLIER_EDGE, 1 - _OUTLIER_EDGE], places)

    def are_outliers(self, rows: Indices) -> Mask:
        scaled = self.scale(self.column.values[rows])
        return ~self.scale.holds(scaled) & ~np.isnan(scaled)

    def ticks(self) -> list[tuple[float, str]]:
        """Return the places and the texts of one value near each end."""
        low, high = self.scale.bulk
        if len(self.levels) or low == high:
            values = self.scale.inverse(np.unique([low, high])).tolist()
        else:
            spans = self.scale.inverse(low + (high - low) * np.array(_TICK_RANGES)).tolist()
            values = [_round_value(self.column, *span) for span in spans]
        span = float(np.ptp(self.scale.inverse([low, high])))
        places = self.place(self.scale(values)).tolist()
        return list(zip(places, _tick_texts(self.column, values, span), strict=True))


def rows_to_draw(axes: Sequence[PanelAxis], most: int) -> Indices:
    """Return about `most` rows: a random sample, and the extremes of each column."""
    total = len(axes[0].column.values)
    if total <= min(1.25 * most, MOST_POINTS):  # to leave out only a few would save nothing
        return np.arange(total)
    extremes = np.unique(np.concatenate([_extreme_rows(axis.column) for axis in axes]))
    others = np.setdiff1d(drawn_rows(total), extremes)
    return np.union1d(extremes, others[evenly_picked(len(others), most - len(extremes))])


def _extreme_rows(column: Column) -> Indices:
    if len(present := np.flatnonzero(~column.is_blank)) <= 2 * _EXTREMES:
        return present
    order = np.argpartition(column.values[present], (_EXTREMES, -_EXTREMES))
    return present[np.append(order[:_EXTREMES], order[-_EXTREMES:])]


def _round_value(column: Column, low: float, high: float) -> float:
    """Return the roundest value between two others. For dates it starts a year or a month."""
    if column.is_date and high - low > 2 * _YEAR:
        year = _round_number(1970 + low / _YEAR, 1970 + high / _YEAR)
        return float(np.datetime64(round(year) - 1970, "Y").astype("datetime64[D]").astype(int))
    if column.is_date:
        for unit in ("Y", "M", "D", "h", "m", "s"):
            start = moment(high).astype(f"datetime64[{unit}]")
            if (days := (start - np.datetime64(0, "ms")) / np.timedelta64(1, "D")) >= low:
                return float(days)
    return _round_number(low, high)


def _round_number(low: float, high: float) -> float:
    if high <= low:
        return low
    power = floor(log10(high - low))
    steps = (size * 10.0**exponent for exponent in (power + 1, power) for size in (10, 5, 2, 1))
    return next((at for step in steps if (at := ceil(low / step) * step) <= high), low)


def _tick_texts(column: Column, values: Sequence[float], span: float) -> list[str]:
    if not column.is_date:
        return [_short_number(value, span) for value in values]
    moments = np.array([moment(value) for value in values])
    if span < 2:
        return [
            str(each.astype("datetime64[m]" if span > 0.01 else "datetime64[s]"))[11:]
            for each in moments
        ]
    units = (f"datetime64[{unit}]" for unit in ("Y", "M"))
    unit = next(
        (unit for unit in units if (moments.astype(unit) == moments).all()), "datetime64[D]"
    )
    return [str(each) for each in moments.astype(unit)]


def _short_number(value: float, span: float) -> str:
    """Write a number with no more digits than its axis needs.

    >>> [_short_number(value, 500) for value in (1990.0, 20000.0, -0.5)], _short_number(3e6, 1e7)
    (['1990', '20k', '−0.5'], '3M')
    """
    digits = 3 + max(floor(log10(abs(value) / span)), 0) if value and span else 3
    if value and not 1e-4 <= abs(value) < 1e9:
        return str(format_significant(value, min(digits, 12)))
    size, letter = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e4 else (1, "")
    return f"{value / size:z.{max(digits, 4)}g}{letter}".replace("-", "−")
