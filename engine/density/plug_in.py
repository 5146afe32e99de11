"""Bandwidths that estimate the density's curvature, and put it into the formula for the best."""

from collections.abc import Callable
from math import inf, isfinite, pi, prod, sqrt

from ..gaussian.bumps import Bumps
from ..gaussian.reflection import ReflectedPairs
from ..sample import Sample
from ..tuning import crossing
from .summary import spread
from .support import Support
from .ties import rounding_step

_Functional = Callable[[int, float], float]
"""From an order r and a pilot bandwidth to an estimate of the integral of f (-Δ)^r f."""


def sheather_jones(sample: Sample, bounds: Support, *, direct: bool) -> float | None:
    """Sheather and Jones (1991), with R's constants. None if there is no solution.

    The curvature is that of the reflected estimate, so a bound is not mistaken for a steep slope.
    """
    # Bandwidths are in units of `scale` here, since their seventh powers could overflow.
    n, scale = sample.effective_n, spread(sample, 1.349)
    pairs = sample.total**2 * max(1 - 1 / n, 1e-12)
    functional = _functional(bounds.pairs(sample), pairs, scale, dimensions=1)
    oversmoothed = 1.144 * n**-0.2
    # Between two bounds a density can be flat, and then no bandwidth would be too large.
    widest = 2 * oversmoothed if isfinite(bounds.upper - bounds.lower) else inf

    def plug_in(pilot: float) -> float:
        return min(float((2 * sqrt(pi) * n * functional(2, pilot)) ** -0.2), widest)

    third = functional(3, 1.23 * n ** (-1 / 9))
    if direct:
        root: float | None = plug_in((2.394 / (n * third)) ** (1 / 7))
    else:
        ratio = 1.357 * (functional(2, 1.24 * n ** (-1 / 7)) / third) ** (1 / 7)
        # Walking down from the oversmoothed bandwidth finds the largest root.
        root = crossing(
            lambda h: plug_in(ratio * h ** (5 / 7)) - h, oversmoothed, factor=1.6, steps=10
        )
    # Ties add a root at which every distinct value is a spike of its own; that is no density.
    if root is None or root * scale < rounding_step(sample) / 2:
        return None
    return root * scale


def sphered_plug_in(bumps: Bumps, n: int, dimensions: int) -> float:
    """The two-stage direct plug-in for a round kernel, on points whose sds are about 1."""

    def peak(order: int) -> float:
        """(-Δ)^order of the standard normal density, at its centre."""
        return float(prod(range(dimensions, dimensions + 2 * order, 2)) / _volume(dimensions))

    functional = _functional(bumps, n * n, 1.0, dimensions)
    estimate = peak(4) / sqrt(2) ** (dimensions + 8)
    for order in (3, 2):
        pilot = (2 * peak(order) / (n * estimate)) ** (1 / (dimensions + 2 * order + 2))
        estimate = functional(order, pilot)
    roughness = (4 * pi) ** (-dimensions / 2)
    return float((dimensions * roughness / (n * estimate)) ** (1 / (dimensions + 4)))


def _functional(
    bumps: Bumps | ReflectedPairs, pairs: float, scale: float, dimensions: int
) -> _Functional:
    def functional(order: int, pilot: float) -> float:
        mean = max(bumps.pair_total(pilot * scale, order) / pairs, 1e-100)  # despite rounding
        return float(mean / (_volume(dimensions) * pilot ** (dimensions + 2 * order)))

    return functional


def _volume(dimensions: int) -> float:
    return float((2 * pi) ** (dimensions / 2))
