import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from smoothlab.datasets import Condition, load, prepare, read
from smoothlab.engine import Refusal


def test_the_steps_give_what_pandas_does():
    table = load("penguins")
    steps = {"blank": ["bill_depth_mm > 21"], "where": ["species != Gentoo", "body_mass_g >= 3500"]}
    ready = prepare(table, **steps, without=[1, 2], log=["body_mass_g"])
    frame = table.frame().drop([0, 1]).query("species != 'Gentoo' and body_mass_g >= 3500")
    assert_array_equal(ready.row_numbers(np.arange(ready.rows)), frame.index + 1)
    assert_allclose(ready.column("log(body_mass_g)").values, np.log(frame["body_mass_g"]))
    depth = frame["bill_depth_mm"]
    assert_array_equal(ready.column("bill_depth_mm").values, depth.mask(depth > 21))
    assert ready.groups("species").labels == ("Adelie", "Chinstrap")


def test_a_column_with_zeros_says_that_one_was_added():
    assert_allclose(
        prepare(read(b"n\n0\n3\n"), log=["n"]).column("log(1 + n)").values, np.log([1, 4])
    )


def test_types():
    table = read(b"code,when,size\n10,45382,3\n2,45383,small\n10,45384,big\n")
    ready = prepare(table, as_text=["code"], as_date=["when"], as_number=["size"])
    assert ready.groups("code").labels == ("2", "10")
    assert ready.frame()["when"][0] == pd.Timestamp("2024-03-31")
    assert_array_equal(ready.column("size").values, [3, np.nan, np.nan])


def test_a_filter_on_dates_and_on_blanks():
    table = load("co2_weekly")
    day, value = table.columns
    ready = prepare(table, where=[f"{day} < 1960-01-01", f"{value} !="])
    frame = table.frame().dropna()
    assert ready.rows == (frame[day] < "1960").sum()


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", 'say "a" != b', "50% & up", "身長"])
def test_a_condition_keeps_any_name(name):
    assert Condition.of(str(Condition(name, "<=", "=3"))) == (name, "<=", "=3")


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ({"where": ["year > 3000"]}, "no row where “year” > 3000"),
        (
            {"where": ["species = adelie"]},
            "does not contain the value “adelie”. Its values are “Adelie”",
        ),
        ({"where": ["body_mass_g > heavy"]}, "must be a number like 1234.5"),
        ({"where": ["mass"]}, "is not a condition"),
        ({"without": [345]}, "no row 345"),
        ({"log": ["species"]}, "no logarithm"),
        ({"as_number": ["island"]}, "contains no numbers"),
        ({"blank": ["nope = 1"]}, "no column “nope”"),
    ],
)
def test_a_step_that_cannot_be_taken_says_why(steps, cause):
    with pytest.raises(Refusal, match=cause):
        prepare(load("penguins"), **steps)


def test_keys_come_back_as_they_were_written():
    table = read(b"zip,id\n01230,1234567890123456781\n1230,1234567890123456782\n")
    frame = prepare(table, as_text=["zip", "id"]).frame()
    assert frame["zip"].tolist() == ["01230", "1230"] and frame["id"].nunique() == 2
    ids = read(pd.DataFrame({"id": [2**60 + 1, 2**60 + 2]}))
    assert prepare(ids, as_text=["id"]).groups("id").labels == (str(2**60 + 1), str(2**60 + 2))


def test_codes_that_are_one_number_stay_apart_as_text():
    table = read(b"item\n1.1\n1.10\n1.2\n1.10\n")
    assert table.column("item").for_export().tolist() == [1.1, 1.1, 1.2, 1.1]
    ready = prepare(table, as_text=["item"], where=["item != 1.1"])
    assert ready.frame()["item"].tolist() == ["1.10", "1.2", "1.10"]


def test_months_as_excel_shows_them_can_be_declared_dates():
    ready = prepare(read(b"month,n\nDec-99,1\nJan-00,2\n"), as_date=["month"])
    assert ready.frame()["month"].tolist() == [pd.Timestamp("1999-12"), pd.Timestamp("2000-01")]


def test_a_condition_may_hold_any_number_of_spaces():
    spaces = " " * 100_000
    assert Condition.of(f"{spaces}a b{spaces}>{spaces}1") == ("a b", ">", "1")
    with pytest.raises(Refusal, match="is not a condition"):
        Condition.of(spaces)


def test_years_become_their_first_days():
    days = prepare(load("penguins"), as_date=["year"]).column("year").for_pandas()
    assert_array_equal(np.unique(days), pd.to_datetime(["2007", "2008", "2009"]))


@pytest.mark.parametrize(
    ("condition", "rows", "said"),
    [
        ("Preis >= 1.000", 2, "≥ 1000."),
        ("Preis >= 1.5", 3, "≥ 1.5."),
        ("Preis >= 1.0000", 3, "≥ 1."),
        ("Preis < 1,500", 1, "< 1.5."),
        ("Tag >= 01.02.2024", 3, "≥ 2024-02-01."),
    ],
)
def test_a_condition_is_read_as_its_file_is(condition, rows, said):
    text = "Tag;Preis\n15.01.2024;0,5\n01.02.2024;999,5\n02.02.2024;1.000\n03.03.2024;2.500,5\n"
    ready = prepare(read(text.encode()), where=[condition])
    assert ready.rows == rows and ready.remarks[-1].endswith(said)


def test_a_filter_keeps_several_groups():
    table = load("penguins")
    ready = prepare(table, where=["species = Adelie|Gentoo", "year != 2007|2008"])
    assert ready.rows == len(table.frame().query("species != 'Chinstrap' and year == 2009"))
    assert "“species” = Adelie or Gentoo" in ready.remarks[-1]
    assert prepare(read(b"g,x\na|b,1\na,2\nb,3\n"), where=["g = a|b"]).rows == 1


@pytest.mark.parametrize(
    ("code", "blanks"), [("q1|q2 = 98|99", [0, 0, 1, 2]), ("* = 99", [0, 1, 1, 1])]
)
def test_a_missing_code_holds_for_several_columns(code, blanks):
    ready = prepare(read(b"who,age,q1,q2\na,99,1,99\nb,30,99,98\nc,41,2,3\n"), blank=[code])
    assert ready.frame().isna().sum().tolist() == blanks
    assert ready.remarks[-1].endswith("(3 cells).")


@pytest.mark.parametrize("code", ["x=", "x = ", "x!=", "*="])
def test_a_missing_code_needs_a_value(code):
    with pytest.raises(Refusal, match="has no value after its sign"):
        prepare(read(b"x,y\n1,2\n,3\n4,5\n"), blank=[code])
