"""Each fast path stays within 0.2% of the curve's range of the exact answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab.engine import (
    Fit,
    LocalPolynomial,
    Loess,
    Sample,
    SmoothingSpline,
    robust_fit,
    summation,
    tune,
)
from smoothlab.engine.smoothers import local, local_smoother, smoothing_spline

FAMILIES = {
    "narrow loess": lambda x, width: Loess(0.03, 1),
    "loess parabola": lambda x, width: Loess(0.3, 2),
    "gaussian line": lambda x, width: LocalPolynomial(width / 30, 1),
    "gaussian parabola": lambda x, width: LocalPolynomial(width / 100, 2),
    "uniform line": lambda x, width: LocalPolynomial(width / 10, 1, "uniform"),
    "epanechnikov parabola": lambda x, width: LocalPolynomial(width / 8, 2, "epanechnikov"),
    "stiff spline": lambda x, width: SmoothingSpline().with_df(x, 4),
    "supple spline": lambda x, width: SmoothingSpline().with_df(x, 80),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_against_the_exact_path(awkward_x, name, monkeypatch):
    sample = Sample(awkward_x)
    assert len(sample.values) > smoothing_spline._EXACT_KNOTS
    family = FAMILIES[name](sample, np.ptp(np.quantile(awkward_x, [0.1, 0.9])))
    # Pure noise is the hardest case, since its curve has the smallest range.
    y, grid = np.random.default_rng(1).normal(size=sample.n), sample.grid(100)

    def answers():
        fit = family.fit(sample, y)
        return fit.fitted, fit.predict(grid), fit.df

    *fast, fast_df = answers()
    for module, limit in (
        (summation, "EXACT_POINTS"),
        (local, "EXACT_POINTS"),
        (local_smoother, "EXACT_POINTS"),
        (smoothing_spline, "_EXACT_KNOTS"),
    ):
        monkeypatch.setattr(module, limit, np.inf)
    *exact, exact_df = answers()

    for got, wanted in zip(fast, exact, strict=True):
        np.testing.assert_allclose(
            got, wanted, rtol=0, atol=0.002 * (np.nanmax(wanted) - np.nanmin(wanted))
        )
    assert fast_df == pytest.approx(exact_df, rel=0.005)


def without_bins(monkeypatch):
    for family in (Loess, LocalPolynomial):
        monkeypatch.setattr(family, "bins", lambda self, sample: None)


def assert_within(share, got, wanted):
    span = np.nanmax(wanted) - np.nanmin(wanted)
    np.testing.assert_allclose(got, wanted, rtol=0, atol=share * span)


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize(("rows", "share"), [(400, 1e-9), (4000, 1e-4)])
@pytest.mark.parametrize("parts", [1, 8, 100])
def test_the_gaussian_lattice_gives_the_direct_sums(
    awkward_x, degree, rows, share, parts, monkeypatch
):
    random, x = np.random.default_rng(1), awkward_x[-rows:]
    sample, y = Sample(x, random.uniform(0.1, 3, rows)), random.normal(size=rows)
    family = LocalPolynomial(np.ptp(np.quantile(x, [0.1, 0.9])) / parts, degree)
    at = np.append(sample.grid(100), [x.min() - family.value, x.max() + 20 * family.value])
    fast = family.fit(sample, y)
    curve, df = fast.predict(at), fast.df
    without_bins(monkeypatch)
    plain = family.fit(sample, y)
    assert_within(share, curve[:-2], plain.predict(at)[:-2])
    assert curve[-2:] == pytest.approx(plain.predict(at)[-2:], rel=100 * share, nan_ok=True)
    assert df == pytest.approx(plain.df, rel=10 * share)


@pytest.mark.parametrize("family", [Loess(0.06, 0), Loess(0.1, 1), Loess(0.7, 1), Loess(0.3, 2)])
@pytest.mark.parametrize("passes", [0, 3])
def test_loess_between_knots_follows_the_tree(awkward_x, family, passes, monkeypatch):
    random = np.random.default_rng(1)
    sample, y = Sample(awkward_x, random.uniform(1, 2, 4000)), random.standard_t(3, 4000)

    def answers():
        fit = robust_fit(family, sample, y, passes)
        return fit.fitted, fit.predict(sample.grid(100)), fit.df

    *fast, fast_df = answers()
    without_bins(monkeypatch)
    monkeypatch.setattr(local_smoother, "_CURVE_TOLERANCE", 1e-5)
    monkeypatch.setattr(local_smoother, "_WEIGHT_TOLERANCE", 1e-3)
    *plain, plain_df = answers()
    for got, wanted in zip(fast, plain, strict=True):
        assert_within(0.002, got, wanted)
    assert fast_df == pytest.approx(plain_df, rel=0.005)


def test_loess_between_knots_keeps_a_line_beside_a_spike():
    x = np.random.default_rng(0).lognormal(0, 0.5, 70_000)
    y = 3 * x + 1000 * (np.arange(len(x)) == 7)
    np.testing.assert_allclose(robust_fit(Loess(0.1), x, y, 3).fitted, 3 * x, atol=1e-7)


def test_a_robust_fit_is_its_own_smoother_applied_to_the_rows_as_given(awkward_x):
    y = np.random.default_rng(1).standard_t(2, 4000)
    y[::9] = np.nan
    fit = robust_fit(Loess(0.2), awkward_x, y, 2)
    np.testing.assert_allclose(fit.fitted, Fit(fit.smoother, fit.y).fitted, atol=1e-8)


def test_a_response_that_was_changed_in_place_is_not_mistaken_for_the_last():
    x = np.linspace(0, 1, 1000)
    sample, y, family = Sample(x), x.copy(), LocalPolynomial(0.1)
    first = family.fit(sample, y)
    assert first.predict(0.5) == pytest.approx(0.5)
    y *= 3
    assert family.fit(sample, y).predict(0.5) == pytest.approx(1.5)
    assert first.fitted == pytest.approx(x, abs=1e-7)


@pytest.mark.parametrize("noise", [0.003, 1])
def test_a_drafted_search_finds_the_same_spline(awkward_x, noise, monkeypatch):
    sample = Sample(awkward_x)
    along = (awkward_x - sample.median) / np.ptp(sample.extent.bulk)
    y = np.sin(12 * along) + np.random.default_rng(1).normal(0, noise, sample.n)
    fast = tune(SmoothingSpline(), sample, y)
    monkeypatch.setattr(SmoothingSpline, "draft", lambda self, sample: None)
    plain = tune(SmoothingSpline(), sample, y)
    assert fast.best_df == pytest.approx(plain.best_df, rel=1e-3)
    assert fast.score == pytest.approx(plain.score, rel=1e-6)
    np.testing.assert_allclose(fast.scores, plain.scores, rtol=0.02)


@pytest.mark.parametrize("lam", [1e-40, 1e-14, 1e-6, 1, 1e12])
def test_a_splines_norms_and_weights_survive_near_ties_and_any_penalty(lam):
    close = [0, 1e-15, 0.5, 0.5 + 1e-13, 0.7, 0.7 + 1e-8, 1 - 1e-9, 1]
    x = np.append(np.random.default_rng(0).random(40), close)
    smoother = SmoothingSpline(lam).on(x)
    for at in (x[-9:], np.append(x, np.linspace(-0.1, 1.1, 30))):
        dense = smoother.weights(at)
        assert_allclose(smoother.weight_norms(at), (dense**2).sum(axis=1), rtol=1e-11)
        largest = np.abs(dense).max(axis=1, keepdims=True)
        assert_allclose(smoother.unit_weights(at, x) / largest, dense / largest, atol=1e-11)
