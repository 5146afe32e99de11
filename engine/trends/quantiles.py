"""Quantile regression (Koenker and Bassett 1978)."""

import numpy as np
from scipy.optimize import linprog

from ..arrays import Floats


def quantile_regression(columns: Floats, y: Floats, share: float, weights: Floats) -> Floats:
    """Return the coefficients that minimise the check loss, so that `share` of y lies below.

    They are the multipliers of the dual linear programme, which has one constraint for each column.
    """
    bounds = [((share - 1) * each, share * each) for each in weights.tolist()]
    found = linprog(-y, A_eq=columns.T, b_eq=np.zeros(columns.shape[1]), bounds=bounds)
    return -np.asarray(found.eqlin.marginals)


def weighted_quantiles(y: Floats, shares: Floats | float, weights: Floats) -> Floats:
    """Interpolate between the sorted values, each of which stands at the middle of its weight."""
    order = y.argsort()
    return np.asarray(np.interp(shares, shares_below(y[order], weights[order]), y[order]))


def shares_below(y: Floats, weights: Floats) -> Floats:
    """The share of the weight that lies below each value. Equal values count half."""
    place = np.unique(y, return_inverse=True)[1]
    totals = np.bincount(place, weights)
    return ((totals.cumsum() - totals / 2) / totals.sum())[place]
