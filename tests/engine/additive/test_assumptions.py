"""An additive model's family, subjects and noise, against R and against known truths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.special import expit

from smoothlab import engine
from smoothlab.datasets import load


def chosen(columns, y, linear=(), **assumed):
    terms = engine.Additive(engine.Inputs(columns, y), linear)
    return engine.choose_additive(terms, **assumed)


def wave(x):
    return np.sin(2 * np.pi * x)


def predictors(seed, n=300):
    random = np.random.RandomState(seed)
    return random, {"x": np.linspace(0, 1, n), "z": random.uniform(size=n)}


def ar1(random, n, rho=0.7):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=n + 100))[100:]


def skewed(family):
    random, columns = predictors(0)
    mean = np.exp(1 + wave(columns["x"]) + columns["z"])
    draws = {
        "poisson": lambda: random.poisson(mean),
        "negative-binomial": lambda: random.negative_binomial(2, 2 / (2 + mean)),
        "gamma": lambda: random.gamma(2, mean / 2),
    }
    return columns, draws[family]()


def growth():
    """Like nlme's Orthodont: 16 boys and 11 girls, each measured at four ages."""
    random, child = np.random.RandomState(0), np.arange(27).repeat(4)
    columns = {"age": np.tile([8.0, 10, 12, 14], 27), "sex": np.where(child < 16, "boy", "girl")}
    noise = 1.8 * random.normal(size=27)[child] + 1.4 * random.normal(size=108)
    return columns, 17 + 0.66 * columns["age"] - 2.3 * (child >= 16) + noise, child


def kyphosis():
    table = load("kyphosis")
    columns = {name: table.column(name).values for name in ("Age", "Number", "Start")}
    return chosen(columns, table.groups("Kyphosis").codes)


@pytest.mark.parametrize(
    ("family", "df", "slope", "error"),
    [
        ("poisson", 7.582, 1.00160, 0.08739),
        ("negative-binomial", 5.815, 1.04112, 0.18450),
        ("gamma", 6.852, 0.85352, 0.14067),
    ],
)
def test_the_family_is_found_and_fitted_as_in_mgcv(family, df, slope, error):
    """gam(y ~ s(x, k = 40, bs = "cr") + z, family, method = "REML"), with a log link."""
    fit = chosen(*skewed(family), linear=["z"]).fit()
    assert (fit.distribution.name, fit.noise.kind) == (family, "constant")
    assert fit.df_of("x") == pytest.approx(df, rel=0.01)
    assert fit.contrasts("z").values[0] == pytest.approx(slope, rel=0.002)
    assert fit.contrasts("z").standard_errors[0] == pytest.approx(error, rel=0.02)
    assert fit.curve("x", np.linspace(-1, 2, 50)).lower.min() > 0


def test_a_difference_between_subjects_is_judged_by_the_subjects():
    """The estimate and correlation of lme(random = ~ 1 | child); Welch's error for their means."""
    columns, y, child = growth()
    candidates = {"shuffled": np.random.RandomState(0).permutation(child), "child": child}
    fit = chosen(columns, y, ["age"], subjects=candidates, test_subjects=True).fit()
    assert fit.noise.subjects.name == "child"
    assert fit.noise.correlation == pytest.approx(0.66707, abs=0.002)
    assert fit.contrasts("sex").values[0] == pytest.approx(-2.765764)
    assert fit.contrasts("sex").standard_errors[0] == pytest.approx(0.81349, rel=0.01)
    assert fit.uncertainty.df == pytest.approx(25)


def test_subjects_that_fan_out_widen_the_error_of_the_slope():
    random, child = np.random.RandomState(0), np.arange(20).repeat(10)
    time = np.tile(np.arange(10.0), 20)
    y = time * random.normal(1, 0.5, 20)[child] + random.normal(size=200)
    fit = chosen({"time": time}, y, ["time"], family="gaussian", subjects={"child": child}).fit()
    slopes = np.polyfit(time[:10], y.reshape(20, 10).T, 1)[0]
    error = slopes.std(ddof=1) / np.sqrt(20)
    assert fit.contrasts("time").standard_errors[0] == pytest.approx(error, rel=0.02)


def test_serial_noise_is_found_along_its_predictor_and_fitted_as_by_gls():
    """gls(y ~ x + z, correlation = corAR1()) in nlme."""
    random, columns = predictors(1)
    y = 2 * columns["x"] + columns["z"] + 0.4 * ar1(random, 300)
    fit = chosen(columns, y, ["x", "z"]).fit()
    assert (fit.noise.kind, fit.noise.serial_along) == ("serial", "x")
    assert fit.noise.correlation == pytest.approx(0.7277, abs=0.01)
    slopes = [fit.contrasts(name) for name in columns]
    assert_allclose([each.values[0] for each in slopes], [2.14012, 1.01998], rtol=1e-3)
    assert_allclose([each.standard_errors[0] for each in slopes], [0.21358, 0.04746], rtol=0.02)


@pytest.mark.parametrize(
    ("kind", "rho", "varies"),
    [
        ("constant", 0, False),
        ("varying", 0, True),
        ("serial", 0.7, False),
        ("serial-varying", 0.7, True),
    ],
)
def test_the_band_holds_the_true_term_under_each_noise(kind, rho, varies):
    kinds, dfs, held = [], [], []
    for seed in range(20):
        random, columns = predictors(seed)
        x = columns["x"]
        noise = ar1(random, 300, rho) * (0.05 + 0.95 * x if varies else 0.4)
        fit = chosen(columns, wave(x) + columns["z"] + noise).fit()
        term = fit.term("x", x)
        kinds.append(fit.noise.kind)
        held.append((term.lower <= wave(x)) & (wave(x) <= term.upper))
        dfs.append(fit.df_of("x"))
    # The screen for serial noise misses a sample now and then, when a flexible trend takes it up.
    assert kinds.count(kind) >= 19 and sorted(dfs)[-2] < 12
    assert np.mean(held) > 0.9 and np.mean(held, axis=0).reshape(3, -1).mean(axis=1).min() > 0.8


def test_the_band_holds_a_faint_curve_that_is_often_fitted_as_a_line():
    held, lines = [], 0
    for seed in range(30):
        random, columns = predictors(seed)
        x, chance = columns["x"], expit(0.6 * wave(columns["x"]) - 0.5)
        fit = engine.Additive(engine.Inputs({"x": x}, random.binomial(1, chance))).fit()
        curve, lines = fit.curve("x", x), lines + (fit.df_of("x") < 1.1)
        held.append((curve.lower <= chance) & (chance <= curve.upper))
    assert lines >= 5 and np.mean(held) > 0.9


def test_a_curve_that_a_linear_term_misses_is_not_taken_for_serial_noise():
    random, columns = predictors(0)
    fit = chosen(columns, wave(columns["z"]) + 0.3 * random.normal(size=300), ["x", "z"]).fit()
    assert fit.noise.dependence is None


def test_an_effect_that_the_model_lacks_is_not_taken_for_serial_noise():
    """House values need a surface. As noise along the longitude, it made the fit worthless."""
    fit = engine.Additive(load("california_housing").frame(), "MedHouseVal").fit()
    assert fit.noise.dependence is None and fit.explained > 0.7


def test_a_noisy_peak_is_not_cut_off_by_its_small_weights():
    random, time = np.random.RandomState(0), np.tile(np.geomspace(0.25, 8, 11), 6)
    mean = 3 * np.exp(-2 * time) + 0.4 * np.exp(-time / 4)
    y = mean * (1 + 0.2 * random.normal(size=66))
    fit = chosen({"time": time}, y, family="gaussian", noise="varying").fit()
    assert fit.noise.stiffened_term == "time"
    assert fit.fitted[0] == pytest.approx(y[::11].mean(), rel=0.1)


def test_an_uneven_penalty_is_the_weighted_integral_of_the_squared_curvature():
    _, columns = predictors(0)
    x = columns["x"]
    design = engine.Additive(engine.Inputs(columns, x)).design.stiffened("x", np.exp(3 * x))
    basis, at = design.bases["x"], np.linspace(0, 1, 20_001)
    integrals = np.trapezoid(
        np.exp(3 * at)[:, None] * basis.second_derivatives(at)[:, 1:9] ** 2, at, axis=0
    )
    assert_allclose(integrals, basis.roughness[1:9], rtol=0.01)


def test_the_choices_do_not_depend_on_units_or_the_order_of_rows():
    random, columns = predictors(0)
    y = wave(columns["x"]) + ar1(random, 300) * (0.05 + columns["x"])
    order = random.permutation(300)
    moved = {name: 1e4 + 1e3 * values[order] for name, values in columns.items()}
    plain, other = chosen(columns, y).fit(), chosen(moved, y[order] / 100 - 50).fit()
    assert plain.noise.kind == other.noise.kind == "serial-varying"
    assert_allclose((other.fitted + 50) * 100, plain.fitted[order], atol=2e-3)


def test_a_term_takes_the_df_that_it_is_given_and_the_terms_add_up():
    random, columns = predictors(0)
    y = random.binomial(1, expit(2 * wave(columns["x"])))
    columns |= {"flag": np.arange(300) % 2, "group": np.resize(["p", "q", "r"], 300)}
    fit = chosen(columns, y).fit(df={"x": 6, "z": 3})
    assert_allclose([fit.df_of(name) for name in columns], [6, 3, 1, 2], atol=0.002)
    assert fit.df == pytest.approx(1 + sum(map(fit.df_of, columns)))


def test_logistic_concurvity_is_the_r_squared_of_a_term_on_the_others():
    random, columns = predictors(0)
    columns["z"] += columns["x"]
    fit = chosen(columns, random.binomial(1, expit(6 * columns["x"] - 3)), ["x", "z"]).fit()
    assert fit.concurvity["x"] == pytest.approx(np.corrcoef(*columns.values())[0, 1] ** 2)


@pytest.mark.parametrize(("df", "named"), [(3, []), (7, [("Number",)])])
def test_a_term_that_bends_to_separate_the_outcomes_is_named(df, named):
    notices = kyphosis().fit(df={"Number": df}).notices
    assert [notice.columns for notice in notices if notice.code == "separation"] == named


def test_a_group_whose_counts_are_all_zero_is_separated():
    group = np.resize(["p", "q", "r"], 90)
    y = np.random.RandomState(0).poisson(4, 90) * (group != "q")
    (notice,) = chosen({"group": group}, y, family="poisson").fit().notices
    assert (notice.code, notice.columns) == ("separation", ("group",))


def test_the_limit_on_automatic_df_is_told_until_the_term_is_set():
    random, columns = predictors(0)
    model = chosen(
        columns, wave(6 * columns["x"]) + 0.05 * random.normal(size=300), noise="constant"
    )
    (notice,) = model.fit().notices
    assert (notice.code, notice.columns) == ("automatic_df_limit", ("x",))
    assert model.fit().df_of("x") == pytest.approx(25, abs=0.01)
    assert model.fit(df={"x": 40}).notices == ()


def test_cross_validation_leaves_out_whole_subjects():
    columns, y, child = growth()
    rows = np.flatnonzero(child == 15)
    moved = y + 100 * (child == 15)
    fits = [chosen(columns, each, ["age"], subjects={"id": child}).fit() for each in (y, moved)]
    assert_allclose(fits[0].held_out(rows), fits[1].held_out(rows), atol=1e-4)


@pytest.mark.parametrize(
    ("assumed", "cause"),
    [
        ({"family": "poisson"}, "needs counts"),
        ({"family": "binomial"}, "two values"),
        ({"noise": "serial"}, "15 distinct"),
        ({"subjects": {"half": np.arange(108) % 2}}, "“half” has 2"),
    ],
)
def test_an_assumption_that_the_data_cannot_meet_is_refused(assumed, cause):
    with pytest.raises(engine.Refusal, match=cause):
        chosen(*growth()[:2], **assumed)
