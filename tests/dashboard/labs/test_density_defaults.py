"""The choices that the density labs make from the data, and the ways to switch them off."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import INPUTS, assert_script_repeats, by_hand, opened
from smoothlab import engine
from smoothlab.dashboard.core.report import plain

OZONE = "data=airquality&x=Ozone"
SKEWED = INPUTS / "skewed.csv"


@pytest.mark.parametrize("show", ["estimate", "histogram", "kernels", "choosing"])
def test_a_skewed_file_has_one_peak_in_its_own_units(show):
    lab = opened("density", f"show={show}", SKEWED)
    results = plain(lab.results())
    x, density = results["curve"]["x"], results["curve"]["density"]
    assert len(results["modes"]) == 1 and results["scale"] == "log"
    assert x[0] == 0 and x[-1] > 3223 and np.trapezoid(density, x) == pytest.approx(1, abs=1e-3)
    assert "log scale" in lab.view().reading and "asinh(x / " in lab.get("methods")
    assert_script_repeats(lab)


def test_a_given_bandwidth_is_one_width_in_the_units_of_the_column():
    lab = opened("density", f"{OZONE}&bandwidth=8")
    # R: mean(dnorm(at, Ozone, 8) + dnorm(-at, Ozone, 8))
    assert lab.get("density")([0, 10, 50]) == pytest.approx(
        [0.01071303, 0.01551441, 0.00685785], rel=1e-5
    )
    assert "reflected at the bound 0" in lab.view().reading


def test_moving_the_slider_keeps_the_log_scale_until_the_column_changes():
    lab = opened("density", OZONE)
    before = lab.get("density")
    by_hand(lab, "bandwidth", repr(lab.get("h")))
    assert lab.fields()["scale"] == ["log"]
    assert_allclose(lab.get("density").curve, before.curve)
    lab.apply({"x": ["Temp"]})
    assert lab.results()["scale"] == "linear"


def test_each_choice_can_be_switched_off():
    sample = opened("density", OZONE).get("sample")
    plain_estimate = engine.kde(sample, engine.choose_bandwidth(sample).value)
    assert_allclose(
        opened("density", f"{OZONE}&bounds=none&scale=linear").get("density").curve,
        plain_estimate.curve,
    )
    assert opened("density", f"{OZONE}&scale=linear").get("support") == engine.Support(0)
    assert opened("density", f"{OZONE}&scale=linear&lower=-5").get("support") == engine.Support(-5)


@pytest.mark.parametrize("query", ["data=sim-custom&mixture=1,4,1", "data=co2_weekly&x=date"])
def test_known_densities_and_dates_get_no_bound(query):
    lab = opened("density", query)
    assert lab.get("support") == engine.Support() and {"bounds", "scale"} <= lab.idle()


def test_the_share_below_zero_follows_h():
    [notice] = opened("density", f"{OZONE}&bounds=none&bandwidth=30").notices()
    assert "but 16.6% of the estimate" in notice.message  # R: mean(pnorm(0, Ozone, 30))


@pytest.mark.parametrize("shift", [0, 0.3, 0.9])
def test_the_histogram_stops_at_the_bound(shift):
    bins = opened("density", f"{OZONE}&bin_width=20&shift={shift}").results()["histogram"]
    assert bins["edges"][0] >= 0 and bins["density"] @ np.diff(bins["edges"]) == pytest.approx(1)


def test_every_group_stops_at_the_bound():
    for group in opened("density", f"{OZONE}&group=Month").results()["groups"]:
        x, density = group["curve"]["x"], group["curve"]["density"]
        assert x[0] >= 0 and np.trapezoid(density, x) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("show", ["contours", "modes", "anomalies", "classes"])
def test_nothing_is_drawn_at_an_impossible_place(show):
    def least(query):
        lab = opened("density-2d", f"{OZONE}&y=Solar.R&show={show}&{query}")
        marks = [mark for mark in lab.view().plots[0].marks if hasattr(mark, "x")]
        return np.nanmin(np.concatenate([np.ravel([mark.x, mark.y]) for mark in marks]))

    assert least("bounds=auto") == 0 > least("bounds=none&scale=linear")


@pytest.mark.parametrize("show", ["contours", "modes", "anomalies", "classes"])
def test_a_skewed_column_of_two_gets_a_log_scale_on_the_page_and_in_the_script(show):
    lab = opened("density-2d", f"{OZONE}&y=Temp&show={show}")
    assert lab.results()["scales"] == {"x": "log", "y": "linear"}
    assert "log scale for “Ozone”" in lab.view().reading and "asinh" in lab.get("methods")
    scope = assert_script_repeats(lab)
    assert_allclose(scope["results"]["bandwidth_matrix"], lab.get("density").matrix)
    assert_allclose(scope["density"]([30, 80]), lab.get("density")([30, 80]))


def test_the_reading_does_not_credit_a_rule_with_a_raised_bandwidth():
    lab = opened("density", "data=bfi")
    assert lab.get("h") == 0.6 and "smooth over the rounding" in lab.view().reading
    assert "was raised" in lab.get("methods")
    view = opened("density", "data=bfi&show=choosing").view()
    assert (
        "The increased bandwidth" in view.reading
        and view.tables[0].rows[0][1].text == "raised to 0.600"
    )


def test_mean_shift_finds_the_two_modes_of_old_faithful():
    """The values are those of ks::kms, with ks::Hns(faithful, deriv.order = 1)."""
    results = opened("density-2d", "data=faithful&show=modes").results()
    assert_allclose(
        results["bandwidth_matrix"], [[0.2898604, 3.110098], [3.110098, 41.12366]], rtol=1e-5
    )
    assert results["modes"]["rows"].tolist() == [175, 97]


@pytest.mark.parametrize(
    "centres", [[(0, 0)], [(0, 0), (8, 8)], [(0, 0), (4, 0), (2, 3.5)], [(0, 0), (5, 0), (10, 0)]]
)
def test_mean_shift_finds_the_clusters_of_a_known_mixture(centres):
    random, found = np.random.default_rng(0), []
    for _ in range(6):
        rows = random.normal(size=(400, 2)) + np.resize(centres, (400, 2))
        table = pd.DataFrame(rows, columns=["a", "b"])
        sizes = opened("density-2d", "show=modes", table).results()["modes"]["rows"]
        found.append(int((sizes >= 4).sum()))
    assert found.count(len(centres)) >= 5
