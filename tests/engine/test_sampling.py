"""Many samples must show the mean, the spread and the coverage that the theory states."""

import numpy as np
import pytest
from scipy import stats

from smoothlab import engine
from smoothlab.engine import demos
from smoothlab.engine.multivariate.truths import THREE_PATTERNS, TWO_FACTORS
from smoothlab.engine.truths import PEAK_AND_HILL, SINE

COUNT = 2000
NUMBERS = range(1, COUNT + 1)


def assert_converged(estimates, mean, sd):
    """Allow four standard errors of a mean and of an SD of normal values."""
    assert np.abs((estimates.mean - mean) / sd).max() < 4 / np.sqrt(COUNT)
    assert np.abs(estimates.sd / sd - 1).max() < 4 / np.sqrt(2 * COUNT)


@pytest.mark.parametrize(("kernel", "h"), [("gaussian", 0.3), ("epanechnikov", 0.25)])
def test_density_estimates_have_the_exact_mean_and_sd(kernel, h):
    at, samples = [-1, -0.2, 1], demos.numbered_samples(PEAK_AND_HILL, 200, 1, NUMBERS)
    risk = engine.pointwise_risk(PEAK_AND_HILL, 200, h, at, kernel)
    assert_converged(demos.repeated_densities(samples, h, at, kernel), risk.mean, risk.sd)


@pytest.mark.parametrize("kind", ["constant", "varying", "serial"])
def test_bands_have_the_exact_coverage(kind):
    x, noise = SINE.design(200, 1), SINE.noise(0.3, kind)
    at = [0.2, 1.57, 4.7, 6.28, 11]
    band = demos.known_noise_band(engine.Loess(0.15, 1).on(x), SINE, noise, at, level=0.9)
    fits = band.fits(demos.numbered_responses(SINE, noise, x, 1, NUMBERS))
    assert_converged(fits, band.risk.mean, band.risk.sd)
    errors = np.sqrt(band.coverage * (1 - band.coverage) / COUNT)
    assert (np.abs(band.contains_truth(fits).mean(axis=0) - band.coverage) < 4 * errors).all()
    assert band.coverage[3] == pytest.approx(0.9, abs=1e-3) and band.coverage[1] < 0.85


def test_without_noise_a_band_contains_the_truth_only_where_there_is_no_bias():
    line, x = demos.KnownCurve(lambda x: 2 * x, 0, 6), np.linspace(0, 6, 50)
    for truth, expected in ((line, 1), (SINE, 0)):
        band = demos.known_noise_band(engine.Loess(0.5, 1).on(x), truth, truth.noise(0), [1.5])
        contains = band.contains_truth(band.fits(truth(x)[None]))
        assert band.coverage[0] == contains[0, 0] == expected


@pytest.mark.parametrize("trials", [1, 2, 60, 300])
@pytest.mark.parametrize("probability", [0.01, 0.5, 0.95])
def test_the_usual_counts_are_binomial_quantiles(trials, probability):
    expected = stats.binom.interval(0.95, trials, probability)
    assert demos.usual_counts(trials, probability) == expected


def test_the_theory_of_a_covariance_matrix_is_that_of_anderson_and_lawley():
    values, n = np.array([9.0, 4.0, 1.0]), 501
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    theory = demos.component_theory(turn * values @ turn.T, n, standardize=False)
    biases = [own * sum(v / (own - v) for v in values if v != own) / (n - 1) for own in values]
    np.testing.assert_allclose(theory.eigenvalue_means, values + biases)
    np.testing.assert_allclose(theory.eigenvalue_sds, values * np.sqrt(2 / (n - 1)))


@pytest.mark.parametrize("standardize", [False, True])
def test_components_follow_the_theory_in_large_samples(standardize):
    columns, n = range(6), 1000
    covariance = TWO_FACTORS.population(0.6, columns).covariance
    theory = demos.component_theory(covariance, n, standardize=standardize)
    covariances = demos.numbered_covariances(TWO_FACTORS, n, 0.6, columns, 1, NUMBERS)
    samples = demos.components_of(covariances, standardize=standardize)
    first_two = demos.RepeatedEstimates(samples.eigenvalues[:, :2])
    assert_converged(first_two, theory.eigenvalue_means[:2], theory.eigenvalue_sds[:2])
    for k in (0, 1):
        loadings = demos.repeated_component(samples, theory.population, k + 1).loadings
        np.testing.assert_allclose(loadings.sd, theory.loading_sds[:, k], rtol=0.08)
        np.testing.assert_allclose(loadings.mean, theory.unique_loadings[:, k], atol=0.006)


def test_the_bias_of_a_correlation_eigenvalue_is_that_of_the_correlation():
    """The eigenvalues of two variables are 1 ± r, and r has the bias −ρ(1 − ρ²) / 2(n − 1)."""
    theory = demos.component_theory(np.array([[4, 1.2], [1.2, 1]]), 101, standardize=True)
    bias = -0.6 * 0.64 / 200
    np.testing.assert_allclose(theory.eigenvalue_means, [1.6 + bias, 0.4 - bias])
    np.testing.assert_allclose(theory.eigenvalue_sds, 0.064)


def test_the_theory_is_withheld_for_close_eigenvalues_and_tied_ones_have_no_loadings():
    covariance = THREE_PATTERNS.population(0.5, range(10)).covariance
    for n, clear in ((30, 0), (300, 1), (3000, 3)):
        theory = demos.component_theory(covariance, n, standardize=False)
        assert np.isfinite(theory.eigenvalue_sds).tolist() == [k < clear for k in range(10)]
    assert np.isfinite(theory.unique_loadings).all(axis=0).tolist() == [k < 3 for k in range(10)]


def test_matching_the_signs_only_reverses_the_samples_that_point_away():
    columns = range(6)
    population = demos.components_of(
        TWO_FACTORS.population(0.6, columns).covariance, standardize=True
    )
    covariances = demos.numbered_covariances(TWO_FACTORS, 400, 0.6, columns, 1, range(1, 41))
    samples = demos.components_of(covariances, standardize=True)
    matched, raw = (
        demos.repeated_component(samples, population, 2, match_signs=each) for each in (True, False)
    )
    assert 10 < raw.is_reversed.sum() < 30 and (matched.nearest == 2).all()
    flips = np.where(raw.is_reversed, -1, 1)[:, None]
    np.testing.assert_array_equal(matched.loadings.values, flips * raw.loadings.values)
    assert (matched.loadings.values @ population.loadings[:, 1] > 0).all()
    with pytest.raises(engine.Refusal, match="6 components, not 7"):
        demos.repeated_component(samples, population, 7)
