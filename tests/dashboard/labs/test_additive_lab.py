"""What the additive lab finds in a table by default, and how it says so."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from smoothlab.dashboard.core.link import from_query
from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import Source

PATIENTS = Path(__file__).parents[2] / "inputs" / "patients.csv"


def opened(query, frame=None):
    lab = LABS["additive"](upload=None if frame is None else Source("f", frame))
    assert lab.apply(from_query(f"?{query}{'' if frame is None else '&data=upload'}")) == []
    return lab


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
    lab = opened("", frame)
    found, curve = lab.results(), lab.results()["curve"]
    assert (lab.columns, found["subject"]) == (("hour",), "patient_id")
    assert found["noise"]["kind"] == "subjects" and "12 subjects" in lab.view().reading
    # The standard error of the mean of the patients who were measured then.
    error = frame.outcome[frame.hour == 7].sem()
    assert np.interp(7, curve["x"], curve["standard_error"]) == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize("query", ["subject=none", "noise_model=constant"])
def test_subjects_are_not_sought_against_the_settings(query):
    assert opened(query, pd.read_csv(PATIENTS)).results()["subject"] is None


def test_settings_are_idle_where_they_would_do_nothing():
    frame = pd.read_csv(PATIENTS)
    assert "noise_model" in opened("subject=patient_id", frame).unused()
    assert "subject" in opened("", frame[["hour", "outcome"]]).unused()
    assert not {"subject", "noise_model"} & {*opened("", frame).unused()}


def test_a_code_opens_as_groups_but_a_dose_or_a_count_does_not():
    lab = opened("y=low", births())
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
    found = opened("y=low&columns=weight", frame).results()
    curve = found["curve"]
    assert found["family"] == "binomial"
    assert (curve["x"][0], curve["x"][-1]) == (frame.weight.min(), 2000)
    assert (np.diff([curve["lower"], curve["fit"], curve["upper"]], axis=0) >= 0).all()
    assert curve["lower"].min() >= 0 and curve["upper"].max() <= 1


def test_a_term_that_separates_does_not_flatten_the_other_plots():
    lab = opened("data=kyphosis&terms=Number:df=7")
    assert "separation" in [notice.code for notice in lab.notices()]
    axis = lab.view().plots[0].y
    assert np.ptp(lab.results()["terms"]["Start"]["values"]) > (axis.high - axis.low) / 2


def test_the_df_that_is_set_is_the_df_that_is_shown():
    lab = opened("data=airquality&term=Wind&df=6")
    assert lab.view().plots[1].title == "Wind: 6.0 df"
    assert lab.sliders()["df"].value == pytest.approx(6, abs=0.002)


def test_a_trace_under_the_plain_model_gives_the_fit_of_version_1():
    """The deviance that `terms=Wind:df=4` gave while df meant the trace."""
    plain = "family=gaussian-or-binomial&noise_model=constant"
    lab = opened(f"data=airquality&{plain}&terms=Wind:trace=4")
    assert lab.result.deviance == pytest.approx(31816.1, rel=1e-4)
    assert opened(f"data=kyphosis&{plain}").results()["family"] == "binomial"
