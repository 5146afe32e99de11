import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothlab import engine
from smoothlab.engine import KERNELS, MARRON_WAND
from smoothlab.engine.truths import CLAW, PEAK_AND_HILL, STANDARD_NORMAL


@pytest.mark.parametrize("kernel", KERNELS)
def test_rescaled_bandwidths_are_equally_good(kernel):
    gaussian, other = (engine.best_bandwidth(PEAK_AND_HILL, 10**5, k) for k in ("gaussian", kernel))
    assert other.bandwidth / gaussian.bandwidth == pytest.approx(
        KERNELS[kernel].gaussian_ratio, rel=0.02
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("h", [0.05, 0.4, 3])
def test_pointwise_risk_integrates_to_the_mise(kernel, h):
    at = np.linspace(-20, 20, 4001)
    local, total = (
        engine.pointwise_risk(CLAW, 80, h, at, kernel),
        engine.integrated_risk(CLAW, 80, h, kernel),
    )
    assert np.trapezoid(local.squared_bias, at) == pytest.approx(total.squared_bias[0], rel=1e-6)
    assert np.trapezoid(local.variance, at) == pytest.approx(total.variance[0], rel=1e-6)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "uniform"])
def test_exact_risk_agrees_with_simulation(kernel):
    at, draws = np.linspace(-1.5, 2, 8), 600
    estimates = [
        engine.kde(PEAK_AND_HILL.draw(100, seed), 0.4, kernel)(at) for seed in range(draws)
    ]
    risk = engine.pointwise_risk(PEAK_AND_HILL, 100, 0.4, at, kernel)
    assert (
        np.abs(np.mean(estimates, axis=0) - risk.mean) < 4 * np.sqrt(risk.variance / draws)
    ).all()
    assert_allclose(np.var(estimates, axis=0), risk.variance, rtol=0.2)


def test_the_first_truth_has_its_known_optima():
    best = engine.best_bandwidth(PEAK_AND_HILL, 200)
    assert (round(best.bandwidth, 2), round(best.asymptotic_bandwidth, 2)) == (0.21, 0.19)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_asymptotic_forms_are_the_limits_of_the_exact_ones(kernel):
    local = engine.pointwise_risk(PEAK_AND_HILL, 10**9, 0.004, [-1, 0, 1], kernel)
    assert_allclose(local.asymptotic_bias, local.bias, rtol=1e-3)
    assert_allclose(local.asymptotic_variance, local.variance, rtol=0.01)
    best = engine.best_bandwidth(PEAK_AND_HILL, 10**9, kernel)
    total = engine.integrated_risk(PEAK_AND_HILL, 10**9, best.asymptotic_bandwidth, kernel)
    assert total.amise[0] == pytest.approx(best.amise) == pytest.approx(best.mise, rel=0.02)


@pytest.mark.parametrize("kernel", ["gaussian", "tricube"])
@pytest.mark.parametrize("truth", MARRON_WAND.values(), ids=MARRON_WAND)
def test_the_best_bandwidth_is_the_least_of_all_local_minima(truth, kernel):
    sweep = engine.integrated_risk(truth, 100, np.geomspace(0.005, 8, 150), kernel)
    assert engine.best_bandwidth(truth, 100, kernel).mise <= sweep.mise.min() * (1 + 1e-9)
    grid = truth.grid(300)
    assert np.trapezoid(truth(grid), grid) == pytest.approx(1, abs=2e-3)


def test_marron_and_wands_densities_are_those_of_r():
    """R 4.5.3, nor1mix 1.3.3: sum(dnorMix(seq(-3, 3, 0.125), MW.nm1) * 1:49), and so on."""
    theirs = [
        199.563923,
        247.864562,
        77.0649087,
        199.709717,
        199.957567,
        199.805354,
        199.827054,
        223.672821,
    ]
    theirs += [199.831497, 199.782614, 215.756361, 185.208287, 209.15869, 187.597541, 199.104058]
    ours = [truth(np.linspace(-3, 3, 49)) @ np.arange(1, 50) for truth in MARRON_WAND.values()]
    assert_allclose(ours, theirs, rtol=1e-8)


def test_for_a_normal_truth_the_slopes_are_four_fifths_and_one():
    price = engine.price_of_freedom(STANDARD_NORMAL)
    assert price.slopes == pytest.approx((-0.8, -1), abs=0.012)
    assert price.normal[-1] * price.sizes[-1] == pytest.approx(7 / (16 * np.sqrt(np.pi)), rel=1e-3)
    assert price.catches_up_at is None
    matched = engine.best_bandwidth(STANDARD_NORMAL, round(price.matching_size(1000))).mise
    assert matched == pytest.approx(price.at(1000)[1], rel=0.005)


@pytest.mark.parametrize("truth", [STANDARD_NORMAL, PEAK_AND_HILL, MARRON_WAND["skewed"]])
def test_a_fitted_normals_mise_agrees_with_simulation(truth):
    grid, draws = np.linspace(-7, 7, 281), truth.draw(27 * 4000, seed=5).reshape(-1, 27, 1)
    fits = stats.norm.pdf(grid, draws.mean(axis=1), draws.std(axis=1))
    simulated = np.trapezoid((fits - truth(grid)) ** 2, grid).mean()
    assert engine.price_of_freedom(truth).at(27)[1] == pytest.approx(simulated, rel=0.06)


def test_the_kernel_estimate_catches_up_where_the_curves_cross():
    nearly_normal = engine.NormalMixture.of((1, -0.7, 1), (2, 0.7, 0.9))
    price = engine.price_of_freedom(nearly_normal, "epanechnikov")
    n = price.catches_up_at
    kde, normal = price.at(n)
    assert 20 < n < 5000 and kde == pytest.approx(normal)
    best = engine.best_bandwidth(nearly_normal, round(n), "epanechnikov")
    assert best.mise == pytest.approx(kde, rel=0.01)
    assert price.slopes[1] == pytest.approx(0, abs=0.01)
