"""A test of which fits to the same data predict significantly worse than the best."""

from collections.abc import Mapping
from itertools import takewhile

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats
from .folds import Folds
from .linear import Fit
from .model import Model

TIE_LEVEL = 0.05
"""The level of the two-sided test that tells a fit from the best one."""
_SERIAL_STRETCHES, _ROUNDING = 20, 1e-9


def held_out_errors(model: Model, fit: Fit, folds: Folds | None = None) -> Floats:
    """Return a fit's squared errors on left-out data, in parts that are nearly independent.

    The parts are single rows; stretches of x under serial noise; or subjects, left out in `folds`.
    Their mean is the cross-validation error.
    """
    if subjects := model.noise.subjects:
        return (folds or model.folds()).errors_by_subject(fit.smoother.family, subjects)
    if not model.noise.is_serial:
        return fit.loo_errors
    stretches = np.array_split(fit.loo_errors[model.sample.order], _SERIAL_STRETCHES)
    return np.array([part.sum() for part in stretches]) * _SERIAL_STRETCHES / model.sample.n


def as_good_as_the_best(errors: Mapping[str, Floats]) -> list[str]:
    """Return the fit with the lowest error, and those no worse by a paired t test at 5%.

    The fits are taken in order of their error, up to the first one that is worse by that test.

    >>> as_good_as_the_best({"a": np.array([1, 2, 3]), "b": np.array([2, 3, 4])})
    ['a']
    """
    defined = {name: parts for name, parts in errors.items() if np.isfinite(parts).all()}
    if all(len(parts) < 2 for parts in defined.values()):  # one part cannot show what chance does
        return list(defined)
    means = {name: parts.mean() for name, parts in defined.items()}
    best, least = defined[min(means, key=means.__getitem__)], min(means.values())
    multiple = stdtrit(len(best) - 1, 1 - TIE_LEVEL / 2) / np.sqrt(len(best) - 1)

    def is_close(name: str) -> bool:
        excess = defined[name] - best
        return bool(excess.mean() <= multiple * excess.std() + _ROUNDING * least)

    close = set(takewhile(is_close, sorted(means, key=means.__getitem__)))
    return [name for name in defined if name in close]
