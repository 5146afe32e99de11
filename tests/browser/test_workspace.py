"""A workspace is saved in one browser, and opened in another."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

INPUTS = Path(__file__).parents[1] / "inputs"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer()
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name))
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))
}"""


@pytest.mark.parametrize("by_touch", [False, True], ids=["mouse", "touch"])
def test_a_view_comes_back_with_its_table_and_its_zoom(new_visitor, by_touch):
    def press(visitor, name):
        button = visitor.page.get_by_role("button", name=name, exact=True)
        button.tap() if by_touch else button.click()

    def open_the_dialog(visitor):
        for name in ("Export", "Save a workspace…") if by_touch else ("Save",):
            press(visitor, name)

    first, second = (new_visitor(**PHONE if by_touch else {}) for _ in range(2))
    first.open("lab=local").upload("patients.csv", (INPUTS / "patients.csv").read_bytes())
    first.open("lab=local&data=upload&span=0.6&without=2&selection=5-9&zoom=fit,2,8,,")
    curve, link = first.plotted("fit/Fit"), first.link
    assert link["zoom"] == ["fit,2,8,,", "kernel,2,8,,"] and link["selection"] == ["5-9"]
    press(first, "Export")
    first.page.get_by_role("button", name="Edit “Fitted curve").click()
    first.page.get_by_label("Title", exact=True).fill("Recovery")
    for dialog in ("Figure for print", "Export"):
        first.page.get_by_role("dialog", name=dialog).get_by_label("Close").click()
    open_the_dialog(first)
    with first.page.expect_download() as download:
        press(first, "Save the workspace")
    name, path = download.value.suggested_filename, download.value.path()
    assert name == "patients.smoothlab"

    second.open("lab=density")
    if by_touch:
        open_the_dialog(second)
        with second.page.expect_file_chooser() as chooser:
            press(second, "Open a workspace…")
        chooser.value.set_files(path)
    else:
        second.page.evaluate(DROP, [name, list(path.read_bytes())])
    expect(second.page).to_have_url(first.page.url)
    second.page.reload()
    second.wait_for_page()
    assert second.link == link and (second.plotted("fit/Fit")["y"] == curve["y"]).all()
    press(second, "Export")
    expect(second.page.get_by_role("button", name="Edit “Recovery”")).to_be_visible()
    second.page.keyboard.press("Escape")
    second.page.go_back()
    expect(second.page).to_have_title("Density · Smoothlab")
