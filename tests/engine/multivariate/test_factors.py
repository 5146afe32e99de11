import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import Refusal
from smoothlab.engine.factors import solvers
from smoothlab.engine.factors.extraction import METHODS, weak_factor_notices
from smoothlab.engine.factors.oblique import ROTATIONS

NAMES = load("holzinger_swineford").first_columns()
TESTS = load("holzinger_swineford").matrix(NAMES)
MODEL = engine.factor_analysis(engine.moments(TESTS, NAMES), 3)


WITH_TOTAL = np.column_stack([TESTS[:, :8], TESTS[:, :8].sum(axis=1)])
WITH_TOTAL[np.arange(40), np.arange(40) % 8] = np.nan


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
    method, rotation = random.choice(METHODS), random.choice(ROTATIONS)
    before, after = (
        engine.rotated(engine.factor_analysis(engine.moments(table), 3, method).loadings, rotation)
        for table in (TESTS, moved)
    )
    assert_allclose(after.matrix, before.matrix, atol=1e-5)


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


def test_fit_indices_are_those_of_psych():
    """psych 2.2.9: fa(h, 3, fm="ml"). It mixes n and n - 1 in the RMSEA."""
    fit = engine.factor_analysis(engine.moments(TESTS), 3, "ml").fit
    assert_allclose([fit.test.statistic, fit.tli, fit.bic], [22.37693, 0.963885, -46.10839], 1e-5)
    assert_allclose([fit.rmsea, *fit.rmsea_interval], [0.0535, 0.01475, 0.0878], atol=3e-4)


def test_the_table_and_the_reliabilities_are_those_of_psych():
    """psych 2.2.9: fa(h, 3), and alpha and omega of x4 to x6. Here x5 is reverse-keyed."""
    moments = engine.moments(TESTS * [1, 1, 1, 1, -1, 1, 1, 1, 1])
    loadings = engine.oblimin(engine.factor_analysis(moments, 3).loadings)
    assert_allclose(loadings.complexities[[0, 6, 8]], [1.22385, 1.09274, 1.95145], atol=1e-3)
    assert_allclose(loadings.sums_of_squares, [2.24009, 1.34338, 1.27417], atol=1e-3)
    scale = engine.scales(moments, loadings)[0]
    by_name = np.argsort(scale.items)
    assert scale.items[scale.reversed].tolist() == [4]
    found = [scale.alpha, scale.standardised_alpha, scale.omega]
    assert_allclose(found, [0.8827069, 0.8848435, 0.8849615], atol=1e-6)
    assert_allclose(scale.alpha_without[by_name], [0.8306932, 0.8257303, 0.8434592], atol=1e-6)
    assert_allclose(scale.rest_correlations[by_name], [0.7759813, 0.7871859, 0.7653525], atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_and_its_n_give_what_the_rows_give(method):
    triangle = np.where(np.tri(9, k=-1), np.corrcoef(TESTS.T), np.nan)
    given, rows = (
        engine.factor_analysis(moments, 3, method)
        for moments in (engine.given_moments(triangle, 301), engine.moments(TESTS))
    )
    assert_allclose(given.loadings.matrix, rows.loadings.matrix, atol=1e-6)
    assert not rows.fit or given.fit.test.statistic == pytest.approx(rows.fit.test.statistic)


def test_a_row_with_blanks_is_scored_from_the_columns_that_it_has():
    table = TESTS.copy()
    table[0, [1, 5]] = np.nan
    moments, has = engine.moments(table, pairwise=True), ~np.isnan(table[0])
    loadings = engine.oblimin(engine.factor_analysis(moments, 3).loadings)
    z = ((table[0] - np.nanmean(table, 0)) / np.nanstd(table, 0, ddof=1))[has]
    regression, bartlett = (
        engine.factor_scores(table, moments, loadings, method).values[0]
        for method in ("regression", "bartlett")
    )
    among = moments.correlation[np.ix_(has, has)]
    assert_allclose(regression, np.linalg.solve(among, z) @ loadings.structure[has])
    sds = np.sqrt(loadings.uniquenesses[has])
    expected = np.linalg.lstsq(loadings.matrix[has] / sds[:, None], z / sds)[0]
    assert_allclose(bartlett, expected, atol=1e-8)


@pytest.mark.parametrize("rho", [-0.9, 0, 0.4, 0.95])
def test_polychoric_recovers_the_correlation_behind_skewed_ratings(rho):
    hidden = np.random.default_rng(0).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 50_000)
    answers = np.column_stack(
        [np.digitize(hidden[:, 0], [0.3, 1, 1.6]), np.digitize(hidden[:, 1], [-0.5, 0.8])]
    )
    assert engine.polychoric(answers).correlation[0, 1] == pytest.approx(rho, abs=0.015)


def test_polychoric_correlations_get_no_chi_square():
    moments = engine.polychoric(load("bfi").matrix(load("bfi").first_columns()[:10]))
    assert engine.factor_analysis(moments, 2, "ml").fit is None
    assert engine.adequacy(moments).sphericity is None


def test_too_many_factors_and_unsettled_passes_name_their_items(monkeypatch):
    five = engine.factor_analysis(engine.moments(TESTS, NAMES), 5).loadings
    [notice] = weak_factor_notices(engine.oblimin(five))
    assert notice.code == "too_many_factors" and set(notice.columns) < set(NAMES)
    monkeypatch.setattr(solvers, "MOST_PASSES", 3)
    [notice] = engine.factor_analysis(
        engine.moments(TESTS, NAMES), 3, "iterated-principal-factor"
    ).notices
    assert notice.code == "not_converged" and "x7" in notice.columns


def factor(table, factors=1):
    return engine.factor_analysis(
        engine.moments(table, "abcdefghi"[: table.shape[1]], pairwise=True), factors
    )


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: factor(TESTS[:, :2]), "at least three columns"),
        (lambda: factor(TESTS * (np.arange(9) != 2)), "“c” has the same value"),
        (lambda: engine.polychoric(TESTS, NAMES), "ratings with up to 12 categories"),
        (lambda: engine.given_moments([[1, 0.3], [0.4, 1]], 50), "both 0.4 and 0.3"),
        (lambda: engine.given_moments([[1, 3], [3, 1]], 50, "ab"), "“a” and “b” is 3"),
        (lambda: factor(WITH_TOTAL), "“i”, .* are exact linear combinations"),
        (
            lambda: engine.factor_analysis(
                engine.moments(TESTS * np.geomspace(1, 1e3, 9)), 3, standardize=False
            ),
            "10,000 times the variance",
        ),
        (lambda: factor(TESTS, 6), "at most 5 factors, not 6"),
        (lambda: factor(TESTS[:8]), "needs more observations"),
        (
            lambda: factor(np.column_stack([TESTS[:, :4], TESTS[:, 1] - TESTS[:, 3]])),
            "“b”, “d” and “e” are exact linear combinations",
        ),
        (
            lambda: factor(
                np.where(np.arange(301)[:, None] % 2 == [0, 1, 2], np.nan, TESTS[:, :3])
            ),
            "“a” and “b” are both present in fewer than 3 rows",
        ),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()
