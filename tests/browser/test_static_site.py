"""A built site, played from a plain file server under a subpath and from a disk."""

import json
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

from helpers.static_site import COURSE
from smoothlab import assets

from .conftest import DESKTOP, SETTLED, Visitor

SMOOTHLAB = "import sys; from smoothlab.dashboard.cli import main; sys.exit(main())"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "color_scheme": "dark"}
FOLLOW_LINK = "q => { history.pushState(null, '', q); dispatchEvent(new Event('popstate')) }"
TYPED = json.loads((COURSE.parent / "typed-numbers.json").read_text("utf-8"))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class SiteVisitor(Visitor):
    """A site has no document of Panel's, so its figures are in Bokeh's only one."""

    def wait_for_page(self):
        self.page.wait_for_function("window.smoothlab?.parts.display")
        self.settle()

    def settle(self):
        self.page.wait_for_function(SETTLED.replace("documents[1]", "documents[0]"))

    def reload(self):
        self.page.reload()
        self.wait_for_page()

    @property
    def outcome(self):
        return self.page.locator(".outcome")

    def reply(self, text):
        self.page.get_by_label("Your answer").fill(text)
        self.press("Submit")


@pytest.fixture
def site(browser, tmp_path):
    out = tmp_path / "my course" / "week 1"
    command = [sys.executable, "-c", SMOOTHLAB, "build", COURSE, "--out", out, "--workers", "2"]
    built = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (built.returncode, built.stderr) == (0, "")
    assert re.search(r"Computing positions: (\d+) of \1 \(100%\)", built.stdout)
    return out


@pytest.fixture
def web_address(site):
    handler = partial(QuietHandler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/my%20course/week%201/"
        server.shutdown()


def shown(visitor):
    """Return the words and the numbers that a step shows."""
    names = ["lesson", "reading", "formula", "sheets"]
    return visitor.page.evaluate("names => names.map((name) => smoothlab.parts[name])", names)


def test_a_built_site_is_the_live_page_without_a_server(
    browser, site, web_address, start_server, new_visitor
):
    """These are one test, so that the site is built only once."""
    with (
        start_server(options=["--course", str(COURSE)]) as server,
        browser.new_context(viewport=DESKTOP) as laptop,
    ):
        live = new_visitor(server.url)
        play_beside_the_live_page(SiteVisitor(laptop, web_address).open(""), live)
        live.page.goto("about:blank")
    with browser.new_context(**PHONE) as phone:
        play_from_a_disk(SiteVisitor(phone, (site / "index.html").as_uri()), site)


def play_beside_the_live_page(student, live):
    page = student.page

    def assert_same_as_live(layer=None, then=None):
        query = page.evaluate("location.search")
        live.page.evaluate(FOLLOW_LINK, query)
        live.settle()
        if then:
            live.press(then)
        assert shown(student) == shown(live)
        if layer:
            for column, values in live.plotted(layer).items():
                assert_array_equal(student.plotted(layer)[column], values)

    live.open("lesson=tour")
    expect(page.locator(".home .full-labs")).to_contain_text("For the full labs")
    student.press("Start lesson 1")
    assert page.locator("header :is(a, button, summary):visible").all_inner_texts() == [
        *("Smoothlab", "Glossary", "Present", "")
    ]
    expect(page.locator("[role=tab], aside summary:visible")).to_have_count(0)
    expect(student.box("components")).not_to_be_editable()
    student.tap("scree/Kept", 3)
    student.settle()
    expect(student.box("components")).to_have_value("3")
    expect(page.locator(".formula svg").first).to_be_visible()
    assert_same_as_live()

    student.press("Next")
    student.press("They fall")
    expect(student.outcome).to_contain_text("Not correct. Each window holds fewer")
    student.press("Quadratic")
    assert student.link["span"] == ["0.6"] and student.link["degree"] == ["2"]
    assert_same_as_live("fit/Fit")
    points = student.plotted("fit/Data")
    page.mouse.move(*student.place("fit/Data", *(float(points[c][3]) for c in "xy")))
    expect(page.locator(".tip")).to_contain_text("Row 4")

    student.press("Next")
    for bandwidth in student.drag("bandwidth", 0.3, 0.5):
        assert page.evaluate("smoothlab.parts.states.bandwidth.bounds.value") == bandwidth
    student.press("Check")
    expect(student.outcome).to_contain_text(f"Not yet. At h = {bandwidth}")
    assert_same_as_live("estimate/Estimate", then="Check")
    student.press("Silverman")
    page.go_back()
    expect(student.box("bandwidth")).to_have_value(str(bandwidth))
    student.control("bandwidth").get_by_role("slider").press("End")
    student.settle()
    student.press("Check")
    student.press("Present")
    student.reload()
    expect(student.outcome).to_have_text("Solved. One peak is left.")
    assert_same_as_live("estimate/Estimate")
    student.press("Present")

    student.press("Next")
    student.reply("1,500")
    expect(page.locator(".asking .problem")).to_contain_text("Type 1500 or 1.500.")
    student.reply("62,5 %")
    expect(student.outcome).to_contain_text("Correct. It explains 62.0%.")
    assert_same_as_live()

    student.press("Next")
    student.reply("It leaves out <b>much</b>.")
    expect(page.locator(".asking")).to_contain_text("It leaves out <b>much</b>.")
    student.reload()
    expect(page.locator(".asking")).to_contain_text("It leaves out <b>much</b>.")
    assert_same_as_live()

    student.press("Next")
    student.pull("fit/Knots", (30, 0), (20, 0))
    student.settle()
    student.press("Check")
    expect(student.outcome).to_contain_text("Solved.")
    assert_same_as_live("fit/Fit")
    student.press("Back")
    expect(student.outcome).to_contain_text("Your answer is not marked.")

    student.open("lesson=tour.recap")
    expect(page.locator(".score")).to_have_text("3 of 4 correct")
    page.get_by_role("button", name="Next lesson").click()
    student.control("columns").get_by_label("Rape").check()
    student.settle()
    student.press("Check")
    expect(student.outcome).to_contain_text("Solved.")
    student.press("Next")
    page.get_by_role("tab").last.click()
    student.settle()
    student.press("Check")
    expect(student.outcome).to_contain_text("Solved.")
    page.get_by_role("button", name="Glossary").click()
    expect(page.get_by_role("dialog", name="Glossary")).to_contain_text("bandwidth")

    # The folder's address and its index.html share one record of progress.
    page.goto(student.url + "index.html")
    expect(page.locator("[data-lesson=tour]")).to_contain_text("3 of 4 correct")

    held = []
    page.route("**/smoothlab-files/*", lambda route: held.append(route))
    page.locator("[data-lesson=more]").click()
    expect(page.locator(".site-message")).to_have_text("Loading…")
    page.unroute("**/smoothlab-files/*")  # this lets the held file go on
    expect(page.locator(".lesson h2")).to_have_text("A list of columns")
    expect(page.locator(".site-message")).to_be_hidden()
    assert held and student.faults == []


def play_from_a_disk(student, site):
    page, message = student.page, student.page.locator(".site-message")
    student.open("lesson=tour.3")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    student.press("All results")
    expect(student.reading).to_be_visible()
    student.press("Back to the step")
    student.press("Show me")
    expect(student.box("bandwidth")).to_have_value("0.905")
    student.press("Reset step")
    student.press("Silverman")
    before, curve = shown(student), student.plotted("estimate/Estimate")["y"]
    student.reload()
    assert shown(student) == before and student.faults == []

    (files := site / "smoothlab-files").rename(hidden := site / "hidden")
    try:
        page.get_by_role("button", name="Step 6").click()
        expect(message).to_contain_text("could not be loaded")
        student.settle()
        assert shown(student) == before and student.link["lesson"] == ["tour.3"]
        assert_array_equal(student.plotted("estimate/Estimate")["y"], curve)
        (broken := page.context.new_page()).goto(student.url)
        expect(broken.locator(".site-message")).to_contain_text("is missing or incomplete")
        broken.close()
    finally:
        hidden.rename(files)
    page.get_by_role("button", name="Step 6").click()
    expect(page.locator(".lesson h2")).to_have_text("A task with a drag")
    expect(message).to_be_hidden()

    student.open("v=2&lab=pca&data=usarrests&components=2&standardize=false&lesson=tour.1")
    expect(message).to_contain_text("does not hold the settings in the link")
    expect(student.box("components")).to_have_value("1")
    student.open("lesson=other")
    expect(message).to_contain_text("This site has no step")
    assert not [fault for fault in student.faults if "ERR_FILE_NOT_FOUND" not in fault]


def test_the_site_reads_a_typed_number_as_the_server_does(desktop):
    read = """async ([source, cases]) => {
        const file = new Blob([source], { type: "text/javascript" });
        const { readNumber } = await import(URL.createObjectURL(file));
        return cases.map(([typed, unit]) => readNumber(typed, unit));
    }"""
    page = desktop.new_page()
    results = page.evaluate(read, [assets.script("site_answers"), TYPED["read"] + TYPED["refused"]])
    page.close()
    faults = {"percent": "without “%”", "comma": "Type 1234 or 1.234", "blank": "Type one number"}
    numbers, refused = results[: len(TYPED["read"])], results[len(TYPED["read"]) :]
    assert [each.get("number") for each in numbers] == [number for *_, number in TYPED["read"]]
    for result, (typed, _, words) in zip(refused, TYPED["refused"], strict=True):
        assert faults[result["fault"]] == words, typed
