"""What the two density labs do beyond the contract of all labs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers.labs import opened
from smoothlab import engine
from smoothlab.dashboard.core.link import to_query
from smoothlab.dashboard.core.report import report

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, 120))


def codes(lab):
    return [notice.code for notice in lab.notices()]


def test_a_link_without_a_view_opens_whole():
    query = "data=sim-claw&n=300&noise=0.1&seed=7&x=x&bandwidth=silverman&kernel=tricube"
    assert to_query(opened("density", query)) == f"?v=2&lab=density&{query}&show=estimate"


def test_a_view_that_needs_a_truth_gives_way_and_says_why_only_if_asked_for():
    lab = opened("density", "show=price")
    assert lab.apply({"data": ["faithful"]}) == [] and lab.show == "estimate"
    assert "needs a known density" in lab.apply({"show": ["bias"]})[0]


def test_a_setting_of_one_view_shows_that_view():
    assert len(report(opened("density", "bin_width=1"))["results"]["histogram"]["density"]) == 5
    assert report(opened("density-2d", "group=sex"))["results"]["classes"] == ["female", "male"]


@pytest.mark.parametrize("odd", [np.zeros(200), [99999.0]], ids=["heap", "far"])
def test_a_heap_or_a_far_value_does_not_spoil_the_picture(odd):
    plain, spoilt = (
        opened("density", "", {"x": x}).view().plots[0] for x in (X, np.append(X, odd))
    )
    share = len(X) / (len(X) + len(odd))
    assert spoilt.y.high < 2.2 * share * plain.y.high
    assert spoilt.x.high - spoilt.x.low == pytest.approx(plain.x.high - plain.x.low, rel=0.05)


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("data=california_housing&x=Population&show=choosing&far=true&bandwidth=silverman", None),
        ("data=bfi&bandwidth=0.1", "rounded"),
        ("data=airquality&x=Ozone&bandwidth=9&bounds=none", "spills_below_zero"),
        ("data=airquality&x=Ozone&bandwidth=9", None),
        ("data=airquality&x=Ozone&lower=0", None),
    ],
)
def test_what_needs_care_is_said(query, code):
    assert codes(opened("density", query)) == ([code] if code else [])


def test_a_far_value_does_not_decide_the_held_out_scores():
    scores = report(opened("density", "show=choosing", {"x": np.append(X, 9999)}))["results"][
        "held_out"
    ]
    assert scores["rows"] == 120 and scores["sheather-jones"] > -1.6 > scores["normal"]


def test_no_bar_lies_beyond_a_bound():
    bins = opened("density", "data=california_housing&x=MedHouseVal&upper=5.00001").get(
        "default_bins"
    )
    assert bins.edges[-1] == pytest.approx(5.00001)
    assert bins.density @ np.diff(bins.edges) == pytest.approx(1)


def test_groups_drop_blanks_and_name_a_group_that_has_no_curve():
    kinds = ["a"] * 70 + ["b"] * 45 + ["lone"] + [""] * 4
    lab = opened("density", "x=x&group=kind&by_size=true", {"x": X, "kind": kinds})
    assert (lab.rows().dropped, codes(lab)) == (4, ["constant_group"])
    first, _ = report(lab)["results"]["groups"]
    assert first["bandwidth"] == engine.choose_bandwidth(X[:70]).value
    drawn = next(mark for mark in lab.view().plots[0].marks if mark.label == "a")
    assert np.trapezoid(drawn.y, drawn.x) == pytest.approx(70 / 116, abs=1e-4)


def test_a_column_of_many_values_makes_no_groups():
    problems = opened("density", "data=usarrests").apply({"group": ["state"]})
    assert problems == [
        "“state” cannot define groups. A grouping column must have 2 to 12 different values."
    ]


def test_a_weight_of_two_is_a_row_given_twice():
    twice = opened("density", "bandwidth=0.3", {"x": np.append(X, X[:30])}).get("density")
    weights = 1 + (np.arange(120) < 30)
    weighted = opened("density", "x=x&bandwidth=0.3&weights=w", {"x": X, "w": weights}).get(
        "density"
    )
    assert_allclose(weighted.curve, twice.curve)


def test_rows_keep_their_numbers_past_blanks():
    x = np.concatenate([[np.nan, np.nan], X[:-1], [9]])
    lab = opened("density-2d", "show=anomalies", {"x": x, "y": np.append([0, 0], Y)})
    assert report(lab)["results"]["anomalies"]["row"][0] == 122
    lab.apply({"show": ["modes"]})
    assert report(lab)["results"]["mode_of_row"][:3] == [None, None, 1]


def test_a_far_anomaly_comes_into_view_when_it_is_picked():
    lab = opened("density-2d", "show=anomalies", {"x": np.append(X, 500), "y": np.append(Y, 0)})
    assert lab.view().plots[0].x.high < 5 and codes(lab) == ["far_values"]
    lab.apply({"row": ["121"]})
    assert lab.view().plots[0].x.high > 500


def test_a_contour_with_a_hole_encloses_its_share():
    angles = RANDOM.uniform(0, 2 * np.pi, 400)
    lab = opened("density-2d", "bandwidth=0.15", {"x": np.cos(angles), "y": np.sin(angles)})
    region, surface = lab.view().plots[0].marks[0], lab.get("surface")
    shoelace = abs(region.x @ np.roll(region.y, 1) - region.y @ np.roll(region.x, 1)) / 2
    cell = np.diff(surface.mesh.x[0])[0] * np.diff(surface.mesh.y[:, 0])[0]
    inside = surface.heights > surface.levels[0]
    assert len(lab.get("contours")[0]) == 2 and shoelace == pytest.approx(
        inside.sum() * cell, rel=0.02
    )
    assert surface.heights[inside].sum() * cell == pytest.approx(0.95, abs=0.002)


def test_a_class_without_a_complete_row_is_left_out():
    kinds, y = ["a", "b"] * 59 + ["c"] * 2, np.append(Y[:118], [np.nan] * 2)
    results = report(opened("density-2d", "group=kind", {"x": X, "y": y, "kind": kinds}))["results"]
    assert results["classes"] == ["a", "b"] and np.sum(results["confusion"]) == 118
