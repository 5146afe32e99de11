"""Each family and each kind of term, against mgcv, glm and quantreg. See gam/expected.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.datasets import load
from smoothlab.engine.distributions import Proportions
from smoothlab.engine.trends.quantiles import quantile_regression

FOLDER = Path(__file__).parent / "gam"
TABLE = pd.read_csv(FOLDER / "table.csv")
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
FAMILIES = {
    "gaussian": ("amount", engine.Gaussian(), {"weights": TABLE["w"]}),
    "binomial": ("event", engine.Binomial(), {}),
    "trials": ("successes", Proportions(), {"trials": TABLE["total"]}),
    "poisson": ("cases", engine.Poisson(), {"exposure": TABLE["time"]}),
    "negative-binomial": ("count", engine.NegativeBinomial(3), {}),
    "gamma": ("cost", engine.Gamma(), {"weights": TABLE["w"]}),
}
TERMS = {
    "smooth": (["x"], {}),
    "cyclic": (["month"], {"cyclic": {"month": None}}),
    "by": (["x", "group"], {"by": {"x": "group"}}),
    "surface": (["u", "v"], {"surfaces": {"u": "v"}}),
    "random": (["site"], {}),
}


@pytest.fixture
def fixed_theta(monkeypatch):
    monkeypatch.setattr(engine.NegativeBinomial, "refitted", lambda self, *_: self)


def model(family, columns, **terms):
    y, distribution, sizes = FAMILIES[family]
    inputs = engine.Inputs(TABLE[["z", *columns]], TABLE[y], random=["site"], **sizes)
    return engine.Additive(inputs, ["z"], **terms).assuming(distribution)


@pytest.mark.usefixtures("fixed_theta")
@pytest.mark.parametrize("term", TERMS)
@pytest.mark.parametrize("family", FAMILIES)
def test_at_equal_penalties_the_fit_is_that_of_mgcv(family, term):
    expected, (columns, terms) = EXPECTED["equal_penalties"][family][term], TERMS[term]
    fit = model(family, columns, **terms).fit(lam={columns[0]: expected["lam"]})
    functions = fit.functions(fit.inputs.matrix[:6])
    errors = np.sqrt(np.diag(functions @ fit.uncertainty.covariance @ functions.T))
    assert_allclose(fit.linear[:6], expected["linear"], atol=1e-4)
    assert_allclose(errors, expected["errors"], rtol=1e-4)
    assert_allclose([fit.deviance, fit.df], [expected["deviance"], expected["df"]], rtol=1e-4)


@pytest.mark.parametrize("term", EXPECTED["by_reml"])
def test_reml_and_the_tests_of_terms_agree_with_mgcv(term):
    expected, (columns, terms) = EXPECTED["by_reml"][term], TERMS[term]
    fit, name = model("gaussian", columns, **terms).fit(), columns[0]
    groups = list(fit.bases[name].parts)
    assert_allclose([fit.df_of(name, each) for each in groups], expected["df"], atol=0.01)
    # The two round a test's rank in different ways, so they agree only in the order of magnitude.
    found = np.log10([max(fit.test(name, each).p_value, 1e-6) for each in groups])
    assert_allclose(found, np.log10(np.maximum(expected["p_values"], 1e-6)), atol=0.5)


@pytest.mark.usefixtures("fixed_theta")
@pytest.mark.parametrize("family", FAMILIES)
def test_without_smooth_terms_the_fit_is_that_of_glm(family):
    expected, fit = EXPECTED["without_smooths"][family], model(family, ["group"]).fit()
    found = fit.coefficients({"group": "b"})
    assert [each.label for each in found] == ["(Intercept)", "z", "group: a - b", "group: c - b"]
    assert_allclose([each.estimate for each in found], expected["estimates"], atol=1e-5)
    assert_allclose([each.standard_error for each in found], expected["errors"], rtol=1e-4)
    assert_allclose([each.p_value for each in found], expected["p_values"], rtol=0.01)
    assert fit.test("z").p_value == pytest.approx(found[1].p_value)
    assert (fit.deviance, fit.aic) == pytest.approx((expected["deviance"], expected["aic"]))
    assert fit.explained == pytest.approx(1 - expected["deviance"] / expected["null_deviance"])


def test_nested_models_are_compared_as_by_anova():
    small, large = (model("gaussian", columns).fit() for columns in ([], ["group"]))
    found, expected = engine.compare_fits(large, small), EXPECTED["nested"]
    assert (found.test.f, found.test.p_value) == pytest.approx((expected["f"], expected["p_value"]))
    assert (found.df, found.aic) == pytest.approx((2, large.aic - small.aic))
    assert engine.compare_fits(large, model("gaussian", ["x"]).fit()).test is None
    with pytest.raises(engine.Refusal, match="same observations"):
        engine.compare_fits(large, model("gamma", []).fit())


@pytest.mark.parametrize("share", EXPECTED["quantiles"])
def test_quantile_regression_is_that_of_quantreg(share):
    x, z, cost, weights = TABLE[["x", "z", "cost", "w"]].to_numpy().T
    found = quantile_regression(np.column_stack([x**0, x, x**2, z]), cost, float(share), weights)
    assert_allclose(found, EXPECTED["quantiles"][share], atol=1e-7)


def test_the_centiles_of_gagurine_lie_within_the_intervals_of_quantreg():
    centiles = engine.trend("Age", "GAG", data=load("gagurine").frame()).centiles
    for centile, expected in EXPECTED["gagurine"].items():
        found = centiles.curves(expected["at"])[int(centile)]
        assert (np.less(expected["lower"], found) & np.less(found, expected["upper"])).all()
