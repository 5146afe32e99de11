"""From a file to its overview, and from there to a lab and back."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from smoothlab.datasets import RowSet, load

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
AIR = load("airquality").frame()[["Ozone", "Wind", "Temp"]].rename(columns={"Wind": "<b>wind</b>"})
POINTS = "panels/Points"


def assert_in_lab(visitor, key, **settings):
    visitor.page.wait_for_function("key => smoothlab.parts.lab === key", arg=key)
    visitor.settle()
    expect(visitor.refusal).to_be_hidden()
    assert {name: visitor.link[name][0] for name in settings} == settings


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "finger"])
def test_a_file_leads_to_its_overview_and_a_panel_or_a_row_to_a_lab(new_visitor, device):
    visitor = new_visitor(**device).open("")
    page = visitor.page

    def press(locator):
        locator.tap() if device else locator.click()

    def press_panel(x, y):
        page.evaluate("scrollTo(0, 0)")
        (page.touchscreen.tap if device else page.mouse.click)(*visitor.place(POINTS, x, y))

    def go_back():
        page.go_back()
        assert_in_lab(visitor, "overview", file="air.csv")

    visitor.upload("air.csv", AIR.to_csv(index=False).encode())
    start = page.get_by_role("link", name="Start with an overview")
    expect(start).to_be_in_viewport(ratio=1)
    press(start)
    assert_in_lab(visitor, "overview", file="air.csv")
    expect(page.locator("b")).to_have_count(0)

    # The day with the most ozone is the highest point in the panel of Ozone against the wind.
    drawn = visitor.plotted(POINTS)
    top = np.nanargmax(np.where(np.floor(drawn["x"]) == 1, drawn["y"], 0))
    x, y = visitor.place(POINTS, drawn["x"][top], drawn["y"][top])
    screen, tip = page.context.new_cdp_session(page), page.locator(".tip")
    if device:
        touch = {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    else:
        page.mouse.move(x, y)
    expect(tip).to_contain_text("Row 117")
    expect(tip.locator("dd")).to_have_text(["168", "3.4", "81"])
    if device:
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert_in_lab(visitor, "overview")

    press_panel(1.5, 2.3)
    assert_in_lab(visitor, "smoothing-spline", y="Ozone", x="<b>wind</b>")
    go_back()
    # In a zoomed matrix, a press opens the panel that is now drawn there.
    visitor.open(f"{page.url.partition('?')[2]}&zoom=panels,0,1.2,1.8,3")
    assert visitor.place(POINTS, 1)[0] > visitor.place(POINTS, 0)[0] + 200
    press_panel(0.9, 2.3)
    assert_in_lab(visitor, "density", x="Ozone")
    go_back()
    row = page.get_by_role("button", name="Temp on Ozone")
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    press(row)
    assert_in_lab(visitor, "smoothing-spline", y="Temp", x="Ozone")

    page.get_by_role("link", name="Smoothlab: home").click()
    press(page.locator(".open-file").get_by_role("link", name="Start with an overview"))
    assert_in_lab(visitor, "overview", file="air.csv")


def test_a_drag_selects_and_the_keyboard_opens_a_panel(visitor):
    page = visitor.open("lab=overview&variables=Ozone&variables=Wind&variables=Temp").page
    # The box covers the upper half of the panel of Ozone against Temp.
    visitor.pull(POINTS, (2.02, 2.5), (2.98, 2.98))
    high = RowSet(1 + AIR.index[AIR.Ozone > (1 + 168) / 2])
    expect(page.get_by_role("region", name="Selection")).to_contain_text(f"{len(high)} of 153")
    assert_in_lab(visitor, "overview", selection=str(high))

    page.get_by_role("link", name="Open the density of Ozone").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    panel = page.get_by_role("link", name="Open a smoothing spline of Temp on Wind")
    expect(panel).to_be_focused()
    page.keyboard.press("+")
    expect(page).to_have_url(re.compile("zoom=panels,"))
    box, (x, y) = panel.bounding_box(), visitor.place(POINTS, 1, 1)
    assert (box["x"], box["y"]) == pytest.approx((x, y), abs=1.5)
    page.keyboard.press("Enter")
    assert_in_lab(visitor, "smoothing-spline", y="Temp", x="Wind", selection=str(high))
    page.go_back()
    assert_in_lab(visitor, "overview", selection=str(high))
    expect(panel).to_be_focused()
