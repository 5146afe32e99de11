"""The kernels. A bandwidth is the Gaussian's standard deviation, or another's half-width."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .errors import require_choice

# Beyond this the Gaussian is under 3e-18 of its peak, and is taken as zero.
_GAUSSIAN_REACH = 9.0
_EDGE = 1e-11


@dataclass(frozen=True)
class Kernel:
    """A symmetric density, smooth except at its centre and the ends of its support."""

    name: str
    profile: Callable[[Floats], Floats]
    """The height at a distance from the centre that lies within `reach`."""
    variance: float
    roughness: float
    """The integral of the kernel's square."""
    reach: float = 1.0

    def __call__(self, u: ArrayLike) -> Floats:
        distance = np.abs(np.asarray(u, dtype=np.float64))
        # On a grid, rows lie on the window's edge, and rounding must not decide which side.
        inner, outer = self.reach * (1 - _EDGE), self.outer_reach
        return self.profile(np.where(distance > inner, self.reach, distance)) * (distance <= outer)

    @property
    def outer_reach(self) -> float:
        """The greatest distance that counts as within reach, with an allowance for rounding."""
        return self.reach * (1 + _EDGE)

    @property
    def sd(self) -> float:
        return sqrt(self.variance)

    @property
    def efficiency(self) -> float:
        """The asymptotic efficiency, relative to the Epanechnikov kernel."""
        best = KERNELS["epanechnikov"]
        return best.sd * best.roughness / (self.sd * self.roughness)

    @property
    def gaussian_ratio(self) -> float:
        """This kernel's bandwidth that smooths as much as a Gaussian's bandwidth of 1."""
        return float((self.roughness / self.variance**2 / GAUSSIAN.roughness) ** 0.2)

    def ratio_to(self, other: "Kernel") -> float:
        """Return this kernel's bandwidth that smooths as much as the other's bandwidth of 1."""
        return self.gaussian_ratio / other.gaussian_ratio


def _cube(values: Floats) -> Floats:
    return values * values * values  # several times faster than ** 3


GAUSSIAN = Kernel(
    "gaussian",
    lambda d: np.exp(-0.5 * d * d) / sqrt(2 * pi),
    variance=1.0,
    roughness=1 / (2 * sqrt(pi)),
    reach=_GAUSSIAN_REACH,
)

KERNELS = MappingProxyType(
    {
        kernel.name: kernel
        for kernel in (
            GAUSSIAN,
            Kernel("epanechnikov", lambda d: 3 / 4 * (1 - d * d), 1 / 5, 3 / 5),
            Kernel("tricube", lambda d: 70 / 81 * _cube(1 - _cube(d)), 35 / 243, 175 / 247),
            Kernel("uniform", lambda d: np.full_like(d, 1 / 2), 1 / 3, 1 / 2),
            Kernel("triangular", lambda d: 1 - d, 1 / 6, 2 / 3),
            Kernel("biweight", lambda d: 15 / 16 * (1 - d * d) ** 2, 1 / 7, 5 / 7),
            Kernel("triweight", lambda d: 35 / 32 * _cube(1 - d * d), 1 / 9, 350 / 429),
            Kernel(
                "cosine", lambda d: pi / 4 * np.sin(pi / 2 * (1 - d)), 1 - 8 / pi**2, pi**2 / 16
            ),
        )
    }
)


def kernel_named(name: str) -> Kernel:
    """Look a kernel up, or refuse with the list of names."""
    require_choice("kernel", name, KERNELS)
    return KERNELS[name]
