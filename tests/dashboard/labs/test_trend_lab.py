"""The trend lab, from a file to its figures, tables, methods and script."""

import io
import json
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import assert_script_repeats, by_hand, in_each_view, opened, rendered
from smoothlab.dashboard.core.pinned import PinnedResult
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.page.notes import notice_note
from smoothlab.dashboard.page.page_state import PageState
from smoothlab.dashboard.page.requests import Requests
from smoothlab.dashboard.page.suggestions import suggestions
from smoothlab.datasets import Source, load


def as_a_file(name):
    """A bundled table without the columns, the units and the credit that the catalogue gives it."""
    return Source(f"{name}.csv", (files("smoothlab.datasets") / f"tables/{name}.csv").read_bytes())


def exported(lab, name):
    content = next(file for file in files_of(lab) if file.name == name).content()
    return pd.read_csv(io.BytesIO(content)) if name.endswith(".csv") else content.decode()


def controls(lab):
    return {spec["name"] for spec in describe(lab, lab.sliders())[0]}


def plot_of(lab, name):
    return next(plot for plot in lab.view().plots if plot.name == name)


def press_the_button(lab, code):
    notice = next(each for each in lab.notices() if each.code == code)
    _, request = notice_note(lab, notice)[2][0]
    assert lab.apply({request["name"]: request["texts"]}) == []


@pytest.fixture(scope="module")
def rates():
    """From the start to the end, the rate in the south grows from half of the north's to twice."""
    random, n = np.random.default_rng(0), 400
    days, is_south = np.sort(random.integers(0, 1500, n)), random.random(n) < 0.5
    people = random.integers(2000, 6000, n)
    ratio = np.where(is_south, 2 ** (days / 750 - 1), 1)
    frame = pd.DataFrame({"date": np.datetime64("2020-01-01") + days, "people": people})
    frame["region"] = np.where(is_south, "south", "north")
    frame["cases"] = random.poisson(0.01 * people * ratio).astype(float)
    frame.loc[7, "cases"] = np.nan
    return frame


@pytest.mark.parametrize(
    ("name", "show", "columns", "table", "words"),
    [
        ("orthodont", "difference", ("age", "distance", "Sex", ""), "differences", "27 subjects"),
        ("nottem", "season", ("date", "temperature", "", ""), "season", "a yearly season"),
        ("air_passengers", "season", ("date", "passengers", "", ""), "season", "multiplied"),
        ("co2_weekly", "change", ("date", "co2", "", ""), "slope", "a yearly season"),
        ("gagurine", "centiles", ("Age", "GAG", "", ""), "centiles", "quantile regression"),
        ("menarche", "predictions", ("Age", "Menarche", "", "Total"), "predictions", "“Total”"),
    ],
)
def test_a_classic_file_goes_to_a_figure_a_table_and_methods(name, show, columns, table, words):
    lab = opened("trend", f"show={show}", as_a_file(name))
    assert tuple(map(lab.value, ("x", "y", "group", "trials"))) == columns
    assert lab.view().plots[0].title.partition(" (")[0] in exported(lab, "view.html")
    numbers = exported(lab, f"{table}.csv").select_dtypes("number")
    assert len(numbers) > 3 and np.isfinite(numbers).all(axis=None)
    assert words in exported(lab, "methods.txt")


def test_the_first_columns_pass_over_trials_folds_and_groups_that_do_not_overlap():
    random, n = np.random.default_rng(0), 60
    total = random.integers(20, 60, n)
    frame = pd.DataFrame({"rain": random.random(n), "year": 1960 + np.arange(n)})
    frame["era"], frame["fold"] = np.repeat(["old", "new"], n // 2), np.resize([1, 2, 3], n)
    frame["infected"], frame["total"] = random.binomial(total, 0.3), total
    lab = opened("trend", "", frame)
    assert [*map(lab.value, ("x", "y", "group", "trials"))] == ["year", "infected", "", "total"]
    assert by_hand(lab, "y", "rain") == [] and lab.value("trials") == ""


def test_a_file_with_groups_is_offered_this_lab():
    first = suggestions(opened("trend", "", as_a_file("orthodont")).table)[0]
    assert (first.key, first.columns["group"]) == ("trend", ["Sex"])


def test_a_control_appears_only_where_it_has_a_use(rates):
    optional = {"group", "period", "lines", "exposure", "trials", "weights", "at"}
    assert controls(opened("trend")) & optional == {"group", "lines"}
    assert controls(opened("trend", data="gagurine")) & optional == set()
    assert controls(opened("trend", "period=none", rates)) & optional == optional - {"lines", "at"}


def test_every_view_has_the_public_results_and_a_script_that_repeats_them(rates, tmp_path):
    rates.to_csv(path := tmp_path / "rates.csv", index=False)
    lab = opened("trend", "exposure=people&at=2021-06-01, 2030-01-01 12:00&reach=0.015", path)
    public = {"family", "explained", "period", "deviance", "aic", "curves", "differences"}
    for _ in in_each_view(lab):
        results = json.loads(json.dumps(report(lab), allow_nan=False))["results"]
        assert results.keys() >= public | {"rising", "falling"}
        south = results["predictions"]["south"]
        assert south["date"][1].startswith("2030-01-01T12:00")
        assert south["extrapolated"] == [False, True]
        assert_script_repeats(lab)
    assert results["rising_dates"]["south"][0][0].startswith("2020-01")
    assert results["rising"]["north"] == results["falling"]["north"] == []


def test_under_a_log_link_the_difference_is_the_true_rate_ratio(rates):
    lab = opened("trend", "exposure=people&show=difference", rates)
    found, plot = lab.results()["difference"], plot_of(lab, "difference")
    truth = 2 ** ((found["x"] - 18262) / 750 - 1)
    assert (plot.y.label, plot.title) == ("Rate ratio", "south divided by north")
    assert (found["lower"] < truth).all() and (truth < found["upper"]).all()
    lab.update(reverse=True)
    assert_allclose(lab.results()["difference"]["estimate"], 1 / found["estimate"])


def test_a_blank_response_is_predicted_for_its_own_exposure(rates):
    lab = opened("trend", "exposure=people&show=predictions", rates)
    [row], given = exported(lab, "missing.csv").to_dict("records"), rates.loc[7]
    truth = 0.01 * given.people * (0.5 if given.region == "south" else 1)
    assert (row["Row"], row["region"]) == (8, given.region)
    assert row["Fit"] == pytest.approx(truth, rel=0.12) and row["people"] == given.people


@pytest.mark.parametrize("key", ["trend", "additive"])
def test_a_population_beside_counts_is_offered_as_the_exposure(rates, key):
    lab = opened(key, "y=cases", rates.rename(columns={"people": "Person years"}))
    press_the_button(lab, "possible_exposure")
    assert lab.exposure == "Person years" and lab.notices() == []
    assert "as an offset" in exported(lab, "methods.txt")


def test_the_exposure_goes_along_to_the_additive_lab(rates):
    session = PageState().session
    session.switch_to("trend")
    session.take_upload(Source("rates.csv", rates.to_csv(index=False).encode()))
    assert session.change({"exposure": ["people"]}) == session.switch_to("additive") == []
    assert session.lab.exposure == "people"
    assert [*session.lab.results()["terms"]] == ["date", "region"]


def test_the_trials_are_not_suggested_as_a_predictor(rates):
    frame = rates.rename(columns={"people": "Total", "date": "age"})
    table = opened("trend", "", frame.assign(age=np.arange(len(frame)) % 50 / 2)).table
    [additive] = [each for each in suggestions(table) if each.key == "additive"]
    assert additive.columns == {"y": ["cases"], "columns": ["age", "region"]}


def test_an_outlying_rate_is_not_called_a_count(rates):
    spoiled = rates.assign(people=rates.people.where(rates.index != 3, 10))
    lab = opened("trend", "exposure=people&family=poisson&period=none", spoiled)
    [notice] = [each for each in lab.notices() if each.code == "far_values"]
    assert notice.message.startswith("“cases / people” has 1 outlier")


def test_a_row_of_the_table_of_pairs_plots_that_pair():
    lab = opened("trend", show="difference")
    [table] = lab.view().tables
    assert table.picked == min(table.rows, key=lambda row: row[1].text.whole)[0].text
    assert by_hand(lab, table.setting, table.picks[-1]) == []
    results = lab.results()
    ends = results["curves"]["4"]["fit"][-1] - results["curves"]["3"]["fit"][-1]
    assert plot_of(lab, "difference").title == "Diet 4 minus Diet 3"
    assert results["difference"]["estimate"][-1] == pytest.approx(ends)


def test_the_change_view_colours_the_true_rise_and_fall_and_finds_the_peak():
    days = np.arange(0, 3650, 10)
    y = np.sin(np.pi * days / 3650) + np.random.default_rng(0).normal(0, 0.05, len(days))
    lab = opened("trend", "show=change", {"date": np.datetime64("2000-01-01") + days, "y": y})
    lines = {mark.label: mark.x for mark in plot_of(lab, "trend").marks if mark.label}
    [peak], summit = lab.results()["turning_points"], 10957 + 1825
    assert np.nanmax(lines["Rising"]) < summit < np.nanmin(lines["Falling"])
    assert peak["is_peak"] and abs(peak["x"] - summit) < 120 and peak["date"][:3] == "200"
    slopes = exported(lab, "slope.csv")["Change per year"]
    assert slopes.max() == pytest.approx(np.pi / 10, rel=0.2)


def test_a_growing_season_is_in_percentages_and_its_parts_multiply_to_y():
    lab = opened("trend", "data=air_passengers&show=season&period=365.25")
    cycle, rows = plot_of(lab, "cycle"), exported(lab, "rows.csv")
    assert cycle.y.scale == "percent" and [name for _, name in cycle.x.ticks][::11] == [
        "Jan",
        "Dec",
    ]
    assert "July" in lab.view().reading and "log scale" in lab.view().reading
    parts = rows.Trend * (1 + rows["Season (relative)"]) * (1 + rows["Remainder (relative)"])
    assert_allclose(parts, rows.passengers)


def test_hourly_data_with_a_gap_name_the_hour_and_the_weekday():
    times = pd.date_range("2024-01-01", periods=24 * 42, freq="h").delete(slice(300, 420))
    since_sunday_noon = (times - pd.Timestamp("2023-12-31 12:00")) / pd.Timedelta(weeks=1)
    y = 3 * np.cos(2 * np.pi * (times.hour - 15) / 24) - 6 * np.cos(2 * np.pi * since_sunday_noon)
    noisy = y + np.random.default_rng(0).normal(size=len(y))
    lab = opened("trend", "show=season&noise_model=constant", {"when": times, "load": noisy})
    assert lab.results()["periods"] == [7, 1] and "lowest on Sunday" in lab.view().reading
    daily = plot_of(lab, "cycle2")
    assert daily.x.label == "Time of day"
    assert 24 * daily.marks[-1].x[daily.marks[-1].y.argmax()] == pytest.approx(15, abs=1)


def test_years_with_fractions_have_months():
    frame = load("nottem").frame().assign(date=1920 + np.arange(240) / 12)
    lab = opened("trend", "show=season&period=1", frame.rename(columns={"date": "time"}))
    assert plot_of(lab, "cycle").x.ticks[6] == (pytest.approx(0.5, abs=0.01), "Jul")
    assert "July" in lab.view().reading


def test_the_exported_centiles_of_the_rows_agree_with_the_curves():
    lab = opened("trend", "data=gagurine&show=centiles")
    rows, curves = exported(lab, "rows.csv"), lab.results()["centiles"]
    is_above = np.interp(rows.Age, curves["x"], curves["95"]) < rows.GAG
    assert is_above.mean() == pytest.approx(0.05, abs=0.015)
    assert rows.Centile[is_above].min() > 94 and rows.Centile[~is_above].max() < 96
    assert (np.diff([curves[k] for k in ("5", "25", "50", "75", "95")], axis=0) > 0).all()


def test_the_median_age_at_menarche_is_that_of_a_logistic_regression():
    """MASS's dose.p gives 13.007, with a standard error of 0.039."""
    [found] = opened("trend", "data=menarche&show=predictions&reach=0.5&df=1").results()["reached"]
    assert [found[k] for k in ("lower", "x", "upper")] == pytest.approx(
        [12.931, 13.007, 13.083], abs=0.005
    )


def test_a_tap_adds_a_value_to_predict_and_a_second_tap_removes_it():
    lab = opened("trend", "show=predictions&at=5")
    for expected in ((5, 12), (5,)):
        assert lab.apply(plot_of(lab, "predictions").tapped(12.04, 100)) == []
        assert lab.value("at") == expected
    assert by_hand(lab, "at", "3, 30") == []
    assert [row[-1].text for row in lab.view().tables[0].rows[:2]] == ["", "Extrapolated"]
    assert "at must be" in by_hand(lab, "at", "3, soon")[0]


@pytest.mark.parametrize(
    ("query", "code", "gained"),
    [
        ("data=orthodont&group=&show=difference", "no_groups", "differences"),
        ("data=nottem&period=none&noise_model=constant&show=season", "no_season", "period"),
        ("data=seatbelts&exposure=kms&period=none&show=centiles", "no_centiles", "centiles"),
    ],
)
def test_a_view_that_the_data_cannot_fill_shows_the_trend_and_a_button(query, code, gained):
    lab = opened("trend", query)
    assert rendered(lab) and not lab.results().get(gained)
    press_the_button(lab, code)
    assert lab.results()[gained] and code not in [each.code for each in lab.notices()]


def test_the_checks_offer_more_knots_until_the_basis_is_large_enough():
    lab = opened("trend", "data=sim-sine&knots=4&period=none&noise_model=constant&show=checks")
    for knots in (8, 16):
        if "basis_too_small" in [each.code for each in lab.notices()]:
            press_the_button(lab, "basis_too_small")
            assert lab.value("knots") == knots
    assert lab.value("knots") > 4 and "No curve needs more knots" in lab.view().reading


def test_each_subject_gets_one_line():
    marks = plot_of(opened("trend", lines=True), "fit").marks
    assert sum(np.isnan(mark.x).sum() for mark in marks if mark.role.opacity < 0.5) == 50


def test_a_pinned_fit_is_drawn_in_every_view():
    lab = opened("trend", data="mcycle", df=4)
    pinned = PinnedResult.of(lab)
    lab.update(df=12)
    for _ in in_each_view(lab):
        plots = pinned.drawn_in(lab.view(), lab).plots
        if lab.value("show") != "checks":  # it plots only the residuals
            assert "Pinned" in [mark.label for mark in plots[0].marks]


def test_a_smoother_sends_a_seasonal_file_here():
    state = PageState()
    state.open_link("?lab=smoothing-spline")
    state.take_upload(as_a_file("nottem"))
    lab = state.session.lab
    notice = next(each for each in lab.notices() if each.code == "correlated_noise")
    [(_, request)] = notice_note(lab, notice, state.session.fingerprint)[2]
    Requests(state).carry_out(request)
    lab = state.session.lab
    assert (lab.key, lab.value("show"), lab.results()["period"]) == ("trend", "season", 365.25)
