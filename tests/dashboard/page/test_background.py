"""Slow work leaves the server free, shows its progress, and gives way to a newer request."""

from itertools import count
from threading import Event

import pytest

from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.page import Page
from smoothlab.datasets.files import source
from smoothlab.engine.progress import checkpoint, tracked

IDS = count(1)


@pytest.fixture
def slow(monkeypatch):
    """Hold the density's view for a bandwidth of 0.5, until it is released or dropped."""
    kind, events = LABS["density"], {name: Event() for name in ("begun", "released", "finished")}
    view = kind.view

    def held(lab):
        if lab.bandwidth == 0.5:
            for part in tracked(range(4), "Waiting"):
                while part == 1 and not events["released"].wait(0.002):
                    events["begun"].set()
                    checkpoint()
            events["finished"].set()
        return view(lab)

    monkeypatch.setattr(kind, "view", held)
    yield events
    events["released"].set()


def send(page, **request):
    page.receive({"id": next(IDS), "kind": "poll", **request})
    return page.screen.parts


def move(page, text):
    return send(page, kind="set", lab="density", name="bandwidth", texts=[text])


def settled(page):
    while page.screen.parts["working"]:
        send(page)
    return page.screen.parts


def test_progress_shows_while_another_visitor_is_served(slow):
    page = Page("?lab=density", patience=0.01)
    settled(page)
    move(page, "0.5")
    assert slow["begun"].wait(30)
    working = send(page)["working"]
    assert (working["task"], working["share"]) == ("Waiting", 0.25)
    assert "bandwidth=0.2" in move(Page("?lab=density"), "0.2")["address"]["query"]
    slow["released"].set()
    assert "bandwidth=0.5" in settled(page)["address"]["query"]


def test_a_newer_request_drops_the_work_but_not_the_changes_before_it(slow):
    page = Page("?lab=density&bandwidth=0.5&kernel=epanechnikov", patience=0.01)
    assert slow["begun"].wait(30)
    assert send(page)["heading"]["title"] == LABS["density"].title
    move(page, "0.2")
    query = settled(page)["address"]["query"]
    assert "bandwidth=0.2" in query and "kernel=epanechnikov" in query
    assert page.screen.parts["captions"] and not slow["finished"].is_set()


def test_each_step_of_a_drag_sends_its_curves(monkeypatch):
    page, sent = Page("?lab=density"), []
    monkeypatch.setattr(page.screen, "send", sent.append)
    for bandwidth in ("0.2", "0.3", "0.4"):
        move(page, bandwidth)
    assert [bool(message.get("arrays")) for message in sent] == [True] * 3


def send_file(page, number, content, size=None):
    piece = {"size": size or len(content), "offset": 0, "bytes": content}
    return send(page, kind="file", name=f"{number}.csv", upload=number, **piece)


@pytest.mark.parametrize("moment", ["sending", "reading", "just read"])
def test_a_cancelled_file_leaves_the_table_and_its_settings(moment, monkeypatch):
    page, begun = Page("?lab=density", patience=0.01), Event()
    settled(page)
    send_file(page, 1, b"a,b\n1,2\n2,4\n4,5\n7,1\n")
    settled(page)
    move(page, "0.7")
    before, lab = settled(page)["address"]["query"], page.page_state.session.lab

    def held(*_):
        while True:
            begun.set()
            checkpoint()

    with monkeypatch.context() as patch:
        if moment == "reading":
            patch.setattr(source, "values_of", held)
        send_file(page, 2, b"c,d\n5,6\n7,9\n8,1\n", 1000 if moment == "sending" else None)
        if moment == "reading":
            assert begun.wait(30)
            working = send(page)["working"]
            assert working["task"] == "Reading the columns" and working["is_reading"]
        else:
            assert ("2.csv" in settled(page)["address"]["query"]) == (moment == "just read")
        send(page, kind="cancel file", upload=2)
        parts = settled(page)
    assert parts["address"]["query"] == before and not parts["refusal"]
    assert "problem" not in [tone for tone, *_ in parts["notes"]]
    now = page.page_state.session.lab
    assert now.table.column("a").values.tolist() == [1, 2, 4, 7] and now.bandwidth == 0.7
    assert now is lab or moment == "just read"
    assert len(parts["tables"]) == 1 and "2.csv" not in str(dict(parts))


def test_a_file_cancelled_on_the_home_page_does_not_follow_the_visitor_into_a_lab():
    page = Page("")
    send_file(page, 1, b"a,b\n1,2\n2,4\n4,5\n7,1\n")
    parts = send(page, kind="cancel file", upload=1)
    assert parts["display"]["page"] == "home" and not (parts["open_file"] or parts["tables"])
    parts = send(page, kind="lab", key="local")
    assert page.page_state.session.lab.source.data == LABS["local"].example
    assert "1.csv" not in str([parts["specs"], parts["visit"]])
