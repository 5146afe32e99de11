"""Starting, joining and deleting a class, as people do it in a browser."""

import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

NAME = "<i>Statistics</i> 2"


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name, exact=True)


def sign_in(presenter, link):
    """Open the private link, and see that its key leaves the address bar and the Back button."""
    presenter.page.goto(link)
    expect(button(presenter, "Start a class")).to_be_visible(timeout=60_000)
    presenter.wait_for_page()
    assert_key_is_hidden(presenter, link)


def assert_key_is_hidden(presenter, link):
    page, key = presenter.page, link.partition("#key=")[2]
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    seen = [page.content(), page.evaluate("document.referrer"), *(each["url"] for each in history)]
    assert key not in " ".join(seen)


def start_class(presenter):
    """Return the code on the projector, and the link in its QR code."""
    presenter.page.get_by_label("Name of a new class").fill(NAME)
    button(presenter, "Start a class").click()
    screen = presenter.page.get_by_role("dialog", name="Join the class")
    expect(screen.get_by_role("heading", name=NAME)).to_be_visible()
    [qr_code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(presenter.page.screenshot())))
    return screen.locator(".code").inner_text(), qr_code.text


def type_code(student, code):
    student.page.get_by_label("Class code").fill(code)
    button(student, "Join a class").tap()


def seat_of(student):
    expect(button(student, "Leave")).to_be_visible(timeout=60_000)
    return student.page.evaluate("smoothlab.parts.membership.seat")


def join(presenter, students, code, link):
    """The first student mistypes once, and the last one scans the QR code."""
    *typing, scanning = students
    if typing:
        type_code(typing[0], "222222")
        expect(typing[0].page.get_by_text("No class has this code")).to_be_visible()
    for number, student in enumerate(typing, 1):
        type_code(student, code.lower())
        assert seat_of(student) == number
    scanning.page.goto(link)
    assert seat_of(scanning) == len(students) and "join" not in scanning.link
    expect(presenter.page.locator(".joined")).to_have_text(re.compile(f"^{len(students)} student"))
    button(presenter, "Continue").click()


def end_and_delete(presenter, students):
    button(presenter, "Classes").click()
    button(presenter, "End").click()
    for student in students:
        expect(student.page.get_by_text("The instructor has ended this class.")).to_be_visible()
    expect(button(presenter, "Resume")).to_be_visible()
    button(presenter, "Delete").click()
    button(presenter, "Delete the class").click()
    expect(presenter.page.get_by_role("listitem", name=NAME)).to_have_count(0)
