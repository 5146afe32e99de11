"""A line and a penalised spline of many responses on one predictor, all fitted at once.

The spline and its REML criterion are those of `noise/reml.py`. Here every array has one more axis,
for the response, because a table of 200 columns has 39,800 fits. Each response uses the rows in
which it is not missing.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from ..arrays import Floats, Indices, Result
from ..terms.bases import Basis, SplineBasis
from ..terms.inputs import Variable

KNOTS = 10
FEWEST_FOR_A_LINE, FEWEST_FOR_A_CURVE = 3, 10
_LINE = 2
"""The constant and the slope, which are not penalised."""
_RELATIVE_LAMS = np.exp(np.arange(9, -20, -0.5))
_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class ResponseFits(Result):
    """The fits on one predictor. Each array has an entry, or a row, for each response."""

    basis: Basis
    rows: Indices
    line: Floats
    """The coefficients of the constant and of the basis's first function."""
    curve: Floats
    """The coefficients of the constant and of all the basis's functions."""
    line_r2: Floats
    """Adjusted R². It is NaN where there is no line."""
    curve_r2: Floats
    df: Floats
    """The curve's degrees of freedom, without the constant."""
    p_value: Floats
    """Of the hypothesis that the mean is a straight line. It is NaN where there is no test."""


def fit_responses(x: Floats, responses: Floats) -> ResponseFits:
    """Fit each column of `responses`, which are standardised and may hold NaN, on a varying `x`."""
    variable = Variable("x", x)
    basis = SplineBasis(variable, KNOTS) if len(variable.distinct[0]) > 2 else Basis(variable)
    # In these units the penalty is the sum of the squares of the rough functions' coefficients.
    units = np.append(np.ones(_LINE), (basis.roughness[1:] / basis.roughness[1:2]) ** -0.5)
    functions = np.column_stack([np.ones(len(x)), basis.functions(x)]) * units
    sums = _Sums(functions, responses)
    line = np.einsum("pab,pb->pa", sums.line_inverse, sums.with_y[:, :_LINE])
    line_squares = sums.squares - (line * sums.with_y[:, :_LINE]).sum(axis=1)

    bends = _Bends(sums, line_squares)
    curve = np.einsum("pak,pk->pa", bends.coefficients, bends.along * bends.shrinking)
    curve[:, :_LINE] += line
    residuals = (sums.y - functions @ curve.T) * sums.present
    curve_squares, df = (residuals**2).sum(axis=0), 1 + (bends.sizes * bends.shrinking).sum(axis=1)
    p_value = _p_values(sums, bends, residuals, np.maximum(sums.rows - 1 - df, 1))
    return ResponseFits(
        basis,
        sums.rows,
        line,
        curve * units,
        sums.adjusted_r2(line_squares, 1),
        sums.adjusted_r2(curve_squares, df),
        df,
        np.where(sums.has_curve, p_value, np.nan),
    )


class _Sums:
    """The sums of squares and products of the functions and of each response, over its rows."""

    def __init__(self, functions: Floats, responses: Floats) -> None:
        is_missing = np.isnan(responses)
        self.functions, self.y = functions, np.where(is_missing, 0, responses)
        self.present, self.rows = 1.0 - is_missing, len(responses) - is_missing.sum(axis=0)
        self._products = (functions[:, :, None] * functions[:, None]).reshape(len(functions), -1)
        self.gram, self.with_y = self.weighted_gram(self.present), self.y.T @ functions
        self.squares = (self.y**2).sum(axis=0)
        self.about_mean = self.squares - self.with_y[:, 0] ** 2 / np.maximum(self.rows, 1)

        # Either column can be constant on the rows that the two share.
        of_line = self.gram[:, :_LINE, :_LINE]
        x_varies = np.linalg.det(of_line) > _ROUNDING * of_line[:, 0, 0] * of_line[:, 1, 1]
        y_varies = self.about_mean > _ROUNDING * self.squares
        self.has_line = x_varies & y_varies & (self.rows >= FEWEST_FOR_A_LINE)
        can_bend = functions.shape[1] > _LINE
        self.has_curve = self.has_line & (self.rows >= FEWEST_FOR_A_CURVE) & can_bend
        invertible = np.where(self.has_line[:, None, None], of_line, np.eye(_LINE))
        self.line_inverse = np.linalg.inv(invertible)

    def weighted_gram(self, weights: Floats) -> Floats:
        """Return the functions' Gram matrix under each column of weights."""
        size = self.functions.shape[1]
        return (weights.T @ self._products).reshape(-1, size, size)

    def leverages(self, inverses: Floats) -> Floats:
        """Return the rows' leverages under each response's inverse Gram matrix, as columns."""
        return self._products @ inverses.reshape(len(inverses), -1).T

    def adjusted_r2(self, left: Floats, df: Floats | float) -> Floats:
        share = np.maximum(left, 0) / np.where(self.has_line, self.about_mean, np.nan)
        return np.asarray(1 - share * (self.rows - 1) / np.maximum(self.rows - 1 - df, 1))


class _Bends:
    """Each response's rough functions, made orthogonal to its line and to each other.

    The smoothest comes first. REML chooses how far each response shrinks them.
    """

    def __init__(self, sums: _Sums, line_squares: Floats) -> None:
        shared = sums.gram[:, :_LINE, _LINE:]
        on_line = sums.line_inverse @ shared
        rest = sums.gram[:, _LINE:, _LINE:] - shared.transpose(0, 2, 1) @ on_line
        sizes, axes = (part[..., ::-1] for part in np.linalg.eigh(rest))
        # On all the rows, the smoothest function has a size of 1.
        self.is_used = (sizes > _ROUNDING) & sums.has_curve[:, None]
        self.sizes = sizes * self.is_used
        self.coefficients = np.concatenate([-on_line @ axes, axes], axis=1)
        self.along = np.einsum("pak,pa->pk", self.coefficients, sums.with_y) * self.is_used
        self.shrinking = self.is_used / (self.sizes + self._best_lams(sums.rows, line_squares))

    def _best_lams(self, rows: Indices, line_squares: Floats) -> Floats:
        lams = self.sizes.max(axis=1, initial=_ROUNDING)[:, None] * _RELATIVE_LAMS
        kept = self.sizes[:, None] / (self.sizes[:, None] + lams[:, :, None])
        explained = self.along**2 / np.maximum(self.sizes, _ROUNDING)
        misfits = line_squares[:, None] - np.einsum("plk,pk->pl", kept, explained)
        free = np.maximum(rows - _LINE, 1)[:, None]
        deviances = free * np.log(np.maximum(misfits, _ROUNDING)) - np.log((1 - kept).prod(axis=2))
        deviances[kept.sum(axis=2) > free / 2] = np.inf  # some df must be left for the noise
        return np.take_along_axis(lams, deviances.argmin(axis=1)[:, None], axis=1)


def _p_values(sums: _Sums, bends: _Bends, residuals: Floats, residual_df: Floats) -> Floats:
    """Test each bend with a t test, and combine the tests by a weighted Bonferroni correction.

    The variance of a bend is the larger of the usual estimate and the sandwich estimate (HC3). One
    outlier raises the sandwich estimate as much as it raises the bend, so it cannot give a large t.
    """
    of_bends = bends.coefficients
    inverses = (of_bends * bends.shrinking[:, None]) @ of_bends.transpose(0, 2, 1)
    inverses[:, :_LINE, :_LINE] += sums.line_inverse
    held_out = residuals / np.maximum(1 - sums.leverages(inverses), 1e-6)
    sandwich = (of_bends * (sums.weighted_gram(held_out**2) @ of_bends)).sum(axis=1)
    usual = bends.sizes * ((residuals**2).sum(axis=0) / residual_df)[:, None]
    t = np.abs(bends.along) / np.sqrt(np.maximum(np.maximum(sandwich, usual), 1e-30))

    # A bend that rests on few rows has an uncertain variance. These are Satterthwaite's df.
    squares = sums.functions[:, _LINE:] ** 2
    share_of_rows = squares.sum(axis=0) ** 2 / (squares**2).sum(axis=0) / len(squares)
    df = np.clip(sums.rows[:, None] * share_of_rows, 1, residual_df[:, None])
    weights = 1 / np.arange(1, t.shape[1] + 1) ** 2
    return np.asarray((2 * stdtr(df, -t) * weights.sum() / weights).min(axis=1, initial=1))
