"""Each shortcut against the plain computation."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.factors import scores, solvers
from smoothlab.engine.factors.likelihood import Likelihood
from smoothlab.engine.factors.rotation import varimax_angle
from smoothlab.engine.multivariate.loadings import Loadings
from smoothlab.engine.multivariate.ordering import lexical_order

BFI_ITEMS = load("bfi").first_variables()
BFI = engine.moments(load("bfi").matrix(BFI_ITEMS))


def centred(table):
    shifted = table - table.mean(axis=0)
    return shifted - shifted.mean(axis=0)


@pytest.mark.parametrize("layout", "CF")
@pytest.mark.parametrize("blank_rows", [[], [0], [2345, 3999]])
def test_sums_by_blocks_match_two_passes(awkward_x, layout, blank_rows):
    table = np.random.default_rng(1).normal(size=(len(awkward_x), 9)) + 1.76e9 * np.eye(9)[2]
    table[:, 0], table[blank_rows, 1] = awkward_x, np.nan
    exact = centred(np.delete(table, blank_rows, axis=0))
    exact /= exact.std(axis=0, ddof=1)
    table = np.array(table, order=layout)
    given, found = table.copy(), engine.pca(table)
    assert_array_equal(table, given)
    assert found.rows.dropped == len(blank_rows)
    assert_allclose(found.scores, exact @ found.directions, atol=1e-10)
    assert_allclose(found.variances, np.linalg.svdvals(exact) ** 2 / (len(exact) - 1), rtol=1e-11)
    assert_allclose(engine.moments(table).correlation, np.corrcoef(exact.T), atol=1e-12)


@pytest.mark.parametrize("noise", [1e-1, 1e-2, 1e-3, 1e-6])
def test_the_smallest_component_keeps_its_digits(noise):
    table = np.random.default_rng(0).normal(size=(3000, 4))
    table[:, 3] = table[:, 0] + noise * table[:, 3]
    exact = np.linalg.svdvals(centred(table)) ** 2 / 2999
    assert_allclose(engine.pca(table, standardize=False).variances, exact, rtol=1e-9)


@pytest.mark.parametrize(
    ("rows", "values", "cause"),
    [
        (2345, [np.inf, 1], "too large"),
        (2345, [1e61, 1], "too large"),
        (2345, [1e61, np.nan], "too large"),
        (slice(None), [1e61, 1], "too large"),
        (slice(None), [0.1, 0.1], "same value"),
        (slice(None), [np.nan, 1], "no values"),
    ],
)
def test_sums_by_blocks_miss_no_bad_cell(rows, values, cause):
    table = np.random.default_rng(0).normal(size=(4000, 9))
    table[rows, :2] = values
    with pytest.raises(engine.Refusal, match=cause):
        engine.pca(table)


def test_the_order_of_rows_is_that_of_lexsort(awkward_x):
    keys = np.vstack([np.random.default_rng(0).integers(3, size=(2, len(awkward_x))), awkward_x])
    assert_array_equal(lexical_order(keys), np.lexsort(keys))


def test_the_curvature_is_the_derivative_of_the_slopes():
    def at(shift):
        return Likelihood(BFI.correlation, 5, np.linspace(-1, -0.2, 25) + shift)

    differences = [(at(step).gradient - at(-step).gradient) / 2e-6 for step in 1e-6 * np.eye(25)]
    assert_allclose(at(0).curvature, differences, atol=1e-6)


@pytest.mark.parametrize("factors", [1, 2, 5, 8, 12])
def test_newtons_method_ends_where_the_careful_search_does(factors, monkeypatch):
    quick = engine.factor_analysis(BFI, factors, "ml")
    monkeypatch.setattr(solvers, "newton_steps", lambda *_: [])
    careful = engine.factor_analysis(BFI, factors, "ml")
    assert_allclose(quick.loadings.matrix, careful.loadings.matrix, atol=1e-5)


@pytest.mark.parametrize("factors", range(2, 8))
def test_varimax_leaves_no_plane_to_turn(factors):
    matrix = np.random.default_rng(factors).normal(size=(20, factors))
    found = engine.varimax(Loadings(tuple("abcdefghijklmnopqrst"), matrix, np.full(20, 30.0)))
    for plane in combinations(range(factors), 2):
        assert varimax_angle(found, plane) == pytest.approx(0, abs=1e-6)


def test_cuts_of_a_long_table_follow_the_beta_law_in_any_order_of_rows():
    random = np.random.default_rng(0)
    table = random.normal(size=(12_000, 4))
    table[:, 1] += 3 * table[:, 0]
    found, reordered = (
        engine.shuffles(engine.cca(rows[:, 0], rows[:, 1:]))
        for rows in (table, random.permutation(table))
    )
    law = stats.beta(3 / 2, (len(table) - 4) / 2)
    assert stats.kstest(found.correlations[:, 0] ** 2, law.cdf).pvalue > 0.01
    assert found.p_value == 1 / 1000
    assert np.corrcoef(found.example.T)[0, 1] == pytest.approx(found.example_correlation)
    assert_allclose(reordered.correlations, found.correlations, atol=1e-9)


@pytest.mark.parametrize("method", ["regression", "bartlett"])
def test_scores_do_not_depend_on_the_blocks(method, monkeypatch):
    table = load("bfi").matrix(BFI_ITEMS).copy()
    table[100:300] = np.nan
    moments = engine.moments(table, pairwise=True)
    loadings = engine.factor_analysis(moments, 5).loadings
    whole = engine.factor_scores(table, moments, loadings, method)
    monkeypatch.setattr(scores, "_ROWS_AT_ONCE", 64)
    assert_allclose(
        engine.factor_scores(table, moments, loadings, method).values, whole.values, atol=1e-10
    )
