"""The factor lab against fa, alpha and scoreItems of R's psych. See psych/expected.R."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers.labs import opened

EXPECTED = json.loads((Path(__file__).parent / "psych/expected.json").read_text("utf-8"))
EDITS = ["A5|-E1|-E2|E3|E4|E5", "O4", "C3|-C1|-C2|-C3|C4|C5"]
BIG_FIVE = {
    "Neuroticism": "N1|N2|N3|N4|N5",
    "Extraversion": "-E1|-E2|E3|E4|E5",
    "Conscientiousness": "C1|C2|C3|-C4|-C5",
    "Agreeableness": "-A1|A2|A3|A4|A5",
    "Openness": "O1|-O2|O3|O4|-O5",
}
NAMES = [f"{name}|{items}" for name, items in BIG_FIVE.items()]
SCALES = {
    "pairwise": {"data": "bfi", "names": NAMES},
    "listwise": {"data": "bfi", "names": NAMES, "missing": "listwise"},
    "edited": {
        "data": "bfi",
        "names": ["Stability|-N1|-N2|-N3|-N4|-N5", *NAMES[1:]],
        "keys": EDITS,
    },
    "abilities": {
        "data": "holzinger_swineford",
        "names": ["Speed|x7|x8|x9", "Visual|x1|x2|x3", "Verbal|x4|x5|x6"],
    },
}


@pytest.mark.parametrize("query", EXPECTED["fa"])
def test_the_loadings_and_the_fit_are_those_of_fa(query):
    found, expected = opened("factor", query).results(), EXPECTED["fa"][query]
    order = np.abs(np.transpose(expected["loadings"]) @ found["loadings"]).argmax(axis=1)
    assert_allclose(found["loadings"][:, order], expected["loadings"], atol=1e-4)
    phi = found["factor_correlations"][np.ix_(order, order)]
    assert_allclose(phi, expected["factor_correlations"], atol=1e-4)
    fit, n, df = found["fit"], expected["n"], expected["df"]
    assert fit["df"] == df
    assert_allclose(fit["chi_square"], expected["chi_square"], rtol=1e-5)
    assert_allclose(fit["bic"], expected["bic"], atol=0.02)
    for name in ("p_value", "tli", "rmsea_interval"):
        assert_allclose(fit[name], expected[name], atol=1e-5)
    # Only maximum likelihood differs: its RMSEA divides chi-square by n − 1, and psych's by n.
    excess = expected["chi_square"] / (df * n * (n - 1)) if query.endswith("method=ml") else 0
    assert_allclose(fit["rmsea"], np.sqrt(expected["rmsea"] ** 2 + excess), atol=1e-6)


@pytest.mark.parametrize("case", SCALES)
def test_the_scales_are_those_of_alpha_and_score_items(case):
    lab, expected = opened("factor", show="scales", **SCALES[case]), EXPECTED["scales"][case]
    results, scores = lab.results(), lab.get("row_values")
    order = [results["factor_names"].index(name) for name in expected["each"]]
    for k, (name, wanted) in zip(order, expected["each"].items(), strict=True):
        scale = results["scales"][k]
        key = [f"-{item}" if item in scale["reversed"] else item for item in scale["items"]]
        assert sorted(key) == sorted(wanted["key"])
        items = [key.index(item) for item in wanted["key"]]
        assert_allclose(scale["alpha"], wanted["alpha"], atol=1e-6)
        for field in ("rest_correlations", "alpha_without"):
            assert_allclose(scale[field][items], wanted[field], atol=1e-6)
        # With missing answers, psych's interval counts all rows, and it standardises each
        # covariance by the variances of all answers instead of those of the pair.
        closeness = 5e-4 if case in ("pairwise", "edited") else 1e-6
        for field in ("standardised_alpha", "alpha_interval"):
            assert_allclose(scale[field], wanted[field], atol=closeness)
        assert_allclose(scores[name][:70], wanted["first_scores"], atol=1e-6)
    alphas = [results["scales"][k]["alpha"] for k in order]
    assert_allclose(alphas, expected["alphas"], atol=1e-6)
    correlations = results["scale_correlations"][np.ix_(order, order)]
    assert_allclose(correlations, expected["correlations"], atol=1e-6)
    means = np.transpose([scores[name][:70] for name in expected["each"]])
    assert_allclose(means, expected["first_scores"], atol=1e-6)
