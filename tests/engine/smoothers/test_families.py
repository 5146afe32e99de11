"""What is particular to each family, against SciPy, NumPy or a limit that is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline, make_smoothing_spline

from smoothlab import engine
from smoothlab.engine import LocalPolynomial, Loess, Refusal, RegressionSpline, SmoothingSpline

_random = np.random.default_rng(5)
X = np.arange(40) / 4 + _random.uniform(0, 0.2, 40)
Y = np.sin(X) + _random.normal(0, 0.3, 40)
AT = np.linspace(0.5, 9.5, 7)


@pytest.mark.parametrize("kernel", engine.KERNELS)
@pytest.mark.parametrize("degree", range(4))
def test_a_local_fit_is_weighted_least_squares(kernel, degree):
    expected = [
        np.polyfit(X - at, Y, degree, w=np.sqrt(engine.KERNELS[kernel]((X - at) / 1.7)))[-1]
        for at in AT
    ]
    assert_allclose(LocalPolynomial(1.7, degree, kernel).fit(X, Y).predict(AT), expected, atol=1e-9)


def test_too_little_data_makes_a_gap_and_not_a_failure():
    fit = LocalPolynomial(0.6, 1, "tricube").fit([0, 0.2, 0.4, 5, 5], [1, 2, 3, 7, 9])
    assert_allclose(fit.predict([0.3, 2.5, 5, 5.1]), [2.5, np.nan, 8, np.nan])
    drawn = engine.trace(fit)
    assert [notice.code for notice in drawn.notices] == ["gaps"]
    assert drawn.x[drawn.isolated].tolist() == [5]
    assert fit.smoother.equivalent_kernel(2.5) is None


def test_robustness_passes_ignore_an_outlier():
    spoiled = np.where(np.arange(40) == 20, 50, Y)
    plain, robust = (engine.robust_fit(Loess(0.3), X, spoiled, passes) for passes in (0, 3))
    assert abs(robust.fitted[20] - np.sin(X[20])) < 0.5 < abs(plain.fitted[20] - np.sin(X[20]))
    assert robust.smoother.weights(X[20])[0, 20] == 0


def test_a_huge_code_for_missing_does_not_blunt_robustness():
    x = np.linspace(0, 10, 200)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.1, 200) + 8 * (np.arange(200) % 25 == 9)
    y[100] = 999_999_999
    assert_allclose(engine.robust_fit(Loess(0.1), x, y, 4).fitted, np.sin(x), atol=0.2)


@pytest.mark.parametrize(("far", "knots"), [(1e6, 6), (99999, 30), (-1e7, 30)])
def test_a_natural_spline_takes_a_far_x(far, knots):
    x = np.append(np.linspace(0, 1, 199), far)
    smoother = RegressionSpline(knots, basis="natural").on(x)
    assert smoother.leverages.sum() == pytest.approx(knots + 2)
    assert_allclose(smoother.fit(3 + x).predict([0.1, 0.9]), [3.1, 3.9], atol=1e-4)


@pytest.mark.parametrize("lam", [1e-4, 0.1, 100])
def test_the_smoothing_spline_is_scipys(lam):
    fit, peer = SmoothingSpline(lam).fit(X, Y), make_smoothing_spline(X, Y, lam=lam)
    assert_allclose(fit.predict(AT), peer(AT), atol=1e-9)
    assert_allclose(fit.derivative(AT), peer(AT, 1), atol=1e-8)


def test_lambda_runs_from_interpolation_to_the_line():
    rough, stiff = SmoothingSpline(1e-200).fit(X, Y), SmoothingSpline(1e200).fit(X, Y)
    assert_allclose(rough.predict(AT), CubicSpline(X, Y, bc_type="natural")(AT), atol=1e-8)
    assert_allclose(stiff.predict([-5, 20]), np.polyval(np.polyfit(X, Y, 1), [-5, 20]))
    assert SmoothingSpline().with_df(X, 2).on(X).df == pytest.approx(2)
    assert (rough.df, stiff.df, rough.gcv, rough.loo) == pytest.approx((40, 2, np.inf, np.inf))


@pytest.mark.parametrize(("family", "power"), [(SmoothingSpline(), 3), (LocalPolynomial(), 1)])
@given(exponent=st.integers(-8, 8), shift=st.sampled_from([0, 1e6]))
def test_automatic_choices_follow_the_units(family, power, exponent, shift):
    unit = 10.0**exponent
    moved = engine.tune(family, (X[::-1] + shift) * unit, Y[::-1] / unit)
    assert moved.best.value / unit**power == pytest.approx(
        engine.tune(family, X, Y).best.value, rel=1e-3
    )


@pytest.mark.parametrize("family", [SmoothingSpline(), LocalPolynomial()])
def test_an_exact_line_is_given_the_smoothest_curve_and_a_notice(family):
    tuning = engine.tune(family, X, 2 * X + 1)
    assert tuning.best_df == pytest.approx(2, abs=0.01)
    assert [notice.code for notice in tuning.notices] == ["optimum_on_edge"]


def test_ties_merge_quantile_knots():
    smoother = RegressionSpline(3, 1).on([0, 1, 2, *[3] * 20, 4, 5, 6])
    assert smoother.knots.tolist() == [3]
    assert [notice.code for notice in smoother.notices] == ["knots_merged"]


def test_b_splines_add_up_to_one_and_are_drawn_whole():
    smoother = RegressionSpline(6).on(X)
    assert_allclose(smoother.basis(AT).sum(axis=1), 1)
    areas = [np.trapezoid(height, x) for x, height in smoother.basis_curves()]
    assert len(areas) == 10 and sum(areas) == pytest.approx(np.ptp(X))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Loess(0.05, 2).on(X), "2 observations of “x” .* needs at least 4"),
        (lambda: Loess(1.5), "span must be greater"),
        (lambda: LocalPolynomial(-1), "bandwidth must be a number above 0"),
        (lambda: LocalPolynomial(1e-40).on(X), "is far too small"),
        (lambda: LocalPolynomial(1, kernel="box"), "kernel must be gaussian, .* not “box”"),
        (lambda: SmoothingSpline().on(X), "Give lam a value"),
        (lambda: SmoothingSpline(1).on([0, 1, 1]), "only two distinct values"),
        (
            lambda: SmoothingSpline().with_df(X, 41),
            "at least 2, which is a straight line, and less than 40",
        ),
        (lambda: RegressionSpline(38).on(X), "cannot determine 42 coefficients"),
        (lambda: RegressionSpline((-1.0,)).on(X), "inside the range"),
        (lambda: RegressionSpline(3, 2, "natural"), "natural spline is cubic"),
        (lambda: SmoothingSpline(1e-200).fit(X, Y).sigma, "passes through every observation"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
