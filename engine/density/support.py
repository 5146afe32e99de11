"""The values that a column can take, and the scale on which its density is estimated."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import ceil, floor, hypot, inf, isfinite, isnan, log10, sqrt
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import Refusal, counted, quoted, require_choice
from ..gaussian.reflection import Interval, Reflected, ReflectedPairs
from ..sample import Column, Sample
from .summary import spread

SCALES = ("auto", "linear", "log")
TAIL, SKEW_RATIO = 0.05, 2.5
"""A column is strongly skewed if one `TAIL` starts this many times as far from the median as the
other."""
_PERCENTAGE = re.compile(r"%|percent(?!ile)|per cent|(?<![a-z])pct(?![a-z])", re.IGNORECASE)
_NEARLY_100, _FEWEST_AT_A_CEILING = 95, 3
_FEWEST_FOR_SKEW, _LEAST_NARROWING = 10, 1.1
_WIDEST_IN_LOGS, _TICKS, _STOPPED_TAIL = 10, 6, 10


@dataclass(frozen=True)
class LogScale:
    """A log scale that turns linear near `origin`: asinh((x - origin) / knee).

    A plain logarithm has no place for a zero, and makes a spike of every very small value. The
    scale is stretched to have the units of x at `median`, so a bandwidth on it is the width, in
    those units, of a bump at the median.
    """

    origin: float
    knee: float
    median: float
    _samples: WeakKeyDictionary[Sample, Sample] = field(
        default_factory=WeakKeyDictionary, init=False, compare=False, repr=False
    )

    @property
    def unit(self) -> float:
        """The length on this scale of one unit of the natural logarithm."""
        return hypot(self.median - self.origin, self.knee)

    def __call__(self, x: ArrayLike) -> Floats:
        return np.asarray(self.unit * np.arcsinh(np.subtract(x, self.origin) / self.knee))

    def slope(self, x: ArrayLike) -> Floats:
        """The derivative, which turns a density on this scale into a density of x."""
        return np.asarray(self.unit / np.hypot(np.subtract(x, self.origin), self.knee))

    def inverse(self, scaled: ArrayLike) -> Floats:
        return np.asarray(self.origin + self.knee * np.sinh(np.divide(scaled, self.unit)))

    def round_values(self, low: float, high: float) -> list[float]:
        """Values for the ticks of an axis from `low` to `high` on this scale."""
        edges = self.inverse(np.linspace(low, high, 2 * _TICKS)).tolist()
        # Every other stretch stays empty, so that the labels cannot touch.
        return [_roundest(*stretch) for stretch in list(pairwise(edges))[::2]]

    def require_bandwidth(self, sd: float) -> None:
        """Refuse bumps so wide that their tails would overflow in the column's units."""
        if sd > _WIDEST_IN_LOGS * self.unit:
            raise Refusal("The bandwidth is too large for a log scale. Reduce it.")

    def applied(self, sample: Sample) -> Sample:
        """The sample on this scale. It is kept, so that it is sorted and binned only once."""
        if sample not in self._samples:
            weights = sample.weights if sample.is_weighted else None
            self._samples[sample] = Sample(self(sample.x), weights, name=sample.name)
        return self._samples[sample]


def _roundest(low: float, high: float) -> float:
    """The number between these two that is a multiple of the largest round step.

    >>> _roundest(-3, 40), _roundest(61, 340), _roundest(1992.3, 1996)
    (0.0, 200.0, 1995.0)
    """
    power = floor(log10(high - low))
    steps = (size * 10.0**exponent for exponent in (power + 1, power) for size in (5, 2, 1))
    return next(ceil(low / step) * step for step in steps if ceil(low / step) * step <= high)


@dataclass(frozen=True)
class Support:
    """Bounds at which a density estimate is reflected, and any log scale on which it is made."""

    lower: float = -inf
    upper: float = inf
    log: LogScale | None = None

    def __post_init__(self) -> None:
        if isnan(self.lower) or isnan(self.upper):
            raise Refusal("A bound must be a number, or None.")

    def with_bounds(self, lower: float | None, upper: float | None) -> "Support":
        """The same, with these bounds where they are given."""
        low = self.lower if lower is None else float(lower)
        return Support(low, self.upper if upper is None else float(upper), self.log)

    def require_holds(self, sample: Sample) -> None:
        """Refuse a sample that has values beyond a bound."""
        least, most = sample.ends
        if least < self.lower or most > self.upper:
            side = "lower" if least < self.lower else "upper"
            beyond = sample.x < self.lower if side == "lower" else sample.x > self.upper
            raise Refusal(
                f"{quoted(sample.name)} has {counted(int(beyond.sum()), 'value')} beyond the "
                f"{side} bound. Its values run from {least:g} to {most:g}. Move that bound, or "
                "clear it."
            )

    def scaled(self, sample: Sample) -> tuple[Sample, "Support"]:
        """The sample and the bounds, on the scale on which the bumps are added up."""
        self.require_holds(sample)
        return self.log.applied(sample) if self.log else sample, Support(*self.scaled_bounds)

    @property
    def scaled_bounds(self) -> tuple[float, float]:
        if not self.log:
            return self.lower, self.upper
        return float(self.log(self.lower)), float(self.log(self.upper))

    def interval(self, sample: Sample) -> Interval:
        return Interval(self.lower, self.upper, *sample.ends)

    def bumps(self, sample: Sample) -> Reflected:
        """For a sample that is already `scaled`."""
        return Reflected(sample.bumps, [self.interval(sample)])

    def pairs(self, sample: Sample) -> ReflectedPairs:
        """For a sample that is already `scaled`."""
        return ReflectedPairs(sample.bumps, self.interval(sample))


UNBOUNDED = Support()


def natural_bounds(x: Column) -> Support:
    """The bounds that a column's values suggest.

    A column with no negative value stops at 0. It also stops at 1 if no value is above 1. It stops
    at 100 if no value is above 100, and its name says percent or several values come close.

    >>> natural_bounds([0.2, 0.9]).upper, natural_bounds([43, 96]).upper
    (1.0, inf)
    """
    sample = Sample.of(x)
    least, most = sample.ends
    if least < 0:
        return UNBOUNDED
    if most <= 1:
        return Support(0.0, 1.0)
    is_percentage = most <= 100 and (
        _PERCENTAGE.search(sample.name)
        or np.count_nonzero(sample.x >= _NEARLY_100) >= _FEWEST_AT_A_CEILING
    )
    return Support(0.0, 100.0 if is_percentage else inf)


def choose_support(
    x: Column,
    scale: str = "auto",
    *,
    natural: bool = True,
    lower: float | None = None,
    upper: float | None = None,
) -> Support:
    """Choose the bounds and the scale for a column's density estimate.

    A bound that is not given is that of `natural_bounds`, or none without `natural`. `scale` is
    `linear`, `log`, or `auto`, which is `log` for a strongly skewed column. The logarithm is that
    of the distance from a bound or, where no bound is near, from the column's crowded end.
    """
    require_choice("scale", scale, SCALES)
    sample = Sample.of(x)
    support = (natural_bounds(sample) if natural else UNBOUNDED).with_bounds(lower, upper)
    support.require_holds(sample)
    if scale == "linear":
        return support
    bounds = [_Distances(sample, at) for at in (support.lower, support.upper) if isfinite(at)]
    ends = [_Distances(sample, at) for at in sample.ends]
    # Two clusters of unequal size are skewed too, but they have no long tail.
    origins = [*bounds, *(end for end in ends if end.has_long_tail)]
    chosen = [origin for origin in origins if origin.gain_from_a_log_scale]
    if scale == "log":
        chosen += bounds + ends
    return replace(support, log=chosen[0].log_scale()) if chosen else support


class _Distances:
    """How far a sample's values lie from an origin, which is on one side of them all."""

    def __init__(self, sample: Sample, origin: float) -> None:
        self._sample, self._origin = sample, origin
        self._direction = 1 if origin <= sample.ends[0] else -1
        self._all = np.abs(sample.values - origin)[:: self._direction]
        # A heap on the origin says nothing about the shape of the rest.
        mass = (sample.mass[:: self._direction] * (self._all > 0)).cumsum()
        shares = np.array([TAIL, 0.5, 1 - TAIL]) - 1e-9
        self._quantiles: list[float] = self._all[np.searchsorted(mass, shares * mass[-1])].tolist()
        self._shares_within = mass / mass[-1]

    @property
    def has_long_tail(self) -> bool:
        """Whether values go on past the far quantile or, if a bound stops them, lead up to it."""
        _, median, high = self._quantiles
        before, after = np.interp([high / 3, 2 * high / 3], self._all, self._shares_within)
        leads_up = high > _STOPPED_TAIL * median and after - before > TAIL / 2
        return bool(self._all[-1] - high > (high - median) / 2 or leads_up)

    @property
    def gain_from_a_log_scale(self) -> bool:
        sample = self._sample
        if not self._are_skewed or len(sample.values) < _FEWEST_FOR_SKEW:
            return False
        # Values that crowd under a ceiling are no long tail, and wide bumps would blur them.
        at_the_end = sample.counts[:: self._direction] @ (self._all > (1 - TAIL) * self._all[-1])
        has_ceiling = at_the_end >= max(TAIL * sample.n, _FEWEST_AT_A_CEILING)
        return not has_ceiling and self._bandwidth_in_rounding_steps > _LEAST_NARROWING

    def log_scale(self) -> LogScale:
        """The one with the lowest knee that meets three needs. Bumps stop narrowing at the knee."""
        (low, median, high), least = self._quantiles, float(self._all[0])
        no_long_lower_tail = 0.0
        if self._are_skewed:  # twice the shift with which log(x + shift) would have equal tails
            no_long_lower_tail = 2 * (median**2 - low * high) / (low + high - 2 * median)
        no_spike_at_the_least = max(sqrt(low**2 - least**2), low / 100)
        ratio = max(self._bandwidth_in_rounding_steps, _LEAST_NARROWING)
        rounded_values_merge = sqrt(max(median**2 - (ratio * least) ** 2, 0) / (ratio**2 - 1))
        knee = max(no_long_lower_tail, no_spike_at_the_least, rounded_values_merge)
        return LogScale(self._origin, knee, self._origin + self._direction * median)

    @property
    def _are_skewed(self) -> bool:
        low, median, high = self._quantiles
        # Far from the origin, a column's logarithm is as skewed as the column itself.
        return high - median > SKEW_RATIO * (median - low) and high > 2 * median

    @property
    def _bandwidth_in_rounding_steps(self) -> float:
        """How many steps of the rounding fit into Silverman's bandwidth."""
        silverman = 0.9 * spread(self._sample) * self._sample.effective_n**-0.2
        return float(min(silverman / self._sample.resolution, 1e30))
