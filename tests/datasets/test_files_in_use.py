"""Files as instruments, survey tools, agencies and other programs write them."""

import io
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from smoothlab.datasets import Ambiguity, Reading, Source, hints, prepare, read
from smoothlab.engine import Refusal

INPUTS = Path(__file__).parents[1] / "inputs"
BODY = "".join(f"P{k};{k},5;{k * k % 7 + 2}\n" for k in range(1, 9))


def question_on(data, **options):
    with pytest.raises(Ambiguity) as asked:
        read(data, **options)
    return asked.value.question


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def column_of(*cells, **options):
    return read(
        "".join(f"{cell}\t1\n" for cell in ("a", *cells)).replace("1\n", "b\n", 1).encode(),
        **options,
    )


# The row of names


def test_a_comment_with_too_few_words_is_not_taken_for_the_names():
    question = question_on(INPUTS / "wrapped_names.txt")
    assert question.option == "header" and "0" in question.answers
    assert question.lines[7][:3] == ["2001", "1", "2001.0417"]
    table = read(INPUTS / "wrapped_names.txt", header=0)
    assert_array_equal(table.matrix(list(table.every)), np.loadtxt(INPUTS / "wrapped_names.txt"))


@pytest.mark.parametrize(
    "comment", ["# measured in Berlin", "# time level", "# one two three four"]
)
def test_other_comments_are_not_taken_for_the_names(comment):
    assert question_on(f"{comment}\n1 2 3\n4 5 7\n5 1 2\n".encode()).option == "header"


@pytest.mark.parametrize("separator", " ,\t")
def test_the_names_that_numpy_writes(separator):
    header = "Made by the lab\n" + separator.join("xyz")
    np.savetxt(file := io.BytesIO(), np.eye(3), delimiter=separator, header=header)
    assert_array_equal(read(file.getvalue()).matrix(["x", "y", "z"]), np.eye(3))


def test_a_loggers_names_lie_between_its_details_and_its_units():
    table = read(INPUTS / "logger.dat")
    assert list(table.columns) == ["TIMESTAMP", "RECORD", "BattV_Min", "RH", "AirTC_Avg"]
    assert len(table.frame().dropna()) == 93 and table.rows == 96
    assert table.column("AirTC_Avg").label == "AirTC_Avg (Deg C)"


def test_names_and_units_may_both_be_comments():
    table = read(INPUTS / "buoy.txt")
    assert list(table.columns)[:2] == ["YY", "MM"] and table.column("WSPD").unit == "m/s"
    assert_array_equal(table.column("WSPD").values, np.loadtxt(INPUTS / "buoy.txt")[:, 6])


def test_a_title_as_wide_as_the_table_is_asked_about():
    question = question_on(INPUTS / "full_width_title.csv")
    assert list(question.answers) == ["1", "2"] and "header=2 (the names are “Probe" in str(
        question
    )
    table = read(INPUTS / "full_width_title.csv", header=2)
    assert list(table.every) == ["Probe", "Dosis", "Größe"] and table.rows == 39


@pytest.mark.parametrize(
    "top",
    ["A;B;C\nsample id;dose in mg;size", "Trial;Lab;March\nid;t;y", "Trial;Lab;March\n;dose;size"],
)
def test_two_rows_that_could_both_be_names_are_asked_about(top):
    assert list(question_on(f"{top}\n{BODY}".encode()).answers) == ["1", "2"]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Study 7\ndays,mass", ["days", "mass"]),
        ("x,y\n-----,-----", ["x", "y"]),
        (",y\n0,lost", ["column 1", "y"]),
        ("x,y\nyears,cm", ["x", "y"]),
    ],
)
def test_a_narrow_table_whose_names_are_clear(top, names):
    assert list(read(f"{top}\n1,2\n2,5\n3,4\n4,1\n".encode()).every) == names


@pytest.mark.parametrize("end", [b"\n", b"\r\r\n"])
def test_the_wording_of_a_survey_describes_its_columns(end):
    table = read(end.join((INPUTS / "survey_in_words.csv").read_bytes().splitlines()))
    assert table.rows == 120 and table.column("Q2_1").about.endswith("good at task 1")


def test_a_first_observation_of_words_is_data():
    with pytest.raises(Ambiguity, match="“n.b.” in row 1 .*“n.b.” and “n.n.”"):
        read(INPUTS / "first_row_words.csv").column("Dosis")
    table = read(INPUTS / "first_row_words.csv", words="blank")
    assert table.rows == 40 and table.row_names(np.arange(1)) == ["P0"]
    assert table.column("Dosis").unit == ""


def test_one_column_is_not_split_at_its_decimal_comma():
    assert read(INPUTS / "one_column_comma.csv").column("Größe, cm").values[0] == 171.6
    text = b"Height, standing\n171,6\n157,7\n"
    assert list(question_on(text).answers) == ["none", "comma"]
    assert read(text, separator="none").column("Height, standing").values[1] == 157.7
    assert question_on(b"x, y\n1,2\n3,4\n").option == "separator"
    assert list(read(b"age,kg\n23,70\n31,82\n").columns) == ["age", "kg"]


@pytest.mark.parametrize(
    ("top", "label"), [("latitude,longitude\n52.5,13.4\n", ""), ("Rows,30\nGain,4\n", "P")]
)
def test_a_table_that_starts_after_an_empty_row_is_offered(top, label):
    rows = "".join(f"{label}{k},{k}.5\n" for k in range(1, 9))
    text = f"{top}\nid,dose\n{rows}".encode()
    assert "4" in question_on(text).answers
    assert read(text, header=4).column("dose").values.tolist() == [*np.arange(1.5, 9)]


@pytest.mark.parametrize("first", ["<0.5,<0.1", "1.5 e,2.5 p", "09:30:00,10:15:00"])
def test_no_kind_of_value_is_taken_for_a_name(first):
    rest = "10:30:00,11:00:00\n" if ":" in first else "1.5,2\n"
    assert "0" in question_on(f"{first}\n{rest * 3}".encode()).answers


@pytest.mark.parametrize("names", ["Time (s)   Temp (C)", "id   Body mass"])
def test_names_with_spaces_do_not_land_on_the_wrong_columns(names):
    with pytest.raises(Refusal, match="put it in quotation marks"):
        read(f"{names}\n1   2.5\n2   4.5\n3   3.5\n".encode())


def test_too_few_units_between_spaces_do_not_land_on_the_wrong_columns():
    table = read(
        b"yyyy  mm  tmax  rain\n          degC    mm\n1853  1  8.4  62\n1853  2  3.2  29\n"
    )
    assert table.rows == 2 and table.column("yyyy").unit == table.column("mm").unit == ""


def test_bare_decimal_commas_are_not_taken_for_the_row_names_of_r():
    with pytest.raises(Refusal, match="row 2 has 3 cells"):
        read(b"id,weight\n1,72,5\n2,80,25\n3,64,0\n")
    table = read(b'"Q1","Q2"\n"1",3,5\n"2",4,2\n"3",1,1\n')
    assert table.column("Q2").values.tolist() == [5, 2, 1]


def test_the_numbered_rows_of_r_and_pandas():
    rows = "".join(f'"{k}" {20 * k} {k}.5\n' for k in range(1, 20))
    assert read(f'"a" "b"\n{rows}'.encode()).column("a").values[-1] == 380
    assert list(read(b",q,r\n0,x,y\n1,y,y\n2,x,x\n").texts) == ["q", "r"]


@pytest.mark.parametrize("end", [b"\x1a", bytes(50)])
def test_what_old_programs_leave_at_the_end(end):
    assert read(b"a,b\n1,2\n3,5\n" + end).column("a").values.tolist() == [1, 3]


def test_a_name_keeps_its_number_sign():
    assert list(read(INPUTS / "hash_in_name.csv").columns) == ["# of kids", "age", "income"]


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("# kids,age", "# kids"),
        ("#kids,age", "#kids"),
        ("# Survey 7\n# of kids,age", "# of kids"),
        ("#x age", "x"),
        ("#,age", "#"),
        ("Survey 7\n# of kids,age", "# of kids"),
        ("# of kids,age\n(n),(years)", "# of kids"),
        ('"# of kids" age', "# of kids"),
        ("# kids age", "kids"),
        ("# Survey 7\n# kids,age", "kids"),
    ],
)
def test_a_number_sign_is_removed_only_where_it_marks_a_comment(top, name):
    body = "1,30\n0,25\n3,41\n".replace(",", "," if "," in top else " ")
    assert list(read(f"{top}\n{body}".encode()).columns) == [name, "age"]


def test_rows_of_any_length_keep_their_order_and_their_cells():
    rows = [
        'Trial,by,"A\nB",in,March',
        "a,b,c",
        "1,2,x",
        "3",
        "",
        '4,5, "y, z"',
        '6,7,"u\nv",',
        "8,9",
    ]
    table = read("\n".join(rows).encode(), header=2)
    assert_array_equal(table.matrix(["a", "b"]).T, [[1, 3, 4, 6, 8], [2, np.nan, 5, 7, 9]])
    assert list(table.texts["c"].cells.dropna()) == ["x", "y, z", "u\nv"]


# Cells


def test_a_region_may_be_called_na():
    table = read(INPUTS / "region_na.xlsx")
    assert "NA" in table.groups("group").labels and not table.texts["group"].is_blank.any()
    assert "NA" not in read(INPUTS / "region_na.xlsx", na="blank").groups("group").labels


@pytest.mark.parametrize(
    ("text", "is_word", "is_pointed_out"),
    [
        (b"g,x\nEU,1\nNA,2\nAPAC,3\n", True, True),
        (b"g,x\nmale,1\nNA,2\nfemale,3\n", False, True),
        (b"g,x\nEU,1\nNA,NA\nAPAC,3\n", False, False),
    ],
)
def test_na_in_a_text_file(text, is_word, is_pointed_out):
    table = read(text)
    assert ("NA" in table.groups("g").labels) == is_word
    assert ("na" in [hint.code for hint in hints(table)]) == is_pointed_out
    assert "NA" in read(text, na="word").groups("g").labels


@pytest.mark.parametrize("options", [{}, {"words": "blank"}])
def test_flagged_numbers_are_numbers(options):
    table = read(INPUTS / "flagged_values.tsv", **options)
    assert len(table.frame().dropna()) == 30 and table.column("2021").values[0] == 55.1
    assert "number was ignored in 19 cells" in " ".join(table.remarks)


def test_flagged_numbers_can_be_stray_words():
    assert (
        len(read(INPUTS / "flagged_values.tsv", flags="words", words="blank").frame().dropna())
        == 18
    )


@pytest.mark.parametrize(
    "cells",
    [("1", "2", "3", "5 k"), ("5 s", "6 s", "7 s", "2 min"), ("5 ns", "3 ns", "4 ns", "2 ms")],
)
def test_a_unit_or_a_multiplier_is_not_a_flag(cells):
    assert "a" not in column_of(*cells).columns


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        ((170, "1.8 m", 165, 172), "1.8 m"),
        (("1.5 M", 900_000, "2.5 M"), "900000"),
        ((0.9, "5%", 0.8), "5%"),
    ],
)
def test_a_cell_on_another_scale_is_asked_about(cells, odd):
    for table in (column_of(*cells), read(workbook(Data=[["a"], *zip(cells)]))):
        with pytest.raises(Ambiguity, match=f"“{odd}” in row 2"):
            table.column("a")


def test_a_unit_may_be_written_in_only_some_cells():
    assert column_of("72 kg", 80, 64).column("a").values.tolist() == [72, 80, 64]


def test_a_question_quotes_every_kind_of_cell_that_its_answer_erases():
    [question] = read(b"a,b\n1,2\nlost,3\n2,4 or 5\n3,6\n").questions
    assert "There are 2 such cells: “lost” and “4 or 5”" in question.message


def test_censored_values():
    cells = ("<0,5", "1,5", "< 1", "<0,5", ">100")
    assert column_of(*cells, censored="half").column("a").values.tolist() == [
        0.25,
        1.5,
        0.5,
        0.25,
        100,
    ]
    table = column_of(*cells, words="blank")
    assert table.column("a").is_blank.sum() == 4 and [h.code for h in hints(table)] == ["censored"]


@pytest.mark.parametrize("word", ["nd", "n.d.", "ND", "<LOD", "Not detected"])
def test_a_value_that_was_not_detected_is_censored(word):
    cells = (word, "1.5", word, "0.4", word, "NA")
    with pytest.raises(Ambiguity, match="censored=half"):
        column_of(*cells).column("a")
    for answer, low in {"half": 0.2, "limit": 0.4, "zero": 0, "blank": np.nan}.items():
        table = column_of(*cells, censored=answer)
        assert_array_equal(table.column("a").values, [low, 1.5, low, 0.4, low, np.nan])
        assert ("smallest" in " ".join(table.remarks)) == (answer in ("half", "limit"))
    assert [hint.code for hint in hints(column_of(*cells, words="blank"))] == ["censored"]


def test_the_row_in_a_question_is_the_row_in_without():
    table = read(f"Title\n\nid;x;y\n{BODY}\nP9;3,5;lost\n".encode())
    assert "“lost” in row 9 (line 13 of the file)" in table.questions[0].message
    assert "lost" not in prepare(table, without=[9]).texts["y"].cells


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (("09:30:00", "23:59:24", "36:15:00", "-0:30:00"), [9.5, 23.99, 36.25, -0.5], "hours"),
        (("9:30 AM", "12:15 am", "1:45 PM"), [9.5, 0.25, 13.75], "hours"),
        (("0 days 01:30:00", "2 days 00:00:00"), [1.5, 48], "hours"),
        (("1:30", "75:15"), [1.5, 75.25], "hours or minutes"),
        (("1:30.6", "2:00.0"), [1.51, 2], "minutes"),
    ],
)
def test_durations_and_times_of_day_are_numbers(cells, values, unit):
    column = column_of(*cells).column("a")
    assert_allclose(column.values, values)
    assert column.unit == unit


def test_times_of_two_and_of_three_parts_are_asked_about():
    with pytest.raises(Ambiguity, match="times=hours .* or times=minutes"):
        column_of("45:00", "1:30:00").column("a")
    table = column_of("45:00", "1:30:00", times="minutes")
    assert table.column("a").values.tolist() == [0.75, 1.5]
    assert prepare(table, where=["a > 1:00:00"]).rows == 1
    assert list(column_of("1:10", "1:20", "1:40").texts) == ["a"]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("3rd March 2024", "2024-03-03"),
        ("August 1st, 2024 1:30 pm", "2024-08-01 13:30"),
        ("26MAR2020:10:20:30", "2020-03-26 10:20:30"),
        ("2024-03-31T10:00:00.5-05:30", "2024-03-31 15:30:00.5"),
        ("2024-03-31 10:00+02", "2024-03-31 08:00"),
        ("2024/03/31 1:15:02 PM GMT+1", "2024-03-31 12:15:02"),
        ("3/31/2024 1:15 p.m.", "2024-03-31 13:15"),
        ("31.03.2024 24:00", "2024-04-01"),
        ("2024年3月31日", "2024-03-31"),
        ("2020-Q3", "2020-07-01"),
        ("2020M03", "2020-03-01"),
        ("9999-12-31", "9999-12-31"),
    ],
)
def test_dates(cell, moment):
    assert column_of(cell).frame()["a"][0] == pd.Timestamp(moment)


def test_a_day_that_no_calendar_has_is_asked_about():
    with pytest.raises(Ambiguity, match="“2023-02-29”"):
        column_of("2023-02-27", "2023-02-28", "2023-02-29").column("a")


# Rows of totals


@pytest.mark.parametrize(("name", "rows"), [("doubling_doses.csv", 12), ("last_row_max.csv", 8)])
def test_a_last_row_that_only_resembles_a_total_is_data(name, rows):
    assert read(INPUTS / name).rows == rows


def test_a_row_of_maxima_is_asked_about():
    assert question_on(f"id;x;y\n{BODY}Max;8,5;6\n".encode()).option == "totals"


@pytest.mark.parametrize(
    "end",
    ["Mean;5;3,9\nSD;2,4;1,4\nN;8;8", "Average;5;3,9\nStDev;2,4;1,4\nCV;0,5;0,4", ";5;3,875"],
)
def test_other_summaries_are_asked_about(end):
    text = f"id;x;y\n{BODY}{end}\n".encode()
    assert question_on(text).option == "totals" and read(text, totals="drop").rows == 8


def test_a_centre_point_is_not_taken_for_a_row_of_means():
    assert read(b"a,b\n1,10\n1,30\n2,10\n2,30\n1.5,20\n").rows == 5


# Typed files


def test_a_workbooks_cells_keep_their_types():
    rows = [
        ["x", "day", "clock", "lap"],
        [1.234, datetime(2024, 3, 4, 12), time(9, 30), timedelta(hours=36)],
        ["2,5", "25/03/2024", "10:15:00", timedelta(minutes=30)],
        [5.678, date(2024, 3, 6), time(11), timedelta(hours=2)],
    ]
    table = read(workbook(Data=rows), decimal="comma")
    expected = [[1.234, 19786.5, 9.5, 36], [2.5, 19807, 10.25, 0.5], [5.678, 19788, 11, 2]]
    assert_allclose(table.matrix(rows[0]), expected, rtol=1e-12)


def test_a_codebook_is_passed_over_for_the_responses():
    table = read(INPUTS / "codebook_first.xlsx")
    assert (table.reading.sheet, table.rows) == ("Responses", 400)
    assert "sheet=Codebook" in str(table.notices[0])


@pytest.mark.parametrize("first", [[["a", "b"], ["x", "y"]], [[1, 2], [3, 5], [4, 1]], []])
def test_the_other_sheets_are_offered_when_one_gives_no_table(first):
    source = Source("f", workbook(First=first, Second=[["a"], [1], [2], [4]]))
    with pytest.raises(Ambiguity, match="sheet=Second"):
        source.table(Reading(sheet="First"))
    assert source.sheets == ["First", "Second"]


@pytest.mark.parametrize(
    ("form", "stored", "moment"),
    [
        ("%td", 22000, "2020-03-26"),
        ("%tdDD/NN/CCYY", 22000, "2020-03-26"),
        ("%dM_d,_CY", 22000, "2020-03-26"),
        ("%tcDDmonCCYY_HH:MM", 22000.5 * 86_400_000, "2020-03-26 12:00"),
        ("%tw", 60 * 52 + 2, "2020-01-15"),
        ("%tm", 722, "2020-03-01"),
        ("%tq", -1, "1959-10-01"),
        ("%th", 121, "2020-07-01"),
        *(
            (form, (date(2020, 4, 1) - date(1582, 10, 14)).days * 86_400, "2020-04-01")
            for form in ("MOYR8", "QYR8", "EDATE10", "DATETIME20")
        ),
    ],
)
def test_the_dates_of_stata_and_spss(form, stored, moment, tmp_path):
    write = pyreadstat.write_dta if form[0] == "%" else pyreadstat.write_sav
    write(pd.DataFrame({"t": [stored, np.nan]}), tmp_path / "f", variable_format={"t": form})
    days = prepare(read(tmp_path / "f"), as_date=["t"]).frame()["t"]
    assert days[0] == pd.Timestamp(moment) and pd.isna(days[1])


def test_the_durations_of_spss_go_past_a_day(tmp_path):
    frame = pd.DataFrame({"t": [1800.0, 30 * 3600]})
    pyreadstat.write_sav(frame, tmp_path / "f", variable_format={"t": "TIME8"})
    assert read(tmp_path / "f").column("t").values.tolist() == [0.5, 30]


def test_a_bad_byte_costs_an_spss_file_only_one_letter(tmp_path):
    frame = pd.DataFrame({"größe": [1.0, 2], "ort": ["Köln", "Bonn"]})
    pyreadstat.write_sav(frame, tmp_path / "f", column_labels=["Größe XYZ", "Ort"])
    table = read((tmp_path / "f").read_bytes().replace(b"XYZ", b"X\xffZ"))
    assert table.column("größe").about == "Größe X\ufffdZ"
    assert list(table.texts["ort"].cells) == ["Köln", "Bonn"]


def test_a_far_date_in_an_old_parquet_file():
    cells = pa.array([datetime(9999, 12, 31), datetime(2020, 1, 1)], pa.timestamp("us"))
    pq.write_table(
        pa.table({"t": cells}), file := io.BytesIO(), use_deprecated_int96_timestamps=True
    )
    assert read(file.getvalue()).frame()["t"].tolist() == cells.to_pylist()


@pytest.mark.parametrize("saved", [pd.DataFrame.copy, pd.DataFrame.to_parquet])
def test_ordered_categories_keep_their_order(saved):
    dose = pd.Categorical(["mid", "high", None, "low"], ["low", "mid", "high"], ordered=True)
    table = read(saved(pd.DataFrame({"dose": dose, "y": [1, 2, 3, 5]})))
    assert table.groups("dose").labels == ("low", "mid", "high")
    assert_array_equal(prepare(table, as_number=["dose"]).column("dose").values, [2, 3, np.nan, 1])


# Encodings, and files that are no tables


@pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("encoding", [None, "utf-16"])
def test_utf_16_without_a_byte_order_mark(order, encoding, clean, assert_clean):
    assert_clean(read(clean.to_csv(index=False).encode(order), encoding=encoding))


def test_a_pdf_is_refused_in_one_plain_sentence():
    content = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\nstream\n" + np.random.default_rng(0).bytes(
        5000
    )
    with pytest.raises(
        Refusal, match="^“f” is a PDF, so Smoothlab cannot read it as a table. [ -~]{1,80}$"
    ):
        read(content, "f")


def test_too_many_columns_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr("smoothlab.datasets.files.grid.find_layout", None)
    names = ",".join(f"c{j}" for j in range(20_001))
    with pytest.raises(Refusal, match="limit of 20,000 columns"):
        read((names + ("\n" + ",".join("1" * 20_001)) * 3).encode())
