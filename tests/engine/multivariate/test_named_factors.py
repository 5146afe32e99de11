"""Names that follow their factors, scoring keys, and bootstrap intervals of loadings."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.progress import Dropped, Progress, watched

ITEMS = load("bfi").frame()[load("bfi").first_variables()]
TESTS = load("holzinger_swineford").frame()[[f"x{j}" for j in range(1, 10)]]
BFI, ABILITIES = engine.moments(ITEMS, pairwise=True), engine.factor_analysis(TESTS, 3)
FIVE = engine.factor_analysis(BFI, 5, rotation="oblimin").loadings
LABELS = [(name, engine.factor_items(FIVE, k)) for k, name in enumerate("NECAO")]


@pytest.mark.parametrize("rotation", ["none", "varimax", "promax", "oblimin"])
def test_a_name_is_only_ever_on_a_factor_that_resembles_the_one_that_got_it(rotation):
    """Tucker's congruence judges that from all the loadings, and the names do not use it."""
    used = 0
    for count in range(1, 9):
        named = engine.name_factors(
            engine.factor_analysis(BFI, count, rotation=rotation).loadings, LABELS
        )
        for name, column in zip(named.names, named.loadings.matrix.T, strict=True):
            if name in "NECAO":
                congruences = column @ FIVE.matrix / np.linalg.norm(FIVE.matrix, axis=0)
                assert "NECAO"[congruences.argmax()] == name
                assert congruences.max() / np.linalg.norm(column) > 0.75
                used += 1
    assert rotation == "none" or used > 20


def test_names_follow_a_new_order_and_sign_but_not_a_merger():
    shuffled = replace(FIVE, matrix=-FIVE.matrix[:, ::-1], oblique=FIVE.phi[::-1, ::-1])
    named = engine.name_factors(shuffled, LABELS)
    assert named.names == tuple("OACEN") and named.flipped.all()
    assert_allclose(named.loadings.matrix, FIVE.matrix[:, ::-1])
    four = engine.name_factors(engine.factor_analysis(BFI, 4, rotation="oblimin").loadings, LABELS)
    assert four.names == ("F1", "N", "C", "O")  # extraversion and agreeableness are one factor
    assert [match is None for match in four.matches] == [False, True, False, True, False]


def test_a_flip_changes_nothing_that_the_model_predicts():
    opposite = {name: -sign for name, sign in LABELS[1][1].items()}
    flipped = engine.name_factors(FIVE, [("", opposite)]).loadings
    assert_allclose(flipped.fitted, FIVE.fitted, atol=1e-12)
    scores = [engine.factor_scores(ITEMS, BFI, each).values for each in (flipped, FIVE)]
    assert_allclose(scores[0], scores[1] * [1, -1, 1, 1, 1], atol=1e-10)


def test_a_factor_without_main_items_can_be_named():
    unrotated = engine.factor_analysis(
        engine.moments(TESTS[["x4", "x5", "x6", "x1", "x2"]]), 2
    ).loadings
    weak = replace(unrotated, matrix=unrotated.matrix * [1, 0.2])
    assert 1 not in weak.main_factors
    assert engine.name_factors(weak, [("Weak", engine.factor_items(weak, 1))]).names == (
        "F1",
        "Weak",
    )


def test_a_scale_score_needs_half_of_the_answers():
    answers = ITEMS.copy()
    answers.loc[0, ["N1", "N2", "N3"]] = answers.loc[1, ["N1", "N2"]] = np.nan
    keys = engine.scoring_keys(FIVE, {"N5": {name: -1 for name in LABELS[0][1]}})
    scores = engine.scale_scores(answers, engine.moments(answers, pairwise=True), keys)
    assert np.isnan(scores[0, 0]) and keys.changed == ("N5",)
    assert scores[1, 0] == pytest.approx((answers.N3[1] + answers.N4[1] + 7 - answers.N5[1]) / 3)


def test_the_same_seed_gives_the_same_intervals_and_a_flip_mirrors_them():
    first, again, other = (
        engine.resample_factors(TESTS, ABILITIES, 30, seed) for seed in (1, 1, 2)
    )
    found = [
        engine.loading_intervals(each, ABILITIES.loadings, "oblimin")
        for each in (first, again, other)
    ]
    assert_array_equal(found[0].loadings.lower, found[1].loadings.lower)
    assert np.abs(found[0].loadings.lower - found[2].loadings.lower).max() > 0.01
    flipped = engine.name_factors(
        ABILITIES.loadings, [("", {"x4": -1, "x5": -1, "x6": -1})]
    ).loadings
    mirrored = engine.loading_intervals(first, flipped, "oblimin")
    assert_allclose(mirrored.loadings.upper[:, 0], -found[0].loadings.lower[:, 0], atol=1e-6)
    assert_allclose(
        mirrored.correlations.upper[0, 1], -found[0].correlations.lower[0, 1], atol=1e-6
    )


@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin", "manual"])
def test_factors_of_equal_size_are_aligned_although_they_change_places(rotation):
    pattern = np.kron(np.eye(2), [[0.8], [-0.8], [0.7], [-0.7]])  # their sums decide no sign
    truth = engine.Loadings(tuple("abcdefgh"), pattern, np.ones(8))
    data = np.random.default_rng(0).multivariate_normal(np.zeros(8), truth.fitted, 500)
    model = engine.factor_analysis(data, 2, rotation=rotation.replace("manual", "varimax"))
    found = engine.loading_intervals(
        engine.resample_factors(data, model, 40), model.loadings, rotation
    )
    assert found.loadings.errors.max() < 0.06 and found.recovered.min() == 1


def test_the_intervals_cover_the_true_loadings():
    """benchmarks/loading_coverage.py measures this more precisely."""
    pattern = np.kron(np.eye(2), [[0.8], [0.7], [0.6]]) * [1, 0.8]
    truth = engine.Loadings(tuple("abcdef"), pattern, np.ones(6), np.array([[1, 0.3], [0.3, 1]]))
    random, covered = np.random.default_rng(0), []
    for seed in range(20):
        data = random.multivariate_normal(np.zeros(6), truth.fitted, 400)
        model = engine.factor_analysis(data, 2)
        resampled = engine.resample_factors(data, model, 39, seed)
        found = engine.loading_intervals(resampled, model.loadings, "oblimin").loadings
        covered.append((found.lower <= pattern) & (pattern <= found.upper))
    assert 0.9 <= np.mean(covered) <= 0.99


def test_a_spurious_factor_is_seldom_recovered():
    model = engine.factor_analysis(TESTS, 5)
    found = engine.loading_intervals(
        engine.resample_factors(TESTS, model, 30), model.loadings, "oblimin"
    )
    assert found.recovered.max() > 0.9 and found.recovered.min() < 0.6


def test_resampling_reports_its_progress_and_can_be_cancelled():
    class CancelledHalfWay(Progress):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "share" and value >= 0.5:
                self.is_dropped = True

    with watched(progress := CancelledHalfWay()), pytest.raises(Dropped):
        engine.resample_factors(TESTS, ABILITIES, 10)
    assert progress.share == 0.5


def test_too_few_usable_resamples_are_refused():
    few = TESTS[:11]
    model = engine.factor_analysis(few, 1)
    with pytest.raises(engine.Refusal, match="of the 20 resamples could be analysed"):
        engine.loading_intervals(engine.resample_factors(few, model, 20), model.loadings, "none")


@pytest.mark.parametrize(
    "result_of",
    [
        ABILITIES.scores,
        lambda data: engine.scale_scores(
            data, ABILITIES.moments, engine.scoring_keys(ABILITIES.loadings)
        ),
        lambda data: engine.resample_factors(data, ABILITIES, 3).loadings[0].matrix,
    ],
    ids=["factor scores", "scale scores", "resamples"],
)
def test_the_analysed_columns_are_found_by_name_and_other_rows_are_refused(result_of):
    reversed_frame = load("holzinger_swineford").frame().iloc[:, ::-1]
    assert_allclose(result_of(reversed_frame), result_of(TESTS.to_numpy()), atol=1e-10)
    for other in (TESTS[:100], np.vstack([TESTS, TESTS])):
        with pytest.raises(engine.Refusal, match="The analysed table has 301 rows"):
            result_of(other)


@pytest.mark.parametrize("resamples", [0, 1, 20.5])
def test_a_useless_number_of_resamples_is_refused(resamples):
    with pytest.raises(engine.Refusal, match="resamples must be a whole number"):
        engine.resample_factors(TESTS, ABILITIES, resamples)
