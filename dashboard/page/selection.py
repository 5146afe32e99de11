"""The visitor's selection: the requests that change it, and what the bar under the plots says."""

import itertools
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...datasets import RowSet
from ...engine import Refusal
from ...engine.arrays import Mask
from ...engine.errors import counted
from ..core.lab import Lab
from ..core.selection import selected_among_rows
from ..plots.marks import Plot
from ..plots.selecting import nearest_row, rows_within
from .controls import Plain
from .lab_session import LabSession
from .pointer import outline_of
from .table_steps import keep_only, leave_out, save_as_group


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
        elif how == "undo":
            rows = self._before
        self._session.select(rows)


def _is_selected(lab: Lab) -> Mask:
    is_selected: Mask = lab.source.stages.ask(selected_among_rows)
    return is_selected


def use_selection(session: LabSession, step: str, group: str) -> list[str]:
    """Turn the selection into a step of the preparation. It is cleared, unless that fails."""
    rows = RowSet(session.lab.table.row_numbers(np.flatnonzero(_is_selected(session.lab))))
    ways = {"only": keep_only, "without": leave_out, "group": partial(save_as_group, name=group)}
    if not rows or step not in ways:
        return []
    if not (problems := ways[step](session, rows)):
        session.select(RowSet())
    return problems


def selection_bar(lab: Lab, *, is_analysed: bool) -> Plain:
    """Return what the bar shows. It is empty if nothing is selected, or if no table is in view."""
    if not lab.source.selection or (is_analysed and not lab.reads_table):
        return {}
    with suppress(Refusal):
        count, rows = int(np.count_nonzero(_is_selected(lab))), lab.table.rows
        asides = []
        if absent := len(lab.source.selection) - count:
            asides.append(f"{absent:,} more not in this table")
        if is_analysed and (unused := count - np.count_nonzero(lab.get("picked"))):
            asides.append(f"{unused:,} not used here")
        aside = f" ({'; '.join(asides)})" if asides else ""
        words = f"{count:,} of {counted(rows, 'row')} selected{aside}"
        return {"words": words, "divides_table": 0 < count < rows, "group_name": _free_name(lab)}
    return {}


def _free_name(lab: Lab) -> str:
    """Return a name for a saved group that no column has yet."""
    names = (f"group{number}" for number in itertools.count(1))
    return next(name for name in names if name not in lab.table.every)
