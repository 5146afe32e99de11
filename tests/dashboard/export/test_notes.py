"""Notes under exported tables."""

from io import BytesIO

import openpyxl

from smoothlab.dashboard.core.record import ExportedTable
from smoothlab.dashboard.export.spreadsheets import as_xlsx
from smoothlab.dashboard.export.tables import of_result_table
from smoothlab.dashboard.export.typeset import as_latex, as_markdown, rounded

NOTE = "Loadings above 40% of a_1 are bold."


def test_every_typeset_form_prints_the_note_as_text():
    table = rounded(ExportedTable("t", "Loadings", [("Item", ["a"]), ("F1", [0.5])], note=NOTE))
    assert as_markdown(table).endswith("\n\n*Note.* Loadings above 40% of a\\_1 are bold.\n")
    assert r"\emph{Note.} Loadings above 40\% of a\_1 are bold." in as_latex(table)
    about = openpyxl.load_workbook(BytesIO(as_xlsx([of_result_table(table)], [])))["about"]
    assert about["A2"].value.endswith(f"Note. {NOTE}")


def test_a_table_in_several_pieces_has_its_note_once_at_the_end():
    table = rounded(ExportedTable("t", "Long", [("x", list(range(99))), ("y", [1] * 99)], NOTE))
    pieces = as_latex(table).split(r"\begin{table}")[1:]
    assert ["Note." in piece for piece in pieces] == [False, False, True]
