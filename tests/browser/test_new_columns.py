"""New columns and reshaping by clicking, and a lab's results sent on to the next lab."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from .test_teaching import SERIOUS

random = np.random.default_rng(3)
TRAIT = random.normal(0, 1, (60, 1)) * [1, -1, 1] + random.normal(0, 0.7, (60, 3))
SURVEY = pd.DataFrame(np.clip(3 + TRAIT.round(), 1, 5), columns=["Q 1", "Q 2", "Q 3"]).assign(
    **{"<b>mass</b> (kg)": random.normal(70, 9, 60).round(1)},
    sex=np.resize([1, 2], 60),
    born=pd.date_range("1990-01-15", periods=60, freq="45D"),
)
SURVEY.loc[0, "Q 3"] = np.nan


class Form:
    def __init__(self, visitor, button, way=None):
        self.visitor, self.node = visitor, visitor.page.locator(".step-dialog")
        visitor.page.get_by_role("button", name=button).first.click()
        if way:
            self.node.get_by_role("radio", name=way).check()

    def __getitem__(self, label):
        name = self.node.locator(".field > span", has_text=label).first
        return name.locator("+ *")

    def tick(self, group, *names):
        for name in names:
            self.node.get_by_role("group", name=group, exact=True).get_by_label(name).check()

    def apply(self):
        self.node.get_by_role("button", name="Apply").click()
        expect(self.node).to_have_count(0)


def column(visitor, name):
    table = visitor.page.evaluate("smoothlab.parts.table")
    return table["cells"][[head["name"] for head in table["heads"]].index(name)]


def numbers(visitor, name):
    return [float(text.replace("−", "-") or "nan") for text in column(visitor, name)]


def test_every_kind_of_column_by_clicking(visitor, axe):
    page = visitor.page
    visitor.open("lab=pca&page=data").upload("survey.csv", SURVEY.to_csv(index=False).encode())
    form = Form(visitor, "New column", "Scale")
    form.tick("Items", "Q 1", "Q 2", "Q 3")
    form.tick("Reversed items", "Q 2")
    form["Answers needed"].select_option("2")
    expect(form.node.locator(".step-preview")).to_contain_text("reversed on a scale from 1 to 5")
    page.evaluate(axe)
    assert page.evaluate(SERIOUS) == []
    form.apply()
    scale = SURVEY[["Q 1", "Q 3"]].assign(flipped=6 - SURVEY["Q 2"]).mean(axis=1)
    assert_allclose(numbers(visitor, "Q_mean"), scale, atol=1e-4)
    expect(page.locator("th[data-column=Q_mean]")).to_be_in_viewport()

    form = Form(visitor, "New column")
    form["Formula"].fill("Q_maen * ")
    form.node.get_by_label("Insert a column").select_option(label="<b>mass</b> (kg)")
    form["Name of the new column"].fill("my product")
    form["Formula"].press("Enter")
    expect(form.node.get_by_role("alert")).to_contain_text("Did you mean “Q_mean”?")
    form["Formula"].fill(form["Formula"].input_value().replace("maen", "mean"))
    form.apply()
    assert_allclose(numbers(visitor, "my product"), scale * SURVEY.iloc[:, 3], rtol=1e-3)

    form = Form(visitor, "New column", "Recode")
    form["Column"].select_option("sex")
    for box, word in zip(form.node.locator(".recoding input").all(), "mf", strict=True):
        box.fill(word)
    form.apply()
    form = Form(visitor, "New column", "Standardise")
    form["Column"].select_option("Q_mean")
    form["Within"].select_option("sex_recoded")
    form.apply()
    form = Form(visitor, "New column", "Bins")
    form["Method"].select_option("bins")
    form["Column"].select_option("Q_mean_z")
    form["Cut points"].fill("0")
    form["Labels"].fill("low, high")
    form.apply()
    Form(visitor, "New column", "Date part").apply()
    is_high = scale >= scale.groupby(SURVEY.sex).transform("mean")
    assert column(visitor, "Q_mean_z_group") == np.where(is_high, "high", "low").tolist()
    assert numbers(visitor, "year") == SURVEY.born.dt.year.tolist()

    page.get_by_role("button", name="Remove: Q_mean", exact=True).click()
    expect(visitor.notes).to_contain_text("Nothing was undone, because the later step “my product")
    form = Form(visitor, "Edit: Q_mean =")
    form["Formula"].fill("`Q 1`")
    form.apply()
    page.reload()
    visitor.wait_for_page()
    assert_allclose(numbers(visitor, "my product"), SURVEY["Q 1"] * SURVEY.iloc[:, 3])


def test_on_a_phone_from_long_to_wide_to_scores_and_manova(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
    visitor.open("lab=pca&data=orthodont&page=data")
    form = Form(visitor, "Reshape", "Long to wide")
    form.node.get_by_role("button", name="Apply").click()
    expect(form.node.get_by_role("alert")).to_contain_text("tick what was measured each time")
    form.tick("Columns to spread", "distance")
    expect(form.node.locator(".step-preview")).to_contain_text("27 rows and 6 columns")
    expect(form.node.get_by_role("button", name="Apply")).to_be_in_viewport()
    assert form.node.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    form.apply()
    form = Form(visitor, "Reshape")
    form.tick("Columns to stack", "distance_8", "distance_14")
    expect(form.node.locator(".step-preview th")).to_have_text(["Subject", "time", "distance"])
    form.node.get_by_role("button", name="Cancel").click()

    visitor.go_to("pca")
    visitor.press("Send results to table")
    visitor.press("Compare groups in MANOVA")
    assert visitor.link["columns"] == ["PC1", "PC2", "PC3"] and visitor.link["groups"] == ["Sex"]
    expect(visitor.reading).to_contain_text("of 3 responses")
