"""A joint density that has bounds or log scales, against plain sums and known truths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

from smoothlab import engine

BOUNDS = [engine.Support(0), engine.Support(0, 1)]


def rows_of(n):
    random = np.random.default_rng(0)
    share = random.beta(0.8, 1, n)
    return np.column_stack([random.exponential(0.2 + 2 * share), share])


def log_bumps(density, at):
    """Of each row's folded bump (across) at each point (down)."""
    x, y = at.T
    images = [np.column_stack([a, b]) for a in (x, -x) for b in (y, -y, 2 - y, y + 2, y - 2)]
    kernel = multivariate_normal(cov=density.matrix)
    return logsumexp([kernel.logpdf(i[:, None] - density.cloud.values) for i in images], axis=0)


@pytest.mark.parametrize(
    ("n", "h", "within"), [(150, 0.4, 1e-8), (150, 0.03, 1e-3), (700, 0.3, 0.02)]
)
def test_a_row_that_is_left_out_takes_its_images_along(n, h, within):
    rows = np.vstack([rows_of(n), [[0, 0], [0, 1], [9, 0]]])
    density = engine.joint_kde(rows, h, supports=BOUNDS)
    logs = log_bumps(density, rows)
    assert_allclose(density(rows), np.exp(logs).mean(axis=1), rtol=within)
    np.fill_diagonal(logs, -np.inf)
    wanted = logsumexp(logs, axis=1) - np.log(len(rows) - 1)
    assert_allclose(density.leave_one_out, wanted, atol=within, rtol=within)
    codes = np.arange(len(rows)) % 2
    rule = engine.Classifier(engine.Classes(density.sphered, codes), h)
    assert_allclose(rule.leave_one_out_posteriors, softmax(logs, 1) @ np.eye(2)[codes], atol=0.02)


def test_all_the_mass_is_within_the_bounds_and_contours_hold_their_shares():
    density = engine.joint_kde(rows_of(150), 0.4, supports=BOUNDS)
    x, y = np.meshgrid(np.arange(0.02, 16, 0.04), np.arange(0.01, 1, 0.02))
    heights, cell = density(np.column_stack([x.ravel(), y.ravel()])), 0.04 * 0.02
    assert heights.sum() * cell == pytest.approx(1, abs=1e-3)
    assert density([[-0.01, 0.5], [1, 1.01]]).tolist() == [0, 0]
    marginal = heights.reshape(x.shape).sum(axis=1) * 0.04
    assert_allclose(density.marginal(1)(y[:, 0]), marginal, rtol=2e-3)

    surface = engine.surface(density)
    assert (surface.mesh.x.min(), surface.mesh.y.min(), surface.mesh.y.max()) == (0, 0, 1)
    exact = density(np.column_stack([surface.mesh.x.ravel(), surface.mesh.y.ravel()]))
    assert_allclose(surface.heights.ravel(), exact, atol=1e-3 * exact.max())
    held = [heights[heights > level].sum() * cell for level in surface.levels]
    assert held == pytest.approx(surface.shares, abs=0.01) and not surface.notices


def test_the_mesh_covers_the_mirror_image_of_a_thin_ridge():
    x = np.linspace(0, 10, 20)
    rows = np.column_stack([x, 50 + x + np.random.default_rng(0).normal(0, 0.4, 20)])
    density = engine.joint_kde(rows, 0.5, supports=[engine.Support(0), engine.Support()])
    at = np.meshgrid(np.arange(0.02, 18, 0.04), np.arange(42, 68, 0.04))
    heights, surface = density(np.reshape(at, (2, -1)).T), engine.surface(density)
    held = [heights[heights > level].sum() * 0.04**2 for level in surface.levels]
    assert held == pytest.approx(surface.shares, abs=0.01) and not surface.notices


LOGS = multivariate_normal([1, 3], [[1, 0.5], [0.5, 1]], seed=0)
LOGNORMAL = np.exp(LOGS.rvs(500))


def on_log_scales(rows, bandwidth="plug-in"):
    supports = [engine.choose_support(column) for column in rows.T]
    assert all(support.log for support in supports)
    return engine.joint_kde(rows, bandwidth, supports=supports)


def test_log_scales_are_nearer_to_a_skewed_truth():
    fresh = np.exp(LOGS.rvs(2000, random_state=1))
    truth = LOGS.pdf(np.log(fresh)) / fresh.prod(axis=1)
    log, linear = (
        np.abs(density(fresh) / truth - 1).mean()
        for density in (on_log_scales(LOGNORMAL), engine.joint_kde(LOGNORMAL))
    )
    assert log < 0.2 and log < 0.6 * linear


def test_on_log_scales_heights_and_contours_are_in_the_units_of_the_columns():
    density = on_log_scales(LOGNORMAL)
    across, up = np.geomspace(1e-3, 500, 300), np.geomspace(1e-2, 4000, 300)
    x, y = np.meshgrid(across, up)
    heights = density(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    masses = heights * np.outer(np.gradient(up), np.gradient(across))
    assert masses.sum() == pytest.approx(1, abs=2e-3)
    assert_allclose(density.marginal(0)(across), np.trapezoid(heights, up, axis=0), atol=2e-3)
    surface = engine.surface(density)
    held = [masses[heights > level].sum() for level in surface.levels]
    assert held == pytest.approx(surface.shares, abs=0.01) and not surface.notices


def test_on_log_scales_left_out_rows_and_classes_are_in_the_units_of_the_columns():
    density = on_log_scales(LOGNORMAL)
    supports = density.sphered.supports
    others = engine.joint_kde(LOGNORMAL[1:], density.matrix, supports=supports)
    assert density.leave_one_out[0] == pytest.approx(np.log(others(LOGNORMAL[0])[0]))
    classes = engine.Classes(density.sphered, np.arange(500) % 2)
    mixed = engine.Classifier(classes, density.factor).densities(LOGNORMAL) @ classes.priors
    assert_allclose(mixed, density(LOGNORMAL))


def test_a_long_tail_makes_no_modes_on_log_scales():
    assert len(engine.mean_shift(engine.joint_kde(LOGNORMAL, 0.45)).sizes) > 5
    density = on_log_scales(LOGNORMAL, 0.45)
    [mode] = engine.mean_shift(density).places
    assert_allclose(np.log(mode), LOGS.mean, atol=0.4)
    assert (np.diff(density.plain(engine.climb(density, [20, 5]))) > 0).all()
