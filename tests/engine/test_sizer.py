"""The SiZer maps: their scores against direct sums, their level on noise, and real tables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from scipy.stats import linregress, norm, ttest_1samp

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.results import SizerMap

X, SUBJECTS = np.linspace(0, 1, 120), np.arange(120) // 6
ERUPTIONS = load("faithful").column("eruptions").values


def significant_modes(x, bandwidth="sheather-jones", **options):
    density = engine.kde(x, bandwidth, **options)
    sizer = engine.density_sizer(density.sample, **options)
    return sizer.significant_modes(density.modes, density(density.modes), density.bandwidth)


def false_rates(maps):
    """The share of tested rows with some colour, and that of maps with some after correction."""
    rows = [
        bool(each.directions(row))
        for each in maps
        for row in np.flatnonzero(np.isfinite(each.scores).any(axis=1))
    ]
    whole = [(abs(each.tested(correction="map").verdicts) == 1).any() for each in maps]
    return np.mean(rows), np.mean(whole)


@pytest.mark.parametrize("lower", [-np.inf, 1.5])
def test_a_density_score_is_the_t_statistic_of_the_kernel_slopes(lower):
    sizer = engine.density_sizer(ERUPTIONS, support=engine.Support(lower))
    images = [ERUPTIONS, 2 * lower - ERUPTIONS] if lower > 0 else [ERUPTIONS]
    for row in (14, 20):
        h, at = sizer.bandwidths[row], sizer.x[:, None]
        slopes = sum((image - at) * norm.pdf(image, at, h) for image in images)
        is_tested = np.isfinite(sizer.scores[row])
        expected = ttest_1samp(slopes, 0, axis=1).statistic
        assert is_tested.mean() > 0.7
        assert_allclose(sizer.scores[row, is_tested], expected[is_tested], rtol=0.02, atol=0.04)


def test_the_thresholds_are_hannig_and_marrons():
    sizer = engine.density_sizer(np.random.default_rng(0).random(100_000))
    columns = len(sizer.x)
    step = np.ptp(sizer.edges) / columns
    theta = 2 * norm.cdf(np.sqrt(3 * np.log(columns)) * step / (2 * sizer.bandwidths)) - 1
    assert_allclose(sizer.thresholds, norm.ppf(0.975 ** (1 / (theta * columns))), rtol=0.025)
    whole = norm.ppf(0.975 ** (1 / (theta.sum() * columns)))
    assert_allclose(sizer.tested(correction="map").thresholds, whole, rtol=0.025)
    assert_allclose(sizer.tested(0.99, "none").thresholds, 2.576, rtol=1e-3)


def test_on_a_log_scale_the_slopes_are_those_of_the_curve_that_is_drawn():
    x = np.random.default_rng(0).lognormal(size=5000)
    support = engine.choose_support(x)
    sizer = engine.density_sizer(x, support=support)
    density = engine.kde(x, sizer.bandwidths[16], support=support)
    [(low, high)] = sizer.peaks(16)
    assert support.log and low < density.modes[0] < high < 0.7


def test_equal_weights_and_units_do_not_change_the_map():
    plain = engine.density_sizer(ERUPTIONS, support=engine.Support())
    sample = engine.Sample(1e9 + 60 * ERUPTIONS, np.full(272, 7.0))
    assert_array_equal(engine.density_sizer(sample).verdicts, plain.verdicts)


def test_a_uniform_density_is_rarely_coloured():
    random = np.random.default_rng(0)
    row, whole = false_rates([engine.density_sizer(random.random(500)) for _ in range(80)])
    assert 0.005 < row < 0.06 and whole <= 0.05


def test_real_peaks_are_significant_and_chance_ones_are_not():
    assert_allclose(significant_modes(ERUPTIONS), [1.9, 4.45], atol=0.05)
    assert len(significant_modes(ERUPTIONS, 0.02)) == 2
    assert len(significant_modes(ERUPTIONS, 1.0)) == 1
    assert len(significant_modes(load("faithful").column("waiting").values)) == 2
    claw = engine.MARRON_WAND["claw"].draw(5000, seed=1)
    assert_allclose(significant_modes(claw, 0.06), [-1, -0.5, 0, 0.5, 1], atol=0.05)


def test_peaks_on_the_bounds_count():
    x = np.random.default_rng(0).beta(0.7, 0.7, 2000)
    assert_allclose(significant_modes(x), [0, 1], atol=0.03)


def test_rounding_and_a_count_of_zero_make_no_significant_peaks():
    random = np.random.default_rng(0)
    assert len(significant_modes(random.normal(0, 3, 200_000).round(), 0.2)) == 1
    counts = np.repeat(np.arange(6.0), [2000, 2200, 3000, 2000, 700, 100])
    assert len(engine.kde(counts).modes) == 2 and len(significant_modes(counts)) == 1


def test_a_regression_score_is_the_t_statistic_of_a_line_that_fills_the_window():
    y = 2 * X + np.random.default_rng(0).choice([-1, 1], 120)
    model = engine.choose_model(X, y, noise="constant")
    sizer = engine.regression_sizer(model, engine.LocalPolynomial(kernel="uniform"))
    line = linregress(X, y)
    assert_allclose(sizer.scores[-1], line.slope / line.stderr, rtol=0.03)


NOISES = {
    "independent": lambda random: random.normal(size=120),
    "heavy tails": lambda random: random.standard_t(2, 120),
    "serial": lambda random: lfilter([1], [1, -0.6], random.normal(size=120)),
    "subjects": lambda random: random.normal(size=20)[SUBJECTS] + random.normal(0, 0.5, 120),
    "counts": lambda random: random.poisson(1.5, 120).astype(float),
}


@pytest.mark.parametrize("kind", NOISES)
def test_a_flat_curve_is_rarely_coloured(kind):
    random = np.random.default_rng(0)
    told = {"serial": {"noise": "serial"}, "subjects": {"subjects": {"id": SUBJECTS}}}.get(kind, {})
    models = [engine.choose_model(X, NOISES[kind](random), **told) for _ in range(40)]
    row, whole = false_rates([engine.regression_sizer(each, engine.Loess()) for each in models])
    assert row < 0.06 and whole <= 0.075


@pytest.mark.parametrize("kind", ["serial", "subjects"])
def test_it_would_be_coloured_often_if_the_dependence_were_ignored(kind):
    random = np.random.default_rng(0)
    models = [engine.choose_model(X, NOISES[kind](random), noise="constant") for _ in range(10)]
    assert false_rates([engine.regression_sizer(each, engine.Loess()) for each in models])[0] > 0.2


@pytest.mark.parametrize(
    "smoother", [engine.Loess(), engine.LocalPolynomial(degree=3), engine.NearestNeighbours()]
)
def test_a_step_without_noise_rises_and_never_falls(smoother):
    sizer = engine.regression_sizer(engine.choose_model(X, 5.5 + (X > 0.5), "gaussian"), smoother)
    assert (sizer.verdicts == 1).any() and not (sizer.verdicts == -1).any()


def test_a_regression_on_five_observations_is_refused():
    with pytest.raises(engine.Refusal, match="more than 5 observations"):
        engine.regression_sizer(engine.choose_model(X[:5], [1.5, 3, 2, 5, 4]), engine.Loess())


def test_turns_and_ranges_are_read_from_a_row():
    scores = np.array([[9, 9, 0, -9, np.nan, -9, 9, 0], [0, 0, 0, 0, 0, 0, 0, 0]])
    edges = np.arange(9.0)
    sizer = SizerMap(edges, edges[1:] - 0.5, np.array([1.0, 2]), scores, np.zeros((2, 8)), np.inf)
    assert sizer.ranges(0, -1).tolist() == [[3, 4], [5, 6]] and sizer.directions(0) == [1, -1, 1]
    assert sizer.peaks(0).tolist() == [[1.5, 3.5]] and sizer.valleys(0).tolist() == [[5.5, 6.5]]
    assert sizer.significant_modes([1, 2, 7], [3, 4, 1], 1).tolist() == [2, 7]
    assert sizer.significant_modes([2], [4], 2).tolist() == [] and sizer.richest_row == 0
    with pytest.raises(engine.Refusal, match="correction must be"):
        sizer.tested(correction="bonferroni")
