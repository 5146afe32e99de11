"""The smoothing spline's response to a unit load at any point, without a solve for each load.

Once past its own piece, a load is carried from knot to knot by maps that all loads share. So the
work grows with the knots plus the points, not with their product.
"""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices
from .spline_filter import MIRROR, SplineFilter, chained

Loads = tuple[Indices, Floats]
"""Each point's piece, and its shares of the value and the slope at that piece's two ends."""


class SplineReach:
    """The knots from left to right and then in a mirror, as one chain that is cut between."""

    def __init__(self, solved: SplineFilter) -> None:
        self._carry = solved.carry
        value, both, slope = solved.value_variance, solved.covariance, solved.slope_variance
        self._covariance = np.array(
            [
                [_and_mirrored(value), _and_mirrored(both, -1)],
                [_and_mirrored(both, -1), _and_mirrored(slope)],
            ]
        )

    def norms(self, loads: Loads, mass: Floats, slope_mass: Floats) -> Floats:
        """Return for each load the sum over the knots of mass times the squared response."""
        value, slope = self._covariance
        upper = [0, 0, 1], [0, 1, 1]
        own = sum(
            _and_mirrored(weight) * part[upper[0]] * part[upper[1]]
            for weight, part in ((mass, value), (slope_mass, slope))
        )
        # All that lies ahead of a knot is a quadratic form in the load that arrives there.
        (a, b), (c, d) = self._carry[..., -2::-1]
        back = [[a * a, 2 * a * c, c * c], [a * b, a * d + b * c, c * d], [b * b, 2 * b * d, d * d]]
        ahead = chained(back, np.transpose(own)[None, ::-1])[0, ::-1]
        knots, (on_value, on_slope) = self._sent(loads)
        square, cross, slope_square = np.moveaxis(ahead[knots], -1, 0)
        each_way = on_value * (on_value * square + 2 * on_slope * cross)
        return (each_way + on_slope**2 * slope_square).sum(axis=0)

    def between(self, loads: Loads, places: Loads) -> Floats:
        """Return the response at each place, with one row for each load."""
        count, others = len(loads[0]), len(places[0])
        if count > others:
            return self.between(places, loads).T
        knots, sent = self._sent(loads)
        stops, stop_of = np.unique(knots, return_inverse=True)

        # The map to every knot from the last stop before it.
        cut, units = self._carry.copy(), np.zeros((2, self._carry.shape[-1], 2))
        cut[..., stops - 1], units[:, stops] = 0, np.eye(2)[:, None]
        since_stop = chained(cut[..., :-1], units)

        last = stops[1:] - 1
        hops = np.einsum("ijk,lkj->ilk", self._carry[..., last], since_stop[:, last])
        entering = np.zeros((count, len(stops), 2))
        entering[np.arange(count), stop_of.reshape(knots.shape)] = np.moveaxis(sent, 0, -1)
        at_stops = chained(hops, entering).reshape(count, -1)

        ends, shares = self._both_ways(places)
        felt = np.einsum("siwp,ijswp->pswj", shares, self._covariance[..., ends])
        taken = np.einsum("pswj,lswpj->pswl", felt, since_stop[:, ends])
        latest = (np.searchsorted(stops, ends, "right") - 1).clip(0)
        columns = 2 * np.moveaxis(latest, -1, 0)[..., None] + np.arange(2)
        rows = np.arange(others + 1) * 8
        taking = csr_array((taken.ravel(), columns.ravel(), rows), (others, at_stops.shape[1]))
        return (taking @ at_stops.T).T

    def _both_ways(self, loads: Loads) -> tuple[Indices, Floats]:
        """Return the two ends of each piece in each half of the chain, and their weights."""
        left, shares = loads
        first = np.stack([left, self._carry.shape[-1] - 2 - left])
        mirrored = MIRROR[..., 0] * shares[::-1]
        return np.stack([first, first + 1]), np.stack([shares, mirrored], axis=2)

    def _sent(self, loads: Loads) -> tuple[Indices, Floats]:
        """Return the knot where each load leaves its piece, in each half, and its value there."""
        (first, second), (near, far) = self._both_ways(loads)
        return second, np.einsum("ijwp,jwp->iwp", self._carry[..., first], near) + far


def _and_mirrored(values: Floats, sign: int = 1) -> Floats:
    return np.concatenate([values, sign * values[::-1]])
