"""The curse of dimension: by formula, and measured."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..additive.bandwidths import choose_bandwidths
from ..additive.kernel_regression import KernelRegression
from ..additive.model import AdditiveModel
from ..additive.truths import KnownSurface, wave
from ..arrays import Floats, as_floats
from ..terms.inputs import Inputs

NOISE, SAMPLES = 0.3, 2
TEST_ROWS, KNOTS = 500, 12


def error_rate(n: ArrayLike, dimensions: ArrayLike) -> Floats:
    """How the best squared error falls, constants aside, for a function with two derivatives."""
    return as_floats(n) ** (-4 / (4 + as_floats(dimensions)))


def rows_needed(error: float, dimensions: ArrayLike) -> Floats:
    """The n at which the root of that error comes down to `error`.

    >>> rows_needed(0.01, [2, 10])
    array([1.e+06, 1.e+14])
    """
    return (1 / error) ** ((4 + as_floats(dimensions)) / 2)


def edge_needed(share: ArrayLike, dimensions: ArrayLike) -> Floats:
    """The edge of a cube that holds a share of a unit cube's uniform rows."""
    return as_floats(share) ** (1 / as_floats(dimensions))


@dataclass(frozen=True)
class MeasuredError:
    """Squared errors at new points, as shares of the true function's variance."""

    kernel: float
    additive: float
    linear: float


def measured_error(n: int, dimensions: int) -> MeasuredError:
    """For the sum of sin πx over all columns, scaled to one variance, averaged over two samples.

    The kernel fit is local linear, with one bandwidth by leave-one-out.
    """
    truth, errors, scale = KnownSurface((wave,) * dimensions), np.zeros(3), np.sqrt(dimensions)
    points, wanted = truth.draw(TEST_ROWS, 0, seed=0)
    for seed in range(1, SAMPLES + 1):
        x, y = truth.draw(n, NOISE * scale, seed)
        inputs = Inputs({f"x{j}": column for j, column in enumerate(x.T)}, y)
        fits = (
            KernelRegression(inputs, choose_bandwidths(inputs, each=False)),
            AdditiveModel(inputs, knots=KNOTS).fit(),
            AdditiveModel(inputs, linear=inputs.predictors).fit(),
        )
        errors += [np.mean((fit.at(points) - wanted) ** 2) for fit in fits]
    return MeasuredError(*(errors / SAMPLES / wanted.var()).tolist())
