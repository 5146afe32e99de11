"""What the additive lab finds in a table by default, and how it says so."""

import numpy as np
import pandas as pd
import pytest

from helpers.labs import INPUTS, opened
from smoothlab.dashboard.plots import theme
from smoothlab.datasets import load
from smoothlab.engine import Refusal

PATIENTS = INPUTS / "patients.csv"


def births():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "weight": random.normal(130, 30, 150),
            "race": random.randint(1, 4, 150),
            "dose": random.randint(1, 4, 150),
            "visits": np.repeat([0, 1, 2, 3], [90, 45, 14, 1]),
        }
    )
    return frame.assign(low=random.binomial(1, np.where(frame.weight < 120, 0.5, 0.05)))


def test_subjects_are_found_and_widen_the_band():
    frame = pd.read_csv(PATIENTS)
    lab = opened("additive", "", frame)
    found, curve = lab.results(), lab.results()["curve"]
    assert (lab.columns, found["subject"]) == (["hour"], "patient_id")
    assert found["noise"]["kind"] == "subjects" and "12 subjects" in lab.view().reading
    # The standard error of the mean of the patients who were measured then.
    error = frame.outcome[frame.hour == 7].sem()
    assert np.interp(7, curve["x"], curve["standard_error"]) == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize("query", ["subject=none", "noise_model=constant"])
def test_subjects_are_not_sought_against_the_settings(query):
    assert opened("additive", query, pd.read_csv(PATIENTS)).results()["subject"] is None


def test_the_response_cannot_name_the_subjects():
    lab = opened("additive", "data=airquality&y=Ozone&subject=Ozone")
    with pytest.raises(Refusal, match="cannot also identify the subjects"):
        lab.view()
    assert {"y", "columns", "subject"} <= lab.offered()


def test_settings_are_idle_where_they_would_do_nothing():
    frame = pd.read_csv(PATIENTS)
    assert "noise_model" in opened("additive", "subject=patient_id", frame).idle()
    assert "subject" in opened("additive", "", frame[["hour", "outcome"]]).idle()
    assert not {"subject", "noise_model"} & {*opened("additive", "", frame).idle()}


def test_a_code_opens_as_groups_but_a_dose_or_a_count_does_not():
    lab = opened("additive", "y=low", births())
    kinds = {name: term["kind"] for name, term in lab.results()["terms"].items()}
    assert kinds == {
        "weight": "smooth",
        "race": "categorical",
        "dose": "smooth",
        "visits": "smooth",
    }
    assert "“race” seems to hold codes" in lab.view().reading
    lab.apply({"term": ["race"], "kind": ["smooth"]})
    assert lab.results()["terms"]["race"]["kind"] == "smooth" and "codes" not in lab.view().reading


def test_the_curve_of_a_yes_no_response_is_a_probability_over_the_whole_range():
    frame = births()
    frame.loc[0, "weight"] = 2000
    found = opened("additive", "y=low&columns=weight", frame).results()
    curve = found["curve"]
    assert found["family"] == "binomial"
    assert (curve["x"][0], curve["x"][-1]) == (frame.weight.min(), 2000)
    assert (np.diff([curve["lower"], curve["fit"], curve["upper"]], axis=0) >= 0).all()
    assert curve["lower"].min() >= 0 and curve["upper"].max() <= 1


def test_a_term_that_separates_does_not_flatten_the_other_plots():
    lab = opened("additive", "data=kyphosis&terms=Number:df=7")
    assert "separation" in [notice.code for notice in lab.notices()]
    axis = lab.view().plots[0].y
    assert np.ptp(lab.results()["terms"]["Start"]["values"]) > (axis.high - axis.low) / 2


def outcomes_with_a_weak_effect(share):
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, 400)
    return pd.DataFrame({"x": x, "y": random.binomial(1, share * (1 + 0.2 * x))})


@pytest.mark.parametrize("view", ["terms", "backfitting"])
@pytest.mark.parametrize("share", [0.15, 0.5, 0.72])
def test_a_logistic_fit_shows_the_partial_residuals_of_both_outcomes(view, share):
    lab = opened("additive", "y=y", outcomes_with_a_weak_effect(share), show=view)
    plot, outcomes = lab.view().plots[0], lab.get("inputs").y[lab.get("plotted_rows")]
    [residuals] = [mark.y for mark in plot.marks if mark.role is theme.DATA]
    is_shown = (plot.y.low < residuals) & (residuals < plot.y.high)
    assert min(is_shown[outcomes == 0].mean(), is_shown[outcomes == 1].mean()) >= 0.9


def test_the_residuals_of_a_rare_outcome_are_marked_at_the_edge_and_leave_the_term_its_room():
    frame = outcomes_with_a_weak_effect(0.03)
    plot = opened("additive", "y=y&terms=x:linear", frame).view().plots[0]
    [marked] = [mark for mark in plot.marks if mark.role is theme.BEYOND]
    assert sorted(marked.x) == sorted(frame.x[frame.y == 1])
    assert (plot.y.share(marked.y) > 0.95).all() and (marked.y < plot.y.high).all()
    assert plot.y.high - plot.y.low < 5


def test_the_df_that_is_set_is_the_df_that_is_shown():
    lab = opened("additive", "data=airquality&term=Wind&df=6")
    assert lab.view().plots[1].title == "Wind: 6.0 df"
    assert lab.sliders()["df"].value == pytest.approx(6, abs=0.002)


def test_a_trace_under_the_plain_model_gives_the_fit_of_version_1():
    """The deviance that `terms=Wind:df=4` gave while df meant the trace."""
    plain = "family=gaussian-or-binomial&noise_model=constant"
    lab = opened("additive", f"data=airquality&{plain}&terms=Wind:trace=4")
    assert lab.get("fit").deviance == pytest.approx(31816.1, rel=1e-4)
    assert opened("additive", f"data=kyphosis&{plain}").results()["family"] == "binomial"


@pytest.mark.parametrize(("query", "is_told"), [("", False), ("&terms=Number:df=12", True)])
def test_a_cap_on_df_is_told_only_when_a_term_nears_it(query, is_told):
    notices = opened("additive", f"data=kyphosis{query}").notices()
    assert ("df_capped" in [notice.code for notice in notices]) == is_told


def test_a_simulated_term_comes_with_its_truth():
    term = opened("additive", "n=5000").results()["terms"]["x1"]
    assert np.ptp(term["truth"] - np.sin(np.pi * term["x"])) < 1e-12
    assert np.abs(term["truth"] - term["values"]).max() < 0.1


def test_the_true_surface_does_not_depend_on_the_order_of_the_predictors():
    first, second = (
        opened("additive", f"data=sim-interaction&n=60&show=surfaces&{order}").get("heights")
        for order in ("columns=x1&columns=x2", "columns=x2&columns=x1")
    )
    np.testing.assert_array_equal(first["truth"], second["truth"].T)


def test_the_kernel_views_of_an_additive_model_show_dates_as_dates():
    frame = (
        load("mcycle").frame()[:40].assign(day=pd.date_range("2020-01-06", periods=40, freq="W"))
    )

    def view(query):
        return opened("additive", query, frame).view()

    of_dates, on_dates = "y=day&columns=times&columns=accel", "y=accel&columns=day&columns=times"
    assert "day, from 2020-" in view(f"{of_dates}&show=surfaces").reading
    assert view(f"{of_dates}&show=effects").plots[0].y.scale == "date"
    _, width, change, *_ = view(f"{on_dates}&show=effects").tables[0].rows[0]
    assert change.text == "Increase of 1 day" and width.text.endswith((" hours", " days"))
    assert view(f"{on_dates}&show=surfaces").tables[0].rows[1][1].text == f"h = {width.text}"


def test_a_step_of_the_bandwidths_does_not_search_for_them_again():
    lab = opened("additive", "n=60&show=effects")
    kept = [lab.get(stage) for stage in ("fit", "bandwidths", "additive_error")]
    lab.apply({"widening": ["2"]})
    for stage, old in zip(("fit", "bandwidths", "additive_error"), kept, strict=True):
        assert lab.get(stage) is old


def test_the_first_predictors_do_not_count_one_category_twice():
    random = np.random.RandomState(0)
    region = random.choice(["Africa", "Asia", "Europe"], 90)
    frame = pd.DataFrame({"region": region, "x": random.normal(size=90)})
    frame["group"] = np.where(region == "Africa", "africa", random.choice(["oecd", "other"], 90))
    frame["coast"], frame["y"] = random.choice(["yes", "no"], 90), random.normal(size=90)
    lab = opened("additive", "y=y&subject=none", frame)
    assert set(lab.columns) == {"x", "region", "coast"} and lab.view().plots
