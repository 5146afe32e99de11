"""On a phone, factors are named and flipped and scales are edited, by touch alone."""

from playwright.sync_api import expect

from .clipping import clipped_text

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
ODD = "<i>$$V$$</i>"


def test_names_flips_and_keys_by_touch_survive_a_reload(new_visitor):
    visitor = new_visitor(**PHONE)
    visitor.open("lab=factor&data=holzinger_swineford")
    page, headings = visitor.page, visitor.page.locator("[data-sheet=table] thead")
    expect(page.get_by_label("Name of F1")).to_have_attribute("placeholder", "x5, x4, x6")
    # Nothing waits for the server here, and leaving a box is enough to send its name.
    for factor, name in (("F1", ODD), ("F2", "Visual"), ("F3", "Slow")):
        page.get_by_label(f"Name of {factor}").fill(name)
    page.get_by_label("Flip F3").tap()
    expect(page.get_by_label("Flip F3")).to_have_attribute("aria-pressed", "true")
    visitor.type("cutoff", "0.3")
    expect(headings.first).to_contain_text(f"{ODD}VisualSlow")
    expect(visitor.row("x7").locator("td").nth(0)).to_be_empty()
    expect(visitor.row("x7").locator("td").nth(2)).to_have_text("−0.74")

    visitor.type("factors", "2")
    expect(visitor.notes).to_contain_text("does not use the names “Visual” and “Slow”")
    expect(page.get_by_label("Name of F2")).to_have_value("")
    visitor.type("factors", "3")

    visitor.show("Reliability")
    page.get_by_role("combobox", name="Scale: x9").select_option(label="Visual")
    page.get_by_role("combobox", name="Scale: x2").select_option(label="None")
    page.get_by_role("checkbox", name="Reversed: x4").tap()
    expect(visitor.notes).to_contain_text("negative for “x5” and “x4”")
    assert page.get_by_role("checkbox", name="Reversed: x4").bounding_box()["height"] >= 24
    assert clipped_text(page) == []

    page.reload()
    expect(page.get_by_label("Name of F1")).to_have_value(ODD)
    expect(page.get_by_role("checkbox", name="Reversed: x4")).to_be_checked()
    page.get_by_role("button", name="Remove: x4: reversed").tap()
    expect(visitor.row(ODD).locator("td")).to_have_text(["3", "0", "0.88", "0.88", "0.88"])
    expect(visitor.row("Slow").locator("td").nth(1)).to_have_text("2")
    expect(visitor.reading).to_contain_text("No scale includes “x2”")
    assert [entry.partition("|")[0] for entry in visitor.link["keys"]] == ["x9", "x2"]
