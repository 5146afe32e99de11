"""Rates of convergence: the kernel estimate's MISE against n, beside a fitted normal's."""

from dataclasses import dataclass
from math import pi, sqrt

import numpy as np

from ..arrays import Floats, Result
from ..truths import NormalMixture
from .risk import best_bandwidth, integrated_risk

_SIZES = np.unique(np.geomspace(5, 1e7, 44).round())
BANDWIDTHS_TRIED, SIMULATED_SAMPLES, _SD_NODES = 300, 2000, 200


@dataclass(frozen=True, eq=False)
class ConvergenceRates(Result):
    """For each n, the MISE of the kernel estimate at its best bandwidth, and of a fitted normal."""

    sizes: Floats
    kde: Floats
    normal: Floats

    def at(self, n: float) -> tuple[float, float]:
        """Both errors with n rows."""
        return _between(n, self.sizes, self.kde), _between(n, self.sizes, self.normal)

    def matching_size(self, n: float) -> float:
        """The rows that the kernel estimate needs to be as good as the normal is with n."""
        error = self.at(n)[1]
        beyond = max(self.kde[-1] / error, 1) ** (5 / 4)
        return _between(error, self.kde[::-1], self.sizes[::-1]) * float(beyond)

    @property
    def catches_up_at(self) -> float | None:
        """The n from which the kernel estimate is the better, or None if it never is."""
        behind = np.flatnonzero(self.kde > self.normal)
        if not len(behind):
            return float(self.sizes[0])
        if behind[-1] == len(self.sizes) - 1:
            return None
        around = slice(behind[-1], behind[-1] + 2)
        return _between(1, (self.normal / self.kde)[around], self.sizes[around])

    @property
    def slopes(self) -> tuple[float, float]:
        """Of log MISE against log n at the largest n: the kernel estimate's, and the normal's."""
        kde, normal = np.diff(np.log([self.kde[-2:], self.normal[-2:]]))[:, 0]
        run = np.log(self.sizes[-1] / self.sizes[-2])
        return float(kde / run), float(normal / run)


def price_of_freedom(truth: NormalMixture, kernel: str = "gaussian") -> ConvergenceRates:
    """Both errors, from 5 rows to ten million."""
    wide, narrow = (best_bandwidth(truth, int(n), kernel).bandwidth for n in _SIZES[[0, -1]])
    one_row = integrated_risk(truth, 1, np.geomspace(narrow, wide, BANDWIDTHS_TRIED), kernel)
    kde = (one_row.squared_bias + one_row.variance / _SIZES[:, None]).min(axis=1)
    return ConvergenceRates(
        _SIZES.copy(), kde, np.array([normal_mise(truth, int(n)) for n in _SIZES])
    )


def normal_mise(truth: NormalMixture, n: int) -> float:
    """The MISE of a normal fitted to n rows by maximum likelihood.

    It is exact if the truth is normal, and else the mean exact error of 2,000 seeded samples.
    """
    return (_exact_normal_mise if len(truth.weights) == 1 else _simulated_normal_mise)(truth, n)


def _exact_normal_mise(truth: NormalMixture, n: int) -> float:
    # n times the fitted variance is chi-square, here summed over a grid of its logarithm.
    logs = np.linspace(-14, 7, _SD_NODES) * sqrt(2 / n)
    weights = np.exp((n - 1) / 2 * logs - n / 2 * np.expm1(logs))
    variance = np.exp(logs)
    errors = (1 + variance**-0.5) / (2 * sqrt(pi)) - 2 / np.sqrt(2 * pi * (1 + variance + 1 / n))
    return float(np.average(errors, weights=weights)) / truth.sds[0]


def _simulated_normal_mise(truth: NormalMixture, n: int) -> float:
    # A sample's mean and variance follow from each component's count, mean and sum of squares.
    random, sds = np.random.RandomState(0), np.array(truth.sds)
    counts = random.multinomial(n, truth.weights, SIMULATED_SAMPLES)
    means = truth.means + sds * random.standard_normal(counts.shape) / np.sqrt(counts.clip(1))
    within = sds**2 * random.gamma((counts - 1).clip(0) / 2, 2)
    mean = (counts * means).sum(axis=1, keepdims=True) / n
    variance = (within + counts * (means - mean) ** 2).sum(axis=1, keepdims=True) / n
    both = variance + sds**2
    overlap = (
        np.exp(-((mean - truth.means) ** 2) / both / 2) / np.sqrt(2 * pi * both)
    ) @ truth.weights
    return float(
        np.mean(0.5 / np.sqrt(pi * variance[:, 0]) - 2 * overlap) + truth.differences()(0)[0]
    )


def _between(x: float, known_x: Floats, known_y: Floats) -> float:
    return float(np.exp(np.interp(np.log(x), np.log(known_x), np.log(known_y))))
