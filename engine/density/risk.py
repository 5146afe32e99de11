"""The exact error of a kernel estimate when the truth is a normal mixture.

The Gaussian kernel has closed forms (Marron and Wand 1992); the others use Gauss-Legendre
quadrature between the points where they are not smooth.
"""

from dataclasses import dataclass
from functools import cache
from math import ceil, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, as_floats, read_only
from ..errors import Refusal, require_positive
from ..kernels import GAUSSIAN, Kernel, kernel_named
from ..risk import PointwiseRisk
from ..truths import NormalMixture
from ..tuning import minimise

_NODES = 16
_SDS_PER_PANEL = 5
_MOST_PANELS = 64


@dataclass(frozen=True, eq=False)
class IntegratedRisk(Result):
    """Integrated squared bias and integrated variance, at each bandwidth."""

    bandwidths: Floats
    squared_bias: Floats
    variance: Floats

    @property
    def mise(self) -> Floats:
        return self.squared_bias + self.variance


@dataclass(frozen=True)
class BestBandwidth:
    """The bandwidths that minimise the MISE and its asymptotic form."""

    bandwidth: float
    mise: float
    asymptotic_bandwidth: float
    curvature: float
    """The integral of the truth's squared second derivative."""


def pointwise_risk(
    truth: NormalMixture, n: int, bandwidth: float, at: ArrayLike, kernel: str = "gaussian"
) -> PointwiseRisk:
    """The mean and variance of the estimate from n rows, at each point."""
    require_positive("bandwidth", bandwidth)
    shape, points = kernel_named(kernel), as_floats(at)
    if shape is GAUSSIAN:
        mean = truth.blurred(bandwidth)(points)
        square = truth.blurred(bandwidth / sqrt(2))(points) * shape.roughness / bandwidth
    else:
        u, weights = _quadrature(_panels(truth, bandwidth))
        nearby = truth(points[:, None] + bandwidth * u) + truth(points[:, None] - bandwidth * u)
        mean = nearby @ (weights * shape(u))
        square = nearby @ (weights * shape(u) ** 2) / bandwidth
    return PointwiseRisk(points, truth(points), mean, (square - mean**2) / n)


def integrated_risk(
    truth: NormalMixture, n: int, bandwidths: ArrayLike, kernel: str = "gaussian"
) -> IntegratedRisk:
    """The MISE of the estimate from n rows, in its two parts, at each bandwidth."""
    shape, widths, apart = kernel_named(kernel), as_floats(bandwidths), truth.differences()
    require_positive("bandwidth", float(widths.min()))
    cross, square = np.transpose([_overlaps(apart, shape, width) for width in widths])
    squared_bias = np.maximum(square - 2 * cross + apart(0), 0)
    return IntegratedRisk(widths, squared_bias, (shape.roughness / widths - square) / n)


def best_bandwidth(truth: NormalMixture, n: int, kernel: str = "gaussian") -> BestBandwidth:
    """The bandwidth with the least MISE for n rows from this truth."""
    shape, apart = kernel_named(kernel), truth.differences()
    z2 = np.divide(apart.means, apart.sds) ** 2
    fourth = (z2 * z2 - 6 * z2 + 3) * np.exp(-z2 / 2) / (sqrt(2 * pi) * np.power(apart.sds, 5))
    curvature = float(fourth @ apart.weights)
    guess = (shape.roughness / (shape.variance**2 * curvature * n)) ** 0.2
    search = minimise(
        lambda width: float(integrated_risk(truth, n, width, kernel).mise[0]),
        guess / 4,
        guess * 16,
        name="bandwidth",
    )
    return BestBandwidth(search.best, search.best_score, guess, curvature)


def _overlaps(apart: NormalMixture, kernel: Kernel, bandwidth: float) -> tuple[float, float]:
    """The integrals of mean times truth and of mean squared, for the estimator's mean."""
    if kernel is GAUSSIAN:
        return apart.blurred(bandwidth)(0)[0], apart.blurred(sqrt(2) * bandwidth)(0)[0]
    panels = _panels(apart, bandwidth)
    u, weights = _quadrature(panels)
    near, far = apart(bandwidth * u), apart(bandwidth * (1 + u))
    inner, outer = _self_convolution(kernel, panels)
    return 2 * float(weights @ (kernel(u) * near)), 2 * float(
        weights @ (inner * near + outer * far)
    )


def _panels(mixture: NormalMixture, bandwidth: float) -> int:
    widest = _MOST_PANELS * _SDS_PER_PANEL * min(mixture.sds)
    if bandwidth > widest:
        raise Refusal(f"For this truth and kernel, the bandwidth can be at most {widest:.3g}.")
    return ceil(bandwidth / (_SDS_PER_PANEL * min(mixture.sds)))


@cache
def _quadrature(panels: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    points = (np.arange(panels)[:, None] + (nodes + 1) / 2).ravel() / panels
    return read_only(points), read_only(np.tile(weights, panels) / (2 * panels))


@cache
def _self_convolution(kernel: Kernel, panels: int) -> Floats:
    """A compact kernel convolved with itself, at the nodes u (row 0) and at 1 + u (row 1)."""
    u, _ = _quadrature(panels)
    nodes, weights = _quadrature(1)
    shift = np.stack([u, 1 + u])[..., None, None]
    # By symmetry about shift / 2, integrate from there to 1, cut at the shifted kernel's centre.
    cuts = np.concatenate([shift / 2, np.minimum(shift, 1), np.ones_like(shift)], axis=2)
    widths = np.diff(cuts, axis=2)
    v = cuts[:, :, :2] + widths * nodes
    return read_only(2 * (kernel(v) * kernel(shift - v) * widths * weights).sum(axis=(2, 3)))
