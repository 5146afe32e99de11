"""Each form of file, read back by another program's reader."""

import io
import json

import nbformat
import numpy as np
import openpyxl
import pandas as pd
from markdown_it import MarkdownIt

from smoothlab.dashboard.export import spreadsheets
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.typeset import as_latex, as_markdown, rounded
from smoothlab.dashboard.frame.record import Numbers
from smoothlab.dashboard.labs import LABS

ODD = [
    "<b>x</b>",
    "$$x$$",
    "a{b}",
    "=1+1",
    "50% & up",
    '"q" `r`',
    "a|b_c*d*",
    "[1] \\ ~^#",
    "身長",
    "http://a.b",
]
DAYS = np.datetime64("2024-03-31", "ms") + np.arange(10).astype("timedelta64[D]")
TABLE = Numbers(
    "t", ODD[4], [(ODD[3], ODD), ("day", DAYS), ("v", np.append(-np.pi / np.arange(1, 10), np.nan))]
)


def test_csv():
    frame = pd.read_csv(io.BytesIO(spreadsheets.as_csv(TABLE)))
    assert frame["'=1+1"].tolist() == [f"'{text}" if text[0] == "=" else text for text in ODD]
    assert frame["day"][1] == "2024-04-01"
    np.testing.assert_array_equal(frame["v"], TABLE.columns[2][1])


def test_a_workbook_holds_text_dates_and_numbers_as_such():
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheets.as_xlsx([TABLE], ["=about"])))["t"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (t, "s") for t in ["=1+1", *ODD]
    ]
    assert (str(sheet["B2"].value), sheet["C2"].value, sheet["C11"].value) == (
        "2024-03-31 00:00:00",
        -np.pi,
        None,
    )


def test_a_workbook_says_what_is_too_large_for_it(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MOST_CELLS", 29)
    [about] = openpyxl.load_workbook(io.BytesIO(spreadsheets.as_xlsx([TABLE], [])))
    assert "Export it as CSV" in about["A2"].value


def test_markdown_renders_the_names_as_they_are():
    tokens = MarkdownIt("commonmark").enable("table").parse(as_markdown(rounded(TABLE)))
    parts = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in parts for part in cell} == {"text"}
    assert ["".join(part.content for part in cell) for cell in parts][4::3] == ODD


def test_latex_leaves_no_special_character_bare():
    lines = as_latex(rounded(TABLE)).splitlines()
    assert [line.split(" & ")[0].strip() for line in lines[8:16]] == [
        r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}",
        r"\$\$x\$\$",
        r"a\{b\}",
        "=1+1",
        r"50\% \& up",
        r"\textquotedbl{}q\textquotedbl{} \textasciigrave{}r\textasciigrave{}",
        r"a\textbar{}b\_c{*}d{*}",
        r"{[}1{]} \textbackslash{} \textasciitilde{}\textasciicircum{}\#",
    ]


def test_a_table_on_the_screen_is_exported_with_every_digit():
    lab = LABS["cca"](data="lifecyclesavings", show="tables")
    files = {file.name: file for file in files_of(lab)}
    tests = pd.read_csv(io.BytesIO(files["table_tests.csv"].content()))
    assert tests["First r"].tolist() == lab.result.correlations.tolist()
    assert "| 0.825 |" in files["table_tests.md"].make()


def test_the_notebook_is_valid_and_holds_the_script():
    files = {file.name: file for file in files_of(LABS["cca"]())}
    nbformat.validate(notebook := json.loads(files["analysis.ipynb"].make()))
    code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert files["analysis.py"].make().endswith("\n\n".join(code) + "\n")
