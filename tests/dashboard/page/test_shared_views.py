"""Visitors share the views of public data, and no others."""

import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier, Event

import pytest

from helpers.tab import Tab
from smoothlab import engine
from smoothlab.dashboard.core import evaluator
from smoothlab.dashboard.core.row_details import NO_DETAILS
from smoothlab.dashboard.page import capacity, common_labs, rendering
from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.page.rendered_view import RenderedView
from smoothlab.dashboard.page.screen import display_on_all, message_of
from smoothlab.dashboard.page.shared_views import SharedViews, shared_views
from smoothlab.dashboard.page.slider_positions import slider_positions
from smoothlab.dashboard.page.steps import Stepper

TABLE = b"dose,effect\n" + b"".join(b"%d,%d.5\n" % (k, k * k % 17) for k in range(40))


@pytest.fixture
def rendered(monkeypatch):
    """The first plot's name, for each view that is computed."""
    names, figures_of = [], rendering.figures_of

    def noting(plots):
        names.append(plots[0].name)
        return figures_of(plots)

    monkeypatch.setattr(rendering, "figures_of", noting)
    return names


def whole(tab):
    """All that a tab shows, as the message that would bring it to an empty screen."""
    held = replace(tab.page.screen.held, details=NO_DETAILS)
    message = message_of(held.news(RenderedView()))
    news = json.loads(message["news"])
    for name in ("jumps", "visit", "address", "tables"):
        news.pop(name, None)
    return news, message["arrays"]


def test_a_second_visitor_computes_nothing(rendered):
    first = Tab("?lab=local&data=mcycle").set(span="0.3").set(span="0.4")
    second = Tab("?lab=local&data=mcycle").set(span="0.4")
    assert len(rendered) == 3
    assert whole(second) == whole(first)


@pytest.mark.parametrize(
    "difference",
    [
        "span=0.31",
        "where=times>10",
        "selection=1-20",
        "labelled=3",
        "log_axes=x",
        "ghost=span=0.8",
        "mode=present",
        "lesson=local.1",
        "show=residuals",
    ],
)
def test_a_shared_view_equals_one_computed_alone(difference):
    start = "?lab=local&data=mcycle&span=0.3"
    alone = whole(Tab(f"{start}&{difference}"))
    shared_views.clear()
    neighbour = Tab(start)
    assert whole(neighbour) != alone
    assert whole(Tab(f"{start}&{difference}")) == alone


def test_the_views_of_an_upload_are_never_kept(rendered):
    tabs = [Tab("?lab=local") for _ in range(2)]
    shared_views.clear(), rendered.clear()
    for tab in tabs:
        tab.open("trial.csv", TABLE).set(span="0.5")
    assert len(rendered) == 4 and shared_views.held_bytes == 0


def test_a_result_pinned_from_an_upload_is_never_kept():
    tab = Tab("?lab=density").open("trial.csv", TABLE)
    shared_views.clear()
    tab.ask("link", query="?lab=density&data=faithful&ghost=data=upload&ghost=x=effect")
    assert tab.notes("pinned") and shared_views.held_bytes == 0


def test_a_visitors_files_stay_out_of_a_shared_menu():
    owner = Tab("?lab=density").open("secret.csv", TABLE).set(data="faithful")
    other = Tab(owner.address)
    assert "secret.csv" in str(owner.parts["specs"])
    assert "secret" not in str(dict(other.parts))


def test_a_tap_works_on_a_view_that_somebody_else_computed(rendered):
    tabs = [Tab("?lab=splines&data=mcycle&positions=10") for _ in range(2)]
    assert len(rendered) == 1
    for tab in tabs:
        tab.ask("tap", lab="splines", name="fit", x=30, y=0, reach=[0.5, 5])
    assert tabs[0].lab.value("positions") == tabs[1].lab.value("positions") == (10, 30)


def test_the_cache_stays_within_its_memory_and_keeps_the_latest(monkeypatch, rendered):
    most = 1_000_000
    monkeypatch.setattr(shared_views, "most_bytes", most)
    tab = Tab("?lab=local")
    [spec] = [spec for spec in tab.parts["specs"] if spec["name"] == "span"]
    positions = slider_positions(spec, tab.parts["states"]["span"])[-60:]
    tracemalloc.start()
    for text in positions:
        tab.set(span=text)
        assert shared_views.held_bytes <= most
    rendered.clear()
    tab.set(span=positions[-3])
    assert rendered == []
    tab.set(span=positions[0])
    assert rendered == ["fit"]
    before = tracemalloc.get_traced_memory()[0]
    shared_views.clear()
    freed = before - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.4 * most < freed <= most


def test_a_large_table_of_the_course_takes_no_room_in_the_cache(tmp_path, monkeypatch, rendered):
    padding = b"," + b"w" * 20_000 + b"\n"
    content = TABLE.replace(b"5\n", b"5" + padding).replace(b"effect", b"effect,remark")
    (tmp_path / "trial.csv").write_bytes(content)
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(tmp_path))
    monkeypatch.setattr(shared_views, "most_bytes", len(content))
    for _ in range(2):
        Tab("?lab=density&data=trial").set(bandwidth="2").set(bandwidth="3")
    assert len(rendered) == 3


def test_the_cache_is_emptied_when_the_last_visitor_leaves(monkeypatch):
    monkeypatch.setattr(capacity, "_admitted", type(capacity._admitted)())
    first, second = Page("?lab=density"), Page("?lab=density")
    first.close()
    assert shared_views.held_bytes
    second.close()
    assert shared_views.held_bytes == 0


def test_a_view_that_is_under_way_is_not_computed_again():
    views, calls, together = SharedViews(10**6), [], Barrier(4)

    def render():
        calls.append(Event().wait(0.05))
        return RenderedView({"reading": "A"}, figures=())

    def visit(_):
        together.wait()
        return views.get("key", render)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(visit, range(4)))) == len(calls) == 1


def test_screens_that_lack_the_same_get_one_message():
    def view_of(query):
        return Stepper().take([{"kind": "link", "query": query}]).view

    screens, sent = [Page().screen for _ in range(3)], []
    for screen in screens:
        screen.send = sent.append
    display_on_all(screens[:2], view_of("?lab=density&bandwidth=0.2"))
    display_on_all(screens, view_of("?lab=density&bandwidth=0.3"))
    assert sent[0] is sent[1] and sent[2] is sent[3]
    assert "blueprint" in sent[4]["news"] and "blueprint" not in sent[3]["news"]


@pytest.mark.parametrize("pin", ["", "&ghost=bandwidth=0.6"])
def test_a_class_runs_its_slow_stages_once_and_gets_exact_views(monkeypatch, pin):
    start, values = f"?lab=density&data=faithful&bandwidth=0.3{pin}", ["0.1", "0.2", "0.4", "0.5"]
    alone = []
    for text in values:
        shared_views.clear()
        alone.append(whole(Tab(start).set(bandwidth=text)))
    shared_views.clear()
    _, *students = [Tab(start) for _ in range(len(values) + 1)]
    choices, choose = [], engine.choose_bandwidth
    monkeypatch.setattr(
        engine, "choose_bandwidth", lambda *a, **k: choices.append(a) or choose(*a, **k)
    )
    counts = []
    for student, text, expected in zip(students, values, alone, strict=True):
        assert whole(student.set(bandwidth=text)) == expected
        counts.append(len(choices))
    assert counts[0] and counts == [counts[0]] * len(values)


def test_no_stage_runs_while_the_list_of_common_labs_is_locked(monkeypatch):
    _, student = [Tab("?lab=density&data=faithful&bandwidth=0.3&ghost=bandwidth=0.6") for _ in "ab"]
    common_labs.close_common_labs()
    locked = []
    monkeypatch.setattr(evaluator, "checkpoint", lambda: locked.append(common_labs._lock.locked()))
    assert student.set(bandwidth="0.2").notes("pinned")
    assert common_labs._labs and locked and not any(locked)
