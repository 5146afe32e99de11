"""Factors of items with few answers, and the direction in which a factor points."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load

BINARY = np.loadtxt(
    Path(__file__).parents[2] / "inputs/binary_items.csv", delimiter=",", skiprows=1
)
NAMES = load("bfi").first_variables()
BFI = load("bfi").matrix(NAMES)


def answers(seed, rows, loading, thresholds, factors=1):
    random = np.random.default_rng(seed)
    traits, count = random.normal(size=(rows, factors)), len(thresholds)
    noise = np.sqrt(1 - loading**2) * random.normal(size=(rows, count))
    return (loading * traits[:, np.arange(count) % factors] + noise > thresholds) * 1.0, traits


def test_the_big_five_point_as_in_psych():
    """fa(bfi[1:25], 5) in psych 2.2.9."""
    model = engine.factor_analysis(engine.moments(BFI, NAMES, pairwise=True), 5)
    loadings = engine.oblimin(model.loadings)
    assert_allclose(loadings.matrix[10:15, 1], [-0.557, -0.676, 0.418, 0.591, 0.421], atol=1e-3)
    assert_allclose(loadings.phi[1], [-0.213, 1, 0.230, 0.329, 0.167], atol=1e-3)


@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
@pytest.mark.parametrize("correlate", [engine.moments, engine.polychoric])
def test_each_scale_rises_with_its_factors_scores(rotation, correlate):
    data = BFI[~np.isnan(BFI).any(axis=1)]
    moments = correlate(data, NAMES)
    loadings = engine.rotated(engine.factor_analysis(moments, 5).loadings, rotation)
    assert (loadings.matrix.sum(axis=0) > 0).all()
    scores = engine.factor_scores(data, moments, loadings).values
    for scale, score in zip(engine.scales(moments, loadings), scores.T, strict=True):
        total = data[:, scale.items] @ np.where(scale.reversed, -1, 1)
        assert np.corrcoef(total, score)[0, 1] > 0.85


def test_an_empty_cell_is_corrected_as_in_psych():
    """tetrachoric(x, correct = 0.1, smooth = FALSE). Most of these pairs have an empty cell."""
    expected = [[0.4296, 0.6200, 0.6042, 0.3373, 0.6444], [0.6732, 0.6338, 0.6183, 0.6142, 0.6579]]
    assert_allclose(engine.polychoric(BINARY).correlation[2:4, 5:], expected, atol=0.005)


def test_the_correction_keeps_the_sign_of_two_rare_answers():
    easy, hard = np.arange(200) >= 3, np.arange(200) >= 197
    assert 0 < engine.polychoric(np.column_stack([easy, hard]) * 1.0).correlation[0, 1] < 0.5


def test_an_empty_corner_of_a_larger_table_is_corrected():
    latent = np.linspace(-2, 2, 100)
    steps = np.column_stack([np.digitize(latent, [-1.5, -1]), np.digitize(latent, [1, 1.5])])
    assert 0.2 < engine.polychoric(steps).correlation[0, 1] < 0.9


@pytest.mark.parametrize(("factors", "loading"), [(1, 0.8), (1, 0.9), (2, 0.7)])
def test_easy_and_hard_items_make_no_factor_of_their_own(factors, loading):
    samples = (answers(s, 400, loading, np.repeat([-1.25, 1.25], 6), factors) for s in range(20))
    counts = [engine.polychoric(data).parallel_analysis().count for data, _ in samples]
    assert counts.count(factors) >= 18


def test_chance_is_what_unrelated_items_give():
    samples = [answers(seed, 500, 0, np.linspace(-1, 1, 8))[0] for seed in range(200)]
    spectra = [engine.polychoric(data).eigenvalues for data in samples]
    by_chance = engine.polychoric(samples[0]).parallel_analysis().by_chance
    assert_allclose(by_chance, np.quantile(spectra, 0.95, axis=0), rtol=0.04)


@pytest.mark.parametrize("method", ["regression", "bartlett"])
def test_scores_of_yes_no_items_are_as_good_as_they_claim(method):
    data, traits = answers(0, 20_000, 0.7, np.linspace(-1.5, 1.5, 10))
    moments = engine.polychoric(data)
    loadings = engine.factor_analysis(moments, 1).loadings
    scores = engine.factor_scores(data, moments, loadings, method)
    real = np.corrcoef(scores.values[:, 0], traits[:, 0])[0, 1]
    assert scores.determinacy[0] == pytest.approx(real, abs=0.015)


@pytest.mark.parametrize("method", ["minres", "ml"])
def test_a_polychoric_matrix_that_is_not_definite_is_smoothed(method):
    data = answers(0, 100, 0.8, np.linspace(-1.5, 1.5, 16))[0]
    moments = engine.polychoric(data)
    assert not moments.is_definite
    model = engine.factor_analysis(moments, 1, method)
    assert np.median(model.loadings.matrix) == pytest.approx(0.8, abs=0.08)
    assert model.fit is None
    assert [notice.code for notice in model.notices] == ["smoothed"]


def test_a_repeated_item_is_refused_with_polychoric_correlations_too():
    with pytest.raises(engine.Refusal, match="exact linear combinations"):
        engine.factor_analysis(engine.polychoric(BINARY[:, [0, 1, 2, 3, 0]]), 1)
