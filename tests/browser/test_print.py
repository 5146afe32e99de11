"""Figures for print, the Word report and copied tables, by mouse, by touch and by keyboard."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from helpers.printed import Pdf, Report, png_has_colour, png_size_cm, svg_texts

KEPT_EDITS = (Path(__file__).parents[1] / "kept/figure-edits.json").read_text("utf-8")
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
PASTE_TARGET = """() => {
    const target = document.createElement("div")
    Object.assign(target, {id: "target", contentEditable: true})
    target.onpaste = (event) => {
        event.stopPropagation()
        window.pasted = event.clipboardData.getData("text/plain")
    }
    document.querySelector("dialog[open]").append(target)
    target.focus()
}"""


class Editor:
    def __init__(self, visitor):
        self.page = visitor.page
        self.dialog = visitor.page.get_by_role("dialog", name="Figure for print")
        self.picture = self.dialog.get_by_role("img", name="Preview of the figure")

    def field(self, label):
        return self.dialog.get_by_label(label, exact=True)

    def shape(self):
        """Wait for the preview, and return its width divided by its height."""
        expect(self.dialog.locator(".preview")).to_have_attribute("aria-busy", "false")
        return self.picture.evaluate("p => p.decode().then(() => p.naturalWidth / p.naturalHeight)")

    def saved(self, form, press):
        with self.page.expect_download() as download:
            press(self.dialog.get_by_role("button", name=f"Save as {form}"))
        return download.value.path().read_bytes()


def test_a_figure_edited_by_mouse_outlasts_a_reload_and_goes_into_word(visitor, axe):
    page, editor = visitor.open("lab=trend&selection=1-12").page, Editor(visitor)
    visitor.press("Export")
    visitor.press("Edit…")
    assert editor.shape() == pytest.approx(15 / 9.5, abs=0.01)
    words = {"Title": "Growth, λ = −1 <b>$x$</b>", "x label": "возраст", "y label": "Mass"}
    sizes = {"Width (cm)": "10", "Height (cm)": "8", "Font size (pt)": "11", "y from": "-100"}
    for label, text in (words | sizes).items():
        editor.field(label).fill(text)
    editor.field("Greyscale").check()
    editor.field("Legend").select_option("below")
    editor.dialog.get_by_text("Legend entries").click()
    editor.field("Diet 1").fill("Control")
    assert editor.shape() == pytest.approx(10 / 8, abs=0.01)
    page.evaluate(axe)
    assert page.evaluate("axe.run('dialog:has(.figure-editor)')")["violations"] == []

    pdf = Pdf(editor.saved("PDF", lambda button: button.click()))
    assert pdf.size_cm == pytest.approx([10, 8]) and 11 in pdf.font_sizes and not pdf.has_colour
    assert all(text in pdf.text for text in [*words.values(), "Control", "Selected", "−100"])

    page.reload()
    visitor.wait_for_page()
    visitor.press("Export")
    report = Report(visitor.download("Report", "Word")[1])
    assert words["Title"] in report.texts("Caption Title")
    assert png_size_cm(report.pictures[0]) == pytest.approx([10, 8], abs=0.01)
    assert not png_has_colour(report.pictures[0])

    # By keyboard: a slip is explained, Reset undoes everything, and the focus comes back.
    page.get_by_role("button", name="Edit “Growth").press("Enter")
    editor.field("Width (cm)").press("x")
    expect(editor.dialog.locator(".problem")).to_contain_text("The width must be a number")
    editor.dialog.get_by_role("button", name="Reset").press("Enter")
    assert editor.shape() == pytest.approx(15 / 9.5, abs=0.01)
    assert "Diet 1" in svg_texts(editor.saved("SVG", lambda button: button.press("Enter")))
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Edit “Trend of each group")).to_be_focused()


def test_kept_edits_are_taken_further_by_touch_on_a_phone(new_visitor):
    visitor = new_visitor(**PHONE)
    page, editor = visitor.page, Editor(visitor)
    page.add_init_script(f"sessionStorage['smoothlab / figure edits'] = {json.dumps(KEPT_EDITS)}")
    visitor.open("lab=smoothing-spline&data=mcycle")
    page.locator("#export").tap()
    page.get_by_role("button", name="Edit “Fitted curve of accel").tap()
    for label, text in {"Title": "Crash", "Width (cm)": "8", "Height (cm)": "8"}.items():
        editor.field(label).tap()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
    editor.field("Greyscale").tap()
    assert editor.shape() == pytest.approx(1, abs=0.01)
    expect(editor.picture).to_be_in_viewport(ratio=0.99)
    assert editor.dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    png = editor.saved("PNG", lambda button: button.tap())
    assert png_size_cm(png) == pytest.approx([8, 8], abs=0.005) and not png_has_colour(png)
    pdf = Pdf(editor.saved("PDF", lambda button: button.tap()))
    assert all(text in pdf.text for text in ("Crash", "Time after impact", "Spline"))
    assert 8 in pdf.font_sizes


def test_a_copied_table_pastes_with_its_formatting_where_there_is_no_clipboard_api(visitor):
    page, name = visitor.page, "<u>a</u> & b"
    page.add_init_script("delete Navigator.prototype.clipboard")
    groups = np.repeat(["x", "y"], 15)
    values = np.random.default_rng(0).normal(size=(30, 2)) + 3 * (groups == "x")[:, None]
    frame = pd.DataFrame(values, columns=[name, "c"]).assign(group=groups)
    visitor.open("lab=manova&show=tests").upload("f.csv", frame.to_csv(index=False).encode())
    visitor.press("Export")
    copy = page.get_by_role("button", name="Copy “Univariate tests").first
    copy.click()
    expect(copy).to_have_text("Copied")
    page.evaluate(PASTE_TARGET)
    page.keyboard.press("Control+v")
    target = page.locator("#target")
    expect(target.locator("td").first).to_have_text(name)
    expect(target.locator("p i").first).to_contain_text("Univariate tests")
    expect(target.locator("th i").first).to_have_text("F")
    expect(target.locator("td b").first).to_have_text("< .001")
    expect(target.locator("th").first).to_have_css("border-top-style", "solid")
    expect(target.locator("td").first).to_have_css("border-bottom-style", "none")
    assert f"\n{name}\t" in page.evaluate("window.pasted")
