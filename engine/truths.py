"""True densities and regression curves to simulate from."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_banded
from scipy.special import ndtr, ndtri

from .arrays import Floats, as_floats, stream
from .errors import Refusal, require_choice

DESIGNS = ("uniform", "even", "normal")
_AROUND_A_MEAN = np.linspace(-3.5, 3.5, 21)


@dataclass(frozen=True)
class NormalMixture:
    """A density made of normal components."""

    weights: tuple[float, ...]
    means: tuple[float, ...]
    sds: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.weights) == len(self.means) == len(self.sds) > 0:
            raise Refusal(
                "A mixture needs one weight, one mean and one standard deviation for each "
                "component."
            )
        if min(self.sds) <= 0 or min(self.weights) < 0 or abs(sum(self.weights) - 1) > 1e-9:
            raise Refusal(
                "A mixture's standard deviations must be above 0, and its weights must add up to 1."
            )

    @staticmethod
    def of(*components: tuple[float, float, float]) -> "NormalMixture":
        """Make a mixture from (weight, mean, sd) triples. The weights are scaled to add up to 1."""
        weights, means, sds = zip(*components, strict=True)
        if not sum(weights) > 0:
            raise Refusal("A mixture needs a component with a weight above 0.")
        return NormalMixture(tuple(weight / sum(weights) for weight in weights), means, sds)

    def __call__(self, at: ArrayLike) -> Floats:
        z = (as_floats(at)[..., None] - self.means) / self.sds
        return np.asarray(np.exp(-0.5 * z * z) @ (np.divide(self.weights, self.sds) / sqrt(2 * pi)))

    def second_derivative(self, at: ArrayLike) -> Floats:
        z2 = ((as_floats(at)[..., None] - self.means) / self.sds) ** 2
        scales = np.divide(self.weights, np.power(self.sds, 3)) / sqrt(2 * pi)
        return np.asarray(((z2 - 1) * np.exp(-z2 / 2)) @ scales)

    @property
    def curvature(self) -> float:
        """The integral of the squared second derivative."""
        apart = self.differences()
        z2 = np.divide(apart.means, apart.sds) ** 2
        fourth = (z2 * z2 - 6 * z2 + 3) * np.exp(-z2 / 2) / (sqrt(2 * pi) * np.power(apart.sds, 5))
        return float(fourth @ apart.weights)

    def grid(self, size: int) -> Floats:
        """`size` even points over the support, and more at each component too narrow for them."""
        even, step = np.linspace(*self.support, size, retstep=True)
        narrow = [(m, sd) for m, sd in zip(self.means, self.sds, strict=True) if sd < 3 * step]
        return np.unique(np.concatenate([even, *(m + sd * _AROUND_A_MEAN for m, sd in narrow)]))

    @property
    def support(self) -> tuple[float, float]:
        """A range that holds nearly all of the probability."""
        reach = 3.8 * np.array(self.sds)
        return float(min(self.means - reach)), float(max(self.means + reach))

    def blurred(self, sd: float) -> "NormalMixture":
        """The density after adding independent normal noise."""
        return NormalMixture(self.weights, self.means, tuple(np.hypot(self.sds, sd).tolist()))

    def differences(self) -> "NormalMixture":
        """The density of the difference between two independent draws."""
        return NormalMixture(
            tuple(np.outer(self.weights, self.weights).ravel().tolist()),
            tuple(np.subtract.outer(self.means, self.means).ravel().tolist()),
            tuple(np.hypot.outer(self.sds, self.sds).ravel().tolist()),
        )

    def draw(self, n: int, seed: int, repeat: int = 0) -> Floats:
        """n values. Each `repeat` gives another sample, independent of every other seed's too."""
        component = stream(seed, 2 * repeat).choice(len(self.weights), n, p=self.weights)
        z = stream(seed, 2 * repeat + 1).standard_normal(n)
        return np.asarray(np.take(self.means, component) + np.take(self.sds, component) * z)


@dataclass(frozen=True)
class KnownCurve:
    """A regression function on an interval."""

    function: Callable[[Floats], Floats]
    low: float
    high: float

    def __call__(self, at: ArrayLike) -> Floats:
        return self.function(as_floats(at))

    def slope(self, at: ArrayLike) -> Floats:
        """The derivative, by a central difference."""
        points, step = as_floats(at), 1e-6 * (self.high - self.low)
        return (self(points + step) - self(points - step)) / (2 * step)

    def design(self, n: int, seed: int, kind: str = "uniform") -> Floats:
        """x by one of `DESIGNS`. The normal one is cut off three sds from its mean."""
        require_choice("design", kind, DESIGNS)
        if kind == "even":
            return np.linspace(self.low, self.high, n)
        if kind == "uniform":
            return stream(seed, 0).uniform(self.low, self.high, n)
        z = ndtri(stream(seed, 0).uniform(ndtr(-3), ndtr(3), n))
        return self.low + (self.high - self.low) * (z + 3) / 6

    def noise(self, sd: float, kind: str = "constant", rho: float = 0.7) -> "KnownNoise":
        return KnownNoise(sd, kind, rho if kind == "serial" else 0.0, self.low, self.high)

    def draw(self, n: int, noise: float, seed: int) -> tuple[Floats, Floats]:
        """Uniform x, and the curve there plus normal noise with the given sd."""
        x = self.design(n, seed)
        return x, self(x) + self.noise(noise).draw(x, seed)


@dataclass(frozen=True)
class KnownNoise:
    """Normal noise. If `varying`, its sd rises from a quarter of `sd` at `low` to 7/4 at `high`.

    If `serial`, it is AR(1) along the rows in order of x, with the correlation `rho`.
    """

    sd: float
    kind: str
    rho: float
    low: float
    high: float

    def __post_init__(self) -> None:
        require_choice("noise kind", self.kind, ("constant", "varying", "serial"))
        if not 0 <= self.rho < 1:
            raise Refusal(f"rho must be at least 0 and under 1, not {self.rho:g}.")

    def sds(self, at: Floats) -> Floats:
        along = (at - self.low) / (self.high - self.low)
        return self.sd * (0.25 + 1.5 * along if self.kind == "varying" else np.ones(len(at)))

    def draw(self, x: Floats, seed: int, repeat: int = 0) -> Floats:
        z = stream(seed, 1 + 2 * repeat).standard_normal(len(x))
        if self.rho:
            order = np.argsort(x, kind="stable")
            fresh = z[order] * np.append(1, np.full(len(x) - 1, sqrt(1 - self.rho**2)))
            z[order] = solve_banded((1, 0), np.repeat([[1], [-self.rho]], len(x), axis=1), fresh)
        return self.sds(x) * z


STANDARD_NORMAL = NormalMixture((1.0,), (0.0,), (1.0,))
PEAK_AND_HILL = NormalMixture((0.35, 0.65), (-1.0, 1.0), (0.35, 0.7))
TWO_MODES = NormalMixture((0.6, 0.4), (-2.0, 2.0), (0.8, 1.2))
CLAW = NormalMixture((0.5, *[0.1] * 5), (0.0, -1.0, -0.5, 0.0, 0.5, 1.0), (1.0, *[0.1] * 5))

MARRON_WAND = MappingProxyType(
    {
        "gaussian": STANDARD_NORMAL,
        "skewed": NormalMixture.of((1, 0, 1), (1, 1 / 2, 2 / 3), (3, 13 / 12, 5 / 9)),
        "strongly-skewed": NormalMixture.of(
            *((1, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8))
        ),
        "kurtotic": NormalMixture.of((2, 0, 1), (1, 0, 0.1)),
        "outlier": NormalMixture.of((1, 0, 1), (9, 0, 0.1)),
        "close-bimodal": NormalMixture.of((1, -1, 2 / 3), (1, 1, 2 / 3)),
        "separated-bimodal": NormalMixture.of((1, -1.5, 0.5), (1, 1.5, 0.5)),
        "skewed-bimodal": NormalMixture.of((3, 0, 1), (1, 1.5, 1 / 3)),
        "trimodal": NormalMixture.of((9, -1.2, 0.6), (9, 1.2, 0.6), (2, 0, 0.25)),
        "claw": CLAW,
        "double-claw": NormalMixture.of(
            (0.49, -1, 2 / 3), (0.49, 1, 2 / 3), *((1 / 350, k / 2, 0.01) for k in range(-3, 4))
        ),
        "asymmetric-claw": NormalMixture.of(
            (0.5, 0, 1), *((2 ** (1 - k) / 31, k + 0.5, 2**-k / 10) for k in range(-2, 3))
        ),
        "asymmetric-double-claw": NormalMixture.of(
            (0.46, -1, 2 / 3),
            (0.46, 1, 2 / 3),
            *((1 / 300, -k / 2, 0.01) for k in (1, 2, 3)),
            *((7 / 300, k / 2, 0.07) for k in (1, 2, 3)),
        ),
        "smooth-comb": NormalMixture.of(
            *((2 ** (5 - k), (65 - 96 / 2**k) / 21, 32 / 63 / 2**k) for k in range(6))
        ),
        "discrete-comb": NormalMixture.of(
            *((6, (12 * k - 15) / 7, 2 / 7) for k in range(3)),
            *((1, 2 * k / 7, 1 / 21) for k in (8, 9, 10)),
        ),
    }
)
"""The fifteen test densities of Marron and Wand (1992), Annals of Statistics 20, 712-736."""

SINE = KnownCurve(np.sin, 0.0, 4 * pi)
X2_COS = KnownCurve(lambda x: x * x * np.cos(x), -5.0, 5.0)
DAMPED_SINE = KnownCurve(lambda x: np.sin(12 * (x + 0.2)) / (x + 0.2), 0.0, 1.0)
STEEP_ENDS = KnownCurve(np.tan, -1.3, 1.3)
JUMP = KnownCurve(lambda x: np.sin(2 * pi * x) + 1.5 * (x > 0.6), 0.0, 1.0)
SPIKE = KnownCurve(lambda x: np.sin(2 * x) + 2 * np.exp(-16 * x * x), -2.0, 2.0)
