"""The definitions of technical terms, by mouse, finger and keyboard."""

import json
from itertools import pairwise

from playwright.sync_api import expect

from smoothlab import assets
from smoothlab.dashboard.core.glossary import Entry, entries

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
MEANS = {entry.term: entry.means for entry in entries()}
NOTE_EACH_PAINTED_READING = """() => {
    const words = document.querySelector("footer .words")
    window.painted = []
    const look = () => {
        const now = [words.textContent, words.querySelectorAll("glossary-term").length]
        if (String(painted.at(-1)) !== String(now)) painted.push(now)
        requestAnimationFrame(look)
    }
    look()
}"""


def test_which_words_are_terms(desktop):
    glossary = [
        Entry("residual", "", also=["residuals"]),
        Entry("span", "", unless=["must span"]),
        *(Entry(term, "") for term in ("residual sum", "AIC", "Wilks’ Λ", "λ", "F test", "k-NN")),
    ]
    cases = {
        "A residual sum. Residuals!": ["residual sum", "Residuals"],
        "It must span the span": ["span"],
        "AIC, aic, AICc and mosaic": ["AIC"],
        "wilks' Λ, Λ and λ": ["wilks' Λ", "λ"],
        "an f test, an F Test": ["F Test"],
        "K–NN of a non-residual": ["K–NN"],
        "“the residual” and residual_2": [],
        "The residual (mg) has a residual": ["residual"],
    }
    page = desktop.new_page()
    find = f"""async (texts) => {{
        const source = {json.dumps(assets.script("term_finder"))}
        const module = await import("data:text/javascript," + encodeURIComponent(source))
        const find = module.termFinders({json.dumps(glossary)})(["residual (mg)", "a"])
        return texts.map((text) => find(text).map(({{start, end}}) => text.slice(start, end)))
    }}"""
    assert dict(zip(cases, page.evaluate(find, list(cases)), strict=True)) == cases
    page.close()


def test_a_term_is_defined_on_hover_and_on_focus(visitor):
    page = visitor.open("lab=density").page
    popup, term = page.get_by_role("tooltip"), visitor.control("bandwidth").get_by_role("term")
    term.hover()
    expect(popup).to_contain_text(MEANS["bandwidth"])
    page.keyboard.press("Escape")
    expect(popup).to_be_hidden()
    expect(page.locator(":is(a, button, select) glossary-term")).to_have_count(0)

    page.locator("#theme").focus()
    for _ in range(4):  # a link that skips the controls may come first
        if not popup.is_visible():
            page.keyboard.press("Tab")
    expect(term).to_be_focused()
    expect(term).to_have_attribute("aria-description", MEANS["bandwidth"])
    assert page.locator("glossary-term[tabindex='0']").count() <= 3
    page.keyboard.press("ArrowRight")
    expect(popup).to_contain_text(MEANS["kernel"])

    popup.get_by_role("button", name="Glossary").click()
    glossary = page.get_by_role("dialog", name="Glossary")
    expect(glossary.locator("dt")).to_have_count(len(entries()))
    expect(glossary.get_by_text(MEANS["kernel"])).to_be_in_viewport()
    glossary.get_by_role("searchbox").fill("BANDWIDTH")
    expect(glossary.get_by_text(MEANS["bandwidth"])).to_be_visible()
    expect(glossary.get_by_text(MEANS["kernel"])).to_have_count(0)


def test_a_reading_changes_once_for_each_step_and_a_users_column_is_no_term(visitor):
    page = visitor.open("lab=pca").page
    rows = "".join(f"{k % 7},{k * k % 11},{k % 5}\n" for k in range(40))
    visitor.upload("mine.csv", f"kernel,bandwidth,c\n{rows}".encode())
    visitor.go_to("factor")
    table = page.locator("[data-sheet=table]")
    expect(table.get_by_role("rowheader", name="kernel")).to_be_visible()
    expect(table.locator("tbody glossary-term")).to_have_count(0)
    expect(table.locator("tfoot glossary-term").first).to_be_visible()

    visitor.go_to("density")
    visitor.choose("data", "sim-mixture")
    page.evaluate(NOTE_EACH_PAINTED_READING)
    visitor.reading.get_by_role("term").first.click()
    list(visitor.drag("bandwidth", 0.3, 0.7))
    expect(page.get_by_role("tooltip")).to_be_hidden()
    texts, marks = zip(*page.evaluate("painted"), strict=True)
    assert len(texts) > 2 and all(text != last for text, last in pairwise(texts))
    assert min(marks) > 0


def test_on_a_phone_each_definition_is_whole_on_the_screen(new_visitor):
    page = new_visitor(**PHONE).open("lab=density").page
    popup, terms = page.get_by_role("tooltip"), page.locator("glossary-term:visible").all()
    assert len(terms) > 4
    for term in terms:
        term.evaluate("(term) => term.scrollIntoView({block: 'center'})")
        term.tap()
        expect(popup).to_be_in_viewport(ratio=1)
        expect(page.locator("select:focus")).to_have_count(0)
        term.tap()
        expect(popup).to_be_hidden()
