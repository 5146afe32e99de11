"""Trends against known truths and invariants. benchmarks/trend_levels.py has larger simulations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.signal import lfilter

from smoothlab import engine
from smoothlab.datasets import load


def ar1(random, n, rho):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=n + 100))[100:]


def panel(seed, gap=0.0, count=20):
    """Two groups of subjects that fan out. The second pulls away after x = 3."""
    random, ids = np.random.default_rng(seed), np.arange(count).repeat(8)
    x, group = np.tile(np.arange(8.0), count), ids % 2
    own = random.normal(size=count)[ids] + random.normal(size=count)[ids] * x / 4
    y = np.sin(x / 2) + gap * group * (x - 3).clip(0) + own + 0.6 * random.normal(size=len(x))
    return {"x": x, "y": y, "group": group, "subject": ids}


def hill(seed, n=200):
    x = np.linspace(0, 10, n)
    return x, 4 * np.exp(-((x - 4) ** 2) / 4) + 0.5 * np.random.default_rng(seed).normal(size=n)


def test_groups_differ_where_they_really_do_and_the_band_agrees_with_the_test():
    (found,) = engine.trend(**panel(0, gap=1.5)).differences
    ((start, end),) = found.curve.above
    assert found.groups == ("1", "0") and 3 < start < 5.5 and end == 7 and not found.curve.below
    for seed in range(20):
        (found,) = engine.trend(**panel(seed, gap=0.5)).differences
        assert (found.p_value < 0.05) == bool(found.curve.above or found.curve.below)


def test_subjects_that_fan_out_do_not_blur_the_early_difference():
    """Welch's test of diets 4 and 1 has p < 0.0001 on day 6, and all chicks start within 4 g."""
    found = engine.trend(
        "Time", "weight", "Diet", subject="Chick", data=load("chick_weight").frame()
    )
    curve = found.differences[2].curve
    ((start, end),) = curve.above
    assert (
        found.differences[2].groups == ("4", "1") and 0 < start < 6 < end and curve.errors[0] < 1.5
    )


def test_equal_groups_of_subjects_are_seldom_called_different():
    p_values = [engine.trend(**panel(seed)).differences[0].p_value for seed in range(100)]
    assert np.mean(np.less(p_values, 0.05)) <= 0.08


@pytest.mark.parametrize(("sizes", "spread", "curve"), [((100, 15), 3, 2), ((300, 30), 1, 1)])
def test_a_small_group_is_seldom_called_different_from_an_equal_one(sizes, spread, curve):
    """Its curve follows its noise if that is large, and is a line if the true curve is faint."""
    p_values, group = [], np.repeat([0, 1], sizes)
    for random in map(np.random.default_rng, range(50)):
        x = random.uniform(size=len(group)).round(2)
        y = curve * np.sin(5 * x) + random.normal(size=len(x)) * np.where(group, spread, 1)
        p_values.append(engine.trend(x, y, group, period="none").differences[0].p_value)
    assert np.mean(np.less(p_values, 0.05)) <= 0.08


def test_lines_with_unequal_spread_are_compared_as_welch_would():
    x, group = np.append(np.arange(100) % 10, np.arange(10)), np.repeat([0, 1], [100, 10])
    y = np.random.default_rng(0).normal(size=110) * np.where(group, 5, 1)
    (found,) = engine.trend(x, y, group, df=1).differences
    at_zero = [stats.linregress(x[group == k], y[group == k]).intercept_stderr for k in (0, 1)]
    assert found.curve.errors[0] == pytest.approx(np.hypot(*at_zero), rel=0.06)
    assert found.curve.df == pytest.approx(8, abs=0.3)


def test_a_group_with_a_narrow_range_of_x_has_about_the_band_of_its_own_regression():
    random = np.random.default_rng(0)
    x, group = np.linspace(0, 9, 45), np.arange(3).repeat(15)
    y = x + random.normal(size=45)
    fit = engine.trend(x, y, group, noise="constant").fit
    for label, middle in zip(fit.groups, x[7::15], strict=True):
        assert 0.7 < fit.curve(label, middle).errors[0] * np.sqrt(15) < 2


def test_a_short_series_is_tested_for_serial_noise():
    noises = (ar1(np.random.default_rng(seed), 25, 0.6) for seed in range(20))
    kinds = [engine.trend(np.arange(25), y, period="none").fit.additive.noise.kind for y in noises]
    assert kinds.count("serial") >= 14


def test_the_unit_of_the_weights_does_not_choose_the_scale_of_a_season():
    x = np.arange(96.0)
    y = np.exp(x / 40 + np.sin(np.pi * x / 6) / 3 + np.random.default_rng(0).normal(size=96) / 20)
    for unit in (1e-3, 1e3):
        fit = engine.trend(x, y, weights=unit * (1 + x % 2), period=12, noise="constant").fit
        assert fit.additive.distribution.name == "gamma"


def test_predictions_take_numbered_groups_and_refuse_blanks_and_text():
    found = engine.trend(**panel(0))
    assert found.predict(3, 1).fit == found.predict(3, "1").fit
    for at, cause in (([1, np.nan], "has a blank"), (["soon"], "holds text")):
        for predict in (found.predict, found.centiles.curves, found.centiles.prediction_band):
            with pytest.raises(engine.Refusal, match=cause):
                predict(at, "1")


def test_with_straight_lines_the_change_is_the_t_test_of_the_slope():
    x = np.linspace(0, 1, 25)
    y = x + np.random.default_rng(0).normal(size=25)
    slope, line = engine.trend(x, y, df=1).change().slope, stats.linregress(x, y)
    assert_allclose(
        [slope.linear, slope.errors],
        np.outer([line.slope, line.stderr], x[:1] + np.ones(len(slope.at))),
        rtol=0.01,
    )
    assert slope.p_value == pytest.approx(line.pvalue, rel=0.1)


def test_a_flat_series_with_serial_noise_is_seldom_called_rising_or_falling():
    noises = (ar1(np.random.default_rng(seed), 100, 0.6) for seed in range(50))
    changes = [engine.trend(np.arange(100), y, period="none").change() for y in noises]
    assert np.mean([bool(each.rising or each.falling) for each in changes]) <= 0.08


def test_each_group_has_its_own_serial_noise():
    """Series that were taken to share their noise would give a far too narrow difference."""
    random, x = np.random.default_rng(0), np.tile(np.arange(300), 2)
    y = np.append(ar1(random, 300, 0.7), ar1(random, 300, 0.7))
    found = engine.trend(x, y, np.repeat(["a", "b"], 300), period="none", df=1)
    assert found.fit.additive.noise.correlation == pytest.approx(0.7, abs=0.08)
    assert found.differences[0].curve.errors.min() == pytest.approx(
        np.sqrt(2 * 17 / 3 / 300), rel=0.25
    )


def test_the_intervals_of_a_peak_and_of_a_crossing_hold_the_truth():
    peaks, crossings, half = [], [], 4 - 2 * np.sqrt(np.log(2))
    for seed in range(30):
        found = engine.trend(*hill(seed), period="none", noise="constant")
        (turn,), (up, down) = found.change().turning_points, found.fit.reaching(2)
        assert turn.is_peak and up.is_rising and not down.is_rising and turn.upper - turn.lower < 1
        peaks.append(turn.lower <= 4 <= turn.upper)
        crossings.append(up.lower <= half <= up.upper)
    assert np.mean(peaks) >= 0.9 and np.mean(crossings) >= 0.9
    assert found.predict(up.x).fit == pytest.approx(2, abs=0.002) and not found.fit.reaching(9)


def test_results_do_not_depend_on_units_or_the_order_of_rows():
    data, order = panel(0, gap=1), np.random.default_rng(0).permutation(160)
    moved = {name: values[order] for name, values in data.items()}
    moved |= {"x": 1.7e9 + 3600 * moved["x"], "y": 5e4 + moved["y"] / 100}
    plain, other = (engine.trend(**each).differences[0] for each in (data, moved))
    assert other.p_value == pytest.approx(plain.p_value, rel=0.01)
    assert_allclose((np.array(other.curve.above) - 1.7e9) / 3600, plain.curve.above, atol=0.01)


@pytest.mark.parametrize("period", [1, 7, 365.25])
@pytest.mark.parametrize("times", ["even", "gaps", "uneven"])
def test_a_day_a_week_and_a_year_are_found(period, times):
    random = np.random.default_rng(0)
    days = np.arange(400) * {1: 1 / 24, 7: 1, 365.25: 7}[period]
    if times == "uneven":
        days = np.sort(random.uniform(0, days[-1], 400))
    if times == "gaps":
        days = days[(random.random(400) < 0.8) & (np.abs(np.arange(400) - 150) > 40)]
    season = np.exp(np.sin(2 * np.pi * days / period))
    y = season + days / days[-1] + 0.5 * ar1(random, len(days), 0.5)
    dates = np.datetime64("2020-01-01") + (days * 86400).astype("timedelta64[s]")
    fit = engine.trend(dates, y).fit
    assert fit.periods == [period]
    assert np.corrcoef(fit.parts().season, season)[0, 1] > 0.97
    assert_allclose(sum(vars(fit.parts()).values()), y)


def test_several_seasons_and_an_unusual_period_are_found():
    random, hours = np.random.default_rng(0), np.arange(24 * 7 * 6)
    y = (
        2 * np.sin(2 * np.pi * hours / 24)
        + (hours % 168 > 120)
        + random.normal(size=len(hours)) / 2
    )
    assert engine.find_periods(hours / 24, y, is_date=True) == [1, 7]
    x = np.arange(300.0)
    (period,) = engine.find_periods(x, np.sin(2 * np.pi * x / 17.3) + ar1(random, 300, 0.4))
    assert period == pytest.approx(17.3, abs=0.25)


def test_a_season_is_seldom_found_where_there_is_none():
    x, streams = np.arange(150.0), map(np.random.default_rng, range(60))
    found = [engine.find_periods(x, np.sin(x / 40) + ar1(random, 150, 0.6)) for random in streams]
    assert np.mean(list(map(bool, found))) <= 0.05


@pytest.mark.parametrize(("name", "family"), [("nottem", "gaussian"), ("air_passengers", "gamma")])
def test_only_a_growing_season_is_put_on_the_log_scale(name, family):
    frame = load(name).frame()
    fit = engine.trend(*frame.columns[:2], data=frame).fit
    assert (fit.periods, fit.additive.distribution.name) == ([365.25], family)
    assert fit.additive.explained > 0.9


def test_centiles_of_skewed_data_hold_their_shares_and_do_not_cross():
    """The skewness changes along x, so that one shape for all x would not do."""
    random, shares, inside = np.random.default_rng(0), [], []
    at = np.linspace(0.02, 0.98, 60)
    truth = stats.gamma(1.5 + 8 * at, scale=np.exp(np.sin(3 * at)))
    for _ in range(15):
        x = random.uniform(size=500)
        y = random.gamma(1.5 + 8 * x, np.exp(np.sin(3 * x)))
        centiles = engine.trend(x, y, period="none").centiles
        curves = centiles.curves(at)
        assert (np.diff([*curves.values()], axis=0) >= 0).all() and curves[2.5].min() >= 0
        assert ((centiles.of_observations < 5) != (y < centiles.curves(x)[5])).sum() <= 3
        shares.append([truth.cdf(curves[each]).reshape(3, -1).mean(axis=1) for each in (5, 95)])
        inside.append(np.diff(truth.cdf(centiles.prediction_band(at)), axis=0).mean())
    assert_allclose(np.mean(shares, axis=0), [[0.05] * 3, [0.95] * 3], atol=0.02)
    assert np.mean(inside) == pytest.approx(0.95, abs=0.015)


def test_with_few_observations_the_prediction_band_is_that_of_a_regression():
    x = np.arange(15.0)
    y = x - 5 + np.random.default_rng(0).normal(size=15)
    line, at = stats.linregress(x, y), np.array([7.0, 20])
    sd = np.sqrt(((y - line.intercept - line.slope * x) ** 2).sum() / 13)
    reach = stats.t.ppf(0.975, 13) * sd * np.sqrt(1 + 1 / 15 + (at - 7) ** 2 / 280)
    found = engine.trend(x, y, df=1).centiles.prediction_band(at)
    assert_allclose(found, line.intercept + line.slope * at + [-reach, reach], atol=0.01)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"period": 9}, "shorter than the range"),
        ({"period": 1}, "fewer than 3 different points"),
        ({"period": "yearly"}, "auto, none or a number"),
        ({"period": None}, "auto, none or a number"),
        ({"group": np.tile([0, 1, 1, 1, 1, 1, 1, 1], 20)}, "only one where"),
        ({"weights": np.arange(160) - 1.0}, "holds -1 in row 1"),
        ({"trials": np.full(160, 2)}, "number of successes"),
        ({"exposure": np.ones(160)}, "counts or amounts"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(changes, cause):
    with pytest.raises(engine.Refusal, match=cause):
        engine.trend(**panel(0) | changes)
