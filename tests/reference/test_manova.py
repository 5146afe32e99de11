"""MANCOVA, pairs and repeated measures, against car, emmeans and MASS. See manova/expected.R."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load

EXPECTED = json.loads((Path(__file__).parent / "manova" / "expected.json").read_text("utf-8"))
MANCOVA, FACTORIAL, REPEATED = (EXPECTED[name] for name in ("mancova", "factorial", "repeated"))
BAUMANN, SUBJECTS = load("baumann").frame(), load("obrien_kaiser").frame()
PENGUINS = load("penguins").frame().dropna()
BILLS = PENGUINS[["bill_length_mm", "bill_depth_mm"]]


def same(found, expected, rtol=1e-7):
    assert_allclose(found, expected, rtol=rtol, atol=1e-12)


def same_test(test, expected):
    same([test.statistic, test.f, test.df1, test.df2, test.p_value], expected)


def same_terms(found, expected):
    assert found.keys() == expected.keys()
    for term, criteria in expected.items():
        for name, values in criteria.items():
            same_test(found[term].tests[name], values)


def same_differences(comparisons, expected, response=0):
    assert [" - ".join(pair.groups) for pair in comparisons.pairs] == [
        pair.replace("hour", "") for pair in expected["pair"]
    ]
    for field in expected.keys() - {"pair"}:
        found = [getattr(pair.differences, field)[response] for pair in comparisons.pairs]
        # R finds the quantiles of the studentised range to four digits only.
        is_quantile = field in ("lower", "upper")
        assert_allclose(found, expected[field], rtol=1e-6, atol=1e-4 if is_quantile else 1e-7)


def same_joint_tests(comparisons, expected):
    same([pair.f for pair in comparisons.pairs], expected["f"])
    same([pair.p_value for pair in comparisons.pairs], expected["p_value"])


@pytest.fixture(scope="module")
def reading():
    after, before = BAUMANN.filter(like="post"), BAUMANN.filter(like="pre")
    return engine.manova(after, BAUMANN["group"], covariates=before)


def test_mancova_has_the_tests_of_car(reading):
    assert not reading.is_robust
    same_terms(reading.terms, MANCOVA["terms"])
    found = np.transpose([term.anovas.f for term in reading.terms.values()])
    same(found, list(MANCOVA["anova_f"].values()))


def test_adjusted_means_and_slopes_are_those_of_emmeans_and_lm(reading):
    marginal = engine.marginal_means(reading, ["group"]).estimates
    for j, name in enumerate(reading.names):
        expected = list(MANCOVA["means"][name].values())
        same([part[:, j] for part in reading.adjusted_means("group")], expected)
        same([marginal.values[:, j], marginal.standard_errors[:, j]], expected)
        slopes = reading.slopes.values[:, j], reading.slopes.standard_errors[:, j]
        same(np.transpose(slopes), MANCOVA["slopes"][name])


def test_the_check_of_equal_slopes_is_the_test_of_the_interaction(reading):
    same_test(reading.equal_slopes.overall.test, MANCOVA["equal_slopes"])
    found = {f"group:{name}": each for name, each in reading.equal_slopes.covariates.items()}
    same_terms(found, MANCOVA["equal_slopes_of"])


@pytest.mark.parametrize("correction", ["tukey", "holm", "bonferroni"])
def test_pairs_are_those_of_linear_hypothesis_and_emmeans(reading, correction):
    found = engine.pairwise_comparisons(reading, "group", correction=correction)
    for pair, expected in zip(found.pairs, MANCOVA["joint"], strict=True):
        same_test(pair.joint.test, expected)
    for j, name in enumerate(reading.names):
        same_differences(found, MANCOVA["pairs"][correction][name], j)
        sizes = [pair.differences for pair in found.pairs]
        same([[each.d[j], each.d_lower[j], each.d_upper[j]] for each in sizes], MANCOVA["d"][name])


def classical(groups, **options):
    mass = PENGUINS[["body_mass_g"]]
    return engine.manova(BILLS, PENGUINS[groups], covariates=mass, test="classical", **options)


@pytest.mark.parametrize("kind", [2, 3])
def test_a_factorial_mancova_has_the_tests_of_car(kind):
    same_terms(classical(["species", "sex"], kind=kind).terms, FACTORIAL[str(kind)])


def test_pairs_and_simple_effects_in_an_unbalanced_design():
    result = classical(["species", "sex"])
    same_joint_tests(engine.pairwise_comparisons(result, "species"), FACTORIAL["species"])
    simple = engine.pairwise_comparisons(result, "species:sex")
    same_joint_tests(simple, FACTORIAL["species_by_sex"])
    for j, name in enumerate(result.names):
        same_differences(simple, FACTORIAL["by_sex"][name], j)
    assert simple.simple_effects[0].at == {"sex": "female"}
    same_test(simple.simple_effects[0].joint.test, FACTORIAL["females"])


def test_main_effects_alone_allow_every_pair_despite_empty_cells():
    result = classical(["species", "island"], interactions=False)
    same_joint_tests(engine.pairwise_comparisons(result, "island"), FACTORIAL["islands"])


def test_robust_pairs_are_welchs_t_with_the_games_howell_correction():
    found = engine.pairwise_comparisons(engine.manova(BILLS, PENGUINS["species"]), "species")
    fields = ("t", "dfs", "p_values", "corrected_p_values")
    values = [[getattr(pair.differences, field)[1] for field in fields] for pair in found.pairs]
    assert_allclose(values, EXPECTED["welch"], rtol=1e-6, atol=1e-9)


def measures(groups=("treatment", "gender"), **options):
    scores, groups = SUBJECTS.iloc[:, 2:], SUBJECTS[list(groups)] if groups else None
    return engine.repeated_measures(
        scores, groups, within=["phase", "hour"], test="classical", **options
    )


@pytest.mark.parametrize(
    ("case", "options"),
    [
        ("2", {}),
        ("3", {"kind": 3}),
        ("no_groups", {"groups": ()}),
        ("covariate", {"groups": ["treatment"], "covariates": {"age": np.arange(1, 17) * 7 % 11}}),
    ],
)
def test_repeated_measures_have_the_tests_of_car(case, options):
    terms, expected = measures(**options).terms, REPEATED[case]
    same_terms({name: term.multivariate for name, term in terms.items()}, expected["multivariate"])
    for name, term in terms.items():
        test, sphericity = term.univariate, term.sphericity
        found = [test.statistic, test.df1, term.error_sum_of_squares, test.df2, test.f]
        same([*found, test.p_value], expected["univariate"][name])
        assert bool(sphericity) == (name in expected["mauchly"])
        if sphericity:
            same([sphericity.mauchly, sphericity.p_value], expected["mauchly"][name])
            first = sphericity.greenhouse_geisser, term.greenhouse_geisser.p_value
            second = sphericity.huynh_feldt, term.huynh_feldt.p_value
            same([*first, *second], expected["corrected"][name])


@pytest.mark.parametrize(
    ("case", "term", "factor"),
    [
        ("treatment", "treatment", None),
        ("hour", "hour", None),
        ("treatment_by_phase", "treatment:phase", None),
        ("phase_by_treatment", "treatment:phase", "phase"),
    ],
)
def test_pairs_of_repeated_measures_are_those_of_emmeans(case, term, factor):
    found, expected = engine.pairwise_comparisons(measures(), term, factor=factor), REPEATED[case]
    same_differences(found, expected)
    t = np.divide(expected["estimates"], expected["standard_errors"])
    same_joint_tests(found, {"f": t**2, "p_value": expected["p_values"]})


def test_profiles_and_simple_effects_of_repeated_measures_are_those_of_emmeans():
    means = engine.marginal_means(result := measures(), ["treatment", "phase"]).estimates
    same([means.values.ravel(), means.standard_errors.ravel()], list(REPEATED["means"].values()))
    simple = engine.pairwise_comparisons(result, "treatment:phase").simple_effects
    assert_allclose([each.joint.test.f for each in simple], REPEATED["simple_treatment"], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "responses", "groups"),
    [
        ("baumann", BAUMANN.filter(like="post"), BAUMANN["group"]),
        ("penguins", BILLS, PENGUINS["island"]),
        ("obrien_kaiser", SUBJECTS.filter(like=".1"), SUBJECTS["treatment"]),
    ],
)
def test_the_classification_is_that_of_lda_with_cross_validation(name, responses, groups):
    found = engine.classify_left_out(engine.manova(responses, groups), groups.name)
    assert (found.predicted + 1).tolist() == EXPECTED["classes"][name]
