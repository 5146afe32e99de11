"""Following the presenter, breaking away, pausing and sharing a table, as people do it."""

from playwright.sync_api import expect

from .class_steps import button

TABLE = b"dose,quokka\n" + b"".join(b"%d,%d\n" % (k, k * k % 37 + k) for k in range(60))
_DRAWN_FIT = """() => Bokeh.documents[1].roots().flatMap((figure) => figure.renderers)
    .filter((layer) => layer.name === "fit/Fit").map((layer) => [...layer.data_source.data.y])"""


def waiting_screen(student):
    return student.page.get_by_role("heading", name="Waiting for the presenter")


def assert_following(presenter, students, span):
    """Check the control, and that the curve beside it is the presenter's."""
    presenter.settle()
    assert (fit := presenter.page.evaluate(_DRAWN_FIT))
    for student in students:
        expect(student.box("span")).to_have_value(span)
        expect(student.page.get_by_text("Following the presenter")).to_be_visible()
        assert student.page.evaluate(_DRAWN_FIT) == fit


def follow_and_break_away(presenter, students):
    first, *others = students
    for student in students:
        expect(waiting_screen(student)).to_be_visible()
    presenter.go_to("local")
    list(presenter.drag("span", 0.3, 0.6))
    assert_following(presenter, students, span := presenter.box("span").input_value())

    first.press("Quadratic")
    assert (first.link["span"], first.link["degree"]) == ([span], ["2"])
    expect(presenter.page.locator(".class-counts")).to_contain_text(f"{len(others)} following")
    presenter.type("span", "0.5")
    assert_following(presenter, others, "0.5")
    expect(first.box("span")).to_have_value(span)
    button(first, "Follow the presenter").tap()
    assert_following(presenter, [first], "0.5")


def pause(presenter, students):
    button(presenter, "Pause").click()
    for student in students:
        expect(student.page.get_by_role("heading", name="The class is paused")).to_be_visible()
        expect(student.box("span")).to_be_hidden()
    presenter.type("span", "0.4")
    button(presenter, "Unpause").click()
    assert_following(presenter, students, "0.4")


def share_table(presenter, students):
    presenter.upload("clinic.csv", TABLE)
    presenter.type("span", "0.35")
    for student in students:
        expect(waiting_screen(student)).to_be_visible()
        assert "quokka" not in student.page.evaluate("JSON.stringify(smoothlab.parts)")
    button(presenter, "Share table…").click()
    button(presenter, "Share the table").click()
    assert_following(presenter, students, "0.35")


def stop_sharing(presenter, students):
    button(presenter, "Stop sharing").click()
    for student in students:
        expect(waiting_screen(student)).to_be_visible()
    presenter.choose("data", "mcycle")
    assert_following(presenter, students, presenter.box("span").input_value())
