"""The Word report, and the APA style of its tables."""

import sys
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from docx.enum.section import WD_ORIENT

from helpers.labs import opened
from helpers.printed import Report, png_has_colour, png_size_cm
from smoothlab.dashboard.core.formatting import format_decimal, format_p, format_significant
from smoothlab.dashboard.core.record import ExportedTable
from smoothlab.dashboard.core.view import Cell, ResultTable
from smoothlab.dashboard.export.apa import in_apa_style, plain
from smoothlab.dashboard.export.figures.chosen import FigureChoices
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.typeset import rounded
from smoothlab.dashboard.export.word import as_docx


def column(heading, texts, title="", **options):
    table = ResultTable("t", title, ["", heading], [[Cell(""), Cell(text)] for text in texts])
    return [plain(row[1]) for row in in_apa_style(table, **options).rows]


def report_of(lab, **edits):
    files = {file.name: file for file in files_of(lab, choices=FigureChoices(edits))}
    return Report(files["report.docx"].content())


@pytest.mark.parametrize("write", [format_p, format_significant])
def test_p_values_have_three_decimals_and_no_leading_zero(write):
    texts = map(write, [0.04321, 2e-9, 0.99999])
    assert column("p (Holm)", texts) == [".043", "< .001", "> .999"]


def test_only_statistics_that_cannot_exceed_one_lose_their_leading_zero():
    texts = [format_decimal(value) for value in (0.5, -0.25)]
    assert column("Partial η²", texts) == column("F1", texts, "Loadings") == [".50", "−.25"]
    assert column("F", texts) == column("SD", texts) == ["0.50", "−0.25"]
    assert column("p", texts, names=["p"]) == ["0.50", "−0.25"]  # a user's column
    assert column("Loading", [*texts, format_decimal(1.2)]) == ["0.50", "−0.25", "1.20"]


def test_a_column_has_one_number_of_decimals_which_keeps_small_numbers():
    assert column("F", map(format_significant, [145.678, 0.4567])) == ["145.68", "0.46"]
    assert column("b", map(format_significant, [0.0123, 0.00456])) == ["0.0123", "0.0046"]
    assert column("df2", map(format_significant, [1234, 57.3])) == ["1234", "57.3"]


def test_an_estimate_keeps_the_digits_of_its_interval():
    pairs = [(0.296, "[0.091, 0.501]"), (12.34, "[10.1, 14.6]")]
    rows = [[Cell(""), Cell(format_significant(value)), Cell(ends)] for value, ends in pairs]
    table = in_apa_style(ResultTable("t", "", ["", "Difference", "95% CI"], rows))
    assert [plain(row[1]) for row in table.rows] == ["0.296", "12.3"]


def test_a_table_has_a_number_an_italic_title_three_rules_bold_cells_and_a_note():
    rows = [[Cell("a"), Cell("1.5", "strong"), Cell("0.5")], [Cell("b"), Cell("2.5"), Cell("")]]
    footer = [[Cell("Sum"), Cell("4.0"), Cell("")]]
    table = ResultTable("t", "Tests", ["", "F(2, 9)", "F1"], rows, footer, note="Bold: p < 0.05.")
    report = Report(as_docx("Title", "Methods.", [in_apa_style(table)] * 2, []))
    assert report.texts("Caption") == ["Table 1", "Table 2"]
    assert report.texts("Caption Title") == ["Tests"] * 2
    assert report.document.styles["Caption Title"].font.italic
    assert report.texts("Table Note") == ["Note. Bold: p < .05."] * 2

    grid = report.document.tables[0]
    runs = [run for row in grid.rows for cell in row.cells for run in cell.paragraphs[0].runs]
    assert [run.text for run in runs if run.bold] == ["1.5"]
    assert [run.text for run in runs if run.italic] == ["F"]
    rules = [
        [side.tag.rpartition("}")[2] for side in row._tr.xpath(".//w:tcBorders/*")]
        for row in grid.rows
    ]
    assert rules == [["top", "bottom"] * 3, [], [], ["bottom"] * 3]


@pytest.mark.parametrize(
    ("count", "orientation", "pieces"),
    [(10, WD_ORIENT.PORTRAIT, 1), (18, WD_ORIENT.LANDSCAPE, 1), (50, WD_ORIENT.PORTRAIT, 5)],
)
def test_a_wide_table_fits_its_page_and_keeps_every_cell(count, orientation, pieces):
    values = np.arange(2 * count).reshape(count, 2) + 10.25
    columns = [("Item", ["a", "b"]), *((f"v{j}", pair) for j, pair in enumerate(values))]
    table = in_apa_style(rounded(ExportedTable("t", "Wide", columns)), round_again=True)
    report = Report(as_docx("", "", [table], []))
    page = report.document.sections[-1]
    assert page.orientation == orientation and len(report.tables) == pieces
    for grid in report.document.tables:
        room = page.page_width - page.left_margin - page.right_margin
        assert sum(each.width for each in grid.columns) <= 1.001 * room
    assert all(rows[1][0] == "a" for rows in report.tables)
    assert [float(text) for rows in report.tables for text in rows[1][1:]] == list(values[:, 0])


def test_the_report_has_the_methods_the_results_and_the_edited_figures():
    lab = opened("local", data="mcycle", show="choosing")
    edits = {"title": "Head acceleration", "width": "8", "height": "6", "grey": True}
    report = report_of(lab, fit=edits, df={"width": "30", "height": "10"})
    assert "n = 133 observations" in report.texts("Normal")[0]
    [table] = lab.view().tables
    assert [row[0] for row in report.tables[0][1:]] == [row[0].text for row in table.rows]
    assert report.texts("Caption")[:4] == ["Table 1", "Figure 1", "Figure 2", "Figure 3"]
    assert report.texts("Caption Title")[1] == "Head acceleration"
    assert png_size_cm(report.pictures[0]) == pytest.approx([8, 6], abs=0.01)
    assert [png_has_colour(png) for png in report.pictures] == [False, True, True]
    sizes = [(shape.width.cm, shape.height.cm) for shape in report.document.inline_shapes]
    assert sizes[0] == (8, 6) and sizes[2] == pytest.approx((15.92, 5.31), abs=0.01)


def test_odd_names_stay_text_and_nothing_is_written_to_the_disk(monkeypatch):
    names = ["<w:b/>&amp;", "{PAGE} $x$", "line\x0bbreak\x01", "p", "身長 рост"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=names)
    lab = opened("pca", "show=loadings", frame)
    # Python and Matplotlib keep caches of their own, which hold nothing of the user's.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    import_module("matplotlib.font_manager")
    written, is_watching = [], True

    def watch(event, details):
        if is_watching and event == "open" and set("wax+") & set(details[1] or ""):
            written.append(details[0])

    sys.addaudithook(watch)
    try:
        report = report_of(lab)
        assert all(file.content() for file in files_of(lab) if file.name.startswith("arrows."))
    finally:
        is_watching = False
    assert written == []
    cells = {text for rows in report.tables for row in rows for text in row}
    assert {names[0], names[1], "p", names[4]} <= cells
    assert f"“{names[0]}”" in report.texts("Normal")[0]


def test_close_standard_errors_and_a_small_mauchly_statistic_keep_useful_digits():
    errors = list(map(format_significant, [0.5121, 0.5072]))
    assert column("SE for score", errors, round_again=True) == ["0.51", "0.51"]
    assert column("Mauchly’s W", map(format_significant, [0.749, 0.00478])) == [".749", ".005"]
    assert column("calm", [format_decimal(0.63)], "Polychoric correlations") == [".63"]


def test_all_the_tables_of_a_report_spell_their_terms_and_headings_alike():
    report = report_of(opened("manova", "data=penguins&groups=species&groups=sex&show=tests"))
    headings = {heading for rows in report.tables for heading in rows[0]}
    assert {each for each in headings if "df" in each or "Holm" in each} == {
        "df1",
        "df2",
        "p (Holm)",
    }
    terms = {row[0] for rows in report.tables if rows[0][0] == "Term" for row in rows[1:]}
    assert terms - {""} == {"species", "sex", "species × sex"}
    assert "below .05" in " ".join(report.texts("Table Note"))
