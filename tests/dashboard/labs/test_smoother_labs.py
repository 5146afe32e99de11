"""What the smoother labs and additive models do beyond the contract of all labs."""

import numpy as np
import pandas as pd
import pytest

from helpers.labs import opened
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.labs.additive.surfaces import surface_heights
from smoothlab.dashboard.page.controls import describe
from smoothlab.datasets import load


def test_thinning_widens_the_kernel_by_the_fourth_root_and_only_where_rows_went():
    lab = opened("smoothing-spline", "show=widths&design=even&n=1600&lam=1")
    widths = lab.results()["half_widths"]
    ratios = widths["thinned"] / widths["measured"]
    assert ratios[10] == pytest.approx(1, abs=0.01)
    assert ratios[30] == pytest.approx(8**0.25, rel=0.02)


@pytest.mark.parametrize(("query", "is_told"), [("", False), ("&terms=Number:df=12", True)])
def test_a_cap_on_df_is_told_only_when_a_term_nears_it(query, is_told):
    notices = opened("additive", f"data=kyphosis{query}").notices()
    assert ("df_capped" in [notice.code for notice in notices]) == is_told


def test_a_simulated_term_comes_with_its_truth():
    term = opened("additive", "n=5000").results()["terms"]["x1"]
    assert np.ptp(term["truth"] - np.sin(np.pi * term["x"])) < 1e-12
    assert np.abs(term["truth"] - term["values"]).max() < 0.1


def test_the_table_of_families_gives_the_share_of_bias():
    lab = opened("compare", "df=6")
    spline, [sheet] = lab.results()["families"]["smoothing-spline"], lab.view().sheets
    assert sheet.rows[0][-1].text.whole == pytest.approx(1 - spline["variance"] / spline["mse"])


def test_the_true_surface_does_not_depend_on_the_order_of_the_predictors():
    first, second = (
        surface_heights(opened("additive", f"data=sim-interaction&n=60&{order}"))
        for order in ("columns=x1&columns=x2", "columns=x2&columns=x1")
    )
    np.testing.assert_array_equal(first["truth"], second["truth"].T)


@pytest.mark.parametrize(
    ("lam", "text"),
    [("100000", "100000"), ("2.5e9", "2.5e9"), ("0.00002", "2e-5"), ("12345678", "12345678")],
)
def test_a_box_shows_a_number_as_one_would_type_it(lam, text):
    lab = opened("smoothing-spline", f"n=30&lam={lam}")
    assert describe(lab, lab.sliders())[1]["lam"]["text"] == text


def test_the_chosen_lam_has_the_same_digits_in_any_units():
    def shown(scale):
        frame = load("mcycle").frame() * [scale, 1]
        [sheet] = opened("smoothing-spline", "show=choosing", frame).view().sheets
        return sheet.rows[1][1].text

    assert shown(1e6) == f"{float(shown(1)) / 10:.3g}×10¹⁹"


def test_a_df_gives_the_same_fit_after_a_rule_that_chose_it():
    lab = opened("compare", "n=40")
    df = repr(lab.get("common_df"))
    lab.results()
    lab.apply({"df": [df]})
    assert lab.get("fit").rss == opened("compare", f"n=40&df={df}").get("fit").rss


def test_the_kernel_views_of_an_additive_model_show_dates_as_dates():
    frame = (
        load("mcycle").frame()[:40].assign(day=pd.date_range("2020-01-06", periods=40, freq="W"))
    )

    def view(query):
        return opened("additive", query, frame).view()

    of_dates, on_dates = "y=day&columns=times&columns=accel", "y=accel&columns=day&columns=times"
    assert "day from 2020-" in view(f"{of_dates}&show=surfaces").reading
    assert view(f"{of_dates}&show=effects").plots[0].y.scale == "date"
    _, width, change, *_ = view(f"{on_dates}&show=effects").sheets[0].rows[0]
    assert change.text == "Up by 1 day" and width.text.endswith((" hours", " days"))
    assert view(f"{on_dates}&show=surfaces").sheets[0].rows[1][1].text == f"h = {width.text}"


@pytest.mark.parametrize(
    ("typed", "lam"), [("1,500", 1500), ("12,345.5", 12345.5), ("3.65×10¹⁴", 3.65e14)]
)
def test_a_box_takes_a_number_as_the_page_prints_it(typed, lam):
    assert opened("smoothing-spline", f"lam={typed}").lam == lam


@pytest.mark.parametrize("typed", ["0,500", "1,5", "2×105"])
def test_a_box_refuses_a_number_that_could_mean_another(typed):
    [problem] = LABS["smoothing-spline"]().apply({"lam": [typed]})
    assert typed in problem
