"""A table as people and programs really save it reads the same as the clean file."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_array_equal

from smoothlab.datasets import read
from smoothlab.engine import Refusal


def text_of(frame, sep=",", **options):
    return frame.to_csv(sep=sep, **{"index": False, "lineterminator": "\n"} | options)


def spelled(frame, name, spell, sep=","):
    return text_of(frame.assign(**{name: frame[name].map(spell, na_action="ignore")}), sep)


def european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def under_names(text, line):
    return text.replace("\n", f"\n{line}\n", 1)


TEXTS = {
    "clean": text_of,
    "tabs": lambda f: text_of(f, "\t"),
    "bars": lambda f: text_of(f, "|"),
    "spaces": lambda f: text_of(f, " ", na_rep="NA"),
    "semicolons": lambda f: text_of(f, ";"),
    "decimal commas": lambda f: text_of(f, ";", decimal=","),
    "quoted decimal commas": lambda f: text_of(f, decimal=","),
    "tabs and decimal commas": lambda f: text_of(f, "\t", decimal=","),
    "all quoted": lambda f: text_of(f, quoting=1),
    "Windows line ends": lambda f: text_of(f, lineterminator="\r\n"),
    "old Mac line ends": lambda f: text_of(f, lineterminator="\r"),
    "doubled returns": lambda f: text_of(f, lineterminator="\r\r\n"),
    "no last line end": lambda f: text_of(f).rstrip(),
    "sep line": lambda f: "sep=;\n" + text_of(f, ";", decimal=","),
    "title": lambda f: "Survey 2024\n" + text_of(f),
    "padded titles": lambda f: "Survey, spring;;;;\nMade on 1.2.2024;;;;\n;;;;\n" + text_of(f, ";"),
    "comments": lambda f: "# source: lab 3\n# rows: 30\n" + text_of(f),
    "details": lambda f: "Instrument,X-200\nRuns,30\n\n" + text_of(f),
    "note below": lambda f: text_of(f) + "\nSource: our own survey\n",
    "units row": lambda f: under_names(text_of(f), ",cm,EUR,pcs,"),
    "bracketed units": lambda f: under_names(text_of(f), "[date],[m/s],[k€],[1],[-]"),
    "empty rows": lambda f: "\n\n" + text_of(f).replace("tea\n", "tea\n\n,,,,\n") + "\n\n",
    "empty columns": lambda f: re.sub(r"(?m)^([^,\n]+),", r",\1,,", text_of(f)),
    "trailing separator": lambda f: text_of(f).replace("\n", ",\n"),
    "trailing separator under the names": lambda f: (
        text_of(f).replace("\n", ",\n").replace(",\n", "\n", 1)
    ),
    "stray spaces": lambda f: text_of(f).replace(",", " ,  ").replace("\n", "\xa0\n"),
    "names again": lambda f: text_of(f[:12]) + text_of(f[12:]),
    "thousands": lambda f: spelled(f, "price", "{:,.2f}".format),
    "whole thousands": lambda f: spelled(f, "count", "{:,}".format),
    "points between thousands": lambda f: text_of(
        f.assign(price=f["price"].map(european)), ";", decimal=","
    ),
    "spaces between thousands": lambda f: spelled(
        f, "count", lambda n: f"{n:,}".replace(",", "\u202f")
    ),
    "Swiss thousands": lambda f: spelled(f, "price", lambda x: f"{x:,.2f}".replace(",", "'")),
    "dollars": lambda f: spelled(f, "price", "${:,.2f}".format),
    "euros": lambda f: text_of(f.assign(price=f["price"].map(european) + " €"), ";", decimal=","),
    "percent": lambda f: spelled(f, "größe", "{}%".format),
    "Unicode minus": lambda f: spelled(f, "größe", lambda x: str(x).replace("-", "−")),
    "accountants' minus": lambda f: spelled(f, "größe", lambda x: f"({-x})" if x < 0 else x),
    "exponents": lambda f: spelled(f, "price", "{:.8E}".format),
    **{
        f"missing as {word}": lambda f, word=word: text_of(f, na_rep=word)
        for word in [
            "NA",
            "N/A",
            "NaN",
            "null",
            "None",
            ".",
            "-",
            "?",
            "missing",
            "#N/A",
            "#DIV/0!",
            "#VALUE!",
            "#WERT!",
        ]
    },
    **{
        f"dates as {form}": lambda f, form=form: text_of(f, date_format=form)
        for form in (
            *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%Y/%m/%d", "%Y%m%d", "%d-%b-%Y"),
            *("%d %B %Y", "%b %d, %Y", "%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y 12:00 AM"),
            "%Y-%m-%d 02:00+02:00",
        )
    },
}


@pytest.mark.parametrize("form", TEXTS)
def test_delimited_text(form, clean, assert_clean):
    assert_clean(read(TEXTS[form](clean).encode()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "latin-1", "utf-16"])
def test_encodings(encoding, clean, assert_clean):
    text = "Frühjahr\r\n" + text_of(clean, ";", decimal=",", lineterminator="\r\n")
    assert_clean(read(text.encode(encoding)))


def test_another_code_page_is_given_by_name():
    assert list(read("рост;вес\n1;2\n3;4\n".encode("cp1251"), encoding="cp1251").columns) == [
        "рост",
        "вес",
    ]


@pytest.mark.parametrize(("sep", "label"), [(",", ""), (",", False), (" ", False), ("\t", False)])
@pytest.mark.parametrize("names", [range(1, 31), [f"car {k}" for k in range(30)]])
def test_the_row_names_of_r(sep, label, names, clean, assert_clean):
    text = text_of(clean.set_axis(names), sep, index=True, index_label=label, na_rep="NA")
    table = read(text.encode())
    assert_clean(table, also=["column 1"])
    assert "column 1" not in table.first_columns()


def workbook(sheets, engine):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine=engine) as writer:
        for name, (frame, options) in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, **options)
    return file.getvalue()


def test_a_cell_merged_down_holds_for_each_of_its_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [["site", "mass"], [None, "(kg)"], ["north", 1], [None, 2], [None, 3], ["south", 4]]
    for row in [[], *rows, [None, 5], [None, 6]]:
        book.active.append([None, *row])
    for merged in ("B2:B3", "B4:B6", "B7:B8"):
        book.active.merge_cells(merged)
    book.save(file)
    table = read(file.getvalue())
    assert list(table.texts["site"].cells[:5]) == ["north"] * 3 + ["south"] * 2
    assert table.texts["site"].is_blank.tolist() == [False] * 5 + [True]
    assert table.column("mass").label == "mass (kg)"


def test_seasons_are_not_months():
    table = read(b"season,month,n\n2008/09,2008/09,1\n2009/10,2008/10,5\n2010/11,2008/11,2\n")
    assert list(table.texts["season"].cells) == ["2008/09", "2009/10", "2010/11"]
    assert table.column("month").is_date


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_workbook_opens_on_its_first_sheet_of_numbers(engine, clean, assert_clean):
    sheets = {
        "Read me": (pd.DataFrame({"About": ["Made in spring"]}), {}),
        "<b>x & $$y$$": (clean, {"startrow": 3, "startcol": 2}),
        "Other": (pd.DataFrame({"a": [1.234, 2.5, 3.125], "b": [4, 5, 6]}), {}),
    }
    content = workbook(sheets, engine)
    assert_clean(table := read(content))
    assert (table.sheets, table.reading.sheet) == (list(sheets), "<b>x & $$y$$")
    assert [notice.code for notice in table.notices] == ["sheets"]
    assert read(content, sheet="Other").column("a").values.tolist() == [1.234, 2.5, 3.125]


def test_an_old_workbook(clean, assert_clean):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet, day = book.add_sheet("Data"), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    sheet.write(0, 0, "Survey 2024")
    for column, (name, cells) in enumerate(clean.items()):
        for row, cell in enumerate([name, *cells], start=2):
            if pd.isna(cell):
                sheet.row(row).set_cell_error(column, "#DIV/0!")
            else:
                sheet.write(row, column, cell, *[day] * isinstance(cell, pd.Timestamp))
    book.save(file)
    assert_clean(read(file.getvalue()))


def test_parquet_and_a_frame(clean, assert_clean):
    assert_clean(read(clean.to_parquet()))
    assert_clean(read(clean))
    assert_clean(read(clean.astype({"kind": "category", "count": "Int64"}).set_index("day")))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata_keep_their_labels(write, clean, tmp_path):
    frame = pd.DataFrame({"day": clean["day"].dt.date, "size": clean["größe"], "sex": [1, 2] * 15})
    labels = {
        "column_labels": {"size": "Größe <b>"},
        "variable_value_labels": {"sex": {1: "Frau", 2: "=Mann"}},
    }
    write(frame, tmp_path / "file", **labels)
    table = read(tmp_path / "file")
    assert_array_equal(table.column("size").values, clean["größe"])
    assert table.column("size").label == "size: Größe <b>"
    assert table.groups("sex").labels == ("Frau", "=Mann")
    assert table.column("day").values[0] == (clean["day"][0] - pd.Timestamp(0)).days


def test_the_missing_codes_of_an_spss_file_are_blanks(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"q": [1.0, 99, 3]}), tmp_path / "f", missing_ranges={"q": [99]}
    )
    assert_array_equal(read(tmp_path / "f").column("q").values, [1, np.nan, 3])


def test_numbers_keep_every_digit():
    values = np.random.default_rng(0).lognormal(0, 9, 2000)
    assert_array_equal(
        read("\n".join(["x", *map(str, values)]).encode()).column("x").values, values
    )


@pytest.mark.parametrize("word", ["é", '"é"', '""', '"a,b"', '"a""b"', '5"', '"a\nb"'])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_far_rows_of_a_long_file_are_what_pandas_reads(word, end):
    rows = [f"{k}.5,{word if k % 450 == 449 else 'w'},{k}" for k in range(1000)]
    rows[700:702] = "", "7.25,short"
    content = end.join(['\ufeff"x","word","n"', *rows]).encode()
    expected = pd.read_csv(io.BytesIO(content))
    frame = read(content).frame().astype({"word": expected["word"].dtype})
    pd.testing.assert_frame_equal(frame, expected)


def test_a_wrong_encoding_is_refused_far_down_too():
    with pytest.raises(Refusal, match="not UTF-8 text"):
        read(b"a,b\n" + b"1000000,2\n" * 5000 + b"3,\xe9\n", encoding="utf-8", separator="comma")


def test_years_may_be_names():
    assert list(read(b"country,1990,2000\nPeru,1,2\nChad,3,4\n").columns) == ["1990", "2000"]


def test_repeated_and_missing_names_are_told_apart():
    table = read(b'"",a,a,NA\n1,2,3,4\n')
    assert list(table.columns) == ["column 1", "a", "a (column 3)", "NA"]
    assert table.matrix(list(table.columns)).tolist() == [[1, 2, 3, 4]]


def test_columns_with_a_few_values_make_groups():
    table = read(
        b"who,kind,dose,day\na, z ,2,2024-03-01\nb,,0.5,2024-03-02\nc,y,2,2024-03-01\nd,z,,"
    )
    found = {name: (g.labels, g.codes.tolist()) for name, g in table.groupings.items()}
    assert found["kind"] == (("y", "z"), [1, -1, 0, 1])
    assert found["dose"] == (("0.5", "2"), [1, 0, 1, -1])
    assert found["day"][0] == ("2024-03-01", "2024-03-02")
    assert table.row_names(np.arange(4)) == ["a", "b", "c", "d"]


def test_a_triangle_of_correlations_without_its_diagonal_is_a_matrix():
    table = read(b",a,b,c\na,,,\nb,0.5,,\nc,0.4,0.3,\n")
    assert table.is_matrix and list(table.columns) == ["a", "b", "c"]
