"""The overview's first choices, its scatterplot matrix, and the labs that it opens."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import in_each_view, opened, rendered
from helpers.tab import Tab
from smoothlab.dashboard.plots.marks import Labels
from smoothlab.dashboard.plots.observations import drawn_places
from smoothlab.dashboard.plots.selecting import rows_within
from smoothlab.datasets import load


def mixed(rows=300):
    random = np.random.default_rng(0)
    z = random.normal(size=rows)
    frame = pd.DataFrame({"id": np.arange(1, rows + 1), "constant": 7})
    frame["date"] = pd.date_range("2019-01-01", periods=rows, freq="7D")
    frame["z"], frame["income"] = z, np.exp(10 + 1.5 * z + random.normal(size=rows))
    frame["cases"] = random.poisson(np.exp(1 + 1.8 * z))
    frame["ill"] = (z + random.normal(size=rows) > 0).astype(int)
    frame["typo"] = np.where(np.arange(rows) == 5, 5000, random.normal(size=rows))
    return frame


def observations_of(lab):
    return [mark for mark in lab.view().plots[0].marks if mark.observations]


def test_ids_and_constants_stay_out_and_each_choice_is_named():
    lab = opened("overview", "", mixed())
    assert lab.variables == ["date", "z", "income", "cases", "ill", "typo"]
    assert "date" not in {pair["y"] for pair in lab.results()["pairs"]}
    notices = {notice.code: notice for notice in lab.notices()}
    assert notices["log_scales"].columns == ("income", "cases")
    assert notices["outliers_left_out"].columns == ("typo",)
    marks = lab.view().plots[0].marks
    texts = [text for mark in marks if isinstance(mark, Labels) for text in mark.text]
    assert "income (log)" in texts and "2020" in texts
    [outliers] = [mark for mark in marks if mark.label.startswith("Outlier")]
    assert len(outliers.x) == 10
    lab.update(scale="linear")
    assert "log_scales" not in {notice.code for notice in lab.notices()}
    assert "scale" in lab.offered()


def test_a_wide_table_shows_its_response_and_its_most_curved_pair():
    values = np.random.default_rng(0).normal(size=(200, 30))
    values[:, 12] += values[:, 21] ** 2
    frame = pd.DataFrame(values).add_prefix("v").rename(columns={"v3": "outcome"})
    lab = opened("overview", "", frame)
    assert len(lab.variables) == 6 and {"outcome", "v12", "v21"} <= {*lab.variables}
    [tinted] = [mark for mark in lab.view().plots[0].marks if mark.label == "Curved"]
    column, row = lab.variables.index("v21"), lab.variables.index("v12")
    assert np.floor([tinted.left, tinted.bottom]).tolist() == [[column], [5 - row]]
    lab.update(variables=list(frame))
    assert len(lab.view().plots[0].links) == 10
    assert "too_many_variables" in {notice.code for notice in lab.notices()}


def test_group_codes_colour_the_points_and_are_not_ranked():
    frame = load("faithful").frame().assign(diet=np.resize([1, 2, 3], 272))
    lab = opened("overview", "", frame)
    assert (lab.colour, lab.variables) == ("diet", ["eruptions", "waiting"])
    assert [mark.label for mark in observations_of(lab)] == ["1", "2", "3"]


def test_each_panel_holds_its_two_columns_and_knows_their_rows():
    lab = opened("overview", variables=["Ozone", "Wind", "Temp"], where="Month > 5")
    [mark], frame = observations_of(lab), load("airquality").frame()
    numbers, x, y = drawn_places(mark)
    for column, row, across, up in ((1, 0, "Wind", "Ozone"), (0, 2, "Ozone", "Temp")):
        inside = (np.floor(x) == column) & (np.floor(y) == 2 - row)
        shown = frame.iloc[numbers[inside] - 1]
        assert len(shown) == len(frame[frame.Month > 5].dropna(subset=[across, up]))
        assert_allclose(np.corrcoef(x[inside], shown[across])[0, 1], 1)
        assert_allclose(np.corrcoef(y[inside], shown[up])[0, 1], 1)


def test_a_long_table_draws_its_extremes_and_a_box_selects_rows_that_are_not_drawn():
    lab = opened("overview", data="california_housing", variables=["MedInc", "AveOccup"])
    [mark], plot = observations_of(lab), lab.view().plots[0]
    assert 1 + lab.table.column("AveOccup").values.argmax() in mark.observations.numbers
    assert "2,500 of 20,640" in plot.title and "10,000 rows" in str(lab.notices()[-1])
    income = lab.table.column("MedInc").values
    assert (income.min() + income.max()) / 2 == pytest.approx(7.75)
    upper_half = rows_within(plot, np.array([[1.0, 1.5], [2.0, 2.0]]))
    assert len(upper_half) == (income >= 7.75).sum()


@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.0, 2.5]},
        {"a": [1, 2, 4], "b": [2, 1, 7]},
        {"a": [1, 2, 3, None, None, None], "b": [None, None, None, 4, 6, 5]},
    ],
)
def test_tiny_tables_have_a_picture(columns):
    lab = opened("overview", "", columns)
    rendered(lab)
    assert len(lab.view().plots[0].links) == len(columns) and not lab.results()["curved_pairs"]


def test_any_column_can_be_ticked():
    for lab in in_each_view(opened("overview", "", mixed(), variables=list(mixed()))):
        rendered(lab)


def follow(tab, y, x):
    names = tab.lab.variables
    link = tab.parts["captions"][0]["links"][names.index(y)][names.index(x)]
    start = tab.parts["table_link"].replace("lab=overview", f"lab={link['lab']}")
    tab.ask("link", query=f"{start}&{urlencode(link['fields'], doseq=True)}")
    assert not tab.parts["refusal"] and not tab.notes("problem")
    return tab.lab


@pytest.mark.parametrize(
    ("y", "x", "key", "settings", "family"),
    [
        ("income", "income", "density", {"x": "income"}, None),
        ("z", "ill", "density", {"x": "z", "group": "ill"}, None),
        ("z", "date", "trend", {"x": "date", "y": "z"}, "gaussian"),
        ("date", "z", "trend", {"x": "date", "y": "z"}, "gaussian"),
        ("income", "z", "smoothing-spline", {"x": "z", "y": "log(income)"}, "gaussian"),
        ("ill", "income", "smoothing-spline", {"x": "log(income)", "y": "ill"}, "binomial"),
        ("cases", "z", "smoothing-spline", {"x": "z", "y": "cases"}, "poisson"),
    ],
)
def test_a_panel_opens_the_lab_that_suits_its_columns(y, x, key, settings, family):
    tab = Tab("?lab=overview").open("mine.csv", mixed().to_csv(index=False).encode())
    lab = follow(tab.set(where="id > 10"), y, x)
    assert lab.key == key and {name: lab.value(name) for name in settings} == settings
    assert lab.table.rows == 290 and lab.results().get("family") == family


def test_the_colours_become_the_groups_of_the_next_lab():
    lab = follow(Tab("?lab=overview&data=penguins"), "body_mass_g", "bill_depth_mm")
    assert (lab.key, lab.group) == ("trend", "species")


def test_the_missing_values_are_counted_by_pattern():
    lab = opened("overview", show="missing")
    patterns = [(list(each["missing"]), each["rows"]) for each in lab.results()["patterns"]]
    assert patterns == [([], 111), (["Ozone"], 35), (["Solar.R"], 5), (["Ozone", "Solar.R"], 2)]
    assert "lose 42 of the 153 rows" in lab.view().reading
    assert "missing" in opened("overview", data="faithful").closed_views()


def test_a_pinned_matrix_is_drawn_only_under_one_with_the_same_panels():
    def is_drawn():
        return "Pinned" in [key["label"] for key in tab.parts["captions"][0]["keys"]]

    tab = Tab("?lab=overview").ask("pin").set(gain="0.1")
    assert is_drawn()
    tab.ask("set", lab="overview", name="variables", texts=["Wind", "Temp"])
    assert not is_drawn()


def test_rows_that_have_no_points_have_no_key():
    frame = load("penguins").frame()
    frame.loc[frame["body_mass_g"].isna(), "species"] = None
    keys = {mark.label for mark in observations_of(opened("overview", "colour=species", frame))}
    assert keys == {"Adelie", "Chinstrap", "Gentoo", ""}


def test_the_plots_of_the_ranking_name_their_columns_for_the_tooltips():
    lab = opened("overview", "show=curvature", mixed())
    first = lab.results()["pairs"][0]
    assert observations_of(lab)[0].observations.columns == (first["x"], first["y"])
