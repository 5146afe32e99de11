"""The exact error of a kernel estimate when the truth is a normal mixture.

The Gaussian kernel has closed forms (Marron and Wand 1992). The others use Gauss-Legendre
quadrature against each component, between the points where they are not smooth.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import pi, sqrt

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats
from ..errors import Refusal, require_positive
from ..kernels import GAUSSIAN, Kernel, kernel_named
from ..risk import PointwiseRisk
from ..truths import NormalMixture
from ..tuning import minimise

_NODES, _WEIGHTS = (np.array(leggauss(48)) + [[1], [0]]) / 2  # on [0, 1]
_NORMAL_REACH = 8.0
_MOST_RATIO = 1e30
_HIGHEST_DEGREE = 19  # that of the tricube convolved with itself


@dataclass(frozen=True, eq=False)
class DensityRisk(PointwiseRisk):
    """Beside the exact error, its first-order forms: h² μ₂ f″ / 2, and R f / (n h)."""

    asymptotic_bias: Floats
    asymptotic_variance: Floats


@dataclass(frozen=True, eq=False)
class IntegratedRisk(Result):
    """Integrated squared bias, integrated variance and the asymptotic MISE, at each bandwidth."""

    bandwidths: Floats
    squared_bias: Floats
    variance: Floats
    amise: Floats

    @property
    def mise(self) -> Floats:
        return self.squared_bias + self.variance


@dataclass(frozen=True)
class BestBandwidth:
    """The bandwidths that minimise the MISE and its asymptotic form, and those minima."""

    bandwidth: float
    mise: float
    asymptotic_bandwidth: float
    curvature: float
    """The integral of the truth's squared second derivative."""
    amise: float

    def excess(self, mise: ArrayLike) -> Floats:
        """By what share each MISE exceeds the least."""
        return np.asarray(mise, dtype=np.float64) / self.mise - 1


def pointwise_risk(
    truth: NormalMixture, n: int, bandwidth: float, at: ArrayLike, kernel: str = "gaussian"
) -> DensityRisk:
    """The mean and variance of the estimate from n rows, at each point."""
    _require_in_scale(truth, bandwidth)
    shape, points = kernel_named(kernel), as_floats(at)
    if shape is GAUSSIAN:
        mean = truth.blurred(bandwidth)(points)
        square = truth.blurred(bandwidth / sqrt(2))(points) * shape.roughness / bandwidth
    else:
        u, weights = _quadrature(truth, points, bandwidth, cuts=(-1, 0, 1))
        heights = shape(u)
        mean = (heights * weights).sum(axis=(1, 2))
        square = (heights**2 * weights).sum(axis=(1, 2)) / bandwidth
    return DensityRisk(
        points,
        truth(points),
        mean,
        np.maximum(square - mean**2, 0) / n,
        bandwidth**2 * shape.variance / 2 * truth.second_derivative(points),
        shape.roughness * truth(points) / (n * bandwidth),
    )


def integrated_risk(
    truth: NormalMixture, n: int, bandwidths: ArrayLike, kernel: str = "gaussian"
) -> IntegratedRisk:
    """The MISE of the estimate from n rows, in its two parts, at each bandwidth."""
    shape, widths, apart = kernel_named(kernel), as_floats(bandwidths), truth.differences()
    _require_in_scale(truth, float(widths.min()))
    _require_in_scale(truth, float(widths.max()))
    cross, square = _overlaps(apart, shape, widths)
    squared_bias = np.maximum(square - 2 * cross + apart(0), 0)
    leading = shape.roughness / (n * widths)
    amise = leading + (widths**2 * shape.variance / 2) ** 2 * truth.curvature
    return IntegratedRisk(widths, squared_bias, leading - square / n, amise)


def best_bandwidth(truth: NormalMixture, n: int, kernel: str = "gaussian") -> BestBandwidth:
    """The bandwidth with the least MISE for n rows from this truth."""
    shape = kernel_named(kernel)
    guess = (shape.roughness / (shape.variance**2 * truth.curvature * n)) ** 0.2
    # Spikes too narrow to see with n rows make the guess far too small.
    search = minimise(
        lambda width: float(integrated_risk(truth, n, width, kernel).mise[0]),
        guess / 2,
        max(np.ptp(truth.support) / 2 * shape.gaussian_ratio, guess * 4),
        name="bandwidth",
    )
    amise = 1.25 * shape.roughness / (n * guess)
    return BestBandwidth(search.best, search.best_score, guess, truth.curvature, amise)


def _require_in_scale(truth: NormalMixture, bandwidth: float) -> None:
    """Refuse a bandwidth whose powers would overflow."""
    require_positive("bandwidth", bandwidth)
    width = float(np.ptp(truth.support))
    if not 1 / _MOST_RATIO <= bandwidth / width <= _MOST_RATIO:
        raise Refusal(
            f"A bandwidth of {bandwidth:g} is far too large or too small for the true density, "
            f"whose range is {width:.3g}. Choose a bandwidth nearer to that range."
        )


def _overlaps(apart: NormalMixture, kernel: Kernel, widths: Floats) -> tuple[Floats, Floats]:
    """The integrals of mean times truth and of mean squared, for the estimator's mean."""
    if kernel is GAUSSIAN:
        variances = np.square(apart.sds) + np.multiply.outer([1, 2], widths**2)[..., None]
        heights = np.exp(-np.square(apart.means) / variances / 2) / np.sqrt(2 * pi * variances)
        cross, square = heights @ apart.weights
        return cross, square
    # Both the kernel and the density of differences are symmetric, so one side will do.
    u, weights = _quadrature(apart, np.zeros(len(widths)), widths, cuts=(0, 1, 2))
    inner, outer = _self_convolution(kernel)
    cross = kernel(u[:, 0]) * weights[:, 0]
    square = inner(u[:, 0]) * weights[:, 0] + outer(u[:, 1]) * weights[:, 1]
    return 2 * cross.sum(axis=1), 2 * square.sum(axis=1)


def _quadrature(
    mixture: NormalMixture, at: Floats, bandwidth: ArrayLike, cuts: tuple[int, ...]
) -> tuple[Floats, Floats]:
    """Nodes u and weights that integrate g(u) mixture(x + h u): shape (x, piece, node)."""
    h, shares = np.reshape(bandwidth, (-1, 1, 1, 1)), np.reshape(mixture.weights, (-1, 1))
    centre = (np.reshape(mixture.means, (-1, 1)) - at.reshape(-1, 1, 1, 1)) / h
    sd = np.reshape(mixture.sds, (-1, 1)) / h
    starts, ends = np.reshape(cuts[:-1], (-1, 1, 1)), np.reshape(cuts[1:], (-1, 1, 1))
    low, high = (np.clip(centre + z * sd, starts, ends) for z in (-_NORMAL_REACH, _NORMAL_REACH))
    u = low + (high - low) * _NODES
    heights = np.exp(-np.minimum(((u - centre) / sd) ** 2 / 2, 300))
    weights = heights * (shares * (high - low) / (sd * h * sqrt(2 * pi))) * _WEIGHTS
    return u.reshape(len(at), len(starts), -1), weights.reshape(len(at), len(starts), -1)


@cache
def _self_convolution(kernel: Kernel) -> tuple[Callable[[Floats], Floats], ...]:
    """A compact kernel convolved with itself, from 0 to 1 and from 1 to 2."""

    def convolved(shifts: Floats) -> Floats:
        shift = shifts[:, None, None]
        # By symmetry about shift / 2, integrate from there to 1, cut at the other kernel's centre.
        cuts = np.concatenate([shift / 2, np.minimum(shift, 1), np.ones_like(shift)], axis=1)
        widths = np.diff(cuts, axis=1)
        v = cuts[:, :2] + widths * _NODES
        return 2 * (kernel(v) * kernel(shift - v) * widths * _WEIGHTS).sum(axis=(1, 2))

    pieces = (Chebyshev.interpolate(convolved, _HIGHEST_DEGREE, [end - 1, end]) for end in (1, 2))
    return tuple(piece.trim(1e-15) for piece in pieces)
