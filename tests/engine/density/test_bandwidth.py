import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import RULES
from smoothlab.engine.gaussian import bumps
from smoothlab.engine.truths import PEAK_AND_HILL, STANDARD_NORMAL

X = PEAK_AND_HILL.draw(150, seed=4)
FROM_PAIRS = [rule for rule in RULES if "sheather" in rule or "cv" in rule]


def codes(choice):
    return [notice.code for notice in choice.notices]


@pytest.mark.parametrize("rule", RULES)
@given(exponent=st.integers(-8, 8), shift=st.sampled_from([0, 1.76e9]), seed=st.integers(0, 99))
def test_rules_follow_the_units_and_ignore_offset_and_order(rule, exponent, shift, seed):
    unit = 10.0**exponent
    moved = np.random.default_rng(seed).permutation(X + shift) * unit
    expected = engine.choose_bandwidth(X, rule).value * unit
    assert engine.choose_bandwidth(moved, rule).value == pytest.approx(expected, rel=1e-5)


def test_cross_validation_gives_way_to_silverman_on_a_few_tied_values():
    tied = X[:40].repeat(5)
    choice = engine.choose_bandwidth(tied, "least-squares-cv")
    assert choice.value == engine.choose_bandwidth(tied, "silverman").value
    assert codes(choice) == ["no_least_squares_cv"]


@pytest.mark.parametrize("rule", FROM_PAIRS)
def test_a_binned_rule_equals_the_sum_over_all_pairs(awkward_x, rule, monkeypatch):
    x = awkward_x[-700:]
    fast = engine.choose_bandwidth(x, rule).value
    monkeypatch.setattr(bumps, "EXACT_POINTS", np.inf)
    assert fast == pytest.approx(engine.choose_bandwidth(x, rule).value, rel=1e-4)


@pytest.mark.parametrize("rule", FROM_PAIRS)
def test_a_quick_sample_chooses_as_an_exact_one_does(rule):
    quick = engine.choose_bandwidth(engine.Sample(X, quick=True), rule).value
    assert quick == pytest.approx(engine.choose_bandwidth(X, rule).value, rel=1e-3)


def test_pooling_many_rows_leaves_the_likelihood_where_it_was(monkeypatch):
    x = np.random.default_rng(0).lognormal(0, 0.5, 60_000)
    pooled = engine.cross_validate(x, "likelihood")
    monkeypatch.setattr(engine.density.cross_validation, "_MOST_UNPOOLED", np.inf)
    assert pooled.best == pytest.approx(engine.cross_validate(x, "likelihood").best, rel=2e-3)


def test_weighted_criteria_equal_real_refits():
    x, weights, h = X[:40].round(1), np.random.default_rng(0).uniform(0.01, 5, 40), 0.3
    left_out = np.array(
        [
            engine.kde(engine.Sample(np.delete(x, i), np.delete(weights, i)), h)(x[i])[0]
            for i in range(40)
        ]
    )
    sample, grid = engine.Sample(x, weights), np.linspace(-6, 6, 2001)
    likelihood = 40 * np.average(np.log(left_out), weights=weights)
    assert engine.cv_scores(sample, "likelihood", h) == pytest.approx([likelihood])
    square = np.trapezoid(engine.kde(sample, h)(grid) ** 2, grid)
    between = np.average(left_out, weights=weights * (weights.sum() - weights))
    assert engine.cv_scores(sample, "least-squares", h) == pytest.approx([square - 2 * between])


@pytest.mark.parametrize("rule", RULES)
def test_weights_count_only_against_each_other(rule):
    def chosen(weights, order=slice(None)):
        return engine.choose_bandwidth(engine.Sample(X.round(2)[order], weights[order]), rule).value

    weights = np.random.default_rng(0).uniform(1, 4, len(X))
    assert chosen(weights * 1e6, slice(None, None, -1)) == pytest.approx(chosen(weights), rel=1e-5)
    plain = engine.choose_bandwidth(X.round(2), rule).value
    assert chosen(1 + 1e-9 * weights) == pytest.approx(plain, rel=1e-5)


def test_the_weighted_normal_reference_is_scipys():
    weights = np.random.default_rng(0).lognormal(size=len(X))
    theirs = np.sqrt(stats.gaussian_kde(X, weights=weights).covariance[0, 0])
    ours = engine.choose_bandwidth(engine.Sample(X, weights), "normal-reference").value
    assert ours == pytest.approx(1.06 * theirs)


def test_a_lone_row_has_no_neighbour_whatever_the_weights_units():
    x = np.append(STANDARD_NORMAL.draw(25_000, seed=0), 11)
    found = [
        engine.cross_validate(engine.Sample(x, np.full(len(x), w)), "likelihood").best
        for w in (1, 0.21)
    ]
    assert not len(engine.Sample(x).extent.outliers)
    assert found[0] > engine.cross_validate(x[:-1], "likelihood").best
    assert found[1] == pytest.approx(found[0])


def test_a_value_with_most_of_the_weight_is_the_median():
    sample = engine.Sample(np.repeat([1, 2, 3, 4, 5], 20), np.repeat([30, 10, 5, 3, 2], 20))
    assert engine.normal_quantiles(sample).median == 1


@pytest.mark.parametrize("rule", FROM_PAIRS)
def test_a_rule_merges_the_answers_to_a_questionnaire_item(rule):
    item = load("bfi").column("A1").values
    choice = engine.choose_bandwidth(item, rule)
    assert choice.value == 0.6 and codes(choice) == ["raised"]


@pytest.mark.parametrize("rule", FROM_PAIRS)
def test_a_heap_does_not_roughen_the_rest(rule):
    choice = engine.choose_bandwidth(np.append(X, np.zeros(120)), rule)
    assert choice.value == engine.choose_bandwidth(X, rule).value
    assert codes(choice) == ["heap"]
    many = STANDARD_NORMAL.draw(5000, seed=0)
    heaped = np.append(many, np.repeat([-1, 0, 0.5, 1, 2], 150))
    assert engine.choose_bandwidth(heaped, rule).value == engine.choose_bandwidth(many, rule).value


def test_an_isolated_value_sways_the_likelihood_which_says_so():
    isolated = np.append(X[:60], [-8, 8])
    assert codes(engine.choose_bandwidth(isolated, "likelihood-cv")) == ["pulled_up"]


@pytest.mark.parametrize("rule", FROM_PAIRS)
def test_whole_numbers_do_not_make_a_peak_each(rule):
    scores = np.random.default_rng(0).binomial(10, 0.6, 20_000)
    choice = engine.choose_bandwidth(scores, rule)
    density = engine.kde(scores, choice.value)
    assert len(density.modes) == 1 and codes(choice) == ["raised"] and not density.notices
    assert_allclose(density(np.arange(11)), stats.binom.pmf(np.arange(11), 10, 0.6), atol=0.02)


def test_a_far_value_sways_no_rule_that_works_on_pairs():
    far = np.append(X, 9999)
    for rule in ("sheather-jones", "likelihood-cv", "least-squares-cv"):
        nearer = engine.choose_bandwidth(np.append(X, 30), rule).value
        assert engine.choose_bandwidth(far, rule).value == pytest.approx(nearer, rel=1e-4)


def test_held_out_scores_survive_a_row_far_from_all_others():
    fresh = np.array([0.0, 500.0])
    expected = logsumexp(stats.norm.logpdf(fresh[:, None], X, 0.2), axis=1) - np.log(len(X))
    assert engine.HeldOut.on(X, fresh).score(0.2) == pytest.approx(expected.mean())


def test_folds_score_every_row_once_in_any_order_and_near_the_entropy():
    x = STANDARD_NORMAL.draw(3000, seed=0)
    folds, entropy = engine.HeldOut.folds(x), stats.norm.entropy()
    assert np.array_equal(np.sort(np.concatenate([s.tested for s in folds.splits])), np.sort(x))
    assert folds.score("silverman") == pytest.approx(
        engine.HeldOut.folds(x[::-1]).score("silverman")
    )
    assert folds.normal_score() > folds.score("silverman") > folds.score(0.01)
    assert folds.normal_score() == pytest.approx(-entropy, abs=0.04)


def test_over_repeated_samples_cross_validation_scatters_more_than_the_plug_in():
    scatter = engine.rule_scatter(PEAK_AND_HILL, 200, 20, seed=1)
    lower, median, upper = (dict(zip(RULES, row, strict=True)) for row in scatter.quartiles)
    assert (
        upper["least-squares-cv"] - lower["least-squares-cv"]
        > upper["sheather-jones"] - lower["sheather-jones"]
    )
    assert median["normal-reference"] > 0.38 > 0.3 > median["sheather-jones"] > 0.21
    third = engine.choose_bandwidth(PEAK_AND_HILL.draw(200, 1, repeat=3)).value
    assert scatter.bandwidths[0, 2] == pytest.approx(third, rel=1e-4)
    mise, least = engine.integrated_risk(PEAK_AND_HILL, 200, [third, 0.2118]).mise
    assert_allclose(scatter.excess[0, 2], mise / least - 1, atol=1e-4)
