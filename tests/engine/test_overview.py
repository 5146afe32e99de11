"""The ranking of pairs by curvature, and the patterns of missing values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import false_discovery_control

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.overview.fits import fit_responses

MGCV = json.loads((Path(__file__).parents[1] / "reference/curvature.json").read_text("utf-8"))


def curved(data, **options):
    return [(p.y, p.x) for p in engine.rank_curves(data, **options).ranked() if p.curved]


@pytest.mark.parametrize("case", MGCV["pairs"], ids=lambda case: f"{case['y']}-{case['x']}")
def test_both_fits_agree_with_mgcv(case):
    ranking = engine.rank_curves(load(case["table"]).frame(), "linear")
    y, x = (ranking.names.index(case[name]) for name in "yx")
    assert ranking.fits[x].rows[y] == case["rows"]
    assert ranking.line_r2[y, x] == pytest.approx(case["line_r2"], abs=1e-7)
    assert ranking.curve_r2[y, x] == pytest.approx(case["curve_r2"], abs=0.015)


def test_the_drawn_curve_and_line_are_those_that_were_scored():
    frame = load("airquality").frame()[["Ozone", "Wind", "Solar.R"]]
    ranking, both = engine.rank_curves(frame), frame[["Wind", "Ozone"]].dropna()
    at, line = ranking.curve("Ozone", "Wind", straight=True)
    assert (at[0], at[-1]) == (both.Wind.min(), both.Wind.max())
    assert_allclose(line, np.polyval(np.polyfit(both.Wind, both.Ozone, 1), at), atol=1e-5)
    [pair] = [each for each in ranking.ranked() if (each.y, each.x) == ("Ozone", "Wind")]
    left = both.Ozone - np.interp(both.Wind, *ranking.curve("Ozone", "Wind"))
    adjusted = 1 - (left**2).sum() / (len(both) - 1 - pair.df) / both.Ozone.var()
    assert adjusted == pytest.approx(pair.curve_r2, abs=1e-3)


@pytest.mark.parametrize("rows", [12, 30, 200])
@pytest.mark.parametrize("kind", ["noise", "line", "skewed", "growing", "outlier", "far x"])
def test_a_straight_mean_is_rarely_called_curved(rows, kind):
    random, rejected = np.random.default_rng(rows), []
    for _ in range(6):
        x = random.uniform(size=(rows, 1))
        x[0] = 3 if kind == "far x" else 1
        noise = random.normal(size=(rows, 100))
        y = 3 * x * (kind != "noise") + {"skewed": np.exp(noise), "growing": 3 * x * noise}.get(
            kind, noise
        )
        y[0] -= 10 * (kind in ("outlier", "far x"))
        fits = fit_responses(x[:, 0], y)
        rejected.append(fits.p_value < 0.05)
    assert np.mean(rejected) < 0.065


def test_a_wide_table_of_noise_has_no_curved_pair_until_one_is_planted():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 40))
    values[random.random(values.shape) < 0.1] = np.nan
    assert curved(values) == []
    values[:, 7] += 0.7 * values[:, 20] ** 2
    assert curved(values) == [("x8", "x21")]


def test_of_anscombes_quartet_only_the_parabola_is_curved():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    quartet = {
        "noisy": (x, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
        "parabola": (x, [9.14, 8.14, 8.74, 8.77, 9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74]),
        "outlier": (x, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
        "far x": (
            [8] * 10 + [19],
            [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 5.56, 7.91, 6.89, 12.5],
        ),
    }
    found = [name for name, (a, b) in quartet.items() if curved({"x": a, "y": b}, times=["x"])]
    assert found == ["parabola"]


def test_the_direction_matters_and_a_time_is_never_a_response():
    x = np.linspace(-1, 1, 80)
    assert curved({"x": x, "y": x**2}) == [("y", "x")]
    assert curved({"x": x, "y": x**2}, times=["y"]) == []
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(400 * x**2, "D")
    assert curved(pd.DataFrame({"x": x, "day": days})) == []


def test_under_ten_rows_get_only_a_line():
    x = np.arange(9.0)
    [pair] = engine.rank_curves({"x": x, "y": (x - 2) ** 2}).ranked()
    assert not pair.curved and pair.df == 1 and pair.gain == pytest.approx(0, abs=1e-12)


def test_the_p_values_are_adjusted_for_the_number_of_pairs():
    ranking = engine.rank_curves(load("airquality").frame())
    plain = np.column_stack([fits.p_value for fits in ranking.fits])
    tested = ~np.isnan(ranking.p_values)
    assert tested.sum() == 30
    assert_allclose(ranking.p_values[tested], false_discovery_control(plain[tested]))


def test_units_offsets_and_the_order_of_rows_change_nothing():
    frame = load("airquality").frame()
    moved = (frame * [1e-9, 1, 3, 1e12, 1, 1] + [0, 1e9, 0, 0, 0, 0]).sample(frac=1, random_state=0)
    first, second = (engine.rank_curves(each, "linear") for each in (frame, moved))
    assert_allclose(second.curve_r2, first.curve_r2, atol=1e-5)
    assert (first.is_curved() == second.is_curved()).all()


def test_a_skewed_column_gets_a_log_scale_and_an_outlier_is_left_out():
    random = np.random.default_rng(0)
    z = random.normal(size=300)
    data = {"z": z, "amount": np.exp(2 * z), "count": np.floor(np.exp(2 * z)), "typo": z.copy()}
    data["typo"][0] = 999
    ranking = engine.rank_curves(data)
    labels = [scale.label for scale in ranking.scales.values()]
    assert labels == ["z", "log(amount)", "log(1 + count)", "typo"]
    assert [scale.outliers for scale in ranking.scales.values()] == [0, 0, 0, 1]
    assert_allclose(ranking.line_r2[[1, 3], 0], 1)
    assert ("amount", "z") in curved(data, scale="linear")


def test_columns_that_cannot_be_fitted_are_passed_over():
    x, none = np.arange(40.0), np.full(20, np.nan)
    data = {"constant": 0 * x, "empty": x * np.nan, "early": [*x[:20], *none]}
    data |= {"late": [*none, *x[:20]], "words": ["a", "b"] * 20, "x": x}
    pairs = engine.rank_curves(data).ranked()
    assert {(pair.y, pair.x, pair.rows) for pair in pairs} == {
        ("x", "early", 20),
        ("x", "late", 20),
    }
    with pytest.raises(engine.Refusal, match="1 to 200 columns"):
        engine.rank_curves(np.zeros((3, 201)))


def test_a_long_table_is_sampled_in_the_same_way_every_time():
    x = np.linspace(-1, 1, 30_000)
    first, second = (engine.rank_curves({"x": x, "y": x**2}) for _ in range(2))
    assert first.sampled and len(first.rows) == 10_000 and (first.rows == second.rows).all()
    assert "10,000 of 30,000" in str(first) and first.ranked()[0].gain == pytest.approx(1, abs=0.01)


def test_the_patterns_of_missing_values_are_those_that_pandas_counts():
    blanks = load("bfi").frame().isna()
    found = engine.missing_patterns({name: blanks[name].to_numpy() for name in blanks}, 8)
    assert found.complete_rows == (~blanks.any(axis=1)).sum()
    assert found.missing == blanks.sum()[blanks.any()].to_dict()
    assert min(found.missing[name] for name in found.names) == blanks.sum().nlargest(8).min()
    counts = dict(zip(map(tuple, found.patterns.tolist()), found.counts, strict=True))
    assert counts == blanks[found.names].value_counts().to_dict()
    assert (np.diff(found.counts) <= 0).all()
