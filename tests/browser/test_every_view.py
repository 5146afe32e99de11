"""Every view of every lab can be read in full: on a laptop, on a phone and on a projector."""

import pytest
from playwright.sync_api import expect

from smoothlab.dashboard.catalogue import all_labs

from .clipping import clipped_text

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
STRIPS = ("top", "side", "split")
"""Plots that are meant to be thin."""
LEAST_HEIGHT, LEAST_PRESENTED_HEIGHT = 150, 340


def views_of(visitor, kind):
    """Go through a lab's views, and yield the title and the name of each."""
    titles = kind.settings()["show"].options if "show" in kind.settings() else {None: kind.title}
    closed = kind().closed_views()  # the lab's own tests open these on other data
    for name, title in titles.items():
        if name in closed:
            continue
        if name:
            visitor.show(title)
        yield title, name


def faults_on_a_laptop(page, view):
    expect(page.locator(".frame")).to_have_count(len(view.plots))
    formula = page.get_by_role("math")
    expect(formula).to_have_attribute("aria-label", view.formula)
    expect(formula.locator("svg").first).to_be_visible()
    expect(page.locator("[data-mjx-error]")).to_have_count(0)
    faults = clipped_text(page)
    for plot in view.plots:
        box = page.locator(f"[data-plot={plot.name}] canvas").first.bounding_box()
        if box["height"] <= (60 if plot.name in STRIPS else LEAST_HEIGHT):
            faults.append(f"the plot {plot.name} is only {box['height']:.0f} px high")
    return faults + faults_of_overflow(page)


def faults_of_overflow(page):
    hidden = "main => main.scrollHeight + main.getBoundingClientRect().top - innerHeight"
    extra = page.locator("main").evaluate(hidden)
    return [f"the view is {extra:.0f} px taller than the screen"] if extra > 1 else []


def faults_when_presented(page):
    """Only the main plot shows at first, and one click shows each of the others."""
    shown, faults = page.locator(".cards > figure:visible"), []
    for choice in [
        None,
        *page.locator(".picker [type=radio]:not(:checked, [value=''])").element_handles(),
    ]:
        if choice:
            choice.click()
        expect(shown).to_have_count(1)
        faults += clipped_text(page) + faults_of_overflow(page)
        for canvas in shown.locator("canvas").all()[:1]:
            if (height := canvas.bounding_box()["height"]) < LEAST_PRESENTED_HEIGHT:
                faults.append(f"{shown.get_attribute('data-plot')} is only {height:.0f} px high")
    return faults


@pytest.mark.parametrize("key", all_labs())
def test_every_view_fits_its_screen_with_nothing_cut_off(visitor, key):
    kind, page, found = all_labs()[key], visitor.page, {}
    page.set_viewport_size(LAPTOP)
    visitor.open(f"lab={key}")
    expect(page).to_have_title(f"{kind.title} · Smoothlab")
    for title, name in views_of(visitor, kind):
        view = (kind(show=name) if name else kind()).view()
        assert view.main in ("", *(card.name for card in [*view.plots, *view.tables]))
        found[title, "laptop"] = faults_on_a_laptop(page, view)
        page.set_viewport_size(PHONE)
        found[title, "phone"] = clipped_text(page)
        page.set_viewport_size(LAPTOP)
    visitor.press("Present")
    for title, _ in views_of(visitor, kind):
        found[title, "presented"] = faults_when_presented(page)
    report = [f"{', '.join(place)}: {fault}" for place, faults in found.items() for fault in faults]
    assert not report, "\n".join(report)
