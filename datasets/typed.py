"""A few rows that are typed or pasted, as new values of a table's columns."""

import csv
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..engine import Refusal
from ..engine.arrays import as_floats
from ..engine.errors import counted, quoted
from .table import Table

_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T][\d:.]+)?)?")


def typed_rows(
    text: str, table: Table, names: Sequence[str], as_text: Collection[str] = ()
) -> dict[str, Any]:
    """Return the values that some lines give for the columns in `names`. Dates become days.

    Tabs, semicolons or commas separate the values. If the first line names columns, it can leave
    some out, and the table's other columns are ignored. Otherwise each line follows `names`.
    """
    separator = next((mark for mark in "\t;" if mark in text), ",")
    reader = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    lines = [(reader.line_num, [c.strip() for c in cells]) for cells in reader if any(cells)]
    header = list(names)
    if lines and set(lines[0][1]) & {name.strip() for name in names}:
        known = {name.strip(): name for name in table.every}
        header = [known.get(cell, cell) for cell in lines.pop(0)[1]]
        if unknown := [name for name in header if name and name not in table.every]:
            raise Refusal(
                f"The new rows name {quoted(unknown[0])}, which is not a column of the table. The "
                f"model uses {quoted(*names)}."
            )
    found: dict[str, list[Any]] = {name: [] for name in header if name in names and lines}
    for number, cells in lines:
        if len(cells) != len(header):
            raise Refusal(
                f"Line {number} of the new rows has {counted(len(cells), 'value')}, but it needs "
                f"{len(header)}, for {quoted(*header)}."
            )
        for name, values in found.items():
            cell = cells[header.index(name)]
            if not cell:
                raise Refusal(f"Line {number} of the new rows has no value for {quoted(name)}.")
            is_text = name in as_text
            values.append(cell if is_text else _number(cell, table, name, number, separator))
    return {name: np.array(values) for name, values in found.items()}


def _number(cell: str, table: Table, name: str, line: int, separator: str) -> float:
    """Where semicolons or tabs separate the values, a comma can be a decimal mark."""
    is_date, plain = table.column(name).is_date, cell.replace("−", "-")
    is_grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain) and separator != ";"
    try:
        if is_date and _DATE.fullmatch(cell):
            return float(as_floats(np.datetime64(cell, "ms"))[0])
        if not (is_date or is_grouped) and abs(value := float(plain.replace(",", "."))) < 1e60:
            return value
    except ValueError:
        pass
    wanted = "a date like 2024-03-31" if is_date else "a number like 1250.5"
    raise Refusal(
        f"Line {line} of the new rows has {quoted(cell)} for {quoted(name)}, which needs {wanted}."
    )
