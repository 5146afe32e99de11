import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from smoothlab.datasets import read_csv, reading
from smoothlab.engine import Refusal

CLEAN = "day,dose,note\n2024-01-31,1.5,a\n2024-02-01,,b\n,-2e3,c\n"


def read(text):
    return read_csv(text.encode(), "f.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",,", ",NA,").replace("1.5", '"1.5"'),
        CLEAN.replace("01-31", "01-31T02:00:00+02:00").replace("02-01", "02-01 00:00"),
    ],
)
def test_plain_csv_in_its_usual_spellings(text):
    table = read(text)
    assert list(table.columns) == ["day", "dose"] and table.notices == ()
    assert_array_equal(table.column("day").values, [19753, 19754, np.nan])
    assert_array_equal(table.column("dose").values, [1.5, np.nan, -2000])
    assert (table.column("day").is_date, table.column("dose").is_date) == (True, False)


def test_numbers_keep_every_digit():
    values = np.random.default_rng(0).lognormal(0, 9, 2000)
    assert_array_equal(read("\n".join(["x", *map(str, values)])).column("x").values, values)


@pytest.mark.parametrize("cell", ["12 kg", '"1,5"', "03/04/2024", "2024-13-45"])
def test_a_cell_that_spoils_a_column_is_named(cell):
    usual = "2024-01-01" if cell.startswith("2024") else "1"
    table = read(f"a,b\n1,{usual}\n2,{usual}\n3,{cell}\n")
    [notice] = table.notices
    assert f"“{cell.strip(chr(34))}” in row 3" in notice.message
    with pytest.raises(Refusal, match="“b” is read as text"):
        table.column("b")


def test_numbers_as_names_are_taken_with_a_notice():
    table = read("country,1990,2000\nPeru,1,2\nChad,3,4\n")
    assert list(table.columns) == ["1990", "2000"]
    assert [notice.code for notice in table.notices] == ["numeric_names"]


def test_repeated_and_missing_names_are_told_apart():
    table = read('"",a,a,NA\n1,2,3,4\n')
    assert list(table.columns) == ["column 1", "a", "a (column 3)", "NA"]
    assert table.matrix(list(table.columns)).tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"a,b\n", "no rows"),
        (b"a;b\n1,5;2\n", "semicolons"),
        (b"a\tb\n1\t2\n", "tabs"),
        ("größe\n1\n".encode("cp1252"), "not UTF-8"),
        (b"1.5,2\n3,4\n", "holds values, not names"),
        (b"5.1,3.5,setosa\n4.9,3.0,setosa\n", "holds values, not names"),
        (b"a,b\n1,2,3\n4,5,6\n", "line 2 has 3 cells, but the first line has 2"),
        (b"a,b\n1,2\n3,4,5\n", "line 3 has 3 cells"),
        (b'a,b\n1,"2\n3,4\n', "never closed"),
        (b"a,b\nx,y\n", "no column of numbers"),
        (b"a,b\nx,1\ny,2\nTotal,3\n", "marked “Total”"),
    ],
)
def test_other_forms_are_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_csv(content, "f.csv")


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MOST_BYTES", 20, "larger than the limit"),
        ("MOST_ROWS", 2, "more than 2 rows"),
        ("MOST_COLUMNS", 2, "has 3 columns"),
        ("MOST_CELLS", 8, "more than 2 rows, the limit for 3 columns"),
    ],
)
def test_limits(monkeypatch, limit, value, cause):
    monkeypatch.setattr(reading, limit, value)
    with pytest.raises(Refusal, match=cause):
        read(CLEAN)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*',,,\n\n\n"; \r\0', "a", "1", "2.5", "NA", "2024-01-01", "True", "9" * 30]
        ),
        max_size=30,
    )
)
def test_any_text_gives_a_table_or_a_refusal(pieces):
    try:
        table = read("".join(pieces))
    except Refusal as refusal:
        assert "f.csv" in str(refusal)
    else:
        assert {len(column.values) for column in table.columns.values()} == {table.rows}


def test_columns_with_a_few_values_make_groups():
    lines = [
        "who,kind,dose,day",
        "a, z ,2,2024-03-01",
        "b,,0.5,2024-03-02",
        "c,y,2,2024-03-01",
        "d,z,,",
    ]
    table = read_csv("\n".join(lines).encode(), "f.csv")
    found = {name: (g.labels, g.codes.tolist()) for name, g in table.groupings.items()}
    assert found["kind"] == (("y", "z"), [1, -1, 0, 1])
    assert found["dose"] == (("0.5", "2"), [1, 0, 1, -1])
    assert found["day"][0] == ("2024-03-01", "2024-03-02")
    assert table.row_names == ("a", "b", "c", "d")


def test_a_lone_code_for_missing_is_pointed_out():
    [notice] = read("item,age,score\n1,20,3\n99,99,5\n5,64,-999\n3,81,4\n").notices
    assert (notice.code, notice.columns) == ("missing_code", ("item", "score"))


def test_a_triangle_of_correlations_without_its_diagonal_is_a_matrix():
    table = read(",a,b,c\na,,,\nb,0.5,,\nc,0.4,0.3,\n")
    assert table.is_matrix and list(table.columns) == ["a", "b", "c"]
