"""Within-subject factors, covariates and classification: readings of names, and hard inputs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothlab import engine
from smoothlab.datasets import load

SUBJECTS, PENGUINS = load("obrien_kaiser").frame(), load("penguins").frame().dropna()
SCORES = SUBJECTS.iloc[:, 2:]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("pre.1 pre.2 fup.1 fup.2", "phase (2 levels) × occasion (2 levels)"),
        ("pain_baseline pain_post pain_follow_up", "phase (3 levels)"),
        ("T1 T2 T3", "time (3 levels)"),
        ("left_day1 right_day1 left_day7 right_day7", "condition (2 levels) × day (2 levels)"),
        ("A1 A2 C1 C2", "None"),
        ("x1 x2 x3", "None"),
        ("pretest.1 pretest.2 post.test.1 post.test.2 post.test.3", "None"),
        ("pre.1 pre.2 post.1", "None"),
    ],
)
def test_factors_are_proposed_only_where_the_names_speak_of_occasions(names, expected):
    assert str(engine.proposed_factors(names.split())) == expected


@pytest.mark.parametrize(
    ("columns", "within"),
    [
        (SCORES.iloc[:, np.random.default_rng(0).permutation(15)], {"phase": 3, "hour": 5}),
        (SCORES, {"hour": 5, "phase": ["before", "after", "later"]}),
        (SCORES.to_numpy(), {"phase": 3, "hour": 5}),
        (SCORES * 1e-6 + 100, ["phase", "hour"]),
    ],
)
def test_every_way_to_declare_the_factors_gives_the_same_tests(columns, within):
    terms = engine.repeated_measures(columns, SUBJECTS["treatment"], within=within).terms
    usual = engine.repeated_measures(SCORES, SUBJECTS["treatment"], within=["phase", "hour"]).terms
    for name in ("treatment", "phase", "treatment:hour"):
        assert terms[name].test.f == pytest.approx(usual[name].test.f, rel=1e-6)


def test_two_occasions_give_the_paired_t_test():
    result = engine.repeated_measures(SCORES[["pre.1", "post.1"]])
    paired = stats.ttest_rel(SCORES["pre.1"], SCORES["post.1"])
    [pair], term = engine.pairwise_comparisons(result, "phase").pairs, result.terms["phase"]
    assert_allclose([term.test.p_value, term.huynh_feldt.p_value, pair.p_value], paired.pvalue)
    assert_allclose(
        [*pair.differences.lower, *pair.differences.upper], paired.confidence_interval()
    )


def test_too_few_subjects_leave_the_corrected_univariate_test():
    term = engine.repeated_measures(SCORES[:6], within="time").terms["time"]
    assert term.multivariate is None and np.isnan(term.sphericity.mauchly)
    assert term.method == "greenhouse-geisser" and term.test.df1 < term.univariate.df1 == 14


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": {"a": 4, "b": 4}}, "would need 16 responses, but there are 15"),
        ({"within": ["a", "b", "c"]}, "do not show the levels"),
        ({"within": {"a": 1, "b": 15}}, "at least two levels"),
        ({"within": ["a", "a"]}, "different names"),
        ({"within": ["gender", "hour"], "groups": SUBJECTS["gender"]}, "another name"),
        ({"groups": np.arange(16)}, "at least 17 subjects"),
        ({"covariates": SCORES["pre.1"]}, "one role"),
        (
            {"groups": SUBJECTS["gender"], "covariates": SUBJECTS["gender"].cat.codes},
            "never varies",
        ),
        ({"covariates": {"a": np.arange(16), "b": 2 * np.arange(16)}}, "linear combinations"),
    ],
)
def test_an_impossible_design_is_refused_with_its_cause(options, message):
    with pytest.raises(engine.Refusal, match=message):
        engine.repeated_measures(SCORES, **options)


def test_subjects_who_all_change_alike_are_refused():
    with pytest.raises(engine.Refusal, match="no error variance"):
        engine.repeated_measures(np.arange(8.0)[:, None] / 7 + [0, 0.1, 0.3])


def test_adjusted_observations_and_fits_follow_the_covariates():
    y, x = PENGUINS[["bill_length_mm", "bill_depth_mm"]], PENGUINS["body_mass_g"]
    result = engine.manova(y, PENGUINS["species"], covariates=x)
    design = np.column_stack([np.eye(3)[result.groups_of("species")], x])
    assert_allclose(result.fitted, design @ np.linalg.lstsq(design, y)[0])
    assert_allclose(result.fitted + result.residuals, y)
    again = engine.manova(result.responses("species", [0, 1]), PENGUINS["species"])
    assert_allclose(again.error, result.error)
    assert_allclose(again.group_means("species")[1], result.adjusted_means("species")[0])


def test_unequal_slopes_bring_a_notice():
    random, groups = np.random.default_rng(0), np.arange(60) % 2
    x = random.normal(size=60)
    result = engine.manova(
        random.normal(size=(60, 2)) + (2 * x * groups)[:, None], groups, covariates=x
    )
    assert "unequal_slopes" in [notice.code for notice in result.notices]


def test_with_empty_cells_groups_are_compared_where_both_occur():
    y = PENGUINS[["bill_length_mm", "bill_depth_mm"]]
    found = engine.pairwise_comparisons(
        engine.manova(y, PENGUINS[["species", "island"]]), "species"
    )
    on_dream = y[PENGUINS["island"] == "Dream"].groupby(PENGUINS["species"], observed=True).mean()
    assert found.untested == 1 and found.pairs[0].groups == ("Adelie", "Chinstrap")
    assert_allclose(found.pairs[0].differences.estimates, on_dream.iloc[0] - on_dream.iloc[1])


def test_an_observation_alone_in_its_group_is_never_assigned_to_it():
    y = np.random.default_rng(0).normal(size=(21, 2)) + 9 * (np.arange(21) // 10)[:, None]
    found = engine.classify_left_out(engine.manova(y, np.arange(21) // 10), "group")
    assert found.counts.tolist() == [[10, 0, 0], [0, 10, 0], [0, 1, 0]]


@pytest.mark.parametrize("adjusted", [True, False])
def test_the_margins_of_profiles_are_the_classical_intervals_in_error_sds(adjusted):
    y, x = PENGUINS[["bill_length_mm", "bill_depth_mm"]], PENGUINS["body_mass_g"]
    result = engine.manova(y, PENGUINS["species"], covariates=x, test="classical")
    margins = result.profile_margins("species", adjusted=adjusted)
    expected = result.mean_estimates("species", adjusted=adjusted).margins
    assert_allclose(np.outer(margins, result.error_sds), expected)
