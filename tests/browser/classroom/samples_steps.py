"""Each student has a sample of their own, and the projector shows exactly those samples."""

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect


def choose(presenter, title):
    presenter.page.locator(".sample-tools summary").click()
    presenter.page.locator(".sample-tools").get_by_text(title, exact=True).click()
    presenter.settle()


def title_of(visitor):
    return visitor.page.locator("[data-plot=samples] h2")


def expect_on_all(students, text):
    for student in students:
        expect(student.reading).to_contain_text(text)
        student.settle()


def assert_overlay_is_of_the_phones(presenter, students, layer):
    """The students must be in the order of their seats."""
    overlay = presenter.plotted("samples/One sample")["y"].astype(float)
    own = np.array([student.plotted(f"samples/{layer}")["y"] for student in students])
    assert_allclose(overlay.reshape(len(students), -1)[:, :-1], own, atol=1e-6)
    assert len(np.unique(own, axis=0)) == len(students)


def densities(presenter, students):
    """The presenter moves h, and every phone and the overlay follow."""
    choose(presenter, "Density estimates")
    presenter.type("bandwidth", "0.12")
    expect(title_of(presenter)).to_contain_text(f"your {len(students)} samples")
    expect_on_all(students, "With h = 0.120, your estimate")
    assert_overlay_is_of_the_phones(presenter, students, "Your estimate")
    for student in students:
        expect(student.page.locator("[data-plot]")).to_have_count(1)


def bands(presenter, students):
    """The presenter taps a place, and the count is that of the phones whose band holds there."""
    choose(presenter, "Confidence bands")
    presenter.tap("samples/True curve", 4.35)
    place = f"x = {presenter.link['probe'][0]}"
    expect_on_all(students, f"At {place}, your band")
    held = sum("contains" in title_of(student).inner_text() for student in students)
    assert 0 < held < len(students)
    expect(title_of(presenter)).to_contain_text(f"{held} of your {len(students)} bands")


def components(presenter, students):
    choose(presenter, "Loadings")
    expect_on_all(students, "Your loading of v1 on PC1")
    assert_overlay_is_of_the_phones(presenter, students, "Your sample")
    # This lab has more tabs than fit on a projector's line. The present one stays among them.
    tabs = presenter.page.get_by_role("tab")
    expect(tabs.last).to_have_text("Class samples")
    assert len({tab.bounding_box()["y"] for tab in tabs.all()}) == 1
    expect(presenter.page.get_by_role("combobox", name="View", exact=True)).to_be_visible()
    presenter.press("Eigenvalues")
    expect_on_all(students, "Your eigenvalue of PC1")
    assert_overlay_is_of_the_phones(presenter, students, "Your sample")
