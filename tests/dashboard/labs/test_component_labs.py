"""Imputation, supplementary elements and the ridge, as the PCA and CCA labs show them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import (
    assert_script_repeats,
    by_hand,
    exported_table,
    in_each_view,
    opened,
    rendered,
)
from smoothlab import engine
from smoothlab.dashboard.core.annotations import annotated
from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots.marks import Names, Points
from smoothlab.datasets import load

FOLDER = Path(__file__).parents[2] / "reference/components"
CARS, PRESTIGE = FOLDER / "mtcars.csv", FOLDER / "prestige.csv"


def notice(lab, code):
    [found] = (each for each in lab.notices() if each.code == code)
    return found


def press(lab, code):
    """Press the button of a notice."""
    [answer] = (question := notice(lab, code)).answers
    assert lab.apply({question.option: [answer]}) == []


def table_of(lab, name):
    """The cells of a table on the screen, by the first cell of each row."""
    [table] = (each for each in lab.view().tables if each.name == name)
    return {row[0].text: [cell.text for cell in row[1:]] for row in table.rows}


def from_version_1(key, query):
    lab = LABS[key]()
    assert lab.apply(Link.of(f"?v=1&lab={key}&{query}").fields) == []
    return lab


def wide_table():
    random = np.random.default_rng(0)
    shared = random.normal(size=(20, 1))
    sets = {"gene": 30, "lipid": 8}
    parts = (
        pd.DataFrame(shared + random.normal(size=(20, p))).add_prefix(s) for s, p in sets.items()
    )
    return pd.concat(parts, axis=1)


def test_pca_says_what_it_imputed_and_one_click_undoes_it():
    lab = opened("pca", "data=airquality")
    assert lab.rows().used == 151 and lab.results()["imputed_values"] == 40
    assert notice(lab, "imputed").message.startswith("40 missing values (6.6% of all values)")
    assert "40 values (6.6% of all values)" in lab.get("methods")
    filled, frame = exported_table(lab, "imputed_values"), load("airquality").frame()
    assert all(np.isnan(frame[name][row - 1]) for row, name, _ in filled.to_numpy())
    assert len(filled) == 40 and filled["Imputed value"].notna().all()
    press(lab, "imputed")
    assert lab.rows().used == 111 and "impute" not in lab.get("methods")
    assert_allclose(
        from_version_1("pca", "data=airquality").results()["scores"], lab.results()["scores"]
    )


def test_missing_values_have_a_control_only_where_it_changes_something():
    assert "missing" in opened("pca", "data=bfi").offered()
    assert "missing" not in opened("pca", "data=penguins").offered()


def test_the_number_of_components_does_not_impute_again():
    lab = opened("pca", "data=airquality")
    before = lab.get("pca")
    lab.update(components=1)
    assert lab.get("pca") is before


@pytest.mark.parametrize(
    ("key", "query"),
    [("pca", "data=airquality&supplementary_rows=1-12"), ("cca", "ridge=cv&supplementary_rows=2")],
)
def test_every_view_and_its_script_take_the_new_settings(key, query):
    for lab in in_each_view(opened(key, query)):
        rendered(lab)
        assert_script_repeats(lab)
        assert lab.get("methods") and all(table.columns for table in lab.get("exports"))


def test_the_supplementary_view_has_factominers_values_for_prestige():
    active = ["education", "income", "women"]
    lab = opened("pca", "show=supplementary&supplementary_rows=2,24", PRESTIGE, columns=active)
    assert lab.supplementary == ["type", "prestige", "census"]
    frame = pd.read_csv(PRESTIGE)
    found = engine.pca(frame[active], supplementary=[1, 23]).supplementary(frame[lab.supplementary])
    assert_allclose(lab.results()["supplementary"]["correlations"], found.correlations)
    assert_allclose(
        lab.results()["categories"]["type"]["v_tests"], found.categorical["type"].v_tests
    )
    assert table_of(lab, "numeric")["prestige"][:2] == ["100", f"{found.correlations[0, 0]:.2f}"]
    assert list(table_of(lab, "categories")) == ["type", "bc", "prof", "wc"]
    assert exported_table(lab, "centroids")["n"].tolist() == [44, 29, 23]


def test_a_variable_is_either_active_or_supplementary():
    lab = opened("pca", "show=supplementary", CARS)
    by_hand(lab, "supplementary", "mpg")
    assert "mpg" not in lab.columns and list(table_of(lab, "numeric")) == ["mpg"]
    lab.update(colour="gear")
    assert lab.results()["categories"]["gear"]["labels"] == ("3", "4", "5")


@pytest.mark.parametrize("key", ["pca", "cca"])
def test_a_selection_becomes_supplementary_and_comes_back(key):
    lab = opened(key, "show=supplementary&selection=29-31", CARS)
    name = {"pca": "eigenvalues", "cca": "correlations"}[key]
    before = lab.results()[name]
    press(lab, "could_be_supplementary")
    assert_allclose(lab.results()[name], opened(key, "without=29-31", CARS).results()[name])
    assert lab.results()["supplementary_rows"].tolist() == [29, 30, 31]
    assert "“Maserati Bora” are supplementary" in notice(lab, "supplementary_rows").message
    [squares] = (mark for mark in lab.view().plots[0].marks if mark.label == "Supplementary")
    assert squares.observations.numbers.tolist() == [29, 30, 31]
    assert "3 (rows 29, 30, 31) were supplementary" in lab.get("methods")
    press(lab, "supplementary_rows")
    assert_allclose(lab.results()[name], before)


def test_contributions_list_supplementary_observations_without_a_contribution():
    lab = opened("pca", "show=contributions&supplementary_rows=31", CARS)
    (first, cells), *_ = table_of(lab, "observations").items()
    assert (first, cells[:2]) == ("Maserati Bora", ["–", "–"])
    assert_allclose(np.nansum(lab.results()["row_contributions"], axis=0), 1)
    assert_allclose(exported_table(lab, "contributions")["Contribution to PC2"].sum(), 1)


@pytest.mark.parametrize(("key", "show", "share"), [("pca", "scores", 0.35), ("cca", "pair", 0.2)])
def test_californias_points_fill_the_plot_and_the_rest_are_counted(key, show, share):
    lab = opened(key, show=show, data="california_housing")
    plot, places = lab.view().plots[0], lab.get("places")
    assert np.ptp(np.quantile(places, [0.05, 0.95], axis=0), axis=0).min() > share * 2 * plot.x.high
    hidden = (np.abs(places) > plot.x.high).any(axis=1).sum()
    assert 0 < hidden < 0.02 * len(places)
    assert notice(lab, "far_values").message.startswith(f"{hidden} outlying")
    press(lab, "far_values")
    assert np.abs(places).max() < lab.view().plots[0].x.high


def test_a_wide_table_gets_a_ridge_and_no_invalid_test():
    lab = opened("cca", "", wide_table())
    results = lab.results()
    assert f"λ = {results['ridge']:g} was added" in notice(lab, "ridge").message
    assert results["wilks"] == results["bartlett"] == []
    [dots] = (m for m in lab.view().plots[1].marks if isinstance(m, Points))
    assert_allclose(dots.y, results["cross_validated"])
    for each in in_each_view(lab):
        headings = [name for table in each.view().tables for name in table.header]
        headings += [name for name, _ in each.get("exports")[0].columns]
        assert not any("Wilks" in name or "χ²" in name or name == "p" for name in headings)
        assert ("p =" in each.view().reading) == (each.show == "chance")
    lab.update(ridge=0)
    with pytest.raises(engine.Refusal, match="You can also add a ridge"):
        lab.view()


def test_a_crowded_table_can_do_without_its_ridge_as_old_links_do():
    lab = opened("cca", "n=12")
    press(lab, "ridge")
    assert lab.results()["ridge"] == 0 and len(lab.results()["wilks"]) == 3
    assert_allclose(
        from_version_1("cca", "n=12").results()["correlations"], lab.results()["correlations"]
    )
    press(lab, "few_rows")
    assert lab.results()["ridge"] == opened("cca", "n=12").results()["ridge"] > 0


def test_the_permutation_test_does_not_use_a_cross_validated_ridge():
    chosen, automatic = (
        opened("cca", "show=chance", wide_table(), ridge=r) for r in ("cv", "auto")
    )
    assert chosen.results()["ridge"] != automatic.results()["ridge"]
    assert chosen.results()["shuffles"]["ridge"] == automatic.results()["ridge"]


def test_the_ridge_slider_prepares_nothing_again():
    lab = opened("cca", "show=ridge&ridge=1")
    before = [lab.get(name) for name in ("sets", "path")]
    lab.update(ridge=2)
    assert [lab.get(name) for name in ("sets", "path")] == before
    path = lab.results()["path"]
    assert path["cross_validated"][path["ridges"] == 2] == pytest.approx(
        lab.results()["cross_validated"][0]
    )


def test_a_biplot_names_a_pinned_observation_once_and_follows_the_label_column():
    lab = opened("pca", "data=usarrests&show=scores&labelled=9")
    [[plot, _], _] = annotated(lab.view().plots, lab)
    pinned, arrows, points = (mark.text for mark in plot.marks if isinstance(mark, Names))
    assert (pinned, len(arrows), len(points)) == (["Florida"], 4, 49) and "Florida" not in points
    lab.update(label_by="none")
    assert set(lab.view().plots[0].marks[-1].text) == {str(k) for k in range(1, 51) if k != 9}


def test_a_supplementary_variable_is_not_said_to_be_left_out():
    frame = load("penguins").frame().assign(smoker=lambda rows: rows.index % 2)
    for link, is_said in (
        ("show=scores", True),
        ("show=supplementary&supplementary=smoker", False),
    ):
        notices = opened("pca", link, frame.drop(columns="year", errors="ignore")).notices()
        assert any("smoker" in notice.columns for notice in notices) == is_said
