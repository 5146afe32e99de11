"""Each view of the additive and the neighbours lab is worked, and holds the engine's numbers."""

import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy.spatial import KDTree

from smoothlab import engine
from smoothlab.datasets import load


def inputs(data, names, y):
    table = load(data)
    response = table.column(y).values if y in table.columns else table.groups(y).codes
    return engine.Inputs({name: table.column(name).values for name in names}, response)


def test_terms_their_summary_and_backfitting(visitor):
    given = inputs("airquality", ["Solar.R", "Wind", "Temp"], "Ozone")
    model = engine.choose_additive(engine.Additive(given))
    visitor.open("lab=additive&data=airquality")
    visitor.tap("term1/Band", 10)
    visitor.type("df", "8")
    fit = model.fit(df={"Wind": 8})
    visitor.assert_curve("term1/Current term", lambda x: fit.term("Wind", x).values)

    visitor.show("Summary")
    expect(visitor.row("Wind")).to_contain_text(f"{fit.concurvity['Wind']:.1%}")

    visitor.show("Backfitting")
    visitor.press("Reset")
    visitor.press("Step")
    expect(visitor.reading).to_contain_text("Sweep 1: Solar.R")
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    expect(visitor.reading).to_contain_text("Sweep 3")
    visitor.press("Pause")
    changes = visitor.plotted("changes/Completed sweeps")["y"]
    assert_allclose(changes, engine.Backfitting(fit).changes[: len(changes)], rtol=1e-4)


def test_seatbelts_goes_from_a_file_to_a_rate_ratio_a_figure_a_table_and_a_paragraph(visitor):
    frame = load("seatbelts").frame()
    visitor.open("lab=additive").upload("Seatbelts.csv", frame.to_csv(index=False).encode())
    visitor.choose("y", "DriversKilled")
    visitor.control("columns").get_by_role("button", name="Clear").click()
    for name in ("date", "month", "law"):
        visitor.settle()
        visitor.control("columns").get_by_label(name, exact=True).check()
    visitor.press("Make “month” cyclic")
    expect(visitor.page.locator("[data-plot=term1] h2")).to_contain_text("month: period 12")

    visitor.show("Summary")
    expect(visitor.reading).to_contain_text("rate ratio for “law” = 1 against 0 is 0.80")
    visitor.press("Pin")
    visitor.control("columns").get_by_label("law", exact=True).uncheck()
    expect(visitor.notes).to_contain_text("AIC")
    visitor.control("columns").get_by_label("law", exact=True).check()
    visitor.settle()

    visitor.press("Export")
    expect(visitor.page.locator(".paragraph")).to_contain_text("cyclic term with a period of 12")
    assert b"Rate ratio" in visitor.download("95% confidence intervals", "SVG")[1]
    title = "Coefficients, with standard errors (SE) and confidence intervals (CI)"
    law = pd.read_csv(io.BytesIO(visitor.download(title, "CSV")[1])).iloc[1]
    assert law["95% CI: lower"] < 0.77 < law["95% CI: upper"] < 1  # mgcv's estimate
    visitor.page.keyboard.press("Escape")

    visitor.show("Predictions")
    visitor.control("new_rows").locator("textarea").fill("date, month, law\n1990-01-01, 1, 1")
    visitor.press("Apply")
    expect(visitor.reading).to_contain_text("1 row lies outside the data")


def test_a_two_valued_response_gives_probabilities(visitor):
    visitor.open("lab=additive&data=kyphosis")
    fit = engine.Additive(inputs("kyphosis", ["Age", "Number", "Start"], "Kyphosis")).fit()
    assert_allclose(visitor.plotted("fitted/Points")["x"], fit.fitted, rtol=1e-5)


def test_the_kernel_fit_beside_the_additive_one(visitor):
    visitor.open("lab=additive&data=sim-interaction&show=surfaces")
    expect(visitor.reading).to_contain_text("suggests an interaction")
    visitor.choose("data", "airquality")
    given = inputs("airquality", ["Solar.R", "Wind", "Temp"], "Ozone")
    kernel = engine.KernelRegression(given, engine.choose_bandwidths(given))
    expect(visitor.row("Kernel regression")).to_contain_text(f"{kernel.loo:.0f}")
    visitor.show("Marginal effects")
    visitor.pick("Temp")
    visitor.assert_curve("slice/Kernel regression", lambda x: kernel.at(given.held({"Temp": x})))


def test_a_tapped_query_is_searched_by_every_method(visitor):
    visitor.open("lab=neighbors")
    visitor.tap("plane/Query", -1, 0.8)
    visitor.settle()

    def places(layer):
        drawn = visitor.plotted(f"plane/{layer}")
        return np.column_stack([drawn["x"], drawn["y"]])

    rows, (query,) = places("Points"), places("Query")
    assert_allclose(query, [-1, 0.8], atol=0.03)
    nearest = rows[KDTree(rows).query(query, 5)[1]]
    for method in ("ball-tree", "hashing", "graph", "quantisation", "kd-tree"):
        visitor.choose("method", method)
        count = 5 if method.endswith("tree") else 1
        assert_allclose(places("Nearest")[:count], nearest[:count])
    visitor.press("Reset")
    visitor.press("Step")
    assert len(places("Examined")) in (7, 8)

    visitor.show("Trees")
    visitor.press("Step")
    assert len(visitor.plotted("cells/Splits at this level")["x0"]) == 8


def test_dimension_recall_and_the_curse(visitor):
    visitor.open("lab=neighbors&show=dimension")
    expect(visitor.reading).to_contain_text("k-d tree examines 20.5%")
    visitor.tap("examined/k-d tree", 5)
    expect(visitor.reading).to_contain_text("k-d tree examines 0.8%")

    visitor.show("Recall")
    for method in ("Hashing", "Graph", "Quantisation"):
        assert visitor.plotted(f"recall/{method}")["y"][-1] > 0.99

    visitor.show("Curse of dimensionality")
    visitor.type("dimensions", "10")
    expect(visitor.reading).to_contain_text("must span 63.1%")


def test_slow_work_shows_progress_and_yields_to_a_newer_request(visitor):
    visitor.open("lab=neighbors&show=curse&size=800")
    visitor.page.get_by_role("tab", name="Prediction error").click()
    expect(visitor.page.locator(".working")).to_contain_text("Fitting in each dimension")
    visitor.type("size", "60")
    expect(visitor.page.locator(".working")).to_be_hidden()
    assert_allclose(
        visitor.plotted("errors/Kernel")["y"][-1], engine.measured_error(60, 10).kernel, 1e-4
    )
