import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import SIMULATIONS, load
from smoothlab.engine import Refusal
from smoothlab.engine.relations.shuffles import shuffles

PENGUINS = load("penguins")
SEXED = PENGUINS.groups("sex").codes >= 0
BODIES = PENGUINS.matrix(PENGUINS.first_columns()[:4])[SEXED]
SPECIES, SEX = (PENGUINS.groups(name).codes[SEXED] for name in ("species", "sex"))


@given(seed=st.integers(0, 999))
def test_units_offsets_and_row_order_change_nothing(seed):
    random = np.random.default_rng(seed)
    order = random.permutation(len(BODIES))
    moved = (BODIES + random.choice([0, 1.76e9], 4))[order] * 10 ** random.uniform(-8, 8, 4)
    before, after = (engine.cca(table[:, :2], table[:, 2:]) for table in (BODIES, moved))
    assert_allclose(after.left.loadings, before.left.loadings, atol=1e-5)
    before, after = (
        engine.manova(table, {"a": SPECIES[rows], "b": SEX[rows]}).effects["a:b"].tests["wilks"].f
        for table, rows in ((BODIES, slice(None)), (moved, order))
    )
    assert after == pytest.approx(before, rel=1e-5)


def test_variates_correlate_only_within_their_pair_whichever_set_is_left():
    result, swapped = (
        engine.cca(BODIES[:, :2], BODIES[:, 2:]),
        engine.cca(BODIES[:, 2:], BODIES[:, :2]),
    )
    between = np.diag(result.correlations)
    expected = np.block([[np.eye(2), between], [between, np.eye(2)]])
    assert_allclose(np.cov(result.left.variates.T, result.right.variates.T), expected, atol=1e-12)
    assert_allclose([test.f for test in swapped.wilks], [test.f for test in result.wilks])


def test_shuffles_of_one_column_against_several_follow_the_beta_law():
    noise = np.random.default_rng(0).normal(size=(60, 5))
    result = engine.cca(noise[:, 0], noise[:, 1:])
    null = shuffles(result)
    assert (null.correlations**2).mean() == pytest.approx(4 / 59, rel=0.08)
    assert null.p_value == pytest.approx(result.wilks[0].p_value, abs=0.05)


def test_the_follow_ups_are_those_of_r():
    """car::Anova, MASS::lda, p.adjust, and Box's M from R's cov and det."""
    crossed = engine.manova(BODIES, {"species": SPECIES, "sex": SEX})
    depths = [effect.anovas.f[1] for effect in crossed.effects.values()]
    assert_allclose(depths, [632.45474, 270.7997, 0.40205], rtol=1e-5)
    single = engine.manova(BODIES, {"species": SPECIES})
    assert (single.box_m.m, single.box_m.test.df) == (pytest.approx(76.2209006), 20)
    weights = single.effects["species"].discriminants.weights[:, 0]
    assert_allclose(-weights, [-0.0859267091, 1.0416467618, -0.0845528417, -0.0013473745], 1e-7)
    years = engine.manova(BODIES, {"year": PENGUINS.column("year").values[SEXED]})
    holm = [0.902622437, 0.613406658, 0.019569295, 0.902622437]
    assert_allclose(years.effects["year"].anovas.adjusted, holm, rtol=1e-7)


def test_the_simulation_opens_on_a_difference_that_no_response_shows():
    simulation = SIMULATIONS["sim-groups"]
    responses, groups = simulation.truth.draw(simulation.n, simulation.noise, seed=1)
    effect = engine.manova(responses, {"g": groups}).effects["g"]
    assert effect.tests["pillai"].p_value < 0.001 and effect.anovas.p_values.min() > 0.05


def test_without_a_difference_one_test_in_twenty_rejects():
    draws = (engine.demos.GroupShift(separation=0).draw(30, 1, seed) for seed in range(600))
    effects = [engine.manova(y, {"g": g}).effects["g"] for y, g in draws]
    found = [
        [e.tests["wilks"].p_value < 0.05, e.tests["roy"].statistic > e.critical_root]
        for e in effects
    ]
    assert_allclose(np.mean(found, axis=0), 0.05, atol=0.02)


SUMMED = np.column_stack([BODIES[:, :2], BODIES[:, :2].sum(axis=1)])
ISLAND = PENGUINS.groups("island").codes[SEXED]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: engine.cca(BODIES[:, 0], 0 * SEX + 0.1, "a", "b"), "“b” has the same value"),
        (lambda: engine.cca(SUMMED, BODIES[:, 3], "abc", "d"), "“a”, “b” and “c” are exact"),
        (lambda: engine.cca(BODIES[:4, :2], BODIES[:4, 2:]), "only 4 complete observations"),
        (lambda: engine.cca(BODIES[:, :2], BODIES[:, 1:], "ab", "bcd"), "one set only"),
        (lambda: engine.manova(BODIES * [1, 0, 1, 1], {"g": SEX}, "abcd"), "“b” has the same"),
        (lambda: engine.manova(SUMMED, {"g": SEX}, "abc"), "“a”, “b” and “c” are exact"),
        (lambda: engine.manova(BODIES[:5], {"g": SEX[:5]}), "need at least 6 observations"),
        (lambda: engine.manova(BODIES[:9], {"g": SPECIES[:9]}), "all in one group of “g”"),
        (lambda: engine.manova(np.c_[SEX, BODIES[:, 0]], {"g": SEX}, "ab"), "“a” never varies"),
        (lambda: engine.manova(BODIES, {"s": SPECIES, "i": ISLAND}, kind=3), "every combination"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
