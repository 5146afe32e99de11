"""MANOVA's adjusted groups, and the reasons given when something cannot be computed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load

PENGUINS = load("penguins")
NAMES = PENGUINS.first_variables()
BODIES = PENGUINS.matrix(NAMES)


def manova_of(*factors, bodies=BODIES, **options):
    found = [PENGUINS.groups(name) for name in factors]
    labels = {each.name: each.labels for each in found}
    groups = {each.name: each.codes for each in found}
    return engine.manova(bodies, groups, NAMES, labels=labels, **options)


def test_adjusted_means_are_those_of_r():
    """The mean prediction of lm(bill_length_mm ~ species + island), with all rows on one island."""
    means, errors = manova_of("species", "island").adjusted_means("island")
    assert_allclose(means[:, 0], [44.09709, 43.62387, 44.07307], atol=1e-5)
    assert_allclose(errors[:, 0], [0.3201283, 0.3754379, 0.4677238], atol=1e-7)


def test_type_three_compares_the_unweighted_means_of_the_cells():
    means = manova_of("species", "sex", kind=3).adjusted_means("species")[0]
    assert_allclose(np.diff(means[:, 3]), np.diff([3706.164, 3733.088, 5082.289]), atol=1e-3)


def test_one_grouping_column_needs_no_adjustment():
    result = manova_of("species")
    assert_allclose(result.adjusted_means("species")[0], result.group_means("species")[1])
    assert_allclose(result.scores("species"), result.scores("species", adjusted=False), atol=1e-9)


@pytest.mark.parametrize(
    ("factors", "kind"),
    [(("species", "sex"), 2), (("species", "sex"), 3), (("species", "island", "sex"), 2)],
)
def test_the_adjusted_observations_give_the_same_test(factors, kind):
    result = manova_of(*factors, kind=kind)
    for term, effect in result.effects.items():
        adjusted = np.full_like(BODIES, np.nan)
        adjusted[result.rows.kept] = result.responses(term, range(4))
        again = manova_of(*factors, bodies=adjusted, kind=kind)
        assert_allclose(again.effects[term].hypothesis, effect.hypothesis, rtol=1e-6)
        assert_allclose(again.error, result.error)
        assert_allclose(again.group_means(term)[1], result.adjusted_means(term)[0])


def test_box_m_stands_beside_one_huge_value():
    """From R's cov and det."""
    bodies = BODIES.copy()
    bodies[0, 3] = 1e12
    assert manova_of("species", bodies=bodies).box_m.m == pytest.approx(7130.29809867)


def test_an_undefined_box_m_names_its_group_and_its_cause():
    is_gentoo = PENGUINS.groups("species").codes == 2
    flat, total, few = BODIES.copy(), BODIES.copy(), BODIES.copy()
    flat[is_gentoo, 1] = 0.1
    total[is_gentoo, 2] = total[is_gentoo, :2].sum(axis=1)
    few[np.flatnonzero(is_gentoo)[4:]] = np.nan
    causes = ["same value of “bill_depth_mm”", "perfectly correlated", "too few"]
    for bodies, cause in zip([flat, total, few], causes, strict=True):
        result = manova_of("species", bodies=bodies)
        assert result.box_m is None
        assert "Gentoo" in result.why_no_box_m
        assert cause in result.why_no_box_m


def test_a_response_that_varies_little_beside_its_groups_distance_is_tested():
    bodies = BODIES.copy()
    bodies[:, 0] += 1e9 * PENGUINS.groups("species").codes
    assert_allclose(
        manova_of("species", bodies=bodies).error, manova_of("species").error, rtol=1e-5
    )


@pytest.mark.parametrize(
    "analyse",
    [
        lambda data: manova_of("species", bodies=data),
        lambda data: engine.cca(data[:, :2], data[:, 2:]),
        lambda data: engine.factor_analysis(engine.moments(data), 1),
        lambda data: engine.factor_analysis(engine.moments(data, pairwise=True), 1),
    ],
)
def test_a_row_of_huge_values_is_not_called_a_combination_of_columns(analyse):
    bodies = BODIES.copy()
    bodies[0] = 999_999_999
    with pytest.raises(engine.Refusal, match="such extreme values"):
        analyse(bodies)
