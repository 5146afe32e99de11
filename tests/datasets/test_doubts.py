"""What a file leaves open is asked, and what cannot be read is refused with the cause."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from smoothlab.datasets import Ambiguity, hints, read
from smoothlab.engine import Refusal

ROWS = "id,a\n" + "".join(f"r{k},{k * k % 7 + 2}\n" for k in range(1, 7))


@pytest.mark.parametrize(
    ("text", "seen", "option", "answers"),
    [
        (
            "a,b\n03/04/2024,1\n05/04/2024,2\n",
            "03/04/2024",
            "dates",
            {"day-first": [19816, 19818], "month-first": [19786, 19847]},
        ),
        (
            "a;b\n1,234;1\n5,678;2\n",
            "1,234",
            "decimal",
            {"point": [1234, 5678], "comma": [1.234, 5.678]},
        ),
        (
            "a;b\n1.234;1\n567;2\n",
            "1.234",
            "decimal",
            {"point": [1.234, 567], "comma": [1234, 567]},
        ),
        (
            ROWS + "Total,26\n",
            "Total",
            "totals",
            {"drop": [3, 6, 4, 4, 6, 3], "keep": [3, 6, 4, 4, 6, 3, 26]},
        ),
        (ROWS + ",26\n", "sums", "totals", {"drop": [3, 6, 4, 4, 6, 3]}),
        (
            "a,b\n1,1\n2,2\nbroken,3\n4,4\n",
            "“broken” in row 3 .line 4 of the file.",
            "words",
            {"blank": [1, 2, np.nan, 4]},
        ),
        (
            "a,b\n1,1\n2,2\n<0.5,3\n4,4\n",
            "“<0.5”",
            "censored",
            {
                "half": [1, 2, 0.25, 4],
                "limit": [1, 2, 0.5, 4],
                "zero": [1, 2, 0, 4],
                "blank": [1, 2, np.nan, 4],
            },
        ),
    ],
)
def test_each_answer_gives_its_reading(text, seen, option, answers):
    with pytest.raises(Ambiguity, match=f"{seen}.*Add the setting {option}=") as asked:
        read(text.encode()).column("a")
    assert answers.keys() <= asked.value.question.answers.keys()
    for answer, values in answers.items():
        assert_array_equal(read(text.encode(), **{option: answer}).column("a").values, values)


@pytest.mark.parametrize("text", ["1.5,2\n3,4\n", "1.5,3.5,setosa\n3,3.0,setosa\n", "1.5\n3\n"])
def test_a_file_without_names_asks(text):
    with pytest.raises(Ambiguity, match="values instead of column names. Add the setting header=0"):
        read(text.encode())
    assert read(text.encode(), header=0).column("column 1").values.tolist() == [1.5, 3]
    assert read(text.encode(), header=1).column("1.5").values.tolist() == [3]


def test_one_column_settles_the_convention_of_another():
    table = read(b"a;b;c;d\n1,234;0,5;03/04/2024;25/04/2024\n5,678;1,5;05/04/2024;26/04/2024\n")
    assert table.matrix(["a", "c"]).tolist() == [[1.234, 19816], [5.678, 19818]]


def test_a_doubt_about_one_column_leaves_the_others_usable():
    table = read(b"a,b\n03/04/2024,1\n05/04/2024,2\n")
    assert list(table.columns) == ["b"] and [q.columns for q in table.questions] == [("a",)]


def test_a_lone_code_for_missing_is_pointed_out():
    [hint] = hints(read(b"item,age,score\n1,20,3\n99,99,5\n5,64,-999\n3,81,4\n"))
    assert (hint.code, hint.values) == ("missing_code", ("item = 99", "score = -999"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells"),
        (b'a,b\n1,"2\n3,4\n', "never closed"),
        (b"a,b\nx,y\n", "no column of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", "is not a text file"),
        (b"PK\x03\x04 and no more", "may be damaged"),
        (b"PAR1\x15 and no more", "may be damaged"),
        (b"$FL2 and no more", "may be damaged"),
    ],
)
def test_a_refusal_names_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content, "f.csv")


def assert_table_or_refusal(content):
    try:
        table = read(content, "f.csv")
    except Refusal as refusal:
        assert "f.csv" in str(refusal) and str(refusal).endswith(".")
    else:
        assert table.rows and {len(c.is_blank) for c in table.every.values()} == {table.rows}
        assert all(str(hint).endswith(".") for hint in (*hints(table), *table.questions))


PIECES = [
    *',,,;;\t|\n\n\n\n" \r\0%-é#',
    *(
        "a",
        "b c",
        "1",
        "2.5",
        "1,234",
        "NA",
        "2024-01-01",
        "3/4/24",
        "Total",
        "kg",
        "sep=",
        "1e999",
    ),
    *("9" * 30, "inf", "$", "\ufeff", "99", "0000-00-00", "٣"),
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["utf-8", "utf-16", "cp1252"])
)
def test_any_text_gives_a_table_or_a_refusal(pieces, encoding):
    assert_table_or_refusal("".join(pieces).encode(encoding, errors="replace"))


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES[12:] + [""]), min_size=3, max_size=3), max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_grid_gives_a_table_or_a_refusal(rows, separator):
    assert_table_or_refusal("\n".join(map(separator.join, rows)).encode())


@pytest.mark.parametrize(
    "write", [pd.DataFrame.to_parquet, pd.DataFrame.to_excel, pd.DataFrame.to_stata]
)
def test_a_damaged_file_gives_a_table_or_a_refusal(write, clean):
    write(clean.rename(columns={"größe": "size"}), file := io.BytesIO())
    random = np.random.default_rng(0)
    for _ in range(40 if write is pd.DataFrame.to_parquet else 3):
        content = np.frombuffer(file.getvalue(), np.uint8).copy()
        content[random.integers(8, len(content), 4)] = random.integers(0, 256, 4)
        assert_table_or_refusal(content.tobytes())
    assert_table_or_refusal(file.getvalue()[:900])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n" + "".join(f"24-03-{day:02},1\n" for day in range(1, 21)), "dates=year-first"),
        ("a,b\n11,1\n12¹,2\n13,3\n", "“12¹” in row 2"),
        ("site,a,b\nA,<0.5,<0.1\nB,1,2\nC,3,4\nD,5,6\n", "“<0.5” in row 1"),
        ("id,a\nTotal,9\nx,4\ny,5\nz,0\n", "labelled “Total”"),
        ('a,note\n1,x\n2,"big one\n3,x\n4,y"\n5,x\n', "joins several rows into one cell"),
    ],
)
def test_what_would_be_misread_is_not_read_in_silence(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text.encode()).column("a")


def test_a_cell_may_have_several_lines():
    assert read(b'a,note\n1,"first,\nthen 2, or 3"\n2,x\n').rows == 2


def test_a_workbooks_own_numbers_do_not_settle_those_typed_as_text():
    pd.DataFrame({"a": ["1,250", "2,251"], "b": [0.5, 1.5]}).to_excel(
        file := io.BytesIO(), index=False
    )
    with pytest.raises(Ambiguity, match="decimal=comma"):
        read(file.getvalue()).column("a")


def test_without_names_a_first_row_with_blanks_is_data():
    assert read(b"1,,,\n2,3,4,5\n6,7,8,9\n", header=0).rows == 3


def days_in(cells, **options):
    text = "a,b\n" + "".join(f"{cell},1\n" for cell in cells.split())
    days = read(text.encode(), **options).frame()["a"]
    return " ".join(days.astype(str).where(days.notna(), "-"))


@pytest.mark.parametrize(
    ("cells", "order", "days"),
    [
        ("03.04.2024 03.05.2024", None, "2024-04-03 2024-05-03"),
        ("03.04.2024 03.05.2024", "month-first", "2024-03-04 2024-03-05"),
        ("03.04.2024 03.25.2024", None, "2024-03-04 2024-03-25"),
        ("03.04.2024 03.05.2024", "year-first", "2024-04-03 2024-05-03"),
        ("01.01.10 01.01.20", None, "2010-01-01 2020-01-01"),
        ("24.03.01 24.03.02", "year-first", "2024-03-01 2024-03-02"),
        ("24-03-01 11-07-28", "year-first", "2024-03-01 2011-07-28"),
        ("01/02/10 01/02/20", "month-first", "2010-01-02 2020-01-02"),
        ("15.01.1659 13.02.1700 16.05.2300", None, "1659-01-15 1700-02-13 2300-05-16"),
        ("09.2023 NA 12.2020", None, "2023-09-01 - 2020-12-01"),
    ],
)
def test_the_order_of_dates(cells, order, days):
    assert days_in(cells, dates=order) == days


def test_a_stray_word_does_not_hide_that_the_year_may_come_first():
    with pytest.raises(Ambiguity, match="dates=year-first"):
        read(b"a,b\n24-03-01,1\nlost,2\n24-03-19,3\n", words="blank").column("a")


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("03/25/68 03/26/75", ["two_digit_years"]),
        ("03/25/2068 03/26/1975", []),
        ("2068-03-25T10:00 2020-01-01", []),
        ("03/25/12 03/26/75", []),
        ("Jan-24 Feb-24", ["short_months"]),
        ("45292 45323", ["serial_dates"]),
        ("1.1 1.10 1.1 1.10", ["one_number"]),
        ("1.10 1.20 1.10 1.20", []),
    ],
)
def test_what_may_have_been_meant_otherwise_is_pointed_out(cells, codes):
    table = read(("month,b\n" + "".join(f"{cell},1\n" for cell in cells.split())).encode())
    assert [hint.code for hint in hints(table)] == codes


def test_bare_thousands_commas_are_not_taken_for_the_row_names_of_r():
    with pytest.raises(Refusal, match="row 2 has 3 cells"):
        read(b"town,people\nAyr,46,490\nEly,20,012\nRye,4,773\n")


def test_a_named_column_without_values_is_said_to_be_passed_over():
    assert read(b"a,sum,\n1,,\n2,,\n").remarks == ("Smoothlab skipped 1 empty column: “sum”.",)


def test_a_short_row_between_spaces_is_refused_wherever_it_stands():
    rows = [f"{k}  {k % 7}  {k * k}" for k in range(500)]
    for place in (2, 400):
        text = "\n".join(["a  b  c", *rows[:place], "4     999", *rows[place:]])
        with pytest.raises(Refusal, match=f"row {place + 2} has 2 of 3 cells"):
            read(text.encode())


def test_a_frames_decimals_are_numbers_whatever_its_text_suggests():
    frame = pd.DataFrame({"a": [Decimal("1.234"), None, Decimal("2.5")], "b": ["1,5", "2,25", "3"]})
    assert_array_equal(read(frame).column("a").values, [1.234, np.nan, 2.5])
