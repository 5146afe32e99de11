"""Tables as CSV and as a workbook. Text stays text in both, even if it looks like a formula."""

from collections.abc import Sequence
from datetime import date
from io import BytesIO
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

from ...engine.progress import tracked
from ..core.record import ExportedTable

MOST_CELLS = 2_000_000
"""The limit for one sheet. More would take minutes to write, and belong in a CSV file."""
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TAB = 1_048_575, 16_384, 31
_FIRST_EXCEL_YEAR = 1901


def as_csv(table: ExportedTable) -> bytes:
    """Return the table as UTF-8 CSV, with the byte order mark that Excel needs."""
    names = _escape_formulas(pa.array([str(name) for name, _ in table.columns])).to_pylist()
    file = BytesIO()
    file.write("\ufeff".encode())
    pyarrow.csv.write_csv(pa.table([_for_csv(values) for _, values in table.columns], names), file)
    return file.getvalue()


def _for_csv(values: Any) -> Any:
    cells = pd.Series(values).infer_objects()
    if cells.dtype.kind == "M":
        whole_days = (cells.dropna() == cells.dropna().dt.normalize()).all()
        return pa.array(cells).cast(pa.date32()) if whole_days else pa.array(cells)
    if cells.dtype.kind in "iufb" or pd.api.types.infer_dtype(cells) == "boolean":
        return pa.array(cells)
    words = pa.array(cells.astype(object).map(str, na_action="ignore"), pa.string())
    if cells.dtype != object:
        return _escape_formulas(words)
    return pc.if_else([isinstance(cell, str) for cell in cells], _escape_formulas(words), words)


def _escape_formulas(words: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would otherwise compute as a formula."""
    is_harmless = pc.match_substring_regex(words, r"^([-+]+|[-+][0-9.]+)$")  # codes like + and -1
    return pc.if_else(
        is_harmless, words, pc.replace_substring_regex(words, r"^([-=+@\t\r])", r"'\1")
    )


def as_xlsx(tables: Sequence[ExportedTable], about: Sequence[str]) -> bytes:
    """Return a workbook with a first sheet of notes, and then one sheet for each table."""
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:  # or it would use the disk
        styles = {
            "heading": book.add_format({"bold": True, "bottom": 1}),
            "wrapped": book.add_format({"text_wrap": True, "valign": "top"}),
            "day": book.add_format({"num_format": "yyyy-mm-dd"}),
            "moment": book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        first, lines = book.add_worksheet("about"), [*about, ""]
        for table in tables:
            rows, columns = len(pd.Series(table.columns[0][1])), len(table.columns)
            if rows > _MOST_ROWS or columns > _MOST_COLUMNS or rows * columns > MOST_CELLS:
                lines.append(
                    f"The table “{table.title}” is too large for a workbook. Export it as CSV."
                )
            else:
                _fill(book.add_worksheet(table.name[:_LONGEST_TAB]), table, styles)
                lines.append(f"Sheet “{table.name[:_LONGEST_TAB]}”: {table.title}.")
                lines[-1] += f" Note. {table.note}" if table.note else ""
        first.set_column(0, 0, 120, styles["wrapped"])
        for row, line in enumerate(lines):
            _write_text(first, row, 0, line, styles["wrapped"])
    return file.getvalue()


def _fill(sheet: Any, table: ExportedTable, styles: dict[str, Any]) -> None:
    sheet.freeze_panes(1, 0)
    for column, (heading, values) in enumerate(tracked(table.columns, "Writing the workbook")):
        _write_text(sheet, 0, column, heading, styles["heading"])
        cells = pd.Series(values, dtype=object if isinstance(values, list) else None)
        longest = max(len(heading), *(len(str(cell)) for cell in cells[:30]), 0)
        sheet.set_column(column, column, min(max(longest + 2, 9), 40 if column == 0 else 21))
        for row, (cell, is_blank) in enumerate(zip(cells, cells.isna(), strict=True), start=1):
            if is_blank:
                continue
            if isinstance(cell, bool | np.bool_):
                sheet.write_boolean(row, column, cell)
            elif isinstance(cell, int | float | np.number) and isfinite(cell):
                sheet.write_number(row, column, cell)
            elif isinstance(cell, date) and cell.year >= _FIRST_EXCEL_YEAR:
                is_day = pd.Timestamp(cell) == pd.Timestamp(cell).normalize()
                sheet.write_datetime(row, column, cell, styles["day" if is_day else "moment"])
            elif isinstance(cell, str):
                _write_text(sheet, row, column, cell)
            else:
                sheet.write_string(row, column, str(cell).removesuffix(" 00:00:00"))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as XML. It escapes the pieces of a rich string.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
