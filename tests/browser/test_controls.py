"""Each of the six controls is dragged, and the plots hold the engine's numbers on the way."""

from importlib.resources import files

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import SIMULATIONS, load

STOPS = (0.25, 0.55, 0.85)
CALIFORNIA = (files("smoothlab.datasets") / "tables/california_housing.csv").read_bytes()


def simulated(name):
    return SIMULATIONS[name].draw(SIMULATIONS[name].n, SIMULATIONS[name].noise, seed=1)


def dragged(visitor, name):
    """The slider's values at each stop, which must really differ."""
    values = []
    for value in visitor.drag(name, *STOPS):
        values.append(value)
        yield value
    assert values == sorted(set(values))
    assert float(visitor.link[name][0]) == values[-1]


def test_bandwidth(visitor):
    table = simulated("sim-mixture")
    visitor.open("lab=density")
    for h in dragged(visitor, "bandwidth"):
        visitor.assert_curve("estimate/Estimate", engine.kde(table.column("x").values, h))
        risk = engine.pointwise_risk(table.truth, 200, h, visitor.plotted("left/Bias²")["x"])
        visitor.assert_curve("left/Bias²", lambda _, risk=risk: risk.squared_bias)
        visitor.assert_curve("left/Variance", lambda _, risk=risk: risk.variance)
        assert visitor.plotted("right/Current h")["x"] == pytest.approx([h])

    visitor.press("Silverman")
    visitor.choose("kernel", "epanechnikov")
    h = engine.choose_bandwidth(table.column("x").values, "silverman", "epanechnikov").value
    estimate = engine.kde(table.column("x").values, h, "epanechnikov")
    visitor.assert_curve("estimate/Estimate", estimate)

    visitor.tap("right/MISE", 0.1)
    assert float(visitor.link["bandwidth"][0]) == pytest.approx(0.1, rel=0.03)


def test_span_degree_probe_and_kernel_bandwidth(visitor):
    x, y = simulated("sim-sine").matrix(["x", "y"]).T
    visitor.open("lab=local")
    for span in dragged(visitor, "span"):
        visitor.assert_curve("fit/Fit", engine.Loess(span, 1).fit(x, y).predict)

    visitor.press("Quadratic")
    visitor.tap("fit/Fit", 2)
    probe = float(visitor.link["probe"][0])
    assert probe == pytest.approx(2, abs=0.05)
    weights = engine.Loess(span, 2).on(x).weights(probe)[0]
    for layer, sign in (("kernel/Weight of an observation", 1), ("kernel/Negative weight", -1)):
        drawn = visitor.plotted(layer)
        rows = np.abs(x - drawn["x"][:, None]).argmin(axis=1)
        assert len(rows) > 3 and (sign * drawn["y"] > 0).all()
        assert_allclose(drawn["y"], weights[rows], rtol=1e-5)

    visitor.press("Kernel")
    for h in dragged(visitor, "bandwidth"):
        visitor.assert_curve("fit/Fit", engine.LocalPolynomial(h, 2).fit(x, y).predict)


def test_knots(visitor):
    x, y = simulated("sim-sine").matrix(["x", "y"]).T
    visitor.open("lab=splines")
    for knots in dragged(visitor, "knots"):
        fit = engine.RegressionSpline(int(knots)).fit(x, y)
        visitor.assert_curve("fit/Fit", fit.predict)
        assert_allclose(visitor.plotted("fit/Knots")["x"], fit.smoother.knots, rtol=1e-6)
        assert np.isnan(visitor.plotted("basis/Line")["y"]).sum() == knots + 4


def test_lambda_and_df_are_tied(visitor):
    x, y = simulated("sim-sine").matrix(["x", "y"]).T
    visitor.open("lab=smoothing-spline")
    for lam in dragged(visitor, "lam"):
        fit = engine.SmoothingSpline(lam).fit(x, y)
        visitor.assert_curve("fit/Fit", fit.predict)
        assert visitor.plotted("df/Points")["y"] == pytest.approx([fit.df])
        assert float(visitor.box("df").input_value()) == pytest.approx(fit.df, rel=1e-3)
    for df in dragged(visitor, "df"):
        family = engine.SmoothingSpline().with_df(x, df)
        visitor.assert_curve("fit/Fit", family.fit(x, y).predict)
        assert float(visitor.box("lam").input_value()) == pytest.approx(family.lam, rel=1e-3)
    assert "lam" not in visitor.link


def test_components(visitor):
    table = simulated("sim-lowrank")
    result = engine.pca(table.matrix(list(table.columns)))
    visitor.open("lab=pca")
    for count in map(int, dragged(visitor, "components")):
        assert_allclose(visitor.plotted("scree/Kept")["top"], result.shares[:count], rtol=1e-6)
        cells = visitor.plotted("loadings/Heatmap")
        assert_allclose(
            cells["color"][cells["alpha"] == 1], result.correlations[:, :count].ravel(), rtol=1e-6
        )
    assert_allclose(visitor.plotted("scores/Data")["y"], result.scores[:, 1], rtol=1e-6)

    visitor.tap("scree/Kept", 1.2)
    expect(visitor.box("components")).to_have_value("1")
    assert not visitor.plotted("scores/Using only the kept components")["y"].any()


def test_rotation(visitor):
    table = simulated("sim-twofactor")
    unrotated = engine.factor_analysis(
        engine.moments(table.matrix(list(table.columns))), 2
    ).loadings

    def assert_shown(loadings, label="Rotated"):
        drawn = visitor.plotted(f"loadings/{label}")
        assert_allclose(np.column_stack([drawn["x"], drawn["y"]]), loadings.matrix, atol=1e-6)
        cells = [c.replace("−", "-") for c in visitor.page.locator("tbody td").all_inner_texts()]
        printed = np.array(cells, dtype=float).reshape(6, 5)
        assert_allclose(printed[:, :2], loadings.matrix, atol=0.005)
        assert_allclose(printed[:, 2], unrotated.communalities, atol=0.005)

    visitor.open("lab=factor&rotation=varimax&sort=false")
    assert_shown(engine.varimax(unrotated))
    visitor.choose("rotation", "manual")
    for angle in dragged(visitor, "angle"):
        assert_shown(engine.turned(engine.varimax(unrotated), angle))
    visitor.choose("rotation", "none")
    assert_shown(unrotated, "Unrotated")
    visitor.choose("rotation", "manual")
    for angle in dragged(visitor, "angle"):
        assert_shown(engine.turned(unrotated, angle))


@pytest.mark.parametrize("uploaded", [False, True])
def test_california_housing(visitor, uploaded):
    visitor.open("lab=pca")
    if uploaded:
        visitor.upload("housing.csv", CALIFORNIA)
        visitor.page.get_by_role("checkbox", name="MedHouseVal").uncheck()
    else:
        visitor.choose("data", "california_housing")
    expect(visitor.reading).to_contain_text("25.3%, 23.5% and 15.9%")
    expect(visitor.notes).to_contain_text("20,640 rows used")

    visitor.go_to("local")
    assert (visitor.link["x"], visitor.link["y"]) == (["MedInc"], ["MedHouseVal"])
    x, y = load("california_housing").matrix(["MedInc", "MedHouseVal"]).T
    for span in dragged(visitor, "span"):
        visitor.assert_curve("fit/Fit", engine.Loess(span, 1).fit(x, y).predict)


def test_a_new_sample_is_drawn_only_when_asked_for(visitor):
    visitor.open("lab=local")
    first = visitor.plotted("fit/Data")
    list(visitor.drag("span", 0.2, 0.8))
    assert (visitor.plotted("fit/Data")["y"] == first["y"]).all()
    visitor.press("New sample")
    expected = SIMULATIONS["sim-sine"].draw(200, 0.3, seed=2).column("y").values
    assert_allclose(visitor.plotted("fit/Data")["y"], expected, rtol=1e-6)
    visitor.type("n", "50")
    visitor.type("noise", "0")
    drawn = visitor.plotted("fit/Data")
    assert len(drawn["x"]) == 50
    assert_allclose(drawn["y"], np.sin(drawn["x"]), atol=1e-5)


@pytest.mark.parametrize("name", ["span", "n"])
def test_arrow_keys_move_a_slider(visitor, name):
    visitor.open("lab=local&n=10&span=0.5")
    before = float(visitor.box(name).input_value())
    for _ in range(6):
        visitor.control(name).get_by_role("slider").press("ArrowRight")
        visitor.settle()
    assert float(visitor.box(name).input_value()) > before


@pytest.mark.parametrize(
    ("query", "name", "start", "after"),
    [
        ("lab=local&k=2", "k", 2, [3, 4, 3, 2, 1]),
        ("lab=splines&knots=1", "df", 5, [6, 7, 6, 5, 4]),
        ("lab=local&n=60&k=5", "df", 12, [15, 20, 15, 12, 10]),
    ],
)
def test_each_arrow_key_moves_a_stepped_slider_by_one_step(visitor, query, name, start, after):
    visitor.open(query).page.get_by_text("More settings", exact=True).click()
    assert float(visitor.box(name).input_value()) == start
    for key, value in zip(["Right", "Up", "Left", "Down", "Left"], after, strict=True):
        visitor.control(name).get_by_role("slider").press(f"Arrow{key}")
        expect(visitor.box(name)).to_have_value(str(value))
        visitor.settle()


def test_a_tap_on_a_date_axis_gives_a_date(visitor):
    visitor.open("lab=local&data=co2_weekly")
    visitor.tap("fit/Fit", np.datetime64("1970-07-01", "ms").astype(float))
    assert visitor.box("probe").input_value()[:6] == "1970-0"
    visitor.page.get_by_text("More settings").click()
    visitor.type("probe", "1990-03-04")
    expect(visitor.reading).to_contain_text("At x = 1990-03-04")
    expect(visitor.notes).to_contain_text("2,225 rows used; 59 left out for missing values")


def test_one_long_name_leaves_the_other_tick_boxes_side_by_side(visitor):
    names = [*(f"Q{k}" for k in range(1, 10)), "Calmness and contentment"]
    values = np.random.default_rng(0).normal(size=(30, 10)).round(2)
    lines = [",".join(map(str, line)) for line in (names, *values)]
    visitor.open("lab=pca").upload("items.csv", "\n".join(lines).encode())
    first, second, *_, last = (
        label.bounding_box() for label in visitor.control("columns").locator(".tick").all()
    )
    assert first["y"] == second["y"] and last["width"] > 2 * first["width"]
