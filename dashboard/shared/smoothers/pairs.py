"""The two columns, prepared once for all fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....datasets import Column, Table
from ....datasets.places import in_units
from ....engine import Sample
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.results import Extent, RowsUsed
from ....engine.rows import require_variation
from ...core.formatting import format_place
from ...core.graph import Variant, switch
from ..far_values import stretch


@dataclass(frozen=True, eq=False)
class Pairs:
    """The data, as the plots, the sentences and the tables need them."""

    x: Column
    y: Column
    sample: Sample
    response_extent: Extent
    shows_outliers: bool

    @property
    def extents(self) -> tuple[Extent, Extent]:
        return self.sample.extent, self.response_extent

    @property
    def x_range(self) -> tuple[float, float]:
        return stretch(self.sample.extent, self.shows_outliers)

    @property
    def y_range(self) -> tuple[float, float]:
        return stretch(self.response_extent, self.shows_outliers)

    def format_x(self, x: float, *, finely: bool = False) -> str:
        """Format a value of x. With `finely`, for export, it has two more digits."""
        span = float(np.ptp(self.sample.extent.bulk))
        return format_place(x, self.x, span / 100 if finely and not self.x.is_date else span)

    def format_y(self, y: float) -> str:
        return format_place(y, self.y, float(np.ptp(self.response_extent.bulk)))

    def x_column(self, places: ArrayLike) -> tuple[str, ArrayLike]:
        """Return the first column of an exported table."""
        return self.x.name, in_units(self.x, places)

    def as_y(self, heights: ArrayLike) -> ArrayLike:
        return in_units(self.y, heights)


def truth(table: Table, x: str, y: str) -> KnownCurve | None:
    return table.truth if isinstance(table.truth, KnownCurve) and (x, y) == ("x", "y") else None


def true_noise(table: Table, sample: Sample, truth: KnownCurve | None) -> engine.Noise | None:
    return engine.known_noise(sample, table.noise) if truth and table.noise else None


def predictor(table: Table, x: str) -> Column:
    return table.column(x)


def outcome(table: Table, x: str, y: str) -> Column:
    return table.response(y) if y in table.texts else table.two_columns(x, y)[1]


def has_weights(weights: str | None, truth: KnownCurve | None) -> bool:
    return bool(weights) and not truth


@switch
def every_x(has_weights: bool) -> Variant:
    return _weighted if has_weights else _unweighted


def _unweighted(predictor: Column) -> Sample:
    return engine.Sample(predictor.values, name=predictor.name)


def _weighted(table: Table, predictor: Column, weights: str) -> Sample:
    values = table.column(weights).values
    return engine.Sample(predictor.values, values, name=predictor.name, weights_name=weights)


def sample(every_x: Sample, outcome: Column) -> Sample:
    """Return the observations that have both an x and a y."""
    sample, observed = every_x.paired_with(outcome.values, outcome.name)
    require_variation([observed], [outcome.name])
    return sample


def response(outcome: Column, sample: Sample) -> Floats:
    return outcome.values[sample.rows.kept]


def drawn_response(response: Floats) -> Floats:
    """Return the y that the fit was given. A view can replace this, to move a point."""
    return response


def response_extent(response: Floats) -> Extent:
    return engine.extent_of(response)


def gaps(sample: Sample) -> Floats:
    return engine.long_gaps(sample)


def pairs(
    predictor: Column, outcome: Column, sample: Sample, response_extent: Extent, far: bool
) -> Pairs:
    return Pairs(predictor, outcome, sample, response_extent, far)


def rows(sample: Sample) -> RowsUsed:
    return sample.rows
