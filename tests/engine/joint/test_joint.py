import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp, softmax

from smoothlab import engine
from smoothlab.datasets import load

FAITHFUL = load("faithful").matrix(["eruptions", "waiting"])
RANDOM = np.random.default_rng(0)
SLANTED = RANDOM.normal(size=(3000, 2)) @ [[1, 5], [0, 0.4]]
CLOUDS = {
    "small": FAITHFUL,
    "slanted": SLANTED,
    "skewed": RANDOM.lognormal(size=(3000, 2)),
    "far": np.vstack([FAITHFUL[:40], [[900, 70], [3, -5000]]]),
}
each_cloud = pytest.mark.parametrize("rows", CLOUDS.values(), ids=CLOUDS)


def log_bumps(rows, matrix, at):
    return stats.multivariate_normal(cov=matrix).logpdf(at[:, None] - rows)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 6])
def test_any_dimension_equals_scipy(dimensions):
    rows = np.random.default_rng(1).normal(size=(700, dimensions)).cumsum(axis=1)
    theirs = stats.gaussian_kde(rows.T)(rows.T)
    assert_allclose(engine.joint_kde(rows, "scott")(rows), theirs, atol=0.002 * theirs.max())


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_on_normal_rows_the_plug_in_is_near_the_known_optimum(dimensions):
    rows = np.random.default_rng(1).normal(size=(1500, dimensions)).cumsum(axis=1)
    best = (4 / (dimensions + 2) / 1500) ** (1 / (dimensions + 4))
    assert engine.joint_kde(rows).factor == pytest.approx(best, rel=0.08)


def test_in_one_dimension_the_plug_in_is_near_sheather_and_jones():
    ours = engine.joint_kde(FAITHFUL[:, 0]).sds[0]
    theirs = engine.choose_bandwidth(FAITHFUL[:, 0], "sheather-jones-direct").value
    assert ours == pytest.approx(theirs, rel=0.02)


@pytest.mark.parametrize("form", ["full", "product"])
@given(exponent=st.integers(-8, 8), shift=st.sampled_from([0, 1.76e9]), seed=st.integers(0, 99))
def test_results_follow_the_units_and_ignore_offset_and_order(form, exponent, shift, seed):
    units, order = np.array([10.0**exponent, 1]), np.random.default_rng(seed).permutation(80)
    plain = engine.joint_kde(FAITHFUL[:80], form=form)
    moved = engine.joint_kde((FAITHFUL[order] + shift) * units, form=form)
    assert_allclose(moved.matrix, plain.matrix * np.outer(units, units), rtol=1e-5)
    assert_allclose(moved.leave_one_out + np.log(units[0]), plain.leave_one_out[order], atol=1e-4)
    assert np.array_equal(engine.mean_shift(moved).labels, engine.mean_shift(plain).labels[order])


def test_a_far_row_does_not_widen_the_kernel():
    assert_allclose(
        engine.joint_kde(CLOUDS["far"]).sds, engine.joint_kde(FAITHFUL[:40]).sds, rtol=0.03
    )


def test_a_heap_does_not_roughen_the_rest():
    heaped = np.vstack([SLANTED, np.zeros((600, 2))])
    assert_allclose(engine.joint_kde(heaped).sds, engine.joint_kde(SLANTED).sds, rtol=0.08)


def test_counts_give_one_hill_and_not_a_spike_each():
    rows = np.random.default_rng(0).poisson(6, (20_000, 2))
    density = engine.joint_kde(rows)
    assert len(density.sphered.bumps._all.mass) == len(np.unique(rows, axis=0))
    assert engine.mean_shift(density, np.arange(500)).shares[0] > 0.99


def test_the_share_around_a_far_cluster_is_told_apart():
    rows = (
        np.random.default_rng(0).normal(size=(1000, 2)) + [100, 0] * (np.arange(1000) < 80)[:, None]
    )
    surface = engine.surface(engine.joint_kde(rows), [0.95])
    cell = np.diff(surface.mesh.x[0])[0] * np.diff(surface.mesh.y[:, 0])[0]
    drawn = surface.heights[surface.heights > surface.levels[0]].sum() * cell
    assert surface.outlier_shares[0] > 0.04
    assert drawn + surface.outlier_shares[0] == pytest.approx(0.95, abs=0.002)


def test_a_bandwidth_matrix_may_hold_a_zero():
    matrix, rows = (
        [[1, 0.3, 0.3], [0.3, 1, 0], [0.3, 0, 1]],
        np.random.default_rng(0).normal(size=(9, 3)),
    )
    expected = np.exp(log_bumps(rows, matrix, rows)).mean(axis=1)
    assert_allclose(engine.joint_kde(rows, matrix)(rows), expected)


@each_cloud
@pytest.mark.parametrize("form", ["full", "product"])
def test_contours_enclose_their_shares_of_draws_from_the_estimate(rows, form):
    density, random = engine.joint_kde(rows, form=form), np.random.default_rng(2)
    draws = np.resize(rows, (42_000, 2)) + random.multivariate_normal(
        [0, 0], density.matrix, 42_000
    )
    surface = engine.surface(density)
    inside = (density(draws) > surface.levels[:, None]).mean(axis=1)
    assert_allclose(inside, surface.shares, atol=0.008)
    at = np.column_stack([surface.mesh.x.ravel(), surface.mesh.y.ravel()])[::97]
    direct = np.exp(log_bumps(rows, density.matrix, at)).mean(axis=1)
    assert_allclose(surface.heights.ravel()[::97], direct, atol=0.002 * surface.heights.max())


def test_a_marginal_is_the_joint_density_integrated():
    density, up = engine.joint_kde(FAITHFUL), np.linspace(0, 140, 701)
    for x in (2.0, 4.4):
        integral = np.trapezoid(density(np.column_stack([np.full(701, x), up])), up)
        assert density.marginal(0)(x)[0] == pytest.approx(integral)


@each_cloud
def test_anomalies_are_the_rows_that_the_others_explain_least(rows):
    rows = rows[-900:]
    density = engine.joint_kde(np.vstack([[np.nan, 1], rows]))
    logs = log_bumps(rows, density.matrix, rows)
    np.fill_diagonal(logs, -np.inf)
    expected = logsumexp(logs, axis=1) - np.log(len(rows) - 1)
    lowest = density.anomalies(5)
    assert np.array_equal(lowest.used, expected.argsort()[:5])
    assert np.array_equal(lowest.given, lowest.used + 1)
    assert_allclose(lowest.log_density, np.sort(expected)[:5], rtol=1e-3)


@pytest.mark.parametrize(
    ("rows", "factor"), [(FAITHFUL, 0.2), (FAITHFUL, 0.5), (SLANTED[:600], 0.17)]
)
def test_rows_end_where_plain_steps_take_them(rows, factor):
    density = engine.joint_kde(rows, factor)
    sphered, modes = density.sphered, engine.mean_shift(density)
    places = sphered.points[:150]
    for _ in range(700):
        apart = ((places[:, None] - sphered.points) ** 2).sum(axis=2)
        places = softmax(-apart / factor**2 / 2, axis=1) @ sphered.points
    missed = np.linalg.norm(sphered.into(modes.places[modes.labels[:150]]) - places, axis=1)
    assert (missed < 0.1 * factor).mean() > 0.97
    assert (
        modes.sizes.sum() == len(rows) and (np.diff(modes.sizes) <= 0).all() and not modes.notices
    )


@pytest.mark.parametrize("start", [(3, 60), (3.4, 95), (1e4, -1e5)])
def test_a_climb_never_goes_down_and_ends_on_a_mode(start):
    density = engine.joint_kde(FAITHFUL)
    path, modes = engine.climb(density, start), engine.mean_shift(density)
    assert_allclose(path[0], start)
    assert (np.diff(density(path)) >= -1e-12).all()
    assert_allclose(path[-1], modes.places[modes.position_of(path[-1], density)], rtol=1e-4)


def test_a_row_midway_between_two_modes_joins_one():
    rows = np.array([-1.0] * 20 + [0] + [1] * 20)
    assert engine.mean_shift(engine.joint_kde(rows, [0.4])).sizes.tolist() == [21, 20]


def classifier(rows, codes):
    cloud = engine.Cloud(rows)
    sphered = engine.Sphered(cloud, cloud.shape("full", codes))
    return engine.Classifier(
        engine.Classes(sphered, codes), engine.choose_factor(sphered, "plug-in", codes).value
    )


@pytest.mark.parametrize("n", [90, 1800])
def test_bayes_rule_and_its_error_equal_direct_sums(n):
    random = np.random.default_rng(3)
    codes = random.choice(3, n, p=[0.6, 0.3, 0.1])
    rows = random.standard_t(3, (n, 2)) + np.array([[0, 0], [2, 1], [0, 3]])[codes]
    rule = classifier(rows, codes)
    logs = log_bumps(rows, rule.pooled.matrix, rows)
    densities = np.transpose([np.exp(logs[:, codes == k]).mean(axis=1) for k in range(3)])
    assert_allclose(rule.densities(rows), densities, atol=0.002 * densities.max())
    joint = densities * np.bincount(codes)
    assert_allclose(rule.posteriors(rows), joint / joint.sum(axis=1, keepdims=True), atol=0.005)

    np.fill_diagonal(logs, -np.inf)
    chosen = np.argmax([logsumexp(logs[:, codes == k], axis=1) for k in range(3)], axis=0)
    assert (rule.leave_one_out != chosen).sum() <= n // 1000
    assert rule.error == pytest.approx((rule.leave_one_out != codes).mean())

    regions = rule.regions()
    at = np.column_stack([regions.mesh.x.ravel(), regions.mesh.y.ravel()])[::37]
    leads = regions.margins.reshape(3, -1)[:, ::37]
    clear = leads.max(axis=0) > 0.2
    assert clear.sum() > 100
    assert np.array_equal(leads.argmax(axis=0)[clear], rule.posteriors(at[clear]).argmax(axis=1))


def test_the_error_nears_the_bayes_error_of_two_normals():
    codes = np.arange(20_000) % 2
    rows = np.random.default_rng(4).normal(size=(20_000, 2)) + 2 * codes[:, None] * [1, 0]
    assert classifier(rows, codes).error == pytest.approx(stats.norm.sf(1), abs=0.01)


@pytest.mark.parametrize(
    ("rows", "bandwidth", "cause"),
    [
        ([[1, 2], [2, 4], [3, 6], [5, 10]], "scott", "exact linear combinations"),
        ([[1, 2], [1, 4], [1, 6]], "scott", "same value in every row"),
        ([[1, 2], [2, 1]], "scott", "at least 3 rows"),
        (FAITHFUL, [1, -1], "2 standard deviations above 0"),
        (FAITHFUL, [[1, 2], [2, 1]], "positive definite"),
        (FAITHFUL, [[1, 0.5], [0, 1]], "symmetric"),
        (FAITHFUL, "silverman", "plug-in or scott"),
        (FAITHFUL, 0, "far too large or too small"),
    ],
)
def test_what_cannot_be_estimated_is_refused(rows, bandwidth, cause):
    with pytest.raises(engine.Refusal, match=cause):
        engine.joint_kde(rows, bandwidth)
