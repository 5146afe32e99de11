"""Which of several fits to the same data predict so alike that the data cannot rank them."""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats
from .folds import Folds
from .linear import Fit
from .model import Model

_SERIAL_STRETCHES, _ROUNDING = 20, 1e-9


def held_out_errors(model: Model, fit: Fit, folds: Folds | None = None) -> Floats:
    """A fit's squared error on data that it did not see, in parts that are nearly independent.

    The parts are single rows; stretches of x under serial noise; and with subjects, the `folds`.
    Their mean is the cross-validation error.
    """
    if model.noise.subjects:
        return (folds or model.folds()).errors(fit.smoother.family)
    if not model.noise.is_serial:
        return fit.loo_errors
    stretches = np.array_split(fit.loo_errors[model.sample.order], _SERIAL_STRETCHES)
    return np.array([part.sum() for part in stretches]) * _SERIAL_STRETCHES / model.sample.n


def as_good_as_the_best(errors: Mapping[str, Floats]) -> list[str]:
    """The fit with the least mean error, and those that a paired t test at 5% cannot tell from it.

    A fit with less error than one of those counts among them too.

    >>> as_good_as_the_best({"a": np.array([1, 2, 3]), "b": np.array([2, 3, 4])})
    ['a']
    """
    defined = {name: parts for name, parts in errors.items() if np.isfinite(parts).all()}
    if not defined:
        return []
    best = min(defined.values(), key=np.mean)
    multiple = stdtrit(max(len(best) - 1, 1), 0.975) / np.sqrt(max(len(best) - 1, 1))
    close = [
        parts.mean()
        for parts in defined.values()
        if (parts - best).mean() <= multiple * (parts - best).std() + _ROUNDING * best.mean()
    ]
    return [name for name, parts in defined.items() if parts.mean() <= max(close)]
