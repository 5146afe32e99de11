"""What a class needs."""

import io

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.lessons.checking import mistakes_of
from smoothlab.dashboard.lessons.reading import read_lesson

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
SERIOUS = """async () => (await axe.run()).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => `${id}: ${nodes.map(({target}) => target).join("; ")}`)"""


def test_the_qr_code_and_the_copied_step_give_the_same_view(new_visitor):
    teacher = new_visitor(permissions=["clipboard-read"]).open("lab=local&mode=present&seed=5")
    teacher.press("Pin")
    teacher.type("span", "0.1")
    teacher.press("Share")
    picture = teacher.page.get_by_role("img", name="QR code").screenshot()
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture)))
    student = new_visitor().open(code.text.partition("?")[2])
    assert "mode" not in student.link
    for layer in ("fit/Data", "fit/Fit", "fit/Pinned"):
        np.testing.assert_array_equal(student.plotted(layer)["y"], teacher.plotted(layer)["y"])

    teacher.press("Copy as a lesson step")
    step = teacher.page.evaluate("navigator.clipboard.readText()")
    assert "span=0.1" in step and "pin: span=auto" in step and "plot: fit\n" in step
    assert mistakes_of(read_lesson(f"version: 2\ntitle: T\n{step}".encode(), "f")) == []


def test_presenting_has_thicker_lines_and_fewer_controls(visitor):
    width = "Bokeh.index.query_one((v) => v.model.name == 'fit/Fit').model.glyph.line_width.value"
    before = visitor.open("lab=splines").page.evaluate(width)
    visitor.press("Present")
    expect(visitor.control("data")).to_be_hidden()
    visitor.plotted("fit/Fit")
    assert visitor.page.evaluate(width) > 1.5 * before


def test_a_slider_plays_until_it_is_stopped(visitor):
    play = visitor.open("lab=splines&knots=2").page.get_by_role("button", name="Play Knots")
    play.click()
    visitor.page.wait_for_function("Number(new URLSearchParams(location.search).get('knots')) > 4")
    play.click()
    visitor.settle()
    expect(play).to_have_attribute("aria-pressed", "false")
    assert len(visitor.plotted("fit/Knots")["x"]) == int(visitor.box("knots").input_value())


def test_the_theme_follows_the_system_until_it_is_chosen(new_visitor):
    page = new_visitor(color_scheme="dark").open("").page
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def press_on(visitor, layer, *keys):
    visitor.plotted(layer)
    visitor.page.locator("[data-plot=fit] .bk-events").focus()
    for key in keys:
        visitor.page.keyboard.press(key)
        visitor.settle()


def test_the_keyboard_moves_the_probe(visitor):
    press_on(visitor.open("lab=local&data=mcycle&probe=20"), "fit/Fit", *["ArrowRight"] * 3)
    assert 22 < float(visitor.link["probe"][0]) < 24


def test_the_keyboard_moves_adds_and_removes_knots(visitor):
    visitor.open("lab=splines&data=mcycle&positions=10&positions=28")
    press_on(visitor, "fit/Knots", "Space", "Shift+ArrowRight", "Space")
    first, moved = visitor.plotted("fit/Knots")["x"]
    assert first == 10 and 33 < moved < 35
    press_on(visitor, "fit/Knots", "Shift+ArrowRight", "Enter")
    assert len(visitor.link["positions"]) == 3
    press_on(visitor, "fit/Knots", "Enter")
    assert len(visitor.link["positions"]) == 2


def test_on_a_phone_a_finger_works_a_slider_a_knot_and_the_probe(new_visitor):
    visitor = new_visitor(**PHONE).open("lab=splines&data=mcycle&positions=20")
    page, screen = visitor.page, visitor.page.context.new_cdp_session(visitor.page)

    def swipe(start, end):
        places = [{"x": x, "y": y} for x, y in np.linspace(start, end, 8)]
        touches = [
            ("touchStart", places[:1]),
            *(("touchMove", [p]) for p in places[1:]),
            ("touchEnd", []),
        ]
        for kind, points in touches:
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        visitor.settle()

    swipe(visitor.place("fit/Knots", 21), visitor.place("fit/Knots", 40))
    assert visitor.plotted("fit/Knots")["x"] == pytest.approx([40], abs=1)

    visitor.go_to("local")
    page.touchscreen.tap(*visitor.place("fit/Local fit", 45))
    page.wait_for_function("location.search.includes('probe=4')")
    slider = visitor.control("span").get_by_role("slider")
    expect(slider).to_be_in_viewport(ratio=1)
    track, plot = slider.bounding_box(), page.locator("[data-plot=fit]").bounding_box()
    assert plot["y"] + plot["height"] <= page.locator("aside").bounding_box()["y"]
    swipe(*((track["x"] + share * track["width"], track["y"] + 15) for share in (0.65, 0.95)))
    assert float(visitor.box("span").input_value()) > 0.6
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(new_visitor, axe, theme):
    visitor, found = new_visitor(color_scheme=theme).open(""), {}
    page = visitor.page
    page.evaluate(axe)

    def look(place):
        page.wait_for_function("document.getAnimations().length === 0")
        found[place] = page.evaluate(SERIOUS)

    look("home")
    page.get_by_role("link", name="From histograms to kernels").click()
    for label in ("Next", "Two"):
        visitor.press(label)
    look("lesson")
    for key in LABS:
        visitor.go_to(key)
        page.locator("aside details").evaluate("(details) => (details.open = true)")
        look(key)
    for label in ("Data", "Export", "Share"):
        visitor.press(label)
        look(label)
        page.keyboard.press("Escape")
    assert "\n".join(f"{place}: {faults}" for place, faults in found.items() if faults) == ""


def test_the_tables_of_up_to_ten_factors_need_no_scrolling(visitor):
    sheets = visitor.open("lab=factor&data=bfi&factors=10").page.locator(".sheet")
    hidden = "all => all.map(s => s.scrollHeight - s.clientHeight + s.scrollWidth - s.clientWidth)"
    assert sheets.evaluate_all(hidden) == [0, 0]
    for factors in range(4, 10):
        visitor.type("factors", str(factors))
        assert sheets.evaluate_all(hidden) == [0, 0], factors
