"""Pairs, covariates, repeated measures and the choice of test, as the lab and `run` give them."""

import json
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
    open_views,
    opened,
    rendered,
)
from helpers.tab import Tab
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.page.notes import notice_note
from smoothlab.dashboard.plots.marks import Line, Points, Segments
from smoothlab.datasets import load
from smoothlab.engine import Refusal

ROOT = Path(__file__).parents[3]
FROM_R = json.loads((ROOT / "tests/reference/manova/expected.json").read_text("utf-8"))
SUBJECTS = load("obrien_kaiser").frame()


@pytest.fixture
def run(capsys):
    """Run the lab on the file of a bundled table, so that none of its suggestions apply."""

    def results(name, words):
        path = ROOT / "datasets" / "tables" / f"{name}.csv"
        assert main(["run", "manova", "--data", str(path), *words.split()]) == 0
        return json.loads(capsys.readouterr().out)["results"]

    return results


def press(lab, code):
    """Click the button of a notice."""
    [notice] = (each for each in lab.notices() if each.code == code)
    [(_, request)] = notice_note(lab, notice)[2]
    assert lab.apply({request["name"]: request["texts"]}) == []


def test_run_gives_the_pairs_of_car_and_emmeans(run):
    found, expected = (
        run("baumann", "covariates=pretest.1 covariates=pretest.2 show=pairs"),
        FROM_R["mancova"],
    )
    assert found["pairs"][0]["groups"] == ["Basal", "DRTA"]
    joint = [[pair["f"], pair["p_value"]] for pair in found["pairs"]]
    assert_allclose(joint, np.array(expected["joint"])[:, [1, 4]])
    corrected = [pair["differences"]["corrected_p_values"][1] for pair in found["pairs"]]
    assert_allclose(
        corrected, expected["pairs"]["tukey"]["post.test.2"]["corrected_p_values"], 1e-5
    )
    for name, tests in expected["terms"].items():
        assert_allclose(found["terms"][name]["f"], tests["pillai"][1])
    assert_allclose(found["equal_slopes"]["p_value"], expected["equal_slopes"][4])


@pytest.mark.parametrize(
    "within",
    [
        "",
        "within=auto",
        "within=phase within=hour",
        "within=phase:3 within=hour:5",
        "within=phase:pre,post,fup within=hour:1,2,3,4,5",
        " ".join(f"within={name}" for name in SUBJECTS.columns[2:]),
    ],
)
def test_run_gives_the_repeated_measures_of_car(run, within):
    found = run("obrien_kaiser", f"groups=treatment groups=gender {within}")
    expected, term = FROM_R["repeated"]["2"], found["terms"]["treatment:phase"]
    assert len(found["terms"]) == 15 and found["test"] == "classical"
    assert_allclose(term["f"], expected["multivariate"]["treatment:phase"]["pillai"][1])
    corrected = expected["corrected"]["treatment:phase"][1]
    assert_allclose(term["greenhouse_geisser"]["p_value"], corrected)
    assert_allclose(found["sphericity"]["phase"]["mauchly"], expected["mauchly"]["phase"][0])


@pytest.mark.parametrize(
    "query",
    [
        "data=baumann",
        "data=obrien_kaiser&term=treatment:phase&individuals=true",
        "data=obrien_kaiser&groups=&within=time&where=gender%3DF",
        "data=penguins&covariates=body_mass_g&term=species:sex",
        "data=penguins&covariates=body_mass_g&groups=island&within=part",
    ],
)
def test_every_view_reaches_the_script_the_tables_and_the_link(query):
    for lab in in_each_view(opened("manova", query)):
        rendered(lab)
        json.dumps(report(lab), allow_nan=False)
        assert_script_repeats(lab)
        assert all(file.content() for file in files_of(lab) if file.name.endswith(".csv"))
        if lab.show in ("tests", "pairs", "slopes", "profiles"):
            assert all(table.note.startswith("N = ") for table in lab.view().tables)
    fresh = opened("manova")
    assert fresh.apply(Link.of(to_query(lab)).fields) == [] and rendered(fresh) == rendered(lab)


def test_the_robust_test_is_named_and_one_click_gives_the_classical_one():
    lab = opened("manova", "data=penguins&show=tests")
    species = lab.results()["terms"]["species"]
    assert species["f"] == species["robust"]["f"] != species["pillai"]["f"]
    assert "robust test" in lab.view().reading and "Brown-Forsythe" in paragraph(lab)
    assert exported_table(lab, "robust_tests")["F"][0] == species["f"]
    press(lab, "robust_test")
    assert lab.results()["terms"]["species"]["f"] == species["pillai"]["f"]
    assert "Pillai" in lab.view().reading and "Brown-Forsythe" not in paragraph(lab)
    press(lab, "unequal_covariances")
    assert lab.results()["terms"]["species"]["f"] == species["f"]


def test_groups_too_small_for_the_robust_test_are_named_and_one_click_gives_it():
    lab = opened("manova", "data=obrien_kaiser")
    assert lab.results()["terms"]["treatment"]["test"] == "classical"
    press(lab, "classical_tests")
    assert lab.results()["terms"]["treatment"]["test"] == "robust"


def test_pillais_trace_is_shown_beside_the_robust_test_of_repeated_measures():
    table = opened("manova", "data=obrien_kaiser&show=tests&test=robust").view().tables[0]
    row = table.rows[table.picks.index("treatment:phase")]
    shown = {heading: cell.text for heading, cell in zip(table.header, row, strict=True)}
    trace, *_, p = FROM_R["repeated"]["2"]["multivariate"]["treatment:phase"]["pillai"]
    assert (shown["Pillai"], shown["p (Pillai)"]) == (f"{trace:.3f}", f"{p:.3f}")
    assert shown["p"] != shown["p (Pillai)"]


def test_an_old_link_keeps_the_classical_tests():
    lab = opened("manova")
    assert lab.apply(Link.of("?v=1&lab=manova&data=penguins&groups=species").fields) == []
    assert lab.results()["test"] == "classical"


def test_robust_intervals_of_means_use_each_groups_own_variance():
    lab = opened("manova", "data=penguins&groups=species&show=means")
    rows = load("penguins").frame().dropna(subset=list(lab.columns))
    errors = rows.groupby("species", observed=True)["bill_depth_mm"].sem()
    bars = [mark for mark in lab.view().plots[0].marks if isinstance(mark, Segments)]
    widths = np.array([bar.x1[1] - bar.x0[1] for bar in bars]) * lab.get("manova").error_sds[1]
    assert_allclose(widths / errors / 2, [1.9759, 1.9960, 1.9796], atol=1e-4)  # t for 150, 67, 122


def test_repeated_measures_are_proposed_and_one_click_declares_them():
    lab = opened("manova", "", SUBJECTS[["treatment", "pre.1", "post.1", "fup.1"]])
    assert lab.show == "groups" and "profiles" not in open_views(lab)
    press(lab, "repeated_measures")
    assert lab.show == "profiles" and open_views(lab) == ["profiles", "tests", "pairs"]
    assert lab.results()["within"] == {"phase": ("pre", "post", "fup")}
    assert lab.apply({"within": [""]}) == [] and lab.show == "groups"


def test_every_design_in_the_menu_fits_the_responses():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 8)), columns=list("abcdefgh"))
    lab = opened("manova", "", frame)
    [spec] = (spec for spec in describe(lab, {})[0] if spec["name"] == "within")
    labels = [label for label, _ in spec["designs"]]
    assert labels == ["None", "time (8)", "A (2) × B (4)", "A (4) × B (2)", "A (2) × B (2) × C (2)"]
    for _, texts in spec["designs"][1:]:
        assert lab.apply({"within": texts}) == []
        assert len(lab.results()["terms"]) == 2 ** len(texts) - 1


def test_factors_that_no_longer_fit_are_refused_and_stay_in_their_control():
    lab = opened("manova", "data=obrien_kaiser&within=phase:3&within=hour:4")
    with pytest.raises(Refusal, match="would need 12 responses"):
        lab.view()
    assert describe(lab, {})[1]["within"]["factors"] == [("phase", ["3"]), ("hour", ["4"])]
    with pytest.raises(Refusal, match="a name of its own"):
        opened("manova", "data=obrien_kaiser&within=phase,hour").view()
    both = {"within": ["pre.1", "pre.2"], "columns": ["pre.1", "pre.3"]}
    assert "must be the same" in lab.apply(both)[0]


def test_responses_given_to_run_are_not_repeated_measures_unless_it_says_so(run):
    assert "within" not in run("obrien_kaiser", "columns=pre.1 columns=post.1")
    listed = run("obrien_kaiser", "within=pre.1 within=post.1")
    assert listed["columns"] == ["pre.1", "post.1"] and list(listed["within"]) == ["phase"]


def test_the_factors_stay_while_responses_are_unticked():
    lab, moved = opened("manova", "data=obrien_kaiser"), {"columns": list(SUBJECTS.columns[2:12])}
    assert lab.apply({**lab.along_with(moved), **moved}) == []
    assert lab.results()["within"]["phase"] == ("pre", "post")


def test_a_column_has_one_role():
    lab = opened("manova", "data=baumann")
    assert by_hand(lab, "covariates", "post.test.1") == []
    assert lab.columns == ["post.test.2", "post.test.3"]


def test_the_plots_are_adjusted_for_the_covariates():
    lab, means = opened("manova", "data=baumann"), FROM_R["mancova"]["means"]
    centres = [mark for mark in lab.view().plots[0].marks if isinstance(mark, Points)][-3:]
    assert_allclose(np.ravel([mark.x for mark in centres]), means["post.test.1"]["means"])
    # Each parallel line passes through the adjusted mean, at the mean of the covariate.
    lab.apply({"show": ["slopes"]})
    lines = [mark for mark in lab.view().plots[0].marks if isinstance(mark, Line)][1:4]
    at = lab.table.column("pretest.1").values.mean()
    assert_allclose(
        [np.interp(at, line.x, line.y) for line in lines], means["post.test.1"]["means"]
    )


def test_the_profile_plot_draws_the_means_of_emmeans():
    [plot] = opened("manova", "data=obrien_kaiser&term=treatment:phase").view().plots
    drawn = [mark.y for mark in plot.marks if isinstance(mark, Points)]
    assert_allclose(np.ravel(drawn), FROM_R["repeated"]["means"]["means"])


def test_a_selected_pair_fills_the_second_table():
    lab = opened("manova", "data=baumann&show=pairs")
    assert lab.apply({"contrast": [lab.view().tables[0].picks[2]]}) == []
    table = lab.view().tables[1]
    expected = FROM_R["mancova"]["pairs"]["tukey"]["post.test.1"]["estimates"][2]
    assert table.title.startswith("DRTA − Strat") and table.rows[0][1].text == f"{expected:.2f}"


def test_the_side_plots_have_a_legend_and_the_discriminants_a_classification():
    lab = opened("manova", "data=baumann")
    assert [mark.label for mark in lab.view().plots[-1].marks] == ["Basal", "DRTA", "Strat"]
    lab.apply({"show": ["axes"]})
    expected = pd.crosstab(load("baumann").frame()["group"], np.array(FROM_R["classes"]["baumann"]))
    assert lab.results()["classification"]["counts"].tolist() == expected.to_numpy().tolist()


def test_the_predicted_groups_can_be_sent_to_the_table():
    table = Tab("?v=2&lab=manova&data=baumann&show=axes").ask("send").lab.table
    assert (table.groups("Predicted group").codes + 1).tolist() == FROM_R["classes"]["baumann"]


def test_a_long_table_is_led_to_its_repeated_measures():
    def notice(code):
        return next((each for each in tab.lab.notices() if each.code == code), None)

    tab = Tab("?lab=manova").open("o.csv", load("orthodont").frame().to_csv().encode())
    assert notice("repeated_rows").columns == ("Subject",)
    tab.ask("add", name="steps", texts=["wide(distance, names=age, id=Subject)"])
    assert not notice("repeated_rows") and notice("repeated_measures").values == ("age",)
    tab.set(within="age", test="classical")
    # car::Anova(lm(cbind(d8, d10, d12, d14) ~ Sex), idata = ages, idesign = ~age)
    assert tab.lab.get("measures").terms["Sex:age"].test.f == pytest.approx(2.695, abs=1e-3)
    assert list(tab.lab.get("measures").within.labels[0]) == ["8", "10", "12", "14"]


def noise_in_groups(sizes, responses=3):
    """Each group numbers its rows from 1."""
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(sum(sizes), responses)))
    ids = np.concatenate([np.arange(1, size + 1) for size in sizes])
    return frame.add_prefix("y").assign(study=np.repeat([*"abc"], sizes), id=ids)


@pytest.mark.parametrize(("sizes", "is_warned"), [((20, 30, 60), False), ((30, 30, 28), True)])
def test_ids_that_start_again_in_each_group_are_not_repeated_measures(sizes, is_warned):
    notices = opened("manova", "groups=study", noise_in_groups(sizes)).notices()
    assert ("repeated_rows" in [notice.code for notice in notices]) == is_warned


@pytest.mark.parametrize(("test", "name"), [("robust", "Games-Howell"), ("classical", "Tukey")])
def test_the_tables_and_the_methods_name_the_same_correction(test, name):
    lab = opened("manova", f"data=baumann&show=pairs&test={test}")
    table = lab.view().tables[1]
    assert table.header[-1] == f"p ({name})" and name in table.note and name in paragraph(lab)
    assert f"p ({name})" in exported_table(lab, "pair_differences")
    assert [row[1].text for row in table.rows] == ["−3.62", "−0.80", "−5.68"]


def test_a_distance_above_its_interval_is_explained():
    lab = opened("manova", "groups=study&show=pairs", noise_in_groups((40, 40, 40), 20))
    assert any(pair.distance > pair.distance_interval[1] for pair in lab.get("comparisons").pairs)
    assert "above its interval" in lab.view().reading
    assert "above" not in opened("manova", "data=baumann&show=pairs").view().reading
