"""A large sample's nodes stand for its rows. Each result is checked against the rows themselves."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from smoothlab import engine
from smoothlab.engine.smoothers import local, selection

ROWS = 52_000
COLUMNS = {
    "skewed": lambda random: random.lognormal(0, 1.5, ROWS),
    "tied": lambda random: random.exponential(size=ROWS).round(4) * (random.random(ROWS) < 0.6),
    "few values": lambda random: random.integers(300, size=ROWS) / 1.0,
    "gaps": lambda random: random.integers(6, size=ROWS) ** 2 + random.normal(0, 0.05, ROWS),
    "outliers": lambda random: np.append(random.uniform(size=ROWS - 4), [-9, 4, 4.1, 30]),
    "timestamps": lambda random: 1.7e9 + random.uniform(0, 1000, ROWS),
    "weighted": lambda random: random.normal(size=ROWS),
}
FAMILIES = (
    engine.Loess(),
    engine.LocalPolynomial(),
    engine.NearestNeighbours(),
    engine.RegressionSpline(),
    engine.GlobalPolynomial(),
    engine.SmoothingSpline(),
)


def prepared(name):
    """Return a sample, the same sample without its nodes, and a y."""
    random = np.random.default_rng(0)
    x = COLUMNS[name](random)
    weights = random.lognormal(size=ROWS) if name == "weighted" else None
    y = np.sin(9 * np.searchsorted(np.sort(x), x) / ROWS) + random.normal(size=ROWS)
    sample, plain = engine.Sample(x, weights), engine.Sample(x, weights)
    plain.condensed = None
    return sample, plain, y


@pytest.mark.parametrize("name", COLUMNS)
def test_the_nodes_sum_a_cubic_as_the_rows_do(name):
    sample, _, y = prepared(name)
    nodes, lines = sample.condensed, sample.run_lines(y)
    assert len(nodes.values) < ROWS / 2
    t, u = ((x - sample.ends[0]) / sample.span for x in (sample.x, nodes.values))
    for power in range(4):
        assert nodes.mass @ u**power == pytest.approx(sample.weights @ t**power, rel=1e-8)
    assert nodes.mass @ (lines.at_nodes * u) == pytest.approx(sample.weights @ (y * t), rel=1e-7)
    squares = nodes.mass @ lines.at_nodes**2 + lines.squares.sum()
    assert squares == pytest.approx(sample.weights @ y**2, rel=1e-10)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_fit_on_the_nodes_is_the_fit_on_the_rows(name):
    sample, plain, y = prepared(name)
    grid = sample.grid(200)
    for family in FAMILIES:
        family = family.with_df(sample, 9)
        quick, exact = family.bind_quickly(sample).fit(y), family.fit(plain, y)
        assert quick.smoother.at_nodes and not exact.smoother.at_nodes
        curve = exact.predict(grid)
        assert_allclose(quick.predict(grid), curve, atol=0.002 * np.ptp(curve[~np.isnan(curve)]))
        assert quick.df == pytest.approx(exact.df, rel=1e-3)
        assert quick.r_squared == pytest.approx(exact.r_squared, abs=5e-5)
        assert (quick.gcv, quick.loo) == pytest.approx((exact.gcv, exact.loo), rel=5e-5)
        assert quick.loo_errors.mean() == pytest.approx(quick.loo, rel=1e-12)
        assert_allclose(np.sqrt(quick.loo_errors), np.sqrt(exact.loo_errors), 1e-4, 0.03)
        assert_array_equal(quick.residuals, exact.residuals)


def test_a_fit_that_is_too_rough_for_the_nodes_uses_the_rows():
    sample, plain, y = prepared("skewed")
    for family in (engine.Loess(0.0005), engine.SmoothingSpline(1e-9)):
        assert family.bind_quickly(sample).fit(y).loo == family.fit(plain, y).loo


@pytest.mark.parametrize(
    "name, family, criterion",
    [
        ("weighted", engine.SmoothingSpline(), "loo"),
        ("gaps", engine.SmoothingSpline(), "kfold"),
        ("tied", engine.RegressionSpline(), "gcv"),
    ],
)
def test_a_search_on_the_nodes_makes_the_same_choice(name, family, criterion):
    sample, plain, y = prepared(name)
    quick, exact = (engine.tune(family, each, y, criterion) for each in (sample, plain))
    assert quick.best_df == pytest.approx(exact.best_df, rel=1e-3)
    assert quick.score == pytest.approx(exact.score, rel=1e-5)


def test_a_search_for_the_span_can_differ_only_between_fits_that_tie():
    sample, plain, y = prepared("timestamps")
    quick, exact = (engine.tune(engine.Loess(), each, y, "loo") for each in (sample, plain))
    assert quick.best_df == pytest.approx(exact.best_df, rel=0.03)
    assert quick.best.fit(plain, y).loo == pytest.approx(exact.score, rel=2e-6)


@pytest.mark.parametrize(
    "family", [engine.Loess(0.2, 2), engine.LocalPolynomial(0.3, 1, "uniform")]
)
def test_the_equivalent_kernel_of_many_rows_is_a_row_of_the_smoother_matrix(family):
    smoother = family.on(prepared("tied")[0].reweighted(np.linspace(1, 2, ROWS)))
    kernel, weights = smoother.equivalent_kernel(1.1), smoother.weights(1.1)[0]
    assert_allclose(kernel.weights, weights, atol=1e-6 * weights.max())
    weighted = np.abs(weights) >= np.abs(weights).max() / 1000
    assert_array_equal(kernel.outline()[0], np.sort(kernel.x[weighted]))


@pytest.mark.parametrize("count", [1, 63, 64, 65, 500, 999, 1000])
def test_the_kth_distance_by_bisection(count, monkeypatch):
    monkeypatch.setattr(local, "_MANY_ROWS", 0)
    x = np.random.default_rng(0).lognormal(size=1000).round(2)
    at = np.append(x, np.linspace(-5, 50, 200))
    wanted = np.sort(np.abs(at[:, None] - x), axis=1)[:, count - 1]
    assert_allclose(local.kth_distance(engine.Sample(x), count, at), wanted, atol=1e-12)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_automatic_search_skips_only_fits_that_cannot_win(family, monkeypatch):
    random = np.random.default_rng(0)
    x = random.lognormal(size=300).round(1)
    y = np.sin(x) + random.normal(0, 0.5, 300)
    skipping = engine.tune(family, x, y, "auto")
    monkeypatch.setattr(selection, "_LEAST_DF_SHARE", 0)
    whole = engine.tune(family, x, y, "auto")
    assert skipping.best == whole.best
    assert_array_equal(skipping.scores, whole.scores)
    assert_array_equal(skipping.df, whole.df)


@pytest.mark.parametrize("criterion", ["auto", "gcv"])
def test_a_searchs_result_can_pass_between_processes(criterion):
    x = np.linspace(0, 6, 200)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.3, 200)
    tuning = engine.tune(engine.Loess(), x, y, criterion)
    passed = pickle.loads(pickle.dumps(tuning))
    assert passed.best == tuning.best and np.isfinite(passed.df).all()
    assert_array_equal(passed.scores, tuning.scores)
