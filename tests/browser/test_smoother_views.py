"""Each view of the smoother labs is worked, and holds the engine's numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine import RegressionSpline, SmoothingSpline
from smoothlab.engine.truths import SINE

X, Y = SINE.draw(200, 0.3, seed=1)


def test_the_shared_views(visitor):
    visitor.open("lab=local&k=15&show=weights")
    visitor.tap("matrix/Picture", 100, 50)
    probe = float(visitor.link["probe"][0])
    assert probe == pytest.approx(np.sort(X)[49], abs=0.25)
    assert_allclose(
        visitor.plotted("kernel/Weight of an observation")["y"], np.full(15, 1 / 15), rtol=1e-6
    )
    expect(visitor.reading).to_contain_text(
        "as precise as a mean of 15 observations, because the squares of its weights sum to 0.0667"
    )

    visitor.show("Cross-validation")
    visitor.pick("k-fold")
    tuning = engine.tune(engine.NearestNeighbours(), X, Y, "kfold")
    expect(visitor.box("k")).to_have_value(str(tuning.best.k))
    assert_allclose(visitor.plotted("criteria/10-fold")["y"][:9], tuning.scores[:9], rtol=1e-5)

    visitor.show("Bias–variance")
    visitor.tap("against/MSE", 30)
    smoother = engine.NearestNeighbours(int(visitor.link["k"][0])).on(X)
    assert smoother.family.k == pytest.approx(30, abs=1)
    assert_allclose(visitor.plotted("along/Variance")["y"], 0.09 / smoother.family.k, rtol=1e-5)

    visitor.press("Kernel")
    visitor.type("df", "9")
    fit = engine.LocalPolynomial().with_df(X, 9).fit(X, Y)
    visitor.show("Slope")
    visitor.assert_curve("slope/Fit", fit.derivative)
    visitor.assert_curve("fit/Fit", fit.predict)
    visitor.show("Residuals")
    assert_allclose(visitor.plotted("along/Data")["y"], fit.residuals, atol=1e-6)


def test_coverage_falls_when_the_noise_model_is_overridden(visitor):
    visitor.open("lab=splines&knots=8&n=100&noise_kind=serial&show=coverage")
    assert visitor.plotted("held/Of the expected fit")["y"].mean() > 0.8
    visitor.page.get_by_text("More settings").click()
    visitor.choose("noise_model", "constant")
    assert visitor.plotted("held/Of the expected fit")["y"].mean() < 0.65


def test_the_window_the_degrees_and_a_dragged_point(visitor):
    visitor.open("lab=local&span=0.3&probe=3&degree=2")
    window = engine.Loess(0.3, 2).on(X).window(Y, 3)
    assert_allclose(visitor.plotted("fit/Local fit")["y"], window.polynomial, atol=1e-5)
    bubbles = visitor.plotted("fit/Bubbles")
    assert_allclose(bubbles["size"], 15 * window.relative_weights(bubbles["x"]) ** 0.5, atol=1e-3)

    visitor.show("Boundary bias")
    visitor.assert_curve("fit/Constant", engine.Loess(0.3, 0).fit(X, Y).predict)

    visitor.show("Robustness")
    row = int(Y.argmin())
    visitor.pull("fit/Data", (X[row], Y[row]), (X[row], 3))
    assert int(visitor.link["moved"][0]) == row + 1
    moved = np.where(np.arange(200) == row, float(visitor.link["moved_to"][0]), Y)
    assert moved[row] == pytest.approx(3, abs=0.1)
    visitor.assert_curve(
        "fit/Robust fit", engine.robust_fit(engine.Loess(0.3, 2), X, moved, 3).predict
    )
    expect(visitor.reading).to_contain_text("a weight of 0.00")


def test_knots_by_hand_the_bases_and_beyond(visitor):
    visitor.open("lab=splines&knots=1")
    visitor.tap("fit/Knots", 2)
    visitor.pull("fit/Knots", (np.median(X), 0), (9, 0))
    knots = [float(at) for at in visitor.link["positions"]]
    assert knots == pytest.approx([9, 2], abs=0.05)
    visitor.assert_curve("fit/Fit", RegressionSpline(tuple(knots)).fit(X, Y).predict)
    visitor.tap("fit/Knots", knots[1])
    assert visitor.link["positions"] == [str(knots[0]).removesuffix(".0")]
    visitor.type("constraints", "1")
    expect(visitor.reading).to_contain_text("has 7 free parameters")
    expect(visitor.reading).to_contain_text("matching the value at the knots removes 1.")

    visitor.show("Basis functions")
    visitor.pick("Powers")
    expect(visitor.page.locator("[data-plot=basis]")).to_contain_text("7 basis functions, each")
    visitor.show("Extrapolation")
    visitor.assert_curve("fit/Polynomial of degree 6", engine.GlobalPolynomial(6).fit(X, Y).predict)


def test_a_tap_beside_a_knot_removes_it_on_a_narrow_plot(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 1400})
    visitor.open("lab=splines&positions=3&positions=8")
    across, down = visitor.place("fit/Knots", 3)
    visitor.page.mouse.click(across + 7, down)
    visitor.settle()
    assert visitor.link["positions"] == ["8"]


def test_inside_the_smoothing_spline(visitor):
    visitor.open("lab=smoothing-spline&show=objective")
    visitor.tap("parts/Sum", 10)
    family = SmoothingSpline(float(visitor.link["lam"][0]))
    fit = family.fit(X, Y)
    assert visitor.plotted("trade/Points")["y"] == pytest.approx([fit.rss])
    visitor.show("Shrinkage")
    assert visitor.plotted("values/Bars")["top"].sum() == pytest.approx(fit.df, abs=0.01)
    visitor.show("Kernel width")
    widths = visitor.plotted("widths/All data")
    assert_allclose(
        widths["y"][8:-8], engine.kernel_widths(fit.smoother, widths["x"]).measured[8:-8], rtol=1e-3
    )
    visitor.show("Posterior")
    visitor.assert_curve("fit/Posterior mean", fit.predict)
    assert np.isnan(visitor.plotted("fit/Posterior draws")["y"]).sum() == 12


def test_weekly_co2_has_dates_gaps_and_serial_noise(visitor):
    visitor.open("lab=smoothing-spline&data=co2_weekly")
    expect(visitor.reading).to_contain_text("serially correlated")
    gaps = visitor.plotted("fit/Gap in the data")
    assert (gaps["right"] - gaps["left"]).max() == pytest.approx(133 * 86_400_000, rel=1e-3)
    visitor.press("GCV")
    expect(visitor.notes).to_contain_text("fits as part of the curve")


def test_all_families_at_one_df(visitor):
    x, y = load("mcycle").matrix(["times", "accel"]).T
    visitor.open("lab=compare&data=mcycle")
    visitor.type("df", "12")
    natural = RegressionSpline(10, basis="natural").fit(x, y)
    visitor.assert_curve("fit/Natural spline", natural.predict)
    expect(visitor.row("Natural spline")).to_contain_text(f"{natural.loo:.0f}")
    visitor.pick("Natural spline")
    visitor.show("Residuals")
    assert_allclose(visitor.plotted("along/Data")["y"], natural.residuals, atol=1e-4)
