"""The exports of the smoother labs, against outside values."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import make_smoothing_spline

from helpers.labs import assert_script_repeats, opened
from smoothlab import engine
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.dashboard.export.script import as_script
from smoothlab.datasets import Source

SMOOTHERS = ("local", "splines", "smoothing-spline", "compare")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    random, n = np.random.default_rng(0), 80
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=n, freq="3D")})
    frame["x"], frame["w"] = random.uniform(0, 5, n), random.integers(0, 4, n)
    frame["kind"], frame["score"] = np.resize([*"abc"], n), random.integers(0, 15, n)
    frame["y"] = np.sin(frame.x) + np.arange(n) / 30 + 0.2 * random.normal(size=n)
    frame["due"] = frame.day + pd.to_timedelta(random.integers(0, 30, n), "D")
    frame["far"] = frame.x.mask(frame.index == 3, 999)
    frame.loc[5, "y"] = frame.loc[8, "x"] = np.nan
    frame.to_csv(path := tmp_path_factory.mktemp("own") / "own.csv", index=False)
    return Source.at(path)


def exported(lab, name):
    file = next(file for file in files_of(lab) if file.name == f"{name}.csv")
    return pd.read_csv(io.BytesIO(file.content()))


@pytest.mark.parametrize("key", SMOOTHERS)
def test_weights_blanks_and_dates_reach_the_script_the_rows_and_the_curve(key, own):
    lab = opened(key, "x=day&y=y&weights=w&df=6", own)
    assert_script_repeats(lab)
    rows, curve = exported(lab, "rows"), exported(lab, "curve")
    assert rows.Used.equals(rows.y.notna() & (rows.w > 0))
    assert rows.Fitted.notna().equals(rows.Used)
    used = rows[rows.Used]
    np.testing.assert_allclose(used.Fitted + used.Residual, used.y)
    assert used.Leverage.sum() == pytest.approx(6, abs=0.2)
    assert (used["Residual × √weight"] ** 2).sum() == pytest.approx(lab.results()["rss"])
    assert curve.day.iloc[0].startswith(used.day.iloc[0])
    edges = ["Simultaneous 95% lower", "Pointwise 95% lower", "Fit", "Pointwise 95% upper"]
    assert (np.diff(curve[[*edges, "Simultaneous 95% upper"]], axis=1) > 0).all()
    assert "weights w in “w”" in paragraph(lab) and "days since 1970" in paragraph(lab)


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("local", "x=x&y=y&weights=w&robust=2&span=auto&noise_model=varying&level=80"),
        ("local", "x=day&y=y&bandwidth=kfold&folds=4&fold_seed=3&show=choosing"),
        ("local", "x=x&y=y&weights=w&show=robustness&moved=20&moved_to=9&without=2-4"),
        ("local", "x=x&y=y&bandwidth=0.05&kernel=epanechnikov&show=degrees"),
        ("splines", "x=x&y=y&positions=3&positions=1.5&constraints=1&show=bases"),
        ("splines", "x=far&y=due&far=true&basis=natural&show=beyond"),
        ("smoothing-spline", "x=far&y=y&far=true&knots=6&df=4&show=posterior"),
        ("smoothing-spline", "x=day&y=y&lam=1e4&noise_model=serial"),
        ("compare", "x=x&y=y&focus=knn&df=7&show=slope"),
    ],
)
def test_the_script_follows_settings_that_go_together(key, settings, own):
    lab = opened(key, settings, own)
    assert_script_repeats(lab)
    assert all(file.content() for file in files_of(lab) if file.name.endswith(".csv"))


def test_a_rule_chooses_again_on_other_data():
    script = as_script(opened("smoothing-spline", "lam=gcv&seed=1"))
    exec(script.replace("seed=1", "seed=2"), scope := {})
    assert scope["results"]["lam"] == opened("smoothing-spline", "lam=gcv&seed=2").results()["lam"]


def test_the_stated_lambda_gives_the_curve_in_scipy(own):
    lab = opened("smoothing-spline", "x=x&y=y&weights=w&lam=0.25", own)
    assert "λ = 0.25" in paragraph(lab)
    rows, curve = exported(lab, "rows").query("Used").sort_values("x"), exported(lab, "curve")
    spline = make_smoothing_spline(rows.x, rows.y, rows.w.astype(float), lam=0.25)
    np.testing.assert_allclose(curve.Fit, spline(curve.x), atol=1e-6)


def test_the_coefficients_and_knots_rebuild_the_curve():
    lab = opened("splines", "data=mcycle&basis=power&degree=2&constraints=1&knots=3")
    knots, curve = exported(lab, "knots").times, exported(lab, "curve")
    np.testing.assert_allclose(knots, exported(lab, "rows").times.quantile([0.25, 0.5, 0.75]))
    functions = {f"x^{power}": curve.times**power for power in range(3)}
    for k, knot in enumerate(knots, start=1):
        for power in (1, 2):
            name = f"(x − knot {k})^{power}, from that knot on"
            functions[name] = (curve.times - knot).clip(lower=0) ** power
    terms = exported(lab, "coefficients").itertuples(index=False)
    np.testing.assert_allclose(sum(functions[f] * size for f, size in terms), curve.Fit, atol=1e-7)


def test_the_weights_at_the_probe_give_the_fit_there():
    lab = opened("local", "data=mcycle&show=weights&probe=20")
    rows = exported(lab, "rows")
    fit = rows["Weight in the fit at 20"] @ rows.accel
    assert fit == pytest.approx(lab.results()["probe"]["fit"])


def test_the_paragraph_says_only_what_was_done():
    assert "tube formula" in paragraph(opened("local", "data=mcycle"))
    assert "noise" not in paragraph(opened("local", "data=mcycle&span=0.3&bands=false"))
    assert "expected bias" in paragraph(opened("smoothing-spline", "data=mcycle"))
    assert "expected bias" not in paragraph(opened("smoothing-spline", "data=mcycle&df=8"))
    assert "binomial" in paragraph(opened("splines", "data=kyphosis&x=Age&y=Kyphosis"))
    assert "2 robustness iterations" in paragraph(opened("local", "robust=2"))
    assert "No robustness iterations" in paragraph(opened("local", "robust=2&show=degrees"))
    assert "merged" in paragraph(opened("splines", "data=bfi&x=A2&y=A1&knots=3&degree=1"))


def test_families_that_miss_the_df_are_left_out():
    families = {"spline": engine.SmoothingSpline(), "polynomial": engine.GlobalPolynomial()}
    found = engine.DfMatcher(range(100)).smoothers(families, 40)
    assert list(found) == ["spline"] and found["spline"].df == pytest.approx(40, rel=0.01)
