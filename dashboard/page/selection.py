"""The visitor's selection: the requests that change it, and what the bar under the plots says."""

import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...datasets import RowSet
from ...engine import Refusal
from ...engine.arrays import Mask
from ...engine.errors import counted, quoted
from ..core.lab import Lab
from ..core.selection import selected_among_rows
from ..plots.marks import Plot
from ..plots.selecting import nearest_row, rows_within
from .controls import Plain
from .lab_session import LabSession
from .notes import Note, Offer
from .pointer import outline_of
from .suggested_links import link_to_lab
from .table_steps import keep_only, leave_out, save_as_group


class Selecting:
    """Changes the selection. All the requests of one drag start from the selection before it."""

    def __init__(self, session: LabSession) -> None:
        self._session = session
        self._stroke: object = None
        self._before = RowSet()

    def answered(self) -> None:
        """Note that the visitor now sees the result of all their requests."""
        self.saved_group = ""
        """The name of the column that the selection has just become."""
        self._origin_in_view = _origin_of_rows(self._session)

    def in_plot(self, request: Mapping[str, Any], plot: Plot) -> None:
        if self._origin_in_view != _origin_of_rows(self._session):
            return  # the plot still shows the rows of an earlier table
        if (outline := outline_of(request.get("outline"), plot)) is not None:
            is_tap = request.get("how") == "toggle"
            self._change(request, (nearest_row if is_tap else rows_within)(plot, outline))

    def in_table(self, request: Mapping[str, Any]) -> None:
        self._change(request, RowSet.parse(request["rows"]))

    def as_step(self, kind: str, group: str) -> list[str]:
        """Turn the selection into a step of the preparation. It is cleared, unless that fails."""
        session, lab = self._session, self._session.lab
        rows = RowSet(lab.table.row_numbers(np.flatnonzero(_is_selected(lab))))
        name = group.strip() or _free_name(lab)
        ways: dict[str, Callable[[LabSession, RowSet], list[str]]] = {
            "only": keep_only,
            "without": leave_out,
            "group": partial(save_as_group, name=name),
        }
        if not rows or kind not in ways:
            return []
        if problems := ways[kind](session, rows):
            return problems
        session.select(RowSet())
        if kind != "group":
            return []
        self.saved_group = name
        # Colours change no result, so the group is shown at once.
        return session.change({"colour": [name]}) if "colour" in lab.offered() else []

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


def _origin_of_rows(session: LabSession) -> object:
    """Return the settings that decide which observation each row number stands for."""
    lab = session.lab
    return [session.fingerprint, *map(lab.value, ("steps", *lab.settings()["selection"].follows))]


def saved_group_note(session: LabSession, name: str) -> Note:
    """Return a note on a group that was just saved, with buttons for what it is good for."""
    lab, offers = session.lab, list[Offer]()
    if "group" in lab.offered() and lab.value("group") != name:
        request = {"kind": "set", "lab": lab.key, "name": "group", "texts": [name]}
        offers.append(("Show the two groups here", request))
    if lab.table.first_variables()[1:]:
        link = link_to_lab(lab, session.fingerprint, "manova", {"groups": [name]})
        offers.append(("Compare them in MANOVA", {"kind": "link", "query": link}))
    words = f"The new column {quoted(name)} has the groups “Selected” and “Other”."
    return "done", words, offers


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
