"""Cyclic terms, curves by group, surfaces and random effects: by link, by clicking, and drawn."""

import numpy as np
import pandas as pd
import pytest

from helpers.labs import assert_script_repeats, by_hand, in_each_view, opened, rendered
from helpers.tab import Tab
from smoothlab import engine
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots.live import structure
from smoothlab.dashboard.plots.marks import Band, Picture, Points
from smoothlab.datasets import load


def field():
    """A season, a slope in each habitat, a hill on a map, and a level for each site."""
    random, n = np.random.default_rng(1), 240
    site, habitat = np.arange(n) % 20, np.resize(["wood", "marsh", "heath"], n)
    frame = pd.DataFrame({"month": random.integers(1, 13, n), "x": random.uniform(0, 4, n)})
    frame["east"], frame["north"] = random.uniform(size=(2, n))
    frame["habitat"], frame["site"] = habitat, [f"s{k}" for k in site]
    frame["y"] = (
        np.cos(np.pi * frame.month / 6)
        + frame.x * (habitat == "wood")
        + 4 * frame.east * frame.north
        + random.normal(size=20)[site]
        + random.normal(0, 0.3, n)
    )
    return frame


EVERY_KIND = "y=y&columns=x&terms=month:cyclic&terms=x:by=habitat&terms=east:with=north"


def terms_of(lab):
    return lab.fields().get("terms", [])


def test_a_link_adds_the_columns_that_its_terms_name_and_gives_the_engines_fit():
    lab = opened("additive", f"{EVERY_KIND}&terms=site:random&noise_model=constant", field())
    fit = engine.Additive(
        field()[[*lab.columns, "y"]],
        "y",
        cyclic={"month": 12},
        by={"x": "habitat"},
        surfaces={"east": "north"},
        random=["site"],
        noise="constant",
    ).fit()
    found = lab.results()
    assert lab.columns == ["x", "month", "habitat", "east", "north", "site"]
    assert (found["deviance"], found["aic"]) == pytest.approx((fit.deviance, fit.aic))
    assert all(0 <= term["p_value"] < 0.001 for term in found["terms"].values())
    curves = found["terms"]["x"]["curves"]
    slopes = {name: np.polyfit(each["x"], each["values"], 1)[0] for name, each in curves.items()}
    assert slopes == pytest.approx({"heath": 0, "marsh": 0, "wood": 1}, abs=0.1)
    assert found["terms"]["site"]["sd"] == pytest.approx(1, abs=0.35)
    assert {"surfaces", "effects"} == lab.closed_views().keys()
    assert "no random effects" in lab.closed_views()["effects"]
    for view in in_each_view(lab):
        rendered(view)


def test_every_view_shows_and_exports_the_new_terms(tmp_path):
    field()[:120].to_csv(path := tmp_path / "field.csv", index=False)
    lab = opened("additive", f"{EVERY_KIND}&subject=none&scale=response", path)
    assert not lab.closed_views()
    for view in in_each_view(lab):
        rendered(view)
        assert all(file.content() for file in files_of(view) if file.name.endswith(".csv"))
    for words in ("period of 12", "in each group of “habitat”", "tensor product"):
        assert words in paragraph(lab)
    lab.update(show="terms")
    assert assert_script_repeats(lab)["term_options"]["cyclic"] == {"month": 12}


def test_each_kind_is_set_by_clicking_and_keeps_its_df_in_the_link():
    lab = opened("additive", "y=y&noise_model=constant", field())
    lab.update(columns=["month", "x", "east", "north", "habitat", "site"])
    clicks = (
        "term=month kind=cyclic df=4 term=x partner=habitat df=2 term=east partner=north "
        "term=north df=9 term=site df=10"
    )
    for click in clicks.split():
        assert by_hand(lab, *click.split("=")) == []
    assert terms_of(lab) == [
        *("month:cyclic", "month:df=4", "x:by=habitat", "x:df=2"),
        *("east:with=north", "east:df=9", "site:df=10"),
    ]
    again = LABS["additive"](upload=lab.source.upload)
    assert again.apply(Link.of(to_query(lab)).fields) == [] and again.fields() == lab.fields()
    dfs = {name: term["df"] for name, term in again.results()["terms"].items()}
    assert dfs == pytest.approx({"month": 4, "x": 6, "east": 9, "habitat": 2, "site": 10}, abs=0.05)


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"columns": ["x", "month", "east", "north"]}, ["month:cyclic", "east:with=north"]),
        ({"term": ["north"], "partner": [""]}, ["x:by=habitat", "month:cyclic"]),
        ({"term": ["x"], "partner": ["north"]}, ["x:with=north", "month:cyclic"]),
        ({"y": ["north"]}, ["x:by=habitat", "month:cyclic"]),
    ],
)
def test_an_interaction_ends_when_its_partner_is_taken_away(change, left):
    lab = opened("additive", EVERY_KIND, field())
    assert lab.apply(change) == [] and terms_of(lab) == left


def test_a_term_that_names_no_column_is_reported():
    lab = opened("additive", "y=y&columns=x", field())
    [problem] = lab.apply({"terms": ["x:by=soil"]})
    assert "“x:by=soil” was left out" in problem and list(lab.results()["terms"]) == ["x"]


@pytest.mark.parametrize(
    ("x", "group"), [("a:b=c", "d:e"), ("x:by=g", "g:linear"), ("t:df=4", "u:with=v:by=w")]
)
def test_names_may_hold_colons_and_equals_signs(x, group):
    frame = field().rename(columns={"x": x, "habitat": group}).replace({"wood": "w:df=2"})
    terms = [f"{x}:by={group}", f"{x}:df=2", f"{group}:reference=w:df=2"]
    lab = opened("additive", "y=y&subject=none", frame, columns=x, terms=terms)
    found = lab.results()["terms"]
    assert found[x]["by"] == group and found[x]["df"] == pytest.approx(6, abs=0.01)
    assert found[group]["contrasts"]["reference"] == "w:df=2" and terms_of(lab) == terms


def test_a_date_repeats_yearly_and_is_drawn_over_one_year():
    lab = opened("additive", "data=nottem&terms=date:cyclic")
    plot, term = lab.view().plots[0], lab.results()["terms"]["date"]
    assert "period 1 year" in plot.title and term["period"] == np.ptp(term["x"]) == 365.25
    assert term["values"][0] == pytest.approx(term["values"][-1])
    assert term["date"][term["values"].argmax()][5:7] == "07"
    [points] = [mark for mark in plot.marks if isinstance(mark, Points)]
    assert plot.x.holds(points.x).all()
    assert by_hand(lab, "period", "730.5") == [] and terms_of(lab) == ["date:cyclic=730.5"]


@pytest.mark.parametrize(
    ("name", "values", "period"),
    [
        ("Month", range(1, 13), 12),
        ("hour_of_day", range(24), 24),
        ("doy", range(3, 360, 4), 365),
        ("Month", range(5, 10), None),
        ("months", range(1, 13), None),
        ("hour", range(9), None),
    ],
)
def test_a_column_of_the_calendar_is_offered_a_cyclic_term(name, values, period):
    frame = pd.DataFrame({name: np.resize(list(values), 240), "x": field().x, "y": field().y})
    tab = Tab("?lab=additive").open("f.csv", frame.to_csv(index=False).encode())
    tab.set(y="y", term="x", kind="linear")
    offers = tab.advice
    assert [label for label, _ in offers] == ([f"Make “{name}” cyclic"] if period else [])
    if period:
        terms = tab.ask(**offers[0][1]).lab.results()["terms"]
        assert (terms[name]["period"], terms["x"]["kind"]) == (period, "linear")
        assert not any("cyclic" in note for note in tab.notes("notice"))


def test_each_group_has_its_curve_and_band_over_its_own_range():
    frame = field().query("habitat != 'wood' or x < 2")
    plot = opened("additive", "y=y&columns=x&terms=x:by=habitat", frame).view().plots[0]
    ends = {mark.label: max(mark.x) for mark in plot.marks if mark.label}
    assert ends == pytest.approx(frame.groupby("habitat").x.max().to_dict())
    assert sum(isinstance(mark, Band) for mark in plot.marks) == 3


def test_a_random_effect_is_that_of_lme():
    """nlme's lme(distance ~ age + Sex, random = ~1 | Subject)."""
    lab = opened("additive", "data=orthodont&terms=age:linear&terms=Subject:random")
    found = lab.results()
    sex = next(each for each in found["coefficients"] if each["term"] == "Sex")
    assert found["terms"]["Subject"]["sd"] == pytest.approx(1.807425, rel=1e-3)
    assert (abs(sex["estimate"]), sex["standard_error"]) == pytest.approx((2.3210, 0.7614), 1e-3)
    assert lab.view().plots[2].title == "Subject: random, SD 1.81"


def test_california_goes_from_a_file_to_a_map_a_table_and_a_paragraph():
    frame = load("california_housing").frame()[["Latitude", "Longitude", "MedHouseVal"]][::8]
    tab = Tab("?lab=additive").open("houses.csv", frame.to_csv(index=False).encode())
    lab = tab.set(y="MedHouseVal", term="Latitude", partner="Longitude", scale="response").lab
    plot = lab.view().plots[0]
    [image] = [mark for mark in plot.marks if isinstance(mark, Picture)]

    def shade(east, north):
        row, column = (int(128 * axis.share(at)) for axis, at in ((plot.y, north), (plot.x, east)))
        return image.values[row, column]

    assert (plot.x.label, plot.y.label) == ("Longitude", "Latitude")
    assert np.isnan([shade(-123, 33.5), shade(-116, 40)]).all()  # the Pacific, and Nevada
    assert shade(-122.4, 37.7) > 0.3 > 0 > shade(-119.8, 36.7)  # San Francisco, and Fresno
    before = structure(plot)
    assert structure(tab.set(df="40").lab.view().plots[0]) == before

    tab.set(show="summary").ask("export", names=["table_table.md", "methods.txt"])
    table, methods = (content.decode() for content in tab.saved.values())
    assert "Latitude × Longitude" in table and "40.0" in table
    assert "a smooth surface over “Latitude” and “Longitude”" in methods


def test_many_predictors_share_their_knots():
    lab = opened("additive", "data=california_housing&knots=91")
    with pytest.raises(
        engine.Refusal, match="With 8 predictors, a curve can have at most 90 knots"
    ):
        lab.view()
    assert "knots" in lab.used()
