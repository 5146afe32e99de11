"""How the views of additive models show the predictors, the response and the fit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ....datasets import Column, Table
from ....datasets.places import in_units
from ....engine import AdditiveFit, Inputs
from ....engine.arrays import Floats, Indices, evenly_picked
from ....engine.results import TermCurve, Variable
from ...plots import theme
from ...plots.arranging import (
    drawn_rows,
    jitter,
    named_ticks,
    names_axis,
    point_look,
    rare_points,
    shortened,
)
from ...plots.marks import Axis, Band, Bars, Line, Plot, Points, Rules, limits
from ...plots.observations import observed, observed_by
from ...shared.far_values import column_axis
from ...shared.multivariate.plots import names_across, row_bars
from .phrases import term_name

_POINTS_IN_ALL, _MOST_RARE, _WIDE_LINK = 4000, 48, 4.0
_WIDEST_LOG_ODDS = 12.0
"""An axis that went further for the sake of residuals would flatten the terms."""
_LEFT, _RIGHT = 0.66, 1.34
"""The ends of the first category's mark. On an axis, categories count from 1."""


@dataclass(frozen=True, eq=False)
class Predictor:
    variable: Variable
    column: Column | None
    """It is None if the predictor is fitted as categories."""
    grid: Floats

    @property
    def labels(self) -> tuple[str, ...]:
        return self.variable.labels

    @property
    def is_date(self) -> bool:
        return self.column is not None and self.column.is_date

    @property
    def unit_step(self) -> str:
        return "Increase of 1 day" if self.is_date else "Increase of 1"

    def in_units(self, at: Floats) -> ArrayLike:
        """Return values of the predictor as numbers, dates or labels."""
        if self.column:
            return in_units(self.column, at)
        return [self.labels[int(k)] if k >= 0 else "(average)" for k in at]

    def axis(self, room: int = 30) -> Axis:
        if not (column := self.column):
            return names_across(self.labels, 12, room)
        label = column.label if len(column.label) <= room else shortened(column.name, room)
        return replace(column_axis(column, self.grid), label=label, is_short=room < 30)

    def image_places(self, values: Floats) -> Floats:
        """An image cannot lie on a date axis, so dates count in years. Other values are kept."""
        return 1970 + values / 365.2425 if self.is_date else values

    def image_axis(self, side: Floats, room: int = 36) -> tuple[Floats, Axis]:
        """Return the centres of an image's cells along this predictor, and an axis to its edges."""
        centres = side + 1 if self.labels else self.image_places(side)
        half = (centres[1] - centres[0]) / 2
        ends, name = (centres[0] - half, centres[-1] + half), self.variable.name
        if not self.column:
            ticks = named_ticks(self.labels, 20)
            return centres, Axis(shortened(name, room), *ends, ticks=ticks, fixed=True)
        label = f"{name} (year)" if self.is_date else self.column.label
        return centres, Axis(shortened(label, room), *ends, fixed=True)

    def positions(self, rows: Indices) -> Floats:
        """Return where these rows lie on the axis. Those of a category are spread out a little."""
        values = self.variable.values[rows]
        return values + 1 + jitter(rows) if self.labels else values

    def line(self, role: theme.Role, values: Floats, label: str = "") -> Line:
        """Return a curve over the grid, or a dash for each category."""
        if not self.labels:
            return Line(role, self.grid, values, label=label)
        dashes = self.grid[:, None] + [_LEFT, _RIGHT, np.nan]
        return Line(role, dashes.ravel(), values.repeat(3), label=label)

    def band(self, curve: TermCurve) -> Band | Bars:
        if self.labels:
            return Bars(
                theme.VISITED, curve.at + _LEFT, curve.lower, curve.at + _RIGHT, curve.upper
            )
        return Band(theme.BAND, curve.at, curve.lower, curve.upper)


@dataclass(frozen=True, eq=False)
class Display:
    """A fit, with all that is needed to draw it and to label it."""

    fit: AdditiveFit
    response: Column
    predictors: Mapping[str, Predictor]
    rows: Indices
    """The rows that are drawn in the plot of each predictor: a sample, and then some outliers."""
    sample_size: int
    row_numbers: Indices

    def observed(self, draw: Callable[[Indices], Points]) -> Points:
        """Return the drawn observations, from a function that makes the points for any rows."""
        return observed_by(draw, self.row_numbers, self.rows)

    def points_on_a_map(self, across: Predictor, up: Predictor, opacity: float) -> Points:
        def draw(rows: Indices) -> Points:
            x, y = (each.image_places(each.positions(rows)) for each in (across, up))
            return Points(theme.SUMMIT, x, y, 2.5, opacity)

        return self.observed(draw)

    def in_units(self, fitted: Floats) -> ArrayLike:
        return fitted if self.fit.inputs.event else in_units(self.response, fitted)

    def event_label(self, room: int) -> str:
        """Return the outcome whose probability is fitted. A bare number would not explain it."""
        event = self.fit.inputs.event
        if event.lstrip("-").replace(".", "").isdigit():
            return f"{shortened(self.response.name, max(room - len(event) - 3, 4))} = {event}"
        return shortened(event, room)

    def mean_label(self, room: int) -> str:
        """Return the name of the mean response, as plots and tables show it."""
        inputs, name = self.fit.inputs, shortened(self.response.name, room)
        if inputs.event:
            return f"Probability of {self.event_label(room)}"
        if inputs.sizes.trials is not None:
            return f"Proportion: {name}"
        if exposure := inputs.sizes.names.get("exposure"):
            return f"{name} per {shortened(exposure, room)}"
        return self.response.label if len(self.response.label) <= room + 10 else name

    def mean_axis(self, *values: ArrayLike, room: int, link: str = "") -> Axis:
        """Return an axis for the mean response, which holds these values and most observations."""
        ends = np.quantile(self.fit.inputs.observed, [0.001, 0.999])
        axis = column_axis(self.response, ends, *values, link=link)
        is_a_share = self.fit.distribution.link_name == "log-odds"
        return replace(
            axis, label=self.mean_label(room), scale="linear" if is_a_share else axis.scale
        )

    def page_with(self, name: str, size: int) -> Sequence[str]:
        """Return the terms that are shown together with this one."""
        names = list(self.fit.bases)
        start = min(names.index(name) // size * size, max(len(names) - size, 0))
        return names[start : start + size]

    def effect_axis(self, curves: Mapping[str, TermCurve], residuals: Iterable[Floats]) -> Axis:
        label = f"Effect on {shortened(self.response.name, 14)}"
        if self.fit.inputs.event:
            label = f"Log-odds of {self.event_label(12)}"
        elif self.fit.distribution.link_name == "log-odds":
            label = f"Log-odds of {shortened(self.response.name, 12)}"
        elif self.fit.distribution.link_name:
            has_exposure = self.fit.inputs.sizes.exposure is not None
            label = f"Effect on log {'rate' if has_exposure else 'mean'}"
        return Axis(label, *self._shared_scale(curves, residuals), link="effect")

    def _shared_scale(
        self, curves: Mapping[str, TermCurve], residuals: Iterable[Floats]
    ) -> tuple[float, float]:
        """Return the ends of the y axis that all terms share.

        The widest parts of a band and the most extreme partial residuals may lie outside. So may a
        term that separates the outcomes, whose size means nothing.
        """
        separating = {
            name for n in self.fit.notices if n.code == "separation" for name in n.columns
        }
        others = [curve for name, curve in curves.items() if name not in separating]
        needed = [np.quantile(curve.values, [0.02, 0.98]) * 1.15 for curve in others]
        if separating:
            needed.append(np.array([-_WIDE_LINK, _WIDE_LINK]))
        else:
            needed += [ends for each in residuals for ends in self._bulks(each[: self.sample_size])]
        if not needed:  # a map has no use for the axis
            return -1, 1
        bands = [np.quantile([curve.lower, curve.upper], [0.1, 0.9]) for curve in others]
        most = 3 * np.abs(needed).max()
        return limits(*needed, *np.clip(bands, -most, most))

    def _bulks(self, residuals: Floats) -> list[Floats]:
        """Return the ranges that hold most of one term's partial residuals."""
        # On the scale of a link, the residuals of unlikely outcomes are very large.
        tail = 0.05 if self.fit.inputs.event else 0.01 if self.fit.distribution.link_name else 0.004
        if not self.fit.inputs.event:
            return [np.quantile(residuals, [tail, 1 - tail])]
        # Each outcome has its own cloud of points. A very rare outcome's is too far away to show.
        outcomes = self.fit.inputs.y[self.rows[: self.sample_size]]
        clouds = (residuals[outcomes == each] for each in np.unique(outcomes))
        return [
            np.quantile(cloud, [tail, 1 - tail]).clip(-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)
            for cloud in clouds
            if abs(np.median(cloud)) < _WIDEST_LOG_ODDS
        ]

    def points_beyond(self, points: Points, axis: Axis, *, keyed: bool) -> list[Points]:
        """In a logistic fit, the residuals that lie beyond the axis are marked at its edge."""
        if not self.fit.inputs.event:
            return []
        x, residuals = np.asarray(points.x), np.asarray(points.y)
        is_beyond = (residuals < axis.low) | (residuals > axis.high)
        inset = 0.02 * (axis.high - axis.low)
        edges = residuals[is_beyond].clip(axis.low + inset, axis.high - inset)
        label = "Outside the axis" if keyed else ""
        beyond = Points(theme.BEYOND, x[is_beyond], edges, 7, points.opacity, label=label)
        if not points.observations:
            return [beyond]
        return [observed(beyond, points.observations.numbers[is_beyond])]

    def fitted_plot(self) -> Plot:
        inputs, sample = self.fit.inputs, drawn_rows(self.fit.inputs.n)
        rows = np.union1d(sample, self.rows[self.sample_size :])
        label = f"Data ({len(rows):,} of {inputs.n:,} points shown)" if len(rows) < inputs.n else ""
        look = point_look(len(rows))

        def draw(at: Indices) -> Points:
            heights = inputs.y[at] + jitter(at) if inputs.event else inputs.y[at]
            return Points(theme.DATA, self.fit.fitted[at], heights, *look, label=label)

        points = observed_by(draw, self.row_numbers, rows)
        if inputs.event:
            x = Axis(f"Probability of {self.event_label(16)}", -0.03, 1.03, "percent", fixed=True)
            outcomes = (0, shortened(inputs.non_event, 12)), (1, shortened(inputs.event, 12))
            y = Axis("", -0.5, 1.5, ticks=outcomes, fixed=True)
            return Plot("fitted", "Fitted probabilities", x, y, [Rules(theme.GUIDE, 0.5), points])
        axis = column_axis(
            self.response, np.quantile([self.fit.fitted[sample], inputs.y[sample]], [0.001, 0.999])
        )
        x, y = replace(axis, label="Fitted value"), replace(axis, label=shortened(inputs.name, 20))
        if inputs.sizes.trials is not None:
            y = replace(y, label="Observed proportion")
        diagonal = Line(theme.TRUTH, [x.low, x.high], [y.low, y.high])
        return Plot("fitted", "Observed against fitted", x, y, [points, diagonal])

    def shares_plot(
        self, name: str, title: str, label: str, shares: Iterable[float], most: float
    ) -> Plot:
        """Return a bar for each term."""
        x = Axis(label, 0, 1.08 * most, "percent", is_short=True)
        bars = row_bars(theme.ESTIMATE, 0, np.maximum([*shares], 0))
        return Plot(
            name, title, x, names_axis([*map(term_name, self.fit.bases.values())], 12), [bars]
        )

    def concurvity_plots(self) -> list[Plot]:
        """Return one plot, or none for a single term, which has no others to be compared with."""
        if len(self.fit.bases) == 1:
            return []
        label, shares = "R² on the other terms", self.fit.concurvity.values()
        return [self.shares_plot("concurvity", "Concurvity", label, shares, 1)]


def sampled_rows(inputs: Inputs) -> Indices:
    """Return the rows to draw beside any outliers. The more plots, the fewer rows each gets."""
    rows, plots = drawn_rows(inputs.n), min(max(len(inputs.predictors), 4), 8)
    most = _POINTS_IN_ALL // plots
    return rows if inputs.n <= most else rows[evenly_picked(len(rows), most - _MOST_RARE)]


def plotted_rows(inputs: Inputs, sampled_rows: Indices) -> Indices:
    """Return the sample, and after it the rows that lie far out against some predictor."""
    if len(sampled_rows) == inputs.n:
        return sampled_rows
    each = max(_MOST_RARE // len(inputs.predictors), 2)
    rare = [
        rare_points(x.values, inputs.observed, sampled_rows, each)
        for x in inputs.predictors.values()
    ]
    return np.append(sampled_rows, np.setdiff1d(np.concatenate(rare), sampled_rows))


def predictors(table: Table, inputs: Inputs, grids: dict[str, Floats]) -> dict[str, Predictor]:
    return {
        name: Predictor(x, None if x.labels else table.column(name), grids[name])
        for name, x in inputs.predictors.items()
    }


def response(table: Table, y: str) -> Column:
    return table.response(y)


def display(
    fit: AdditiveFit,
    response: Column,
    predictors: dict[str, Predictor],
    plotted_rows: Indices,
    sampled_rows: Indices,
    row_numbers: Indices,
) -> Display:
    return Display(fit, response, predictors, plotted_rows, len(sampled_rows), row_numbers)
