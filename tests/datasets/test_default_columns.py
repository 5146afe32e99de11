"""The columns on which the labs open, for tables that are laid out like real ones."""

import numpy as np
import pandas as pd
import pytest

from smoothlab.datasets import possible_subjects, read

ROWS = 120
_RANDOM = np.random.default_rng(0)
SUBJECT = np.repeat(np.arange(15), [2, 14] * 7 + [8])
COLUMNS = {
    "Subject": 101 + SUBJECT,
    "event": 1 + SUBJECT,
    "height": _RANDOM.normal(170, 9, 15)[SUBJECT],
    "start_year": 1990 + SUBJECT % 4,
    "week": np.concatenate([np.arange(size) for size in np.bincount(SUBJECT)]),
    "census": np.sort(_RANDOM.choice(np.arange(1000, 9999), ROWS, replace=False)),
    "year": np.arange(1900, 1900 + ROWS),
    "age": _RANDOM.integers(18, 80, ROWS),
    "fish": _RANDOM.poisson(20, ROWS),
    "brood3": _RANDOM.poisson(20, ROWS),
    "column 1": SUBJECT + np.arange(ROWS) / 1000,
}


def table_of(header, **more):
    random, known = np.random.default_rng(1), COLUMNS | more
    columns = {name: known.get(name, random.random(ROWS)) for name in header.split(",")}
    return read(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("header", "x", "y"),
    [
        ("education,prestige,census", "education", "prestige"),
        ("Zip code,a,b", "a", "b"),
        ("year,census", "year", "census"),
        ("span,pulse,age", "span", "pulse"),
        ("length,age", "age", "length"),
        ("yield,latitude,longitude", "latitude", "yield"),
        ("latitude,longitude", "latitude", "longitude"),
        ("y,a,b", "a", "y"),
        ("x,y,zinc", "x", "zinc"),
        ("X,Y,zinc", "X", "zinc"),
        ("outcome,x,w", "x", "outcome"),
        ("Subject,dose,effect", "dose", "effect"),
        ("event,distance,acceleration", "distance", "acceleration"),
        ("column 1,a,b", "a", "b"),
        ("column 1,column 2,column 3", "column 1", "column 3"),
        ("depth,salinity,fish", "depth", "fish"),
        ("Subject,start_year,week,score,height", "week", "score"),
    ],
)
def test_the_first_pair_is_a_predictor_and_a_response(header, x, y):
    table = table_of(header)
    assert (table.first_x(), table.first_y(beside=x)) == (x, y)


def test_labels_and_codes_are_not_variables():
    assert table_of("a,b,census").first_variables() == ["a", "b"]
    assert table_of("a,b,census").first_predictors("b") == ["a"]
    assert table_of("a,Tree,b", Tree=np.arange(ROWS) // 24).first_variables() == ["a", "b"]


def test_the_first_groups_are_not_the_subjects():
    plants = [f"p{row // 10}" for row in range(ROWS)]
    table = table_of("Plant,Type,a,b", Plant=plants, Type=["north"] * 60 + ["south"] * 60)
    assert table.first_design() == (["a", "b"], ["Type"])


def test_a_table_that_is_sorted_by_a_measurement_keeps_it():
    table = table_of("a,b,income", income=COLUMNS["census"])
    assert (table.first_y(), table.first_variables()) == ("income", ["a", "b", "income"])


@pytest.mark.parametrize(
    ("header", "left", "right"),
    [
        ("epiE,epiS,epilie,bfcon,bfext,bdi,anx", "epiE,epiS,epilie", "bfcon,bfext"),
        ("cost,a1,a2,a3,b1,b2", "a1,a2,a3", "b1,b2"),
        ("wind,width,rain,sun,cost,corn,oil,gas", "wind,width,rain,sun", "cost,corn,oil,gas"),
    ],
)
def test_the_two_sets_are_families_of_names_or_else_halves(header, left, right):
    assert table_of(header).first_sets() == (left.split(","), right.split(","))


@pytest.mark.parametrize(("labels", "expected"), [(8, []), (12, []), (13, ["region"])])
def test_a_few_uneven_categories_are_groups_and_not_subjects(labels, expected):
    regions = [f"r{min(row // 4, labels - 1)}" for row in range(ROWS)]
    table = table_of("a,b,region,brood3", region=regions)
    assert possible_subjects(table, ["a"], ["a", "b"]) == expected
