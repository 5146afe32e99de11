"""Each view of `density-2d` is worked, and holds the engine's numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import load

FAITHFUL = load("faithful").matrix(["eruptions", "waiting"])


def test_contours_and_marginals(visitor):
    visitor.open("lab=density-2d&data=faithful").press("Diagonal")
    for h in visitor.drag("bandwidth", 0.4, 0.7):
        density = engine.joint_kde(FAITHFUL, h, "product", supports=[engine.Support(lower=0)] * 2)
        half = visitor.plotted("joint/50%")
        on_contour = density(np.column_stack([half["xs"], half["ys"]]))
        assert_allclose(on_contour, engine.surface(density, [0.5]).levels[0], rtol=0.02)
        visitor.assert_curve("top/Line", density.marginal(0))


def test_a_tap_climbs_step_by_step_and_rows_take_their_modes(visitor):
    density = engine.joint_kde(FAITHFUL, 0.5)
    visitor.open("lab=density-2d&data=faithful&bandwidth=0.5").show("Mean shift")
    assert np.array_equal(
        visitor.plotted("plane/Members")["color"], engine.mean_shift(density).labels
    )
    visitor.page.evaluate("""() => {
        const dots = [...Bokeh.index.all_views()].find(({model}) => model.name === "plane/Points")
        window.seen = new Set()
        setInterval(() => seen.add(dots.model.view.indices.count), 10)
    }""")
    visitor.tap("plane/Starting point", 2.9, 58)
    start = [float(visitor.link[name][0]) for name in ("probe_x", "probe_y")]
    assert start == pytest.approx([2.9, 58], rel=0.01)
    path, drawn = engine.climb(density, start), visitor.plotted("plane/Points")
    assert_allclose(np.column_stack([drawn["x"], drawn["y"]]), path, rtol=1e-5)
    visitor.page.wait_for_function("all => seen.has(1) && seen.has(all)", arg=len(path))
    expect(visitor.reading).to_contain_text("to mode 2")


def test_the_table_of_anomalies_and_the_plot_pick_each_other(visitor):
    table = load("usarrests")
    rows = table.matrix(["Assault", "Murder"])
    lowest = engine.joint_kde(rows).anomalies(10).given
    visitor.open("lab=density-2d&data=usarrests&show=anomalies")
    visitor.pick(table.naming.cells[lowest[2]])
    picked = visitor.plotted("plane/Points", last=True)
    assert [*picked["x"], *picked["y"]] == pytest.approx(rows[lowest[2]])
    visitor.tap("plane/Anomaly", *rows[lowest[5]])
    expect(visitor.page.locator("tbody [aria-pressed=true]")).to_have_text(
        table.naming.cells[lowest[5]]
    )


def test_classes_of_a_file_whose_labels_stay_text(visitor):
    label, random = "<b>$$a$$</b>", np.random.default_rng(0)
    rows = random.normal(size=(80, 2)) + 3 * (np.arange(80) % 2)[:, None]
    lines = [f"{x},{y},{'b' if row % 2 else label}" for row, (x, y) in enumerate(rows)]
    visitor.open("lab=density-2d&show=classes")
    expect(visitor.reading).to_contain_text("14 of 342 observations are misclassified")
    visitor.upload("two.csv", "\n".join(["u,v,kind", *lines]).encode())
    visitor.tap("plane/Chosen point", -0.5, -0.5)
    expect(visitor.reading).to_contain_text(f"the predicted class is “{label}”")
    boundary = visitor.plotted("plane/Decision boundary")
    assert np.nanmin(np.hypot(boundary["x"] - 1.5, boundary["y"] - 1.5)) < 0.5
    expect(visitor.page.locator("main b")).to_have_count(0)
