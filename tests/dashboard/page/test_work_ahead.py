"""Views that are computed ahead of a slider: exact, without effect, and never in anybody's way."""

import asyncio
import json
import re
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from itertools import count
from threading import Event

import pytest

from smoothlab import assets
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page import spare_time as scheduling
from smoothlab.dashboard.page import work_ahead
from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.page.rendered_view import RenderedView
from smoothlab.dashboard.page.shared_views import shared_views
from smoothlab.dashboard.page.spare_time import spare_time
from smoothlab.dashboard.page.steps import Stepper
from smoothlab.engine.progress import checkpoint

OF_THE_VISIT = ("answered", "address", "visit", "tables")
FILE = b"a,b\n" + "".join(f"{k},{k * k % 17}\n" for k in range(60)).encode()


def on_a_loop(test):
    """The loop has its own thread, because a browser test may have left one running on this one."""

    @wraps(test)
    def run(*args, **fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, test(*args, **fixtures)).result()

    return run


@pytest.fixture(autouse=True)
def no_limits_of_time(monkeypatch):
    """A busy test machine must not make a step count as slow, or a visitor as demanding."""
    monkeypatch.setattr(scheduling, "LONGEST_SECONDS", 600)
    monkeypatch.setattr(scheduling, "_BUSY_SHARE", 600)
    monkeypatch.setattr(work_ahead, "LONGEST_SECONDS", 600)
    monkeypatch.setattr(work_ahead, "_LONGEST_OTHER_STEP_SECONDS", 600)
    monkeypatch.setattr(spare_time, "_requests", deque())


@pytest.fixture
def stuck(monkeypatch):
    """The density's view for a bandwidth of 0.5 goes on until it is dropped or released."""
    kind, begun, released = LABS["density"], Event(), Event()
    view = kind.view

    def held(lab):
        while lab.bandwidth == 0.5 and not released.wait(0.002):
            begun.set()
            checkpoint()
        return view(lab)

    monkeypatch.setattr(kind, "view", held)
    yield begun, released
    released.set()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.002)


class Browser:
    def __init__(self, query, patience=None):
        self.page, self.messages, self._ids = Page(patience=patience), [], count(1)
        self.page.screen.send = self.messages.append
        self.ask("link", query=query)

    @property
    def parts(self):
        return self.page.screen.parts

    def ask(self, kind, **request):
        with spare_time.real_request(self.page.ahead):
            self.page.receive({"kind": kind, "id": next(self._ids), **request})

    def set(self, name, text):
        self.ask("set", lab=self.parts["lab"], name=name, texts=[text])

    def wish(self, name, text):
        ticket = next(self._ids)
        self.page.ahead.receive(
            {"ticket": ticket, "lab": self.parts["lab"], "name": name, "text": text}
        )
        return ticket

    async def reply(self, ticket):
        """Return the reply to a ticket, the news beside it, and their arrays."""

        def find():
            every = ((json.loads(each["news"]), each.get("arrays")) for each in self.messages)
            return [pair for pair in every if pair[0].get("ahead", {}).get("ticket") == ticket]

        await until(find)
        [(news, arrays)] = find()
        return news.pop("ahead"), news, arrays

    async def outcome(self, ticket):
        reply, *_ = await self.reply(ticket)
        return "view" if reply["has_view"] else "pause" if reply["pause"] else "skipped"


CASES = {
    "a rule gives way": ("?lab=density", [], "bandwidth", "0.3"),
    "two tied sliders": ("?lab=smoothing-spline&lam=0.1", [], "df", "7"),
    "a new sample": ("?lab=local", [], "n", "120"),
    "a lesson": ("?lesson=bandwidth.1", [], "bandwidth", "0.3"),
    "a pin, a selection and a zoom": (
        "?lab=local&data=california_housing&span=0.5&selection=1-40&mode=present",
        [("pin", {}), ("zoom", {"windows": {"fit": [2, 3, None, None]}})],
        "span",
        "0.3",
    ),
    "a refusal": ("?lab=local&n=10&degree=2&span=0.9", [], "span", "0.01"),
    "an upload": (
        "?lab=local",
        [("file", {"name": "mine.csv", "size": len(FILE), "offset": 0, "bytes": FILE})],
        "span",
        "0.4",
    ),
}


@pytest.mark.parametrize(("query", "requests", "name", "text"), CASES.values(), ids=CASES)
@on_a_loop
async def test_a_view_ahead_is_the_real_one_and_changes_nothing(query, requests, name, text):
    browser = Browser(query)
    for kind, request in requests:
        browser.ask(kind, **request)
    state, held = browser.page.page_state, browser.page.screen.held
    before = (
        state.query,
        state.session.lab.saved(),
        list(map(id, state.session.lab.cached_values())),
    )

    reply, news, arrays = await browser.reply(browser.wish(name, text))

    lab = state.session.lab
    assert (state.query, lab.saved(), list(map(id, lab.cached_values()))) == before
    assert reply["has_view"] and browser.page.screen.held is held
    shared_views.clear()
    browser.set(name, text)
    real = json.loads(browser.messages[-1]["news"])
    assert news == {k: v for k, v in real.items() if k not in OF_THE_VISIT}
    assert arrays == browser.messages[-1].get("arrays")
    assert news["states"][name]["text"] == text
    assert ("refusal" in news) == (text == "0.01")


@on_a_loop
async def test_it_fills_the_shared_cache_but_not_with_an_upload(monkeypatch):
    first, second, owner = (Browser("?lab=local") for _ in range(3))
    owner.ask("file", name="mine.csv", size=len(FILE), offset=0, bytes=FILE)
    held = shared_views.held_bytes
    assert await owner.outcome(owner.wish("span", "0.4")) == "view"
    assert shared_views.held_bytes == held

    _, news, _ = await first.reply(first.wish("span", "0.4"))
    monkeypatch.delattr(LABS["local"].__mro__[1], "view")
    second.set("span", "0.4")
    assert second.parts["reading"] == news["reading"] and not second.parts["refusal"]


@pytest.mark.parametrize("who", ["the same page", "another page"])
@on_a_loop
async def test_a_real_request_drops_it(stuck, who):
    browser, other = Browser("?lab=density"), Browser("?lab=density")
    ticket = browser.wish("bandwidth", "0.5")
    await until(stuck[0].is_set)
    asker = browser if who == "the same page" else other
    asker.set("bandwidth", "0.2")
    assert "h = 0.200" in asker.parts["reading"]
    assert await browser.outcome(ticket) == "skipped"


@on_a_loop
async def test_only_the_newest_wish_waits_and_another_change_cancels_it(stuck):
    browser = Browser("?lab=density")
    running = browser.wish("bandwidth", "0.5")
    await until(stuck[0].is_set)
    older, newer = browser.wish("bandwidth", "0.2"), browser.wish("bandwidth", "0.3")
    assert await browser.outcome(older) == "skipped"
    browser.set("kernel", "epanechnikov")
    assert [await browser.outcome(each) for each in (running, newer)] == ["skipped"] * 2


@on_a_loop
async def test_none_is_done_beside_a_slow_step(stuck):
    browser, slow = Browser("?lab=density"), Browser("?lab=density&bandwidth=0.5", patience=0.01)
    await until(stuck[0].is_set)
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "pause"
    stuck[1].set()
    await until(lambda: slow.ask("poll") or not slow.parts["working"])
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "view"


@on_a_loop
async def test_none_is_done_while_others_ask_for_much(monkeypatch):
    monkeypatch.setattr(scheduling, "_BUSY_SHARE", 0)
    monkeypatch.setattr(scheduling, "_RECENT_SECONDS", 600)
    browser = Browser("?lab=density")
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "view"
    Browser("?lab=density")
    assert await browser.outcome(browser.wish("bandwidth", "0.3")) == "pause"


@on_a_loop
async def test_a_slow_slider_is_left_alone_until_a_real_step_is_quick(stuck, monkeypatch):
    browser = Browser("?lab=density")
    with monkeypatch.context() as patch:
        patch.setattr(scheduling, "LONGEST_SECONDS", 0.01)
        assert await browser.outcome(browser.wish("bandwidth", "0.5")) == "pause"
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "pause"
    browser.set("bandwidth", "0.3")
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "view"


@on_a_loop
async def test_a_large_view_is_not_sent(monkeypatch):
    monkeypatch.setattr(work_ahead, "_MOST_BYTES", 1000)
    browser = Browser("?lab=density")
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "pause"
    assert len(browser.messages[-1]["news"]) < 100


@on_a_loop
async def test_only_a_slider_of_the_pages_own_view_is_tried():
    browser = Browser("?lab=density")
    for name, text in (("data", "faithful"), ("nothing", "1"), ("bandwidth", "1" * 100)):
        assert await browser.outcome(browser.wish(name, text)) == "pause"
    browser.page.ahead.receive({"ticket": "1", "lab": None})
    presenter = Browser("?lab=density&kernel=epanechnikov")
    browser.page.screen.display(RenderedView({"states": presenter.parts["states"]}))
    assert await browser.outcome(browser.wish("bandwidth", "0.2")) == "pause"


def test_the_browser_keeps_every_part_of_a_result_with_its_view():
    listed = re.search(r"OF_A_RESULT = new Set\((.*?)\);", assets.script("answers"), re.DOTALL)[1]
    for lab in ("local", "overview"):
        answer = Stepper().take([{"kind": "link", "query": f"?lab={lab}"}])
        assert answer.result.news(RenderedView()).keys() <= set(re.findall(r'"(\w+)"', listed))
