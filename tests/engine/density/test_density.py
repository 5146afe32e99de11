import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import KERNELS
from smoothlab.engine.truths import PEAK_AND_HILL

X = PEAK_AND_HILL.draw(150, seed=4)


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_a_kernels_constants_are_its_integrals(kernel):
    def integral(function):
        return quad(function, -kernel.reach, kernel.reach, points=[0])[0]

    assert integral(lambda u: u * u * kernel(u)) == pytest.approx(kernel.variance)
    assert integral(lambda u: kernel(u) ** 2) == pytest.approx(kernel.roughness)
    assert kernel(kernel.reach * 1.001) == 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_fast_paths_equal_the_direct_sum(awkward_x, kernel):
    h = engine.choose_bandwidth(awkward_x, "silverman", kernel).value
    density = engine.kde(awkward_x, h, kernel)
    grid, curve = density.grid[::7], density.curve[::7]
    direct = KERNELS[kernel]((grid[:, None] - awkward_x) / h).mean(axis=1) / h
    assert_allclose(curve, direct, rtol=0, atol=1e-6 * direct.max())


def test_the_drawn_curve_holds_all_the_probability(awkward_x):
    density = engine.kde(awkward_x, engine.choose_bandwidth(awkward_x).value)
    assert np.trapezoid(density.curve, density.grid) == pytest.approx(1, abs=2e-3)
    assert density.notices == ()


def test_modes_are_the_visible_peaks():
    assert_allclose(engine.kde([0, 0, 10], 1).modes, [0, 10], atol=0.05)
    assert len(engine.kde([0, 1], 1).modes) == 1
    assert len(engine.kde([0, 0.1, 10], 1, "uniform").modes) == 2


def test_bumps_too_narrow_to_draw_are_said_to_be():
    density = engine.kde(PEAK_AND_HILL.draw(2000, 0), 1e-7)
    assert [notice.code for notice in density.notices] == ["too_fine_to_draw"]


def test_rounded_values_give_a_histogram_without_a_comb():
    bins = engine.histogram(np.repeat(np.arange(100), 9))
    assert np.ptp(bins.density[:-1]) == pytest.approx(0, abs=1e-12)
    assert bins.density @ np.diff(bins.edges) == pytest.approx(1)


@pytest.mark.parametrize("shift", [0, 0.3, 1])
@pytest.mark.parametrize("width", [0.07, 1, 40])
def test_shifted_bins_hold_every_row_as_numpy_counts_them(width, shift):
    weights = np.random.default_rng(0).uniform(1, 3, len(X))
    sample = engine.Sample(X, weights)
    edges = engine.even_edges(sample, width, shift)
    bins = engine.histogram(sample, edges)
    assert edges[0] <= X.min() < edges[1] and edges[-2] <= X.max() < edges[-1]
    assert_allclose(
        bins.density, np.histogram(X, edges, weights=weights, density=True)[0], atol=1e-12
    )
    moved = (edges[0] - engine.even_edges(sample, width)[0]) / width - shift
    assert moved == pytest.approx(round(moved))

    left, bottom, right, top = bins.stacked_boxes()
    assert_allclose((right - left) * (top - bottom), weights[X.argsort()] / weights.sum())
    assert_allclose(
        [top[left == edge].max(initial=0) for edge in edges[:-1]], bins.density, atol=1e-12
    )


@pytest.mark.parametrize("kernel", ["gaussian", "triangular"])
def test_the_single_bumps_add_up_to_the_estimate(kernel):
    density = engine.kde(engine.Sample([0.1, 0.5, 0.5, 2], [1, 2, 3, 4]), 0.6, kernel, lower=0)
    places, heights = density.kernel_curves(points=4001)
    parts = [np.interp(density.grid, x, y, right=0) for x, y in zip(places, heights, strict=True)]
    assert_allclose(np.sum(parts, axis=0), density.curve, atol=1e-3)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
@pytest.mark.parametrize("h", [0.05, 0.6, 4])
@pytest.mark.parametrize("bounds", [{"lower": 0}, {"upper": 1}, {"lower": 0, "upper": 1}])
def test_a_reflected_estimate_is_a_density_within_its_bounds(kernel, h, bounds):
    density = engine.kde(np.random.default_rng(0).beta(0.7, 1, 90), h, kernel, **bounds)
    assert np.trapezoid(density.curve, density.grid) == pytest.approx(1, abs=1e-3)
    assert (
        bounds.get("lower", -np.inf)
        <= density.grid[0]
        < density.grid[-1]
        <= bounds.get("upper", np.inf)
    )


def test_a_value_beyond_a_bound_is_refused():
    with pytest.raises(engine.Refusal, match="“age” has 2 values beyond the upper bound"):
        engine.kde(engine.Sample([1, 5, 7], name="age"), 1, lower=0, upper=4)


def test_a_heap_is_told_from_rounding_and_left_out_of_the_rest():
    housing = load("california_housing")
    capped = engine.kde(housing.column("MedHouseVal").values, 0.05)
    assert_allclose(capped.heaps, [[5.00001], [965 / 20640]])
    rest = capped.sample.x[capped.sample.x < 5.00001]
    expected = engine.kde(rest, 0.05)(capped.grid) * len(rest) / 20640
    assert_allclose(capped.curve_without_heaps, expected, atol=1e-5)
    for rounded in (load("bfi").column("A1"), load("faithful").column("waiting")):
        assert len(engine.kde(rounded.values, 1).heaps[0]) == 0


def test_the_qq_plot_is_that_of_r():
    """R's `ppoints(8)` are (i - 3/8) / 8.25, and `qqline` joins the quartiles 1.75 and 5.25."""
    plot = engine.normal_quantiles([3, 1, 4, 1, 5, 9, 2, 6])
    assert plot.observed.tolist() == [1, 1, 2, 3, 4, 5, 6, 9]
    assert_allclose(plot.normal[4:], [0.152506, 0.472789, 0.852495, 1.434200], atol=1e-6)
    assert_allclose(plot.line, 3.5 + 2.594554 * plot.normal, atol=1e-5)


def test_the_qq_plot_of_many_weighted_rows_keeps_its_ends_and_its_line():
    x = np.linspace(-6, 6, 5001)
    plot = engine.normal_quantiles(engine.Sample(7 + 2 * x, np.exp(-x * x / 2)))
    assert len(plot.normal) <= 400 and plot.observed[[0, -1]].tolist() == [-5, 19]
    middle = np.abs(plot.normal) < 4
    assert_allclose(plot.observed[middle], plot.line[middle], atol=0.01)
