"""One selection for the whole visit, by mouse, by finger and by keyboard."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab.datasets import RowSet, load

from .test_teaching import SERIOUS

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
ERUPTIONS, WAITING = load("faithful").matrix(["eruptions", "waiting"]).T
FIT = "lab=smoothing-spline&data=faithful&x=eruptions&y=waiting"
# No observation lies near the edges of these shapes.
AROUND_THE_SHORT = [(1.55, 42.5), (3.2, 42.5), (3.2, 72.5), (2.0, 72.5), (1.55, 66.5)]
SHORT, LATE = ERUPTIONS < 3.2, WAITING > 91.5


class Hand:
    """A mouse or a finger."""

    def __init__(self, visitor, is_finger):
        self.visitor, self.page, self.is_finger = visitor, visitor.page, is_finger
        self._screen = self.page.context.new_cdp_session(self.page)

    def press(self, name, within=None):
        button = (within or self.page).get_by_role("button", name=name, exact=True)
        button.tap() if self.is_finger else button.click()
        self.visitor.settle()

    def tap(self, layer, x, y):
        self.page.evaluate("scrollTo(0, 0)")
        place = self.visitor.place(layer, x, y)
        (self.page.touchscreen.tap if self.is_finger else self.page.mouse.click)(*place)
        self.visitor.settle()

    def draw(self, layer, *corners):
        self.page.evaluate("scrollTo(0, 0)")
        places = [self.visitor.place(layer, *corner) for corner in corners]
        path = np.concatenate(
            [np.linspace(a, b, 4) for a, b in zip(places, places[1:], strict=False)]
        )
        if self.is_finger:
            kinds = ["touchStart", *["touchMove"] * (len(path) - 1), "touchEnd"]
            for kind, touched in zip(
                kinds, [*([{"x": x, "y": y}] for x, y in path), []], strict=True
            ):
                self._screen.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touched}
                )
        else:
            self.page.mouse.move(*path[0])
            self.page.mouse.down()
            for place in path[1:]:
                self.page.mouse.move(*place)
            self.page.mouse.up()
        self.visitor.settle()


def assert_selected(visitor, rows):
    bar = visitor.page.get_by_role("region", name="Selection")
    expect(bar).to_contain_text(f"{rows.sum()} of {len(rows)} rows selected")
    visitor.settle()
    assert RowSet.parse(visitor.link["selection"][0]) == RowSet(1 + np.flatnonzero(rows))


@pytest.fixture(params=["mouse", "finger"])
def hand(request, new_visitor):
    is_finger = request.param == "finger"
    return Hand(new_visitor(**PHONE) if is_finger else new_visitor(), is_finger)


def test_a_selection_is_made_followed_compared_and_used(hand):
    visitor, page = hand.visitor.open(FIT), hand.page
    bar = page.get_by_role("region", name="Selection")
    hand.draw("fit/Data", (4.0, 97), (5.2, 91.5))
    assert_selected(visitor, LATE)
    expect(bar).to_be_in_viewport(ratio=1)

    hand.press("Add more")
    expect(bar.get_by_role("button", name="Add more", pressed=True)).to_be_visible()
    hand.tap("fit/Data", 3.067, 69)
    lone = ERUPTIONS == 3.067
    assert_selected(visitor, LATE | lone)
    hand.press("Select with a lasso", page.locator("[data-plot=fit]"))
    hand.draw("fit/Data", *AROUND_THE_SHORT)
    assert_selected(visitor, LATE | SHORT)
    assert_allclose(visitor.plotted("fit/Selected")["y"], WAITING[LATE | SHORT])
    page.go_back()
    assert_selected(visitor, LATE | lone)
    hand.press("Clear")
    expect(bar).to_be_hidden()

    visitor.go_to("density")
    hand.draw("estimate/Estimate", (1.5, None), (3.2, None))
    assert_selected(visitor, SHORT)
    page.reload()
    visitor.wait_for_page()
    visitor.go_to("smoothing-spline")
    assert_allclose(visitor.plotted("fit/Selected")["y"], WAITING[SHORT])

    hand.press("Compare")
    lines = page.get_by_role("dialog").get_by_role("listitem")
    expect(lines.first).to_contain_text("3.07 or less: 100% of the selected, 0% of the rest")
    expect(lines.last).to_contain_text(f"Mean: {WAITING[SHORT].mean():.1f} in the selected")
    hand.press("Close")

    for button, rows in (("Keep only", SHORT), ("Leave out", ~SHORT)):
        hand.press(button)
        assert_allclose(visitor.plotted("fit/Data")["y"], WAITING[rows])
        expect(bar).to_be_hidden()
        page.go_back()
        assert_selected(visitor, SHORT)

    hand.press("Save as group")
    page.get_by_label("Name of the column").fill("<b>short</b>")
    hand.press("Save the group")
    hand.press("Data")
    expect(page.locator(".grid .title").last).to_have_text("<b>short</b>")
    for number in ("2", "4", "2"):
        hand.press(number, page.locator(".grid"))
    assert_selected(visitor, np.arange(272) == 3)
    hand.press("Show only selected rows")
    expect(page.locator(".grid tbody tr")).to_have_text(["42.28362Selected"])


def test_the_keyboard_selects_in_a_plot_and_in_the_table(visitor, axe):
    page = visitor.open(FIT).page

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        visitor.settle()

    page.locator("[data-plot=fit] .bk-events").focus()
    press(
        *["Shift+ArrowUp"] * 5,
        "Space",
        *["Shift+ArrowLeft"] * 5,
        *["Shift+ArrowDown"] * 10,
        "Space",
    )
    left_half = (ERUPTIONS.min() + ERUPTIONS.max()) / 2 > ERUPTIONS
    assert_selected(visitor, left_half)
    press("Space", *["Shift+ArrowRight"] * 3, "Escape")  # this box is abandoned
    assert_selected(visitor, left_half)
    press("Escape")
    expect(page.get_by_role("region", name="Selection")).to_be_hidden()

    visitor.press("Data")
    page.locator(".grid tbody button").first.focus()
    press("ArrowDown", "Space")
    press("ArrowDown", "ArrowDown", "Shift+Space")
    assert_selected(visitor, np.isin(np.arange(1, 273), [2, 3, 4]))
    page.evaluate(axe)
    assert page.evaluate(SERIOUS) == []
    visitor.press("Compare")
    assert page.evaluate(SERIOUS) == []
    press("Escape")  # it closes the dialog, and leaves the selection
    assert visitor.link["selection"] == ["2-4"]
