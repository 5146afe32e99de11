"""Assigning homework, doing it on two phones, and reading its results."""

import openpyxl
from playwright.sync_api import expect

from .class_steps import button

NAME, TITLE = "=Ann <b>Lee</b>", "Regression splines"


def assign_and_start(presenter, ann, namesake):
    """Return the link and Ann's resume code. The two students must not be in a live class."""
    button(presenter, "Classes").click()
    button(presenter, "Assign homework…").click()
    presenter.page.locator(".assigning select").select_option("splines")
    button(presenter, "Assign").click()
    link = presenter.page.locator(".homework-link .paragraph").inner_text(timeout=60_000)
    close_dialogs(presenter)
    codes = [start_and_answer(ann, link, "20,0"), start_and_answer(namesake, link, "8")]
    assert codes[0] != codes[1] and ann.link["seed"] != namesake.link["seed"]
    return link, codes[0]


def start_and_answer(student, link, number):
    page = student.page
    page.goto(link)
    page.get_by_label("Your name or student id").fill(NAME, timeout=60_000)
    button(student, "Start").tap()
    code = page.locator(".resume-code").inner_text()
    button(student, "Begin").tap()
    page.get_by_label("Your answer").fill("twenty", timeout=60_000)
    button(student, "Submit").tap()
    expect(page.get_by_text("Type one number")).to_be_visible()
    page.get_by_label("Your answer").fill(number)
    button(student, "Submit").tap()
    expect(page.locator(".verdict")).to_contain_text("Your answer is saved.")
    student.settle()
    assert "4 parameters each" not in page.evaluate("JSON.stringify(smoothlab.parts)")
    assert code not in page.url and "answer" not in student.link
    return code


def resume_and_close(presenter, ann, namesake, link, code):
    """Ann goes on with her code on the other phone, and sees her mark after the close."""
    page = namesake.page
    page.goto(link)
    page.once("dialog", lambda dialog: dialog.accept())
    button(namesake, "Sign out").tap(timeout=60_000)
    page.get_by_label("Your resume code").fill(code.lower())
    button(namesake, "Resume").tap()
    expect(page.locator(".results")).to_contain_text("Your answer: 20")

    button(presenter, "Classes").click()
    presenter.page.get_by_role("button", name=TITLE).click()
    results = presenter.page.locator(".homework")
    expect(results.locator("tbody th button")).to_have_text([NAME, NAME])
    expect(results.locator("tbody td:nth-child(2)")).to_have_text(["1 of 8", "0 of 8"])
    button(presenter, "Questions").click()
    expect(results.locator(".answer-counts").first.locator("bdi")).to_have_text(["20", "8"])
    assert results.locator(".bar").first.bounding_box()["width"] > 100
    with presenter.page.expect_download() as download:
        button(presenter, "Workbook (xlsx)").click()
    with download.value.path().open("rb") as file:
        cell = openpyxl.load_workbook(file)["students"]["B2"]
    assert (cell.value, cell.data_type) == (NAME, "s")
    presenter.page.once("dialog", lambda dialog: dialog.accept())
    button(presenter, "Close the homework").click()
    expect(button(presenter, "Reopen")).to_be_visible()
    close_dialogs(presenter)

    ann.page.reload()
    expect(ann.page.locator(".verdict")).to_have_text("Correct.", timeout=60_000)
    expect(ann.page.locator(".outcome")).to_contain_text("4 parameters each")


def close_dialogs(presenter):
    for title in ("Homework", "Your classes"):
        dialog = presenter.page.get_by_role("dialog", name=title, exact=True)
        dialog.get_by_role("button", name="Close", exact=True).click()
