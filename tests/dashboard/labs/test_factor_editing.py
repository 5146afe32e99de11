"""Naming and flipping factors, hiding loadings and editing scales, as the page asks for them."""

import io
import re

import docx
import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers.labs import assert_script_repeats, exported_table, in_each_view, opened
from helpers.tab import Tab
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.tables import of_result_table
from smoothlab.dashboard.export.typeset import latex, markdown
from smoothlab.datasets import load
from smoothlab.engine import Refusal

BIG_FIVE = ["Neuroticism", "Extraversion", "Conscientiousness", "Agreeableness", "Openness"]
ODD = '=1|<b>"$$x$$"</b> 50% {a}'


def edit(tab, name, action, key, text=""):
    return tab.ask("edit", lab="factor", name=name, action=action, key=key, text=text)


def key_of(tab, factor):
    return tab.parts["states"]["names"]["boxes"][factor][0]


def name(tab, factor, text):
    return edit(tab, "names", "name", key_of(tab, factor), text)


def flip(tab, factor):
    return edit(tab, "names", "flip", key_of(tab, factor))


def codes(tab):
    return [notice.code for notice in tab.lab.notices() if notice.code != "pairwise"]


def items_of(tab, scale):
    [found] = [each for each in tab.lab.results()["scales"] if each["name"] == scale]
    return sorted(f"-{item}" if item in found["reversed"] else item for item in found["items"])


@pytest.fixture
def tab():
    tab = Tab("?v=2&lab=factor&data=bfi&show=scales")
    for factor, text in enumerate(BIG_FIVE):
        name(tab, factor, text)
    return tab


def test_names_are_set_aside_when_their_factors_merge_and_return_with_them(tab):
    tab.set(factors="4").reload()
    assert tab.lab.results()["factor_names"] == (
        "F1",
        "Neuroticism",
        "Conscientiousness",
        "Openness",
    )
    assert "does not use the names “Extraversion” and “Agreeableness”" in tab.notes("notice")[0]
    assert "Extraversion" not in tab.lab.get("methods") and "Scale F1" in tab.lab.get("row_values")
    tab.set(factors="5", rotation="varimax")
    assert items_of(tab, "Agreeableness") == ["-A1", "A2", "A3", "A4", "A5"] and codes(tab) == []

    tab.set(factors="4")
    [(words, key), _] = tab.parts["states"]["names"]["removable"]
    assert words.startswith("Not in use: Extraversion")
    edit(tab, "names", "remove", key).set(factors="5")
    assert tab.lab.results()["factor_names"][1] == "F2"


def test_a_factor_whose_items_change_says_so_until_its_name_is_confirmed():
    tab = Tab("?v=2&lab=factor&data=holzinger_swineford&names=Speed|x7|x8&names=Verbal|x4|x5|x6")
    [(_, text, [(label, request)])] = [note for note in tab.parts["notes"] if note[0] == "notice"]
    assert (text, label) == ("Since you named it, “Speed” has gained “x9”.", "Keep the name")
    assert codes(tab.ask(**request)) == [] and "x9" in tab.lab.value("names")[0]
    tab.ask("set", lab="factor", name="columns", texts=[f"x{j}" for j in (1, 2, 3, 4, 5, 7, 8, 9)])
    assert {"Speed", "Verbal"} < set(tab.lab.results()["factor_names"]) and codes(tab) == []


def test_a_name_that_is_typed_while_the_solution_changes_goes_to_the_factor_it_was_meant_for():
    tab = Tab("?v=2&lab=factor&data=bfi")
    keys = [key_of(tab, 0), key_of(tab, 1)]
    tab.set(factors="4")
    edit(edit(tab, "names", "name", keys[0], "Worry"), "names", "name", keys[1], "Outgoing")
    assert tab.lab.results()["factor_names"] == ("F1", "Worry", "F3", "F4")
    assert tab.set(factors="5").lab.results()["factor_names"][:2] == ("Worry", "Outgoing")


def test_a_flip_reverses_the_loadings_the_correlations_and_the_scale():
    tab = Tab("?v=2&lab=factor&data=bfi&show=scales")
    before, scores, address = tab.lab.results(), tab.lab.get("row_values"), tab.address
    after = flip(tab, 0).lab.results()
    assert_allclose(after["loadings"], before["loadings"] * [-1, 1, 1, 1, 1])
    assert_allclose(after["factor_correlations"][0, 1:], -before["factor_correlations"][0, 1:])
    assert_allclose(tab.lab.get("row_values")["Scale F1"], 7 - scores["Scale F1"])
    assert name(tab, 0, "Calm").lab.results()["flipped"] == [True, False, False, False, False]
    assert (
        "Factor 1 was then reflected (multiplied by −1). Factor 1 was named “Calm”."
        in tab.lab.get("methods")
    )
    assert name(flip(tab, 0), 0, " ").address == address


@pytest.mark.parametrize(
    ("text", "problem"),
    [("Openness", "already named"), ("F3", "is reserved"), ("x" * 41, "up to 40 characters")],
)
def test_a_name_that_would_confuse_is_turned_down(tab, text, problem):
    assert problem in name(tab, 0, text).notes("problem")[0]
    assert list(tab.lab.results()["factor_names"]) == BIG_FIVE


def test_items_are_moved_reversed_and_taken_out_and_each_change_can_be_undone(tab):
    address = tab.address
    for change in (("move", "N4", "1"), ("reverse", "C3"), ("move", "O4", "")):
        edit(tab, "keys", *change)
    tab.reload()
    assert items_of(tab, "Extraversion") == ["-E1", "-E2", "-N4", "E3", "E4", "E5"]
    assert "-C3" in items_of(tab, "Conscientiousness") and codes(tab) == ["negative_item_total"]
    assert (
        "“C3” was reversed in the scale “Conscientiousness”; “N4” was moved to the scale "
        "“Extraversion”, reversed; “O4” was taken out of the scale “Openness”."
    ) in tab.lab.get("methods")
    assert_script_repeats(tab.lab)
    assert exported_table(tab.lab, "scoring_keys").set_index("Column").loc["N4"].tolist() == [
        0,
        -1,
        0,
        0,
        0,
    ]

    assert "N4" in items_of(flip(tab, 1), "Extraversion")  # the key turns with its scale
    flip(tab, 1).set(factors="4")
    assert "N4" in items_of(tab, "Neuroticism") and "key_not_used" in codes(tab)
    tab.set(factors="5")
    for change in (("remove", "N4"), ("reverse", "C3"), ("move", "O4", "4")):
        edit(tab, "keys", *change)
    assert tab.lab.value("keys") is None and sorted(tab.address.split("&")) == sorted(
        address.split("&")
    )


def test_names_stay_through_a_change_of_types_but_not_of_table(tab):
    tab.ask("add", name="as_text", texts=["gender"])
    assert list(tab.lab.results()["factor_names"]) == BIG_FIVE
    assert tab.set(data="holzinger_swineford").lab.value("names") is None
    assert list(tab.set(data="bfi").lab.results()["factor_names"]) == BIG_FIVE


def test_a_name_is_in_every_view_and_export_and_stays_text():
    tab = flip(name(Tab("?v=2&lab=factor&data=holzinger_swineford&resamples=50"), 0, ODD), 0)
    for lab in in_each_view(tab.reload().lab):
        tables = [*map(of_result_table, lab.view().tables), *lab.get("exports")]
        assert all(table.note.startswith("n = 301. ") for table in tables)
        if lab.value("show") in ("adequacy", "fit"):  # these come before the rotation
            continue
        assert assert_script_repeats(lab)["results"]["factor_names"] == (ODD, "F2", "F3")
        assert f"“{ODD}”" in lab.get("methods") and next(iter(lab.get("row_values"))).startswith(
            ODD
        )
        for table in (table for table in tables if table.name != "unrotated_loadings"):
            assert "F1" not in repr(table.columns), table.name
        words = [part.label for plot in lab.view().plots for part in (plot.x, plot.y, *plot.marks)]
        assert not re.search(r"F1|[Ff]actor 1", repr(words))
    files = {file.name: file for file in files_of(lab)}
    assert latex(ODD) in files["table_items.tex"].make()
    assert markdown(ODD) in files["table_scales.md"].make()
    report = docx.Document(io.BytesIO(files["report.docx"].content()))
    assert report.tables[0].cell(1, 0).text == ODD


def test_the_cutoff_blanks_the_table_and_is_in_the_note_the_methods_and_the_script():
    lab = opened("factor", data="holzinger_swineford", cutoff=0.3, sort=False)
    table, results = lab.view().tables[0], assert_script_repeats(lab)["results"]
    blank = [[cell.text == "" for cell in row[1:4]] for row in table.rows]
    assert (
        blank
        == (np.abs(results["loadings"]) < 0.3).tolist()
        == np.isnan(results["shown_loadings"]).tolist()
    )
    assert np.sum(blank) == 17 and exported_table(lab, "loadings").notna().all(axis=None)
    assert table.note == (
        "n = 301. The method was minimum residual extraction from Pearson correlations, with "
        "oblimin rotation. Loadings of 0.5 or more in size are in bold. Loadings below 0.3 in size "
        "were left blank. SS loadings are the sums of squared loadings. Model fit: χ²(12) = 22.6, "
        "p = 0.032; RMSEA = 0.054, 90% CI [0.016, 0.088]; TLI = 0.963; RMSR = 0.019."
    )
    assert "Loadings below 0.3 in size were left blank." in lab.get("methods")


def test_the_cutoff_of_covariances_applies_to_standardised_loadings():
    tests = load("holzinger_swineford").frame()[[f"x{j}" for j in range(1, 10)]]
    settings = {
        "matrix": "covariance",
        "method": "ml",
        "rotation": "none",
        "factors": 1,
        "cutoff": 0.3,
    }
    shown = [
        opened("factor", "", tests * unit, **settings).results()["shown_loadings"]
        for unit in (1, 100)
    ]
    assert 0 < np.isnan(shown[0]).sum() < 9
    assert_allclose(shown[1], 100 * shown[0], rtol=1e-5)


def test_naming_and_rotating_do_not_repeat_the_resampling():
    tab = Tab("?v=2&lab=factor&data=holzinger_swineford&show=bootstrap&resamples=50")
    resampled, intervals = tab.lab.get("resampled"), tab.lab.get("intervals")
    assert name(tab, 0, "Verbal").lab.get("intervals") is intervals
    assert tab.set(rotation="varimax").lab.get("resampled") is resampled
    assert "from 50 bootstrap samples of the observations (seed 0)" in tab.lab.get("methods")
    assert "unstable_factor" in codes(tab.set(factors="5"))


def test_only_the_example_tables_limit_the_resamples():
    settings = {"show": "bootstrap", "matrix": "polychoric", "factors": 5, "resamples": 1000}
    with pytest.raises(Refusal, match=r"Choose at most \d+ resamples"):
        opened("factor", data="bfi", **settings).view()
    assert opened("factor", "", load("bfi").frame(), **settings).get("resample_count") == 1000
    assert opened("factor", "data=bfi&show=bootstrap&resamples=1000").get("resample_count") == 1000


def test_a_model_without_a_test_says_why():
    lab = opened("factor", data="holzinger_swineford", show="fit", method="principal-component")
    assert "does not minimise the misfit" in lab.view().reading


def test_a_name_of_several_words_heads_its_column_in_full():
    names = ["Verbal comprehension", "Spatial reasoning ability", "Speed of processing"]
    tab = Tab("?v=2&lab=factor&data=holzinger_swineford&factors=3")
    for k, text in enumerate(names):
        name(tab, k, text)
    assert list(tab.lab.view().tables[0].header[1:4]) == names


def test_long_words_are_hyphenated_in_the_headings_and_whole_in_the_exports(tab):
    table = tab.set(show="loadings").lab.view().tables[0]
    assert [text.replace("\N{SOFT HYPHEN}", "") for text in table.header[1:6]] == BIG_FIVE
    assert table.header[3] == "Conscien\N{SOFT HYPHEN}tiousness"
    assert [heading for heading, _ in of_result_table(table).columns[1:6]] == BIG_FIVE
