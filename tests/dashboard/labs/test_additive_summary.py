"""Coefficients, comparisons and predictions of the additive lab, against R's glm."""

import io

import numpy as np
import pandas as pd
import pytest

from helpers.labs import INPUTS, assert_script_repeats, by_hand, exported_table, opened, rendered
from helpers.tab import Tab
from smoothlab.dashboard.core.pinned import PinnedResult
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.dashboard.plots import theme
from smoothlab.datasets import load
from smoothlab.engine import Refusal

# Damage to cargo ships, from McCullagh and Nelder (1989), as in R's MASS.
SHIPS = INPUTS / "ships.csv"
RATES = (
    "y=incidents&exposure=service&columns=type&columns=year&columns=period&"
    "terms=year:categorical&terms=period:categorical"
)


def ships(query=""):
    return opened("additive", f"{RATES}&{query}", SHIPS)


def cells(table, first):
    [row] = [row for row in (*table.rows, *table.footer) if row[0].text == first]
    return dict(zip(table.header, (cell.text for cell in row), strict=True))


def test_rate_ratios_against_a_chosen_reference_are_those_of_glm():
    lab = ships("show=summary")
    assert by_hand(lab, "term", "type") == by_hand(lab, "reference", "B") == []
    found = lab.results()
    coefficients = {each["name"]: each for each in found["coefficients"]}
    wanted = [coefficients["type: A - B"][key] for key in ("estimate", "standard_error", "p_value")]
    assert wanted == pytest.approx([0.543344, 0.177590, 2.21673e-3], rel=1e-3)
    assert coefficients["(Intercept)"]["estimate"] == pytest.approx(-6.949246, rel=1e-5)
    assert (found["aic"], found["deviance"]) == pytest.approx((154.561543, 38.695052))
    assert found["terms"]["period"]["p_value"] == pytest.approx(1.15122e-3, rel=1e-3)
    row = cells(lab.view().tables[1], "type: A vs B")
    assert (row["Rate ratio"], row["95% CI"]) == ("1.72", "1.22 to 2.44")
    assert exported_table(lab, "contrasts")["Rate ratio"][0] == pytest.approx(np.exp(0.543344))
    for words in ("6 rows with a size of 0", "“service” was an offset", "of “type” was “B”"):
        assert words in paragraph(lab)
    assert_script_repeats(lab)


def test_a_column_has_one_role_and_the_kernel_views_say_why_they_close():
    lab = opened("additive", "y=incidents", SHIPS)
    assert "service" in lab.columns
    assert by_hand(lab, "exposure", "service") == [] and "service" not in lab.columns
    assert "cannot use the exposure" in lab.closed_views()["surfaces"]
    ticked = {"columns": ["type", "service"]}
    assert lab.apply({**lab.along_with(ticked), **ticked}) == []
    assert lab.columns == ["type", "service"] and not lab.exposure
    lab = opened("additive", "data=menarche")
    assert by_hand(lab, "exposure", "Total") == [] and (lab.exposure, lab.trials) == ("Total", "")


def test_a_weight_of_two_gives_the_fit_of_a_repeated_row():
    frame = load("mcycle").frame().assign(w=np.resize([1, 2], 133))
    query = "y=accel&columns=times&noise_model=constant&terms=times:lam=20"
    weighted = opened("additive", f"{query}&weights=w", frame)
    repeated = opened("additive", query, frame.loc[frame.index.repeat(frame.w)])
    fits = [each.results()["curve"]["fit"] for each in (weighted, repeated)]
    np.testing.assert_allclose(*fits, atol=0.05)
    assert "weighted by “w”" in weighted.view().reading


def test_a_pinned_model_is_compared_as_anova_does():
    lab = ships()
    pinned = PinnedResult.of(lab)
    assert pinned.comparison(lab) is None
    lab.update(columns=["year", "type"])
    assert "AIC is 8.7 higher, so AIC prefers the pinned model" in pinned.said(lab)
    assert "χ²(1) = 10.7, p = 0.001" in pinned.said(lab)
    files = {file.name: file for file in files_of(lab, pinned)}
    difference = pd.read_csv(io.BytesIO(files["table_comparison.csv"].content())).iloc[-1]
    assert list(difference[["AIC", "Deviance", "p-value"]]) == pytest.approx(
        [8.660139, 10.66014, 0.0010947], rel=1e-4
    )
    assert "analysis of deviance" in files["methods.txt"].content().decode()


def test_a_pinned_term_is_drawn_under_its_own_predictor_and_other_rows_are_not_compared():
    lab = opened("additive", "data=airquality&noise_model=constant")
    pinned = PinnedResult.of(lab)
    lab.update(columns=["Temp", "Wind"])
    plot = pinned.drawn_in(lab.view(), lab).plots[0]
    [grey] = [mark for mark in plot.marks if mark.role is theme.PINNED]
    assert plot.title.startswith("Temp") and (np.nanmin(grey.x), np.nanmax(grey.x)) == (57, 97)
    assert "do not have the same observations (116 and 111)" in pinned.said(lab)


def test_menarche_goes_from_a_file_to_a_figure_a_table_and_a_paragraph():
    content = load("menarche").frame().to_csv(index=False).encode()
    tab = Tab("?lab=additive").open("menarche.csv", content)
    lab = tab.set(y="Menarche", trials="Total", kind="linear", scale="response").lab
    plot, means = lab.view().plots[0], lab.results()["means"]["Age"]
    assert "successes out of “Total”" in lab.view().reading and plot.y.high < 1.1
    at_13 = [np.interp(13, means["x"], means[key]) for key in ("values", "lower", "upper")]
    assert at_13 == pytest.approx([0.4972984, 0.4664253, 0.5281922], abs=1e-4)

    tab.set(show="summary")
    assert "odds ratio for an increase of 1 in “Age” is 5.11" in tab.parts["reading"]
    tab.ask("export", names=["table_coefficients.csv", "methods.txt"])
    table, methods = tab.saved.values()
    age = pd.read_csv(io.BytesIO(table)).iloc[1]
    assert (age["Estimate"], age["SE"]) == pytest.approx((1.631968, 0.05895308), rel=1e-4)
    assert age["95% CI: upper"] == pytest.approx(np.exp(1.631968 + 1.96 * 0.05895308), rel=1e-4)
    assert "“Menarche” out of “Total” trials" in methods.decode()
    assert "AIC was 114.8" in methods.decode()


@pytest.mark.parametrize(
    "text",
    [
        "A, 65, 75, 1000",
        "service\tperiod\tincidents\ttype\tyear\n1000\t75\t\tA\t65\n",
        'type;year;period;service\r\n"A";65;75;1000,0',
    ],
)
def test_a_typed_row_is_predicted_as_by_glm(text):
    lab = ships("show=predictions")
    assert by_hand(lab, "new_rows", text) == []
    found = lab.results()["predictions"]
    assert [found[key][0] for key in ("fit", "lower", "upper")] == pytest.approx(
        [4.871788, 3.345314, 7.094797], rel=1e-4
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A, 65", "has 2 values, but it needs 4"),
        ("type, colour\nA, red", "“colour”, which is not a column"),
        ("F, 65, 75, 10", "“type” has no rows in “F”"),
        ("A, 65, 75, many", "needs a number"),
        ("A, 65, 75, 0", "must be above 0"),
        ("A, 65, 75, 1\nB, , 75, 1", "Line 2 of the new rows has no value for “year”"),
    ],
)
def test_a_mistyped_row_is_refused_by_its_cause(text, cause):
    lab = ships("show=predictions")
    lab.update(new_rows=text)
    with pytest.raises(Refusal, match=cause):
        lab.view()
    assert "new_rows" in lab.offered()


def test_blank_responses_are_predicted_and_extrapolation_is_marked(tmp_path):
    frame = load("seatbelts").frame()[["date", "month", "law", "DriversKilled"]]
    frame.loc[[100, 191], "DriversKilled"] = np.nan
    frame.to_csv(path := tmp_path / "roads.csv", index=False)
    query = "y=DriversKilled&terms=month:cyclic&noise_model=constant&show=predictions"
    lab = opened("additive", query, path, new_rows=["date, month", "1975-06-01, 18", "1990-01, 1"])
    found = lab.results()["predictions"]
    assert found["row"] == [None, None, 101, 192] and list(found["values"]["law"]) == [0, 0, 0, 1]
    assert list(found["extrapolated"]) == [False, True, False, True]
    assert found["fit"][0] == pytest.approx(lab.get("fit").fitted[77])  # June 1975
    assert [row[3].text for row in lab.view().tables[0].rows] == ["No", "Yes", "No", "Yes"]
    assert "2 rows lie outside the data" in rendered(lab)[1]
    assert list(exported_table(lab, "predictions").Row) == ["New 1", "New 2", "Row 101", "Row 192"]
    assert_script_repeats(lab)


def test_the_methods_say_how_serial_noise_was_estimated():
    lab = opened("additive", "data=seatbelts&y=DriversKilled&terms=month:cyclic")
    assert lab.results()["coefficients"][1]["ratio"] == pytest.approx(0.77, abs=0.04)
    assert "AR(1) process plus an independent part" in paragraph(lab)
    assert "together with the smoothness of the curves for “date” and “month”" in paragraph(lab)


def test_buttons_give_both_models_the_assumptions_that_a_test_needs():
    tab = Tab("?lab=additive&data=seatbelts&y=DriversKilled&terms=month:cyclic").ask("pin")
    tab.set(family="poisson", noise_model="constant")
    tab.ask("set", lab="additive", name="columns", texts=["date", "month"])
    for label in ("Use the negative binomial family", "Use the pinned noise model"):
        [(offered, request)] = tab.advice
        assert offered == label
        tab.ask(**request)
    assert "prefers the pinned model. The test between the two" in tab.notes("pinned")[0]
