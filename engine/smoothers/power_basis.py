"""The truncated power basis: 1, x, x², ..., and for each knot k the powers of (x - k) beyond it.

It is for reading and drawing. Fits are always solved in B-splines, which span the same curves.
"""

from math import factorial

import numpy as np
from numpy.polynomial import Polynomial
from scipy.interpolate import BSpline

from ..arrays import Floats


def truncated_powers(x: Floats, knots: Floats, degree: int, joins: int) -> Floats:
    """Return the basis, a column for each function. A knot has the powers `joins` to `degree`."""
    beyond = (x[:, None] - knots)[..., None]
    truncated = (beyond >= 0) * beyond ** np.arange(joins, degree + 1)
    return np.hstack([x[:, None] ** np.arange(degree + 1), truncated.reshape(len(x), -1)])


def power_coefficients(spline: BSpline, breaks: Floats, joins: int) -> Floats:
    """Return the coefficients in this basis of a spline on [0, 1] with these `breaks` in x."""
    orders, span = np.arange(spline.k + 1), breaks[-1] - breaks[0]
    middles = (breaks[:-1] + breaks[1:]) / 2
    t = (middles - breaks[0]) / span
    pieces = np.transpose([spline(t, int(order)) / factorial(order) for order in orders])

    def about(piece: int, origin: float) -> Floats:
        """Return a piece's coefficients in the powers of x - origin."""
        moved = Polynomial(pieces[piece])(Polynomial([(origin - middles[piece]) / span, 1])).coef
        return np.pad(moved, (0, len(orders) - len(moved))) / span**orders

    jumps = [
        (about(k, knot) - about(k - 1, knot))[joins:] for k, knot in enumerate(breaks[1:-1], 1)
    ]
    return np.concatenate([about(0, 0), *jumps])
