import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import KERNELS, summation
from smoothlab.engine.density.bandwidth import RULES
from smoothlab.engine.truths import CLAW, PEAK_AND_HILL

X = PEAK_AND_HILL.draw(150, seed=4)


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_a_kernels_constants_are_its_integrals(kernel):
    def integral(function):
        return quad(function, -kernel.reach, kernel.reach, points=[0])[0]

    assert integral(lambda u: u * u * kernel(u)) == pytest.approx(kernel.variance)
    assert integral(lambda u: kernel(u) ** 2) == pytest.approx(kernel.roughness)
    assert kernel(kernel.reach * 1.001) == 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_tree_equals_the_direct_sum(awkward_x, kernel):
    h = engine.choose_bandwidth(awkward_x, "silverman", kernel).value
    density = engine.kde(awkward_x, h, kernel)
    grid, curve = density.grid[::7], density.curve[::7]
    direct = KERNELS[kernel]((grid[:, None] - awkward_x) / h).mean(axis=1) / h
    assert_allclose(curve, direct, rtol=0, atol=1e-6 * direct.max())


def test_sheather_jones_on_the_tree_equals_the_sum_over_all_pairs(awkward_x, monkeypatch):
    x = awkward_x[-1200:]
    fast = engine.choose_bandwidth(x).value
    monkeypatch.setattr(summation, "EXACT_POINTS", np.inf)
    assert fast == pytest.approx(engine.choose_bandwidth(x).value, rel=1e-4)


def test_the_drawn_curve_holds_all_the_probability(awkward_x):
    density = engine.kde(awkward_x, engine.choose_bandwidth(awkward_x).value)
    assert np.trapezoid(density.curve, density.grid) == pytest.approx(1, abs=2e-3)
    assert density.notices == ()


@pytest.mark.parametrize("rule", RULES)
@given(exponent=st.integers(-8, 8), shift=st.sampled_from([0, 1.76e9]), seed=st.integers(0, 99))
def test_rules_follow_the_units_and_ignore_offset_and_order(rule, exponent, shift, seed):
    unit = 10.0**exponent
    moved = np.random.default_rng(seed).permutation(X + shift) * unit
    expected = engine.choose_bandwidth(X, rule).value * unit
    assert engine.choose_bandwidth(moved, rule).value == pytest.approx(expected, rel=1e-5)


def test_sheather_jones_gives_way_on_a_questionnaire_item():
    item = load("bfi").column("A1").values
    choice = engine.choose_bandwidth(item)
    assert choice.value == engine.choose_bandwidth(item, "silverman").value
    assert [notice.code for notice in choice.notices] == ["no_sheather_jones"]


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


def test_modes_are_the_visible_peaks():
    assert_allclose(engine.kde([0, 0, 10], 1).modes, [0, 10], atol=0.05)
    assert len(engine.kde([0, 1], 1).modes) == 1
    assert len(engine.kde([0, 0.1, 10], 1, "uniform").modes) == 2


def test_bumps_too_narrow_to_draw_are_said_to_be():
    density = engine.kde(PEAK_AND_HILL.draw(2000, 0), 1e-7)
    assert [notice.code for notice in density.notices] == ["too_fine_to_draw"]


def test_rounded_values_give_a_histogram_without_a_comb():
    bins = engine.histogram(np.repeat(np.arange(100), 9))
    assert np.ptp(bins.density[:-1]) == pytest.approx(0, abs=1e-12)
    assert bins.density @ np.diff(bins.edges) == pytest.approx(1)
