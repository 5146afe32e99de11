"""Shortcuts that only long columns take, against the plain way."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from smoothlab import engine
from smoothlab.engine import arrays, extent, sample


def test_the_packed_sort_is_a_sort(awkward_x, monkeypatch):
    monkeypatch.setattr(arrays, "_WORTH_PACKING", 0)
    x = np.concatenate([awkward_x, -awkward_x, np.nextafter(awkward_x, 0), [0.0, -0.0, 5e-324]])
    order = arrays.sorting(x)
    assert_array_equal(x[order], np.sort(x))
    assert_array_equal(np.sort(order), np.arange(len(x)))


def test_a_glance_finds_the_same_extent(awkward_x, monkeypatch):
    plain = engine.extent_of(awkward_x)
    monkeypatch.setattr(extent, "_WORTH_A_GLANCE", 0)
    quick = engine.extent_of(awkward_x)
    assert (quick.whole, quick.bulk) == (plain.whole, plain.bulk)
    assert_array_equal(quick.outliers, plain.outliers)


def test_unsorted_rows_give_the_same_density(awkward_x, monkeypatch):
    x = awkward_x[0] + (awkward_x - awkward_x[0]) * np.linspace(1, 1.001, 20)[:, None]

    def answers():
        column = engine.Sample(x.ravel())
        h = engine.choose_bandwidth(column, "sheather-jones").value
        return h, engine.kde(column, h)(awkward_x)

    h, heights = answers()
    monkeypatch.setattr(sample, "_MANY_ROWS", np.inf)
    pooled_h, pooled = answers()
    assert h == pytest.approx(pooled_h, rel=1e-4)
    assert_allclose(heights, pooled, atol=1e-4 * pooled.max())


def test_a_thinned_qq_plot_keeps_its_ends_and_scipys_places():
    x = np.random.default_rng(0).lognormal(size=5000)
    plot = engine.normal_quantiles(x)
    ranks = np.searchsorted(np.sort(x), plot.observed)
    assert (ranks[0], ranks[-1]) == (0, len(x) - 1) and 200 < len(ranks) <= 400
    assert_allclose(plot.normal, stats.norm.ppf((ranks + 0.5) / len(x)))
