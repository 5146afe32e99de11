"""An analyst's visit to the trend lab."""

import io
from importlib.resources import files

import pandas as pd
from playwright.sync_api import expect


def test_a_file_of_growth_curves_goes_to_a_figure_a_table_and_methods(visitor):
    content = (files("smoothlab.datasets") / "tables/chick_weight.csv").read_bytes()
    visitor.open("lab=trend&data=gagurine").upload("ChickWeight.csv", content)
    expect(visitor.reading).to_contain_text("highest for Diet 3")
    expect(visitor.reading).to_contain_text("50 subjects (Chick)")

    visitor.show("Predictions")
    visitor.type("at", "10, 25")
    expect(visitor.notes).to_contain_text("One value lies outside")
    visitor.tap("predictions/Prediction", 15, 300)
    assert visitor.link["at"] == ["10", "15", "25"]

    visitor.show("Difference")
    visitor.pick("3 vs 1")
    visitor.press("Export")
    expect(visitor.page.locator(".paragraph")).to_contain_text("adjusted for 6 comparisons")
    assert b"Difference in weight" in visitor.download("Diet 3 minus Diet 1", "SVG")[1]
    _, table = visitor.download("The difference between the trends of each pair of groups", "CSV")
    pairs = pd.read_csv(io.BytesIO(table), index_col="Diet")
    assert len(pairs) == 6 and pairs.loc["4 vs 1", "p-value"] < 0.05
