"""`smoothlab build`: what it says, and what it may do to the instructor's folder."""

import json
import re
import shutil
from pathlib import Path

import pytest

from helpers.static_site import COURSE, contents_of
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.static_site import building, folder
from smoothlab.dashboard.static_site.files import FOLDER, write_script
from smoothlab.dashboard.static_site.folder import PAGE, RECORD, publish
from smoothlab.datasets import course
from smoothlab.engine import Refusal

KEPT = Path(__file__).parents[2] / "kept" / "site"
STEP = "version: 2\ntitle: Own\n\n## One\nlink: ?v=2&lab=pca&data=usarrests\n"


@pytest.fixture(autouse=True)
def no_course_is_left(monkeypatch):
    monkeypatch.setenv(course.VARIABLE, "")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def build(tmp_path, out, capsys):
    def run(lesson, *options):
        (own := tmp_path / "course").mkdir(exist_ok=True)
        (own / "own.lesson").write_text(lesson, "utf-8")
        status = main(["build", str(own), "--out", str(out), "--workers", "1", *options])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def put(tmp_path_factory, out):
    """Publish a tiny site whose page names its scripts."""

    def run(*scripts):
        files = tmp_path_factory.mktemp("files")
        publish(" ".join(write_script(files, script) for script in scripts), files, out)

    return run


def scripts_shown(out):
    return [(out / FOLDER / name).read_text() for name in (out / PAGE).read_text().split()]


def test_a_build_shows_its_progress_its_size_and_what_becomes_public(build, out):
    status, said, errors = build(STEP + "controls: components\nLook.")
    site = {name: content for name, content in contents_of(out).items() if name != RECORD}
    assert (status, errors) == (0, "")
    assert said.index("answers and the course’s tables become public") < said.index("%")
    assert "Computing positions: 4 of 4 (100%)" in said
    assert f"{len(site)} files and takes {sum(map(len, site.values())) / 1e6:.1f} MB" in said
    page = site[PAGE].decode()
    assert re.findall(r'data-lesson="(.*?)"', page) == ["own"]
    assert "?lab=" not in page and not re.search(r'(src|href)="(/|https?:)', page)


def test_a_build_names_each_control_that_a_step_asks_for_in_vain(build):
    status, said, _ = build(STEP + "controls: components data\nLook.")
    assert status == 0 and said.count("leaves out") == 1
    assert "The step own.1 names the control “data”, which the site leaves out." in said


def test_a_rebuild_changes_only_the_files_whose_content_changed(build, out):
    build(STEP + "controls: components\nLook.")
    before = contents_of(out)
    build(STEP + "controls: components\nLook.")
    assert contents_of(out) == before
    build(STEP + "controls: components\nLook again.")
    after = contents_of(out)
    assert {name for name in after if before.get(name, after[name]) != after[name]} == {
        PAGE,
        RECORD,
    }
    assert len(after) == len(before) and len(after.keys() - before.keys()) == 2


def test_an_unfit_step_stops_the_build_before_any_position(build, out):
    link = "\n## Two\nlink: ?v=2&lab=local&data=sim-sine&method=kernel\n"
    status, said, errors = build(
        f"{STEP}Look.{link}controls: bandwidth kernel degree n noise\nSee."
    )
    assert status == 2 and "Computing" not in said and not out.exists()
    assert "own.lesson:7: Step 2, “Two”, has" in errors and "Name one or two controls" in errors


def test_a_mistake_in_a_lesson_or_an_option_is_refused(build, out):
    assert "own.lesson:6:" in build(STEP + "It is {nothing}.")[2]
    assert "There is no lesson “other”" in build(STEP + "Look.", "--lesson", "other")[2]
    assert "--workers" in build(STEP + "Look.", "--workers", "0")[2]
    assert not out.exists()
    out.write_text("mine")
    assert "is a file" in build(STEP + "Look.")[2] and out.read_text() == "mine"


def test_built_in_lessons_can_join_a_course(monkeypatch, out):
    def names(*words):
        chosen = []

        def note(lessons, *_):
            chosen.extend(lesson.name for lesson, _ in lessons)
            return building.Built(0, 0, 0, 0)

        monkeypatch.setattr(building, "build_site", note)
        assert main(["build", *map(str, words), "--out", str(out)]) == 0
        return chosen

    built_in = names()
    assert built_in[0] == "kernels" and names(COURSE) == ["tour", "more"]
    assert names(COURSE, "--built-in") == ["tour", "more", *built_in]
    assert names(COURSE, "--lesson", "pca", "--lesson", "More") == ["more", "pca"]


def test_an_interrupted_build_leaves_the_earlier_site_whole(build, out, monkeypatch):
    build(STEP + "controls: components\nLook.")
    before = contents_of(out)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(building, "write_front", interrupt)
    assert build(STEP + "controls: components\nLook again.")[0] == 130
    assert contents_of(out) == before


def test_other_files_are_neither_changed_nor_removed(put, out):
    (out / FOLDER).mkdir(parents=True)
    mine = {"notes.pdf": b"1", f"{FOLDER}/{'a' * 20}.js": b"2", f"{FOLDER}/readme.txt": b"3"}
    for name, content in mine.items():
        (out / name).write_bytes(content)
    put("old", "same")
    put("new", "same")
    assert scripts_shown(out) == ["new", "same"]
    assert mine.items() <= contents_of(out).items() and len(contents_of(out)) == len(mine) + 4


@pytest.mark.parametrize("name", [PAGE, RECORD])
@pytest.mark.parametrize("was_built", [False, True])
def test_a_page_or_a_record_of_the_instructors_own_is_not_replaced(put, out, name, was_built):
    put("old") if was_built else out.mkdir()
    (out / name).write_text("mine")
    before = contents_of(out)
    with pytest.raises(Refusal, match=f"did not write “.*{name}”"):
        put("new")
    assert contents_of(out) == before


def test_a_record_cannot_lead_the_build_to_other_files(put, out):
    put("old")
    (out / "notes.pdf").write_text("mine")
    record = json.loads((out / RECORD).read_text())
    (out / RECORD).write_text(json.dumps(record | {"files": ["../notes.pdf", 3]}))
    put("new")
    assert (out / "notes.pdf").read_text() == "mine"
    (out / RECORD).write_text(json.dumps(record | {"smoothlab_site": 2}))
    with pytest.raises(Refusal, match="A later release"):
        put("newer")


def test_a_full_disk_leaves_the_earlier_site_whole_and_the_next_build_tidies_up(
    put, out, monkeypatch
):
    def copy_half(source, target):
        target.write_bytes(source.read_bytes()[:1])
        raise OSError(28, "No space left on device")

    put("old")
    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(folder.shutil, "copyfile", copy_half)
        put("new")
    assert scripts_shown(out) == ["old"]
    put("new")
    assert scripts_shown(out) == ["new"] and len(contents_of(out)) == 3


def test_a_site_of_version_1_can_be_replaced(put, out):
    shutil.copytree(KEPT, out)
    put("new")
    assert scripts_shown(out) == ["new"] and len(contents_of(out)) == 3
