"""The SiZer map of a kernel density estimate."""

from math import log, pi, sqrt

import numpy as np

from ..arrays import Floats
from ..errors import require_positive
from ..gaussian.reflection import Interval
from ..kernels import kernel_named
from ..progress import tracked
from ..sample import Column, Sample
from ..sizer import BANDWIDTHS, FEWEST_OBSERVATIONS, SizerMap
from .support import Support, choose_support
from .ties import rounding_step

_COLUMNS = 400
_REACH = 4.5
_BIN_EDGES = np.linspace(-_REACH, _REACH, 46)
"""The observations around each x are pooled in these bins, which are measured in bandwidths."""


def density_sizer(
    x: Column,
    bandwidths: tuple[float, float] | None = None,
    kernel: str = "gaussian",
    *,
    support: Support | None = None,
) -> SizerMap:
    """Test where a density estimate rises and falls, at every bandwidth in a range.

    The slopes are those of a Gaussian estimate, at the bandwidths equivalent to those of `kernel`.
    `bandwidths` are the smallest and the largest. Without a `support`, the bounds and the scale are
    chosen from the data, as in `kde`.

    >>> from smoothlab import datasets, engine
    >>> eruptions = datasets.load("faithful").column("eruptions").values
    >>> sizer = engine.density_sizer(eruptions)
    >>> len(sizer.peaks(sizer.row_at(0.3))), len(sizer.valleys(sizer.row_at(0.3)))
    (2, 1)
    """
    sample = Sample.of(x)
    if support is None:
        support = Support() if sample.is_date else choose_support(sample)
    scaled, _ = support.scaled(sample)
    ratio, (low, high) = kernel_named(kernel).gaussian_ratio, scaled.extent.bulk
    least, most = bandwidths or ((high - low) * ratio / 500, (high - low) * ratio / 3)
    require_positive("bandwidth", min(least, most))
    rows = np.geomspace(min(least, most), max(least, most), BANDWIDTHS)

    edges = np.linspace(low, high, _COLUMNS + 1)
    at, step = (edges[1:] + edges[:-1]) / 2, rounding_step(sample)
    places, narrowest, tilt = at, _narrowest_bandwidth(sample, step), np.zeros(_COLUMNS)
    if scale := support.log:
        places, edges = scale.inverse(at), scale.inverse(edges)
        # The density of x is that of t(x) times t'(x), so its slope has a term in t'' / t'².
        narrowest, tilt = narrowest * scale.slope(places), -np.tanh(at / scale.unit) / scale.unit

    slopes = _Slopes(scaled, _mirror_interval(sample, support, step), at, tilt, rows[-1] / ratio)
    gaussian = rows / ratio
    scores = np.array([slopes.scores(h) for h in tracked(gaussian, "Testing the slopes")])
    scores[gaussian[:, None] < np.broadcast_to(narrowest, _COLUMNS)] = np.nan
    correlations = 1 - 0.75 * ((high - low) / _COLUMNS / gaussian[:, None]) ** 2
    return SizerMap(edges, places, rows, scores, correlations, max(sample.effective_n - 1, 1))


def _narrowest_bandwidth(sample: Sample, step: float) -> Floats:
    """Return the bandwidth below which the ripple from rounding could be mistaken for a slope.

    That ripple has a score of about 16 √count exp(-2 (π h / step)²), which is kept under a half.
    """
    count = sample.counts.max() if step else 1
    return np.asarray(step * sqrt(log(32 * sqrt(count)) / 2) / pi)


def _mirror_interval(sample: Sample, support: Support, step: float) -> Interval:
    """Return the bounds on the estimate's scale, at least half a rounding step from the data.

    A count of 0 that lay on the mirror would be doubled, and could make a false peak.
    """
    least, most = sample.ends
    lower, upper = min(support.lower, least - step / 2), max(support.upper, most + step / 2)
    ends = np.array([lower, upper, least, most])
    return Interval(*(support.log(ends) if support.log else ends).tolist())


class _Slopes:
    """Running totals over the sorted values, from which each bandwidth's bins are read."""

    def __init__(
        self, sample: Sample, interval: Interval, at: Floats, tilt: Floats, widest: float
    ) -> None:
        self._sample, self._interval, self._at, self._tilt = sample, interval, at, tilt
        # A distant outlier would cost the totals their digits, and lies in no window.
        near = sample.values.clip(at[0] - _REACH * widest, at[-1] + _REACH * widest)
        self._moments = np.append(0, (sample.mass * (near - at[0])).cumsum())
        self._squares = sample.mass_below
        if sample.is_weighted or sample.total != sample.n:
            self._squares = np.append(0, sample.pool(sample.weights**2).cumsum())

    def scores(self, h: float) -> Floats:
        """Return each slope over its standard error, or NaN where the observations are too few."""
        sample, at = self._sample, self._at[:, None]
        edges = at + h * _BIN_EDGES
        places = np.searchsorted(sample.values, edges.T).T
        mass, moments, squares = (
            np.diff(totals[places]) for totals in (sample.mass_below, self._moments, self._squares)
        )
        means = at[0] + np.divide(moments, mass, out=np.zeros_like(mass), where=mass > 0)
        means = means.clip(edges[:, :-1], edges[:, 1:])

        # An observation and its mirror images make one term of the slope, and of its variance.
        terms = np.zeros_like(mass)
        for sign, offset in self._interval.mirrors(_REACH * h):
            u = (sign * means + offset - at) / h
            terms += np.exp(-u * u / 2) * (u + h * self._tilt[:, None])
        slope = (mass * terms).sum(axis=1) / sample.total
        variance = (
            (squares * terms**2).sum(axis=1)
            - 2 * slope * (squares * terms).sum(axis=1)
            + slope**2 * self._squares[-1]
        ) / sample.total**2

        nearness = np.exp(-(((means - at) / h) ** 2) / 2)
        weight, squared = (mass * nearness).sum(axis=1), (squares * nearness).sum(axis=1)
        is_tested = (weight**2 >= FEWEST_OBSERVATIONS * squared) & (squared > 0) & (variance > 0)
        return slope / np.sqrt(np.where(is_tested, variance, np.nan))
