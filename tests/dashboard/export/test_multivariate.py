"""The exports of PCA, factor analysis, CCA and MANOVA, against outside values and invariants."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import assert_script_repeats, in_each_view, opened
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.datasets import Source, load

CASES = Path(__file__).parents[2] / "reference" / "cases"
TESTS = [f"x{k}" for k in range(1, 10)]
SIZES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def saved(frame, folder, **options):
    frame.to_csv(folder / "table.csv", **options)
    return Source.at(folder / "table.csv")


def exported(lab, name, **options):
    file = next(file for file in files_of(lab) if file.name == f"{name}.csv")
    return pd.read_csv(io.BytesIO(file.content()), **options)


def from_r(file, case):
    return next(c for c in json.loads((CASES / file).read_text()) if c["id"] == case)["expected"]


def repeated(lab):
    return assert_script_repeats(lab)["results"]


def test_the_tables_of_pca_give_the_scores_of_the_rows():
    lab = opened("pca", data="penguins", components="2")
    rows, columns = exported(lab, "rows"), exported(lab, "columns", index_col=0)
    z = (rows[SIZES] - columns["Mean"]) / columns["Sd"]
    scores = z @ exported(lab, "directions", index_col=0)
    assert_allclose(rows[["PC1", "PC2"]], scores[["PC1", "PC2"]], atol=1e-10)
    assert rows["PC1"].isna().sum() == 2
    expected = from_r("pca.json", "pca-penguins-correlation")["eigenvalues"]
    assert_allclose(exported(lab, "eigenvalues")["Eigenvalue"], expected)


def test_a_rebuilt_date_is_a_date():
    lab = opened("pca", data="co2_weekly", show="rebuild", components="2")
    rows = exported(lab, "rows").query("Used")
    assert rows["Rebuilt date"].equals(rows["date"])
    assert "days since 1970" in paragraph(lab)


@pytest.mark.parametrize(
    ("key", "fields", "axes"),
    [
        ("pca", {"show": "scores", "rotation": "oblimin", "up": "4"}, ["RC1", "PC4"]),
        ("cca", {"show": "linked"}, ["Left variate 1", "Right variate 2"]),
    ],
)
def test_a_box_picks_the_same_rows_everywhere(key, fields, axes):
    box = f"1,{axes[1][-1]},-1,1,0,2"
    lab = opened(key, data="airquality", where="Wind > 6", brush=box, **fields)
    rows = exported(lab, "rows").query("Used")
    inside = rows[axes[0]].between(-1, 1) & rows[axes[1]].between(0, 2)
    assert inside.any() and list(inside) == list(rows["Picked"])
    assert list(repeated(lab)["picked_rows"]) == list(rows["Row"][inside])
    assert f"selected {inside.sum()} observations" in paragraph(lab)


def test_the_parts_along_and_off_a_line_have_the_variances_shown():
    lab = opened("pca", show="idea", angle="30", standardize="false")
    rows, found = exported(lab, "rows"), repeated(lab)
    assert rows["Along the line"].var() == pytest.approx(found["projected_variance"])
    assert rows["Off the line"].var() == pytest.approx(found["residual_variance"])


def test_a_simulated_shape_leaves_the_table_unused():
    lab = opened("pca", show="kernel", shape="roll", without="2-30")
    assert repeated(lab)["explained"]["kernel"] > 0.9
    assert "rows.csv" not in [file.name for file in files_of(lab)]
    assert paragraph(lab).startswith("The 500 observations were simulated")
    assert list(exported(lab, "kernel_scores")["Row"]) == list(range(1, 501))


def test_only_the_rows_in_the_kernel_have_its_scores():
    lab = opened("pca", data="bfi", show="kernel", without="1-9")
    found, rows = repeated(lab), exported(lab, "rows", index_col="Row")
    assert rows["KPC1"].count() == 500
    assert_allclose(rows.loc[found["rows"], ["KPC1", "KPC2"]], found["scores"])


def test_a_matrix_gives_what_its_rows_would(tmp_path):
    matrix = load("holzinger_swineford").frame()[TESTS].corr().where(np.tri(9, dtype=bool))
    lab = opened("factor", "", saved(matrix, tmp_path), cases="301", method="ml", rotation="none")
    expected = from_r("factor.json", "ml-holzinger_swineford-k3")["loadings"]
    assert_allclose(exported(lab, "loadings")[["F1", "F2", "F3"]], expected, atol=1e-4)
    assert "n = 301" in paragraph(lab) and report(lab)["rows"] == {"used": 301, "dropped": 0}

    assert lab.apply({"columns": TESTS[:1:-1], "factors": ["2"]}) == []
    for _ in in_each_view(lab):
        repeated(lab)
        assert "rows.csv" not in [file.name for file in files_of(lab)]


def test_pairwise_ratings_are_described_and_repeated():
    items = [f"{trait}{k}" for trait in "AN" for k in range(1, 5)]
    fields = {"columns": items, "factors": "2", "matrix": "polychoric", "scoring": "bartlett"}
    lab = opened("factor", data="bfi", show="scores", **fields)
    found, rows = repeated(lab), exported(lab, "rows", index_col="Row")
    assert_allclose(rows.loc[found["score_rows"]].filter(like="Bartlett"), found["scores"])
    answered = rows[items].notna().astype(int)
    assert_allclose(exported(lab, "pairwise_n", index_col=0), answered.T @ answered)
    for words in ("polychoric", "harmonic mean", "without Kaiser", "Bartlett’s weighted"):
        assert words in paragraph(lab)


def test_pattern_and_factor_correlations_give_the_structure():
    lab = opened("factor", data="holzinger_swineford", rotation="promax")
    loadings, phi = exported(lab, "loadings"), exported(lab, "factors").filter(like="r with")
    pattern = loadings.filter(like="Pattern").to_numpy()
    assert_allclose(loadings.filter(like="Structure"), pattern @ phi.to_numpy())


def test_correlations_without_an_inverse_are_still_exported(tmp_path):
    frame = load("holzinger_swineford").frame()[TESTS[:5]].eval("total = x1 + x2")
    lab = opened("factor", "", saved(frame, tmp_path, index=False), show="adequacy")
    assert repeated(lab)["kmo"] is None and "were undefined" in paragraph(lab)
    assert (
        "exact linear combinations" in exported(lab, "summary", index_col=0)["Value"]["why_no_kmo"]
    )


def test_a_model_without_degrees_of_freedom_claims_no_test():
    lab = opened("factor", data="kyphosis", method="ml", show="fit")
    assert repeated(lab)["fit"]["df"] == 0
    assert "RMSEA" not in paragraph(lab)


def test_alpha_without_an_item_does_not_depend_on_its_units(tmp_path):
    frame = load("holzinger_swineford").frame()[["x4", "x5", "x6"]]
    lab = opened("factor", "", saved(frame * [1e10, 1, 1], tmp_path, index=False), show="scales")
    alpha = 2 * (1 - frame[["x5", "x6"]].var().sum() / (frame["x5"] + frame["x6"]).var())
    assert exported(lab, "table_items", index_col=0)["α if deleted"]["x4"] == pytest.approx(alpha)


def test_the_canonical_tests_are_those_of_r():
    lab = opened("cca", data="lifecyclesavings", show="chance")
    pairs = exported(lab, "pairs")
    expected = from_r("cca_manova.json", "cca-wilks-lifecyclesavings")
    assert_allclose(pairs["Rao’s F"], expected["F"])
    assert_allclose(pairs["p of χ²"], expected["bartlett_p_value"])
    beaten = (exported(lab, "shuffles")["Pair 1"] >= pairs["r"][0]).sum()
    assert repeated(lab)["shuffles"]["p_value"] == (beaten + 1) / 1000


def test_the_multivariate_tests_are_those_of_r():
    lab = opened("manova", data="penguins", groups=["species", "sex"], type="3")
    tests = exported(lab, "multivariate_tests")
    expected = from_r("cca_manova.json", "manova-penguins-typeIII")
    assert_allclose(tests["F"], np.ravel(expected["F"]))
    odds = tests["F"] * tests["df1"] / tests["df2"]
    assert_allclose(tests["Partial η²"], odds / (1 + odds))
    assert "Type III" in paragraph(lab) and repeated(lab)


def test_the_fit_of_main_effects_is_that_of_least_squares():
    lab = opened("manova", data="penguins", groups=["island", "sex"], interactions="false")
    rows = exported(lab, "rows").query("Used")
    design = pd.get_dummies(rows[["island", "sex"]]).to_numpy(float)
    fitted = design @ np.linalg.lstsq(design, rows[SIZES])[0]
    assert_allclose(rows.filter(like="Fitted"), fitted)
    assert_allclose(rows.filter(like="Residual"), rows[SIZES] - fitted, atol=1e-8)
    assert "Type" not in paragraph(lab) and repeated(lab)


def test_the_mean_of_dates_is_a_date(tmp_path):
    days = pd.date_range("2024-01-01", periods=7)
    frame = pd.DataFrame({"day": days, "y": [3.0, 1, 4, 1, 5, 9, 2], "kind": list("aaabbbc")})
    upload = saved(frame, tmp_path, index=False)
    lab = opened("manova", "", upload, columns=["day", "y"], groups="kind", show="means")
    means = exported(lab, "group_means")["Mean of day"]
    assert list(means) == ["2024-01-02", "2024-01-05", "2024-01-07"]
    assert repeated(lab)["box_m"] is None and "Box’s M was undefined" in paragraph(lab)
