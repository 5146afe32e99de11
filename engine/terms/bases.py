"""A term's functions: centred, orthonormal on the rows, and each with its own roughness.

They are held as a sparse raw basis and a small matrix that mixes it, so that no step needs a dense
array of rows by functions.
"""

from math import log

import numpy as np
from scipy.interpolate import BSpline
from scipy.sparse import csr_array

from ..arrays import Floats
from ..tuning import crossing
from .banded import band, products
from .inputs import Variable

# Smaller singular values are rounding.
_NEGLIGIBLE = 1e-13


class Basis:
    """The functions of a linear or categorical term, none of which is rough."""

    kind = "linear"
    mix: Floats
    """Raw functions by the term's own."""
    roughness: Floats
    """The integral of each function's squared second derivative. The unpenalised come first."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.kind = variable, "categorical" if variable.labels else self.kind
        self.in_rows = self.raw(variable.values)
        gram = products(self.in_rows, self.in_rows)
        self._mean = gram.sum(axis=0) / len(variable.values)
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
        self.mix = np.hstack([free, rough @ turns[kept].T / singular[kept]])
        self.roughness = np.append(np.zeros(free.shape[1]), singular[kept] ** -2)

    @property
    def size(self) -> int:
        return len(self.roughness)

    def raw(self, at: Floats) -> csr_array:
        """Points by raw functions. Each row adds up to 1, so a constant is easily taken off."""
        if count := len(self.variable.labels):
            return band(np.ones((len(at), 1)), at.astype(np.intp), count)
        low, high = self.variable.extent.whole
        values = np.column_stack([high - at, at - low]) / (high - low)
        return band(values, np.tile([0, 1], len(at)), 2)

    def functions(self, at: Floats) -> Floats:
        return self.raw(at) @ self.mix

    def curve(self, coefficients: Floats, at: Floats) -> Floats:
        """One combination of the functions, at these points."""
        return self.raw(at) @ (self.mix @ coefficients)

    def df(self, lam: float) -> float:
        """The trace of the term's own smoother, its constant included."""
        return float(1 + (1 / (1 + lam * self.roughness)).sum())

    def _candidates(self) -> tuple[Floats, Floats]:
        """The raw coefficients of functions without roughness, and of others with 1 each."""
        count = len(self._mean)
        return np.eye(count)[:, 1:], np.empty((count, 0))


class SplineBasis(Basis):
    """Natural cubic splines, with a knot at each distinct value or at `most_knots` of them.

    With a `stiffness` at each row, roughness is the integral of that times the squared curvature.
    """

    kind = "smooth"

    def __init__(
        self, variable: Variable, most_knots: int, stiffness: Floats | None = None
    ) -> None:
        self.most_knots, self.knots = most_knots, _knots(variable, most_knots)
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

    def lam_for(self, df: float) -> float:
        """For a df above 2 and below that of the whole basis; beyond, the nearest that serves."""
        wanted = min(max(df, 2 + 1e-6), self.size + 1 - 1e-6)
        start = 1 / self.roughness[min(int(wanted) - 1, self.size - 1)]
        found = crossing(lambda lam: log(self.df(lam) / wanted), start, factor=100, steps=20)
        assert found
        return found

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
