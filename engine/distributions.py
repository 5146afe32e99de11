"""The distribution of a response around its mean, with the link that keeps the mean possible.

A curve is fitted on the scale of the link. Its value there, the linear predictor, is `linear`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf, log, pi
from typing import ClassVar, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import betainc, expit, gammaln, logit, xlogy

from .arrays import Floats
from .density.support import natural_bounds
from .errors import Refusal, quoted, require_choice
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

    def refitted(self, y: Floats, linear: Floats) -> Self:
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

    def reach(self, y: Floats) -> tuple[float, float]:
        return -_FARTHEST_LINK, _FARTHEST_LINK

    def _share(self, mean: ArrayLike) -> Floats:
        return (np.asarray(mean, dtype=float) - self.low) / (self.high - self.low)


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

    def log_likelihood(self, y: Floats, linear: Floats) -> float:
        return float((y * linear - self.mean(linear) - gammaln(y + 1)).sum())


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

    def log_likelihood(self, y: Floats, linear: Floats) -> float:
        return self._likelihood(y, linear)(self.theta)

    def refitted(self, y: Floats, linear: Floats) -> Self:
        likelihood = self._likelihood(y, linear)
        found = minimize_scalar(
            lambda position: -likelihood(exp(position)),
            bounds=(log(_THETA_RANGE[0]), log(_THETA_RANGE[1])),
            method="bounded",
            options={"xatol": 1e-4},
        )
        return type(self)(exp(found.x))

    def chance_above(self, count: float, linear: Floats) -> Floats:
        mean = self.mean(linear)
        return betainc(count + 1, self.theta, mean / (mean + self.theta))

    def _likelihood(self, y: Floats, linear: Floats) -> Callable[[float], float]:
        """The log likelihood as a function of θ."""
        (values, times), mean = np.unique(y, return_counts=True), self.mean(linear)
        fixed = y @ linear - times @ gammaln(values + 1)

        def at(theta: float) -> float:
            ways = times @ (gammaln(values + theta) - gammaln(theta) - values * log(theta))
            return float(fixed + ways - (y + theta) @ np.log1p(mean / theta))

        return at


@dataclass(frozen=True)
class Gamma(_LogLinked):
    """Positive amounts whose sd is in proportion to their mean."""

    name, has_dispersion = "gamma", True

    def variance(self, linear: Floats) -> Floats:
        return self.mean(linear) ** 2

    def deviances(self, y: Floats, linear: Floats) -> Floats:
        return 2 * (y / self.mean(linear) - 1 - np.log(y) + linear)

    def log_likelihood(self, y: Floats, linear: Floats) -> float:
        """With the dispersion taken as the mean deviance, as in R."""
        shape = 1 / max(float(self.deviances(y, linear).mean()), 1e-12)
        scaled = shape * y / self.mean(linear)
        return float((shape * np.log(scaled) - scaled - np.log(y) - gammaln(shape)).sum())


def distribution_named(name: str, y: Floats, y_name: str = "y") -> Distribution:
    """One of `DISTRIBUTIONS`, or a refusal if `y` holds values that it cannot give."""
    require_choice("family", name, DISTRIBUTIONS)
    least, most = float(y.min()), float(y.max())
    if name == "gaussian":
        return Gaussian()
    if name == "binomial":
        if has_two_values(y):
            return Binomial(least, most)
        need, found = "a response with two values", f"has {len(np.unique(y)):,}"
    elif name == "gamma":
        if least > 0:
            return Gamma()
        need, found = "values above 0", f"holds {least:g}"
    elif _may_be_counts(y):
        return Poisson() if name == "poisson" else NegativeBinomial()
    else:
        odd = least if least < 0 else y[y != y.round()][0]
        need, found = "counts, which are whole numbers from 0", f"holds {odd:g}"
    raise Refusal(
        f"The {name} family needs {need}, and {quoted(y_name)} {found}. Choose another family."
    )


class MeanFit(Protocol):
    """Any model of the mean of y, fitted under some distribution."""

    @property
    def distribution(self) -> Distribution:
        """With any parameter of its own `refitted`."""

    @property
    def linear(self) -> Floats:
        """The linear predictor of each observation."""

    @property
    def df(self) -> float: ...


_NAMED_LIKE_A_COUNT = re.compile(
    r"(?i)(^|[^a-z])(counts?|cases|deaths|events|number|num|abundance)($|[^a-z])|^n[_ .]"
)
_FEWEST_TO_JUDGE = 10
# In log likelihood: half the 90% point of chi-square, for a one-sided test at 5%.
_OVERDISPERSED = 1.35
_CLEAR_GAIN = 3.0
_IMPOSSIBLE_SHARE = 0.005


def choose_distribution(
    y: Floats, y_name: str, fit: Callable[[Distribution], MeanFit], asked: str = "auto"
) -> Distribution:
    """The distribution that is `asked` for by name, or else the one that suits `y`.

    `fit` fits the caller's own model, at its automatic smoothness, under a distribution.

    Two values are binomial. Whole numbers are counts only on evidence, since ratings, ages and
    rounded measurements are whole too. Other positive values are gamma where a Gaussian fit would
    predict negative ones. All the rest is Gaussian.
    """
    if asked != "auto":
        return distribution_named(asked, y, y_name)
    if has_two_values(y):
        return Binomial(float(y.min()), float(y.max()))
    gaussian = Gaussian.within_bounds_of(y, y_name)
    if y.min() < 0 or len(y) < _FEWEST_TO_JUDGE:
        return gaussian
    if _may_be_counts(y):
        return _as_counts(y, y_name, fit(gaussian), fit) or gaussian
    if y.min() > 0 and np.mean((plain := fit(gaussian)).linear < 0) > _IMPOSSIBLE_SHARE:
        skewed = fit(gamma := Gamma())
        if gamma.log_likelihood(y, skewed.linear) - skewed.df > _gaussian_score(y, plain):
            return gamma
    return gaussian


def _as_counts(
    y: Floats, y_name: str, plain: MeanFit, fit: Callable[[Distribution], MeanFit]
) -> Distribution | None:
    """The distribution of counts that fits `y`, unless the Gaussian fits better.

    Zeros or the column's name make counts likely. Without them, only a variance that equals the
    mean tells a count from a measurement, whose unit is arbitrary.
    """
    is_likely = y.min() == 0 or bool(_NAMED_LIKE_A_COUNT.search(y_name))
    dispersion = ((y - plain.linear) ** 2).sum() / y.sum()
    if not (is_likely or 0.5 < dispersion < 2):
        return None
    counts = fit(NegativeBinomial())
    assert isinstance(spread := counts.distribution, NegativeBinomial)
    poisson = Poisson().log_likelihood(y, counts.linear)
    best = max(poisson, spread.log_likelihood(y, counts.linear) - _OVERDISPERSED)
    gain = best - counts.df - _gaussian_score(y, plain)
    # A rating scale has a top mark that many rows reach, while counts thin out.
    at_top, expected_above = (y == y.max()).sum(), spread.chance_above(y.max(), counts.linear).sum()
    if (at_top >= 3 and expected_above > 5) or gain < (0 if is_likely else _CLEAR_GAIN):
        return None
    return Poisson() if best == poisson else spread


def _gaussian_score(y: Floats, fit: MeanFit) -> float:
    """The log likelihood less the number of parameters, as in AIC."""
    variance = max(float(np.mean((y - fit.linear) ** 2)), 1e-300)
    return -len(y) / 2 * (log(2 * pi * variance) + 1) - fit.df - 1


def has_two_values(y: Floats) -> bool:
    return bool(y.min() < y.max() and ((y == y.min()) | (y == y.max())).all())


def _may_be_counts(y: Floats) -> bool:
    return bool(y.min() >= 0 and (y == y.round()).all())
