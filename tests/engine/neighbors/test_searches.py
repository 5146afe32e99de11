"""Searches against brute force and SciPy's tree, and the curse against its known figures."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from smoothlab import engine

TREES = [engine.KdTree, engine.BallTree]


@pytest.mark.parametrize("tree", TREES)
@settings(max_examples=150)
@given(
    rows=st.integers(1, 120),
    dimensions=st.integers(1, 5),
    values=st.sampled_from([1, 2, 3, 6, 10**6]),
    leaf=st.integers(2, 9),
    offset=st.sampled_from([0, 0.1, 1e9]),
    seed=st.integers(0, 10**6),
)
def test_exact_searches_equal_brute_force_with_ties_and_duplicates(
    tree, rows, dimensions, values, leaf, offset, seed
):
    random = np.random.default_rng(seed)
    points = offset + random.integers(0, values, (rows, dimensions))
    query = offset + random.integers(-2, 2 * values + 2, dimensions) / 2
    k = int(random.integers(1, rows + 1))
    found, brute = tree(points, leaf).search(query, k), engine.brute_force(points, query, k)
    assert_array_equal(found.last.rows, brute.last.rows)
    assert_allclose(found.last.distances, np.ravel(KDTree(points).query(query, k)[0]))
    assert found.last.work <= rows


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("dimensions", [2, 6])
def test_the_counted_work_is_that_of_the_watched_search(tree, dimensions):
    points, queries = engine.uniform_cloud(700, 12, dimensions, dimensions)
    index = tree(points, 5)
    watched = [index.search(query).last.work for query in queries]
    assert_array_equal(index.examined(queries, cdist(queries, points)), watched)


def test_every_row_is_either_measured_or_in_a_pruned_node():
    points, (query,) = engine.uniform_cloud(300, 1, 2, 2)
    tree = engine.KdTree(points, 6)
    covered = [tree.rows_in(step.place) for step in tree.search(query, 3).steps[1:]]
    assert_array_equal(np.sort(np.concatenate(covered)), np.arange(300))


def test_trees_stop_helping_and_recover_with_the_intrinsic_dimension():
    def share(dimensions, intrinsic):
        return (
            100
            * engine.tree_cost(*engine.uniform_cloud(20_000, 100, dimensions, intrinsic)).kd_share
        )

    assert [round(share(d, d), 1) for d in (2, 5, 10, 20)] == [0.1, 0.8, 20.5, 100]
    assert share(20, 2) < 2


@pytest.mark.parametrize(
    ("index", "efforts"),
    [
        (lambda points: engine.Hashing(points, 8), [1, 4, 64]),
        (lambda points: engine.SmallWorld(points, 6), [5, 16, 128]),
        (lambda points: engine.Quantiser(points, 4, 16), [5, 30, 300]),
    ],
)
def test_more_effort_buys_recall(index, efforts):
    points, queries = engine.uniform_cloud(1500, 20, 8, 8)
    found = engine.trade(index(points), queries, 5, efforts)
    assert (np.diff(found.work) > 0).all() and (np.diff(found.recall) >= 0).all()
    assert found.recall[0] < 0.99 <= found.recall[-1]


@pytest.mark.parametrize("build", [engine.Hashing, engine.SmallWorld, engine.Quantiser])
@pytest.mark.parametrize("points", [np.ones((9, 2)), [[0, 1]], np.arange(6.0).reshape(3, 2)])
def test_approximate_searches_find_a_row_that_is_the_query(build, points):
    assert build(points).search(points[0], 1, 8).last.distances == [0]


def test_the_curse_by_formula_and_measured():
    assert_allclose(engine.edge_needed([0.01, 0.1], 10), [0.631, 0.794], atol=5e-4)
    assert_allclose(engine.error_rate(engine.rows_needed(0.1, 6), 6), 0.1**2)
    low, high = engine.measured_error(200, 1), engine.measured_error(200, 6)
    assert high.kernel > 10 * low.kernel and high.kernel > 5 * high.additive


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: engine.KdTree([[0, np.nan]]), "no missing values"),
        (lambda: engine.KdTree([1, 2, 3]).search(2, k=4), "from 1 to 3"),
        (lambda: engine.BallTree(np.eye(3)).search([1, 2]), "each of 3 columns"),
        (lambda: engine.Hashing(np.eye(3), bits=0), "bits must be"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(engine.Refusal, match=cause):
        call()
