"""What a browser tab stored before the server was upgraded, and links that hold an answer."""

import json
from pathlib import Path

from smoothlab.dashboard.page.page_state import PageState
from smoothlab.dashboard.page.tab_storage import resume

STORED = json.loads((Path(__file__).parent / "tab.json").read_text("utf-8"))


def test_a_stored_visit_comes_back_with_its_tables():
    page_state = PageState()
    assert resume(page_state, STORED, STORED["address"]) == []
    session = page_state.session
    assert (session.lab.key, session.lab.standardize, session.lab.table.rows) == ("pca", False, 32)
    assert session.lab.source.given.column("a").values[0] == 5.09
    assert session.switch_to("splines") == [] and session.lab.x == "b"
    assert session.switch_to("local") == [] and session.lab.bandwidth == 2
    assert session.files.labels == {"4514c3f992": "Pasted table", "4091764a92": "Größe.csv"}
    assert session.change({"data": ["upload:4514c3f992"]}) == []
    assert (
        session.lab.source.opened_file.is_pasted,
        session.lab.source.without,
        session.lab.table.rows,
    ) == (True, (2,), 11)
    assert page_state.go_to_step("kernels.2") == [] and page_state.lesson_progress.answer == "1"


def test_a_link_with_an_answer_and_a_zoom():
    page_state = PageState()
    assert page_state.open_link("?v=2&lesson=kernels.2&answer=2&zoom=density,2,3,,") == []
    assert not page_state.lesson_progress.panel()["is_open"]
