import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import SIMULATIONS, load
from smoothlab.engine import Refusal
from smoothlab.engine.components.digits import digits_kept
from smoothlab.engine.components.held_out import held_out_cells
from smoothlab.engine.components.projection import first_angle, projection

NAMES = load("holzinger_swineford").first_columns()
TESTS = load("holzinger_swineford").matrix(NAMES)


@given(seed=st.integers(0, 999))
def test_units_offsets_and_row_order_change_nothing(seed):
    random = np.random.default_rng(seed)
    shifted = random.permutation(TESTS + random.choice([0, 1.76e9], 9))
    before, after = engine.pca(TESTS), engine.pca(shifted * 10 ** random.uniform(-8, 8, 9))
    assert_allclose(after.directions, before.directions, atol=1e-5)
    assert_allclose(held_out_cells(after).held_out, held_out_cells(before).held_out, rtol=1e-4)


@given(rows=st.integers(3, 30), columns=st.integers(2, 30), standardize=st.booleans())
def test_the_svd_and_the_eigendecomposition_agree_on_tall_and_wide_tables(
    rows, columns, standardize
):
    table = np.random.default_rng(rows * columns).normal(size=(rows, columns))
    svd, eigen = (engine.pca(table, standardize=standardize, method=m) for m in ("svd", "eigen"))
    assert svd.count == min(rows - 1, columns)
    assert_allclose(eigen.variances, svd.variances, atol=1e-12)
    assert_allclose(eigen.scores, svd.scores, atol=1e-7)
    assert_allclose(svd.rebuilt(svd.count), table, atol=1e-12)


@pytest.mark.parametrize("count", [1, 4, 9])
def test_what_is_kept_is_what_the_reconstruction_recovers(count):
    result = engine.pca(TESTS, standardize=False)
    centred = TESTS - TESTS.mean(axis=0)
    lost = centred - result.scores[:, :count] @ result.directions[:, :count].T
    kept = result.keep(count)
    assert kept.reconstruction_sse == pytest.approx((lost**2).sum(), abs=1e-9)
    assert_allclose(kept.column_shares, 1 - lost.var(axis=0) / centred.var(axis=0))


def test_pca_takes_dependent_columns_and_counts_blanks():
    table = np.column_stack([TESTS[:, :2], TESTS[:, :2].sum(axis=1)])
    table[:5, 0] = np.nan
    result = engine.pca(table)
    assert result.shares[-1] == pytest.approx(0, abs=1e-20)
    assert (result.rows.used, result.rows.dropped) == (296, 5)


def test_a_column_whose_blanks_cost_many_rows_is_named():
    table = TESTS.copy()
    table[10:, 4] = np.nan
    assert [(n.code, n.columns) for n in engine.pca(table, NAMES).notices] == [
        ("many_blanks", ("x5",))
    ]


def test_a_column_that_swamps_a_covariance_pca_is_named():
    result = engine.pca(TESTS * [1, 1, 100, 1, 1, 1, 1, 1, 1], NAMES, standardize=False)
    assert [(notice.code, notice.columns) for notice in result.notices] == [
        ("dominant_column", ("x3",))
    ]


def test_held_out_cells_equal_a_regression_for_each_cell():
    whole = engine.pca(TESTS[:40, :5])
    z, errors = whole.profiles(np.argsort(whole.scores[:, 0])), np.zeros(5)
    for fold in range(10):
        training = np.delete(z, slice(fold, None, 10), axis=0)
        test, axes = z[fold::10] - training.mean(0), np.linalg.svd(training - training.mean(0)).Vh.T
        for count, column in np.ndindex(5, 5):
            others = np.arange(5) != column
            scores = np.linalg.pinv(axes[others, :count]) @ test[:, others].T
            errors[count] += ((test[:, column] - axes[column, :count] @ scores) ** 2).sum()
    assert_allclose(held_out_cells(whole).held_out, errors / errors[0])


@pytest.mark.parametrize("seed", range(5))
def test_the_rules_find_the_three_simulated_patterns(seed):
    table = SIMULATIONS["sim-lowrank"].draw(400, 0.4, seed)
    whole = engine.pca(table.matrix(list(table.columns)))
    assert held_out_cells(whole).best == whole.above_average == 3
    assert engine.parallel_analysis(whole.variances, 400, 10).count == 3


def test_parallel_analysis_draws_what_unrelated_columns_give():
    tables = np.random.default_rng(0).normal(size=(2000, 40, 6))
    expected = np.quantile([engine.pca(table).variances for table in tables], 0.95, axis=0)
    assert_allclose(engine.parallel_analysis(np.ones(6), 40, 6).by_chance, expected, rtol=0.04)


def test_no_direction_holds_more_variance_than_the_first_component():
    pair, angles = engine.pca(TESTS[:, :2], standardize=False), np.linspace(-90, 90, 721)
    found = projection(pair, angles)
    projected = TESTS[:, :2] @ [np.cos(np.radians(angles)), np.sin(np.radians(angles))]
    assert_allclose(found.along, projected.var(axis=0, ddof=1))
    assert angles[found.along.argmax()] == pytest.approx(first_angle(pair), abs=0.25)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_rotated_components_rebuild_the_same_table(rotation):
    whole = engine.pca(TESTS)
    rotated = engine.rotated(whole.loadings(3), rotation)
    scores = whole.rotated_scores(rotated)
    assert_allclose(scores @ rotated.matrix.T, whole.profiles(slice(None), 3), atol=1e-10)
    assert_allclose(np.cov(scores.T), rotated.phi, atol=1e-10)


def test_a_kernel_finds_what_plain_components_miss():
    for shape, embed in (
        (engine.rings, lambda sample: sample.gaussian(0.35)),
        (engine.swiss_roll, lambda sample: sample.geodesic(8)),
    ):
        table, hidden = shape(500, 1)
        sample = engine.KernelSample(whole := engine.pca(table, standardize=False))
        assert engine.explained(whole.scores, hidden) < 0.2
        assert engine.explained(embed(sample).scores, hidden[sample.rows]) > 0.95


def test_a_very_wide_kernel_gives_plain_components():
    sample = engine.KernelSample(whole := engine.pca(TESTS))
    assert_allclose(sample.gaussian(1e3).shares, whole.shares[:2], rtol=1e-4)


def test_only_the_naive_covariance_loses_its_digits():
    near, far = (digits_kept(TESTS[:, 0], offset).correct for offset in (1, 1e9))
    assert min(near.values()) > 12
    assert far["naive"] < 1 and min(far["shifted"], far["two-pass"]) > 12


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: engine.pca(TESTS[:, :1]), "at least two columns"),
        (lambda: engine.pca(TESTS[:2]), "at least 3 rows"),
        (
            lambda: engine.pca(np.column_stack([TESTS[:, 0], [0.1] * 301]), "ab"),
            "“b” has the same value",
        ),
        (lambda: engine.pca(TESTS).keep(10), "have 9 components, not 10"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
