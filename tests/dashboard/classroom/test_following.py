"""Students' pages mirror the presenter's, until they break away or the class is paused."""

import threading

import pytest

from helpers.classroom import Refused
from helpers.following import is_waiting, move, shown, shown_alone, value_of
from smoothlab.dashboard.classroom.following import attendance, mirror, records
from smoothlab.dashboard.classroom.following.feature import Following
from smoothlab.dashboard.classroom.following.link_renderer import LinkRenderer
from smoothlab.dashboard.classroom.following.position import Position
from smoothlab.dashboard.classroom.following.student_page import NO_ROOM, NOT_REACHED, WITHHELD
from smoothlab.dashboard.classroom.student_links import student_link
from smoothlab.dashboard.page import capacity, work_ahead
from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.page.rendered_view import RenderedView
from smoothlab.dashboard.page.shared_views import shared_views
from smoothlab.dashboard.page.wire import frequent_request_in
from smoothlab.engine.progress import checkpoint

LOCAL = "?v=2&lab=local&data=mcycle&span=0.3"


def started(school, link=LOCAL, students=2):
    teacher = school.presenter().ask("link", query=link)
    seated = school.students(teacher, students)
    school.until(lambda: all(each.parts.get("is_presenter_away") is False for each in seated))
    return teacher, *seated


def alone_at(teacher):
    shared_views.clear()  # or both sides would be the same object
    return shown_alone(teacher.page.page_state.query_without_mode)


@pytest.fixture
def rendered(monkeypatch):
    """The links that the workers have rendered for their followers."""
    links, render = [], LinkRenderer.render

    def counting(self, position, link):
        links.append(link)
        return render(self, position, link)

    monkeypatch.setattr(LinkRenderer, "render", counting)
    return links


def test_followers_show_the_presenters_link_without_the_projectors_mode(school):
    teacher, ann, bob = started(school, LOCAL + "&mode=present&selection=3-9")
    teacher.ask("pin")
    move(school, teacher, [ann, bob], span="0.5", degree="2")
    assert shown(ann.page) == shown(bob.page) == alone_at(teacher)
    assert ann.parts["display"] == {"page": "", "mode": "", "is_pinned": True}
    assert "7" in ann.parts["selection"]["words"]
    assert ann.parts["address"]["query"] == ""
    assert not {"visit", "tables"} & ann.parts.keys()
    assert not ann.page.has_state

    teacher.ask("lab", key="pca")
    school.until(lambda: ann.parts["lab"] == "pca")
    assert shown(ann.page) == alone_at(teacher)


@pytest.mark.parametrize(
    ("link", "changes"),
    [
        (LOCAL, ["span=0.4", "df=9", "span=0.2", "method=kernel", "show=bias", "data=sim-sine"]),
        ("?lab=density&ghost=", ["bandwidth=0.3", "bandwidth=0.4", "seed=5", "n=50", "show=bias"]),
        ("?lab=pca", ["components=3", "selection=1-5", "selection=2", "show=biplot"]),
        ("?lab=density&show=class&seat=1", ["seat=2", "bandwidth=0.4", "seat=1"]),
    ],
)
def test_a_lab_that_is_kept_between_steps_shows_what_a_fresh_one_does(link, changes):
    teacher, student, renderer = Page(link), Page(), LinkRenderer(None)
    for name, _, text in (change.partition("=") for change in changes):
        lab = teacher.page_state.session.lab.key
        teacher.receive({"kind": "set", "lab": lab, "name": name, "texts": [text], "id": 1})
        query = teacher.page_state.query
        shared_views.clear()
        student.screen.display(renderer.render(Position(query), query))
        shared_views.clear()
        assert shown(student) == shown_alone(query)


def test_a_step_is_computed_once_for_each_worker_and_followers_take_no_place(school, rendered):
    before = capacity.visitors()
    teacher, *students = started(school, students=12)
    rendered.clear()
    move(school, teacher, students, span="0.5")
    late = school.student(teacher.class_id)
    school.until(lambda: value_of(late, "span") == "0.5")
    assert len(rendered) == len(school.workers)
    assert capacity.visitors() <= before + 1
    assert not any(each.page.has_state for each in students)


def test_a_slow_phone_gets_only_the_newest_step_and_delays_nobody(school):
    teacher, slow, quick, other = started(school, students=3)
    slow.is_awake = False
    move(school, teacher, [slow, quick, other], span="0.4")
    slow.messages.clear()
    for span in ("0.5", "0.6", "0.7"):
        move(school, teacher, [quick, other], span=span)
    assert slow.messages == []

    school.do(slow.confirm, slow.parts["mirrored"])
    school.until(lambda: slow.messages)
    assert len(slow.messages) == 1
    assert shown(slow.page) == shown(quick.page)


def test_a_slow_view_gives_way_to_the_next_step(school, monkeypatch):
    teacher, ann = started(school, students=1)
    has_begun, render = threading.Event(), LinkRenderer.render

    def endless_at_one_span(self, position, link):
        while "span=0.4" in link:
            has_begun.set()
            threading.Event().wait(0.005)
            checkpoint()
        return render(self, position, link)

    monkeypatch.setattr(LinkRenderer, "render", endless_at_one_span)
    monkeypatch.setattr(mirror, "_SLOW_SECONDS", 0.02)
    move(school, teacher, [], span="0.4")
    school.until(has_begun.is_set)
    move(school, teacher, [ann], span="0.5")
    assert shown(ann.page) == alone_at(teacher)


def test_the_view_and_a_pause_outlast_a_restart(school):
    teacher, ann = started(school, students=1)
    move(school, teacher, [ann], span="0.5")
    class_id, expected = teacher.class_id, shown(ann.page)
    teacher.call("pause", is_paused=True)
    school.restart()

    ann = school.student(class_id, token=ann.token).ask("resume", query="")
    assert ann.parts["is_paused"]
    school.presenter(class_id).call("pause", is_paused=False)
    school.until(lambda: value_of(ann, "span"))
    assert shown(ann.page) == expected
    assert ann.parts["is_following"]


def test_the_presenters_own_pages_are_not_mirrored(school):
    teacher = school.presenter()
    ann = school.student(teacher.class_id)
    school.until(lambda: is_waiting(ann))
    for step_away in (
        lambda: teacher.ask("page", page="data"),
        lambda: teacher.ask("page", page="home"),
        lambda: teacher.call("step away", is_away=True),
    ):
        teacher.ask("link", query=LOCAL)
        school.until(lambda: not is_waiting(ann))
        step_away()
        school.until(lambda: is_waiting(ann))
    assert "table" not in ann.parts
    teacher.call("step away", is_away=False)
    school.until(lambda: not is_waiting(ann))


def test_a_control_breaks_away_from_the_state_that_the_student_sees(school):
    teacher, ann, bob = started(school)
    ann.is_awake = False
    move(school, teacher, [ann, bob], span="0.4")
    school.do(ann.confirm, ann.parts["mirrored"])
    move(school, teacher, [ann, bob], span="0.5")  # this one is still on its way to Ann's screen
    ann.ask("set", lab="local", name="degree", texts=["2"])
    assert shown(ann.page) == shown_alone("?v=2&lab=local&data=mcycle&span=0.4&degree=2")
    assert not ann.parts["is_following"]
    school.until(lambda: teacher.parts["attendance"] == {"present": 2, "following": 1})

    move(school, teacher, [bob], span="0.6")
    assert value_of(ann, "span") == "0.4"
    ann.is_awake = True
    ann.call("follow")
    school.until(lambda: value_of(ann, "span") == "0.6")
    assert shown(ann.page) == shown(bob.page)
    assert not ann.page.has_state


def test_a_tap_on_a_plot_breaks_away_too_and_a_zoom_does_not(school):
    _, ann = started(school, students=1)
    ann.ask("zoom", windows={"fit": [10, 20, None, None]})
    assert ann.parts["is_following"]
    ann.ask("tap", lab="local", name="fit", x=41.0, y=0.0)
    assert not ann.parts["is_following"]
    assert ann.page.page_state.session.lab.value("probe") == pytest.approx(41, abs=0.5)


def test_a_reload_keeps_a_students_own_view_until_the_presenter_recalls_them(school):
    teacher, ann = started(school, students=1)
    address = ann.ask("lab", key="density").parts["address"]["query"]
    again = school.student(teacher.class_id, token=ann.token).ask("resume", query=address)
    assert (again.parts["lab"], again.parts["is_following"]) == ("density", False)
    teacher.call("recall students")
    school.until(lambda: again.parts["lab"] == "local")
    assert again.parts["is_following"]


def test_a_students_own_file_outlasts_following_and_a_reload(school):
    teacher, ann = started(school, students=1)
    content = b"a,b\n" + b"".join(b"%d,%d\n" % (k, k * k % 17) for k in range(40))
    ann.ask("file", name="mine.csv", size=len(content), offset=0, bytes=content)
    ((fingerprint, text),) = ann.parts["tables"]
    ann.call("follow")
    again = school.student(teacher.class_id, token=ann.token)
    again.ask("resume", query="", visit="", address="", tables=[text])
    for each in (ann, again):
        school.until(lambda each=each: each.parts.get("mirrored"))
        each.ask("set", lab="local", name="data", texts=[f"upload:{fingerprint}"])
        assert each.page.page_state.session.lab.table.rows == 40


def test_a_student_goes_on_following_if_the_server_is_full(school, monkeypatch):
    teacher, ann = started(school, students=1)
    monkeypatch.setattr(capacity, "most_visitors", lambda: 1)
    ann.ask("set", lab="local", name="span", texts=["0.9"])
    assert ann.parts["turned_down"][1] == NO_ROOM
    move(school, teacher, [ann], span="0.5")
    assert ann.parts["is_following"]


def test_a_paused_page_takes_no_input(school):
    teacher, ann, bob = started(school)
    bob.ask("set", lab="local", name="span", texts=["0.9"])
    with pytest.raises(Refused, match="Only the instructor"):
        ann.call("pause", is_paused=True)
    teacher.call("pause", is_paused=True)
    school.until(lambda: ann.parts["is_paused"] and bob.parts["is_paused"])
    for each in (ann, bob):
        each.ask("set", lab="local", name="span", texts=["0.1"]).ask("link", query="?lab=pca")
        with pytest.raises(Refused, match="paused"):
            each.call("follow")
    assert [value_of(each, "span") for each in (ann, bob)] == ["0.3", "0.9"]

    move(school, teacher, [], span="0.5")
    teacher.call("pause", is_paused=False)
    school.until(lambda: value_of(ann, "span") == "0.5" and not bob.parts["is_paused"])
    assert value_of(bob.ask("set", lab="local", name="span", texts=["0.1"]), "span") == "0.1"


def test_a_lessons_answer_reaches_no_phone_before_the_presenter_reveals_it(school):
    steps = Page("?lesson=kernels").screen.parts["lesson"]["steps"]
    first, later = [f"kernels.{k}" for k, step in enumerate(steps, 1) if step["kind"] == "ask"][:2]
    teacher, ann, bob = started(school, f"?v=2&lesson={first}")
    assert shown(ann.page) == alone_at(teacher)
    ann.ask("choose", index=0)
    assert ann.parts["is_following"]
    assert ann.parts["turned_down"][1] == WITHHELD
    for place in (later, first):
        bob.ask("lesson", place=place).ask("choose", index=0).ask("solution")
        bob.ask("link", query=f"?v=2&lesson={place}&answer=1")
    for each in (ann, bob):
        assert each.parts["lesson"]["is_open"]
        assert not [text for text in each.messages if '"explanation":[[' in text]

    teacher.ask("choose", index=0)
    school.until(lambda: ann.parts["lesson"]["explanation"])
    assert shown(ann.page) == alone_at(teacher)
    bob.call("follow")
    school.until(lambda: bob.parts["lesson"]["explanation"])
    bob.ask("lesson", place=first)  # this resets the step
    assert bob.ask("choose", index=0).parts["lesson"]["explanation"]


def test_no_student_gets_further_in_a_lesson_than_the_presenter(school):
    teacher, ann, bob = started(school, "?v=2&lesson=kernels.2")
    bob.ask("lesson", place="kernels.1")
    for each, index in ((ann, 1), (bob, 0)):
        for place in ("kernels.3", "Kernels.recap"):
            each.ask("lesson", place=place).ask("link", query=f"?lesson={place}")
        assert each.parts["turned_down"][1] == NOT_REACHED
        assert each.parts["lesson"]["index"] == index
    reloaded = school.student(teacher.class_id).ask("resume", query="?lesson=kernels.recap")
    for each in (ann, bob, reloaded):
        assert '"recap":' not in "".join(each.messages)
    assert ann.parts["is_following"] and reloaded.parts["is_following"]
    assert bob.ask("lesson", place="bandwidth.recap").parts["lesson"]["recap"]

    teacher.ask("lesson", place="kernels.recap")
    school.until(lambda: ann.parts["lesson"].get("recap"))
    assert ann.ask("lesson", place="kernels.3").parts["lesson"]["index"] == 2


def test_each_student_sees_their_own_sample_and_the_presenter_sees_those_present(school, rendered):
    teacher, *students = started(school, "?v=2&lab=density&show=class", students=3)
    school.until(lambda: "seats=1-3" in teacher.parts["address"]["query"])
    rendered.clear()
    move(school, teacher, students, bandwidth="0.4")
    assert len(rendered) == 3
    link = teacher.page.page_state.query
    for each in students:
        assert shown(each.page) == shown_alone(student_link(link, each.seat))
    assert shown(students[0].page) != shown(students[2].page)

    students[2].close()
    school.until(lambda: "seats=1-2" in teacher.parts["address"]["query"])
    teacher.call("end class", id=teacher.class_id)
    school.until(lambda: "seats=" not in teacher.parts["address"]["query"])


def test_the_students_of_a_killed_worker_stop_being_counted(school, monkeypatch):
    monkeypatch.setattr(attendance, "_RENEWAL_SECONDS", 0.05)
    teacher, _ = started(school, students=1)
    school.write(records.report_attendance, teacher.class_id, "killed", [1, 7], [7], 600)
    school.until(lambda: teacher.parts["attendance"] == {"present": 2, "following": 2})
    school.write(records.report_attendance, teacher.class_id, "killed", [1, 7], [7], 0.1)
    school.until(lambda: teacher.parts["attendance"] == {"present": 1, "following": 1})


def test_a_covered_page_gets_no_view_until_it_is_uncovered(school):
    teacher, ann, bob, eve = started(school, students=3)
    bob.ask("set", lab="local", name="span", texts=["0.9"])
    for each in (ann, bob):
        cover = each.visitor.live.feature(Following).cover
        school.do(cover, each.visitor, RenderedView({"reading": "Covered"}))
        each.ask("set", lab="local", name="span", texts=["0.1"])
    move(school, teacher, [eve], span="0.5")
    assert ann.parts["reading"] == bob.parts["reading"] == "Covered"
    for each in (ann, bob):
        school.do(each.visitor.live.feature(Following).uncover, each.visitor)
    school.until(lambda: "Covered" not in (ann.parts["reading"], bob.parts["reading"]))
    assert [value_of(each, "span") for each in (ann, bob)] == ["0.5", "0.9"]


def test_a_covered_page_gets_no_view_ahead_of_its_slider(school, monkeypatch):
    offered = []
    monkeypatch.setattr(work_ahead, "LONGEST_SECONDS", 600)
    monkeypatch.setattr(work_ahead, "_LONGEST_OTHER_STEP_SECONDS", 600)
    monkeypatch.setattr(work_ahead.spare_time, "offer", lambda *work: offered.append(work))
    _, ann = started(school, students=1)
    ann.ask("set", lab="local", name="span", texts=["0.9"])
    ahead = {"ticket": 1, "lab": "local", "name": "span", "text": "0.8"}
    school.do(ann.page.ahead.receive, ahead)
    assert len(offered) == 1
    school.do(ann.visitor.live.feature(Following).cover, ann.visitor, RenderedView())
    school.do(ann.page.ahead.receive, ahead)
    assert len(offered) == 1 and '"has_view":false' in ann.messages[-1]


def test_students_keep_the_last_view_when_the_class_ends(school):
    teacher, ann = started(school, "?v=2&lesson=kernels.2", students=1)
    class_id = teacher.class_id
    teacher.call("pause", is_paused=True)
    school.until(lambda: ann.parts["is_paused"])
    teacher.call("end class", id=class_id)
    school.until(lambda: not ann.parts["membership"]["role"])
    assert not ann.parts["is_paused"]
    assert ann.parts["address"]["query"] == teacher.parts["address"]["query"]
    assert ann.ask("solution").parts["lesson"]["explanation"]
    assert school.read(records.presentation_of, class_id) == records.Presentation()


@pytest.mark.parametrize(
    ("entries", "is_frequent"),
    [
        ([["kind", "class"], ["action", "seen"], ["number", 7]], True),
        ([["kind", "class"], ["action", "follow"], ["ticket", 1]], False),
        ([["kind", "set"], ["id", 1]], True),
        ([["kind", "file"], ["id", 1]], False),
        ([["kind"], 3], False),
    ],
)
def test_only_a_frequent_request_skips_bokehs_handling(entries, is_frequent):
    values = [["model", {"id": "p1"}], ["data", {"type": "map", "entries": entries}]]
    content = {"events": [{"msg_data": {"values": {"type": "map", "entries": values}}}]}
    assert frequent_request_in(content) == (dict(entries) if is_frequent else None)
