"""Least squares on a spline basis with a few fixed knots."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import BSpline
from scipy.linalg import null_space

from ..arrays import Floats, as_floats, read_only
from ..errors import Notice, Refusal, counted, listed, quoted, require_choice
from ..lazy import cached_property
from ..sample import Column, Sample
from .linear import Curve, Smoother
from .power_basis import power_coefficients, truncated_powers
from .selection import Tunable

BASES, SPACINGS = ("bspline", "natural", "power"), ("quantiles", "even")
MOST_KNOTS, MOST_SEARCHED_KNOTS = 500, 60
_DEPENDENT = 1e-11
_ROWS_IN_CACHE = 8192
_DRAWN_POINTS = 240


@dataclass(frozen=True)
class RegressionSpline(Tunable):
    """Piecewise polynomials that join as smoothly as their degree allows.

    `knots` is a count of interior knots, with their `spacing` by quantiles or even, or else their
    positions. A cubic `bspline` basis has knots + 4 functions, and the truncated `power` basis
    spans the same curves. The `natural` one is cubic, has knots + 2, and is straight beyond the
    data. With `constraints`, only so many agree at a knot of the value, the slope and so on.

    >>> RegressionSpline(knots=3).on(range(20)).df
    7.0
    """

    knots: int | tuple[float, ...] = 4
    degree: int = 3
    basis: str = "bspline"
    spacing: str = "quantiles"
    constraints: int | None = None

    parameter, label = "knots", "number of knots"

    def __post_init__(self) -> None:
        require_choice("basis", self.basis, BASES)
        require_choice("degree", self.degree, range(11))
        require_choice("spacing", self.spacing, SPACINGS)
        require_choice("constraints", self.constraints_per_knot, range(self.degree + 1))
        if self.basis == "natural" and self.constraints_per_knot != self.degree:
            raise Refusal(
                "A natural spline has three constraints at each knot. To use fewer, choose "
                "B-splines."
            )
        if self.basis == "natural" and self.degree != 3:
            raise Refusal("A natural spline is cubic. Set the degree to 3, or use B-splines.")
        count = self.knots if np.isscalar(self.knots) else np.size(self.knots)
        if count not in range(MOST_KNOTS + 1):
            raise Refusal(f"knots must be a whole number from 0 to {MOST_KNOTS}, not {count!s}.")

    @property
    def constraints_per_knot(self) -> int:
        """The number of constraints at each knot."""
        return self.degree if self.constraints is None else self.constraints

    @property
    def value(self) -> float:
        return int(np.asarray(self.knots)) if np.isscalar(self.knots) else np.size(self.knots)

    @property
    def is_continuous(self) -> bool:
        return self.constraints_per_knot > 0

    def free_parameters(self, knots: int) -> int:
        """Return the number of the pieces' coefficients minus the number of constraints."""
        ends = 2 if self.basis == "natural" else 0
        return (knots + 1) * (self.degree + 1) - knots * self.constraints_per_knot - ends

    def with_value(self, value: float) -> "RegressionSpline":
        return replace(self, knots=round(value))

    def search_range(self, sample: Sample) -> tuple[float, float]:
        spare = (len(sample.values) - self.free_parameters(0)) // (
            self.degree + 1 - self.constraints_per_knot
        )
        # Quantile knots need a few values to each piece, well before they run out of values.
        return 0, min(max(spare * 2 // 3, 0), MOST_SEARCHED_KNOTS)

    def steps(self, sample: Sample) -> Floats:
        return np.arange(self.search_range(sample)[1] + 1, dtype=np.float64)

    def with_df(self, x: Column, df: float) -> "RegressionSpline":
        knots = (df - self.free_parameters(0)) / (self.degree + 1 - self.constraints_per_knot)
        return self.with_value(min(max(knots, 0), MOST_KNOTS))

    def bind(self, sample: Sample) -> "SplineProjection":
        return SplineProjection(self, sample)

    def on(self, x: Column) -> "SplineProjection":
        return self.bind(Sample.of(x))


class SplineProjection(Smoother[RegressionSpline]):
    """The projection onto a spline basis."""

    def __init__(self, family: RegressionSpline, sample: Sample) -> None:
        super().__init__(family, sample)
        self._settings = family
        self.knots: Floats = read_only(self._place_knots())
        """The interior knots."""
        self._breaks = np.concatenate([sample.values[:1], self.knots, sample.values[-1:]])
        # Each repeat of a knot drops one constraint there.
        repeats = np.pad(
            np.full(len(self.knots), family.degree + 1 - family.constraints_per_knot),
            1,
            constant_values=family.degree + 1,
        )
        self._sequence = np.repeat(self._scaled(self._breaks), repeats)
        self._to_bsplines = self._combinations()
        """Each basis function as a combination of B-splines."""

        self._design: Any = BSpline.design_matrix(
            self._scaled(sample.values), self._sequence, family.degree, extrapolate=True
        )
        self._blocks = self._design_blocks()
        self._inverse = self._inverse_gram()

    def basis(self, at: ArrayLike) -> Floats:
        """Return the basis functions at each point, one in each column."""
        if self._settings.basis == "power":
            return truncated_powers(
                as_floats(at),
                self.knots,
                self._settings.degree,
                self._settings.constraints_per_knot,
            )
        return self._spline(self._to_bsplines, as_floats(at))

    def coefficients(self, y: Floats) -> Floats:
        """Return the coefficients of the basis functions, for the y of the rows used."""
        family, solved = self._settings, self._solved(y)
        if family.basis != "power":
            return solved[1:-1] if family.basis == "natural" else solved
        spline = BSpline(self._sequence, solved, family.degree)
        return power_coefficients(spline, self._breaks, family.constraints_per_knot)

    def basis_curves(self) -> list[tuple[Floats, Floats]]:
        """Return each basis function over the pieces where it is not zero, for drawing."""
        steps = np.linspace(0, 1 - 1e-9, max(_DRAWN_POINTS // len(self._breaks), 7))
        grid = self._breaks[:-1, None] + np.diff(self._breaks)[:, None] * steps
        values = self.basis(grid.ravel()).T.reshape(-1, *grid.shape)
        heights = np.abs(values).max(axis=2)
        pieces = heights > 1e-9 * heights.max(axis=1, keepdims=True)
        return [(grid[on].ravel(), v[on].ravel()) for v, on in zip(values, pieces, strict=True)]

    def weights(self, at: ArrayLike) -> Floats:
        by_value = self._design @ self._spline(self._inverse, as_floats(at)).T
        return np.asarray(by_value.T[:, self.sample.place] * self.sample.weights)

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        return self._spline(self._spline(self._inverse, at).T, places).T

    def _solved(self, y: Floats) -> Floats:
        return self._inverse @ (self._design.T @ self.sample.pool(self.sample.weights * y))

    def curve(self, y: Floats) -> Curve:
        coefficients = self._solved(y)
        return Curve(
            lambda: np.asarray(self._design @ coefficients),
            lambda at: self._spline(coefficients, at),
            lambda at: self._spline(coefficients, at, order=1) / self.sample.span,
        )

    def weight_norms(self, at: ArrayLike) -> Floats:
        values = self._spline(np.eye(len(self._inverse)), as_floats(at))
        return np.asarray(np.einsum("ij,ij->i", values @ self._inverse, values))

    @cached_property
    def leverages(self) -> Floats:
        own = np.empty(len(self.sample.values))
        for rows, columns, block in self._blocks:
            own[rows] = np.einsum("ij,ij->i", block @ self._inverse[columns, columns], block)
        return read_only(own[self.sample.place] * self.sample.weights)

    @cached_property
    def df(self) -> float:
        return float(self._to_bsplines.shape[1])

    @cached_property
    def variance_df(self) -> float:
        return self.df

    @cached_property
    def residual_df_squares(self) -> float:
        return self.residual_df

    def _scaled(self, x: Floats) -> Floats:
        return (x - self.sample.values[0]) / self.sample.span

    def _spline(self, coefficients: Floats, at: Floats, order: int = 0) -> Floats:
        rows, t = np.ascontiguousarray(coefficients), self._scaled(at)
        spline = BSpline.construct_fast(self._sequence, rows, self._settings.degree)
        if self._settings.basis != "natural":
            return np.asarray(spline(t, order))
        inside = np.clip(t, 0, 1)
        slope = spline(inside, 1)
        return np.asarray(slope if order else spline(inside) + (slope.T * (t - inside)).T)

    def _place_knots(self) -> Floats:
        sample, asked = self.sample, self._settings.knots
        low, high = sample.values[[0, -1]]
        if not np.isscalar(asked):
            knots = np.unique(as_floats(asked))
            if not ((knots > low) & (knots < high)).all():
                raise Refusal(f"Knots must lie inside the range of {quoted(sample.name)}.")
            return knots
        count = int(np.asarray(asked))
        if self._settings.spacing == "even":
            knots = np.linspace(*sample.extent.bulk, count + 2)[1:-1]
            # Rounding must not decide on which side of a knot the rows on it fall.
            rounding = 8 * np.spacing(np.abs(sample.extent.bulk).max())
            nearest = sample.values[np.searchsorted(sample.values, knots - rounding)]
            return np.where(
                (nearest <= knots + rounding) & (low < nearest) & (nearest < high), nearest, knots
            )
        rank, remainder = np.divmod((sample.n - 1) * np.arange(1, count + 1), count + 1)
        below, above = sample.ordered[rank], sample.ordered[rank + 1]
        knots = np.unique(below + (above - below) * remainder / (count + 1))
        knots = knots[(knots > low) & (knots < high)]
        if len(knots) < count:
            message = (
                f"Some knots fall on the same tied value of {quoted(sample.name)}, or at an end of "
                f"its range, so the fit uses {len(knots)} of the {counted(count, 'knot')}."
            )
            self.notices = (Notice("knots_merged", message, (sample.name,)),)
        return knots

    def _end_curvatures(self) -> Floats:
        """Return each cubic B-spline's second derivative at the two ends."""
        return BSpline(self._sequence, np.eye(len(self.knots) + 4), 3)([0.0, 1.0], 2)

    def _combinations(self) -> Floats:
        identity = np.eye(len(self._sequence) - self._settings.degree - 1)
        if self._settings.basis != "natural":
            return identity
        # No curvature at either end fixes the first and last coefficients by their neighbours.
        ends = self._end_curvatures()
        combinations = identity[:, 1:-1].copy()
        combinations[[0, -1]] = -ends[:, 1:-1] / np.array([[ends[0, 0]], [ends[1, -1]]])
        return combinations

    def _design_blocks(self) -> list[tuple[slice, slice, Floats]]:
        """Within a piece, the design is a dense block of degree + 1 columns."""
        width = self._settings.degree + 1
        entries, first = self._design.data.reshape(-1, width), self._design.indices[::width]
        cuts = np.union1d(np.flatnonzero(np.diff(first)) + 1, range(0, len(first), _ROWS_IN_CACHE))
        starts = zip(
            cuts.tolist(), [*cuts[1:].tolist(), len(first)], first[cuts].tolist(), strict=True
        )
        return [(slice(a, b), slice(j, j + width), entries[a:b]) for a, b, j in starts]

    def _gram(self) -> Floats:
        """B'WB, in B-spline coefficients."""
        gram, mass = np.zeros((len(self._to_bsplines),) * 2), self.sample.mass
        for rows, columns, block in self._blocks:
            gram[columns, columns] += (block.T * mass[rows]) @ block
        return gram

    def _inverse_gram(self) -> Floats:
        gram = self._gram()
        # Each B-spline is scaled to length 1 on the data first, which a far x makes essential.
        directions = np.diag(np.where(gram.diagonal() > 0, gram.diagonal(), 1) ** -0.5)
        if self._settings.basis == "natural":
            ends = self._end_curvatures() @ directions
            directions = directions @ null_space(ends / np.abs(ends).max(axis=1, keepdims=True))
        spectrum, axes = np.linalg.eigh(directions.T @ gram @ directions)
        if spectrum[0] < _DEPENDENT:
            remedies = ["fewer knots"] if len(self.knots) else []
            if self._settings.basis != "natural":
                remedies.append("a lower degree")
            raise Refusal(
                f"The {len(self.sample.values):,} distinct values of {quoted(self.sample.name)} "
                f"cannot determine {len(spectrum)} coefficients with these knots. "
                f"Use {listed(remedies, 'or')}."
            )
        root = directions @ axes / np.sqrt(spectrum)
        return root @ root.T
