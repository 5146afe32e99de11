"""Additive models and kernel regression, against refits, dense solutions and R's mgcv."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline

from smoothlab import engine
from smoothlab.datasets import SIMULATIONS, load

TRUTH = SIMULATIONS["sim-additive"].truth


def sample(n=150, correlation=0.6, seed=1):
    x, y = engine.demos.KnownSurface(TRUTH.terms, correlation=correlation).draw(n, 0.4, seed)
    return dict(zip("abc", x.T, strict=True)), y


def fitted(columns, y, knots=60, **smoothness):
    return engine.Additive(engine.Inputs(columns, y), knots=knots).fit(**smoothness)


@pytest.mark.parametrize("logistic", [False, True])
def test_converged_backfitting_equals_the_joint_solution(logistic):
    columns, y = sample()
    columns["group"] = np.resize(["p", "q", "r"], len(y))
    fit = fitted(columns, y > 1 if logistic else y)
    passes = engine.Backfitting(fit, most_sweeps=500)
    assert passes.has_settled
    for name, variable in fit.inputs.predictors.items():
        at = variable.distinct[0]
        assert_allclose(
            passes.term(name, at, passes.updates), fit.term_at(name, at).values, atol=1e-7
        )


def test_each_term_is_scipys_smoothing_spline_of_its_partial_residuals():
    columns, y = sample(50)
    fit = fitted(columns, y, lam={"a": 0.02, "b": 0.1, "c": 3})
    for name, x in columns.items():
        order = np.argsort(x)
        left = fit.partial_residuals(name, order)
        spline = make_smoothing_spline(x[order], left, lam=fit.lams[name])
        assert_allclose(fit.term(name, x).values, spline(x), atol=1e-6)


def test_correlated_predictors_slow_backfitting_and_raise_concurvity():
    fits = [fitted(*sample(400, correlation)) for correlation in (0, 0.7, 0.97)]
    rates = [engine.Backfitting(fit).rate for fit in fits]
    assert rates == sorted(rates) and rates[0] < 0.2 and rates[-1] > 0.8
    assert max(fits[0].concurvity.values()) < 0.1 and min(fits[-1].concurvity.values()) > 0.6


def test_automatic_smoothness_is_that_of_mgcv():
    """gam(Ozone ~ s(Solar.R, k = 40) + s(Wind, k = 25) + s(Temp, k = 35), method = "REML")."""
    table = load("airquality")
    columns = {name: table.column(name).values for name in ("Solar.R", "Wind", "Temp")}
    fit = fitted(columns, table.column("Ozone").values)
    assert (fit.df, fit.explained, fit.sigma) == pytest.approx((9.6128, 0.74060, 17.653), rel=5e-3)


def test_results_do_not_depend_on_units_or_the_order_of_rows():
    columns, y = sample(400)
    order = np.random.default_rng(0).permutation(len(y))
    moved = {name: 1e6 + 1e3 * x[order] for name, x in columns.items()}
    plain, other = fitted(columns, y), fitted(moved, 5e4 + y[order] / 100)
    assert_allclose((other.fitted - 5e4) * 100, plain.fitted[order], atol=1e-4)


def test_sixty_knots_give_the_fit_of_a_knot_at_every_value():
    columns, y = sample(300)
    df = dict.fromkeys(columns, 10)
    thinned, whole = (fitted(columns, y, knots, df=df).fitted for knots in (60, 300))
    assert np.abs(thinned - whole).max() < 0.002 * np.ptp(whole)


def test_held_out_rows_and_dropped_terms_equal_refits():
    columns, y = sample(40)
    lam = {"a": 0.02, "b": 0.1, "c": 3}
    fit, kept = fitted(columns, y, lam=lam), np.arange(40) != 7
    without_row = fitted({name: x[kept] for name, x in columns.items()}, y[kept], lam=lam)
    row = {name: x[7] for name, x in columns.items()}
    assert_allclose(fit.held_out(np.array([7])), without_row.predict(row), atol=1e-7)
    del columns["b"], lam["b"]
    assert fit.explained_alone["b"] == pytest.approx(
        fit.explained - fitted(columns, y, lam=lam).explained
    )


def test_linear_and_categorical_terms_give_least_squares():
    columns, y = sample()
    group = np.resize([0, 1, 2], len(y))
    inputs = engine.Inputs({"a": columns["a"], "g": engine.categories(group)}, y)
    design = np.column_stack([columns["a"], np.eye(3)[group]])
    fit = engine.Additive(inputs, linear=["a"]).fit()
    assert_allclose(fit.fitted, design @ np.linalg.lstsq(design, y)[0])
    assert fit.df == pytest.approx(4)


def test_separation_is_named_with_its_column():
    columns, y = sample()
    (notice,) = fitted(columns, columns["b"] > 0.1).notices
    assert (notice.code, notice.columns) == ("separation", ("b",))
    assert fitted(columns, y > 1.2).notices == ()


@pytest.mark.parametrize("degree", [0, 1])
def test_kernel_regression_is_weighted_least_squares_under_the_product_kernel(degree):
    columns, y = sample(80)
    a, kind, rank = columns["a"], np.resize([0, 1, 2], 80), np.resize([0, 1, 2, 3], 80)
    given = {"a": a, "kind": engine.categories(kind), "rank": engine.categories(rank, ordered=True)}
    fit = engine.KernelRegression(
        engine.Inputs(given, y), {"a": 0.3, "kind": 0.2, "rank": 0.4}, degree
    )
    steps = np.abs(rank - 2)
    weights = np.exp(-0.5 * ((a - 0.1) / 0.3) ** 2) * np.where(kind == 1, 0.8, 0.1)
    root = np.sqrt(weights * np.where(steps, 0.3 * 0.4**steps, 0.6))
    design = np.column_stack([np.ones(80), a - 0.1, kind == 0, kind == 2, rank - 2])
    design = design[:, : None if degree else 1] * root[:, None]
    expected = np.linalg.lstsq(design, y * root)[0][0]
    assert_allclose(fit.predict({"a": 0.1, "kind": 1, "rank": 2}), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("data", "kernel_wins"), [("sim-interaction", True), ("sim-additive", False)]
)
def test_only_the_kernel_fit_follows_an_interaction(data, kernel_wins):
    x, y = SIMULATIONS[data].truth.draw(300, 0.4, 1)
    inputs = engine.Inputs(dict(zip("abc", x.T, strict=False)), y)
    kernel, rows = engine.KernelRegression(inputs, engine.choose_bandwidths(inputs)), np.arange(300)
    additive = inputs.squared_error(rows, engine.Additive(inputs).fit().held_out(rows))
    assert (kernel.loo < additive) == kernel_wins


def test_marginal_effects_of_a_plane_are_its_coefficients():
    columns, _ = sample()
    group = np.resize(["p", "q"], 150)
    inputs = engine.Inputs({"a": columns["a"], "g": group}, 2 * columns["a"] - 3 * (group == "q"))
    fit = engine.KernelRegression(inputs, {"a": 0.3, "g": 0.2})
    assert_allclose(
        [effect.size for effect in engine.marginal_effects(inputs, fit.at)], [2, -3], 1e-5
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda columns: {"twice": 2 * columns["a"]}, "twice"),
        (lambda _: {"flat": np.ones(150)}, "flat"),
        (lambda _: {"id": [f"row {k}" for k in range(150)]}, "can have 50"),
    ],
)
def test_refusals_name_the_column(change, cause):
    columns, y = sample()
    with pytest.raises(engine.Refusal, match=cause):
        fitted(columns | change(columns), y)
