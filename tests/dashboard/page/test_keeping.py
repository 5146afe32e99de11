"""No reload, link, Back or change of table loses a visitor's work, or gives it to another table."""

import io
import json
import random
import zlib
from base64 import b64encode

import numpy as np
import pandas as pd
import pytest

from helpers.tab import Tab
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.core.settings import Choice, Flag, Ranged, serialize
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page import opened_files


def frame(seed, names="abc"):
    values = np.random.default_rng(seed).uniform(1, 9, (40, len(names))).round(2)
    return pd.DataFrame(values, columns=list(names))


ONE, TWO = (frame(seed).to_csv(index=False).encode() for seed in (1, 2))
STEPS = {"blank": ("c = 99",), "where": ("a > 2",), "without": (3, 4)}


def prepared():
    return Tab("?lab=local").open("one.csv", ONE).prepare().set(x="b", bandwidth="2")


# Links.


def test_a_link_holds_the_settings_of_the_other_tabs():
    tab = Tab("?lab=factor&data=twofactor").set(method="ml", rotation="promax", show="adequacy")
    other = Tab(tab.ask("share", base="").page.page_state.shared_query).set(show="loadings")
    assert (other.lab.method, other.lab.rotation) == ("ml", "promax")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("lab=pca&show=scores&brush=1,2,0,1,0,1", "brush"),
        ("lab=local&show=robustness&moved=7&moved_to=4", "moved_to"),
        ("lab=neighbors&data=faithful&where=waiting>60", "where"),
    ],
)
def test_a_brush_a_dragged_point_and_a_filter_are_in_the_link_of_every_tab(query, name):
    lab = Tab(f"?{query}").lab
    for view in lab.settings()["show"].options.keys() - lab.closed_views():
        lab.apply({"show": [view]})
        fresh = type(lab)()
        assert fresh.apply(Link.of(to_query(lab)).fields) == []
        assert fresh.value(name) == lab.value(name) is not None


@pytest.mark.parametrize("key", LABS)
def test_after_any_changes_a_link_gives_every_setting_back(key):
    lab, draw = LABS[key](), random.Random(0)
    texts = [
        (name, serialize(value))
        for name, setting in lab.settings().items()
        if setting.section in ("main", "more", "views", "plot")
        for value in (
            setting.options
            if isinstance(setting, Choice | Flag)
            else [n for n in (0.4, 3, 5) if isinstance(setting, Ranged) and setting.accepts(n)]
        )
    ]
    for name, text in draw.choices(texts, k=25):
        lab.apply({name: [text]})
        fresh = LABS[key]()
        assert fresh.apply(Link.of(to_query(lab)).fields) == []
        names = lab.settings().keys() - {*lab._state.replaced(), "mixture"}
        assert {k: fresh.value(k) for k in names} == {k: lab.value(k) for k in names}


@pytest.mark.parametrize("field", ["utm_source=mail", "fbclid=Iw1", "gclid=1", "_ga=2", "mc_cid=3"])
def test_a_tracking_field_is_ignored(field):
    tab = Tab(f"?lab=density&data=faithful&{field}")
    assert tab.notes("problem") == [] and tab.address == Tab("?data=faithful").address
    assert Tab(f"?{field}").parts["display"]["page"] == "home"


def test_no_setting_is_taken_for_a_tracking_field_and_a_misspelt_one_is_still_named():
    for kind in LABS.values():
        assert list(Link.of("&".join(f"{k}=1" for k in kind.settings())).fields) == [
            *kind.settings()
        ]
    assert "no setting “bandwith”" in Tab("?lab=density&bandwith=2").notes("problem")[0]


# Reloads.


def test_a_reload_keeps_the_table_and_every_lab():
    tab = prepared()
    left = tab.address
    tab.ask("lab", key="pca").set(standardize="false")
    here = tab.address
    assert tab.reload().address == here and not tab.parts["refusal"]
    assert tab.ask("lab", key="local").address == left
    assert tab.reload().ask("lab", key="splines").lab.x == "b"


def test_a_reload_on_the_home_page_or_another_link_keeps_the_visit():
    tab = prepared()
    left = tab.address
    assert tab.ask("page", page="home").reload().address == ""
    assert tab.ask("lab", key="local").address == left
    tab.load("?lab=density&data=faithful").ask("lab", key="local")
    assert tab.set(data=tab.files["one.csv"]).address == left


def test_after_a_reload_a_labs_own_example_still_counts_as_chosen():
    tab = Tab("?lab=local").set(data="sim-lowrank").ask("lab", key="pca").reload()
    assert tab.ask("lab", key="density").lab.source.data == "sim-lowrank"


def test_a_table_too_large_for_the_tab_is_asked_for_and_then_found_as_it_was(monkeypatch):
    monkeypatch.setattr(opened_files, "_TAB_CHARACTERS", 100)
    tab = prepared()
    assert "too large for the browser tab" in tab.parts["states"]["data"]["about"]
    left = tab.address
    here = tab.ask("lab", key="pca").address
    assert "“one.csv”" in tab.reload().parts["refusal"]["message"]
    assert tab.open("one.csv", ONE).address == here
    assert tab.ask("lab", key="local").address == left


def test_a_pasted_table_is_kept_and_elsewhere_is_asked_for_as_a_paste():
    tab = Tab("?lab=local").open("pasted.txt", ONE).reload()
    assert tab.lab.source.opened_file.is_pasted and list(tab.files) == ["Pasted table"]
    message = Tab(tab.address).parts["refusal"]["message"]
    assert "Paste that table again" in message and "pasted.txt" not in message


def test_a_slider_step_sends_nothing_to_store():
    tab, sent = prepared(), []
    tab.page.screen._send_msg = sent.append
    tab.set(bandwidth="3")
    assert not {"visit", "tables", "specs"} & json.loads(sent[0]["news"]).keys()


def packed(content):
    about = {"version": 1, "name": "one.csv", "label": "one.csv", "is_pasted": False}
    return json.dumps(about | {"content": b64encode(content).decode()})


@pytest.mark.parametrize("text", ["", "{", "[1]", '{"version": 99}', packed(b"no zlib")])
def test_damaged_storage_is_passed_over(text, caplog):
    tab = prepared()
    tab.stored["visit"], tab.tables = text, dict.fromkeys(tab.tables, text)
    assert tab.reload().parts["refusal"]["wants_file"] and tab.lab.source.preparation == STEPS
    assert tab.notes("problem") == [] and caplog.text == ""


def test_a_stored_table_is_held_to_the_servers_limit(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_MAX_MB", "1")
    tab = Tab()
    tab.tables = {"large": packed(zlib.compress(b"a\n" + b"1\n" * 600_000))}
    assert tab.reload().page.page_state.session.files.labels == {}


# Preparation stays with its table.


@pytest.mark.parametrize("name", ["one.csv", "two.csv"])
@pytest.mark.parametrize("from_a_link", [False, True])
def test_preparation_reaches_no_other_table_unless_it_is_asked_for(name, from_a_link):
    tab = Tab(prepared().address) if from_a_link else prepared().reload()
    assert tab.open(name, TWO).lab.source.preparation == {} and tab.lab.table.rows == 40
    if from_a_link or name == "one.csv":
        assert "differs from the earlier “one.csv”" in tab.notes("notice")[0]
        steps = tab.ask("same preparation").lab.source.preparation
        assert steps == {"blank": STEPS["blank"], "where": STEPS["where"]} and tab.lab.x == "b"
    assert not any("differs" in note for note in tab.notes("notice"))
    assert tab.open("one.csv", ONE).lab.source.preparation == STEPS


def test_an_old_link_gives_its_preparation_only_to_the_first_file_of_its_name():
    tab = Tab("?v=1&lab=local&data=upload&file=one.csv&without=3-4")
    assert tab.open("two.csv", TWO).lab.source.without is None
    assert tab.open("one.csv", ONE).lab.source.without == (3, 4)
    assert tab.open("one.csv", TWO + b"1,2,3\n").lab.source.without is None


def test_the_same_file_is_found_as_it_was_under_any_name():
    tab = prepared()
    left = tab.address
    assert tab.open("one.csv", ONE).address == left
    assert tab.open("copy.csv", ONE).reload().address == left.replace("one.csv", "copy.csv")


def test_a_look_at_a_bundled_table_loses_nothing_of_either():
    tab = prepared()
    left = tab.address
    assert tab.set(data="faithful").lab.source.preparation == {}
    tab.set(where="waiting>60").ask("lab", key="density").reload()
    assert tab.set(data=tab.files["one.csv"]).lab.source.preparation == STEPS
    assert tab.ask("lab", key="local").address == left
    assert tab.set(data="faithful").lab.source.where == ("waiting > 60",)


def test_a_lesson_or_another_table_does_not_change_the_analysis_of_a_file():
    tab = prepared().set(degree="2")
    left, mine = tab.address, tab.files["one.csv"]
    assert tab.ask("lesson", place="local.1").lab.degree != 2
    assert tab.ask("lesson", place="").set(data=mine).address == left
    assert tab.open("two.csv", TWO).lab.degree == 2  # a new table starts with the method in use
    assert tab.set(degree="0").reload().set(data=mine).address == left


def test_an_order_of_answers_can_be_corrected_and_taken_back():
    table = frame(1).assign(smoke=np.resize(["Heavy", "Light", "Nil"], 40))
    tab = Tab("?lab=local&page=data").open("f.csv", table.to_csv(index=False).encode())
    for order in ("Heavy|Light|Nil", "Nil|Light|Heavy"):
        assert tab.ask("add", name="ordinal", texts=[order]).lab.source.ordinal == (order,)
        assert tab.parts["table"]["heads"][-1]["answers"] == order.split("|")
    assert tab.lab.table.column("smoke").values[:3].tolist() == [3, 2, 1]
    tab.ask("add", name="as_text", texts=["smoke"])
    assert tab.notes("problem") == [] and tab.lab.source.preparation == {"as_text": ("smoke",)}


def test_the_dates_in_a_column_are_all_written_to_the_same_unit():
    content = b"time,day\n2025-06-01 00:00,2025-06-01\n2025-06-01 00:30,\n,2025-06-03\n"
    table = Tab("?page=data").open("f.csv", content).parts["table"]
    assert table["cells"] == [
        ["2025-06-01 00:00", "2025-06-01 00:30", ""],
        ["2025-06-01", "", "2025-06-03"],
    ]
    assert table["heads"][1]["ends"] == ["2025-06-01", "2025-06-03"]


def workbook(**sheets):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name, seed in sheets.items():
            frame(seed).to_excel(writer, sheet_name=name, index=False)
    return book.getvalue()


def test_an_edited_workbook_opens_on_the_sheet_whose_preparation_it_is_offered():
    tab = Tab("?lab=local").open("book.xlsx", workbook(May=1, June=2))
    tab.set(sheet="June", where="a>2").open("book.xlsx", workbook(May=1, June=3))
    tab.ask("same preparation")
    np.testing.assert_array_equal(tab.lab.table.column("b").values, frame(3).query("a > 2").b)
    assert tab.open("book.xlsx", workbook(July=4)).lab.source.given.rows == 40


def test_each_sheet_has_its_own_preparation():
    tab = Tab("?lab=local").open("book.xlsx", workbook(May=1, June=2)).prepare().set(x="b")
    assert tab.set(sheet="June").lab.source.preparation == {}
    tab.set(without="9").ask("lab", key="splines").reload()
    assert (tab.set(sheet="May").lab.source.preparation, tab.lab.x) == (STEPS, "b")
    assert tab.set(sheet="June").lab.source.preparation == {"without": (9,)}
    assert tab.ask("set", lab="splines", name="sheet", texts=["July"]).notes("problem")
    assert tab.lab.source.sheet == "June"


def test_after_a_stray_paste_the_menu_and_back_both_return_to_the_earlier_table():
    tab = Tab("?lab=local").open("pasted.txt", ONE).prepare()
    left = tab.address
    stray = tab.open("pasted.txt", b"n\n1\n2\n4\n").reload().address
    assert "needs two columns" in tab.parts["refusal"]["message"]
    assert list(tab.files) == ["Pasted table", "Pasted table (2)"]
    assert tab.set(data=tab.files["Pasted table"]).address == left
    assert tab.ask("link", query=stray).lab.table.rows == 3
    assert tab.ask("link", query=left).lab.source.given.rows == 40


def test_only_the_latest_files_are_kept():
    tab = Tab("?lab=density&page=data")
    for k in range(opened_files.MOST_FILES + 1):
        tab.open(f"{k}.csv", ONE + b"%d,1,1\n" % k)
    assert len(tab.files) == len(tab.tables) == opened_files.MOST_FILES and "0.csv" not in tab.files


# Lessons.


@pytest.mark.parametrize(
    ("place", "request_"),
    [("kernels.2", {"kind": "choose", "index": 0}), ("kernels.5", {"kind": "solution"})],
)
def test_an_answered_step_comes_back_answered(place, request_):
    def shown(tab):
        return tab.parts["lesson"], tab.address

    tab = Tab(f"?lesson={place}")
    unanswered, answered = shown(tab), shown(tab.ask(**request_))
    assert unanswered[0]["is_open"] and not answered[0]["is_open"]
    assert shown(Tab(tab.page.page_state.shared_query)) == shown(tab.reload()) == answered
    assert shown(tab.ask("lesson", place="kernels.3").ask("link", query=answered[1])) == answered
    assert (
        shown(tab.ask("lesson", place="kernels.3").reload().ask("lesson", place=place)) == answered
    )
    assert shown(tab.ask("lesson", place=place)) == unanswered  # Reset step


def test_an_answer_that_does_not_fit_leaves_the_step_open():
    for answer in ("9", "0", "met", "written", "x"):
        assert Tab(f"?lesson=kernels.2&answer={answer}").parts["lesson"]["is_open"]


def test_a_question_that_a_presenter_revealed_marks_only_its_right_choice():
    lesson = Tab("?lesson=kernels.2&answer=shown").parts["lesson"]
    assert not lesson["is_open"]
    assert [mark for _, mark in lesson["choices"] if mark] == ["right"]


# A pinned curve.


def test_the_offline_page_and_the_drawn_csv_have_the_pinned_curve(tmp_path, capsys):
    tab = Tab("?lab=smoothing-spline&data=mcycle&df=4")
    pinned = tab.lab.get("curve").y
    tab.ask("pin").set(df="12").ask("export", names=["view.html", "drawn_fit.csv"])
    html, csv = tab.saved.values()
    assert b"fit/Pinned" in html and b"Pinned result, with" in html
    drawn = pd.read_csv(io.BytesIO(csv)).query("Curve == 'Pinned'")
    np.testing.assert_allclose(drawn.iloc[:, 2].dropna(), pinned)
    assert main(["run", tab.address, "--out", str(tmp_path)]) == 0
    assert (tmp_path / "drawn_fit.csv").read_bytes() == csv


def test_a_pin_holds_the_settings_of_the_other_tabs():
    tab = Tab("?lab=factor&data=twofactor&method=ml&show=adequacy").ask("pin").set(show="loadings")
    assert "method" not in tab.page.page_state.pinned_result.differences(tab.lab)


@pytest.mark.parametrize("where", ["factor", "pca"])
def test_a_change_of_type_keeps_the_settings_of_an_analysis_that_it_does_not_concern(where):
    content = frame(1, "abcdefgh").assign(site=np.resize([1, 2], 40)).to_csv(index=False).encode()
    tab = Tab("?lab=factor").open("f.csv", content).set(factors="3", rotation="varimax")
    tab.ask("lab", key=where).ask("add", name="as_text", texts=["site"]).ask("lab", key="factor")
    assert "site" in tab.lab.table.texts
    assert (tab.lab.factors, tab.lab.rotation) == (3, "varimax")


def test_a_change_of_type_resets_a_setting_in_the_units_of_that_column():
    table = frame(1, "y").assign(x=np.arange(1980, 2020))
    tab = Tab("?lab=local").open("f.csv", table.to_csv(index=False).encode())
    tab.set(x="x", y="y").set(bandwidth="4").ask("add", name="as_date", texts=["x"])
    assert tab.lab.table.column("x").is_date and tab.lab.value("bandwidth") != 4
