"""What every linear smoother must do. A new family joins by a line in FAMILIES."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.engine import LocalPolynomial, Loess, RegressionSpline, Sample, SmoothingSpline


@dataclass(frozen=True)
class Laplace(engine.Family):
    """A family that writes `weights` and nothing else."""

    width: float

    def bind(self, sample):
        return LaplaceSmoother(self, sample)


class LaplaceSmoother(engine.Smoother):
    def weights(self, at):
        distance = np.abs(np.reshape(at, (-1, 1)) - self.sample.x)
        kernel = np.exp(-distance / self.family.width) * self.sample.weights
        return kernel / kernel.sum(axis=1, keepdims=True)


# Each family for x in some unit, with the degree of the polynomials that it reproduces.
FAMILIES = {
    "weights only": (lambda unit: Laplace(0.5 * unit), 0),
    "local constant": (lambda unit: LocalPolynomial(0.4 * unit, 0), 0),
    "local line": (lambda unit: LocalPolynomial(1.53 * unit, 1, "epanechnikov"), 1),
    "local cubic": (lambda unit: LocalPolynomial(0.9 * unit, 3), 3),
    "loess line": (lambda unit: Loess(0.3, 1), 1),
    "loess parabola": (lambda unit: Loess(0.55, 2), 2),
    "steps": (lambda unit: RegressionSpline(4, 0), 0),
    "b-spline": (lambda unit: RegressionSpline(5), 3),
    "natural spline": (lambda unit: RegressionSpline(5, basis="natural"), 1),
    "kinked spline": (lambda unit: RegressionSpline(3, 2, "power", constraints=1), 2),
    "smoothing spline": (lambda unit: SmoothingSpline(0.3 * unit**3), 1),
    "thinned spline": (lambda unit: SmoothingSpline(0.3 * unit**3, knots=7), 1),
    "nearest": (lambda unit: engine.NearestNeighbours(1), 0),
    "neighbours": (lambda unit: engine.NearestNeighbours(6), 0),
    "polynomial": (lambda unit: engine.GlobalPolynomial(6), 3),
}
N = 60
_random = np.random.default_rng(3)
X = _random.integers(0, 160, N) / 16  # unsorted, with ties, and exact in binary
Y = np.sin(X) + _random.normal(0, 0.3, N)
AT = np.linspace(0.31, 9.53, 11)

every_family = pytest.mark.parametrize("name", FAMILIES)


def family(name, unit=1):
    return FAMILIES[name][0](unit)


@every_family
@pytest.mark.parametrize("weighted", [False, True])
def test_every_shortcut_equals_the_dense_matrix(name, weighted):
    w = np.linspace(0.5, 3, N) if weighted else np.ones(N)
    smoother = family(name).on(Sample(X, w))
    fit, matrix, rows = smoother.fit(Y), smoother.weights(X), smoother.weights(AT)
    balanced = np.sqrt(w)[:, None] * matrix / np.sqrt(w)
    leftover = (np.eye(N) - balanced) @ (np.eye(N) - balanced).T
    rss = w @ (Y - matrix @ Y) ** 2

    assert_allclose(fit.fitted, matrix @ Y, atol=1e-10)
    assert_allclose(fit.predict(AT), rows @ Y, atol=1e-10)
    assert_allclose(smoother.leverages, matrix.diagonal(), atol=1e-10)
    assert_allclose(smoother.weight_norms(AT), rows**2 @ (1 / w), atol=1e-10)
    assert_allclose(smoother.unit_weights(AT, X) * w, rows, atol=1e-10)
    assert_allclose(smoother.matrix(N)[1], matrix[np.ix_(*[smoother.sample.order] * 2)], atol=1e-10)
    assert smoother.df == pytest.approx(matrix.trace())
    assert smoother.variance_df == pytest.approx((balanced**2).sum())
    assert smoother.residual_df_squares == pytest.approx((leftover @ leftover).trace())
    assert fit.gcv == pytest.approx(N * rss / (N - matrix.trace()) ** 2)
    assert fit.sigma**2 == pytest.approx(rss / leftover.trace())


@every_family
def test_polynomials_are_reproduced_with_their_slopes(name):
    polynomial = np.polynomial.Polynomial([2, -1, 0.3, 0.05][: FAMILIES[name][1] + 1])
    fit = family(name).fit(X, polynomial(X))
    assert_allclose(fit.predict(AT), polynomial(AT), atol=1e-8)
    assert_allclose(fit.derivative(AT), polynomial.deriv()(AT), atol=1e-8)


@every_family
def test_leave_one_out_equals_real_refits(name):
    whole = family(name)
    fit = whole.fit(X, Y)
    rows = np.arange(N)
    if isinstance(whole, RegressionSpline):
        whole = replace(whole, knots=tuple(fit.smoother.knots))
    if getattr(whole, "knots", None):
        # The basis is fixed, so a row is left out by giving it no say.
        refits = [whole.fit(Sample(X, np.where(rows == i, 1e-12, 1)), Y) for i in rows]
    else:
        refits = [whole.fit(X[rows != i], Y[rows != i]) for i in rows]
    errors = [Y[i] - refit.predict(X[i])[0] for i, refit in enumerate(refits)]
    assert fit.loo == pytest.approx(np.mean(np.square(errors)))


@every_family
@given(power=st.integers(-27, 27), shift=st.sampled_from([0, 2**31]), seed=st.integers(0, 99))
def test_units_offsets_and_row_order_change_nothing(name, power, shift, seed):
    unit, order = 2.0**power, np.random.default_rng(seed).permutation(N)
    plain = family(name).fit(X, Y)
    moved = family(name, unit).fit(((X + shift) * unit)[order], (1e6 + Y[order]) / unit)
    assert_allclose(moved.fitted * unit - 1e6, plain.fitted[order], atol=1e-8)
    assert moved.df == pytest.approx(plain.df)


@every_family
def test_blanks_are_dropped_and_counted(name):
    fit = family(name).fit([np.nan, *X, 5], [1, *Y, None])
    assert (fit.rows.used, fit.rows.dropped) == (N, 2)
    assert_allclose(fit.predict(AT), family(name).fit(X, Y).predict(AT))


@every_family
def test_exact_risk_and_bands_agree_with_simulation(name):
    smoother, draws = family(name).on(X), 300
    risk = smoother.risk(np.sin, 0.3, AT)
    fits = [
        smoother.fit(y) for y in np.sin(X) + np.random.default_rng(0).normal(0, 0.3, (draws, N))
    ]
    curves = np.array([fit.predict(AT) for fit in fits])
    assert (np.abs(curves.mean(axis=0) - risk.mean) < 4 * np.sqrt(risk.variance / draws)).all()
    assert_allclose(curves.var(axis=0), risk.variance, rtol=0.3)

    # A constant has no bias to inflate the residuals, so the band must be right on it.
    noise = [smoother.fit(fit.y - np.sin(X)).band(AT, 0.9) for fit in fits]
    assert np.mean([(low < 0) & (high > 0) for low, high in noise]) == pytest.approx(0.9, abs=0.03)


@every_family
def test_results_cannot_be_written_to(name):
    fit = family(name).fit(X, Y)
    for array in (fit.y, fit.residuals, fit.smoother.leverages, fit.smoother.sample.values):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert X.flags.writeable and Y.flags.writeable


@every_family
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([0.1] * N, Y, "same value in every row"),
        (X, Y[1:], "differ in length"),
        (["a"] * N, Y, "holds text"),
        ([np.inf, *X[1:]], Y, "inf in row 1"),
        (X, [np.nan] * N, "no values in “y”"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, x, y, cause):
    with pytest.raises(engine.Refusal, match=cause):
        family(name).fit(x, y)
