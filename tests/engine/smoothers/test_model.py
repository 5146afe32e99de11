"""The family, the subjects and the noise that a smoother assumes, and how they are chosen."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.special import expit

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Refusal

OZONE = load("airquality").frame().dropna(subset="Ozone")
KYPHOSIS = load("kyphosis").frame()
PATIENTS = pd.read_csv(Path(__file__).parents[2] / "inputs" / "patients.csv")
FAMILIES = [engine.SmoothingSpline(), engine.Loess(), engine.RegressionSpline()]
X = np.sort(np.random.default_rng(0).uniform(size=300))
WAVE = np.sin(2 * np.pi * X)


def by_patient():
    labels = {"patient": pd.factorize(PATIENTS["patient_id"])[0]}
    return engine.choose_model(PATIENTS["hour"], PATIENTS["outcome"], subjects=labels)


def test_the_reference_curve_is_the_one_of_mgcv():
    """gam(Ozone ~ s(Temp, bs = "cr", k = 39), method = "REML"), in mgcv 1.8-41."""
    model = engine.choose_model(OZONE["Temp"], OZONE["Ozone"], "gaussian", "constant")
    assert model.df == pytest.approx(4.411049, rel=2e-3)
    np.testing.assert_allclose(model.reference([60, 75, 90]), [13.68522, 25.2327, 80.82873], 2e-3)
    assert model.tune(engine.SmoothingSpline()).best_df == pytest.approx(4.411049, rel=5e-3)


def test_with_subjects_it_is_the_one_of_mgcv_with_a_random_intercept():
    """gam(outcome ~ s(hour, bs = "cr", k = 15) + s(patient, bs = "re"), method = "REML")."""
    assert by_patient().df == pytest.approx(8.417132, rel=5e-3)


def test_a_spline_by_local_scoring_is_the_logistic_regression_of_r():
    """glm(Kyphosis ~ bs(Age, df = 5), binomial), with predict(type = "response")."""
    model = engine.choose_model(KYPHOSIS["Age"], KYPHOSIS["Kyphosis"] == "present")
    fit = model.fit(engine.RegressionSpline(knots=2))
    bands = model.bands(fit, [20, 90, 160], with_bias=False)
    assert fit.deviance == pytest.approx(71.76564, rel=1e-5)
    np.testing.assert_allclose(bands.fit, [0.0906182, 0.3386396, 0.1109239], 1e-4)
    np.testing.assert_allclose(bands.standard_error, [0.0771129, 0.1074089, 0.1199969], 1e-3)


@pytest.mark.parametrize(
    ("family", "means", "errors", "tolerance"),
    [
        ("poisson", [13.73499, 22.65386, 85.9383], [1.172311, 0.89832, 2.325307], 1e-3),
        # R estimates θ and the dispersion around this fit, and not around the reference curve.
        ("negative-binomial", [14.11587, 21.7913, 83.98972], [2.28573, 2.139495, 9.784313], 0.03),
        ("gamma", [14.22221, 21.68866, 83.81058], [2.385238, 2.358631, 11.5843], 0.03),
    ],
)
def test_the_families_with_a_log_link_agree_with_r(family, means, errors, tolerance):
    """glm and MASS's glm.nb, of Ozone ~ bs(Temp, df = 5)."""
    model = engine.choose_model(OZONE["Temp"], OZONE["Ozone"], family, "constant")
    bands = model.bands(model.fit(engine.RegressionSpline(knots=2)), [60, 75, 90], with_bias=False)
    np.testing.assert_allclose(bands.fit, means, 1e-3)
    np.testing.assert_allclose(bands.standard_error, errors, tolerance)


RESPONSES = {
    "yes or no": ("binomial", lambda r: r.binomial(1, expit(WAVE))),
    "coded 1 and 2": ("binomial", lambda r: 1 + r.binomial(1, expit(WAVE))),
    "counts": ("poisson", lambda r: r.poisson(np.exp(WAVE))),
    "large counts": ("poisson", lambda r: r.poisson(np.exp(3.5 + WAVE))),
    "overdispersed": ("negative-binomial", lambda r: r.poisson(np.exp(WAVE) * r.gamma(2, 1, 300))),
    "ratings": ("gaussian", lambda r: (3.5 + WAVE + r.normal(size=300)).round().clip(1, 5)),
    "ratings from 0": ("gaussian", lambda r: r.normal(6 + WAVE, 3).round().clip(0, 10)),
    "ages": ("gaussian", lambda r: (18 + r.gamma(3, 7, 300)).round()),
    "rounded weights": ("gaussian", lambda r: r.normal(3000 + 200 * WAVE, 500).round()),
    "kilograms": ("gaussian", lambda r: (40 + r.gamma(10, 2.5, 300)).round()),
    "signed": ("gaussian", lambda r: r.normal(5 * WAVE, 2).round()),
}


@pytest.mark.parametrize("kind", RESPONSES)
def test_the_family_is_found_from_the_response(kind):
    family, draw = RESPONSES[kind]
    assert engine.choose_model(X, draw(np.random.default_rng(1))).distribution.name == family


@pytest.mark.parametrize("smoother", FAMILIES, ids=lambda family: type(family).__name__)
@pytest.mark.parametrize(
    ("draw", "most"),
    [
        (lambda r: r.binomial(1, expit(6 * WAVE)), 1),
        (lambda r: X > 0.5, 1),
        (lambda r: r.poisson(np.exp(5 * WAVE - 3)), np.inf),
    ],
    ids=["steep", "separated", "mostly zeros"],
)
def test_no_fit_or_band_leaves_the_possible_range(smoother, draw, most):
    model = engine.choose_model(X, draw(np.random.default_rng(2)))
    bands = model.bands(model.fit(model.tune(smoother).best), model.sample.grid(200))
    lower, upper = bands.simultaneous
    assert ((lower >= 0) & (lower <= bands.fit) & (bands.fit <= upper) & (upper <= most)).all()


@pytest.mark.parametrize(
    ("family", "y", "cause"),
    [
        ("binomial", [0, 1, 2, 1], "two values, and “y” has 3"),
        ("poisson", [0, 1.5, 2, 1], "whole numbers from 0, and “y” holds 1.5"),
        ("negative-binomial", [0, -1, 2, 1], "holds -1"),
        ("gamma", [3, 0, 2, 1], "above 0, and “y” holds 0"),
    ],
)
def test_a_family_refuses_values_that_it_cannot_give(family, y, cause):
    with pytest.raises(Refusal, match=cause):
        engine.choose_model(range(4), y, family)


def noisy(random, *, rho=0.0, varies=False):
    z = lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=400))[100:]
    return WAVE + z * (0.05 + 0.95 * X if varies else 0.4)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("constant", {}),
        ("varying", {"varies": True}),
        ("serial", {"rho": 0.7}),
        ("serial-varying", {"rho": 0.7, "varies": True}),
    ],
)
def test_the_automatic_band_holds_the_true_curve_in_each_third(kind, settings):
    held, kinds = [], []
    for random in map(np.random.default_rng, range(20)):
        model = engine.choose_model(X, noisy(random, **settings))
        fit = model.fit(model.tune(engine.SmoothingSpline()).best)
        lower, upper = model.bands(fit, X).pointwise
        held.append((lower <= WAVE) & (upper >= WAVE))
        kinds.append(model.noise.kind)
    thirds = np.mean(held, axis=0).reshape(3, -1).mean(axis=1)
    assert kinds.count(kind) >= 18
    assert 0.9 <= thirds.mean() < 0.995 and thirds.min() >= 0.8


def test_labels_that_mean_nothing_are_seldom_taken_for_subjects():
    wrong = 0
    for random in map(np.random.default_rng, range(40)):
        labels = {"id": random.permutation(300) % 20}
        model = engine.choose_model(X, noisy(random), subjects=labels, test_subjects=True)
        wrong += (model.distribution.name, model.noise.kind) != ("gaussian", "constant")
    assert wrong <= 2


def test_the_band_widens_where_subjects_fan_out():
    """In a balanced design, the error at one x is about that of the subjects' mean there."""
    random, times = np.random.default_rng(3), np.arange(10.0)
    y = random.normal(1, 0.5, (30, 1)) * times + random.normal(0, 0.2, (30, 10))
    model = engine.choose_model(
        np.tile(times, 30), y.ravel(), subjects={"id": np.arange(300) // 10}
    )
    bands = model.bands(model.fit(engine.RegressionSpline(0, degree=1)), times, with_bias=False)
    of_the_means = y.std(axis=0, ddof=1) / np.sqrt(30)
    np.testing.assert_allclose(bands.standard_error[2:], of_the_means[2:], 0.1)
    assert bands.pointwise_multiple == pytest.approx(2.045, abs=1e-3)  # t with 29 df


def test_cross_validation_leaves_out_whole_subjects():
    model, line = by_patient(), engine.RegressionSpline(0, degree=1)
    errors = []
    for _, own in PATIENTS.groupby("patient_id"):
        rest = PATIENTS.drop(own.index)
        predicted = np.polyval(np.polyfit(rest["hour"], rest["outcome"], 1), own["hour"])
        errors += list((own["outcome"] - predicted) ** 2)
    assert model.folds(12).error(line) == pytest.approx(np.mean(errors))


def test_the_choices_do_not_depend_on_units_or_on_the_order_of_rows():
    y, order = (
        noisy(np.random.default_rng(4), varies=True),
        np.random.default_rng(5).permutation(300),
    )
    plain, other = (
        engine.choose_model(X, y),
        engine.choose_model(1e9 + 3600 * X[order], 50 * y[order]),
    )
    assert other.noise.kind == plain.noise.kind == "varying"
    np.testing.assert_allclose(other.linear, 50 * plain.linear[order], atol=0.02)


def test_a_peak_where_the_noise_is_largest_is_not_cut_off():
    truth = 1 + 20 * np.exp(-15 * X)
    y = truth * np.random.default_rng(6).gamma(16, 1 / 16, 300)
    model = engine.choose_model(X, y, "gaussian")
    fit = model.fit(model.tune(engine.SmoothingSpline()).best)
    assert model.noise.kind == "varying"
    assert fit.fitted[:15].mean() == pytest.approx(y[:15].mean(), rel=0.03)


def test_the_band_of_a_fit_is_that_of_the_noise_model():
    x, y = load("mcycle").matrix(["times", "accel"]).T
    fit, at = engine.Loess(0.2, degree=2).fit(x, y), [8, 30]
    np.testing.assert_array_equal(fit.band(at), engine.bands(fit, at).pointwise)
    quiet, loud = np.ptp(fit.band(at), axis=0)
    assert loud > 5 * quiet


def test_the_unit_of_the_weights_does_not_change_a_fit_to_counts():
    random = np.random.default_rng(7)
    y, weights = random.poisson(np.exp(WAVE)), random.uniform(1, 2, 300)
    small, large = (engine.choose_model(engine.Sample(X, unit * weights), y) for unit in (1, 1000))
    np.testing.assert_allclose(large.linear, small.linear, atol=1e-6)


def test_serial_counts_are_not_followed_into_their_noise():
    for random in map(np.random.default_rng, range(10)):
        hidden = lfilter([0.6], [1, -0.8], random.normal(size=400))[100:]
        model = engine.choose_model(X, random.poisson(np.exp(2 + WAVE + hidden / 2)))
        assert model.df < 20
