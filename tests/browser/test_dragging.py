"""Over a delayed network, a drag shows views that came ahead, and never mixes two values."""

import re
import sys
from contextlib import contextmanager
from itertools import groupby

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.dashboard.page.slider_positions import slider_positions
from smoothlab.datasets import SIMULATIONS

from ..serving import Relay, eventually, running

# One stretch of spans is refused, and one is slow. A busy machine must not stop the work ahead.
SERVE = """
import time
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page import spare_time, work_ahead
from smoothlab.engine import Refusal
from smoothlab.engine.progress import checkpoint

usual = LABS["local"].view
def view(lab):
    span = lab.span if isinstance(lab.span, float) else 0
    if 0.7 <= span < 0.8:
        raise Refusal(f"Not at {span}")
    for _ in range(70 if span >= 0.9 else 0):
        time.sleep(0.01)
        checkpoint()
    return usual(lab)
LABS["local"].view = view
spare_time.LONGEST_SECONDS = work_ahead.LONGEST_SECONDS = 0.6
work_ahead._LONGEST_OTHER_STEP_SECONDS = 600
main()
"""
# Notes all that is on the screen at the end of each frame, after the scripts that paint it.
# A layer's numbers are those that it had when it was last painted.
RECORD = """(setting) => {
    const [board, painted] = [document.querySelector(".board").shadowRoot, {}]
    const paint = Object.getPrototypeOf(Bokeh.index.get(Bokeh.documents[1].roots()[0]))
    function note(view) {
        for (const {model, glyph} of view.renderer_views.values())
            if (glyph?.y) painted[model.name] = [[...(glyph.x ?? [])], [...glyph.y]]
    }
    Bokeh.documents[1].roots().forEach((figure) => note(Bokeh.index.get(figure)))
    const usual = paint._paint_primary
    paint._paint_primary = function (context) { usual.call(this, context); note(this) }
    const texts = (query) => [...board.querySelectorAll(query)].map((each) => each.textContent)
    window.seen = []
    const end = new ResizeObserver(() => {
        const frame = JSON.stringify({
            value: document.querySelector(`[data-setting=${setting}] [type=text]`).value,
            degree: smoothlab.parts.states.degree?.text,
            is_pinned: document.querySelector("#pin").ariaPressed === "true",
            has_selection: Boolean(smoothlab.parts.selection.words),
            reading: document.querySelector("footer .words").textContent,
            refusal: texts(".refusal p")[0],
            cells: texts("tbody td"),
            tip: texts(".tip:not([hidden]) :is(strong, dt, dd)"),
            fit: painted["fit/Fit"],
            loadings: painted["loadings/Rotated"],
        })
        if (frame !== seen.at(-1)) seen.push(frame)
    })
    ;(function each() {
        end.disconnect()
        end.observe(document.body)
        requestAnimationFrame(each)
    })()
}"""
JUMP = """(range, stops) => stops.forEach((stop) => {
    range.value = stop
    range.dispatchEvent(new Event("input"))
})"""


def simulated(name):
    return SIMULATIONS[name].draw(SIMULATIONS[name].n, SIMULATIONS[name].noise, seed=1)


X, Y = simulated("sim-sine").matrix(["x", "y"]).T


@pytest.fixture(scope="module")
def uneven_server(browser, tmp_path_factory):
    with running([sys.executable, "-c", SERVE, "serve"], tmp_path_factory.mktemp("drag")) as server:
        yield server
        assert "Unexpected" not in server.new_log()


class Hand:
    """A visitor behind a delayed relay, with a hand on one slider."""

    def __init__(self, new_visitor, server, query, setting):
        self.relay, self.views_ahead, self.setting = Relay(server), 0, setting
        self.visitor, self.answered = new_visitor(self.relay.url), []
        self.page = self.visitor.page
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._note))
        self.visitor.open(query)
        self.slider = self.visitor.control(setting).get_by_role("slider")
        self.box = self.visitor.box(setting)
        self.page.evaluate(RECORD, setting)
        self.relay.round_trip = 0.15

    def _note(self, frame):
        self.answered += re.findall(r'"answered\\":(\d+)', str(frame))
        self.views_ahead += 'has_view\\":true' in str(frame)

    def frames(self):
        """Return the distinct frames since the last call."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return self.page.evaluate("seen.splice(0).map((frame) => JSON.parse(frame))")

    def go(self, value, steps=1):
        """Move the mouse to about where the slider has this value."""
        specs, states = self.page.evaluate("[smoothlab.parts.specs, smoothlab.parts.states]")
        if not hasattr(self, "positions"):
            [spec] = [spec for spec in specs if spec["name"] == self.setting]
            self.positions, self.is_log = slider_positions(spec, states[self.setting]), spec["log"]
        along = np.log if self.is_log else float
        low, high = (along(float(self.positions[end])) for end in (0, -1))
        track, share = self.slider.bounding_box(), (along(value) - low) / (high - low)
        across = track["x"] + 8 + share * (track["width"] - 16)
        self.page.mouse.move(across, track["y"] + track["height"] / 2, steps=steps)

    def wait_for_views_ahead(self, total):
        def have_come():
            self.slider.dispatch_event("pointerdown")
            return self.views_ahead >= total

        eventually(have_come)

    @contextmanager
    def offline(self):
        self.relay.works.clear()
        yield
        self.relay.works.set()


def assert_one_span(frame):
    if frame.get("refusal"):
        assert (frame["refusal"], frame["reading"]) == (f"Not at {frame['value']}", "")
        return
    fit = engine.Loess(float(frame["value"]), int(frame["degree"])).fit(X, Y)
    x, y = np.array(frame["fit"], dtype=float)
    assert_allclose(y, fit.predict(x), atol=5e-4)
    df = re.search(r"([\d.]+) degrees of freedom", frame["reading"])[1]
    assert float(df) == round(fit.df, len(df.partition(".")[2]))
    if tip := frame["tip"]:
        at, height = tip[0].removeprefix("x = "), tip[tip.index("Fit") + 1]
        assert float(height) == pytest.approx(fit.predict([float(at)])[0], abs=0.003)


def runs(frames, key):
    return [value for value, _ in groupby(frame[key] for frame in frames)]


def test_every_frame_of_a_drag_shows_one_value(new_visitor, uneven_server):
    hand = Hand(new_visitor, uneven_server, "lab=local&span=0.3", "span")
    visitor, page, mouse = hand.visitor, hand.page, hand.page.mouse

    # Views come ahead of a held slider, and change nothing until the hand reaches them.
    hand.go(0.25)
    mouse.down()
    hand.go(0.3)
    earlier = hand.views_ahead
    visitor.settle()
    hand.frames()
    start = hand.box.input_value()
    eventually(lambda: visitor.link["span"] == [start])  # the address lags behind a held slider
    address = visitor.link
    hand.wait_for_views_ahead(earlier + 8)
    assert (hand.box.input_value(), visitor.link) == (start, address)
    with hand.offline():
        hand.go(0.4, steps=6)
        expect(hand.box).not_to_have_value(start)
    # The late answers never take the picture back.
    hand.go(0.6, steps=25)
    visitor.settle()
    frames = hand.frames()
    values = [float(value) for value in runs(frames, "value")]
    assert values == sorted(values), values
    assert values[-1] == pytest.approx(0.6, rel=0.05)
    assert set(runs(frames, "value")) <= set(hand.positions)

    # What was seen needs no network.
    with hand.offline():
        hand.go(0.3, steps=10)
        expect(hand.box).to_have_value(start)

    # A slow step and a refusal lie on the way. Back undoes the whole drag.
    hand.go(0.95, steps=10)
    page.wait_for_function(
        "smoothlab.parts.working.seconds || smoothlab.parts.states.span.text > 0.9"
    )
    hand.go(0.75, steps=3)
    expect(visitor.refusal).to_contain_text("Not at 0.7")
    hand.go(0.5, steps=8)
    mouse.up()
    visitor.settle()
    assert visitor.link["span"] == [hand.box.input_value()]
    assert float(hand.box.input_value()) == pytest.approx(0.5, rel=0.05)
    page.go_back()
    expect(hand.box).to_have_value(start)
    frames += hand.frames()
    for frame in frames:
        assert_one_span(frame)

    # Nothing that was kept outlasts another change, even if that is still on its way.
    changes = {
        "degree": lambda: page.get_by_text("Quadratic", exact=True).click(),
        "is_pinned": lambda: page.locator("#pin").click(),
        "has_selection": lambda: page.evaluate(
            "detail => document.dispatchEvent(new CustomEvent('smoothlab:ask', {detail}))",
            {"kind": "select", "rows": "1-9", "how": "replace"},
        ),
    }
    for key, change in [(None, lambda: None), *changes.items()]:
        with hand.offline():
            change()
            hand.go(0.4)
            mouse.down()
        visitor.settle()
        hand.go(0.3, steps=6)
        mouse.up()
        frames = hand.frames()
        for frame in frames:
            assert_one_span(frame)
        assert not key or len(runs(frames, key)) == 2
    visitor.settle()

    # Keys step through views that came ahead, with the tooltip on the curve.
    hand.slider.focus()
    mouse.move(*visitor.place("fit/Fit", 1.6, engine.Loess(0.3, 2).fit(X, Y).predict([1.6])[0]))
    expect(page.locator(".tip")).to_be_visible()
    for key in [*["ArrowRight"] * 4, "PageDown", *["ArrowRight"] * 3]:
        page.keyboard.press(key, delay=40)
    page.get_by_role("button", name="Share").click()
    visitor.settle()
    frames = hand.frames()
    for frame in frames:
        assert_one_span(frame)
    assert len({tuple(frame["tip"]) for frame in frames}) > 2
    shown = hand.box.input_value()
    assert visitor.link["span"] == [shown]
    assert f"span={shown}&" in page.evaluate("smoothlab.parts.share.link")


def test_a_playing_slider_keeps_its_table_with_its_plot(new_visitor, uneven_server):
    hand = Hand(new_visitor, uneven_server, "lab=factor&rotation=manual&sort=false", "angle")
    table = simulated("sim-twofactor")
    unrotated = engine.factor_analysis(engine.moments(table.matrix(list(table.columns))), 2)
    hand.visitor.control("angle").get_by_role("button", name="Play").click()
    hand.page.wait_for_function("seen.length > 25")
    hand.visitor.press("Export")
    script = hand.visitor.download("Python code that repeats the analysis", "Script")[1].decode()
    frames = hand.frames()
    for frame in frames:
        loadings = engine.turned(unrotated.loadings, float(frame["value"])).matrix
        assert_allclose(np.transpose(frame["loadings"]), loadings, atol=1e-6)
        printed = np.array([cell.replace("−", "-") for cell in frame["cells"]], dtype=float)
        assert_allclose(printed.reshape(6, 5)[:, :2], loadings, atol=0.005)
    assert hand.views_ahead and hand.visitor.link["angle"] == [frames[-1]["value"]]
    assert f"angle = {float(frames[-1]['value'])}" in script


def test_a_task_is_checked_at_the_value_that_is_shown(new_visitor, uneven_server):
    hand = Hand(new_visitor, uneven_server, "lesson=bandwidth.3", "bandwidth")
    hand.go(0.212)
    hand.page.mouse.down()
    hand.visitor.settle()
    best = hand.box.input_value()
    stop = hand.slider.evaluate("range => range.valueAsNumber")
    hand.go(0.8)
    hand.visitor.settle()
    with hand.offline():
        # The hand jumps to a kept view and turns back, both before the next frame.
        hand.slider.evaluate(JUMP, [stop, stop + 12])
        hand.page.wait_for_function("smoothlab.parts.states.bandwidth.text < 0.3")
        hand.go(0.212)
        expect(hand.box).to_have_value(best)
        hand.page.mouse.up()
        hand.page.get_by_role("button", name="Check").click()
    hand.visitor.settle()
    assert hand.page.evaluate("smoothlab.parts.lesson.verdict[0]") == "met"
    assert hand.visitor.link["bandwidth"] == [best]
    assert hand.answered == [str(number + 1) for number in range(len(hand.answered))] != []


# Paints the fit's plot until its points and axes are copies, and again after both are set anew.
# Returns the number of copies in the two paints, and the share of levels that visibly differ.
COPIED_AND_FRESH = """async () => {
    const figure = Bokeh.documents[1].roots().find(({name}) => name === "fit")
    const view = Bokeh.index.get(figure)
    const {ctx, canvas} = view.canvas_view.primary
    async function painted(change) {
        let copies = 0
        ctx.drawImage = (...given) => (copies++, ctx.__proto__.drawImage.apply(ctx, given))
        change()
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")
        copy.drawImage(canvas, 0, 0)
        const {data} = copy.getImageData(0, 0, canvas.width, canvas.height)
        return [copies, data.map((level, k) => (k % 4 < 3 ? (level * data[k | 3]) / 255 : level))]
    }
    const [copies, copied] = await painted(() => view.request_repaint())
    const points = figure.renderers.find(({name}) => name === "fit/Data").data_source
    const [none, fresh] = await painted(() => {
        points.change.emit()
        figure.below[0].change.emit()
    })
    const differing = copied.filter((level, k) => Math.abs(level - fresh[k]) > 12)
    return [copies, none, differing.length / copied.length]
}"""


def test_points_and_axes_that_are_copied_look_as_if_they_were_painted(visitor):
    page = visitor.open("lab=local&n=600&span=0.3").page
    changes = [
        lambda: visitor.type("span", "0.4"),
        lambda: visitor.type("noise", "0.5"),
        lambda: page.evaluate("Bokeh.documents[1].roots()[0].left[0].axis_label = 'Another title'"),
        lambda: page.set_viewport_size({"width": 1100, "height": 700}),
        lambda: page.emulate_media(color_scheme="dark"),
        lambda: page.evaluate("Bokeh.documents[1].roots()[0].x_range.setv({start: 2, end: 6})"),
    ]
    for change in changes:
        page.evaluate("Bokeh.index.get(Bokeh.documents[1].roots()[0]).request_repaint()")
        change()
        visitor.settle()
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate(COPIED_AND_FRESH) == [2, 0, pytest.approx(0, abs=1e-4)]


def test_titles_and_the_reading_that_change_only_in_their_digits_keep_their_marks(visitor):
    page = visitor.open("lab=local&span=0.31").page
    shown = """() => {
        const {captions, reading} = smoothlab.parts
        const board = document.querySelector(".board").shadowRoot
        const cards = [...board.querySelectorAll("figcaption")]
        const texts = (card) => [...card.querySelectorAll("h2, .key")].map((n) => n.textContent)
        return [
            [document.querySelector("footer .words").textContent, ...cards.flatMap(texts)],
            [reading, ...captions.flatMap(({title, keys}) => [title, ...keys.map((k) => k.label)])],
        ]
    }"""
    first, _ = page.evaluate(shown)
    mark = visitor.reading.get_by_role("term").first.element_handle()
    visitor.type("span", "0.35")
    assert mark.evaluate("mark => mark.isConnected")
    for span in ("0.35", "0.5", "1"):
        visitor.type("span", span)
        texts, wanted = page.evaluate(shown)
        assert texts == wanted != first
