"""Local scoring, which lets any weighted smoother fit counts, proportions and positive amounts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..distributions import Distribution
from ..errors import Notice, quoted
from ..lazy import cached_property
from ..progress import checkpoint
from ..sample import Sample
from .linear import Family, Fit

_MOST_STEPS, _LONGEST_STEP = 25, 3.0
# Fisher scoring doubles its digits with each step, so the fit after such a step has about six.
_SETTLED = 1e-3


@dataclass(frozen=True, eq=False)
class ScoredFit(Fit):
    """A weighted fit to the working response, which is its `y`.

    `predict`, `fitted` and `residuals` are on the scale of the link, and `mean` on that of y.
    """

    observed: Floats
    """The response itself, in the rows used."""
    prior_weights: Floats
    notices: tuple[Notice, ...] = ()

    @cached_property
    def means(self) -> Floats:
        return self.distribution.mean(self.fitted)

    @property
    def deviance(self) -> float:
        return float(self.prior_weights @ self.distribution.deviances(self.observed, self.fitted))

    @property
    def r_squared(self) -> float:
        """The proportion of variance explained on the scale of y, 1 - var(y - mean) / var(y)."""
        left, whole = (
            np.cov(values, aweights=self.prior_weights)
            for values in (self.observed - self.means, self.observed)
        )
        return float(1 - left / whole)


def scoring_step(linear: Floats, proposed: Floats, reach: tuple[float, float]) -> Floats:
    """Return the next linear predictor. The step is limited, since a long one can overshoot."""
    step = np.nan_to_num(proposed - linear).clip(-_LONGEST_STEP, _LONGEST_STEP)
    return (linear + step).clip(*reach)


def local_scoring(
    family_for: Callable[[Sample], Family],
    sample: Sample,
    y: Floats,
    distribution: Distribution,
    linear: Floats,
) -> ScoredFit:
    """Smooth the working response repeatedly, starting from `linear`, until the fit converges.

    `family_for` gives the settings for each step's weights.
    """
    reach = distribution.reach(y)
    for _ in range(_MOST_STEPS):
        checkpoint()
        working, weights = distribution.working(y, linear)
        weighted = sample.reweighted(weights)
        smoother = family_for(weighted).bind(weighted)
        fit = ScoredFit(smoother, working, y, sample.weights, distribution=distribution)
        before, linear = linear, scoring_step(linear, fit.fitted, reach)
        if np.abs(linear - before).max() < _SETTLED:
            break
    if linear.min() > reach[0] and linear.max() < reach[1]:
        return fit
    message = (
        f"The response is constant over part of the range of {quoted(sample.name)} (separation). "
        "The fit reaches its limit there, and the confidence band is unreliable. A smoother fit "
        "may avoid this."
    )
    notices = (Notice("separation", message, (sample.name,)),)
    return ScoredFit(smoother, working, y, sample.weights, notices, distribution=distribution)
