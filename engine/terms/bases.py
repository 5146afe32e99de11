"""The functions of one predictor: centred, orthonormal on the rows, each with its roughness."""

from math import log
from typing import Self

import numpy as np
from scipy.interpolate import BSpline
from scipy.sparse import csr_array

from ..arrays import Floats, Mask
from ..tuning import crossing
from .banded import band, products
from .inputs import Variable
from .term import TermBasis

KNOTS, MOST_AUTOMATIC_DF = 60, 25
"""The usual number of knots, and the most df that REML may then give to a curve."""
_STARTING_BENDS, _LINE_BENDS = 3, 0.001
# Smaller singular values are rounding.
_NEGLIGIBLE = 1e-13


class Basis(TermBasis):
    """A linear or categorical term. Its subclasses are the other terms of one predictor."""

    kind = "linear"
    roughness: Floats
    """What λ multiplies in each function's penalty. The unpenalised come first."""

    def __init__(self, variable: Variable) -> None:
        self.variables = (variable,)
        if variable.labels and self.kind == "linear":
            self.kind = "categorical"
        self.mix, self.roughness = self._functions()
        self.penalties = self.roughness[None] if self.roughness.any() else np.empty((0, self.size))

    def raw(self, at: Floats) -> csr_array:
        if count := len(self.variable.labels):
            return band(np.ones((len(at), 1)), at.astype(np.intp), count)
        low, high = self.variable.extent.whole
        values = np.column_stack([high - at, at - low]) / (high - low)
        return band(values, np.tile([0, 1], len(at)), 2)

    def lams_for(self, bends: float) -> Floats:
        """Where the basis cannot have so many or so few df, it is the nearest λ that serves."""
        if not len(rough := self.roughness[self.roughness > 0]):
            return np.empty(0)
        wanted = min(max(bends, 1e-6), len(rough) - 1e-6)

        def excess(lam: float) -> float:
            return log((1 / (1 + lam * rough)).sum() / wanted)

        return np.array([crossing(excess, 1 / rough[int(wanted)], factor=100, steps=20)], float)

    def search_range(self, most_bends: float) -> Floats:
        most = min(most_bends, np.count_nonzero(self.roughness) - 0.01)
        return np.array([self.lams_for(bends) for bends in (_STARTING_BENDS, most, _LINE_BENDS)])

    def covers(self, at: Floats) -> Mask:
        low, high = self.variable.extent.whole
        return (at >= low) & (at <= high)

    def stiffened(self, stiffness: Floats) -> Self:
        return self

    def _functions(self) -> tuple[Floats, Floats]:
        """The `mix` and the `roughness`."""
        gram = products(self.in_rows, self.in_rows)
        self._mean = gram.sum(axis=0) / len(self.values)
        # `root` acts on coefficients as the centred rows would, but is small and square.
        sizes = np.sqrt(gram.diagonal()) + (gram.diagonal() == 0)
        spectrum, axes = np.linalg.eigh(gram / np.outer(sizes, sizes))
        root = np.sqrt(spectrum.clip(0))[:, None] * axes.T * sizes

        free, rough = self._candidates()
        orthonormal, triangle = np.linalg.qr(root @ (free := free - self._mean @ free))
        free, rough = free @ np.linalg.inv(triangle), rough - self._mean @ rough
        rough = rough - free @ (orthonormal.T @ (root @ rough))
        _, singular, turns = np.linalg.svd(root @ rough, full_matrices=False)
        kept = singular > _NEGLIGIBLE * singular.max(initial=0)
        mix = np.hstack([free, rough @ turns[kept].T / singular[kept]])
        return mix, np.append(np.zeros(free.shape[1]), singular[kept] ** -2)

    def _candidates(self) -> tuple[Floats, Floats]:
        """The raw coefficients of functions without roughness, and of others with 1 each."""
        count = len(self._mean)
        return np.eye(count)[:, 1:], np.empty((count, 0))


class SplineBasis(Basis):
    """Natural cubic splines, with a knot at each distinct value or at `most_knots` of them.

    Roughness is the integral of f''². With a `stiffness` at each row, it is weighted by that.
    """

    kind = "smooth"

    def __init__(
        self, variable: Variable, most_knots: int, stiffness: Floats | None = None
    ) -> None:
        self.most_knots, self.knots = most_knots, _knots(variable, most_knots)
        self.most_automatic_df = MOST_AUTOMATIC_DF * max(most_knots / KNOTS, 1)
        self._gap_weights = np.ones(len(self.knots) - 1)
        if stiffness is not None:
            values, first = np.unique(variable.values, return_index=True)
            middles = (self.knots[1:] + self.knots[:-1]) / 2
            self._gap_weights = np.interp(middles, values, stiffness[first])
        self._origin = float(np.median(self.knots))
        self._sequence = np.pad(self.knots - self._origin, 3, mode="edge")
        super().__init__(variable)

    def raw(self, at: Floats) -> csr_array:
        t, ends = at - self._origin, self._sequence[[0, -1]]
        design = BSpline.design_matrix(inside := t.clip(*ends), self._sequence, 3, extrapolate=True)
        if (inside != t).any():
            # Beyond the data the spline is straight, and only two B-splines have a slope there.
            before = 3 * np.minimum(t - ends[0], 0) / (self._sequence[4] - ends[0])
            after = 3 * np.maximum(t - ends[1], 0) / (ends[1] - self._sequence[-5])
            design.data += np.column_stack([-before, before, -after, after]).ravel()
        return design

    def curve(self, coefficients: Floats, at: Floats) -> Floats:
        spline = BSpline(self._sequence, self.mix @ coefficients, 3)
        t, ends = at - self._origin, self._sequence[[0, -1]]
        beyond = t - (inside := t.clip(*ends))
        return spline(inside) + beyond * np.where(beyond < 0, *spline(ends, nu=1))

    def second_derivatives(self, at: Floats) -> Floats:
        """The second derivatives within the knots: points by functions."""
        return BSpline(self._sequence, self.mix, 3)(at - self._origin, nu=2)

    def stiffened(self, stiffness: Floats) -> Self:
        return type(self)(self.variable, self.most_knots, stiffness)

    def _candidates(self) -> tuple[Floats, Floats]:
        # Second derivatives are straight between knots. Integrating them never divides by a gap.
        gaps = np.diff(self.knots) * self._gap_weights
        overlap = np.diag(gaps[1:] + gaps[:-1]) / 3 + np.diag(gaps[1:-1], -1) / 6
        bends = np.pad(np.linalg.inv(np.linalg.cholesky(overlap)).T, ((1, 1), (0, 0)))
        curves = _integrated(_integrated(bends, self._sequence[2:-2], 1), self._sequence[1:-1], 2)
        line = np.convolve(self._sequence[1:-1], np.ones(3) / 3, "valid")
        return line[:, None], curves


def _integrated(coefficients: Floats, sequence: Floats, degree: int) -> Floats:
    """The B-spline coefficients of the splines' integrals, which are of one degree more."""
    areas = (sequence[degree + 1 :] - sequence[: -degree - 1]) / (degree + 1)
    return np.vstack(
        [np.zeros_like(coefficients[0]), (areas[:, None] * coefficients).cumsum(axis=0)]
    )


def _knots(variable: Variable, most: int) -> Floats:
    """Spaced as the equivalent kernel's width is: by the density's fourth root."""
    values, counts = variable.distinct
    if len(values) <= most:
        return values
    shares = np.diff(values) ** 0.75 * (counts[1:] + counts[:-1]) ** 0.25
    parted = np.partition(shares, -most)
    rest, widest = parted[:-most].sum(), parted[-most:]
    for _ in range(30):  # no gap can hold more than one knot, however wide it is
        widest = np.minimum(widest, (rest + widest.sum()) / most)
    shares = np.minimum(shares, widest.max())
    reached = np.append(0, shares.cumsum()) / shares.sum()
    # The small shift keeps evenly spaced values off the boundaries, where rounding would decide.
    inner = np.searchsorted(reached, np.arange(1, most - 1) / (most - 1) - 1.234e-5)
    return values[np.unique([0, *inner, len(values) - 1])]
