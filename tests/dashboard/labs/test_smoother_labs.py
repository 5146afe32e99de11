"""What the smoother labs do beyond the contract of all labs."""

import pytest

from helpers.labs import opened
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.datasets import load


def test_thinning_widens_the_kernel_by_the_fourth_root_and_only_where_rows_went():
    lab = opened("smoothing-spline", "show=widths&design=even&n=1600&lam=1")
    widths = lab.results()["half_widths"]
    ratios = widths["thinned"] / widths["measured"]
    assert ratios[10] == pytest.approx(1, abs=0.01)
    assert ratios[30] == pytest.approx(8**0.25, rel=0.02)


def test_the_table_of_families_gives_the_share_of_bias():
    lab = opened("compare", "df=6")
    spline, [sheet] = lab.results()["families"]["smoothing-spline"], lab.view().tables
    assert sheet.rows[0][-1].text.whole == pytest.approx(1 - spline["variance"] / spline["mse"])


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
        [sheet] = opened("smoothing-spline", "show=choosing", frame).view().tables
        return sheet.rows[1][1].text

    assert shown(1e6) == f"{float(shown(1)) / 10:.3g}×10¹⁹"


def test_a_df_gives_the_same_fit_after_a_rule_that_chose_it():
    lab = opened("compare", "n=40")
    df = repr(lab.get("common_df"))
    lab.results()
    lab.apply({"df": [df]})
    assert lab.get("fit").rss == opened("compare", f"n=40&df={df}").get("fit").rss


@pytest.mark.parametrize(
    ("typed", "lam"), [("1,500", 1500), ("12,345.5", 12345.5), ("3.65×10¹⁴", 3.65e14)]
)
def test_a_box_takes_a_number_as_the_page_prints_it(typed, lam):
    assert opened("smoothing-spline", f"lam={typed}").lam == lam


@pytest.mark.parametrize("typed", ["0,500", "1,5", "2×105"])
def test_a_box_refuses_a_number_that_could_mean_another(typed):
    [problem] = LABS["smoothing-spline"]().apply({"lam": [typed]})
    assert typed in problem
