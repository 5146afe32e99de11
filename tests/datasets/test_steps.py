"""New columns and reshaping, against R and pandas."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from smoothlab.datasets import (
    RowSet,
    Source,
    add_columns,
    load,
    possible_subjects,
    prepare,
    read,
    roles,
)
from smoothlab.datasets.reading import Reading
from smoothlab.datasets.steps.syntax import spelled_name, spelled_text
from smoothlab.engine import Refusal

R = json.loads((Path(__file__).parents[1] / "reference/new_columns/expected.json").read_text())
NAN = np.nan
SMALL = b"""a,b,g,day,q
1,2,x,2024-02-28,Agree
4,0,y,2024-12-30,Disagree
,3,x,,Strongly agree
-2,,,2021-01-03,Strongly disagree
"""


def table_of(columns):
    return Source("f", pd.DataFrame(columns)).table(Reading())


def new(table, formula, **preparation):
    return prepare(table, steps=[f"new = {formula}"], **preparation).every["new"]


def words(text):
    return [None if pd.isna(word) else word for word in text.cells]


def test_a_scale_is_scored_as_psych_does():
    bfi, items = load("bfi"), "E1, E2, E3, E4, E5, reverse=[E1, E2], ends=[1, 6]"
    means = new(bfi, f"row_mean({items}, at_least=1)").values
    assert_allclose(means[np.array(R["rows"]) - 1], np.array(R["means"], dtype=float))
    assert_allclose(new(bfi, f"row_sum({items})").values[np.array(R["complete"]) - 1], R["sums"])

    answered = bfi.frame()[["E1", "E2", "E3", "E4", "E5"]].count(axis=1)
    assert_array_equal(new(bfi, f"row_mean({items})").is_blank, answered < 5)
    ready = prepare(bfi, steps=[f"E = row_sum({items}, at_least=4)"])
    assert_allclose(ready.column("E").values, np.where(answered >= 4, 5 * means, NAN))
    assert ready.remarks[-1] == (
        "The column “E” was computed as the sum of “E1”, “E2”, “E3”, “E4” and “E5”, with “E1” and "
        "“E2” reversed on a scale from 1 to 6. It was missing unless at least 4 of the 5 items had "
        "been answered, and a missing answer was replaced by the mean of the row’s other answers."
    )


@pytest.mark.parametrize(
    ("formula", "counts", "labels"),
    [
        ("bins(waiting, 54, 70, 80)", "left", "< 54|54 to < 70|70 to < 80|≥ 80"),
        ('bins(waiting, 54, 70, 80, closed="right")', "right", "≤ 54|> 54 to 70|> 70 to 80|> 80"),
        ('quantile_bins(waiting, 5, labels=["z", "y", "x", "w", "v"])', "quantile", "z|y|x|w|v"),
        ("equal_bins(waiting, 4)", "equal", "≤ 56.25|> 56.25 to 69.5|> 69.5 to 82.75|> 82.75"),
    ],
)
def test_bins_are_those_of_cut(formula, counts, labels):
    groups = new(load("faithful"), formula).groups
    assert np.bincount(groups.codes).tolist() == R[counts] and "|".join(groups.labels) == labels


def test_a_bins_label_has_the_digits_that_make_it_true():
    bins = new(table_of({"x": [1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4]}), "quantile_bins(x, 2)")
    assert bins.groups.labels == ("≤ 1000000002.5", "> 1000000002.5")


@pytest.mark.parametrize("unit", [1, 10, 1000, 7])
@pytest.mark.parametrize("first", [0, -3, 1])
def test_a_value_on_a_cut_point_is_in_the_same_bin_in_any_unit(unit, first):
    for count in (3, 6, 9, 10):
        table = table_of({"x": np.arange(first, first + 9 * count + 1) / unit})
        for function in ("equal_bins", "quantile_bins"):
            closed_right, closed_left = (
                np.bincount(new(table, f'{function}(x, {count}, closed="{end}")').cells.codes)
                for end in ("right", "left")
            )
            assert closed_right.tolist() == closed_left[::-1].tolist() == [10] + [9] * (count - 1)


def test_a_cut_point_at_zero_is_written_as_zero():
    bins = new(table_of({"x": [-0.1, 0.05, 0.2]}), "equal_bins(x, 3)")
    assert bins.groups.labels == ("≤ 0", "> 0 to 0.1", "> 0.1")


def test_standardising_and_summaries_within_groups():
    assert_allclose(new(load("faithful"), "standardise(waiting)").values[:10], R["z"])
    penguins = load("penguins")
    mass = penguins.frame()["body_mass_g"]
    groups = mass.groupby([penguins.frame()[name] for name in ("species", "sex")], observed=True)
    expected = {
        "standardize": groups.transform(lambda each: (each - each.mean()) / each.std()),
        "centre": groups.transform(lambda each: each - each.mean()),
        "rank": groups.rank(),
        "sd": groups.transform("std"),
        **{name: groups.transform(name) for name in ("mean", "median", "min", "max", "sum")},
    }
    for name, values in expected.items():
        assert_allclose(new(penguins, f"{name}(body_mass_g, by=[species, sex])").values, values)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b * 2 - 1", [4, 3, NAN, NAN]),
        ("-a^2", [-1, -16, NAN, -4]),
        ("2^3^2 + 2**-1 + 0 * a", [512.5, 512.5, NAN, 512.5]),
        ("10 − a - 1", [8, 5, NAN, 11]),
        ("a / b", [0.5, NAN, NAN, NAN]),
        ("a^0", [1, 1, NAN, 1]),
        ("9^9^9 > 1 or a > 1", [NAN, 1, NAN, NAN]),
        ("sqrt(a) + LOG(exp(1))", [2, 3, NAN, NAN]),
        ("round(a / 3, 2)", [0.33, 1.33, NAN, -0.67]),
        ("a > 0 and b > 0", [1, 0, NAN, 0]),
        ("not a > 2 | b == 3", [1, 0, 1, 1]),
        ('g == "x"', [1, 0, 1, NAN]),
        ('q >= "Agree"', [1, 0, 1, 0]),
        ('if(g != "x", a, b)', [2, 4, 3, NAN]),
        ('if(a > 1, "", a)', [1, NAN, NAN, -2]),
        ("if(missing(a), 0, a)", [1, 4, 0, -2]),
        ("missing(a, day, g)", [0, 0, 2, 1]),
        ("row_max(a, b, at_least=1)", [2, 4, 3, -2]),
        ("row_sum(a > 0, b > 0)", [2, 1, NAN, NAN]),
        ('day - "2024-02-01"', [27, 333, NAN, -1124]),
        ("day - min(day)", [1151, 1457, NAN, 0]),
        ("day(day + 1)", [29, 31, NAN, 4]),
        ('day < "2024-03-01"', [1, 0, NAN, 1]),
        ('recode(a, [1, 4] -> 0, "" -> 9)', [0, 0, 9, -2]),
        ('recode(g, "x" -> 1, others=0)', [1, 0, 1, NAN]),
    ],
)
def test_a_formula(formula, expected):
    assert_allclose(new(read(SMALL), formula).values, expected)


def test_formulas_that_give_text():
    table = read(SMALL)
    assert words(new(table, 'if(a > 1, "high", g)')) == ["x", "high", None, None]
    assert words(new(table, 'recode(a, 1 -> "one", 4 -> "")')) == ["one", None, None, "-2"]
    assert words(new(table, 'bins(day, "2024-03-01")'))[:2] == ["< 2024-03-01", "≥ 2024-03-01"]
    merged = new(table, 'recode(q, ["Agree", "Strongly agree"] -> "Yes")')
    assert merged.groups.labels == ("Strongly disagree", "Disagree", "Yes")
    assert new(table, 'recode(g, "y" -> "b", "x" -> "a")').groups.labels == ("b", "a")
    assert words(new(table, 'rows("2-3")')) == ["Other", "Selected", "Selected", "Other"]


def test_the_parts_of_a_date_are_pythons():
    moments = pd.to_datetime(["1700-03-01 23:59", "2021-01-03 00:00", "2024-12-30 12:30"])
    table, dates = table_of({"t": moments}), moments.to_pydatetime()
    formats = {"year": "%Y", "month": "%m", "week": "%V", "day": "%d", "hour": "%H"}
    for part, form in (formats | {"day_of_year": "%j", "weekday": "%u"}).items():
        assert new(table, f"{part}(t)").values.tolist() == [int(d.strftime(form)) for d in dates]
    assert new(table, "quarter(t)").values.tolist() == [1, 1, 4]
    assert new(table, "weekday(t)").groups.labels == ("Monday", "Sunday")


@pytest.mark.parametrize(
    "name",
    ["body mass (g)", "a`b", "1st", "or", "class", "Größe", "身長", "a=b", "where: x", "\"'\\"],
)
def test_any_name_can_be_read_and_made(name):
    table = table_of({name: [1.0, 2, 3], "other": [name, "b", name]})
    step = f"{spelled_name(name + '2')} = {spelled_name(name)} * (other == {spelled_text(name)})"
    assert prepare(table, steps=[step]).column(name + "2").values.tolist() == [1, 0, 3]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("a + b", "Write one name for the new column"),
        ("a = b", "already has a column “a”"),
        ("z = A + 1", "no column “A”. Did you mean “a”"),
        ("z = a +", "needs a column or a number at its end"),
        ("z = (a + b", "needs a closing bracket at its end"),
        ("z = body mass", "before “mass”. Put a name between backticks"),
        ("z = a % 2", "cannot contain the sign “%”"),
        ('z = g == "x', 'quotation mark " that is never closed'),
        ("z = 0 < a < 2", "Join two comparisons"),
        ("z = if(a = 1, 1, 0)", "To compare two values, write =="),
        ("z = sqr(a)", "no function “sqr”. Did you mean sqrt"),
        ("z = mean(a, b)", r"write row_mean\(a, b\)"),
        ("z = g * 2", "“g” is text"),
        ("z = day * 2", "“day” holds dates"),
        ("z = day > 3", "dates on its left and numbers on its right"),
        ('z = g == "X"', "does not contain the value “X”"),
        ("z = a / 0", "missing in every row"),
        ("z = if(a, 1, 2)", "needs a condition"),
        ('z = if(a > 1, 1, "no")', "not numbers and text"),
        ("z = year(a)", "does not hold dates"),
        ("z = standardise(1)", "do not vary"),
        ("z = row_mean(a, b, reverse=[a])", "the lowest and then the highest possible answer"),
        ("z = row_mean(a, b, reverse=[q], ends=[1, 5])", "“q” is to be reversed, but it is not"),
        ("z = row_mean(a, b, ends=[0, 5])", "“a” has 1 value outside it, such as −2"),
        ("z = row_mean(a, b, at_least=3)", "from 1 to 2 for at_least"),
        ("z = bins(a, 2, 1)", "cut points that increase"),
        ('z = bins(a, 2, labels=["one"])', "need 2 labels, not 1"),
        ("z = quantile_bins(a > 0, 3)", "too many equal values"),
        ("z = recode(a, 1 -> 2, 1 -> 3)", "recoded in two different ways"),
        ('z = rows("9")', "no row 9"),
        ("only: ", "left out every row"),
        ("long(a, g)", "must be of one type"),
        ('long(a, b, values="g")', "two columns named “g”"),
        ("wide(a, names=g, id=q)", "“g” is missing in 1 row"),
        ('z = lab("lab=pca")', "run_lab=smoothlab.dashboard.run_lab"),
        # Python is not the language.
        ('z = __import__("os")', "no function “__import__”"),
        ("z = a.__class__", "no column “a.__class__”"),
        ("z = (lambda: 1)()", "cannot contain the sign “:”"),
        ("z = a[0]", "needs a sign such as"),
        ("z = [a]", "only inside a function"),
        pytest.param("z = " + "(" * 500 + "a" + ")" * 500, "up to 80 operations", id="brackets"),
        pytest.param("z = " + "+".join("a" * 500), "up to 80 operations", id="a long sum"),
        pytest.param("z = row_sum(" + "a," * 3000 + ")", "up to 4,000 names", id="many names"),
    ],
)
def test_a_refusal_names_the_cause(step, cause):
    with pytest.raises(Refusal, match=cause):
        prepare(read(SMALL), steps=[step])


def test_the_deepest_formula_is_computed():
    assert new(read(SMALL), "abs(" * 80 + "a" + ")" * 80).values[3] == 2


def test_the_work_and_the_size_are_bounded(monkeypatch):
    table = table_of({"a": np.arange(100_000.0), "b": 1.0})
    with pytest.raises(Refusal, match="too much work for a table of 100,000 rows"):
        new(table, f"row_sum({'rank(a),' * 790})")
    with pytest.raises(Refusal, match="up to 200 steps"):
        prepare(table, steps=[f"x{k} = a" for k in range(201)])
    monkeypatch.setenv("SMOOTHLAB_MAX_CELLS", "250000")
    for step in ("c = a", "long(a, b)"):
        with pytest.raises(Refusal, match="limit of 250,000 cells"):
            prepare(table, steps=[step])


def test_wide_is_the_reshape_of_r_and_long_undoes_it():
    chicks = load("chick_weight")
    wide = prepare(chicks, steps=["wide(weight, names=Time, id=Chick)"])
    weights = [name for name in wide.every if name.startswith("weight_")]
    assert {*wide.every} - {*weights} == {"Chick", "Diet"} and wide.first_variables() == weights
    assert_allclose(wide.matrix(weights)[[0, 7, 17, 43, 49]], np.array(R["wide"], dtype=float))

    labels = ", ".join(spelled_text(name.removeprefix("weight_")) for name in weights)
    step = f'long({", ".join(weights)}, names="Time", values="weight", labels=[{labels}])'
    back = prepare(wide, steps=[step], where=["weight !="])
    pd.testing.assert_frame_equal(back.frame()[list(chicks.every)], chicks.frame())
    assert (back.all_rows, back.rows) == (600, 578)


def test_long_stacks_several_sets_as_r_does():
    step = 'long([A1, A2], [C1, C2], values=["A", "C"], id="person")'
    long = prepare(load("bfi"), steps=[step])
    assert_allclose(long.matrix(["person", "A", "C"])[[0, 1, 2, 3, 5598, 5599]], R["long"])


def test_stacked_groups_keep_their_order_although_a_column_lacks_one():
    steps = [f'{name}2 = bins({name}, 2, 3, labels=["low", "middle", "high"])' for name in "abc"]
    table = table_of({"a": [1, 3], "b": [2, 3], "c": [1, 2]})
    stacked = prepare(table, steps=[*steps, "long(a2, b2, c2)"]).every["value"]
    assert stacked.groups.labels == ("low", "middle", "high")
    assert words(stacked) == ["low", "middle", "low", "high", "high", "middle"]

    orders = {name: pd.Categorical([*name], [*name], True) for name in ("xy", "yx")}
    opposed = table_of({"n": [1, 2], **orders})
    assert words(prepare(opposed, steps=["long(xy, yx)"]).every["value"]) == [*"xyyx"]


def test_added_columns_keep_their_type_and_fit_the_rows():
    table = table_of({"x": [1, 2, 3]})
    given = {"n": [1.5, None], "g": pd.Categorical(["low", "high"], ["low", "high"])}
    added = add_columns(table, given, [True, False, True])
    assert_array_equal(added.column("n").values, [1.5, NAN, NAN])
    assert words(added.every["g"]) == ["low", None, "high"]
    assert added.groups("g").labels == ("low", "high")
    for used in ([True, True], [1, 0, 1]):
        with pytest.raises(Refusal, match="a true or false value for each of 3 rows"):
            add_columns(table, given, used)
    with pytest.raises(Refusal, match="A row’s number must be"):
        prepare(table, without=[10**30])


def test_wide_refuses_two_rows_for_a_cell_and_names_what_it_drops():
    table = table_of({"who": [*"aabb"], "t": [1, 2, 1, 1], "y": [1.5, 2, 3, 4], "z": [5, 6, 7, 8]})
    with pytest.raises(Refusal, match="Rows 3 and 4 have the same “who” and “t”"):
        prepare(table, steps=["wide(y, names=t, id=who)"])
    wide = prepare(table, steps=["without: 4", "wide(y, names=t, id=who)"])
    assert_allclose(wide.matrix(["y_1", "y_2"]), [[1.5, 2], [3, NAN]])
    assert wide.remarks[-1].endswith("were dropped: “z”.")


def test_each_step_works_on_the_table_that_the_one_before_it_left():
    air = load("airquality")
    steps = ["where: Month > 6", "only: 60-140", "log: Ozone", "z = standardise(`log(Ozone)`)"]
    steps += ["size = exp(z)", "without: 100"]
    ready = prepare(air, blank=["Ozone > 120"], steps=steps, where=["z > 0"], log=["size"])
    frame = air.frame().iloc[59:140].query("Month > 6")
    logs = np.log(frame.Ozone.where(frame.Ozone <= 120))
    z = ((logs - logs.mean()) / logs.std()).drop(99).loc[lambda z: z > 0]
    assert_allclose(ready.column("log(size)").values, z)
    assert RowSet(ready.row_numbers(np.arange(ready.rows))) == RowSet(z.index + 1)
    assert (ready.all_rows, ready.rows_left_out) == (153, 1)


@pytest.mark.parametrize("name", ["penguins", "mcycle", "chick_weight"])
def test_new_columns_change_no_default_choice(name):
    table = Source("f", load(name).frame()).table(Reading())
    x, y = table.first_x(), table.first_y()
    steps = [f"time = rank({x})", f"y = {y} / 3", f"subject = equal_bins({x}, 9)"]
    steps += [f'arm = rows("{RowSet(range(1, 130, 2))}")']

    def choices(each):
        sets = each.first_sets(), each.first_design()[0], each.first_predictors(y)
        single = each.first_x(), each.first_y(), each.first_single(), roles.first_x(each)
        return sets, single, roles.first_group(each, x, y), possible_subjects(each, [x], [x, y])

    assert choices(prepare(table, steps=steps)) == choices(table)
