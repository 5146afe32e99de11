"""Imputation, supplementary elements and ridge CCA, by simulation and by their invariants."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.engine import Refusal
from smoothlab.engine.categories import Categories
from smoothlab.engine.components import imputation


def one_factor(random, n, p, loading=0.7):
    noise = np.sqrt(1 - loading**2) * random.normal(size=(n, p))
    return loading * random.normal(size=(n, 1)) + noise


def with_blanks(random, table, share):
    return np.where(random.random(table.shape) < share, np.nan, table)


@pytest.mark.parametrize(("n", "p", "share"), [(100, 6, 0.2), (400, 12, 0.25), (30, 40, 0.15)])
def test_imputation_does_not_inflate_the_first_component(n, p, share):
    random, ratios = np.random.default_rng(0), []
    for _ in range(20):
        whole = one_factor(random, n, p)
        found = engine.pca(with_blanks(random, whole, share), missing="impute")
        as_if_observed = engine.pca(found.rebuilt(found.count))
        ratios.append(
            [each.shares[0] / engine.pca(whole).shares[0] for each in (found, as_if_observed)]
        )
    own, naive = np.mean(ratios, axis=0)
    assert own == pytest.approx(1, abs=0.015) and naive > 1.05


def test_imputation_invents_no_component_in_noise():
    random, counts = np.random.default_rng(1), []
    for _ in range(20):
        found = engine.pca(
            with_blanks(random, random.normal(size=(100, 10)), 0.2), missing="impute"
        )
        counts.append(engine.parallel_analysis(found.variances, found.n, 10).count)
    assert sum(counts) <= 1


def test_imputation_corrects_for_values_that_are_missing_because_of_others():
    whole = one_factor(np.random.default_rng(2), 4000, 5)
    table = whole.copy()
    table[whole[:, 1] + whole[:, 2] > 0.7, 0] = np.nan
    truth, found = engine.pca(whole), engine.pca(table, missing="impute")
    assert found.variances[0] == pytest.approx(truth.variances[0], rel=0.02)
    assert found.means[0] == pytest.approx(truth.means[0], abs=0.04)
    assert engine.pca(table).variances[0] < 0.85 * truth.variances[0]


def test_imputation_keeps_the_observed_values_and_ignores_units_and_order():
    random = np.random.default_rng(3)
    table = with_blanks(random, one_factor(random, 60, 6), 0.15)
    table[0, :3], table[1] = np.nan, [np.nan, np.nan, 1, 1, 1, 1]
    found = engine.pca(table, missing="impute")
    kept = table[found.rows.kept]
    assert found.rows.kept[:2].tolist() == [False, True]
    assert found.imputation.count == np.isnan(kept).sum()
    assert_allclose(found.rebuilt(6)[~np.isnan(kept)], kept[~np.isnan(kept)], atol=1e-10)
    other = engine.pca(
        table[::-1] * [1e-6, 1, 5, 1, 1, 1e8] + [0, 1e6, 0, 0, 0, 0], missing="impute"
    )
    assert_allclose(other.scores[::-1], found.scores, atol=1e-6)


def test_a_total_gives_back_its_missing_part():
    parts = np.random.default_rng(4).normal(size=(80, 3))
    table = np.column_stack([parts, parts.sum(axis=1)])
    table[:5, 0] = np.nan
    assert_allclose(engine.pca(table, missing="impute").rebuilt(4)[:5, 0], parts[:5, 0], atol=1e-4)


def test_the_shortcut_for_large_tables_gives_the_same_components(monkeypatch):
    random = np.random.default_rng(5)
    table = with_blanks(random, one_factor(random, 6000, 6) * [1, 2, 3, 4, 5, 6], 0.15)
    exact = engine.pca(table, missing="impute")
    monkeypatch.setattr(imputation, "_CELLS_TO_START", 3000)
    assert_allclose(engine.pca(table, missing="impute").variances, exact.variances, rtol=2e-3)


def test_doubtful_imputations_are_named():
    table = one_factor(np.random.default_rng(6), 100, 5)
    table[:50, 0] = table[50:, 1] = np.nan
    notices = engine.pca(table, list("abcde"), missing="impute").notices
    assert {each.code: each.columns for each in notices} == {
        "much_imputed": ("a",),
        "never_together": ("a", "b"),
    }
    table[2:, 2] = np.nan
    with pytest.raises(Refusal, match="fewer than 3 values of “c”"):
        engine.pca(table, list("abcde"), missing="impute")


@pytest.mark.parametrize("missing", ["listwise", "impute"])
def test_supplementary_rows_do_not_move_the_components(missing):
    random = np.random.default_rng(7)
    table = with_blanks(random, one_factor(random, 50, 6), 0.05)
    table[:2] = [50 * np.arange(6), [np.nan, 1, 1, 1, 1, 1]]
    found = engine.pca(table, missing=missing, supplementary=[0, 1])
    alone = engine.pca(table[2:], missing=missing)
    assert found.rows.kept[:2].tolist() == [True, missing == "impute"]
    assert_allclose(found.active_scores, alone.scores, atol=1e-9)
    assert_allclose(found.rebuilt(6)[0], table[0], atol=1e-9)
    assert_allclose(engine.held_out_cells(found).held_out, engine.held_out_cells(alone).held_out)
    with pytest.raises(Refusal, match="positions from 0 to 49"):
        engine.pca(table, supplementary=[50])


def test_the_cos2_of_a_supplementary_row_counts_what_no_component_holds():
    table = np.random.default_rng(8).normal(size=(6, 20))
    found = engine.pca(table, supplementary=[5])
    z = (table[5] - found.means) / found.sds
    assert_allclose(found.row_cos2()[5], found.scores[5] ** 2 / (z @ z))
    assert_allclose(found.row_cos2()[:5].sum(axis=1), 1)


@pytest.mark.parametrize("size", [4, 30])
def test_the_ellipse_of_a_mean_has_its_coverage(size):
    groups = 2000
    scores = np.random.default_rng(9).normal(size=(groups * size, 2)) @ [[2, 1], [0, 0.5]]
    codes = Categories(tuple(map(str, range(groups))), np.repeat(np.arange(float(groups)), size))
    x, y = engine.centroids(scores, codes).ellipses().T
    turns = np.sign(x[:-1] * y[1:] - y[:-1] * x[1:])  # all one way if the origin is inside
    assert (np.ptp(turns, axis=0) == 0).mean() == pytest.approx(0.95, abs=0.015)


def related_sets(random, n, p, q, strength=0.4):
    shared = random.normal(size=(n, 1))
    return [strength * shared + random.normal(size=(n, width)) for width in (p, q)]


def test_a_ridge_steps_in_only_where_ordinary_cca_is_degenerate():
    random = np.random.default_rng(10)
    left, right = related_sets(random, 60, 4, 3)
    assert engine.cca(left, right, ridge="auto").ridge == 0
    with_total = np.column_stack([left, left.sum(axis=1)])
    found = engine.cca(with_total, right, ridge="auto")
    assert found.ridge > 0 and found.wilks == found.bartlett == ()
    assert_allclose(found.correlations, engine.cca(left, right).correlations, atol=0.01)
    assert np.isnan(engine.TwoSets(with_total, right).path.cross_validated[0])
    wide = related_sets(random, 20, 50, 30)
    assert engine.cca(*wide, ridge="auto").count == 19
    with pytest.raises(Refusal, match="any data have a canonical correlation of 1"):
        engine.cca(*wide)
    with pytest.raises(Refusal, match="not valid with a ridge"):
        found.significant()


def test_the_cross_validated_correlation_is_that_of_new_observations():
    random, found = np.random.default_rng(11), []
    for _ in range(25):
        sets = engine.TwoSets(*related_sets(random, 40, 60, 20))
        cca, (left, right) = sets.cca("auto"), related_sets(random, 1000, 60, 20)
        new = np.corrcoef(left @ cca.left.weights[:, 0], right @ cca.right.weights[:, 0])[0, 1]
        found.append([cca.correlations[0], sets.cross_validated(cca.ridge, 1)[0], new])
    in_sample, cross_validated, new = np.mean(found, axis=0)
    assert cross_validated == pytest.approx(new, abs=0.04) and in_sample > new + 0.1


def test_the_permutation_test_keeps_its_level_with_the_automatic_ridge(monkeypatch):
    monkeypatch.setattr("smoothlab.engine.relations.shuffles._MOST", 19)
    random = np.random.default_rng(12)
    unrelated = ([one_factor(random, 12, width) for width in (15, 5)] for _ in range(300))
    p = np.array([engine.shuffles(engine.cca(*sets, ridge="auto")).p_value for sets in unrelated])
    assert (p <= 0.05).mean() < 0.08 and p.mean() == pytest.approx(0.525, abs=0.05)


def test_ridge_cca_ignores_units_and_order_and_no_pair_flips():
    left, right = related_sets(np.random.default_rng(13), 25, 30, 8, strength=0.8)
    sets = engine.TwoSets(left, right)
    other = engine.TwoSets(left[::-1] * np.arange(1, 31) + 1e4, right[::-1])
    assert other.automatic_ridge == sets.automatic_ridge
    assert_allclose(other.path.cross_validated, sets.path.cross_validated, atol=1e-7)
    assert np.isnan(sets.path.cross_validated[0]) and sets.ridge_of("cv") > 0
    firsts = np.array(
        [sets.cca(ridge).left.variates[:, 0] for ridge in np.geomspace(0.05, 100, 30)]
    )
    assert (np.corrcoef(firsts).diagonal(1) > 0.9).all()


def test_supplementary_rows_and_columns_do_not_move_the_pairs():
    left, right = related_sets(np.random.default_rng(14), 50, 3, 2)
    found, alone = (
        engine.cca(left, right, supplementary=range(10)),
        engine.cca(left[10:], right[10:]),
    )
    assert_allclose(found.correlations, alone.correlations)
    assert_allclose(found.left.variates[:10], (left[:10] - left[10:].mean(0)) @ alone.left.weights)
    assert_allclose(engine.shuffles(found).correlations, engine.shuffles(alone).correlations)
    again = found.supplementary({"copy": left[:, 0]}, pair=2).correlations[0]
    assert_allclose(again, [alone.left.loadings[0, 1], alone.left.cross_loadings[0, 1]])
    assert_allclose(found.left.contributions.sum(axis=0), 1)


def test_a_blank_gives_a_wide_table_no_components_without_variance():
    whole = one_factor(np.random.default_rng(0), 12, 40)
    table = whole.copy()
    table[0, 0] = np.nan
    imputed = engine.pca(table, missing="impute")
    assert imputed.count == imputed.rank == 12 and imputed.variances.sum() == pytest.approx(40)
    assert_allclose(imputed.rebuilt(12)[1:], whole[1:], atol=1e-5)

    extra = engine.pca(table, missing="impute", supplementary=[0, 1])
    complete = engine.pca(whole, supplementary=[0, 1])
    assert_allclose(extra.variances, complete.variances)
    assert_allclose(extra.row_cos2()[1:], complete.row_cos2()[1:], atol=1e-8)
