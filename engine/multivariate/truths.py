"""Known structures among several columns, to simulate from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, stream
from .matrix import as_correlation, canonical_axes, spectrum_of


@dataclass(frozen=True)
class FactorStructure:
    """Columns made from a few independent standard normal factors."""

    loadings: tuple[tuple[float, ...], ...]
    """One row for each column, one entry for each factor."""

    @property
    def factors(self) -> int:
        return len(self.loadings[0])

    def draw(self, n: int, noise: float, seed: int, repeat: int = 0) -> Floats:
        """Rows of factors times loadings, plus normal noise. Each `repeat` is another sample."""
        scores = stream(seed, 2 * repeat).standard_normal((n, self.factors))
        errors = stream(seed, 2 * repeat + 1).standard_normal((n, len(self.loadings)))
        return np.asarray(scores @ np.transpose(self.loadings) + noise * errors)

    def population(self, noise: float, columns: Sequence[int]) -> "Population":
        """Return the population from which some of the columns are drawn."""
        loadings = np.array(self.loadings)[list(columns)]
        return Population(loadings @ loadings.T + noise**2 * np.eye(len(columns)), noise)


@dataclass(frozen=True, eq=False)
class Population:
    covariance: Floats
    noise: float

    def eigenvalues(self, *, standardize: bool) -> Floats:
        matrix = as_correlation(self.covariance) if standardize else self.covariance
        return spectrum_of(matrix)

    @property
    def common_shares(self) -> Floats:
        """The share of each column's variance that comes from the factors."""
        return np.asarray(1 - self.noise**2 / self.covariance.diagonal())

    def canonical_correlations(self, left: int) -> Floats:
        """Between the first `left` columns and the rest."""
        return canonical_axes(self.covariance, left)[0]


@dataclass(frozen=True)
class GroupShift:
    """Three groups of two correlated responses. Their means form an equilateral triangle."""

    separation: float = 0.4
    correlation: float = 0.95

    @property
    def means(self) -> Floats:
        angles = np.radians([135, 255, 15])
        return np.column_stack([np.cos(angles), np.sin(angles)]) * self.separation / np.sqrt(3)

    def draw(self, n: int, noise: float, seed: int) -> tuple[Floats, Indices]:
        """The responses, with the sd `noise` within a group, and the groups in turn."""
        first, own = noise * stream(seed, 2).standard_normal((n, 2)).T
        second = self.correlation * first + np.sqrt(1 - self.correlation**2) * own
        groups = np.arange(n) % 3
        return self.means[groups] + np.column_stack([first, second]), groups


def rings(n: int, seed: int) -> tuple[Floats, Floats]:
    """Rows on two rings around one centre, and for each 0 on the inner or 1 on the outer."""
    outer, angle = np.resize([0.0, 1.0], n), stream(seed, 0).uniform(0, 2 * np.pi, n)
    radius = 0.25 + 0.75 * outer + stream(seed, 1).normal(0, 0.045, n)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), outer


def swiss_roll(n: int, seed: int) -> tuple[Floats, Floats]:
    """Rows spread evenly on a rolled sheet in three columns, and how far along it each lies."""
    along, across = stream(seed, 0).uniform(size=(n, 2)).T
    turn = 1.5 * np.pi * np.sqrt(1 + 8 * along)
    sheet = np.column_stack([turn * np.cos(turn), turn * np.sin(turn), 12 * (across - 0.5)])
    return sheet + stream(seed, 1).normal(0, 0.15, (n, 3)), along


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
# Two factors link the sets, and each set has one of its own.
TWO_LINKS = FactorStructure(
    (
        (1.0, 0.2, 0.3, 0),
        (0.7, -0.6, 0.4, 0),
        (0.1, 0.6, 0.6, 0),
        (0.9, 0.1, 0, 0.4),
        (0.6, -0.6, 0, 0.4),
        (-0.6, -0.3, 0, 0.5),
        (0.0, 0.5, 0, 0.7),
    )
)
