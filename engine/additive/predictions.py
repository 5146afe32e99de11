"""Predictions of an additive model at new points, with confidence intervals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, Result, as_floats, blocks
from ..errors import Refusal, quoted
from ..frames import Table
from .fit import AdditiveFit

_NUMBERS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Predictions(Result):
    """The mean response at some points, with a 95% confidence interval for each."""

    points: Floats
    """In the form of `Inputs.matrix`."""
    fit: Floats
    lower: Floats
    upper: Floats
    standard_errors: Floats
    is_extrapolated: Mask
    exposure: Floats | None = None
    """That of each point, if the predictions are totals and not rates."""

    @property
    def rates(self) -> Floats:
        """The fit and the two ends of its interval, for one unit of any exposure."""
        totals = np.array([self.fit, self.lower, self.upper])
        return totals if self.exposure is None else totals / self.exposure

    def for_exposure(self, exposure: Floats | None) -> "Predictions":
        """Turn predicted rates into totals."""
        if exposure is None:
            return self
        names = ("fit", "lower", "upper", "standard_errors")
        totals = {name: getattr(self, name) * exposure for name in names}
        return replace(self, exposure=exposure, **totals)


def predictions(fit: AdditiveFit, points: Table) -> Predictions:
    """Predict from a column for each predictor. With an exposure, it is the rate for one unit."""
    matrix = fit.inputs.placed(points)
    if np.isnan(matrix).any():
        raise Refusal("A point to predict has a blank. Give it a value for every predictor.")
    return predictions_at(fit, matrix)


def predictions_at(fit: AdditiveFit, points: Floats) -> Predictions:
    """The same, for points in the form of `Inputs.matrix`."""
    found, is_covered = np.empty((4, len(points))), np.ones(len(points), dtype=bool)
    for block in blocks(len(points), _NUMBERS_AT_ONCE // len(fit.solution.penalties)):
        if len(some := points[block]):
            means = fit.means(some)
            found[:, block] = means.values, means.lower, means.upper, means.standard_errors
            for name, basis in fit.bases.items():
                is_covered[block] &= basis.covers(fit.design.term_points(name, some))
    return Predictions(points, found[0], found[1], found[2], found[3], ~is_covered)


def blank_predictions(fit: AdditiveFit) -> Predictions:
    """Predict the rows of `fit.inputs.blanks`, each for its own exposure."""
    blanks = fit.inputs.blanks
    return predictions_at(fit, blanks.points).for_exposure(blanks.exposure)


def new_and_blank_predictions(fit: AdditiveFit, new: Mapping[str, ArrayLike]) -> Predictions:
    """Predict some `new` rows, and after them the rows whose response is blank.

    A predictor that is not among the `new` columns is held at its usual value, and an exposure
    that is not among them is 1.
    """
    inputs, count = fit.inputs, max(map(np.size, new.values()), default=0)
    given = {name: inputs[name].placed(new[name]) for name in new if name in inputs.predictors}
    points = np.broadcast_to(inputs.held(given), (count, len(inputs.predictors)))
    found = predictions_at(fit, np.vstack([points, inputs.blanks.points]))
    if inputs.blanks.exposure is None:
        return found
    name = inputs.sizes.names["exposure"]
    if not ((exposure := as_floats(new.get(name, np.ones(count)))) > 0).all():
        raise Refusal(f"The exposure {quoted(name)} must be above 0 in every new row.")
    return found.for_exposure(np.append(exposure, inputs.blanks.exposure))
