"""The first picture of the smoother labs, on tables as people bring them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers.labs import opened
from smoothlab.engine import Refusal

INPUTS = Path(__file__).parents[2] / "inputs"
SMOOTHERS = ("local", "splines", "smoothing-spline", "compare")
PATIENTS = pd.read_csv(INPUTS / "patients.csv")


def error_at(lab, x):
    curve = lab.results()["curve"]
    return np.interp(x, curve["x"], curve["standard_error"])


@pytest.mark.parametrize("key", SMOOTHERS)
@pytest.mark.parametrize("name", ["five_doses", "seven_rows", "doubling_doses"])
def test_a_few_values_of_x_give_a_whole_curve(key, name):
    frame = pd.read_csv(INPUTS / f"{name}.csv")
    curve, (x, y) = opened(key, "", frame).results()["curve"], frame.to_numpy().T
    assert (curve["x"][0], curve["x"][-1]) == (x.min(), x.max())
    assert (np.abs(curve["fit"] - y.mean()) < np.ptp(y)).all()
    assert (curve["lower"] < curve["upper"]).all()


@pytest.mark.parametrize("key", ["local", "splines"])
def test_two_values_of_x_give_the_line_between_their_means(key):
    frame = pd.DataFrame({"x": [0, 1] * 4, "y": [1.0, 5.5, 2.0, 7.5, 1.5, 6.0, 3.5, 5.0]})
    curve = opened(key, "x=x&y=y", frame).results()["curve"]
    np.testing.assert_allclose(curve["fit"], 2 + 4 * curve["x"], atol=1e-6)
    reading = opened(key, "x=x&y=y&show=residuals", frame).view().reading
    assert "eighbour" not in reading


@pytest.mark.parametrize(("key", "setting"), [("local", "span"), ("smoothing-spline", "df")])
def test_the_opening_example_is_smoothed_almost_as_well_as_it_can_be(key, setting):
    def squared_error(query):
        lab = opened(key, query)
        return np.mean((lab.get("fit").fitted - lab.get("truth")(lab.get("sample").x)) ** 2)

    tried = np.geomspace(0.05, 0.5, 12) if setting == "span" else range(6, 24)
    assert squared_error("") < 1.3 * min(squared_error(f"{setting}={value}") for value in tried)


@pytest.mark.parametrize("key", SMOOTHERS)
def test_close_pairs_and_outliers_do_not_draw_the_curve_into_the_noise(key):
    """Prediction error is least near interpolation here, as it is on much real data."""
    random = np.random.default_rng(0)
    x = np.repeat(random.lognormal(6, 1, 60), 2) + random.uniform(0, 0.1, 120)
    y = 9000 / x**0.8 * np.repeat(random.lognormal(0, 0.6, 60), 2) + random.uniform(0, 1, 120)
    found = opened(key, "x=x&y=y", pd.DataFrame({"x": x, "y": y})).results()
    assert found["df"] < 15 and found["curve"]["fit"].min() > 0


@pytest.mark.parametrize("key", SMOOTHERS)
def test_subjects_are_found_and_widen_the_band(key):
    lab = opened(key, "", PATIENTS)
    of_the_mean = PATIENTS.query("hour == 7")["outcome"].sem()
    assert lab.results()["subject"] == "patient_id" and "12 subjects" in lab.view().reading
    assert error_at(lab, 7) == pytest.approx(of_the_mean, rel=0.05)
    assert opened(key, "subject=none", PATIENTS).results()["noise"]["kind"] == "constant"


@pytest.mark.parametrize(
    "labels",
    [{"code": lambda ids: ids.str[1:].astype(int)}, {"who": lambda ids: ids.str.lower()}],
    ids=["numbers", "text"],
)
def test_subjects_are_found_whatever_their_column_is_called(labels):
    [(name, relabel)] = labels.items()
    frame = PATIENTS.assign(**{name: relabel(PATIENTS["patient_id"])}).drop(columns="patient_id")
    lab = opened("smoothing-spline", "x=hour&y=outcome", frame.sample(frac=1, random_state=0))
    assert lab.results()["subject"] == name
    assert error_at(lab, 7) == pytest.approx(error_at(opened(lab.key, "", PATIENTS), 7))


@pytest.mark.parametrize(
    ("name", "relabel"),
    [
        ("Filly", lambda ids: [f"F{each}" for each in ids]),
        ("USUBJID", lambda ids: ids + 101),
        ("brand", lambda ids: ids + 1),
        ("id", lambda ids: np.where(np.arange(len(ids)) % 4, ids, np.nan)),
    ],
)
def test_subjects_are_found_when_their_visits_are_irregular(name, relabel):
    random, ids = np.random.default_rng(0), np.repeat(np.arange(10), 12)
    x = random.uniform(size=120)
    y = x + random.normal(size=10)[ids] + random.normal(0, 0.5, 120)
    frame = pd.DataFrame({name: relabel(ids), "x": x, "y": y})
    assert opened("smoothing-spline", "x=x&y=y", frame).results()["subject"] == name


@pytest.mark.parametrize("key", [*SMOOTHERS, "additive"])
def test_a_table_of_subjects_opens_on_its_measurement_against_time(key):
    chicks = PATIENTS["patient_id"].str[1:].astype(int)
    frame = pd.DataFrame({"weight": PATIENTS["outcome"], "Time": PATIENTS["hour"], "Chick": chicks})
    lab = opened(key, "", frame)
    assert (tuple(lab.columns) if key == "additive" else (lab.x,), lab.y) == (("Time",), "weight")
    assert lab.results()["subject"] == "Chick"


def test_a_share_is_never_fitted_beyond_0_and_1():
    x = np.linspace(-8, 8, 40)
    y = np.random.default_rng(0).binomial(20, 1 / (1 + np.exp(-x))) / 20
    curve = opened("splines", "x=x&y=y", pd.DataFrame({"x": x, "y": y})).results()["curve"]
    assert (curve["lower"].min(), curve["upper"].max()) == (0, 1)


def test_a_few_groups_are_not_taken_for_subjects():
    lab = opened("smoothing-spline", "data=penguins&x=bill_length_mm&y=bill_depth_mm")
    assert lab.results()["subject"] is None


@pytest.mark.parametrize("key", SMOOTHERS)
def test_a_response_of_two_words_is_fitted_as_a_probability(key):
    lab = opened(key, "data=kyphosis&x=Start&y=Kyphosis")
    found = lab.results()
    assert found["family"] == "binomial" and "is “present”" in lab.view().reading
    assert found["curve"]["lower"].min() > 0 and found["curve"]["upper"].max() < 1
    assert "working response, on the log-odds scale" in lab.view().formula
    assert lab.get("fit").means.mean() == pytest.approx(17 / 81, abs=0.02)


@pytest.mark.parametrize("query", ["robust=1", "moved_to=1"])
def test_robustness_does_not_turn_a_probability_into_a_gaussian_fit(query):
    found = opened("local", f"data=kyphosis&x=Age&y=Kyphosis&{query}").results()
    assert found["family"] == "binomial" and found["curve"]["lower"].min() > 0


@pytest.mark.parametrize(("key", "query"), [("splines", ""), ("local", "robust=2&degree=2")])
def test_an_amount_with_zeros_is_never_fitted_below_zero(key, query):
    x = np.linspace(0, 10, 200)
    y = (20 - 8 * x + np.random.default_rng(0).normal(size=200)).clip(0)
    lab = opened(key, f"x=x&y=y&{query}", pd.DataFrame({"x": x, "y": y}))
    curve = lab.results()["curve"]
    assert curve["fit"].min() == curve["lower"].min() == 0
    assert "cut off at 0" in lab.view().reading


def test_compare_ties_alike_fits_when_only_one_fold_of_subjects_is_scored():
    random, ids = np.random.default_rng(0), np.arange(32_000) % 40
    x = random.uniform(0, 6, len(ids))
    frame = pd.DataFrame({"x": x, "y": np.sin(x) + random.normal(size=40)[ids], "id": ids})
    frame["y"] += random.normal(size=len(ids))
    assert len(opened("compare", "x=x&y=y", frame).results()["best"]) > 1


def test_compare_names_no_winner_between_fits_that_are_the_same():
    lab = opened("compare", "data=co2_weekly&df=4")
    assert {"bspline", "polynomial"} <= set(lab.results()["best"])
    assert "do not differ significantly" in lab.view().reading


def test_compare_ties_no_family_with_the_best_while_a_better_one_loses():
    found = opened("compare", "data=mcycle&df=6").results()
    ranked = sorted(found["families"], key=lambda name: found["families"][name]["held_out"])
    assert set(found["best"]) == set(ranked[: len(found["best"])]) != set(ranked)


def test_a_click_on_a_family_leaves_the_comparison_as_it_is():
    first, second = (opened("compare", f"focus={name}").results() for name in ("natural", "knn"))
    assert first["best"] == second["best"]
    for name, family in first["families"].items():
        assert family["df"] == second["families"][name]["df"]


@pytest.mark.parametrize(
    ("key", "query", "polynomial"),
    [
        ("local", "data=airquality&x=Wind&y=Temp&bandwidth=loo", "a straight line"),
        ("smoothing-spline", "data=airquality&x=Wind&y=Temp&lam=loo", "a straight line"),
    ],
)
def test_a_search_that_ends_on_a_polynomial_names_it(key, query, polynomial):
    messages = {notice.code: notice.message for notice in opened(key, query).notices()}
    assert messages["optimum_on_edge"] == f"The data support {polynomial}."


def test_no_robustness_passes_means_none():
    found = opened("local", "show=robustness&robust=0").results()["moved"]
    np.testing.assert_array_equal(found["robust"], found["plain"])


def test_a_dragged_point_stays_moved_and_rejected_on_the_fit():
    lab = opened("local", "show=robustness&span=0.2&moved=50&moved_to=9")
    before = opened("local", "span=0.2&robust=3").get("fit").fitted[49]
    lab.apply({"show": ["fit"], "probe": [str(lab.get("sample").x[49])]})
    assert lab.get("fit").y[49] == 9 and lab.get("fit").smoother.trust[49] == 0
    assert lab.get("fit").fitted[49] == pytest.approx(before, abs=0.05)
    assert "row_moved" in [notice.code for notice in lab.notices()]


@pytest.mark.parametrize(
    ("key", "query", "reason"),
    [
        ("local", "n=100000&degree=3", "LOESS has no cubic fit"),
        ("smoothing-spline", "df=200", "less than 200"),
    ],
)
def test_a_refusal_gives_the_true_reason(key, query, reason):
    with pytest.raises(Refusal, match=reason):
        opened(key, query).view()
