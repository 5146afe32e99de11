"""Each view of the labs of many columns is worked, and holds the engine's numbers."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import load

FOLDER = Path(__file__).parents[1] / "reference/hard"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
ARRESTS = load("usarrests").matrix(load("usarrests").first_columns())
TESTS = load("holzinger_swineford").matrix(load("holzinger_swineford").first_columns())


def printed(visitor, sheet):
    """A table's numbers by the first cell of each row."""
    rows = visitor.page.locator(f"[data-sheet={sheet}] tbody tr").all_inner_texts()
    cells = [row.replace("−", "-").replace("<", "").split("\t") for row in rows]
    return {first: [float(cell) for cell in rest if cell.strip()] for first, *rest in cells}


def test_the_idea_the_count_and_the_loadings_of_components(visitor):
    visitor.open("lab=pca&data=usarrests&show=idea")
    visitor.tap("curves/Projected", 45)
    pair, whole = engine.pca(ARRESTS[:, :2]), engine.pca(ARRESTS)
    assert visitor.plotted("curves/Bars")["top"] == pytest.approx([pair.variances[0]], abs=2e-3)

    visitor.show("Number of components")
    assert_allclose(visitor.plotted("scree/Observed")["y"], whole.variances, rtol=1e-6)
    assert_allclose(
        visitor.plotted("cells/Value left out")["y"], engine.held_out_cells(whole).held_out, 1e-5
    )
    visitor.tap("scree/Observed", 2)

    visitor.show("Loadings")
    visitor.choose("rotation", "varimax")
    cells = visitor.plotted("loadings/Heatmap")
    rotated = engine.varimax(whole.loadings(2)).matrix
    assert_allclose(cells["color"][cells["alpha"] == 1], rotated.ravel(), atol=1e-6)


def test_a_brush_on_the_scores_picks_rows_everywhere(visitor):
    visitor.open("lab=pca&data=usarrests&show=scores")
    visitor.pull("scores/Data", (2.3, -2.5), (3.3, 2.5))
    expect(visitor.page.locator("[data-sheet=rows] h2")).to_have_text("3 observations selected")
    names = visitor.page.locator("tr:has(.picked) th").all_inner_texts()
    assert sorted(names) == ["California", "Florida", "Nevada"]
    picked = engine.pca(ARRESTS).scores[:, 0] > 2.3
    mean = (ARRESTS[picked].mean(axis=0) - ARRESTS.mean(axis=0)) / ARRESTS.std(axis=0, ddof=1)
    assert_allclose(visitor.plotted("profiles/Mean of selected")["y"], mean, rtol=1e-5)


def test_rebuilding_failing_and_losing_digits(visitor):
    visitor.open("lab=pca&data=usarrests&show=rebuild&components=2")
    rebuilt = engine.pca(ARRESTS).rebuilt(2)[:, 0]
    assert_allclose(visitor.plotted("column/Data")["y"], rebuilt, rtol=1e-5)

    visitor.show("Kernel PCA")
    visitor.press("Rings")
    expect(visitor.reading).to_contain_text("ring membership")
    inner, outer = (visitor.plotted("kernel/Points", last)["x"] for last in (False, True))
    assert inner.min() > outer.max() or inner.max() < outer.min()

    visitor.show("Numerical accuracy")
    naive, safe = (visitor.plotted(f"digits/{way}")["y"] for way in ("Naive", "Shifted"))
    assert naive[0] > 12 and naive[-1] < 1 and safe.min() > 12


def test_a_questionnaire_from_its_file_to_the_three_factor_table(visitor):
    expected = CASES["likert_missing"]["expected"]
    visitor.open("lab=factor")
    visitor.upload("survey.csv", Path(FOLDER, "likert_missing.csv").read_bytes())
    expect(visitor.box("factors")).to_have_value("3")
    expect(
        visitor.page.get_by_text("minimum residual extraction from Pearson correlations")
    ).to_be_visible()
    visitor.press("Polychoric")
    table = np.array([row for _, row in sorted(printed(visitor, "table").items())])
    assert_allclose(table[:, :3], expected["pattern"], atol=0.0051)
    assert_allclose(table[:, 3], expected["communalities"], atol=0.0051)
    assert_allclose(printed(visitor, "phi")["F3"], expected["phi"][2][:2], atol=0.0051)

    visitor.show("Reliability")
    assert printed(visitor, "scales")["F1"][:3] == [5, 1, 0.8]
    for item in expected["reverse_keyed"]:
        expect(visitor.row(item).get_by_role("checkbox")).to_be_checked()


def test_the_other_views_of_factors(visitor):
    moments = engine.moments(TESTS)
    model = engine.factor_analysis(moments, 3, "ml")
    visitor.open("lab=factor&data=holzinger_swineford&method=ml&show=adequacy")
    assert_allclose(visitor.plotted("kmo/Bars")["top"], engine.adequacy(moments).item_kmos, 1e-6)

    visitor.show("Communalities")
    assert_allclose(
        visitor.plotted("split/Communality")["right"], model.loadings.communalities, 1e-6
    )

    visitor.show("Factor scores")
    visitor.choose("colour", "")
    visitor.press("Bartlett")
    scores = engine.factor_scores(TESTS, moments, engine.oblimin(model.loadings), "bartlett")
    assert_allclose(visitor.plotted("scores/Data")["y"], scores.values[:, 1], atol=1e-5)

    visitor.show("Rotation")
    before = visitor.plotted("fitted/Heatmap")["color"]
    visitor.tap("criterion/Line", 30)
    turned = engine.turned(engine.varimax(model.loadings), float(visitor.link["angle"][0]))
    assert_allclose(visitor.plotted("loadings/Rotated")["x"], turned.matrix[:, 0], atol=1e-6)
    assert_allclose(visitor.plotted("fitted/Heatmap")["color"], before, atol=1e-6)

    visitor.show("Model fit")
    expect(visitor.reading).to_contain_text("χ²(12) = 22.4")
    visitor.pick("2")
    expect(visitor.reading).to_contain_text("χ²(19)")


def test_canonical_correlation(visitor):
    table = load("lifecyclesavings")
    result = engine.cca(table.matrix(["pop15", "pop75"]), table.matrix(["sr", "dpi", "ddpi"]))
    visitor.open("lab=cca&data=lifecyclesavings")
    visitor.tap("sizes/Bars", 2)
    assert_allclose(visitor.plotted("scatter/Data")["y"], result.right.variates[:, 1], atol=1e-5)

    visitor.show("Pairs compared")
    visitor.pull("pair0/Data", (1, -3), (3, 3))
    picked = result.left.variates[:, 0] > 1
    rings = visitor.plotted("pair1/Selected")
    assert picked.any()
    assert_allclose(rings["x"], result.left.variates[picked, 1], atol=1e-5)

    visitor.show("Tests and weights")
    assert printed(visitor, "tests")["1 to 2"][:3] == [0.825, 0.277, 13.5]
    visitor.show("Permutation test")
    assert visitor.plotted("null/Permuted")["top"].sum() == 999
    expect(visitor.reading).to_contain_text("correlation of 0.82 has p = 0.001")


def test_manova(visitor):
    visitor.open("lab=manova")
    expect(visitor.reading).to_contain_text("No single response differs significantly")
    visitor.type("separation", "3")
    expect(visitor.reading).to_contain_text("2 of 2 responses")

    visitor.upload("design.csv", Path(FOLDER, "manova_unbalanced.csv").read_bytes())
    visitor.control("groups").get_by_role("checkbox", name="B").check()
    visitor.show("Tests")
    expect(visitor.row("B")).to_contain_text("Robust")
    visitor.press("Use the classical tests")
    expect(visitor.row("B")).to_contain_text("28.15")
    visitor.press("Type III")
    expect(visitor.row("B")).to_contain_text("26.95")
    visitor.pick("B")

    visitor.show("Means")
    assert (
        sum(int(row.split("\t")[1]) for row in visitor.page.locator("tbody tr").all_inner_texts())
        == 36
    )
    visitor.show("HE plot")
    expect(visitor.reading).to_contain_text("H extends outside E")
    visitor.show("Discriminants")
    low, high = sorted(visitor.plotted("scores/Group mean")["x"])
    assert high - low > 2
