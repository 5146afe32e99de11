"""An additive fit's residuals, basis check, predictions, tests and AIC, against known truths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit

from smoothlab import engine


def sample(n=600, seed=0):
    random = np.random.default_rng(seed)
    return random, random.uniform(size=n), random.integers(2, 20, n)


DRAWS = {
    "gaussian": lambda random, linear, size: {"y": linear + random.normal(size=len(size))},
    "binomial": lambda random, linear, size: {"y": random.binomial(1, expit(linear))},
    "trials": lambda random, linear, size: {
        "y": random.binomial(size, expit(linear)),
        "trials": size,
    },
    "poisson": lambda random, linear, size: {
        "y": random.poisson(size * np.exp(linear - 2)),
        "exposure": size,
    },
    "negative-binomial": lambda random, linear, size: {
        "y": random.negative_binomial(2, expit(-linear))
    },
    "gamma": lambda random, linear, size: {
        "y": random.gamma(size, np.exp(linear) / size),
        "weights": size,
        "family": "gamma",
    },
}


@pytest.mark.parametrize("family", DRAWS)
def test_quantile_residuals_are_normal_under_the_right_family(family):
    random, x, size = sample()
    fit = engine.Additive({"x": x}, **DRAWS[family](random, np.sin(6 * x), size)).fit()
    found = engine.residual_checks(fit)
    assert fit.distribution.name == family.replace("trials", "binomial")
    assert stats.kstest(found.residuals, "norm").pvalue > 0.05
    assert np.corrcoef(found.residuals, found.expected)[0, 1] > 0.995


def test_the_wrong_family_shows_in_the_residuals():
    random, x, _ = sample()
    fit = engine.Additive({"x": x}, random.negative_binomial(1, 0.1, 600), family="poisson").fit()
    found = engine.residual_checks(fit)
    assert found.beyond_two > 0.3 and found.dispersion > 5


def test_overdispersed_proportions_get_wider_intervals():
    random, x, size = sample()
    y = random.binomial(size, random.beta(2, 2, 600))
    auto, plain = (
        engine.Additive({"x": x}, y, linear=["x"], trials=size, family=family).fit()
        for family in ("auto", "binomial")
    )
    ratio = auto.coefficients()[1].standard_error / plain.coefficients()[1].standard_error
    assert ratio**2 == pytest.approx(1 + (size.mean() - 1) / 5, rel=0.15) and np.isnan(auto.aic)


@pytest.mark.parametrize(("knots", "is_too_small"), [(6, True), (60, False)])
def test_a_basis_that_is_too_small_is_found(knots, is_too_small):
    random, x, _ = sample()
    y = np.sin(20 * x) + 0.3 * random.normal(size=600)
    (check,) = engine.basis_checks(engine.Additive({"x": x}, y, knots, noise="constant").fit())
    assert check.is_too_small == is_too_small and (check.k_index < 0.5) == is_too_small


@pytest.mark.parametrize("kind", ["smooth", "cyclic", "surface", "random"])
def test_the_test_of_a_term_keeps_its_level(kind):
    terms = {
        "smooth": {},
        "cyclic": {"cyclic": {"a": 1}},
        "surface": {"surfaces": {"a": "b"}},
        "random": {"random": ["a"]},
    }[kind]
    p_values = []
    for seed in range(150):
        random, a, labels = sample(80, seed)
        columns = {"a": labels if kind == "random" else a, "b": random.normal(size=80)}
        model = engine.Additive(columns, random.normal(size=80), 12, noise="constant", **terms)
        p_values.append(model.fit().test("a").p_value)
    assert 0.01 < np.mean(np.less(p_values, 0.05)) < 0.09


def test_blank_responses_are_predicted_for_their_own_exposure_and_extrapolation_is_marked():
    random, x, size = sample(100)
    y, group = random.poisson(size * np.exp(x)) * 1.0, np.resize(["p", "q"], 100)
    y[:4], x[:2], group[3] = np.nan, [2, np.nan], "r"
    fit = engine.Additive({"x": x, "group": group}, y, exposure=size).fit()
    found = engine.blank_predictions(fit)
    assert list(fit.inputs.blanks.rows) == [0, 2] and list(found.is_extrapolated) == [True, False]
    rates = engine.predictions(fit, {"x": x[[0, 2]], "group": "p"})
    assert_allclose([found.fit, found.upper], size[[0, 2]] * [rates.fit, rates.upper])


def test_rows_without_exposure_are_left_out_unless_they_have_events():
    random, x, size = sample(50)
    size[7] = 0
    y = random.poisson(size)
    (notice,) = engine.Additive({"x": x}, y, exposure=size).fit().notices
    assert notice.code == "rows_of_size_zero"
    with pytest.raises(engine.Refusal, match="holds 1 in row 8"):
        engine.Additive({"x": x}, y + 1, exposure=size)


def test_a_random_effect_is_the_random_intercept_of_the_subjects():
    random, x, labels = sample(300)
    y = np.sin(6 * x) + 2 * random.normal(size=20)[labels] + random.normal(size=300)
    columns = {"x": x, "id": labels}
    term = engine.Additive(columns, y, random=["id"], noise="constant").fit()
    marginal = engine.Additive(columns, y, subject="id").fit()
    between = term.random_sd("id") ** 2
    share = between / (between + term.uncertainty.dispersion)
    assert share == pytest.approx(marginal.noise.correlation, abs=0.005)
    assert_allclose(term.predict({"x": x}), marginal.fitted, atol=0.005)
    assert_allclose(term.predict({"x": x[:2], "id": "new"}), marginal.fitted[:2], atol=0.005)


def test_the_likelihood_under_serial_noise_is_the_multivariate_normal():
    random, x, _ = sample(60)
    x[:10] = x[10:20]
    y = np.sin(40 * x) + 0.3 * random.normal(size=60)
    fit = engine.Additive({"x": x}, y, linear=["x"], noise="serial").fit()
    precision = np.array([fit.noise.decorrelated(each) for each in np.eye(60)])
    residuals = y - fit.fitted
    covariance = np.linalg.inv(precision) * (residuals @ precision @ residuals) / 60
    assert_allclose(covariance.diagonal(), covariance[0, 0])
    assert fit.log_likelihood == pytest.approx(
        stats.multivariate_normal(cov=covariance).logpdf(residuals)
    )


def test_a_surface_does_not_depend_on_units_and_knows_where_the_data_are():
    random, a, _ = sample()
    b = a + 0.3 * random.uniform(size=600)
    y = np.sin(3 * a * b) + 0.2 * random.normal(size=600)
    plain, moved = (
        engine.Additive({"a": a, "b": each}, y, surfaces={"a": "b"}).fit()
        for each in (b, 7 + 1e3 * b)
    )
    assert_allclose(moved.fitted, plain.fitted, atol=1e-3)
    assert list(engine.predictions(plain, {"a": 0.2, "b": [0.3, 1.1]}).is_extrapolated) == [
        False,
        True,
    ]


def test_a_surface_ends_close_to_a_crowded_edge_and_bridges_the_steps_of_a_coarse_predictor():
    random = np.random.default_rng(0)
    a, b = random.uniform(size=(2, 6000))
    a[:5000], b[:5000] = 0.45 + 0.05 * a[:5000], 0.45 + 0.1 * b[:5000]
    a[(a > 0.5) & (a < 0.9)] -= 0.4
    hour = random.integers(24, size=6000) * 1.0
    model = engine.Additive({"a": a, "b": b}, random.normal(size=6000), surfaces={"a": "b"})
    beside_the_crowd = np.array([[0.503, 0.5], [0.52, 0.5]])
    assert list(model.bases["a"].covers(beside_the_crowd)) == [True, False]
    model = engine.Additive({"hour": hour, "b": b}, a, surfaces={"hour": "b"})
    assert model.bases["hour"].covers(np.column_stack([np.arange(23) + 0.5, [0.5] * 23])).all()


def test_each_groups_curve_takes_the_df_that_it_is_given():
    random, x, labels = sample()
    group = np.where(labels > 8, "p", "q")
    y = np.sin(9 * x) * (group == "p") + 0.3 * random.normal(size=600)
    model = engine.Additive({"x": x, "group": group}, y, by={"x": "group"})
    assert model.fit().df_of("x", "q") < 3 < 6 < model.fit().df_of("x", "p")
    assert_allclose([model.fit(df={"x": 5}).df_of("x", each) for each in "pq"], 5, atol=0.002)


def test_only_a_fit_that_can_take_the_shape_of_another_is_tested_against_it():
    random, x, _ = sample()
    z = random.uniform(size=len(x))
    y = np.sin(4 * x) + np.sin(12 * z) + random.normal(size=len(x)) / 2
    curve = engine.Additive({"x": x}, y, noise="constant").fit()
    both, with_a_line = (
        engine.Additive({"x": x, "z": z}, y, linear=linear, noise="constant").fit()
        for linear in ([], ["x"])
    )
    assert with_a_line.df > curve.df + 1 and engine.compare_fits(with_a_line, curve).test is None
    assert all(engine.compare_fits(both, each).test.p_value < 1e-6 for each in (curve, with_a_line))
