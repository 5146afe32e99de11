"""One selection for the whole visit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from helpers.labs import assert_script_repeats, opened
from helpers.tab import Tab
from smoothlab import engine
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.export.paper import on_paper
from smoothlab.dashboard.page.steps import Stepper
from smoothlab.datasets import RowSet, load

TIMES, ACCEL = load("mcycle").matrix(["times", "accel"]).T
LATE = RowSet(1 + np.flatnonzero(TIMES >= 40))


def drag(tab, outline, how="replace", name="fit", stroke=None):
    return tab.ask("select", lab=tab.lab.key, name=name, outline=outline, how=how, stroke=stroke)


def pick(tab, rows, how="replace"):
    return tab.ask("select", rows=str(rows), how=how)


def selection(tab):
    return tab.lab.source.selection


def marked(lab):
    return [mark for plot in on_paper(lab).plots for mark in plot.marks if mark.label == "Selected"]


@pytest.fixture
def tab():
    return drag(Tab("?lab=splines&data=mcycle&knots=6"), [[40, -200], [60, 200]])


def test_it_stays_through_sliders_views_labs_and_a_reload(tab):
    assert selection(tab) == LATE
    assert tab.parts["selection"]["words"] == f"{len(LATE)} of 133 rows selected"
    tab.set(knots="9", show="residuals").ask("lab", key="density").set(x="times").reload()
    assert selection(tab) == LATE
    assert_array_equal(marked(tab.lab)[0].x0, TIMES[TIMES >= 40])
    tab.set(log="times")
    assert_array_equal(marked(tab.lab)[0].x0, np.log(TIMES[TIMES >= 40]))


def test_a_filter_hides_selected_rows_but_does_not_forget_them(tab):
    hidden = int((TIMES >= 50).sum())
    tab.set(where="times<50")
    assert tab.parts["selection"]["words"] == (
        f"{len(LATE) - hidden} of {133 - hidden} rows selected ({hidden} more not in this table)"
    )
    assert selection(tab.set(where="")) == LATE


def test_the_bar_counts_the_selected_rows_that_an_analysis_leaves_out():
    tab = pick(Tab("?lab=pca&data=penguins"), "1-5")
    assert tab.parts["selection"]["words"].endswith("(1 not used here)")


def test_adding_removing_and_toggling(tab):
    for right in (20, 10):  # one drag, whose box shrinks again
        drag(tab, [[0, -200], [right, 200]], "add", stroke=1)
    early = RowSet(1 + np.flatnonzero(TIMES <= 10))
    assert selection(tab) == LATE | early
    assert selection(drag(tab, [[0, 0], [1, 1]], "undo", stroke=1)) == LATE
    assert selection(pick(tab, "1-131", "remove")) == RowSet([132, 133])
    around = [[TIMES[-1] - 1, ACCEL[-1] - 5], [TIMES[-1] + 1, ACCEL[-1] + 5]]
    assert [str(selection(drag(tab, around, "toggle"))) for _ in "ab"] == ["132", "132-133"]
    assert selection(pick(tab, "")) is None and tab.parts["selection"] == {}
    assert "selection" not in tab.address


@pytest.mark.parametrize(
    "outline",
    [None, [], [[1, 2]], [[1, 2], ["a", 3]], [[1, 2], [float("nan"), 3]], [[1, 2]] * 2000],
)
def test_a_bad_outline_changes_nothing(tab, outline):
    assert selection(drag(tab, outline)) == LATE and tab.notes("problem") == []


def test_it_belongs_to_its_table(tab):
    assert selection(tab.set(data="faithful")) is None
    assert selection(pick(tab, "7").set(data="mcycle")) == LATE
    assert selection(tab.ask("lab", key="density").set(data="faithful")) == RowSet([7])


def test_an_edited_file_of_the_same_name_starts_without_it():
    text = pd.DataFrame({"x": TIMES, "y": ACCEL}).to_csv(index=False).encode()
    tab = pick(Tab("?lab=density").open("f.csv", text), "2-4")
    assert selection(tab.open("f.csv", text + b"1,2\n")) is None
    assert selection(tab.open("f.csv", text)) == RowSet([2, 3, 4])
    assert selection(tab.set(header="2")) is None


@pytest.mark.parametrize(
    ("name", "text", "is_kept"),
    [("noise", "0.5", True), ("seed", "2", False), ("n", "90", False), ("design", "even", False)],
)
def test_a_new_simulation_has_no_selection(name, text, is_kept):
    tab = pick(Tab("?lab=density&data=sim-sine"), "2-4").set(**{name: text})
    assert bool(selection(tab)) == is_kept


def test_a_selection_takes_a_labs_own_example_to_the_next_lab():
    tab = Tab("?lab=pca")
    example = tab.lab.source.data
    pick(tab, "2-4").ask("lab", key="density")
    assert (tab.lab.source.data, selection(tab)) == (example, RowSet([2, 3, 4]))


def test_a_links_box_becomes_rows_that_a_slider_does_not_change():
    tab = Tab(
        "?v=1&lab=pca&data=usarrests&show=scores&rotation=varimax&components=2&brush=1,2,0,9,0,9"
    )
    first = selection(tab)
    scores = tab.lab.get("scores")
    assert_array_equal(first.numbers, 1 + np.flatnonzero((scores[0] >= 0) & (scores[1] >= 0)))
    assert_array_equal(tab.set(components="3").lab.results()["picked_rows"], first.numbers)
    assert "brush" not in tab.address and selection(tab.reload()) == first


@pytest.mark.parametrize("key", ["local", "splines", "smoothing-spline", "density-2d"])
def test_a_program_sets_and_clears_a_box(key):
    lab = opened(key, data="mcycle", x="times", y="accel")
    lab.brush = (1, 2, 40, 60, -200, 200)
    assert_array_equal(lab.get("picked"), TIMES >= 40)
    assert report(lab)["settings"]["brush"] == [1, 2, 40, 60, -200, 200]
    lab.brush = (1, 2, 0, 10, -200, 200)
    assert_array_equal(lab.get("picked"), TIMES <= 10)
    lab.brush = None
    assert lab.source.selection is None


def test_a_program_gives_rows_and_its_script_repeats_them():
    lab = opened("pca", data="usarrests", show="scores")
    lab.source.selection = [9, 5, 28]
    assert assert_script_repeats(lab)["results"]["picked_rows"].tolist() == [5, 9, 28]
    with pytest.raises(engine.Refusal, match="from 1 to"):
        lab.source.selection = [0]


def test_a_reshaped_table_has_no_selection():
    tab = pick(Tab("?lab=density&data=usarrests"), "2-4")
    tab.ask("add", name="steps", texts=["rate = Murder / 10"])
    assert selection(tab) == RowSet([2, 3, 4])
    tab.ask("add", name="steps", texts=["long(Murder, Assault)"])
    assert tab.lab.table.rows == 100 and selection(tab) is None


def test_a_drag_on_the_plot_of_an_earlier_sample_selects_nothing():
    stepper = Stepper()
    stepper.shown(stepper.take([{"kind": "link", "query": "?lab=density&data=sim-sine"}]))
    reseed = {"kind": "set", "lab": "density", "name": "seed", "texts": ["2"]}
    box = {"kind": "select", "lab": "density", "name": "estimate", "outline": [[-9, 0], [9, 1]]}
    stepper.shown(stepper.take([reseed, box]))
    assert stepper.page_state.session.lab.source.selection is None
    stepper.take([box])
    assert stepper.page_state.session.lab.source.selection


def press(tab, label):
    [request] = [
        request for *_, offers in tab.parts["notes"] for text, request in offers if text == label
    ]
    return tab.ask(**request)


def test_the_rows_that_were_not_kept_are_restored(tab):
    tab.ask("use selection", step="only", group="")
    assert (tab.lab.rows().used, selection(tab)) == (len(LATE), None)
    assert press(tab, "Restore the rows").lab.rows().used == 133


def test_a_saved_group_colours_the_plot_and_goes_into_manova():
    tab = pick(Tab("?lab=pca&data=usarrests&show=scores"), "1-20")
    tab.ask("use selection", step="group", group="first 20")
    assert tab.lab.colour == "first 20"
    assert [key["label"] for key in tab.parts["captions"][0]["keys"]][:2] == ["Other", "Selected"]
    lab = press(tab, "Compare them in MANOVA").lab
    assert (lab.key, list(lab.groups), tab.notes("problem")) == ("manova", ["first 20"], [])
    assert lab.table.groups("first 20").codes.tolist() == [1] * 20 + [0] * 30


def test_a_shared_link_carries_it(tab):
    share = tab.ask("share", base="/").parts["share"]
    assert selection(Tab(share["link"])) == LATE and share["cautions"] == []


def test_a_large_one_stays_in_the_tab_and_its_links_say_so():
    first, second = (
        RowSet(1 + np.flatnonzero(np.random.default_rng(seed).random(40_000) < 0.5))
        for seed in (1, 2)
    )
    tab = pick(Tab("?lab=density&data=sim-sine&n=40000&bandwidth=0.1&page=data"), first)
    earlier = tab.address
    assert len(earlier) < 500 and len(str(first)) > 6000
    assert selection(pick(tab, second).ask("link", query=earlier)) == first  # Back
    tab.set(data="mcycle").reload().set(data="sim-sine")
    assert selection(tab) == first and selection(tab.reload()) == first

    assert max(len(each["link"]) for each in tab.parts["suggestions"]) < 500
    share = tab.ask("share", base="/").parts["share"]
    assert "does not contain your selection" in share["cautions"][0]
    assert Tab(share["link"]).notes("problem") == []
    other = Tab(tab.address)
    assert selection(other) is None and "too large for this link" in other.notes("problem")[0]

    # The results depend on a step, so a shared link has all its rows.
    tab.ask("use selection", step="without", group="").reload()
    assert len(tab.address) < 500 and "done without it" in Tab(tab.address).notes("problem")[0]
    friend = Tab(tab.ask("share", base="/").parts["share"]["link"])
    assert friend.lab.table.rows == tab.lab.table.rows == 40_000 - len(first)


def test_the_data_page_marks_and_lists_the_selected_rows(tab):
    table = tab.ask("page", page="data").ask("browse", row=100, column=0).parts["table"]
    assert table["selected"] == (TIMES[100:] >= 40).tolist()
    table = tab.ask("browse", row=0, column=0, only_selected=True).parts["table"]
    assert table["numbers"] == [*map(str, LATE.numbers)]
    table = pick(tab, "").parts["table"]
    assert table["only_selected"] is None and len(table["numbers"]) == 100


def test_the_comparison_names_what_sets_the_selection_apart():
    frame = load("penguins").frame()
    is_gentoo = frame["species"] == "Gentoo"
    tab = pick(Tab("?lab=pca&data=penguins&page=data"), RowSet(1 + np.flatnonzero(is_gentoo)))
    found = tab.ask("compare").parts["comparison"]
    first, second = found["lines"][:2]
    assert found["sides"] == ["Selected (124 rows)", "Rest (220 rows)"]
    assert first["contrast"] == "Gentoo: 100% of the selected, 0% of the rest"
    assert "flipper" in second["name"]
    threshold, flippers = float(second["contrast"].split()[0]), frame[second["name"]].dropna()
    rest, gentoo = (flippers >= threshold).groupby(is_gentoo).mean()
    assert second["contrast"].endswith(
        f"more: {gentoo:.0%} of the selected, {rest:.0%} of the rest"
    )
    assert second["details"][1] == "Missing: 1 selected, 1 of the rest"
    assert "one outside" in pick(tab, "1-344").ask("compare").parts["comparison"]["problem"]


def test_a_link_cannot_fill_the_memory_by_repeating_a_long_set_of_rows():
    tab = Tab("?lab=density&data=faithful")
    checksum = tab.page.page_state.session.row_sets.shortened("z" * 1_000_000)
    tab.ask("link", query=f"?lab=density&selection={checksum * 17}")
    assert "too many single rows" in tab.notes("problem")[0]


@pytest.mark.parametrize("key", ["local", "splines", "density-2d"])
def test_the_exported_rows_say_which_are_selected(key):
    lab = Tab(f"?lab={key}&data=faithful&selection=3,7").lab
    assert np.flatnonzero(lab.get("exported_row_values")["Picked"]).tolist() == [2, 6]
