"""Known functions of several predictors, to simulate from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ..arrays import Floats, stream


@dataclass(frozen=True)
class KnownSurface:
    """1, plus a term for each predictor, plus `interaction` times the product of the first two.

    The predictors are uniform on (-1, 1), and any two have the `correlation`.
    """

    terms: tuple[Callable[[Floats], Floats], ...]
    interaction: float = 0
    correlation: float = 0

    def __call__(self, x: Floats) -> Floats:
        added = sum(term(column) for term, column in zip(self.terms, x.T, strict=True))
        return 1 + added + self.interaction * x[:, :2].prod(axis=1)

    def draw(self, n: int, noise: float, seed: int) -> tuple[Floats, Floats]:
        """Rows by predictors, and the response."""
        # Normal variables of this correlation give uniform ones of the wanted one.
        hidden = 2 * np.sin(np.pi * self.correlation / 6)
        normal = stream(seed, 0).standard_normal((n, 1 + len(self.terms)))
        x = 2 * ndtr(np.sqrt(hidden) * normal[:, :1] + np.sqrt(1 - hidden) * normal[:, 1:]) - 1
        return x, self(x) + noise * stream(seed, 1).standard_normal(n)

    def term(self, index: int, at: Floats, rows: Floats) -> Floats:
        """One term, centred on the predictor's `rows` as a fitted one is."""
        return self.terms[index](at) - self.terms[index](rows).mean()


def wave(x: Floats) -> Floats:
    return np.sin(np.pi * x)


def _bowl(x: Floats) -> Floats:
    return 1.5 * (x**2 - 1 / 3)


def _ramp(x: Floats) -> Floats:
    return 0.8 * x


THREE_TERMS = KnownSurface((wave, _bowl, _ramp))
SADDLE = KnownSurface((wave, _ramp), interaction=2.5)
