"""A joint density that is reflected at bounds, against plain sums over the mirror images."""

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
    density = engine.joint_kde(rows, h, bounds=BOUNDS)
    logs = log_bumps(density, rows)
    assert_allclose(density(rows), np.exp(logs).mean(axis=1), rtol=within)
    np.fill_diagonal(logs, -np.inf)
    wanted = logsumexp(logs, axis=1) - np.log(len(rows) - 1)
    assert_allclose(density.leave_one_out, wanted, atol=within, rtol=within)
    codes = np.arange(len(rows)) % 2
    rule = engine.Classifier(engine.Classes(density.sphered, codes), h)
    assert_allclose(rule.leave_one_out_posteriors, softmax(logs, 1) @ np.eye(2)[codes], atol=0.02)


def test_all_the_mass_is_within_the_bounds_and_contours_hold_their_shares():
    density = engine.joint_kde(rows_of(150), 0.4, bounds=BOUNDS)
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
