"""A browser that lacks what the page needs gets a message in place of the page."""

import pytest
from playwright.sync_api import expect

WITHOUT = """const supports = CSS.supports;
CSS.supports = (...words) => !words.join().includes("%s") && supports(...words)"""
OLD = {
    "Chrome 116": WITHOUT % "subgrid",
    "Firefox 125": WITHOUT % "zoom",
    "Safari 16.3": "delete HTMLTemplateElement.prototype.shadowRootMode",
}


@pytest.mark.parametrize("name", OLD)
def test_an_old_browser_is_told_which_versions_work(visitor, name):
    page = visitor.page
    page.add_init_script(OLD[name])
    page.goto(f"{visitor.url}?lab=density", wait_until="commit")
    expect(page.get_by_role("alert")).to_contain_text("Firefox 126")
    page.wait_for_function("document.readyState === 'complete'")
    assert page.locator("header").count() == 0 and page.evaluate("window.Bokeh") is None
