"""The views inside a smoother, against dense algebra and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import simpson
from scipy.interpolate import CubicSpline

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Loess, NearestNeighbours, RegressionSpline, Sample, SmoothingSpline
from smoothlab.engine.truths import SINE

X, Y = SINE.draw(70, 0.3, seed=5)
SPLINES = pytest.mark.parametrize(
    "family", [SmoothingSpline(0.4), SmoothingSpline(0.4, knots=9)], ids=["all", "thinned"]
)


@pytest.mark.parametrize("degree", range(4))
def test_the_local_polynomial_is_weighted_least_squares(degree):
    window = engine.LocalPolynomial(2.5, degree, "biweight").on(X).window(Y, 3.3)
    theirs = np.polyfit(X, Y, degree, w=np.sqrt(window.relative_weights(X)))
    assert_allclose(window.polynomial, np.polyval(theirs, window.x), atol=1e-9)


@pytest.mark.parametrize("basis", ["bspline", "power"])
@pytest.mark.parametrize("constraints", range(4))
def test_each_constraint_joins_one_more_derivative_and_costs_a_parameter_a_knot(constraints, basis):
    family = RegressionSpline((4.0, 8.0), 3, basis, constraints=constraints)
    fit = family.fit(X, Y)
    design = fit.smoother.basis(X)
    assert fit.df == design.shape[1] == family.free_parameters(2) == 12 - 2 * constraints
    assert_allclose(fit.smoother.coefficients(Y), np.linalg.lstsq(design, Y)[0], rtol=1e-5)
    left, right = (
        np.polyfit(d, fit.predict(4 + d), 3) for d in (-np.arange(1, 5) / 2, np.arange(1, 5) / 2)
    )
    assert np.isclose(left, right, atol=1e-7)[::-1].tolist() == [k < constraints for k in range(4)]


def test_b_splines_are_sparser_and_better_conditioned_than_powers():
    smoothers = [RegressionSpline(6, basis=basis).on(X) for basis in ("bspline", "power")]
    local, powers = map(engine.basis_quality, smoothers)
    design = smoothers[0].basis(X)
    assert local.condition == pytest.approx(np.linalg.cond(design / np.linalg.norm(design, axis=0)))
    assert_allclose(local.correlations, np.corrcoef(design.T), atol=1e-12)
    assert powers.condition > 1000 * local.condition and local.zeros >= 0.6 > powers.zeros


def test_even_knots_are_evenly_spaced():
    knots = RegressionSpline(3, spacing="even").on(X).knots
    assert_allclose(knots, np.linspace(X.min(), X.max(), 5)[1:-1])


@SPLINES
def test_the_roughness_is_the_integral_of_the_squared_second_derivative(family):
    fit, grid = family.fit(X, Y), np.linspace(X.min(), X.max(), 20_001)
    bends = CubicSpline(grid[::10], fit.predict(grid[::10]))(grid, 2)
    assert engine.Objective.of(fit).roughness[0] == pytest.approx(
        simpson(bends**2, x=grid), rel=1e-4
    )


def test_a_basis_thinned_by_one_knot_is_nearly_the_whole_spline():
    whole, thinned = (SmoothingSpline(0.4, knots).fit(X, Y) for knots in (None, 67))
    assert_allclose(thinned.fitted, whole.fitted, atol=0.002 * np.ptp(whole.fitted))


@SPLINES
def test_the_eigenbasis_is_that_of_the_smoother_matrix(family):
    x = np.sort(X)
    matrix, basis = family.on(x).weights(x), engine.eigenbasis(family, x)
    kept = basis.eigenvalues(0.4)
    assert_allclose(kept, np.linalg.eigvalsh(matrix)[::-1][: len(kept)], atol=1e-8)
    assert_allclose(basis.vectors @ matrix.T, kept[:, None] * basis.vectors, atol=1e-6)


def test_the_posterior_is_that_of_integrated_brownian_motion():
    fit, at = SmoothingSpline(0.4).fit(X, Y), np.linspace(-0.9, 13.5, 25)
    t = np.append(X, at) + 1
    low, high = np.minimum.outer(t, t), np.maximum.outer(t, t)
    prior = low**2 * (3 * high - low) / 6 / 0.4 + 1e6 * (1 + np.outer(t, t))
    gain = np.linalg.solve(prior[:70, :70] + np.eye(70), prior[:70, 70:]).T
    covariance = fit.sigma_by_df**2 * (prior[70:, 70:] - gain @ prior[:70, 70:])
    found = engine.posterior(fit, at, draws=4000)
    assert_allclose(found.mean, gain @ Y, atol=1e-4)
    assert_allclose(found.sd, np.sqrt(covariance.diagonal()), rtol=1e-3)
    assert_allclose(
        np.corrcoef(found.draws.T), covariance / np.outer(found.sd, found.sd), atol=0.07
    )


def test_the_kernel_widens_as_silverman_says():
    smoother = SmoothingSpline(2).on(SINE.design(100_000, 0, "normal"))
    widths = engine.kernel_widths(smoother, [2, 4, 6.3, 10.5])
    assert_allclose(widths.measured, widths.predicted, rtol=0.04)
    assert widths.measured[0] > 1.5 * widths.measured[2]


TUNABLE = [NearestNeighbours(), Loess(), engine.LocalPolynomial(), SmoothingSpline()]


@pytest.mark.parametrize("n", [300, 20_000])
@pytest.mark.parametrize("family", TUNABLE, ids=lambda family: type(family).__name__)
def test_df_can_stand_in_for_every_parameter(family, n):
    sample = Sample(np.random.default_rng(0).gamma(3, size=n))
    assert family.with_df(sample, 9).on(sample).df == pytest.approx(9, rel=0.02)
    assert engine.results.DfCurve(family, sample).smoother(9).df == pytest.approx(9, rel=0.03)


@pytest.mark.parametrize("family", [NearestNeighbours(), Loess(), RegressionSpline()], ids=str)
def test_a_stepped_search_finds_the_least_of_all_steps(family):
    sample = Sample(X)
    scores = [family.with_value(v).fit(sample, Y).loo for v in family.steps(sample)[:40]]
    assert engine.tune(family, sample, Y, "loo").score == min(scores)


def test_as_many_folds_as_rows_are_leave_one_out_and_seeded_folds_ignore_order():
    family = SmoothingSpline(0.4)
    assert engine.Folds(X, Y, 70).error(family) == pytest.approx(family.fit(X, Y).loo)
    errors = [
        engine.Folds(X[::step], Y[::step], 5, seed).error(family)
        for step, seed in ((1, 0), (-1, 0), (1, 1))
    ]
    assert errors[0] == pytest.approx(errors[1]) != errors[2]


def test_the_risk_sweep_trades_bias_for_variance():
    sweep = engine.risk_sweep(SmoothingSpline(), X, SINE, 0.3)
    assert (np.diff(sweep.squared_bias) > 0).all() and (np.diff(sweep.variance) < 0).all()
    matrix = SmoothingSpline(sweep.values[sweep.best]).on(X).weights(X)
    expected = np.mean((matrix @ SINE(X) - SINE(X)) ** 2) + 0.09 * (matrix**2).sum() / 70
    assert sweep.mse[sweep.best] == pytest.approx(expected)


def test_long_gaps_are_found_in_a_series_but_not_in_random_x():
    table = load("co2_weekly")
    dates = table.column("date").values[~np.isnan(table.column("co2").values)]
    assert np.ptp(engine.long_gaps(Sample(dates))[0]) == np.diff(dates).max() == 133
    assert sum(len(engine.long_gaps(Sample(SINE.design(200, seed)))) for seed in range(20)) <= 1


def test_the_autocorrelation_is_that_of_the_ordered_residuals():
    fit = RegressionSpline(0, 1).fit(X, Y)
    series = fit.residuals[X.argsort()]
    expected = np.correlate(series, series, "full")[70:93] / (series @ series)
    assert_allclose(engine.autocorrelation(fit).values, expected, atol=1e-12)


def test_a_matched_df_does_not_depend_on_those_asked_before():
    x, family = np.random.default_rng(0).lognormal(size=300), engine.LocalPolynomial()
    used = engine.DfMatcher(x)
    for df in (20, 5, 40, 9):
        assert used.smoother(family, df).family == engine.DfMatcher(x).smoother(family, df).family
