"""PCA and CCA against FactoMineR, missMDA, norm and R. `components/expected.R` gives the values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from smoothlab import datasets, engine

FOLDER = Path(__file__).parent / "components"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
CARS = pd.read_csv(FOLDER / "mtcars.csv", index_col=0)


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("name", EXPECTED["pca"])
def test_pca_equals_factominer(name):
    case = EXPECTED["pca"][name]
    frame = pd.read_csv(FOLDER / f"{name.partition('_')[0]}.csv", index_col=0)
    rows = np.subtract(case["rows"], 1)
    pca = engine.pca(frame[case["active"]], standardize=case["standardize"], supplementary=rows)
    # FactoMineR divides by n. That enlarges standardised values, and shrinks covariances.
    ratio = (pca.n - 1) / pca.n
    signs = np.sign((pca.correlations[:, :3] * case["variables"]["cor"]).sum(axis=0))
    scale = signs / np.sqrt(ratio if case["standardize"] else 1)
    assert_close(pca.variances * (1 if case["standardize"] else ratio), case["eigenvalues"])

    assert_close(pca.correlations[:, :3] * signs, case["variables"]["cor"])
    assert_close(pca.cos2[:, :3], case["variables"]["cos2"])
    assert_close(100 * pca.contributions[:, :3], case["variables"]["contrib"])

    for key, own in (("observations", pca.is_active), ("supplementary_observations", rows)):
        assert_close(pca.scores[own, :3] * scale, case[key]["coord"])
        assert_close(pca.row_cos2(3)[own], case[key]["cos2"])
    assert_close(100 * pca.row_contributions(3)[pca.is_active], case["observations"]["contrib"])
    assert np.isnan(pca.row_contributions(3)[rows]).all()

    others = frame[case["numeric"] + case["categorical"]]
    found = pca.supplementary(others.astype(dict.fromkeys(case["categorical"], "category")))
    assert_close(found.correlations[:, :3] * signs, case["supplementary_numeric"]["cor"])
    assert_close(found.cos2[:, :3], case["supplementary_numeric"]["cos2"])

    def stacked(field):
        return np.vstack([getattr(each, field) for each in found.categorical.values()])[:, :3]

    expected = case["supplementary_categories"]
    assert_close(stacked("means") * scale, expected["coord"])
    assert_close(stacked("cos2"), expected["cos2"])
    assert_close(stacked("v_tests") * signs, expected["v.test"])
    assert_close(stacked("eta_squared"), expected["eta2"])

    outlines = found.categorical[case["categorical"][0]].ellipses(around="data")
    for outline, of_r in zip(outlines, np.reshape(case["ellipses"], (-1, 9, 2)), strict=True):
        gaps = outline[::9, None] * scale[:2] - of_r
        assert np.hypot(*gaps.T).min(axis=1).max() < 1e-6


def test_imputation_with_every_component_is_the_em_algorithm_of_norm():
    frame = datasets.load("airquality").frame()[["Ozone", "Solar.R", "Wind", "Temp"]]
    pca, expected = (
        engine.pca(frame, standardize=False, missing="impute"),
        EXPECTED["imputation"]["airquality"],
    )
    assert (pca.n, pca.imputation.count, pca.imputation.components) == (151, 40, 3)
    covariance = (pca.directions * pca.variances) @ pca.directions.T * (pca.n - 1) / pca.n
    assert_allclose(covariance, expected["covariance"], rtol=1e-5)
    assert_allclose(pca.means, expected["means"], rtol=1e-6)


def test_imputation_agrees_with_missmda_and_is_nearer_to_the_complete_table():
    expected, whole = EXPECTED["imputation"]["mtcars"], CARS.to_numpy()
    columns, rows = np.divmod(np.subtract(expected["cells"], 1), len(whole))
    table = whole.copy()
    table[rows, columns] = np.nan
    pca, truth = engine.pca(table, missing="impute"), engine.pca(whole)
    signs = np.sign((pca.correlations[:, :2] * expected["loadings"]).sum(axis=0))
    assert_allclose(pca.correlations[:, :2] * signs, expected["loadings"], atol=0.04)
    for k in (0, 1):
        assert abs(np.corrcoef(pca.scores[:, k], np.array(expected["scores"])[:, k])[0, 1]) > 0.998

    filled = pca.rebuilt(pca.count)[rows, columns]
    own, of_r = (
        np.sqrt(np.mean(((values - whole[rows, columns]) / truth.sds[columns]) ** 2))
        for values in (filled, expected["filled"])
    )
    assert own < of_r
    first = truth.variances[0]
    assert abs(pca.variances[0] - first) < abs(expected["eigenvalues"][0] - first)


@pytest.mark.parametrize("name", EXPECTED["cca"])
def test_ridge_cca_equals_its_definition_in_r(name):
    case = EXPECTED["cca"][name]
    frame = CARS.iloc[np.subtract(case["rows"], 1)]
    sets = engine.TwoSets(frame[case["left"]], frame[case["right"]])
    cca = sets.cca(case["ridge"])
    signs = np.sign((cca.left.standardised_weights * case["left_weights"]).sum(axis=0))
    assert_close(cca.regularised, case["regularised"])
    assert_close(cca.correlations, case["correlations"])
    assert_close(cca.left.standardised_weights * signs, case["left_weights"])
    assert_close(cca.right.standardised_weights * signs, case["right_weights"])
    assert_close(cca.left.cross_loadings * signs, case["left_cross_loadings"])
    assert_close(sets.cross_validated(case["ridge"], 3), case["cross_validated"])
