"""What the labs that smooth y against x have in common."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ....datasets import Column
from ....engine import Fit, Notice, Refusal, Sample, extent_of, trace
from ....engine.arrays import Floats, Result
from ....engine.demos import KnownCurve
from ....engine.errors import counted, quoted
from ....engine.results import CurveOnGrid, Extent, RowsUsed, ScoredFit
from ....engine.rows import require_variation
from ...core.caching import cached_on, until_a_change
from ...core.column_settings import ColumnName, ExtraColumn, ResponseName
from ...core.formatting import format_df, format_percent
from ...core.lab import Lab
from ...core.report import along
from ...core.source import DataName
from ...plots import theme
from ...plots.arranging import scatter
from ...plots.marks import Axis, Line, Mark, Plot, Points
from ..far_values import column_axis, far_notices, far_switch, idle_far_switch, stretch


@dataclass(frozen=True, eq=False)
class Pairs(Result):
    """The two columns, prepared once for all fits."""

    x: Column
    y: Column
    sample: Sample
    response: Floats
    """The y of the rows used."""
    response_extent: Extent


class SmootherLab(Lab):
    """A subclass writes the stage `result`, and puts `fit_plot` in its view."""

    data = DataName("sim-sine")
    x = ColumnName("x", "The predictor.", swaps="y")
    y = ResponseName("y", "The response: numbers, or two values such as yes and no.", swaps="x")
    weights = ExtraColumn(
        "Row weights",
        "A column of weights: a row's noise has a variance of one over its weight.",
        "more",
    )
    far = far_switch()

    if TYPE_CHECKING:

        @cached_on()
        def result(self) -> Fit: ...

    @property
    def truth(self) -> KnownCurve | None:
        truth = self.table.truth
        return truth if isinstance(truth, KnownCurve) and (self.x, self.y) == ("x", "y") else None

    @property
    def has_weights(self) -> bool:
        return bool(self.weights) and not self.truth

    @cached_on("table", "x", "y", "weights")
    def pairs(self) -> Pairs:
        if self.y in self.table.texts:
            x, y = self.column(self.x), self.table.response(self.y)
        else:
            x, y = self.two_columns(self.x, self.y)
        weights = self.column(self.weights).values if self.has_weights else None
        given = Sample(x.values, weights, name=x.name, weights_name=self.weights)
        sample, response = given.paired_with(y.values, y.name)
        require_variation([response], [y.name])
        return Pairs(x, y, sample, response, extent_of(response))

    @cached_on("result")
    def curve(self) -> CurveOnGrid:
        return trace(self.result)

    def first_choices(self) -> None:
        self.choose("x", self.table.first_x(beside=self.y))
        self.choose("y", self.table.first_y(beside=self.x))

    def unused(self) -> Collection[str]:
        idle = idle_far_switch(
            self.far, lambda: [self.pairs.sample.extent, self.pairs.response_extent]
        )
        with suppress(Refusal):
            idle += ["weights"] if self.truth else []
        return idle

    def rows(self) -> RowsUsed:
        return self.result.rows

    def notices(self) -> Sequence[Notice]:
        pairs = self.pairs
        return [
            *self._far_pull(),
            *self._weightless(),
            *self.result.smoother.notices,
            *(self.result.notices if isinstance(self.result, ScoredFit) else ()),
            *self.curve.notices,
            *far_notices(pairs.x, pairs.sample.extent, self.far),
            *far_notices(pairs.y, pairs.response_extent, self.far),
        ]

    def numbers(self) -> Mapping[str, object]:
        fit = self.result
        return {
            "df": fit.df,
            "rss": fit.rss,
            "r_squared": fit.r_squared,
            "gcv": fit.gcv,
            "curve": along(self.pairs.x, self.curve.x) | {"fit": self.curve.y},
        }

    def fit_reading(self) -> str:
        fit = self.result
        return f"The curve has {format_df(fit.df)} degrees of freedom and R² = {format_percent(fit.r_squared)}."

    @until_a_change
    def x_axis(self) -> Axis:
        return column_axis(self.pairs.x, stretch(self.pairs.sample.extent, self.far), link="x")

    @until_a_change
    def y_axis(self) -> Axis:
        """A wild stretch of the fit may leave the plot, so that the data are not flattened."""
        low, high = self.heights_of_rows()
        heights = self._heights_in_view()
        reach = np.clip(heights, low - (high - low) / 3, high + (high - low) / 3)
        mostly_off = 2 * np.count_nonzero(reach != heights) > len(heights)
        return column_axis(self.pairs.y, (low, high), heights if mostly_off else reach)

    def heights_of_rows(self) -> tuple[float, float]:
        return stretch(self.pairs.response_extent, self.far)

    @property
    def drawn_response(self) -> Floats:
        """The y of the rows used, as the fit saw it."""
        return self.pairs.response

    def wider_grid(self, share: float, points: int) -> Floats:
        """It reaches a `share` of the plotted range past each end."""
        low, high = stretch(self.pairs.sample.extent, self.far)
        return np.linspace(low - share * (high - low), high + share * (high - low), points)

    def _heights_in_view(self) -> Floats:
        curve, axis = self.curve, self.x_axis()
        return curve.y[(curve.x >= axis.low) & (curve.x <= axis.high) & ~np.isnan(curve.y)]

    def _weightless(self) -> list[Notice]:
        if not self.has_weights:
            return []
        count = int(np.count_nonzero(self.column(self.weights).values == 0))
        message = f"A weight of 0 counts as a blank, which leaves out {counted(count, 'row')}."
        return [Notice("zero_weights", message, (self.weights,))] if count else []

    def _far_pull(self) -> list[Notice]:
        """A notice if far values of y have dragged the fit away from the other rows."""
        extent = self.pairs.response_extent
        (low, high), name = extent.bulk, self.pairs.y.name
        middle = (low + high) / 2
        if not len(extent.outliers) or (abs(self._heights_in_view() - middle) < high - low).all():
            return []
        message = (
            f"Far values of {quoted(name)} pull the fit away from the other rows. If they are "
            "codes for missing, leave those cells blank."
        )
        return [Notice("pulled_by_far_values", message, (name,))]

    def fit_plot(
        self, title: str, *, under: Sequence[Mark] = (), over: Sequence[Mark] = (), tap: str = ""
    ) -> Plot:
        """The data, any truth and the fit, with a lab's own marks under and over them."""
        curve = self.curve
        marks = [
            *under,
            *self.backdrop,
            Line(theme.ESTIMATE, curve.x, curve.y, label="Fit"),
            Points(theme.ESTIMATE, curve.x[curve.isolated], curve.y[curve.isolated]),
            *over,
        ]
        return Plot("fit", title, self.x_axis(), self.y_axis(), marks, tap)

    @cached_on("pairs", "drawn_response", "far")
    def backdrop(self) -> list[Mark]:
        pairs, truth = self.pairs, self.truth
        x, y = pairs.sample.x, self.drawn_response
        extents = pairs.sample.extent, pairs.response_extent
        marks: list[Mark] = [scatter(x, y, extents, far=self.far)]
        if truth:
            grid: Floats = np.linspace(*pairs.sample.extent.whole, 300)
            marks.append(Line(theme.TRUTH, grid, truth(grid), label="Truth"))
        return marks
