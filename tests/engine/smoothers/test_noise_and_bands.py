"""The noise model is found, and the bands hold what they say, in seeded simulations."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import toeplitz

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Loess, NearestNeighbours, RegressionSpline, Sample, SmoothingSpline
from smoothlab.engine.truths import JUMP, SINE

KINDS = ("constant", "varying", "serial")
AT = np.linspace(0.1, 12.4, 80)


@cache
def experiment(kind):
    """Samples of 300, each with its own x, noise model, automatic smoothness and bands."""
    found = []
    for seed in range(120 if kind == "constant" else 50):
        x = SINE.design(300, seed)
        sample, y = Sample(x), SINE(x) + SINE.noise(0.3, kind).draw(x, seed)
        noise = engine.estimate_noise(sample, y)
        fit = engine.tune(SmoothingSpline(), sample, y, "auto", noise=noise).best.fit(sample, y)
        bands, mean = engine.bands(fit, AT, noise), fit.smoother.risk(SINE, 0, AT).mean
        held = [(low < mean) & (mean < high) for low, high in (bands.pointwise, bands.simultaneous)]
        found.append((noise.kind == kind, fit.df, held[0].mean(), held[1].all()))
    return dict(zip(("named", "df", "pointwise", "whole"), np.transpose(found), strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_band_holds_the_mean_curve(kind):
    found = experiment(kind)
    assert found["named"].mean() > 0.9 and found["pointwise"].mean() >= 0.9


def test_under_constant_noise_both_bands_have_their_level():
    found = experiment("constant")
    assert 0.93 <= found["pointwise"].mean() <= 0.97 and found["whole"].mean() >= 0.9


def test_the_default_smoothness_does_not_chase_serial_noise_as_gcv_does():
    x = SINE.design(300, 0)
    y = SINE(x) + SINE.noise(0.3, "serial").draw(x, 0)
    assert experiment("serial")["df"].max() < 20 < 50 < engine.tune(SmoothingSpline(), x, y).best_df


@pytest.mark.parametrize(
    "family", [Loess(0.3), RegressionSpline(6), NearestNeighbours(15)], ids=str
)
def test_the_band_keeps_its_level_however_biased_the_fit(family):
    sample = Sample(SINE.design(300, 1))
    redraws = engine.redraw(sample, SINE, SINE.noise(0.3), 200, seed=1)
    found = engine.coverage(family.on(sample), redraws, AT)
    assert 0.93 <= found.mean_held <= 0.97 and found.whole_mean >= 0.9
    assert found.truth_held <= found.mean_held + 0.005
    assert_allclose(found.claimed_sd, 1, atol=0.03)


def test_a_band_that_assumes_independence_fails_under_serial_noise():
    sample = Sample(SINE.design(300, 1, "even"))
    redraws = engine.redraw(sample, SINE, SINE.noise(0.3, "serial"), 60, seed=1, model="constant")
    assert engine.coverage(Loess(0.3, 2).on(sample), redraws, AT).mean_held < 0.65


@pytest.mark.parametrize("n", [150, 3000])
@pytest.mark.parametrize("kind", ["varying", "serial"])
@pytest.mark.parametrize("family", [Loess(0.2), SmoothingSpline(0.5), RegressionSpline(8)], ids=str)
def test_variance_and_optimism_equal_those_of_the_whole_covariance_matrix(family, kind, n):
    x, known = np.sort(SINE.design(n, 2, "normal")), SINE.noise(0.3, kind)
    covariance = toeplitz(known.rho ** np.arange(n).clip(max=200)) * np.outer(
        known.sds(x), known.sds(x)
    )
    smoother, at = family.on(x), np.linspace(2, 10, 9)
    noise, rows = engine.known_noise(smoother.sample, known), smoother.weights(at)
    expected = ((rows @ covariance) * rows).sum(axis=1)
    assert_allclose(
        smoother.risk(SINE, noise, at).variance, expected, rtol=1e-9 if n < 640 else 0.03
    )

    fit = smoother.fit(SINE(x))
    optimism = (smoother.weights(x) * covariance).sum()
    assert engine.prediction_error(fit, noise) == pytest.approx(
        (fit.rss + 2 * optimism) / n, rel=0.05
    )


def test_simulated_serial_noise_has_its_size_and_correlation():
    x = SINE.design(50_000, 0)
    noise = SINE.noise(2, "serial", 0.7).draw(x, 0)[x.argsort()]
    assert noise.std() == pytest.approx(2, rel=0.02)
    assert np.corrcoef(noise[1:], noise[:-1])[0, 1] == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_of_many_rows_the_standard_error_is_near_the_true_one(kind):
    x, known = SINE.design(30_000, 3), SINE.noise(0.3, kind)
    fit = RegressionSpline(10).fit(x, SINE(x) + known.draw(x, 3))
    bands, smoother = engine.bands(fit, AT), fit.smoother
    true = smoother.risk(SINE, engine.known_noise(smoother.sample, known), AT).variance ** 0.5
    assert bands.noise.kind == kind
    assert_allclose(bands.standard_error, true, rtol=0.12)


@pytest.mark.parametrize("kind", KINDS)
def test_the_noise_model_follows_the_units_and_ignores_offset_and_order(kind):
    x = SINE.design(300, 4).round(2)
    y, order = SINE(x) + SINE.noise(0.3, kind).draw(x, 4), np.random.default_rng(0).permutation(300)
    plain = engine.bands(Loess().fit(x, y), AT)
    moved = engine.bands(
        Loess().fit((x[order] + 1.76e6) * 1e8, (y[order] + 1e3) * 1e-8), (AT + 1.76e6) * 1e8
    )
    assert moved.noise.kind == plain.noise.kind == kind
    assert_allclose(moved.standard_error * 1e8, plain.standard_error, rtol=1e-3)


def test_a_jump_is_not_taken_for_serial_noise():
    for seed in range(15):
        x, y = JUMP.draw(300, 0.25, seed)
        assert engine.estimate_noise(x, y).kind != "serial"


@pytest.mark.parametrize(
    ("data", "x", "y", "kind"),
    [
        ("mcycle", "times", "accel", "varying"),
        ("co2_weekly", "date", "co2", "serial"),
        ("faithful", "eruptions", "waiting", "constant"),
    ],
)
def test_the_classic_examples_get_their_known_noise(data, x, y, kind):
    assert engine.estimate_noise(*load(data).matrix([x, y]).T).kind == kind


def test_the_noise_model_ignores_the_order_of_tied_rows():
    x, y = load("airquality").matrix(["Temp", "Ozone"]).T
    order = np.lexsort((y, x))
    before, after = engine.estimate_noise(x, y), engine.estimate_noise(x[order], y[order])
    assert before.kind == after.kind
    assert_allclose(before.variance, after.variance)


def test_a_steep_line_hides_neither_serial_noise_nor_the_size_of_a_few_rows():
    x = np.arange(300.0)
    noise = SINE.noise(1, "serial").draw(x, 0)
    assert engine.estimate_noise(x, 1e4 * x + noise).kind == "serial"
    few, y = x[:7], 100 * x[:7] + noise[:7]
    assert engine.estimate_noise(few, y).sd(0) == pytest.approx(
        engine.GlobalPolynomial(1).fit(few, y).sigma
    )


def test_the_noise_of_a_robust_fit_leaves_out_the_rejected_rows():
    x, y = SINE.draw(300, 0.1, seed=0)
    fit = engine.robust_fit(Loess(0.1), x, y + 20 * (np.arange(300) < 10), passes=3)
    assert engine.robust_noise(fit).sd(6) == pytest.approx(0.1, rel=0.15)


@pytest.mark.parametrize("unit", [0.1, 0.3, 7e5])
def test_rows_on_an_edge_or_a_knot_fall_on_the_same_side_in_any_units(unit):
    x, y = np.arange(31.0), np.random.default_rng(0).normal(size=31)
    for family in (
        lambda u: engine.LocalPolynomial(2 * u, 0, "uniform"),
        lambda u: RegressionSpline(9, 0, spacing="even"),
    ):
        assert family(unit).fit(x * unit, y).rss == pytest.approx(family(1).fit(x, y).rss)
