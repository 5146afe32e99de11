import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Refusal

NAMES = load("holzinger_swineford").first_columns()
TESTS = load("holzinger_swineford").matrix(NAMES)
MODEL = engine.factor_analysis(engine.moments(TESTS, NAMES), 3)


def codes(result):
    return [notice.code for notice in result.notices]


def with_correlation(matrix, rows=60):
    """A table whose sample correlation is exactly `matrix`."""
    noise = np.random.default_rng(0).normal(size=(rows, len(matrix)))
    return np.linalg.qr(noise - noise.mean(axis=0)).Q @ np.linalg.cholesky(matrix).T


@given(seed=st.integers(0, 999))
def test_units_offsets_and_row_order_change_nothing(seed):
    random = np.random.default_rng(seed)
    moved = random.permutation(TESTS + random.choice([0, 1.76e9], 9)) * 10 ** random.uniform(
        -8, 8, 9
    )
    assert_allclose(engine.pca(moved).directions, engine.pca(TESTS).directions, atol=1e-5)
    rotated = engine.varimax(engine.factor_analysis(engine.moments(moved), 3).loadings)
    assert_allclose(rotated.matrix, engine.varimax(MODEL.loadings).matrix, atol=1e-5)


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


def test_pairwise_moments_are_those_of_pandas():
    frame = pd.DataFrame(load("bfi").matrix(list(load("bfi").columns)))
    result = engine.moments(frame + 1e9, pairwise=True)
    assert_allclose(result.correlation, frame.corr(), atol=1e-12)
    assert_allclose(result.covariance, frame.cov(), atol=1e-12)
    assert codes(result) == ["pairwise"] and result.rows.used == 2800


def test_an_exact_model_is_recovered():
    loadings = np.kron(np.eye(2), [[0.9], [0.7], [0.5]]) * [1, 0.8]
    correlation = loadings @ loadings.T
    np.fill_diagonal(correlation, 1)
    model = engine.factor_analysis(engine.moments(with_correlation(correlation)), 2)
    assert_allclose(engine.varimax(model.loadings).matrix, loadings, atol=1e-6)
    assert model.notices == ()


def test_a_heywood_case_is_named():
    table = with_correlation([[1, 0.84, 0.7], [0.84, 1, 0.5], [0.7, 0.5, 1]])
    [notice] = engine.factor_analysis(engine.moments(table, "abc"), 1).notices
    assert (notice.code, notice.columns) == ("heywood_case", ("a",))


@given(angle=st.floats(-180, 180), plane=st.sampled_from([(0, 1), (2, 0), (1, 2)]))
def test_no_rotation_changes_the_fit_or_beats_varimax(angle, plane):
    turned, best = engine.turned(MODEL.loadings, angle, plane), engine.varimax(MODEL.loadings)
    for rotated in (turned, best):
        assert_allclose(
            rotated.matrix @ rotated.matrix.T,
            MODEL.loadings.matrix @ MODEL.loadings.matrix.T,
            atol=1e-12,
        )
    in_plane = engine.turned(MODEL.loadings, engine.varimax_angle(MODEL.loadings, plane), plane)
    criteria = [engine.varimax_criterion(loadings) for loadings in (turned, in_plane, best)]
    assert criteria[0] <= criteria[1] + 1e-12 <= criteria[2] + 2e-12
    assert_allclose(engine.varimax(turned).matrix, best.matrix, atol=1e-7)


def test_a_right_angle_takes_the_first_axis_to_the_second():
    before, after = MODEL.loadings.matrix, engine.turned(MODEL.loadings, 90).matrix
    assert_allclose(after, before[:, [1, 0, 2]] * [1, -1, 1], atol=1e-12)


def factor(table, factors=1):
    return engine.factor_analysis(
        engine.moments(table, "abcdefghi"[: table.shape[1]], pairwise=True), factors
    )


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
        (lambda: factor(TESTS[:, :2]), "at least three columns"),
        (lambda: factor(TESTS, 6), "at most 5 factors, not 6"),
        (lambda: factor(TESTS[:8]), "needs more rows"),
        (
            lambda: factor(np.column_stack([TESTS[:, :4], TESTS[:, 1] - TESTS[:, 3]])),
            "“b”, “d” and “e” are exact combinations",
        ),
        (
            lambda: factor(
                np.where(np.arange(301)[:, None] % 2 == [0, 1, 2], np.nan, TESTS[:, :3])
            ),
            "“a” and “b” are filled together in fewer than 3 rows",
        ),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
