"""The report as a Word file: the methods, the view's tables and figures, and further tables."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from ...engine.progress import tracked
from . import apa
from .apa import ApaTable, Text
from .text import printable
from .word_widths import CELL_MARGIN, MARGIN, PAGE, UPRIGHT, Fitting, fitted

_FONT = "Times New Roman"
_MOST_ROWS_KEPT_TOGETHER = 30
_TALLEST_FIGURE = Cm(20)


class WordFigure(NamedTuple):
    title: str
    png: bytes
    width_cm: float
    height_cm: float
    description: str
    """The alternative text, for a screen reader."""
    note: str = ""


def as_docx(
    title: str,
    methods: str,
    tables: Sequence[ApaTable],
    figures: Sequence[WordFigure],
    further_tables: Sequence[ApaTable] = (),
    remarks: Sequence[str] = (),
) -> bytes:
    """Return the report. `remarks` are further paragraphs, which follow the methods."""
    document = _new_document(printable(title))
    document.add_paragraph(printable(title), "Title")
    document.add_paragraph("Methods", "Heading 1")
    for text in (methods, *remarks):
        _write(document.add_paragraph(), apa.sentences(text))
    for number, table in enumerate(tables, start=1):
        _add_table(document, table, number)
    for number, figure in enumerate(figures, start=1):
        _add_figure(document, figure, number)
    if further_tables:
        is_new_page = _turn_page(document, fitted(further_tables[0]).is_sideways)
        heading = document.add_paragraph("Further tables", "Heading 1")
        heading.paragraph_format.page_break_before = not is_new_page
    for k, table in enumerate(tracked(further_tables, "Writing the Word file"), start=1):
        _add_table(document, table, len(tables) + k)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _new_document(title: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = map(Pt, PAGE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)

    _set_style(document, "Normal", 12, after=8).paragraph_format.line_spacing = 1.15
    _set_style(document, "Title", 14, after=12, bold=True, leads=True)
    _set_style(document, "Heading 1", 12, after=6, bold=True, leads=True)
    _set_style(document, "Caption", 12, before=22, after=4, bold=True, leads=True)
    _set_style(document, "Caption Title", 12, after=6, leads=True).font.italic = True
    _set_style(document, "Table Text", 11, before=2, after=2).paragraph_format.line_spacing = 1
    _set_style(document, "Table Note", 10, before=5)
    return document


def _set_style(
    document: Document,
    name: str,
    size: int,
    *,
    before: int = 0,
    after: int = 0,
    bold: bool = False,
    leads: bool = False,
) -> Any:
    """Give a style of paragraphs this look and no other. One that `leads` stays with the next."""
    if name not in document.styles:
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
            "Normal"
        ]
    style: Any = document.styles[name]
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr"):  # the template's fonts and rules
        inherited.getparent().remove(inherited)
    style.font.name, style.font.size, style.font.bold = _FONT, Pt(size), bold or None
    style.font.color.rgb = RGBColor(0, 0, 0)
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after, spacing.keep_with_next = Pt(before), Pt(after), leads
    return style


def _write(paragraph: Paragraph, text: Text, size: int | None = None) -> None:
    for piece in text:
        font = paragraph.add_run(piece.text).font
        font.bold, font.italic = piece.bold or None, piece.italic or None
        font.size = Pt(size) if size else None


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    """Return an element of Word's format, for the few things that python-docx has no call for."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    element.extend(children)
    return element


def _add_caption(document: Document, kind: str, number: int, title: str) -> None:
    """The number is a field, so Word can renumber it in the user's own paper."""
    paragraph = document.add_paragraph(f"{kind} ", "Caption")
    instruction = _element("instrText")
    instruction.text = f"SEQ {kind} \\* ARABIC"
    begin, separate, end = (
        _element("fldChar", fldCharType=part) for part in ("begin", "separate", "end")
    )
    for part in (begin, instruction, separate):
        paragraph.add_run().element.append(part)
    paragraph.add_run(str(number))
    paragraph.add_run().element.append(end)
    document.add_paragraph(printable(title), "Caption Title")


def _turn_page(document: Document, is_sideways: bool) -> bool:
    """Start a page that lies the other way if one is needed, and return whether it was."""
    wanted = WD_ORIENT.LANDSCAPE if is_sideways else WD_ORIENT.PORTRAIT
    if document.sections[-1].orientation == wanted:
        return False
    page = document.add_section()
    page.orientation = wanted
    page.page_width, page.page_height = map(Pt, sorted(PAGE, reverse=is_sideways))
    return True


def _add_table(document: Document, table: ApaTable, number: int) -> None:
    fitting = fitted(table)
    _turn_page(document, fitting.is_sideways)
    _add_caption(document, "Table", number, table.title)
    for k, widths in enumerate(fitting.blocks):
        if k > 0:
            document.add_paragraph(f"Table {number} (continued)", "Caption")
        _add_grid(document, table, fitting, widths)
    _write(document.add_paragraph(style="Table Note"), table.note)


def _rule(side: str) -> Any:
    return _element(side, val="single", sz="6", space="0", color="000000")


def _add_grid(
    document: Document, table: ApaTable, fitting: Fitting, widths: dict[int, float]
) -> None:
    """Add some of a table's columns, with rules above and below the headings and at the foot."""
    lines = [table.header, *table.rows]
    grid = document.add_table(0, len(widths))
    element: Any = document.element.body.tbl_lst[-1]
    grid.autofit = False
    margins = (_element(side, w=str(20 * CELL_MARGIN), type="dxa") for side in ("left", "right"))
    element.tblPr.insert_element_before(_element("tblCellMar", *margins), "w:tblLook")
    for column, width in zip(grid.columns, widths.values(), strict=True):
        column.width = Pt(width)
    style = document.styles["Table Text"].style_id
    is_short = len(lines) <= _MOST_ROWS_KEPT_TOGETHER
    for i, line in enumerate(lines):
        row, row_element = grid.add_row(), element[-1]
        properties = row_element.get_or_add_trPr()
        properties.append(_element("cantSplit"))
        if i == 0:
            properties.append(_element("tblHeader"))  # it is repeated on each page
        sides = ("top", "bottom") if i == 0 else ("bottom",) if i == len(lines) - 1 else ()
        for cell, cell_element, j in zip(row.cells, row_element.tc_lst, widths, strict=True):
            if sides:
                cell_element.get_or_add_tcPr().append(_element("tcBorders", *map(_rule, sides)))
            if i == 0:
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
            paragraph = cell.paragraphs[0]
            cell_element.p_lst[0].style = style  # by its id, since a search by name is slow
            paragraph.paragraph_format.keep_with_next = is_short or i == 0 or None
            if table.holds_numbers[j]:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            _write(paragraph, line[j], fitting.size)


def _add_figure(document: Document, figure: WordFigure, number: int) -> None:
    _turn_page(document, is_sideways=False)
    _add_caption(document, "Figure", number, figure.title)
    width, height = Cm(figure.width_cm), Cm(figure.height_cm)
    scale = min(1, Pt(UPRIGHT) / width, _TALLEST_FIGURE / height)
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = bool(figure.note)
    run = paragraph.add_run()
    run.add_picture(BytesIO(figure.png), Cm(scale * figure.width_cm), Cm(scale * figure.height_cm))
    run.element.xpath(".//wp:docPr")[0].set("descr", printable(figure.description))
    if figure.note:
        _write(document.add_paragraph(style="Table Note"), apa.note(figure.note))
