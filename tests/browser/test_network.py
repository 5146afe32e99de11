"""What the page sends over the network, and what it does when the network is slow or gone."""

import time

import numpy as np
from playwright.sync_api import expect

from ..serving import Client, Relay

# Notes whether a plot was drawn by the time that the page asked for the typesetter of formulas.
NOTE_THE_ORDER = """new MutationObserver(() => {
    if (!document.querySelector("script[src*=mathjax]")) return
    const isDrawn = (figure) => Bokeh.index.get(figure)?.has_finished()
    window.plotCameFirst ??= Bokeh.documents[1].roots().some(isDrawn)
}).observe(document, {childList: true, subtree: true})"""
TYPESETTER_BYTES = "performance.getEntries().find(({name}) => /mathjax/.test(name)).transferSize"


def test_a_first_visit_is_small_and_a_second_takes_almost_nothing(new_visitor, server):
    relay = Relay(server)
    visitor = new_visitor(relay.url, locale="en")  # a context of its own has an empty cache
    visitor.page.add_init_script(NOTE_THE_ORDER)
    visits = []
    for _ in range(2):
        relay.downloaded = 0
        visitor.open("lab=density")
        expect(visitor.page.get_by_role("math").locator("svg").first).to_be_visible()
        assert visitor.page.evaluate("plotCameFirst")
        visits.append((relay.downloaded, visitor.page.evaluate(TYPESETTER_BYTES)))
        visitor.page.goto("about:blank")
    (first, typesetter), (second, _) = visits
    assert first - typesetter < 900_000 and typesetter < 650_000
    assert second < 60_000


def test_both_sides_notice_a_lost_network_and_bear_with_a_slow_one(start_server, new_visitor):
    numbers = np.random.default_rng(0).random(120_000)
    content = "\n".join(["a", *map(str, numbers)]).encode()
    with start_server() as server, Client(server.url) as idle:
        idle.open("lab=density")
        relays = lost, slow_up, slow_down = [Relay(server) for _ in range(3)]
        phone, sender, receiver = (new_visitor(relay.url).open() for relay in relays)
        phone.upload("mine.csv", content[:2000])
        # One message now takes each of these two longer than the page waits for a sign of life.
        slow_up.bytes_a_second["uploaded"] = slow_down.bytes_a_second["downloaded"] = 30_000
        for visitor in (sender, receiver):
            visitor.page.evaluate("window.isNotReloaded = true")
            file = {"name": "large.csv", "mimeType": "text/csv", "buffer": content}
            visitor.page.get_by_label("Your file").set_input_files(file)
        assert server.health()["visitors"] == 4

        lost.works.clear()
        time.sleep(30)
        assert phone.page.get_by_text("The connection to the server is lost").is_visible()
        assert server.health()["visitors"] == 3

        for relay in relays:
            relay.bytes_a_second.clear()
            relay.works.set()
        for visitor in (sender, receiver):
            expect(visitor.notes).to_contain_text("120,000 rows used")
            assert visitor.page.evaluate("isNotReloaded && !('offline' in document.body.dataset)")
        expect(phone.page.locator("body[data-offline]")).to_have_count(0, timeout=60_000)
        expect(phone.notes).to_contain_text("rows used")
        assert phone.link["file"] == ["mine.csv"]
        assert "h = 0.400" in idle.open("lab=density&bandwidth=0.4").parts["reading"]
        for visitor in (phone, sender, receiver):
            visitor.page.goto("about:blank")
        phone.faults.clear()
        assert "Unexpected" not in server.new_log()
