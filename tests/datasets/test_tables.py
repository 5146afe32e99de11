from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from smoothlab.datasets import BUNDLED, SIMULATIONS, load, read

FOLDER = files("smoothlab.datasets") / "tables"


def test_every_file_is_in_the_catalogue():
    assert {path.name for path in FOLDER.iterdir()} == {f"{name}.csv" for name in BUNDLED}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_table_is_whole_credited_and_shared_safely(name):
    table, frame = load(name), pd.read_csv(FOLDER / f"{name}.csv")
    assert table.credit and table.about and table.notices == () and not table.questions
    assert set(BUNDLED[name].units) <= set(table.columns)
    texts = pd.read_csv(FOLDER / f"{name}.csv", dtype=str)  # pandas 2 would round the last digit
    for column in frame.select_dtypes("number"):
        assert_array_equal(table.column(column).values, list(map(float, texts[column])))
        assert not table.column(column).values.flags.writeable


@pytest.mark.parametrize("name", SIMULATIONS)
def test_a_larger_sample_keeps_its_rows_and_a_new_seed_does_not(name):
    def draw(n, seed):
        table = SIMULATIONS[name].draw(n, 0.5, seed)
        return table.matrix(list(table.columns))

    np.testing.assert_allclose(draw(50, 1)[:20], draw(20, 1), rtol=1e-12)
    assert not np.isin(draw(20, 2), draw(20, 1)).any()


def test_noise_is_what_separates_a_sample_from_its_truth():
    curve, density = (SIMULATIONS[name].draw(50_000, 0.7, 0) for name in ("sim-sine", "sim-normal"))
    x, y = curve.matrix(["x", "y"]).T
    assert np.std(y - curve.truth(x)) == pytest.approx(0.7, rel=0.02)
    assert np.std(density.column("x").values) == pytest.approx(density.truth.sds[0], rel=0.02)


@pytest.mark.parametrize(
    ("header", "x", "y", "single", "together"),
    [
        ("id,code,a,b,c", "a", "c", "a", ["code", "a", "b", "c"]),
        ("a,day,b", "day", "b", "a", ["a", "b"]),
        ("count,a", "count", "a", "a", ["count", "a"]),
        ("a,count", "count", "a", "a", ["a", "count"]),
        ("same,a,b", "a", "b", "a", ["a", "b"]),
        ("patient_id,a,b,sparse", "a", "b", "a", ["a", "b"]),
        ("id,dose,a", "dose", "a", "a", ["dose", "a"]),
        ("id,age,dose", "age", "dose", "age", ["age", "dose"]),
        ("count,dose,a", "count", "a", "a", ["dose", "a"]),
        ("id,code,a", "id", "a", "a", ["code", "a"]),
        ("a", "a", None, "a", ["a"]),
    ],
)
def test_first_choices(header, x, y, single, together):
    random = np.random.default_rng(0)
    special = {
        "id": random.permutation(30),
        "patient_id": random.permutation(30),
        "sparse": [*range(12), *[None] * 18],
        "count": range(1, 31),
        "code": [0, 1] * 15,
        "dose": [1, 2, 4, 8, 16] * 6,
        "same": [7] * 30,
        "day": np.arange("2024-01-01", "2024-01-31", dtype="datetime64[D]"),
    }
    frame = pd.DataFrame({name: special.get(name, random.random(30)) for name in header.split(",")})
    table = read(frame.to_csv(index=False).encode(), "f.csv")
    assert (table.first_x(), table.first_y(beside=x)) == (x, y)
    assert (table.first_single(), table.first_columns()) == (single, together)


@pytest.mark.parametrize("name", ["mixture", "mixture_test", "bimodal"])
def test_a_fixed_sample_fits_the_density_that_it_is_said_to_have(name):
    truth = load(name).truth

    def cdf(x):
        return stats.norm.cdf(x[:, None], truth.means, truth.sds) @ truth.weights

    assert stats.kstest(load(name).column("x").values, cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("names", "x", "y"),
    [(["Ozone", "Temp", "Day"], "Ozone", "Temp"), (["rain", "Year"], "Year", "rain")],
)
def test_a_unit_of_the_calendar_is_not_the_first_response(names, x, y):
    random = np.random.default_rng(0)
    table = read(pd.DataFrame({name: random.integers(1, 31, 90) for name in names}))
    assert (table.first_x(), table.first_y(beside=x)) == (x, y)
