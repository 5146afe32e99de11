"""Bounds and the log scale: what is chosen, and that the estimates and the rules honour it."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Support

SKEWED = np.loadtxt(Path(__file__).parents[2] / "inputs/skewed.csv", skiprows=1)
OZONE = load("airquality").column("Ozone").values
INF = np.inf


def drawn(distribution, n=400, seed=0):
    return distribution.rvs(n, random_state=np.random.default_rng(seed))


def by_default(x):
    support = engine.choose_support(x)
    return engine.kde(x, engine.choose_bandwidth(x, support=support).value, support=support)


def area(density):
    return np.trapezoid(density.curve, density.grid)


@pytest.mark.parametrize(
    ("values", "name", "bounds"),
    [
        ([-1, 2, 3], "x", (-INF, INF)),
        ([0, 2, 300], "x", (0, INF)),
        ([0.1, 0.5, 1], "x", (0, 1)),
        ([43, 70, 96], "waiting", (0, INF)),
        ([43, 70, 96], "Turnout (%)", (0, 100)),
        ([43, 70, 96], "pct_urban", (0, 100)),
        ([43, 70, 106], "percent of target", (0, INF)),
        ([43, 96, 99, 100], "x", (0, 100)),
    ],
)
def test_natural_bounds(values, name, bounds):
    assert engine.natural_bounds(engine.Sample(values, name=name)) == Support(*bounds)


def test_a_column_far_from_its_bound_is_estimated_as_without_one():
    waiting = load("faithful").column("waiting").values
    density = by_default(waiting)
    assert density.bandwidth == pytest.approx(2.4968, abs=1e-4)  # R's bw.SJ
    assert_allclose(density.curve, engine.kde(waiting, density.bandwidth).curve, rtol=1e-12)
    assert density.bounds_reached == []


def test_the_skewed_file_has_one_peak_and_an_area_of_one():
    density = by_default(SKEWED)
    assert len(density.modes) == 1 and 1 < density.modes[0] < 10
    assert density.grid[0] == 0 and density([-1e-9]) == 0
    assert area(density) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "truth", [stats.lognorm(1), stats.lognorm(1.6), stats.expon(), stats.lomax(2)]
)
def test_a_log_scale_is_nearer_to_a_skewed_truth_and_finds_its_one_peak(truth):
    at, errors, peaks = truth.ppf(np.linspace(0.002, 0.998, 200)), [], []
    for seed in range(8):
        x = drawn(truth, seed=seed)
        log, linear = by_default(x), engine.kde(x, engine.choose_bandwidth(x).value, lower=0)
        errors.append([np.abs(each(at) / truth.pdf(at) - 1).mean() for each in (log, linear)])
        peaks.append(len(log.modes))
    of_log, of_linear = np.mean(errors, axis=0)
    assert of_log < 0.85 * of_linear and peaks.count(1) >= 7


@pytest.mark.parametrize(
    "x",
    [
        drawn(stats.norm(50, 5)),
        load("faithful").column("eruptions").values,
        np.append(drawn(stats.norm(), 360), drawn(stats.norm(8), 40)),
        drawn(stats.poisson(1.5)),
        np.append(drawn(stats.uniform(0, 10), 70), drawn(stats.uniform(95, 5), 30)),
        np.array([1.0, 2, 3, 4, 90]),
    ],
    ids=["symmetric", "eruptions", "small cluster", "small counts", "two ends", "tiny"],
)
def test_other_columns_keep_a_linear_scale(x):
    assert engine.choose_support(x).log is None


@pytest.mark.parametrize("odd", [[0.0], [1e-9], [0.0] * 200], ids=["zero", "nearly", "heap"])
def test_zeros_have_a_place_on_the_log_scale(odd):
    x = drawn(stats.lognorm(1))
    density, share = by_default(np.append(x, odd)), len(x) / (len(x) + len(odd))
    assert density.log.origin == 0 and area(density) == pytest.approx(1, abs=1e-3)
    assert_allclose(density([0.5, 1, 3]), share * by_default(x)([0.5, 1, 3]), rtol=0.03)
    assert len(odd) > 1 or density.curve.max() < 1


def test_skew_towards_an_upper_bound_is_the_mirror_image():
    shares = drawn(stats.beta(0.8, 12))
    rising, falling = by_default(1 - shares), by_default(shares)
    assert (falling.log.origin, rising.log.origin) == (0, 1)
    assert_allclose(rising(1 - falling.grid), falling.curve, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize(("sign", "offset"), [(1, -50), (1, 1990), (-1, 0)])
def test_a_long_tail_gets_a_log_scale_without_a_bound_too(sign, offset):
    density, at = by_default(sign * SKEWED + offset), np.quantile(SKEWED, [0.25, 0.5, 0.75, 0.9])
    assert len(density.modes) == 1 and area(density) == pytest.approx(1, abs=1e-3)
    assert_allclose(density(sign * at + offset), by_default(SKEWED)(at), rtol=0.05)


def test_the_default_does_not_depend_on_the_units():
    plain, scaled = by_default(SKEWED), by_default(1000 * SKEWED)
    assert_allclose(1000 * scaled(1000 * plain.grid), plain.curve, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("kernel", ["gaussian", "biweight"])
def test_on_a_log_scale_h_is_the_width_of_a_bump_at_the_median(kernel):
    support = engine.choose_support(SKEWED)
    middle, shape = support.log.median, engine.KERNELS[kernel]
    density = engine.kde([middle, 3000], 5, kernel, support=support)
    assert density(middle) == pytest.approx(shape(0) / 5 / 2)
    at, heights = density.kernel_curves(400)
    assert_allclose(np.trapezoid(heights, at), 0.5, rtol=1e-3)


@pytest.mark.parametrize("bounds", [Support(0), Support(0, 1)])
@pytest.mark.parametrize("h", [0.001, 0.05, 0.7])
def test_criteria_are_those_of_the_reflected_estimate(bounds, h):
    x = np.append(drawn(stats.beta(1, 2), 60), 0)
    shifts = 2.0 * np.arange(-4, 5) if bounds.upper == 1 else np.zeros(1)
    images = np.concatenate([x + shifts[:, None], shifts[:, None] - x])
    logs = np.logaddexp.reduce(stats.norm.logpdf(x[:, None, None], images, h), axis=1)
    np.fill_diagonal(logs, -INF)
    left_out = np.logaddexp.reduce(logs, axis=1) - np.log(len(x) - 1)
    at = np.linspace(0, min(bounds.upper, 1 + 6 * h), 8001)
    square = np.trapezoid(engine.kde(x, h, support=bounds)(at) ** 2, at)
    assert engine.cv_scores(x, "likelihood", h, support=bounds) == pytest.approx(left_out.sum())
    least_squares = engine.cv_scores(x, "least-squares", h, support=bounds)
    assert least_squares == pytest.approx(square - 2 * np.exp(left_out).mean(), rel=1e-4)


def test_a_bound_is_not_mistaken_for_curvature():
    """A half-normal, reflected, is a normal. It needs the bandwidth of twice as many rows."""
    x, best = drawn(stats.halfnorm(), 2000), 1.06 * 4000**-0.2
    assert engine.choose_bandwidth(x).value < 0.5 * best
    assert engine.choose_bandwidth(x, support=Support(0)).value == pytest.approx(best, rel=0.15)


@pytest.mark.parametrize("rule", engine.RULES)
def test_every_rule_draws_a_uniform_share_flat(rule):
    x = drawn(stats.uniform(), 3000)
    choice = engine.choose_bandwidth(x, rule, support=Support(0, 1))
    assert choice.rule == rule and "pulled_up" not in [each.code for each in choice.notices]
    assert_allclose(engine.kde(x, choice.value, lower=0, upper=1).curve, 1, atol=0.15)


def test_held_out_scores_are_log_densities_in_the_units_of_the_column():
    support = engine.choose_support(OZONE)
    held_out = engine.HeldOut.folds(OZONE, support=support)
    logs = [np.log(engine.kde(s.training, 9, support=support)(s.tested)) for s in held_out.splits]
    assert held_out.score(9.0) == pytest.approx(np.concatenate(logs).mean())


def test_likelihood_cv_and_the_held_out_score_agree_beside_outliers():
    sample = engine.Sample(load("california_housing").column("AveOccup").values)
    h, held_out = (
        engine.choose_bandwidth(sample, "likelihood-cv").value,
        engine.HeldOut.folds(sample),
    )
    assert held_out.score(h) > max(held_out.score(h / 1.5), held_out.score(h * 1.5))


def test_a_log_scale_that_is_asked_for_starts_at_the_lower_bound_or_the_least_value():
    assert engine.choose_support([-1, 2, 3], "log").log.origin == -1
    assert engine.choose_support([-1, 2, 3], "log", lower=-2).log.origin == -2


def test_a_long_tail_that_a_bound_stops_gets_a_log_scale_too():
    shortfall = np.random.default_rng(0).lognormal(2.5, 2, 2000)
    support = engine.choose_support(397 - shortfall[shortfall < 397][:500])
    assert support.log and support.log.origin > 390
