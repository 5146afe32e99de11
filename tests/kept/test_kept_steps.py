"""Links with new columns, reshaping and the results of labs."""

import json
from pathlib import Path

import pytest

from smoothlab.dashboard.page.page_state import PageState

LINKS = json.loads((Path(__file__).parent / "steps.json").read_text("utf-8"))


@pytest.mark.parametrize("link", LINKS, ids=range(len(LINKS)))
def test_a_link_gives_the_table_that_it_gave(link):
    page_state = PageState()
    assert page_state.open_link(link) == []
    table, kept = page_state.session.lab.table, LINKS[link]
    assert table.rows == kept["rows"]
    for name, (mean, sd) in kept["means and sds"].items():
        values = table.frame()[name]
        assert [values.mean(), values.std()] == pytest.approx([mean, sd], rel=2e-3, abs=1e-6)
    for name, counts in kept["groups"].items():
        assert [*map(list, table.frame()[name].value_counts(sort=False).items())] == counts
