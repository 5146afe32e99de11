"""A fitted trend: its curves, its seasons, and where it reaches a value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..additive.fit import AdditiveFit
from ..additive.model import AdditiveModel
from ..arrays import Floats, Indices, Mask, Result, as_floats
from ..distributions import Binomial
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..terms.bases import SplineBasis
from ..terms.combined import CurvesByGroup
from .estimate import CurveEstimate, positive_ranges, zero_crossings

_EVEN_POINTS, _CROWDED_POINTS = 160, 40
_POINTS_A_CYCLE, _MOST_SEASONAL_POINTS = 24, 4000


@dataclass(frozen=True, eq=False)
class TrendTerms:
    """The names of a trend's terms in its additive model."""

    x: str
    group: str | None
    seasons: Mapping[str, float]
    """The period of each cyclic term."""

    def phases(self, x: Floats) -> dict[str, Floats]:
        return {name: x % period for name, period in self.seasons.items()}

    def smoothness(self, model: AdditiveModel, df: float | None) -> dict[str, float]:
        return {self.x: df} if df is not None and model.is_smooth(self.x) else {}


@dataclass(frozen=True, eq=False)
class SeasonalParts(Result):
    """For each observation, three parts that add up to its working response, on the link scale."""

    trend: Floats
    season: Floats
    remainder: Floats

    @property
    def strength(self) -> float:
        """The season's share of the variation around the trend."""
        return max(1 - float(self.remainder.var() / (self.season + self.remainder).var()), 0)


@dataclass(frozen=True, eq=False)
class Decomposition(Result):
    """The parts of some observations as people read them.

    Under a log link they are relative: 0.2 means 20% above, and y = trend (1 + season) (1 +
    remainder). Otherwise they are on the scale of the link, and add up.
    """

    adjusted: Floats
    """The observations without their seasons, on the scale of y. Proportions keep theirs."""
    season: Floats
    remainder: Floats
    detrended: Mapping[float, Floats]
    """For each period, the observations without the trend and without any other season."""


@dataclass(frozen=True)
class Crossing:
    """An x at which a trend reaches a value, with a 95% confidence interval.

    An end of the interval is None if the band holds the value all the way to the end of the data.
    """

    x: float
    lower: float | None
    upper: float | None
    is_rising: bool


@dataclass(frozen=True, eq=False)
class TrendFit(Result):
    """A group goes by its label. Without groups there is one, whose label is the empty string."""

    additive: AdditiveFit
    terms: TrendTerms

    @property
    def groups(self) -> tuple[str, ...]:
        return self.additive.inputs[self.terms.group].labels if self.terms.group else ("",)

    @property
    def x(self) -> Floats:
        """In the rows used."""
        return self.additive.inputs[self.terms.x].values

    @property
    def knots(self) -> int:
        """The number of knots of each curve. A straight line has none."""
        basis = self.additive.bases[self.terms.x]
        each = basis.each if isinstance(basis, CurvesByGroup) else basis
        return len(each.knots) if isinstance(each, SplineBasis) else 0

    @cached_property
    def periods(self) -> list[float]:
        """The period of each season, starting with the season that varies most."""
        seasons, fit = self.terms.seasons, self.additive
        return [seasons[k] for k in sorted(seasons, key=lambda k: -fit.term_in_rows(k).var())]

    def df_of(self, group: str = "") -> float:
        """The degrees of freedom of a group's curve. A line has 1."""
        return self.additive.df_of(self.terms.x, self._known(group))

    def rows_of(self, group: str = "") -> Mask:
        if not self.terms.group:
            return np.ones(len(self.x), dtype=bool)
        return self.additive.inputs[self.terms.group].values == self._code(group)

    def range_of(self, group: str = "", *, whole: bool = True) -> tuple[float, float]:
        """The least and the greatest x of a group; unless `whole`, without any outliers of x."""
        low, high = self._ranges[self._known(group)]
        least, most = self.additive.inputs[self.terms.x].extent.bulk
        is_cut = not whole and low < most and high > least
        return (max(low, least), min(high, most)) if is_cut else (low, high)

    def grid(self, low: float, high: float, *, with_season: bool = False) -> Floats:
        """Even points over a range, with more where the data crowd or a season needs them."""
        if with_season and self.terms.seasons:
            wanted = _POINTS_A_CYCLE * (high - low) / min(self.terms.seasons.values())
            return np.linspace(low, high, int(np.clip(wanted, _EVEN_POINTS, _MOST_SEASONAL_POINTS)))
        even, step = np.linspace(low, high, _EVEN_POINTS, retstep=True)
        crowded = self._quantiles[1:][np.diff(self._quantiles) < 2 * step]
        crowded = crowded[(crowded > low) & (crowded < high)]
        is_apart = np.abs((crowded - low) / step % 1 - 0.5) < 0.49
        return np.union1d(even, crowded[is_apart])

    def curve(
        self, group: str = "", at: ArrayLike | None = None, *, with_season: bool = False
    ) -> CurveEstimate:
        """A group's trend on the scale of y, by default over its own range of x."""
        fit = self.additive
        if at is None:
            at = self.grid(*self.range_of(group, whole=False), with_season=with_season)
        functions = self.functions(at := self.placed(at), group, with_season=with_season)
        found = CurveEstimate.of(fit, at, functions, self.error_df(group))
        return replace(
            found, linear=fit.scoring.level + found.linear, distribution=fit.distribution
        )

    def season(self, period: float, group: str = "", start: float = 0) -> CurveEstimate:
        """One cycle of a season on the scale of the link, from x = `start`."""
        (name,) = (name for name, each in self.terms.seasons.items() if each == period)
        at = np.linspace(start, start + period, _EVEN_POINTS + 1)
        functions = self.functions(at, group, with_season=True) * self.additive.members(name)
        return CurveEstimate.of(self.additive, at, functions, self.error_df(group))

    def parts(self) -> SeasonalParts:
        fit, nothing = self.additive, np.zeros(len(self.x))
        season = sum(map(fit.term_in_rows, self.terms.seasons), nothing)
        return SeasonalParts(fit.scoring.level + fit.sums - season, season, fit.working[0])

    def decomposition(self, rows: Indices | slice = slice(None)) -> Decomposition:
        fit, link = self.additive, self.additive.distribution.link_name
        observed, remainder = fit.inputs.observed[rows], fit.working[0][rows]
        each = {period: fit.term_in_rows(name, rows) for name, period in self.terms.seasons.items()}
        season = sum(each.values(), np.zeros(len(observed)))
        if link == "log":
            detrended = {period: np.exp(own) * (1 + remainder) - 1 for period, own in each.items()}
            return Decomposition(observed / np.exp(season), np.expm1(season), remainder, detrended)
        detrended = {period: own + remainder for period, own in each.items()}
        return Decomposition(observed if link else observed - season, season, remainder, detrended)

    def is_extrapolated(self, at: ArrayLike, group: str = "") -> Mask:
        low, high = self.range_of(group)
        return (as_floats(at) < low) | (as_floats(at) > high)

    def reaching(self, value: float, group: str = "") -> list[Crossing]:
        """Each x at which a group's trend reaches a value of y, within the range of its data.

        The interval is the stretch around it in which the pointwise band holds that value.
        """
        curve = self.curve(group, self.grid(*self.range_of(group)))
        if not _is_possible_mean(self.additive, value):
            return []
        gaps = curve.linear - curve.distribution.link(value)
        half_widths, ends = curve.pointwise_multiple * curve.errors, curve.at[[0, -1]]
        outside = [*positive_ranges(curve.at, gaps - half_widths)]
        outside += positive_ranges(curve.at, -gaps - half_widths)
        is_rising = gaps[np.flatnonzero(np.diff(gaps > 0))] <= 0
        return [
            Crossing(
                x,
                max((end for _, end in outside if ends[0] <= end <= x), default=None),
                min((start for start, _ in outside if x <= start), default=None),
                rises,
            )
            for x, rises in zip(
                zero_crossings(curve.at, gaps).tolist(), is_rising.tolist(), strict=True
            )
        ]

    def placed(self, at: ArrayLike) -> Floats:
        """New values of x as numbers. Dates become days."""
        if np.isnan(values := self.additive.inputs[self.terms.x].placed(at)).any():
            raise Refusal(f"{quoted(self.terms.x)} has a blank among the points to predict.")
        return values

    def points(self, at: Floats, group: str = "") -> Floats:
        """Values of x in a group, as points of the additive model."""
        held = {self.terms.group: self._code(group)} if self.terms.group else {}
        return self.additive.inputs.held({self.terms.x: at, **self.terms.phases(at), **held})

    def functions(self, at: Floats, group: str = "", *, with_season: bool = False) -> Floats:
        """The linear map from the coefficients to a group's curve, less the fit's `level`."""
        without = () if with_season else self.terms.seasons
        return self.additive.functions(self.points(at, group), without)

    def error_df(self, group: str = "") -> float:
        """The df of Student's t for a group's curve."""
        whole = self.additive.uncertainty.df
        if self.own_dfs is None:
            return whole
        return min(float(self.own_dfs[self._code(group)]), whole)

    @cached_property
    def own_dfs(self) -> Floats | None:
        """Where each group's error is estimated from that group alone, the df of that estimate."""
        noise, group = self.additive.noise, self.terms.group
        if group and noise.subjects:
            subjects = (np.unique(noise.subjects.of_row[self.rows_of(g)]) for g in self.groups)
            return as_floats([len(each) - 1 for each in subjects]).clip(1)
        if group and noise.varies_with == group:
            return self.additive.residual_dfs(group).clip(1)
        return None

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        own = {each: self.x[self.rows_of(each)] for each in self.groups}
        return {each: (float(x.min()), float(x.max())) for each, x in own.items()}

    @cached_property
    def _quantiles(self) -> Floats:
        values = self.additive.inputs[self.terms.x].distinct[0]
        return values[:: max(len(values) // _CROWDED_POINTS, 1)]

    def _code(self, group: str) -> int:
        return self.groups.index(self._known(group))

    def _known(self, group: str) -> str:
        if (group := str(group)) not in self.groups:  # groups are often numbered
            choices = f"Choose one of {quoted(*self.groups)}" if self.terms.group else "It has none"
            raise Refusal(f"This trend has no group {quoted(group)}. {choices}.")
        return group


def _is_possible_mean(fit: AdditiveFit, value: float) -> bool:
    if isinstance(fit.distribution, Binomial):
        return fit.distribution.low < value < fit.distribution.high
    return value > 0 or not fit.distribution.link_name
