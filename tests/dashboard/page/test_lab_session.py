"""What a visitor's choices do to each other, and what goes with them from lab to lab."""

import gc
import weakref

import numpy as np
import pytest

from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.page.lab_session import LabSession
from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.page.selection import Selecting
from smoothlab.dashboard.page.upload import Upload, uploaded
from smoothlab.datasets import Limits, Source
from smoothlab.engine import Refusal

FILE = b"a,b,c\n" + b"".join(
    b"%d,%d,%d\n" % (i * 7 % 31, i * i % 29, i * 5 % 23) for i in range(30)
)


def at(link):
    session = LabSession()
    assert session.open_link(Link.of(link)) == []
    return session


def change(session, **texts):
    return session.change({name: [text] for name, text in texts.items()})


def test_each_lab_opens_on_its_own_example_until_data_are_chosen():
    session = at("")
    change(session, seed="4")
    session.switch_to("pca")
    assert session.lab.source.data == "sim-lowrank"
    change(session, data="penguins")
    for key in ("density", "factor", "local"):
        session.switch_to(key)
        assert session.lab.source.data == "penguins"


def test_a_chosen_sample_stays_whole():
    session = at("lab=local&data=sim-x2cos&n=77&noise=1.5&seed=9")
    session.switch_to("splines")
    assert [session.lab.value(name) for name in ("data", "n", "noise", "seed")] == [
        "sim-x2cos",
        77,
        1.5,
        9,
    ]


def test_chosen_columns_stay_and_never_collide():
    session = at("lab=density&data=airquality&x=Wind")
    for key in ("pca", "local", "splines"):
        assert session.switch_to(key) == []
    assert (session.lab.x, session.lab.y) == ("Wind", "Ozone")
    change(session, data="mcycle")
    assert session.switch_to("density") == [] and session.lab.x == "times"


def test_choosing_the_other_axis_column_swaps_the_two():
    session = at("lab=local&data=airquality&x=Wind&probe=3")
    change(session, y="Wind")
    assert (session.lab.x, session.lab.y) == ("Ozone", "Wind") and session.lab.probe != 3
    session.switch_to("splines")
    assert (session.lab.x, session.lab.y) == ("Ozone", "Wind")


def test_a_look_at_the_density_of_y_leaves_the_regression_alone():
    session = at("lab=local&data=airquality&y=Wind")
    session.switch_to("density")
    change(session, x="Wind")
    session.switch_to("local")
    assert (session.lab.x, session.lab.y) == ("Temp", "Wind")


def test_labs_with_the_same_example_share_its_sample():
    session = at("lab=local")
    change(session, n="500", noise="1")
    session.switch_to("splines")
    assert (session.lab.source.n, session.lab.source.noise) == (500, 1)


def test_the_first_step_after_a_bare_link_keeps_the_model():
    session = at("?lab=local")
    model = session.lab.get("model")
    change(session, span="0.3")
    assert session.lab.get("model") is model


def test_after_going_back_to_an_example_no_lab_keeps_the_data_chosen_since():
    session = at("lab=local&data=mcycle")
    session.open_link(Link.of("?lab=splines&data=sim-sine"))
    session.switch_to("local")
    assert session.lab.source.data == "sim-sine"


@pytest.mark.parametrize(
    "link", ["rotation=varimax&factors=2", "rotation=quartimax", "rotation=none"]
)
def test_nothing_flips_when_the_hand_takes_over_a_rotation(link):
    page = Page(f"?lab=factor&data=bfi&show=turn&{link}")
    before = page.page_state.session.lab.get("loadings").matrix
    page.receive({"id": 1, "kind": "set", "lab": "factor", "name": "angle", "texts": ["1"]})
    assert 0 < abs(page.page_state.session.lab.get("loadings").matrix - before).max() < 0.02


def test_a_lab_is_found_as_it_was_left():
    session = at("lab=density&data=faithful&bandwidth=0.5&kernel=uniform")
    link = to_query(session.lab)
    session.switch_to("pca")
    session.switch_to("density")
    assert to_query(session.lab) == link


def test_settings_in_the_datas_units_reset_with_the_column_but_not_with_the_sample():
    session = at("lab=density&bandwidth=0.5&kernel=uniform")
    change(session, seed="2", n="50")
    assert session.lab.bandwidth == 0.5
    change(session, data="faithful")
    assert (session.lab.bandwidth, session.lab.kernel) == ("sheather-jones", "uniform")


def test_counts_come_down_to_what_fewer_columns_allow_and_go_back_up():
    session = at("lab=pca&components=6&up=5")
    session.change({"columns": ["v1", "v2", "v3"]})
    assert (session.lab.components, session.lab.up) == (3, 3)
    for count in (0, 2, 9):
        session.change({"columns": ["", *(f"v{j + 1}" for j in range(count))]})
    assert (session.lab.components, session.lab.up) == (6, 5)


def test_an_unknown_lab_keeps_the_data():
    session = LabSession()
    [problem] = session.open_link(Link.of("?lab=nope&data=faithful&span=1"))
    assert "no lab “nope”" in problem and session.lab.source.data == "faithful"


def test_a_new_file_gets_new_columns_and_frees_the_old_ones_table():
    session = at("lab=local&degree=2")
    session.take_upload(uploaded("one.csv", FILE, is_pasted=False))
    change(session, x="b")
    session.lab.view()
    session.switch_to("pca")
    first = weakref.ref(session.lab.table)
    session.switch_to("local")
    assert session.take_upload(Source("two.csv", FILE.replace(b"a,b,c", b"p,q,r"))) == []
    gc.collect()
    assert (session.lab.x, session.lab.y, session.lab.degree, first()) == ("p", "r", 2, None)


def test_a_link_waiting_for_its_file_names_a_column_that_the_file_lacks():
    session = at("lab=local&data=upload&x=b&y=gone&span=0.5")
    [problem] = session.take_upload(Source("f.csv", FILE))
    assert "no column “gone”" in problem
    assert (session.lab.x, session.lab.y, session.lab.span) == ("b", "c", 0.5)
    assert session.take_upload(Source("right.csv", FILE.replace(b"a,b,c", b"gone,b,c"))) == []
    assert (session.lab.x, session.lab.y, session.lab.span) == ("b", "gone", 0.5)


def test_a_wrong_file_takes_nothing_from_a_link_that_waits():
    session = at("lab=local&data=upload&file=a.csv&x=b&y=a&where=a>2&decimal=comma")
    session.take_upload(Source("b.csv", b"p,q\n2.037,1\n1.500,2\n3.250,4\n"))
    assert session.lab.source.given.column("p").values[0] == 2.037
    assert session.take_upload(Source("a.csv", FILE)) == []
    assert (session.lab.x, session.lab.y, session.lab.source.where) == ("b", "a", ("a > 2",))


def send_file(page, content):
    piece = {"name": "f.csv", "size": len(content), "offset": 0, "bytes": content}
    page.receive({"id": 1, "kind": "file", **piece})
    return " ".join(text for tone, text, _ in page.screen.parts["notes"] if tone == "problem")


def test_a_table_counts_against_the_memory_once_its_question_is_answered(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_MAX_HELD_MB", "1")
    page = Page("?lab=density")
    for _ in range(4):
        assert "no column of numbers" in send_file(page, b"word\n" * 70_000)
    assert not send_file(page, b"k,a,b\n" + b"p,1,2\nq,2,5\n" * 10_000 + b"Total,30000,70000\n")
    [problem] = change(page.page_state.session, totals="drop")
    assert "no memory left" in problem


def test_a_link_that_is_refused_keeps_its_address_and_few_problems_are_told():
    assert Page("?v=99&lab=pca").screen.parts["address"]["query"] == "?v=99&lab=pca"
    notes = Page("?lab=local&span=7&lesson=none.1").screen.parts["notes"]
    assert [tone for tone, *_ in notes].count("problem") == 2
    assert len(Page("?" + "&".join(f"n{k}=1" for k in range(500))).screen.parts["notes"]) < 25


def test_an_upload_is_checked_on_the_server():
    upload, piece = Upload(), {"name": "f.csv", "size": len(FILE), "offset": 0, "bytes": FILE[:50]}
    with pytest.raises(Refusal, match="larger than the limit"):
        upload.add(piece | {"size": Limits().bytes + 1})
    with pytest.raises(Refusal, match="did not arrive completely"):
        upload.add(piece | {"offset": 50})
    with pytest.raises(Refusal, match="did not arrive completely"):
        upload.add(piece | {"size": -1})
    assert upload.add(piece) is None
    assert upload.add(piece | {"offset": 50, "bytes": FILE[50:]}).content == FILE


def test_a_request_for_the_lab_just_left_is_answered_and_ignored():
    page = Page("?lab=splines")
    page.receive({"id": 7, "kind": "set", "lab": "local", "name": "degree", "texts": ["1"]})
    assert (page.screen.parts["answered"], page.page_state.session.lab.degree) == (7, 3)


def test_a_file_that_cannot_be_read_changes_nothing():
    session = at("lab=local")
    session.take_upload(Source("good.csv", FILE))
    change(session, x="b", where="a > 3")
    link = to_query(session.lab)
    with pytest.raises(Refusal, match="no column of numbers"):
        session.take_upload(Source("bad.csv", b"a,b\nx,y\n"))
    assert to_query(session.lab) == link and session.lab.view()


def test_a_column_stays_chosen_through_its_logarithm_and_a_filter():
    session = at("lab=local&data=airquality&x=Wind&bandwidth=3")
    session.add_steps("where", ["Month > 5"])
    assert (session.lab.x, session.lab.bandwidth) == ("Wind", 3)
    session.add_steps("log", ["Wind"])
    assert (session.lab.x, session.lab.bandwidth) == ("log(Wind)", "auto")
    assert session.switch_to("splines") == [] and session.lab.x == "log(Wind)"
    session.remove_step("log", "Wind")
    session.remove_step("where", "Month > 5")
    assert session.switch_to("local") == [] and (session.lab.x, session.lab.table.rows) == (
        "Wind",
        153,
    )


def test_rows_keep_their_numbers_when_others_are_left_out():
    session = at("lab=pca&data=usarrests&show=scores&without=1-3&brush=1,2,2.5,9,-9,9")
    before = session.lab.table.row_names(session.lab.get("picked").nonzero()[0])
    Selecting(session).as_step("without", "")
    assert "Florida" in before
    assert (
        session.lab.source.given.row_names(np.array(session.lab.source.without[3:]) - 1) == before
    )
    assert session.lab.brush is None and session.lab.rows().used == 47 - len(before)


def test_a_visitors_file_is_freed_with_their_page():
    page = Page("?lab=local")
    piece = {"kind": "file", "name": "f.csv", "size": len(FILE), "offset": 0, "bytes": FILE}
    for request in (
        piece,
        {"kind": "export", "names": ["rows.csv"]},
        {"kind": "page", "page": "data"},
    ):
        page.receive(request | {"id": 1})
    held = [
        weakref.ref(page.page_state.session.lab.source.upload),
        weakref.ref(page.page_state.session.lab.table),
    ]
    page.close()
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_a_link_that_waits_for_its_file_keeps_its_preparation_through_a_change():
    session = at("lab=local&data=upload&file=f.csv&x=b&y=a&where=a>1&without=5")
    change(session, span="0.5")
    assert session.take_upload(Source("f.csv", FILE)) == []
    assert (session.lab.x, session.lab.y, session.lab.span, session.lab.table.rows) == (
        "b",
        "a",
        0.5,
        27,
    )
