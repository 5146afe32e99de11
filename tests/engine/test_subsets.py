"""How a subset differs from the rest."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothlab import engine


@pytest.mark.parametrize("decimals", [0, 6])
@pytest.mark.parametrize("shift", [-1.5, 0, 0.4])
def test_the_distance_of_numbers_is_kolmogorov_and_smirnovs(shift, decimals):
    random = np.random.default_rng(3)
    is_member = random.random(400) < 0.2
    values = (random.normal(size=400) + shift * is_member).round(decimals)
    values[::17] = np.nan
    [found] = engine.compare_subset(is_member, {"v": values})
    subset, rest = (values[side & ~np.isnan(values)] for side in (is_member, ~is_member))
    assert found.distance == pytest.approx(stats.ks_2samp(subset, rest).statistic)
    meets = np.greater_equal if found.is_higher else np.less_equal
    assert_allclose(found.shares, [meets(part, found.threshold).mean() for part in (subset, rest)])
    assert found.counts == (len(subset), len(rest))
    assert_allclose(found.means, [subset.mean(), rest.mean()])
    assert_allclose(found.distributions.sum(axis=1), 1)
    assert not shift or found.is_higher == (shift > 0)


def test_the_distance_of_categories_is_the_total_variation():
    codes = [0, 0, 0, 2, 2, -1, 0, 1, 1, 1]
    [found] = engine.compare_subset(np.arange(10) < 6, {}, {"g": codes})
    assert_allclose(found.distributions, [[0.6, 0, 0.4], [0.25, 0.75, 0]])
    assert found.commoner.tolist() == [2, 0]
    assert found.shares == pytest.approx((1, 0.25))
    assert found.distance == pytest.approx((0.35 + 0.75 + 0.4) / 2)


def test_both_kinds_of_variable_share_one_scale_that_units_do_not_change():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 300))
    is_member, sign = x + noise > 0.5, (noise > 0).astype(int)
    numbers = {"idle": random.normal(size=300), "x": x, "exp": 1e6 - np.exp(x), "sign": sign}
    found = engine.compare_subset(is_member, numbers, {"coded": sign})
    distances = {each.name: each.distance for each in found}
    assert distances["x"] == pytest.approx(distances["exp"])
    assert distances["sign"] == pytest.approx(distances["coded"])
    assert found[-1].name == "idle" and np.all(np.diff([*distances.values()]) < 1e-12)


def test_whole_numbers_get_a_bin_each_and_an_outlier_does_not_flatten_the_bins():
    answers = np.tile([1, 2, 3, 4, 5], 8)
    [found] = engine.compare_subset(answers == 5, {"item": answers})
    assert_allclose(found.distributions, [[0, 0, 0, 0, 1], [0.25, 0.25, 0.25, 0.25, 0]])
    values = np.append(np.linspace(0, 1, 99), 1e9)
    assert engine.compare_subset(values < 0.5, {"v": values})[0].ends == (0, 1)


def test_what_cannot_be_compared():
    numbers = {"empty": [np.nan, 1, 2], "constant": [0.5, 0.5, 0.5]}
    [found] = engine.compare_subset([True, False, False], numbers, {"g": [0, -1, -1]})
    assert (found.name, found.distance) == ("constant", 0)
    with pytest.raises(engine.Refusal, match="one outside"):
        engine.compare_subset([True, True], {"v": [1, 2]})
    with pytest.raises(engine.Refusal, match="one value for each"):
        engine.compare_subset([True, False], {"v": [1, 2, 3]})
