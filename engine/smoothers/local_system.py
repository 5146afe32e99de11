"""Weighted polynomial fits around many points at once, solved as far as they can be without y."""

import numpy as np

from ..arrays import Floats, Mask
from ..kernels import Kernel
from ..summation import Cover

# A polynomial that loses this much of its size to the lower ones is one of them, up to rounding.
_DEPENDENT = 1e-11


class LocalSystem:
    """The local fits at a cover's queries.

    Each window gets its own orthogonal polynomials in the distance from its query, built by the
    three-term recurrence. No matrix is inverted, and neither the offset nor the units of x matter.
    `on_a_row` tells which queries coincide with a row: there the fit exists even when the window
    holds too few distinct values for the degree.
    """

    def __init__(
        self, cover: Cover, kernel: Kernel, masses: Floats, degree: int, on_a_row: Mask
    ) -> None:
        self.cover = cover
        self._kernel = kernel
        self._height = height = kernel(cover.u)
        # A leaf can hold points far outside the window, whose powers would overflow.
        u, query = np.clip(cover.u, -kernel.reach, kernel.reach), cover.query
        self._mass = cover.gather(masses)
        weight = height * self._mass

        polynomial, previous, weighted = np.ones_like(u), np.zeros_like(u), weight
        norm = cover.total(weighted, polynomial)
        alive = norm > 0
        solvable = alive.copy()
        inverse = _reciprocal(norm, alive)
        at_zero, previous_at_zero = np.ones(cover.queries), np.zeros(cover.queries)
        slope, previous_slope, fall = np.zeros((3, cover.queries))
        self._terms = [(polynomial, inverse, np.zeros(cover.queries))]
        self._recurrence: list[tuple[Floats, Floats]] = []
        self._inverses = [inverse]
        own = inverse.copy()

        for _ in range(degree):
            raised = u * polynomial
            centre = cover.total(weighted, raised) * inverse
            self._recurrence.append((centre, fall))
            raised -= centre[query] * polynomial
            if len(self._terms) > 1:
                raised -= fall[query] * previous
            polynomial, previous = raised, polynomial
            slope, previous_slope = at_zero - centre * slope - fall * previous_slope, slope
            at_zero, previous_at_zero = -centre * at_zero - fall * previous_at_zero, at_zero

            weighted = weight * polynomial
            norm, lower_norm = cover.total(weighted, polynomial), norm
            alive = alive & (norm > _DEPENDENT * (centre * centre + fall) * lower_norm)
            fall = np.where(alive, norm * inverse, 0)
            inverse = _reciprocal(norm, alive)
            self._terms.append((polynomial, at_zero * inverse, slope * inverse))
            self._inverses.append(inverse)
            own += at_zero * at_zero * inverse

        self._gap = np.where(solvable & (alive | on_a_row), 0.0, np.nan)
        self._slope_gap = np.where(alive, 0.0, np.nan)
        self.own_weight: Floats = kernel(0.0) * own + self._gap
        """The weight that a row of mass 1 at the query itself gets."""
        self.unit_weights: Floats = height * sum(p * level[query] for p, level, _ in self._terms)
        """The weight that a row of mass 1 gets at each point of the cover."""

    def values(self, sums: Floats) -> Floats:
        """Return the fitted values, from the tree's sums of weight times y."""
        return self.cover.total(self.unit_weights, self.cover.gather(sums)) + self._gap

    def slopes(self, sums: Floats) -> Floats:
        """Return the slopes of the local polynomials, per bandwidth."""
        weights = self._height * sum(p * slope[self.cover.query] for p, _, slope in self._terms)
        return self.cover.total(weights, self.cover.gather(sums)) + self._slope_gap

    def weights_at(self, u: Floats) -> Floats:
        """Return `unit_weights` at other distances, in bandwidths, with a row for each query."""
        inside = np.clip(u, -self._kernel.reach, self._kernel.reach)
        return self._kernel(u) * self._combined([level for _, level, _ in self._terms], inside)

    def polynomials_at(self, sums: Floats, u: Floats) -> Floats:
        """Evaluate the local polynomials, at a row of distances for each query."""
        loads = self._height * self.cover.gather(sums)
        pairs = zip(self._terms, self._inverses, strict=True)
        return self._combined(
            [self.cover.total(p, loads) * inverse for (p, _, _), inverse in pairs], u
        )

    def _combined(self, coefficients: list[Floats], u: Floats) -> Floats:
        """Combine each query's orthogonal polynomials, by Clenshaw's recurrence."""
        total, later = coefficients[-1][:, None] + self._gap[:, None], np.zeros((1, 1))
        falls = [*(fall for _, fall in self._recurrence[1:]), np.zeros(1)]
        for coefficient, (centre, _), fall in list(
            zip(coefficients, self._recurrence, falls, strict=False)
        )[::-1]:
            total, later = (
                coefficient[:, None] + (u - centre[:, None]) * total - fall[:, None] * later,
                total,
            )
        return np.broadcast_to(total, u.shape)

    def norms(self, masses: Floats) -> Floats:
        """The sums of squared unit weights, each counted with its mass."""
        squares = self.cover.total(self.unit_weights**2, self.cover.gather(masses))
        return np.maximum(squares, 0) + self._gap

    @property
    def gaps(self) -> Mask:
        """The queries with too little data for a fit."""
        return np.isnan(self._gap)


def _reciprocal(values: Floats, where: Mask) -> Floats:
    return np.divide(1, values, out=np.zeros_like(values), where=where)
