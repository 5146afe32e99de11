"""Ordinary inputs on which established tools go wrong, with the right results."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import quad

from smoothlab import engine
from smoothlab.datasets import read

FOLDER = Path(__file__).with_name("hard")
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))


class Case:
    def __init__(self, name):
        self.expected, self.tolerance = CASES[name]["expected"], CASES[name]["tolerance"]
        self.at = self.expected.get("at")
        if file := CASES[name].get("file"):
            self.table = read((FOLDER / file).read_bytes(), file)

    def __getitem__(self, column):
        return self.table.column(column).values

    def check(self, field, got):
        atol, rtol = self.tolerance.get("abs", 0), self.tolerance.get("rel", 0)
        np.testing.assert_allclose(got, self.expected[field], atol=atol, rtol=rtol)


def codes(result):
    return [notice.code for notice in result.notices]


def test_silverman_uses_the_sd_when_the_iqr_is_zero():
    case = Case("kde_zero_iqr")
    choice = engine.choose_bandwidth(case["x"], "silverman")
    case.check("h", choice.value)
    case.check("density", engine.kde(case["x"], choice.value)(case.at))
    assert codes(choice) == ["zero_iqr"]
    assert "33 of the 40" in choice.notices[0].message


def test_the_drawn_density_resolves_the_bulk_beside_a_far_value():
    case = Case("kde_far_outlier")
    density = engine.kde(case["x"], 2.5)
    case.check("density", np.interp(case.at, density.grid, density.curve))
    case.check("integral", np.trapezoid(density.curve, density.grid))
    assert density.sample.extent.outliers.tolist() == [99999]


def test_reflection_keeps_the_probability_within_a_bound():
    case = Case("kde_bounded")
    plain, reflected = engine.kde(case["x"], 0.25), engine.kde(case["x"], 0.25, lower=0)
    case.check("density", reflected(case.at))
    case.check("density_below_bound", reflected([-1e-9, -0.3]))
    case.check("integral", np.trapezoid(reflected.curve, reflected.grid))
    case.check("uncorrected_at_0", plain(0)[0])
    case.check("uncorrected_mass_below_0", quad(lambda x: plain(x)[0], -5, 0)[0])


def test_a_compact_kernel_is_zero_away_from_the_data():
    case = Case("kde_compact_kernel")
    case.check("density", engine.kde(case["x"], 1, "epanechnikov")(case.at))


def test_a_loess_window_of_zero_width_averages_its_ties():
    case = Case("loess_ties")
    for order in (slice(None), slice(None, None, -1)):
        fit = engine.Loess(0.5, 1).fit(case["x"][order], case["y"][order])
        case.check("fit", fit.predict(case.at))
        assert codes(fit.smoother) == ["zero_width_window"]


@pytest.mark.parametrize("response", ["y", "y_spike"])
def test_robust_loess_survives_a_median_residual_of_zero(response):
    case = Case("loess_exact_fit")
    fit = engine.robust_fit(engine.Loess(0.4, 1), case["x"], case[response], passes=3)
    case.check("fit", fit.predict(case.at))


@pytest.mark.parametrize(
    ("column", "stretch", "per_second", "origin"),
    [
        ("t_rel", 1, 1, 0),
        ("t_unix_s", 1, 1, 1760000000),
        ("t_unix_ms", 1, 1e3, 1760000000),
        ("t_unix_s", 1e9, 1e9, 1760000000),
    ],
)
def test_timestamps_keep_their_digits(column, stretch, per_second, origin):
    case = Case("locpoly_timestamps")
    at = (np.array(case.expected["at_seconds_after_1760000000"]) + origin) * float(per_second)
    for field, family in {
        "local_linear": engine.LocalPolynomial(25 * per_second, 1),
        "loess_degree2": engine.Loess(0.3, 2),
        "global_quadratic": engine.RegressionSpline(0, 2),
    }.items():
        case.check(field, family.fit(case[column] * stretch, case["y"]).predict(at))


@pytest.mark.parametrize("within", [(0.04, 4), None])
def test_leave_one_out_finds_a_small_positive_bandwidth(within):
    case = Case("kreg_cv_bandwidth")
    tuning = engine.tune(engine.LocalPolynomial(), case["x"], case["y"], "loo", within)
    case.check("h", tuning.best.bandwidth)
    case.check("cv_mse", tuning.score)


def test_a_smoothing_spline_pools_ties():
    case = Case("spline_ties")
    fit = engine.SmoothingSpline(2).fit(case["x"], case["y"])
    case.check("fit", fit.predict(case.at))
    case.check("edf", fit.df)


def test_a_smoothing_spline_is_right_on_nearly_tied_x():
    case, random = Case("spline_near_ties"), np.random.default_rng(7)
    x = np.sort(random.uniform(0, 10, 20640))
    fit = engine.SmoothingSpline(10).fit(x, np.sin(x) + random.normal(size=20640))
    case.check("fit", fit.fitted[case.expected["rows_0_based"]])
    case.check("fit", fit.predict(x[case.expected["rows_0_based"]]))


def test_loess_on_shuffled_dates_with_blanks():
    case = Case("dated_series")
    fit, at = engine.Loess(0.5, 2).fit(case["date"], case["y"]), np.array(case.at, "datetime64[D]")
    case.check("rows_used", fit.rows.used)
    case.check("rows_dropped", fit.rows.dropped)
    case.check("distinct_dates", len(fit.smoother.sample.values))
    case.check("fit", fit.predict(at))
    case.check("se_assuming_independence", fit.standard_error(at))

    bands, (longest, *_) = engine.bands(fit, at), engine.long_gaps(fit.smoother.sample)
    assert bands.noise.kind == "serial"
    assert engine.autocorrelation(fit).values[0] == pytest.approx(0.57, abs=0.04)
    # From one series the sd can only be estimated; assuming independence misses it by 60%.
    np.testing.assert_allclose(bands.standard_error, case.expected["true_sd_of_fit"], rtol=0.2)
    case.check("longest_gap_days", np.ptp(longest))
    assert longest[0] < bands.at[1] < longest[1]


def test_every_row_as_near_as_the_kth_counts():
    case = Case("knn_ties")
    for order in (slice(None), slice(None, None, -1)):
        fit = engine.NearestNeighbours(3).fit(case["x"][order], case["y"][order])
        case.check("fit", fit.predict(case.at))


def test_pca_signs_survive_a_tie_in_any_row_order():
    case, random = Case("pca_signs"), np.random.default_rng(0)
    for _ in range(20):
        result = engine.pca(random.permutation(case.table.matrix(["a", "b"])))
        case.check("eigenvalues", result.variances)
        case.check("pc1", result.directions[:, 0])


def items(case):
    names = list(case.table.columns)
    return case.table.matrix(names), names


def test_a_heywood_case_is_held_at_the_floor_and_named():
    case = Case("fa_heywood")
    model = engine.factor_analysis(engine.moments(*items(case)), 1, "ml")
    case.check("loadings", model.loadings.matrix[:, 0])
    case.check("uniquenesses", model.loadings.uniquenesses)
    assert [(notice.code, notice.columns) for notice in model.notices] == [("heywood_case", ("a",))]


def test_oblique_rotations_keep_pattern_and_correlations_in_step():
    case = Case("fa_oblique")
    moments = engine.moments(*items(case))
    unrotated = engine.factor_analysis(moments, 3, "ml").loadings
    loadings = engine.oblimin(unrotated)
    case.check("pattern", loadings.matrix)
    for field in ("phi", "structure", "communalities"):
        case.check(field, getattr(loadings, field))
    for rotation in ("none", "varimax", "quartimax", "promax", "oblimin"):
        fitted = engine.rotated(unrotated, rotation).fitted
        np.testing.assert_allclose(fitted, moments.correlation, atol=1e-3)


def test_a_questionnaire_with_blanks():
    case = Case("likert_missing")
    answers, names = items(case)
    pearson, moments = engine.moments(answers, pairwise=True), engine.polychoric(answers, names)
    case.check("rows", moments.rows.used)
    case.check("complete_rows", engine.moments(answers).rows.used)
    case.check("pairwise_n_range", [moments.pairs.min(), moments.pairs.max()])
    case.check("kmo_pearson_pairwise", engine.adequacy(pearson).kmo)
    parallel = engine.parallel_analysis(pearson.eigenvalues, pearson.n, 15)
    case.check("parallel_analysis_factors", parallel.count)
    case.check("polychoric", moments.correlation)

    loadings = engine.oblimin(engine.factor_analysis(moments, 3).loadings)
    case.check("pattern", loadings.matrix)
    case.check("phi", loadings.phi)
    case.check("communalities", loadings.communalities)
    scales = engine.scales(moments, loadings)
    reversed_items = sorted(names[j] for scale in scales for j in scale.items[scale.reversed])
    assert reversed_items == case.expected["reverse_keyed"]
    case.check("alpha_q01_q05_keyed", scales[0].alpha)


def test_polychoric_correlations_with_an_answer_that_nobody_gave():
    case = Case("likert_unused_category")
    answers, names = items(case)
    correlation = engine.polychoric(answers).correlation
    for pair in case.expected:
        case.check(pair, correlation[tuple(map(names.index, pair.split(",")))])


@pytest.mark.parametrize(("kind", "field"), [(2, "type_II"), (3, "type_III")])
@pytest.mark.parametrize("order", ["AB", "BA"])
def test_unbalanced_manova_in_any_order_and_with_any_labels(kind, field, order):
    case = Case("manova_unbalanced")
    sign = 1 if order == "AB" else -1
    groups = {name: sign * case.table.groups(name).codes for name in order}
    result = engine.manova(case.table.matrix(["y1", "y2"]), groups, kind=kind)
    for term, expected in case.expected[field].items():
        test = result.effects[term[::sign]].tests["pillai"]
        np.testing.assert_allclose(
            [test.statistic, test.f, test.df1, test.df2, test.p_value],
            [expected["pillai"], expected["F"], *expected["df"], expected["p"]],
            rtol=case.tolerance["rel"],
        )


def test_leave_one_out_finds_a_positive_bandwidth():
    case = Case("kreg_cv_bandwidth")
    inputs = engine.Inputs({"x": case["x"]}, case["y"])
    bandwidths = engine.choose_bandwidths(inputs)
    case.check("h", bandwidths["x"])
    case.check("cv_mse", engine.KernelRegression(inputs, bandwidths).loo)
    case.check("h", engine.tune(engine.LocalPolynomial(), case["x"], case["y"], "loo").best.value)


def test_an_additive_term_with_four_values():
    case = Case("gam_few_levels")
    inputs = engine.Inputs({name: case[name] for name in ("dose", "z")}, case["y"])
    fit = engine.Additive(inputs, knots=1000).fit(trace={"dose": 3, "z": 6})
    case.check("fit", fit.predict({"dose": case.expected["at_dose"], "z": case.expected["at_z"]}))
    case.check("rss", fit.deviance)
    default = engine.Additive(inputs).fit()
    assert 1 < default.df_of("dose") <= 3
    assert [(n.code, n.columns) for n in default.notices] == [("df_capped", ("dose",))]


@pytest.mark.parametrize("tree", [engine.KdTree, engine.BallTree])
def test_neighbours_among_timestamps(tree):
    case = Case("neighbours_offset")
    found = tree(case["t_ms"], leaf_size=2).search(1760000007400, k=4).last
    case.check("rows_0_based", found.rows)
    case.check("distances", found.distances)


def test_no_case_is_left_out():
    source = Path(__file__).read_text("utf-8")
    assert [name for name in CASES if f'Case("{name}")' not in source] == []
