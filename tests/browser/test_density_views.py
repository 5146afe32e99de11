"""Each view of `density` is opened from its tab and worked, and holds the engine's numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.truths import PEAK_AND_HILL, STANDARD_NORMAL

X = PEAK_AND_HILL.draw(200, seed=1)


def test_histogram_and_kernels(visitor):
    visitor.open("lab=density").show("Histogram")
    visitor.type("bin_width", "0.5")
    lefts = set()
    for shift in visitor.drag("shift", 0.3, 0.7):
        bars, edges = visitor.plotted("whole/Histogram"), engine.even_edges(X, 0.5, shift)
        assert_allclose(bars["top"], np.histogram(X, edges, density=True)[0], atol=1e-6)
        lefts.add(bars["left"][0])
    assert len(lefts) == 2 and len(visitor.plotted("bricks/One observation")["top"]) == 20
    assert np.isnan(visitor.plotted("bumps/One observation")["y"]).sum() == 20

    visitor.show("Kernels")
    expect(visitor.control("shift")).to_have_count(0)
    expect(visitor.row("Gaussian")).to_contain_text("95.1%")
    visitor.type("bandwidth", "0.2")
    visitor.pick("Triangular")
    h = float(visitor.link["bandwidth"][0])
    assert h == pytest.approx(0.2 * engine.KERNELS["triangular"].gaussian_ratio, rel=1e-3)
    visitor.assert_curve("shapes/Triangular", lambda d: np.maximum(1 - abs(d) / h, 0) / h)
    visitor.assert_curve("estimate/Estimate", engine.kde(X, h, "triangular"))

    visitor.page.go_back()
    expect(visitor.control("kernel").locator("select")).to_have_value("gaussian")


def test_bias_and_variance(visitor):
    visitor.open("lab=density&show=bias")
    visitor.tap("right/MISE", 0.5)
    h = float(visitor.link["bandwidth"][0])
    assert h == pytest.approx(0.5, rel=0.03)
    risk = engine.pointwise_risk(PEAK_AND_HILL, 200, h, visitor.plotted("bias/Exact")["x"])
    visitor.assert_curve("samples/Mean estimate", PEAK_AND_HILL.blurred(h))
    visitor.assert_curve("bias/Asymptotic", lambda _: risk.asymptotic_bias)
    visitor.assert_curve("variance/Exact", lambda _: risk.variance)
    assert np.isnan(visitor.plotted("samples/15 samples")["y"]).sum() == 15
    total = engine.integrated_risk(PEAK_AND_HILL, 200, h)
    above = engine.best_bandwidth(PEAK_AND_HILL, 200).excess(total.mise)[0]
    expect(visitor.reading).to_contain_text(f"{above:.0%} above its minimum")


def test_choosing_and_repeated_samples(visitor):
    visitor.open("lab=density&show=choosing")
    visitor.pick("Least-squares CV")
    search = engine.cross_validate(X, "least-squares")
    visitor.assert_curve("estimate/Estimate", engine.kde(X, search.best))
    assert_allclose(visitor.plotted("least-squares-cv/Line")["y"], search.scores, rtol=1e-5)
    expect(visitor.row("Fitted normal")).to_contain_text("−1.5")

    visitor.show("Repeated samples")
    visitor.type("repeats", "8")
    chosen = engine.rule_scatter(PEAK_AND_HILL, 200, 8, seed=1).bandwidths
    assert_allclose(visitor.plotted("scatter/One sample")["x"], chosen.ravel(), rtol=1e-5)


def test_the_price(visitor):
    visitor.open("lab=density&show=price")
    visitor.tap("normal/Equal MISE", 3000)
    n = int(visitor.link["n"][0])
    assert n == pytest.approx(3000, rel=0.06)
    needed = engine.price_of_freedom(STANDARD_NORMAL).matching_size(n)
    assert visitor.plotted("normal/Equal MISE")["x"] == pytest.approx([needed])
    expect(visitor.page.locator("[data-plot=normal]")).to_contain_text("slope −1.0")
    expect(visitor.page.locator("[data-plot=here]")).to_be_visible()

    visitor.choose("data", "sim-normal")
    expect(visitor.page.locator("[data-plot=here]")).to_have_count(0)


def test_a_mixture_is_edited_and_outlives_a_reload(visitor):
    visitor.open("lab=density&data=sim-custom")
    visitor.page.get_by_label("Remove component 3").click()
    visitor.settle()
    visitor.page.get_by_label("Mean of component 2", exact=True).press("ArrowRight")
    visitor.settle()
    visitor.press("Add a component")
    truth = engine.NormalMixture.of((0.5, -1.5, 0.5), (0.3, 0.6, 1), (0.2, 0, 0.2))
    visitor.assert_curve("estimate/True density", truth)

    box = visitor.page.get_by_label("sd of component 1, typed")
    box.fill("-1")
    box.press("Enter")
    expect(visitor.notes).to_contain_text("a standard deviation from 0.01 to 100")
    expect(box).to_have_value("0.5")
    visitor.page.reload()
    visitor.wait_for_page()
    visitor.assert_curve("estimate/True density", truth)


def test_groups_weights_and_a_bound_on_a_real_column(visitor):
    table = load("penguins")
    flipper, mass = table.matrix(["flipper_length_mm", "body_mass_g"]).T
    visitor.open("lab=density&data=penguins&bandwidth=3").show("Convergence rate")
    expect(visitor.notes).to_contain_text("needs a known density")
    assert visitor.plotted("right/Points")["y"].tolist() == np.sort(flipper)[:342].tolist()

    visitor.page.get_by_text("More settings").click()
    visitor.choose("weights", "body_mass_g")
    visitor.type("lower", "172")
    weighted = engine.kde(engine.Sample(flipper, mass), 3, lower=172)
    visitor.assert_curve("estimate/Estimate", weighted)
    visitor.type("lower", "200")
    expect(visitor.refusal).to_contain_text("beyond the lower bound")
    visitor.type("lower", "")
    visitor.choose("weights", "")

    visitor.choose("group", "species")
    gentoo = flipper[table.groups("species").codes == 2]
    visitor.assert_curve("estimate/Gentoo", engine.kde(gentoo, 3))
    expect(visitor.row("Gentoo")).to_contain_text("123")


def test_a_tap_on_the_sizer_map_sets_the_bandwidth(visitor):
    visitor.open("lab=density&data=faithful").show("SiZer")
    visitor.tap("map/Rising", 3, 0.3)
    visitor.settle()
    h = float(visitor.link["bandwidth"][0])
    assert h == pytest.approx(0.3, rel=0.06)
    assert visitor.plotted("map/Current smoothness")["y"] == pytest.approx([h])
    expect(visitor.reading).to_contain_text("Both are statistically significant")
