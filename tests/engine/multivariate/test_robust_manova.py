"""The robust MANOVA: its error rate, its invariances, and when it is chosen."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothlab import engine
from smoothlab.engine.relations.corrections import tukey_critical_t, tukey_p_values


def sample(sizes, sds, responses=3, seed=0):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(groups), responses))
    return noise * np.array(sds)[groups, None], groups


def test_the_default_keeps_its_level_where_the_classical_test_does_not():
    rejected = []
    for seed in range(300):
        result = engine.manova(*sample([10, 20, 40], [3, 1, 1], seed=seed))
        effect, pairs = result.effects["group"], engine.pairwise_comparisons(result, "group").pairs
        p_values = [
            effect.test.p_value,
            effect.response_tests.p_values[0],
            min(pair.corrected_p_value for pair in pairs),
            min(pair.differences.corrected_p_values[0] for pair in pairs),
            effect.tests["pillai"].p_value,
        ]
        rejected.append(np.less(p_values, 0.05))
    *robust, classical = np.mean(rejected, axis=0)
    assert max(robust) < 0.08 and np.mean(robust) > 0.02 and classical > 0.3


@pytest.mark.parametrize(
    ("sizes", "sds", "is_robust", "reason"),
    [
        ([20, 21], [1, 1], True, "differ in size"),
        ([20, 20], [1, 1], False, "equal in size"),
        ([20, 20], [4, 1], True, "Box’s M"),
        ([3, 4], [4, 1], True, "differ in size"),
        ([1, 1, 2, 2, 3], [1] * 5, False, "too small"),
    ],
)
def test_the_choice_follows_the_sizes_of_the_groups(sizes, sds, is_robust, reason):
    result = engine.manova(*sample(sizes, sds))
    assert result.is_robust == is_robust and reason in result.model.choice.reason
    forced = engine.manova(*sample(sizes, sds), test="classical" if is_robust else "robust")
    assert forced.is_robust != is_robust
    assert forced.effects["group"].tests == result.effects["group"].tests


@pytest.mark.parametrize(
    ("analyse", "sizes", "responses"),
    [(engine.manova, [4, 6, 9], 3), (engine.repeated_measures, [6, 18], 18)],
)
def test_the_default_keeps_its_level_in_small_groups(analyse, sizes, responses):
    sds, rejected = [3] + [1] * (len(sizes) - 1), []
    for seed in range(300):
        term = analyse(*sample(sizes, sds, responses, seed)).effects["group"]
        classical = getattr(term, "multivariate", term).tests["pillai"]
        rejected.append(np.less([term.test.p_value, classical.p_value], 0.05))
    default, classical = np.mean(rejected, axis=0)
    assert 0.01 < default < 0.08 and classical > 0.15


def test_the_robust_test_ignores_units_mixtures_and_the_order_of_rows():
    y, groups = sample([12, 25, 40], [3, 1, 2])
    random = np.random.default_rng(1)
    x, order = random.normal(size=len(y)), random.permutation(len(y))
    mixed = (y @ random.normal(size=(3, 3)) + 1e4) * [1e-8, 1, 1e8]
    first = engine.manova(y, groups, covariates=x)
    second = engine.manova(mixed[order], -groups[order], covariates=1e6 * (x[order] + 100))
    tests = [[*each.terms.values(), each.equal_slopes.overall] for each in (first, second)]
    for one, other in zip(*tests, strict=True):
        assert one.robust.as_dict() == pytest.approx(other.robust.as_dict(), rel=1e-6)


def test_with_two_groups_each_response_has_welchs_test():
    y, groups = sample([8, 30], [3, 1])
    anovas = engine.manova(y, groups).effects["group"].response_tests
    welch = stats.ttest_ind(y[groups == 0], y[groups == 1], equal_var=False)
    assert_allclose([anovas.p_values, anovas.df2], [welch.pvalue, welch.df])


def test_with_equal_sizes_only_the_degrees_of_freedom_change():
    effect = engine.manova(*sample([15] * 4, [3, 1, 1, 2]), test="robust").effects["group"]
    assert_allclose(effect.robust_anovas.f, effect.anovas.f)
    assert (effect.robust_anovas.df2 < effect.anovas.df2).all()


def test_tiny_and_constant_groups_still_get_tests():
    y, groups = sample([1, 2, 12, 14, 30], [1] * 5)
    y[np.isin(groups, [2, 3]), 0] = 5
    result = engine.manova(y, groups)
    assert {"small_groups", "lone_rows"} <= {notice.code for notice in result.notices}
    pairs = {pair.groups: pair for pair in engine.pairwise_comparisons(result, "group").pairs}
    assert pairs["2", "3"].joint.method == "classical" and pairs["2", "4"].joint.method == "robust"
    for pair in pairs.values():
        assert np.isfinite([pair.p_value, *pair.differences.lower, *pair.distance_interval]).all()


@pytest.mark.parametrize(("means", "df"), [(3, 1.0), (4, 7.5), (12, 300.0)])
def test_tukeys_p_values_are_those_of_the_studentised_range(means, df):
    t, dfs = np.array([0.5, 3, 5]), np.full(3, df)
    expected = stats.studentized_range.sf(np.sqrt(2) * t, means, df)
    assert_allclose(tukey_p_values(t, means, dfs), expected, rtol=1e-5)
    assert_allclose(tukey_p_values(tukey_critical_t(0.05, means, dfs), means, dfs), 0.05)


@pytest.mark.parametrize("shift", [1, 40])
def test_the_interval_of_a_distance_inverts_the_noncentral_f(shift):
    y, groups = sample([30, 30], [1, 1])
    result = engine.manova(y + shift * groups[:, None], groups)
    [pair] = engine.pairwise_comparisons(result, "group").pairs
    noncentralities = 15 * np.square(pair.distance_interval)
    assert_allclose(stats.ncf.cdf(pair.f, 3, 56, noncentralities), [0.975, 0.025], atol=1e-3)
