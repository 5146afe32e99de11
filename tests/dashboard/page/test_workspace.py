"""A workspace is saved in one tab, and opened in another that knows nothing of it."""

import json
import pickle
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest

from helpers.printed import svg_has_colour, svg_texts
from helpers.tab import Tab
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.workspace import link_in
from smoothlab.dashboard.page.workspace_file import read_workspace
from smoothlab.datasets import RowSet, Source


def csv_of(rows, seed=0, columns="abcd"):
    random = np.random.default_rng(seed)
    values = random.normal(5, 1, (rows, 1)) + random.normal(size=(rows, len(columns)))
    frame = pd.DataFrame(values.round(2), columns=list(columns))
    return frame.assign(kind=np.resize(["x", "y"], rows)).to_csv(index=False).encode()


def saved(tab):
    tab.saved.clear()
    [(name, content)] = tab.ask("save", zoom="").saved.items()
    return name, content


def rewritten(content, change=lambda settings: None, table=None, method=ZIP_DEFLATED):
    """Return a workspace whose settings or table someone has edited with a ZIP program."""
    old = ZipFile(BytesIO(content))
    settings, (member,) = json.loads(old.read("workspace.json")), old.namelist()[1:]
    change(settings)
    with ZipFile(buffer := BytesIO(), "w", method) as new:
        new.writestr(member, table or old.read(member))
        new.writestr("workspace.json", json.dumps(settings))
    return buffer.getvalue()


@pytest.fixture
def tab():
    tab = Tab("?lab=local").open("study.csv", csv_of(60))
    tab.set(where="a>3", without="3-4", x="b", y="c", span="0.6").ask("pin").set(span="0.9")
    return tab.ask("lab", key="pca").set(standardize="false", selection="5-9,20")


def test_every_lab_comes_back_with_its_table_preparation_and_selection(tab):
    before = {key: report(tab.ask("lab", key=key).lab) for key in LABS}
    name, content = saved(tab.ask("lab", key="pca"))
    other = Tab().open(name, content)
    assert (name, other.address, other.notes("problem")) == ("study.smoothlab", tab.address, [])
    assert other.lab.source.selection == RowSet([5, 6, 7, 8, 9, 20])
    assert other.lab.table.rows < 58 and not other.lab.standardize
    other.reload()
    assert {key: report(other.ask("lab", key=key).lab) for key in LABS} == before
    assert other.ask("lab", key="local").lab.span == 0.9


def test_chosen_columns_go_to_a_lab_that_was_never_opened(tab):
    other = Tab().open(*saved(tab)).ask("lab", key="splines")
    assert (other.lab.x, other.lab.y) == ("b", "c")


def test_a_pinned_result_comes_back():
    tab = Tab("?lab=local&data=mcycle&span=0.2").ask("pin").set(span="0.5")
    name, content = saved(tab)
    assert (name, ZipFile(BytesIO(content)).namelist()) == ("mcycle.smoothlab", ["workspace.json"])
    assert "ghost=span%3D0.2" in Tab().open(name, content).address


def test_it_holds_the_file_unchanged_and_nothing_of_any_other(tab):
    tab.open("secret.csv", csv_of(30, 1, ["salary", "bonus"])).ask("lab", key="local")
    tab.set(where="salary>4").set(data=tab.files["study.csv"])
    archive = ZipFile(BytesIO(saved(tab)[1]))
    assert archive.namelist() == ["workspace.json", "table/study.csv"]
    assert archive.read("table/study.csv") == csv_of(60)
    assert not any(word in archive.read("workspace.json") for word in (b"secret", b"salary"))


def test_opening_replaces_the_work_on_its_table_and_keeps_the_work_on_others(tab):
    workspace = saved(tab)
    tab.open("other.csv", csv_of(30, 1)).set(without="7").set(data=tab.files["study.csv"])
    tab.ask("lab", key="local").set(span="0.3", x="d", where="a>4")
    later = tab.address
    assert tab.open(*workspace).lab.key == "pca"
    assert (tab.ask("lab", key="local").lab.span, tab.lab.x) == (0.9, "b")
    assert tab.set(data=tab.files["other.csv"]).lab.table.rows == 29
    assert tab.ask("link", query=later).lab.span == 0.3  # as after Back


def test_a_selection_that_is_too_long_for_the_address_comes_back():
    rows = RowSet(1 + np.flatnonzero(np.random.default_rng(0).random(40_000) < 0.5))
    tab = Tab("?lab=pca").open("large.csv", csv_of(40_000)).set(selection=str(rows))
    assert str(rows) not in tab.address
    other = Tab().open(*saved(tab))
    assert other.lab.source.selection == rows and other.address == tab.address
    assert other.reload().lab.source.selection == rows


def test_a_table_of_a_course_opens_without_the_course(tmp_path, monkeypatch):
    (tmp_path / "Yields.csv").write_bytes(csv_of(40))
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(tmp_path))
    tab = Tab("?lab=local&data=yields&x=c&span=0.5&without=2").ask("lab", key="pca")
    workspace = saved(tab)
    monkeypatch.delenv("SMOOTHLAB_COURSE")
    other = Tab().open(*workspace).ask("lab", key="local")
    assert (other.lab.x, other.lab.span, other.lab.table.rows) == ("c", 0.5, 39)


@pytest.mark.parametrize("name", ["../../x/<b>$y$&z=1.csv", "pasted.txt", "Größe 表.csv"])
def test_any_name_of_a_file_stays_text_and_stays_inside_the_archive(name):
    workspace = saved(Tab("?lab=pca").open(name, csv_of(20)))
    assert "/" not in workspace[0] and ZipFile(BytesIO(workspace[1])).namelist()[1].count("/") == 1
    file = Tab().open(*workspace).lab.source.opened_file
    assert (file.name, file.is_pasted) == (name, name == "pasted.txt")


def test_a_renamed_or_repacked_workspace_opens(tab):
    content = saved(tab)[1]
    assert Tab().open("study.zip", content).address == tab.address
    corrected = Tab().open("STUDY.SMOOTHLAB", rewritten(content, table=csv_of(70)))
    assert (corrected.lab.source.given.rows, corrected.lab.standardize) == (70, False)


DAMAGED = "cannot be opened as a Smoothlab workspace"
FAULTS = {
    "cut short": (lambda content: content[:-40], DAMAGED),
    "altered": (lambda content: content[:-300] + b"x" + content[-299:], DAMAGED),
    "a pickle": (lambda content: pickle.dumps(print), DAMAGED),
    "a table": (lambda content: csv_of(9), DAMAGED),
    "another method": (lambda content: rewritten(content, method=ZIP_BZIP2), DAMAGED),
    "no links": (lambda content: rewritten(content, lambda s: s.update(links=[1])), DAMAGED),
    "many links": (lambda file: rewritten(file, lambda s: s.update(links=[""] * 201)), DAMAGED),
    "no table": (lambda content: rewritten(content, lambda s: s["table"].update(name="")), DAMAGED),
    "later": (lambda content: rewritten(content, lambda s: s.update(version=2)), "version 2"),
    "later links": (
        lambda content: rewritten(content, lambda s: s.update(address="?v=99")),
        "newer release",
    ),
    "too large": (lambda content: rewritten(content, table=b"1\n" * 600_000), "limit of 1 MB"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_workspace_that_cannot_be_opened_says_why_and_changes_nothing(tab, fault, monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_MAX_MB", "1")
    (spoil, cause), (name, content) = FAULTS[fault], saved(tab)
    before = tab.set(components="3").address, tab.parts["visit"]
    [problem] = tab.open(name, spoil(content)).notes("problem")
    assert cause in problem and (tab.address, tab.parts["visit"]) == before


def test_a_view_that_awaits_its_file_cannot_be_saved():
    tab = Tab("?lab=pca&data=upload&file=mine.csv").ask("save", zoom="")
    assert tab.saved == {} and "open your file before" in tab.notes("problem")[0]


def test_the_command_opens_a_new_tab_on_its_workspace_and_leaves_a_used_tab_as_it_is(tab):
    workspace = read_workspace(Source(*saved(tab)))
    new = Tab(opening=workspace)
    assert new.address == tab.address and report(new.lab) == report(tab.lab)
    new.set(components="3").ask("page", page="home").reload()
    assert new.ask("lab", key="pca").lab.components == 3


def test_run_repeats_any_lab_of_a_workspace(tab, tmp_path, capsys):
    (path := tmp_path / "study.smoothlab").write_bytes(saved(tab)[1])
    for key in ("pca", "local"):
        assert main(["run", key, "--data", str(path)]) == 0
        assert json.loads(capsys.readouterr().out) == report(tab.ask("lab", key=key).lab)
    assert main(["run", "local", "span=0.5", "--data", str(path)]) == 0
    assert json.loads(capsys.readouterr().out) == report(tab.set(span="0.5").lab)
    path.write_bytes(b"")
    assert main([str(path)]) == 2 and DAMAGED in capsys.readouterr().err


def test_a_workspace_has_only_its_own_tables_figure_edits_and_run_draws_them(tmp_path):
    tab = Tab("?lab=density&data=faithful&show=kernels")
    other = tab.ask("export", names=[]).parts["exports"]["figures"][0]["key"]
    tab.open("study.csv", csv_of(60))
    own = tab.ask("export", names=[]).parts["exports"]["figures"][0]
    figures = {other: {"title": "Secret"}, own["key"]: {"title": "Mine", "width": [1]}}
    tab.ask("save", zoom="", figure_edits={"shared": {"grey": True}, "figures": figures})
    (path := tmp_path / "study.smoothlab").write_bytes(tab.saved[path.name])
    assert read_workspace(Source.at(path)).figure_edits.figures == {own["key"]: {"title": "Mine"}}
    assert main(["run", "density", "--data", str(path), "--out", str(tmp_path)]) == 0
    svg = (tmp_path / f"{own['name']}.svg").read_bytes()
    assert "Mine" in svg_texts(svg) and not svg_has_colour(svg)


def test_run_takes_a_selection_that_is_longer_than_a_link():
    rows = str(RowSet(1 + np.flatnonzero(np.random.default_rng(0).random(1_500_000) < 0.5)))
    workspace = read_workspace(
        Source(*saved(Tab("?lab=density&data=faithful").set(selection=rows)))
    )
    assert link_in(workspace, "density").fields["selection"] == [rows]
