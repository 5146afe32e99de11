"""What the labs of many columns open on, and whether their pictures show what they test."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import INPUTS, assert_script_repeats, opened
from smoothlab.dashboard.plots.marks import Points
from smoothlab.datasets import load

ITEMS = load("bfi").first_variables()
ISLANDS = "data=penguins&groups=species&groups=island&term=island"


def codes(lab):
    return [notice.code for notice in lab.notices()]


def questionnaire(gender="gender", education="education", age="age"):
    random = np.random.default_rng(0)
    background = {gender: (1, 3), education: (1, 6), age: (18, 70)}
    columns = {name: random.integers(*ends, 500) for name, ends in background.items()}
    return load("bfi").frame()[ITEMS][:500].assign(**columns)


@pytest.mark.parametrize("query", ["", "matrix=polychoric", "method=ml"])
def test_yes_no_items_open_on_their_one_factor(query):
    lab = opened("factor", query, INPUTS / "binary_items.csv")
    results = lab.results()
    assert (results["factors"], results["matrix"], codes(lab)) == (1, "polychoric", [])
    assert "polychoric correlations" in lab.view().reading


def test_yes_no_items_have_the_adequacy_of_psych():
    """KMO(x) and cortest.bartlett(x) in psych 2.2.9."""
    results = opened("factor", "show=adequacy", INPUTS / "binary_items.csv").results()
    assert results["kmo"] == pytest.approx(0.7890503, abs=1e-6)
    assert results["bartlett"]["statistic"] == pytest.approx(664.5087, abs=1e-3)


def test_a_count_that_cannot_be_fitted_is_explained():
    random = np.random.default_rng(0)
    pairs = random.normal(size=(200, 2)).repeat(2, axis=1) + random.normal(0, 0.5, (200, 4))
    reading = opened("factor", "", pd.DataFrame(pairs, columns=list("abcd"))).view().reading
    assert "suggests 2 factors, but this number of variables can identify at most 1." in reading


def test_uncorrelated_columns_have_no_first_component():
    grid = pd.DataFrame({"a": np.repeat([1, 2, 4], 3), "b": np.tile([1, 5, 6], 3)})
    assert "Every direction explains half" in opened("pca", "show=idea", grid).view().reading


def test_only_pearson_correlations_of_few_answers_get_advice():
    assert codes(opened("factor", "matrix=pearson", INPUTS / "binary_items.csv")) == ["ratings"]
    lab = opened("factor", "data=bfi")
    assert (lab.results()["matrix"], codes(lab)) == ("pearson", ["pairwise"])


def test_a_survey_opens_on_its_items():
    lab = opened("factor", "", INPUTS / "survey_unfinished.csv")
    expected = [0.658, 0.516, 0.445, 0.349, 0.315, 0.525]
    assert_allclose(lab.results()["communalities"], expected, atol=5e-4)


@pytest.mark.parametrize("key", ["factor", "pca", "manova"])
@pytest.mark.parametrize("names", [("gender", "education", "age"), ("Sexe", "Bildung", "Alter")])
def test_background_columns_are_no_items_and_are_named(key, names):
    lab = opened(key, "", questionnaire(*names))
    assert list(lab.columns) == ITEMS
    [notice] = (each for each in lab.notices() if each.code == "not_variables")
    assert {*notice.columns, *getattr(lab, "groups", ())} == set(names)
    assert lab.apply({"columns": [*ITEMS, names[2]]}) == []
    assert "not_variables" not in codes(lab)


def test_two_sets_and_a_plane_skip_a_surveys_bookkeeping():
    sets, plane = (
        opened(key, "", INPUTS / "survey_unfinished.csv") for key in ("cca", "neighbors")
    )
    assert [*sets.left, *sets.right] == [f"Q2_{k}" for k in range(1, 7)]
    assert (plane.x, plane.y) == ("Q2_1", "Q2_2")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("subject,tree,year,group,a,b", "a,b"),
        ("a,flag,b,age,c", "a,b,c"),
        ("a,b,age", "a,b,age"),
        ("a,flag", "a,flag"),
        ("time,education,a", "time,education,a"),
        ("edu1,edu2,edu3,edu4,edu5,income,score", "edu1,edu2,edu3,edu4,edu5"),
        ("calm,tense,sad,I like to work in a group,shy,flag,score", None),
    ],
)
def test_which_columns_are_variables(header, expected):
    random, names = np.random.default_rng(0), header.split(",")
    ratings = ["group", "income", "calm", "tense", "sad", "shy", "I like to work in a group"]
    special = {name: random.integers(1, 6, 60) for name in ratings}
    special |= {f"edu{k}": random.integers(1, 6, 60) for k in range(1, 6)}
    special |= {"tree": np.arange(60) // 3 + 1, "flag": random.integers(0, 2, 60)}
    frame = pd.DataFrame({name: special.get(name, random.random(60)) for name in names})
    wanted = expected.split(",") if expected else names[:5]
    assert list(opened("pca", "", frame).columns) == wanted


def test_manova_opens_on_groups_that_the_complete_rows_have():
    frame = load("penguins").frame()[["island", "species", "bill_length_mm", "body_mass_g"]]
    frame["island"] = np.where(frame["body_mass_g"].isna(), "lost", "found")
    assert opened("manova", "", frame).groups == ["species"]


@pytest.mark.parametrize(
    ("show", "plot"), [("groups", "plane"), ("ellipses", "ellipses"), ("axes", "scores")]
)
def test_islands_that_do_not_differ_are_drawn_together(show, plot):
    def spread(query):
        lab = opened("manova", f"{ISLANDS}&show={show}&{query}")
        [found] = (each for each in lab.view().plots if each.name == plot)
        means = [mark for mark in found.marks if isinstance(mark, Points)][-3:]
        return np.ptp([mark.x for mark in means]), lab.view().reading

    (adjusted, _), (recorded, reading) = spread(""), spread("adjusted=false")
    assert adjusted < 0.5 < 3 * adjusted < recorded
    assert " not." in reading


def test_the_intervals_of_islands_that_do_not_differ_overlap():
    lab = opened("manova", f"{ISLANDS}&show=means")
    groups = lab.results()["groups"]
    assert (np.ptp(groups["means"], axis=0) < 3 * groups["standard_errors"].max(axis=0)).all()
    assert np.ptp(groups["observed_means"][:, 3]) > 1000
    dots = [mark.x for mark in lab.view().plots[0].marks if isinstance(mark, Points)]
    assert np.abs(dots).max() < 0.3


@pytest.mark.parametrize("adjusted", ["true", "false"])
def test_the_script_adjusts_as_the_page_does(adjusted):
    assert_script_repeats(opened("manova", f"{ISLANDS}&show=axes&adjusted={adjusted}"))
