"""Known truths to simulate from: densities, curves and factor structures."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_floats
from .errors import Refusal


def _stream(seed: int, purpose: int) -> np.random.RandomState:
    # NumPy freezes RandomState's streams, so a seed in a link gives the same sample for good.
    # One stream for each purpose lets a larger n add rows and keep the earlier ones.
    return np.random.RandomState([seed, purpose])


@dataclass(frozen=True)
class NormalMixture:
    """A density made of normal components."""

    weights: tuple[float, ...]
    means: tuple[float, ...]
    sds: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.weights) == len(self.means) == len(self.sds) > 0:
            raise Refusal("A mixture needs one weight, one mean and one sd for each component.")
        if min(self.sds) <= 0 or min(self.weights) < 0 or abs(sum(self.weights) - 1) > 1e-9:
            raise Refusal("A mixture's sds must be above 0, and its weights must add up to 1.")

    def __call__(self, at: ArrayLike) -> Floats:
        z = (as_floats(at)[..., None] - self.means) / self.sds
        return np.asarray(np.exp(-0.5 * z * z) @ (np.divide(self.weights, self.sds) / sqrt(2 * pi)))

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

    def draw(self, n: int, seed: int) -> Floats:
        component = _stream(seed, 0).choice(len(self.weights), n, p=self.weights)
        z = _stream(seed, 1).standard_normal(n)
        return np.asarray(np.take(self.means, component) + np.take(self.sds, component) * z)


@dataclass(frozen=True)
class KnownCurve:
    """A regression function on an interval."""

    function: Callable[[Floats], Floats]
    low: float
    high: float

    def __call__(self, at: ArrayLike) -> Floats:
        return self.function(as_floats(at))

    def draw(self, n: int, noise: float, seed: int) -> tuple[Floats, Floats]:
        """Uniform x, and the curve there plus normal noise with the given sd."""
        x = _stream(seed, 0).uniform(self.low, self.high, n)
        return x, self(x) + noise * _stream(seed, 1).standard_normal(n)


@dataclass(frozen=True)
class FactorStructure:
    """Columns made from a few independent standard normal factors."""

    loadings: tuple[tuple[float, ...], ...]
    """One row for each column, one entry for each factor."""

    @property
    def factors(self) -> int:
        return len(self.loadings[0])

    def draw(self, n: int, noise: float, seed: int) -> Floats:
        """Rows of factors times loadings, plus normal noise with the given sd."""
        scores = _stream(seed, 0).standard_normal((n, self.factors))
        errors = _stream(seed, 1).standard_normal((n, len(self.loadings)))
        return np.asarray(scores @ np.transpose(self.loadings) + noise * errors)


Truth = NormalMixture | KnownCurve | FactorStructure

STANDARD_NORMAL = NormalMixture((1.0,), (0.0,), (1.0,))
PEAK_AND_HILL = NormalMixture((0.35, 0.65), (-1.0, 1.0), (0.35, 0.7))
TWO_MODES = NormalMixture((0.6, 0.4), (-2.0, 2.0), (0.8, 1.2))
CLAW = NormalMixture((0.5, *[0.1] * 5), (0.0, -1.0, -0.5, 0.0, 0.5, 1.0), (1.0, *[0.1] * 5))

SINE = KnownCurve(np.sin, 0.0, 4 * pi)
X2_COS = KnownCurve(lambda x: x * x * np.cos(x), -5.0, 5.0)
DAMPED_SINE = KnownCurve(lambda x: np.sin(12 * (x + 0.2)) / (x + 0.2), 0.0, 1.0)

TWO_FACTORS = FactorStructure(
    ((1.0, 0.1), (0.9, 0.25), (0.8, -0.1), (0.3, 0.9), (0.05, 0.8), (0.15, 0.6))
)
THREE_PATTERNS = FactorStructure(
    (
        (1.2, 0.5, 0.1),
        (1.1, 0.6, -0.4),
        (1.0, 0.3, 0.5),
        (0.9, -0.2, -0.6),
        (0.9, -0.7, 0.2),
        (0.7, -0.9, -0.1),
        (0.2, -1.0, 0.4),
        (-0.3, 0.8, 0.6),
        (-0.8, 0.1, -0.7),
        (0.1, 0.0, 1.0),
    )
)
