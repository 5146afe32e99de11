"""The visitor's selection: the requests that change it, and what the bar under the plots says."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...datasets import RowSet, Table
from ...engine import Refusal
from ...engine.errors import counted
from ..core.lab import Lab
from ..plots.marks import Plot
from ..plots.selecting import nearest_row, rows_within
from .controls import Plain
from .lab_session import LabSession
from .pointer import outline_of


class Selecting:
    """Changes the selection. All the requests of one drag start from the selection before it."""

    def __init__(self, session: LabSession) -> None:
        self._session = session
        self._stroke: object = None
        self._before = RowSet()

    def in_plot(self, request: Mapping[str, Any], plot: Plot) -> None:
        if (outline := outline_of(request.get("outline"), plot)) is not None:
            is_tap = request.get("how") == "toggle"
            self._change(request, (nearest_row if is_tap else rows_within)(plot, outline))

    def in_table(self, request: Mapping[str, Any]) -> None:
        self._change(request, RowSet.parse(request["rows"]))

    def _change(self, request: Mapping[str, Any], rows: RowSet) -> None:
        if (stroke := request.get("stroke")) is None or stroke != self._stroke:
            self._stroke, self._before = stroke, self._session.lab.source.selection or RowSet()
        how = request.get("how")
        if how == "toggle":
            how = "remove" if rows & self._before else "add"
        if how == "add":
            rows = self._before | rows
        elif how == "remove":
            rows = self._before - rows
        self._session.select(rows)


def selected_in_table(lab: Lab) -> RowSet:
    """Return the selected rows that the preparation has not left out."""
    rows: RowSet = lab.source.stages.ask(_selected_in_table)
    return rows


def _selected_in_table(table: Table, selection: RowSet | None) -> RowSet:
    if not selection:
        return RowSet()
    numbers = table.row_numbers(np.arange(table.rows))
    return RowSet(numbers[selection.holds(numbers)])


def use_selection(session: LabSession, step: str, group: str) -> list[str]:
    """Turn the selection into a step of the preparation. It is cleared, unless that fails."""
    rows = selected_in_table(session.lab)
    if not rows or step != "without":
        return []
    if not (problems := session.add_steps(step, [str(rows)])):
        session.select(RowSet())
    return problems


def selection_bar(lab: Lab, *, is_analysed: bool) -> Plain:
    """Return what the bar shows. It is empty if nothing is selected, or if no table is in view."""
    if not lab.source.selection or (is_analysed and not lab.reads_table):
        return {}
    with suppress(Refusal):
        count, rows = len(selected_in_table(lab)), lab.table.rows
        asides = []
        if absent := len(lab.source.selection) - count:
            asides.append(f"{absent:,} more {_is(absent)} not in the prepared table")
        if is_analysed and (unused := count - np.count_nonzero(lab.get("picked"))):
            asides.append(f"{unused:,} of them {_is(unused)} not used in this analysis")
        aside = f" ({'; '.join(asides)})" if asides else ""
        words = f"{count:,} of {counted(rows, 'row')} selected{aside}"
        return {"words": words, "divides_table": 0 < count < rows}
    return {}


def _is(count: int) -> str:
    return "is" if count == 1 else "are"
