"""Text that fits whatever its length, presentation mode, the dark theme and the skip key."""

import io

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from smoothlab.dashboard.plots import theme

from .clipping import clipped_text

PHONE = {"width": 390, "height": 664}


def colours_in(png):
    pixels = Image.open(io.BytesIO(png)).convert("RGB")
    return {"#{:02x}{:02x}{:02x}".format(*rgb) for _, rgb in pixels.getcolors(2**24)}


def test_the_controls_stand_beside_the_plots_on_a_phone_on_its_side(visitor):
    visitor.page.set_viewport_size({"width": 664, "height": 390})
    page = visitor.open("lab=local").page
    header, plots, controls = (page.locator(s).bounding_box() for s in ("header", "main", "aside"))
    assert controls["x"] >= plots["x"] + plots["width"]
    assert controls["y"] >= header["y"] + header["height"]
    assert clipped_text(page) == []


def test_long_names_of_a_users_columns_fit(visitor):
    names = [f"Mean daily concentration of {gas} at the station" for gas in ("ozone", "radon")]
    values = np.random.default_rng(0).normal(size=(40, 2)).cumsum(axis=1)
    rows = [",".join(map(str, row)) for row in [names, *values]]
    visitor.open("lab=local").upload("air.csv", "\n".join(rows).encode())
    assert clipped_text(visitor.page) == []
    visitor.page.set_viewport_size(PHONE)
    assert clipped_text(visitor.page) == []


def test_wide_tables_and_formulas_fit_beside_a_notice(visitor):
    page = visitor.open("lab=manova&data=penguins&show=tests").page
    expect(visitor.notes.locator(".notice")).to_have_count(1)
    expect(page.get_by_role("math").locator("svg").first).to_be_visible()
    for size in ({"width": 1280, "height": 720}, PHONE):
        page.set_viewport_size(size)
        assert clipped_text(page) == []
    # Each block of a split table says which test a row belongs to.
    expect(page.locator("[data-sheet=tests] table", has_text="Wilks")).to_have_count(2)


def test_a_wide_table_is_split_on_a_phone_and_keeps_every_cell(visitor):
    table = visitor.open("lab=factor&data=bfi&factors=10").page.locator("[data-sheet=table]")
    cells, blocks = sorted(table.locator("td").all_inner_texts()), table.locator("table")
    visitor.page.set_viewport_size(PHONE)
    expect(blocks).not_to_have_count(1)
    assert clipped_text(visitor.page) == []
    assert [*filter(None, sorted(table.locator("td").all_inner_texts()))] == [*filter(None, cells)]
    visitor.page.set_viewport_size({"width": 1366, "height": 768})
    expect(blocks).to_have_count(1)


def test_the_presenter_picks_a_plot_and_it_stays_through_a_step(visitor):
    page = visitor.open("lab=local&mode=present").page
    shown, choices = page.locator(".cards > figure:visible"), page.locator(".picker")
    expect(shown).to_have_attribute("data-plot", "fit")
    choices.locator("[value=kernel]").check()
    visitor.type("span", "0.5")
    expect(shown).to_have_attribute("data-plot", "kernel")
    choices.get_by_label("All together").check()
    expect(shown).to_have_count(2)
    expect(page.get_by_role("math")).to_be_hidden()
    choices.get_by_label("Formula").check()
    expect(page.get_by_role("math").locator("svg").first).to_be_visible()
    choices.locator("[value=fit]").check()
    visitor.press("Present")
    expect(shown).to_have_count(2)
    expect(choices).to_be_hidden()


def test_the_dark_theme_repaints_without_the_server_and_exports_stay_light(new_visitor):
    visitor = new_visitor(color_scheme="dark").open("lab=local&data=mcycle")
    page, light, dark = visitor.page, theme.BLUE, theme.DARK[theme.BLUE]

    def blues(part):
        clipped_text(page)  # it waits for the paint
        return colours_in(page.locator(f"[data-plot=fit] {part}").screenshot()) & {light, dark}

    assert blues(".frame") == blues(".legend") == {dark}
    visitor.press("Export")
    with page.expect_download() as download:
        page.locator(".exports button", has_text="PNG").first.click()
    assert colours_in(download.value.path().read_bytes()) & {light, dark} == {light}
    page.keyboard.press("Escape")
    assert blues(".frame") == {dark}

    answered = page.evaluate("smoothlab.parts.answered")
    page.get_by_role("button", name="Dark theme").click()
    assert blues(".frame") == blues(".legend") == {light}
    assert page.evaluate("smoothlab.parts.answered") == answered


def test_a_dark_heat_map_fades_to_the_dark_paper(new_visitor):
    page = new_visitor(color_scheme="dark").open("lab=factor&show=adequacy").page
    palette = page.evaluate("[...Bokeh.documents[1].all_models].find((m) => m.palette).palette")
    ends = [ImageColor.getrgb(theme.DARK[colour]) for colour in theme.DIVERGING]
    assert [ImageColor.getrgb(palette[k]) for k in (0, len(palette) // 2, -1)] == ends


def test_one_key_skips_from_a_control_to_the_plots_and_back(visitor):
    keyboard = visitor.open("lab=local&data=mcycle&probe=20").page.keyboard
    slider = visitor.control("span").get_by_role("slider")
    slider.focus()
    keyboard.press("Alt+p")
    keyboard.press("ArrowRight")
    visitor.settle()
    assert 20 < float(visitor.link["probe"][0]) < 22
    keyboard.press("Alt+p")
    expect(slider).to_be_focused()

    visitor.page.get_by_role("button", name="Skip to the plots").press("Enter")
    expect(visitor.page.locator("[data-plot=fit] .bk-events")).to_be_focused()
    keyboard.press("Shift+Tab")
    keyboard.press("Enter")
    expect(slider).to_be_focused()


def test_tabs_that_do_not_fit_go_to_a_menu_which_keeps_the_focus(new_visitor):
    page = new_visitor(viewport={"width": 820, "height": 720}).open("lab=pca").page
    menu, tabs = page.get_by_role("combobox", name="View", exact=True), page.get_by_role("tab")
    menu.focus()
    menu.select_option(label="Kernel PCA")
    expect(tabs.last).to_have_text("Kernel PCA")
    expect(menu).to_be_focused()
    assert len(set(tabs.evaluate_all("all => all.map((tab) => tab.offsetTop)"))) == 1
