"""Tooltips, pinned labels, zooming and log axes, by mouse, by finger and by keyboard."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from smoothlab import engine
from smoothlab.datasets import load

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
COUNT, ODD = 6000, 4320
MARKUP = "<img src=x onerror=f()>$$x$$"
random = np.random.default_rng(4)
SALES = pd.DataFrame({"shop": [f"Shop {k + 1}" for k in range(COUNT)]})
SALES["area"] = random.uniform(5, 100, COUNT).round(1)
SALES["sales"] = (20 + SALES["area"] + random.normal(0, 3, COUNT)).round(2)
SALES["opened"] = pd.date_range("2001-01-01", periods=COUNT)
SALES.loc[ODD, ["shop", "area", "sales"]] = MARKUP, 30.1, 100.3
RANGES = """(plot) => {
    const {x_range, y_range} = Bokeh.documents[1].roots().find(({name}) => name === plot)
    return [x_range.start, x_range.end, y_range.start, y_range.end]
}"""


class User:
    """A visitor with a mouse, or with a phone."""

    def __init__(self, new_visitor, hand, query):
        self.is_finger = hand == "finger"
        self.visitor = new_visitor(**PHONE if self.is_finger else {})
        self.page, self.sent = self.visitor.page, []
        self.page.on("websocket", lambda socket: socket.on("framesent", self._note))
        self.tip = self.page.locator(".tip")
        self.visitor.open(query)
        self._screen = self.page.context.new_cdp_session(self.page)

    def _note(self, frame):
        kinds = re.findall(r'"kind","(\w+)"', str(frame))
        self.sent += [kind for kind in kinds if kind != "beat"]  # that one is sent by a timer

    def place(self, layer, x, y):
        frame = self.page.locator(f"[data-plot={layer.partition('/')[0]}] .frame")
        frame.evaluate("frame => frame.scrollIntoView({block: 'nearest'})")
        return np.array(self.visitor.place(layer, float(x), float(y)))

    def point(self, *at):
        (self.page.touchscreen.tap if self.is_finger else self.page.mouse.move)(*self.place(*at))
        expect(self.tip).to_be_visible()

    def tap(self, *at):
        (self.page.touchscreen.tap if self.is_finger else self.page.mouse.click)(*self.place(*at))

    def press(self, name, role="button"):
        button = self.page.get_by_role(role, name=name).first
        (button.tap if self.is_finger else button.click)()
        self.visitor.settle()

    def lines(self):
        return dict(
            zip(*(self.tip.locator(t).all_inner_texts() for t in ("dt", "dd")), strict=True)
        )

    def touch(self, starts, ends):
        """Move one or two fingers."""
        path = np.linspace(starts, ends, 6).tolist()
        for kind, places in zip(["Start", *["Move"] * 5, "End"], [*path, []], strict=True):
            points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(places)]
            event = {"type": f"touch{kind}", "touchPoints": points}
            self._screen.send("Input.dispatchTouchEvent", event)

    def drag(self, start, end):
        if self.is_finger:
            return self.touch([start], [end])
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def ranges(self, plot="fit"):
        return np.array(self.page.evaluate(RANGES, plot))


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


@pytest.mark.parametrize("hand", ["mouse", "finger"])
def test_identify_label_and_zoom_in_a_large_table(new_visitor, hand, browser, tmp_path):
    user = User(new_visitor, hand, "lab=smoothing-spline")
    visitor, page, tip = user.visitor, user.page, user.tip
    visitor.upload("sales.csv", SALES.to_csv(index=False).encode())
    for name, column in (("y", "sales"), ("x", "area")):
        visitor.choose(name, column)
    assert "set" in user.sent
    user.sent.clear()

    # The one outlier is among the points drawn, and pointing asks the server for nothing.
    user.point("fit/Data", 30.1, 100.3)
    expect(tip.locator("strong")).to_have_text(MARKUP)
    expect(tip).to_contain_text("Row 4,321")
    assert user.lines() == {"area": "30.1", "sales": "100.3"} and not tip.locator("img").count()
    assert user.sent == []

    user.tap("fit/Data", 30.1, 100.3)
    user.press("Pin label")
    assert visitor.plotted("fit/Names")["text"].tolist() == [MARKUP]
    user.tap("fit/Data", 90, 40)
    user.press("Plot options")
    page.get_by_label("Label column").select_option("opened")
    visitor.settle()
    assert visitor.plotted("fit/Names")["text"].tolist() == ["2012-10-30"]
    user.press("Log x axis", "switch")
    assert visitor.link["log_axes"] == ["fit.x"]
    page.reload()
    visitor.wait_for_page()
    assert visitor.plotted("fit/Names")["text"].tolist() == ["2012-10-30"]
    left, middle, right = (user.place("fit/Data", x, 50)[0] for x in (6, 24, 96))
    assert middle - left == pytest.approx(right - middle)

    whole, centre = user.ranges(), user.place("fit/Data", 40, 60)
    if user.is_finger:
        user.touch([centre - 9, centre + 9], [centre - 45, centre + 45])
    else:
        page.mouse.move(*centre)
        page.keyboard.down("Control")
        for _ in range(5):
            page.mouse.wheel(0, -100)
        page.keyboard.up("Control")
    expect(page.locator("[data-plot=fit] .legend")).to_contain_text("Data (all")
    assert user.place("fit/Data", 40, 60)[0] == pytest.approx(centre[0], abs=6)
    zoomed = user.ranges()
    visitor.type("df", "12")
    assert np.array_equal(user.ranges(), zoomed) and "selection" not in visitor.link

    def count_in_view(x, y):
        return ((zoomed[0] <= x) & (x <= zoomed[1]) & (zoomed[2] <= y) & (y <= zoomed[3])).sum()

    drawn = visitor.plotted("fit/Data")
    assert count_in_view(drawn["x"], drawn["y"]) == count_in_view(SALES["area"], SALES["sales"])

    user.tap("fit/Data", zoomed[1] - 1, zoomed[2] + 1)
    user.press("Pan")
    start = user.place("fit/Data", 40, 60)
    user.drag(start, start + (40, 30))
    assert user.place("fit/Data", 40, 60) == pytest.approx(start + (40, 30), abs=2)
    user.press("Reset zoom")
    expect(page.locator("[data-plot=fit] .legend")).to_contain_text("2,500 of 6,000")
    assert user.ranges()[:2] == pytest.approx(whole[:2]) and "selection" not in visitor.link

    user.tap("fit/Data", 90, 40)
    user.press("Zoom to a box")
    user.drag(user.place("fit/Data", 20, 80), user.place("fit/Data", 50, 40))
    assert user.ranges() == pytest.approx([20, 50, 40, 80], abs=1)
    if user.is_finger:  # one finger still scrolls the page
        zoomed, start = user.ranges(), user.place("fit/Data", 30, 50)
        user.touch([start], [start - (0, 90)])
        assert user.place("fit/Data", 30, 50)[1] != start[1]
        assert np.array_equal(user.ranges(), zoomed)
        return

    # An exported page has the tooltips, the pinned label and the zoom, without a server.
    visitor.press("Export")
    # A zoom's request waits for a pause, so it can follow that of the dialog.
    ask = "detail => document.dispatchEvent(new CustomEvent('smoothlab:ask', {detail}))"
    page.evaluate(ask, {"kind": "zoom", "windows": {}})
    visitor.settle()
    (saved := tmp_path / "view.html").write_bytes(
        visitor.download("The whole view, as an offline page", "HTML")[1]
    )
    visitor.url = saved.as_uri()
    page.goto(visitor.url)
    user.point("fit/Data", 30.1, 100.3)
    expect(tip).to_contain_text("2012-10-30")
    assert visitor.plotted("fit/Names")["text"].tolist() == ["2012-10-30"]
    for name in ("Plot options", "Zoom in"):
        page.get_by_role("button", name=name).first.click()
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()


@pytest.mark.parametrize("hand", ["mouse", "finger"])
def test_curves_bands_bars_cells_and_dates_tell_their_numbers(new_visitor, hand):
    user = User(new_visitor, hand, "lab=smoothing-spline&data=mcycle&lam=20")
    visitor, table = user.visitor, load("mcycle")
    times, accel = (column.values for column in table.columns.values())
    fit = engine.SmoothingSpline(20).fit(times, accel)
    grid = np.linspace(15, 50, 200)
    gaps = np.hypot((grid[:, None] - times) / 55, (fit.predict(grid)[:, None] - accel) / 210)
    clear = grid[gaps.min(axis=1).argmax()]  # the place on the curve farthest from any point
    user.point("fit/Fit", clear, fit.predict([clear])[0])
    x = number(user.tip.locator("strong").inner_text().split(" = ")[1])
    lines = user.lines()
    assert x == pytest.approx(clear, abs=0.3)
    assert number(lines["Fit"]) == pytest.approx(fit.predict([x])[0], abs=0.3)
    band = visitor.plotted("fit/95% confidence band", last=True)
    high, low = (
        np.interp(x, band["x"][: len(y)], y)
        for y in (np.split(band["y"], 2)[0], np.split(band["y"], 2)[1][::-1])
    )
    ends = lines["95% confidence band (each x)"].split(" to ")
    assert list(map(number, ends)) == pytest.approx([low, high], abs=0.3)

    visitor.open("lab=density&data=faithful")
    bars = pd.DataFrame(visitor.plotted("estimate/Histogram")).sort_values("top").iloc[-1]
    user.point("estimate/Histogram", (bars["left"] + bars["right"]) / 2, 0.9 * bars["top"])
    assert number(user.lines()["Density"]) == pytest.approx(bars["top"], abs=1e-3)

    visitor.open("lab=pca&data=usarrests")
    # On a phone, this plot starts under the controls.
    user.page.locator("[data-plot=loadings]").evaluate("p => p.scrollIntoView({block: 'center'})")
    user.point("loadings/Heatmap", 1, 2)
    pca = engine.pca(load("usarrests").matrix(["Murder", "Assault", "UrbanPop", "Rape"]))
    expect(user.tip).to_contain_text("Assault")
    assert number(user.tip.locator("strong").inner_text()) == round(pca.correlations[1, 0], 3)

    visitor.open("lab=smoothing-spline&data=mcycle&lam=20&show=weights")
    user.page.locator("[data-plot=matrix]").evaluate("p => p.scrollIntoView({block: 'center'})")
    user.point("matrix/Picture", 100, 104)
    row, column = (round(number(text)) - 1 for text in user.lines().values())
    unit = np.eye(len(times))[column]
    weight = engine.SmoothingSpline(20).fit(times, unit).predict(times[[row]])[0]
    shown = number(user.tip.locator("strong").inner_text().removeprefix("About "))
    assert weight > 0.02 and shown == pytest.approx(weight, rel=0.03)

    visitor.open("lab=smoothing-spline&data=air_passengers")
    drawn = visitor.plotted("fit/Data")
    user.point("fit/Data", drawn["x"][138], drawn["y"][138])
    assert list(user.lines().values()) == ["1960-07-01", "622"]


def test_a_tooltip_calls_each_curve_by_its_own_name(new_visitor):
    user = User(new_visitor, "mouse", "lab=compare&data=mcycle")

    def names_at(layer):
        curve = user.visitor.plotted(layer)
        user.point(layer, curve["x"][-3], curve["y"][-3])
        return user.tip.locator("dt").all_inner_texts()

    # The kernels have no legend of their own.
    names = names_at("kernels/Line")
    assert {"Smoothing spline", "LOESS", "k-NN"} < set(names) and len(set(names)) == len(names)
    user.visitor.open("lab=trend&data=gagurine&show=centiles")
    assert names_at("centiles/5th and 95th")[:5] == [f"{k}th centile" for k in (5, 25, 50, 75, 95)]


def test_the_keyboard_identifies_labels_zooms_and_pans(new_visitor):
    user = User(new_visitor, "mouse", "lab=smoothing-spline&data=usarrests&x=Assault&y=Murder")
    visitor, keys = user.visitor, user.page.keyboard
    keys.press("Alt+p")
    for key, state in (("n", "North Dakota"), ("n", "Hawaii"), ("Shift+N", "North Dakota")):
        keys.press(key)
        expect(user.page.locator(".tip-spoken")).to_contain_text(state)
    keys.press("l")
    assert visitor.plotted("fit/Names")["text"].tolist() == ["North Dakota"]
    expect(user.page.locator("[data-plot=fit] .frame:focus-within")).to_have_count(1)
    user.sent.clear()

    whole = user.ranges()
    keys.press("+")
    zoomed = user.ranges()
    assert np.ptp(whole[:2]) / np.ptp(zoomed[:2]) == pytest.approx(1.6, abs=0.01)
    keys.press("d")
    keys.press("Control+ArrowUp")
    moved = user.ranges() - zoomed
    assert moved == pytest.approx(0.15 * np.diff(zoomed)[::2].repeat(2), rel=0.01)
    for _ in range(4):
        keys.press("d")
    assert user.ranges()[1] == pytest.approx(whole[1], rel=1e-4)
    keys.press("0")
    assert np.array_equal(user.ranges(), whole)

    # The cross of the arrow keys tells the fit at its x.
    keys.press("ArrowRight")
    expect(user.tip).to_be_visible()
    keys.press("Tab")
    expect(user.page.get_by_role("button", name="Plot options").first).to_be_focused()
    assert user.sent == []
