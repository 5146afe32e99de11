"""Predictions of an additive model at new points, with confidence intervals."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Mask, Result, blocks
from ..errors import Refusal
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
    found = predictions_at(fit, blanks.points)
    if blanks.exposure is None:
        return found
    scaled = ("fit", "lower", "upper", "standard_errors")
    return replace(found, **{name: getattr(found, name) * blanks.exposure for name in scaled})
