"""Binned and pruned sums against the plain sum over all pairs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from smoothlab.engine import gaussian
from smoothlab.engine.gaussian.bumps import Bumps


@pytest.fixture(params=[1, 2], ids=["line", "plane"])
def points(request, awkward_x, monkeypatch):
    monkeypatch.setattr(gaussian.bumps, "_FEWEST_FOR_A_LATTICE", 100)
    x = awkward_x[-1500:]
    x = (x - np.median(x)) / np.subtract(*np.quantile(x, [0.9, 0.1]))
    partner = np.roll(x, 1) * (np.arange(len(x)) % 3 > 0)
    return np.column_stack([x, partner])[:, : request.param]


@pytest.mark.parametrize("sd", [1e-4, 0.013, 0.11, 7.0])
def test_every_sum_equals_the_direct_one(points, sd):
    mass = np.random.default_rng(0).uniform(1, 2, len(points))
    bumps, at = Bumps(points, mass), points[::3] + sd / 3
    z2 = cdist(points, points, "sqeuclidean") / sd**2
    pairs, size = np.exp(-np.minimum(z2, 600) / 2), points.shape[1]

    exponents = np.log(mass) - cdist(at, points, "sqeuclidean") / sd**2 / 2
    heights = np.exp(logsumexp(exponents, axis=1))
    assert_allclose(bumps.heights(at, sd), heights, atol=0.002 * heights.max())
    assert_allclose(bumps.shifts(at, sd), softmax(exponents, axis=1) @ points - at, atol=0.02 * sd)

    assert bumps.pair_total(sd) == pytest.approx(mass @ pairs @ mass, rel=1e-3)
    twice = z2**2 - 2 * (size + 2) * z2 + size * (size + 2)
    assert bumps.pair_total(sd, 2) == pytest.approx(mass @ (twice * pairs) @ mass, rel=0.01)

    np.fill_diagonal(z2, np.inf)
    left_out = logsumexp(np.log(mass) - z2 / 2, axis=1)
    assert_allclose(bumps.log_heights(points, sd, own=mass), left_out, atol=0.02, rtol=1e-9)


@pytest.mark.parametrize("points", [2], indirect=True)
@pytest.mark.parametrize("sd", [0.013, 0.11])
def test_the_mesh_equals_the_direct_sum(points, sd):
    across, up = np.linspace(-1, 1, 41), np.linspace(-0.5, 1, 31)
    at = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    direct = np.exp(-np.minimum(cdist(at, points, "sqeuclidean") / sd**2, 600) / 2).sum(axis=1)
    mesh = Bumps(points, np.ones(len(points))).on_mesh(across, up, sd)
    assert_allclose(mesh.ravel(), direct, atol=0.002 * max(direct.max(), 1))


def test_far_from_every_point_logs_and_shifts_keep_their_digits():
    points = np.random.default_rng(0).normal(size=(3000, 2))
    at = np.random.default_rng(1).normal(size=(200, 2)) * 300
    exponents, bumps = -cdist(at, points, "sqeuclidean") / 0.02, Bumps(points, np.ones(3000))
    assert_allclose(bumps.log_heights(at, 0.1), logsumexp(exponents, axis=1), rtol=1e-9)
    assert_allclose(bumps.shifts(at, 0.1) + at, softmax(exponents, axis=1) @ points, atol=1e-6)
