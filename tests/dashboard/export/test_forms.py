"""Each form of file, read back by another program's reader."""

import io
import json
import re

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from smoothlab.dashboard.core.record import ExportedTable
from smoothlab.dashboard.core.view import Cell, ResultTable
from smoothlab.dashboard.export import spreadsheets, tables
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.paper import on_paper
from smoothlab.dashboard.export.script import as_notebook
from smoothlab.dashboard.export.typeset import as_latex, as_markdown, latex, rounded
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots.abridged import Abridged
from smoothlab.datasets import Source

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
TABLE = ExportedTable(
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
    assert [line.split(" & ")[0].strip() for line in lines[9:17]] == [
        r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}",
        r"\$\$x\$\$",
        r"a\{b\}",
        "=1+1",
        r"50\% \& up",
        r"\texttt{\symbol{34}}q\texttt{\symbol{34}} \textasciigrave{}r\textasciigrave{}",
        r"a\textbar{}b\_c{*}d{*}",
        r"{[}1{]} \textbackslash{} \textasciitilde{}\textasciicircum{}\#",
    ]


def test_a_table_on_the_screen_is_exported_with_every_digit():
    lab = LABS["cca"](data="lifecyclesavings", show="tables")
    files = {file.name: file for file in files_of(lab)}
    tests = pd.read_csv(io.BytesIO(files["table_tests.csv"].content()))
    assert tests["Largest r"].tolist() == lab.get("cca").correlations.tolist()
    assert "| 0.825 |" in files["table_tests.md"].make()


def test_the_notebook_is_valid_and_holds_the_script():
    files = {file.name: file for file in files_of(LABS["cca"]())}
    nbformat.validate(notebook := json.loads(files["analysis.ipynb"].make()))
    code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert files["analysis.py"].make().endswith("\n\n".join(code) + "\n")


def test_csv_marks_only_text_that_a_spreadsheet_would_compute():
    cells = ["+", "--", "-1", "+0.5", "-ve", "-1+2", "@a"]
    frame = pd.read_csv(io.BytesIO(spreadsheets.as_csv(ExportedTable("t", "", [("a", cells)]))))
    assert frame["a"].tolist() == ["+", "--", "-1", "+0.5", "'-ve", "'-1+2", "'@a"]


def test_greek_letters_among_others_need_no_greek_font():
    assert latex("μ₂ in μm, ΔT") == r"$\mu$\textsubscript{2} in $\mu$m, $\Delta$T"
    assert latex("ύψος") == "ύψος"


def test_close_numbers_are_told_apart_in_print():
    columns = [("at", np.array([1000.21, 1002.87])), ("sum", np.array([0.5, 0.5 + 1e-15]))]
    sheet = rounded(ExportedTable("t", "", columns))
    assert [[cell.text for cell in row] for row in sheet.rows] == [
        ["1,000.21", "0.5000"],
        ["1,002.87", "0.5000"],
    ]


def test_a_large_latex_table_has_each_cell_once_in_pieces_that_fit_a_page():
    cells = np.arange(100, 1000).reshape(60, 15)
    named = [("Row", [f"r{k}" for k in range(60)]), *((f"c{j}", cells[:, j]) for j in range(15))]
    pieces = as_latex(rounded(ExportedTable("t", "T", named))).split(r"\begin{table}")[1:]
    found = {}
    for piece in pieces:
        header, *rows = (line.split(" & ") for line in re.findall(r"    (.*) \\\\", piece))
        assert len(rows) <= 40 and 1 < len(header) < 16
        for name, *values in rows:
            found |= {(name, c): int(v) for c, v in zip(header[1:], values, strict=True)}
    assert found == {(f"r{k}", f"c{j}"): value for (k, j), value in np.ndenumerate(cells)}
    assert ["(continued)" in piece for piece in pieces] == [False, True, True, True]


def test_a_cell_of_several_numbers_makes_a_column_for_each():
    cell = Cell(Abridged("3.14 (2.72)", {"mean": np.pi, "sd": np.e}))
    sheet = ResultTable("t", "", ["Group", "y"], [[Cell("a"), cell]])
    assert tables.of_result_table(sheet).columns[1:] == [("y: mean", [np.pi]), ("y: sd", [np.e])]
    assert "| a | 3.14 (2.72) |" in as_markdown(sheet)


@pytest.mark.parametrize("name", ["Time (tap to open)", "Drag to lift"])
def test_a_name_is_not_taken_for_a_prompt(name):
    frame = pd.DataFrame({name: np.arange(30), "y": np.sin(np.arange(30))})
    lab = LABS["local"](upload=Source("t", frame), data="upload", x=name)
    _, kernel = on_paper(lab).plots
    assert (kernel.title, kernel.x.label) == ("Equivalent kernel", name)


def test_a_notebooks_paragraph_leaves_jupyter_no_mathematics():
    frame = pd.DataFrame({r"$$x$$ \(y\)": np.sin(np.arange(30))})
    notebook = json.loads(as_notebook(LABS["density"](upload=Source("t", frame), data="upload")))
    runs = re.split("</?span>", MarkdownIt("commonmark").render(notebook["cells"][0]["source"]))
    assert r"“$$x$$ \(y\)”" in "".join(runs)
    assert all(len(run) == 1 for run in runs if "$" in run or "\\" in run)
