"""The cubic smoothing spline's linear algebra, in a form that never divides by a gap in x.

The spline is the posterior mean of integrated Brownian motion, whose state at a point is its
value and slope. The data to the left of a point give information about that state, and so do the
data to its right; the two add up, with the point's own, to the posterior precision.

The information matrix [[a, -b], [-b, c]] obeys a Riccati recurrence. Written as the five numbers
(1, a, b, c, determinant), up to a common factor, that recurrence is linear with no negative
coefficient. So nothing cancels, however close two x lie, and products of 5 x 5 matrices, taken in
pairs, do in a few array operations what would otherwise be a loop over the points.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg.lapack import dtbtrs

from ..arrays import Floats, blocks
from ..lazy import cached_property

MIRROR = np.array([1.0, -1.0])[:, None, None]
_GAPS_AT_ONCE = 4096  # few enough to stay in the processor's cache


class SplineFilter:
    """The solved system for points `gaps` apart, with the penalty `lam`.

    Each point carries information `mass` about the value there and `slope_mass` about the slope.
    """

    def __init__(self, gaps: Floats, mass: Floats, slope_mass: Floats, lam: float) -> None:
        # The pass from the right is the pass from the left in a mirror; both run as one batch.
        g = np.stack([gaps, gaps[::-1]])
        w, s = np.stack([mass, mass[::-1]]), np.stack([slope_mass, slope_mass[::-1]])
        before = np.zeros((5, *w.shape))
        before[0] = 1  # nothing is known before the first point
        for run in blocks(len(gaps), _GAPS_AT_ONCE):
            steps = _steps(g[:, run], w[:, :-1][:, run], s[:, :-1][:, run], lam)
            before[..., run.start : run.stop + 1] = _running_products(steps, before[..., run.start])
        _, a, b, c, determinant = before
        a, c, determinant = a + w, c + s, determinant + w * c + s * a + w * s
        self._crossing = g, a[:, :-1], b[:, :-1], c[:, :-1], determinant[:, :-1], lam

        # The left pass now includes each point's own information; the right one must not.
        right_a, right_b, right_c, right_determinant = before[1:, 1, ::-1]
        total = determinant[0] + right_determinant
        total += a[0] * right_c + c[0] * right_a + 2 * b[0] * right_b
        self.value_variance: Floats = (c[0] + right_c) / total
        self.covariance: Floats = (b[0] - right_b) / total
        self.slope_variance: Floats = (a[0] + right_a) / total

    @cached_property
    def carry(self) -> Floats:
        """The 2 x 2 map that takes a load on from each point, in one pass and then in the other."""
        return _carriers(*self._crossing).reshape(2, 2, -1)

    def solve(self, loads: Floats) -> Floats:
        """Return values and slopes from loads on them, each of shape (2, points, right sides)."""
        both = np.concatenate([loads, (MIRROR * loads)[:, ::-1]], axis=1)
        passed = np.zeros(both.shape[::-1])
        for part, (on_value, on_slope) in enumerate(self.carry[..., :-1, None]):
            passed.T[part, 1:] = on_value * both[0, :-1] + on_slope * both[1, :-1]
        left, right = np.split(chained(self.carry[..., :-1], passed).T, 2, axis=1)
        on_value, on_slope = loads + left + MIRROR * right[:, ::-1]
        return np.stack(
            [
                self.value_variance[:, None] * on_value + self.covariance[:, None] * on_slope,
                self.covariance[:, None] * on_value + self.slope_variance[:, None] * on_slope,
            ]
        )


def chained(maps: Floats | Sequence[Sequence[Floats]], inputs: Floats) -> Floats:
    """Return the states x[k + 1] = maps[:, :, k] @ x[k] + inputs[k + 1], for many `inputs`."""
    sides, count, size = inputs.shape
    band = np.zeros((count, size, 2 * size))
    for i, j in np.ndindex(size, size):
        np.negative(maps[i][j], out=band[:-1, j, size + i - j])
    states, _ = dtbtrs(band.reshape(-1, 2 * size).T, inputs.reshape(sides, -1).T, "L", "N", "U")
    return states.T.reshape(inputs.shape)


def _steps(g: Floats, w: Floats, s: Floats, lam: float) -> Floats:
    """Return for each gap the matrix that adds a point's information and carries it across."""
    q1 = g / lam
    q2 = q1 * g
    q3 = q2 * g / 3
    q4 = q2 * q2 / 12
    steps = np.empty((5, 5, *g.shape))
    crossing: list[tuple[Floats | int, ...]] = [
        (q3, q2, q1, q4),
        (1, 0, 0, q1),
        (g, 1, 0, q2 / 2),
        (g * g, 2 * g, 1, q3),
        (0, 0, 0, 1),
    ]
    for row, (on_a, on_b, on_c, on_determinant) in enumerate(crossing):
        steps[row, 1] = from_a = on_a + s * on_determinant
        steps[row, 2] = on_b
        steps[row, 3] = on_c + w * on_determinant
        steps[row, 4] = on_determinant
        steps[row, 0] = (row == 0) + w * from_a + s * on_c
    return steps


def _running_products(steps: Floats, first: Floats) -> Floats:
    """Return the state before each step and after the last, each up to a factor."""
    count = steps.shape[-1]
    states = np.empty((5, 2, count + 1))
    if not count:
        states[..., 0] = first
        return states
    # With the points along the last axis, and adjacent in memory, einsum is quicker than matmul.
    even, odd = steps[..., ::2].copy(), steps[..., 1::2].copy()
    pairs = np.einsum("ijdp,jkdp->ikdp", odd, even[..., : count // 2])
    pairs *= 1 / pairs[0, 0]
    states[..., ::2] = known = _running_products(pairs, first)
    between = np.einsum("ijdp,jdp->idp", even, known[..., : even.shape[-1]])
    np.divide(between, between[0], out=states[..., 1::2])
    return states


def _carriers(
    g: Floats, a: Floats, b: Floats, c: Floats, determinant: Floats, lam: float
) -> Floats:
    """Return the maps across each gap. Nothing is carried on from the last point of a pass."""
    q1 = g / lam
    q2 = q1 * g / 2
    q3 = q2 * g * 2 / 3
    carry = np.zeros((2, 2, 2, g.shape[1] + 1))
    carry[0, 0, :, :-1], carry[0, 1, :, :-1] = 1 + b * q2 + c * q1, a * q2 + b * q1
    carry[1, 0, :, :-1], carry[1, 1, :, :-1] = -(g + b * q3 / 2 + c * q2), 1 - a * q3 / 2 - b * q2
    carry[..., :-1] /= 1 + a * q3 + 2 * b * q2 + c * q1 + determinant * q2 * q2 / 3
    return carry
