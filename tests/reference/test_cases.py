"""Every reference case, run through the engine's public names. See README.md in this folder."""

import json
import os
import re
from functools import cache, partial
from importlib.resources import files
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

from smoothlab import engine
from smoothlab.engine.additive.truths import THREE_TERMS

if folder := os.environ.get("SMOOTHLAB_REFERENCE"):
    CASES_FOLDER, DATA_FOLDER = Path(folder, "cases"), Path(folder, "data")
else:
    CASES_FOLDER = Path(__file__).with_name("cases")
    DATA_FOLDER = files("smoothlab.datasets") / "tables"

CASES = {
    case["id"]: case
    for path in sorted(CASES_FOLDER.glob("*.json"))
    for case in json.loads(path.read_text("utf-8"))
}
assert CASES, f"no cases in {CASES_FOLDER}"
OPERATIONS = {}


def operation(function):
    """Register a function from a case's columns and parameters to its fields.

    A parameter that the function does not name is an error. A field may be a function, so that
    only the fields asked for are computed.
    """
    OPERATIONS[function.__name__] = function
    return function


@cache
def read(name):
    frame = pd.read_csv(DATA_FOLDER / name)
    if "date" in frame:
        frame["date"] = pd.to_datetime(frame["date"])
    return frame


def run(case):
    parameters = {{"lambda": "lam"}.get(k, k): v for k, v in case["parameters"].items()}
    data = None
    if case["data"]:
        frame = read(case["data"])[case["columns"]].dropna()
        frame = frame.head(parameters.pop("first_rows", len(frame)))
        x, y = [*(frame[name] for name in frame), None][:2]
        weights = (
            frame[parameters.pop("weights")] if parameters.get("weights") in list(frame) else None
        )
        data = SimpleNamespace(frame=frame, x=x, y=y, sample=lambda: engine.Sample(x, weights))
    return OPERATIONS[case["operation"]](data, **parameters)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case):
    fields = run(case)
    for name, expected in case["expected"].items():
        got = fields[name]() if callable(fields[name]) else fields[name]
        tolerance = case["tolerance"][name]
        assert np.shape(got) == np.shape(expected), name
        np.testing.assert_allclose(
            got, expected, atol=tolerance.get("abs", 0), rtol=tolerance.get("rel", 0), err_msg=name
        )


@operation
def kde(data, kernel, h, points):
    return {"density": engine.kde(data.sample(), h, kernel)(points)}


@operation
def histogram(data, edges):
    return {"density": engine.histogram(data.x, edges).density}


@operation
def kernel_constants(_, kernels):
    shapes = [engine.KERNELS[name] for name in kernels]
    return {
        "integral": [quad(k, -k.reach, k.reach, points=[0])[0] for k in shapes],
        "mu2": [k.variance for k in shapes],
        "roughness": [k.roughness for k in shapes],
        "efficiency": [k.efficiency for k in shapes],
    }


@operation
def kde_bandwidth_rules(data):
    rules = {
        "normal_reference": "normal-reference",
        "silverman": "silverman",
        "scott_robust": "scott",
    }
    return {field: engine.choose_bandwidth(data.x, rule).value for field, rule in rules.items()}


@operation
def kde_bandwidth_sheather_jones(data, method):
    rule = {"ste": "sheather-jones", "dpi": "sheather-jones-direct"}[method]
    return {"h": engine.choose_bandwidth(data.x, rule).value}


def best_on_grid(x, criterion, grid):
    kind, *numbers = re.split(r"[(,)]", grid)[:-1]
    low, high, size = map(float, numbers)
    bandwidths = {"linspace": np.linspace, "logspace": np.logspace}[kind](low, high, int(size))
    return engine.cross_validate(x, criterion, among=bandwidths).best


@operation
def kde_bandwidth_cv(data, criterion, range=None, grid=None):
    if grid:
        return {"h": best_on_grid(data.x, criterion, grid)}
    names = {"least_squares": "least-squares", "least_squares_n2": "ucv"}
    search = engine.cross_validate(data.x, names.get(criterion, criterion))
    assert range[0] < search.best < range[1]
    return {"h": search.best, "criterion": search.best_score}


@operation
def kde_held_out_loglik(data, test_data, grid):
    held_out = engine.HeldOut.on(data.x, read(test_data)["x"])
    h = best_on_grid(data.x, "likelihood", grid)
    return {
        "h_cv": h,
        "h_silverman": engine.choose_bandwidth(data.x, "silverman").value,
        "loglik_cv": held_out.score(h),
        "loglik_silverman": held_out.score("silverman"),
        "loglik_normal": held_out.normal_score(),
    }


@operation
def kde_2d(data, points, h=None, H=None, rule=None):
    density = engine.joint_kde(data.frame, h or H or rule)
    return {"H": density.matrix, "density": density(points)}


@operation
def kde_modes(data, kernel, h):
    assert kernel == "gaussian"
    modes = engine.mean_shift(engine.joint_kde(data.frame, [h]))
    rising = modes.places[:, 0].argsort()
    return {"modes": modes.places[rising, 0], "basin_sizes": modes.sizes[rising]}


@operation
def normal_mixture_mise(data, weights, means, sds, n, h):
    truth = engine.NormalMixture(weights, means, sds)
    risk, best = engine.integrated_risk(truth, n, h), engine.best_bandwidth(truth, n)

    def roughness_over_normal():
        normal = engine.NormalMixture([1], [0], [data.x.std()])
        return best.curvature / engine.best_bandwidth(normal, n).curvature

    return {
        "mise": risk.mise,
        "integrated_squared_bias": risk.squared_bias,
        "integrated_variance": risk.variance,
        "h_mise": best.bandwidth,
        "mise_min": best.mise,
        "h_amise": best.asymptotic_bandwidth,
        "roughness_f2": best.curvature,
        "mise_over_minimum": risk.mise / best.mise,
        "roughness_over_normal": roughness_over_normal,
    }


@operation
def normal_mixture_pointwise(_, weights, means, sds, n, h, points):
    return vars(engine.pointwise_risk(engine.NormalMixture(weights, means, sds), n, h, points))


def fields_of(fit, points):
    return {
        "fit": lambda: fit.predict(points),
        "derivative": lambda: fit.derivative(points),
        "se": lambda: fit.standard_error(points),
        "df": lambda: fit.df,
        "n_coefficients": lambda: fit.df,
        "trace_StS": lambda: fit.smoother.variance_df,
        "delta1": lambda: fit.smoother.residual_df,
        "delta2": lambda: fit.smoother.residual_df_squares,
        "rss": lambda: fit.rss,
        "sigma": lambda: fit.sigma,
        "r_squared": lambda: fit.r_squared,
        "gcv": lambda: fit.gcv,
        "loo_mse": lambda: fit.loo,
    }


@operation
def local_polynomial(data, kernel, h, degree, points=()):
    fit = engine.LocalPolynomial(h, degree, kernel).fit(data.x, data.y)
    sigma = fit.sigma_by_df
    return fields_of(fit, points) | {"sigma": sigma, "se": fit.standard_error(points, sigma)}


@operation
def local_polynomial_bandwidth_cv(data, kernel, degree, range):
    family = engine.LocalPolynomial(degree=degree, kernel=kernel)
    tuning = engine.tune(family, data.x, data.y, "loo", within=range)
    return {"h": tuning.best.bandwidth, "loo_mse": tuning.score}


@operation
def local_polynomial_bandwidth_for_df(data, kernel, degree, df):
    return {"h": engine.LocalPolynomial(degree=degree, kernel=kernel).with_df(data.x, df).bandwidth}


@operation
def equivalent_kernel(data, kernel, h, degree, point, rows):
    return {"weights": engine.LocalPolynomial(h, degree, kernel).on(data.x).weights(point)[0, rows]}


@operation
def loess(data, span, degree, robust_passes, points):
    fit = engine.robust_fit(engine.Loess(span, degree), data.x, data.y, robust_passes)
    return fields_of(fit, points)


@operation
def knn_regression(data, k, points, ties="include_all"):
    assert ties == "include_all"
    return fields_of(engine.NearestNeighbours(k).fit(data.x, data.y), points)


def fold_rmse(data, families):
    folds = engine.Folds(data.x, data.y, data.frame["fold"])
    return {"rmse": [folds.mean_rmse(family) for family in families]}


@operation
def loess_kfold(data, spans, degree, robust_passes):
    assert not robust_passes
    return fold_rmse(data, [engine.Loess(span, degree) for span in spans])


@operation
def smoothing_spline_kfold(data, df):
    return fold_rmse(data, [partial(engine.SmoothingSpline().with_df, df=each) for each in df])


@operation
def truncated_power_spline(data, degree, knots):
    fit = engine.RegressionSpline({"quartiles": 3}[knots], degree, "power").fit(data.x, data.y)
    correlations = engine.basis_quality(fit.smoother).correlations[1:, 1:]
    return {
        "knots": fit.smoother.knots,
        "coefficients": fit.smoother.coefficients(fit.y),
        "basis_first_rows": fit.smoother.basis(data.x[:10]),
        "correlations_upper": correlations[np.triu_indices(len(correlations), 1)],
    }


@operation
def ols(data):
    return fields_of(engine.RegressionSpline(knots=0, degree=1).fit(data.x, data.y), ())


@operation
def bspline_basis(data, df, degree):
    basis = engine.RegressionSpline(df - degree, degree).on(data.x).basis(data.x)[:, 1:]
    correlations = engine.moments(basis).correlation
    return {
        "basis_first_rows": basis[:10],
        "correlations_upper": correlations[np.triu_indices(df, 1)],
    }


def spline_fields(data, family, points):
    fit = family.fit(data.x, data.y)
    return fields_of(fit, points) | {"knots": fit.smoother.knots}


@operation
def regression_spline(data, degree, points, df=None, knots=None):
    return spline_fields(data, engine.RegressionSpline(knots or df - degree, degree), points)


@operation
def polynomial(data, df, degree, points):
    return spline_fields(data, engine.RegressionSpline(df - degree, degree), points)


@operation
def natural_spline(data, df, degree, points):
    return spline_fields(data, engine.RegressionSpline(df - 1, degree, "natural"), points)


def cv_fields(data, family, sizes, without_knots):
    """`without_knots` is the size of a spline that has no interior knot."""
    knots = np.subtract(sizes, without_knots)
    tuning = engine.tune(family, data.x, data.y, "loo", within=(knots.min(), knots.max()))
    loo = tuning.scores[[tuning.grid.tolist().index(count) for count in knots]]
    best = tuning.best.knots + without_knots
    return {"loo_mse": loo, "loo_rmse": np.sqrt(loo), "best_df": best, "best_n_coefficients": best}


@operation
def regression_spline_cv(data, degree, df=None, n_coefficients=None):
    sizes, fixed = (df, degree) if df else (n_coefficients, degree + 1)
    return cv_fields(data, engine.RegressionSpline(degree=degree), sizes, fixed)


@operation
def natural_spline_cv(data, df, degree):
    return cv_fields(data, engine.RegressionSpline(degree=degree, basis="natural"), df, 1)


@operation
def smoothing_spline(data, lam=None, df=None, points=()):
    sample = data.sample()
    family = engine.SmoothingSpline(lam) if lam else engine.SmoothingSpline().with_df(sample, df)
    smoother = family.on(sample)
    fields = {} if data.y is None else fields_of(smoother.fit(data.y), points)
    return fields | {
        "lambda": family.lam,
        "df": smoother.df,
        "leverage_first_row": smoother.leverages[0],
    }


@operation
def smoothing_spline_cv(data, criterion, range, points):
    tuning = engine.tune(engine.SmoothingSpline(), data.sample(), data.y, criterion, within=range)
    return smoothing_spline(data, lam=tuning.best.lam, points=points)


@operation
def pca(data, standardize, components):
    result = engine.pca(data.frame, standardize=standardize)
    return {
        "eigenvalues": result.variances,
        "share": result.shares,
        "cumulative": result.cumulative_shares,
        "components_for_80_percent": result.needed_for(0.8),
        "directions": result.directions[:, :components],
        "correlations": result.correlations[:, :components],
        "scores_first_rows": result.scores[:5, :components],
        "reconstruction_sse": result.keep(components).reconstruction_sse,
    }


@operation
def covariance(data, add_to_every_value=0):
    return vars(engine.moments(data.frame + add_to_every_value))


@operation
def factor_analysis(data, method, factors, matrix):
    standardize = {"correlation": True, "covariance": False}[matrix]
    model = engine.factor_analysis(
        engine.moments(data.frame), factors, method.replace("_", "-"), standardize=standardize
    )
    fit = (
        {"objective": model.fit.objective, **chi_square_fields(model.fit.test)} if model.fit else {}
    )
    return loadings_fields(model.loadings) | fit


@operation
def factor_adequacy(data):
    result = engine.adequacy(engine.moments(data.frame))
    fields = {"kmo": result.kmo, "kmo_items": result.item_kmos, "smc": result.multiple_correlations}
    return fields | chi_square_fields(result.sphericity)


@operation
def factor_rotation(_, unrotated_case, rotation, kaiser, power=None):
    unrotated = run(CASES[unrotated_case])["result"]
    if rotation != "promax":
        return loadings_fields(engine.rotated(unrotated, rotation, kaiser=kaiser))
    throughout = {False: False, "varimax_only": False, "throughout": True}[kaiser]
    return loadings_fields(
        engine.promax(unrotated, kaiser=bool(kaiser), power=power, normalised_target=throughout)
    )


@operation
def factor_scores(data, method, **rotation):
    loadings = factor_rotation(data, **rotation)["result"]
    scores = engine.factor_scores(data.frame, engine.moments(data.frame), loadings, method)
    return {"scores_first_rows": scores.values[:5]}


@operation
def cca(data, x, y):
    result = engine.cca(data.frame[x], data.frame[y])
    return {
        "correlations": result.correlations,
        "x_weights": result.left.weights,
        "y_weights": result.right.weights,
        "x_loadings": result.left.loadings,
        "y_loadings": result.right.loadings,
    }


@operation
def cca_tests(data, x, y):
    result = engine.cca(data.frame[x], data.frame[y])
    fields = f_fields(result.wilks)
    return fields | {
        "correlations": result.correlations,
        "wilks": fields["statistic"],
        "bartlett_chi_square": [test.statistic for test in result.bartlett],
        "bartlett_p_value": [test.p_value for test in result.bartlett],
    }


@operation
def manova(data, responses, factors, tests, terms=None, type="II"):
    kind = {"II": 2, "III": 3}[type]
    effects = engine.manova(data.frame[responses], data.frame[factors], kind=kind).effects
    found = [[effects[term].tests[test.lower()] for test in tests] for term in terms or factors]
    return f_fields(found if terms else found[0])


def exact_additive(data):
    """With a knot at every distinct value."""
    *names, response = data.frame
    return engine.Additive(
        engine.Inputs(data.frame[names], data.frame[response]), knots=1000
    ), names


@operation
def additive(data, points, lam=(), df=()):
    model, names = exact_additive(data)
    fit = model.fit(**{"lam" if lam else "trace": dict(zip(names, lam or df, strict=True))})
    terms = [
        fit.term(name, at).values for name, at in zip(names, np.transpose(points), strict=True)
    ]
    return {
        "intercept": fit.intercept,
        "terms": np.transpose(terms),
        "total_df": fit.df,
        "rss": fit.deviance,
        "deviance": fit.deviance,
        "lambda": list(fit.lams.values()),
    }


@operation
def additive_logistic(data, points, lam, event):
    assert exact_additive(data)[0].inputs.event == event
    return additive(data, points, lam)


@operation
def additive_backfitting_trace(data, lam, true_terms):
    assert true_terms == ["sin(pi x1)", "1.5 (x2^2 - 1/3)", "0.8 x3"]
    model, names = exact_additive(data)
    fit = model.fit(lam=dict(zip(names, lam, strict=True)))
    passes = engine.Backfitting(fit)
    errors = passes.term_errors(THREE_TERMS, passes.updates)
    changes = {f"change_sweep_{sweep}": change for sweep, change in enumerate(passes.changes, 1)}
    return changes | {"rms_error": errors, "residual_sd": fit.working[0].std()}


@operation
def kernel_regression_mixed(data, var_type, h, degree, points):
    *names, response = data.frame
    predictors = {
        name: data.frame[name]
        if kind == "c"
        else engine.categories(data.frame[name], ordered=kind == "o")
        for name, kind in zip(names, var_type, strict=True)
    }
    inputs = engine.Inputs(predictors, data.frame[response])
    fit = engine.KernelRegression(inputs, dict(zip(names, h, strict=True)), degree)
    return {"fit": fit.predict(pd.DataFrame(points, columns=names))}


@operation
def kdtree_cost(data, n, queries, dimensions, leaf_size, draws):
    assert draws.startswith("one numpy default_rng(0)")
    costs = [
        engine.tree_cost(*engine.uniform_cloud(n, queries, d, d), leaf_size) for d in dimensions
    ]
    return {"percent_of_points_visited": [100 * cost.kd_share for cost in costs]}


def f_fields(tests):
    names = {"statistic": "statistic", "F": "f", "df1": "df1", "df2": "df2", "p_value": "p_value"}
    return {field: np.vectorize(attrgetter(name))(tests) for field, name in names.items()}


def chi_square_fields(test):
    return {"chi_square": test.statistic, "df": test.df, "p_value": test.p_value}


def loadings_fields(loadings):
    return {
        "result": loadings,
        "loadings": loadings.matrix,
        "factor_correlations": loadings.phi,
        "communality": loadings.communalities,
        "uniqueness": loadings.uniquenesses,
        "complexity": loadings.complexities,
        "ss_loadings": loadings.sums_of_squares,
        "share_of_total": loadings.shares_of_total,
        "share_of_common": loadings.shares_of_common,
    }
