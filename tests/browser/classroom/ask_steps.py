"""Live questions, as a presenter and three students use them in a browser."""

from playwright.sync_api import expect

from .class_steps import button

MARKUP = "<img src=x onerror=alert(1)>"


def card(visitor):
    return visitor.page.get_by_role("region", name="Live question")


def choice(student, words):
    return card(student).get_by_role("button", name=words)


def expect_saved(student):
    expect(card(student).get_by_role("status")).to_contain_text("is saved")


def expect_count(presenter, count):
    expect(card(presenter).locator(".answer-count b")).to_have_text(str(count))


def open_dialog(presenter, kind):
    button(presenter, "Ask…").click()
    dialog = presenter.page.get_by_role("dialog", name="Ask the class")
    dialog.get_by_role("radio", name=kind, exact=True).check()
    return dialog


def end(presenter, students):
    card(presenter).get_by_role("button", name="End").click()
    for person in (presenter, *students):
        expect(card(person)).to_be_hidden()


def before_restart(presenter, students):
    """Ask a lesson's question twice. It is left open, with one answer that was never delivered."""
    first, second, third = students
    presenter.open("lesson=bandwidth.2")
    button(presenter, "Ask this question").click()
    for student, words in zip(students, ("It almost", "It almost", "It stays"), strict=True):
        choice(student, words).tap()
        expect_saved(student)
    expect(first.page.locator("figure:visible").first).to_be_in_viewport(ratio=0.95)
    expect(choice(first, "It stays")).to_be_in_viewport(ratio=1)
    expect_count(presenter, 3)
    expect(card(presenter).get_by_role("table")).to_have_count(0)

    button(presenter, "Close answers").click()
    button(presenter, "Ask again").click()
    for student in students:
        expect(card(student).get_by_role("heading")).to_contain_text("Round 2")
    # A new question takes the focus, so the first choice is one key away.
    first.page.keyboard.press("Tab")
    first.page.keyboard.press("Enter")
    expect_saved(first)
    choice(second, "It shrinks").tap()
    choice(second, "It stays").tap()
    expect(card(second).get_by_role("status")).to_contain_text("C, is saved")
    third.page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    choice(third, "It stays").tap()
    expect(card(third).get_by_role("status")).to_have_text("Sending…")
    expect_count(presenter, 2)


def after_restart(presenter, students):
    """The third student's page has reloaded, and has sent its answer again by itself."""
    first = students[0]
    for student in students:
        expect_saved(student)
    expect_count(presenter, 3)
    button(presenter, "Show the tally").click()
    for person in (presenter, first):
        row = card(person).get_by_role("row", name="It stays the same")
        expect(row.get_by_role("cell")).to_have_text(["33% (1)", "67% (2)"])
        expect(card(person)).not_to_contain_text("estimates now agree")
    button(presenter, "Show the answer").click()
    expect(card(presenter)).to_contain_text("estimates now agree")
    expect(card(first).get_by_role("status")).to_have_text("Your answer, A, is not correct.")
    first.page.wait_for_function("smoothlab.parts.states.n?.text === '6400'")
    end(presenter, students)


def ask_typed(presenter, students):
    """The right answer leaves no trace on the projector, and a student's markup stays text."""
    dialog = open_dialog(presenter, "Number")
    pictures = []
    for right in ("7", "1234.5 +- 0.25"):
        dialog.get_by_label("Right answer").fill(right)
        pictures.append(dialog.screenshot(caret="initial"))
    assert pictures[0] == pictures[1]

    dialog.get_by_role("radio", name="Short text").check()
    button(presenter, "Ask the class").click()
    card(students[0]).get_by_label("Your answer").fill(MARKUP)
    students[0].page.keyboard.press("Enter")
    expect_count(presenter, 1)
    assert "onerror" not in presenter.page.content()
    button(presenter, "Show the texts").click()
    expect(card(students[1]).get_by_role("listitem")).to_have_text(MARKUP)
    button(presenter, f"Hide “{MARKUP}”").click()
    expect(card(students[1]).get_by_role("listitem")).to_have_count(0)
    end(presenter, students)


def choose_by_eye(presenter, students):
    """The presenter's page must show the density lab on simulated data."""
    dialog = open_dialog(presenter, "By eye")
    expect(dialog.get_by_role("radio", name="for the sample of this lab")).to_be_checked()
    button(presenter, "Ask the class").click()
    for student, position in zip(students, ("10", "34", "50"), strict=True):
        card(student).get_by_role("slider").fill(position)
        send = card(student).get_by_role("button", name="Send h")
        h = send.inner_text().removeprefix("Send ")
        expect(student.page.locator("figure h2")).to_have_text(f"Density estimate, {h}")
        send.tap()
    expect_count(presenter, 3)
    for person in (presenter, *students):
        expect(person.page.get_by_text("True density").filter(visible=True)).to_have_count(0)
    button(presenter, "Show the choices").click()
    button(presenter, "Show the answer").click()
    expect(presenter.page.get_by_text("True MISE")).to_be_visible()
    expect(card(presenter)).to_contain_text("Of 3 students")
    expect(card(students[0]).get_by_role("status")).to_contain_text("smooths too little")
    end(presenter, students)
