"""The main methods take tables as people hold them, refuse bad ones by name, and print well."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest

from smoothlab import engine
from smoothlab.engine import Refusal

RANDOM = np.random.default_rng(0)
COMMON = RANDOM.normal(size=(60, 1))
FRAME = pd.DataFrame(
    (10 * (COMMON + RANDOM.normal(size=(60, 3)))).round(), columns=["dose", "pulse", "sleep"]
)
GROUPS = np.resize(["a", "b", "c"], 60)


def part(data, columns):
    """Some columns by position, in the form that the data have."""
    if isinstance(data, dict):
        chosen = list(data)[columns]
        return data[chosen] if isinstance(columns, int) else {name: data[name] for name in chosen}
    return data.iloc[:, columns] if isinstance(data, pd.DataFrame) else np.array(data)[:, columns]


def curve(method):
    return lambda data: method(part(data, 0), part(data, 1)), lambda fit: fit.fitted


# For each method, a call that uses the first column, and some numbers from its result.
CALLS = {
    "kde": (lambda data: engine.kde(part(data, 0)), lambda found: found.curve),
    "multivariate_kde": (engine.multivariate_kde, lambda found: found.matrix),
    "loess": curve(engine.loess),
    "local_regression": curve(engine.local_regression),
    "regression_spline": curve(engine.regression_spline),
    "smoothing_spline": curve(engine.smoothing_spline),
    "Additive": (
        lambda data: engine.Additive(part(data, np.s_[:2]), part(data, 2)).fit(),
        lambda fit: fit.fitted,
    ),
    "pca": (engine.pca, lambda found: found.scores),
    "factor_analysis": (engine.factor_analysis, lambda found: found.loadings.matrix),
    "cca": (
        lambda data: engine.cca(part(data, 0), part(data, np.s_[1:])),
        lambda found: found.correlations,
    ),
    "manova": (lambda data: engine.manova(data, GROUPS), lambda found: found.error),
    "find_neighbours": (engine.find_neighbours, lambda found: found.distances),
}


@pytest.fixture(params=CALLS)
def name(request):
    return request.param


def test_frames_dictionaries_arrays_and_lists_agree(name):
    call, numbers = CALLS[name]
    expected = numbers(call(FRAME))
    for data in (FRAME.to_dict("list"), FRAME.to_numpy(), FRAME.to_numpy().tolist()):
        np.testing.assert_allclose(numbers(call(data)), expected, rtol=1e-8, atol=1e-10)


def test_every_kind_of_missing_value_is_handled_and_reported(name):
    call, numbers = CALLS[name]
    blank = FRAME.assign(dose=FRAME.dose.mask(FRAME.index < 2))
    result = call(blank)
    assert re.search("2 rows with missing values|deleted pairwise", str(result))
    for data in (blank.astype("Int64"), blank.astype(object).where(blank.notna(), None)):
        np.testing.assert_allclose(numbers(call(data)), numbers(result), rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("zone", [None, "Europe/Rome"])
def test_dates_are_days(name, zone):
    call, numbers = CALLS[name]
    dates = pd.to_datetime(FRAME.dose, unit="D")
    if zone:
        dates = dates.dt.tz_localize("UTC").dt.tz_convert(zone)
    result = call(FRAME.assign(dose=dates))
    np.testing.assert_allclose(numbers(result), numbers(call(FRAME)), rtol=1e-8, atol=1e-10)
    if isinstance(result, engine.Density | engine.FittedCurve):
        assert re.search(r"19(69|70)-\d\d-\d\d", str(result))


@pytest.mark.parametrize(
    "bad",
    [[f"word {row}" for row in range(60)], 1.0, np.nan, [np.inf, *range(59)]],
    ids=["text", "constant", "empty", "infinite"],
)
def test_a_bad_column_is_refused_by_name(name, bad):
    with pytest.raises(Refusal, match="“dose”"):
        CALLS[name][0](FRAME.assign(dose=bad))


def test_no_rows_are_refused(name):
    with pytest.raises(Refusal):
        CALLS[name][0](FRAME.head(0))


def test_the_summary_names_the_column_and_dumps_no_array(name):
    result = CALLS[name][0](FRAME)
    assert repr(result) == str(result)
    assert "dose" in str(result) and "Observations:" in str(result)
    assert not re.search(r"array|object at|\bnan\b|np\.", str(result))
    assert max(map(len, str(result).splitlines())) <= 100


def test_the_docstring_has_every_parameter_the_result_and_an_example(name):
    method = getattr(engine, name)
    doc = inspect.getdoc(method)
    described = re.findall(r"\w+", " ".join(re.findall(r"^(\w[\w, ]*) : ", doc, re.M)))
    assert sorted(described) == sorted(inspect.signature(method).parameters)
    assert "Returns\n---" in doc and f"engine.{name}(" in doc.split("Examples\n---")[1]


def test_other_results_print_briefly():
    fit = engine.loess(FRAME.dose, FRAME.pulse)
    for result in (fit.fit, fit.model, fit.bands(), fit.curve, engine.moments(FRAME)):
        assert len(repr(result)) < 500 and "object at" not in repr(result)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: engine.kde(FRAME.dose, None), "silverman"),
        (lambda: engine.kde(FRAME), "one column"),
        (lambda: engine.kde(FRAME.dose, "wide"), "silverman"),
        (lambda: engine.loess("dose", "puls", data=FRAME), "no column “puls”"),
        (lambda: engine.loess("dose", "pulse"), "no table was given"),
        (lambda: engine.loess(FRAME.dose, FRAME.pulse[:9]), "“dose” and “pulse” differ in length"),
        (lambda: engine.loess(FRAME.dose, GROUPS), "two categories"),
        (lambda: engine.loess(FRAME.dose, FRAME.pulse, 0.5, df=4), "either span or df"),
        (lambda: engine.loess(FRAME.dose, FRAME.pulse, "best"), "gcv"),
        (lambda: engine.loess(FRAME.dose, FRAME.pulse > 0, robust=3), "Gaussian"),
        (lambda: engine.loess(FRAME.dose, FRAME.pulse, None), "gcv"),
        (
            lambda: engine.regression_spline(FRAME.dose, FRAME.pulse, [0], df=6),
            "either knots or df",
        ),
        (lambda: engine.kde([[1, 2], [3]]), "rows differ in length"),
        (lambda: engine.pca([[1, 2], [3]]), "rows differ in length"),
        (lambda: engine.manova(FRAME, "group"), "not a single value or a name"),
        (lambda: engine.Additive(FRAME), "response"),
        (lambda: engine.Additive(FRAME, "sleep", categorical=["x"]), "“x” is not a predictor"),
        (lambda: engine.Additive(FRAME[["dose", "dose"]], FRAME.sleep), "named “dose”"),
        (lambda: engine.pca({"a": [1, 2, 3], "b": [1, 2]}), "differ in length"),
        (lambda: engine.factor_analysis(FRAME.corr(), 1), "as n"),
        (lambda: engine.factor_analysis(FRAME, 2), "at most 1 factor"),
        (lambda: engine.find_neighbours(FRAME, {"dose": 1}), "no values for “pulse” and “sleep”"),
        (lambda: engine.find_neighbours(FRAME, [1, 2]), "one number for each"),
        (lambda: engine.find_neighbours(FRAME, [1, None, 2]), "missing value in “pulse”"),
        (lambda: engine.find_neighbours(FRAME, k=60), "1 to 59"),
    ],
)
def test_a_mistaken_call_says_what_to_do(call, words):
    with pytest.raises(Refusal, match=words):
        call()


def test_a_correlation_matrix_gives_the_loadings_of_its_table():
    expected = engine.factor_analysis(FRAME, 1)
    found = engine.factor_analysis(FRAME.corr(), 1, n=60)
    np.testing.assert_allclose(found.loadings.matrix, expected.loadings.matrix, atol=1e-6)
    assert np.corrcoef(expected.scores(FRAME).T, COMMON.T)[0, 1] > 0.7


def test_an_additive_model_predicts_from_the_kind_of_table_that_it_was_given():
    for data in (FRAME[["dose", "pulse"]], FRAME[["dose", "pulse"]].to_numpy()):
        model = engine.Additive(data, FRAME.sleep)
        np.testing.assert_allclose(model.predict(data), model.fit().fitted)
        np.testing.assert_allclose(model.predict(np.asarray(data)), model.fit().fitted)


def test_an_additive_model_keeps_the_order_of_categories_and_prints_their_contrasts():
    arm = pd.Categorical(GROUPS, ["c", "a", "b"])
    model = engine.Additive(
        FRAME.assign(arm=arm), "sleep", linear=["dose", "pulse"], noise="constant"
    )
    design = np.column_stack([np.ones(60), FRAME.dose, FRAME.pulse, GROUPS == "a", GROUPS == "b"])
    expected = np.linalg.lstsq(design, FRAME.sleep)[0][1:]
    for label, value in zip(["dose", "pulse", "arm: a - c", "arm: b - c"], expected, strict=True):
        assert re.search(rf"^{label} +{value:.4g} ", str(model), re.M)


@pytest.mark.parametrize("k", [1, 4, 59])
def test_neighbours_among_ties_are_those_of_a_full_search(k):
    points = np.random.default_rng(1).integers(0, 3, (60, 2))
    found = engine.find_neighbours(points, k=k, standardize=False)
    queried = engine.find_neighbours(points, points, k + 1, standardize=False)
    for row, point in enumerate(points):
        expected = engine.brute_force(points, point, 60).last
        others = expected.rows != row
        assert found.indices[row].tolist() == expected.rows[others][:k].tolist()
        assert queried.indices[row].tolist() == expected.rows[: k + 1].tolist()
        np.testing.assert_allclose(found.distances[row], expected.distances[others][:k])


def test_a_missing_point_gets_a_missing_prediction():
    holed = FRAME.assign(dose=FRAME.dose.mask(FRAME.index == 1))
    model = engine.Additive(FRAME, "sleep")
    predictions = [(model.predict(holed), model.predict(FRAME))]
    for method in (engine.loess, engine.regression_spline, engine.smoothing_spline):
        fit = method(FRAME.dose, FRAME.pulse)
        predictions.append((fit.predict(holed.dose), fit.fitted))
        assert np.isnan(fit.predict(np.nan)).all()
    for found, whole in predictions:
        np.testing.assert_allclose(found, np.where(holed.dose.isna(), np.nan, whole), atol=1e-8)


def test_a_predictor_named_y_is_kept_beside_an_unnamed_response():
    model = engine.Additive({"x": FRAME.dose, "y": FRAME.pulse}, FRAME.sleep.to_numpy())
    assert list(model.bases) == ["x", "y"]
