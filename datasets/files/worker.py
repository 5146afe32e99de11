"""Unpacks a workbook, or an SPSS or Stata file. It runs as a process of its own.

Their readers are native code, which ends the process on some damaged files, and takes memory for
every cell between two far corners. Here that costs only this process, and its memory is capped.
The file comes on standard input, and a pickle goes to standard output.
"""

import csv
import io
import json
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_BASE_BYTES, _BYTES_A_CELL = 1_500_000_000, 40
_ROWS_GLANCED_AT, _LEAST_ROWS = 300, 3
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def workbook(file: io.BytesIO, sheet: str | None, limits: dict[str, int]) -> dict[str, Any]:
    """One sheet as CSV: the one named, or else the first with some rows of numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(file)
    every = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [e.name for e in every if e.visible == SheetVisibleEnum.Visible or e.name == sheet]
    found: dict[str, Any] = {"sheets": names}
    if sheet is not None and sheet not in names:
        return found
    chosen, most = None, -1
    for candidate in map(book.get_sheet_by_name, names if sheet is None else [sheet]):
        if not _fits(candidate.height - _ROWS_GLANCED_AT, candidate.width, limits):
            return found | {"shape": (candidate.height, candidate.width)}
        top = candidate.to_python(nrows=_ROWS_GLANCED_AT)
        count = sum(map(_has_numbers, top))
        chosen, most = (candidate, count) if count > most else (chosen, most)
        if count >= _LEAST_ROWS:
            break
    text = io.StringIO()
    if chosen and chosen.start:
        csv.writer(text).writerows(map(_spelled, row) for row in _unmerged(chosen))
    return found | {"sheet": chosen and chosen.name, "csv": text.getvalue().encode()}


def _unmerged(sheet: Any) -> Iterator[list[object]]:
    """A cell that is merged down some rows of data, such as a group's name, holds for each."""
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= (column := left - sheet.start[1]) < sheet.width:
            merges.setdefault(top, []).append((column, bottom))
    held: dict[int, tuple[object, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        held = {column: cell for column, cell in held.items() if cell[1] >= number}
        for column, (value, _) in held.items():
            row[column] = value
        if number in merges and _has_numbers(row):
            held |= {column: (row[column], bottom) for column, bottom in merges[number]}
        yield row


def _has_numbers(row: list[Any]) -> bool:
    return any(re.match(r"\W{0,2}\d", _spelled(cell)) for cell in row)


def _spelled(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A cell that is a number must not look like text with a point between thousands.
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text


def labelled(file: io.BytesIO, form: str, limits: dict[str, int]) -> dict[str, Any]:
    """The columns, with the labels of the variables and of their values."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if form == "spss" else pyreadstat.read_dta
    _, about = read(file, metadataonly=True, output_format="dict")
    rows, width = about.number_rows or 0, about.number_columns
    if not _fits(rows, width, limits):
        return {"shape": (rows, width)}
    file.seek(0)
    most = min(limits["rows"], limits["cells"] // max(width, 1)) + 1
    frame, about = read(file, row_limit=most, dates_as_pandas_datetime=True)
    labels = {"abouts": about.column_names_to_labels, "value_labels": about.variable_value_labels}
    return {"shape": frame.shape, "frame": frame} | labels


def _fits(rows: int, columns: int, limits: dict[str, int]) -> bool:
    within = rows <= limits["rows"] and columns <= limits["columns"]
    return within and rows * columns <= limits["cells"]


def _cap_memory(cells: int) -> None:
    with suppress(ImportError, ValueError):  # Windows has no such cap, and macOS may decline it
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the data on disk
        resource.setrlimit(resource.RLIMIT_DATA, (_BASE_BYTES + _BYTES_A_CELL * cells,) * 2)


def main() -> None:
    form, sheet, limits = json.loads(sys.stdin.buffer.readline())
    _cap_memory(limits["cells"])
    file = io.BytesIO(sys.stdin.buffer.read())
    found = workbook(file, sheet, limits) if form == "workbook" else labelled(file, form, limits)
    pickle.dump(found, sys.stdout.buffer)


if __name__ == "__main__":
    main()
