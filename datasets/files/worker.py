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
from array import array
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

_BASE_BYTES, _BYTES_A_CELL = 1_500_000_000, 40
_ROWS_SAMPLED, _LEAST_ROWS = 300, 3
_EPOCH, _DAY, _HOUR = datetime(1970, 1, 1), timedelta(days=1), timedelta(hours=1)


def workbook(file: io.BytesIO, sheet: str | None, limits: dict[str, int]) -> dict[str, Any]:
    """The sheet that is named, or else the first with some rows of numbers.

    Its text comes as CSV, and beside that the kind and the stored value of every cell.
    """
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(file)
    every = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [e.name for e in every if e.visible == SheetVisibleEnum.Visible or e.name == sheet]
    found: dict[str, Any] = {"sheets": names}
    if sheet is not None and sheet not in names:
        return found
    chosen, most = None, -1
    for candidate in map(book.get_sheet_by_name, names if sheet is None else [sheet]):
        if not _fits(candidate.height - _ROWS_SAMPLED, candidate.width, limits):
            return found | {"shape": (candidate.height, candidate.width)}
        top = candidate.to_python(nrows=_ROWS_SAMPLED)
        count = sum(map(_has_numbers, top))
        chosen, most = (candidate, count) if count > most else (chosen, most)
        if count >= _LEAST_ROWS:
            break
    writer, kinds, stored = csv.writer(text := io.StringIO()), bytearray(), array("d")
    for row in _unmerged(chosen) if chosen and chosen.start else ():
        writer.writerow(repr(c).removesuffix(".0") if isinstance(c, float) else c for c in row)
        for kind, value in map(_typed, row):
            kinds.append(kind)
            stored.append(value)
    found |= {"sheet": chosen and chosen.name, "width": chosen and chosen.width}
    return found | {"csv": text.getvalue().encode(), "kinds": kinds, "stored": stored}


def _typed(cell: object) -> tuple[int, float]:
    """A cell's kind, as `values.typed_values` takes it, with its number, its days or its hours."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return 1, cell
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return 2, (moment - _EPOCH) / _DAY
    if isinstance(cell, time):
        cell = datetime.combine(_EPOCH, cell) - _EPOCH
    return (3, cell / _HOUR) if isinstance(cell, timedelta) else (0, 0)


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
    return any(_typed(c)[0] or re.fullmatch(r"\W{0,2}\d[\W\d]*\w{0,3}", str(c)) for c in row)


def labelled(
    file: io.BytesIO, form: str, limits: dict[str, int], encoding: str | None = None
) -> dict[str, Any]:
    """The columns as they are stored, with their formats and their labels."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if form == "spss" else pyreadstat.read_dta
    file.seek(0)
    _, about = read(file, metadataonly=True, output_format="dict", encoding=encoding)
    rows, width = about.number_rows or 0, about.number_columns
    if not _fits(rows, width, limits):
        return {"shape": (rows, width)}
    file.seek(0)
    most = min(limits["rows"], limits["cells"] // max(width, 1)) + 1
    frame, about = read(file, row_limit=most, disable_datetime_conversion=True, encoding=encoding)
    found = {"abouts": about.column_names_to_labels, "value_labels": about.variable_value_labels}
    found["formats"] = about.original_variable_types
    if encoding:
        found, frame = _as_utf8(found), frame.map(_as_utf8).rename(columns=_as_utf8)
    return {"shape": frame.shape, "frame": frame} | found


def _as_utf8(item: Any) -> Any:
    """Text that was read byte for byte, as UTF-8 if any of its letters are that."""
    if isinstance(item, dict):
        return {_as_utf8(key): _as_utf8(value) for key, value in item.items()}
    if not isinstance(item, str):
        return item
    text = item.encode("latin-1").decode("utf-8", "replace")
    return item if text.replace("\ufffd", "").isascii() else text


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
    if form == "workbook":
        found = workbook(file, sheet, limits)
    else:
        try:
            found = labelled(file, form, limits)
        except Exception:  # a label may be cut within a letter; in Latin-1, any byte is a letter
            found = labelled(file, form, limits, "ISO-8859-1")
    pickle.dump(found, sys.stdout.buffer)


if __name__ == "__main__":
    main()
