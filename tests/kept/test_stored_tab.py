"""What a browser tab stored before the server was upgraded, and links that hold an answer."""

import json
from pathlib import Path

from smoothlab.dashboard.page.room import Room
from smoothlab.dashboard.page.tab_storage import resume

STORED = json.loads((Path(__file__).parent / "tab.json").read_text("utf-8"))


def test_a_stored_visit_comes_back_with_its_tables():
    room = Room()
    assert resume(room, STORED, STORED["address"]) == []
    visit = room.visit
    assert (visit.lab.key, visit.lab.standardize, visit.lab.table.rows) == ("pca", False, 32)
    assert visit.lab.source.given.column("a").values[0] == 5.09
    assert visit.switch_to("splines") == [] and visit.lab.x == "b"
    assert visit.switch_to("local") == [] and visit.lab.bandwidth == 2
    assert visit.files.labels == {"4514c3f992": "Pasted table", "4091764a92": "Größe.csv"}
    assert visit.change({"data": ["upload:4514c3f992"]}) == []
    assert (
        visit.lab.source.opened_file.is_pasted,
        visit.lab.source.without,
        visit.lab.table.rows,
    ) == (True, (2,), 11)
    assert room.go_to_step("kernels.2") == [] and room.sitting.answer == "1"


def test_a_link_with_an_answer_and_a_zoom():
    room = Room()
    assert room.open_link("?v=2&lesson=kernels.2&answer=2&zoom=density,2,3,,") == []
    assert not room.sitting.panel()["is_open"]
