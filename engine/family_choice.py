"""Choosing the distribution of a response, by name or from the data."""

import re
from collections.abc import Callable
from typing import Protocol

import numpy as np

from .arrays import Floats
from .distributions import (
    DISTRIBUTIONS,
    Binomial,
    Distribution,
    Gamma,
    Gaussian,
    NegativeBinomial,
    Poisson,
    has_two_values,
)
from .errors import Refusal, quoted, require_choice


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
    elif may_be_counts(y):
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
    r"(?i)(^|[^a-z])(counts?|cases|deaths|events|number|num|abundance)($|[^a-z])|^n[_ .]|killed"
)
_FEWEST_TO_JUDGE, _SMALL_COUNT = 10, 10
# In log likelihood: half the 90% point of chi-square, for a one-sided test at 5%.
_OVERDISPERSED = 1.35
_CLEAR_GAIN = 3.0
_IMPOSSIBLE_SHARE = 0.005


def choose_distribution(
    y: Floats,
    y_name: str,
    fit: Callable[[Distribution], MeanFit],
    asked: str = "auto",
    weights: Floats | None = None,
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
    weights = None if weights is None else weights / weights.mean()  # their unit must not decide
    if may_be_counts(y):
        return _as_counts(y, y_name, fit(gaussian), fit, weights) or gaussian
    if y.min() > 0 and np.mean((plain := fit(gaussian)).linear < 0) > _IMPOSSIBLE_SHARE:
        skewed = _score(Gamma(), y, fit(Gamma()), weights)
        return Gamma() if skewed > _gaussian_score(y, plain, weights) else gaussian
    return gaussian


def _as_counts(
    y: Floats,
    y_name: str,
    plain: MeanFit,
    fit: Callable[[Distribution], MeanFit],
    weights: Floats | None,
) -> Distribution | None:
    """The distribution of counts that fits `y`, unless the Gaussian fits better.

    Zeros or the column's name make counts likely. Without them, it takes some small values and a
    variance that equals the mean. Weights in kilograms and ages can have such a variance by chance,
    and counts that are all large lose little in a Gaussian fit.
    """
    is_likely = y.min() == 0 or bool(_NAMED_LIKE_A_COUNT.search(y_name))
    dispersion = ((y - plain.linear) ** 2).sum() / y.sum()
    if not (is_likely or (y.min() < _SMALL_COUNT and 0.5 < dispersion < 2)):
        return None
    counts = fit(NegativeBinomial())
    assert isinstance(spread := counts.distribution, NegativeBinomial)
    best, score = poisson_or_overdispersed(y, counts, weights)
    gain = score - _gaussian_score(y, plain, weights)
    # A rating scale has a top mark that many rows reach, while counts thin out.
    at_top, expected_above = (y == y.max()).sum(), spread.chance_above(y.max(), counts.linear).sum()
    if (at_top >= 3 and expected_above > 5) or gain < (0 if is_likely else _CLEAR_GAIN):
        return None
    return best


def poisson_or_overdispersed(
    y: Floats, counts: MeanFit, weights: Floats | None = None
) -> tuple[Distribution, float]:
    """Test a negative binomial fit against the Poisson. Return the better, and its score."""
    poisson = _score(Poisson(), y, counts, weights)
    overdispersed = _score(counts.distribution, y, counts, weights) - _OVERDISPERSED
    return (
        (Poisson(), poisson) if poisson >= overdispersed else (counts.distribution, overdispersed)
    )


def _score(distribution: Distribution, y: Floats, fit: MeanFit, weights: Floats | None) -> float:
    """The log likelihood less the fit's degrees of freedom, as in AIC."""
    return distribution.log_likelihood(y, fit.linear, weights) - fit.df


def _gaussian_score(y: Floats, fit: MeanFit, weights: Floats | None) -> float:
    return _score(Gaussian(), y, fit, weights) - 1


def may_be_counts(y: Floats) -> bool:
    return bool(y.min() >= 0 and (y == y.round()).all())
