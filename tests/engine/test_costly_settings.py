"""The shortcuts that keep extreme settings quick, each against the plain computation."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from smoothlab import engine
from smoothlab.engine import LocalPolynomial, Refusal, Sample, SmoothingSpline, tune
from smoothlab.engine.additive import scoring
from smoothlab.engine.additive.system import Products, Solution
from smoothlab.engine.density.risk import integrated_risk, pointwise_risk
from smoothlab.engine.gaussian.direct import Direct
from smoothlab.engine.noise.trend import Correlation, Trend
from smoothlab.engine.smoothers import local, local_smoother, spline_filter
from smoothlab.engine.smoothers.local_smoother import LocalSmoother
from smoothlab.engine.terms.inputs import Inputs
from smoothlab.engine.truths import NormalMixture
from smoothlab.engine.tuning import minimise, minimise_among


def assert_within(share, got, wanted):
    assert_allclose(got, wanted, rtol=0, atol=share * (np.nanmax(wanted) - np.nanmin(wanted)))


def noisy_sine(n):
    random = np.random.default_rng(0)
    x = random.random(n)
    return Sample(x), np.sin(9 * x) + random.normal(0, 0.3, n)


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize("parts", [1e-4, 1, 60])
def test_running_sums_give_the_dense_uniform_fit(awkward_x, degree, parts):
    random, x = np.random.default_rng(1), awkward_x[-1000:]
    sample, y = Sample(x, random.uniform(0.1, 3, 1000)), random.normal(size=1000)
    family = LocalPolynomial(np.ptp(np.quantile(x, [0.1, 0.9])) / parts, degree, "uniform")
    fit, at = family.fit(sample, y), np.append(x[:60], sample.grid(40))
    dense = fit.smoother.weights(at)
    assert_allclose(fit.predict(at), dense @ y, rtol=1e-5, atol=1e-6)
    assert_allclose(fit.fitted[:60], dense[:60] @ y, atol=1e-6)
    assert_allclose(fit.smoother.leverages[:60], dense.diagonal()[:60], rtol=1e-5)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_running_sums_keep_the_kernels_edge_on_a_grid(offset):
    x, y = offset + 0.1 * np.arange(600), np.random.default_rng(0).normal(size=600)
    fit = LocalPolynomial(0.3, 0, "uniform").fit(x, y)
    assert_allclose(fit.fitted, fit.smoother.weights(x) @ y, atol=1e-9)
    assert np.isnan(fit.predict([np.nan, offset - 1, 1e60])).all()


@pytest.mark.parametrize("bandwidth", [0.002, 0.1])
def test_a_large_uniform_fit_has_the_exact_df(bandwidth, monkeypatch):
    sample, y = noisy_sine(6000)
    family = LocalPolynomial(bandwidth, 1, "uniform")
    fast = family.fit(sample, y)
    found = fast.df, fast.loo, fast.sigma
    monkeypatch.setattr(local_smoother, "MANY_VALUES", np.inf)
    exact = family.fit(sample, y)
    assert found == pytest.approx((exact.df, exact.loo, exact.sigma), rel=0.002)


@pytest.mark.parametrize(
    ("family", "criterion"),
    [
        (LocalPolynomial(), "gcv"),
        (LocalPolynomial(kernel="uniform"), "auto"),
        (LocalPolynomial(kernel="epanechnikov"), "kfold"),
        (SmoothingSpline(), "kfold"),
    ],
)
def test_a_search_on_drafts_finds_the_same_curve(family, criterion, monkeypatch):
    sample, y = noisy_sine(3600)
    monkeypatch.setattr(local, "MANY_VALUES", 1000)
    folds = engine.Folds(sample, y, 4)
    fast = tune(family, sample, y, criterion, folds=folds)
    monkeypatch.setattr(type(family), "draft", lambda self, sample: None)
    plain = tune(family, sample, y, criterion, folds=folds)
    assert_within(0.002, fast.best.fit(sample, y).fitted, plain.best.fit(sample, y).fitted)
    assert fast.best_df == pytest.approx(fast.best.bind(sample).df)
    assert_allclose(fast.scores, plain.scores, rtol=0.02)


@pytest.mark.parametrize("family", [LocalPolynomial(kernel="tricube"), SmoothingSpline()])
@pytest.mark.parametrize("df", [5, 2000])
def test_a_df_that_is_sought_on_drafts_is_met(family, df):
    sample, _ = noisy_sine(6000)
    assert family.with_df(sample, df).bind(sample).df == pytest.approx(df, rel=1e-4)


@pytest.mark.parametrize("centre", [1e-9, 1.05])
def test_a_drafted_search_finds_an_optimum_on_its_edge_or_just_inside(centre):
    def score(value):
        return np.log(value / centre) ** 2

    search = minimise(score, 1, 100, name="h", widen=False, draft=lambda value: score(value))
    assert search.best == pytest.approx(max(centre, 1), rel=1e-3)


@pytest.mark.parametrize("best", [500, 580, 20_000])
def test_a_search_in_tiny_steps_still_comes_close(best):
    values = np.arange(500.0, 100_001)
    search = minimise_among(lambda value: np.log(value / best) ** 2, values, name="k")
    assert search.best == pytest.approx(best, rel=0.03)


def test_the_spline_filter_gives_the_same_in_blocks(awkward_x, monkeypatch):
    x, y = awkward_x[-300:], np.random.default_rng(0).normal(size=300)
    family = SmoothingSpline().with_df(x, 6)
    whole = family.fit(x, y)
    monkeypatch.setattr(spline_filter, "_GAPS_AT_ONCE", 23)
    in_blocks = family.fit(x, y)
    assert_allclose(in_blocks.fitted, whole.fitted, atol=1e-9)
    assert_allclose(in_blocks.smoother.leverages, whole.smoother.leverages, rtol=1e-9)


def test_a_splines_posterior_covariance_at_the_rows_is_its_matrix():
    x = np.sort(np.random.default_rng(0).random(50))
    smoother = SmoothingSpline(1e-4).on(x)
    assert_allclose(smoother.posterior_covariance(x), smoother.weights(x), atol=1e-10)


def test_thinned_splines_on_one_sample_do_not_affect_each_other():
    sample, y = noisy_sine(200)
    families = [SmoothingSpline(lam, knots) for knots in (5, 9, 5) for lam in (1e-5, 1)]
    for family, fit in zip(families, [each.fit(sample, y) for each in families], strict=True):
        assert_allclose(fit.fitted, family.fit(sample.x, y).fitted, atol=1e-12)


@pytest.mark.parametrize("family", [LocalPolynomial(0.1), SmoothingSpline(0.1, 5)])
def test_a_fit_is_freed_without_a_garbage_collection(family):
    sample, y = noisy_sine(200)
    gc.disable()
    try:
        fit = family.fit(sample, y)
        assert fit.loo > 0
        left = weakref.ref(sample)
        del fit, sample
        assert left() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("share", [0, 0.6, 1])
def test_a_trends_quick_deviance_is_that_of_its_fit(awkward_x, share):
    random, cells = np.random.default_rng(0), Sample(awkward_x[-200:]).cells
    trend = Trend(cells, random.normal(size=len(cells)).cumsum())
    none = Correlation.none(cells, random.uniform(0.5, 2, len(cells)))
    carried = random.uniform(0, 0.95, len(cells) - 1)
    noise = replace(none, carried=carried, fading=1 - share, independent=share * none.independent)
    assert trend.deviance(noise) == pytest.approx(trend.fit(noise).deviance, abs=1e-4)


@pytest.mark.parametrize("sd", [1e-3, 0.05])
def test_sums_in_the_plane_by_strips_and_patches_equal_the_dense_ones(sd):
    random = np.random.default_rng(0)
    points, mass = random.normal(size=(9000, 2)), random.uniform(1, 2, 9000)
    across, up = np.sort(points[:12] + sd, axis=0).T
    at = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    direct = Direct(points, mass)

    def dense(at):
        return np.exp(-np.minimum(cdist(at, points, "sqeuclidean") / sd**2, 600) / 2) @ mass

    assert_allclose(direct.on_mesh(across, up, sd).ravel(), dense(at), atol=1e-9)
    at = np.vstack([at, points[points.argmin(axis=0)] - sd, points[points.argmax(axis=0)] + sd])
    at = np.vstack([at, [[1e9, 0], [0, -1e9]]])
    assert_allclose(direct.sums(at, sd), dense(at), atol=1e-9)


def test_a_large_repeated_sample_keeps_no_tree():
    x = np.random.default_rng(0).normal(size=21_000)
    repeated, at = Sample(x, quick=True), np.linspace(-3, 3, 50)
    assert_allclose(engine.kde(repeated, 0.2, "cosine")(at), engine.kde(x, 0.2, "cosine")(at))
    assert "tree" not in vars(repeated)


@pytest.mark.parametrize("bandwidth", [1e-250, 1e250])
def test_the_risk_of_an_absurd_bandwidth_is_refused(bandwidth):
    truth = NormalMixture((1.0,), (0.0,), (1.0,))
    with pytest.raises(Refusal, match="far too large or too small"):
        pointwise_risk(truth, 100, bandwidth, [0], "cosine")
    with pytest.raises(Refusal, match="far too large or too small"):
        integrated_risk(truth, 100, [1, bandwidth])


def test_products_added_up_over_folds_give_the_refit_without_a_fold():
    random = np.random.default_rng(0)
    columns = {"x": np.sort(random.random(200)), "z": random.random(200)}
    y = np.sin(6 * columns["x"]) + np.convolve(random.normal(size=204), np.ones(5) / 5, "valid")
    fit = engine.choose_additive(engine.Additive(Inputs(columns, y)), noise="serial").fit()
    design, dependence = fit.design, fit.noise.dependence
    kept = dependence.folds != 3
    weights, rows = np.where(kept, 1, 1e-9)[dependence.groups], np.flatnonzero(fit.noise.folds == 3)
    products = Products.of(design.layout, design.raw, y, weights, dependence.among(kept))
    refit = Solution(products, fit.solution.penalties).coefficients
    assert_allclose(fit.held_out(rows), design.raw[rows] @ (design.layout.mix @ refit), atol=1e-6)


@pytest.mark.parametrize("k", [2, 40])
def test_a_robust_neighbour_mean_equals_the_local_constant(awkward_x, k):
    random, x = np.random.default_rng(1), awkward_x[-300:]
    sample, y = Sample(x, random.uniform(0.1, 3, 300)), random.normal(size=300)
    trust, family = random.choice([0, 1e-12, 0.4, 1], 300), engine.NearestNeighbours(k)

    def answers(smoother):
        fit, at = engine.Fit(smoother, y), sample.grid(40)
        return fit.fitted, fit.predict(at), smoother.leverages, smoother.weight_norms(at)

    fast = answers(family.bind(sample).trusting(trust))
    for got, wanted in zip(fast, answers(LocalSmoother(family, sample, trust)), strict=True):
        assert_allclose(got, wanted, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("degree", [0, 1])
def test_the_gradient_of_a_kernel_regressions_error_equals_its_differences(degree):
    random = np.random.default_rng(0)
    columns = {"x": random.random(80), "rank": random.integers(4, size=80)}
    columns |= {"kind": random.choice(["a", "b", "c"], 80)}
    y = np.sin(6 * columns["x"]) + columns["rank"] + random.normal(size=80)
    columns["rank"] = engine.categories(columns["rank"], ordered=True)
    inputs, widths = Inputs(columns, y), {"x": 0.2, "rank": 0.3, "kind": 0.4}

    def fit(**changed):
        return engine.KernelRegression(inputs, widths | changed, degree, bounds=(0, 3))

    error, gradient = fit().loo_and_gradient()
    assert error == pytest.approx(fit().loo)
    steps = [(fit(**{name: h * (1 + 1e-6)}).loo - error) / 1e-6 for name, h in widths.items()]
    assert_allclose(gradient, steps, rtol=1e-3)


def test_extrapolated_scoring_steps_end_at_the_same_fit(monkeypatch):
    random = np.random.default_rng(0)
    x, subject = random.random(400), np.arange(400) % 20
    y = random.poisson(np.exp(1 + np.sin(6 * x) + random.normal(size=20)[subject]))

    def fitted():
        model = engine.Additive(Inputs({"x": x}, y))
        return engine.choose_additive(model, "poisson", subjects={"id": subject}).fit().fitted

    fast = fitted()
    monkeypatch.setattr(scoring, "_NEAR_MOVE", 0)
    assert_allclose(fast, fitted(), rtol=1e-4)
