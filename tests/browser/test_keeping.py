"""A visitor's work outlasts a reload and Back, and ends with the tab."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

random = np.random.default_rng(3)
TRAITS = random.normal(size=(150, 2)).repeat(3, axis=1)
SURVEY = pd.DataFrame(10 + TRAITS + random.normal(0, 0.6, (150, 6)), columns=[*"abcdef"]).round(2)
SURVEY.loc[7, "f"] = -999
FILE = SURVEY.to_csv(index=False).encode()
PASTE = """(text) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData("text/plain", text)
    document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))
}"""
SHOWN = """() => {
    const {heading, states, reading, notes, sheets, lesson, refusal, display, table} =
        smoothlab.parts
    const result = display.page ? [table] : [sheets, lesson]
    return [location.search, heading, states, reading, notes, refusal, ...result]
}"""
RANGES = """() => {
    const {x_range, y_range} = Bokeh.documents[1].roots().find(({name}) => name === "fit")
    return [x_range.start, x_range.end, y_range.start, y_range.end]
}"""


def reloaded(visitor):
    """Reload, check that the page is as it was, and return what it shows."""
    visitor.settle()
    before = visitor.page.evaluate(SHOWN)
    visitor.page.reload()
    visitor.wait_for_page()
    assert visitor.page.evaluate(SHOWN) == before
    expect(visitor.refusal).to_be_hidden()
    return before


def back(visitor):
    answered = visitor.page.evaluate("smoothlab.parts.answered")
    visitor.page.go_back()
    visitor.page.wait_for_function("n => smoothlab.parts.answered > n", arg=answered)
    visitor.settle()


def test_a_prepared_upload_goes_through_labs_and_tabs_with_a_reload_at_each(visitor):
    page, left = visitor.page, {}
    visitor.open("lab=splines").upload("survey.csv", FILE)
    visitor.press("Data")
    visitor.press("Treat it as missing")
    page.locator("th[data-column=c]").get_by_role("button", name="Filter").click()
    page.get_by_label("Value", exact=True).fill("8")
    visitor.press("Apply")
    reloaded(visitor)

    visitor.go_to("splines")
    visitor.choose("y", "b")
    visitor.type("knots", "2")
    visitor.pull("fit/Data", (12.2, 12), (11.5, 9))
    page.get_by_role("button", name="Leave out").click()
    visitor.settle()
    visitor.pull("fit/Data", (9, 12), (10.5, 9))
    left["splines"] = reloaded(visitor)
    prepared = {name: visitor.link[name] for name in ("blank", "where", "without", "selection")}

    visitor.go_to("factor")
    visitor.choose("method", "ml")
    visitor.choose("rotation", "promax")
    left["factor"], first_tab = reloaded(visitor), page.get_by_role("tab").first.inner_text()
    page.locator("[role=tab][value=adequacy]").click()
    reloaded(visitor)
    visitor.show(first_tab)

    visitor.go_to("pca")
    visitor.show("Biplot")
    left["pca"] = reloaded(visitor)
    page.get_by_role("tab").first.click()
    reloaded(visitor)
    visitor.show("Biplot")

    visitor.choose("data", "penguins")
    reloaded(visitor)
    visitor.control("data").locator("select").select_option(label="survey.csv")
    visitor.settle()
    for key, shown in left.items():
        visitor.go_to(key)
        assert page.evaluate(SHOWN) == shown
        assert prepared.items() <= visitor.link.items()


def middle_of(visitor, plot="scores"):
    box = visitor.page.locator(f"[data-plot={plot}] .frame").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 3


def drag(page, start, pixels):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + pixels, start[1] + pixels, steps=4)
    page.mouse.up()


def test_a_zoom_is_in_the_address_and_in_the_shared_link(new_visitor):
    visitor = new_visitor().open("lab=splines&data=mcycle&knots=6&utm_source=mail&fbclid=1")
    page = visitor.page
    expect(visitor.notes.locator(".problem")).to_have_count(0)
    whole, entries = page.evaluate(RANGES), page.evaluate("history.length")
    page.mouse.move(*middle_of(visitor, "fit"))
    page.locator("[data-plot=fit]").get_by_role("button", name="Zoom to a box").click()
    drag(page, middle_of(visitor, "fit"), 90)
    page.wait_for_function("location.search.includes('zoom=fit')")
    zoomed = page.evaluate(RANGES)
    assert zoomed != whole and page.evaluate("history.length") == entries
    reloaded(visitor)
    assert page.evaluate(RANGES) == zoomed

    visitor.press("Share")
    other = new_visitor().open(page.locator(".share .paragraph").inner_text().partition("?")[2])
    assert other.page.evaluate(RANGES) == zoomed
    other.go_to("density")
    assert "zoom" not in other.link
    back(other)
    assert other.page.evaluate(RANGES) == zoomed
    other.page.locator("[data-plot=fit]").get_by_role("button", name="Reset zoom").click()
    other.page.wait_for_function("!location.search.includes('zoom')")
    assert other.page.evaluate(RANGES) == whole


def test_back_undoes_one_tapped_knot_at_a_time(visitor):
    visitor.open("lab=splines&data=mcycle&positions=10")
    for x in (20, 30, 40):
        visitor.page.mouse.click(*visitor.place("fit/Knots", x))
        visitor.settle()
    for count in (4, 3, 2):
        assert len(visitor.plotted("fit/Knots")["x"]) == count
        back(visitor)
    assert visitor.link["positions"] == ["10"]


def test_back_undoes_a_stray_paste_and_another_tab_gets_no_table(new_visitor):
    visitor = new_visitor().open("lab=splines")
    visitor.page.evaluate(PASTE, FILE.decode())
    expect(visitor.notes).to_contain_text("150 rows used")
    before = reloaded(visitor)
    visitor.page.evaluate(PASTE, "n\n1\n2\n4\n")
    expect(visitor.refusal).to_contain_text("needs two columns")
    back(visitor)
    assert visitor.page.evaluate(SHOWN)[3:] == before[3:]

    other = new_visitor().open(before[0][1:])
    expect(other.refusal).to_contain_text("Paste that table again")
    lasting = "async () => [localStorage.length, await indexedDB.databases(), document.cookie]"
    assert other.page.evaluate(lasting) == [0, [], ""]


def test_an_answered_step_stays_answered_and_back_opens_it_again(visitor):
    visitor.open("lesson=kernels.2").page.locator(".choice").first.click()
    reloaded(visitor)
    expect(visitor.page.locator(".choice.right")).to_have_count(1)
    visitor.press("Next")
    back(visitor)
    expect(visitor.page.locator(".choice.right")).to_have_count(1)
    back(visitor)
    expect(visitor.page.locator(".choice").first).to_be_enabled()


def test_without_the_tabs_storage_a_reload_asks_for_the_file(visitor):
    visitor.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full') }")
    visitor.open("lab=splines&knots=2").upload("survey.csv", FILE)
    link = visitor.link
    visitor.page.reload()
    visitor.wait_for_page()
    expect(visitor.refusal).to_contain_text("uses “survey.csv”")
    visitor.upload("survey.csv", FILE)
    assert visitor.link == link
