"""One call to the engine gives the numbers that `smoothlab run` gives by default."""

import json

import numpy as np
import pandas as pd
import pytest

from smoothlab import datasets, engine
from smoothlab.dashboard.cli import main

PENGUIN_SIZES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def table(name, columns=None):
    frame = datasets.load(name).frame()
    return frame if columns is None else frame[columns]


@pytest.fixture
def run(capsys, tmp_path):
    """Run a lab on a file that holds the frame, so that no bundled suggestion applies."""

    def results(lab, frame, **settings):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        words = [f"{name}={each}" for name, given in settings.items() for each in np.ravel(given)]
        assert main(["run", lab, "--data", str(path), *words]) == 0
        report = json.loads(capsys.readouterr().out)
        return report["results"] | {"rows": report["rows"]}

    return results


def same(found, expected):
    np.testing.assert_allclose(found, np.array(expected, dtype=float), rtol=1e-6, atol=1e-12)


def same_rows(result, shown):
    assert shown["rows"] == {"used": result.rows.used, "dropped": result.rows.dropped}


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("faithful", "eruptions"),
        ("airquality", "Ozone"),
        ("lifecyclesavings", "dpi"),
        ("kyphosis", "Number"),
        ("co2_weekly", "date"),
    ],
)
def test_density(run, name, column):
    frame = table(name)
    density, shown = engine.kde(frame[column]), run("density", frame, x=column)
    same(density.bandwidth, shown["bandwidth"])
    same(density(shown["curve"]["x"]), shown["curve"]["density"])
    same_rows(density, shown)


@pytest.mark.parametrize(
    ("name", "x", "y"), [("faithful", "eruptions", "waiting"), ("airquality", "Ozone", "Wind")]
)
def test_density_of_two_columns(run, name, x, y):
    frame = table(name, [x, y])
    density, shown = engine.multivariate_kde(frame), run("density-2d", frame, x=x, y=y)
    same(density.matrix, shown["bandwidth_matrix"])
    assert [bool(each.log) for each in density.supports] == [
        scale == "log" for scale in shown["scales"].values()
    ]
    assert [each.lower for each in density.supports] == [
        bounds["lower"] for bounds in shown["bounds"].values()
    ]
    same_rows(density, shown)


def same_curve(fit, shown):
    curve, bands = shown["curve"], fit.bands()
    assert fit.family == shown["family"] and fit.model.noise.kind == shown["noise"]["kind"]
    same([fit.df, fit.r_squared], [shown["df"], shown["r_squared"]])
    same(fit.predict(curve["x"]), curve["fit"])
    same(bands.pointwise, [curve["lower"], curve["upper"]])
    same(bands.simultaneous, [curve["simultaneous_lower"], curve["simultaneous_upper"]])
    same_rows(fit, shown)


@pytest.mark.parametrize(
    ("method", "lab", "settings"),
    [
        (engine.loess, "local", {}),
        (engine.local_regression, "local", {"method": "kernel"}),
        (engine.regression_spline, "splines", {}),
        (engine.smoothing_spline, "smoothing-spline", {}),
    ],
)
@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("mcycle", "times", "accel"),
        ("airquality", "Temp", "Ozone"),
        ("kyphosis", "Age", "Kyphosis"),
    ],
)
def test_smoothers(run, method, lab, settings, name, x, y):
    frame = table(name, [x, y])
    same_curve(method(frame[x], frame[y]), run(lab, frame, x=x, y=y, **settings))


@pytest.mark.parametrize(
    "options",
    [
        {"span": 0.5, "degree": 2},
        {"span": "gcv"},
        {"df": 5},
        {"robust": 3},
        {"weights": "Wind"},
        {"subject": "Month"},
        {"family": "poisson"},
    ],
    ids=str,
)
def test_the_options_of_loess_mean_what_the_labs_settings_do(run, options):
    frame = table("airquality", ["Temp", "Ozone", "Wind", "Month"])
    shown = run("local", frame, x="Temp", y="Ozone", **{"subject": "none"} | options)
    same_curve(engine.loess("Temp", "Ozone", data=frame, **options), shown)


@pytest.mark.parametrize("levels", [2, 3])
def test_smoothers_on_very_few_distinct_x(run, levels):
    frame = table("penguins", ["year", "body_mass_g"]).query(f"year < {2007 + levels}")
    for method, lab in {engine.loess: "local", engine.regression_spline: "splines"}.items():
        fit = method("year", "body_mass_g", data=frame)
        same_curve(fit, run(lab, frame, x="year", y="body_mass_g"))


def regions():
    frame = table("airquality", ["Temp", "Wind", "Month"])
    return frame.assign(region=frame.pop("Month") - 4)


@pytest.mark.parametrize(
    ("make", "y"),
    [
        (lambda: table("airquality", ["Ozone", "Wind", "Temp"]), "Ozone"),
        (lambda: table("kyphosis"), "Kyphosis"),
        (lambda: table("penguins", ["body_mass_g", "bill_length_mm", "species"]), "body_mass_g"),
        (regions, "Temp"),
    ],
)
def test_additive_models(run, make, y):
    frame = make()
    predictors = frame.drop(columns=y)
    fit = engine.Additive(predictors, frame[y]).fit()
    shown = run("additive", frame, y=y, columns=list(predictors))
    assert (fit.distribution.name, fit.noise.kind) == (shown["family"], shown["noise"]["kind"])
    same(
        [fit.df, fit.explained, fit.intercept], [shown[k] for k in ("df", "explained", "intercept")]
    )
    for name, term in shown["terms"].items():
        curve = fit.term(name, term.get("levels") or term["x"])
        assert fit.bases[name].kind == term["kind"]
        same([curve.values, curve.lower], [term["values"], term["lower"]])
    same_rows(fit, shown)


def test_principal_components(run):
    frame = table("penguins", ["species", *PENGUIN_SIZES])
    result, shown = engine.pca(frame[PENGUIN_SIZES]), run("pca", frame)
    same(result.variances, shown["eigenvalues"])
    same(result.directions[:, : len(shown["directions"][0])], shown["directions"])
    same_rows(result, shown)


@pytest.mark.parametrize(
    ("make", "matrix"),
    [
        (lambda: table("holzinger_swineford", [f"x{j}" for j in range(1, 10)]), "pearson"),
        (lambda: table("bfi").iloc[:500, :10], "pearson"),
        (lambda: table("bfi").iloc[:500, :10] // 3, "polychoric"),
    ],
)
@pytest.mark.parametrize("count", [{}, {"factors": 2}], ids=["parallel", "two"])
def test_factor_analysis(run, make, matrix, count):
    frame = make()
    model, shown = engine.factor_analysis(frame, **count), run("factor", frame, **count)
    assert shown["matrix"] == matrix and model.moments.is_polychoric == (matrix == "polychoric")
    assert list(model.names) == shown["columns"]
    same(model.loadings.matrix, shown["loadings"])
    same(model.loadings.phi, shown["factor_correlations"])
    same_rows(model, shown)


def test_canonical_correlations(run):
    frame, left, right = table("lifecyclesavings"), ["pop15", "pop75"], ["sr", "dpi", "ddpi"]
    result, shown = engine.cca(frame[left], frame[right]), run("cca", frame, left=left, right=right)
    same(result.correlations, shown["correlations"])
    same(result.right.weights, shown["right"]["weights"])


@pytest.mark.parametrize("groups", ["species", ["species", "sex"]])
def test_manova(run, groups):
    frame = table("penguins")
    result = engine.manova(frame[PENGUIN_SIZES], frame[groups])
    shown = run("manova", frame, columns=PENGUIN_SIZES, groups=groups)
    assert list(result.effects) == list(shown["terms"])
    for name, effect in result.effects.items():
        same(effect.tests["pillai"].f, shown["terms"][name]["pillai"]["f"])
    same_rows(result, shown)


def test_neighbours(run):
    frame = table("airquality", ["Ozone", "Wind"])
    shown = run("neighbors", frame, x="Ozone", y="Wind", query_x=0.35, query_y=0.3)
    query = frame.dropna().mean() + pd.Series({"Ozone": 0.35, "Wind": 0.3}) * frame.dropna().std()
    found = engine.find_neighbours(frame, query)
    assert (found.indices[0] + 1).tolist() == shown["neighbors"]
    same(found.distances[0], shown["distances"])
