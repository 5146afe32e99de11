"""The distribution of a response around its mean, with the link that keeps the mean possible.

A curve is fitted on the scale of the link. Its value there, the linear predictor, is `linear`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf, log, nan, pi
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import betainc, expit, gammainc, gammaincc, gammaln, logit, ndtr, xlogy

from .arrays import Floats
from .density.support import natural_bounds
from .errors import quoted
from .sample import Sample

DISTRIBUTIONS = ("gaussian", "binomial", "poisson", "negative-binomial", "gamma")

# A fit that runs off to a probability or a mean count of 0 is stopped at this link.
_FARTHEST_LINK = 15.0
_LARGEST_EXPONENT = 100.0
_THETA_RANGE = (1e-3, 1e6)


class Distribution(ABC):
    """What R calls a family: how the variance of y depends on its mean, and the link."""

    name: ClassVar[str]
    link_name: ClassVar[str]
    """The scale of the linear predictor in words, or nothing if it is that of y."""
    has_dispersion: ClassVar[bool]
    """Whether the variance has a free factor. Otherwise the mean fixes it."""

    @abstractmethod
    def link(self, mean: ArrayLike) -> Floats:
        """The linear predictor that gives this mean."""

    @abstractmethod
    def mean(self, linear: ArrayLike) -> Floats:
        """The inverse of the link."""

    @abstractmethod
    def slope(self, linear: Floats) -> Floats:
        """The derivative of the mean by the linear predictor."""

    @abstractmethod
    def variance(self, linear: Floats) -> Floats:
        """The variance of y, for a dispersion of 1."""

    @abstractmethod
    def deviances(self, y: Floats, linear: Floats) -> Floats:
        """Each observation's part of the deviance."""

    @abstractmethod
    def start(self, y: Floats) -> Floats:
        """A linear predictor for each observation, from which Fisher scoring can begin."""

    @abstractmethod
    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        """The log likelihood, with the dispersion and the weights taken as R's `glm` takes them."""

    @abstractmethod
    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        """The probability of a value below y, and that of a value up to y.

        A row's precision is its weight over the dispersion. The two differ only for whole numbers.
        """

    def described(self, event: str = "") -> str:
        """Name the family and its link. `event` is the outcome whose probability is modelled."""
        scale = f" on the {self.link_name} scale" if self.link_name else ""
        return f"{self.name}{scale}, for {quoted(event)}" if event else f"{self.name}{scale}"

    def reach(self, y: Floats) -> tuple[float, float]:
        """The range to which Fisher scoring keeps the linear predictor."""
        return -inf, inf

    def working(self, y: Floats, linear: Floats) -> tuple[Floats, Floats]:
        """The working response and its weights. To smooth it is one step of Fisher scoring."""
        slope = self.slope(linear)
        return linear + (y - self.mean(linear)) / slope, slope**2 / self.variance(linear)

    def interval(self, linear: Floats, half_width: Floats) -> tuple[Floats, Floats]:
        """An interval that is symmetric on the scale of the link, put on the scale of y."""
        return self.mean(linear - half_width), self.mean(linear + half_width)

    def refitted(self, y: Floats, linear: Floats, weights: Floats | None = None) -> Self:
        """The same distribution, with any parameter of its own estimated around these means."""
        return self


@dataclass(frozen=True)
class Gaussian(Distribution):
    """Normal noise around the mean. Means and intervals are cut off at `lower` and `upper`."""

    lower: float = -inf
    upper: float = inf

    name, link_name, has_dispersion = "gaussian", "", True

    @classmethod
    def within_bounds_of(cls, y: Floats, name: str = "y") -> Self:
        """Cut off at 0 if no value is negative, at 1 for shares, and at 100 for percentages."""
        bounds = natural_bounds(Sample(y, name=name))
        return cls(bounds.lower, bounds.upper)

    def link(self, mean: ArrayLike) -> Floats:
        return np.asarray(mean, dtype=float)

    def mean(self, linear: ArrayLike) -> Floats:
        return np.asarray(linear, dtype=float).clip(self.lower, self.upper)

    def slope(self, linear: Floats) -> Floats:
        return np.ones_like(linear)

    def variance(self, linear: Floats) -> Floats:
        return np.ones_like(linear)

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        return (y - linear) ** 2

    def start(self, y: Floats) -> Floats:
        return y

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        variance = max(_total((y - linear) ** 2, weights) / len(y), 1e-300)
        sizes = 0 if weights is None else float(np.log(weights).sum())
        return (sizes - len(y) * (log(2 * pi * variance) + 1)) / 2

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        below = ndtr((y - linear) * np.sqrt(precisions))
        return below, below

    def working(self, y: Floats, linear: Floats) -> tuple[Floats, Floats]:
        return y, np.ones_like(y)

    def interval(self, linear: Floats, half_width: Floats) -> tuple[Floats, Floats]:
        mean = self.mean(linear)
        return self.mean(mean - half_width), self.mean(mean + half_width)


@dataclass(frozen=True)
class Binomial(Distribution):
    """A response that is either `low` or `high`. The link is the log-odds of `high`."""

    low: float = 0.0
    high: float = 1.0

    name, link_name, has_dispersion = "binomial", "log-odds", False

    @property
    def is_a_share(self) -> bool:
        """Whether the mean is the probability of `high`."""
        return (self.low, self.high) == (0, 1)

    def link(self, mean: ArrayLike) -> Floats:
        return logit(self._share(mean))

    def mean(self, linear: ArrayLike) -> Floats:
        return self.low + (self.high - self.low) * expit(np.asarray(linear, dtype=float))

    def slope(self, linear: Floats) -> Floats:
        return (self.high - self.low) * expit(linear) * expit(-linear)

    def variance(self, linear: Floats) -> Floats:
        return (self.high - self.low) * self.slope(linear)

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        return 2 * np.logaddexp(0, (1 - 2 * self._share(y)) * linear)

    def start(self, y: Floats) -> Floats:
        return np.full(len(y), self.link(y.mean()))

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        return -_total(self.deviances(y, linear), weights) / 2

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        is_high, of_low = y == self.high, expit(-linear)
        return np.where(is_high, of_low, 0), np.where(is_high, 1, of_low)

    def reach(self, y: Floats) -> tuple[float, float]:
        return -_FARTHEST_LINK, _FARTHEST_LINK

    def _share(self, mean: ArrayLike) -> Floats:
        return (np.asarray(mean, dtype=float) - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Proportions(Binomial):
    """Successes as a proportion of some trials. The number of trials is each row's weight."""

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        return 2 * (xlogy(y, y) + xlogy(1 - y, 1 - y) - y * linear + np.logaddexp(0, linear))

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        trials = np.ones(len(y)) if weights is None else weights
        ways = gammaln(trials + 1) - gammaln(trials * y + 1) - gammaln(trials * (1 - y) + 1)
        return float(ways.sum() + trials @ (y * linear - np.logaddexp(0, linear)))

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        successes, failures, of_failure = precisions * y, precisions * (1 - y), expit(-linear)
        below = betainc(failures + 1, np.maximum(successes, 1e-300), of_failure)
        up_to = betainc(np.maximum(failures, 1e-300), successes + 1, of_failure)
        return np.where(y > 0, below, 0), np.where(y < 1, up_to, 1)


@dataclass(frozen=True)
class OverdispersedProportions(Proportions):
    """Proportions that vary more than independent trials would make them: R's quasi-binomial."""

    has_dispersion = True

    def described(self, event: str = "") -> str:
        return f"quasi-{super().described(event)}"

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        """It states only a mean and a variance, so it has no likelihood."""
        return nan


class _LogLinked(Distribution):
    link_name = "log"

    def link(self, mean: ArrayLike) -> Floats:
        return np.log(np.asarray(mean, dtype=float))

    def mean(self, linear: ArrayLike) -> Floats:
        return np.exp(np.minimum(np.asarray(linear, dtype=float), _LARGEST_EXPONENT))

    def slope(self, linear: Floats) -> Floats:
        return self.mean(linear)

    def start(self, y: Floats) -> Floats:
        return np.log((y + y.mean()) / 2)

    def reach(self, y: Floats) -> tuple[float, float]:
        return log(y[y > 0].min()) - _FARTHEST_LINK, log(y.max()) + 3


@dataclass(frozen=True)
class Poisson(_LogLinked):
    """Counts whose variance equals their mean."""

    name, has_dispersion = "poisson", False

    def variance(self, linear: Floats) -> Floats:
        return self.mean(linear)

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        return 2 * (xlogy(y, y) - y * linear - y + self.mean(linear))

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        return _total(y * linear - self.mean(linear) - gammaln(y + 1), weights)

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        mean = self.mean(linear)
        return np.where(y > 0, gammaincc(y.clip(1), mean), 0), gammaincc(y + 1, mean)


@dataclass(frozen=True)
class NegativeBinomial(_LogLinked):
    """Overdispersed counts, with the variance mean + mean² / `theta`."""

    theta: float = 1.0

    name, has_dispersion = "negative-binomial", False

    def variance(self, linear: Floats) -> Floats:
        mean = self.mean(linear)
        return mean + mean**2 / self.theta

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        mean = self.mean(linear)
        shared = (y + self.theta) * np.log1p((y - mean) / (mean + self.theta))
        return 2 * (xlogy(y, y) - y * linear - shared)

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        return self._likelihood(y, linear, weights)(self.theta)

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        from_y = np.where(y > 0, self.chance_above(y.clip(1) - 1, linear), 1)
        return 1 - from_y, 1 - self.chance_above(y, linear)

    def refitted(self, y: Floats, linear: Floats, weights: Floats | None = None) -> Self:
        likelihood = self._likelihood(y, linear, weights)
        found = minimize_scalar(
            lambda position: -likelihood(exp(position)),
            bounds=(log(_THETA_RANGE[0]), log(_THETA_RANGE[1])),
            method="bounded",
            options={"xatol": 1e-4},
        )
        return type(self)(exp(found.x))

    def chance_above(self, count: Floats | float, linear: Floats) -> Floats:
        mean = self.mean(linear)
        return np.asarray(betainc(count + 1, self.theta, mean / (mean + self.theta)))

    def _likelihood(
        self, y: Floats, linear: Floats, weights: Floats | None
    ) -> Callable[[float], float]:
        """The log likelihood as a function of θ."""
        (values, places), mean = np.unique(y, return_inverse=True), self.mean(linear)
        times = np.bincount(places, weights)
        fixed = _total(y * linear, weights) - times @ gammaln(values + 1)

        def at(theta: float) -> float:
            ways = times @ (gammaln(values + theta) - gammaln(theta) - values * log(theta))
            return float(fixed + ways - _total((y + theta) * np.log1p(mean / theta), weights))

        return at


@dataclass(frozen=True)
class Gamma(_LogLinked):
    """Positive amounts whose sd is in proportion to their mean."""

    name, has_dispersion = "gamma", True

    def variance(self, linear: Floats) -> Floats:
        return self.mean(linear) ** 2

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        log_ratios = np.log(y) - linear
        return np.asarray(2 * (np.expm1(log_ratios) - log_ratios))

    def log_likelihood(self, y: Floats, linear: Floats, weights: Floats | None = None) -> float:
        shape = 1 / max(float(np.average(self.deviances(y, linear), weights=weights)), 1e-12)
        scaled = shape * y / self.mean(linear)
        return _total(shape * np.log(scaled) - scaled - np.log(y) - gammaln(shape), weights)

    def chances_below(self, y: Floats, linear: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        below = gammainc(precisions, precisions * y / self.mean(linear))
        return below, below


def has_two_values(y: Floats) -> bool:
    return bool(y.min() < y.max() and ((y == y.min()) | (y == y.max())).all())


def _total(each: Floats, weights: Floats | None) -> float:
    return float(each.sum() if weights is None else each @ weights)
